"""What the real compiler says about a kernel is sorted into its own faults and opcov's gaps."""

import subprocess

import pytest

from opcov.targets.host.kernels.diagnosis import CUBE, diagnose
from opcov.targets.host.kernels.library import kernel_flags
from opcov.targets.host.target import host_compiler

USING = "using namespace AscendC;"
CASES = {
    "auto f() { return get_sys_cnt(); }": ("get_sys_cnt",),
    "this is not C++": (),
    f"{USING} void f() {{ int a = 1 }}": (),
    f"{USING} void f(LocalTensor<float> x) {{ Addd(x, x, x, 8); }}": (),
    "void f(AscendC::LocalTensor<float> x) { x.GetValeu(0); }": (),
    "void f() { GetBlockIdx(); }": (),
    "void f() { AscendC::TQue<AscendC::TPosition::VECIN, 0>().AllocTensor<float>(); }": (),
    "void g(int); void f() { g(1, 2); }": (),
    "int a = b;\nvoid f() { AscendC::ProposalConcat(); }": (),
    '#include "tiling_dta.h"': (),
    "void f() { AscendC::ProposalConcat(); AscendC::RpSort16(); }": ("ProposalConcat", "RpSort16"),
    f"{USING} template <typename T> void f(T x) {{ RpSort16<T>(x, x, 1); }}": ("RpSort16",),
    "void f(AscendC::TPipe& pipe) { pipe.InitSpmBuffer(32); }": ("InitSpmBuffer",),
    f"{USING} void f(LocalTensor<float> x) {{ DataCopy(x, x, 1, 2, 3); }}": (
        "this form of DataCopy",
    ),
    f"{USING} void f(LocalTensor<float> x) {{ Mmad(x, x, x, {{}}); }}": (CUBE,),
    '#include "tensor_api/tensor.h"': ("the header tensor_api/tensor.h",),
}


@pytest.mark.parametrize(("code", "lacks"), CASES.items())
def test_a_failed_compile_is_sorted_by_its_first_error(tmp_path, code, lacks):
    source = tmp_path / "kernel.cpp"
    source.write_text(f'#include "kernel_operator.h"\n{code}\n')
    command = [host_compiler(), *kernel_flags(2201, counters=False), "-fsyntax-only", source]
    found = diagnose(subprocess.run(command, capture_output=True, text=True).stderr)
    assert found.lacks == lacks
    assert found.error.startswith(f"{source}:2: ") or "static assertion" in found.error


@pytest.mark.parametrize("arch", [2201, 3510])
@pytest.mark.parametrize("start", ["constexpr float M_PI = 3, NAN = 0;", "#include <math.h>"])
def test_the_c_librarys_maths_is_the_kernels_to_include_or_define(tmp_path, arch, start):
    source = tmp_path / "kernel.cpp"
    code = "float f(long x) { return sqrt(M_PI) + abs(x) + NAN; }"
    source.write_text(f'#include "kernel_operator.h"\n{start}\n{code}\n')
    flags = kernel_flags(arch, counters=False)
    subprocess.run([host_compiler(), *flags, "-fsyntax-only", source], check=True)


def test_a_function_that_the_kernel_never_defines_is_its_own_fault():
    assert diagnose("k.cpp:(.text+0x5): undefined reference to `Helper(int)'").lacks == ()

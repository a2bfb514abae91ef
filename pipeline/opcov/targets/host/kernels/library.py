"""libaicore.so, which holds the machine and Ascend C, and the flags of a kernel that uses it."""

import itertools
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from opcov.checkout.build_inputs import tree_fingerprint
from opcov.support import resources, storage
from opcov.support.cache import built_once
from opcov.support.symbols import LINE_TABLES
from opcov.targets import machine
from opcov.targets.host.compiling import Builder, Unit
from opcov.targets.host.precompiled import precompiled

AICORE = resources.PACKAGE / "targets/host/aicore"
HEADERS = AICORE / "include"
INCLUDE_ENTRY = '#include "opcov/entry.h"'
_SIMT_ARCH = 3510
_COMMON = (
    *("-std=c++17", "-fPIC", "-fno-plt", f"-I{HEADERS}"),
    # The machine finds a call's place by its frames.
    "-fno-omit-frame-pointer",
    # As on a device, integers wrap and memory has no type. Results must not depend on the CPU.
    *("-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off"),
)
_LIBRARY = (
    *(*_COMMON, f"-I{AICORE}", "-O2", "-ftree-vectorize", "-fvect-cost-model=dynamic"),
    *("-fno-math-errno", "-fno-trapping-math", "-fno-semantic-interposition"),
    *("-fno-optimize-sibling-calls", "-Wall", "-Wextra", "-Wno-missing-field-initializers"),
)


def kernel_flags(arch: int, *, counters: bool) -> tuple[str, ...]:
    """For compiling only: linking with them would bring in the real thread sanitizer."""
    ours = re.sub(r"[^\w/-]", ".", str(HEADERS))
    return (
        *(*_COMMON, f"-D__NPU_ARCH__={arch}", "-O0", "-fno-exceptions", "-fsigned-char"),
        f"-idirafter{_alias_headers()}",
        *LINE_TABLES,
        # machine/hooks.cpp answers these.
        *("-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0"),
        "-fsanitize-coverage=trace-pc",
        # Otherwise the hooks miss a struct that a call takes or returns, as in `y[i] = f(x[i])`.
        *(("-fno-elide-constructors",) if arch == _SIMT_ARCH else ()),
        # Otherwise all variants of a kernel would share the static members of the first one loaded.
        "-fno-gnu-unique",
        *(
            ("-fprofile-arcs", "-ftest-coverage", f"-fprofile-exclude-files=^/usr/;^{ours}/")
            if counters
            else ()
        ),
    )


def precompiled_entry(compiler: Path, flags: Sequence[str]) -> Path:
    """Parsing Ascend C takes a third of a kernel's compile."""
    versions = map(tree_fingerprint, (HEADERS, resources.HOSTKIT / "ascendc/pkg_inc"))
    return precompiled(compiler, flags, f"{INCLUDE_ENTRY}\n", *versions)


def _alias_headers() -> Path:
    listed = (AICORE / "aliases.txt").read_text("utf-8")

    def build(folder: Path) -> None:
        for line in listed.splitlines()[1:]:
            chapter, *names = line.split()
            # Kernels also use the older `lib/`, and have the basic headers on their path.
            older = chapter.replace("adv_api", "lib").replace("basic_api", ".")
            for place, name in itertools.product((folder / chapter, folder / older), names):
                place.mkdir(parents=True, exist_ok=True)
                (place / f"{name}.h").write_text('#include "kernel_operator.h"\n', "utf-8")

    return built_once("aicore-aliases", [listed], build)


def link_flags(library: Path) -> list[str]:
    """An entry such as `abs` must not bind to the C library's function of that name."""
    return ["-shared", "-Wl,-Bsymbolic,--no-undefined,-z,now", str(library), "-lgcov"]


def built_library(compiler: Path, jobs: int, announce: Callable[[], None] = lambda: None) -> Path:
    def build(folder: Path) -> None:
        announce()
        builder = Builder(compiler, folder / "objects", {"P": resources.PACKAGE}, jobs)
        # The machine's parts call each other on every access, so they are optimised as one.
        parts = (f"-include{source}" for source in sorted(AICORE.glob("machine/*.cpp")))
        units = [Unit(Path(os.devnull), "machine.o", (*_LIBRARY, *parts, "-xc++"), shared=True)]
        units += [
            Unit(source, f"{source.relative_to(AICORE)}.o", _LIBRARY, shared=True)
            for source in sorted(AICORE.glob("library/**/*.cpp"))
        ]
        builder.compile(units)
        builder.link("../libaicore.so", units, ["-shared", "-Wl,-Bsymbolic,--no-undefined"])
        storage.remove_tree(builder.folder)

    inputs = [tree_fingerprint(AICORE), machine.compiler_identity(compiler), *_LIBRARY]
    return built_once("aicore", inputs, build) / "libaicore.so"

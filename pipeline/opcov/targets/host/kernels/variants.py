"""Compiling a kernel for one combination of dtypes and one key, inside a wrapper of ours."""

import codecs
import contextlib
import ctypes
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from opcov.support import resources, storage
from opcov.support.text import without_direct_launches
from opcov.targets.host import debugger
from opcov.targets.host.compiling import Builder, BuildError, Unit
from opcov.targets.host.kernels import library
from opcov.targets.host.kernels.binding import Combination, Kernel, include_folders
from opcov.targets.host.kernels.survey import Instance, Survey, UnreadableError
from opcov.targets.host.kernels.tiling_data import TilingStructs

ARCH_MACROS = {
    2002: ("__CCE_AICORE__=200", "__DAV_M200__"),
    2201: ("__CCE_AICORE__=220", "__DAV_C220__", "__DAV_C220_VEC__", "__DAV_VEC__"),
    3002: ("__CCE_AICORE__=300", "__DAV_M300__"),
    3510: ("__CCE_AICORE__=310", "__DAV_C310__", "__DAV_C310_VEC__", "__DAV_VEC__"),
}
_HOST_HEADERS = ("ascendc/pkg_inc", "metadef/pkg_inc", "securec/include")
_MACROS = ("ASCENDC_TPL_KERNEL", "DETERMINISTIC_MODE=0")
_C_TYPES = {
    "FLOAT": "float",
    "FLOAT16": "half",
    "BF16": "bfloat16_t",
    "INT4": "AscendC::int4b_t",
    "INT2": "AscendC::int2b_t",
    "UINT1": "AscendC::uint1b_t",
    "FLOAT8_E5M2": "fp8_e5m2_t",
    "FLOAT8_E4M3FN": "fp8_e4m3fn_t",
    "FLOAT8_E8M0": "fp8_e8m0_t",
    "FLOAT4_E2M1": "fp4x2_e2m1_t",
    "FLOAT4_E1M2": "fp4x2_e1m2_t",
}
_NEEDS_CONSTANT_KEY = re.compile(
    rb'^[^"\n]*TILING_KEY_VAR|(?:#\s*(?:el)?if|constexpr)\b[^;{\n]*TILING_KEY_(?:IS|LIST)', re.M
)
# With g++, each thread would have such an array to itself.
_THREADS_SHARE_ARRAY = re.compile(
    rb"__simt_(?:vf|callee)__[^;{]*\{.*\n(?:(?!\}).*\n)*?[ \t]*__ubuf__ [\w:]+ \w+\["
)


class _Surveyed(NamedTuple):
    survey: Survey
    needs_constant_key: bool
    threads_share_array: bool


@dataclass
class Variants:
    """A kernel's compiled forms. Plain keys share one, unless the kernel needs a constant."""

    builder: Builder
    kernel: Kernel
    structs: TilingStructs
    includes: Path
    """Made by `lay_out_includes`."""
    counters: bool
    debug: bool = False
    _surveys: dict[Combination, _Surveyed] = field(default_factory=dict)

    def survey(self, combination: Combination) -> Survey:
        return self._surveyed(combination).survey

    def unit(self, combination: Combination, key: int, instance: Instance) -> Unit:
        survey, constant_key, shares_array = self._surveyed(combination)
        own_key = constant_key or bool(instance.arguments)
        name = self._name(combination) + (f"-{key}" if own_key else "")
        unit = self.wrapper(
            f"{name}.cpp",
            *self._macros(combination),
            f"#define TILING_KEY_VAR {f'{key}UL' if own_key else 'opcov::aicore::TilingKey()'}",
            *self._tiling_data(survey.record),
            *self._kernel_and_entry(instance, shares_array),
        )
        return replace(unit, flags=(f"-include{self._precompiled}", *unit.flags))

    def first_unit(self) -> Unit | None:
        """For the first dtypes and the first key. None if no key has a kernel that host can run."""
        combination = self.kernel.combination()
        survey = None if combination is None else self.survey(combination)
        key = survey.first_key() if survey else None
        if combination is None or survey is None or key is None:
            return None
        instance = survey.instance(key)
        return self.unit(combination, key, instance) if instance and not instance.cube else None

    def prelude(self) -> Unit:
        """What precedes the kernel's source for the first dtypes, even if that does not compile."""
        combination = self.kernel.combination() or ()
        lines = [*(self._macros(combination) if combination else ()), "#define TILING_KEY_VAR 0UL"]
        record = None
        with contextlib.suppress(BuildError, UnreadableError):
            record = self.survey(combination).record if combination else None
        return self.wrapper(f"{self.kernel.type}/prelude.h", *lines, *self._tiling_data(record))

    def link(self, unit: Unit, aicore: Path) -> Path:
        """Of a compiled unit. The name changes with the content, so nothing is linked twice."""
        compiled = self.builder.folder / unit.output
        version = storage.digest(compiled.read_bytes() + bytes(aicore))[:12]
        linked = compiled.with_suffix(f".{version}.so")
        if not linked.exists():
            for stale in compiled.parent.glob(f"{compiled.stem}.*.so"):
                stale.unlink()
            unfinished = compiled.with_suffix(".unfinished")
            self.builder.link(str(unfinished), [unit], library.link_flags(aicore))
            unfinished.rename(linked)
        return linked

    def _surveyed(self, combination: Combination) -> _Surveyed:
        if combination not in self._surveys:
            lines = (*self._macros(combination), self._inclusion)
            unit = self.wrapper(f"{self._name(combination)}.survey.cpp", *lines)
            unit = Unit(
                unit.source, f"{unit.output}.i", (*unit.flags, "-DOPCOV_SURVEY", "-E", "-P")
            )
            self.builder.compile([unit])
            text = (self.builder.folder / unit.output).read_text("latin-1")
            files = self.builder.files_read(unit)
            read = [f.read_bytes() for f in files if not f.is_relative_to(library.HEADERS)]
            self._surveys[combination] = _Surveyed(
                Survey(text, combination, len(self.kernel.inputs)),
                any(map(_NEEDS_CONSTANT_KEY.search, read)),
                any(map(_THREADS_SHARE_ARRAY.search, read)),
            )
        return self._surveys[combination]

    def _name(self, combination: Combination) -> str:
        first = combination[0].dtype.lower() if combination else "any"
        digest = storage.digest(repr(combination).encode())[:6]
        return f"{self.kernel.type}/{first}-{digest}"

    def wrapper(self, name: str, *lines: str) -> Unit:
        """A source of these lines, with the kernel's flags."""
        source = self.builder.folder / name
        text = "".join(f"{line}\n" for line in (library.INCLUDE_ENTRY, *lines))
        if storage.file_digest(source) != storage.digest(text.encode()):
            storage.write_atomically(source, text)
        folders = (*include_folders(self.includes), *self._own_folders)
        flags = (*self._common_flags, *self.kernel.defines, *(f"-I{one}" for one in folders))
        return Unit(source, f"{name}.o", flags)

    @cached_property
    def _precompiled(self) -> Path:
        return library.precompiled_entry(self.builder.compiler, self._common_flags)

    @property
    def _common_flags(self) -> tuple[str, ...]:
        """Those that do not depend on the operator."""
        arch, kit = self.kernel.arch, resources.HOSTKIT
        return (
            *library.kernel_flags(arch, counters=self.counters),
            *(f"-D{macro}" for macro in (*ARCH_MACROS[arch], *_MACROS)),
            *((debugger.VARIABLES,) if self.debug else ()),
            "-w",
            # The toolkit's host headers are in reach too.
            *(f"-idirafter{kit / part}" for part in _HOST_HEADERS),
        )

    @property
    def _own_folders(self) -> list[Path]:
        parents = self.kernel.source.parents
        return list(parents)[: [folder.name for folder in parents].index("op_kernel") + 1]

    @property
    def _inclusion(self) -> str:
        """By way of the search path, since an #include cannot spell every folder's name."""
        source = self.kernel.source
        written = source.read_bytes()
        if (text := without_direct_launches(written)) == written:
            return f"#include <{source.name}>"
        place = re.sub(rb'["\\]', rb"\\\g<0>", bytes(source))
        text = b'#line 1 "%b"\n%b' % (place, text.removeprefix(codecs.BOM_UTF8))
        copy = self.builder.folder / self.kernel.type / "without_launches.h"
        if storage.file_digest(copy) != storage.digest(text):
            storage.write_atomically(copy, text)
        return f'#include "{copy.name}"'

    def _macros(self, combination: Combination) -> Iterator[str]:
        seen = set()
        for operand, (dtype, form) in zip(self.kernel.operands, combination, strict=True):
            name = re.sub(r"\W", "_", operand.name.upper())
            name += "_REF" if name in seen else ""
            seen.add(name)
            yield f"#define DTYPE_{name} {_c_type(dtype)}"
            yield f"#define ORIG_DTYPE_{name} DT_{dtype}"
            yield f"#define FORMAT_{name} FORMAT_{form}"

    def _tiling_data(self, registered: str | None) -> Iterator[str]:
        if registered is None:
            yield self.structs.declarations
        if record := registered or self.structs.default:
            yield f"#define OPCOV_TILING_DATA {record}"

    def _kernel_and_entry(self, instance: Instance, shares_array: bool) -> Iterator[str]:
        kernel, entry = self.kernel, self.kernel.entry
        if hasattr(ctypes.CDLL("libm.so.6"), entry):
            # An entry such as `abs` is renamed, once the C library has declared its own.
            yield from (
                f"#include <{name}>" for name in ("cmath", "cstdlib", "cstring", "algorithm")
            )
            yield f"#define {entry} {entry}_kernel"
        yield self._inclusion
        if instance.arguments:
            words = (
                _c_type(one) if isinstance(one, str) else str(one) for one in instance.arguments
            )
            entry += f"<{', '.join(words)}>"
        # The shapes that the kernel decides, the workspace and the tiling data come last.
        count = len(kernel.operands) + any(one.shape_from_kernel for one in kernel.outputs) + 2
        arguments = ", ".join(f"(GM_ADDR)opcovArguments[{index}]" for index in range(count))
        yield 'extern "C" __attribute__((no_profile_instrument_function))'
        yield "void opcovEntry(void* const* opcovArguments) {"
        if shares_array:
            yield '  opcov::aicore::Lack("__ubuf__ arrays inside SIMT functions");'
        yield f"  {entry}({arguments}); }}"


def _c_type(dtype: str) -> str:
    integer = re.fullmatch(r"U?INT\d+|HIFLOAT8", dtype)
    return _C_TYPES.get(dtype, dtype.lower() + ("_t" if integer else ""))

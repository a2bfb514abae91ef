"""A checkout of asc-devkit, which has the source of Ascend C's tiling library."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from opcov.support import storage
from opcov.support.cache import built_once
from opcov.support.errors import OpcovError
from opcov.targets.host.compiling import Unit

HOW_TO_GET_DEVKIT = (
    "Run `git clone https://gitcode.com/cann/asc-devkit.git`, and name that folder with --devkit."
)
LACKING_REMARK = (
    "The tiling calls a part of Ascend C's tiling library that host lacks, and stops there. "
    f"{HOW_TO_GET_DEVKIT}"
)
BUILD_HINT = (
    r"fatal error: (?:tiling|lib|adv_api)/\S*tiling\w*\.h: No such file"
    r"|error: .(?:Get\w+(?:TmpSize|FactorSize|TilingInfo)|\w+TilingFunc). (?:is not|was not)"
    r"|error: .*(?:has no member|is not a member|has not been declared).*\bmatmul_tiling\b"
    r"|error: .class matmul_tiling::",
    f"Without --devkit, `host` has only a part of Ascend C's tiling library. {HOW_TO_GET_DEVKIT}",
)
_HEADERS, _SOURCES = "include/adv_api", "impl/adv_api/tiling"
_LOG = "impl/adv_api/detail/host_log.cpp"
_INSTALLER = "impl/adv_api/cmake/tiling_headers.cmake"
_PLATFORM = "tiling/platform/platform_ascendc.h"
_LINK = re.compile(r"CREATE_LINK\s+\S*?adv_api/(\S+\.h)\s+\S*/asc/include/(tiling/\S+)")
_DECLARATION = re.compile(r"^\s*(\w*TILING_DATA_\w+)(?:\((.*)\))?", re.MULTILINE)
_PLAIN = {
    "BEGIN_TILING_DATA_DEF": "struct {0} {{",
    "TILING_DATA_FIELD_DEF": "  {0} {1} = 0;",
    "TILING_DATA_FIELD_DEF_ARR": "  {0} {2}[{1}] = {{}};",
    "TILING_DATA_FIELD_DEF_STRUCT": "  {0} {1};",
    "END_TILING_DATA_DEF": "}};",
}
# The library is not measured. Its symbols stay inside each operator's library, as upstream's do.
_FLAGS = ("-std=c++17", "-fPIC", "-fvisibility=hidden", "-D_GLIBCXX_USE_CXX11_ABI=0", "-O0", "-w")


def checked_devkit(named: Path | None) -> Path | None:
    if named and not all((named / part).exists() for part in (_HEADERS, _SOURCES, _LOG)):
        raise OpcovError(
            f"{named} is not the root of a checkout of asc-devkit, which has {_SOURCES}.",
            HOW_TO_GET_DEVKIT,
        )
    return named


def library_sources(devkit: Path) -> list[Path]:
    return [*sorted((devkit / _SOURCES).rglob("*.cpp")), devkit / _LOG]


def library_unit(devkit: Path, source: Path, toolkit: Path) -> Unit:
    """Its flags name no project, so that one compilation serves them all."""
    folders = (installed_headers(devkit), toolkit / "include", toolkit / "pkg_inc")
    includes = (f"-I{folder}" for folder in (*folders, devkit, devkit / "include"))
    output = f"shared/devkit/{source.relative_to(devkit)}.o"
    return Unit(source, output, (*_FLAGS, *includes, "-include", f"utils/{_PLATFORM}"), shared=True)


def devkit_version(devkit: Path) -> str:
    files = {*_tiling_headers(devkit), *(devkit / _SOURCES).rglob("*.h"), *library_sources(devkit)}
    return storage.digest(b"\0".join(path.read_bytes() for path in sorted(files)))[:12]


@cache
def installed_headers(devkit: Path) -> Path:
    """The library's headers by the names that a toolkit gives them. They need `-I devkit`.

    The chip's description stays the runtime's.
    """
    names = (str(path.relative_to(devkit / _HEADERS)) for path in _tiling_headers(devkit))
    links = {f"{tree}/{name}": name for name in names for tree in ("tiling", "lib", "adv_api")}
    if (devkit / _INSTALLER).is_file():
        links |= {old: name for name, old in _LINK.findall(storage.read_text(devkit / _INSTALLER))}
    texts = {
        link: f'#include <utils/{_PLATFORM}>\n#include "{_HEADERS}/{name}"\n'
        for link, name in links.items()
    }
    # Some headers reach asc-devkit's own copy by a relative path. Its guard keeps it out.
    texts[f"utils/{_PLATFORM}"] = f"#include <{_PLATFORM}>\n#define PLATFORM_ASCENDC_H\n"
    texts["kernel_tiling/kernel_tiling.h"] = "\n".join(_plain_records(devkit))

    def write(folder: Path) -> None:
        for name, text in texts.items():
            storage.write_atomically(folder / name, text)

    return built_once("devkit", map(repr, texts.items()), write)


def _plain_records(devkit: Path) -> Iterator[str]:
    """Each record as a kernel sees it. Upstream's build generates this header too."""
    yield "#pragma once\n#include <cstdint>\nnamespace AscendC::tiling {"
    records = []
    for header in _tiling_headers(devkit):
        text = storage.read_text(header) if header.name.endswith("tilingdata.h") else ""
        for macro, arguments in _DECLARATION.findall(text):
            yield _PLAIN.get(macro, "").format(*map(str.strip, arguments.split(",")))
            records += [arguments] if macro.startswith("BEGIN") else []
    yield "}"
    yield from (f"using AscendC::tiling::{name};" for name in records)


@cache
def _tiling_headers(devkit: Path) -> list[Path]:
    walk = os.walk(devkit / _HEADERS)
    return sorted(Path(folder, n) for folder, _, names in walk for n in names if "tiling" in n)

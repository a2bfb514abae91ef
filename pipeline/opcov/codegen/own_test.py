"""A hand-written test, made ready to have cases added after it in the same file."""

import re
from dataclasses import dataclass
from pathlib import Path

from opcov.support import storage
from opcov.support.errors import OpcovError

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)".*', re.MULTILINE)
_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once\b.*", re.MULTILINE)
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+([A-Za-z]\w*)", re.MULTILINE)
_FALLBACK = re.compile(r"#[ \t]*(?:ifndef|if[ \t]*![ \t]*defined)[ \t(]*([A-Z][A-Z\d]*(?:_\w+)?)\b")
# Ordinary names that <cmath> and <cstring> declare, although the C++ standard does not.
_LIBRARY_NAMES = ("y0", "y1", "yn", "j0", "j1", "jn", "gamma", "index", "rindex")
_MAX_INCLUDE_DEPTH = 32


@dataclass(frozen=True)
class OwnTest:
    source: str
    """With the headers from its own folder in place of their `#include` lines."""

    @property
    def macros(self) -> list[str]:
        """Those to undefine. One that only stands in for a missing one of the system's stays."""
        fallbacks = set(_FALLBACK.findall(self.source)) - {"HOT"}
        return sorted(set(_DEFINE.findall(self.source)) - fallbacks)

    @property
    def library_names(self) -> list[str]:
        return [name for name in _LIBRARY_NAMES if re.search(rf"\b{name}\b", self.source)]

    def unused_name(self, name: str) -> str:
        while name in self.source:
            name += "_more"
        return name


def read_own_test(path: Path) -> OwnTest:
    headers: list[Path] = []
    folder = path.parent.resolve()

    def expanded(file: Path, open_files: tuple[Path, ...]) -> str:
        def replace(line: re.Match[str]) -> str:
            header = (file.parent / line[1]).resolve()
            if not (header.is_relative_to(folder) and header.is_file()):
                return line[0]
            if header in open_files or header.name.startswith("aclnn_"):
                return line[0] if header not in open_files else ""
            if len(open_files) > _MAX_INCLUDE_DEPTH or len(headers) > _MAX_INCLUDE_DEPTH**2:
                raise OpcovError(f"{path} includes too many files of its own.", "Merge them.")
            headers.append(header)
            text, once = _ONCE.subn("", expanded(header, (*open_files, header)))
            if once:
                guard = f"INCLUDED_{storage.digest(header.read_bytes())[:12].upper()}"
                text = f"#ifndef {guard}\n#define {guard}\n{text}\n#endif"
            return f"// {line[0].strip()}\n{text}\n// The end of {header.name}."

        return _INCLUDE.sub(replace, storage.read_text(file))

    return OwnTest(expanded(path, (path.resolve(),)))

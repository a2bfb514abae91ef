"""Rendering cases as one C++ file."""

import dataclasses
import functools
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opcov.api.description import Api, Description
from opcov.api.tolerances import Policy, Tolerance
from opcov.cases.model import Case
from opcov.codegen import cpp, pruning
from opcov.codegen.statements import statement
from opcov.records.profiles import Profile
from opcov.support import resources, storage, templating
from opcov.support.errors import OpcovError

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)".*', re.MULTILINE)
_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once\b.*", re.MULTILINE)
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+([A-Za-z]\w*)", re.MULTILINE)
_FALLBACK = re.compile(r"#[ \t]*(?:ifndef|if[ \t]*![ \t]*defined)[ \t(]*([A-Z][A-Z\d]*(?:_\w+)?)\b")
# Ordinary names that <cmath> and <cstring> declare, although the C++ standard does not.
_LIBRARY_NAMES = ("y0", "y1", "yn", "j0", "j1", "jn", "gamma", "index", "rindex")
_MAX_INCLUDE_DEPTH = 32
REFERENCE_FILE = "reference.cpp"
_SEAL = b"\n// Digest of the text above, by which opcov tells whether it was edited: "
# The compiler's time grows faster than the length of a function.
_CASES_IN_A_FUNCTION = 300
_FINDERS = {"builtin": " (opcov's bundled suite)", "search": " (found by opcov search)"}
_PASSED_AS = {
    **dict.fromkeys(("input", "output", "inout"), "TensorOf"),
    **dict.fromkeys(("input_list", "output_list", "inout_list"), "TensorsOf"),
    "scalar": "ScalarOf",
    "scalar_list": "ScalarsOf",
    "int_array": "IntsOf",
    "float_array": "FloatsOf",
    "bool_array": "BoolsOf",
    "string": "TextOf",
    "dtype": "TypeOf",
    "int": "call.Integer",
    "bool": "call.Flag",
    "float": "call.Real",
}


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


def render_program(
    profile: Profile,
    description: Description,
    cases: Sequence[Case],
    template: str = "test",
    own: OwnTest | None = None,
) -> str:
    """With `own`, the program is that test followed by the cases."""
    apis = {case.api: description.apis[case.api] for case in cases}
    verified = {name for name in apis if has_reference(profile, description, name)}
    on_device = template != "self_test"
    values: dict[str, Any] = {
        "title": profile.title,
        "count": len(cases),
        "space": own.unused_name("opcov_added") if own else "opcov_test",
        "own": own,
        "headers": sorted({api.header for api in apis.values()}) if on_device else [],
        "acl_constants": cpp.constants(),
        "calls": {name: _call(api, name in verified) for name, api in apis.items()},
        "chunks": _chunks(description, cases, verified),
        "verified": bool(verified),
        "unverified": len(verified) < len(apis),
        "recorded": any(case.recorded for case in cases),
        "guessed": on_device and any(case.guessed for case in cases),
        "task_tolerances": description.fixed_tolerances,
        "reference": storage.read_text(profile.require(REFERENCE_FILE)) if verified else "",
    }
    unneeded = ("answers",) if on_device else ("device", "arguments", "runner", "guessing")
    parts = {name: text for name, text in _parts().items() if name not in unneeded}
    users = templating.render("test/body.cpp.j2", parts=dict.fromkeys(parts, ""), **values)
    name = "top_up" if own else template
    source = templating.render(
        f"test/{name}.cpp.j2", parts=pruning.used_parts(parts, users), **values
    )
    return storage.sealed(source.encode(), _SEAL).decode()


def is_unedited(source: bytes) -> bool:
    """Whether this is a generated program, exactly as it was written."""
    return storage.is_sealed(source, _SEAL)


def has_reference(profile: Profile, description: Description, api: str) -> bool:
    """A reference serves the APIs that `api.yaml` lists, or all of them if it lists none."""
    listed = [name for name, one in description.apis.items() if one.documented]
    return bool(profile.companion(REFERENCE_FILE)) and (api in listed or not listed)


def limits(description: Description, case: Case) -> Tolerance | None:
    """The fixed limits that a case is held to, or None for the reference's bound."""
    chosen: Tolerance | Policy = case.tolerance or description.tolerance
    if isinstance(chosen, Tolerance):
        return chosen
    output = case.tensors.get(description.apis[case.api].output)
    return description.fixed_tolerances.get(output.dtype) if output and chosen == "fixed" else None


@functools.cache
def _parts() -> dict[str, str]:
    headers = (resources.TEMPLATES / "test").glob("*.h")
    return {header.stem: header.read_text(encoding="utf-8") for header in headers}


def _call(api: Api, verified: bool) -> dict[str, Any]:
    return {
        "arguments": [
            f'given.{_PASSED_AS[parameter.kind]}("{name}")'
            for name, parameter in api.parameters.items()
        ],
        "judge": "CheckValues" if verified else "CheckWritten",
    }


def _chunks(description: Description, cases: Sequence[Case], verified: set[str]) -> list[str]:
    """The statements, with a heading wherever the group changes."""
    blocks: list[str] = []
    for (group, finder), run in itertools.groupby(cases, lambda case: (case.group, case.found_by)):
        title = (group + _FINDERS.get(finder, "")).strip() or ("Other cases" if blocks else "")
        heading = ["", *cpp.comment(f"---- {title} ----", "  "), ""] if title else []
        note = ""
        for case in run:
            # A matrix repeats its note.
            shown = case if case.note != note else dataclasses.replace(case, note="")
            text = statement(
                description, shown, limits(description, case), verified=case.api in verified
            )
            blocks.append("\n".join([*heading, text]))
            heading, note = [], case.note
    starts = range(0, len(blocks), _CASES_IN_A_FUNCTION)
    return ["\n".join(blocks[at : at + _CASES_IN_A_FUNCTION]).lstrip("\n") for at in starts]

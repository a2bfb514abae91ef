"""Settings: `opcov.yaml` in the current folder, overridden by flags."""

import contextlib
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Final, Literal, TypeVar, get_args

from pydantic import BeforeValidator, ConfigDict, Field, StringConstraints

from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.options import option, repeatable, switch

SETTINGS_FILE = "opcov.yaml"
SAMPLE: Final = "sample"
BUILTIN: Final = "builtin"
EXAMPLES: Final = "examples"
_RULES = ("all", "changed")
_M = TypeVar("_M", bound=storage.Model)


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _names(value: Any) -> Any:
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    names = text.replace("，", ",").replace(",", " ").split()
    return tuple(dict.fromkeys(n.lower() if n.lower() in _RULES else n for n in names))


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value] if value else []


def _thresholds(value: Any) -> Any:
    """`lines=80,branches_taken=40%` from the command line; a bare number means lines."""
    if not isinstance(value, list):
        return value
    pairs = (part.rpartition("=") for word in value for part in str(word).split(","))
    return {
        (metric.strip().lower().replace("-", "_") or "lines"): percent.strip().removesuffix("%")
        for metric, _, percent in pairs
    }


AnyCase = BeforeValidator(_lower)
TargetName = Literal["npu", "simulator", "host"]
TARGET_CHOICES = " or ".join(", ".join(get_args(TargetName)).rsplit(", ", 1))
Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_]*$")]
Percent = Annotated[float, Field(ge=0, le=100)]
Metric = Literal["lines", "branches_executed", "branches_taken"]
Gate = Literal[Metric, "kernel_lines", "changed_lines"]
CaseFile = Annotated[Literal["builtin"] | Path, Field(union_mode="left_to_right")]
OperatorName = Annotated[str, StringConstraints(pattern=r"^\w+(/\w+)*/?$")]

# Settings that commands take as flags, in the groups in which they do.
WHERE = ("repo", "op", "soc", "target", "artifacts")
WHICH_RUN = (*WHERE, "test", "cases", "suite", "run")
BUILDING = (*WHERE, "vendor", "no_patch", "no_kernels", "opbase", "devkit", "jobs")
_TESTING = ("test", "cases", "suite", "keep_examples", "timeout", "tolerances", "fault", "device")
RUNNING = (*BUILDING, *_TESTING, "golden_python", "sanitize")
GATES = ("fail_under", "fail_on_drop", "since", "reports")


class Member(storage.Model):
    name: str = Field(min_length=1)
    school: str = Field(min_length=1)
    role: str | None = None


class Settings(storage.Record):
    """Paths are absolute once loaded. None leaves the choice to the profile or the machine."""

    model_config = ConfigDict(populate_by_name=True)

    repo: Literal["sample"] | Path | None = option(
        None,
        "DIR",
        "operator checkout, or `sample` (default: at or above this folder)",
        union_mode="left_to_right",
    )
    op: Annotated[tuple[OperatorName, ...], BeforeValidator(_names)] = repeatable(
        (), "NAME", "operators by name or folder, with commas; `all`; or `changed`"
    )
    soc: Annotated[Identifier, AnyCase] | None = option(
        None, "SOC", "chip (default: the operator's)"
    )
    target: Annotated[TargetName, AnyCase] | None = option(
        None, "NAME", f"{TARGET_CHOICES} (default: what this machine has)"
    )
    vendor: Identifier = option("custom", "NAME", "vendor name of the package (default: custom)")
    no_patch: bool = switch("build the checkout as it is")
    no_kernels: bool = switch("on host, run only host code, and no real kernel")
    sanitize: bool = switch("on host, stop at undefined behaviour or a bad access in host code")
    opbase: Path | None = option(None, "DIR", "on host, a checkout of opbase for its real tilers")
    devkit: Path | None = option(
        None, "DIR", "on host, a checkout of asc-devkit for its real tiling library"
    )
    golden_python: str | None = option(
        None, "PATH", "on host, the interpreter for golden.py (default: python3)", min_length=1
    )
    jobs: int | None = option(None, "N", "how many cores to use (default: all)", gt=0)

    test: Path | None = option(None, "FILE", "test program (default: the checkout's examples)")
    cases: Annotated[tuple[CaseFile, ...], BeforeValidator(_listed)] = repeatable(
        (), "FILE", "case file to generate a test from, or `builtin`; repeat it for several"
    )
    only: str | None = option(
        None, "PATTERN", "only the cases, groups or gtests whose names match", min_length=1
    )
    suite: Annotated[Literal["unit", "system", "st", "all"], AnyCase] = option(
        "system", "KIND", "system (default: examples or your test), unit (gtest), st (rows) or all"
    )
    keep_examples: bool = switch("run the checkout's other examples as well")
    timeout: float = option(
        600, "SECONDS", "limit for a test program (default: 600)", gt=0, allow_inf_nan=False
    )
    tolerances: Annotated[Literal["bound", "contest"], AnyCase] = option(
        "bound", "KIND", "for generated tests: bound (default) or contest"
    )
    fault: str | None = option(None, "NAME", "on host, switch a seeded kernel fault on")
    device: int | None = option(None, "N", "the NPU to run on (default: a free one)", ge=0)
    cluster: str | None = option(None, "ADDRESS", "run the jobs on this Ray cluster")

    run: str | None = option(None, "ID", "use this recorded run instead of the last one")
    existing_build: bool = switch("score the checkout's build/ as it was made and run by hand")
    since: str | None = option(None, "REF", "count the lines changed since the merge base with REF")
    fail_under: Annotated[dict[Gate, Percent], BeforeValidator(_thresholds)] = repeatable(
        {},
        "METRIC=PERCENT",
        "exit 1 if lines, branches_executed, branches_taken, kernel_lines or changed_lines is less",
    )
    fail_on_drop: str | None = option(None, "COMMIT", "exit 1 if coverage is below that commit's")

    artifacts: Path = option(Path("artifacts"), "DIR", "where runs are kept (default: artifacts)")
    reports: Path | None = option(None, "DIR", "write JUnit, Cobertura, Markdown and HTML there")
    output: Path | None = option(None, "FILE", "the file to write")
    dry_run: bool = switch("print the stages' commands and change nothing")
    json_output: bool = switch("print one JSON object on stdout", alias="json")
    known_failures: Path = Path("known-failures.yaml")
    operators: Path = Path("operators")

    team: str | None = option(None, "NAME", "team name")
    members: tuple[Member, ...] = ()
    contact: str | None = None
    pull_request_name: str | None = None
    prose: Path = Path("report")
    report_name: Literal["report.md", "测试报告.md"] = "report.md"
    report_template: Path | None = None
    report_file: Path | None = None

    folder: Path = Path()
    """Where the user typed the command."""
    sampled: bool = False
    """The suite `st` runs as a part of `all`, and so runs only some rows."""

    @property
    def sweeping(self) -> bool:
        """Whether the operators are chosen by a rule, so that some may have nothing to run."""
        return len(self.op) == 1 and self.op[0] in _RULES


def load_settings(folder: Path, flags: Mapping[str, Any]) -> Settings:
    stored = _read_file(folder / SETTINGS_FILE)
    if flags.keys() & {"test", "cases"}:
        stored = {key: value for key, value in stored.items() if key not in ("test", "cases")}
    if "fail_under" in flags:
        gates = {**_thresholds(stored.get("fail_under", {})), **_thresholds(flags["fail_under"])}
        flags = {**flags, "fail_under": gates}
    settings = storage.validate(Settings, {**stored, **flags}, "Command line")
    return from_folder(settings, folder).replace(folder=folder)


def from_folder(model: _M, folder: Path) -> _M:
    """Paths start from where the user typed the command, under nox too."""
    absolute = with_paths(model, lambda path: (folder / path.expanduser()).resolve())
    for value in (one for _, given in absolute for one in _listed(given)):
        if re.search(r"[\ud800-\udfff]", str(value)):
            raise OpcovError(f"The name {value} is not UTF-8.", "Rename it, or use a UTF-8 locale.")
    return absolute


def with_paths(model: _M, change: Callable[[Path], Path]) -> _M:
    """A copy in which each path is changed, those in tuples and inner models too."""

    def changed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(changed, value))
        if isinstance(value, storage.Model):
            return with_paths(value, change)
        return change(value) if isinstance(value, Path) else value

    return model.replace(**{name: new for name, old in model if (new := changed(old)) != old})


def add_setting(folder: Path, line: str) -> bool:
    """Appends it to the settings file. False if the layout or encoding would not take it."""
    path = folder / SETTINGS_FILE
    old = storage.read_bytes(path)
    added = line if old.endswith(b"\n") else f"\n{line}"
    new = old + added.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode()
    with contextlib.suppress(OpcovError, OSError):
        wanted = storage.read_yaml(path) | storage.parse_yaml(line, "The new setting")
        if storage.parse_yaml(storage.decode(new, path), str(path)) == wanted:
            storage.write_atomically(path, new)
            return True
    return False


def _read_file(path: Path) -> dict[str, Any]:
    document = storage.read_yaml(path, as_text=True) if path.exists() else None
    if not document:
        return {}
    if not isinstance(document, dict):
        raise OpcovError(f"{path} does not hold settings.", "Write one `key: value` per line.")
    stored: dict[str, Any] = {}
    for written, value in document.items():
        key = written.strip().lower().replace("-", "_")
        if key in stored:
            raise OpcovError(f"{path}: the key `{key}` is given twice.", "Keep one of them.")
        if key == "only":
            raise OpcovError(
                f"{path}: with `only` there, every run would leave tests out.",
                "Remove it, and give --only when you want it.",
            )
        if value not in ("", "null", "~"):
            stored[key] = value
    storage.validate(Settings, stored, str(path))
    return stored

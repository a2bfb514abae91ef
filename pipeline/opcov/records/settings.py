"""Settings: `opcov.yaml` in the current folder, overridden by flags."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Final, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from opcov.support import storage
from opcov.support.errors import OpcovError

SETTINGS_FILE = "opcov.yaml"
SAMPLE: Final = "sample"
BUILTIN: Final = "builtin"


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _names(value: Any) -> Any:
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return tuple(dict.fromkeys(text.replace("，", ",").replace(",", " ").split()))


AnyCase = BeforeValidator(_lower)
TargetName = Literal["npu", "simulator", "host"]
Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_]*$")]
Percent = Annotated[float, Field(ge=0, le=100)]
Metric = Literal["lines", "branches_executed", "branches_taken"]


class Member(storage.Model):
    name: str = Field(min_length=1)
    school: str = Field(min_length=1)
    role: str | None = None


class Settings(storage.Record):
    """Paths are absolute once loaded. None leaves the choice to the profile or the machine."""

    repo: Literal["sample"] | Path | None = Field(None, union_mode="left_to_right")
    op: Annotated[tuple[Identifier, ...], BeforeValidator(_names)] = ()
    soc: Annotated[Identifier, AnyCase] | None = None
    target: Annotated[TargetName, AnyCase] | None = None
    vendor: Identifier = "custom"
    test: Path | None = None
    cases: Literal["builtin"] | Path | None = Field(None, union_mode="left_to_right")
    keep_examples: bool = False
    suite: Annotated[Literal["unit", "system", "all"], AnyCase] = "system"
    no_patch: bool = False
    timeout: float = Field(600, gt=0, allow_inf_nan=False)
    jobs: int | None = Field(None, gt=0)
    fault: str | None = None
    tolerances: Annotated[Literal["bound", "contest"], AnyCase] = "bound"
    known_failures: Path = Path("known-failures.yaml")
    operators: Path = Path("operators")
    artifacts: Path = Path("artifacts")
    output: Path | None = None
    run: str | None = None
    existing_build: bool = False
    json_output: bool = Field(False, alias="json")
    dry_run: bool = False

    fail_under: dict[Metric, Percent] = Field(default_factory=dict)
    fail_on_drop: str | None = None

    team: str | None = None
    members: tuple[Member, ...] = ()
    contact: str | None = None
    pull_request_name: str | None = None
    prose: Path = Path("report")
    report_name: Literal["report.md", "测试报告.md"] = "report.md"
    report_template: Path | None = None
    report_file: Path | None = None

    folder: Path = Path()
    """Where the user typed the command."""

    def output_ending(self, suffix: str) -> Path | None:
        """`output` is shared, so a page must not land on the file meant for `generate`."""
        return self.output if self.output and self.output.suffix.lower() == suffix else None


def load_settings(folder: Path, flags: Mapping[str, Any]) -> Settings:
    stored = _read_file(folder / SETTINGS_FILE)
    if flags.keys() & {"test", "cases"}:
        stored = {key: value for key, value in stored.items() if key not in ("test", "cases")}
    if "fail_under" in flags:
        flags = {**flags, "fail_under": {**stored.get("fail_under", {}), **flags["fail_under"]}}
    settings = storage.validate(Settings, {**stored, **flags}, "Command line")
    if settings.test and settings.cases:
        raise OpcovError("Both `test` and `cases` are given.", "Keep one: a run has one test.")
    absolute = {
        name: (folder / value.expanduser()).resolve()
        for name, value in settings
        if isinstance(value, Path)
    }
    for value in [*absolute.values(), settings.team]:
        if re.search(r"[\ud800-\udfff]", str(value)):
            raise OpcovError(f"The name {value} is not UTF-8.", "Rename it, or use a UTF-8 locale.")
    return settings.model_copy(update={**absolute, "folder": folder})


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
        if value not in ("", "null", "~"):
            stored[key] = value
    storage.validate(Settings, stored, str(path))
    return stored

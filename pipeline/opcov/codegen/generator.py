"""From the settings to a test program."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from opcov.api.description import headers_root
from opcov.api.tolerances import POLICIES
from opcov.cases import writer
from opcov.cases.declarations import apply_declarations, read_declarations
from opcov.cases.loading import LoadedCases, joined, load_cases, matching
from opcov.cases.model import Case
from opcov.cases.symptoms import FINDING
from opcov.codegen.program import read_own_test, render_program
from opcov.records.profiles import Profile, case_files
from opcov.records.settings import Settings, TargetName
from opcov.support.errors import OpcovError
from opcov.support.events import Events

_LARGE_BYTES = 1 << 30
_WARNED_ROWS = 20


@dataclass(frozen=True)
class GeneratedTest:
    program: str
    cases: tuple[Case, ...]
    loaded: LoadedCases
    operator: str
    added_to: str
    """The name of the user's own test, if the program runs one too."""

    def cases_yaml(self) -> str:
        """The cases as they run: matrices expanded, declarations and tolerances applied."""
        description = self.loaded.description
        listed = writer.to_yaml(description, self.cases, self.operator)
        return listed + writer.run_facts(description, self.cases, self.added_to)


def chosen_cases(
    settings: Settings, profile: Profile, events: Events, files: Sequence[LoadedCases] = ()
) -> LoadedCases:
    """Of `files`, or else of those that the settings name."""
    root, paths = headers_root(settings), () if files else case_files(settings, profile)
    loaded = joined(files or [load_cases(one, profile, root, settings.soc or "") for one in paths])
    if settings.only:
        loaded = dataclasses.replace(loaded, cases=matching(loaded.cases, settings.only))
    for remark in loaded.remarks:
        events.warn(remark)
    warn_of_left_out(loaded.left_out, events)
    for case in loaded.cases:
        size = sum(tensor.stored_bytes for tensor in case.all_tensors.values())
        if case.launches and size > _LARGE_BYTES:
            events.note(f"The case {case.name} needs {size >> 20} MiB on the host and the device.")
    return loaded


def warn_of_left_out(rows: Sequence[str], events: Events) -> None:
    for row in rows[:_WARNED_ROWS]:
        events.warn(f"Left out: {row}")
    if more := len(rows[_WARNED_ROWS:]):
        events.warn(f"Left out {more} more, which `opcov generate --json` lists.")


def generate_test(
    settings: Settings,
    profile: Profile,
    target: TargetName,
    events: Events,
    files: Sequence[LoadedCases] = (),
) -> GeneratedTest:
    """With both a test and cases, one program that runs both. `target` chooses the declarations."""
    own_path = settings.test if settings.cases else None
    if own_path and own_path.suffix.lower() in (".yaml", ".yml", ".csv", ".json", ".xlsx"):
        raise OpcovError(f"{own_path.name} is not a C++ test.", "Give case files with --cases.")
    own = read_own_test(own_path) if own_path else None
    loaded = chosen_cases(settings, profile, events, files)
    cases = _declared(loaded, settings.known_failures, profile, target, events)
    if "tolerances" in settings.model_fields_set:
        policy = POLICIES[settings.tolerances]
        cases = [dataclasses.replace(case, tolerance=case.tolerance or policy) for case in cases]
    return GeneratedTest(
        program=render_program(profile, loaded.description, cases, own=own),
        cases=tuple(cases),
        loaded=loaded,
        operator=profile.name,
        added_to=own_path.name if own_path else "",
    )


def _declared(
    loaded: LoadedCases, path: Path, profile: Profile, target: TargetName, events: Events
) -> list[Case]:
    ours = [
        entry
        for entry in read_declarations(path)
        if entry.operator == profile.name.lower() and not entry.symptom.startswith(FINDING)
    ]
    cases, unused = apply_declarations(loaded.cases, [d for d in ours if d.target == target])
    for other, count in Counter(d.target for d in ours if d.target != target).items():
        events.note(f"{count} declarations in {path.name} apply only with --target {other}.")
    names = {case.name for case in cases}
    if changed := [entry.case for entry in unused if entry.case in names]:
        events.note(
            f"{len(changed)} declarations in {path.name} do not apply, "
            f"because their cases have changed. The first is: {changed[0]}"
        )
    return cases

"""From the settings to a test program."""

import dataclasses
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from opcov.api.description import headers_root
from opcov.api.tolerances import POLICIES
from opcov.cases import writer
from opcov.cases.declarations import apply_declarations, read_declarations
from opcov.cases.model import Case
from opcov.cases.suite import Suite, load_suite
from opcov.codegen.own_test import read_own_test
from opcov.codegen.program import render_program
from opcov.records.profiles import Profile, case_file
from opcov.records.settings import Settings, TargetName
from opcov.support.errors import OpcovError
from opcov.support.events import Events

_LARGE_BYTES = 1 << 30
_WARNED_ROWS = 20


@dataclass(frozen=True)
class GeneratedTest:
    program: str
    origin: Path
    """The case file."""
    cases: tuple[Case, ...]
    suite: Suite
    operator: str
    added_to: str
    """The name of the user's own test, if the program runs one too."""

    def cases_yaml(self) -> str:
        """The cases as they run: matrices expanded, declarations and tolerances applied."""
        description = self.suite.description
        listed = writer.to_yaml(description, self.cases, self.operator)
        return listed + writer.run_facts(description, self.cases, self.added_to)


def chosen_suite(settings: Settings, profile: Profile, events: Events) -> Suite:
    suite = load_suite(
        case_file(settings, profile), profile, headers_root(settings), settings.soc or ""
    )
    for remark in suite.remarks:
        events.warn(remark)
    for row in suite.left_out[:_WARNED_ROWS]:
        events.warn(f"Left out: {row}")
    if more := len(suite.left_out[_WARNED_ROWS:]):
        events.warn(f"Left out {more} more, which `opcov generate --json` lists.")
    for case in suite.cases:
        size = sum(tensor.stored_bytes for tensor in case.all_tensors.values())
        if case.launches and size > _LARGE_BYTES:
            events.note(f"The case {case.name} needs {size >> 20} MiB on the host and the device.")
    return suite


def generate_test(
    settings: Settings, profile: Profile, target: TargetName, events: Events
) -> GeneratedTest:
    """With both a test and cases, one program that runs both. `target` chooses the declarations."""
    own_path = settings.test if settings.cases else None
    if own_path and own_path.suffix.lower() in (".yaml", ".yml", ".csv", ".json", ".xlsx"):
        raise OpcovError(f"{own_path.name} is not a C++ test.", "Give case files with --cases.")
    own = read_own_test(own_path) if own_path else None
    suite = chosen_suite(settings, profile, events)
    cases = _declared(suite, settings.known_failures, profile, target, events)
    if "tolerances" in settings.model_fields_set:
        policy = POLICIES[settings.tolerances]
        cases = [dataclasses.replace(case, tolerance=case.tolerance or policy) for case in cases]
    return GeneratedTest(
        program=render_program(profile, suite.description, cases, own=own),
        origin=case_file(settings, profile),
        cases=tuple(cases),
        suite=suite,
        operator=profile.name,
        added_to=own_path.name if own_path else "",
    )


def _declared(
    suite: Suite, path: Path, profile: Profile, target: TargetName, events: Events
) -> list[Case]:
    ours = [entry for entry in read_declarations(path) if entry.operator == profile.name.lower()]
    cases, unused = apply_declarations(suite.cases, [d for d in ours if d.target == target])
    for other, count in Counter(d.target for d in ours if d.target != target).items():
        events.note(f"{count} declarations in {path.name} apply only with --target {other}.")
    names = {case.name for case in cases}
    if changed := [entry.case for entry in unused if entry.case in names]:
        events.note(
            f"{len(changed)} declarations in {path.name} do not apply, "
            f"because their cases have changed. The first is: {changed[0]}"
        )
    return cases

"""From the settings to a test program."""

import dataclasses
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from opcov.cases import writer
from opcov.cases.declarations import apply_declarations, read_declarations
from opcov.cases.model import Case
from opcov.cases.program import render_program
from opcov.cases.suite import Suite, load_suite
from opcov.cases.tolerances import POLICIES
from opcov.records.profiles import Profile, case_file
from opcov.records.settings import Settings, TargetName
from opcov.support import console

_LARGE_BYTES = 1 << 30


@dataclass(frozen=True)
class GeneratedTest:
    program: str
    cases_yaml: str
    """The cases as they run: matrices expanded, declarations and tolerances applied."""
    origin: Path
    cases: tuple[Case, ...]
    left_out: tuple[str, ...]


def chosen_suite(settings: Settings, profile: Profile) -> Suite:
    suite = load_suite(case_file(settings, profile), profile)
    for row in suite.left_out:
        console.warn(f"Left out: {row}")
    for case in suite.cases:
        size = sum(tensor.stored_bytes for tensor in case.tensors.values())
        if case.launches and size > _LARGE_BYTES:
            console.note(f"The case {case.name} needs {size >> 20} MiB on the host and the device.")
    return suite


def generate_test(settings: Settings, profile: Profile, target: TargetName) -> GeneratedTest:
    """`target` chooses the declarations."""
    suite = chosen_suite(settings, profile)
    cases = _declared(suite, settings, profile, target)
    if "tolerances" in settings.model_fields_set:
        policy = POLICIES[settings.tolerances]
        cases = [dataclasses.replace(case, tolerance=case.tolerance or policy) for case in cases]
    return GeneratedTest(
        program=render_program(profile, suite.description, cases),
        cases_yaml=writer.to_yaml(suite.description, cases, profile.name),
        origin=case_file(settings, profile),
        cases=tuple(cases),
        left_out=suite.left_out,
    )


def _declared(suite: Suite, settings: Settings, profile: Profile, target: TargetName) -> list[Case]:
    path = settings.known_failures
    ours = [entry for entry in read_declarations(path) if entry.operator == profile.name.lower()]
    cases, unused = apply_declarations(suite.cases, [d for d in ours if d.target == target])
    for other, count in Counter(d.target for d in ours if d.target != target).items():
        console.note(f"{count} declarations in {path.name} apply only with --target {other}.")
    names = {case.name for case in cases}
    if changed := [entry.case for entry in unused if entry.case in names]:
        console.note(
            f"{len(changed)} declarations in {path.name} do not apply, "
            f"because their cases have changed. The first is: {changed[0]}"
        )
    return cases

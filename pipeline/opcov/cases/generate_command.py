"""`opcov generate`: a case file as a test program, or in another format."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from opcov.cases import answers, generator, program, writer
from opcov.cases.model import Case
from opcov.records.profiles import Profile, case_file
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.selection import chosen_target
from opcov.support import console, storage
from opcov.support.errors import OpcovError

_PROGRAM_SUFFIXES = (".cpp", ".cc", ".cxx")
_CASE_SUFFIXES = (".csv", ".yaml", ".yml")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--self-test",
        action="store_true",
        help="check the CPU reference against known answers; needs no device",
    )
    parser.add_argument(
        "--force", action="store_true", help="replace a file that opcov did not generate"
    )


def main(call: Invocation) -> Outcome:
    settings, profile = call.settings, call.profile()
    if call.args.self_test:
        return _self_test(profile)
    output = settings.output or call.path(f"test_aclnn_{profile.name}.cpp")
    suffix = output.suffix.lower()
    if suffix not in (*_PROGRAM_SUFFIXES, *_CASE_SUFFIXES):
        raise OpcovError(
            f"Cannot tell what to write to {output}.", "End it in .cpp, .csv or .yaml."
        )
    if output == case_file(settings, profile):
        raise OpcovError(f"{output} is the case file itself.", "Choose another --output.")
    if suffix in _PROGRAM_SUFFIXES:
        test = generator.generate_test(settings, profile, chosen_target(settings, profile))
        text, cases, left_out = test.program, test.cases, test.left_out
    else:
        suite = generator.chosen_suite(settings, profile)
        cases, left_out = suite.cases, suite.left_out
        if suffix == ".csv":
            text = writer.to_csv(suite.description, cases)
        else:
            text = writer.to_yaml(suite.description, cases, profile.name)
    if not call.args.force:
        _check_nothing_is_lost(output, text)
    storage.write_atomically(output, text)
    counts = _counts(cases)
    kinds = ", ".join(
        f"{count} {kind.replace('_', ' ')}" for kind, count in counts.items() if count
    )
    console.say(f"Wrote {len(cases)} cases to {output}: {kinds}.")
    if left_out:
        console.say(f"Left out {len(left_out)}, which are named above.", "yellow")
    return Outcome({"output": output, "cases": len(cases), **counts, "left_out": left_out})


def _counts(cases: Sequence[Case]) -> dict[str, int]:
    return {
        "to_verify": sum(case.launches for case in cases),
        "to_be_refused": sum(bool(case.status) for case in cases),
        "to_plan_only": sum(case.plan and not case.status for case in cases),
    }


def _check_nothing_is_lost(output: Path, text: str) -> None:
    present = storage.read_bytes(output) if output.exists() else b""
    if present.strip() and present != text.encode() and not program.is_unedited(present):
        raise OpcovError(
            f"{output} exists, and may hold work of yours.",
            "Choose another --output, or replace it with --force.",
        )


def _self_test(profile: Profile) -> Outcome:
    finished = answers.run_self_test(answers.self_test_program(profile))
    console.say((finished.stdout + finished.stderr).rstrip())
    counts = {"passed": finished.stdout.count("[PASS]"), "failed": finished.stdout.count("[FAIL]")}
    return Outcome({"ok": finished.status == 0, **counts}, ok=finished.status == 0)

"""`opcov generate`: cases as a test program, as another case file, or as tests for upstream."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from opcov.api.description import headers_root
from opcov.cases import writer
from opcov.cases.model import Case
from opcov.codegen import answers, generator, program
from opcov.records.profiles import Profile, case_files
from opcov.records.settings import WHERE, AnyCase
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.job import chosen_target
from opcov.support import console, options, storage
from opcov.support.errors import OpcovError
from opcov.support.owned import Ledger

_FOR_GTESTS = ("since", "opbase", "devkit", "jobs")
SHARED = (*WHERE, "test", "cases", "only", "tolerances", "output", *_FOR_GTESTS)
_PROGRAM_SUFFIXES = (".cpp", ".cc", ".cxx")
_CASE_SUFFIXES = (".csv", ".yaml", ".yml")


class Options(options.Options):
    format: Annotated[Literal["gtest", "ttk"], AnyCase] | None = options.option(
        None, "NAME", "gtest or ttk: tests for upstream, from --cases or the last search"
    )
    self_test: bool = options.switch(
        "check the CPU reference against known answers; needs no device"
    )
    force: bool = options.switch("replace a file that opcov did not generate, or that was edited")


def main(call: Invocation[Options]) -> Outcome:
    if call.options.format:
        if call.options.self_test or "test" in call.typed:
            raise OpcovError("--format takes only cases.", "Drop --test and --self-test.")
        from opcov.cli.generate_formats import write_tests  # It is slow to import.

        return write_tests(call, call.options.format, force=call.options.force)
    settings, profile = call.settings, call.profile()
    if call.options.self_test:
        if ignored := sorted({"output", "test", "cases", "only"} & set(call.typed)):
            raise OpcovError(
                f"--self-test has no use for --{ignored[0]}.", "Leave one of them out."
            )
        return _self_test(profile, headers_root(settings))
    if "test" in call.typed and not settings.cases:
        raise OpcovError("There are no cases to add to the test.", "Give --cases too.")
    own = settings.test if settings.cases else None
    name = f"{own.stem}_topped_up.cpp" if own else f"test_aclnn_{profile.name}.cpp"
    output = settings.output or call.path(name)
    suffix = output.suffix.lower()
    if suffix not in (*_PROGRAM_SUFFIXES, *_CASE_SUFFIXES):
        raise OpcovError(
            f"Cannot tell what to write to {output}.", "End it in .cpp, .csv or .yaml."
        )
    sources = [(path, "case file") for path in case_files(settings, profile)]
    for source, what in (*sources, (own, "hand-written test")):
        if source and output.resolve() == source.resolve():
            raise OpcovError(f"{output} is the {what} itself.", "Choose another --output.")
    if suffix in _PROGRAM_SUFFIXES:
        test = generator.generate_test(settings, profile, chosen_target(settings, profile), console)
        text, cases, left_out = test.program, test.cases, test.loaded.left_out
    elif "test" in call.typed:
        raise OpcovError(f"{output.name} cannot hold a C++ test.", "End it in .cpp.")
    else:
        loaded = generator.chosen_cases(settings, profile, console)
        cases, left_out = loaded.cases, loaded.left_out
        if suffix == ".csv":
            text = writer.to_csv(loaded.description, cases)
        else:
            text = writer.to_yaml(loaded.description, cases, profile.name)
    ledger = Ledger(settings.artifacts)
    if not (call.options.force or ledger.is_ours(output)):
        _check_nothing_is_lost(output, text)
    # A program carries its own digest, which holds wherever it is moved.
    if suffix in _PROGRAM_SUFFIXES:
        storage.write_atomically(output, text)
    else:
        ledger.write(output, text, force=True)
    counts = _counts(cases)
    kinds = ", ".join(
        f"{count} {kind.replace('_', ' ')}" for kind, count in counts.items() if count
    )
    after = f", after the test of {own.name}" if own and suffix in _PROGRAM_SUFFIXES else ""
    console.say(f"Wrote {len(cases)} cases to {output}{after}: {kinds}.")
    if left_out:
        console.say(f"Left out {len(left_out)}.", "yellow")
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


def _self_test(profile: Profile, root: Path) -> Outcome:
    finished = answers.run_self_test(answers.self_test_program(profile, root))
    console.say((finished.stdout + finished.stderr).rstrip())
    counts = {"passed": finished.stdout.count("[PASS]"), "failed": finished.stdout.count("[FAIL]")}
    return Outcome({"ok": finished.status == 0, **counts}, ok=finished.status == 0)

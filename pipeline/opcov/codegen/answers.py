"""The self-test of a reference, against known answers. It needs a compiler and no device."""

import dataclasses
import tempfile
from pathlib import Path

from opcov.cases.loading import load_cases
from opcov.codegen.program import render_program
from opcov.records.profiles import Profile
from opcov.support import process
from opcov.support.errors import OpcovError
from opcov.targets.machine import find_compiler

ANSWERS_FILE = "reference.yaml"
_SHOWN_DIAGNOSTICS = 3000


def self_test_program(profile: Profile, root: Path | None = None) -> str:
    path = profile.require(ANSWERS_FILE)
    loaded = load_cases(path, profile, root)
    for case in loaded.cases:
        outputs = loaded.description.apis[case.api].named("output")
        if not (case.launches and outputs and all(case.tensors[name].values for name in outputs)):
            raise OpcovError(
                f"{path}: the case {case.name} has no answer.",
                "Give the `values` of its output, in a call that succeeds and is not in place.",
            )
    cases = [
        dataclasses.replace(case, tolerance=case.tolerance or "bound") for case in loaded.cases
    ]
    return render_program(profile, loaded.description, cases, template="self_test")


def run_self_test(program: str) -> process.Captured:
    with tempfile.TemporaryDirectory(prefix="opcov-") as scratch:
        folder = Path(scratch)
        (folder / "self_test.cpp").write_bytes(program.encode())
        command = process.Command(
            [find_compiler("g++"), "self_test.cpp", "-o", "self_test"], folder
        )
        compiled = process.capture(command)
        if compiled.status:
            raise OpcovError(
                f"The reference does not compile:\n{compiled.stderr[:_SHOWN_DIAGNOSTICS]}",
                "Correct reference.cpp.",
            )
        return process.capture(process.Command([folder / "self_test"], folder))

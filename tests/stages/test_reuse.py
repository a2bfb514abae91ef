"""On `host`, what has not changed is not compiled again, and all else is."""

import shutil

import pytest
from generated_operators import write_checkout

from opcov.support import resources

OPERATOR = "ops/math/min_max"


@pytest.fixture
def measure(tmp_path, opcov):
    """Gives the result, and the names of the depfiles and programs that were made anew."""

    def made():
        patterns = ("**/*.o.d", "examples/*.read", "examples/?")
        files = (file for p in patterns for file in tmp_path.glob(f"artifacts/work/*/build/{p}"))
        return {(file, file.stat().st_mtime_ns) for file in files}

    def run(*words, expect=0):
        before = made()
        result = opcov(tmp_path, "measure", "--repo", "ops", "--json", *words, expect=expect)
        return result, {file.name for file, _ in made() - before}

    return run


def append(file, text):
    file.write_text(f"{file.read_text()}\n{text}\n")


def test_an_example_is_compiled_when_it_or_what_it_would_include_changes(measure, tmp_path):
    shutil.copytree(resources.SAMPLE, tmp_path / "ops")
    operator, words = tmp_path / OPERATOR, ("--op", "min_max")
    example = operator / "examples/test_aclnn_min_max.cpp"
    append(example, '#include "stddef.h"')
    assert {"0", "0.read"} <= measure(*words)[1]
    assert measure(*words)[1] == set()

    append(operator / "op_api/aclnn_min_max.cpp", "int Added() { return 1; }")
    assert measure(*words)[1] & {"0", "0.read"} == {"0"}
    append(example, "// Edited.")
    assert measure(*words)[1] == {"0", "0.read"}

    (program,) = tmp_path.glob("artifacts/work/*/build/examples/0")
    program.write_bytes(b"")
    assert measure(*words)[1] == {"0"}
    example.with_name("stddef.h").write_text("#error found first\n")
    assert "found first" in measure(*words, expect=2)[0].stderr


def test_a_sweep_keeps_no_objects_and_still_compiles_nothing_twice(measure, tmp_path):
    write_checkout(tmp_path / "ops", 2)
    words = ("--op", "all")
    first = measure(*words)[0].json["operators"]
    assert not list(tmp_path.glob("artifacts/work/*/build/**/*.o"))
    again, made = measure(*words)
    assert made == set()
    assert [one["total"] for one in again.json["operators"]] == [one["total"] for one in first]
    append(tmp_path / "ops/math/op1/op_api/aclnn_op1.cpp", "#error edited")
    assert "#error edited" in measure(*words, expect=2)[0].text

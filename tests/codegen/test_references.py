"""References and tolerances, with no device: the `values` of the output play the kernel."""

import re
import shutil
from pathlib import Path

import pytest

from opcov.support import resources

DOCS = Path(__file__).parents[2] / "docs"
JUDGED = {
    "cumsum": """
defaults: {shape: [2]}
cases:
  - {name: PASS rounded once, values: [1, 1e-7], out.values: [1, 1.0000001]}
  - {name: PASS tie either way, dtype: float16, values: [2048, 1], out.values: [2048, 2050]}
  - {name: FAIL exact sums allow nothing, values: [1, 2], out.values: [1, 3.0000002]}
  - {name: FAIL three steps off, values: [1, 1e-7], out.values: [1, 1.0000005]}
  - {name: FAIL one step of bfloat16, dtype: bfloat16, values: [1, 0.01], out.values: [1, 1.015625]}
  - {name: FAIL early overflow, dtype: float16, values: 32752, out.values: [32752, inf]}
  - {name: FAIL missed overflow, dtype: float16, values: 40000, out.values: [40000, 65504]}
  - {name: FAIL NaN, values: 1, out.values: [1, nan]}
  - {name: FAIL lost NaN, values: [1, nan], out.values: 1}
  - {name: FAIL imaginary part, dtype: complex64, values: 1j, out.values: [1j, -2j]}
  - name: FAIL low bit
    dtype: int64
    values: [0, 9007199254740993]
    out.values: [0, 9007199254740992]
  - {name: PASS fraction, values: 1, out.values: 1, tolerance: {fraction: 0.5}}
  - {name: FAIL fraction, values: 1, out.values: 5, tolerance: {fraction: 0.5}}
  - name: PASS relative from 1 up
    values: 100
    out.values: [100.005, 200]
    tolerance: {rule: ascendoptest, atol: 1e-4}
  - name: FAIL plain against bfloat16's rounding
    dtype: bfloat16
    values: [1, 0.01]
    out.values: [1, 1.0078125]
    tolerance: {rtol: 1e-3}
  - name: PASS rounded against bfloat16's rounding
    dtype: bfloat16
    values: [1, 0.01]
    out.values: [1, 1.0078125]
    tolerance: {rule: rounded, rtol: 1e-3}
""",
    "polar": """
defaults: {shape: [1], input.values: 100, angle.values: 0, tolerance: fixed}
cases:
  - {name: PASS each part on its own, out.values: 100.00008+0.00008j}
  - {name: FAIL complex parts are never relative, out.values: 100.005}
  - {name: FAIL imaginary part, out.values: 100+0.0002j}
""",
    "add": """
defaults: {shape: [1], self.values: 1}
cases:
  - {name: FAIL two steps off, other.values: 0.5, out.values: 1.5000003}
  - {name: FAIL added in float16, other: {dtype: float16, values: 1e-4}, out.values: 1}
""",
}


@pytest.mark.parametrize("operator", ["cumsum", "add", "polar", "celu_v3", "mul", "pow"])
def test_the_reference_gives_the_known_answers(opcov, tmp_path, operator):
    result = opcov(tmp_path, "generate", "--op", operator, "--self-test", "--json").json
    assert result["passed"] >= 4 and result["failed"] == 0


@pytest.mark.parametrize("operator", JUDGED)
def test_near_misses_fail_and_valid_roundings_pass(opcov, tmp_path, operator):
    folder = tmp_path / "operators" / operator
    folder.mkdir(parents=True)
    shutil.copy(resources.OPERATORS / operator / "profile.yaml", folder)
    (folder / "reference.yaml").write_text(JUDGED[operator])
    output = opcov(tmp_path, "generate", "--op", operator, "--self-test", expect=1).stdout
    names = re.findall(r"name: ([^,\n]+)", JUDGED[operator])
    verdicts = re.findall(r"\[(PASS|FAIL)\]", output)
    assert [name for name, v in zip(names, verdicts, strict=True) if not name.startswith(v)] == []


def test_a_released_reference_may_use_cpp17(opcov, tmp_path):
    folder = tmp_path / "operators/neg"
    folder.mkdir(parents=True)
    (folder / "profile.yaml").write_text("name: neg\ntitle: Neg\ndirectory: math/neg\n")
    (folder / "api.yaml").write_text(
        "apis: {aclnnNeg: {header: a.h, parameters: {self: {kind: input}, out: {kind: output}}}}"
    )
    (folder / "reference.cpp").write_text(
        "struct Test { double scale = -0x1p0; };\n"
        "void Reference(const Call& call, Checker& check) {\n"
        '  const auto [scale] = Test();\n  check.Expect(0, {scale * call["self"].At(0).re});\n}'
    )
    (folder / "reference.yaml").write_text("- {shape: [1], values: 2, out.values: -2}")
    assert opcov(tmp_path, "generate", "--op", "neg", "--self-test", "--json").json["passed"] == 1


def blocks(page):
    return re.findall(r"```\w+\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_the_manuals_example_checks_a_real_kernel(opcov, tmp_path):
    folder = tmp_path / "operators/blend"
    folder.mkdir(parents=True)
    *files, commands = blocks("references.md")
    names = ("api.yaml", "reference.cpp", "reference.yaml", "cases.yaml")
    for name, text in zip(names, files, strict=True):
        (folder / name).write_text(text)
    self_test, measure = (line.split()[1:] for line in commands.splitlines())
    assert opcov(tmp_path, *self_test, "--json").json["passed"] == 2
    tests = opcov(tmp_path, *measure, "--json").json["tests"]
    assert (tests["passed"], tests["failed"]) == (4, 0)

    (folder / "reference.cpp").write_text(files[1].replace('"weight"', '"alpha"'))
    misnamed = opcov(tmp_path, *self_test, expect=1).stdout
    assert "[FAIL] the reference asks for alpha, but this call has only first second" in misnamed
    (folder / "api.yaml").write_text(files[0].replace("out]", "y]"))
    misnamed = opcov(tmp_path, *self_test, expect=2).stderr
    assert "`y` is no parameter; they are first, second, weight, out" in misnamed


def test_the_manuals_patterns_and_tolerances_load(load):
    page = (DOCS / "cases.md").read_text()
    for key in ("values", "tolerance"):
        table = re.search(rf"(?ms)^\| `{key}` \| (?:Elements|An element).*?\n\n", page)[0]
        forms = re.findall(r"(?m)^\| `([^`]+)`", table)[1:]
        cases = [f"- {{shape: [3], {key}: {re.sub('[ART]', '0.5', form)}}}" for form in forms]
        assert len(load("\n".join(cases)).cases) == len(forms) >= 5


def test_the_manuals_case_files_load(load):
    assert len(load(blocks("cases.md")[0]).cases) >= 12
    _, table = blocks("case-files.md")
    assert [case.status for case in load(table, suffix=".csv").cases] == [0, 0, 161001]

import shutil

import pytest
from contest_report import report_text

from opcov.cases.declarations import Declaration, add_declarations, read_declarations
from opcov.contest import case_rows
from opcov.records import runs
from opcov.support.errors import OpcovError

CASES = """
- {name: first | <b>, shape: [8], note: 考点}
- {name: second, shape: [9], dtype: float16, alpha: 2}
- {name: third, shape: [10]}
- {name: refused, shape: [1], alpha: 0, status: 161002}
"""
REASON = 'the "patch" [FAIL] 100%s *does* this'


def start(folder):
    (folder / "cases.yaml").write_text(CASES)
    (folder / "opcov.yaml").write_text("op: celu_v3\ncases: cases.yaml\n")
    return folder


@pytest.fixture
def project(tmp_path):
    return start(tmp_path)


def last_run(folder):
    artifacts = folder / "artifacts"
    recorded = (runs.load_run(artifacts, run.name) for run in (artifacts / "runs").iterdir())
    return max(recorded, key=lambda run: run.created)


def verdicts(folder):
    return [result.verdict for result in last_run(folder).case_results()]


def measure(opcov, folder, *words, **options):
    opcov(folder, "measure", *words, **options)
    return verdicts(folder)


@pytest.fixture(scope="module")
def declared(opcov, tmp_path_factory):
    """A project whose outputs were all zeros, with that run and the one after `declare`."""
    folder = start(tmp_path_factory.mktemp("declared"))
    assert measure(opcov, folder, "--fault", "zeros", expect=1) == ["FAIL"] * 3 + ["PASS"]
    before = last_run(folder)
    opcov(folder, "declare", "--reason", REASON)
    opcov(folder, "measure", "--fault", "zeros")
    return folder, before, last_run(folder)


def test_declared_failures_neither_pass_nor_fail(declared):
    folder, _, after = declared
    assert (after.outcome.passed, after.outcome.failed, after.outcome.xfailed) == (1, 0, 3)
    assert (folder / "cases.yaml").read_text() == CASES


def test_another_symptom_still_fails(opcov, declared):
    assert measure(opcov, declared[0], "--fault", "unwritten", expect=1)[:3] == ["FAIL"] * 3


def test_declaring_again_adds_nothing(opcov, declared):
    folder, before, _ = declared
    stored = (folder / "known-failures.yaml").read_bytes()
    again = opcov(folder, "declare", "--run", before.id, "--reason", "other", "--json")
    assert again.json["declared"] == []
    assert (folder / "known-failures.yaml").read_bytes() == stored


def test_a_declaration_holds_for_one_call_on_one_target(opcov, declared, project):
    shutil.copy(declared[0] / "known-failures.yaml", project)
    program = project / "test_aclnn_celu_v3.cpp"
    (project / "cases.yaml").write_text(CASES.replace("alpha: 2", "alpha: 3"))
    assert "second" in opcov(project, "generate").stderr
    assert program.read_text().count(".Known(") == 2
    assert "--target host" in opcov(project, "generate", "--target", "npu").stderr
    assert ".Known(" not in program.read_text()


def test_the_report_lists_cases_and_findings(declared, bundled):
    folder, before, after = declared
    undeclared, text = report_text(before, folder), report_text(after, folder)
    for words in ("### 缺陷 1：输出全为零", "3 个生成的用例（1–3）", "未声明，记为失败"):
        assert words in undeclared
    assert r"\*does\* this（参赛队的声明）" in text and "已声明，不使运行失败" in text
    assert "3 个生成的用例（1–3）" in text and "未复现" not in text
    assert r"| 1 | first \| \<b\> |" in text
    assert "| 1–4 | 0/3 | 1/1 |" in text
    assert "float32（2）、float16（1）" in text
    first, second, _, refused = case_rows.tested(after, bundled("celu_v3")).rows
    assert (first.case.note, first.verdict) == ("考点", "XFAIL")
    assert first.case.args["self"].shape == (8,)
    assert second.attributes == {"alpha": "2.0"} and "0.001" in second.tolerance
    assert (refused.case.status, refused.verdict) == (161002, "PASS")


def test_a_status_and_a_hang_are_declared_in_turn(opcov, project, bad_device):
    def device(launch):
        return {"LD_PRELOAD": bad_device, "BAD_LAUNCH": launch}

    assert measure(opcov, project, env=device("1:507018"), expect=1)[:2] == ["FAIL", "PASS"]
    opcov(project, "declare", "--reason", "AI CPU")
    assert measure(opcov, project, env=device("1:507035"), expect=1)[0] == "FAIL"
    opcov(project, "measure", "--timeout", "1", env=device("3:hang"), expect=1)
    opcov(project, "declare", "--reason", "Cube")
    assert measure(opcov, project, env=device("1:507018")) == ["XFAIL", "PASS", "PLAN", "PASS"]
    text = report_text(last_run(project), project)
    assert "：挂起" in text and "Cube" in text and "本次没有再执行" in text
    assert "1 个生成的用例（3）" in text.partition("：挂起")[2]


def test_a_case_that_crashes_while_planning_is_no_longer_called(opcov, project, bad_device):
    env = {"LD_PRELOAD": bad_device, "BAD_PLAN": 4}
    opcov(project, "measure", env=env, expect=1)
    opcov(project, "declare", "--reason", "divides by zero")
    assert measure(opcov, project, env=env) == ["PASS"] * 3 + ["XFAIL"]


def test_declared_wrong_values_do_not_excuse_other_wrong_values(opcov, project):
    opcov(project, "measure", "--fault", "ignore-alpha", expect=1)
    opcov(project, "declare", "--reason", "ELU")
    assert measure(opcov, project, "--fault", "last-element", expect=1)[1] == "FAIL"
    assert measure(opcov, project, "--fault", "ignore-alpha")[1] == "XFAIL"


def test_declare_needs_a_reason(opcov, project):
    assert "--reason" in opcov(project, "declare", "--reason", " ", expect=2).stderr


def entry(case):
    return Declaration(case=case, symptom="hang", reason="r", operator="o", target="npu", call="1")


@pytest.mark.parametrize(
    "stored",
    [
        b"",
        b"# mine\nformat: 1",
        b"failures:\n",
        b"\xef\xbb\xbffailures:\r\n- {case: a, symptom: hang, reason: r, operator: o,"
        b" target: NPU, call: 1}  # keep me\r\n",
    ],
)
def test_declarations_are_only_ever_appended(tmp_path, stored):
    path = tmp_path / "known.yaml"
    path.write_bytes(stored)
    add_declarations(path, [entry("a"), entry("b\n- c")])
    assert path.read_bytes().startswith(stored)
    assert read_declarations(path) == (entry("a"), entry("b\n- c"))


def test_a_gbk_file_of_declarations_stays_readable(tmp_path):
    path = tmp_path / "known.yaml"
    path.write_bytes("# 已知的失败用例\nfailures:\n".encode("gbk"))
    add_declarations(path, [entry("空张量")])
    assert read_declarations(path) == (entry("空张量"),) and "已知的失败" in path.read_text()


def test_a_file_that_cannot_be_appended_to_is_left_alone(tmp_path):
    path = tmp_path / "known.yaml"
    path.write_text("{failures: []}")
    with pytest.raises(OpcovError, match="appended"):
        add_declarations(path, [entry("a")])
    assert path.read_text() == "{failures: []}"


def test_generate_never_overwrites_the_users_work(opcov, project):
    program = project / "test_aclnn_celu_v3.cpp"
    assert opcov(project, "generate", "--json").json["to_verify"] == 3
    opcov(project, "generate", "--tolerances", "bound")
    assert ".Within(" not in program.read_text()
    edited = program.read_text().replace("second", "mine")
    program.write_text(edited)
    assert "--force" in opcov(project, "generate", expect=2).stderr
    opcov(project, "generate", "--output", "cases.yaml", "--force", expect=2)
    assert (program.read_text(), (project / "cases.yaml").read_text()) == (edited, CASES)
    opcov(project, "generate", "--force")
    assert ".Within(" in program.read_text()


def test_generate_replaces_its_own_case_files_and_ignores_no_flag(opcov, project):
    opcov(project, "generate", "--output", "copy.yaml")
    opcov(project, "generate", "--cases", "builtin", "--output", "copy.yaml")
    with (project / "copy.yaml").open("a") as file:
        file.write("# mine")
    opcov(project, "generate", "--output", "copy.yaml", expect=2)
    assert (project / "copy.yaml").read_text().endswith("# mine")
    for words in (["generate", "--self-test"], ["declare", "--reason", "r"]):
        assert "--output" in opcov(project, *words, "--output", "a.cpp", expect=2).stderr


def test_an_exported_csv_file_gives_the_same_program(opcov, project):
    opcov(project, "generate", "--output", "a.cpp")
    opcov(project, "generate", "--output", "用例.csv")
    opcov(project, "generate", "--cases", "用例.csv", "--output", "b.cpp")
    assert (project / "a.cpp").read_bytes() == (project / "b.cpp").read_bytes()

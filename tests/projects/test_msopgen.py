"""Projects that msopgen made, lone folders, and tests that are a folder."""

import shutil

import pytest
from tiny_project import ROOT, commit, git

from opcov.projects.folder_tests import tests_in as folder_tests_in
from opcov.projects.kinds import named_checkout
from opcov.projects.msopgen.folders import own_tests
from opcov.projects.msopgen.package import Package
from opcov.records.runs import load_run
from opcov.records.settings import load_settings
from opcov.supervision.forms import script_verdict
from opcov.support.errors import OpcovError

FIXTURE = ROOT / "tests/fixtures/msopgen"
KERNEL, TEST = "Doubler/op_kernel/twice.cpp", "AclNNInvocation"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    root = shutil.copytree(FIXTURE, tmp_path_factory.mktemp("msopgen") / "我的 算子")
    git(root, "init", "-q")
    commit(root, "Start")
    return root


@pytest.fixture
def root(repository):
    yield repository
    git(repository, "checkout", "--", ".")
    git(repository, "clean", "-qfd")


@pytest.fixture
def measure(root, opcov):
    def measure(*words, expect):
        artifacts = root.with_name("artifacts")
        words = ("measure", "--json", "--artifacts", artifacts, *words)
        done = opcov(root / "Doubler", *words, expect=expect)
        return done.text if expect == 2 else load_run(artifacts, done.json["run"])

    return measure


def replace_in(path, old, new):
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


def verdicts(run):
    return {case.name: (case.verdict, case.detail) for case in run.case_results()}


def test_a_project_needs_no_settings_and_is_left_as_it_was(measure, root):
    run = measure(expect=0)
    assert (run.operator, run.soc) == ("twice", "ascend310b")
    assert verdicts(run) == {TEST: ("PASS", "verify_result.py: test pass")}
    assert [(one.type, one.ran) for one in run.outcome.launches] == [("Twice", "kernel")]
    assert run.kernel_total.lines.hit == run.kernel_total.lines.total > 0
    assert git(root, "status", "--porcelain", "--ignored") == ""


def test_the_scripts_words_are_the_verdict_and_the_data_is_seeded(measure, root):
    replace_in(root / KERNEL, "2 * from", "3 * from")
    ((verdict, detail),) = verdicts(measure(expect=1)).values()
    # The first number of NumPy's generator with the seed 0 is 0.5488.
    assert verdict == "FAIL"
    assert detail.startswith("verify_result.py: [ERROR] result error at 4.646")


def test_a_test_that_does_not_compile_fails_and_the_others_run(measure, root):
    broken = shutil.copytree(root / TEST, root / "CaseTemplate")
    (broken / "inc/operand.h").write_text("")
    cases = verdicts(measure(expect=1))
    assert (cases[TEST][0], cases["CaseTemplate"][0]) == ("PASS", "FAIL")
    assert "error:" in cases["CaseTemplate"][1]
    assert "did not compile" in measure("--only", "Template", expect=2)
    refusal = measure("--only", "absent", expect=2)
    assert f"Choose from {TEST}, CaseTemplate" in refusal
    assert "--suite unit" not in refusal


def test_a_script_that_lacks_a_module_names_the_option(measure, root):
    replace_in(root / TEST / "scripts/gen_data.py", "import sys", "import sys, no_such_framework")
    assert "--golden-python" in measure(expect=2)


def test_with_no_test_the_kernel_is_still_built(measure, root):
    shutil.rmtree(root / TEST)
    assert "`opcov search" in measure(expect=2)
    replace_in(root / KERNEL, "to.SetValue(i,", "to.SetValue(j,")
    assert "twice.cpp:9" in measure(expect=2)


def test_all_suites_are_those_that_a_project_can_have(root, opcov):
    done = opcov(root / "Doubler", "measure", "--suite", "all", "--dry-run")
    assert done.text.count("# twice on host") == 1


def test_opcovs_own_clone_is_no_folder_of_projects(root):
    assert named_checkout(load_settings(root, {})) == root
    assert named_checkout(load_settings(ROOT, {})) is None


def test_a_lone_folder_with_a_test_of_one_file(tmp_path, opcov):
    folder = shutil.copytree(FIXTURE / "Doubler", tmp_path / "any name")
    for name in ("CMakePresets.json", "op_host/CMakeLists.txt"):
        (folder / name).unlink()
    source = FIXTURE / TEST
    text = "".join((source / name).read_text() for name in ("inc/operand.h", "src/operand.cpp"))
    text += (source / "src/main.cpp").read_text()
    verdict = 'puts(*values == 8 ? "test pass" : "")'
    for old, new in {
        '#include "operand.h"': "",
        'fread(values, sizeof(float), 100, fopen("../input/input_x.bin", "rb"))': "1; *values = 4",
        'fwrite(values, 1, bytes, fopen("output_y.bin", "wb"))': verdict,
    }.items():
        text = text.replace(old, new)
    (folder / "test").mkdir()
    (folder / "test/main.cpp").write_text(text)
    data = opcov(folder / "op_kernel", "measure", "--json").json
    assert (data["operator"], data["soc"], data["tests"]["passed"]) == ("twice", "ascend910b", 1)


def test_the_new_template_lists_its_sources_and_chips(tmp_path):
    project = shutil.copytree(FIXTURE / "Doubler", tmp_path / "project")
    (project / "op_host/unlisted.cpp").write_text("OP_ADD(Unlisted);")
    (project / "CMakeLists.txt").write_bytes(
        b"\xef\xbb\xbfset(ASCEND_COMPUTE_UNIT Ascend910B)\r\nset(own twice.cpp)\r\n"
    )
    (project / "op_host/CMakeLists.txt").write_text("npu_op_code_gen(SRC ${own} OUT_DIR out)")
    (project / "op_kernel/CMakeLists.txt").write_text(
        "npu_op_kernel_sources(kernels OP_TYPE Twice KERNEL_DIR ./v2 KERNEL_FILE entry.cpp)"
    )
    package = Package(project)
    assert (package.types, package.chips) == (["Twice"], ["ascend910b", "ascend310b"])
    sources = package.sources(".", "ascend910b")
    assert [path.name for path in sources.layers["tiling"]] == ["twice.cpp"]
    assert sources.kernel_settings_of["Twice"]["KERNEL_SRC"] == ["v2/entry.cpp"]


@pytest.mark.parametrize("text", ["{", "[]", '{"configurePresets": [1]}'])
def test_damaged_presets_are_named(tmp_path, text):
    project = shutil.copytree(FIXTURE / "Doubler", tmp_path / "project")
    (project / "CMakePresets.json").write_text(text)
    with pytest.raises(OpcovError, match=r"CMakePresets\.json does not hold"):
        Package(project).sources(".", "ascend310b")


def test_tests_further_away_count_only_within_a_repository(tmp_path):
    project = shutil.copytree(FIXTURE / "Doubler", tmp_path / "projects/Doubler")
    main = shutil.copytree(FIXTURE / TEST, tmp_path / "invocation/first") / "src/main.cpp"
    assert own_tests(project, {"aclnn_twice.h"}) == []
    git(tmp_path, "init", "-q")
    assert own_tests(project, {"aclnn_twice.h"}) == [main]
    assert own_tests(project, {"aclnn_other.h"}) == []
    git(project.parent, "init", "-q")
    assert own_tests(project, {"aclnn_twice.h"}) == []


def test_each_start_of_the_program_in_run_sh_is_a_test(tmp_path):
    folder = shutil.copytree(FIXTURE / TEST, tmp_path / "Case")
    (folder / "run.sh").write_bytes(
        b"".join(
            b"python3 scripts/gen_data.py %d\r\n./op \\\r\n -n %d\r\n" % (n, n)
            + b"said=`python3 scripts/verify_result.py $(cat names)`\r\n"
            for n in (8, 9)
        )
    )
    tests = folder_tests_in(folder)
    assert [(one.name, one.makers[0][1], one.arguments, one.judges) for one in tests] == [
        (f"Case {number}", n, ("-n", n), (("scripts/verify_result.py",),))
        for number, n in ((1, "8"), (2, "9"))
    ]


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        (["test pass"], "PASS"),
        (["测试不通过"], "FAIL"),
        (["test pass", "[ERROR] result error"], "FAIL"),
        (["[ERROR] index 3 differs", "error ratio 0.0001", "test pass"], "PASS"),
        (["3 passed, 0 failed"], "PASS"),
        (["max difference 0.5"], None),
    ],
)
def test_a_scripts_verdict(lines, verdict):
    assert script_verdict(lines)[0] == verdict

import re
import subprocess
import zipfile
from pathlib import Path

import pytest
import yaml
from tiny_project import API, PASSING, TEAM, TILING, Project

from opcov.contest.choosing import choose_run
from opcov.contest.report import contest_commands
from opcov.contest.verification import verify
from opcov.records.profiles import find_profile
from opcov.records.runs import load_run
from opcov.records.settings import load_settings
from opcov.support.errors import OpcovError
from opcov.support.events import Collected

FOLDER = "测试 一队"
OBJECTS = "build/math/abs/CMakeFiles/ophost_math_opapi_obj.dir/__/tiny/op_api"
GCDA, GCNO = (f"{FOLDER}/{OBJECTS}/aclnn_tiny.cpp.{suffix}" for suffix in ("gcda", "gcno"))
REPORT, TEST = f"{FOLDER}/report.md", f"{FOLDER}/test_aclnn_tiny.cpp"


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def packaged(tmp_path_factory, opcov):
    project = Project(tmp_path_factory.mktemp("submission"), opcov)
    project.configure(TEAM + "pull_request_name: some_team\ncontact: 乙 <yi@example.org>\n")
    printed = (
        f"[TEST] tenths\\nMax error: 0.25\\n[PASS]\\n[PASS] \\033[1m{project.repo}/a /srv/me/b"
    )
    project.write_test(f'puts("{printed}");' + PASSING)
    scored = {"api": [API], "host": [TILING]}
    profile = {"name": "tiny", "title": "Tiny", "directory": "math/tiny"}
    profile["scored"] = {k: [p.removeprefix("math/tiny/") for p in v] for k, v in scored.items()}
    project.profile.write_text(yaml.safe_dump(profile))
    project.total = project.measure().json["total"]
    project.made = project("package", "--json").json
    project.files = contents(project.made["archive"])
    return project


def check(packaged, folder, files):
    path = folder / f"{FOLDER}_Tiny.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return verify(path, load_settings(packaged.folder, {}))


def test_the_archive_holds_exactly_the_contests_files(packaged):
    tiling = f"{FOLDER}/build/math/tiny/CMakeFiles/ophost_math_tiling_obj.dir/op_host/arch35"
    assert set(packaged.files) == {
        *(GCDA, GCNO, REPORT, f"{FOLDER}/test_aclnn_tiny.cpp"),
        *(f"{tiling}/tiny_tiling.cpp.{suffix}" for suffix in ("gcda", "gcno")),
    }
    archive = Path(packaged.made["archive"])
    assert archive.name == f"{FOLDER}_Tiny.zip"
    result = packaged("verify", archive, "--json").json
    assert (result["ok"], result["warnings"], result["total"]) == (True, [], packaged.total)
    folder = Path(packaged.made["pull_request"])
    written = {str(path.relative_to(folder.parent)) for path in folder.rglob("*.*")}
    assert written == {
        f"some_team/{name}"
        for name in ("README.md", "code/Tiny/test_aclnn_tiny.cpp", "report/Tiny.md")
    }


def test_the_entry_is_complete(packaged):
    report = packaged.files[REPORT].decode()
    readme = (Path(packaged.made["pull_request"]) / "README.md").read_text()
    assert "- 联系人：乙\n- 联系邮箱：yi@example.org\n" in readme
    assert "| tenths | 0.25 | 通过 |" in report.partition("四、精度分析")[2]
    assert "参赛队提供：测试程序 mine.cpp，3 个判定" in report
    states = {item["dimension"]: item["state"] for item in packaged.made["checklist"]}
    assert len(states) == 5 and "errors that the test printed" in states["Precision analysis"]
    assert not (packaged.artifacts / "studies").exists()
    assert sum("--run_example" in call for call in packaged.calls()) == 1


def test_only_the_counter_files_name_paths_of_this_machine(packaged):
    readme = (Path(packaged.made["pull_request"]) / "README.md").read_text()
    for text in (packaged.files[REPORT].decode(), readme):
        assert not re.search(rf"{packaged.folder.parent}|/srv/me|\x1b|x1b", text)
    assert packaged.made["machine_paths"] == [str(packaged.repo)]


def test_package_keeps_edited_files(packaged):
    folder = Path(packaged.made["pull_request"])
    edited = [folder / "README.md", folder / "report/Tiny.md"]
    for path in edited:
        path.write_text("我改过")
    said = packaged("package").stderr
    assert [path.read_text() for path in edited] == ["我改过"] * 2
    assert said.count("which was edited") == 2
    for path in edited:
        path.unlink()


def test_report_keeps_an_edited_file(packaged):
    packaged("report", "--output", "final.md")
    (packaged.folder / "final.md").write_text("我改过")
    assert "was edited" in packaged("report", "--output", "final.md", expect=2).stderr
    assert (packaged.folder / "final.md").read_text() == "我改过"
    assert "does not end in .md" in packaged("report", "--output", "a.txt", expect=2).stderr


def test_only_a_flag_asks_for_another_test_and_changed_sources_are_refused(packaged):
    def choose(typed=(), **flags):
        settings = load_settings(packaged.folder, flags)
        return choose_run(settings, find_profile(settings, "tiny"), frozenset(typed), Collected())

    assert "The last run is the one taken" in choose(test="other.cpp").remarks[0]
    with pytest.raises(OpcovError, match="Leave --test and --cases out"):
        choose(["test"], test="other.cpp")
    source = packaged.repo / API
    original = source.read_bytes()
    source.write_bytes(original + b"// edited\n")
    try:
        for command in ("report", "package"):
            assert "The sources changed" in packaged(command, expect=2).stderr
        assert not choose(run=packaged.made["run"]).sources_are_current
    finally:
        source.write_bytes(original)


def test_the_commands_of_an_experimental_operator_say_so(packaged):
    profile = find_profile(load_settings(packaged.folder, {}), "tiny")
    run = load_run(packaged.artifacts, packaged.made["run"])
    build, _, example = contest_commands(
        run, profile.model_copy(update={"experimental": True})
    ).split("\n")
    assert build.endswith("--cov --experimental") and example.endswith("--cov --experimental")


def test_the_commands_force_a_package_without_tiling(packaged):
    profile = find_profile(load_settings(packaged.folder, {}), "tiny")
    run = load_run(packaged.artifacts, packaged.made["run"])
    assert "_linux-*.run\n" in contest_commands(run, profile)
    api_only = run.model_copy(update={"files": run.files[:1]})
    assert "_linux-*.run --force\n" in contest_commands(api_only, profile)


def test_packaging_again_gives_the_same_bytes_and_says_the_test_changed(packaged):
    before = Path(packaged.made["archive"]).read_bytes()
    packaged.write_test("/* newer */")
    result = packaged("package", "--json")
    assert Path(result.json["archive"]).read_bytes() == before
    assert "has changed since this run" in result.stderr


def replacing(old, new):
    return lambda data: data.replace(old.encode(), new.encode(), 1)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        (GCDA, None, "aclnn_tiny.cpp.gcda is missing"),
        (GCNO, None, "aclnn_tiny.cpp.gcno is missing"),
        (GCDA, lambda data: b"", "is empty"),
        (GCDA, lambda data: data[: len(data) // 8 * 4], "truncated"),
        (GCNO, lambda data: data[:-9], "truncated"),
        (GCDA, lambda data: data[:8] + b"1234" + data[12:], "another build"),
        (REPORT, None, "report is missing"),
        (REPORT, replacing("------", ""), "metadata block"),
        (REPORT, replacing("元信息", "信息"), "marker"),
        (REPORT, replacing("team_name", "name"), "lacks team_name"),
        (REPORT, replacing("\nteam_members", " team_members"), "not valid YAML"),
        (REPORT, replacing(f'"{FOLDER}"', '""'), "team_name is empty"),
        (REPORT, replacing('"Tiny"', '"Add"'), "operator_name"),
        (REPORT, replacing('report_date: "', 'report_date: "x'), "report_date"),
        (REPORT, replacing("## 四、", "## "), "no section 四、精度分析"),
        (REPORT, lambda data: data + "演练报告（rehearsal）".encode(), "rehearsal"),
        (f"{FOLDER}/test_aclnn_tiny.cpp", None, "test source"),
        (TEST, lambda data: b'#include "helper.h"\n' + data, "includes helper.h"),
        (
            REPORT,
            lambda data: re.sub("(?s)(## 四、精度分析).*(## 五)", r"\1\n\2", data.decode()),
            "is empty",
        ),
        (f"{FOLDER}/build/x.o", lambda data: b"x", "Extra files: build/x.o"),
        ("other/x", lambda data: b"x", "one folder"),
        (f"{FOLDER}/../x", lambda data: b"x", "outside"),
    ],
)
def test_verify_names_the_cause(packaged, tmp_path, name, damage, cause):
    files = dict(packaged.files)
    original = files.pop(name, None)
    if damage:
        files[name] = damage(original)
    (problem,) = check(packaged, tmp_path, files).problems
    assert cause in problem


@pytest.mark.parametrize(
    ("name", "change", "warning"),
    [
        (REPORT, lambda data: data.replace(b"------\n", b"---\n"), "fences the metadata"),
        (TEST, lambda data: b'#if A\n#include "helper.h"\n#endif\n' + data, "under an #if"),
        (TEST, lambda data: b'// #include "a.h"\n#include "aclnnop/x.h"\n#include "math.h"', None),
    ],
)
def test_verify_warns_of_what_may_be_fine(packaged, tmp_path, name, change, warning):
    result = check(packaged, tmp_path, {**packaged.files, name: change(packaged.files[name])})
    assert not result.problems
    assert [warning in text for text in result.warnings] == [True] * bool(warning)


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_zips_from_windows_and_macos_read_the_same(packaged, tmp_path, encoding):
    class Unflagged(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    files = dict(packaged.files)
    files[f"{FOLDER}/测试报告.md"] = b"\xef\xbb\xbf" + files.pop(REPORT).replace(b"\n", b"\r\n")
    files |= {f"__MACOSX/{FOLDER}/._x": b"x", f"{FOLDER}/.DS_Store": b"x", f"{FOLDER}/": b""}
    separator = "\\" if encoding == "gbk" else "/"
    files = {Unflagged(name.replace("/", separator)): data for name, data in files.items()}
    result = check(packaged, tmp_path, files)
    assert (result.problems, result.warnings) == ([], [])
    assert result.total.model_dump() == packaged.total


def test_verify_refuses_what_it_cannot_read(packaged, tmp_path):
    path = tmp_path / "a.zip"
    path.write_text("no zip")
    assert "not a readable zip" in packaged("verify", path, "--json", expect=1).json["problems"][0]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("team/bomb", bytes(51 << 20))
    assert "past the limit" in packaged("verify", path, expect=2).stderr
    future = {n: d[:4] + b"*19C" + d[8:] if ".gc" in n else d for n, d in packaged.files.items()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in future.items():
            archive.writestr(name, data)
    assert "need the gcov of GCC 29" in packaged("verify", path, expect=2).stderr


@pytest.mark.parametrize("team", ["../up", "a/b", "a\\b", "..", "a\nb"])
def test_a_team_name_cannot_escape(packaged, team):
    assert "cannot be a folder's name" in packaged("package", "--team", team, expect=2).stderr


def test_the_report_keeps_users_words_and_their_text_stays_text(project):
    project.write_test(PASSING + 'puts("[FAIL] a|b <script>*x*");')
    project.measure(expect=1)
    assert "needs the team" in project("package", expect=2).stderr
    project.configure(TEAM + "report_name: 测试报告.md\n")
    project("report")
    prose = project.folder / "report/tiny/4-precision.md"
    prose.write_text("我的分析 {{ 7 * 7 }}")
    text = Path(project("report", "--team", 'a"<i>', "--json").json["report"]).read_text()
    assert text.index("四、精度分析") < text.index("我的分析 {{ 7 * 7 }}") < text.index("五、反思")
    assert r"a\|b \<script\>\*x\*" in text
    assert "<i>" not in text
    assert yaml.safe_load(text.split("------")[1])["team_name"] == 'a"<i>'
    assert "CANN 9.0.0" in text
    assert "精度场景未测量" not in text
    result = project("package", "--json")
    assert "limits the contest score" in result.stderr
    assert result.json["checklist"][0]["to_do"].startswith("Mend the failures")
    assert f"{FOLDER}/测试报告.md" in contents(result.json["archive"])

    (project.folder / "own.j2").write_text(
        '{% extends "contest/report.md.j2" %}{% block reflection %}{{ run.title }}!{% endblock %}'
    )
    project.configure(TEAM + "report_template: own.j2\n")
    assert Path(project("report", "--json").json["report"]).read_text().endswith("Tiny!")
    (project.folder / "own.j2").write_text("{{ run.__class__.__mro__ }}")
    assert "unsafe" in project("report", expect=2).stderr
    project.configure(TEAM + "report_file: own.j2\n")
    assert project("package", "--json", expect=1).json["archive"] is None


def test_a_build_made_by_hand_needs_the_explicit_option(project):
    project.configure(TEAM)
    project("patch")
    script = """bash build.sh --pkg --ops=tiny --vendor_name=custom && bash build_out/*.run &&
        LD_LIBRARY_PATH=$ASCEND_OPP_PATH/vendors/custom_math/op_api/lib \
        bash build.sh --run_example tiny eager cust --vendor_name=custom"""
    environment = {"PATH": "/usr/local/bin:/usr/bin:/bin", **project.env}
    subprocess.run(["bash", "-c", script], cwd=project.repo, env=environment, check=True)
    assert "--existing-build" in project("coverage", expect=2).stderr
    data = project("coverage", "--existing-build", "--json").json
    assert data["tests_passed"] is None
    unsourced = project.opcov(project.folder, "coverage", "--existing-build", "--json").json
    assert unsourced["total"] == data["total"]
    assert "build.sh --pkg" in project.opcov(project.folder, "measure", "--dry-run").stdout
    assert "No CANN toolkit" in project.opcov(project.folder, "build", expect=2).stderr
    made = project("package", "--existing-build", "--json").json
    assert made["total"] == data["total"]
    assert "precision chapter holds no measurements" in "".join(made["warnings"])
    project.test.touch()
    stale = project("coverage", "--existing-build", "--test", "mine.cpp", expect=2)
    assert "stale" in stale.stderr
    (project.repo / API).touch()
    assert "changed since the build" in project("coverage", "--existing-build", expect=2).stderr

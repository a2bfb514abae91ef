"""The documented ways in: nox, a wheel and a git URL, on the sample."""

import os
import re
import shutil
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from tiny_project import ROOT, commit, git

from opcov.support import resources

SAMPLE_EXAMPLE = resources.SAMPLE / "math/cumsum/examples/test_aclnn_cumsum.cpp"


def nox(folder, *words, noxfile=ROOT / "noxfile.py"):
    return subprocess.run(
        [sys.executable, "-m", "nox", "-f", noxfile, *words],
        cwd=folder,
        env={**os.environ, "PIP_NO_INDEX": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("我的 folder")


def test_the_noxfile_lists_the_projects_dependencies():
    listed = re.findall(r'(?m)^# +"(.+)",$', (ROOT / "noxfile.py").read_text())
    declared = (ROOT / "pyproject.toml").read_text().split("dependencies = [")[1].split("]")[0]
    assert listed == re.findall(r'"(.+)"', declared)


def test_the_sample_goes_from_build_to_a_verified_rehearsal(folder, opcov):
    sessions = ["build", "install", "run", "coverage", "search", "package"]
    done = nox(folder, "-s", *sessions, "--", "--candidates", "2000")
    assert done.returncode == 0, done.stdout
    assert "copy of the sample" in done.stdout
    (archive,) = folder.glob("artifacts/submissions/*.zip")
    assert archive.name == "team_Cumsum.rehearsal.zip"
    verified = opcov(folder, "verify", archive, "--json").json
    assert verified["total"] == opcov(folder, "coverage", "--json").json["total"]
    assert len(verified["files"]) == 5
    assert "team_name is empty" in verified["warnings"][0]
    report = zipfile.ZipFile(archive).read("team/report.md").decode()
    assert report.index("rehearsal") < report.index("# 算子测试报告")
    assert "not of" in opcov(folder, "coverage", "--cases", "builtin", expect=2).stderr
    assert not list(folder.glob("artifacts/**/examples/*.cpp"))


def test_a_failed_case_still_prints_the_table(folder):
    source = SAMPLE_EXAMPLE.read_text() + '\nint failure = puts("[FAIL] on purpose");\n'
    (folder / "失败.cpp").write_text(source)
    done = nox(folder, "--", "--test", "失败.cpp", "--keep", "3", "--revert")
    assert done.returncode == 1
    assert re.search(r"(?s)on purpose.*Total.*coverage: success", done.stdout)


def test_sessions_stop_after_a_stage_that_could_not_work(folder):
    done = nox(folder, "-s", "build", "coverage", "--", "--no-such-option")
    assert (done.returncode != 0, "unrecognized" in done.stdout) == (True, True)
    done = nox(folder, "--", "--no-patch", "--artifacts", "unpatched")
    assert done.returncode == 1
    assert "cumsum_tiling_ascendc_int_arch35.cpp" in done.stdout
    assert "Total" not in done.stdout


def test_what_host_lacks_is_named(folder, opcov):
    (folder / "t.cpp").write_text('#include "acl/acl_tdt_queue.h"\n')
    result = opcov(folder, "measure", "--test", "t.cpp", expect=2)
    assert "lacks the header acl/acl_tdt_queue.h" in result.stderr
    assert "Choose from" in opcov(folder, "measure", "--fault", "zero", expect=2).stderr
    assert "ascend910b" in opcov(folder, "measure", "--soc", "kirinx90", expect=2).stderr
    assert "The sample has no mul" in opcov(folder, "build", "--op", "mul", expect=2).stderr


def test_init_writes_files_that_work(tmp_path, opcov):
    opcov(tmp_path, "init", "--team", "007", "--soc", "ascend910b")
    done = nox(tmp_path, "-s", "build", "--", "--dry-run", noxfile="noxfile.py")
    assert done.returncode == 0, done.stdout
    assert "--soc=ascend910b" in done.stdout


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_installed_copy_measures_in_an_empty_folder(tmp_path, kind):
    source, prefix, empty = tmp_path / "source", tmp_path / "venv", tmp_path / "empty"
    for name in ("pipeline", "patches", "templates"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    git(source, "init", "-q")
    commit(source, "Snapshot")
    pip = [sys.executable, "-m", "pip", "-q"]
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    requirement = f"git+{source.as_uri()}"
    if kind == "wheel":
        subprocess.run([*pip, "wheel", *offline, "-w", tmp_path, source], check=True)
        (requirement,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", *offline, "--target", prefix, requirement], check=True)
    shutil.rmtree(source)
    empty.mkdir()
    # -S keeps the developer's editable install out of sight.
    path = os.pathsep.join([str(prefix), *site.getsitepackages()])
    done = subprocess.run(
        [sys.executable, "-S", prefix / "bin/opcov", "measure"],
        cwd=empty,
        env={**os.environ, "PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert str(Path(prefix, "opcov/targets/host/kit")) in done.stderr
    assert "Total" in done.stdout
    assert (prefix / "opcov/_bundled/templates/contest/report.md.j2").is_file()


def test_a_source_swapped_for_an_older_file_is_rebuilt(tmp_path, opcov):
    repo = shutil.copytree(resources.SAMPLE, tmp_path / "repo")
    inside = repo / "math"
    before = opcov(inside, "measure", "--json").json["total"]["lines"]["total"]
    source = repo / "math/cumsum/op_api/cumsum.cpp"
    source.write_text(source.read_text() + "int OneMoreLine() { return 1; }\n")
    os.utime(source, (1, 1))  # As `cp -p` or `mv` of a backup leaves it.
    assert opcov(inside, "measure", "--json").json["total"]["lines"]["total"] == before + 1
    assert not (repo / "build").exists()


def test_the_report_lists_each_generated_case(folder, opcov):
    (folder / "cases.yaml").write_text("cases:\n  - {name: a|b, shape: [2, 3], dim: 1, note: 行}\n")
    opcov(folder, "measure", "--cases", "cases.yaml")
    report = Path(opcov(folder, "report", "--json").json["report"]).read_text()
    (row,) = (line for line in report.splitlines() if line.startswith("| 1 | a"))
    assert row.startswith(r"| 1 | a\|b | `aclnnCumsum(self=float32[2,3], dim=1")
    assert row.endswith("| 行 | 通过 |")

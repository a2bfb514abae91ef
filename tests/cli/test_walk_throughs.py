"""The walk-throughs' commands, run as written. A copy of the sample stands for ops-math."""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import zipfile

import pytest
from tiny_project import ROOT, commit, git

from opcov.support import resources


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / "docs" / page).read_text())


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [shlex.join(shlex.split(line, comments=True)) for line in lines]


def follow(lines, folder, status=0, typed=""):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-ec", "\n".join(lines)],
        cwd=folder,
        input=typed,
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    assert done.returncode == status, done.stdout
    return done.stdout


@pytest.fixture
def checkout(tmp_path):
    root = shutil.copytree(resources.SAMPLE, tmp_path / "ops-math")
    git(root, "init", "-q")
    git(root, "update-ref", "refs/remotes/origin/master", commit(root, "Add the sample"))
    return root


def test_a_contest_team_in_english_and_chinese(checkout, tmp_path):
    steps = commands("quickstart.zh.md")
    assert steps == commands("contest.md")
    folder = tmp_path / "team"
    folder.mkdir()
    shutil.copy(checkout / "math/cumsum/examples/test_aclnn_cumsum.cpp", folder / "my_test.cpp")
    output = follow(steps[:-1], folder)
    lines = 147 if "GCC 11." in output else 149  # GCC 12 counts two more.
    first, *_, last = (int(hit) for hit in re.findall(rf"Total +(\d+)/{lines}", output))
    assert last > first
    assert "charset_normalizer" not in output
    with (folder / "opcov.yaml").open("a") as settings:
        settings.write(*blocks("quickstart.zh.md", "yaml"))
    follow(steps[-1:], folder)
    report = zipfile.ZipFile(folder / "artifacts/submissions/队名_Cumsum.rehearsal.zip")
    assert f"{last}/{lines}" in report.read("队名/report.md").decode()
    assert git(checkout, "status", "--porcelain") == ""


def missing(shown, output):
    """The lines of a page's sample output that were not printed, in that order."""
    printed = iter(line.rstrip() for line in output.replace("(gdb) ", "").splitlines())
    wanted = (line for line in shown.splitlines() if line != "..." and "(gdb)" not in line)
    return [line for line in wanted if line not in printed]


@pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")
def test_an_operators_developer_in_english_and_chinese(checkout, tmp_path, googletest):
    steps, chinese = (
        re.findall(r"(?s)```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", page.read_text())
        for page in (ROOT / "docs/developer.md", ROOT / "docs/developer.zh.md")
    )
    assert steps == chinese
    (tmp_path / "opcov").symlink_to(ROOT)
    for name, value in {"user.name": "A", "user.email": "a@example.invalid"}.items():
        git(checkout, "config", name, value)
    git(checkout, "config", "commit.gpgsign", "false")
    for script, shown in steps:
        typed = "".join(re.findall(r"\(gdb\) (.*\n)", shown))
        folder = tmp_path if script.startswith("cd ") else checkout
        output = follow([script], folder, status=int("FAILED" in shown), typed=typed)
        assert missing(shown, output) == [], output
        assert "Counters from outside" not in output
    assert re.search(r"Changed lines since origin/master.* 100\.00%", output)
    assert "2 passed, 2 verified" in output
    assert "Unit tests" in (checkout / "out/summary.md").read_text()
    assert "tests/ut/op_host/test_halve_recorded_tiling.cpp" in git(checkout, "show", "--name-only")


def test_the_readme_catches_a_kernels_bug(tmp_path):
    (tmp_path / "pipeline").symlink_to(ROOT / "pipeline")
    _, script, _ = blocks("../README.md", "sh")
    output = follow([f"export TMPDIR={tmp_path}", script], tmp_path, status=1)
    (shown,) = blocks("../README.md", "text")
    assert missing(shown, output) == []

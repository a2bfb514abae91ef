"""A user's folder beside a checkout and a toolkit that follow upstream's contract."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
API = "math/tiny/op_api/aclnn_tiny.cpp"
TILING = "math/tiny/op_host/arch35/tiny_tiling.cpp"
PASSING = 'Classify(1); Tile(8, 2); puts("[PASS] one");'
TEAM = "team: 测试 一队\nmembers:\n  - {name: 甲, school: 某大学}\n"
_PROGRAM = """#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
{extra}
extern "C" int Classify(int);
extern "C" int Tile(int, int);
int main() {{ {body} }}
"""


def git(folder, *words):
    identity = ["-c", "user.name=opcov", "-c", "user.email=opcov@example.invalid"]
    command = ["git", *identity, "-c", "commit.gpgsign=false", "-C", folder, *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder, subject):
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", subject)
    return git(folder, "rev-parse", "HEAD")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Project:
    def __init__(self, base, opcov):
        self.opcov = opcov
        self.folder, self.repo, self.toolkit = base / "我的 tests", base / "ops 算子", base / "cann"
        self.vendors = self.toolkit / "opp/vendors"
        self.test = self.folder / "mine.cpp"
        self.artifacts = self.folder / "artifacts"
        self.env = {"ASCEND_HOME_PATH": self.toolkit, "ASCEND_OPP_PATH": self.toolkit / "opp"}
        shutil.copytree(Path(__file__).parent / "checkout", self.repo)
        self.vendors.mkdir(parents=True)
        (self.toolkit / "opp/version.info").write_text("Version=9.0.0\n")
        self.folder.mkdir()
        self.configure("")
        (self.folder / ".gitignore").write_text("artifacts\n")
        (self.repo / ".gitignore").write_text("/build\n/build_out\n")
        git(self.repo, "init", "-q")
        commit(self.repo, "Add tiny")
        self.write_test(PASSING)

    def configure(self, more):
        (self.folder / "opcov.yaml").write_text(f"repo: ../ops 算子\nop: tiny\ntarget: npu\n{more}")

    def write_test(self, body, extra=""):
        self.test.write_text(_PROGRAM.format(body=body, extra=extra))

    def __call__(self, *words, expect=0, env=None):
        return self.opcov(self.folder, *words, expect=expect, env={**self.env, **(env or {})})

    def measure(self, *words, **options):
        return self("measure", "--test", self.test.name, "--json", *words, **options)

    def start(self, *words, through=()):
        return subprocess.Popen(
            [*through, sys.executable, "-m", "opcov", *words],
            cwd=self.folder,
            env={**os.environ, **{name: str(value) for name, value in self.env.items()}},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def calls(self):
        return (self.toolkit / "calls.log").read_text().splitlines()

    def changes(self):
        return git(self.repo, "status", "--porcelain").splitlines()

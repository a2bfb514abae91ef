"""The developer's loop after an edit of one tiling file, as a ratio to the bare tools."""

import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from timing import OPCOV, medians, timed, verdict

from opcov.support import resources
from opcov.targets.host.target import host_compiler

COMPILER = host_compiler()
TILING = "math/cumsum/op_host/arch35/cumsum_tiling.cpp"
LOOP = "measure --op changed --since HEAD --suite all --fail-under changed_lines=80 --reports out"


def new_checkout(folder):
    repo = shutil.copytree(resources.SAMPLE, folder / "repo")
    timed("git", "init", "-q", cwd=repo)
    timed("git", "add", "-A", cwd=repo)
    timed(
        "git", "-c", "user.name=a", "-c", "user.email=a@a.invalid", "commit", "-qmStart", cwd=repo
    )
    return repo


def compile_and_link(work):
    """The edited file with the flags that opcov used, and the one library that holds it."""
    (note,) = work.glob(f"build/**/{Path(TILING).name}.o.inputs")
    (_, source, *flags), *_ = json.loads(note.read_text())
    others = [o for o in note.parent.glob("*.o") if o.name != note.stem]
    runtime = [f"-L{work}/toolkit/lib64", "-lnnopbase", "-lascendcl"]
    seconds = timed(COMPILER, *flags, "-c", source, "-o", "bare.o", cwd=work)
    link = ["-shared", "--coverage", "bare.o", *others, *runtime, "-o", "bare.so"]
    return seconds + timed(COMPILER, *link, cwd=work)


def bare(repo):
    """What a developer with a perfect makefile would run. The example needs no new compile."""
    (unit,) = repo.glob("artifacts/work/cumsum-*-unit")
    (system,) = set(repo.glob("artifacts/work/cumsum-*")) - {unit}
    package = system / "toolkit/opp/vendors/custom_math"
    elsewhere = {"GCOV_PREFIX": repo.parent / "counters"}
    seconds = compile_and_link(system) + compile_and_link(unit)
    seconds += timed(
        system / "build/test_aclnn_cumsum", ASCEND_CUSTOM_OPP_PATH=package, **elsewhere
    )
    return seconds + sum(timed(p, **elsewhere) for p in unit.glob("build/tests/ut/*/math_*_ut"))


def main():
    print(f"{COMPILER}, {len(os.sched_getaffinity(0))} cores")
    with tempfile.TemporaryDirectory() as folder:
        repo = new_checkout(Path(folder))
        original = (repo / TILING).read_text()

        def ours():
            edit = f'  OP_LOGI("Cumsum", "{time.time()}");\n  context->SetTilingKey('
            (repo / TILING).write_text(original.replace("  context->SetTilingKey(", edit))
            return timed(OPCOV, *LOOP.split(), cwd=repo)

        ours()
        measured, baseline = medians(ours, lambda: bare(repo))
    return 0 if verdict("edit a tiling, measure", measured, baseline, 1.3 * baseline + 3) else 1


if __name__ == "__main__":
    sys.exit(main())

"""opcov's own overhead, as ratios to the bare tools in the same run."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from opcov.support import resources
from opcov.targets.host.target import host_compiler

SCRIPTS = Path(sys.executable).parent
OPCOV = SCRIPTS / "opcov"
COMPILER = host_compiler()
GCOV = COMPILER.with_name(COMPILER.name.replace("g++", "gcov"))
EXAMPLE = resources.SAMPLE / "math/cumsum/examples/test_aclnn_cumsum.cpp"
JOBS = len(os.sched_getaffinity(0))
ROUNDS = 7
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def timed(*argv, cwd=None, **env):
    began = time.perf_counter()
    environment = {**os.environ, **{name: str(value) for name, value in env.items()}}
    subprocess.run(argv, cwd=cwd, env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def medians(*jobs, rounds=ROUNDS):
    """The jobs take turns, so that a busy moment hits all alike."""
    samples = [[job() for job in jobs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def verdict(work, ours, baseline, allowed):
    met = ours <= allowed
    print(
        f"{work:<28} {ours:6.2f} s, baseline {baseline:6.2f} s, ratio {ours / baseline:5.2f}, "
        f"allowed {allowed:6.2f} s  {'met' if met else 'MISSED'}"
    )
    return met


def bare_test(work):
    """Compile and run the example as the driver does, then gcov each scored file."""
    toolkit, program = work / "toolkit", work / "test_aclnn_bare"
    package = toolkit / "opp/vendors/custom_math/op_api"
    includes = [f"-I{f}" for f in (package / "include", toolkit / "include")]
    folders = [package / "lib", toolkit / "lib64"]
    libraries = [*(f"-L{f}" for f in folders), "-lcust_opapi", "-lascendcl", "-lnnopbase"]
    path = os.pathsep.join(map(str, folders))
    seconds = timed(COMPILER, EXAMPLE, *includes, *libraries, "-o", program, LD_LIBRARY_PATH=path)
    seconds += timed(program, ASCEND_OPP_PATH=toolkit / "opp", LD_LIBRARY_PATH=path)
    for counters in list(work.glob("build/**/*.gcda")):
        seconds += timed(GCOV, "-b", "-c", "-n", counters)
        counters.unlink()
    return seconds


def edit_loop(folder):
    test = folder / "test.cpp"

    def ours():
        test.write_text(f"{EXAMPLE.read_text()}// {time.time()}\n")
        return timed(OPCOV, "measure", "--test", test, cwd=folder)

    ours()
    (work,) = folder.glob("artifacts/work/*")
    measured, bare = medians(ours, lambda: bare_test(work))
    return verdict("edit the test, measure", measured, bare, 1.3 * bare + 0.7)


def cold_measure(folder):
    """With the runtime cached. The baseline is the compiler calls alone, and the test."""
    import ninja

    def ours():
        shutil.rmtree(folder / "artifacts", ignore_errors=True)
        return timed(OPCOV, "measure", cwd=folder)

    def bare():
        (work,) = folder.glob("artifacts/work/*")
        tool = Path(ninja.BIN_DIR, "ninja")
        timed(tool, "-t", "clean", cwd=work / "build")
        return timed(tool, f"-j{JOBS}", cwd=work / "build") + bare_test(work)

    measured, baseline = medians(ours, bare, rounds=5)
    return verdict("cold measure", measured, baseline, 1.3 * baseline + 1)


def large_tree(folder):
    """A build/ with hundreds of instrumented objects, as the real one has."""
    repo = shutil.copytree(resources.SAMPLE, folder / "repo")
    timed(OPCOV, "measure", "--repo", repo, cwd=folder)
    (built,) = folder.glob("artifacts/work/*/build")
    shutil.copytree(built, repo / "build", ignore=shutil.ignore_patterns("*.o", "*.so"))
    # The real build's other objects are every operator's op_api source, so ours are Add's.
    timed(OPCOV, "measure", "--repo", repo, "--op", "add", cwd=folder)
    filler = list(folder.glob("artifacts/runs/*/build/**/add.cpp.gc??"))
    for counters in repo.glob("build/**/*.gcda"):
        counters.touch()

    def grow_to(objects):
        for index in range(len(list(repo.glob("build/**/*.gcno"))), objects):
            place = repo / f"build/math/abs/CMakeFiles/obj.dir/__/op{index}/op_api"
            place.mkdir(parents=True)
            for path in filler:
                shutil.copy(path, place)

    def ours():
        return timed(OPCOV, "coverage", "--existing-build", "--repo", repo, cwd=folder)

    def theirs():
        words = ["-r", ".", "--filter", "math/cumsum/", "--gcov-executable", GCOV]
        return timed(SCRIPTS / "gcovr", *words, cwd=repo)

    results = []
    for objects, rounds in ((300, ROUNDS), (3000, 1)):
        grow_to(objects)
        measured, baseline = medians(ours, theirs, rounds=rounds)
        results.append(verdict(f"coverage, {objects} objects", measured, baseline, baseline / 3))
    return all(results)


def start_up(_):
    ours, nox = medians(lambda: timed(OPCOV, "--help"), lambda: timed(SCRIPTS / "nox", "--version"))
    return verdict("opcov --help", ours, nox, 1.5 * nox)


def main():
    print(f"{COMPILER}, {JOBS} cores")
    results = []
    for benchmark in (edit_loop, cold_measure, large_tree, start_up):
        with tempfile.TemporaryDirectory() as folder:
            results.append(benchmark(Path(folder)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

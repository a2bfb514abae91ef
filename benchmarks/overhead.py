"""opcov's own overhead, as ratios to the bare tools in the same run."""

import os
import shlex
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import OPCOV, SCRIPTS, medians, timed, verdict

from opcov.support import resources
from opcov.targets.host.target import host_compiler

COMPILER = host_compiler()
GCOV = COMPILER.with_name(COMPILER.name.replace("g++", "gcov"))
EXAMPLE = resources.SAMPLE / "math/cumsum/examples/test_aclnn_cumsum.cpp"
JOBS = len(os.sched_getaffinity(0))


def bare_test(work):
    """Compile and run the example as the driver does, then gcov each scored file."""
    toolkit, program = work / "toolkit", work / "test_aclnn_bare"
    package = toolkit / "opp/vendors/custom_math/op_api"
    includes = [f"-I{f}" for f in (package / "include", toolkit / "include")]
    folders = [package / "lib", toolkit / "lib64"]
    libraries = [*(f"-L{f}" for f in folders), "-lcust_opapi", "-lascendcl", "-lnnopbase"]
    path = os.pathsep.join(map(str, folders))
    seconds = timed(COMPILER, EXAMPLE, *includes, *libraries, "-o", program, LD_LIBRARY_PATH=path)
    seconds += timed(program, ASCEND_CUSTOM_OPP_PATH=package.parent, LD_LIBRARY_PATH=path)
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
    (work,) = folder.glob("artifacts/work/cumsum-*")
    measured, bare = medians(ours, lambda: bare_test(work))
    return verdict("edit the test, measure", measured, bare, bare + 1.2)


def cold_measure(folder):
    """With the runtime cached. The baseline is the compiler calls alone, and the test."""
    log, wrapper = folder / "calls", folder / "g++"
    noted = f'printf "%s\\n" "$(printf "%q " "$PWD" "$@")" >>{shlex.quote(str(log))}'
    wrapper.write_text(f'#!/bin/bash\n{noted}\nexec {shlex.quote(str(COMPILER))} "$@"\n')
    wrapper.chmod(0o755)

    def ours():
        shutil.rmtree(folder / "artifacts", ignore_errors=True)
        log.write_text("")
        return timed(OPCOV, "measure", cwd=folder, CXX=wrapper)

    def bare():
        calls = [shlex.split(line) for line in log.read_text().splitlines()]
        links = [call for call in calls if "-shared" in call]
        began = time.perf_counter()
        with ThreadPoolExecutor(JOBS) as pool:
            compiles = (call for call in calls if "-c" in call)
            list(pool.map(lambda call: timed(COMPILER, *call[1:], cwd=call[0]), compiles))
        for place, *words in links:
            timed(COMPILER, *words, cwd=place)
        (work,) = folder.glob("artifacts/work/cumsum-*")
        return time.perf_counter() - began + bare_test(work)

    for _ in range(3):  # Fill the cache of the runtime and of the precompiled headers.
        ours()
    measured, baseline = medians(ours, bare, rounds=5)
    return verdict("cold measure", measured, baseline, 1.3 * baseline + 2)


def large_tree(folder):
    """A build/ with hundreds of instrumented objects, as the real one has."""
    repo = shutil.copytree(resources.SAMPLE, folder / "repo")
    timed(OPCOV, "measure", "--repo", repo, cwd=folder)
    (built,) = folder.glob("artifacts/work/*/build")
    shutil.copytree(built, repo / "build", ignore=shutil.ignore_patterns("*.o", "*.so", "*.d"))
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

    def theirs_on_five():
        five = [path for path in repo.glob("build/**/*.gcda") if "/cumsum/" in str(path)]
        words = ["-r", ".", "--gcov-executable", GCOV, "--html-details", folder / "page.html"]
        return timed(SCRIPTS / "gcovr", *words, *five, cwd=repo)

    measured, baseline = medians(ours, theirs_on_five)
    results = [verdict("coverage, against gcovr on five", measured, baseline, baseline + 0.5)]
    for objects, rounds in ((300, 7), (3000, 1)):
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

import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from opcov.coverage import counting
from opcov.coverage.counter_files import check_pair
from opcov.coverage.counting import count_object
from opcov.records.counts import Count
from opcov.support.errors import OpcovError

COMPILERS = sorted({Path(p).resolve() for p in map(shutil.which, ["g++", "g++-11"]) if p})


def built_and_run(folder, source, compiler="g++", level="-O0"):
    subprocess.run([compiler, level, "--coverage", "-c", source, "-o", folder / "a.o"], check=True)
    subprocess.run([compiler, "--coverage", folder / "a.o", "-o", folder / "a"], check=True)
    subprocess.run([folder / "a"], check=True)
    gcno = folder / "a.gcno"
    return gcno, counting.find_gcov(check_pair(gcno, folder / "a.gcda"))


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", COMPILERS, ids=lambda path: path.name)
def test_the_arcs_give_what_gcov_prints(tmp_path, compiler, level):
    source = Path(__file__).with_name("constructs.cpp")
    gcno, tool = built_and_run(tmp_path, source, compiler, level)
    printed = subprocess.check_output([tool, "-b", "-c", "-n", gcno], text=True, env={})
    own = printed.partition("constructs.cpp'\n")[2]
    counted = count_object(gcno, [source.name])[source.name]
    ours = [(c.percent_text, str(c.total)) for c in [*counted.counts.each(), counted.calls]]
    assert ours == re.findall(r":([\d.]+%) of (\d+)", own)[:4]
    text = source.read_text().splitlines()
    by_text = {text[line.number - 1].strip(): line for line in counted.lines}
    assert by_text["int total = 0;"].function == "main"
    assert by_text["int total = 0;"].count == 1
    assert not next(line for line in counted.lines if line.function == "Unused(int)").hit


def test_counts_are_exact_where_two_decimals_are_not(tmp_path):
    evaluated, skipped = 10_001, 3_000
    lines = ["int n;"]
    for start in range(0, evaluated + skipped, 200):
        tests = [f"if (n == {i + 1}) n = 0;" for i in range(start, evaluated + skipped)][:200]
        if start == evaluated - 1:
            tests.insert(1, "if (n == 0) return;")
        lines += [f"void F{start}() {{", *tests, "}"]
    lines += ["int main() {", *(f"F{start}();" for start in range(0, evaluated, 200)), "}"]
    (tmp_path / "big.cpp").write_text("\n".join(lines))
    gcno, tool = built_and_run(tmp_path, tmp_path / "big.cpp")
    counts = counting.read_counts(tool, gcno, "big.cpp")
    total = 2 * (evaluated + skipped + 1)
    assert counts.branches_executed == Count(hit=2 * (evaluated + 1), total=total)
    assert counts.branches_taken == Count(hit=evaluated + 1, total=total)


def test_damaged_notes_give_an_error_or_counts_but_never_a_traceback(tmp_path):
    gcno, _ = built_and_run(tmp_path, Path(__file__).with_name("constructs.cpp"))
    whole, chance, refused = gcno.read_bytes(), random.Random(0), 0
    for _ in range(100):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.choice([0, 1, 0x7F, 0xFF])
        gcno.write_bytes(damaged)
        try:
            check_pair(gcno, gcno.with_suffix(".gcda"))
            count_object(gcno, ["constructs.cpp"])
        except OpcovError:
            refused += 1
    assert refused > 10


def test_an_inlined_line_with_its_callers_number_counts_as_in_gcov(tmp_path):
    (tmp_path / "cap.h").write_text("\n\n\ninline int Cap(int n) { return n > 9 ? 1 : n; }\n")
    lines = ['#include "cap.h"', "volatile int v;", "int main(int n, char**) {"]
    (tmp_path / "main.cpp").write_text("\n".join([*lines, "v = n; if (Cap(v) == 7) v = 3;", "}"]))
    gcno, tool = built_and_run(tmp_path, tmp_path / "main.cpp", level="-O2")
    printed = subprocess.check_output([tool, "-b", "-c", "-n", gcno], text=True, env={})
    taken = count_object(gcno, ["main.cpp"])["main.cpp"].counts.branches_taken
    own = printed.partition("main.cpp'\n")[2].partition("File")[0]
    assert f"Taken at least once:{taken.percent_text} of {taken.total}\n" in own

import subprocess

import pytest

from opcov.coverage.arcs import line_arcs
from opcov.coverage.counting import count_object
from opcov.coverage.graphs import read_graphs
from opcov.search.gaps.decisions import Decisions

# Each comment is what `gaps` must say of its line.
SOURCE = """
#define REQUIRE(x) if (!(x)) return seen > 99 ? -1 : -2
int yes = 1, no = 0;
volatile int seen;
int main() {
  if (no) {  // `no` was never true
    seen = 1;
  }
  if (!no)  // `!no` was never false
  {
    seen = 2;
  } else {
    seen = 3;
  }
  if (yes && no) {  // `yes` was never false; `no` was never true
    seen = 4;
  }
  if (yes > 0 || no) {  // `yes > 0` was never false; `no` never ran
    seen = 5;
  }
  while (no != 0) {  // `no != 0` was never true
    seen = 6;
  }
  REQUIRE(yes);  // this check never failed
  switch (yes) {  // never went on to line 28
    case 1:
      seen = 7; break;
    default:
      seen = 8; seen = 9;
  }
  if (seen > 30) {  // `seen > 30` was never true
    return 1;
  }
  REQUIRE((yes + 1) > 0 &&  // this check never failed
          !no);
#define LOG_LINE(x) if (seen == 77) seen = x
  LOG_LINE(10);  // branches inside LOG_LINE
  REQUIRE(no);  // a part of this check went only one way
  return 0;
}
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_branches_are_told_in_the_words_of_their_line(tmp_path, level):
    (tmp_path / "a.cpp").write_text(SOURCE)
    script = f"g++ {level} --coverage -c a.cpp && g++ --coverage a.o && (./a.out || true)"
    subprocess.run(script, shell=True, cwd=tmp_path, check=True)
    text, graphs = SOURCE.split("\n"), read_graphs(tmp_path / "a.gcno")
    lines = count_object(tmp_path / "a.gcno", ["a.cpp"])["a.cpp"].lines
    arcs, decisions = line_arcs(graphs, "a.cpp"), Decisions("a.cpp", text, lines, graphs)
    said = {
        line.number: decisions.describe(line, arcs[line.number], untaken)
        for line in lines
        if (untaken := [n for n, branch in enumerate(line.branches) if not branch.taken])
    }
    expected = {n: line.split("// ")[1] for n, line in enumerate(text, 1) if "// " in line}
    assert {number: what for number, (what, _) in said.items()} == expected
    assert [what for what, own in said.values() if not own] == ["branches inside LOG_LINE"]

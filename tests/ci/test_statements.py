"""Lines on which gcov is silent, against what the real compiler makes of them."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.ci.statements import silent_lines
from opcov.coverage.counting import count_object
from opcov.coverage.lines import merged
from opcov.targets.host.target import host_compiler

# A line marked `never` must miss the gate when it alone changes, one marked `ran` must count as
# covered, and no other may miss it.
SOURCE = """\
#include <cstdio>
#define CHECK(ok, action) do { if (!(ok)) { action; } } while (0)
static int Folded() { return 3; }
constexpr int Twice(int n) {
  const int sum = n + n;
  return sum;
}
constexpr int kSix = Twice(3);
static int DeclaredFirst(int n);
static int DeclaredFirst(int n) {  // either
  return 100 / n;  // never
}
static int Inner() { return 4; }  // never
static int Outer(int n) {  // either
  CHECK(n > 0, return -1);  // never
  return Inner() + Outer(n - 1);  // never
}
inline int Shown(int n, int m) { return std::printf("%d", n + m); }
inline int Shown(int n) {
  return 7 / n;  // never
}
template <class T> T Uninstantiated(T n) {
  if (n > 3) return n;  // never
  return -n;  // never
}
struct Box {
  int operator[](int n) {
    int twice = 2 * n;  // never
    return twice;  // never
  }
};
int main(int count,
         char** words) {  // ran
  int unset;
  const int few = Folded() + kSix;
  std::puts(
      "one");  // ran
  if (count > few) {
    std::puts(  // never
        "two");  // never
    // Only a comment.

    unset = 3;  // never
  }
#ifdef ABSENT
  if (count > 4) return 1;  // never
#else
  Shown(count, 1);
#endif
  if (false) {
    std::puts("three");  // never
  } else {
    std::puts("four");  // ran
  }
  if constexpr (sizeof(int) == 1) {
    std::puts("five");  // never
  }
  switch (count) {
    case 2:  // either
      std::puts("six");  // never
      break;  // never
    case 1:
      std::puts("seven");  // ran
      break;
  }
  CHECK(words != nullptr,
        return 2);  // ran
  return 0;
  std::puts("eight");  // never
}
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_each_line_is_judged_as_it_ran(tmp_path, level):
    (tmp_path / "a.cpp").write_text(SOURCE)
    compiler = [host_compiler(), "-std=c++17", "--coverage", level]
    for command in ([*compiler, "-c", "a.cpp"], [*compiler, "a.o"], ["./a.out"]):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    counted = count_object(tmp_path / "a.gcno", {"a.cpp"})["a.cpp"].lines
    wrong = []
    for number, text in enumerate(SOURCE.splitlines(), 1):
        lines = merged(counted, silent_lines(SOURCE.encode(), counted, {number}, set))
        hit = next((line.hit for line in lines if line.number == number), None)
        mark = text.partition("  // ")[2]
        allowed = {"never": [False], "ran": [True], "either": [False, None]}.get(mark, [True, None])
        if hit not in allowed:
            wrong.append((text, hit))
    assert wrong == []


def test_a_headers_small_function_may_be_folded_into_another_file():
    source = b"inline int Used() { return 1; }\ninline int Unused() { return 2; }\n"
    assert [line.number for line in silent_lines(source, [], {1, 2}, lambda: {b"Used"})] == [2]


@given(st.lists(st.sampled_from(SOURCE.splitlines()), max_size=30), st.sets(st.integers(1, 40)))
def test_any_text_gives_only_changed_lines(lines, changed):
    found = silent_lines("\n".join(lines).encode(), [], changed, set)
    assert {line.number for line in found} <= changed

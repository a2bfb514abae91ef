"""Lines and branches gained and lost between two runs."""

import difflib
from dataclasses import dataclass
from typing import Literal

from opcov.coverage.lines import Files, KernelLines, Line, load_line_data, source_lines
from opcov.records.runs import Run
from opcov.support.text import counted

_ABSENT = Line(number=0, hit=False, function="")


@dataclass(frozen=True)
class Change:
    path: str
    function: str
    state: Literal["kept", "added", "removed"]
    """Of the source line. A line that merely moved is kept."""
    line_before: int | None
    line_after: int | None
    text: str
    line: int
    """1 if the line was gained, -1 if it was lost."""
    branches_gained: int
    branches_lost: int

    @property
    def number(self) -> int:
        return self.line_after or self.line_before or 0

    @property
    def summary(self) -> str:
        parts = [{1: "line gained", -1: "line lost", 0: ""}[self.line]]
        for count, word in ((self.branches_gained, "gained"), (self.branches_lost, "lost")):
            parts.append(f"{counted(count, 'branch', 'branches')} {word}" if count else "")
        text = ", ".join(filter(None, parts))
        return text if self.state == "kept" else f"{text or 'not covered'} ({self.state} code)"


def changes_between(before: Run, after: Run) -> list[Change]:
    """In the scored files, and in the others too if both runs recorded them."""
    data = load_line_data(before), load_line_data(after)
    whole = all(one.others is not None for one in data)
    old_lines, new_lines = (one.every_file if whole else one.files for one in data)
    return _changes(before, after, old_lines, new_lines)


def kernel_changes_between(before: Run, after: Run) -> list[Change]:
    """None unless both runs counted a kernel."""
    if not (before.kernel_files and after.kernel_files):
        return []
    old, new = (load_line_data(run).kernels or KernelLines() for run in (before, after))
    return _changes(before, after, old.files, new.files)


def _changes(before: Run, after: Run, old_lines: Files, new_lines: Files) -> list[Change]:
    found = []
    for path in old_lines | new_lines:
        old_text = _text(before, path) if path in old_lines else []
        new_text = _text(after, path) if path in new_lines else []
        moved_from = follow_lines(old_text, new_text)
        old = {line.number: line for line in old_lines.get(path, ())}
        pairs = [
            (old.pop(moved_from.get(line.number, 0), _ABSENT), line)
            for line in new_lines.get(path, ())
        ]
        pairs += [(line, _ABSENT) for line in old.values()]
        changes = (_change(path, was, now, old_text, new_text) for was, now in pairs)
        found += sorted(filter(None, changes), key=lambda change: change.number)
    return found


def follow_lines(old: list[str], new: list[str]) -> dict[int, int]:
    """For each line of `new` that was already in `old`, its number there.

    A diff pairs only what stayed in order. Repeating it on the rest finds the moved blocks.
    """
    if old == new:
        return {number: number for number in range(1, len(old) + 1)}
    origin: dict[int, int] = {}
    left, right = list(range(len(old))), list(range(len(new)))
    while True:
        matcher = difflib.SequenceMatcher(
            None, [old[i] for i in left], [new[i] for i in right], autojunk=False
        )
        paired = {
            right[b + step]: left[a + step]
            for a, b, size in matcher.get_matching_blocks()
            for step in range(size)
        }
        if not paired:
            return {now + 1: was + 1 for now, was in origin.items()}
        origin |= paired
        used = set(paired.values())
        left, right = [i for i in left if i not in used], [i for i in right if i not in paired]


def _text(run: Run, path: str) -> list[str]:
    return [" ".join(line.split()) for line in source_lines(run, path)]


def _change(path: str, was: Line, now: Line, old: list[str], new: list[str]) -> Change | None:
    before, after = ([branch.taken for branch in line.branches] for line in (was, now))
    if len(before) == len(after):
        steps = [b - a for a, b in zip(before, after, strict=True)]
        gained, lost = steps.count(1), steps.count(-1)
    else:  # The branches are no longer the same ones, so only their number can be compared.
        gained, lost = max(sum(after) - sum(before), 0), max(sum(before) - sum(after), 0)
    if was.hit == now.hit and not gained and not lost and was is not _ABSENT:
        return None
    shown, text = (was, old) if now is _ABSENT else (now, new)
    return Change(
        path=path,
        function=shown.function or "inlined code",
        state="added" if was is _ABSENT else "removed" if now is _ABSENT else "kept",
        line_before=was.number or None,
        line_after=now.number or None,
        text=text[shown.number - 1] if shown.number <= len(text) else "",
        line=now.hit - was.hit,
        branches_gained=gained,
        branches_lost=lost,
    )

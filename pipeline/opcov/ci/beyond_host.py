"""Lines that could not run because of something that `host` lacks. They fail no gate."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tree_sitter import Node

from opcov.coverage import syntax
from opcov.coverage.lines import SOURCES, LineData
from opcov.records.kernels import measured_types
from opcov.records.runs import Run

Reasons = dict[str, dict[int, str]]
"""By file and line."""
_OVERRIDE = re.compile(rb"(\w+)\s*\([^();]*\)\s*(?:const\s*)?override")


def lines_beyond_host(run: Run, data: LineData) -> Reasons:
    reasons: Reasons = defaultdict(dict)
    if run.outcome is None:
        return reasons
    lacks = [f"host lacks {call}" for call in run.outcome.lacking]
    functions, overriding = (_functions(run, data), _overriding(run)) if lacks else ([], set())
    for call in run.outcome.lacking:
        for function, numbers in _after(call.rpartition("::")[2].encode(), functions, overriding):
            reasons[function.path] |= dict.fromkeys(numbers, f"it follows {call}, which host lacks")
    if data.kernels:
        measured = measured_types(run.folder)
        lacks += [o.reason for o in run.outcome.launches if o.beyond_host and o.type in measured]
        # What the other launches compiled could have run, so only the rest is excused.
        for path, uncompiled in data.kernels.uncompiled.items() if lacks else ():
            reasons[path] |= dict.fromkeys(uncompiled, f"a launch could not run: {lacks[0]}")
    return reasons


@dataclass
class _Function:
    path: str
    node: Node
    text: list[bytes]
    """Of the whole file."""
    ran: dict[int, bool]
    """Of its counted lines."""

    @cached_property
    def name(self) -> bytes:
        name = syntax.name_of(self.node)
        return (name and name.text) or b""

    @cached_property
    def span(self) -> range:
        return syntax.span_of(self.node)

    def words(self, numbers: range) -> set[bytes]:
        return syntax.words(b"\n".join(self.text[numbers.start - 1 : numbers.stop - 1]))

    def cut_off_by(self, callee: bytes) -> list[range]:
        """After each call that was made, the lines up to the next one that ran."""
        found = []
        for number in self.span[1:] if callee in self.words(self.span[1:]) else ():
            before = [ran for line, ran in self.ran.items() if line <= number][-1:]
            if before == [True] and callee in self.words(range(number, number + 1)):
                # A call's later lines and its clean-up count as run too.
                start = next((n for n, ran in self.ran.items() if n > number and not ran), None)
                if start and not self._goes_on(number, start):
                    later = (line for line, ran in self.ran.items() if line > start and ran)
                    found.append(range(number + 1, next(later, self.span.stop)))
                elif start is None:
                    found.append(range(0))
        return found

    def _goes_on(self, call: int, missed: int) -> bool:
        """Whether a statement ran between these two lines, so that the call did return."""
        ends = (n for n in range(call, missed) if re.search(rb"[;{]", self.text[n - 1]))
        between = (n for n in range(next(ends, missed) + 1, missed) if self.ran.get(n))
        return any(self.text[n - 1].strip(b" \t\r{}") for n in between)


def _overriding(run: Run) -> set[bytes]:
    files = filter(Path.is_file, (run.folder / SOURCES).rglob("*"))
    return {name for file in files for name in _OVERRIDE.findall(file.read_bytes())}


def _functions(run: Run, data: LineData) -> list[_Function]:
    found = []
    for path, lines in data.every_file.items():
        source = syntax.without_comments((run.folder / SOURCES / path).read_bytes())
        text, hit = source.split(b"\n"), {line.number: line.hit for line in lines}
        for node in syntax.functions_in(syntax.parse(source)):
            ran = {number: hit[number] for number in syntax.span_of(node) if number in hit}
            found.append(_Function(path, node, text, ran))
    return found


def _after(
    call: bytes, functions: list[_Function], overriding: set[bytes]
) -> list[tuple[_Function, range]]:
    """The rest of each function that was waiting for the call, and all that only those call."""
    found: list[tuple[_Function, range]] = []
    stopped = [call]
    for callee in stopped:
        for function in functions:
            rests = function.cut_off_by(callee)
            found += [(function, rest) for rest in rests]
            if rests and function.name not in stopped:
                stopped.append(function.name)
    unrun = [function for function in functions if not any(function.ran.values())]
    # A tiling's base class goes on to call its other steps.
    files = {function.path for function, _ in found if function.name in overriding}
    steps = [one for one in unrun if one.path in files and one.name in overriding]
    found += [(one, one.span) for one in steps]
    for function, numbers in found:
        named = function.words(numbers) if numbers else set()
        found += [(one, one.span) for one in unrun if one.name in named]
        unrun = [one for one in unrun if one.name not in named]
    return found

"""Coverage line by line, as gcov's summary counts it."""

from collections import Counter
from typing import Any

from opcov.records.runs import Run
from opcov.support import storage
from opcov.support.errors import OpcovError

LINES_FILE = "lines.json"


class Branch(storage.Model):
    taken: bool
    exception: bool
    """The edge that a call follows when it throws."""


class Line(storage.Model):
    number: int
    hit: bool
    function: str
    branches: tuple[Branch, ...] = ()


class LineData(storage.Record):
    files: dict[str, tuple[Line, ...]]


def load_lines(run: Run) -> dict[str, tuple[Line, ...]]:
    """By the scored file's path. `run.source(file)` is the text that the numbers refer to."""
    path = run.folder / LINES_FILE
    if not path.exists():
        state = "was pruned" if run.pruned else "has not been scored"
        raise OpcovError(
            f"Run {run.id} {state}, so it has no line data.",
            "Measure that commit again." if run.pruned else "Run `opcov coverage`.",
        )
    return storage.load_record(path, LineData).files


def lines_from_gcov(record: dict[str, Any]) -> tuple[Line, ...]:
    """From one file's record in gcov's JSON.

    The summary merges lines by number, and leaves out the branches of functions that share a
    start line, such as a template's instantiations.
    """
    starts = Counter(function["start_line"] for function in record["functions"])
    functions = {function["name"]: function for function in record["functions"]}
    merged: dict[int, Line] = {}
    for entry in record["lines"]:
        number = entry["line_number"]
        function = functions.get(entry.get("function_name"))
        counted = not function or starts[function["start_line"]] == 1
        branches = tuple(
            Branch(taken=branch["count"] != 0, exception=branch["throw"])
            for branch in (entry["branches"] if counted else ())
        )
        earlier = merged.get(number)
        merged[number] = Line(
            number=number,
            hit=entry["count"] != 0 or bool(earlier and earlier.hit),
            function=function["demangled_name"] if function else "",
            branches=(earlier.branches if earlier else ()) + branches,
        )
    return tuple(line for _, line in sorted(merged.items()))

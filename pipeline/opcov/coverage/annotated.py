"""A run's figures and annotated source, as one self-contained page."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from opcov.coverage.lines import Files, KernelLines, Line, LineData, counts_of, source_lines
from opcov.records.counts import METRICS, Counts
from opcov.records.runs import Run
from opcov.support import templating
from opcov.support.text import visible

TEMPLATE = "coverage/annotated.html.j2"


class _Row(NamedTuple):
    number: int
    style: str
    times: str
    branches: str
    text: str


class _File(NamedTuple):
    path: str
    counts: Counts
    rows: list[_Row]


def annotated_page(
    run: Run, data: LineData, changed: Mapping[str, Collection[int]] | None = None
) -> str:
    """`changed` holds the numbers of the lines to mark, by file."""
    kernels = data.kernels or KernelLines()
    scores = {file.path: file.counts for file in run.files}

    def shown(files: Files, *, kernel: bool = False) -> list[_File]:
        return [
            _File(
                visible(path),
                scores.get(path) or counts_of(lines),
                _rows(
                    source_lines(run, path),
                    lines,
                    (changed or {}).get(path, ()),
                    kernels.left_out.get(path, ()) if kernel else (),
                ),
            )
            for path, lines in files.items()
            if lines or path in scores
        ]

    groups = {
        "": shown(data.files),
        "Kernel": shown(kernels.files, kernel=True),
        "Not in the score": shown(data.others or {}) + shown(kernels.others, kernel=True),
    }
    return templating.render(
        TEMPLATE,
        run=run,
        labels=list(METRICS.values()),
        groups=groups,
        marks_changes=changed is not None,
    )


def _rows(
    text: list[str], lines: tuple[Line, ...], changed: Collection[int], left_out: Collection[int]
) -> list[_Row]:
    source, counted = dict(enumerate(text, 1)), {line.number: line for line in lines}
    rows = []
    # After a #line directive, a counted line may lie past the end of the file.
    for number in sorted(source.keys() | counted.keys()):
        style = count = branches = ""
        if line := counted.get(number):
            decided = all(branch.taken or branch.exception for branch in line.branches)
            style = "miss" if not line.hit else "hit" if decided else "part"
            count = f"{line.count:,}" if line.count or not line.hit else "ran"
            branches = "".join(
                "●" if b.taken else "·" if b.exception else "○" for b in line.branches
            )
        elif number in left_out:
            style = "apart"
        style += " changed" if number in changed else ""
        rows.append(_Row(number, style, count, branches, visible(source.get(number, ""))))
    return rows

"""Line data as an lcov tracefile, which editors show beside the source."""

from collections.abc import Iterator

from opcov.coverage.lines import Files, Line


def lcov(files: Files) -> str:
    # The format cannot hold a name with a line break.
    named = {path: lines for path, lines in sorted(files.items()) if lines and "\n" not in path}
    return "".join(f"{row}\n" for path, lines in named.items() for row in _record(path, lines))


def _record(path: str, lines: tuple[Line, ...]) -> Iterator[str]:
    yield "TN:"
    yield f"SF:{path}"
    for line in lines:
        for number, branch in enumerate(line.branches):
            times = max(branch.count, int(branch.taken)) if line.hit else "-"
            yield f"BRDA:{line.number},0,{number},{times}"
    yield f"BRF:{sum(len(line.branches) for line in lines)}"
    yield f"BRH:{sum(branch.taken for line in lines for branch in line.branches)}"
    yield from (f"DA:{line.number},{max(line.count, int(line.hit))}" for line in lines)
    yield f"LF:{len(lines)}"
    yield f"LH:{sum(line.hit for line in lines)}"
    yield "end_of_record"

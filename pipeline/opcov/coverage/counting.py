"""One object's counters as lines and counts, held to gcov's summary, the contest's own measure."""

import functools
import os
import posixpath
import re
import shutil
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from opcov.coverage.arcs import Arcs, BranchArcs, LineArcs, path_finder, source_arcs
from opcov.coverage.counter_files import GccVersion, read_counters
from opcov.coverage.graphs import FlowGraph, read_graphs
from opcov.coverage.lines import Branch, Line, counts_of
from opcov.records.counts import Count, Counts
from opcov.support.errors import OpcovError
from opcov.support.process import UNTRANSLATED, Command, capture

_SYMBOLS_PER_CALL = 500
_MANGLED = re.compile(r"_Z[\w.$]{,2000}")
# gcov rounds a single-precision percentage to two decimals.
_ROUNDING = 0.00502
_HARMLESS = re.compile(
    r"cannot open data file|newer than notes file|message is (only )?displayed|no functions found"
    r"|version .{6}, prefer"
)


class Counted(NamedTuple):
    """One source file's share of an object."""

    lines: tuple[Line, ...] = ()
    counts: Counts = Counts()
    calls: Count = Count()


def count_object(gcno: Path, paths: Collection[str]) -> dict[str, Counted]:
    """Those of `paths` that have code in the object. With no .gcda beside it, nothing ran."""
    counters = read_counters(gcno.with_suffix(".gcda"))
    try:
        graphs = read_graphs(gcno, {posixpath.basename(path) for path in paths})
        followed = [graph.arc_counts(counters.get(graph.ident, ())) for graph in graphs]
    except (IndexError, ValueError):
        raise OpcovError(
            f"{gcno.name} is damaged: its graphs do not hold together.", "Build and run again."
        ) from None
    files = source_arcs(graphs, paths)
    names = _demangled({line.symbol for lines in files.values() for line in lines.values()})
    return {path: _counted(lines, graphs, followed, names) for path, lines in files.items()}


def _counted(
    lines: dict[int, LineArcs],
    graphs: list[FlowGraph],
    followed: list[dict[int, int]],
    names: dict[str, str],
) -> Counted:
    def reached(arcs: Arcs) -> bool:
        return any(followed[graph].get(arc) for graph, arc in arcs)

    def times(arcs: Arcs) -> int:
        """The line's busiest block, summed over the functions that have a copy of it."""
        blocks: Counter[tuple[int, int]] = Counter()
        for graph, arc in set(arcs):
            blocks[graph, graphs[graph].arcs[arc].source] += followed[graph].get(arc, 0)
        busiest = {graph: count for (graph, _), count in reversed(blocks.most_common())}
        return max(sum(busiest.values()), 1)

    def branch(arcs: BranchArcs) -> Branch:
        ((graph, arc),) = arcs.taken
        count = followed[graph].get(arc, 0)
        executed = reached(arcs.executed)
        return Branch(taken=count != 0, count=count, executed=executed, exception=arcs.exceptional)

    def line(number: int, arcs: LineArcs) -> Line:
        hit = reached(arcs.executed)
        return Line(
            number=number,
            hit=hit,
            count=times(arcs.executed) if hit else 0,
            function=names.get(arcs.symbol, ""),
            branches=tuple(map(branch, arcs.branches)),
        )

    found = tuple(line(*entry) for entry in lines.items())
    hits = [reached(each) for arcs in lines.values() for each in (arcs.executed, *arcs.copies)]
    calls = [reached(call) for arcs in lines.values() for call in arcs.calls]
    counts = counts_of(found).replace(lines=Count.of(hits))
    return Counted(found, counts, Count.of(calls))


def _demangled(symbols: set[str]) -> dict[str, str]:
    names = {symbol: symbol for symbol in symbols}
    mangled = [symbol for symbol in symbols if _MANGLED.fullmatch(symbol)]
    for start in range(0, len(mangled), _SYMBOLS_PER_CALL):
        batch = mangled[start : start + _SYMBOLS_PER_CALL]
        plain = capture(Command(["c++filt", "--no-verbose", *batch])).stdout.splitlines()
        names.update(zip(batch, plain, strict=False))
    return names


@functools.cache
def find_gcov(version: GccVersion) -> Path:
    """$GCOV, else the gcov of that GCC release, preferring the one beside $CXX."""
    names = [f"gcov-{version.major}", "gcov"]
    if compiler := shutil.which(os.environ.get("CXX") or "g++"):
        path = Path(compiler)
        names.insert(0, str(path.with_name(re.sub(r"[gc]\+\+", "gcov", path.name))))
    if os.environ.get("GCOV"):
        names = [os.environ["GCOV"]]
    seen = []
    for found in filter(None, map(shutil.which, names)):
        banner = capture(Command([found, "--version"], env=UNTRANSLATED)).stdout.partition("\n")[0]
        numbers = re.findall(r"(\d+)\.\d+\.\d+", banner)
        if "gcov" in banner and numbers and int(numbers[-1]) == version.major:
            return Path(found).absolute()
        seen.append(banner or found)
    raise OpcovError(
        f"These counters come from {version} and need the gcov of GCC {version.major}. "
        f"Found: {'; '.join(dict.fromkeys(seen)) or 'none'}.",
        f"Install it (`apt install gcc-{version.major}`), or name it in GCOV.",
    )


def read_counts(gcov: Path, gcno: Path, source: str) -> Counts:
    return checked(gcov, gcno, source, count_object(gcno, [source]).get(source, Counted()))[0]


def checked(gcov: Path, gcno: Path, source: str, counted: Counted) -> tuple[Counts, Count]:
    """The counts and the calls behind what `gcov -b -c` prints for `source`, headers aside."""
    blocks = re.split(r"(?m)^File '(.*)'$", _run(gcov, gcno))
    if len(blocks) == 1:
        raise OpcovError(
            f"gcov printed no summary that opcov can read for {gcno.name}. It is translated, "
            f"or the file holds no code: {blocks[0].strip()[:200]}",
            "Name an untranslated gcov in GCOV.",
        )
    is_source = path_finder([source])
    own = [text for name, text in zip(blocks[1::2], blocks[2::2], strict=True) if is_source(name)]
    if len(own) != 1:
        raise OpcovError(f"{gcno.name} does not describe {source}.", "Build and run again.")

    def agreeing(ours: Count, label: str, when_none: str) -> Count:
        match = re.search(rf"(?m)^(?:{label}:([\d.]+)% of (\d+)|{when_none})$", own[0])
        if not match:
            raise OpcovError(
                f"gcov's summary of {source} has no `{label}` line; it may be translated.",
                "Name an untranslated gcov in GCOV.",
            )
        percent, total = float(match[1] or 0), int(match[2] or 0)
        if total == ours.total and abs(ours.percent - percent) <= _ROUNDING:
            return ours
        # Counters that contradict each other, as after a crash, can be read in several ways.
        return Count(hit=round(percent * total / 100), total=total)

    lines, executed, taken = counted.counts.each()
    counts = Counts(
        lines=agreeing(lines, "Lines executed", "No executable lines"),
        branches_executed=agreeing(executed, "Branches executed", "No branches"),
        branches_taken=agreeing(taken, "Taken at least once", "No branches"),
    )
    return counts, agreeing(counted.calls, "Calls executed", "No calls")


def _run(gcov: Path, gcno: Path) -> str:
    # One object a call: given several, gcov merges them wrongly.
    done = capture(Command([gcov, "-b", "-c", "-n", f"./{gcno.name}"], gcno.parent, UNTRANSLATED))
    complaints = [line for line in done.stderr.splitlines() if not _HARMLESS.search(line)]
    if done.status or complaints:
        raise OpcovError(
            f"gcov could not read {gcno.name} (exit {done.status}): {' '.join(complaints)[:500]}",
            "Build and run again.",
        )
    return done.stdout

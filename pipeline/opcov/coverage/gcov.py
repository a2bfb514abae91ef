"""Asking gcov, the contest's own measure, about one object."""

import functools
import json
import os
import posixpath
import re
import shutil
from pathlib import Path
from typing import Any

from opcov.coverage.counter_files import GccVersion
from opcov.coverage.lines import Line, lines_from_gcov
from opcov.records.counts import Count, Counts
from opcov.support.errors import OpcovError
from opcov.support.process import UNTRANSLATED, Command, capture

# Above this, two decimals of a percentage no longer pin down the count behind it.
MAX_EXACT_TOTAL = 9_997
_HARMLESS = re.compile(
    r"cannot open data file|newer than notes file|only displayed once|no functions found"
    r"|version .{6}, prefer"
)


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
    return read_summary(gcov, gcno, source)[0]


def read_summary(gcov: Path, gcno: Path, source: str) -> tuple[Counts, Count]:
    """What `gcov -b -c` prints for `source`, headers aside: the scored counts, and the calls."""
    blocks = re.split(r"(?m)^File '(.*)'$", _run(gcov, gcno, "--no-output"))
    if len(blocks) == 1:
        raise OpcovError(
            f"gcov printed no summary that opcov can read for {gcno.name}. It is translated, "
            f"or the file holds no code: {blocks[0].strip()[:200]}",
            "Name an untranslated gcov in GCOV, or take the file out of the profile.",
        )
    own = [text for name, text in zip(blocks[1::2], blocks[2::2], strict=True) if _is(name, source)]
    if len(own) != 1:
        raise OpcovError(f"{gcno.name} does not describe {source}.", "Build and run again.")
    counts = Counts(
        lines=_count(own[0], "Lines executed", "No executable lines", source),
        branches_executed=_count(own[0], "Branches executed", "No branches", source),
        branches_taken=_count(own[0], "Taken at least once", "No branches", source),
    )
    return counts, _count(own[0], "Calls executed", "No calls", source)


def read_lines(gcov: Path, gcno: Path, source: str) -> tuple[Line, ...]:
    text = os.fsencode(_run(gcov, gcno, "--json-format", "--stdout")).decode(errors="replace")
    records: list[dict[str, Any]] = json.JSONDecoder(strict=False).raw_decode(text)[0]["files"]
    return next((lines_from_gcov(r) for r in records if _is(r["file"], source)), ())


def _is(name: str, source: str) -> bool:
    return f"/{posixpath.normpath(name)}".endswith(f"/{source}")


def _count(block: str, label: str, when_none: str, source: str) -> Count:
    match = re.search(rf"(?m)^(?:{label}:([\d.]+)% of (\d+)|{when_none})$", block)
    if not match:
        raise OpcovError(
            f"gcov's summary of {source} has no `{label}` line; it may be translated.",
            "Name an untranslated gcov in GCOV.",
        )
    total = int(match[2] or 0)
    if total > MAX_EXACT_TOTAL:
        raise OpcovError(
            f"{source} has {total} lines or branches; gcov's summary is exact only up to "
            f"{MAX_EXACT_TOTAL}.",
            "Split the file, or take it out of the profile.",
        )
    return Count(hit=round(float(match[1] or 0) * total / 100), total=total)


def _run(gcov: Path, gcno: Path, *flags: str) -> str:
    # One object a call: given several, gcov merges them wrongly.
    done = capture(Command([gcov, "-b", "-c", *flags, f"./{gcno.name}"], gcno.parent, UNTRANSLATED))
    complaints = [line for line in done.stderr.splitlines() if not _HARMLESS.search(line)]
    if done.status or complaints:
        raise OpcovError(
            f"gcov could not read {gcno.name} (exit {done.status}): {' '.join(complaints)[:500]}",
            "Build and run again.",
        )
    return done.stdout

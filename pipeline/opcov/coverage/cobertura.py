"""Cobertura XML, which gcovr writes from opcov's line data, so that both show the same counts."""

import json
import posixpath
import re
import sys
import tempfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from gcovr.data_model.version import FORMAT_VERSION

from opcov.coverage.lines import Files, Line, counts_of
from opcov.support.errors import OpcovError
from opcov.support.process import Command, capture

# gcovr takes 3 kB for each line or branch, which for a whole repository is a gigabyte.
_BATCH_SIZE = 40_000
_PACKAGES = re.compile(rb"(</?packages>)")


def tracefile(files: Files) -> str:
    """gcovr's JSON, from which `gcovr --add-tracefile` makes any of its formats."""
    records = [
        json.dumps({"file": path, "functions": [], "lines": list(map(_line, lines))})
        for path, lines in files.items()
    ]
    return f'{{"gcovr/format_version": "{FORMAT_VERSION}", "files": [{", ".join(records)}]}}\n'


def _line(line: Line) -> dict[str, Any]:
    return {
        "line_number": line.number,
        "function_name": "",
        "count": max(line.count, int(line.hit)),
        "branches": [
            {
                "branchno": number,
                "source_block_id": number,
                "count": max(branch.count, int(branch.taken)),
                "fallthrough": False,
                "throw": branch.exception,
            }
            for number, branch in enumerate(line.branches)
        ],
    }


def cobertura(files: Files, root: Path) -> bytes:
    """`root` is the folder from which the paths start. No source is read."""
    parts = [_PACKAGES.split(_by_gcovr(batch, root)) for batch in _batches(files)]
    if len(parts) == 1:
        return b"".join(parts[0])
    head, opening, _, closing, tail = parts[0]
    counts = counts_of([line for lines in files.values() for line in lines])
    for rate, noun, count in (
        ("line", "lines", counts.lines),
        ("branch", "branches", counts.branches_taken),
    ):
        values = {
            f"{rate}-rate": float(count.percent / 100),
            f"{noun}-covered": count.hit,
            f"{noun}-valid": count.total,
        }
        for name, value in values.items():
            head = re.sub(f'{name}="[^"]*"'.encode(), f'{name}="{value}"'.encode(), head, count=1)
    return b"".join([head, opening, *(part[2] for part in parts), closing, tail])


def _batches(files: Files) -> Iterator[Files]:
    """A folder is one package, so it is never split."""
    batch: Files = {}
    size = 0
    for _, paths in groupby(
        sorted(filter(files.get, files), key=posixpath.split), posixpath.dirname
    ):
        if size > _BATCH_SIZE:
            yield batch
            batch, size = {}, 0
        for path in paths:
            batch[path] = files[path]
            size += sum(1 + len(line.branches) for line in files[path])
    yield batch


def _by_gcovr(files: Files, root: Path) -> bytes:
    with tempfile.TemporaryDirectory(prefix="opcov-") as scratch:
        given, made = Path(scratch, "gcovr.json"), Path(scratch, "cobertura.xml")
        given.write_text(tracefile(files))
        words = [f"--root={root}", "--filter=.", "--config=/dev/null", f"--cobertura={made}"]
        command = [sys.executable, "-m", "gcovr", *words, f"--add-tracefile={given}"]
        done = capture(Command(command, Path(scratch), {"PYTHONUTF8": "1"}))
        if done.status:
            raise OpcovError(
                f"gcovr wrote no Cobertura file: {done.stderr.strip()[-500:]}",
                "Install opcov's dependencies again.",
            )
        return made.read_bytes()

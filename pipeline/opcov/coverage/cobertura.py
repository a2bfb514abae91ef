"""Cobertura XML, which gcovr writes from opcov's line data, so that both show the same counts."""

import json
import posixpath
import re
import sys
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gcovr.data_model.version import FORMAT_VERSION

from opcov import __version__
from opcov.coverage.lines import Files, Line, counts_of
from opcov.support import cache
from opcov.support.errors import OpcovError
from opcov.support.process import Command, capture

# gcovr takes 3 kB for each line or branch, which for a whole repository is a gigabyte.
_BATCH_SIZE = 40_000
_FILE = "cobertura.xml"
_GITLAB_LIMIT = 10 * 2**20
_PACKAGES = re.compile(rb"(</?packages>)")


class _Part(NamedTuple):
    files: Files
    xml: bytes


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
    return _joined([_Part(batch, _by_gcovr(batch, root)) for batch in _batches(files, ())])


def cobertura_files(files: Files, root: Path, first: Collection[str]) -> list[bytes]:
    """As few documents as GitLab can read. The folders of the paths in `first` lead."""
    groups: list[list[_Part]] = [[]]
    for batch in _batches(files, first):
        part = _Part(batch, _by_gcovr(batch, root))
        if groups[-1] and sum(len(each.xml) for each in (*groups[-1], part)) > _GITLAB_LIMIT:
            groups.append([])
        groups[-1].append(part)
    return list(map(_joined, groups))


def _joined(parts: list[_Part]) -> bytes:
    if len(parts) == 1:
        return parts[0].xml
    pieces = [_PACKAGES.split(part.xml) for part in parts]
    head, opening, _, closing, tail = pieces[0]
    counts = counts_of([line for part in parts for lines in part.files.values() for line in lines])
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
    return b"".join([head, opening, *(piece[2] for piece in pieces), closing, tail])


def _batches(files: Files, first: Collection[str]) -> Iterator[Files]:
    """A folder is one package, so only a huge one is split."""
    leading = set(map(posixpath.dirname, first))
    places = sorted(map(posixpath.split, filter(files.get, files)))
    batch: Files = {}
    size, last = 0, None
    for folder, name in sorted(places, key=lambda place: place[0] not in leading):
        if size > _BATCH_SIZE * (1.5 if folder == last else 1):
            yield batch
            batch, size = {}, 0
        path, last = posixpath.join(folder, name), folder
        batch[path] = files[path]
        size += sum(1 + len(line.branches) for line in files[path])
    yield batch


def _by_gcovr(files: Files, root: Path) -> bytes:
    """Starting gcovr takes longer than scoring, so the same figures are converted only once."""
    text = tracefile(files)

    def convert(folder: Path) -> None:
        given = folder / "gcovr.json"
        given.write_text(text)
        words = [f"--root={root}", "--filter=.", "--config=/dev/null", f"--cobertura={_FILE}"]
        command = [sys.executable, "-m", "gcovr", *words, f"--add-tracefile={given}"]
        done = capture(Command(command, folder, {"PYTHONUTF8": "1"}))
        if done.status:
            raise OpcovError(
                f"gcovr wrote no Cobertura file: {done.stderr.strip()[-500:]}",
                "Install opcov's dependencies again.",
            )
        given.unlink()

    with cache.borrowed("cobertura", [text, str(root), sys.prefix, __version__], convert) as folder:
        xml = (folder / _FILE).read_bytes()
    return re.sub(rb' timestamp="\d+"', b' timestamp="%d"' % time.time(), xml, count=1)

"""Cobertura XML, which gcovr writes from opcov's line data, so that both show the same counts."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from gcovr.data_model.version import FORMAT_VERSION

from opcov.coverage.lines import Files, Line
from opcov.support.errors import OpcovError
from opcov.support.process import Command, capture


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


def cobertura(trace: str, root: Path) -> bytes:
    """`root` is the folder from which the paths start. No source is read."""
    with tempfile.TemporaryDirectory(prefix="opcov-") as scratch:
        given, made = Path(scratch, "gcovr.json"), Path(scratch, "cobertura.xml")
        given.write_text(trace)
        words = [f"--root={root}", "--filter=.", "--config=/dev/null", f"--cobertura={made}"]
        command = [sys.executable, "-m", "gcovr", *words, f"--add-tracefile={given}"]
        done = capture(Command(command, Path(scratch), {"PYTHONUTF8": "1"}))
        if done.status:
            raise OpcovError(
                f"gcovr wrote no Cobertura file: {done.stderr.strip()[-500:]}",
                "Install opcov's dependencies again.",
            )
        return made.read_bytes()

"""Calling gcovr, in a process that may be started ahead of time. Imports nothing slow."""

import json
import sys
from pathlib import Path

from opcov.support import resources
from opcov.support.process import UNTRANSLATED, Captured, Command, Standby

_waiting: list[Standby] = []


def warm_up() -> None:
    if not _waiting:
        templates = resources.cache_folder() / "gcovr-templates"
        templates.mkdir(parents=True, exist_ok=True)
        launcher = resources.PACKAGE / "coverage/gcovr_launcher.py"
        environment = {**UNTRANSLATED, "PYTHONUTF8": "1"}
        _waiting.append(Standby(Command([sys.executable, launcher, templates], env=environment)))


def run_gcovr(folder: Path, arguments: list[str]) -> Captured:
    warm_up()
    return _waiting.pop().finish(json.dumps([str(folder), *arguments]).encode())

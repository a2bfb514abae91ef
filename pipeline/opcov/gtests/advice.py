"""The commands that lead from a missed gate on changed lines to tests for those lines."""

import shlex
from collections.abc import Sequence
from pathlib import PurePosixPath

from opcov.ci.changed_lines import ChangedLines
from opcov.gtests.framework import Framework
from opcov.history.results import Result
from opcov.records.profiles import is_inside
from opcov.support.iterables import by_key


def commands_for(changed: ChangedLines, results: Sequence[Result]) -> list[str]:
    """For each chip, a search, and then what writes its cases into the checkout."""
    has_framework = Framework(changed.changes.root).is_there
    wanted = []
    for path in (*(file.path for file in changed.files if file.uncovered), *changed.unmeasured):
        form = "ttk" if "op_kernel" in PurePosixPath(path).parts else "gtest"
        if (form == "ttk" or has_framework) and (result := _tester_of(path, results)):
            wanted.append((result.run.soc if result.run else "", (form, result.folder)))
    commands = []
    for soc, pairs in by_key(wanted).items():
        commands.append(_command(["search"], [one for _, one in pairs], soc, changed))
        for form, folders in by_key(pairs).items():
            commands.append(_command(["generate", "--format", form], folders, soc, changed))
    return commands


def _command(start: list[str], folders: Sequence[str], soc: str, changed: ChangedLines) -> str:
    where = ["--op", ",".join(dict.fromkeys(folders)), *(["--soc", soc] if soc else [])]
    return shlex.join(["opcov", *start, *where, "--since", changed.changes.ref])


def _tester_of(path: str, results: Sequence[Result]) -> Result | None:
    """Best is its own operator's unit build. A shared source has only those that compile it."""

    def fit(result: Result) -> tuple[bool, bool, bool]:
        run = result.run
        groups = (run.files, run.unscored, run.kernel_files) if run else ()
        compiles = any(file.path == path for files in groups for file in files)
        return is_inside(path, result.folder), compiles, result.suite == "unit"

    usable = (one for one in results if any(fit(one)[:2]) and (one.run or one.idle))
    return max(usable, key=fit, default=None)

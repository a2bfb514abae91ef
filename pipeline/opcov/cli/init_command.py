"""`opcov init`"""

import argparse
import os
from pathlib import Path
from typing import Any

import yaml

from opcov.checkout import patching
from opcov.records import profiles
from opcov.records.profiles import Profile
from opcov.records.settings import SETTINGS_FILE
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.workspace import describe_workspace
from opcov.support import console, storage, templating

_STORED = ["repo", "op", "soc", "target", "vendor", "test", "cases", "timeout", "team", "artifacts"]
_SUGGESTIONS = [
    ("repo", "../ops-math", "the operator checkout, or sample"),
    ("target", "host", "npu, simulator or host"),
    ("test", "my_test.cpp", "or cases: cases.yaml, or cases: builtin"),
    ("timeout", "600", "seconds for one test program"),
    ("fail_under", "{lines: 80}", "also branches_executed, branches_taken"),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--profile", action="store_true", help="also copy out a bundled profile, to edit"
    )


def main(call: Invocation) -> Outcome:
    folder = call.settings.folder
    files = {
        folder / SETTINGS_FILE: _settings_text(call),
        folder / "noxfile.py": templating.render("init/noxfile.py.j2"),
    }
    for profile in call.profiles():
        if profile.folder is None or call.args.profile:
            files |= _profile_files(call, profile)
    written = [path for path in files if not path.exists()]
    for path, text in files.items():
        if path in written:
            storage.write_atomically(path, text)
        console.say(f"Wrote {path}" if path in written else f"Kept {path}, which exists.")
    console.say("Next: `opcov doctor`, then `nox -s build install run coverage`.")
    return Outcome({"written": written})


def _dump(data: dict[str, Any]) -> str:
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False) if data else ""


def _settings_text(call: Invocation) -> str:
    settings = call.settings
    typed = call.typed
    chosen: dict[str, Any] = {"op": ",".join(profile.name for profile in call.profiles())}
    for key in _STORED:
        if key in typed and key != "op":
            value = getattr(settings, key)
            chosen[key] = (
                os.path.relpath(value, settings.folder) if isinstance(value, Path) else value
            )
    given = {*chosen, *(["test"] if "cases" in chosen else [])}
    suggestions = [row for row in _SUGGESTIONS if row[0] not in given]
    return templating.render(
        "init/opcov.yaml.j2", chosen=_dump(chosen), given=given, suggestions=suggestions
    )


def _profile_files(call: Invocation, profile: Profile) -> dict[Path, str]:
    folder = call.settings.operators / profile.name
    files = {}
    if profile.folder is None:
        ws = describe_workspace(call.settings, profile)
        soc, profile = ws.selection.soc, ws.profile.model_copy(update={"soc": ws.selection.soc})
        if directory := patching.wanted_directory(ws.root, profile, soc):
            mapping = {patching.family(soc): directory}
            declaration = patching.Declaration(operator=profile.name, tiling_directories=mapping)
            files[folder / patching.PATCH_FILE] = _dump(declaration.model_dump())
    fields = profile.model_dump(mode="json", exclude_none=True, exclude={"default"})
    return {folder / profiles.PROFILE_FILE: _dump(fields), **files}

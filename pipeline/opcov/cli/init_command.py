"""`opcov init`"""

import os
from pathlib import Path
from typing import Any

import yaml

from opcov.records import profiles
from opcov.records.profiles import Profile
from opcov.records.settings import RUNNING, SETTINGS_FILE, TARGET_CHOICES, with_paths
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.job import resolve
from opcov.stages.workspace import describe_workspace
from opcov.support import console, options, storage, templating

SHARED = (*RUNNING, "fail_under", "team")
_NOT_WRITTEN = {"default", "remarks", "discovered", "has_namesake", "folder"}
_SUGGESTIONS = [
    ("repo", "../ops-math", "the operator checkout, or sample"),
    ("target", "host", TARGET_CHOICES),
    ("test", "my_test.cpp", "or cases: cases.yaml, or cases: builtin"),
    ("timeout", "600", "seconds for one test program"),
    ("fail_under", "{lines: 80}", "also branches_executed, branches_taken"),
]


class Options(options.Options):
    profile: bool = options.switch("also write the operator's profile, to edit")


def main(call: Invocation[Options]) -> Outcome:
    folder = call.settings.folder
    files = {
        folder / SETTINGS_FILE: _settings_text(call),
        folder / "noxfile.py": templating.render("init/noxfile.py.j2"),
    }
    for profile in call.profiles():
        if call.options.profile:
            files |= _profile_file(call, profile)
    written = [path for path in files if not path.exists()]
    for path, text in files.items():
        if path in written:
            storage.write_atomically(path, text)
        console.say(f"Wrote {path}" if path in written else f"Kept {path}, which exists.")
    console.say("Next: `opcov doctor`, then `nox -s build install run coverage`.")
    return Outcome({"written": written})


def _dump(data: dict[str, Any]) -> str:
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False) if data else ""


def _settings_text(call: Invocation[Options]) -> str:
    settings = with_paths(call.settings, lambda p: Path(os.path.relpath(p, call.settings.folder)))
    typed = call.typed
    names = settings.op or [profile.name for profile in call.profiles()]
    chosen: dict[str, Any] = {"op": ",".join(names)}
    for key in SHARED:
        if key in typed and key != "op":
            chosen[key] = settings.model_dump(mode="json", include={key})[key]
    if len(chosen.get("cases", ())) == 1:
        (chosen["cases"],) = chosen["cases"]
    given = {*chosen, *(["test"] if "cases" in chosen else [])}
    suggestions = [row for row in _SUGGESTIONS if row[0] not in given]
    return templating.render(
        "init/opcov.yaml.j2", chosen=_dump(chosen), given=given, suggestions=suggestions
    )


def _profile_file(call: Invocation[Options], profile: Profile) -> dict[Path, str]:
    if profile.discovered:
        ws = describe_workspace(resolve(call.settings, profile))
        profile = ws.profile.replace(soc=ws.job.soc, host_soc=None, simulator_soc=None)
    fields = profile.model_dump(mode="json", exclude_none=True, exclude=_NOT_WRITTEN)
    return {call.settings.operators / profile.name / profiles.PROFILE_FILE: _dump(fields)}

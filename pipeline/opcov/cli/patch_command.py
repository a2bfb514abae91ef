"""`opcov patch`"""

from pathlib import Path

from opcov.checkout import patching
from opcov.cli.display import show_edit
from opcov.cli.requests import Request
from opcov.cli.stage_commands import each
from opcov.projects.locate import named_checkout
from opcov.projects.project import is_stood_in_for
from opcov.records.profiles import Profile
from opcov.records.settings import WHERE, Settings
from opcov.stages import patch
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.workspace import describe_workspace, open_workspace
from opcov.support import console, locks, options

SHARED = (*WHERE, "dry_run")


class Options(options.Options):
    revert: bool = options.switch("undo the patch byte for byte; without --op, every patch")


def main(call: Invocation[Options]) -> Outcome:
    revert, checkout = call.options.revert, named_checkout(call.settings)
    if revert and checkout and "op" not in call.typed:
        return _revert_all(checkout, dry_run=call.settings.dry_run)
    if call.settings.dry_run:
        workspaces = [describe_workspace(_settings(call, p), p) for p in call.profiles()]
        edits = [patch.plan(ws, revert=revert) for ws in workspaces]
        for edit in edits:
            show_edit(edit)
        return Outcome({"diff": "\n".join(edit.diff() for edit in edits)})

    def work(request: Request) -> Outcome:
        with open_workspace(request.settings, request.profile, console, to_run=False) as ws:
            edit = patch.patch(ws, revert=revert)
        show_edit(edit)
        if not edit.changes:
            state = "carries no patch of ours" if revert else "needs no change"
            console.say(f"{ws.root / edit.path} {state}.")
        return Outcome({"path": ws.root / edit.path, "changed": edit.changes, "diff": edit.diff()})

    return each([Request(_settings(call, profile), profile) for profile in call.profiles()], work)


def _revert_all(checkout: Path, *, dry_run: bool) -> Outcome:
    with locks.locked(checkout):
        edits = patching.plan_every_revert(checkout)
        for edit in edits:
            show_edit(edit)
            if not dry_run:
                patching.apply_revert(edit)
    if not edits:
        console.say(f"{checkout} carries no patch of ours.")
    return Outcome(
        {
            "path": checkout / edits[0].path if edits else checkout,
            "changed": not dry_run and any(edit.changes for edit in edits),
            "diff": "\n".join(edit.diff() for edit in edits),
        }
    )


def _settings(call: Invocation, profile: Profile) -> Settings:
    """Where `host` has only a stand-in, the checkout to patch is the one for the device."""
    if is_stood_in_for(profile, modelled=True) and call.settings.target is None:
        return call.settings.model_copy(update={"target": profile.device})
    return call.settings

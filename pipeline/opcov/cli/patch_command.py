"""`opcov patch`"""

from pathlib import Path

from opcov.checkout import patching
from opcov.cli.display import show_edit
from opcov.cli.requests import Request, each
from opcov.projects.kinds import named_checkout
from opcov.records.profiles import Profile
from opcov.records.settings import WHERE, Settings
from opcov.stages.build import patch, plan_patch
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.job import chosen_target
from opcov.stages.workspace import describe_workspace, open_workspace
from opcov.support import console, locks, options
from opcov.targets.kinds import TARGETS

SHARED = (*WHERE, "dry_run")


class Options(options.Options):
    revert: bool = options.switch("undo the patch byte for byte; without --op, every patch")


def main(call: Invocation[Options]) -> Outcome:
    revert, checkout = call.options.revert, named_checkout(call.settings)
    if revert and checkout and "op" not in call.typed:
        return _revert_all(checkout, dry_run=call.settings.dry_run)
    requests = [_request(call.settings, profile) for profile in call.profiles()]
    if call.settings.dry_run:
        edits = [plan_patch(describe_workspace(one.job), revert=revert) for one in requests]
        for edit in edits:
            show_edit(edit)
        return Outcome({"diff": "\n".join(edit.diff() for edit in edits)})

    def work(request: Request) -> Outcome:
        with open_workspace(request.job, console, to_run=False) as ws:
            edit = patch(ws, revert=revert)
        show_edit(edit)
        if not edit.changes:
            state = "carries no patch of ours" if revert else "needs no change"
            console.say(f"{ws.root / edit.path} {state}.")
        return Outcome({"path": ws.root / edit.path, "changed": edit.changes, "diff": edit.diff()})

    return each(requests, work)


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


def _request(settings: Settings, profile: Profile) -> Request:
    """If the default target runs none of its sources, patch the checkout for the device."""
    if not (settings.target or TARGETS[chosen_target(settings, profile)].runs_sources(profile)):
        settings = settings.replace(target=profile.device)
    return Request(settings, profile)

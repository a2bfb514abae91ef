"""`opcov patch`"""

import argparse

from opcov.cli.each_operator import for_each_operator
from opcov.records.profiles import Profile
from opcov.records.settings import WHERE, Settings
from opcov.stages import patch
from opcov.stages.invocation import Invocation, Outcome
from opcov.stages.workspace import describe_workspace, open_workspace
from opcov.support import console

SHARED = (*WHERE, "dry_run")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--revert", action="store_true", help="undo the patch, byte for byte")


def main(call: Invocation) -> Outcome:
    if call.settings.dry_run:
        workspaces = [describe_workspace(_settings(call, p), p) for p in call.profiles()]
        edits = [patch.plan(ws, revert=call.args.revert) for ws in workspaces]
        for edit in edits:
            patch.show(edit)
        return Outcome({"diff": "\n".join(edit.diff() for edit in edits)})

    def work(profile: Profile) -> Outcome:
        with open_workspace(_settings(call, profile), profile, to_run=False) as ws:
            edit = patch.patch(ws, revert=call.args.revert)
        patch.show(edit)
        if not edit.changes:
            state = "carries no patch of ours" if call.args.revert else "needs no change"
            console.say(f"{ws.root / edit.path} {state}.")
        return Outcome({"path": ws.root / edit.path, "changed": edit.changes, "diff": edit.diff()})

    return for_each_operator(call, ["patch"], work)


def _settings(call: Invocation, profile: Profile) -> Settings:
    """Where `host` has only a stand-in, the checkout to patch is the one for the device."""
    if profile.host == "stock" and call.settings.target is None:
        return call.settings.model_copy(update={"target": profile.device})
    return call.settings

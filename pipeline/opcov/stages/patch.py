"""The `patch` stage."""

from opcov.checkout import patching
from opcov.checkout.cmake_lists import UnpatchableError
from opcov.stages import build_tree
from opcov.stages.workspace import Workspace
from opcov.support import console, resources


def plan(ws: Workspace, *, revert: bool = False) -> patching.Edit:
    if ws.stand_in or ws.standalone:
        raise UnpatchableError(f"{ws.profile.name} has no SoC list to patch on {ws.target.name}.")
    root = ws.root if ws.root.exists() else resources.SAMPLE  # A dry run copies no sample.
    if revert:
        return patching.plan_revert(root, ws.profile)
    return patching.plan_patch(root, ws.profile, ws.selection.soc)


def patch(ws: Workspace, *, revert: bool = False) -> patching.Edit:
    edit = plan(ws, revert=revert)
    if edit.changes:
        ws.mark("patch")
        # CMake's cache would keep the old mapping.
        build_tree.retire(ws)
        ws.forget_sources()
    if revert:
        patching.apply_revert(edit)
    elif edit.changes:
        patching.apply_patch(edit)
    return edit


def is_needed(ws: Workspace) -> bool:
    """Whether any scored file is compiled only when the SoC is mapped to its directory."""
    return not ws.standalone and any("/op_host/arch" in p for p in ws.profile.scored_files())


def show(edit: patching.Edit) -> None:
    for line in edit.diff().splitlines():
        console.say(line, {"+": "green", "-": "red"}.get(line[:1], ""))

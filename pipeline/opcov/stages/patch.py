"""The `patch` stage."""

from opcov.checkout import patching
from opcov.checkout.cmake_lists import UnpatchableError
from opcov.stages import build_tree
from opcov.stages.workspace import Workspace
from opcov.support import resources
from opcov.support.errors import OpcovError


def plan(ws: Workspace, *, revert: bool = False) -> patching.Edit:
    if not ws.project.has_layers:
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
    if revert:
        patching.apply_revert(edit)
    elif edit.changes:
        patching.apply_patch(edit)
    return edit


def is_written_by_build(ws: Workspace) -> bool:
    """Only a declared patch is applied unasked, and a driver of ours takes it as a flag."""
    return bool(ws.declared_tiling) and ws.traits.builds_in_checkout


def before_build(ws: Workspace) -> None:
    if is_written_by_build(ws):
        if (edit := patch(ws)).changes:
            ws.events.note(edit.diff())
    elif ws.project.has_layers and not ws.declared_tiling and _is_applied(ws):
        ws.events.note("An earlier patch is still applied; `opcov patch --revert` undoes it.")


def _is_applied(ws: Workspace) -> bool:
    try:
        return plan(ws, revert=True).changes
    except OpcovError:  # The file was edited since, so it is the user's own now.
        return False

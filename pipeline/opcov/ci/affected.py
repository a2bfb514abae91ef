"""The operators that a command works on, `--op changed` among them."""

from opcov.checkout.changes import Changes, changes_since
from opcov.projects import discovery
from opcov.projects.locate import named_checkout
from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.support.errors import OpcovError


def profiles_for(settings: Settings, changes: Changes | None = None) -> list[Profile]:
    if settings.op != ("changed",):
        return discovery.chosen_profiles(settings)
    root = named_checkout(settings)
    if root is None or settings.since is None:
        raise OpcovError(
            "--op changed needs a checkout, and a commit to compare it with.",
            "Run it in the checkout with --since REF, such as --since origin/master.",
        )
    changes = changes or changes_since(root, settings.since, [settings.artifacts])
    return discovery.affected(settings, list(changes.paths))

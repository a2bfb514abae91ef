"""Profiles for operators that have none, read off the checkout."""

from pathlib import Path

from opcov.checkout.locate import named_checkout
from opcov.records import profiles
from opcov.records.profiles import Layer, Profile
from opcov.records.settings import Settings
from opcov.support import storage
from opcov.support.errors import OpcovError

_PLACES = ("math/{}", "conversion/{}", "random/{}", "experimental/*/{}")


def chosen_profiles(settings: Settings) -> list[Profile]:
    names = settings.op or (profiles.default_operator(),)
    return [profiles.find_profile(settings, name) or _discover(settings, name) for name in names]


def _discover(settings: Settings, name: str) -> Profile:
    root = named_checkout(settings)
    name = name.lower()
    found = [path for place in _PLACES for path in root.glob(place.format(name))] if root else []
    if not root or not found:
        known = profiles.known_operators(settings)
        where = f"in {root}" if root else "and no checkout to look in"
        raise OpcovError(
            f"There is no operator `{name}` {where}.{storage.did_you_mean(name, known)}",
            f"Name a checkout that has it with --repo, or choose from: {', '.join(known)}.",
        )
    directory = found[0].relative_to(root)
    return Profile(
        name=name,
        title=profiles.title_of(name),
        directory=str(directory),
        experimental=directory.parts[0] == "experimental",
    )


def with_scored_files(profile: Profile, root: Path, tiling_directory: str | None) -> Profile:
    """Where a profile lists no files, score the API and tiling sources that CMake compiles."""
    if profile.scored:
        return profile
    operator = root / profile.directory
    patterns: dict[Layer, list[str]] = {
        "api": ["op_api/*.cpp", "op_host/op_api/*.cpp"],
        "host": ["op_host/*_tiling*.cpp"],
    }
    if tiling_directory:
        patterns["host"].append(f"op_host/{tiling_directory}/*_tiling*.cpp")
    scored = {
        layer: tuple(
            str(path.relative_to(operator)) for g in globs for path in sorted(operator.glob(g))
        )
        for layer, globs in patterns.items()
    }
    return profile.model_copy(update={"scored": {k: v for k, v in scored.items() if v}})

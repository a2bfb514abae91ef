"""Which operators a command means, and profiles for those that have none."""

from collections.abc import Sequence
from pathlib import Path

from opcov.projects.kinds import named_checkout, project_at
from opcov.projects.project import EXPERIMENTAL, Project
from opcov.records import profiles
from opcov.records.profiles import Profile
from opcov.records.settings import Settings
from opcov.support import resources, storage
from opcov.support.errors import OpcovError
from opcov.support.text import some

ALL = "all"


def chosen_profiles(settings: Settings) -> list[Profile]:
    """Those that --op names, else the operator of the current folder, else the default one."""
    project = project_at(named_checkout(settings) or resources.SAMPLE)
    names = settings.op
    known = profiles.by_directory(settings)
    chosen: list[Profile] = []
    if not names and (directory := _implied_operator(settings, project)):
        chosen.append(_profile_at(settings, project, directory, known))
    elif not names:
        names = (profiles.default_operator(),)
    for name in names:
        if name.lower() == ALL:
            chosen += [_profile_at(settings, project, d, known) for d in _every_operator(project)]
        elif "/" in name.rstrip("/"):
            chosen.append(_profile_at(settings, project, _folder(settings, project, name), known))
        elif profile := _described(settings, project, name.rstrip("/")):
            chosen.append(profile)
        else:
            chosen.append(_profile_at(settings, project, _named(settings, project, name), known))
    chosen = [_as_published(project, profile) for profile in chosen]
    return project.completed(list({(p.name, p.directory): p for p in chosen}.values()))


def profiles_at(settings: Settings, directories: Sequence[str]) -> list[Profile]:
    """For operators' folders, from the checkout's root."""
    known = profiles.by_directory(settings)
    project = project_at(named_checkout(settings) or resources.SAMPLE)
    folders = _without_shared_code(directories)
    return project.completed(
        [_as_published(project, _profile_at(settings, project, d, known)) for d in folders]
    )


def _as_published(project: Project, profile: Profile) -> Profile:
    """A checkout that has the operator's real code needs no stand-in."""
    folder = profile.published
    if folder is None or not (project.root / folder / "op_host").is_dir():
        return profile
    return profile.replace(
        directory=folder,
        layout=project.layout,
        experimental=folder.startswith(f"{EXPERIMENTAL}/"),
        host="operator",
        vendor_folder=None,
    )


def _every_operator(project: Project) -> list[str]:
    if not project.operators:
        raise OpcovError(
            f"{project.root} has no operators in folders such as math/abs.",
            "Name the root of ops-math, or of a sibling, with --repo.",
        )
    return _without_shared_code(project.operators)


def _without_shared_code(directories: Sequence[str]) -> list[str]:
    """ops-nn builds folders such as matmul/common as it builds an operator."""
    return [directory for directory in directories if Path(directory).name != "common"]


def _implied_operator(settings: Settings, project: Project) -> str | None:
    here, root = settings.folder.resolve(), project.root.resolve()
    if here.is_relative_to(root) and (owner := project.owner(str(here.relative_to(root)))):
        return owner
    if len(implied := project.implied_operators) > 1:
        raise OpcovError(
            f"{project.root} holds {len(implied)} projects: {some(implied)}.",
            "Name one with --op, or all of them with `--op all`.",
        )
    return next(iter(implied), None)


def _described(settings: Settings, project: Project, name: str) -> Profile | None:
    """A profile of that name, unless it is of another checkout's operator and this has its own."""
    profile = profiles.find_profile(settings, name)
    elsewhere = profile and not (project.root / profile.directory).is_dir()
    return None if elsewhere and _matching(project, project.implied_operators, name) else profile


def _matching(project: Project, directories: Sequence[str], name: str) -> str | None:
    key = profiles.key_of(name)
    exact = (d for d in directories if Path(d).name in (name, name.lower()))
    alike = (d for d in directories if key in map(profiles.key_of, project.names(d)))
    return next(exact, None) or next(alike, None)


def _folder(settings: Settings, project: Project, name: str) -> str:
    """A folder is named from the checkout's root, or from the current folder."""
    root, typed = project.root.resolve(), (settings.folder / name).resolve()
    inside = str(typed.relative_to(root)) if typed.is_relative_to(root) else ""
    if directory := project.owner(name.lower()) or project.owner(name) or project.owner(inside):
        return directory
    choices = [*project.operators, *project.experimental_operators]
    raise OpcovError(
        f"{project.root} has no operator in {name}.{storage.did_you_mean(name, choices)}",
        "Name an operator's folder from the checkout's root, such as math/abs.",
    )


def _named(settings: Settings, project: Project, name: str) -> str:
    """By its folder's name or by its title."""
    every = [*project.operators, *project.experimental_operators]
    if directory := _matching(project, every, name.rstrip("/")):
        return directory
    known = profiles.known_operators(settings)
    suggestion = storage.did_you_mean(name, [*known, *(project.names(d)[0] for d in every)])
    where = f"in {project.root}" if named_checkout(settings) else "and no checkout to look in"
    raise OpcovError(
        f"There is no operator `{name}` {where}.{suggestion}",
        f"Name a checkout that has it with --repo, or choose from: {', '.join(known)}.",
    )


def _profile_at(
    settings: Settings, project: Project, directory: str, known: dict[str, Profile]
) -> Profile:
    profile = known.get(directory)
    if profile and (profile.layout == project.layout or directory == profile.published):
        return profile
    name = project.names(directory)[0]
    own = settings.operators / name
    described = own.is_dir() and not (own / profiles.PROFILE_FILE).exists()
    return Profile(
        name=name,
        title=profiles.title_of(name),
        directory=directory,
        experimental=directory.startswith(f"{EXPERIMENTAL}/"),
        layout=project.layout,
        discovered=True,
        folder=own if described else None,
    )

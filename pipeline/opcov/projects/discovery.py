"""Which operators a command means, and profiles for those that have none."""

from collections.abc import Sequence
from pathlib import Path

from opcov.checkout.patching import declared, family
from opcov.projects.examples import SOC_FOLDERS
from opcov.projects.locate import named_checkout
from opcov.projects.repository import EXPERIMENTAL, Repository
from opcov.projects.sources import Sources, read_many, read_sources
from opcov.records import profiles
from opcov.records.profiles import Layer, Profile
from opcov.records.settings import Settings
from opcov.support import resources, storage
from opcov.support.errors import OpcovError

ALL = "all"
# Those that need no device, in the order of preference: only the first is calibrated.
_SOCS = ("ascend910_93", "ascend910b", "ascend950")
_RARE_SOCS = ("ascend310p", "ascend310b")
_SCORED: dict[Layer, tuple[str, ...]] = {"api": ("api",), "host": ("tiling", "shape")}


def chosen_profiles(settings: Settings) -> list[Profile]:
    """Those that --op names, else the operator of the current folder, else the default one."""
    repository = _repository(settings)
    names = settings.op or (_current_operator(settings, repository) or profiles.default_operator(),)
    known = profiles.by_directory(settings)
    chosen: list[Profile] = []
    for name in names:
        if name.lower() == ALL:
            chosen += [_profile_at(settings, d, known) for d in _every_operator(repository)]
        elif "/" in name.rstrip("/"):
            chosen.append(_profile_at(settings, _folder(settings, repository, name), known))
        elif profile := profiles.find_profile(settings, name.rstrip("/")):
            chosen.append(profile)
        else:
            chosen.append(_profile_at(settings, _named(settings, repository, name), known))
    return _completed(repository, list({(p.name, p.directory): p for p in chosen}.values()))


def profiles_at(settings: Settings, directories: Sequence[str]) -> list[Profile]:
    """For operators' folders, from the checkout's root."""
    known = profiles.by_directory(settings)
    chosen = [_profile_at(settings, d, known) for d in _without_shared_code(directories)]
    return _completed(_repository(settings), chosen)


def with_scored_files(profile: Profile, root: Path, soc: str, overlay: str | None) -> Profile:
    """Where a profile lists no files, score the host sources that CMake compiles.

    `overlay` is the tiling directory that a patch gives the SoC.
    """
    if profile.scored:
        return profile
    repository, operator = Repository(root), root / profile.directory
    sources = read_sources(repository, profile.directory, family(soc), overlay)
    scored = {
        layer: tuple(
            str(path.relative_to(operator))
            for part in parts
            for path in sources.layers[part]
            if path.is_relative_to(operator)
        )
        for layer, parts in _SCORED.items()
    }
    remarks = (*profile.remarks, *_left_out(repository, sources, soc))
    scored = {layer: paths for layer, paths in scored.items() if paths}
    return profile.model_copy(update={"scored": scored, "remarks": tuple(dict.fromkeys(remarks))})


def _repository(settings: Settings) -> Repository:
    return Repository(named_checkout(settings) or resources.SAMPLE)


def _every_operator(repository: Repository) -> list[str]:
    if not repository.operators:
        raise OpcovError(
            f"{repository.root} has no operators in folders such as math/abs.",
            "Name the root of ops-math, or of a sibling, with --repo.",
        )
    return _without_shared_code(repository.operators)


def _without_shared_code(directories: Sequence[str]) -> list[str]:
    """ops-nn builds folders such as matmul/common as it builds an operator."""
    return [directory for directory in directories if Path(directory).name != "common"]


def _current_operator(settings: Settings, repository: Repository) -> str | None:
    here, root = settings.folder.resolve(), repository.root.resolve()
    return repository.owner(str(here.relative_to(root))) if here.is_relative_to(root) else None


def _folder(settings: Settings, repository: Repository, name: str) -> str:
    """A folder is named from the checkout's root, or from the current folder."""
    root, typed = repository.root.resolve(), (settings.folder / name).resolve()
    inside = str(typed.relative_to(root)) if typed.is_relative_to(root) else ""
    if directory := repository.owner(name.lower()) or repository.owner(inside):
        return directory
    choices = [*repository.operators, *repository.experimental_operators]
    raise OpcovError(
        f"{repository.root} has no operator in {name}.{storage.did_you_mean(name, choices)}",
        "Name an operator's folder from the checkout's root, such as math/abs.",
    )


def _named(settings: Settings, repository: Repository, name: str) -> str:
    """By its folder's name or by its title."""
    key = profiles.key_of(name.rstrip("/"))
    every = [*repository.operators, *repository.experimental_operators]
    exact = (d for d in every if Path(d).name == name.lower())
    alike = (d for d in every if profiles.key_of(Path(d).name) == key)
    if directory := next(exact, None) or next(alike, None):
        return directory
    known = profiles.known_operators(settings)
    suggestion = storage.did_you_mean(name, [*known, *(Path(d).name for d in every)])
    where = f"in {repository.root}" if named_checkout(settings) else "and no checkout to look in"
    raise OpcovError(
        f"There is no operator `{name}` {where}.{suggestion}",
        f"Name a checkout that has it with --repo, or choose from: {', '.join(known)}.",
    )


def _profile_at(settings: Settings, directory: str, known: dict[str, Profile]) -> Profile:
    if directory in known:
        return known[directory]
    name = Path(directory).name
    own = settings.operators / name
    described = own.is_dir() and not (own / profiles.PROFILE_FILE).exists()
    return Profile(
        name=name,
        title=profiles.title_of(name),
        directory=directory,
        experimental=directory.startswith(f"{EXPERIMENTAL}/"),
        discovered=True,
        folder=own if described else None,
    )


def _completed(repository: Repository, chosen: list[Profile]) -> list[Profile]:
    """With a note on any namesake, and a SoC for those that name none and have no patch."""
    open_ones = [
        profile.directory
        for profile in chosen
        if not (profile.scored or "soc" in profile.model_fields_set or declared(profile))
    ]
    by_soc = _read_for_each_soc(repository, open_ones)
    completed = []
    for profile in chosen:
        changes: dict[str, object] = {"remarks": tuple(_namesake(repository, profile))}
        if profile.directory in by_soc:
            best = _best_soc(repository.root / profile.directory, by_soc[profile.directory])
            changes |= {"host_soc": profile.host_soc or best}
            changes |= {"simulator_soc": profile.simulator_soc or best}
        completed.append(profile.model_copy(update=changes))
    return completed


def _read_for_each_soc(
    repository: Repository, directories: list[str]
) -> dict[str, dict[str, Sources]]:
    read = iter(read_many(repository, [(d, soc) for d in directories for soc in _SOCS]))
    return {directory: {soc: next(read) for soc in _SOCS} for directory in directories}


def _best_soc(operator: Path, by_soc: dict[str, Sources]) -> str:
    """The one with the most tiling. Among equals, one that the OpDef names, or the examples."""

    def defines(sources: Sources, soc: str) -> bool:
        return any(f'"{soc}"'.encode() in path.read_bytes() for path in sources.layers["def"])

    def merit(soc: str) -> tuple[int, bool, bool]:
        sources, folder = by_soc[soc], SOC_FOLDERS.get(soc)
        shown = folder is not None and any(operator.glob(f"examples/{folder}/test_aclnn_*.cpp"))
        return len(sources.layers["tiling"]), defines(sources, soc), shown

    ranked = sorted(by_soc, key=merit, reverse=True)
    best = by_soc[ranked[0]]
    # A generated API refuses every chip that its OpDef lacks.
    defined = (soc for soc in (*ranked, *_RARE_SOCS) if best.generated and defines(best, soc))
    return next(defined, ranked[0])


def _namesake(repository: Repository, profile: Profile) -> list[str]:
    other = repository.named(profile.name, experimental=not profile.experimental)
    if other is None or other == profile.directory or profile.layout == "standalone":
        return []
    return [f"This is {profile.directory}. {other} has the same name: `--op {other}` measures it."]


def _left_out(repository: Repository, sources: Sources, soc: str) -> list[str]:
    operator = repository.root / sources.directory
    compiled = {path for paths in sources.layers.values() for path in paths}
    absent = set(operator.glob("op_host/**/*_tiling*.cpp")) - compiled
    if not absent:
        return []
    folders = ", ".join(sorted({str(path.parent.relative_to(operator)) for path in absent}))
    others = _read_for_each_soc(repository, [sources.directory])[sources.directory]
    better = [name for name, other in others.items() if absent & set(other.layers["tiling"])]
    advice = f" `--soc {better[0]}` compiles tiling there." if better else ""
    count = "1 tiling source" if len(absent) == 1 else f"{len(absent)} tiling sources"
    return [f"Not compiled for {soc}, and so not scored: {count} in {folders}.{advice}"]

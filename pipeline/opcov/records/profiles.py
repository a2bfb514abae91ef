"""Operator profiles: which files are scored, and how the operator is built."""

import re
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from opcov.records.settings import BUILTIN, AnyCase, Identifier, Settings, TargetName
from opcov.support import resources, storage
from opcov.support.errors import OpcovError

PROFILE_FILE = "profile.yaml"
_PART = re.compile(
    r"(ascend910_93)\d\d|(ascend(?:910b|310[bp]))\d\w?(?:[-_]\d)?|(ascend950)(?:pr|dt|_)\w*"
    r"|(ascend910)(?:a|pro[ab]|premiuma)"
)


def _inside(path: str) -> str:
    parsed = PurePosixPath(path.replace("\\", "/"))
    if parsed.is_absolute() or ".." in parsed.parts:
        raise ValueError("the path must be relative and stay inside the checkout")
    return str(parsed)


RelativePath = Annotated[str, AfterValidator(_inside)]
Layer = Literal["api", "host"]


class Profile(storage.Record):
    name: Annotated[Identifier, AnyCase]
    title: Identifier
    """The name in API calls and archives."""
    directory: RelativePath
    soc: Annotated[Identifier, AnyCase] = "ascend910_93"
    simulator_soc: Identifier | None = None
    """The default on the simulator, if it is not `soc`."""
    host_soc: Annotated[Identifier, AnyCase] | None = None
    """The default on `host`, if it is not `soc`."""
    scored: dict[Layer, tuple[RelativePath, ...]] = Field(default_factory=dict)
    """Relative to `directory`. If none are listed, they are discovered in the checkout."""
    layout: Annotated[str, AnyCase] = "ops-math"
    """The kind of project, as `projects.kinds` names it."""
    experimental: bool = False
    device: Annotated[TargetName, AnyCase] = "npu"
    """The default target on a machine with a toolkit."""
    host: Annotated[Literal["operator", "stock", "none"], AnyCase] = "operator"
    """What `host` runs: its own version of the aclnn call if `stock`, else the operator's code."""
    published: RelativePath | None = None
    """The operator's folder in a public repository. Given that, its real code is measured."""
    vendor_folder: Identifier | None = None
    """The installed folder under `vendors/`, if it is not `<vendor>_math`."""
    report: Annotated[Literal["contest", "self-test"], AnyCase] = "contest"
    default: bool = False
    discovered: bool = False
    """Read off a checkout. What opcov bundles under its name is for another operator."""
    has_namesake: bool = False
    """The checkout has another operator of this name."""
    remarks: tuple[str, ...] = ()
    """What discovery has to tell the user."""
    folder: Path | None = None
    """Holds the profile, if there is one, and its companions."""

    @property
    def namesake(self) -> str:
        """The folder, if it takes that to tell the operator from another of its name."""
        return self.directory if self.experimental or self.has_namesake else ""

    def scored_files(self) -> dict[str, Layer]:
        """Paths from the checkout's root."""
        return {
            str(PurePosixPath(self.directory, path)): layer
            for layer, paths in self.scored.items()
            for path in paths
        }

    def companion(self, name: str) -> Path | None:
        """A file beside the profile. A user's folder needs only what differs from ours."""
        folders = [self.folder, None if self.discovered else resources.OPERATORS / self.name]
        return next((f / name for f in folders if f and (f / name).is_file()), None)

    def require(self, name: str) -> Path:
        if path := self.companion(name):
            return path
        raise OpcovError(
            f"The operator {self.name} has no {name}.",
            f"Add operators/{self.name}/{name}, as docs/operators.md shows.",
        )


def is_inside(path: str, directory: str) -> bool:
    """Both are from the checkout's root, which may itself be the operator's folder."""
    return directory == "." or path.startswith(f"{directory}/")


def key_of(name: str) -> str:
    return name.lower().replace("_", "")


def _folders(settings: Settings) -> dict[str, Path]:
    return {
        key_of(path.parent.name): path.parent
        for root in (resources.OPERATORS, settings.operators)
        for path in sorted(root.glob(f"*/{PROFILE_FILE}"))
    }


def read_profile(folder: Path) -> Profile:
    path = folder / PROFILE_FILE
    profile = storage.validate(Profile, storage.read_yaml(path, as_text=True), str(path))
    return profile.replace(folder=folder)


def find_profile(settings: Settings, name: str) -> Profile | None:
    """The user's profile of that name or title, else the bundled one."""
    folder = _folders(settings).get(key_of(name))
    return read_profile(folder) if folder else None


def by_directory(settings: Settings) -> dict[str, Profile]:
    found = map(read_profile, _folders(settings).values())
    return {
        folder: profile
        for profile in found
        for folder in (profile.published, profile.directory)
        if folder
    }


def case_files(settings: Settings, profile: Profile) -> list[Path]:
    """The files that --cases names, else the operator's bundled cases."""
    named = settings.cases or [BUILTIN]
    paths = (one if isinstance(one, Path) else profile.require("cases.yaml") for one in named)
    return list(dict.fromkeys(paths))


def known_operators(settings: Settings) -> list[str]:
    return sorted(folder.name for folder in _folders(settings).values())


def default_operator() -> str:
    folders = (path.parent for path in resources.OPERATORS.glob(f"*/{PROFILE_FILE}"))
    return next(profile.name for profile in map(read_profile, folders) if profile.default)


def title_of(name: str) -> str:
    """CANN's convention: `celu_v3` is `CeluV3`."""
    return name.title().replace("_", "")


def soc_family(soc: str) -> str:
    """The name that build.sh knows: the part ascend910b3 is an ascend910b."""
    part = _PART.fullmatch(soc)
    return "".join(part.groups("")) if part else soc

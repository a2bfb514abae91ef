"""The layout that ops-math shares with its siblings: ops-nn, ops-cv and ops-transformer."""

import glob
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from opcov.checkout import patching
from opcov.projects.goldens import st_files
from opcov.projects.ops_math import affected, lists
from opcov.projects.ops_math.families import FAMILIES, Family, family_named
from opcov.projects.project import (
    EXPERIMENTAL,
    PROGRAMS,
    SOC_FOLDERS,
    Affected,
    KernelTests,
    Program,
    Project,
    Sources,
    UnitTests,
    experimental_flags,
    select_file,
)
from opcov.records.profiles import Profile, soc_family
from opcov.support.errors import NothingToRunError
from opcov.support.text import code_in

_NOT_CATEGORIES = re.compile(
    r"3rd|build.*|cmake|common|docs|examples|scripts|spack|tests|third_party|torch_.*"
    f"|{EXPERIMENTAL}"
)
_COMMUNICATES = re.compile(r'\bMC2\(\)|#\s*include\s*["<]hccl/')
_OPERATOR_PARTS = ("op_api", "op_host", "op_kernel", "op_kernel_aicpu", "op_graph", "framework")
_INCLUDE_LISTS = {"api": "OPAPI_INCLUDE", "tiling": "OP_TILING_INCLUDE"}
_DEFINES = {
    "api": ("OP_LOG_LIBOPAPI_ONLY", "NN_ENABLE_DLOPEN_LEGACY"),
    "tiling": ("NN_ENABLE_DLOPEN_LEGACY",),
}
_USUAL_INCLUDES = (".", "common/inc", "common/inc/op_api", "common/inc/external")
# Those that need no device, in the order of preference: only the first is calibrated.
_SOCS = ("ascend910_93", "ascend910b", "ascend950")
_RARE_SOCS = ("ascend310p", "ascend310b")
_UNIT_SOCS = ("ascend910b", "ascend950", "ascend910_93")  # The first is build.sh's default.


@dataclass(frozen=True)
class Repository(Project):
    layout = "ops-math"
    lists_sources = True
    has_unit_framework = True
    _sources: dict[tuple[str, str, str | None], Sources] = field(default_factory=dict, init=False)
    _tests: dict[tuple[str, str, Path | None], UnitTests] = field(default_factory=dict, init=False)

    @classmethod
    def recognises(cls, folder: Path) -> bool:
        if any(folder.glob("math/*/CMakeLists.txt")):
            return folder.name != EXPERIMENTAL
        return (folder / "build.sh").is_file() and (folder / "cmake/func.cmake").exists()

    @cached_property
    def family(self) -> Family:
        return family_named(self._stated_name or "math")

    @property
    def name(self) -> str:
        return self.family.name

    @cached_property
    def operators(self) -> list[str]:
        return self._operators_in(".")

    @cached_property
    def experimental_operators(self) -> list[str]:
        return self._operators_in(EXPERIMENTAL)

    def defines(self, layer: str) -> list[str]:
        """Those of upstream's macros for a layer that differ between repositories and versions."""
        stated = (name for name in _DEFINES.get(layer, ()) if name in self._functions)
        return [f"-D{name}" for name in (*stated, *self.family.defines.get(layer, ()))]

    def named(self, name: str, *, experimental: bool = False) -> str | None:
        if re.search("[/.]", name):  # As a dependency: attention/common, or matmul.common.
            return self.owner(name.replace(".", "/"))
        tree = EXPERIMENTAL if experimental else "."
        return next(iter(self._operators_in(tree, glob.escape(name))), None)

    def owner(self, path: str) -> str | None:
        parts = Path(path).parts
        depth = 3 if parts[:1] == (EXPERIMENTAL,) else 2
        if self._is_group(self.root.joinpath(*parts[:depth])):
            depth += 1
        folder = "/".join(parts[:depth])
        return folder if len(parts) >= depth and self._is_operator(self.root / folder) else None

    def include_folders(self, layer: str) -> list[Path]:
        name = _INCLUDE_LISTS.get(layer, "OP_PROTO_INCLUDE")
        calls = rf"(?m)^(?:\s*set\({name}\s|include_directories\()([^)]*)"
        listed = " ".join(re.findall(calls, self._text("cmake/variables.cmake")))
        own = re.findall(r"\$\{(?:OPS_[A-Z]+|PROJECT_SOURCE)_DIR\}/?([\w/]*)", listed)
        folders = dict.fromkeys(self.root / folder for folder in (*own, *_USUAL_INCLUDES))
        return [folder for folder in folders if folder.is_dir()]

    def completed(self, profiles: list[Profile]) -> list[Profile]:
        open_ones = [
            one.directory
            for one in profiles
            if not (one.scored or "soc" in one.model_fields_set or patching.declared(one))
        ]
        self.read([(directory, soc) for directory in open_ones for soc in _SOCS])
        completed = []
        for one in profiles:
            if one.directory in open_ones:
                best = _best_soc(self.root / one.directory, self._by_soc(one.directory))
                one = one.replace(
                    host_soc=one.host_soc or best, simulator_soc=one.simulator_soc or best
                )
            remarks = self._remarks(one) if one.layout == self.layout else []
            completed.append(one.replace(remarks=tuple(remarks)))
        return completed

    def plan_patch(self, profile: Profile, soc: str, *, revert: bool = False) -> patching.Edit:
        if revert:
            return patching.plan_revert(self.root, profile)
        return patching.plan_patch(self.root, profile, soc)

    def declared_tiling(self, profile: Profile, soc: str) -> str | None:
        return patching.declared_directory(profile, soc)

    def read(self, requests: Sequence[tuple[str, str]], tiling: str | None = None) -> list[Sources]:
        new = [request for request in requests if (*request, tiling) not in self._sources]
        read = lists.read_many(self.root, self.family, new, tiling)
        self._sources.update(zip(((*request, tiling) for request in new), read, strict=True))
        return [self._sources[(*request, tiling)] for request in requests]

    def with_scored_files(self, profile: Profile, soc: str, tiling: str | None) -> Profile:
        if profile.scored:
            return profile
        sources = self.sources(profile.directory, soc_family(soc), tiling)
        left_out = (*self._left_out(sources, soc), *_not_followed(sources))
        remarks = dict.fromkeys((*profile.remarks, *left_out))
        return profile.replace(scored=self._own_files(sources), remarks=tuple(remarks))

    def needs_several_cards(self, directory: str) -> bool:
        operator = self.root / directory
        files = (*operator.glob("op_host/*_def*.cpp"), *operator.glob("**/op_api/aclnn_*.h"))
        return any(_COMMUNICATES.search(code_in(f)) for f in files)

    def may_generate_api(self, directory: str) -> bool:
        """Spares most operators a run of CMake."""
        text = "".join(
            self._text(f"{directory}/{part}/CMakeLists.txt") for part in (".", "op_host")
        )
        kinds = set(re.findall(r"\baclnn(?:_exclude|_inner)?\b", text))
        has_op_def = any((self.root / directory).glob("op_host/*_def*.cpp"))
        return has_op_def and ("aclnn" in kinds or not kinds)

    def affected_by(self, changed: Sequence[str], driver_folders: Sequence[str]) -> list[Affected]:
        return affected.affected_operators(self, changed, driver_folders)

    def dropped_by(self, changed: Sequence[str]) -> list[str]:
        return affected.dropped_from_the_build(self, changed)

    def folders_around(self, source: Path) -> list[Path]:
        host = next((folder for folder in source.parents if folder.name == "op_host"), None)
        return [host, host.parent.parent] if host and self.family.has_op_tiling else []

    def object_owner(self, layer: str, operator: str) -> str:
        if layer != "api":
            return operator
        experimental = operator.startswith(f"{EXPERIMENTAL}/")
        return EXPERIMENTAL if experimental else self.family.api_owner or operator

    @property
    def has_primitives(self) -> bool:
        return self.family.has_primitives

    def run_on(self, soc: str, examples: list[Path]) -> list[Path]:
        folders = ("examples", SOC_FOLDERS.get(soc))
        return [
            one for one in examples if not self.family.tests_by_soc or one.parent.name in folders
        ]

    @property
    def builds_unit_tests(self) -> bool:
        return self.family.has_known_tests

    def unit_soc(self, profile: Profile) -> str:
        """Unit tests are never patched, so it is the one that compiles most of the tiling."""
        by_soc = self._by_soc(profile.directory)
        return max(_UNIT_SOCS, key=lambda soc: len(by_soc[soc].layers["tiling"]))

    def rows_soc(self, profile: Profile) -> str | None:
        folders = {path.parent.name for path in st_files(self.root / profile.directory)}
        socs = (profile.host_soc or profile.soc, *_SOCS)
        return next((soc for soc in socs if SOC_FOLDERS.get(soc) in folders), None)

    def is_for(self, soc: str, case_file: Path) -> bool:
        folder = case_file.parent.name
        return folder not in SOC_FOLDERS.values() or folder == SOC_FOLDERS.get(soc)

    def unit_tests(self, profile: Profile, soc: str, named: Path | None) -> UnitTests:
        if not (named or self.builds_unit_tests):
            cause = f"opcov does not build the unit tests of {profile.name}'s repository."
            raise NothingToRunError(cause, "Try --suite system, or `opcov search`.")
        key = (profile.directory, soc, named)
        if key not in self._tests:
            self._tests[key] = self._unit_tests(profile, soc, named)
        return self._tests[key]

    def kernel_tests(self, directory: str, soc: str) -> KernelTests | None:
        return lists.select_kernel_tests(self.root, self.family, directory, soc)

    @property
    def tests_hold_host_code(self) -> bool:
        return self.family.tests_hold_host_code

    def unit_preload(self, program: Program) -> str | None:
        return self.family.api_test_preload if program == "op_api" else None

    @property
    def why_unmeasurable(self) -> str | None:
        return self.family.why_unmeasurable

    def _unit_tests(self, profile: Profile, soc: str, named: Path | None) -> UnitTests:
        sources = self.sources(profile.directory, soc)
        scored = profile.replace(scored=self._own_files(sources)).scored_files()
        if named:
            return UnitTests(select_file(named), [], scored, [])
        files, folders = lists.select_tests(self.root, self.family, sources, soc)
        tests = self.root / profile.directory / "tests/ut"
        on_disk = {path for part in PROGRAMS for path in tests.glob(f"{part}/**/test_*.cpp")}
        # Upstream compiles a layer only for its program, so one without tests is asked for too.
        wanted = {*files, *(f"op_{layer}" for layer in scored.values())}
        flags = [
            # With --noexec, since build.sh would stop at the first crash and lose its counters.
            *("-u", "--cov", "--noexec", f"--soc={soc}", f"--ops={profile.name}"),
            *(f"--{program.replace('_', '')}" for program in PROGRAMS if program in wanted),
            *experimental_flags(profile),
        ]
        unselected = sorted(on_disk.difference(*files.values()))
        kernel = self.kernel_tests(profile.directory, soc)
        return UnitTests(files, unselected, scored, flags, kernel, folders)

    def _by_soc(self, directory: str) -> dict[str, Sources]:
        return dict(zip(_SOCS, self.read([(directory, soc) for soc in _SOCS]), strict=True))

    def _remarks(self, profile: Profile) -> list[str]:
        remarks = []
        other = self.named(profile.name, experimental=not profile.experimental)
        if other not in (None, profile.directory):
            advice = f"{other} has the same name: `--op {other}` measures it."
            remarks.append(f"This is {profile.directory}. {advice}")
        stated = self._stated_name
        if stated not in FAMILIES and (stated or not (self.root / "math").is_dir()):
            remarks.append(
                f"{self.root.name} is none of ops-{', ops-'.join(FAMILIES)}. opcov reads it as it "
                "reads ops-math, so check that the scored files are those that your build compiles."
            )
        return remarks

    def _left_out(self, sources: Sources, soc: str) -> list[str]:
        operator = self.root / sources.directory
        compiled = {path for paths in sources.layers.values() for path in paths}
        absent = set(operator.glob("op_host/**/*_tiling*.cpp")) - compiled
        if not absent:
            return []
        folders = ", ".join(sorted({str(path.parent.relative_to(operator)) for path in absent}))
        others = self._by_soc(sources.directory)
        better = [name for name, other in others.items() if absent & set(other.layers["tiling"])]
        advice = f" `--soc {better[0]}` compiles tiling there." if better else ""
        count = "1 tiling source" if len(absent) == 1 else f"{len(absent)} tiling sources"
        return [f"Not compiled for {soc}, and so not scored: {count} in {folders}.{advice}"]

    @cached_property
    def _stated_name(self) -> str | None:
        named = re.search(r"set\(PKG_NAME (\w+)\)", self._text("CMakeLists.txt"))
        return named[1] if named else None

    @cached_property
    def _functions(self) -> str:
        return self._text("cmake/func.cmake")

    def _operators_in(self, tree: str, pattern: str = "*") -> list[str]:
        top = self.root / tree
        groups = filter(self._is_group, top.glob("*/*")) if self.family.has_groups else ()
        found = [*top.glob(f"*/{pattern}"), *(one for g in groups for one in g.glob(pattern))]
        folders = filter(self._is_operator, found)
        return sorted(str(folder.relative_to(self.root)) for folder in folders)

    def _is_group(self, folder: Path) -> bool:
        return (
            self.family.has_groups
            and not any(map(_NOT_CATEGORIES.fullmatch, (folder.name, folder.parent.name)))
            and (folder / "CMakeLists.txt").is_file()
            and not self._is_operator(folder)
        )

    def _is_operator(self, folder: Path) -> bool:
        category = folder.parent.name
        if category.startswith(".") or _NOT_CATEGORIES.fullmatch(category):
            return False
        lists = (folder / "CMakeLists.txt", folder / "op_host/CMakeLists.txt")
        return any(map(Path.is_file, lists)) and any((folder / p).is_dir() for p in _OPERATOR_PARTS)

    def _text(self, name: str) -> str:
        path = self.root / name
        return path.read_text(errors="replace") if path.is_file() else ""


def _not_followed(sources: Sources) -> list[str]:
    remarks = []
    if calls := ", ".join(dict.fromkeys(sources.unknown_calls)):
        remarks.append(
            f"The CMake files of {sources.directory} call {calls}, which opcov does not know. "
            "Any sources that this adds are neither built on host nor scored."
        )
    if names := ", ".join(path.name for path in dict.fromkeys(sources.fallbacks)):
        remarks.append(f"Not scored, since only the graph engine calls it: {names}.")
    return remarks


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
    # A generated API refuses every chip that its OpDef lacks. No other has a kernel to run.
    bound = best.generated or best.kernel_settings_of
    defined = (soc for soc in (*ranked, *_RARE_SOCS) if bound and defines(best, soc))
    return next(defined, ranked[0])

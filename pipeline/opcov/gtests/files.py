"""The files of generated gtests: their names, which CMake selects by, and their text."""

import itertools
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from opcov.gtests.framework import LAYERS, Framework, Kind
from opcov.projects.project import Sources
from opcov.stages.workspace import Workspace
from opcov.support import resources, templating
from opcov.support.iterables import by_key
from opcov.targets.host.toolkit import platforms

_LICENCE = re.compile(r"\s*(/\*(?:(?!\*/).)*?Copyright.*?\*/)", re.DOTALL)
# The switch of build.sh, and the variable that names the test program's part.
_MODULES = {
    "api": ("OP_API_UT", "OP_API_MODULE_NAME"),
    "tiling": ("OP_HOST_UT", "OP_TILING_MODULE_NAME"),
    "infershape": ("OP_HOST_UT", "OP_INFERSHAPE_MODULE_NAME"),
}


class Gtest(NamedTuple):
    name: str
    body: list[str]
    comment: Sequence[str] = ()


@dataclass(frozen=True)
class Files:
    ws: Workspace
    framework: Framework
    sources: Sources
    op_type: str
    headers: dict[str, str]
    """For each API, its header from the checkout's root."""

    @property
    def home(self) -> Path:
        return self.ws.root / self.sources.directory / "tests/ut"

    def path(self, kind: Kind) -> Path:
        """From `home`."""
        return self._path(kind, self._number)

    def fixture(self, kind: Kind) -> str:
        """All operators' tests share one program, so it holds the operator's name."""
        return f"{self.ws.profile.title}Recorded{kind.title()}{self._number}"

    def text(self, kind: Kind, tests: Sequence[Gtest], *, probing: bool = False) -> str:
        return templating.render(
            f"gtests/{kind}.cpp.j2",
            licence=self._licence,
            soc=self.ws.job.soc,
            chip=platforms()[self.ws.job.soc],
            framework=self.framework,
            fixture=self.fixture(kind),
            op_type=self.op_type,
            headers=self.headers,
            probe_header=resources.TEMPLATES / "gtests/probe.h" if probing else None,
            tests=tests,
            code="\n".join(line for test in tests for line in test.body),
        )

    def cmake_lists(self, kinds: Iterable[Kind]) -> dict[Path, str]:
        """For new folders that nothing selects. A folder that is there may be off on purpose."""
        folders = (
            (self.path(one).parent, one) for one in kinds if LAYERS[one] not in self._searched
        )
        return {
            folder / "CMakeLists.txt": templating.render(
                "gtests/CMakeLists.txt.j2", licence=self._licence, modules=map(_MODULES.get, own)
            )
            for folder, own in by_key(folders).items()
            if not (self.home / folder).exists()
        }

    @cached_property
    def _number(self) -> str:
        """Files from an earlier change are tests like any others, so they stay."""
        numbers = itertools.chain([""], map(str, itertools.count(2)))
        taken = {path.name for path in self.home.rglob("*_recorded*.cpp")}
        return next(n for n in numbers if not taken & {self._path(kind, n).name for kind in LAYERS})

    def _path(self, kind: Kind, number: str) -> Path:
        stem = f"{self.ws.profile.name}_recorded{number}"
        name = f"test_aclnn_{stem}.cpp" if kind == "api" else f"test_{stem}_{kind}.cpp"
        usual = self.home / ("op_api" if kind == "api" else "op_host")
        return Path(os.path.relpath(self._searched.get(LAYERS[kind], usual) / name, self.home))

    @cached_property
    def _searched(self) -> Mapping[str, Path]:
        """For each layer, the folder in which the operator's CMake files look for its tests."""
        return self.ws.project.unit_tests(self.ws.profile, self.ws.job.soc_family, None).folders

    @cached_property
    def _licence(self) -> str:
        """The notice with which the operator's own sources start."""
        texts = (
            p.read_text("utf-8-sig", "replace") for ps in self.sources.layers.values() for p in ps
        )
        return next((found[1] for text in texts if (found := _LICENCE.match(text))), "")

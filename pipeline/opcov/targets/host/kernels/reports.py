"""The machine's report of one launch, with its return addresses turned into the kernel's lines."""

import bisect
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pydantic

from opcov.support.symbols import source_lines
from opcov.targets.host.kernels.library import HEADERS

Access = tuple[int, int]
"""The number of a site, and a core."""


@dataclass(frozen=True)
class Place:
    file: Path
    line: int
    core: int
    call: str


class _Site(pydantic.BaseModel):
    call: str
    frames: list[int]
    """Offsets in the kernel's library, innermost first."""


class MachineFinding(pydantic.BaseModel):
    kind: str
    message: str
    place: Access | None
    other: Access | None
    """For `sync` and `race`, the second access."""


class LaunchReport(pydantic.BaseModel):
    library: Path
    findings: list[MachineFinding]
    lack: MachineFinding | None
    """What ended the launch with no verdict."""
    writers: dict[str, list[tuple[int, Access | None]]]
    """For each output, the first byte of each run that one access wrote."""
    sites: dict[int, _Site]

    def place(self, access: Access | None, within: Path) -> Place | None:
        """The innermost line under `within`, or else the innermost one that is not opcov's."""
        if access is None:
            return None
        site = self.sites[access[0]]
        lines = [self._lines[frame] for frame in site.frames if frame in self._lines]
        lines = [line for line in lines if not line[0].is_relative_to(HEADERS)]
        own = [line for line in lines if line[0].is_relative_to(within)]
        return Place(*(own or lines)[0], access[1], site.call) if lines else None

    def writer(self, output: str, byte: int) -> Access | None:
        runs = self.writers.get(output, [])
        index = bisect.bisect_right(runs, byte, key=lambda run: run[0])
        return runs[index - 1][1] if index else None

    @cached_property
    def _lines(self) -> dict[int, tuple[Path, int]]:
        offsets = {at for site in self.sites.values() for at in site.frames}
        return {
            offset: (Path(os.path.realpath(lines[0].file)), lines[0].line)
            for offset, lines in source_lines(self.library, offsets).items()
            if lines and lines[0].line
        }

"""`generate --format gtest`: from cases and rows to files in the layout of tests/ut."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from opcov.checkout.changes import Changes
from opcov.ci.affected import asks_for_the_chip
from opcov.goldens.rows import Row
from opcov.gtests.api_drafts import api_draft
from opcov.gtests.choosing import Chooser, Chosen
from opcov.gtests.drafts import Draft
from opcov.gtests.files import Files
from opcov.gtests.framework import HEADERS, LAYERS, Framework, Kind
from opcov.gtests.host_drafts import Node
from opcov.gtests.material import Material
from opcov.gtests.recording import open_recorder
from opcov.projects.project import Sources
from opcov.stages.workspace import Workspace
from opcov.support.errors import NothingToRunError, OpcovError
from opcov.targets.host.op_def import OpDef
from opcov.targets.host.target import HostTarget

MOST_CASES = 1000
_ROWS_WITH_DYNAMIC_SHAPES = 4


@dataclass(frozen=True)
class Generated:
    home: Path
    """The operator's tests/ut."""
    texts: dict[Path, str]
    """By path from there. First comes the file for each kind of `chosen.tests`."""
    chosen: Chosen


def generate_gtests(ws: Workspace, material: Material, changes: Changes | None) -> Generated:
    """`ws` is for the unit tests on `host`."""
    if (count := len(material.cases) + len(material.rows)) > MOST_CASES:
        raise OpcovError(
            f"These are {count:,} cases, and gtests are made from at most {MOST_CASES:,}.",
            "Choose some with --only.",
        )
    if not Framework(ws.root).is_there:
        raise OpcovError(
            f"{ws.root} lacks upstream's test framework, such as {HEADERS['tiling']}.",
            "Name a checkout of ops-math or a relative with --repo, or drop --format.",
        )
    ws.target.prepare(ws.logs, ws.events)
    drafter = _Drafter(ws, material)
    if not (drafts := drafter.drafts()):
        causes = [f"{name}: {why}." for name, why in drafter.left_out[:5]]
        raise NothingToRunError(
            "\n".join([f"None of the cases can be a gtest of {ws.profile.name}.", *causes]),
            "Give other --cases, or run `opcov search`.",
        )
    files = Files(ws, drafter.framework, drafter.sources, drafter.op_type, drafter.headers)
    with open_recorder(ws) as recorder:
        chosen = Chooser(recorder, files, drafter.chips()).choose(drafts, changes)
    chosen.left_out[:0] = drafter.left_out
    texts = {files.path(kind): files.text(kind, tests) for kind, tests in chosen.tests.items()}
    return Generated(files.home, texts | files.cmake_lists(chosen.tests), chosen)


class _Drafter:
    def __init__(self, ws: Workspace, material: Material) -> None:
        self._ws, self._material = ws, material
        self.framework = Framework(ws.root)
        self.sources: Sources = ws.project.sources(ws.profile.directory, ws.job.soc_family)
        self.left_out: list[tuple[str, str]] = []
        self.op_type = ""
        written = {path.name: str(path.relative_to(ws.root)) for path in self.sources.headers}
        apis = material.description.apis if material.description else {}
        # The unit build has no API that is generated from the OpDef.
        self.headers = {
            name: written[header]
            for name, api in sorted(apis.items(), key=lambda pair: pair[1].header)
            if (header := Path(api.header).name) in written
        }

    def drafts(self) -> list[Draft]:
        """Those that make the same call as an earlier one are left out."""
        distinct: dict[object, Draft] = {}
        for draft in (*self._of_cases(), *self._of_rows()):
            distinct.setdefault((draft.required and draft.origin, *draft.setup), draft)
        return list(distinct.values())

    def chips(self) -> list[str]:
        offered, own = self.framework.chips, self._ws.job.soc_family.upper()
        chips = sorted(offered, key=lambda chip: chip != own)
        return chips if any(map(asks_for_the_chip, self.sources.layers["api"])) else chips[:1]

    def _of_cases(self) -> Iterator[Draft]:
        description = self._material.description
        for case in self._material.cases if description and self._can_test("api") else ():
            assert description
            if case.api in self.headers:
                yield from self._unless_refused(case.name, partial(api_draft, description, case))

    def _of_rows(self) -> Iterator[Draft]:
        op_defs = self._op_defs() if self._material.rows else []
        chip = ["kSoc"] if self.framework.tiling_names_chip else []
        chip += ["kCoreNum", "kUbSize", "kTilingDataSize"]
        by_rank: dict[object, Node] = {}
        for table_row in self._material.rows if op_defs else ():
            try:
                row = Row(table_row.cells, op_defs)
                node = Node(row)
                self.op_type = self.op_type or row.op_def.type
                if row.op_def.type != self.op_type:
                    raise ValueError(
                        f"it is for {row.op_def.type}, and the others for {self.op_type}"
                    )
                if self._can_test("tiling"):
                    yield node.tiling(chip)
                if self._can_test("infershape"):
                    yield from (node.shapes(), node.dtypes())
                    if node.is_valid:
                        by_rank.setdefault(node.ranks, node)
            except ValueError as error:
                self.left_out.append((table_row.name, str(error)))
        for node in list(by_rank.values())[:_ROWS_WITH_DYNAMIC_SHAPES]:
            yield from node.dynamic_shapes()

    def _unless_refused(self, name: str, make: Callable[[], Draft]) -> Iterator[Draft]:
        try:
            yield make()
        except ValueError as error:
            self.left_out.append((name, str(error)))

    def _can_test(self, kind: Kind) -> bool:
        return self.framework.has(kind) and bool(self.sources.layers[LAYERS[kind]])

    def _op_defs(self) -> list[OpDef]:
        assert isinstance(self._ws.target, HostTarget)
        return self._ws.target.op_defs(self._ws.job, self._ws.work / "rows")

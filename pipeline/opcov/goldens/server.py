"""The program that a test on `host` starts beside itself, and asks about each launch.

To the launcher's requests it adds those about values and rows. NumPy loads only when needed.
"""

import json
import os
import re
import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from opcov.projects.goldens import golden_files
from opcov.records.findings import DIFFER, MATCH, NO_GOLDEN, UNCHECKED, VALUES_MARK
from opcov.targets.host.kernels import launcher
from opcov.targets.host.kernels.launcher import LaunchRecord
from opcov.targets.host.op_def import OpDef

if TYPE_CHECKING:
    from opcov.goldens.golden import Golden
    from opcov.goldens.rows import Row

_REASON_CHARACTERS = 560
# How kit/rows/src/main.cpp says that a row ended.
_REFUSALS = {"shapes": "shape inference refuses it", "tiling": "tiling refuses it"}


class Server(launcher.Launcher):
    def __init__(self) -> None:
        super().__init__()
        self._goldens: dict[str, Golden | None] = {}
        self._row: Row | None = None
        self._values = ""
        """What the last check said."""

    def answer(self, request: str, record: Any, detail: Any) -> str:
        if request == "row":
            return self._start_row(detail)
        if request == "reshape":
            assert self._row is not None
            self._row.reshape(detail, self._golden_of(self._row), self._table["chip"])
            return self._described(self._row)
        if request == "end":
            _say(f"  {self._verdict(detail)}")
            return ""
        if request == "check":
            self._announce(self._check(LaunchRecord.model_validate(record), detail))
            return ""
        answer = super().answer(request, record, detail)
        if request == "compile" and answer.startswith(("+", "-")):
            bound = self.operator(record["type"]).bound
            folder = bound.root / bound.kernel.directory
            has_golden = bound.measured and self._golden(bound.kernel.op_def, folder)
            if bound.measured and not has_golden:
                self._announce(UNCHECKED + NO_GOLDEN)
            return answer[0] + ("+" if has_golden else "-") + answer[1:]
        return answer

    def _announce(self, values: str) -> None:
        self._values = values
        _say(VALUES_MARK + values)

    def _golden(self, op_def: OpDef, folder: Path) -> "Golden | None":
        if op_def.type not in self._goldens:
            self._goldens[op_def.type] = None
            if files := golden_files(folder):
                from opcov.goldens.golden import Golden

                names = [op_def.snake_name, folder.name, op_def.type]
                self._goldens[op_def.type] = Golden(names, files)
        return self._goldens[op_def.type]

    def _golden_of(self, row: "Row") -> "Golden | None":
        return self._golden(row.op_def, Path(self._table["folder"]))

    def _check(self, launch: LaunchRecord, detail: Any) -> str:
        golden = self._goldens[launch.type]
        assert golden is not None
        if "skipped" in detail:
            return UNCHECKED + str(detail["skipped"])
        from opcov.goldens import checking
        from opcov.goldens.golden import NoReferenceError

        operator = self.operator(launch.type)
        row = self._row.facts if self._row else checking.RowFacts()
        try:
            mismatches = checking.check(golden, operator.bound.kernel.op_def, launch, detail, row)
        except NoReferenceError as error:
            return UNCHECKED + _harmless(str(error))
        except (ValueError, TypeError, AttributeError) as error:  # Such as an odd `tolerance`.
            return UNCHECKED + _harmless(f"opcov cannot use this golden here: {error}")
        for one in mismatches:
            operator.report_values(detail["report"], one.output, one.byte, _harmless(one.message))
        return DIFFER if mismatches else MATCH

    @cached_property
    def _table(self) -> dict[str, Any]:
        """Written by `HostTarget.rows_command`."""
        table = json.loads(Path(os.environ["OPCOV_ROWS"], "rows.json").read_bytes())
        return dict(table, op_defs=list(map(OpDef.model_validate, table["op_defs"])))

    def _start_row(self, number: int) -> str:
        """`+` and the row's launch; `-` if it has its verdict already; nothing after the last."""
        from opcov.goldens.rows import Row

        table, self._values = self._table, ""
        if number > len(table["rows"]):
            return ""
        cells = table["rows"][number - 1]
        launcher.log("OPCOV_PAUSE_LOG", "case")
        _say(f"Test case {number}: {_harmless(cells['testcase_name']).translate(_ROUND)}")
        try:
            self._row = Row(cells, table["op_defs"])
        except ValueError as error:
            return _misfit(error)
        return self._described(self._row)

    def _described(self, row: "Row") -> str:
        from opcov.cases.kernel_rows import MOST_ELEMENTS, REFUSALS

        if row.plans or row.status:
            row.only_tiles = "the row asks for no more"
        elif row.elements > MOST_ELEMENTS:
            row.only_tiles = f"it has more than {MOST_ELEMENTS:,} elements"
        elif "OPCOV_KERNELS" not in os.environ:
            row.only_tiles = "kernels are switched off"
        elif not Path(f"{row.op_def.type}.json").exists():
            row.only_tiles = "the operator has no kernel for this chip"
        try:
            mark = "=" if row.status == REFUSALS["tiling"] else "+"
            return mark + row.describe(self._golden_of(row), self._table["chip"])
        except ValueError as error:
            return _misfit(error)

    def _verdict(self, ending: str) -> str:
        from opcov.cases.kernel_rows import ANY_ENDING, MOST_ELEMENTS, REFUSALS

        row = self._row
        assert row is not None
        if row.status in (ANY_ENDING, REFUSALS.get(ending)):
            return f"[PASS] {_REFUSALS.get(ending, 'the host code returns')}"
        if row.status:
            return f"[FAIL] it should be {row.status}, but {_REFUSALS.get(ending, 'is accepted')}"
        if ending in _REFUSALS and not row.has_own_inputs:
            why = f"{_REFUSALS[ending]} without the inputs that the golden makes"
            return f"[UNVERIFIED] {why}, as {_harmless(row.only_tiles)}"
        if ending == "untiled":
            return "[UNVERIFIED] the kernel did not run: no tiling for this chip ran to its end"
        if ending == "empty":
            return "[PLAN] only tiled, as its outputs are empty"
        if ending == "tiled" and (row.plans or row.elements > MOST_ELEMENTS):
            return f"[PLAN] only tiled, as {row.only_tiles}"
        if row.disagreement:  # Only the golden can tell which of the two is right.
            if self._values == MATCH and not row.refutes_inference:
                return f"[PASS] matches the golden, though {row.disagreement}"
            return f"[FAIL] {row.disagreement}"
        if ending == "tiled":
            return f"[UNVERIFIED] the kernel did not run: {_harmless(row.only_tiles)}"
        if ending != "launched":
            return f"[FAIL] {_REFUSALS.get(ending, ending)}"
        if not self._values:
            return "[UNVERIFIED] the kernel did not run to its end"
        # As a generated test says it. A finding or the golden's word takes its place.
        return "[PASS] matches the golden" if self._values == MATCH else f"[UNVERIFIED] {_NONE}"


_NONE = "no reference checks the values"
_ROUND = str.maketrans("[]【】", "()()")


def _misfit(error: ValueError) -> str:
    _say(f"  [FAIL] the row does not fit the OpDef: {_harmless(str(error))}")
    return "-"


def _harmless(text: str) -> str:
    """Users' text, on one line, in which nothing reads as a verdict."""
    return re.sub(r"[\[【](?= *[^\W\d])", "(", " ".join(text.split()))[:_REASON_CHARACTERS]


def _say(line: str) -> None:
    os.write(sys.stdout.fileno(), f"{line}\n".encode(errors="replace"))


if __name__ == "__main__":
    Server().serve()

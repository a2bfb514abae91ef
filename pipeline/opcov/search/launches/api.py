"""The launches that an operator's handwritten API makes. Only these are valid for its kernel."""

import contextlib
import json
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from opcov.api.dtypes import dtype_name
from opcov.cases.importers.foreign import to_case
from opcov.cases.importers.ttk_calls import ttk_row
from opcov.precision import formats
from opcov.search.candidates import Candidate
from opcov.search.cover import price_of
from opcov.search.engine import ApiEngine, Observed
from opcov.search.launches.codec import LaunchEngine
from opcov.search.launches.model import Launch, Operand, Side
from opcov.search.launches.seeds import completed
from opcov.support import tables

_TRACED_CALLS = 400


class ApiLaunches:
    def __init__(self, api: ApiEngine, launcher: LaunchEngine, pool: Sequence[Observed]) -> None:
        """`pool` has the calls that the search of the API kept."""
        self._api, self._launcher = api, launcher
        self._made: dict[Hashable, bool] = {}
        """Whether one was ever the first launch of its call."""
        self._types: set[str] = set()
        self._asked: set[Candidate] = set()
        accepted = sorted((x for x in pool if x.status == 0 and not x.oddity), key=price_of)
        self._accepts = bool(accepted)
        step = len(accepted) // _TRACED_CALLS + 1
        self.seeds = self._trace([one.candidate for one in accepted[::step]])

    def guards(self, op_type: str) -> bool:
        """False if the API does its work with other operators, so that only graphs launch this."""
        return op_type in self._types or not self._accepts

    def ask_for(self, launches: Sequence[Observed]) -> None:
        """Tries the calls that look like these launches."""
        wanted = [x for x in launches if x.candidate not in self._asked and not self.makes(x)]
        self._asked.update(one.candidate for one in wanted)
        self._trace([call for one in wanted for call in self._calls_like(one)])

    def makes(self, observed: Observed) -> bool:
        return self._identity(observed) in self._made

    def starts_with(self, observed: Observed) -> bool:
        """Then nothing can have prepared its outputs."""
        return self._made.get(self._identity(observed), False)

    def crashes_with(self, observed: Observed) -> bool:
        calls = list(self._calls_like(observed))
        return any(one.crash for one in self._api.replay(calls, "alone"))

    def _identity(self, observed: Observed) -> Hashable:
        """All that a kernel is told. An API is free to reshape a tensor."""
        tensors = self._launcher.launch(observed).tensors
        return observed.variant, observed.tiling_digest, *((t.count, t.values) for t in tensors)

    def _calls_like(self, observed: Observed) -> Iterator[Candidate]:
        row, codec = self._launcher.launch(observed).row(), self._api.codec
        for name in codec.names:
            with contextlib.suppress(ValueError):
                named = ttk_row(tables.Row(0, row | {"api_name": name}))
                yield from codec.encode_all([to_case(codec.description, named, plan=True).case])

    def _trace(self, calls: Sequence[Candidate]) -> list[Observed]:
        trace = self._api.folder / "trace"
        trace.write_bytes(b"")
        self._api.replay(calls, "in_sequence", switches={"OPCOV_HOST_TRACE": str(trace)})
        traced = []
        for line in trace.read_bytes().splitlines():
            for place, record in enumerate(json.loads(line)["launches"]):
                self._types.add(record["type"])
                if record["route"] == "aicore" and (candidate := self._candidate(record)):
                    traced.append((candidate, place == 0))
        first = {candidate for candidate, starts in traced if starts}
        distinct = list(dict.fromkeys(candidate for candidate, _ in traced))
        replayed = self._launcher.replay(distinct)
        for candidate, observed in zip(distinct, replayed, strict=True):
            if observed.variant:
                identity = self._identity(observed)
                self._made[identity] = self._made.get(identity, False) or candidate in first
        return replayed

    def _candidate(self, record: dict[str, Any]) -> Candidate | None:
        codec = self._launcher.codec
        op_def = next((one for one in codec.op_defs if one.type == record["type"]), None)
        if op_def is None:
            return None
        try:
            inputs = _side(record["inputs"], len(op_def.inputs))
            outputs = _side(record["outputs"], len(op_def.outputs))
        except (ValueError, TypeError):  # A dtype that rows, or NumPy, do not have.
            return None
        return codec.encode(
            Launch(op_def, inputs, outputs, completed(op_def, record["attributes"]))
        )


def _side(records: list[Any], count: int) -> Side:
    groups = (one if isinstance(one, list) else [one] if one else [] for one in records)
    return (*(tuple(map(_operand, group)) for group in groups), *[()] * count)[:count]


def _operand(record: dict[str, Any]) -> Operand:
    dtype, values = dtype_name(record["dtype"]), None
    if "data" in record:
        values = tuple(np.frombuffer(bytes.fromhex(record["data"]), formats.named(dtype)).tolist())
    return Operand(dtype, tuple(record["storage_shape"]), record["format"], values)

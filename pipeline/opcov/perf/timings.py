"""Device time per call, and the verdict against a baseline."""

import math
import statistics
from collections.abc import Callable, Hashable, Sequence

from opcov.api.dtypes import DTYPES, dtype_name
from opcov.api.fields import broadcast
from opcov.perf.calls import Call, kernel_of, owner_of
from opcov.perf.msprof import Shape, Tensors
from opcov.support import storage
from opcov.support.errors import OpcovError
from opcov.support.iterables import by_key

DEFAULT_GATE = 95.0


class Timing(storage.Model):
    """The calls of one API with the same kernels, shapes and types."""

    name: str
    kernels: tuple[str, ...]
    inputs: tuple[Shape, ...]
    """Of the first launch."""
    outputs: tuple[Shape, ...]
    """Of the last launch."""
    dtypes: tuple[str, ...]
    calls: int
    median_us: float
    min_us: float
    max_us: float
    elements_per_second: float | None
    bytes_per_second: float | None
    megahertz: tuple[float, ...] = ()
    """The clock speeds that its launches ran at, where the profile records them."""
    operands: tuple[Shape, ...] = ()
    """Each shape that any of its launches reads."""

    @property
    def total_us(self) -> float:
        return self.calls * self.median_us

    @property
    def label(self) -> str:
        shapes = self.inputs if len(self.kernels) == 1 and self.inputs else self.outputs
        sizes = " ".join(f"[{','.join(map(str, shape))}]" for shape in shapes)
        return " ".join(filter(None, (self.name, sizes, ";".join(self.dtypes))))


class Comparison(storage.Model):
    name: str
    measured: Timing
    baseline: Timing
    speedup: float
    passed: bool


def name_of(call: Call) -> str:
    return "+".join(dict.fromkeys(map(owner_of, call)))


def summarise(calls: Sequence[Call]) -> list[Timing]:
    """Calls with a row that cannot be read are left out."""
    alike = by_key(
        (tuple((launch.name, launch.inputs, launch.outputs) for launch in call), call)
        for call in calls
        if not any(launch.flaw for launch in call)
    )
    return [_timing(group) for group in alike.values()]


def _timing(calls: list[Call]) -> Timing:
    first, last = calls[0][0], calls[0][-1]
    times = [math.fsum(launch.microseconds for launch in call) for call in calls]
    median = statistics.median(times)
    elements = max(map(math.prod, last.outputs.shapes or first.inputs.shapes), default=0)
    # Between the launches of one call, the traffic says nothing about the operator.
    moved = [_bytes(first.inputs), _bytes(first.outputs)] if first is last else [0]
    return Timing(
        name=name_of(calls[0]),
        kernels=tuple(map(kernel_of, calls[0])),
        inputs=first.inputs.shapes,
        outputs=last.outputs.shapes,
        dtypes=last.outputs.dtypes or first.inputs.dtypes[:1],
        calls=len(calls),
        median_us=median,
        min_us=min(times),
        max_us=max(times),
        elements_per_second=elements / median * 1e6 if elements else None,
        bytes_per_second=sum(moved) / median * 1e6 if all(moved) else None,
        operands=tuple(sorted({shape for launch in calls[0] for shape in launch.inputs.shapes})),
        megahertz=tuple(sorted({one.megahertz for call in calls for one in call if one.megahertz})),
    )


def _bytes(tensors: Tensors) -> float:
    """0 if a shape or a type is not known."""
    try:
        sizes = [DTYPES[dtype_name(dtype)].size for dtype in tensors.dtypes]
        return sum(math.prod(s) * size for s, size in zip(tensors.shapes, sizes, strict=True))
    except (ValueError, KeyError):
        return 0


def pair(
    measured: Sequence[Timing], baseline: Sequence[Timing], gate: float, *, by_name: bool = True
) -> tuple[list[Comparison], list[Timing], list[Timing]]:
    """The cases found in both files, then what is left of each."""
    ours, theirs = dict(enumerate(measured)), dict(enumerate(baseline))
    pairs: dict[int, Timing] = {}
    for key in _KEYS:
        offered = _grouped(theirs, key, by_name)
        for value, wanting in _grouped(ours, key, by_name).items():
            matching = offered.get(value, [])
            if len(wanting) == len(matching) == 1 and _agree(ours[wanting[0]], theirs[matching[0]]):
                del ours[wanting[0]]
                pairs[wanting[0]] = theirs.pop(matching[0])
            elif matching and key in (_operands, _output):
                _refuse_ambiguous([ours[i] for i in wanting], [theirs[i] for i in matching], key)
    cases = [_compared(measured[index], pairs[index], gate) for index in sorted(pairs)]
    return cases, list(ours.values()), list(theirs.values())


def _output(timing: Timing) -> Hashable:
    return timing.outputs, timing.dtypes


def _operands(timing: Timing) -> Hashable:
    """A chain reads the same operands as its fused kernel, in any order, and their broadcast."""
    result = timing.outputs[0] if timing.outputs else broadcast(timing.operands)
    return frozenset(timing.operands) - {result}, result, _output(timing)


# From the closest likeness to the loosest. A chain of kernels shares only its output with
# the one kernel that replaces it, and some profiles record no shapes at all.
_KEYS: tuple[Callable[[Timing], Hashable], ...] = (
    lambda timing: (timing.kernels, timing.inputs, _output(timing)),
    lambda timing: (timing.inputs, _output(timing)),
    _operands,
    lambda timing: (timing.inputs[:1], _output(timing)),
    _output,
    lambda timing: None,
)


def _grouped(
    timings: dict[int, Timing], key: Callable[[Timing], Hashable], by_name: bool
) -> dict[Hashable, list[int]]:
    return by_key(((by_name and one.name.lower(), key(one)), i) for i, one in timings.items())


def _agree(first: Timing, second: Timing) -> bool:
    """Nothing that both files record tells the two apart."""
    facts: list[tuple[object, object]] = [
        (first.outputs, second.outputs),
        (first.dtypes, second.dtypes),
    ]
    if first.kernels == second.kernels:
        facts.append((first.inputs, second.inputs))
    elif not (first.outputs and second.outputs) and _operands(first) != _operands(second):
        facts.append((first.inputs[:1], second.inputs[:1]))
        facts.append((broadcast(first.operands), broadcast(second.operands)))
    return all(one == other for one, other in facts if one and other)


def _refuse_ambiguous(
    wanting: list[Timing], offered: list[Timing], key: Callable[[Timing], Hashable]
) -> None:
    first = wanting[0]
    # A chain's first launch need not read the first operand, so their order says nothing.
    is_chain = len(first.kernels) != len(offered[0].kernels)
    shared = first.outputs if key is _output else is_chain and first.operands
    if shared and len(wanting) + len(offered) > 2:
        raise OpcovError(
            f"{len(wanting)} measured and {len(offered)} baseline case(s) have the output of "
            f"{first.label}, and their inputs do not say which belong together.",
            "Profile these cases in separate files.",
        )


def _compared(measured: Timing, baseline: Timing, gate: float) -> Comparison:
    speedup = baseline.median_us / measured.median_us
    passed = speedup * 100 >= gate or math.isclose(speedup * 100, gate)
    return Comparison(
        name=measured.label, measured=measured, baseline=baseline, speedup=speedup, passed=passed
    )

"""Making cases smaller while they still do what they were picked for."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence

from opcov.cases.model import Argument, Case, Tensor
from opcov.search.engine import Engine, Manner, Observed

Holds = Callable[[Observed], bool]
_MAX_ROUNDS = 60


def elements(case: Case) -> int:
    return max((tensor.count for tensor in case.tensors.values()), default=0)


def bulk(case: Case) -> tuple[int, ...]:
    """Orders cases from simple to cumbersome."""
    tensors = case.tensors.values()
    views = sum((t.strides is not None) + bool(t.offset) + (t.format != "ND") for t in tensors)
    sizes = [size for tensor in tensors for size in tensor.shape]
    return views, sum(tensor.count for tensor in tensors), len(sizes), sum(sizes)


def shrink(
    engine: Engine,
    jobs: Sequence[tuple[Observed, Holds]],
    *,
    floor: int = 0,
    manner: Manner = Manner.STEADY,
) -> list[Observed]:
    """Each round tries variants of every case, none of which has under `floor` elements."""
    best = [observed for observed, _ in jobs]
    active = set(range(len(jobs)))
    for _ in range(_MAX_ROUNDS):
        tries = [
            (job, variant)
            for job in sorted(active)
            for variant in _smaller(engine, best[job].case, floor)
        ]
        if not tries:
            break
        active = set()
        replayed = engine.replay([variant for _, variant in tries], manner)
        for (job, _), observed in zip(tries, replayed, strict=True):
            if job not in active and jobs[job][1](observed):
                best[job] = observed
                active.add(job)
    return best


def _smaller(engine: Engine, case: Case, floor: int) -> list[Case]:
    """The smallest first."""
    axis = engine.wire.description.apis[case.api].rules.axis
    least, present = min(floor, elements(case)), bulk(case)
    variants = [
        dataclasses.replace(case, args={**case.args, **changes})
        for changes in _changes(case, axis[0] if axis else None)
    ]
    kept = [
        variant for variant in variants if bulk(variant) < present and elements(variant) >= least
    ]
    return [engine.wire.settle(variant) for variant in sorted(kept, key=bulk)]


def _changes(case: Case, axis_name: str | None) -> Iterator[dict[str, Argument]]:
    tensors = case.tensors
    for name, tensor in tensors.items():
        yield {name: dataclasses.replace(tensor, strides=None, offset=0)}
        yield {name: dataclasses.replace(tensor, format="ND")}
    # Axes count from the last, as in broadcasting, and change in every tensor that shares them.
    axes = {(axis, t.shape[axis]) for t in tensors.values() for axis in range(-len(t.shape), 0)}
    for axis, size in sorted(axes):
        sharing = {
            n: t for n, t in tensors.items() if len(t.shape) >= -axis and t.shape[axis] == size
        }
        lower = {1, 2, size // 16, size - 1, *(size - (size >> shift) for shift in (1, 2, 4, 6, 8))}
        for new in sorted(new for new in lower if 0 < new < size):
            yield {name: _resized(tensor, axis, new) for name, tensor in sharing.items()}
    for axis in sorted({axis for axis, _ in axes}):
        fewer: dict[str, Argument] = {
            name: _resized(tensor, axis, None)
            for name, tensor in tensors.items()
            if len(tensor.shape) >= -axis
        }
        yield fewer
        if axis_name and isinstance(index := case.args[axis_name], int) and index:
            yield {**fewer, axis_name: index - 1 if index > 0 else index + 1}


def _resized(tensor: Tensor, axis: int, size: int | None) -> Tensor:
    """A size of None removes the axis."""
    shape, strides = list(tensor.shape), list(tensor.strides or ())
    if size is None:
        del shape[axis]
        del strides[axis : axis + 1 or None]
    else:
        shape[axis] = size
    return dataclasses.replace(tensor, shape=tuple(shape), strides=tuple(strides) or None)

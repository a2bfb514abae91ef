"""Shapes that an output may have, for a case whose file gives none."""

import itertools
import math
from collections.abc import Iterator

from opcov.api.description import Api
from opcov.api.fields import Shape
from opcov.cases.model import Case, Tensor

_MAX_ELEMENTS = 2**28


def other_shapes(api: Api, case: Case) -> list[Shape]:
    """The usual relations between arguments and a result. The program tries them in turn."""
    inputs = [
        tensor.shape
        for label, tensor in case.all_tensors.items()
        if label.partition("[")[0] not in api.named("output", "output_list")
    ]
    numbers = [
        tuple(n for n in (given if isinstance(given, tuple) else [given]) if isinstance(n, int))
        for given in map(case.args.get, api.named("int", "int_array"))
    ]
    shapes = [*inputs, *numbers]
    if inputs:
        shapes += [shape for given in numbers for shape in _related(inputs, given)]
        shapes += [(math.prod(inputs[0]),), inputs[0] + inputs[-1], inputs[0][1:2]]
    output = case.args[api.output]
    return [
        shape
        for shape in dict.fromkeys([*shapes, (), (1,)])
        if min(shape, default=0) >= 0 and math.prod(shape) <= _MAX_ELEMENTS
        if not (isinstance(output, Tensor) and shape == output.shape)
    ]


def _related(inputs: list[Shape], numbers: tuple[int, ...]) -> Iterator[Shape]:
    shape, rank = inputs[0], len(inputs[0])
    if all(-rank <= number < rank for number in numbers):
        axes = [number % rank for number in numbers]
        if len(axes) == 1 and all(len(other) == rank for other in inputs):
            (axis,) = axes
            yield (*shape[:axis], sum(other[axis] for other in inputs), *shape[axis + 1 :])
        yield tuple(size for axis, size in enumerate(shape) if axis not in axes)
        yield tuple(1 if axis in axes else size for axis, size in enumerate(shape))
        yield tuple(shape[axis] for axis in axes)
    if len(numbers) == 1 and -rank - 1 <= numbers[0] <= rank:
        place = numbers[0] % (rank + 1)
        yield (*shape[:place], len(inputs), *shape[place:])
        yield (math.prod(shape[:place]), math.prod(shape[place:]))
    yield shape + numbers
    factors = itertools.zip_longest(reversed(shape), reversed(numbers), fillvalue=1)
    yield tuple(size * factor for size, factor in factors)[::-1]
    margins = [*map(sum, zip(numbers[::2], numbers[1::2], strict=False)), *[0] * rank]
    yield tuple(size + margin for size, margin in zip(shape[::-1], margins, strict=False))[::-1]

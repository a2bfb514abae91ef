"""The outputs that a call may have, for a case whose file gives none.

These are the usual relations of tensor libraries, and go by the parameters' names.
"""

import contextlib
import dataclasses
import itertools
import math
import re
from collections.abc import Iterator, Sequence

from opcov.api.description import Api
from opcov.api.fields import Shape, broadcast
from opcov.cases.model import Argument, Case, Tensor

_MAX_ELEMENTS = 2**28
_INDICES = re.compile(r"indices|index|argmax|idx")
_STATISTICS = re.compile(r"mean|rstd|invstd|var(iance)?(_out)?$")


def with_likely_outputs(api: Api, case: Case, names: Sequence[str]) -> Case:
    """A gradient is like its input, and any other output has the first shape that is likely."""
    call, args = _Call(api, case), dict(case.args)
    for name in names:
        output = args[name]
        if not isinstance(output, Tensor):
            continue
        if source := call.gradient_of(name):
            output = dataclasses.replace(output, shape=source.shape, dtype=source.dtype)
        else:
            likely = itertools.chain(
                call.statistics() if _STATISTICS.search(name) else (), call.likely()
            )
            shape = next(filter(_is_possible, likely), output.shape)
            dtype = "int64" if _INDICES.search(name) else output.dtype
            output = dataclasses.replace(output, shape=shape, dtype=dtype)
        args[name] = output
    return dataclasses.replace(case, args=args)


def other_shapes(api: Api, case: Case) -> list[Shape]:
    """What the program tries if the API refuses the outputs."""
    call = _Call(api, case)
    shapes = [*call.likely(), *call.shapes, *call.numbers.values()]
    if call.shapes:
        first, last = call.shapes[0], call.shapes[-1]
        shapes += [
            shape for given in call.numbers.values() for shape in _related(call.shapes, given)
        ]
        shapes += [*call.statistics(), (math.prod(first),), first + last, first[1:2], first[:1]]
        shapes += [first[:-1], (*first[:-1], 1), last + first[1:], last + first[-1:], first[:2]]
        shapes += [(*first[:-1], size) for n in first[-1:] for size in (n // 2, n * 2)]
    return list(filter(_is_possible, dict.fromkeys([*shapes, (), (1,)])))


def _is_possible(shape: Shape) -> bool:
    return min(shape, default=0) >= 0 and math.prod(shape) <= _MAX_ELEMENTS


class _Call:
    def __init__(self, api: Api, case: Case) -> None:
        outputs = api.named("output", "output_list")
        self.tensors = {
            label: tensor
            for label, tensor in case.all_tensors.items()
            if label.partition("[")[0] not in outputs
        }
        self.shapes = [tensor.shape for tensor in self.tensors.values()]
        self.numbers = {
            name: _whole(case.args[name]) for name in api.named("int", "int_array", "bool")
        }
        self._scales = [case.args[name] for name in api.named("float_array")]
        self._api = case.api

    def gradient_of(self, output: str) -> Tensor | None:
        stem = re.sub(r"^grad_|_grad$|^d(?=[a-z]+$)", "", output.removesuffix("_out"))
        is_backward = bool(re.search("Backward|Grad", self._api))
        if not is_backward or self._get("input_size", "input_shape"):
            return None
        names = [stem, *(("self", "input", "x") if stem in ("input", "out", "output") else ())]
        return next((self.tensors[name] for name in names if name in self.tensors), None)

    def statistics(self) -> Iterator[Shape]:
        """Of a normalisation over the last axes."""
        weight = self.tensors.get("gamma")
        if count := len(self._get("normalized_shape") or (weight.shape if weight else ())):
            yield self.shapes[0][:-count] + (1,) * count

    def likely(self) -> Iterator[Shape]:
        """Those for which the call has a telling parameter."""
        if not self.shapes:
            return
        for relation in (self._stated, self._windows, self._sampled, self._product, self._reduced):
            # A case may hold any numbers, for which a relation has no result.
            with contextlib.suppress(ArithmeticError, IndexError, ValueError):
                yield from list(relation(self.shapes[0]))

    def _get(self, *names: str) -> Shape:
        return next((self.numbers[name] for name in names if name in self.numbers), ())

    def _stated(self, shape: Shape) -> Iterator[Shape]:
        if stated := self._get("input_size", "input_shape"):
            yield stated
        if size := self._get("output_size"):
            yield shape[: -len(size)] + size
            yield shape[:-1] + size
        for scales in self._scales:
            if isinstance(scales, tuple) and len(scales) == len(shape):
                factors = (factor for factor in scales if isinstance(factor, float))
                yield tuple(int(n * factor) for n, factor in zip(shape, factors, strict=True))

    def _windows(self, shape: Shape) -> Iterator[Shape]:
        """Convolution and pooling."""
        weight = self.tensors.get("weight")
        kernel = weight.shape[2:] if weight else self._get("kernel_size", "ksize")
        if not kernel or not self.numbers.keys() & {"stride", "strides"}:
            return
        rank = next(map(int, re.findall(r"(\d)[dD]", self._api)), len(kernel))

        def each(usual: Shape, *names: str) -> Shape:
            given = self._get(*names) or usual
            return given * rank if len(given) == 1 else given

        kernel, padding = each(kernel), each((0,), "padding", "paddings", "pads")
        stride, dilation = each(kernel, "stride", "strides"), each((1,), "dilation")
        more, transposed = each((0,), "output_padding"), any(self._get("transposed"))
        sizes = []
        for axis, size in enumerate(shape[-rank:]):
            reach = dilation[axis] * (kernel[axis] - 1) + 1
            both = (
                sum(padding[2 * axis : 2 * axis + 2]) if len(padding) > rank else 2 * padding[axis]
            )
            if transposed:
                sizes.append((size - 1) * stride[axis] - both + reach + more[axis])
            elif any(self._get("ceil_mode")):
                steps = -(-(size + both - reach) // stride[axis])
                sizes.append(steps + (steps * stride[axis] < size + both // 2))
            else:
                sizes.append((size + both - reach) // stride[axis] + 1)
        leading = shape[:-rank]
        if weight:
            groups = math.prod(self._get("groups"))
            leading = (*leading[:-1], weight.shape[1] * groups if transposed else weight.shape[0])
        yield (*leading, *sizes)

    def _sampled(self, shape: Shape) -> Iterator[Shape]:
        """At the points of a grid, in regions, or at indices."""
        if grid := self.tensors.get("grid"):
            yield shape[:2] + grid.shape[1:-1]
            yield grid.shape[:-1] + shape[-1:]
        height = self._get("output_height", "pooled_height")
        if height and len(self.shapes) > 1:
            yield (self.shapes[1][0], shape[1], *height, *self._get("output_width", "pooled_width"))
        indices = self.tensors.get("indices") or self.tensors.get("index")
        if indices and len(self.shapes) == 2:
            (axis,) = self._get("dim", "axis") or (0,)
            axis %= len(shape)
            batch = sum(self._get("batch_dims"))
            yield shape[:axis] + indices.shape[batch:] + shape[axis + 1 :]

    def _product(self, shape: Shape) -> Iterator[Shape]:
        if not re.search("(?i)mat_?mul|mm|mv", self._api):
            return
        left, right = self.shapes[1:3] if self._api.startswith("aclnnAdd") else self.shapes[:2]
        if any(self._get("transpose_x1", "trans_a")):
            left = (*left[:-2], left[-1], left[-2])
        batch = broadcast([left[:-2], right[:-2]]) or ()
        columns = [right[-1:], right[-2:-1]] if len(right) > 1 else [()]
        for last in columns[:: -1 if any(self._get("transpose_x2", "trans_b")) else 1]:
            yield batch + left[-2:-1] + last

    def _reduced(self, shape: Shape) -> Iterator[Shape]:
        if keep := self._get("keep_dim", "keepdim", "keep_dims", "keepdims"):
            axes = self._get("dim", "dims", "axis", "axes")
            gone = {axis % max(len(shape), 1) for axis in axes} or set(range(len(shape)))
            sizes = (None if place in gone else size for place, size in enumerate(shape))
            yield tuple(
                1 if size is None else size for size in sizes if size is not None or keep[0]
            )


def _whole(argument: Argument) -> Shape:
    given = argument if isinstance(argument, tuple) else (argument,)
    return tuple(int(number) for number in given if isinstance(number, int))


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

"""From a kernel row to a launch. kit/rows/src/main.cpp reads what `Row.describe` writes."""

import math
import re
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from opcov.api.description import api_key
from opcov.api.dtypes import ALL_DTYPES
from opcov.api.patterns import Pattern
from opcov.cases.importers import ttk
from opcov.cases.importers.ttk import TtkTensor
from opcov.cases.kernel_rows import expectation, sizes_of
from opcov.goldens import worker
from opcov.goldens.checking import SCALAR_INPUT, RowFacts, each, golden_facts, stored_form, typed
from opcov.goldens.golden import Golden, NoReferenceError
from opcov.precision import formats
from opcov.precision.formats import Array, DType
from opcov.targets.host.kernels.launcher import LaunchRecord, TensorRecord, TilingRecord
from opcov.targets.host.op_def import OpDef, Operand

_MOST_FOR_TILING = 1 << 16
"""A row that only tiles gives no values to a larger input."""
_BLOCKED = re.compile("FRACTAL|C0")
"""Shape inference gives a shape before it is cut into blocks, which such a row does not say."""


class Row:
    """A ValueError says why it does not fit the OpDef."""

    def __init__(self, cells: Mapping[str, str], op_defs: Sequence[OpDef]) -> None:
        row = ttk.read_row(cells)
        assert isinstance(row, ttk.KernelRow)
        named = [one for one in op_defs if api_key(one.type) == api_key(cells.get("op_name", ""))]
        if not named and len(op_defs) != 1:
            raise ValueError(f"the operator has no OpDef for {cells.get('op_name')}")
        self.op_def = op_def = (named or op_defs)[0]
        self.elements = sum(sizes_of(row))
        self.status, self.plans = expectation(cells)
        self.only_tiles = ""
        """Why its kernel is not launched."""
        self.has_own_inputs = True
        """False if the golden would have replaced its random inputs."""
        self.disagreement = ""
        """How shape inference differs from the row."""
        self.refutes_inference = False
        """Whether the golden is then on the row's side."""
        self._row = row
        self.inputs = _fitted(row.inputs, op_def.inputs, "input")
        self.outputs = each(_fitted(row.outputs, op_def.outputs, "output"), self._with_shape)
        spelt = {one.name.lower(): one.name for one in op_def.attributes}
        spelt |= {one.name.lower(): one.name for one in op_def.inputs}
        spelt |= {one.name: one.name for one in op_def.attributes}
        given = {
            spelt.get(name) or spelt.get(name.lower(), name): _plain(value)
            for name, value in row.attributes.items()
        }
        self._constants = {
            one.name: given.pop(one.name) for one in op_def.inputs if one.name in given
        }
        for place, one in enumerate(op_def.inputs):
            if (
                one.name in self._constants
                and not self.status
                and isinstance(self.inputs[place], TtkTensor)
            ):
                self.inputs[place] = _as_constant(self.inputs[place], one)
        # Generated Python signatures give some names this ending, and rows follow them.
        plain = {name.removesuffix("_in__"): value for name, value in given.items()}
        lists = [one for one in self.inputs if isinstance(one, list)]
        if len(lists) == 1:  # A graph's builder sets it, and ttk has no need to.
            plain.setdefault("N", len(lists[0]))
        self.attributes = [_attribute(one, plain) for one in op_def.attributes]
        declared = zip(op_def.attributes, self.attributes, strict=True)
        given |= {one.name: value for one, value in declared if given.get(one.name) is not None}
        self.facts = RowFacts(
            cells["testcase_name"],
            {name: value for name, value in given.items() if not name.startswith(("!", "#", "@"))},
            row.tolerances,
            each(self.inputs, lambda one: (one.values.numbers * 2)[:2]),
            cells,
        )

    def reshape(
        self, inferred: Sequence[Sequence[int] | None], golden: Golden | None, chip: str
    ) -> None:
        """ttk never looks at the size that a row gives an output, so it is often out of date."""
        outputs, sizes = worker.flat(self.outputs), self._sizes_by(golden, chip)
        present = (place for place, one in enumerate(outputs) if one)
        for place, shape in zip(present, inferred, strict=True):
            given = outputs[place]
            if shape is None or _BLOCKED.search(given.ori_format or given.format):
                continue
            ours, theirs = f"shape inference gives {list(shape)}", list(_origin_shape(given))
            if sizes.get(place) == math.prod(given.shape):
                # With the inferred size, the kernel would get the blame.
                self.disagreement = f"{ours}, but the row and the golden have {theirs}"
                self.refutes_inference = True
                continue
            if not self.refutes_inference:
                self.disagreement = f"{ours}, and the row says {theirs}"
            self.elements += math.prod(shape) - math.prod(given.shape)
            outputs[place] = replace(given, shape=tuple(shape), ori_shape=None)
        self.outputs = worker.nested_like(self.outputs, outputs)

    def _sizes_by(self, golden: Golden | None, chip: str) -> dict[int, int | None]:
        """Of the outputs, by their place. Empty if it gives no answer."""
        if golden is None or self.only_tiles:
            return {}
        try:
            inputs = {"inputs": self._stored_inputs(golden, chip)}
            facts = golden_facts(self.op_def, self._record(chip), self.facts)
            return dict(enumerate(golden.ask("sizes", facts | inputs)["sizes"]))
        except NoReferenceError:
            return {}

    def describe(self, golden: Golden | None, chip: str) -> str:
        """Also puts the inputs into the dump."""
        try:
            stored = self._stored_inputs(golden, chip)
        except NoReferenceError as error:
            self.only_tiles, self.has_own_inputs = self.only_tiles or str(error), False
            stored = self._stored_inputs(None, chip)
        words: list[Any] = [self.op_def.type, int(not self.only_tiles), len(self.inputs)]
        for place, (operand, values) in enumerate(zip(self.inputs, stored, strict=True)):
            words += [int(self._is_on_host(place)), *_operand(operand, values)]
        words.append(len(self.outputs))
        for place, operand in enumerate(self.outputs):
            words += [self._overwritten(place), *_operand(operand, each([operand], _nothing)[0])]
        words.append(len(self.attributes))
        for declared_attribute, value in zip(self.op_def.attributes, self.attributes, strict=True):
            words += [declared_attribute.type, *_words(value)]
        return " ".join(map(str, words))

    def host_values(self) -> list[list[Any] | None]:
        """For each input tensor that is present, its values if host code may read them."""
        wanted = [one if self._is_on_host(place) else None for place, one in enumerate(self.inputs)]
        found: list[list[Any] | None] = []
        for operand, arrays in zip(self.inputs, self._drawn(wanted), strict=True):
            tensors = worker.flat(operand)
            pairs = zip(tensors, worker.flat(arrays) * len(tensors), strict=False)
            found += (None if made is None else made.ravel().tolist() for one, made in pairs if one)
        return found

    def _is_on_host(self, place: int) -> bool:
        declared = self.op_def.inputs[place]
        constant = place in self._row.constant_inputs or declared.name in self._constants
        # An output can share only device memory.
        shared = place in map(self._overwritten, range(len(self.outputs)))
        return (constant and not shared) or declared.value_dependent

    def _overwritten(self, output: int) -> int:
        """The input whose memory an output has, or -1."""
        listed = self._row.in_place
        if len(listed) == len(self.outputs) and 0 <= listed[output] < len(self.inputs):
            return listed[output]
        names = [one.name for one in self.op_def.inputs]
        name = self.op_def.outputs[output].name
        return names.index(name) if name in names else -1

    def _with_shape(self, output: TtkTensor) -> TtkTensor:
        if output.shape is not None:
            return output
        shapes = [one.shape for one in worker.flat(self.inputs) if one]
        return replace(output, shape=np.broadcast_shapes(*shapes))

    def _drawn(self, inputs: list[Any]) -> list[Any]:
        draws = np.random.default_rng(zlib.crc32(self.facts.name.encode(errors="replace")))

        def values(tensor: TtkTensor) -> Array | None:
            if self.only_tiles and math.prod(tensor.shape or ()) > _MOST_FOR_TILING:
                return None
            try:
                form = stored_form(tensor.dtype, tensor.shape or SCALAR_INPUT)
            except NoReferenceError:
                size = math.prod(tensor.shape or ()) * ALL_DTYPES[tensor.dtype].size
                return draws.integers(0, 256, size, np.uint8)
            assert tensor.values
            return drawn(tensor.values, formats.named(form["dtype"]), form["shape"], draws)

        arrays: list[Any] = each(inputs, values)
        for declared, given in zip(self.op_def.inputs, arrays, strict=True):
            if declared.name in self._constants:
                _assign(declared.name, given, self._constants[declared.name])
        return arrays

    def _stored_inputs(self, golden: Golden | None, chip: str) -> list[Any]:
        arrays = self._drawn(self.inputs)
        stored: list[Any] = worker.store(arrays)
        if not (golden and golden.makes_inputs):
            return stored
        if self.only_tiles:
            self.has_own_inputs = False
            return stored
        facts = golden_facts(self.op_def, self._record(chip), self.facts)
        made = worker.flat(worker.load(golden.ask("inputs", facts | {"inputs": stored})["inputs"]))
        tensors, before = worker.flat(self.inputs), worker.flat(arrays)
        for place, (new, old) in enumerate(zip(made, before, strict=True)):
            if new is None or old is None:
                made[place] = tensors[place] = None
            elif new.size == old.size:
                made[place] = new.astype(old.dtype)
            else:
                made[place] = new.astype(old.dtype)
                tensors[place] = replace(tensors[place], shape=new.shape, ori_shape=None)
        self.inputs = worker.nested_like(self.inputs, tensors)
        return list(worker.store(worker.nested_like(arrays, made)))

    def _record(self, chip: str) -> LaunchRecord:
        def tensor(one: TtkTensor) -> TensorRecord:
            return TensorRecord(
                dtype=one.dtype,
                format=one.format,
                origin_format=one.ori_format or one.format,
                shape=_origin_shape(one),
                storage_shape=one.shape or (),
            )

        return LaunchRecord(
            type=self.op_def.type,
            chip=chip,
            inputs=each(self.inputs, tensor),
            outputs=each(self.outputs, tensor),
            attributes=self.attributes,
            tiling=TilingRecord(key=0, blocks=0, data=""),
        )


def drawn(
    pattern: Pattern, dtype: DType, shape: Sequence[int], draws: np.random.Generator
) -> Array:
    """Even over the range. As in ops-test-kit, its ends and its further numbers occur."""
    if dtype.kind == "c":
        real, imaginary = (drawn(pattern, formats.real_type(dtype), shape, draws) for _ in "ri")
        real = real.astype(dtype)
        real.imag = np.nan_to_num(imaginary, nan=0, posinf=0, neginf=0)
        return real
    size = math.prod(shape)
    given: list[Any] = [one.real for one in (*(pattern.numbers * 2)[:2], *pattern.first)]
    values: Array
    if formats.is_integer(dtype):
        kind = ALL_DTYPES[dtype.name]
        given = [0 if math.isnan(x) else int(min(max(x, kind.lowest), kind.highest)) for x in given]
        values = draws.integers(given[0], given[1], size, dtype, endpoint=True)
    elif pattern.kind == "constant":
        values = np.full(size, float(given[0]))
    else:
        largest = min(float(formats.limits(dtype).max), sys.float_info.max / 2)
        given[:2] = low, high = [min(max(end, -largest), largest) for end in given[:2]]
        values = draws.uniform(low, high, size)
        if low < 0 < high and max(-low, high) >= 0.99 * largest:
            # Even draws from a dtype's whole range would all be huge.
            span = math.log2(largest) - math.log2(formats.limits(dtype).smallest_normal)
            values = np.ldexp(values, -draws.integers(0, int(span), size))
    places = draws.choice(size, min(size // 2, len(given) * (1 + size // 256)), replace=False)
    values[places] = np.resize(np.array(given[::-1], values.dtype), places.size)
    return formats.round_to(values, dtype).reshape(shape)


def _fitted(given: Sequence[Any], declared: Sequence[Any], side: str) -> list[Any]:
    """One entry for each of the OpDef's: a tensor, a list of them, or None."""
    operands = [list(one) if isinstance(one, tuple) else one for one in given]
    lists = [place for place, one in enumerate(declared) if one.presence == "dynamic"]
    extra = len(operands) - len(declared)
    if extra > 0 and len(lists) == 1:  # The members of its one list are written side by side.
        members = slice(lists[0], lists[0] + extra + 1)
        operands[members] = [worker.flat(operands[members])]
    if len(operands) > len(declared):
        raise ValueError(f"it has {len(operands)} {side}s, and the OpDef {len(declared)}")
    operands += [None] * (len(declared) - len(operands))
    for place, one in enumerate(declared):
        if place in lists:
            operands[place] = [member for member in worker.flat(operands[place]) if member]
        elif isinstance(operands[place], list):
            raise ValueError(f"it gives a list for the {side} {one.name}")
        elif operands[place] is None and one.presence == "required":
            raise ValueError(f"it leaves out the {side} {one.name}")
    return operands


def _as_constant(tensor: TtkTensor, declared: Operand) -> TtkTensor:
    """Tables often give an axis the dtype of the data. Only its value is meant."""
    tensor = replace(tensor, ori_shape=None)  # They also leave this one out of date.
    indices = [one.lower() for one in declared.dtypes]
    if indices and set(indices) <= {"int32", "int64"} and tensor.dtype not in indices:
        return replace(tensor, dtype=indices[0])
    return tensor


def _plain(value: Any) -> Any:
    """A cell keeps negative numbers, infinities and NaN as text."""
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, str) and (value.startswith("-") or value in ("inf", "nan")):
        for number in (int, float):
            try:
                return number(value)
            except ValueError:
                continue
    return value


def _attribute(declared: Any, given: Mapping[str, Any]) -> Any:
    value = declared.default if given.get(declared.name) is None else given[declared.name]
    if value is None and declared.required:
        raise ValueError(f"it gives no value for the attribute {declared.name}")
    if value is None:
        value = [] if declared.type.startswith("list_") else "" if declared.type == "string" else 0
    try:
        return typed(declared, value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"the attribute {declared.name} is not of type {declared.type}") from None


def _assign(name: str, arrays: Any, value: Any) -> None:
    if isinstance(arrays, list):
        one_each = isinstance(value, list) and len(value) == len(arrays)
        for place, array in enumerate(arrays):
            _assign(name, array, value[place] if one_each else value)
    elif arrays is not None and arrays.size and value is not None:
        try:
            given = np.array(value).astype(arrays.dtype)
            arrays[...] = given.reshape(arrays.shape) if given.size == arrays.size else given
        except (TypeError, ValueError, OverflowError):
            raise ValueError(f"the values of {name} do not fit its shape and dtype") from None


def _nothing(tensor: TtkTensor) -> None:
    return None


def _origin_shape(tensor: TtkTensor) -> tuple[int, ...]:
    return tensor.shape or () if tensor.ori_shape is None else tensor.ori_shape


def _operand(operand: Any, stored: Any) -> Iterator[Any]:
    pairs = zip(worker.flat(operand), worker.flat(stored), strict=True)
    present = [(tensor, values) for tensor, values in pairs if tensor]
    yield from (int(isinstance(operand, list)), len(present))
    for tensor, values in present:
        yield from (
            ALL_DTYPES[tensor.dtype].code,
            tensor.format,
            tensor.ori_format or tensor.format,
        )
        yield from (*_words(list(tensor.shape)), *_words(list(_origin_shape(tensor))))
        yield values["at"] if values else -1


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        yield str(len(value))
        yield from (word for one in value for word in _words(one))
    elif isinstance(value, str):
        yield from _words(list(value.encode(errors="replace")))
    else:
        yield repr(value) if isinstance(value, float) else str(int(value))

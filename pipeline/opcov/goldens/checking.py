"""Holding the outputs of one launch to what the golden gives for its inputs."""

import math
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from opcov.api.dtypes import DTYPES, dtype_name
from opcov.api.tolerances import Tolerance
from opcov.goldens import worker
from opcov.goldens.golden import Golden, NoReferenceError
from opcov.precision import formats, policies
from opcov.precision.blocks import Block
from opcov.precision.comparison import Comparison, compare
from opcov.precision.formats import Array, DType
from opcov.precision.policies import Policy
from opcov.targets.host.kernels.launcher import LaunchRecord, TensorRecord
from opcov.targets.host.op_def import Attribute, OpDef, Operand
from opcov.targets.host.toolkit import platforms

_EXACT = ("binary_equal", "binary", "bin", "binarycomparestandard")
SCALAR_INPUT = (1,)
"""The shape in which ops-test-kit gives one to a golden."""
_NO_NUMPY_TYPE = ("int4", "uint1", "hifloat8", "float8_e8m0", "float4_e2m1", "float4_e1m2")


@dataclass(frozen=True)
class RowFacts:
    """What a row tells the golden, beyond its launch."""

    name: str = ""
    attributes: Mapping[str, Any] | None = None
    tolerances: Sequence[Tolerance] = ()
    ranges: Sequence[Any] = ()
    cells: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Mismatch:
    output: str
    byte: int
    """Where the first wrong element starts."""
    message: str


def stored_form(dtype: str, shape: Sequence[int]) -> dict[str, Any]:
    """As ops-test-kit holds such a tensor. A complex32 is a pair of halves."""
    if dtype in _NO_NUMPY_TYPE:
        raise NoReferenceError(f"opcov passes no {dtype} to a golden")
    if dtype == "complex32":
        return {"dtype": "float16", "shape": [*shape, 2]}
    return {"dtype": dtype, "shape": list(shape)}


def typed(attribute: Attribute, value: Any) -> Any:
    """A ValueError or a TypeError if the value is not of the attribute's type."""

    def convert(kind: str, given: Any) -> Any:
        if kind.startswith("list_"):
            listed = given if isinstance(given, list) else [given]
            return [convert(kind.removeprefix("list_"), one) for one in listed]
        if kind != "string" and isinstance(given, list) and len(given) == 1:
            given = given[0]
        if kind == "bool" and isinstance(given, str):
            return ("false", "true").index(given.lower()) == 1
        return {"bool": bool, "int": int, "float": float, "string": str}[kind](given)

    return convert(attribute.type, value)


def golden_facts(op_def: OpDef, launch: LaunchRecord, row: RowFacts) -> dict[str, Any]:
    """The attributes, and the further keywords that ops-test-kit passes."""
    declared = op_def.attributes
    try:
        given = {a.name: typed(a, v) for a, v in zip(declared, launch.attributes, strict=False)}
    except (TypeError, ValueError):
        raise NoReferenceError("its attributes do not have the OpDef's types") from None
    chip = platforms()[launch.chip]
    extras = {
        "testcase_name": row.name,
        "short_soc_version": chip["family"],
        "full_soc_version": chip["name"],
        "input_ranges": row.ranges,
        "golden_mode": "Enable",
    }
    for side, operands in (("input", launch.inputs), ("output", launch.outputs)):
        extras[f"{side}_dtypes"] = each(operands, lambda one: dtype_name(one.dtype))
        extras[f"{side}_ori_shapes"] = each(operands, lambda one: one.shape)
        extras[f"{side}_formats"] = each(operands, lambda one: one.format)
        extras[f"{side}_ori_formats"] = each(operands, lambda one: one.origin_format)
    return {
        "names": [one.name for one in op_def.inputs],
        "attributes": given if row.attributes is None else row.attributes,
        "defaults": {one.name: one.default for one in declared} | given,
        "extras": extras,
        "cells": row.cells,
        "seed": zlib.crc32(row.name.encode(errors="replace")),
    }


def each(operands: Sequence[Any], change: Callable[[Any], Any]) -> list[Any]:
    """Keeps lists of tensors, and the None of one that is left out."""
    return [
        each(one, change) if isinstance(one, list | tuple) else one and change(one)
        for one in operands
    ]


def check(
    golden: Golden, op_def: OpDef, launch: LaunchRecord, dumped: Mapping[str, Any], row: RowFacts
) -> list[Mismatch]:
    """`dumped` has the place and size of each tensor, and the shapes that the kernel decided."""
    decided = dict(dumped["shapes"])
    inputs = _stored(op_def.inputs, launch.inputs, dumped["inputs"], {}, SCALAR_INPUT)
    outputs = _stored(op_def.outputs, launch.outputs, dumped["outputs"], decided)
    facts = golden_facts(op_def, launch, row)
    answer = golden.ask("check", facts | {"inputs": inputs, "outputs": outputs})
    names = [
        (f"{one.name}[{place}]" if isinstance(given, list) else one.name, one.shape_from_kernel)
        for one, given in zip(op_def.outputs, outputs, strict=True)
        for place in range(len(worker.flat(given)))
    ]
    if "objections" in answer:
        return [
            Mismatch(name, 0, f"the golden's own comparison fails {name}: {why}")
            for (name, _), why in zip(names, answer["objections"], strict=False)
            if why
        ]
    pairs = zip(names, worker.flat(answer["outputs"]), answer["expected"], strict=False)
    compared = [(place, *pair) for place, pair in enumerate(pairs) if all(pair)]
    if not compared:
        raise NoReferenceError("the golden returned nothing")
    mismatches: list[Mismatch] = []
    for place, (name, sized), actual, expected in compared:
        of_row = row.tolerances[min(place, len(row.tolerances) - 1)] if row.tolerances else None
        rule = answer["tolerance"].get(actual["dtype"]) or {}
        mismatches += _compared(name, actual, expected, rule, of_row, sized=sized)
    return mismatches


def _stored(
    declared: Sequence[Operand],
    operands: Sequence[Any],
    places: Sequence[tuple[int, int]],
    decided: Mapping[int, list[int]],
    scalar: Sequence[int] = (),
) -> list[Any]:
    rest = iter(places)

    def place(index: int, tensor: TensorRecord) -> dict[str, Any]:
        (at, size), name = next(rest), dtype_name(tensor.dtype)
        if tensor.strides and index not in decided:
            if name == "complex32" or min(tensor.strides) < 0:
                raise NoReferenceError(f"opcov passes no view like {declared[index].name}")
            return stored_form(name, tensor.shape) | {"at": at, "strides": tensor.strides}
        for shape in [decided[index]] if index in decided else [tensor.storage_shape, tensor.shape]:
            form = stored_form(name, shape or scalar)
            needed = math.prod(form["shape"]) * formats.named(form["dtype"]).itemsize
            if needed == size or (index in decided and 0 <= needed < size):
                return form | {"at": at}
        raise NoReferenceError(f"{declared[index].name} does not fill its memory in order")

    stored: list[Any] = [None] * len(declared)
    for index, given in enumerate(operands):
        tensors = [place(index, one) for one in worker.flat(given) if one]
        is_list = isinstance(given, list) or declared[index].presence == "dynamic"
        stored[index] = tensors if is_list else next(iter(tensors), None)
    return stored


def _compared(
    name: str,
    output: Mapping[str, Any],
    reference: Mapping[str, Any],
    rule: Mapping[str, Any],
    of_row: Tolerance | None,
    *,
    sized: bool,
) -> Iterator[Mismatch]:
    if odd := {output["dtype"], reference["dtype"]} - DTYPES.keys():
        raise NoReferenceError(f"opcov compares no {odd.pop()}")
    actual, expected = worker.load(output), worker.load(reference)
    if expected.dtype.kind == "c" and actual.dtype == formats.FP16:
        expected = np.stack([expected.real, expected.imag], axis=-1)
    if actual.size != expected.size:
        shapes = (
            f"{name} has the shape {list(actual.shape)}, and the golden's {list(expected.shape)}"
        )
        if not sized:
            raise NoReferenceError(shapes)
        yield Mismatch(name, 0, shapes)
        return
    if actual.dtype.kind == "c":
        expected = expected.astype(np.result_type(expected.dtype, actual.dtype))
    elif expected.dtype.kind == "c":
        raise NoReferenceError(f"{name} is real, and the golden's is complex")
    elif actual.dtype.kind in "iub" and expected.dtype.kind in "iu":
        # NumPy sums in a wider type, where a kernel wraps around. A bool is true unless it is 0.
        expected = expected.astype(actual.dtype)
    expected = expected.reshape(actual.shape)
    if actual.dtype == expected.dtype and actual.tobytes() == expected.tobytes():
        return
    policy = replace(policy_for(actual.dtype, rule, of_row), rounds_reference=True)
    result = compare(actual, expected, policy, worst=1)
    if not result.passed:
        wrong = result.first or result.worst[0]
        index = int(np.ravel_multi_index(wrong.position, actual.shape)) if actual.ndim else 0
        element = f"{name}{list(wrong.position) if actual.ndim else ''}"
        values = f"{_shown(wrong.actual)}, and the golden's is {_shown(wrong.expected)}"
        yield Mismatch(name, index * actual.itemsize, f"{element} is {values}. {_summary(result)}")


def policy_for(dtype: DType, rule: Mapping[str, Any], of_row: Tolerance | None) -> Policy:
    """The golden's `rule` for the dtype, else the row's tolerance, else opbase's mixed one."""
    standard = str(rule.get("standard", "")).lower()
    if standard == "quant":
        return replace(policies.tolerance(1, 0), allowed_fraction=rule.get("ptol", 0))
    if formats.is_integer(dtype):
        return policies.tolerance(0, 0)
    if standard in _EXACT:
        return Policy(standard, "equal values", lambda block: block.ulp > 0)
    if standard == "stat_rel_err":
        usual = {"float16": 2**-10, "bfloat16": 2**-7}.get(dtype.name, 2**-13)
        return policies.mean_relative(rule.get("threshold") or usual)
    if standard == "cosine":
        least = 1 - (of_row.rtol if of_row else 0.01)
        return Policy(standard, f"cosine >= {least:g}", min_cosine=least)
    if standard in ("close", "isclose") and not of_row:
        usual = 1e-3 if dtype.itemsize == 2 else 1e-4
        of_row = Tolerance(atol=1e-8, rtol=usual, fraction=usual)
    if of_row is None or standard in ("mixed", "mix_tolerance"):
        limits = ("atol", "rtol", "required_matched_ratio", "max_abs_error_limit")
        return policies.mixed(dtype, *map(rule.get, limits))
    atol, rtol = of_row.atol, of_row.rtol

    def misses(block: Block) -> Array:
        # The output and the golden's may have been rounded in opposite directions.
        return np.asarray((block.error > atol + rtol * block.magnitude) & (block.ulp > 1))

    return Policy("row", policies.tolerance(atol, rtol).rule, misses, of_row.fraction)


def _shown(number: complex) -> str:
    return str(number) if isinstance(number, int) else f"{number:.9g}"


def _summary(result: Comparison) -> str:
    found = result.metrics
    figures = {
        "largest error": found.max_abs,
        "relative": found.max_rel,
        "ULP": found.max_ulp,
        "cosine": found.cosine,
        "PSNR": found.psnr,
    }
    shown = (f"{name} {'none' if one is None else f'{one:.6g}'}" for name, one in figures.items())
    return f"By the rule {result.policy.rule}: {'; '.join(result.failures)} ({', '.join(shown)})"

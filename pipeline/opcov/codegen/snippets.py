"""Cases as plain aclnn code that needs nothing of opcov: reproducers, and cases to paste."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from opcov.api.description import Description
from opcov.api.dtypes import ALL_DTYPES, Category
from opcov.cases.model import ANY_REFUSAL, ANY_STATUS, Argument, Case, Scalar, Tensor, Text
from opcov.codegen import cpp
from opcov.support import templating

_STORED_AS = {
    "float32": "float",
    "float64": "double",
    "complex64": "std::complex<float>",
    "complex128": "std::complex<double>",
    "bool": "bool",
}
_HANDLES = {
    **dict.fromkeys(("input", "output", "inout"), ("Tensor", "")),
    **dict.fromkeys(("input_list", "output_list", "inout_list"), ("TensorList", "aclTensor*")),
    "scalar": ("Scalar", ""),
    "scalar_list": ("ScalarList", "aclScalar*"),
    "int_array": ("IntArray", "int64_t"),
    "float_array": ("FloatArray", "float"),
    "bool_array": ("BoolArray", "bool"),
}


def reproducer(description: Description, case: Case, comment: str = "") -> str:
    """A program that makes the first-phase call. It allocates no data, so any size will do."""
    code, _ = _first_phase(description, case, lambda _: "data")
    return templating.render(
        "test/reproducer.cpp.j2",
        comment=[line for text in comment.splitlines() for line in cpp.comment(text) or ["//"]],
        standard_headers=_standard_headers(code),
        header=description.apis[case.api].header,
        api=case.api,
        code=code,
    )


def pasteable(description: Description, cases: Sequence[Case]) -> str:
    """One function for each case, to paste into a hand-written test."""
    functions = [_function(description, case) for case in cases]
    code = "".join(function["code"] for function in functions)
    return templating.render(
        "test/pasteable.cpp.j2",
        standard_headers=_standard_headers(code),
        headers=sorted({description.apis[case.api].header for case in cases}),
        cases=functions,
        code=code,
    )


def _function(description: Description, case: Case) -> dict[str, Any]:
    def data(tensor: Tensor) -> str:
        return f"memory.Zeros({tensor.stored_bytes if case.launches else 0})"

    code, cleanup = _first_phase(description, case, data)
    basis = "The status is what the operator was seen to return; no document promises it."
    return {
        "comment": cpp.comment(case.note) + cpp.comment(basis if case.recorded else ""),
        "name": cpp.string(cpp.printed(case.name)),
        "api": case.api,
        "launches": case.launches,
        "code": code,
        "cleanup": cleanup,
        "check": {ANY_REFUSAL: "status != 0", ANY_STATUS: "true"}.get(
            case.status, f"status == {case.status}"
        ),
        "tag": "[PASS]" if case.status else "[PLAN]" if case.plan else "[UNVERIFIED]",
    }


def _standard_headers(code: str) -> list[str]:
    needed = {"cmath": "INFINITY" in code or "NAN" in code, "complex": "std::complex" in code}
    return sorted(["cstdint", "cstdio", "vector", *filter(needed.get, needed)])


def _first_phase(
    description: Description, case: Case, data: Callable[[Tensor], str]
) -> tuple[str, list[str]]:
    """Statements that end with the call's `status`, and those that destroy its arguments."""
    lines, passed, cleanup = [], [], []
    for name, parameter in description.apis[case.api].parameters.items():
        argument = case.args[name]
        # A parameter's name may be a keyword, or that of another variable.
        variable = f"{name}_"
        if isinstance(argument, Text):
            lines.append(f"char {variable}[] = {cpp.string(argument.value)};")
        elif argument is None or parameter.kind not in _HANDLES:
            passed.append(f"/* {name} */ {_expression(argument, data)}")
            continue
        else:
            handle, element = _HANDLES[parameter.kind]
            made = _expression(argument, data)
            if isinstance(argument, tuple):
                members = f"{name}_members" if argument else "nullptr"
                lines += [f"{element} {members}[] = {made};"] if argument else []
                made = f"aclCreate{handle}({members}, {len(argument)})"
            lines.append(f"acl{handle}* {variable} = {made};")
            cleanup.append(f"aclDestroy{handle}({variable});")
        passed.append(variable)
    for name, declaration in (
        ("workspace_size", "uint64_t workspace_size = 0;"),
        ("executor", "aclOpExecutor* executor = nullptr;"),
    ):
        lines += [] if name in case.args else [declaration]
        passed.append(f"/* {name} */ nullptr" if name in case.args else f"&{name}")
    lines.append(f"aclnnStatus status = {case.api}GetWorkspaceSize({', '.join(passed)});")
    return "\n".join(cpp.wrapped([line], "  ") for line in lines), cleanup


def _expression(argument: Argument, data: Callable[[Tensor], str]) -> str:
    match argument:
        case Tensor():
            return _tensor(argument, data(argument))
        case Scalar():
            return _scalar(argument)
        case tuple():
            return cpp.braces(_expression(member, data) for member in argument)
        case str():
            return cpp.dtype(argument)
        case int() | float():
            return cpp.number(argument)
    return "nullptr"


def view_of(tensor: Tensor) -> tuple[list[int], list[int]]:
    """Its strides and the shape of its storage, as `aclCreateTensor` takes them."""
    sizes = reversed([max(size, 1) for size in tensor.shape[1:]])
    steps = itertools.accumulate(sizes, lambda step, size: step * size, initial=1)
    contiguous = tuple(reversed([*steps]))[: len(tensor.shape)]
    strides = tensor.strides or contiguous
    is_dense = strides == contiguous and not tensor.offset and not tensor.storage
    storage = tensor.storage_shape or (
        tensor.shape if is_dense else [tensor.storage or tensor.span]
    )
    wrap = ALL_DTYPES["int64"].wrap
    return list(map(wrap, strides)), list(map(wrap, storage))


def _tensor(tensor: Tensor, data: str) -> str:
    words = [data, cpp.dtype(tensor.dtype), *map(cpp.numbers, (tensor.shape, *view_of(tensor)))]
    if tensor.offset or tensor.format != "ND":
        words += [str(tensor.offset), cpp.layout(tensor.format)]
    return f"MakeTensor({', '.join(words)})"


def _scalar(scalar: Scalar) -> str:
    stored, written = stored_scalar(scalar)
    return f"MakeScalar<{stored}>({cpp.dtype(scalar.dtype)}, {written})"


def stored_scalar(scalar: Scalar) -> tuple[str, str]:
    """A type of standard C++ that has its size, and its value in that type."""
    dtype, value = ALL_DTYPES[scalar.dtype], scalar.value
    stored = _STORED_AS.get(dtype.name, f"{dtype.name}_t")
    if dtype.name in ("float16", "bfloat16"):
        stored, written = "uint16_t", f"{_bits(value.real, dtype.name):#06x} /* {value} */"
    elif not dtype.is_plain:
        stored, written = "uint32_t", "0"
    elif dtype.category is Category.COMPLEX:
        written = f"{stored}({cpp.number(float(value.real))}, {cpp.number(float(value.imag))})"
    else:
        written = cpp.number(value.real if dtype.category is Category.FLOAT else int(value.real))
    return stored, written


def _bits(value: float, dtype: str) -> int:
    import ml_dtypes
    import numpy as np

    with np.errstate(over="ignore"):
        stored = np.array(float(value), ml_dtypes.bfloat16 if dtype == "bfloat16" else dtype)
    return int(stored.view(np.uint16))

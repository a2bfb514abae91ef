"""AscendOpTest's JSON files. Our reference stands in for their `expect_func`."""

import functools

from opcov.cases import fields
from opcov.cases.dtypes import DTYPES, Category, dtype_name
from opcov.cases.importers.foreign import Call, Fields, Row, listed, required, uniform

# The tool's own threshold and share of misses. It holds integers to less than we do.
_THRESHOLDS = {"float16": (1e-3, 1e-3), "bfloat16": (4e-3, 4e-3)}
_USUAL_THRESHOLD = (1e-4, 1e-4)


def ascendoptest_row(entry: Fields, number: int) -> Row:
    name, operator = str(entry.get("case_name") or ""), str(entry.get("op_name") or "")
    return Row(f"case {number}", name, operator, functools.partial(_call, entry))


def _call(entry: Fields) -> Call:
    outputs = listed(entry, "output_desc")
    attributes = listed(entry, "attr_desc")
    return Call(
        inputs=[_tensor(given) for given in listed(entry, "input_desc")],
        outputs=[_tensor(given) for given in outputs],
        attributes={str(required(given, "name")): required(given, "value") for given in attributes},
        extra=_tolerance(outputs[0]) if outputs else {},
        kernel_form=True,
    )


def _tensor(given: Fields) -> Fields:
    with fields.field(str(given.get("name", "tensor"))):
        for key in ("data_path", "golden_path"):
            if given.get(key):
                raise fields.FieldError(key, "data files are not read.")
        tensor = {"shape": required(given, "shape"), "dtype": required(given, "data_type")}
        if given.get("value_range"):
            tensor["values"] = uniform(given["value_range"], 0)
        return tensor | {"format": given.get("format") or "ND"}


def _tolerance(output: Fields) -> Fields:
    dtype = dtype_name(output["data_type"])
    if not output.get("err_threshold") and DTYPES[dtype].category < Category.FLOAT:
        return {}
    pair = fields.items(output.get("err_threshold") or _THRESHOLDS.get(dtype, _USUAL_THRESHOLD))
    if len(pair) != 2:
        raise fields.FieldError("err_threshold", "is not a pair of numbers.")
    return {"tolerance": {"rule": "ascendoptest", "atol": pair[0], "fraction": pair[1]}}

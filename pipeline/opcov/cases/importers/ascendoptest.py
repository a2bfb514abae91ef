"""AscendOpTest's JSON files. Our reference stands in for their `expect_func`."""

import functools

from opcov.api import fields
from opcov.api.description import Api
from opcov.api.dtypes import ALL_DTYPES, Category, dtype_name
from opcov.cases.importers.foreign import (
    Fields,
    Row,
    kernel_call,
    listed,
    one_tolerance,
    required,
    uniform,
)

# The tool's own threshold and share of misses. It holds integers to less than we do.
_THRESHOLDS = {"float16": (1e-3, 1e-3), "bfloat16": (4e-3, 4e-3)}
_USUAL_THRESHOLD = (1e-4, 1e-4)


def ascendoptest_row(entry: Fields, number: int) -> Row:
    name, operator = str(entry.get("case_name") or ""), str(entry.get("op_name") or "")
    read = functools.partial(_call, entry)
    return Row(f"case {number}", name, operator, read, names_its_api=False)


def _call(entry: Fields, api: Api) -> Fields:
    inputs, outputs = listed(entry, "input_desc"), listed(entry, "output_desc")
    attributes = {
        str(required(given, "name")): required(given, "value")
        for given in listed(entry, "attr_desc")
    }
    call = kernel_call(api, [*map(_tensor, inputs)], [*map(_tensor, outputs)], attributes)
    return call | one_tolerance([*map(_tolerance, outputs)], "err_threshold")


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
    if not output.get("err_threshold") and ALL_DTYPES[dtype].category < Category.FLOAT:
        return {}
    pair = fields.items(output.get("err_threshold") or _THRESHOLDS.get(dtype, _USUAL_THRESHOLD))
    if len(pair) != 2:
        raise fields.FieldError("err_threshold", "is not a pair of numbers.")
    return {"rule": "ascendoptest", "atol": pair[0], "fraction": pair[1]}

"""Which parameter of an API each input of an ATK case is for.

A case lists the inputs of the PyTorch reference and of the API together, and its script picks.
"""

import difflib
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from opcov.api import fields
from opcov.api.description import TENSOR_LISTS, TENSORS, Api
from opcov.cases.importers.foreign import Fields, parameter_named

Input = list[Fields]
"""The members of a list, or one value."""

_TYPE_SUFFIX = re.compile(r"_(int|double|float|bool)$")
_ALIKE = 0.75


def name_of(given: Input) -> str:
    return str(given[0].get("name") or "") if given else ""


def parameters_for(api: Api, inputs: Sequence[Input]) -> list[str | None]:
    """By name where the API has it, since many names are PyTorch's. None for an extra input."""
    chosen: list[str | None] = [None] * len(inputs)
    places = list(api.parameters)
    read = [key for key in places if not api.parameters[key].kind.startswith("output")]

    def choose(candidates: Callable[[int, Input], Sequence[str | None]]) -> None:
        for place, given in enumerate(inputs):
            free = (key for key in candidates(place, given) if key and key not in chosen)
            chosen[place] = chosen[place] or next((k for k in free if _fits(api, k, given)), None)

    def alike(_: int, given: Input) -> list[str]:
        return difflib.get_close_matches(_bare(given).lower(), read, cutoff=_ALIKE)

    choose(lambda _, given: [parameter_named(api, name_of(given))])
    choose(lambda _, given: [parameter_named(api, _bare(given))])
    if len(inputs) > len(read):
        choose(alike)
        choose(lambda _, given: [key for key in read if _has_its_type(api, key, given)])
    choose(lambda _, given: read)
    choose(lambda place, _: places[place : place + 1])
    return chosen


def _bare(given: Input) -> str:
    return _TYPE_SUFFIX.sub("", name_of(given))


def _fits(api: Api, key: str, given: Input) -> bool:
    is_tensor = bool(given) and fields.word(given[0].get("type")).startswith("tensor")
    return not given or is_tensor == (api.parameters[key].kind in (*TENSORS, *TENSOR_LISTS))


def _has_its_type(api: Api, key: str, given: Input) -> bool:
    kind, _, many = api.parameters[key].kind.partition("_")
    form, dtype = (fields.word(given[0].get(part)) if given else "" for part in ("type", "dtype"))
    if bool(many) != form.endswith(("s", "_tuple")):
        return False
    if form.startswith("attr"):
        return kind in dtype.replace("double", "float")
    return form.startswith("scalar") == (kind == "scalar")


def as_interpolation(api: Api, written: Fields, extra: Fields) -> list[str]:
    """Applies `size` or `scale_factor` of PyTorch's `interpolate`, and returns the one it used.

    Beside them, the API's own sizes and scales are placeholders. For a gradient, the tensor is
    that of the forward call.
    """
    used = [key for key in ("size", "scale_factor") if extra.get(key) is not None][:1]
    size, tensor = api.find("output_size"), next((k for k in api.inputs if written.get(k)), None)
    if not (used and size and tensor):
        return []
    shape = fields.sizes(written[tensor]["shape"])
    numbers: list[Any] = list(map(fields.real, fields.items(extra[used[0]])))
    numbers *= len(shape[2:]) if len(numbers) == 1 else 1
    if len(numbers) != len(shape[2:]) or not all(map(math.isfinite, numbers)):
        return []
    scales = [0.0] * len(numbers)
    if used == ["scale_factor"]:
        scales, numbers = numbers, [int(n * by) for n, by in zip(shape[2:], numbers, strict=True)]
    written[size] = numbers
    written |= zip((key for key in api.named("float") if "scale" in key), scales, strict=False)
    if forward := api.find("input_size"):
        written[forward] = list(shape)
        written[tensor] |= {"shape": [*shape[:2], *numbers]}
    return used

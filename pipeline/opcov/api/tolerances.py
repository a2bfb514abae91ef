"""How near the output must come to the reference."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from opcov.api import fields

Policy = Literal["bound", "fixed"]
"""The reference's own error bound, or the operator's published tolerances."""

POLICIES: dict[str, Policy] = {"bound": "bound", "fixed": "fixed", "contest": "fixed"}
_RULES = {name: name for name in ("plain", "rounded", "ascendoptest")}


@dataclass(frozen=True)
class Tolerance:
    """`plain` allows atol + rtol * |expected|, and `rounded` a rounding of the output on top.

    `ascendoptest` is that tool's rule, with `atol` as its threshold.
    """

    rule: str = "plain"
    atol: float = 0
    rtol: float = 0
    fraction: float = 0
    """The share of elements that may miss."""

    def written(self) -> dict[str, Any]:
        return {key: value for key, value in dataclasses.asdict(self).items() if value}


def read_tolerance(value: Any) -> Tolerance | Policy:
    if isinstance(value, Mapping | Tolerance):
        return read_limits(value)
    return fields.choice(value, POLICIES)


def read_limits(value: Any) -> Tolerance:
    if isinstance(value, Tolerance):
        return value
    given = fields.mapping(value, ["rule", "atol", "rtol", "fraction"])
    with fields.field("rule"):
        rule = fields.choice(given.pop("rule", "plain"), _RULES)
    limits = {}
    for key, written in given.items():
        with fields.field(key):
            limits[key] = fields.real(written)
            ceiling = 1 if key == "fraction" else math.inf
            if not 0 <= limits[key] < ceiling:
                raise ValueError(f"must be at least 0 and below {ceiling}.")
            if key == "rtol" and rule == "ascendoptest":
                raise ValueError("this rule has one threshold; give it as `atol`.")
    return Tolerance(rule, **limits)

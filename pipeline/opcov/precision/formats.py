"""Element types, and rounding to them."""

import enum
import importlib
import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from opcov.api import dtypes
from opcov.support.errors import OpcovError

Array = NDArray[Any]
DType = np.dtype[Any]

FP16: DType = np.dtype(np.float16)
FP32: DType = np.dtype(np.float32)
FP64: DType = np.dtype(np.float64)

# By the names that reports use, which shorten `float32` to `fp32`.
_SHORT = {name: name.replace("bfloat", "bf").replace("float", "fp") for name in dtypes.DTYPES}
_CHOICES = f"Use one of {', '.join(_SHORT.values())}."


class Rounding(enum.Enum):
    NEAREST_EVEN = enum.auto()
    TOWARD_ZERO = enum.auto()
    UPWARD = enum.auto()
    DOWNWARD = enum.auto()


def named(name: str) -> DType:
    if name.startswith(("bfloat", "float8")):
        # It teaches NumPy these names, and takes longer to import than NumPy itself.
        importlib.import_module("ml_dtypes")
    return np.dtype(name)


def is_bf16(dtype: DType) -> bool:
    return dtype.type.__name__ == "bfloat16"


def is_half(dtype: DType) -> bool:
    """Whether it is one of the two floats of 16 bits."""
    return dtype == FP16 or is_bf16(dtype)


def parse_dtype(text: str) -> DType:
    try:
        name = dtypes.dtype_name(text)
    except ValueError as error:
        raise OpcovError(str(error), _CHOICES) from None
    if name not in dtypes.DTYPES:
        raise OpcovError(f"Arrays of {name} are not supported.", _CHOICES)
    return named(name)


def native(dtype: DType) -> DType:
    return dtype if dtype.isnative else dtype.newbyteorder("=")


def dtype_name(dtype: DType) -> str:
    if dtype.name not in _SHORT:
        raise OpcovError(f"Arrays of {dtype} are not supported.", _CHOICES)
    return _SHORT[dtype.name]


def is_integer(dtype: DType) -> bool:
    return dtype.kind in "iub"


def real_type(dtype: DType) -> DType:
    """The type of a complex number's parts; any other type itself."""
    return np.dtype(f"f{dtype.itemsize // 2}") if dtype.kind == "c" else native(dtype)


def limits(dtype: DType) -> Any:
    if issubclass(dtype.type, np.inexact):
        return np.finfo(real_type(dtype))
    import ml_dtypes

    finfo: Any = ml_dtypes.finfo
    return finfo(dtype)


def unit_roundoff(dtype: DType) -> float:
    """The largest relative error of one rounding to nearest: half the machine epsilon."""
    return 0.0 if is_integer(dtype) else float(limits(dtype).eps) / 2


def rounding_error(magnitude: Array, dtype: DType) -> Array:
    """The most that rounding a value of this magnitude to `dtype` changes it."""
    if is_integer(dtype):
        return np.zeros_like(magnitude)
    underflow = float(limits(dtype).smallest_subnormal) / 2
    return np.asarray(np.maximum(unit_roundoff(dtype) * magnitude, underflow))


def round_to(values: ArrayLike, dtype: DType) -> Array:
    """Round to nearest, once."""
    wide = np.asarray(values)
    with np.errstate(all="ignore"):
        if not is_bf16(dtype) or wide.dtype in (dtype, FP32):
            return wide.astype(dtype, copy=False)
        # Some ml_dtypes versions round twice, through fp32. Rounding to odd first is harmless.
        narrow = wide.astype(FP32)
        truncated = narrow.view(np.uint32) - (np.abs(narrow) > np.abs(wide))
        odd = np.asarray(truncated | (np.abs(narrow - wide) > 0))
        return odd.view(FP32).astype(dtype)


def round_exact(value: Fraction, dtype: DType, mode: Rounding = Rounding.NEAREST_EVEN) -> float:
    """Round a rational within the range of `dtype`."""
    if not value:
        return 0.0
    exponent = abs(value.numerator).bit_length() - value.denominator.bit_length()
    exponent -= abs(value) < Fraction(2) ** exponent
    step = Fraction(2) ** int(max(exponent, limits(dtype).minexp) - limits(dtype).nmant)
    to_integer: Any = {
        Rounding.NEAREST_EVEN: round,
        Rounding.TOWARD_ZERO: math.trunc,
        Rounding.UPWARD: math.ceil,
        Rounding.DOWNWARD: math.floor,
    }[mode]
    return float(to_integer(value / step) * step)


def spacing(value: float, dtype: DType) -> float:
    """The gap between neighbouring floats at this magnitude."""
    exponent = math.frexp(max(abs(value), float(limits(dtype).smallest_normal)))[1] - 1
    return math.ldexp(1, exponent - int(limits(dtype).nmant))


def bits(values: Array) -> Array:
    return values.view(f"u{values.dtype.itemsize}")


def hex_bits(value: float, dtype: DType) -> str:
    return f"{int(bits(round_to([value], dtype))[0]):0{2 * dtype.itemsize}X}"


def bit_fields(value: float, dtype: DType) -> tuple[str, str, str]:
    """Sign, exponent and fraction, in binary."""
    digits = f"{int(hex_bits(value, dtype), 16):0{8 * dtype.itemsize}b}"
    split = 1 + int(limits(dtype).nexp)
    return digits[0], digits[1:split], digits[split:]


def ulp_distance(actual: Array, expected: Array) -> Array:
    """How many steps of `actual`'s float type lead to `expected`, rounded to that type.

    The two zeros are 0 apart, as are two NaNs and two equal infinities. Any other pair with
    a NaN or an infinity is infinitely far apart. Complex numbers take their worse part.
    """
    if actual.dtype.kind == "c":
        parts = ulp_distance(actual.real, expected.real), ulp_distance(actual.imag, expected.imag)
        return np.asarray(np.maximum(*parts))
    rounded = round_to(expected, actual.dtype)
    (first, first_finite), (second, second_finite) = _rank(actual), _rank(rounded)
    # The difference may wrap as a signed number; it always fits an unsigned one.
    steps = bits(np.maximum(first, second) - np.minimum(first, second))
    if first_finite and second_finite:
        return steps
    with np.errstate(invalid="ignore"):
        same = (actual == rounded) | (np.isnan(actual) & np.isnan(rounded))
        finite = np.isfinite(actual) & np.isfinite(rounded)
    return np.where(finite, steps.astype(np.longdouble), np.where(same, 0, np.inf))


def _rank(values: Array) -> tuple[Array, bool]:
    """Each value's place among the floats, counted from zero, and whether all are finite."""
    width = 8 * values.dtype.itemsize
    signed = values.view(f"i{values.dtype.itemsize}")
    sign = signed >> (width - 1)
    rank = signed & ((1 << width - 1) - 1)
    infinity = np.array(np.inf, values.dtype).view(signed.dtype)
    finite = bool(rank.max(initial=0) < infinity)
    rank ^= sign
    rank -= sign
    return rank, finite

"""Every rounding mode, against a search among the exact values of the other type."""

import bisect
import math
from fractions import Fraction

import numpy as np
from call_cases import A2, A5, BF16, Case, checking, lanes, numbers, placed

FIVE = ("RINT", "FLOOR", "CEIL", "ROUND", "TRUNC")
ALL_16 = np.arange(0x7F80, dtype="u2")


def widened(array):
    return (array.view("u2").astype("u4") << 16).view("f4") if array.dtype == BF16 else array


def narrowed(values, dtype):
    if dtype == BF16:
        return (np.array(values, "f4").view("u4") >> 16).astype("u2").view(BF16)
    return np.array(values, dtype)


SIZES = {
    np.dtype("f2"): ALL_16[:0x7C00].view("f2").tolist(),
    BF16: widened(ALL_16.view(BF16)).tolist(),
}


def around(size, dtype):
    """The two neighbours of a size, and whether the lower one is odd."""
    if dtype in SIZES:
        index = bisect.bisect_right(SIZES[dtype], size) - 1
        return *SIZES[dtype][index : index + 2], index % 2
    unit = 1 if dtype is None else Fraction(2) ** (math.frexp(size)[1] - 24)
    return size // unit * unit, (size // unit + 1) * unit, size // unit % 2


def rounded(value, dtype, mode):
    """To a float type, or with None to a whole number."""
    size = abs(Fraction(value))
    below, above, odd = around(size, dtype)
    excess = 2 * size - Fraction(below) - Fraction(above)
    nearest = excess > 0 or (excess == 0 and odd)
    up = {"FLOOR": value < 0, "CEIL": value > 0, "ROUND": excess >= 0, "TRUNC": 0, "ODD": not odd}
    chosen = above if size != below and up.get(mode, nearest) else below
    return -chosen if value < 0 else chosen


def sources(dtype):
    """Few bits at many scales, so that ties are common."""
    rng = np.random.default_rng(2)
    if np.dtype(dtype).kind == "i":
        bits = 8 * np.dtype(dtype).itemsize
        return rng.integers(-(2 ** (bits - 1)), 2 ** (bits - 1), 256, dtype) >> np.arange(
            256, dtype=dtype
        ) % (bits // 2)
    values = rng.integers(-4096, 4096, 256) * 2.0 ** rng.integers(-30, 4, 256)
    values[:64] = np.arange(-32, 32) / 4
    return narrowed(values * np.where(np.arange(256) % 3, 1, 1 + 2.0**-22), dtype)


def roundings():
    for chip, source, target, modes in [
        (A2, "f4", "f2", (*FIVE, "ODD", "NONE")),
        *((A2, "f4", target, FIVE) for target in (BF16, "f4", "i2", "i4", "i8")),
        *((A2, "f2", target, FIVE) for target in ("i1", "u1", "i2", "i4")),
        *((A2, *pair, FIVE) for pair in ((BF16, "i4"), ("i2", "f2"), ("i4", "f4"), ("i8", "f4"))),
        *((A5, *pair, FIVE) for pair in (("f2", BF16), (BF16, "f2"), ("f8", "f4"), ("f8", BF16))),
    ]:
        a, dtype = sources(source), np.dtype(target)
        whole = dtype.kind in "iu" or dtype == a.dtype
        for mode in modes:
            want = [rounded(x, None if whole else dtype, mode) for x in widened(a).tolist()]
            if dtype.kind in "iu":
                want = [min(max(x, np.iinfo(dtype).min), np.iinfo(dtype).max) for x in want]
            code = f"Cast(d, a, RoundMode::CAST_{mode}, 256)"
            if dtype == BF16:  # So that both zeros are equal.
                code = f"auto x = Local<bfloat16_t>(256); {code.replace('(d', '(x')};"
                code += "Cast(d, x, RoundMode::CAST_NONE, 256)"
            yield Case(code, np.array(want, "f4" if dtype == BF16 else dtype), a=a, chip=chip)


def others():
    for source, target in ("f2", "f4"), ("i1", "f2"), ("u1", "f2"), ("i2", "f4"), ("i4", "i8"):
        a = numbers(source, 300, -120, 120)
        yield Case("Cast(d, a, RoundMode::CAST_NONE, 300)", a.astype(target), a=a)
    a = np.array([1e5, -1e5, 65519, 65520, np.inf, np.nan, 1e-9, -1e-9], "f4")
    big, inf, tiny = 65504, np.inf, 2.0**-24
    for mode, want in {
        "RINT": [inf, -inf, big, inf, inf, np.nan, 0, 0],
        "ROUND": [inf, -inf, big, inf, inf, np.nan, 0, 0],
        "FLOOR": [big, -inf, big, big, inf, np.nan, 0, -tiny],
        "ODD": [big, -big, big, big, inf, np.nan, tiny, -tiny],
    }.items():
        yield Case(f"Cast(d, a, RoundMode::CAST_{mode}, 8)", np.array(want, "f2"), a=a)
    want = np.array([32767, -32768, 32767, 32767, 32767, 0, 0, 0], "i2")
    yield Case("Cast(d, a, RoundMode::CAST_RINT, 8)", want, a=a)
    a = numbers("i4", 64, -999, 999)
    yield Case(
        "SetDeqScale(half(0.5)); Cast(d, a, RoundMode::CAST_NONE, 64)", np.float16(a / 2), a=a
    )
    a = numbers("f2", 512, -12, 12)
    code = "auto x = Local<uint8_t>(256).ReinterpretCast<int4b_t>();"
    code += "Cast(x, a, RoundMode::CAST_RINT, 512); Cast(d, x, RoundMode::CAST_NONE, 512)"
    yield Case(code, np.rint(a).clip(-8, 7), a=a)
    to, at = lanes("f4", range(50), 3, 1, 9), lanes("f2", range(50), 3, 1, 4)
    want = placed(a[at].astype("f4"), to, 256)
    yield Case("Cast(d, a, RoundMode::CAST_NONE, 50, 3, {1, 1, 9, 4})", want, a=a)
    scalars = {
        "ScalarCast<float, int32_t, RoundMode::CAST_FLOOR>(-2.5f)": -3,
        "ToFloat(ToBfloat16(257.0f))": 256,
        "GetBitCount<0>(7)": 61,
        "GetSFFValue<1>(40)": 3,
        "GetSFFValue<0>(~0UL)": -1,
        "CountLeadingZero(0)": 64,
        "CountBitsCntSameAsSignBit(0x0F00000000000000)": 3,
        "AlignUp(33, 32)": 64,
    }
    code = ";".join(f"d.SetValue({i}, {call})" for i, call in enumerate(scalars))
    yield Case(code, np.array([*scalars.values()], "i4"))


test_it_rounds_as_its_mode_says = checking([*roundings(), *others()])

"""Compare, Select and GatherMask, against NumPy."""

import numpy as np
from call_cases import A2, A5, UNTOUCHED, Case, checking, lanes, numbers, placed

RELATIONS = {
    "LT": np.less, "GT": np.greater, "EQ": np.equal, "LE": np.less_equal,
    "GE": np.greater_equal, "NE": np.not_equal,
}  # fmt: skip
TYPES = [(A2, "f2"), (A2, "f4"), (A5, "i1"), (A5, "u4"), (A5, "i8")]
CHOSEN = np.random.default_rng(3).random(1024) < 0.5


def packed(flags):
    return np.packbits(np.ravel(flags), bitorder="little")


def operands(dtype):
    a, b = (np.rint(numbers(dtype, 1024, -3, 3, seed)).astype(dtype) for seed in (0, 1))
    if a.dtype.kind == "f":
        a[::17] = np.nan
    return a, b


def comparisons():
    for chip, dtype in TYPES:
        a, b = operands(dtype)
        for mode, rule in RELATIONS.items():
            given = {"a": a, "b": b, "chip": chip}
            yield Case(f"Compare(d, a, b, CMPMODE::{mode}, 1024)", packed(rule(a, b)), **given)
            yield Case(f"Compares(d, a, 1, CMPMODE::{mode}, 1024)", packed(rule(a, 1)), **given)
    a, b = operands("f4")
    given = {"a": a, "b": b}
    yield Case("d = a >= b", packed(a >= b), **given)
    yield Case("d = a - b; d = d * b", (a - b) * b, **given)
    # The 910B knows only whole repeats, and the 950 gives zeros for other lanes.
    code = "Compare(d, a, b, CMPMODE::LT, 100)"
    yield Case(code, placed(packed(a < b)[:8], range(8), 16), **given)
    yield Case(code, packed((a < b) & (np.arange(1024) < 100))[:16], chip=A5, **given)
    less = a[lanes("f4", range(64), 3, 1, 16)] < 1
    code = "CompareScalar(d, a, 1.0f, CMPMODE::LT, 10, 3, {1, 1, 8, 16})"
    yield Case(code, packed(less), **given)
    yield Case(code, packed(less & (np.arange(64) < 10)), chip=A5, **given)
    yield Case("Compares(d, 1, a, CMPMODE::LT, 1024)", packed(a > 1), chip=A5, **given)
    code = "Compare(a, b, CMPMODE::GT, 64, {}); auto x = Local<uint8_t>(32); GetCmpMask(x);"
    yield Case(code + "d = x", packed(a > b)[:8], **given)


def selections():
    for chip, dtype in TYPES:
        a, b = operands(dtype)
        given = {"a": a, "b": b, "m": packed(CHOSEN), "chip": chip}
        first = np.resize(CHOSEN[: 256 // a.itemsize], 1024)
        for source, mode, want in [
            ("b", "TENSOR_TENSOR_MODE", np.where(CHOSEN, a, b)),
            ("T(5)", "TENSOR_SCALAR_MODE", np.where(CHOSEN, a, 5)),
            ("b", "CMPMASK_SPR", np.where(first, a, b)),
        ]:
            call = f"Select(d, m, a, {source}, SELMODE::VSEL_{mode}"
            yield Case(f"{call}, 1000)", placed(want[:1000], range(1000), 1024), **given)
            to = lanes(dtype, range(20), 3)
            yield Case(f"{call}, 20, 3, {{}})", placed(want[to], to, 1024), **given)
    a, b = operands("f4")
    given = {"a": a, "b": b, "m": packed(CHOSEN)}
    code = "SetCmpMask(m); Select<T, SELMODE::VSEL_CMPMASK_SPR>(d, a, b, 1, {})"
    yield Case(code, np.where(CHOSEN, a, b)[:64], **given)
    yield Case("SetCmpMask(b); Select(d, m, a, 16, {})", np.where(CHOSEN, a, b[0]), **given)
    code = "auto x = Local<uint32_t>(8); Duplicate(x, uint32_t(m.GetPhyAddr()), 8); SetCmpMask(x);"
    code += "Select<T, SELMODE::VSEL_TENSOR_TENSOR_MODE>(d, a, b, 16, {})"
    yield Case(code, np.where(CHOSEN, a, b), **given)


def gathers():
    for dtype in ("f2", "i4"):
        a = numbers(dtype, 1024, 0, 70)
        width, bits = 256 // a.itemsize, packed(CHOSEN).view(f"u{a.itemsize}")
        rows = a[lanes(dtype, range(width), 2, 2, 16)]
        fixed = [np.s_[::2], np.s_[1::2], *(np.s_[i::4] for i in range(4)), np.s_[:]]
        forms = {
            f"{i}, false, 0, {{2, 2, 16, 0}}": rows[:, kept] for i, kept in enumerate(fixed, 1)
        }
        forms["m, false, 0, {2, 2, 16, 0}"] = rows[:, CHOSEN[:width]]
        forms["m, true, 150, {1, 2, 20, 1}"] = a[lanes(dtype, range(150), 2, 1, 20)][
            CHOSEN.reshape(4, 256)[:2, :150]
        ]
        for form, kept in forms.items():
            code = f"uint64_t kept; GatherMask(d, a, {form}, kept); d.SetValue(kept + 1, 0)"
            yield Case(code, np.append(kept, np.array([UNTOUCHED, 0], dtype)), a=a, m=bits)


test_it_agrees_with_numpy = checking([*comparisons(), *selections(), *gathers()])

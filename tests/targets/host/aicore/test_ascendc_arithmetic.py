"""Element-wise calls and the high-level maths, against NumPy."""

import math

import numpy as np
from call_cases import A2, A5, Case, bit_mask, checking, lanes, numbers, placed

FLOATS, SIGNED = ("f2", "f4"), ("f2", "f4", "i2", "i4")
N = 300
BINARY = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Max": np.maximum,
    "Min": np.minimum,
}


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def digamma(x):
    return (math.lgamma(x + 1e-7) - math.lgamma(x - 1e-7)) / 2e-7


UNARY = {
    (-9, 9): {
        "Abs": np.abs, "Exp": np.exp, "Relu": lambda x: np.maximum(x, 0), "Sin": np.sin,
        "Cos": np.cos, "Tan": np.tan, "Atan": np.arctan, "Sinh": np.sinh, "Cosh": np.cosh,
        "Tanh": np.tanh, "Asinh": np.arcsinh, "Erf": np.vectorize(math.erf), "Sign": np.sign,
        "Erfc": np.vectorize(math.erfc), "Floor": np.floor, "Ceil": np.ceil, "Round": np.rint,
        "Trunc": np.trunc, "Frac": lambda x: x - np.trunc(x), "Sigmoid": sigmoid,
        "Silu": lambda x: x * sigmoid(x), "FasterGelu": lambda x: x * sigmoid(1.702 * x),
        "Gelu": lambda x: x / 2 * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3))),
        "Digamma": np.vectorize(digamma),
    },
    (1, 99): {
        "Ln": np.log, "Log": np.log, "Log2": np.log2, "Log10": np.log10, "Sqrt": np.sqrt,
        "Rsqrt": lambda x: x**-0.5, "Reciprocal": np.reciprocal, "Acosh": np.arccosh,
        "Lgamma": np.vectorize(math.lgamma),
    },
    (-0.99, 0.99): {"Asin": np.arcsin, "Acos": np.arccos, "Atanh": np.arctanh},
}  # fmt: skip


def count_forms():
    wide = [(A5, dtype) for dtype in ("u2", "i8", "u8")]
    for chip, dtype in [*((A2, dtype) for dtype in SIGNED), *wide]:
        a, b = numbers(dtype, N), numbers(dtype, N, seed=1)
        for name, rule in BINARY.items():
            yield Case(f"{name}(d, a, b, {N})", rule(a, b), a=a, b=b, chip=chip)
            if name != "Sub" and dtype != "u2":
                yield Case(f"{name}s(d, a, T(3), {N})", rule(a, 3), a=a, chip=chip)
    for dtype in FLOATS:
        for (low, high), rules in UNARY.items():
            a = numbers(dtype, N, low, high)
            for name, rule in rules.items():
                x = a + 0.3 * (a == np.rint(a)).astype(dtype) if name == "Digamma" else a
                want = rule(x.astype("f8")).astype(dtype)
                yield Case(f"{name}(d, a, {N})", want, a=x, ulps=8)


def compound_calls():
    for dtype in FLOATS:
        a, b, d = (numbers("i2", N, seed=seed).astype(dtype) for seed in range(3))
        b[b == 0] = 1
        for code, want in {
            "Div(d, a, b, N)": a / b,
            "AddRelu(d, a, b, N)": np.maximum(a + b, 0),
            "SubRelu(d, a, b, N)": np.maximum(a - b, 0),
            "FusedMulAdd(d, a, b, N)": a * d + b,
            "MulAddRelu(d, a, b, N)": np.maximum(a * d + b, 0),
            "MulAddDst(d, a, b, N)": a * b + d,
            "Axpy(d, a, T(2), N)": a * 2 + d,
            "LeakyRelu(d, a, T(0.25), N)": np.where(a > 0, a, a / 4),
            "ClampMax(d, a, T(2), N)": np.minimum(a, 2),
            "ClampMin(d, a, T(2), N)": np.maximum(a, 2),
            "Fmod(d, a, b, N)": np.fmod(a, b),
            "Power(d, a, T(2), N)": a * a,
            "Power(d, T(2), a, Local<uint8_t>(4096), N)": 2**a,
            "Duplicate(d, T(5), N)": a * 0 + 5,
        }.items():
            yield Case(f"const int N = {N}; {code}", want, a=a, b=b, d=d)
    a, b, d = numbers("f2", N, -20, 20), numbers("f2", N, -20, 20, 1), numbers("f4", N)
    product = a.astype("f4") * b
    yield Case(f"MulAddDst(d, a, b, {N})", product + d, a=a, b=b, d=d)
    yield Case(f"MulCast(d, a, b, {N})", np.rint(product).clip(-128, 127).astype("i1"), a=a, b=b)
    yield Case(f"AddReluCast(d, a, a, {N})", np.maximum(2 * d, 0).astype("f2"), a=d)


def bits():
    for dtype in ("i2", "u2", "i4", "u4"):
        a, b = numbers(dtype, N, -999, 999), numbers(dtype, N, -999, 999, 1)
        yield Case(f"ShiftLeft(d, a, T(3), {N})", a << 3, a=a)
        yield Case(f"ShiftRight(d, a, T(3), {N})", a >> 3, a=a)
        # The 910B counts 16-bit lanes.
        yield Case(f"And(d, a, b, {a.nbytes // 2})", a & b, a=a, b=b)
        yield Case(f"Or(d, a, b, {N})", a | b, a=a, b=b, chip=A5)
        yield Case(f"Not(d, a, {N})", ~a, a=a, chip=A5)
    a, b = numbers("i2", 128, -999, 999), numbers("i2", 128, 0, 15)
    yield Case("Xor(d, a, b)", a ^ b, a=a, b=b)
    yield Case("ShiftRight(d, a, T(3), 128, 1, {}, true)", (a + 4) >> 3, a=a)
    yield Case("ShiftLeft(d, a, b, 128)", a << b, a=a, b=b, chip=A5)
    yield Case("Power(d, a, b, 128)", np.int32(a) ** b, a=np.int32(a), b=np.int32(b))


def repeat_forms():
    rng = np.random.default_rng(1)
    for dtype in SIGNED:
        width = 256 // np.dtype(dtype).itemsize
        a, b = numbers(dtype, 8 * width), numbers(dtype, 8 * width, seed=1)
        for mask in (range(width), range(width - 11), np.flatnonzero(rng.random(width) < 0.5)):
            given = f"int mask = {len(mask)};" if isinstance(mask, range) else bit_mask(mask)
            to, x, y = (lanes(dtype, mask, 3, *step) for step in ((2, 16), (1, 9), (0, 1)))
            for code, want in {
                "Sub(d, a, b, mask, 3, {2, 1, 0, 16, 9, 1})": a[x] - b[y],
                "Muls(d, a, T(2), mask, 3, {2, 1, 16, 9})": a[x] * 2,
                "Copy(d, b, mask, 3, {2, 0, 16, 1})": b[y],
                "Duplicate(d, T(0), mask, 3, 2, 16)": a[x] * 0,
            }.items():
                yield Case(f"{given} {code}", placed(want, to, a.size), a=a, b=b)
        add = "Add<T, false>(d, a, b, MASK_PLACEHOLDER, 2, {})"
        for setting, to in {
            "SetVectorMask<T>(9)": lanes(dtype, range(9), 2),
            "SetVectorMask<T>(0, 5)": lanes(dtype, [0, 2], 2),
            f"SetMaskCount(); SetVectorMask<T, MaskMode::COUNTER>({N})": np.arange(N),
        }.items():
            yield Case(f"{setting}; {add}", placed((a + b)[to], to, a.size), a=a, b=b)
    # Each repeat sees what the one before it wrote.
    a = numbers("i4", 256)
    code = "Duplicate(d, 0, 64); Add(d, a, d, 64, 4, {1, 1, 1, 0, 8, 0})"
    yield Case(code, a.reshape(4, 64).sum(0, "i4"), a=a)


def the_950s():
    a, b = numbers("f4", N), numbers("f4", N, seed=1)
    special = np.array([0, -0.0, 1, np.inf, -np.inf, np.nan], "f4")
    for code, want in {
        f"Subs(d, 2, a, {N})": 2 - a,
        f"Divs(d, a, b[3], {N})": a / b[3],
        f"static constexpr BinaryConfig c{{0}}; Subs<T, true, c>(d, a[1], b, {N})": a[1] - b,
        f"static constexpr DivConfig c{{DivAlgo::INTRINSIC}}; Div<T, c>(d, a, b, {N})": a / b,
        f"Duplicate(d, a[5], {N})": a * 0 + a[5],
        f"Neg(d, a, {N})": -a,
        f"Prelu(d, a, b, {N})": np.where(a > 0, a, a * b),
        f"Fma(d, a, b, a, {N})": (a.astype("f8") * b + a).astype("f4"),
        f"Rint(d, a, {N})": np.rint(a),
        f"NumericLimits<T>::Lowest(d, {N})": a * 0 + np.finfo("f4").min,
    }.items():
        yield Case(code, want, a=a, b=b, chip=A5)
    for name, rule in {
        "IsNan": np.isnan, "IsInf": np.isinf, "IsFinite": np.isfinite, "LogicalNot": np.logical_not,
    }.items():  # fmt: skip
        yield Case(f"{name}(d, a, 6)", rule(special), a=special, chip=A5)
    for name, rule in {"And": np.logical_and, "Or": np.logical_or, "Xor": np.logical_xor}.items():
        other = np.roll(special, 1)
        yield Case(f"Logical{name}(d, a, b, 6)", rule(special, other), a=special, b=other, chip=A5)


test_it_agrees_with_numpy = checking(
    [*count_forms(), *compound_calls(), *bits(), *repeat_forms(), *the_950s()]
)

"""What SIMT threads call, against NumPy."""

import math

import numpy as np
from call_cases import A5, Case, c_type, checking, numbers

LANES = np.arange(64)
X = numbers("f4", 64, -0.9, 0.9)
N = numbers("i4", 64, -99, 99)


class InThreads(Case):
    """Thread `i` runs `code`, in which the tensors are pointers."""

    def __init__(self, code, want, **options):
        super().__init__(code if ";" in code else f"d[i] = {code}", want, chip=A5, **options)

    def source(self, name):
        types = {tensor: c_type(array.dtype) for tensor, array in self.tensors.items()}
        parameters = ", ".join(f"{type}* {tensor}" for tensor, type in types.items())
        pointers = ", ".join(f"({type}*){tensor}.GetPhyAddr()" for tensor, type in types.items())
        body = f"void {name}_vf({parameters}) {{ uint32_t i = threadIdx.x; {self.code}; }}\n"
        call = f"asc_vf_call<{name}_vf>(dim3(64), {pointers})"
        return body + Case(call, self.want, **self.tensors).source(name)


def maths():
    wide = X.astype("f8")
    for name, want in {
        "Sin": np.sin(wide),
        "Atanh": np.arctanh(wide),
        "Expm1": np.expm1(wide),
        "Normcdf": np.vectorize(math.erfc)(-wide / 2**0.5) / 2,
    }.items():
        yield InThreads(f"Simt::{name}(a[i])", want.astype("f4"), a=X, ulps=4)
    yield InThreads("erfinvf(erff(2 * a[i]))", 2 * X, a=X, ulps=40)
    yield InThreads("rsqrtf(fabsf(a[i]))", abs(X) ** -0.5, a=X, ulps=4)
    yield InThreads("float c; sincosf(a[i], d + i, &c); d[i] /= c", np.tan(X), a=X, ulps=4)
    yield InThreads("hexp(a[i])", np.exp(X.astype("f2")), a=X.astype("f2"), ulps=1)
    holes = np.where(LANES % 3, X, np.nan).astype("f4")
    yield InThreads("Simt::Max(a[i], 0.5f)", np.fmax(holes, 0.5), a=holes)
    yield InThreads("isnan(a[i])", np.isnan(holes).astype("i4"), a=holes)
    yield InThreads("min(Simt::Abs(a[i]), 50)", np.minimum(abs(N), 50), a=N)
    big = N << 24
    yield InThreads("Simt::MulHi(a[i], -77777)", (big * np.int64(-77777) >> 32).astype("i4"), a=big)
    high = np.full(64, 0xF0000001, "u4")
    yield InThreads("__mul_i32toi64(a[i], 3u)", high.astype("u8") * 3, a=high)
    lengths = [32 - n.bit_length() for n in range(64)]
    yield InThreads("__clz(i)", np.array(lengths, "i4"))
    for dtype in ("u4", "u8"):
        rng, top = np.random.default_rng(1), np.iinfo(dtype).max // 2
        a = rng.integers(top, size=64, dtype=dtype)
        b = np.maximum(rng.integers(top, size=64, dtype=dtype) >> LANES.astype(dtype) % 31, 1)
        b[:3] = 1, 2, 4096
        code = f"{c_type(dtype)} m, s; GetUintDivMagicAndShift(m, s, b[i]);"
        yield InThreads(code + "d[i] = Simt::UintDiv(a[i], m, s)", a // b, a=a, b=b)
    code = "uint32_t m, s; GetUintDivMagicAndShift(m, s, 0u); d[i] = "
    yield InThreads(code + "i", LANES.astype("u4"))
    yield InThreads(code + "Simt::UintDiv(i, m, s)", LANES.astype("u4"), finds="divisor of 0")


def casts():
    halves = np.arange(-32, 32, dtype="f4") / 2
    away = np.trunc(halves + np.sign(halves) / 2)
    rules = {"rn": np.rint, "rz": np.trunc, "rd": np.floor, "ru": np.ceil, "rna": lambda _: away}
    for mode, rule in rules.items():
        yield InThreads(f"__float2int_{mode}(a[i])", rule(halves).astype("i4"), a=halves)
    code = "Simt::Cast<int32_t, float, RoundMode::CAST_FLOOR>(a[i] * 1e30f)"
    yield InThreads(code, np.where(X < 0, -(2**31), 2**31 - 1).astype("i4"), a=X)
    yield InThreads("__float2half(a[i])", X.astype("f2"), a=X)
    yield InThreads("__half2float(a[i])", X.astype("f2").astype("f4"), a=X.astype("f2"))
    code = "volatile half *to = d, *from = a; half x = from[i]; x = from[i]; to[i] = x; to[i] += x"
    yield InThreads(code, 2 * X.astype("f2"), a=X.astype("f2"))
    cut = (X.view("u4") & 0xFFFF0000).view("f4")
    yield InThreads("__bfloat162float(__float2bfloat16_rz(a[i]))", cut, a=X)
    code = "if (i < 16) { auto v = ((float4*)a)[i];"
    code += "((float4*)d)[i] = make_float4(v.w, v.z, v.y, v.x); }"
    yield InThreads(code, X.reshape(-1, 4)[:, ::-1], a=X)


def atomics():
    start, groups = np.full(8, 40, "i4"), N.reshape(8, 8)
    for name, want in {
        "add": start + groups.sum(0),
        "sub": start - groups.sum(0),
        "max": np.maximum(start, groups.max(0)),
        "min": np.minimum(start, groups.min(0)),
        "xor": start ^ np.bitwise_xor.reduce(groups),
    }.items():
        yield InThreads(f"asc_atomic_{name}(d + i % 8, a[i]);", want.astype("i4"), d=start, a=N)
    yield InThreads("asc_atomic_exch(a + i, 1) + a[i]", N + 1, a=N)
    yield InThreads("asc_atomic_cas(d + i, 3, -1);", np.where(LANES == 3, -1, LANES), d=LANES,
                    finds="only in global memory")  # fmt: skip
    small = LANES.astype("u4")
    yield InThreads("Simt::AtomicCas(d + i, 3, 99);", np.where(small == 3, 99, small), d=small)
    yield InThreads("asc_atomic_inc(d + i, 9);", np.where(small >= 9, 0, small + 1), d=small)
    yield InThreads("asc_atomic_dec(d + i, 9);", np.minimum(small - 1, 9), d=small)
    code = "asc_atomic_add((half2*)d, make_half2(1, 2));"
    yield InThreads(code, np.array([64, 128], "f2"), d=np.zeros(2, "f2"))
    yield InThreads("asc_atomic_or(d, 1.0f);", X, finds="does not take float")


def warps():
    within = LANES % 8
    for call, source in {
        "asc_shfl(a[i], 11, 8)": LANES - within + 3,
        "asc_shfl_up(a[i], 2, 8)": np.where(within < 2, LANES, LANES - 2),
        "Simt::WarpShflDownSync(a[i], 2, 8)": np.where(within > 5, LANES, LANES + 2),
        "asc_shfl_xor(a[i], 5)": LANES ^ 5,
    }.items():
        yield InThreads(call, X[source], a=X)
    yield InThreads("asc_shfl(a[i], 0, 12)", X, a=X, finds="power of 2")
    rows = N.reshape(2, 32)
    yield InThreads("asc_reduce_max(a[i])", rows.max(1).repeat(32), a=N)
    votes = np.packbits(rows > 0, axis=1, bitorder="little").view("u4").repeat(32)
    yield InThreads("asc_ballot(a[i] > 0)", votes, a=N)
    yield InThreads("2 * asc_any(i == 40) + asc_all(i < 40)", np.int32([1, 2]).repeat(32))
    # The lanes part, and join again.
    code = "int odd = 0; if (i % 2) odd = asc_reduce_add(a[i]); d[i] = asc_reduce_add(odd)"
    yield InThreads(code, 16 * rows[:, 1::2].sum(1, "i4").repeat(32), a=N)
    code = "int sum = a[i]; for (int by = 1; by < 32; by *= 2) {"
    code += "int other = asc_shfl_up(sum, by); if (laneid() >= by) sum += other; } d[i] = sum"
    yield InThreads(code, rows.cumsum(1, "i4"), a=N)


test_threads_calls_agree_with_numpy = checking([*maths(), *casts(), *atomics(), *warps()])

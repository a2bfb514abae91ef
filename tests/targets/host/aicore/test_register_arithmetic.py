"""The 950's calls that calculate in registers, against NumPy."""

import numpy as np
from call_cases import A5, BF16, UNTOUCHED, Case, checking, numbers
from register_cases import first_lanes, in_registers

COMPLEX = np.dtype([("complex64", "c8")])


def register(dtype, low=-9, high=9, seed=0, size=256):
    return numbers(dtype, size // np.dtype(dtype).itemsize, low, high, seed)


def masked(code, want, **options):
    mask, want = first_lanes(want.size - 5, want)
    return in_registers(f"{mask} {code}", want, **options)


def element_wise():
    for dtype, size in (("f4", 256), ("f2", 256), ("i2", 256), ("i8", 256), ("i8", 512)):
        a, b = (register(dtype, seed=seed, size=size) for seed in (1, 2))
        yield masked("Sub(rd, ra, rb, m); Mul(rd, rd, rb, m)", (a - b) * b, a=a, b=b)
        yield masked("Abs(rd, ra, m); Mins(rd, rd, 4, m)", np.minimum(abs(a), 4), a=a)
        code = "MaskReg c; Compare<T, CMPMODE::LT>(c, ra, rb, m); Select(rd, ra, rb, c)"
        want = np.where((a < b) & (np.arange(a.size) < 20), a, b)
        yield in_registers(first_lanes(20, a)[0] + code, want, a=a, b=b)
    a, b = register("f4", 1, 9), register("f4", 1, 9, seed=1)
    for call, want in {"Exp": np.exp(a), "Ln": np.log(a), "Log2": np.log2(a)}.items():
        yield masked(f"{call}(rd, ra, m)", want, a=a, ulps=2)
    yield masked("Axpy(rd, ra, 2, m)", 2 * a + UNTOUCHED, a=a)
    yield masked("FusedAbsSub(rd, ra, rb, m)", abs(a - b), a=a, b=b)
    error = (a.astype("f8") * b - a * b).astype("f4")
    yield masked("MulAddDst(rd, ra, rb, m)", error, d=-(a * b), a=a, b=b)
    code = first_lanes(9, a)[0] + "Add<T, MaskMergeMode::MERGING>(rd, ra, rb, m)"
    yield in_registers(code, np.where(np.arange(64) < 9, a + b, UNTOUCHED), a=a, b=b)

    tiny = a * np.float32(1e-40)
    keep = "static constexpr DivSpecificMode keep{{}, false, DivAlgo::PRECISION_0ULP_FTZ_FALSE};"
    yield in_registers("Div(rd, ra, rb, all)", 0 * a, a=tiny, b=b)
    yield in_registers(keep + "Div<T, &keep>(rd, ra, rb, all)", tiny / b, a=tiny, b=b)


def integers():
    a, b = (register("u4", 0, 2**32, seed) for seed in (1, 2))
    yield masked("ShiftRights(rd, ra, int16_t(3), m); Xor(rd, rd, rb, m)", a >> 3 ^ b, a=a, b=b)
    high = (a.astype("u8") * b >> 32).astype("u4")
    yield masked("Mull(ra, rd, ra, rb, m)", high, a=a, b=b)
    carried = "MaskReg c; {0}(c, rd, ra, rb, m); {0}C(c, rd, ra, rb, c, m)"
    yield masked(carried.format("Add"), a + b + (a + b < a), a=a, b=b)
    yield masked(carried.format("Sub"), a - b - (a < b), a=a, b=b)
    values = register("u1", 0, 256)
    counts = np.bincount(values, minlength=256).cumsum()[128:].astype("u2")
    how = "uint8_t, T, HistogramsBinType::BIN1, HistogramsType::ACCUMULATE"
    yield in_registers(f"Histograms<{how}>(rd, ra, all)", counts + UNTOUCHED, a=values)


def complex_numbers():
    for size in (256, 512):
        a, b = (register("i4", seed=s, size=size).astype("f4").view("c8") for s in (1, 2))
        tensors = {"a": a.view(COMPLEX), "b": b.view(COMPLEX)}
        yield in_registers("Mul(rd, ra, rb, all)", (a * b).view(COMPLEX), **tensors)
    yield in_registers("Abs(rd, ra, all)", abs(a), a=a.view(COMPLEX), ulps=1)


def reductions():
    def padded(values, dtype, size=256):
        return np.pad(np.array(values, dtype), (0, size // np.dtype(dtype).itemsize - len(values)))

    a = tree = register("f2")
    while tree.size > 1:
        tree = tree[::2] + tree[1::2]
    yield in_registers("ReduceSum(rd, ra, all)", padded(tree, "f2"), a=a)
    yield in_registers("PairReduceElem(rd, ra, all)", padded(a[::2] + a[1::2], "f2"), a=a)
    a = register("i2", 20000, 30000)
    yield in_registers("Reduce(rd, ra, all)", padded([a.sum()], "i4"), a=a)
    code = "ReduceDataBlock<ReduceType::MIN>(rd, ra, all)"
    yield in_registers(code, padded(a.reshape(8, 16).min(1), "i2"), a=a)
    for dtype, size in (("i4", 256), ("i8", 512)):
        a = register(dtype, -99, -1, size=size)
        want = padded([a[:20].max(), a[:20].argmax()], dtype, size)
        yield in_registers(first_lanes(20, a)[0] + "ReduceMax(rd, ra, m)", want, a=a)


def cast(want, a, layout="ZERO", sat="UNKNOWN", rounding="UNKNOWN", mask="all", **options):
    trait = f"RegLayout::{layout}, SatMode::{sat}, MaskMergeMode::ZEROING, RoundMode::{rounding}"
    call = f"Cast<DefaultType, DefaultType, trait>(rd, ra, {mask})"
    case = in_registers(
        f"static constexpr CastTrait trait{{{trait}}}; {call}", want, a=a, **options
    )
    if sat != "UNKNOWN":
        case.code = f"SetCtrlSpr<60, 60>(0); {case.code}"
    return case


def spaced(values, step, first=0):
    result = np.zeros(values.size * step, values.dtype)
    result[first::step] = values
    return result


def casts():
    a = register("f2")
    yield cast(a[1::2].astype("f4"), a, "ONE")
    yield cast(a[::2].astype("f4"), a, "UNKNOWN", finds="with this RegLayout")
    yield cast(register("u4"), a, finds="no cast from half to uint32_t")
    a = register("i4", -999, 999)
    yield cast(spaced(a.clip(0, 255).astype("u1"), 4, 2), a, "TWO")
    yield cast(spaced(a.clip(0, 255).astype("u1"), 4), a, sat="SAT")
    yield cast(spaced(a.astype("u1"), 4), a, sat="NO_SAT")
    yield Case("Cast(d, a, RoundMode::CAST_NONE, 64)", a.astype("f2"), chip=A5, a=a)
    yield cast(a.astype("i8"), a)
    yield cast(a[::2].astype("i8"), a)
    a = register("f4", -1e5, 1e5)
    with np.errstate(over="ignore"):
        yield cast(spaced(a.astype("f2"), 2), a, rounding="CAST_RINT")
    yield cast(spaced(a.clip(-65504, 65504).astype("f2"), 2), a, sat="SAT", rounding="CAST_RINT")
    wrapped = np.floor(a).astype("i8").astype("i2")
    yield cast(spaced(wrapped, 2), a, sat="NO_SAT", rounding="CAST_FLOOR")
    yield masked("Truncate<T, RoundMode::CAST_CEIL>(rd, ra, m)", np.ceil(a), a=a)
    code = "SetCtrlSpr<59, 59>(1); Cast(d, a, RoundMode::CAST_FLOOR, 64)"
    yield Case(code, wrapped, chip=A5, a=a)


def small_floats():
    """Each format's landmarks: zero, its smallest value, a few others, and its largest."""
    formats = {
        "fp8_e4m3fn_t": {0: 0, 1: 2**-9, 0x38: 1, 0x39: 1.125, 0xC4: -3, 0x7E: 448},
        "fp8_e5m2_t": {0: 0, 1: 2**-16, 0x3C: 1, 0x3D: 1.25, 0xFC: -np.inf, 0x7B: 57344},
        "hifloat8_t": {0: 0, 1: 2**-22, 8: 1, 0x19: 0.5625, 0xA0: -4, 0x41: 20, 0x6E: 2**15},
    }
    for name, landmarks in formats.items():
        dtype = np.dtype([(name, "u1")])
        codes = np.resize(np.array(list(landmarks), "u1"), 64)
        values = np.resize(np.array(list(landmarks.values()), "f4"), 64)
        rounding = "CAST_ROUND" if name == "hifloat8_t" else "CAST_RINT"
        yield cast(values, spaced(codes, 4).view(dtype))
        yield cast(spaced(codes, 4).view(dtype), values * np.float32(0.99), rounding=rounding)
        largest = spaced(np.full(64, list(landmarks)[-1], "u1"), 4).view(dtype)
        yield cast(largest, np.full(64, 1e9, "f4"), sat="SAT", rounding=rounding)
    sizes = np.resize(np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6], "f4"), 128)
    brain = (sizes.view("u4") >> 16).astype("u2").view(BF16)
    pairs = spaced(np.resize(np.array([0x10, 0x32, 0x54, 0x76], "u1"), 64), 4, 1)
    yield cast(brain, pairs.view([("fp4x2_e2m1_t", "u1")]), "ONE")
    yield cast(pairs.view([("fp4x2_e2m1_t", "u1")]), brain, "ONE", rounding="CAST_RINT")


def rearranging():
    a, b = register("i2", -999, 999), register("i2", seed=1)
    woven = np.stack([a, b], 1).ravel()
    yield in_registers("Interleave(ra, rd, ra, rb)", woven[128:], a=a, b=b)
    yield in_registers("DeInterleave(ra, rd, ra, rb)", np.r_[a, b][1::2], a=a, b=b)
    yield in_registers("Arange<T, IndexOrder::DECREASE_ORDER>(rd, 3)", np.arange(130, 2, -1, "i2"))
    yield in_registers("Arange(rd, 100)", (np.arange(256) + 100).astype("i1"))
    code = first_lanes(9, a)[0] + "vdup(rd, 5, m, MODE_MERGING)"
    yield in_registers(code, np.r_[9 * [5], a[9:]].astype("i2"), d=a)
    yield masked("Duplicate(rd, ra, m)", np.full_like(a, a[0]), a=a)
    code = "Pack<T, int16_t, HighLowPart::HIGHEST>(rd, ra)"
    yield in_registers(code, np.pad(a.astype("u1"), (128, 0)), a=a)
    yield in_registers("UnPack<T, int16_t, HighLowPart::HIGHEST>(rd, ra)", a[64:].astype("i4"), a=a)
    indices = register("u2", 0, 999)
    yield in_registers("Gather(rd, ra, ri)", a[indices % 128], a=a, i=indices)
    positive = "MaskReg c; Compares<T, CMPMODE::GT>(c, ra, 0, all);"
    yield in_registers(positive + "Squeeze(rd, ra, c)", np.pad(a[a > 0], (0, (a <= 0).sum())), a=a)
    yield in_registers(positive + "Unsqueeze(rd, c)", (a > 0).cumsum(dtype="i2") - (a > 0), a=a)


def masks():
    """A mask shows as a byte for each of its bits."""
    bit = np.arange(256)
    start = "auto m = CreateMask<half, MaskPattern::M3>(), h = CreateMask<T, MaskPattern::H>();"
    thirds, half = bit % 6 == 0, bit < 128
    for code, want in {
        "": thirds,
        "MaskXor(m, m, h, all)": thirds ^ half,
        "Not(m, m, h)": ~thirds & half,
        "MaskSel(m, m, all, h)": thirds | ~half,
        "Pack<HighLowPart::HIGHEST>(m, m)": ~half & ((bit - 128) % 3 == 0),
        "MaskUnPack(m, m)": bit % 12 == 0,
        "Interleave<half>(m, h, m, h)": (bit % 12 == 0) | (bit % 4 >= 2),
        "uint32_t n = 40; UpdateMask<int64_t>(n); m = UpdateMask<float>(n)": (bit % 4 == 0)
        & (bit < 32),
        "SetVectorMask<float>(0, 6); m = MoveMask<float>()": (bit >= 4) & (bit < 12),
    }.items():
        yield in_registers(f"{start} {code}; Duplicate(rd, 1, m)", want.astype("u1"))


FAMILIES = (
    *(element_wise, integers, complex_numbers, reductions),
    *(casts, small_floats, rearranging, masks),
)
test_calls = checking(case for family in FAMILIES for case in family())

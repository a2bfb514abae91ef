"""Calls that move elements between lanes, against NumPy."""

import numpy as np
from call_cases import A2, A5, UNTOUCHED, Case, checking, lanes, numbers, placed

ORDER = np.random.default_rng(4).permutation(300)


def gathers():
    for chip, dtype in (A2, "f2"), (A2, "u4"), (A5, "i1"), (A5, "i8"):
        a = numbers(dtype, 512, -70, 70)
        size = a.itemsize
        block, width = 32 // size, 256 // size
        given = {"a": a, "o": np.uint32(ORDER * size), "chip": chip}
        yield Case(f"Gather(d, a, o, {2 * size}, 300)", a[2 + ORDER], **given)
        to = lanes(dtype, range(20), 2, 1, 9)
        want = placed(a[ORDER[lanes(dtype, range(20), 2)]], to, 512)
        yield Case("Gather(d, a, o, 0, 20, 2, 9)", want, **given)
        yield Case("Scatter(d, a, o, 0, 300)", a[np.argsort(ORDER)], **{**given, "chip": A5})
        to = lanes(dtype, range(width), 2, 2, 16).ravel()
        want = placed(a[:16].repeat(block), to, 4 * width)
        yield Case("Brcb(d, a, 2, {2, 16})", want, **given)
        blocks = ORDER[:16] % 16
        want = placed(a.reshape(-1, block)[blocks].ravel(), to, 4 * width)
        yield Case("Gatherb(d, a, o, 2, {2, 16})", want, **{**given, "o": np.uint32(blocks * 32)})
        for source, axis in ((3, 1), 1), ((1, 32), 0):
            code = f"uint32_t to[] = {{3, 32}}, from[] = {{{source[0]}, {source[1]}}};"
            want = np.broadcast_to(a[: np.prod(source)].reshape(source), (3, 32))
            yield Case(f"{code} Broadcast<T, 2, {axis}>(d, a, to, from)", want, **given)
        mixed = a[:128].reshape(2, 64).T.ravel()
        yield Case("Interleave(d, d[64], a, a[64], 64)", mixed, a=a, chip=A5)
        yield Case("DeInterleave(d, d[64], a, 128)", a[:128], a=mixed, chip=A5)


def sequences():
    for dtype in ("f2", "f4", "i2", "i4"):
        for count in (3, 2100):
            yield Case(
                f"CreateVecIndex(d, T(-99), {count})", np.arange(-99, count - 99).astype(dtype)
            )
        yield Case("ArithProgression(d, T(5), T(-3), 99)", (5 - 3 * np.arange(99)).astype(dtype))
        numbered = lanes(dtype, range(20), 2).astype(dtype)
        want = placed(numbered, lanes(dtype, range(20), 2, 2, 16), 512)
        yield Case("CreateVecIndex(d, T(0), 20, 2, 2, 16)", want)


def transposes():
    lists = "uint64_t to[16], from[16]; for (int i = 0; i < 16; ++i) {{"
    lists += "to[i] = d[{}].GetPhyAddr(); from[i] = a[{}].GetPhyAddr(); }}"
    call = "TransDataTo5HD<T>(to, from, {})"
    a = numbers("i2", 16 * 48, -999, 999)
    yield Case("Transpose(d, a)", a[:256].reshape(16, 16).T, a=a)
    code = lists.format("16 * i", "48 * i")
    yield Case(code + call.format("{false, false, 3, 16, 1}"), a.reshape(16, 48).T, a=a)
    # A single repeat starts one stride in.
    yield Case(code + call.format("{false, false, 1, 0, 1}"), a.reshape(16, 48).T[16:32], a=a)
    a = np.int32(a)
    code = lists.format("8 * i", "48 * i") + call.format("{false, false, 6, 16, 1}")
    yield Case(code, a.reshape(16, 48).T, a=a)
    for layout, shape in ("NCHW2NHWC", (2, 3, 16)), ("NHWC2NCHW", (2, 16, 3)):
        code = f"Transpose(d, a, t, {{2, 3, 2, 8, TransposeType::TRANSPOSE_{layout}}})"
        yield Case(code, a[:96].reshape(shape).swapaxes(1, 2), a=a, t=np.zeros(4096, "u1"))
    a = np.int8(a[:512]).reshape(16, 32)
    want = np.hstack([np.full((16, 16), UNTOUCHED, "i1"), a[:, :16].T])
    yield Case(lists.format("32 * i", "32 * i") + call.format("{true, false, 1, 0, 0}"), want, a=a)


test_it_agrees_with_numpy = checking([*gathers(), *sequences(), *transposes()])

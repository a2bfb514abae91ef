"""The high-level sorts against NumPy, and Philox against its authors' known answers."""

import numpy as np
from call_cases import A2, A5, UNTOUCHED, Case, checking, numbers

ROOM = "auto t = Local<uint8_t>(4096);"


def sorts():
    for dtype, kind, down in (
        ("f4", "RADIX", False),
        ("f2", "RADIX", True),
        ("i1", "RADIX", False),
        ("i8", "RADIX", True),
        ("u2", "RADIX", False),
        ("f4", "MERGE", True),
        ("f2", "MERGE", False),
    ):
        a = numbers("i4", 96).astype(dtype)
        order = np.argsort(-a.astype("f8") if down else a, kind="stable").astype("u4")
        head = ROOM + f"static constexpr SortConfig c{{SortType::{kind}_SORT, {int(down)}}};"
        head += "using V = decltype(a)::PrimType; auto v = Local<V>(384);"
        yield Case(head + "Sort<V, false, c>(v, d, a, t, 96)", order, a=a, chip=A5)
        if kind == "RADIX":
            yield Case(head + "Sort<V, true, c>(d, a, 96)", a[order], a=a, chip=A5)
    a, given = numbers("f4", 50), numbers("i8", 50, -(2**40), 2**40)
    code = "Sort(Local<float>(50), d, a, b, 50)"
    yield Case(code, given[np.argsort(a)], a=a, b=given, chip=A5)
    yield Case("Sort(d, a, Local<uint8_t>(64), 50)", a, a=a, chip=A5, finds="temporary bytes")
    code = "Sort<T, true>(Local<T>(50), a, 50); Adds(d, a, 0.0f, 50)"
    yield Case(code, a, a=a, chip=A5, finds="left undefined")


def tops():
    a = numbers("i4", 3 * 32, -20, 20).astype("f4").reshape(3, 32)
    head = ROOM + "auto v = Local<float>(24); LocalTensor<int32_t> none; LocalTensor<bool> f;"
    padded = np.full((3, 8), UNTOUCHED, "i4")
    padded[:, :5] = np.argsort(-a, kind="stable")[:, :5]
    yield Case(head + "TopK(v, d, a, none, f, t, 5, 0, {3, 32, 32})", padded, a=a, chip=A2)
    finished = padded.copy()
    finished[1, :5] = 32
    code = "TopK<float, false, true>(v, d, a, none, b, t, 5, 0, {3, 32, 32})"
    yield Case(head + code, finished, a=a, b=np.array([False, True, False]), chip=A2)
    code = "static constexpr TopKConfig c{TopKAlgo::RADIX_SELECT, TopKOrder::SMALLEST};"
    code += "TopK<T, false, false, false, TopKMode::TOPK_NSMALL, c>"
    code += "(d, Local<int32_t>(16), a, none, f, t, 5, 0, {3, 32, 20})"
    yield Case(head + code, np.sort(a[:, :20])[:, :5], a=a, chip=A5)
    code = "TopK(v, d, a, none, f, t, 5, 0, {3, 32, 4})"
    yield Case(head + code, padded, a=a, chip=A2, finds="k must be from 1 to 4")


def philox():
    zeros = np.array([0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8], "u4")
    ones = np.array([0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD], "u4")
    yield Case("PhiloxRandom<10>(d, {~0u, ~0u}, {~0u, ~0u, ~0u, ~0u}, 4)", ones, chip=A5)
    unit = ((zeros & 0x7FFFFF) / 2**23).astype("f4")
    yield Case("PhiloxRandom<10>(d, {0, 0}, {0, 0, 0, 0}, 3)", unit[:3], chip=A5)
    # The second row's counter carries through all four words, to 0.
    code = "auto all = Local<T>(8); PhiloxRandom<10>(all, {0, 0}, {~1u, ~0u, ~0u, ~0u}, {8, 2, 4});"
    code += "PipeBarrier<PIPE_ALL>(); for (int i = 0; i < 4; ++i) d(i) = all(4 + i)"
    yield Case(code, zeros, chip=A5)
    code = "PhiloxRandom(d, {0, 0}, {0, 0, 0, 0}, {4, 1, 3})"
    yield Case(code, zeros, chip=A5, finds="multiples of 4")


test_sorts_and_philox_are_right = checking([*sorts(), *tops(), *philox()])

"""Reductions and sorting, against NumPy. The inputs are whole, so any order of sums is exact."""

import numpy as np
from call_cases import A2, A5, Case, bit_mask, checking, lanes, numbers, placed

RULES = {"Sum": np.sum, "Max": np.max, "Min": np.min}
FIND = {"Max": np.argmax, "Min": np.argmin}


def as_index(index, dtype):
    return np.array(index, f"u{np.dtype(dtype).itemsize}").view(dtype)


def groups():
    for dtype in ("f2", "f4"):
        a = numbers("i2", 2048, -40, 40).astype(dtype)
        width = 256 // a.itemsize
        block, odd = width // 8, range(1, width - 8, 2)
        rows, some = (a[lanes(dtype, mask, 3, 2, 16)] for mask in (range(width), odd))
        pairs = rows.reshape(-1, 2).sum(1)
        yield Case(f"PairReduceSum(d, a, 3, {width}, 1, 2, 16)", pairs, a=a)
        for name, rule in RULES.items():
            blocks = rule(rows.reshape(3, 8, block), 2)
            yield Case(f"BlockReduce{name}(d, a, 3, {width}, 1, 2, 16)", blocks, a=a)
            code = f"ReduceDataBlock<ReduceType::{name.upper()}>(d, a, {2 * block}, 1, 1, 2, 16)"
            yield Case(code, placed(blocks[0, :2], range(2), 8), a=a)
            idle = {"Sum": 0, "Max": -np.inf, "Min": np.inf}[name]
            yield Case(code, np.array([*blocks[0, :2], *[idle] * 6], dtype), a=a, chip=A5)
        given = bit_mask(odd)
        want = placed(some.sum(1), [0, 2, 4], 6)
        yield Case(f"{given} WholeReduceSum(d, a, mask, 3, 2, 2, 16)", want, a=a)
        yield Case(f"RepeatReduceSum(d, a, 3, {width}, 0, 2, 1, 16)", rows.sum(1), a=a)
        for name, find in FIND.items():
            value, lane = RULES[name](some, 1), np.array(odd)[find(some, 1)]
            for order, want in {
                "VALUE_INDEX": np.stack([value, as_index(lane, dtype)], 1),
                "INDEX_VALUE": np.stack([as_index(lane, dtype), value], 1),
                "ONLY_VALUE": value,
                "ONLY_INDEX": lane.astype("u4").view(dtype),
            }.items():
                code = f"WholeReduce{name}(d, a, mask, 3, 1, 2, 16, ReduceOrder::ORDER_{order})"
                yield Case(given + code, want, a=a)


def tensors():
    for chip, dtype in (A2, "f2"), (A2, "f4"), (A5, "i4"), (A5, "i8"):
        a = numbers("i2", 2048, -20, 20).astype(dtype)
        a[[700, 900]], a[[701, 901]] = 50, -50
        at = lanes(dtype, range(30), 4, 1, 9).ravel()
        for form, where in ("1000", np.arange(1000)), ("5", np.arange(5)), ("30, 4, 9", at):
            given = {"a": a, "t": a, "chip": chip}
            yield Case(f"ReduceSum(d, a, t, {form})", a[where].sum(dtype=dtype), **given)
            for name, find in FIND.items():
                want = [RULES[name](a[where]), as_index(where[find(a[where])], dtype)]
                yield Case(f"Reduce{name}(d, a, t, {form}, true)", np.array(want), **given)
    a = numbers("i2", 20000).astype("f4")
    yield Case("ReduceSum(d, a, a, 64, 300, 8)", a[:19200].sum(), a=a)
    yield Case("ReduceSum(a, a, a, 999); d.SetValue(0, GetAccVal<T>())", a[:999].sum(), a=a)
    yield Case("ReduceMax(d, a, a, 3)", np.float32(np.nan), a=np.array([1, np.nan, 2], "f4"))
    matrix = a[: 5 * 80].reshape(5, 80)[:, :75]
    yield Case("Sum(d, a, {5, 80, 75})", matrix.sum(1), a=a)
    yield Case("Mean(d, a, {5, 80, 75})", matrix.mean(1), a=a)
    for name, rule in {**RULES, "Mean": np.mean}.items():
        for pattern, axis in ("AR", 1), ("RA", 0):
            code = f"Reduce{name}<T, Pattern::Reduce::{pattern}>(d, a, shape, true)"
            yield Case(f"uint32_t shape[] = {{5, 75}}; {code}", rule(matrix, axis), a=a[:400])


def sorts():
    for dtype in ("f2", "f4"):
        a = numbers("i2", 128, -40, 40).astype(dtype)
        given = {"a": a, "i": np.arange(128, dtype="u4")}
        start = f"using S = decltype(a)::PrimType; auto x = Local<S>({1024 // a.itemsize}), y = x;"
        start += "y = Local<S>(GetSortLen<S>(128)); const auto at = GetSortOffset<S>(32);"
        merge = "Sort32(y, a, i, 4); uint16_t n[] = {32, 32, 32, 32}; uint32_t taken[4];"
        lists = "{y, y[at], y[2 * at], y[3 * at]}"
        order = np.argsort(-a, kind="stable").astype("u4")
        each = np.argsort(-a.reshape(4, 32), kind="stable") + np.arange(0, 128, 32)[:, None]
        for code, want in {
            "Sort32(x, a, i, 4)": each.astype("u4"),
            "Concat(a, a, y, 4); Sort<S, true>(x, a, i, y, 4)": order,
            f"{merge} MrgSort(x, {lists}, {{n, false, 15, 1}})": order,
        }.items():
            yield Case(f"{start} {code}; Extract(a, d, x, 4)", want, **given)
        yield Case(f"{start} Sort<S, true>(x, a, i, y, 4); Extract(d, i, x, 4)", a[order], **given)
        # It stops when the first of two lists ends.
        sides = order[order < 64] // 32
        stop = min(np.flatnonzero(sides == side)[-1] for side in (0, 1)) + 1
        code = f"{start} {merge} MrgSort<S, true>(x, {lists}, n, taken, 3, 1);"
        code += "for (int k : {0, 1}) d.SetValue(k, taken[k])"
        yield Case(code, np.bincount(sides[:stop]).astype("u4"), **given)


test_it_agrees_with_numpy = checking([*groups(), *tensors(), *sorts()])

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.operators.cumsum.formula import FORMULA, as_method
from opcov.operators.cumsum.summation import Model, candidates
from opcov.precision import dot, formats, policies
from opcov.precision.bounds import Scan, sum_policy
from opcov.precision.comparison import compare
from opcov.precision.formats import FP16, FP32, FP64, Rounding, named
from opcov.precision.study.exact import Operand, exactly
from opcov.precision.study.formula import identify

BF16 = named("bfloat16")


def stored(values, dtype):
    return formats.round_to(np.array(values, FP64), dtype)


@pytest.mark.parametrize(
    ("dtype", "order", "accumulator", "last", "word", "max_abs", "misses"),
    [
        (FP32, "sequential", FP32, 999.90289306640625, "4479F9C9", 0.0971218, 7891),
        (FP32, "sklansky", FP32, 1000, "447A0000", 4.06876e-5, 0),
        (FP16, "sequential", FP16, 256, "5C00", 743.756, 9958),
        (FP16, "sklansky", FP16, 1000, "63D0", 0.33728, 0),
        (FP16, "sequential", FP32, 1000, "63D0", 0.25, 0),
        (FP16, "sklansky", FP32, 1000, "63D0", 0.25, 0),
        (BF16, "sequential", BF16, 32, "4200", 968.977, 9991),
        (BF16, "sklansky", BF16, 1000, "447A", 3.90771, 6127),
        (BF16, "sequential", FP32, 1000, "447A", 1.99951, 5896),
        (BF16, "sklansky", FP32, 1000, "447A", 1.99951, 5896),
    ],
)
def test_ten_thousand_tenths(dtype, order, accumulator, last, word, max_abs, misses):
    row = stored([0.1] * 10000, dtype)
    output, reference = Model(order, accumulator).scan(row), np.cumsum(row.astype(FP64))
    limit = 1e-5 if dtype == FP32 else 1e-3
    result = compare(output, reference, policies.tolerance(limit, limit))
    sums = {FP32: 1000.0000149011612, FP16: 999.755859375, BF16: 1000.9765625}
    assert reference[-1] == sums[dtype]
    assert (float(output[-1]), formats.hex_bits(output[-1], dtype)) == (last, word)
    assert result.metrics.max_abs == pytest.approx(max_abs, rel=5e-6)
    assert result.misses == misses


@pytest.mark.parametrize(
    ("values", "dtype", "last", "reached_at"),
    [
        ([1.0] * 10000, FP32, 10000, 9999),
        ([1.0] * 10000, FP16, 2048, 2047),
        ([1.0] * 10000, BF16, 256, 255),
        ([0.1] * 10000, FP16, 256, 2206),
        ([0.1] * 10000, BF16, 32, 275),
        ([1e8, 1e-6] * 5000, FP32, 500028440576, 9998),
        ([1e8, 1, -1e8], FP32, 0, 2),
    ],
)
def test_where_a_sequential_sum_ends(values, dtype, last, reached_at):
    output = Model("sequential", dtype).scan(stored(values, dtype)).astype(FP64)
    assert (output[-1], np.argmax(output == last)) == (last, reached_at)


@pytest.mark.parametrize(
    ("values", "dtype", "error", "index"),
    [
        ([0.1] * 512, FP32, 3.28049e-5, 510),
        ([0.1] * 1024, FP32, 6.25551e-5, 1019),
        ([1e8] + [1] * 511, FP32, 259, 259),
        ([1e8, 1, -1e8, 0] * 128, FP32, 4, 13),
        ([0.1] * 512, FP16, 0.015625, 383),
        ([0.1] * 512, BF16, 0.118652, 320),
    ],
)
def test_cube_model_gives_the_errors_measured_on_the_npu(values, dtype, error, index):
    row = stored(values, dtype)
    metrics = compare(Model("cube", FP32).scan(row), np.cumsum(row.astype(FP64))).metrics
    assert (metrics.max_abs, metrics.max_abs_at) == (pytest.approx(error, rel=5e-6), (index,))


def test_joining_cores_rounds_at_every_round():
    """Each of the six rounds adds a half, which 2,048 loses in fp16. Their sum of 3 would count."""
    row = np.zeros(64 * 64, FP16)
    row[-1], row[[-1 - (64 << level) for level in range(6)]] = 2048, 0.5
    assert Model("cores", FP16).scan(row)[-1] == 2048
    assert Model("sklansky", FP32).scan(row)[-1] == 2052


@pytest.mark.parametrize(("dtype", "size"), [(FP32, 4096), (FP16, 2048), (FP32, 8192)])
def test_cores_agree_with_sklansky_on_one_core_or_on_shares_of_a_power_of_two(dtype, size):
    row = stored(np.random.default_rng(2).uniform(-10, 10, size), dtype)
    assert (Model("cores", dtype).scan(row) == Model("sklansky", FP32).scan(row)).all()


def test_a_cube_group_is_rounded_once():
    row = stored([1, 2**-24, 2**-80], FP32)
    assert Model("cube", FP32).scan(row)[-1] == 1 + 2**-23


def printed_decimals(third):
    sides = [1.907607, -0.7862027, third, 0.9604002], [-0.9355, -0.6915108, 1.72447, -0.7097529]
    return [stored(side, FP32).tolist() for side in sides]


@pytest.mark.parametrize(
    ("vectors", "exact", "words"),
    [
        (printed_decimals(1.148311), 0.0576823801068, ["3D6C4450", "3D6C4456", "3D6C4460"]),
        (printed_decimals(1.147311), 0.0559578295030, ["3D6533F0", "3D6533F6", "3D6533E0"]),
        (dot.EXAMPLE, 0.0559587528436, ["3D653510", "3D653501", "3D653500"]),
    ],
)
def test_dot_product(vectors, exact, words):
    assert float(sum(dot.products(*vectors))) == pytest.approx(exact, abs=1e-13)
    assert [formats.hex_bits(dot.dot(*vectors, way), FP32) for way in dot.METHODS] == words


@pytest.mark.parametrize("method", dot.METHODS)
def test_directed_rounding_encloses_the_dot_product(method):
    low, high = (dot.dot(*dot.EXAMPLE, method, m) for m in (Rounding.DOWNWARD, Rounding.UPWARD))
    assert Fraction(low) < sum(dot.products(*dot.EXAMPLE)) < Fraction(high)


@given(
    values=st.lists(
        st.floats(-100, 100).filter(lambda x: not 0 < abs(x) < 1e-37), min_size=1, max_size=70
    ),
    dtype=st.sampled_from([FP32, FP16, BF16]),
    exclusive=st.booleans(),
    reverse=st.booleans(),
)
def test_every_model_stays_within_the_bound(values, dtype, exclusive, reverse):
    row, scan = stored(values, dtype), Scan(0, exclusive, reverse)
    reference = scan.of(row.astype(FP64))
    for model in candidates(dtype, row.size):
        output = model.scan(row, exclusive=exclusive, reverse=reverse)
        accumulator = FP32 if model.accumulator == FP64 else model.accumulator
        policy = sum_policy(row, output, reference, scan, accumulator)
        assert compare(output, reference, policy).passed, model


def fit(row, output):
    with exactly():
        seen = FORMULA.solve((Operand(row, None),), output, {}.get)
        return identify(FORMULA, "any", [(seen, {}.get)])


NOISE = stored(np.random.default_rng(1).uniform(-10, 10, 600), FP32)


@pytest.mark.parametrize("model", candidates(FP32, NOISE.size))
def test_identification_names_the_model_and_notices_one_wrong_bit(model):
    output = model.scan(NOISE).copy()
    found = fit(NOISE, output)
    assert (found.verdict, found.nearest[0]) == ("matches bit for bit", (as_method(model), 0))
    assert found.nearest[1][1] > 0
    formats.bits(output)[300] ^= 1
    found = fit(NOISE, output)
    assert (found.verdict, found.nearest[0]) == ("none fits", (as_method(model), 1))


def test_exact_sums_cannot_tell_models_apart():
    ones = np.ones(100, FP32)
    assert fit(ones, np.cumsum(ones)).verdict == "several fit"

import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.precision import policies
from opcov.precision.arrays import read_array
from opcov.precision.blocks import BLOCK_SIZE
from opcov.precision.bounds import Scan, sum_policy
from opcov.precision.comparison import compare
from opcov.precision.formats import named
from opcov.support.errors import OpcovError

BF16 = named("bfloat16")
INF, NAN = math.inf, math.nan


def fp32(*values):
    return np.array(values, np.float32)


@given(seed=st.integers(0, 999), rows=st.integers(1, 5), order=st.sampled_from("CF"))
def test_blocks_give_what_whole_arrays_give(seed, rows, order):
    random = np.random.default_rng(seed)
    expected = random.normal(size=(rows, BLOCK_SIZE // 2 + 3))
    actual = (expected + random.normal(0, 2e-5, expected.shape)).astype(">f4", order=order)
    wide = actual.astype(float)
    error = abs(wide - expected)
    missed = error > 1e-5 + 1e-5 * abs(expected)
    result = compare(actual, expected)
    metrics = result.metrics
    assert metrics.max_abs == error.max() == error[metrics.max_abs_at]
    assert metrics.max_rel == (error / abs(expected)).max()
    norms = np.linalg.norm(wide) * np.linalg.norm(expected)
    assert metrics.cosine == pytest.approx((wide * expected).sum() / norms, abs=1e-13)
    power = abs(expected).max() ** 2 / np.mean(error**2)
    assert metrics.psnr == pytest.approx(10 * np.log10(power))
    assert result.misses == missed.sum()
    assert [error[worst.position] for worst in result.worst] == sorted(error[missed])[:-6:-1]


def test_memory_does_not_grow_with_the_arrays():
    values = np.ones((2000, 2000), np.float32)
    tracemalloc.start()
    compare(values, values.T)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < values.nbytes / 4


def test_agreeing_special_values_are_set_aside():
    result = compare(fp32(NAN, INF, -INF, 0.0, 1), fp32(NAN, INF, -INF, -0.0, 1))
    metrics = result.metrics
    assert result.passed
    assert (metrics.max_abs, metrics.max_ulp, metrics.cosine, metrics.psnr) == (0, 0, 1, INF)
    assert metrics.matched_specials == 3


@pytest.mark.parametrize("policy", policies.NAMES[:-1])
@pytest.mark.parametrize(("actual", "expected"), [(NAN, 1), (1, NAN), (INF, -INF), (INF, 1)])
def test_no_policy_lets_a_stray_special_value_pass(policy, actual, expected):
    result = compare(fp32(1, 2, actual), fp32(1, 2, expected), policy)
    assert not result.passed
    assert (result.metrics.max_abs, result.metrics.max_ulp) == (INF, INF)
    assert result.worst[0].position == (2,)


@pytest.mark.parametrize("policy", policies.NAMES[:-1])
def test_zero_vectors_and_empty_arrays(policy):
    zeros, ones = np.zeros(4, np.float32), np.ones(4, np.float32)
    assert compare(zeros, zeros, policy).passed
    assert compare(zeros[:0], zeros[:0], policy).passed
    assert not compare(zeros, ones, policy).passed
    result = compare(ones, zeros, policy)
    assert (result.passed, result.metrics.cosine, result.metrics.max_rel) == (False, None, None)


@pytest.mark.parametrize("scale", [1e300, 1e-300, 2.0**-1074])
def test_squares_neither_overflow_nor_vanish(scale):
    metrics = compare(np.array([3.0, 4]) * scale, np.array([4.0, 3]) * scale).metrics
    assert (metrics.cosine, metrics.psnr) == pytest.approx((24 / 25, 20 * math.log10(4)))


@given(st.integers(-(2**63), 2**63 - 1), st.integers(-(2**63), 2**63 - 1))
def test_64_bit_integers_are_exact(first, second):
    for other in (second, first ^ 1):
        result = compare(np.array([first]), np.array([other]))
        assert result.metrics.max_abs == result.metrics.max_ulp == abs(first - other)
        assert result.passed == (first == other)


def test_complex_and_bool():
    metrics = compare(np.array([3 + 4j, 1j], "c8"), np.array([6 + 8j, 1j], "c16")).metrics
    assert (metrics.max_abs, metrics.max_rel, metrics.max_ulp) == (5, 0.5, 2**23)
    assert compare([True, False], [True, True]).misses == 1
    with pytest.raises(OpcovError, match="complex128 and the reference is fp64"):
        compare([1j], [1.0])


def test_a_brightness_offset_shows_in_psnr_and_not_in_the_cosine():
    pixels = np.arange(246, dtype=np.uint8)
    metrics = compare(pixels + 10, pixels).metrics
    assert metrics.psnr == pytest.approx(28.1308, abs=1e-4)
    assert metrics.cosine > 0.999


@pytest.mark.parametrize(
    ("policy", "dtype", "expected", "inside", "outside"),
    [
        ("contest", "f4", 100, 100.001, 100.0011),
        ("contest", "f2", 1, 1 + 2 / 1024, 1 + 3 / 1024),
        ("contest", "i4", 10**9, 10**9, 10**9 + 1),
        ("math", "f4", 1, 1 + 3 * 2**-23, 1 + 4 * 2**-23),
        ("softmax", "f4", 1, 1 + 5 * 2**-23, 1 + 6 * 2**-23),
        ("activation", "f4", 1e-9, 1.000009e-9, 1.00002e-9),
        ("normalization", "f4", 1, 1.000009, 1.00002),
        ("image", "u1", 100, 102, 103),
        ("embedding", "f4", 1, 50, -1),
        ("celu", "f4", 1, 1.00019, 1.00021),
        ("celu", BF16, 1, 1, 1 + 2**-7),
        ("ascendoptest", "f4", 0.5, 0.50009, 0.50011),
        ("ascendoptest", "f4", 1000, 1000.09, 1000.11),
        ("ascendoptest", "f2", 65504, INF, -INF),
        ("ascendoptest", "i1", 0, 1, 2),
        ("ascendoptest", "c8", 100, 100.00009 + 0.00009j, 100.0002),
        ("ecosystem", "f4", 1, 1.00012, 1.00013),
        ("torch", "f4", 1000, 1000.0012, 1000.0014),
        ("bitwise", "f4", 0.0, 0.0, -0.0),
    ],
)
def test_each_policy_draws_its_line(policy, dtype, expected, inside, outside):
    reference = np.array([expected], dtype)
    assert compare(np.array([inside], dtype), reference, policy).passed
    assert not compare(np.array([outside], dtype), reference, policy).passed


def test_ascendoptest_allows_its_fraction_of_misses():
    expected = np.ones(10000, np.float32)
    actual = expected.copy()
    actual[7] = 2
    assert compare(actual, expected, "ascendoptest").passed
    actual[8] = 2
    assert not compare(actual, expected, "ascendoptest").passed


def test_the_sum_bound_accepts_a_correct_scan_and_nothing_much_worse():
    row = np.full(10000, 0.1, np.float32)
    output, reference = np.cumsum(row), np.cumsum(row, dtype=float)
    policy = sum_policy(row, output, reference, Scan())
    assert not compare(output, reference).passed
    assert compare(output, reference, policy).passed
    assert not compare(output * np.float32(1.0001), reference, policy).passed
    total = sum_policy(row, output[-1:], reference[-1:], Scan())
    assert compare(output[-1:], reference[-1:], total).passed
    with pytest.raises(OpcovError, match="zeros would pass"):
        sum_policy(row, output, reference, Scan(), np.dtype("f2"))


def test_command_gives_valid_json_for_special_values(opcov, tmp_path):
    np.save(tmp_path / "输出.npy", fp32(1, NAN, 3).reshape(1, 3))
    np.array([1, 2, 3.5]).tofile(tmp_path / "golden.bin")
    words = "compare", "输出.npy", "golden.bin", "--expected-dtype", "Double", "--json"
    result = opcov(tmp_path, *words, expect=1)
    assert "NaN" not in result.stdout.replace("NaN or", "")
    assert (result.json["max_abs"], result.json["policy"]) == (None, "contest")
    worst = [(item["position"], item["actual"]) for item in result.json["worst"]]
    assert worst == [([0, 1], "nan"), ([0, 2], 3)]


def test_command_reads_bf16_in_each_form(opcov, tmp_path):
    values = np.array([[1, 2.5], [-3, 4]], BF16)
    values.tofile(tmp_path / "raw.bin")
    np.save(tmp_path / "void.npy", values)
    np.save(tmp_path / "words.npy", values.view(np.uint16))
    for pair in (("raw.bin", "void.npy"), ("words.npy", "raw.bin")):
        data = opcov(tmp_path, "compare", *pair, "--dtype", "bf16", "--json").json
        assert (data["dtype"], data["shape"], data["max_ulp"]) == ("bf16", [2, 2], 0)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("nchw.npy nhwc.npy", "NCHW against NHWC"),
        ("raw.bin raw.bin", "--dtype"),
        ("raw.bin raw.bin --dtype fp32 --shape 2x3", "has 8 bytes, and fp32 [2, 3] takes 24"),
        ("nchw.npy nchw.npy --dtype fp16", "holds fp64"),
        ("nchw.npy nchw.npy --policy sofmax", "Did you mean `softmax`"),
        ("cut.npy nchw.npy", "not a readable array"),
        ("objects.npy objects.npy", "not a readable array"),
    ],
)
def test_command_names_the_cause(opcov, tmp_path, words, message):
    np.save(tmp_path / "nchw.npy", np.ones((1, 3, 4, 5)))
    np.save(tmp_path / "nhwc.npy", np.ones((1, 4, 5, 3)))
    np.save(tmp_path / "objects.npy", np.array([{}]))
    (tmp_path / "cut.npy").write_bytes((tmp_path / "nchw.npy").read_bytes()[:-9])
    (tmp_path / "raw.bin").write_bytes(bytes(8))
    assert message in opcov(tmp_path, "compare", *words.split(), expect=2).stderr


@pytest.mark.parametrize("policy", ["bitwise", "math"])
def test_an_overflow_that_is_due_passes_where_the_reference_is_rounded(policy):
    def passes(actual, expected):
        return compare(np.array([1, actual], np.float16), fp32(1, expected), policy).passed

    assert passes(INF, 70000) and passes(-INF, -70000)
    assert not passes(INF, 65000) and not passes(-INF, 70000) and not passes(65504, 70000)


def test_empty_files_are_no_pass(opcov, tmp_path):
    (tmp_path / "a.bin").touch()
    result = opcov(tmp_path, "compare", "a.bin", "a.bin", "--dtype", "fp32", expect=2)
    assert "nothing to compare" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", ["1 2 3 4\n", "9.5 7.5 8.5 6.5\n", "值\r\n1e-3,-2,nan\r\n", "7.5\n"]
)
def test_text_is_not_read_as_raw_numbers(tmp_path, text, encoding):
    (tmp_path / "a.dat").write_bytes(text.encode(encoding))
    with pytest.raises(OpcovError, match="numbers as text"):
        read_array(tmp_path / "a.dat", np.dtype("u1"))


@pytest.mark.parametrize("values", [np.full(64, 49, "u1"), np.arange(32, 127, dtype="u1")])
def test_printable_bytes_are_still_raw(tmp_path, values):
    values.tofile(tmp_path / "a.bin")
    assert (read_array(tmp_path / "a.bin", values.dtype) == values).all()

"""A call beyond a chip's limits is a finding, and a look-alike within them is none."""

import numpy as np
from call_cases import A5, Case, checking, numbers

X = numbers("i2", 256).astype("f4")
WHOLE = np.int32(X)
SELECT = "Select(a, m, a, a, SELMODE::VSEL_TENSOR_TENSOR_MODE, 256)"
BITS = np.zeros(32, "u1")


def cases():
    yield Case("Abs(d, a, 256)", WHOLE, a=WHOLE, finds="this chip has no Abs for int32_t")
    yield Case("Abs(d, a, 256)", abs(WHOLE), a=WHOLE, chip=A5)
    yield Case("Subs(d, a, 1.f, 256)", X, a=X, finds="this chip has no Subs for float")
    cast = "Cast(d, a, RoundMode::CAST_NONE, 256)"
    yield Case(cast, WHOLE, a=X, finds="no cast from float to int32_t with CAST_NONE")
    yield Case(cast, WHOLE, a=np.int8(X), finds="no cast from int8_t to int32_t")
    yield Case(cast, WHOLE, a=np.int8(X), chip=A5)
    yield Case("Cast(d, d, RoundMode::CAST_NONE, 256)", X, d=X)
    yield Case("Compare(d, a, a, CMPMODE::NE, 256)", BITS, a=WHOLE, finds="only with CMPMODE::EQ")
    yield Case("Compare(d, a, a, CMPMODE::EQ, 256)", ~BITS, a=WHOLE)
    yield Case(SELECT.replace("TENSOR_MODE", "SCALAR_MODE"), X, a=X, m=BITS, finds="for a scalar")
    yield Case("Scatter(d, a, o, 0, 8)", X, a=X, o=np.zeros(8, "u4"), finds="no Scatter")
    yield Case("Gather(d, a, o, 2, 8)", X, a=X, o=np.zeros(8, "u4"), finds="multiple of 4 bytes")
    yield Case("Gather(d, a, o, 1024, 8)", X, a=X, o=np.zeros(8, "u4"), finds="which has 1024")
    yield Case("WholeReduceSum(d, a, 64, 256, 0, 1, 0)", X, a=X, finds="repeatTime must be")
    yield Case("BlockReduceSum(d[1], a, 1, 64, 1, 1, 8)", X, a=X, finds="multiple of 32 bytes")
    yield Case("ascendc_assert(GetBlockNum() > 1)", X, finds="GetBlockNum() > 1 fails")
    yield Case("ascendc_assert(GetBlockNum() > 0); ASSERT(false)", X, d=X)

    # Temporary buffers are overwritten, and must be large enough.
    spoilt, shared = "left undefined", "d.ReinterpretCast<uint8_t>()"
    yield Case("Sin(d, a, Local<uint8_t>(352), 256)", X, a=X, finds="at least 384 bytes")
    yield Case("Sin(d, a, Local<uint8_t>(384), 256)", np.sin(X), a=X, ulps=2)
    yield Case("Local<uint8_t>((190 << 10) - 64); Sin(d, a)", X, a=X, finds="free in the unified")
    yield Case(f"Sin(a, b, {shared})", X, d=X, a=X, b=X, finds=spoilt)
    yield Case(f"Sin(a, b, {shared})", X, d=X, a=X, b=X, chip=A5)
    yield Case(f"Floor(a, b, {shared}, 256)", X, d=X, a=X, b=X)
    yield Case("Floor(d, a, Local<uint8_t>(32), 256)", X, a=X)
    yield Case("Ceil(d, a, Local<uint8_t>(96), 256)", X, a=X, finds="at least 128 bytes")
    yield Case("Erfc(a, b, Local<uint8_t>(640), 256)", X, d=X, a=X, b=X)
    yield Case("Erfc(a, b, Local<uint8_t>(608), 256)", X, d=X, a=X, b=X, finds="at least 640")
    yield Case("Sin<T, true>(a, d)", X, d=X, a=X, finds=spoilt)
    yield Case("ReduceMax(a, a, d, 256)", X, d=X, a=X, finds=spoilt)
    yield Case("ReduceSum(a, a, d, 256)", X, d=X, a=X)
    yield Case("Gelu(d, a, Local<uint8_t>(224), 256)", X, a=X, finds="at least 256 bytes")
    yield Case(f"ClampMax(a, b, {shared}, 0.f, 256)", X, d=X, a=X, b=X)
    yield Case(f"Sum(a, b, {shared}, {{2, 128, 100}})", X, d=X, a=X, b=X, finds=spoilt)
    yield Case(f"Sum(a, b, {shared}, {{4, 64, 60}})", X, d=X, a=X, b=X)
    columns = "uint32_t s[] = {{4, 64}}; ReduceSum<T, Pattern::Reduce::RA, {}>(a, {}, s, true)"
    yield Case(columns.format("true", "d"), X, d=X, a=X, finds=spoilt)
    yield Case(columns.format("false", "d"), X, d=X, a=X)
    yield Case(columns.format("false", "d, Local<uint8_t>(480)"), X, d=X, a=X, finds="least 512")
    grow = "uint32_t to[] = {{8, 32}}, from[] = {{8, 1}}; Broadcast<T, 2, {}>({}, to, from, {})"
    grown = X[:8].repeat(32)
    yield Case(grow.format(1, "d, a", "Local<uint8_t>(256)"), grown, a=X)
    yield Case(grow.format(1, "d, a", "Local<uint8_t>(224)"), grown, a=X, finds="at least 256")
    yield Case(grow.format(0, "d, a", "Local<uint8_t>(256)"), grown, a=X, finds="only the axis 0")
    yield Case(grow.format(1, "a, b", shared), X, d=X, a=X, b=X, finds=spoilt)
    large = np.full(64, 2048, "f2")
    yield Case("Mean<T, float>(d, a, {1, 64, 64})", np.float16(2048), a=large)
    yield Case("Mean(d, a, {1, 64, 64})", np.float16(np.inf), a=large)
    high = "LocalTensor<T> x(TPosition::VECCALC, {} << 10, 256); Adds(x, d, 0.f, 256); d = x;"
    yield Case(high.format(184) + SELECT, X, d=X, a=X, m=BITS, finds=spoilt)
    yield Case(high.format(183) + SELECT, X, d=X, a=X, m=BITS)


test_a_chips_limits_are_kept = checking(cases())

"""The compiler's own instructions, on bare pointers, against NumPy."""

import numpy as np
from call_cases import Case, checking, lanes, numbers, placed

A, B = numbers("f4", 256), numbers("f4", 256, seed=1)
POINTERS = (
    "T *to = (T*)d.GetPhyAddr(); float *x = (float*)a.GetPhyAddr(), *y = (float*)b.GetPhyAddr();"
)
# A device's addresses are offsets, so a kernel may make one from a number.
SPARE = "auto* bits = (uint8_t*)TMP_UB_OFFSET;"
FIRST = lanes("f4", range(64), 2, 1, 16)


def cases():
    for code, want in {
        "vsub(to, x, y, 2, 1, 1, 1, 8, 16, 0)": A[FIRST] - B[:64],
        "set_mask_count(); set_vector_mask(0, 99); vmuls(to, x, 2, 1, 1, 1, 8, 8)": placed(
            A[:99] * 2, range(99), 128
        ),
        "to[0] = min(x[0], y[0]); to[1] = max(2, 3L)": np.float32([min(A[0], B[0]), 3]),
        "vabs(to, x, 2, 1, 1, 8, 16)": abs(A[FIRST]),
        "vector_dup(to, 3, 2, 1, 1, 8, 0)": np.full(128, 3, "f4"),
        "vconv_f322s32f(to, x, 2, 1, 1, 8, 16)": np.floor(A[FIRST]).astype("i4"),
        "vcmax(to, x, 2, 1, 1, 16, ONLY_VALUE)": A[FIRST].max(1),
        "vcmp_lt(x, y, 1, 1, 1, 1, 8, 8, 8); vsel(to, x, y, 1, 1, 1, 1, 8, 8, 8)": np.minimum(A, B)[
            :64
        ],
        f"{SPARE} vcmpvs_gt(bits, x, 0.f, 4, 1, 1, 8, 8); set_cmpmask(y);"
        "vsel(to, x, bits, 4, 1, 1, 1, 8, 8, 8, 1)": np.where(A > 0, A, B[0]),
        "set_mask_count(); set_vector_mask(0, 100); vreducev2(to, x, x, 1, 1, 2, 8, 0)": A[1:100:2],
        "auto o = Local<int32_t>(64); Arange(o, 0, 8, 64);"
        "vgather(to, (uint32_t*)o.GetPhyAddr(), b.GetPhyAddr(), 8, 1)": B[:128:2],
        "copy_ubuf_to_ubuf((void*)to, (void*)x, 0, 2, 8, 8, 0)": A[FIRST],
        "set_mov_pad_val(GetScalarBitcodeValue(1.f));"
        "copy_gm_to_ubuf_align_b32(to, g.GetPhyAddr(0), 0, 1, 24, 0, 2, 0, 0);"
        "set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0); wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);"
        "vadds(to, to, block_num, 1, 1, 1, 8, 8)": np.append(A[:6], A[:2] * 0 + 1) + 1,
    }.items():
        yield Case(POINTERS + code, want, a=A, b=B, g=A, d=np.full(256, 77, want.dtype))


test_it_agrees_with_numpy = checking(cases())

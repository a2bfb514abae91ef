"""Calls the stock operators through ctypes, in a child process that has the given switches."""

import ctypes as c
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import ml_dtypes
import numpy as np

BF16 = np.dtype(ml_dtypes.bfloat16)
ACL_TYPES = {
    np.dtype(name): code
    for name, code in [
        ("float32", 0), ("float16", 1), ("int8", 2), ("int32", 3), ("uint8", 4), ("int16", 6),
        ("uint32", 8), ("int64", 9), ("float64", 11), ("bool", 12), ("complex64", 16),
        ("complex128", 17), (BF16, 27),
    ]
}  # fmt: skip
SENTINEL = 77
_runtime = None


@dataclass
class Strided:
    """A view of `base`, with strides and offset in elements."""

    base: np.ndarray
    shape: tuple
    strides: tuple
    offset: int = 0


@dataclass
class Outcome:
    status: int
    route: str
    # The storage of the last tensor argument, after the call.
    out: np.ndarray


class Device:
    def __init__(self, toolkit, **switches):
        self._pool = ProcessPoolExecutor(
            1, multiprocessing.get_context("fork"), _load, (toolkit, switches)
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._pool.shutdown()

    def call(self, api, *arguments):
        """Arrays become tensors, NumPy scalars aclScalars, and dtypes their codes."""
        return self._pool.submit(_call, api, arguments).result()

    def cumsum(self, values, dim=-1, exclusive=False, reverse=False):
        out = blank(values.shape, values.dtype)
        if exclusive or reverse:
            return self.call("CumsumV2", values, dim, exclusive, reverse, out)
        return self.call("Cumsum", values, dim, values.dtype, out)


def blank(shape, dtype):
    return np.full(shape, SENTINEL).astype(dtype)


def _load(toolkit, switches):
    global _runtime
    os.environ.update({f"OPCOV_HOST_{name.upper()}": value for name, value in switches.items()})
    _runtime = c.CDLL(str(toolkit / "lib64/libopapi_math.so"))
    assert _runtime.aclrtSetDevice(0) == 0
    _runtime.aclCreateTensor.restype = _runtime.aclCreateScalar.restype = c.c_void_p
    _runtime.opcovHostLastRoute.restype = c.c_char_p


def _call(api, arguments):
    blocks = []

    def allocate(size):
        blocks.append(c.c_void_p())
        assert _runtime.aclrtMalloc(c.byref(blocks[-1]), c.c_size_t(size or 1), 0) == 0
        return blocks[-1]

    def copy(target, source, size):
        size, either_way = c.c_size_t(size), 4
        assert _runtime.aclrtMemcpy(target, size, source, size, either_way) == 0

    def numbers(values):
        return (c.c_int64 * len(values))(*values)

    words = []
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            argument = Strided(argument.copy(order="C"), argument.shape, None)
        if isinstance(argument, Strided):
            base, data = argument.base, allocate(argument.base.nbytes)
            copy(data, base.tobytes(), base.nbytes)
            handle = _runtime.aclCreateTensor(
                numbers(argument.shape), c.c_uint64(len(argument.shape)), ACL_TYPES[base.dtype],
                argument.strides and numbers(argument.strides), c.c_int64(argument.offset), 2,
                numbers(base.shape), c.c_uint64(base.ndim), data,
            )  # fmt: skip
            words.append(c.c_void_p(handle))
        elif isinstance(argument, np.generic):
            code = ACL_TYPES[argument.dtype]
            words.append(c.c_void_p(_runtime.aclCreateScalar(np.array(argument).tobytes(), code)))
        elif isinstance(argument, float):
            words.append(c.c_double(argument))
        elif isinstance(argument, np.dtype):
            words.append(ACL_TYPES[argument])
        else:
            words.append(None if argument is None else c.c_int64(argument))

    size, executor = c.c_uint64(), c.c_void_p()
    status = _runtime[f"aclnn{api}GetWorkspaceSize"](*words, c.byref(size), c.byref(executor))
    status = status or _runtime[f"aclnn{api}"](allocate(size.value), size, executor, None)
    status = status or _runtime.aclrtSynchronizeStream(None)
    out = np.empty(base.shape, base.dtype)
    copy(c.c_void_p(out.ctypes.data), data, base.nbytes)
    for block in blocks:
        _runtime.aclrtFree(block)
    return Outcome(status, _runtime.opcovHostLastRoute().decode(), out)

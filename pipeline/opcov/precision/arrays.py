"""Reading `.npy` and raw files. They are mapped, so their size costs no memory."""

import codecs
import math
import re
import tokenize
from pathlib import Path

import numpy as np

from opcov.precision import formats
from opcov.precision.formats import Array, DType
from opcov.support.errors import OpcovError

MAX_RANK = 32
_RAW_SUFFIXES = (".bin", ".raw", ".dat")
_SNIFFED_BYTES = 4096
_NUMBER = re.compile(r"[-+]?(([0-9]{1,40}(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|inf|nan)", re.I)


def parse_shape(text: str) -> tuple[int, ...]:
    sizes = [size for size in re.split(r"[\s,，x×*]+", text.lower().strip(" []()（）")) if size]
    if len(sizes) > MAX_RANK or not all(re.fullmatch("[0-9]{1,18}", size) for size in sizes):
        raise OpcovError(f"`{text}` is not a shape.", "Write it as 2,3,4.")
    return tuple(map(int, sizes))


def is_npy(path: Path) -> bool:
    if not path.is_file():
        raise OpcovError(f"There is no file {path}.", "Check the path.")
    with path.open("rb") as file:
        magic = np.lib.format.MAGIC_PREFIX
        return bool(file.read(len(magic)) == magic)


def read_array(
    path: Path, dtype: DType | None = None, shape: tuple[int, ...] | None = None
) -> Array:
    """A raw file needs `dtype`, and is flat without `shape`. A `.npy` file describes itself.

    NumPy has no name for bf16, so such arrays are saved as two raw bytes or as 16-bit
    integers. The first are always read as bf16, the second if `dtype` is a 16-bit float.
    """
    if not is_npy(path):
        return _read_raw(path, dtype, shape)
    try:
        array: Array = np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    except (ValueError, OverflowError, SyntaxError, tokenize.TokenError) as error:
        raise OpcovError(
            f"{path} is not a readable array: {error}", "Save numbers with numpy.save again."
        ) from None
    if array.dtype == np.dtype("V2"):
        return array.view(formats.named("bfloat16"))
    if dtype is not None and formats.is_half(dtype) and array.dtype in (np.uint16, np.int16):
        return array.view(dtype)
    return array


def _is_numbers_as_text(path: Path) -> bool:
    """Raw bytes can all be printable, as of uint8 pixels, but hardly spell a list of numbers."""
    with path.open("rb") as file:
        start = file.read(_SNIFFED_BYTES)
    utf16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = start.decode("utf-16" if utf16 else "utf-8-sig", errors="replace")
    if re.search(r"[\x00-\x08\x0e-\x1f]", text):
        return False
    words = re.split(r"[\s,;，\[\]()]+", text)
    numbers = sum(bool(_NUMBER.fullmatch(word)) for word in words)
    # The other words may be a heading, or a number that the sniffed bytes cut short.
    return len(words) > 1 and 2 * numbers > sum(map(bool, words))


def _read_raw(path: Path, dtype: DType | None, shape: tuple[int, ...] | None) -> Array:
    if path.suffix.lower() not in _RAW_SUFFIXES:
        raise OpcovError(
            f"{path} is not in NumPy's .npy format.",
            f"Save it with numpy.save, or name raw little-endian data {', '.join(_RAW_SUFFIXES)}.",
        )
    if _is_numbers_as_text(path):
        raise OpcovError(
            f"{path} holds numbers as text, and a {path.suffix} file is read as raw bytes.",
            "Convert it: numpy.save('FILE.npy', numpy.loadtxt('FILE', dtype='float32')).",
        )
    if dtype is None:
        raise OpcovError(f"{path} is raw data of unknown type.", "Give --dtype, such as fp32.")
    size, name = path.stat().st_size, formats.dtype_name(dtype)
    shape = (size // dtype.itemsize,) if shape is None else shape
    if (needed := math.prod(shape) * dtype.itemsize) != size:
        raise OpcovError(
            f"{path} has {size} bytes, and {name} {list(shape)} takes {needed}.",
            "Check --shape and --dtype; a reference of another type needs --expected-dtype.",
        )
    try:
        return np.asarray(
            np.memmap(path, dtype, "r", shape=shape) if size else np.empty(shape, dtype)
        )
    except ValueError as error:
        raise OpcovError(f"{path} cannot have that shape: {error}", "Check --shape.") from None

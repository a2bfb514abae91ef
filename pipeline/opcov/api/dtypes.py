"""Data types, and CANN's documented rules for promoting and casting them."""

import math
from dataclasses import dataclass
from enum import IntEnum

from opcov.api import fields
from opcov.support import storage


class Category(IntEnum):
    """A value can be cast to its own category or a later one."""

    BOOL = 0
    INTEGER = 1
    FLOAT = 2
    COMPLEX = 3


@dataclass(frozen=True)
class DType:
    name: str
    code: int
    """Its value in aclDataType."""
    size: int
    category: Category
    aliases: tuple[str, ...] = ()

    @property
    def is_plain(self) -> bool:
        """Whether references compute with it."""
        return self.name in DTYPES

    @property
    def lowest(self) -> int:
        """Of an integer or boolean type, as is `highest`."""
        return -(1 << 8 * self.size - 1) if self.name.startswith("int") else 0

    @property
    def highest(self) -> int:
        return 1 if self.category is Category.BOOL else self.lowest + (1 << 8 * self.size) - 1

    def holds(self, value: fields.Number) -> bool:
        """Whether the value survives, apart from floating-point rounding."""
        if isinstance(value, complex):
            return self.category is Category.COMPLEX
        if self.category >= Category.FLOAT:
            return True
        return math.isfinite(value) and value == self.wrap(int(value))

    def wrap(self, whole: int) -> int:
        """As a cast to this integer or boolean type would."""
        if self.category is Category.BOOL:
            return int(whole != 0)
        return (whole - self.lowest) % (1 << 8 * self.size) + self.lowest


DTYPES = {
    dtype.name: dtype
    for dtype in (
        DType("float32", 0, 4, Category.FLOAT, ("float", "fp32", "f32")),
        DType("float16", 1, 2, Category.FLOAT, ("half", "fp16", "f16")),
        DType("bfloat16", 27, 2, Category.FLOAT, ("bf16",)),
        DType("float64", 11, 8, Category.FLOAT, ("double", "fp64", "f64")),
        DType("int8", 2, 1, Category.INTEGER),
        DType("int16", 6, 2, Category.INTEGER),
        DType("int32", 3, 4, Category.INTEGER),
        DType("int64", 9, 8, Category.INTEGER),
        DType("uint8", 4, 1, Category.INTEGER),
        DType("uint16", 7, 2, Category.INTEGER),
        DType("uint32", 8, 4, Category.INTEGER),
        DType("uint64", 10, 8, Category.INTEGER),
        DType("bool", 12, 1, Category.BOOL),
        DType("complex64", 16, 8, Category.COMPLEX, ("c64", "cfloat")),
        DType("complex128", 17, 16, Category.COMPLEX, ("c128", "cdouble")),
    )
}
ALL_DTYPES = DTYPES | {
    dtype.name: dtype
    for dtype in (
        DType("complex32", 33, 4, Category.COMPLEX, ("c32", "chalf")),
        DType("hifloat8", 34, 1, Category.FLOAT, ("hif8",)),
        DType("float8_e5m2", 35, 1, Category.FLOAT, ("fp8_e5m2", "fp8e5m2")),
        DType("float8_e4m3fn", 36, 1, Category.FLOAT, ("fp8_e4m3fn", "fp8e4m3")),
        DType("float8_e8m0", 37, 1, Category.FLOAT, ("fp8_e8m0", "fp8e8m0")),
        DType("float4_e2m1", 40, 1, Category.FLOAT, ("fp4_e2m1",)),
        DType("float4_e1m2", 41, 1, Category.FLOAT, ("fp4_e1m2",)),
        DType("int4", 29, 1, Category.INTEGER),
        DType("uint1", 30, 1, Category.INTEGER),
    )
}
"""With the types that a call can pass, but whose values no reference checks. For those narrower
than a byte, `size` is an upper bound."""
_SPELLINGS = {
    spelling: dtype.name
    for dtype in ALL_DTYPES.values()
    for spelling in (dtype.name, str(dtype.code), *dtype.aliases)
}
_NEVER_PROMOTED = {"uint16", "uint32", "uint64"}
_COMMON_TYPE = {
    frozenset({"float16", "bfloat16"}): "float32",
    frozenset({"int8", "uint8"}): "int16",
    frozenset({"float64", "complex64"}): "complex128",
}


def dtype_name(value: object) -> str:
    """Our name for `fp16`, `ACL_FLOAT16`, `DT_FLOAT16`, `torch.float16` or the code 1."""
    spelling = fields.word(value).removeprefix("acl_").removeprefix("dt_").removeprefix("torch.")
    if spelling not in _SPELLINGS:
        hint = storage.did_you_mean(spelling, list(DTYPES)) or f" Known: {', '.join(DTYPES)}."
        raise ValueError(f"{fields.shown(value)} is not a dtype.{hint}")
    return _SPELLINGS[spelling]


def can_cast(source: str, target: str) -> bool:
    return ALL_DTYPES[source].category <= ALL_DTYPES[target].category


def promote(first: str, second: str) -> str | None:
    """The type in which two tensors are combined, or None if there is none."""
    pair = frozenset({first, second})
    if len(pair) == 2 and pair & _NEVER_PROMOTED:
        return None
    wider = max(pair, key=lambda name: (ALL_DTYPES[name].category, ALL_DTYPES[name].size))
    return _COMMON_TYPE.get(pair, wider)


def promote_with_scalar(tensor: str, scalar: str) -> str | None:
    """A scalar widens a tensor only if it is of a later category."""
    return tensor if can_cast(scalar, tensor) else promote(tensor, scalar)

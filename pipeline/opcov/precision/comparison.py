"""`compare` for arrays in memory. This path is public; the folders behind it may change."""

from opcov.numerics.comparison import compare

__all__ = ["compare"]

"""What Blend should give, in the form that ops-test-kit reads."""

from typing import Any

import numpy as np

__golden__ = {"kernel": {"blend": "blend"}}


def blend(first: Any, second: Any, *, weight: float = 0.5, **kwargs: Any) -> Any:
    start, end = first.astype(np.float64), second.astype(np.float64)
    return (start + weight * (end - start)).astype(first.dtype)

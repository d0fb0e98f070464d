"""Tables with named columns, which kernels read as `table[row].column`."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
Row: TypeAlias = Any  # one row of a table, inside a kernel
Index: TypeAlias = int | np.integer[Any]  # a caller gives it one width, so that a kernel compiles only once


def columns(**types: Any) -> np.dtype[Any]:
    return np.dtype(list(types.items()), align=True)


def starts_of(counts: npt.ArrayLike) -> Array:
    """Where each of a series of runs begins, from their lengths, with the total as the last entry."""
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)


def stacked(tables: Sequence[Array], dtype: np.dtype[Any]) -> Array:
    """Tables end to end. Joined as bytes, which is many times quicker than numpy's way with named columns."""
    return np.concatenate([np.empty(0, np.uint8), *(table.view(np.uint8) for table in tables)]).view(dtype)

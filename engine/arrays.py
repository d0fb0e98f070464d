"""Tables with named columns, which kernels read as `table[row].column`."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
import numpy.typing as npt

Tables = TypeVar("Tables", bound=tuple[Any, ...])
Array: TypeAlias = npt.NDArray[Any]
Row: TypeAlias = Any  # one row of a table, inside a kernel
Whole: TypeAlias = Any  # an integer that callers give one width, so that a kernel compiles only once
whole: Callable[[Any], int] = np.int64  # type: ignore[assignment]
truth: Callable[[Any], bool] = np.bool_  # type: ignore[assignment]


def columns(**types: Any) -> np.dtype[Any]:
    return np.dtype(list(types.items()), align=True)


def starts_of(counts: npt.ArrayLike) -> Array:
    """Where each of a series of runs begins, from their lengths, with the total as the last entry."""
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)


def stacked(tables: Sequence[Array], dtype: np.dtype[Any]) -> Array:
    """Tables end to end. Joined as bytes, which is many times quicker than numpy's way with named columns."""
    return np.concatenate([np.empty(0, np.uint8), *(table.view(np.uint8) for table in tables)]).view(dtype)


def enlarged(tables: Tables, larger: Tables) -> Tables:
    """The larger, with the contents of the smaller. Kernels cannot allocate, so they stop and ask for this."""
    for new, old in zip(larger, tables, strict=True):
        if isinstance(old, tuple):
            enlarged(old, new)
        else:
            new[: len(old)] = old
    return larger

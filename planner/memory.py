"""Refusing work that would not fit in memory, before it starts."""

from stealthlab.engine.level import limits
from stealthlab.engine.level.mistakes import KeyPath, LevelError, Mistake


def require_memory(size: float, what: str, path: KeyPath, remedy: str) -> None:
    if size > limits.MOST_MEMORY:
        need = f"{what} would take {size / 1e9:,.1f} GB; the limit is {limits.MOST_MEMORY / 1e9:g} GB"
        raise LevelError(Mistake(path, f"{need}, so {remedy}"))

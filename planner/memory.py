"""Refusing work that would not fit in memory, before it starts."""

from engine.errors import InputError
from engine.level import limits
from engine.level.mistakes import KeyPath, Mistake


class TooLargeError(InputError):
    """A level past a limit that only the planner can work out. Whoever has the file can add the line."""

    def __init__(self, mistake: Mistake) -> None:
        super().__init__(f"{mistake.key}: {mistake.cause}")
        self.mistake = mistake


def require_memory(size: float, what: str, path: KeyPath, remedy: str) -> None:
    if size > limits.MOST_MEMORY:
        need = f"{what} would take {size / 1e9:,.1f} GB; the limit is {limits.MOST_MEMORY / 1e9:g} GB"
        raise TooLargeError(Mistake(path, f"{need}, so {remedy}"))

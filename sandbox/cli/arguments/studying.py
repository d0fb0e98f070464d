"""The arguments of the commands that run many variants of a level."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., object], ...] = ()

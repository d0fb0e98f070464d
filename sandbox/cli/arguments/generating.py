"""The arguments of `generate`."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., object], ...] = ()

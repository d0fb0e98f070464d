"""The arguments of `prove`."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., object], ...] = ()

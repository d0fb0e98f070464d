"""The arguments of `routes`."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., object], ...] = ()

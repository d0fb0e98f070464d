"""What an action is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from stealthlab.sandbox.window.modes.mode import Family


@dataclass(frozen=True)
class Action:
    group: str
    keys: tuple[str, ...]
    label: str  # on its button
    about: str  # in its tooltip and the help
    run: Callable[[Any], object]
    is_on: Callable[[Any], bool] = lambda state: False
    applies: Callable[[Any], bool] = lambda state: True
    repeats: bool = False  # while its key is held
    families: tuple[Family, ...] = tuple(Family)  # of the modes that have it

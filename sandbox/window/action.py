"""What an action is, and how keys are named."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pygame

from sandbox.window.modes.mode import Family

KEY_NAMES = {
    pygame.K_LEFT: "←", pygame.K_RIGHT: "→", pygame.K_UP: "↑", pygame.K_DOWN: "↓", pygame.K_SPACE: "Space",
    pygame.K_RETURN: "Enter", pygame.K_KP_ENTER: "Enter", pygame.K_ESCAPE: "Esc", pygame.K_TAB: "Tab",
    pygame.K_BACKSPACE: "Backspace", pygame.K_HOME: "Home", pygame.K_DELETE: "Delete", pygame.K_END: "End",
    pygame.K_F1: "F1", pygame.K_F2: "F2", pygame.K_F5: "F5", pygame.K_F12: "F12",
}  # fmt: skip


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


def names_of_key(event: pygame.Event) -> list[str]:
    """What the table of actions may call a KEYDOWN, the most exact first.

    Signs go by the character typed, so that they work on any keyboard layout.
    """
    shift = "Shift+" * bool(event.mod & pygame.KMOD_SHIFT)
    if event.key in KEY_NAMES:
        return [shift + KEY_NAMES[event.key], KEY_NAMES[event.key]]
    typed, name = event.unicode.upper(), pygame.key.name(event.key).upper()
    is_sign = typed and typed.isprintable() and not typed.isalpha()  # AltGr, which types some, counts as Ctrl
    return (
        [f"Ctrl+{shift}{name}"] if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not is_sign else [typed, name]
    )

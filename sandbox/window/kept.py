"""Parts of the window that seldom change, kept from frame to frame. Drawing them takes time from the searches."""

from collections.abc import Callable
from typing import NamedTuple

import pygame
from pygame import FRect

from stealthlab.sandbox.window.actions import actions_of
from stealthlab.sandbox.window.widgets import Ui, Zone


class _Part(NamedTuple):
    key: object
    picture: pygame.Surface
    zones: list[Zone]


class KeptParts:
    def __init__(self) -> None:
        self._parts: dict[str, _Part] = {}

    def draw(self, ui: Ui, name: str, area: FRect, shows: object, draw: Callable[[], object]) -> None:
        """`shows` is all that the part depends on, besides its place, the pointer, the mode and the lit buttons."""
        state, rect = ui.state, ui.pixels(area).clip(ui.screen.get_rect())
        lit = [action.is_on(state) for action in actions_of(state.mode.family).values()]
        key = tuple(area), rect, ui.point, ui.hovers(area) and ui.pointer, state.mode, lit, shows
        if (part := self._parts.get(name)) and part.key == key:
            ui.screen.blit(part.picture, rect)
            ui.zones += part.zones
            return
        first = len(ui.zones)
        draw()
        picture = ui.screen.subsurface(rect).copy() if rect else pygame.Surface((0, 0))
        self._parts[name] = _Part(key, picture, ui.zones[first:])

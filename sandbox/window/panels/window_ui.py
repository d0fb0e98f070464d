"""The widgets, bound to the state and its actions, and a cache for the parts that seldom change."""

from collections.abc import Callable
from typing import NamedTuple

import pygame
from pygame import FRect

from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.window.actions import ACTIONS, ATTEMPT_ACTIONS, actions_of, perform
from stealthlab.sandbox.window.state import State
from stealthlab.sandbox.window.ui.widgets import Edit, Ui, Zone


class WindowUi(Ui):
    def __init__(self, screen: pygame.Surface, point: float, state: State, pointer: Pair | None, edit: Edit) -> None:
        super().__init__(screen, point, pointer, edit)
        self.state, self.actions = state, ATTEMPT_ACTIONS if state.controls.shows_attempts else ACTIONS

    def is_on(self, name: str) -> bool:
        return ACTIONS[name].is_on(self.state)

    def perform(self, name: str) -> None:
        perform(name, self.state)

    def tell(self, notice: str) -> None:
        self.state.tell(notice)


class _Part(NamedTuple):
    key: object
    picture: pygame.Surface
    zones: list[Zone]


class KeptParts:
    """Pictures kept from frame to frame, since drawing them takes time from the searches."""

    def __init__(self) -> None:
        self._parts: dict[str, _Part] = {}

    def draw(self, ui: WindowUi, name: str, area: FRect, shows: object, draw: Callable[[], object]) -> None:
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

"""Buttons, tabs and sliders, drawn afresh each frame. Lengths are in points.

Drawing a control also lists its zone, and the next pointer event goes to the topmost zone under it.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pygame
from pygame import FRect

from stealthlab.sandbox.draw import sprites, text
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.theme import COLOURS, Colour
from stealthlab.sandbox.window.controls import Action
from stealthlab.sandbox.window.ui.icons import ICONS, icon

BODY, PROSE, SMALL = 13, 12.5, 11.5  # type sizes
ROUNDING, GAP, PADDING = 5, 4, 9
KNOB = 12
LONGEST_SHOWN = 80  # characters of a field, which no panel is wide enough for

# Opens a field for typing: where, its words, and what to do with new ones.
Edit = Callable[[pygame.Rect, str, Callable[[str], object]], object]


@dataclass(frozen=True)
class Zone:
    rect: pygame.Rect  # pixels
    name: str = ""  # of its action, or else of the control
    tip: Sequence[str] = ()
    click: Callable[[], object] | None = None
    drag: Callable[[Pair, Pair], object] | None = None  # told where the press began, and where the pointer is
    wheel: Callable[[float], object] | None = None


class Ui(ABC):
    actions: Mapping[str, Action]

    def __init__(self, screen: pygame.Surface, point: float, pointer: Pair | None, edit: Edit) -> None:
        self.screen, self.point, self.pointer, self.edit = screen, point, pointer, edit
        self.zones: list[Zone] = []

    @abstractmethod
    def is_on(self, name: str) -> bool: ...

    @abstractmethod
    def perform(self, name: str) -> None: ...

    @abstractmethod
    def tell(self, notice: str) -> None: ...

    def tip_of(self, name: str) -> list[str]:
        return [self.actions[name].about, "Key: " + " or ".join(self.actions[name].keys)]

    def pixels(self, rect: FRect) -> pygame.Rect:
        point = self.point  # spelt out, since a frame comes here some 300 times
        left, top = round(rect.left * point), round(rect.top * point)
        return pygame.Rect(left, top, round(rect.right * point) - left, round(rect.bottom * point) - top)

    def hovers(self, rect: FRect) -> bool:
        return self.pointer is not None and self.pixels(rect).collidepoint(self.pointer)

    def zone(self, rect: FRect, name: str = "", tip: Sequence[str] = (), **handlers: Any) -> None:
        self.zones.append(Zone(self.pixels(rect), name, tip, **handlers))

    def fill(self, rect: FRect, colour: Colour) -> None:
        self.screen.fill(colour, self.pixels(rect))

    def plate(self, rect: FRect, colour: Colour, rounding: float = ROUNDING) -> None:
        sprites.draw_plate(self.screen, self.pixels(rect), colour, rounding * self.point)

    def stamp(self, sprite: pygame.Surface, centre: Pair) -> None:
        self.screen.blit(sprite, sprite.get_rect(center=(round(centre[0] * self.point), round(centre[1] * self.point))))

    def text(
        self,
        words: str,
        at: Pair,
        size: float = BODY,
        colour: Colour = COLOURS.text,
        anchor: str = "midleft",
        bold: bool = False,
        most: float = 1e6,
    ) -> FRect:
        place = at[0] * self.point, at[1] * self.point
        rect = text.write(self.screen, words, place, size * self.point, colour, anchor, bold, round(most * self.point))
        return FRect([edge / self.point for edge in rect])

    def width_of(self, words: str, size: float = BODY, bold: bool = False) -> float:
        return text.width_of(words, size * self.point, bold) / self.point

    def lines_of(self, words: str, width: float, size: float = BODY) -> tuple[str, ...]:
        return text.wrapped(words, size * self.point, width * self.point)

    def paragraph(self, words: str, rect: FRect, size: float = BODY, colour: Colour = COLOURS.muted) -> float:
        """As many lines as fit. Returns where they end."""
        leading = 1.4 * size
        lines = self.lines_of(words, rect.width, size)[: max(int(rect.height / leading), 0)]
        for row, line in enumerate(lines):
            self.text(line, (rect.left, rect.top + (row + 0.5) * leading), size, colour)
        return rect.top + len(lines) * leading

    def say(self, column: FRect, words: str, colour: Colour = COLOURS.muted, size: float = PROSE, gap: int = 8) -> None:
        """A paragraph, cut off the top of `column`."""
        if words:
            take(column, self.paragraph(words, column, size, colour) - column.top, gap)

    def face(self, rect: FRect, on: bool = False) -> None:
        self.plate(rect, COLOURS.chosen if on else COLOURS.hover if self.hovers(rect) else COLOURS.card)

    def button_width(self, name: str) -> float:
        action = self.actions[name]
        return self.width_of(action.label) + self.width_of(action.keys[0], SMALL) + 2 * PADDING + 6

    def button(
        self, name: str, rect: FRect, picture: str = "", with_key: bool = True, lit: bool = False, indent: float = 0
    ) -> None:
        """The button of an action, with its icon or with its label and key. `indent` leaves room before the label."""
        action, colour = self.actions[name], COLOURS.text
        self.face(rect, lit or self.is_on(name))
        if name in ICONS:
            self.stamp(icon(picture or name, round(14 * self.point), colour), rect.center)
        elif not with_key:
            self.text(action.label, rect.center, BODY, colour, "center")
        else:
            margin = (rect.width - indent - self.button_width(name)) / 2 + PADDING
            self.text(action.label, (rect.left + indent + margin, rect.centery), colour=colour)
            self.text(action.keys[0], (rect.right - margin, rect.centery), SMALL, COLOURS.muted, "midright")
        self.zone(rect, name, self.tip_of(name), click=partial(self.perform, name))

    def buttons(self, names: Sequence[str], row: FRect, from_right: bool = False, square: float = 0) -> FRect:
        """Side by side from one end of a row. Returns the room that they took."""
        square = square or row.height
        widths = [square if name in ICONS else self.button_width(name) for name in names]
        total = sum(widths) + GAP * (len(names) - 1)
        left = first = row.right - total if from_right else row.left
        for name, width in zip(names, widths, strict=True):
            self.button(name, FRect(left, row.top, width, row.height))
            left += width + GAP
        return FRect(first, row.top, total, row.height)

    def button_row(self, names: Sequence[str], row: FRect, with_key: bool = True) -> None:
        """Stretched or squeezed to fill a row."""
        widths = [self.button_width(name) if with_key else self.width_of(self.actions[name].label) for name in names]
        extra, left = (row.width - sum(widths) - GAP * (len(names) - 1)) / len(names), row.left
        for name, width in zip(names, widths, strict=True):
            self.button(name, FRect(left, row.top, width + extra, row.height), with_key=with_key)
            left += width + extra + GAP

    def tabs(
        self,
        name: str,
        row: FRect,
        choices: Iterable[Any],
        chosen: object,
        choose: Callable[[Any], object],
        tips: Mapping[Any, str] | None = None,
        size: float = BODY,
    ) -> None:
        """One of several choices, which the key of the action `name` goes round. A dict gives them labels."""
        labels = choices if isinstance(choices, dict) else {choice: str(choice).capitalize() for choice in choices}
        for (choice, label), rect in zip(labels.items(), cut(row, len(labels)), strict=True):
            self.face(rect, choice == chosen)
            self.text(label, rect.center, size, anchor="center", most=rect.width - 2)
            about, key = self.tip_of(name)
            self.zone(rect, name, [tips[choice] if tips else about, key], click=partial(choose, choice))

    def slider(
        self, name: str, rect: FRect, knobs: Sequence[float], move: Callable[[int, float], object], lit: bool
    ) -> None:
        """One knob, or the two ends of a range, each from 0 to 1. `move` is told which knob goes where."""
        rail = FRect(rect.left + KNOB / 2, rect.centery - 1.5, rect.width - KNOB, 3)
        xs = [rail.left + knob * rail.width for knob in knobs]
        begin = xs[0] if len(xs) > 1 else rail.left
        self.fill(rail, COLOURS.hover)
        self.fill(FRect(begin, rail.top, xs[-1] - begin, rail.height), COLOURS.accent if lit else COLOURS.faint)
        for x in xs:
            self.stamp(sprites.dot(round(KNOB * self.point), COLOURS.text if lit else COLOURS.muted), (x, rail.centery))

        def drag(pressed: Pair, pointer: Pair) -> None:
            began, now = (min(max((x / self.point - rail.left) / rail.width, 0), 1) for x, _ in (pressed, pointer))
            middle = (knobs[0] + knobs[-1]) / 2
            move(int(len(knobs) > 1 and (now if knobs[0] == knobs[-1] else began) > middle), now)

        self.zone(rect, name, drag=drag)

    def field(
        self,
        name: str,
        rect: FRect,
        words: str,
        done: Callable[[str], object],
        tip: Sequence[str],
        colour: Colour = COLOURS.text,
    ) -> None:
        """Words that a click lets a person type over."""
        self.plate(rect, COLOURS.muted if self.hovers(rect) else COLOURS.rule)
        self.plate(rect.inflate(-2, -2), COLOURS.backdrop, ROUNDING - 1)
        self.text(
            words[:LONGEST_SHOWN], (rect.left + PADDING, rect.centery), colour=colour, most=rect.width - 2 * PADDING
        )
        self.zone(rect, name, tip, click=lambda: self.edit(self.pixels(rect), words, done))

    def number(self, name: str, rect: FRect, value: int, done: Callable[[int], object]) -> None:
        """A field for a whole number."""

        def typed(words: str) -> None:
            if not re.fullmatch(r"[0-9]{1,26}|[0-9]{1,3}([, _][0-9]{3}){1,8}", words := words.strip()):
                self.tell(f"{words!r} is not a whole number of 0 or more.")
            elif (number := int(re.sub(r"\D", "", words))) != value:
                done(number)

        self.field(name, rect, f"{value:,}", typed, ["Click, type a number, and press Enter"])


def cut(row: FRect, parts: int, gap: float = GAP) -> list[FRect]:
    """Equal parts, side by side."""
    width = (row.width - gap * (parts - 1)) / parts
    return [FRect(row.left + part * (width + gap), row.top, width, row.height) for part in range(parts)]


def take(column: FRect, height: float, gap: float = 6) -> FRect:
    """Cut a row off the top of `column`, which keeps the rest."""
    row = FRect(column.left, column.top, column.width, height)
    column.update(column.left, row.bottom + gap, column.width, max(column.height - height - gap, 0))
    return row

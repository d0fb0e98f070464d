"""Type. Sizes are in pixels."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

import pygame
import pygame.freetype

from engine.arrays import Array
from sandbox.draw.theme import COLOURS, Colour

FONT_FOLDER = files("pygame_gui") / "data"
REGULAR, BOLD = "NotoSans-Regular.ttf", "NotoSans-Bold.ttf"
# For what Noto Sans lacks: arrows and signs, then the scripts that a level's names may be in.
FALLBACKS = ("FiraCode-Regular.ttf", "NotoSansSC-Regular.otf", "NotoSansKR-Regular.ttf")


@cache
def font(name: str, size: int) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(str(FONT_FOLDER / name), size)


@cache
def _has_glyph(name: str, character: str) -> bool:
    pygame.freetype.init()
    return pygame.freetype.Font(str(FONT_FOLDER / name), 10).get_metrics(character)[0] is not None


def _font_for(text: str, size: float, bold: bool) -> pygame.Font:
    names = (BOLD if bold else REGULAR, *FALLBACKS)
    able = (name for name in names if text.isascii() or all(_has_glyph(name, character) for character in text))
    return font(next(able, names[0]), max(round(size), 1))


@lru_cache(2048)
def width_of(text: str, size: float, bold: bool = False) -> int:
    return _font_for(text, size, bold).size(text)[0]


@lru_cache(2048)
def _rendered(text: str, size: float, colour: Colour, bold: bool, most: float) -> pygame.Surface:
    if width_of(text, size, bold) > most:
        while text and width_of(text + "…", size, bold) > most:
            text = text[: -max(len(text) // 16, 1)]
        text = text.rstrip() + "…"
    return _font_for(text, size, bold).render(text, True, colour)


def write(
    surface: pygame.Surface,
    text: str,
    at: Sequence[float] | Array,
    size: float,
    colour: Colour = COLOURS.text,
    anchor: str = "midleft",
    bold: bool = False,
    most: float = 1e9,
) -> pygame.Rect:
    """One line, with its `anchor` at a point, cut short with an ellipsis past `most` pixels."""
    image = _rendered(text, size, colour, bold, most)
    rect = image.get_rect(**{anchor: (round(at[0]), round(at[1]))})
    surface.blit(image, rect)
    return rect


@lru_cache(256)
def wrapped(text: str, size: float, width: float) -> tuple[str, ...]:
    """Lines no wider than `width`. A word that is wider, such as a path, is broken."""
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in paragraph.split(" "):
            if line and width_of(f"{line} {word}", size) > width:
                lines.append(line)
                line = ""
            line = f"{line} {word}" if line else word
            while len(line) > 1 and width_of(line, size) > width:
                cut = max(int(len(line) * width / width_of(line, size)) - 2, 1)
                lines.append(line[:cut])
                line = line[cut:]
        lines.append(line)
    return tuple(lines)

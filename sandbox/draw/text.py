"""Type. Sizes are in pixels."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

import pygame
import pygame.freetype

from stealthlab.engine.arrays import Array
from stealthlab.sandbox.draw.theme import COLOURS, Colour

BREAK = re.compile(r"(?<!\d) | (?![sm]\b)")  # any space but that between a number and its unit
FONT_FOLDER = files("pygame_gui") / "data"
REGULAR, BOLD = "NotoSans-Regular.ttf", "NotoSans-Bold.ttf"
# For what Noto Sans lacks: arrows and signs, then the scripts that a level's names may be in.
RIGHT_TO_LEFT = {"NotoSansArabic-Regular.ttf": "Arab", "NotoSansHebrew-Regular.ttf": "Hebr"}
FALLBACKS = (
    "FiraCode-Regular.ttf",
    "NotoSansSC-Regular.otf",
    "NotoSansKR-Regular.ttf",
    "NotoSansGeorgian-Regular.ttf",
    *RIGHT_TO_LEFT,
)


@cache
def font(name: str, size: int) -> pygame.Font:
    pygame.font.init()
    face = pygame.Font(str(FONT_FOLDER / name), size)
    if name in RIGHT_TO_LEFT:
        face.set_script(RIGHT_TO_LEFT[name])
        face.set_direction(pygame.DIRECTION_RTL)
    return face


@cache
def _face(name: str) -> pygame.freetype.Font:
    pygame.freetype.init()
    return pygame.freetype.Font(str(FONT_FOLDER / name), 10)


@cache
def _font_name(character: str, bold: bool) -> str:
    names = (BOLD if bold else REGULAR, *FALLBACKS)
    return next((name for name in names if _face(name).get_metrics(character)[0] is not None), names[0])


def _runs(text: str, size: float, bold: bool) -> list[tuple[pygame.Font, str]]:
    """Stretches that one font can draw. Names come from files, so anything unprintable becomes a space."""
    pixels = max(round(size), 1)
    if not text.isprintable():
        text = "".join(character if character.isprintable() else " " for character in text)
    if text.isascii():
        return [(font(BOLD if bold else REGULAR, pixels), text)]
    runs: list[list[str]] = []
    for character in text:
        name = _font_name(character, bold)
        if runs and (runs[-1][0] == name or (character == " " and runs[-1][0] in RIGHT_TO_LEFT)):  # keeps word order
            runs[-1][1] += character
        else:
            runs.append([name, character])
    return [(font(name, pixels), run) for name, run in runs]


@lru_cache(2048)
def width_of(text: str, size: float, bold: bool = False) -> int:
    return sum(face.size(run)[0] for face, run in _runs(text, size, bold))


@lru_cache(2048)
def _rendered(text: str, size: float, colour: Colour, bold: bool, most: float) -> pygame.Surface:
    if width_of(text, size, bold) > most:
        while text and width_of(text + "…", size, bold) > most:
            text = text[: -max(len(text) // 16, 1)]
        text = text.rstrip() + "…"
    main = font(BOLD if bold else REGULAR, max(round(size), 1))
    image, left = pygame.Surface((width_of(text, size, bold), main.get_height()), pygame.SRCALPHA), 0
    for face, run in _runs(text, size, bold):
        if width := face.size(run)[0]:  # SDL refuses to draw what has none, such as a lone accent
            image.blit(face.render(run, True, colour), (left, main.get_ascent() - face.get_ascent()))
        left += width
    return image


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
        for word in BREAK.split(paragraph):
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

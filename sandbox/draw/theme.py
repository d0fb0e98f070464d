"""The theme's colours and colour maps."""

import tomllib
from functools import cache
from types import SimpleNamespace

import numpy as np
import pygame
from cmap import Colormap

from stealthlab import assets
from stealthlab.engine.arrays import Array

Colour = tuple[int, ...]  # red, green, blue, alpha

_THEME = tomllib.loads((assets.FOLDER / "theme.toml").read_text("utf-8"))
COLOURS = SimpleNamespace(**{name: tuple(pygame.Color(code)) for name, code in _THEME["colours"].items()})
FIGURE_INKS = {  # of attempts
    "finished": COLOURS.route_1,
    "unseen": COLOURS.goal,
    "died": COLOURS.tank,
    "detected": COLOURS.warning,
    "gave_up": COLOURS.gave_up,
}
RAMP_FLOOR = 0.25  # the darker part of each colour map would vanish into the floor


def faded(colour: Colour, opacity: float) -> Colour:
    return (*colour[:3], round(colour[3] * opacity))


@cache
def ramp(name: str) -> Array:
    """(256, 4) colours, from least to most."""
    return Colormap(_THEME["ramps"][name])(np.linspace(RAMP_FLOOR, 1, 256), bytes=True)

"""The units that games write their figures in."""

import math
import re
from typing import NamedTuple

FIXED = {  # what each measures, and its size in the level's unit
    **dict.fromkeys(("m", "metres", "meters"), ("m", 1.0)),
    "cm": ("m", 0.01),
    "ft": ("m", 0.3048),
    **dict.fromkeys(("s", "second", "seconds"), ("s", 1.0)),
    "ms": ("s", 0.001),
    **dict.fromkeys(("°", "deg", "degrees"), ("°", 1.0)),
    **dict.fromkeys(("rad", "radians"), ("°", 180 / math.pi)),
    "turns": ("°", 360.0),
    "1": ("", 1.0),
}
EXAMPLES = {
    "m": "m, cm, ft, px or tiles",
    "s": "s, ms or frames",
    "°": "deg, rad or turns",
    "m/s": "m/s, px/s, tiles/s or px/frame",
    "°/s": "deg/s, rad/s or deg/frame",
    "per s": "1/s or 1/frame",
}


class Units(NamedTuple):
    pixel: float = 1.0  # m
    tile: float = 1.0  # m
    frame: float = 1.0  # s

    def factor(self, unit: str, wanted: str) -> float | None:
        """From a game's unit to the level's, or None if it does not measure the same."""
        known = {
            **FIXED,
            **dict.fromkeys(("px", "pixels"), ("m", self.pixel)),
            **dict.fromkeys(("tiles", "cells", "units"), ("m", self.tile)),
            **dict.fromkeys(("frame", "frames"), ("s", self.frame)),
        }
        top, *below = (known.get(part or "1") for part in re.split(r"\s*(?:/|\bper\b)\s*", unit.strip().lower()))
        measures = [part[0] if part else "?" for part in (top, *below)]
        if not top or "/".join(measures) != wanted.replace("per ", "/"):
            return None
        return top[1] / math.prod(part[1] for part in below if part)

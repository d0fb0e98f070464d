"""From metres to pixels: seen from above, or tilted with time drawn upward."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array

Pair = tuple[float, float]
MOST_SCALE = 600.0  # pixels a metre
LEAST_PITCH, MOST_PITCH = math.radians(8), math.radians(88)
TIME_AXIS = 0.45  # its length, as a share of the level's diagonal


class Tilt(NamedTuple):
    top: float  # s at the top of the time axis
    yaw: float = math.radians(-24)
    pitch: float = math.radians(30)  # above the floor


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int]  # of the view, in pixels
    level: Pair  # its size, in metres
    scale: float  # pixels a metre
    origin: Pair  # the pixel at which the middle of the level's floor lies
    tilt: Tilt | None = None

    @classmethod
    def fitted(cls, size: tuple[int, int], level: Pair, margins: tuple[float, ...], tilt: Tilt | None) -> "Camera":
        """The whole level, inside margins left, top, right and bottom."""
        corners = np.array(list(product((0, level[0]), (0, level[1]), (0, tilt.top if tilt else 0))), float)
        seen = cls(size, level, 1, (0, 0), tilt).project(corners[:, 0], corners[:, 1], corners[:, 2])
        room = np.maximum(np.subtract(size, margins[:2]) - margins[2:], 1)
        scale = float(min(*(room / np.ptp(seen, axis=0)), MOST_SCALE))
        x, y = (margins[:2] + room / 2 - scale * (seen.min(axis=0) + seen.max(axis=0)) / 2).tolist()
        return cls(size, level, scale, (x, y), tilt)

    @cached_property
    def matrix(self) -> Array:
        """(4, 2): a pixel is (x, y, time, 1) times this."""
        top, yaw, pitch = self.tilt or Tilt(1, 0, math.pi / 2)
        rise = TIME_AXIS * math.hypot(*self.level) / top * math.cos(pitch) if self.tilt else 0
        cos, sin, squash = math.cos(yaw), math.sin(yaw), math.sin(pitch)
        axes = self.scale * np.array([[cos, sin * squash], [-sin, cos * squash], [0, -rise]])
        return np.vstack([axes, self.origin - np.divide(self.level, 2) @ axes[:2]])

    def project(self, x: Any, y: Any, time: Any = 0.0) -> Array:
        """(..., 2) pixels."""
        (xx, xy), (yx, yy), (_, ty), (ox, oy) = self.matrix.tolist()
        down = x * xy + y * yy + (time * ty + oy)
        pixels = np.empty((*np.shape(down), 2))
        pixels[..., 0], pixels[..., 1] = x * xx + y * yx + ox, down
        return pixels

    def floor_at(self, pixel: Pair) -> Pair:
        x, y = np.linalg.solve(self.matrix[:2].T, pixel - self.matrix[3]).tolist()
        return x, y

    def panned(self, dx: float, dy: float) -> "Camera":
        return replace(self, origin=(self.origin[0] + dx, self.origin[1] + dy))

    def zoomed(self, factor: float, about: Pair) -> "Camera":
        """What lies under the pixel `about` stays there."""
        least = min(self.size) / max(self.level) / 4
        factor = min(max(self.scale * factor, min(least, self.scale)), MOST_SCALE) / self.scale
        x, y = (fixed + (origin - fixed) * factor for origin, fixed in zip(self.origin, about, strict=True))
        return replace(self, scale=self.scale * factor, origin=(x, y))

"""The camera of the window's view, as a person moves it."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from stealthlab.sandbox.draw.camera import LEAST_PITCH, MOST_PITCH, Camera, Pair, Tilt

FOLLOW_SPAN = 40  # m from the top of the view to its bottom while it follows, until a person zooms
TURN_RATE = 0.006  # radians for each point dragged


class View:
    def __init__(self) -> None:
        self.camera = Camera((1, 1), (1, 1), 1, (0, 0))
        self.fitted = True  # and so follows the window's size, until a person moves it
        self.following = False  # the mode's focus, if it has one
        self.scrubbing = self.dragging = False  # while a button is held
        self._angles = Tilt(1)

    def frame(
        self, size: tuple[int, int], level: Pair, margins: tuple[float, ...], top: float | None, focus: Pair | None
    ) -> Camera:
        """The camera for a view of this size. `top` is the top of the time axis, if the view is tilted."""
        tilt = self._angles._replace(top=top) if top else None
        self.fitted |= bool(tilt) != bool(self.camera.tilt)
        if self.fitted:
            self.camera = Camera.fitted(size, level, margins, tilt)
        else:
            dx, dy = ((new - old) / 2 for new, old in zip(size, self.camera.size, strict=True))
            self.camera = replace(self.camera.panned(dx, dy), size=size, tilt=tilt)
        if focus:
            self._follow(focus, margins)
        return self.camera

    def _follow(self, focus: Pair, margins: tuple[float, ...]) -> None:
        """Centre on it, but show no more beyond the level's edge than a fitted view does."""
        camera = self.camera
        scale = max(camera.scale, camera.size[1] / FOLLOW_SPAN) if self.fitted else camera.scale
        origin = []
        for view, level, at, before, after in zip(
            camera.size, camera.level, focus, margins[:2], margins[2:], strict=True
        ):
            low, high = view - after - level * scale / 2, before + level * scale / 2
            wanted = view / 2 + (level / 2 - at) * scale
            origin.append(
                round(min(max(wanted, low), high) if low < high else (low + high) / 2)
            )  # or walls would shimmer
        self.camera = replace(camera, scale=scale, origin=(origin[0], origin[1]))

    def fit(self) -> None:
        self.fitted, self.following = True, False

    def toggle_following(self) -> None:
        self.following = not self.following
        if not self.following:
            self.fitted = False  # the camera stays where it is

    def pan(self, dx: float, dy: float) -> None:
        self.camera, self.fitted, self.following = self.camera.panned(dx, dy), False, False

    def zoom(self, factor: float, about: Pair | None = None) -> None:
        middle = self.camera.size[0] / 2, self.camera.size[1] / 2
        self.camera, self.fitted = self.camera.zoomed(factor, about or middle), False

    def drag(self, dx: float, dy: float, point: float) -> None:
        """Turns a tilted view, and pans a flat one."""
        if not self.camera.tilt:
            self.pan(dx, dy)
            return
        pitch = min(max(self._angles.pitch + dy / point * TURN_RATE, LEAST_PITCH), MOST_PITCH)
        self._angles = self._angles._replace(yaw=self._angles.yaw - dx / point * TURN_RATE, pitch=pitch)

    def nearest(self, places: ArrayLike, pixel: Pair, reach: float, time: float = 0) -> int | None:
        """Which of some places (n, 2) is nearest to a pixel, if any is within `reach` pixels of it."""
        x, y = np.reshape(places, (-1, 2)).T
        distances = np.hypot(*(self.camera.project(x, y, time) - pixel).T)
        return int(distances.argmin()) if len(distances) and distances.min() <= reach else None

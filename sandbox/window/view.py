"""The camera of the window's view, as a person moves it."""

from dataclasses import replace

from sandbox.draw.camera import LEAST_PITCH, MOST_PITCH, Camera, Pair, Tilt

TURN_RATE = 0.006  # radians for each point dragged


class View:
    def __init__(self) -> None:
        self.camera = Camera((1, 1), (1, 1), 1, (0, 0))
        self.fitted = True  # and so follows the window's size, until a person moves it
        self.scrubbing = self.dragging = False  # while a button is held
        self._angles = Tilt(1)

    def frame(self, size: tuple[int, int], level: Pair, margins: tuple[float, ...], top: float | None) -> Camera:
        """The camera for a view of this size. `top` is the top of the time axis, if the view is tilted."""
        tilt = self._angles._replace(top=top) if top else None
        self.fitted |= bool(tilt) != bool(self.camera.tilt)
        if self.fitted:
            self.camera = Camera.fitted(size, level, margins, tilt)
        else:
            dx, dy = ((new - old) / 2 for new, old in zip(size, self.camera.size, strict=True))
            self.camera = replace(self.camera.panned(dx, dy), size=size, tilt=tilt)
        return self.camera

    def fit(self) -> None:
        self.fitted = True

    def pan(self, dx: float, dy: float) -> None:
        self.camera, self.fitted = self.camera.panned(dx, dy), False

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

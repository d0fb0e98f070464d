"""What the window asks of a mode, and what a mode may ask of the window."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

import pygame

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.symbols import Symbol
from stealthlab.sandbox.draw.theme import Colour
from stealthlab.sandbox.window.controls import Controls, Family
from stealthlab.sandbox.window.jobs.baseline import Baseline
from stealthlab.sandbox.window.jobs.file_sync import FileSync
from stealthlab.sandbox.window.jobs.heat import HeatSwitches
from stealthlab.sandbox.window.jobs.job import Job
from stealthlab.sandbox.window.jobs.live_analysis import LiveAnalysis
from stealthlab.sandbox.window.jobs.verdict import Verdict

ModeKind = TypeVar("ModeKind", bound="Mode")
SPEEDS: tuple[float, ...] = (0.25, 0.5, 1, 2, 4, 8, 16, 32)  # times real time


class Milestone(NamedTuple):
    position: float
    symbol: Symbol
    name: str


class Track(NamedTuple):
    """What the timeline shows, in the mode's own unit of position."""

    curve_name: str
    colour: Colour
    curve: tuple[Array, Array]  # positions, and heights from 0 to 1
    bands: Sequence[tuple[float, float, Colour]] = ()
    marks: Sequence[tuple[Callable[[int], pygame.Surface], Array]] = ()  # the mark at a size in pixels, and where
    milestones: Sequence[Milestone] = ()  # in order
    meter: tuple[Array, Array] | None = None  # as a curve: the highest of the enemies'


class ModeHost(Protocol):
    mode: "Mode"  # that is open
    file_sync: FileSync

    def tell(self, notice: str) -> None: ...
    def complain(self, error: InputError) -> None: ...
    def switch(self, kind: type[ModeKind]) -> ModeKind: ...
    def search(self, **changes: Any) -> None: ...


class Mode(ABC):
    page_titles: ClassVar[tuple[str, ...]]
    unit: ClassVar[str]  # of position
    speeds: ClassVar[tuple[float, ...]]  # of those a second
    family: ClassVar[Family] = Family.SEARCH
    has_attempts: ClassVar[bool] = False  # to show in place of the searches
    speed: float
    job: Job  # that it needs done
    heat: HeatSwitches

    def __init__(
        self, host: ModeHost, controls: Controls, live: LiveAnalysis, baseline: Baseline, verdict: Verdict
    ) -> None:
        self.host, self.controls, self.live, self.baseline, self.verdict = host, controls, live, baseline, verdict

    @abstractmethod
    def enter(self, before: "Mode") -> None: ...

    @abstractmethod
    def advance(self, seconds: float) -> None:
        """Once a frame. `seconds` is 0 while paused."""

    @abstractmethod
    def scene(self) -> Scene: ...

    @property
    @abstractmethod
    def is_ready(self) -> bool:
        """Whether there is anything to play yet."""

    @property
    @abstractmethod
    def position(self) -> float: ...

    @property
    @abstractmethod
    def length(self) -> float: ...

    @abstractmethod
    def seek(self, position: float) -> None: ...

    @abstractmethod
    def step(self, steps: int) -> None:
        """By ticks or samples."""

    @abstractmethod
    def choose(self, steps: int) -> None:
        """Another playthrough or search."""

    @property
    def subject(self) -> Hashable:
        """Changes whenever the track does."""
        return None

    def track(self) -> Track | None:
        return None

    def caption(self) -> str:
        return ""

    @property
    def running(self) -> Job:
        """The job whose progress shows, and that Esc cancels."""
        return self.job

    @property
    def search(self) -> int | None:
        """The number of the search that is shown."""
        return None

    @property
    def time_axis(self) -> float | None:
        """The top of the time axis, if the mode draws one."""
        return None

    @property
    def focus(self) -> Pair | None:
        """The place that the camera can follow."""
        return None

    @property
    def hides_results(self) -> bool:
        """Whether nothing may show that gives the level away."""
        return False

    @property
    def has_hold(self) -> bool:
        """Whether Esc has something of the mode's own to let go of, before it cancels a search."""
        return False

    def open(self) -> None:  # noqa: B027 - as with those below, most modes have nothing to do
        """Forget the level that was open."""

    def leave(self) -> None:  # noqa: B027
        """For another mode, or as the window closes."""

    def takes_key(self, event: pygame.Event) -> bool:
        """Whether a key is the mode's own, and so no hotkey."""
        return False

    def takes_button(self, event: pygame.Event) -> bool:
        """Whether a press or release of a mouse button is the mode's own, and so no click or drag."""
        return False

    def press(self, pixel: Pair, point: float) -> bool:
        """Whether the mode takes this press of the left button, and the drag and release that follow it."""
        return False

    def drag(self, pixel: Pair, point: float) -> None:  # noqa: B027
        """After a press that it took."""

    def release(self) -> None:  # noqa: B027
        """After a press that it took."""

    def click(self, pixel: Pair, point: float) -> None:
        self.deselect()

    def deselect(self) -> None:  # noqa: B027
        """Let go of what a click has chosen."""

    def point_at(self, pixel: Pair | None) -> None:  # noqa: B027
        """Once a frame: where in the view the pointer is, if it is there."""

    def describe(self, pixel: Pair, point: float) -> list[str]:
        """A tooltip for something of the mode's own under the pointer."""
        return []

    def toggle_play(self) -> None:
        self.controls.playing = not self.controls.playing
        if self.controls.playing and self.position >= self.length:
            self.seek(0)

    def change_speed(self, steps: int) -> None:
        self.speed = self.speeds[min(max(self.speeds.index(self.speed) + steps, 0), len(self.speeds) - 1)]

"""What the modes that answer a question have in common."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar, Generic

from pygame import FRect

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.director_parts import is_directors_level
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.jobs.job import Job
from stealthlab.sandbox.window.jobs.study import StudySlot, Value
from stealthlab.sandbox.window.modes.mode import Mode
from stealthlab.sandbox.window.modes.playthrough import TimedMode
from stealthlab.sandbox.window.ui.widgets import Ui

PICK_RADIUS = 14  # points
DIRECTORS_LEVEL = (
    "This is a Director's level: it has no enemies of its own, and this question does not play the Director's "
    "infected. Press A to play them, and then F2 for its own questions."
)


class QuestionMode(TimedMode):
    family, shares_heat = Family.QUESTIONS, False
    title: ClassVar[str]  # on its tab
    asks: ClassVar[str]

    @abstractmethod
    def draw_page(self, ui: Ui, column: FRect) -> None: ...

    def reset(self) -> None:
        self.chosen: int | None = None  # of the things that its page lists
        self.rows_top = 0

    def enter(self, before: Mode) -> None:
        super().enter(before)
        self.controls.time, self.controls.view.following = 0.0, False

    @property
    def refusal(self) -> str:
        """Why it cannot be asked of this level. Empty if it can."""
        return ""

    @property
    def choices(self) -> int:
        """How many things its page lists."""
        return 0

    def pick(self, index: int | None) -> None:
        self.chosen, self.controls.reveal_selected = index, True

    def choose(self, steps: int) -> None:
        if self.choices:
            self.pick((min(steps, 0) if self.chosen is None else self.chosen + steps) % self.choices)

    def deselect(self) -> None:
        self.pick(None)

    def click(self, pixel: Pair, point: float) -> None:
        self.deselect()

    def nearest(self, places: Array, pixel: Pair, point: float) -> int | None:
        """Which of some places (n, 2) the pointer is on."""
        return self.controls.view.nearest(places, pixel, PICK_RADIUS * point)

    def work_out(self) -> None:
        self.host.tell("This answer is worked out by itself.")


class StudyMode(QuestionMode, Generic[Value]):
    """Its answer takes a study of its own."""

    on_request: ClassVar[bool] = True  # as it takes many times as long as the searches

    def open(self) -> None:
        self.slot = StudySlot[Value](self.live)

    @abstractmethod
    def work(self, results: Results) -> Callable[[RunOptions], Value] | None:
        """None if it cannot be done yet."""

    @property
    def inputs(self) -> object:
        """All that the answer depends on."""
        return self.live.level, self.live.settings

    @property
    def refusal(self) -> str:
        return DIRECTORS_LEVEL * is_directors_level(self.live.level)

    @property
    def found(self) -> Value | None:
        return self.slot.value

    @property
    def running(self) -> Job:
        return self.slot.study if self.slot.study and self.slot.busy else self.job

    def reset(self) -> None:
        super().reset()
        self.slot.hold(self.inputs)

    def work_out(self) -> None:
        if self.refusal:
            self.host.tell("This question does not play the Director.")
        elif not self.live.results:
            self.host.tell("The level's grid is not built yet.")
        elif not self.slot.busy and (work := self.work(self.live.results)):
            self.slot.hold(self.inputs)
            self.slot.start(work)

    def update(self, results: Results, seconds: float) -> None:
        self.slot.hold(self.inputs)
        if not (self.on_request or self.slot.study or self.refusal):
            self.work_out()
        super().update(results, seconds)

"""The designer's questions under the Director. Each is answered by many runs, so it is worked out on request."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar, Generic

from pygame import FRect

from stealthlab.engine.errors import InputError
from stealthlab.planner.director_runs.figures import RunFigure
from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.settings import RunSettings
from stealthlab.planner.studies.check import FROM_RUNS, Checked, with_runs_checked
from stealthlab.planner.studies.director.baselines import PACINGS, TEAMS, Baselines, baselines
from stealthlab.planner.studies.director.compare import RunComparison, compare_runs
from stealthlab.planner.studies.director.sides import Side, Variant
from stealthlab.planner.studies.director.sweep import RunSweep, plan_run_sweep, sweep_runs
from stealthlab.planner.studies.sweep.axes import parse_set, written
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.draw.canvas import new_surface
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.export.studies.runs import CAPTION, Plot, baselines_plot, comparison_plot, sweep_plot
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.jobs.heat import HeatSwitches
from stealthlab.sandbox.window.jobs.job import Job
from stealthlab.sandbox.window.jobs.study import RunStudy, StudySlot, Value
from stealthlab.sandbox.window.modes.director import DirectorJob
from stealthlab.sandbox.window.modes.mode import Mode
from stealthlab.sandbox.window.questions.checks import draw_checked
from stealthlab.sandbox.window.questions.page import footnote
from stealthlab.sandbox.window.ui.progress import draw_status
from stealthlab.sandbox.window.ui.table import INSET, ROW, draw_headings, scrolled
from stealthlab.sandbox.window.ui.widgets import PROSE, SMALL, Ui, take
from stealthlab.sandbox.wording.studies import runs as words
from stealthlab.sandbox.wording.studies.figures import FIGURE_WORDS, change_cell, value_of, with_interval
from stealthlab.sandbox.wording.studies.rows import verdicts_line

LABEL, MARGIN = 52, 10  # points
NO_EDITS = "Nothing has changed since the level was saved. Press E and edit it, then come back to play both."
NO_KEYS = (
    "The [expect] table says nothing of the Director's runs. Its keys for them are wipes, run_time, variety and rest, "
    "each a range. Set them in the editor, in the inspector's expect rows while nothing is selected."
)
PACING = (
    "Plays adaptive pacing, timed pacing, no pacing and a frozen population, each for a weak, a middling and a strong "
    "team. That is twelve batches."
)
OFFERS = {  # keys that are often swept
    "director.difficulty": "easy, normal, advanced, expert",
    "director.pacing": "adaptive, timed, off",
    "director.team": "1, 2, 3, 4",
    "director.population": "0.5, 1, 1.5, 2",
    "director.mob_interval": "[45, 90], [90, 180], [180, 360]",
    "director.relax_time": "[15, 20], [30, 45], [60, 90]",
    "director.loot_share": "0, 0.5, 1",
    "director.tank.health": "2000, 4000, 8000",
}


class RunQuestionMode(Mode, Generic[Value]):
    page_titles, unit, family = (), "s", Family.RUN_QUESTIONS
    speeds, speed = (1,), 1
    title: ClassVar[str]  # on its tab
    asks: ClassVar[str]
    job: DirectorJob

    @abstractmethod
    def work(self) -> Callable[[RunOptions], Value]:
        """An InputError says why there is nothing to work out."""

    @abstractmethod
    def draw_answer(self, ui: Ui, column: FRect, found: Value) -> None: ...

    def draw_form(self, ui: Ui, column: FRect) -> None:
        """What comes before the answer, or in its place."""

    def plot(self) -> Plot | None:
        """Of the answer, in place of the level."""
        return None

    def open(self) -> None:
        self.slot, self.heat = StudySlot[Value](self.live, RunStudy), HeatSwitches(RunHeat, shown=False)
        self.rows_top = 0

    def reset(self) -> None:
        self.job = self.live.pool.add(DirectorJob(replace(self.live.source, results=None)))

    @property
    def settings(self) -> RunSettings:
        return replace(self.controls.run_settings, runs=self.controls.study_runs)

    @property
    def inputs(self) -> object:
        """All that the answer depends on."""
        return self.live.level, self.settings

    @property
    def running(self) -> Job:
        return self.slot.study if self.slot.study and self.slot.busy else self.job

    def set_runs(self, runs: int) -> None:
        try:
            self.controls.study_runs = RunSettings(runs).runs
        except InputError as error:
            self.host.tell(str(error).capitalize())

    def work_out(self) -> None:
        if self.slot.busy:
            return
        try:
            work = self.work()
        except InputError as error:
            self.host.tell(str(error))
        else:
            self.slot.hold(self.inputs)
            self.slot.start(work)

    def enter(self, before: Mode) -> None:
        self.controls.view.fit()

    def advance(self, seconds: float) -> None:
        self.slot.hold(self.inputs)

    def scene(self) -> Scene:
        return Scene(arena=self.job.arena)

    def caption(self) -> str:
        return CAPTION * bool(self.plot())

    @property
    def is_ready(self) -> bool:
        return False

    @property
    def position(self) -> float:
        return 0.0

    length = position

    def seek(self, position: float) -> None:
        """An answer stands still."""

    def step(self, steps: int) -> None:
        """Likewise."""

    def choose(self, steps: int) -> None:
        """Most have no list."""


class RunChangeMode(RunQuestionMode[RunComparison]):
    title, asks = "Change", "What did my change do to the runs?"

    @property
    def inputs(self) -> object:
        return super().inputs, self.live.document.saved

    def work(self) -> Callable[[RunOptions], RunComparison]:
        if not self.live.document.is_dirty:
            raise InputError(NO_EDITS)
        levels = {"Saved": self.live.document.saved.level, "Now": self.live.level}
        return partial(compare_runs, [Variant(name, level, self.settings) for name, level in levels.items()])

    def plot(self) -> Plot | None:
        return comparison_plot(self.slot.value, ("saved", "now")) if self.slot.value else None

    def draw_form(self, ui: Ui, column: FRect) -> None:
        ui.say(column, NO_EDITS * (not self.live.document.is_dirty))

    def draw_answer(self, ui: Ui, column: FRect, found: RunComparison) -> None:
        saved, now = found.sides
        ui.say(column, " ".join(words.finding(saved, now, "It", "the saved level")), COLOURS.text)
        draw_headings(ui, column, "", headings := {"Saved": 166, "Now": 222, "Change": 304})
        for name in words.shown_figures(found.sides):
            change, label = now.changes[name], FIGURE_WORDS[name].label
            cells = [value_of(name, change.before), value_of(name, change.after), change_cell(name, change)]
            tips = [f"{side.variant.name}: {with_interval(name, side.estimates[name])}" for side in found.sides]
            _draw_row(ui, take(column, 22, 0), label, cells, headings, [False, False, change.beyond_noise], tips)


class RunChecksMode(RunQuestionMode[Checked]):
    title, asks = "Checks", "Do the runs hold to the [expect] table?"

    def work(self) -> Callable[[RunOptions], Checked]:
        if not self.live.level.expect.stated.keys() & FROM_RUNS:
            raise InputError(NO_KEYS)
        unchecked, settings = Checked(self.live.level, [], None, None, None), self.settings
        return lambda options: with_runs_checked([unchecked], settings, options)[0]

    def draw_form(self, ui: Ui, column: FRect) -> None:
        ui.say(column, NO_KEYS * (not self.live.level.expect.stated.keys() & FROM_RUNS))

    def draw_answer(self, ui: Ui, column: FRect, found: Checked) -> None:
        draw_checked(ui, column, found)


class RunSweepMode(RunQuestionMode[RunSweep]):
    title, asks = "Sweep", "What happens as one key varies?"

    def open(self) -> None:
        super().open()
        self.set(*next(iter(OFFERS.items())))

    def set(self, path: str, values: str) -> None:
        self.path, self.values = path.strip(), values.strip()

    def choose(self, steps: int) -> None:
        paths = list(OFFERS)
        path = paths[(paths.index(self.path) + steps) % len(paths)] if self.path in OFFERS else paths[0]
        self.set(path, OFFERS[path])

    def deselect(self) -> None:
        self.slot.drop()

    @property
    def inputs(self) -> object:
        return super().inputs, self.path, self.values

    def work(self) -> Callable[[RunOptions], RunSweep]:
        settings = replace(self.settings, difficulty=None) if self.path == "director.difficulty" else self.settings
        plan = plan_run_sweep(self.live.level, dict([parse_set(f"{self.path}={self.values}")]), settings)
        return partial(sweep_runs, plan, settings)

    def plot(self) -> Plot | None:
        return sweep_plot(self.slot.value) if self.slot.value else None

    def caption(self) -> str:
        return f"{CAPTION} Esc goes back to the list of keys." * bool(self.slot.value)

    def draw_form(self, ui: Ui, column: FRect) -> None:
        for label, typed, done, tip in (
            ("Key", self.path, lambda path: self.set(path, self.values), "Such as director.hunter.speed"),
            ("Values", self.values, lambda values: self.set(self.path, values), "With commas between them"),
        ):
            ui.field(f"sweep-{label.lower()}", _labelled(ui, column, label), typed, done, [label, tip])
        if self.slot.value:
            return
        draw_headings(ui, column, "Often swept", {})
        for path, values in OFFERS.items():
            row = take(column, ROW, 0)
            if path == self.path or ui.hovers(row):
                ui.face(row, path == self.path)
            ui.text(path, (row.left + INSET, row.centery), PROSE)
            ui.zone(row, path, [path, values], click=partial(self.set, path, values))

    def draw_answer(self, ui: Ui, column: FRect, found: RunSweep) -> None:
        ui.say(column, verdicts_line([side.verdict for side in found.sides[1:]]), COLOURS.text)
        names = RunFigure.WIPES, RunFigure.RUN_TIME, RunFigure.REST, RunFigure.VARIETY
        draw_headings(ui, column, "Value", headings := {"Wipes": 136, "Time": 186, "At rest": 238, "Variety": 292})
        for index, row in scrolled(ui, column, len(found.sides), self, "rows_top"):
            side, label = found.sides[index], written(found.plan.axes[0].values[index])
            cells = [value_of(name, side.estimates[name]["value"]) for name in names]
            _draw_row(ui, row, label, cells, headings, [name in side.moved for name in names], _tips(side))


class PacingMode(RunQuestionMode[Baselines]):
    title, asks = "Pacing", "Does adapting to the team do any good?"

    def work(self) -> Callable[[RunOptions], Baselines]:
        return partial(baselines, self.live.level, self.settings)

    def plot(self) -> Plot | None:
        return baselines_plot(self.slot.value) if self.slot.value else None

    def draw_form(self, ui: Ui, column: FRect) -> None:
        ui.say(column, PACING * (not self.slot.value))

    def draw_answer(self, ui: Ui, column: FRect, found: Baselines) -> None:
        draw_headings(ui, column, "Wipes", headings := {"Weak": 160, "Middling": 232, "Strong": 304})
        for pacing in PACINGS:
            sides = [found.sides[pacing, team] for team in TEAMS]
            estimates = [side.estimates[RunFigure.WIPES] for side in sides]
            cells = [value_of(RunFigure.WIPES, one["value"]) for one in estimates]
            tips = [
                f"{team}: {with_interval(RunFigure.WIPES, one)}" for team, one in zip(TEAMS, estimates, strict=True)
            ]
            _draw_row(
                ui, take(column, 20, 0), pacing, cells, headings, [RunFigure.WIPES in s.moved for s in sides], tips
            )
        take(column, 0, 10)
        for headline, detail in words.baseline_findings(found):
            ui.say(column, headline, COLOURS.text, gap=0)
            ui.say(column, detail, size=SMALL)


RUN_QUESTIONS = (RunChangeMode, RunChecksMode, RunSweepMode, PacingMode)


def _tips(side: Side) -> list[str]:
    return [f"{FIGURE_WORDS[n].label}: {with_interval(n, side.estimates[n])}" for n in words.shown_figures([side])]


def _labelled(ui: Ui, column: FRect, label: str) -> FRect:
    """Returns the room for a field."""
    row = take(column, 26, 5)
    ui.text(label, row.midleft, SMALL, COLOURS.muted)
    return row.move_to(width=row.width - LABEL, right=row.right)


def _draw_row(
    ui: Ui, row: FRect, label: str, cells: list[str], edges: Mapping[str, float], moved: list[bool], tips: Sequence[str]
) -> None:
    """What has moved beyond noise is lit."""
    ui.text(label, (row.left + INSET, row.centery), SMALL, COLOURS.muted, most=min(edges.values()) - 48)
    for cell, edge, is_lit in zip(cells, edges.values(), moved, strict=True):
        ui.text(
            cell, (row.left + edge, row.centery), SMALL, COLOURS.accent if is_lit else COLOURS.text, "midright", is_lit
        )
    ui.zone(row, label, [label, *tips])


def draw_run_questions(ui: Ui, column: FRect, mode: RunQuestionMode[Value]) -> None:
    settings, titles = mode.settings, {kind: kind.title for kind in RUN_QUESTIONS}
    title = f"On {settings.difficulty or mode.live.level.director.difficulty}"
    detail = f"seed {settings.seed}, bots of skill {settings.skill:g}"
    draw_status(ui, take(column, 34, 8), mode.running, "play-runs", title, detail)
    tips = {kind: kind.asks for kind in RUN_QUESTIONS}
    ui.tabs("run-question", take(column, 26, 12), titles, type(mode), mode.host.switch, tips)
    ui.text(mode.asks, take(column, 18, 6).midleft, 13.5, bold=True, most=column.width)
    ui.number("study-runs", _labelled(ui, column, "Runs"), settings.runs, mode.set_runs)
    footnote(ui, column, words.BOTS_NOTE)
    mode.draw_form(ui, column)
    take(column, 0, 4)
    ui.say(column, mode.slot.fault, COLOURS.warning)
    if found := mode.slot.value:
        mode.draw_answer(ui, column, found)


def draw_plot(ui: Ui, area: FRect, plot: Plot) -> None:
    rect, margin = ui.pixels(area), 2 * MARGIN * ui.point
    surface = new_surface(rect.size)
    surface.fill(COLOURS.backdrop)
    plot.draw(surface, surface.get_frect().inflate(-margin, -margin), ui.point)
    ui.screen.blit(surface, rect)
    ui.zone(area, "charts")

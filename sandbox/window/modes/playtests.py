"""The mode that replays real players' runs, and its page."""

from collections.abc import Hashable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from pygame import FRect

from stealthlab.engine.errors import InputError
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.rules.events import is_sighting
from stealthlab.engine.rules.state import Kind
from stealthlab.planner.grid.cells import cells_at
from stealthlab.planner.playtests.playtests import summarize_real
from stealthlab.planner.playtests.reading import RealRuns
from stealthlab.planner.results.heat import PLAYTEST_MAPS, AttemptHeat
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.overlays.cells import HeatLayer, heat_layer
from stealthlab.sandbox.draw.overlays.tree import kind_marks
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.kept_attempts import real_runs
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.jobs.threads import in_background
from stealthlab.sandbox.window.modes.mode import Mode, Track
from stealthlab.sandbox.window.modes.playthrough import TimedMode
from stealthlab.sandbox.window.ui.table import draw_headings, scrolled
from stealthlab.sandbox.window.ui.widgets import SMALL, Ui, cut, take
from stealthlab.sandbox.wording import counted, figure, percent
from stealthlab.sandbox.wording.heat import HEAT_WORDS
from stealthlab.sandbox.wording.playtests import SHARES, ending_of, run_line

MAP_TABS = dict(zip(PLAYTEST_MAPS, ("Movement", "Spotted", "Ended", "Waiting"), strict=True))


class Loaded(NamedTuple):
    real: RealRuns
    figures: Summary
    layers: dict[AttemptHeat, HeatLayer]


def _load(source: Source, given: RealRuns | None) -> Loaded | InputError:
    level = source.level_file.level
    try:
        real = given or real_runs(source)
    except InputError as error:
        return error
    return Loaded(real, summarize_real(real, level), {kind: heat_layer(real.maps(level), kind) for kind in MAP_TABS})


class PlaytestsMode(TimedMode):
    """Shows the runs that it was given, or else those that play mode kept."""

    family, shares_heat = Family.PLAY, False
    given: RealRuns | None = None
    map = AttemptHeat.MOVEMENT
    _level_shown: object = None

    def reset(self) -> None:
        if self._level_shown != self.live.level:
            self.given, self._level_shown = None, self.live.level
        self._loading: Future[Loaded | InputError] | None = None
        self.chosen: int | None = None  # or else all at once
        self.rows_top = 0

    def enter(self, before: Mode) -> None:
        self.reset()
        self.controls.view.following, self.controls.playing, self.controls.time = False, True, 0.0

    def update(self, results: Results, seconds: float) -> None:
        self._loading = self._loading or in_background(partial(_load, self.live.source, self.given))
        super().update(results, seconds)

    @property
    def outcome(self) -> Loaded | InputError | None:
        """Of reading them."""
        return self._loading.result() if self._loading and self._loading.done() else None

    @property
    def loaded(self) -> Loaded | None:
        return outcome if isinstance(outcome := self.outcome, Loaded) else None

    @property
    def run(self) -> Playthrough | None:
        return self.loaded.real.runs[self.chosen].playthrough if self.loaded and self.chosen is not None else None

    def pick(self, index: int | None) -> None:
        self.chosen, self.controls.time = index, 0.0

    def choose(self, steps: int) -> None:
        """All at once comes before the first run."""
        if self.loaded:
            row = ((-1 if self.chosen is None else self.chosen) + 1 + steps) % (len(self.loaded.real.runs) + 1)
            self.pick(row - 1 if row else None)
            self.rows_top = row - 2

    def click(self, pixel: Pair, point: float) -> None:
        self.deselect()

    def deselect(self) -> None:
        self.chosen = None

    def describe(self, pixel: Pair, point: float) -> list[str]:
        (x, y), level = self.controls.view.camera.floor_at(pixel), self.live.level
        if not (self.loaded and 0 <= x < level.size[0] and 0 <= y < level.size[1]):
            return []
        counts = {kind: layer.counts for kind, layer in self.loaded.layers.items()}
        (cell,) = cells_at(np.array([x]), np.array([y]), counts[self.map].shape, level.grid.cell)
        return [f"Real runs at {x:.1f}, {y:.1f} m"] + [
            f"{HEAT_WORDS[kind].title}: {figure(each.flat[cell], 's' * (kind == AttemptHeat.WAITING))}"
            for kind, each in counts.items()
        ]

    def scene(self) -> Scene:
        scene = super().scene()
        if not self.loaded:
            return scene
        crowd = None if self.run else self.loaded.real.playthroughs
        return replace(scene, playthrough=self.run, crowd=crowd, heat=(*scene.heat, self.loaded.layers[self.map]))

    @property
    def length(self) -> float:
        if self.run:
            return self.run.duration
        return float(self.loaded.real.playthroughs.durations.max()) if self.loaded else 0.0

    @property
    def subject(self) -> Hashable:
        return self.loaded and self.loaded.real, self.chosen

    def track(self) -> Track | None:
        if not self.loaded:
            return None
        runs = self.run.alone() if self.run else self.loaded.real.playthroughs
        times, ends = np.linspace(0, self.length, 400), np.sort(runs.durations)
        marks = kind_marks([(Kind.COMBAT, runs.events["start"][is_sighting(runs.events)])])
        return Track("still playing", COLOURS.player, (times, 1 - ends.searchsorted(times) / len(ends)), marks=marks)

    def caption(self) -> str:
        if not self.loaded:
            return ""
        runs = self.loaded.real.runs
        if self.chosen is None:
            return f"{counted(len(runs), 'real run')} at once. The timeline marks each sighting."
        return run_line(runs[self.chosen])


def draw_playtests_page(ui: Ui, column: FRect, mode: PlaytestsMode) -> None:
    loaded = mode.loaded
    title = counted(len(loaded.real.runs), "real run") if loaded else "Real playtests"
    ui.text(title, take(column, 26).midleft, 17, bold=True)
    if not loaded:
        ui.say(column, "This page replays the attempts that people have made. Press P to make one.", COLOURS.text)
        ui.say(column, str(mode.outcome or "Reading…"))
        return
    for key, label in SHARES.items():
        row, share = take(column, 20, 2), loaded.figures[key]
        ui.text(label, row.midleft)
        ui.text(percent(share["share"]), (row.right - 110, row.centery), anchor="midright", bold=True)
        if share["interval"]:
            interval = " to ".join(map(percent, share["interval"]))
            ui.text(interval, row.midright, colour=COLOURS.muted, anchor="midright")
    ui.say(column, f"Shares of the {loaded.figures['counted']:,} with events, and their 95% intervals.")
    for (kind, label), tab in zip(MAP_TABS.items(), cut(take(column, 28, 8), len(MAP_TABS)), strict=True):
        ui.face(tab, kind == mode.map)
        ui.text(label, tab.center, SMALL, anchor="center")
        ui.zone(tab, "real-map", [HEAT_WORDS[kind].meaning], click=partial(setattr, mode, "map", kind))
    draw_headings(ui, column, "Run", {"Ending": 240, "Time": 292})
    for number, row in scrolled(ui, column, len(loaded.real.runs) + 1, mode, "rows_top"):
        index = number - 1 if number else None
        if index == mode.chosen or ui.hovers(row):
            ui.face(row, index == mode.chosen)
        ui.zone(row, "real-run", click=partial(mode.pick, index))
        run = None if index is None else loaded.real.runs[index]
        ui.text(run.name if run else "All at once", (row.left + 6, row.centery), most=160)
        if run:
            ui.text(ending_of(run), (row.left + 240, row.centery), anchor="midright")
            ui.text(f"{run.playthrough.duration:.0f} s", (row.left + 292, row.centery), anchor="midright")

"""The mode that plays a level live under the AI Director."""

import math
import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.director.blackboard import LogEntry
from stealthlab.engine.errors import InputError
from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.engine.horde.entities import STEP, Role
from stealthlab.engine.horde.simulation import Simulation
from stealthlab.engine.nav.arena import Arena, arena_of
from stealthlab.planner.director_runs.batch import played_by_hand
from stealthlab.planner.director_runs.figures import RunRow
from stealthlab.planner.director_runs.files import SavedRuns, load_runs, save_runs
from stealthlab.planner.director_runs.heat import RunHeat, RunHeatMaps
from stealthlab.planner.director_runs.recording import Recording, RunMoment
from stealthlab.planner.director_runs.summary import summarize_runs
from stealthlab.planner.director_runs.tally import Tally
from stealthlab.planner.director_runs.variety import ambush_kind
from stealthlab.planner.results.heat import ALL_TIME
from stealthlab.planner.settings import RunSettings
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.overlays.horde import Arrival, RunView, Tool, badge_of, look_of, places_of
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.files import free_path
from stealthlab.sandbox.kernel_calls import load_director_kernels
from stealthlab.sandbox.run_variants import write_frozen
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.warmup import Kernels
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.jobs.heat import HeatSwitches
from stealthlab.sandbox.window.jobs.job import Job, Stage
from stealthlab.sandbox.window.jobs.threads import wake
from stealthlab.sandbox.window.modes.mode import SPEEDS, Mode, Track
from stealthlab.sandbox.wording.runs import feed_line, frozen_line

FRAME_BUDGET = 0.006  # s of each frame that may go to simulating
AXIS_STEP, AXIS_MARGIN = 60.0, 10.0  # s: until a run ends, its timeline grows by the first when within the second
ARRIVAL_TIME = 2.0  # s for which a newcomer is ringed
HEAT_EVERY = 2.0  # s of play between updates of a live run's heat maps
CAMERA_LAGS = (0.0, 0.2, 0.4, 0.6, 0.8)  # s: the camera is on the mean of where the team was so long ago


class DirectorJob(Job):
    kernels, first_stage = Kernels.DIRECTOR, Stage.MESH

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.arena: Arena | None = None
        self.saved: SavedRuns | None = None

    def _work(self) -> None:
        load_director_kernels()
        if self.source.results and self.source.holds_runs:
            self.saved = load_runs(self.source.results)
        self.arena = arena_of(self.source.level_file.level)


class _LiveMaps:
    """The heat maps of a run so far, worked out by whichever thread first asks."""

    def __init__(self, recording: Recording) -> None:
        self.recording, self.made_at = recording, recording.length

    @cached_property
    def _maps(self) -> RunHeatMaps:
        return RunHeatMaps(self.recording.tally.heat(), grid_shape(self.recording.simulation.arena.level))

    def counts(self, kind: RunHeat, during: tuple[float, float] = ALL_TIME) -> Array:
        return self._maps.counts(kind, during)

    def times(self, kind: RunHeat) -> Array:
        return self._maps.times(kind)


class DirectorMode(Mode):
    page_titles, unit, family = ("Feed", "Runs", "Setup"), "s", Family.DIRECTOR
    speeds, speed = SPEEDS, 1
    job: DirectorJob
    settings: RunSettings
    tools = frozenset([Tool.BOSSES, Tool.LOOT])

    def reset(self) -> None:
        self.job = self.live.pool.add(DirectorJob(self.live.source))
        self.heat = HeatSwitches(RunHeat, shown=self.live.source.holds_runs)
        self.recording: Recording | None = None
        self.run, self.feed_top, self._time, self._wanted = 0, 0, 0.0, 0.0
        self.feed: list[tuple[LogEntry, str]] = []
        self._saved_row: RunRow | None = None  # of the run on show, until the replay has been held to it

    def enter(self, before: Mode) -> None:
        self.controls.view.following = True
        self.controls.playing |= before.family == Family.SURVIVOR
        if self.is_by_hand:
            self.controls.run_settings = self.settings
        elif self.recording and self.settings != self.controls.run_settings:  # by a new seed in play
            self.restart()

    def restart(self, run: int = 0, **changes: Any) -> None:
        """Play a run from its start, with any settings changed."""
        try:
            self.controls.run_settings = replace(self.controls.run_settings, **changes)
        except InputError as error:
            self.host.tell(str(error).capitalize())
            return
        if self.job.arena:
            self._begin(self.job.arena, run)
        elif not self.job.busy:  # it was cancelled
            self.reset()
            self.job.start()

    def _begin(self, arena: Arena, run: int) -> None:
        settings, saved = self.controls.run_settings, self.job.saved
        is_saved = saved and saved.settings == settings and run < len(saved.rows)
        controls = saved.controls.tolist() if saved and is_saved and saved.controls is not None else None
        self._show(Recording(Simulation(arena, settings.seed, run, settings.difficulty, settings.skill, controls)), run)
        self._saved_row = saved.rows[run] if saved and is_saved else None

    def _show(self, recording: Recording, run: int) -> None:
        self.recording, self.run, self.feed_top, self._time, self._wanted = recording, run, 0, 0.0, 0.0
        self.feed, self._logged, self._live_maps, self._saved_row = [], 0, _LiveMaps(recording), None
        self.settings = self.controls.run_settings  # that it is played with

    def review_run(self, recording: Recording, settings: RunSettings) -> None:
        """One that a person has just played."""
        self.controls.run_settings = settings
        self._show(recording, 0)

    @property
    def is_by_hand(self) -> bool:
        return bool(self.recording and self.recording.simulation.controls is not None)

    def replay(self) -> None:
        """A run by hand is only wound back, since a restart would lose it."""
        self.seek(0) if self.is_by_hand else self.restart(self.run)

    def save(self) -> None:
        if not (self.recording and self.is_by_hand):
            self.host.tell("Only a run by hand is saved here. Press P to play one.")
            return
        from stealthlab.sandbox.export.runs import run_pictures

        source, folder = self.live.source, free_path(f"{self.live.source.name}-run")
        runs = played_by_hand(_played_out(self.recording), self.controls.run_settings)
        try:
            save_runs(folder, source.level_file, runs, run_pictures(runs, summarize_runs(runs), source))
        except InputError as error:
            self.host.complain(error)
        else:
            self.host.tell(f"Saved {folder}")

    def freeze(self) -> None:
        if not self.recording:
            return
        path, record = free_path(f"{self.live.source.name}-frozen", ".toml"), _played_out(self.recording).record()
        try:
            write_frozen(path, self.live.source, record, self.difficulty)
        except InputError as error:
            self.host.complain(error)
        else:
            self.host.tell(frozen_line(path, self.run, record.row))

    @property
    def difficulty(self) -> str:
        return self.controls.run_settings.difficulty or self.live.level.director.difficulty

    def advance(self, seconds: float) -> None:
        if not self.recording and self.job.arena:
            self.controls.run_settings = self.job.saved.settings if self.job.saved else self.controls.run_settings
            self._begin(self.job.arena, 0)
        if not (recording := self.recording):
            return
        if seconds:
            self._wanted = max(self._wanted, self._time + seconds * self.speed)
        deadline = time.perf_counter() + FRAME_BUDGET
        while not recording.simulation.ending and recording.length < self._wanted:
            recording.step()
            if time.perf_counter() > deadline:
                wake()
                break
        self._time = min(self._wanted, recording.length)
        self.controls.playing &= not (seconds and self._has_ended and self._time >= recording.length)
        self._read_log(recording)
        if self._saved_row and self._has_ended:
            if self._saved_row != recording.tally.record().row:
                self.host.tell("This run no longer plays out as it was saved. Another release or machine played it.")
            self._saved_row = None

    def _read_log(self, recording: Recording) -> None:
        self.feed += [(event, line) for event in recording.log[self._logged :] if (line := feed_line(event))]
        self._logged = len(recording.log)

    @property
    def is_ready(self) -> bool:
        return self.recording is not None

    @property
    def past_feed(self) -> list[tuple[LogEntry, str]]:
        return self.feed[: bisect_right(self.feed, self._time + STEP / 2, key=lambda entry: entry[0]["t"])]

    @property
    def moment(self) -> RunMoment | None:
        return self.recording.at(self._time) if self.recording else None

    def scene(self) -> Scene:
        if not (self.recording and (moment := self.moment)):
            return Scene()
        arrivals = tuple(
            Arrival(kind, event["at"], max(self._time - event["t"], 0) / ARRIVAL_TIME)
            for event, _ in self.past_feed
            if self._time - event["t"] < ARRIVAL_TIME and (kind := ambush_kind(event))
        )
        if self._live_maps.made_at < self.recording.length - (0.0 if self._has_ended else HEAT_EVERY):
            self._live_maps = _LiveMaps(self.recording)
        heat = self.heat.layers(self.job.saved.maps if self.job.saved else self._live_maps, self._time)
        return Scene(arena=moment.arena, time=self._time, run=RunView(moment, self.tools, arrivals), heat=heat)

    @property
    def focus(self) -> Pair | None:
        if not self.recording:
            return None
        teams = (self.recording.at(max(self._time - lag, 0)).team for lag in CAMERA_LAGS)
        living = (team[team["role"] == Role.SURVIVOR] if team["role"].any() else team for team in teams)
        x, y = np.mean([places_of(team).mean(axis=0) for team in living], axis=0).tolist()
        return x, y

    @property
    def position(self) -> float:
        return self._time

    @property
    def length(self) -> float:
        if not self.recording:
            return 0.0
        if self._has_ended:
            return self.recording.length
        return math.ceil((self.recording.length + AXIS_MARGIN) / AXIS_STEP) * AXIS_STEP

    def seek(self, position: float) -> None:
        """What has not been played yet is played now. The timeline's end stands for the run's."""
        self._wanted = math.inf if position >= self.length and not self.controls.view.scrubbing else max(position, 0.0)
        if self.controls.view.scrubbing:  # or the timeline would grow away from the pointer for ever
            self._wanted = min(self._wanted, self.length if self._has_ended else self.length - AXIS_MARGIN - STEP)
        self._time = min(self._wanted, self.recording.length if self.recording else 0.0)

    @property
    def _has_ended(self) -> bool:
        return bool(self.recording and self.recording.simulation.ending)

    def step(self, steps: int) -> None:
        self.controls.playing = False
        self.seek((round(self._time / STEP) + steps) * STEP)

    def choose(self, steps: int) -> None:
        """The runs of a seed are those that a batch plays."""
        if self.run + steps >= 0:
            self.restart(self.run + steps)

    @property
    def subject(self) -> Hashable:
        return self.recording, self.recording and self.recording.length

    def track(self) -> Track | None:
        if not self.recording or not self.recording.length:
            return None
        samples = self.recording.tally.samples
        phases = [(event["t"], event["phase"]) for event, _ in self.feed if event["event"] == "phase"]
        bands = [
            (start, end, getattr(COLOURS, phase))
            for (start, phase), (end, _) in pairwise([*phases, (self.recording.length, "")])
        ]
        times: dict[str, list[float]] = defaultdict(list)
        for event, _ in self.feed:
            if kind := ambush_kind(event):
                times[kind].append(event["t"])
        marks = [(partial(badge_of, look_of(self.live.level, kind)), np.array(at)) for kind, at in times.items()]
        return Track("intensity", COLOURS.text, (samples["time"], samples["intensity"]), bands, marks)

    def caption(self) -> str:
        return f"{past[-1][0]['t']:.0f} s: {past[-1][1]}" if (past := self.past_feed) else ""

    def toggle(self, tool: Tool) -> None:
        self.tools ^= {tool}


def _played_out(recording: Recording) -> Tally:
    while not recording.simulation.ending:
        recording.step()
    return recording.tally

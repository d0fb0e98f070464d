"""The modes that play in time, one playthrough or all at once, and the base of every mode that shows searches."""

import math
from abc import abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache, partial
from typing import ClassVar

import numpy as np

from stealthlab.engine.level.model import Passage
from stealthlab.engine.play.meters import meters_of
from stealthlab.engine.play.playthrough import ROUNDING, Outcome, Playthrough, Playthroughs
from stealthlab.engine.rules.events import ACTIONS, Event
from stealthlab.engine.rules.state import Kind
from stealthlab.engine.rules.world import Layout
from stealthlab.planner.players.attempts import Players
from stealthlab.planner.players.player import Trace
from stealthlab.planner.results.legs import legs_in
from stealthlab.planner.results.risk import risks_of
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.overlays.belief import BeliefView
from stealthlab.sandbox.draw.overlays.cells import HeatLayer
from stealthlab.sandbox.draw.overlays.mission import symbol_of
from stealthlab.sandbox.draw.overlays.tree import kind_marks
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.symbols import INKS
from stealthlab.sandbox.draw.theme import COLOURS, faded
from stealthlab.sandbox.example import LOOK_AMONG, crowd_duration, example_of
from stealthlab.sandbox.window.controls import Family, after
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.jobs.threads import Latest
from stealthlab.sandbox.window.listing import Deed, Listing
from stealthlab.sandbox.window.modes.mode import SPEEDS, Milestone, Mode, Track
from stealthlab.sandbox.wording import counted, playthrough_line
from stealthlab.sandbox.wording.attempts import attempt_line

FIGHT_BAND = faded(COLOURS.fight, 0.28)
SHARED_PAGES: tuple[str, ...] = ("Enemies", "Settings", "Searches")
HOLD = 1.5  # s that the end stays in view before play starts over


def health_track(run: Playthrough, layout: Layout, has_end: bool) -> Track:
    level, full = layout.level, layout.level.player.health
    health = run.points["health"] / full if math.isfinite(full) else np.ones(len(run.points))
    marks = [(Kind.PACK, run.pickups["start"])]
    if has_end and run.outcome != Outcome.GAVE_UP:
        marks.append((Kind.GOAL if run.outcome == Outcome.GOAL else Kind.DEAD, np.array([run.duration])))
    fights = [(start, stop, FIGHT_BAND) for start, stop in run.fights[["start", "end"]].tolist()]
    bands, deeds, names = list(fights), [], level.enemy_names
    for kind, subject, start, end, body in run.events[["kind", "subject", "start", "end", "amount"]].tolist():
        if kind == Event.ALERT:
            deeds.append(Milestone(end, "alert", level.enemies[subject].raises or ""))
        elif kind == Event.FIND:
            deeds.append(Milestone(end, "found", f"{names[int(body)]} found"))
        elif kind == Event.TAKEDOWN:
            deeds.append(Milestone(min(end, run.duration), "takedown", names[subject]))
        elif kind == Event.THROW:
            deeds.append(Milestone(end, "stone", "stone"))
        elif kind in (Event.USE, Event.PASS):
            thing = level.passages[subject] if kind == Event.PASS else level.usables[subject]
            deeds.append(Milestone(end, "passage" if isinstance(thing, Passage) else symbol_of(thing), thing.name))
        if kind in ACTIONS:
            bands.append((start, end, faded(INKS[deeds[-1].symbol], 0.2)))
    track = Track("health", COLOURS.health, (run.points["time"], health), bands, kind_marks(marks), sorted(deeds))
    if not any(any(enemy.notice) for enemy in level.enemies):
        return track
    highest = meters_of(layout, run).values.max(axis=1)
    return track._replace(meter=(np.arange(len(highest)) * layout.world.tick, highest))


def risky_line(run: Playthrough, layout: Layout) -> str:
    return f"{playthrough_line(run)} Risk {risks_of(layout, run.alone())[0]:.1f} s."


class SearchMode(Mode):
    shares_heat: ClassVar[bool] = True  # or else it has maps of its own, and starts with none of the searches'

    @abstractmethod
    def reset(self) -> None:
        """Forget all that came from an earlier analysis."""

    @abstractmethod
    def update(self, results: Results, seconds: float) -> None:
        """Once a frame, when there are results."""

    def overlaid(self, bare: Scene) -> Scene:
        """The level's scene, with what this mode adds."""
        return replace(bare, time=self.position)

    @property
    def is_ready(self) -> bool:
        return self.live.results is not None

    def advance(self, seconds: float) -> None:
        if self.live.results:
            self.update(self.live.results, seconds)

    def scene(self) -> Scene:
        if not self.live.results:
            return Scene()
        bare = Scene(
            self.live.results.occupancy, overlays=frozenset(self.controls.overlays), draft=self.controls.view.dragging
        )
        scene = self.overlaid(bare)
        return replace(scene, heat=self.heat_layers(self.live.results, scene.time))

    def heat_layers(self, results: Results, time: float) -> tuple[HeatLayer, ...]:
        leg = self.heat.leg if self.family == Family.SEARCH else None
        if self.controls.shows_attempts:
            return self.heat.attempt_layers(results, self.live.played, time, leg)
        return self.heat.layers(results.maps, time, leg)

    def next_leg(self) -> None:
        """In the order in which the playthroughs usually take them, and then all legs again."""
        if not self.live.level.is_mission:
            self.host.tell("This level has no mission, so it has no legs.")
        elif listing := self.listing:
            legs = [None, *legs_in(self.live.level, listing.runs)]
            self.heat.leg = after(self.heat.leg, legs) if self.heat.leg in legs else None

    @property
    def listing(self) -> Listing | None:
        """Of the searches or of the attempts, whichever are shown."""
        results = self.live.results
        shown = results.played if results and self.controls.shows_attempts else results
        return shown.listing if shown else None


class TimedMode(SearchMode):
    page_titles, unit = ("List", *SHARED_PAGES), "s"
    speeds, speed = SPEEDS, 1
    _held = 0.0

    def enter(self, before: Mode) -> None:
        self._held = 0.0

    def update(self, results: Results, seconds: float) -> None:
        self.run_on(seconds)

    def run_on(self, seconds: float) -> None:
        """Round and round."""
        self._held = self._held + seconds if self.controls.time >= self.length else 0.0
        self.seek(0 if self._held > HOLD else self.controls.time + seconds * self.speed)

    @property
    def position(self) -> float:
        return self.controls.time

    @property
    def length(self) -> float:
        return crowd_duration(self.live.results.analysis) if self.live.results else 0.0

    def seek(self, position: float) -> None:
        self.controls.time = min(max(position, 0.0), self.length)

    def step(self, steps: int) -> None:
        tick = self.live.level.grid.tick
        now = (
            math.floor((self.position + ROUNDING) / tick) if steps > 0 else math.ceil((self.position - ROUNDING) / tick)
        )
        self.controls.playing = False
        self.seek((now + steps) * tick)

    def choose(self, steps: int) -> None:
        player = self.host.switch(PlaythroughMode)
        if (listing := self.listing) and len(rows := listing.rows(self.controls.query)):
            place = listing.place_of(player.run, self.controls.query)
            player.play(listing.runs[rows[0 if place is None else (place + steps) % len(rows)]])

    def click(self, pixel: Pair, point: float) -> None:
        """List the playthroughs of the cell."""
        (x, y) = self.controls.view.camera.floor_at(pixel)
        if not (self.listing and 0 <= x < self.live.level.size[0] and 0 <= y < self.live.level.size[1]):
            self.deselect()
            return
        cell = self.live.level.grid.cell
        box = x // cell * cell, y // cell * cell, (x // cell + 1) * cell, (y // cell + 1) * cell
        deeds = self.listing.deeds_in(box)
        deed = self.controls.query.deed if deeds[self.controls.query.deed].any() else Deed.PASS
        self.controls.list_by(cell=None if box == self.controls.query.cell else box, deed=deed)

    def deselect(self) -> None:
        self.controls.list_by(cell=None)


class PlaythroughMode(TimedMode):
    has_attempts = True

    def reset(self) -> None:
        self.run: Playthrough | None = None
        self.is_branch = False  # of a tree, replayed, rather than one of the list
        self.trace: Trace | None = None  # of an attempt, once it has been made
        self._traces: Latest[Trace] = Latest()
        self._players: Callable[[], Players] | None = None

    def play(self, run: Playthrough, is_branch: bool = False) -> None:
        self.run, self.is_branch, self.controls.time = run, is_branch, 0.0
        self.trace = None
        self.controls.reveal_selected = True

    def update(self, results: Results, seconds: float) -> None:
        if self.controls.shows_attempts:
            self._follow_attempt(results)
        elif self.run is None:
            found = results.analysis.batch.playthroughs
            if (len(found) >= LOOK_AMONG or not self.live.job.is_searching) and (run := example_of(found)):
                self.play(run)
        super().update(results, seconds)

    def _follow_attempt(self, results: Results) -> None:
        """The first that is listed, until another is chosen."""
        if self.run is None and (listing := self.listing) and len(rows := listing.rows(self.controls.query)):
            self.play(listing.runs[rows[0]])
        if self.run:
            players = self._players = self._players or cache(partial(Players, results.occupancy))
            number, settings = self.run.search, results.analysis.settings
            self.trace = self._traces.exact(number, lambda: players().trace(number, settings.skill, settings.seed))

    def overlaid(self, bare: Scene) -> Scene:
        belief = BeliefView.of(self.trace, self.position) if self.trace else None
        return replace(bare, time=self.position, playthrough=self.run, belief=belief, is_whole=not self.is_branch)

    @property
    def length(self) -> float:
        return self.run.duration if self.run else super().length

    @property
    def search(self) -> int | None:
        return self.run.search if self.run else None

    @property
    def subject(self) -> Hashable:
        return self.run and (self.run.search, self.run.points.tobytes())

    def track(self) -> Track | None:
        if not (self.run and self.live.results):
            return None
        has_end = self.run.outcome != Outcome.GOAL or not self.is_branch
        return health_track(self.run, self.live.results.occupancy, has_end)

    def caption(self) -> str:
        if self.controls.shows_attempts:
            if not (self.run and self.live.played):
                return ""
            return attempt_line(self.run, self.live.played.attempts.notes[self.run.search], self.live.level.enemy_names)
        if not self.run:
            if not self.live.results or self.live.job.is_searching:
                return ""
            hint = "↓ plays a failed branch" if len(self.live.results.listing.runs) else "T shows how far a search got"
            return f"No playthrough reached the goal. {hint}."
        if self.is_branch:
            return f"A branch of the tree of search {self.run.search}, as far as {self.run.duration:.1f} s."
        return risky_line(self.run, self.live.results.occupancy) if self.live.results else ""


class CrowdMode(TimedMode):
    has_attempts = True

    def reset(self) -> None:
        self.crowd = Playthroughs.joined([])
        self._made_for: Hashable = None

    def update(self, results: Results, seconds: float) -> None:
        listing, query = self.listing, self.controls.query
        if self._made_for != (listing, query):
            self.crowd, self._made_for = listing.crowd(query) if listing else Playthroughs.joined([]), (listing, query)
        super().update(results, seconds)

    def overlaid(self, bare: Scene) -> Scene:
        return replace(bare, time=self.position, crowd=self.crowd)

    @property
    def length(self) -> float:
        return float(self.crowd.last_points["time"].max()) if len(self.crowd) else super().length

    @property
    def subject(self) -> Hashable:
        return self._made_for

    def track(self) -> Track | None:
        if not len(self.crowd):
            return None
        times, ends = np.linspace(0, self.length, 400), np.sort(self.crowd.last_points["time"])
        return Track("still playing", COLOURS.player, (times, 1 - np.searchsorted(ends, times) / len(ends)))

    def caption(self) -> str:
        noun = "attempt" if self.controls.shows_attempts else "playthrough"
        if not len(self.crowd):
            return f"No {noun} is listed." if self.live.results else ""
        playing = int((self.crowd.last_points["time"] >= self.position).sum())
        marks = " A cross is one who was stopped, and a violet dot one who gave up." * self.controls.shows_attempts
        return f"{counted(len(self.crowd), noun)} at once, {playing:,} still playing. Those in a fight are red.{marks}"

"""Deciding whether some of a level's enemies close the way, on ever finer lattices."""

import math
from collections.abc import Callable
from functools import cache, cached_property, partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.tolerances import GRAZE
from planner.grid.occupancy import Occupancy
from planner.proof.answers import Cause, Front, Stealth
from planner.proof.course import Course, course_of
from planner.proof.cycles import is_trapped
from planner.proof.hopeful import Progress, Sweep
from planner.proof.wary import MOST_KEPT, WarySweep
from planner.search.batch import Stop
from planner.search.job import run_job
from planner.search.problem import problem_of
from planner.search.sampling import seeds_of
from planner.search.styles import STYLES, Style
from planner.sweep.lattice import Lattice, frame_of, hopeful_lattice, wary_lattice
from planner.sweep.shading import Shading, shading_of

# Places to a stride. A wary lattice loses the least speed when whole moves come out at just a stride, and a hopeful one
# gains the least when they come out just over.
WARY = tuple(math.sqrt(square) + GRAZE for square in (2, 5, 26, 82, 290))
HOPEFUL = tuple(0.999 * 2.0**power for power in range(-20, 5))
USUAL = 1.9  # any coarser serves only if nothing finer fits
FINE = 7.0  # a way that lattices this fine leave in doubt has only centimetres to spare
MOST_MOVE_WORDS = 30_000_000  # of a lattice's table of moves
MOST_SWEPT = 250_000_000  # words, over all ticks: some seconds' work
LONGEST_WAIT = 1800.0  # s of play that are swept at the most, past a horizon that the tool chose
FIRST_CHECK = 64  # ticks, at which a sweep is first asked whether it is trapped; then at twice that, and so on
QUIET = 1.0  # s without new ground, besides the slowest lap, after which a sweep looks trapped
SEARCHES, SAMPLES = 8, 5_000  # for the doorways and timings that are too narrow for a lattice
HURRIED_SEARCHES, KEPT = 64, 4
UNSEEN_RUSHER = STYLES["rusher"]._replace(fights=False)


class Bound(NamedTuple):
    """What a hopeful sweep has shown."""

    closed_until: float  # s before which nobody reaches the goal unseen; infinite if nobody does at all
    front: Front
    gave_up: bool = False  # it neither got through nor was shown never to

    @property
    def is_closed(self) -> bool:
        return self.closed_until == math.inf


class Decision(NamedTuple):
    stealth: Stealth
    front: Front | None
    places: Array | None = None  # of a wary sweep's route
    courses: tuple[Course, ...] = ()  # or else the searches'
    fineness: float = 0.0  # of the hopeful lattice that was closed
    cause: Cause | None = None  # of no decision
    closed_until: float = 0.0  # s
    sure_front: Front | None = None  # the finest wary sweep's, if it did not get through


class Prover:
    def __init__(self, occupancy: Occupancy, stop: Stop) -> None:
        self.occupancy, self.stop = occupancy, stop
        self.everyone = np.ones(len(occupancy.level.enemies), bool)
        self._bounds: dict[tuple[float, bytes], Bound] = {}
        self._wary: Callable[[float], Lattice] = cache(partial(wary_lattice, occupancy))
        self.hopeful_lattice: Callable[[float], Lattice] = cache(partial(hopeful_lattice, occupancy))
        level, ticks = occupancy.level, occupancy.world.poses.shape[1]
        least_ticks = min((occupancy.walks.shortest or 0) / (level.player.speed * level.grid.tick) + 2, ticks)
        self.wary_steps = self._that_fit(WARY, MOST_KEPT / least_ticks)
        self.hopeful_steps = self._that_fit(HOPEFUL, MOST_SWEPT / ticks)

    @cached_property
    def shading(self) -> Shading:
        return shading_of(self.occupancy)

    def _that_fit(self, steps: tuple[float, ...], most_words: float) -> list[float]:
        sizes = (frame_of(self.occupancy.level, step).size for step in steps)
        fitting = [
            step
            for step, size in zip(steps, sizes, strict=True)
            if size <= min(most_words, MOST_MOVE_WORDS / (math.pi * (step + 2) ** 2))
        ]
        return [step for step in fitting if step > USUAL] or fitting[-1:]

    def wary_sweep(self, fineness: float, living: Array, padded: bool = False) -> WarySweep:
        return WarySweep(self.occupancy, self.shading, self._wary(fineness), living, self.stop, fineness / 2 * padded)

    def _most_ticks(self, lattice: Lattice) -> int:
        """Past a chosen horizon, a sweep goes on for as long as a route could still be traced back."""
        level, ticks = self.occupancy.level, self.occupancy.world.poses.shape[1]
        later = min(int(LONGEST_WAIT / level.grid.tick) + 1, MOST_KEPT // lattice.frame.size)
        return ticks if level.grid.horizon else max(ticks, later)

    def wary_arrival(self) -> float | None:
        """Seconds that the coarsest wary sweep takes to the goal, past a chosen horizon too."""
        if not self.wary_steps:
            return None
        lattice = self._wary(self.wary_steps[0])
        sweep = Sweep(self.occupancy, self.shading, lattice, self.everyone, self.stop)
        sweep.run_until(self._most_ticks(lattice))
        return sweep.ticks * self.occupancy.world.tick if sweep.progress == Progress.THROUGH else None

    def hopeful_sweep(self, fineness: float, living: Array) -> Bound:
        """A stop leaves the way open."""
        if (key := (fineness, living.tobytes())) not in self._bounds:
            self._bounds = dict(list(self._bounds.items())[:1])  # the first is asked for again, and fronts are large
            self._bounds[key] = self._bound(self.hopeful_lattice(fineness), living)
        return self._bounds[key]

    def _bound(self, lattice: Lattice, living: Array) -> Bound:
        occupancy, tick, is_timed = self.occupancy, self.occupancy.world.tick, bool(self.occupancy.level.grid.horizon)
        sweep, most = Sweep(occupancy, self.shading, lattice, living, self.stop), self._most_ticks(lattice)
        quiet, tried = (occupancy.patrols.schedules["lap"][living].max(initial=0) + QUIET) / tick, -1
        while sweep.is_going and sweep.ticks < most:
            sweep.run_until(min(max(2 * sweep.ticks, FIRST_CHECK), most))
            is_stuck = sweep.ticks - sweep.last_growth > quiet or sweep.ticks == most
            if sweep.is_going and not is_timed and is_stuck and sweep.last_growth > tried:
                tried = sweep.last_growth
                if is_trapped(occupancy, self.shading, lattice, living, sweep.ever, self.stop):
                    return Bound(math.inf, sweep.front())
        if sweep.progress == Progress.DIED_OUT or (is_timed and sweep.is_going):
            return Bound(math.inf, sweep.front())
        return Bound(max(sweep.ticks - 1, 0) * tick, sweep.front(), sweep.progress == Progress.GOING)

    def searched(
        self, style: Style, searches: int, living: Array | None = None, samples: int = SAMPLES
    ) -> tuple[Course, ...]:
        problem = problem_of(self.occupancy, style)
        problem = problem if living is None else problem._replace(start=problem.start._replace(living=living))
        found = run_job(problem, 0, seeds_of(0, searches), samples, self.stop.flag).playthroughs
        return tuple(course_of(self.occupancy, found[index]) for index in np.argsort(found.last_points["time"])[:KEPT])

    def hurried(self) -> tuple[Course, ...]:
        """The quickest ways of some searches, which lose none of the speed that a lattice does."""
        return self.searched(UNSEEN_RUSHER._replace(patience=0), HURRIED_SEARCHES)

    def decide(self, living: Array) -> Decision:
        """The coarse wary sweep settles most levels. After it, each hopeful one comes before the dearer wary one."""
        front = sure_front = None
        wary_steps, closed_until, gave_up = [*self.wary_steps[:1], None, *self.wary_steps[1:]], 0.0, 0
        for attempt, (hopeful, wary) in enumerate(zip_longest([None, *self.hopeful_steps], wary_steps)):
            if self.stop.is_set() or gave_up > 1:
                break
            if hopeful:
                bound = self.hopeful_sweep(hopeful, living)
                if bound.is_closed:
                    return Decision(Stealth.IMPOSSIBLE, bound.front, fineness=hopeful)
                front, closed_until, gave_up = (
                    bound.front,
                    max(bound.closed_until, closed_until),
                    gave_up + bound.gave_up,
                )
            if gave_up or closed_until > self.occupancy.world.horizon:
                continue
            if attempt == 1 and (courses := self.searched(UNSEEN_RUSHER._replace(lifeline=0.0), SEARCHES, living)):
                return Decision(Stealth.POSSIBLE, front, courses=courses)
            if wary:
                sweep = self.wary_sweep(wary, living)
                places, sure_front = sweep.route(), sweep.front()
                if places is not None:
                    return Decision(Stealth.POSSIBLE, sure_front, places)
        if gave_up or closed_until > self.occupancy.world.horizon:
            return Decision(Stealth.UNDECIDED, front, cause=Cause.LATE, closed_until=closed_until)
        cause = (
            Cause.NARROW
            if min(max(steps, default=0) for steps in (self.wary_steps, self.hopeful_steps)) > FINE
            else Cause.COARSE
        )
        return Decision(Stealth.UNDECIDED, front, cause=cause, closed_until=closed_until, sure_front=sure_front)

"""Deciding whether some of a level's enemies close the way, on ever finer lattices."""

import math
from collections.abc import Callable
from functools import cache, partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.tolerances import GRAZE
from planner.grid.occupancy import Occupancy
from planner.proof.answers import Front, Stealth
from planner.proof.course import Course, course_of
from planner.proof.hopeful import may_get_through
from planner.proof.wary import MOST_KEPT, WarySweep
from planner.search.batch import Stop
from planner.search.job import run_job
from planner.search.problem import problem_of
from planner.search.sampling import seeds_of
from planner.search.styles import STYLES, Style
from planner.sweep.lattice import Lattice, frame_of, hopeful_lattice, wary_lattice
from planner.sweep.shading import shading_of

# Places to a stride. A wary lattice loses the least speed when whole moves come out at just a stride, and a hopeful one
# gains the least when they come out just over.
WARY = tuple(math.sqrt(square) + GRAZE for square in (2, 5, 26, 82, 290))
HOPEFUL = tuple(0.999 * 2.0**power for power in range(-20, 5))
USUAL = 1.9  # any coarser serves only if nothing finer fits
MOST_MOVE_WORDS = 30_000_000  # of a lattice's table of moves
MOST_SWEPT = 250_000_000  # words, over all ticks: some seconds' work
SEARCHES, SAMPLES = 8, 5_000  # for the doorways and timings that are too narrow for a lattice
HURRIED_SEARCHES, KEPT = 64, 4
UNSEEN_RUSHER = STYLES["rusher"]._replace(fights=False)


class Decision(NamedTuple):
    stealth: Stealth
    front: Front | None
    places: Array | None = None  # of a wary sweep's route
    courses: tuple[Course, ...] = ()  # or else the searches'
    fineness: float = 0.0  # of the hopeful lattice that was closed


class Prover:
    def __init__(self, occupancy: Occupancy, stop: Stop) -> None:
        self.occupancy, self.stop, self.shading = occupancy, stop, shading_of(occupancy)
        self._wary: Callable[[float], Lattice] = cache(partial(wary_lattice, occupancy))
        self.hopeful_lattice: Callable[[float], Lattice] = cache(partial(hopeful_lattice, occupancy))
        level, ticks = occupancy.level, occupancy.world.poses.shape[1]
        least_ticks = min((occupancy.walks.shortest or 0) / (level.player.speed * level.grid.tick) + 2, ticks)
        self.wary_steps = self._that_fit(WARY, MOST_KEPT / least_ticks)
        self.hopeful_steps = self._that_fit(HOPEFUL, MOST_SWEPT / ticks)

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

    def hopeful_sweep(self, fineness: float, living: Array) -> tuple[bool, Front]:
        return may_get_through(self.occupancy, self.shading, self.hopeful_lattice(fineness), living, self.stop)

    def searched(self, style: Style, searches: int, living: Array | None = None) -> tuple[Course, ...]:
        problem = problem_of(self.occupancy, style)
        problem = problem if living is None else problem._replace(start=problem.start._replace(living=living))
        found = run_job(problem, 0, seeds_of(0, searches), SAMPLES, self.stop.flag).playthroughs
        return tuple(course_of(self.occupancy, found[index]) for index in np.argsort(found.last_points["time"])[:KEPT])

    def hurried(self) -> tuple[Course, ...]:
        """The quickest ways of some searches, which lose none of the speed that a lattice does."""
        return self.searched(UNSEEN_RUSHER._replace(patience=0), HURRIED_SEARCHES)

    def decide(self, living: Array) -> Decision:
        """The coarse wary sweep settles most levels. After it, each hopeful one comes before the dearer wary one."""
        front, wary_steps = None, [*self.wary_steps[:1], None, *self.wary_steps[1:]]
        for attempt, (hopeful, wary) in enumerate(zip_longest([None, *self.hopeful_steps], wary_steps)):
            if self.stop.is_set():
                break
            if hopeful:
                through, front = self.hopeful_sweep(hopeful, living)
                if not through:
                    return Decision(Stealth.IMPOSSIBLE, front, fineness=hopeful)
            if attempt == 1 and (courses := self.searched(UNSEEN_RUSHER._replace(lifeline=0.0), SEARCHES, living)):
                return Decision(Stealth.POSSIBLE, front, courses=courses)
            if wary and (places := (sweep := self.wary_sweep(wary, living)).route()) is not None:
                return Decision(Stealth.POSSIBLE, sweep.front(), places)
        return Decision(Stealth.UNDECIDED, front)

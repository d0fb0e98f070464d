"""Deciding whether some of a level's enemies close the way, on ever finer lattices."""

import math
from functools import cache, cached_property, partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.rules.world import opening_with
from stealthlab.engine.tolerances import GRAZE
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.answers import Cause, Front, Stealth
from stealthlab.planner.proof.course import Course, course_of
from stealthlab.planner.proof.cycles import is_trapped
from stealthlab.planner.proof.inner import MOST_KEPT, InnerFlood
from stealthlab.planner.proof.outer import Flood, Progress
from stealthlab.planner.reachability.lattice import Lattice, Lattices, frame_of, inner_lattice, outer_lattice
from stealthlab.planner.reachability.visibility import Visibility, most_ahead, visibility_of
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.search.job import run_job
from stealthlab.planner.search.problem import problem_of
from stealthlab.planner.search.sampling import seeds_of
from stealthlab.planner.styles import STYLES, Style, Wants

# Places to a stride. An inner lattice loses the least speed when whole moves come out at just a stride, and an outer
# one gains the least when they come out just over.
INNER = tuple(math.sqrt(square) + GRAZE for square in (2, 5, 26, 82, 290))
OUTER = tuple(0.999 * 2.0**power for power in range(-20, 5))
USUAL = 1.9  # any coarser serves only if nothing finer fits
FINE = 7.0  # a way that lattices this fine leave in doubt has only centimetres to spare
MOST_MOVE_WORDS = 30_000_000  # of a lattice's table of moves
MOST_AHEAD = 8_000_000  # words that all enemies may face at once, of which an outer flood keeps 64 bytes each
MOST_FLOODED = 250_000_000  # words, over all ticks: some seconds' work
LONGEST_WAIT = 1800.0  # s of play that are flooded at the most, past a horizon that the tool chose
FIRST_CHECK = 64  # ticks, at which a flood is first asked whether it is trapped; then at twice that, and so on
QUIET = 1.0  # s without new ground, besides the slowest lap, after which a flood looks trapped
SEARCHES, SAMPLES = 8, 5_000  # for the doorways and timings that are too narrow for a lattice
HURRIED_SEARCHES, KEPT = 64, 4
UNSEEN_RUSHER = STYLES["rusher"]._replace(wants=Wants(fights=False))


class Bound(NamedTuple):
    """What an outer flood has shown."""

    closed_until: float  # s before which nobody reaches the goal unseen; infinite if nobody does at all
    front: Front
    gave_up: bool = False  # it neither got through nor was shown never to
    disturbed: frozenset[int] = frozenset()  # enemies whom the player may have moved or taken down

    @property
    def is_closed(self) -> bool:
        return self.closed_until == math.inf


class Decision(NamedTuple):
    stealth: Stealth
    front: Front | None
    places: Array | None = None  # of an inner flood's route
    courses: tuple[Course, ...] = ()  # or else the searches'
    fineness: float = 0.0  # of the outer lattice that was closed
    cause: Cause | None = None  # of no decision
    closed_until: float = 0.0  # s
    sure_front: Front | None = None  # the finest inner flood's, if it did not get through
    runs: tuple[Playthrough, ...] = ()  # of a mission
    disturbed: frozenset[int] = frozenset()  # in the last outer flood


class Prover:
    def __init__(self, occupancy: Occupancy, stop: Stop) -> None:
        self.occupancy, self.stop = occupancy, stop
        self.everyone = np.ones(len(occupancy.level.enemies), bool)
        self._bounds: dict[tuple[float, bytes], Bound] = {}
        self.inner_lattice: Lattices = cache(partial(inner_lattice, occupancy))
        self.outer_lattice: Lattices = cache(partial(outer_lattice, occupancy))
        level, ticks = occupancy.level, occupancy.world.poses.shape[1]
        least_ticks = min((occupancy.walks.shortest or 0) / (level.player.speed * level.grid.tick) + 2, ticks)
        self.inner_steps = self._that_fit(INNER, MOST_KEPT / least_ticks)
        roomy = (step for step in OUTER if most_ahead(occupancy.world, frame_of(level, step)) <= MOST_AHEAD)
        self.outer_steps = self._that_fit(tuple(roomy), MOST_FLOODED / ticks)

    @cached_property
    def visibility(self) -> Visibility:
        return visibility_of(self.occupancy)

    def _that_fit(self, steps: tuple[float, ...], most_words: float) -> list[float]:
        sizes = (frame_of(self.occupancy.level, step).size for step in steps)
        fitting = [
            step
            for step, size in zip(steps, sizes, strict=True)
            if size <= min(most_words, MOST_MOVE_WORDS / (math.pi * (step + 2) ** 2))
        ]
        return [step for step in fitting if step > USUAL] or fitting[-1:]

    def inner_flood(self, fineness: float, living: Array, pads: tuple[float, ...] = (0.0,)) -> InnerFlood:
        return InnerFlood(self.occupancy, self.visibility, self.inner_lattice(fineness), living, self.stop, pads)

    def _most_ticks(self, lattice: Lattice) -> int:
        """Past a chosen horizon, a flood goes on for as long as a route could still be traced back."""
        level, ticks = self.occupancy.level, self.occupancy.world.poses.shape[1]
        later = min(int(LONGEST_WAIT / level.grid.tick) + 1, MOST_KEPT // lattice.frame.size)
        return ticks if level.grid.horizon else max(ticks, later)

    def inner_arrival(self) -> float | None:
        """Seconds that the coarsest inner flood takes to the goal, past a chosen horizon too."""
        if not self.inner_steps:
            return None
        lattice = self.inner_lattice(self.inner_steps[0])
        flood = Flood(self.occupancy, self.visibility, lattice, self.everyone, self.stop)
        flood.run_until(self._most_ticks(lattice))
        return flood.ticks * self.occupancy.world.tick if flood.progress == Progress.THROUGH else None

    def outer_flood(self, fineness: float, living: Array) -> Bound:
        """A stop leaves the way open."""
        if (key := (fineness, living.tobytes())) not in self._bounds:
            self._bounds = dict(list(self._bounds.items())[:1])  # the first is asked for again, and fronts are large
            self._bounds[key] = self._bound(self.outer_lattice(fineness), living)
        return self._bounds[key]

    def _bound(self, lattice: Lattice, living: Array) -> Bound:
        occupancy, tick, is_timed = self.occupancy, self.occupancy.world.tick, bool(self.occupancy.level.grid.horizon)
        flood, most = Flood(occupancy, self.visibility, lattice, living, self.stop), self._most_ticks(lattice)
        quiet, tried = (occupancy.patrols.schedules["lap"][living].max(initial=0) + QUIET) / tick, -1
        while flood.is_going and flood.ticks < most:
            flood.run_until(min(max(2 * flood.ticks, FIRST_CHECK), most))
            is_stuck = flood.ticks - flood.last_growth > quiet or flood.ticks == most
            if flood.is_going and not is_timed and is_stuck and flood.last_growth > tried:
                tried = flood.last_growth
                if is_trapped(occupancy, self.visibility, lattice, living, flood.ever, self.stop):
                    return Bound(math.inf, flood.front())
        if flood.progress == Progress.DIED_OUT or (is_timed and flood.is_going):
            return Bound(math.inf, flood.front())
        return Bound(max(flood.ticks - 1, 0) * tick, flood.front(), flood.progress == Progress.GOING)

    def searched(
        self, style: Style, searches: int, living: Array | None = None, samples: int = SAMPLES
    ) -> tuple[Course, ...]:
        return tuple(course_of(self.occupancy, run) for run in self.found(style, searches, living, samples))

    def found(
        self, style: Style, searches: int, living: Array | None = None, samples: int = SAMPLES
    ) -> list[Playthrough]:
        """The quickest few of some searches."""
        problem = problem_of(self.occupancy, style, self.inner_lattice)
        if living is not None:
            problem = problem._replace(start=problem.start._replace(row=opening_with(problem.world, living)))
        found = run_job(problem, 0, seeds_of(0, searches), samples, self.stop.flag).playthroughs
        return [found[index] for index in np.argsort(found.last_points["time"])[:KEPT]]

    def hurried(self) -> tuple[Course, ...]:
        """The quickest ways of some searches, which lose none of the speed that a lattice does."""
        return self.searched(UNSEEN_RUSHER.tuned(patience=0), HURRIED_SEARCHES)

    def rules_out(self, wants: Wants) -> bool:
        """Whether it is proven that a player who will not fight cannot finish."""
        return self.decide(self.everyone).stealth == Stealth.IMPOSSIBLE

    def decide(self, living: Array) -> Decision:
        """The coarse inner flood settles most levels. After it, each outer one comes before the dearer inner one."""
        front = sure_front = None
        inner_steps, closed_until, gave_up = [*self.inner_steps[:1], None, *self.inner_steps[1:]], 0.0, 0
        for attempt, (outer, inner) in enumerate(zip_longest([None, *self.outer_steps], inner_steps)):
            if self.stop.is_set() or gave_up > 1:
                break
            if outer:
                bound = self.outer_flood(outer, living)
                if bound.is_closed:
                    return Decision(Stealth.IMPOSSIBLE, bound.front, fineness=outer)
                front = bound.front
                closed_until = max(bound.closed_until, closed_until)
                gave_up += bound.gave_up
            if gave_up or closed_until > self.occupancy.world.horizon:
                continue
            if attempt == 1 and (courses := self.searched(UNSEEN_RUSHER.tuned(unseen_within=0.0), SEARCHES, living)):
                return Decision(Stealth.POSSIBLE, front, courses=courses)
            if inner:
                flood = self.inner_flood(inner, living)
                places, sure_front = flood.route(), flood.front()
                if places is not None:
                    return Decision(Stealth.POSSIBLE, sure_front, places)
        if gave_up or closed_until > self.occupancy.world.horizon:
            return Decision(Stealth.UNDECIDED, front, cause=Cause.LATE, closed_until=closed_until)
        cause = (
            Cause.NARROW
            if min(max(steps, default=0) for steps in (self.inner_steps, self.outer_steps)) > FINE
            else Cause.COARSE
        )
        return Decision(Stealth.UNDECIDED, front, cause=cause, closed_until=closed_until, sure_front=sure_front)

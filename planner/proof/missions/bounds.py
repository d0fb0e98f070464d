"""Running a mission's outer flood until it gets through, or shows that nobody does."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.tolerances import INSTANT
from stealthlab.planner.proof.cycles import (
    LEAST_BETWEEN_CHECKS,
    MOST_REPEATS,
    Cycle,
    blurred_lap,
    cycles_of,
    lead_in_of,
)
from stealthlab.planner.proof.missions.disturbances import Disturbances, Means, Unrest
from stealthlab.planner.proof.missions.layers import Layers
from stealthlab.planner.proof.missions.mission import Action
from stealthlab.planner.proof.missions.outer import LayeredFlood, Squares
from stealthlab.planner.proof.missions.senses import Eyes
from stealthlab.planner.proof.prover import LONGEST_WAIT, QUIET, Bound
from stealthlab.planner.reachability.visibility import Visibility, visibility_of
from stealthlab.planner.search.batch import Stop

MOST_WORK = 60_000_000  # words, over all layers and ticks of one bound: a second or two


class Bounding:
    """A fact that is not followed does not hold until some flood makes it. Then it is unknown, from the start.

    Likewise, an enemy keeps to its patrol until some flood may disturb it.
    """

    def __init__(
        self,
        squares: Squares,
        actions: list[Action],
        followed: int,
        buckets: int,
        living: Array,
        stop: Stop,
        disturbances: Disturbances,
        means: Means,
    ) -> None:
        self._disturbances, self._means, self._members = disturbances, means, living
        self._squares, self._followed, self._living, self._stop = squares, followed, living, stop
        self._layers = partial(Layers, squares.mission, actions, followed, buckets=buckets)
        self._occupancy, self._unrest, self._work = squares.mission.occupancy, Unrest(), 0
        self._longest = max(
            (action.ticks + action.lasts * bool(action.fact & followed) for action in actions), default=0
        )

    def _unrest_after(self, flood: LayeredFlood) -> Unrest:
        made, touching = flood.facts_made | self._unrest.unknown, self._squares.touching
        unrest = self._unrest._replace(unknown=made & ~self._followed)
        if self._means.clean or not self._occupancy.world.has_verbs:
            return unrest
        ground = flood.ever
        return self._disturbances.after(
            unrest, made, lambda shape: bool((touching(shape) & ground).any()), self._members, self._means
        )

    def _among(self, enemies: frozenset[int]) -> Array:
        return np.isin(np.arange(len(self._living)), list(enemies))

    def _may_go_on(self, flood: LayeredFlood) -> bool:
        is_stale = self._unrest_after(flood) != self._unrest
        return not (is_stale or flood.has_died_out or self._work + flood.work > MOST_WORK or self._stop.is_set())

    def _settled(
        self, living: Array, within: dict[int, Array], run: Callable[[LayeredFlood], bool]
    ) -> tuple[LayeredFlood, bool]:
        """A flood that has made no new fact and disturbed nobody new, and what `run` said of it."""
        self._members = living
        while True:
            steady = living & ~self._among(self._unrest.loose)
            eyes = Eyes(self._squares.mission, steady, self._among(self._unrest.turning), self._means)
            flood = LayeredFlood(self._squares, self._layers(self._unrest.unknown), steady, within, eyes)
            outcome = run(flood)
            self._work += flood.work
            if (unrest := self._unrest_after(flood)) == self._unrest:
                return flood, outcome
            self._unrest = unrest

    def _run(self, flood: LayeredFlood, until: int, quiet: float = math.inf) -> bool:
        """Whether it has shown the way closed, for as long as it ran."""
        while flood.arrival is None and flood.ticks < min(until, flood.last_growth + quiet) and self._may_go_on(flood):
            flood.run(min(until - flood.ticks, flood.ticks_at_once))
        return flood.arrival is None and (flood.has_died_out or flood.ticks >= until)

    def bound(self) -> Bound:
        occupancy, world = self._occupancy, self._occupancy.world
        if occupancy.level.grid.horizon:
            flood, is_closed = self._settled(self._living, {}, partial(self._run, until=world.poses.shape[1]))
        else:
            longest = max(int(LONGEST_WAIT / world.tick) + 1, world.poses.shape[1])
            quiet = (
                occupancy.patrols.schedules["lap"][self._living].max(initial=0) + QUIET
            ) / world.tick + self._longest
            flood, _ = self._settled(self._living, {}, partial(self._run, until=longest, quiet=quiet))
            is_closed = flood.arrival is None and (flood.has_died_out or self._is_trapped())
            if flood.arrival is None and not is_closed:
                self._work = 0
                flood, _ = self._settled(self._living, {}, partial(self._run, until=longest))
                is_closed = flood.arrival is None and flood.has_died_out
        if is_closed:
            return Bound(math.inf, flood.front())
        ticks = max(flood.ticks - 1, 0) if flood.arrival is None else flood.arrival
        return Bound(
            ticks * world.tick, flood.front(), flood.arrival is None, self._unrest.turning | self._unrest.loose
        )

    def _is_trapped(self) -> bool:
        """Each cycle is flooded until all layers repeat with it, within the ground that those before it have left."""
        known, within, size = self._unrest, dict[int, Array](), self._squares.frame.size
        steady = self._living & ~self._among(known.loose)
        for cycle in cycles_of(self._occupancy, steady, np.ones_like(self._living), MOST_WORK // size):
            flood, repeats = self._settled(cycle.members, within, partial(self._repeats, cycle=cycle))
            self._unrest = known
            if repeats and flood.arrival is None:
                return True
            if self._work > MOST_WORK or self._stop.is_set():
                break
            within = flood.ground() if repeats else within
        return False

    def _repeats(self, flood: LayeredFlood, cycle: Cycle) -> bool:
        """Whether the flood has then reached all that it ever will."""
        scenery, lead_in, period = self._squares.scenery, lead_in_of(self._occupancy, cycle), int(cycle.period)

        def run(ticks: int) -> None:
            until = flood.ticks + ticks
            while flood.ticks < until and self._may_go_on(flood):
                flood.run(min(until - flood.ticks, flood.ticks_at_once))

        run(lead_in)
        if is_blurred := period != cycle.period and self._may_go_on(flood):
            world, seen = blurred_lap(scenery.fullest, cycle, lead_in)

            def with_thicker_walls(opaque: int, low: bool) -> Visibility:
                layout, drift = scenery.screened_by(opaque, low), seen.blur["drift"].max() + INSTANT
                return visibility_of(layout, layout.regions.opaque.buffer(drift, join_style="mitre"))

            sight = flood.sight(cache(with_thicker_walls), seen.blur)
        laps = math.ceil(max([LEAST_BETWEEN_CHECKS, *(4 * ticks for ticks in flood.layers.bucket_ticks)]) / period)
        earlier, patience = set(), MOST_REPEATS * laps * (period + 2) + self._longest
        while self._may_go_on(flood) and flood.ticks < max(flood.last_growth, lead_in) + patience:
            if (digest := flood.digest()) in earlier:
                return True
            earlier.add(digest)
            flood.clock = 0  # which only makes a bucket longer
            for _ in range(laps if is_blurred else 0):
                flood.run_through(world, sight, 0, period)
                flood.run_through(world, sight, period, period + 1, is_optional=True)
            run(0 if is_blurred else laps * period)
        return flood.has_died_out

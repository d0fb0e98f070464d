"""Deciding whether some of a mission's enemies close the way: by searches, and then by ever finer floods."""

import contextlib
import math
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import islice, zip_longest

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.answers import Cause, Front, Stealth
from stealthlab.planner.proof.fronts import front_of
from stealthlab.planner.proof.missions.bounds import Bounding
from stealthlab.planner.proof.missions.disturbances import ANY_MEANS, Disturbances
from stealthlab.planner.proof.missions.inner import Chance, MissionFlood
from stealthlab.planner.proof.missions.layers import MOST_LAYERS, Layers
from stealthlab.planner.proof.missions.mission import Action, Mission, union_of
from stealthlab.planner.proof.missions.outer import Squares, TooLargeError
from stealthlab.planner.proof.missions.scenery import Scenery
from stealthlab.planner.proof.missions.ways import actions_of, is_unseen_at, played
from stealthlab.planner.proof.prover import FINE, SAMPLES, SEARCHES, UNSEEN_RUSHER, Bound, Decision, Prover
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.styles import STYLES

QUICK_SEARCHES, QUICK_SAMPLES = 3, 600  # and as many samples again for each 100 m of the mission
BUCKETS = 2  # of each timer, for each square to a stride
MOST_FOLLOWED = 8  # facts
MOST_INNER_WORK = 40_000_000  # words, on each lattice: about a second
LAPS_WAITED = 4
MOST_REFUSED = 8  # ways of an inner flood, which can misjudge a step off its lattice


class MissionProver(Prover):
    def __init__(self, occupancy: Occupancy, stop: Stop) -> None:
        super().__init__(occupancy, stop)
        self.mission = mission = Mission(occupancy)
        self.actions = mission.actions_for([*(fixture.when for fixture in mission.fixtures), *mission.enemies])
        self.means, self.disturbances = ANY_MEANS, Disturbances(mission)
        self._squares = cache(lambda fineness: Squares(mission, self.scenery, fineness))
        self._followed = cache(self._facts_to_follow)
        self._floods: dict[tuple[float, bytes], MissionFlood] = {}
        self._quick: dict[bytes, Decision | None] = {}

    @cached_property
    def scenery(self) -> Scenery:
        return Scenery(self.mission)

    def _facts_to_follow(self, buckets: int) -> int:
        """As many as there are layers for. Those that can lapse or do harm come first, and then those of the goal."""
        mission, followed = self.mission, 0
        harmful = union_of(
            [*(each.when.wanted for each in mission.fixtures), *(each.wanted for each in mission.enemies)]
        )
        harmful |= mission.timed | union_of(action.needs.unwanted for action in (mission.goal, *self.actions))
        facts = [action.fact for action in self.actions if action.fact]
        for fact in sorted(facts, key=lambda fact: (not fact & harmful, not fact & mission.goal.needs.wanted))[
            :MOST_FOLLOWED
        ]:
            if (
                len(Layers(mission, self.actions, followed | fact, union_of(facts) & ~followed & ~fact, buckets).all)
                <= MOST_LAYERS
            ):
                followed |= fact
        return followed

    def outer_flood(self, fineness: float, living: Array) -> Bound:
        if (key := (fineness, living.tobytes())) not in self._bounds:
            self._bounds = dict(list(self._bounds.items())[:1])
            self._bounds[key] = self._tightest(fineness, living)
        return self._bounds[key]

    def starts_unseen(self, living: Array) -> bool:
        return is_unseen_at(self.occupancy, self.mission.row_with(0, living), self.occupancy.level.player.start, 0, 0)

    def _tightest(self, fineness: float, living: Array) -> Bound:
        """One layer, with no fact followed, settles many missions."""
        squares, buckets, occupancy = self._squares(fineness), math.ceil(BUCKETS * fineness), self.occupancy
        frame, rest = squares.frame, (buckets, living, self.stop, self.disturbances, self.means)
        nowhere = front_of(
            frame, np.zeros((1, frame.size), np.uint64), occupancy.world.tick, np.zeros(frame.size, np.uint64)
        )
        if not self.starts_unseen(living):
            return Bound(math.inf, nowhere)
        bound = Bound(0.0, nowhere, True)
        with contextlib.suppress(TooLargeError):
            bound = Bounding(squares, self.actions, 0, *rest).bound()
            is_spent = bound.gave_up and bound.closed_until < occupancy.world.horizon  # more layers would do no better
            if not (bound.is_closed or is_spent) and (followed := self._followed(buckets)):
                layered = Bounding(squares, self.actions, followed, *rest).bound()
                bound = layered._replace(closed_until=max(layered.closed_until, bound.closed_until))
        return bound

    def flood(self, fineness: float, living: Array) -> MissionFlood:
        """The latest is kept, with what it has marked."""
        if (key := (fineness, living.tobytes())) not in self._floods:
            self._floods = {
                key: MissionFlood(self.mission, self.scenery, self.inner_lattice(fineness), living, self.stop)
            }
        return self._floods[key]

    def playthrough_of(self, flood: MissionFlood, last: Chance, lag: int, living: Array) -> Playthrough | None:
        ways = (played(self.occupancy, flood.stages(last, lag, straight), living) for straight in (True, False))
        return next(filter(None, ways), None)

    def itinerary_of(self, run: Playthrough) -> tuple[Action, ...]:
        """Its actions but for those on which nothing depends, and then the goal."""
        by_row = {action.row: action for action in self.actions}
        return (*(by_row[row] for row, *_ in actions_of(self.occupancy, run) if row in by_row), self.mission.goal)

    def flooded(
        self, fineness: float, living: Array, itinerary: Sequence[Action] = ()
    ) -> tuple[Playthrough, Front] | None:
        """With no itinerary, by the actions in any order."""
        flood, actions = self.flood(fineness, living), itinerary or (*self.actions, self.mission.goal)
        for last in islice(
            flood.ways(flood.start(), actions, bool(itinerary), 0, LAPS_WAITED, MOST_INNER_WORK), MOST_REFUSED
        ):
            if run := self.playthrough_of(flood, last, 0, living):
                return run, flood.front(last)
        return None

    def quickly_found(self, living: Array) -> Decision | None:
        """By a few searches, or else the coarsest inner flood. An outer one is far dearer on a large mission."""
        if (key := living.tobytes()) not in self._quick:
            samples = QUICK_SAMPLES + int(QUICK_SAMPLES * (self.occupancy.walks.shortest or 0) / 100)
            runs, front = self.found(STYLES["ghost"], QUICK_SEARCHES, living, samples), None
            if not runs and self.inner_steps and (way := self.flooded(self.inner_steps[0], living)):
                runs, front = [way[0]], way[1]
            self._quick[key] = Decision(Stealth.POSSIBLE, front, runs=tuple(runs)) if runs else None
        return self._quick[key]

    def decide(self, living: Array) -> Decision:
        if decision := self.quickly_found(living):
            return decision
        front, closed_until, gave_up = None, 0.0, False
        for attempt, (outer, inner) in enumerate(zip_longest(self.outer_steps, self.inner_steps)):
            if self.stop.is_set():
                break
            if outer and not (gave_up and attempt > 1):
                bound = self.outer_flood(outer, living)
                if bound.is_closed:
                    return Decision(Stealth.IMPOSSIBLE, bound.front, fineness=outer)
                front = bound.front if bound.front.reached.any() else front
                closed_until, gave_up = max(bound.closed_until, closed_until), bound.gave_up
            if closed_until > self.occupancy.world.horizon:
                continue
            if attempt and inner and (way := self.flooded(inner, living)):
                return Decision(Stealth.POSSIBLE, way[1], runs=way[:1])
            for style in (STYLES["ghost"], UNSEEN_RUSHER.tuned(patience=0)) if attempt == 0 else ():
                if runs := self.found(style, SEARCHES, living, SAMPLES):
                    return Decision(Stealth.POSSIBLE, None, runs=tuple(runs))
        return Decision(Stealth.UNDECIDED, front, cause=self._cause(closed_until, gave_up), closed_until=closed_until)

    def _cause(self, closed_until: float, gave_up: bool) -> Cause:
        if closed_until > self.occupancy.world.horizon:
            return Cause.LATE
        if min(max(steps, default=0) for steps in (self.inner_steps, self.outer_steps)) <= FINE:
            return Cause.COARSE
        is_exact = self._followed(math.ceil(BUCKETS * self.outer_steps[0])) == union_of(
            each.fact for each in self.actions
        )
        return Cause.NARROW if is_exact and not gave_up else Cause.STATES

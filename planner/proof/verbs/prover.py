"""Deciding whether a level with verbs can be done unseen by some means: by searches, and by ever finer floods."""

import copy
from functools import cache
from itertools import compress, zip_longest

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.rules.encounter import AVOID_FIGHTS, STAY_CLEAN, Fate
from stealthlab.engine.rules.game import start_of
from stealthlab.engine.rules.state import STATES_PER_STEP, new_history
from stealthlab.engine.rules.step import begin
from stealthlab.engine.rules.world import opening_with
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.answers import Cause, Stealth
from stealthlab.planner.proof.missions.disturbances import ANY_MEANS, CLEAN, Means
from stealthlab.planner.proof.missions.inner import Chance, MissionFlood
from stealthlab.planner.proof.missions.mission import Clauses
from stealthlab.planner.proof.missions.prover import QUICK_SAMPLES, QUICK_SEARCHES, MissionProver
from stealthlab.planner.proof.prover import FINE, SAMPLES, SEARCHES, Bound, Decision
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.styles import NO_LIMIT, STYLES, Style, Wants

LONG_SAMPLES = 25_000
FEW_LATTICES = 2  # the coarsest, which cost little


class VerbProver(MissionProver):
    """Of one rung. `by` gives those of the others, which share its lattices."""

    def __init__(self, occupancy: Occupancy, stop: Stop) -> None:
        super().__init__(occupancy, stop)
        mission, self._siblings = self.mission, {ANY_MEANS: self}
        lures = (item for item in occupancy.level.items if item.stones or item.noise)
        wanted = Clauses((mission.bits[item.name], 0) for item in lures)
        self._needed = self.actions
        self.actions = mission.actions_for([*(fixture.when for fixture in mission.fixtures), *mission.enemies, wanted])

    def by(self, means: Means) -> "VerbProver":
        if means not in self._siblings:
            other = self._siblings[means] = copy.copy(self._siblings[ANY_MEANS])
            other.means, other._bounds, other._quick, other._floods = means, {}, {}, {}
            other._followed = cache(other._facts_to_follow)
            if means.clean:
                other.actions = [action for action in self._needed if not self.occupancy.targets["noise"][action.row]]
        return self._siblings[means]

    def ghost(self, most_takedowns: int = NO_LIMIT, most_stones: int = NO_LIMIT) -> Style:
        """The style that searches by its means."""
        style = STYLES["phantom" if self.means.clean else "ghost"]
        takedowns, stones = most_takedowns * self.means.takedowns, most_stones * self.means.stones
        return style._replace(wants=style.wants._replace(most_takedowns=takedowns, most_stones=stones))

    def starts_unseen(self, living: Array) -> bool:
        world, options = self.occupancy.world, AVOID_FIGHTS | STAY_CLEAN * self.means.clean
        start = start_of(self.occupancy.level, world)._replace(row=opening_with(world, living))
        return begin(self.occupancy.game, new_history(world, 2 * STATES_PER_STEP), start, options) != Fate.REFUSED

    def _tightest(self, fineness: float, living: Array) -> Bound:
        """A fine lattice is for a narrow gap, and is too dear to follow the meters on for long."""
        has_meters = any(any(enemy.notice) for enemy in compress(self.occupancy.level.enemies, living))
        if fineness < FINE or not has_meters or self.means.clean or self.means.escapes_meters:
            return super()._tightest(fineness, living)
        bound = self.by(self.means._replace(escapes_meters=True))._tightest(fineness, living)
        if bound.is_closed or fineness > 2 * FINE:
            return bound
        return super()._tightest(fineness, living)._replace(gave_up=bound.gave_up)

    def playthrough_of(self, flood: MissionFlood, last: Chance, lag: int, living: Array) -> Playthrough | None:
        run = super().playthrough_of(flood, last, lag, living)
        return run if run and (run.is_clean or not self.means.clean) else None

    def quickly_found(self, living: Array) -> Decision | None:
        """By a few searches alone, since an inner flood knows no verb."""
        if (key := living.tobytes()) not in self._quick:
            samples = QUICK_SAMPLES + int(QUICK_SAMPLES * (self.occupancy.walks.shortest or 0) / 100)
            runs = self.found(self.ghost().tuned(unseen_within=0.0), QUICK_SEARCHES, living, samples)
            self._quick[key] = Decision(Stealth.POSSIBLE, None, runs=tuple(runs)) if runs else None
        return self._quick[key]

    def is_closed_by(self, lattices: int) -> bool:
        """By the floods on so many of the coarsest."""
        return any(self.outer_flood(fineness, self.everyone).is_closed for fineness in self.outer_steps[:lattices])

    def rules_out(self, wants: Wants) -> bool:
        prover = self.by(CLEAN if wants.clean else ANY_MEANS)
        return not prover.quickly_found(self.everyone) and prover.is_closed_by(1)

    def decide(self, living: Array) -> Decision:
        if decision := self.quickly_found(living):
            return decision
        front, closed_until, gave_up, disturbed = None, 0.0, False, frozenset[int]()
        steps = list(zip_longest(self.outer_steps, self.inner_steps[:FEW_LATTICES], (SAMPLES, LONG_SAMPLES)))
        for attempt, (outer, inner, samples) in enumerate(steps if living.all() else steps[:FEW_LATTICES]):
            if self.stop.is_set():
                break
            if outer and not ((gave_up and attempt >= FEW_LATTICES) or (disturbed and attempt > FEW_LATTICES)):
                bound = self.outer_flood(outer, living)
                if bound.is_closed:
                    return Decision(Stealth.IMPOSSIBLE, bound.front, fineness=outer)
                front, disturbed = bound.front if bound.front.reached.any() else front, bound.disturbed
                closed_until, gave_up = max(bound.closed_until, closed_until), bound.gave_up
            if closed_until > self.occupancy.world.horizon or (attempt and not living.all()):
                continue
            if samples and (runs := self.found(self.ghost(), SEARCHES, living, samples)):
                return Decision(Stealth.POSSIBLE, None, runs=tuple(runs))
            if inner and self.means.clean and living.all() and (way := self.flooded(inner, living)):
                return Decision(Stealth.POSSIBLE, way[1], runs=way[:1])
        cause = self._cause(closed_until, gave_up)
        is_plain = self.means.clean and not self.occupancy.level.rewards_sneaking  # so an inner flood knows all of it
        if (cause == Cause.NARROW and not is_plain) or (cause != Cause.LATE and disturbed):
            cause = Cause.VERBS
        return Decision(Stealth.UNDECIDED, front, cause=cause, closed_until=closed_until, disturbed=disturbed)

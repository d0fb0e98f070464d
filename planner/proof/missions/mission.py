"""A mission as the proof reads it. A set of facts or of fixtures is a whole number with a bit for each."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.outline import boundary_segments
from stealthlab.engine.geometry.shapes import barriers_of
from stealthlab.engine.level.facts import clauses_of, facts_of, named_facts
from stealthlab.engine.level.fields import Condition
from stealthlab.engine.level.model import polygon_of
from stealthlab.engine.rules.facts import FOR_GOOD
from stealthlab.engine.rules.fixtures import BARRIER, SOLID, changing_things
from stealthlab.engine.rules.targets import Place, Verb
from stealthlab.engine.tolerances import EYE_GAP
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.walks import CIRCUMSCRIBED

HAIR = 1e-5  # m by which shapes err in the player's favour, so that rounding closes no gap
GENEROUS = 1.02  # times a distance, since a buffer's arcs are chords, and it may smooth a line by a hundredth


def union_of(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def members_of(bits: int) -> list[int]:
    return [index for index in range(bits.bit_length()) if bits >> index & 1]


class Clauses(tuple[tuple[int, int], ...]):
    """A condition. Each clause has the facts of which one must hold, or else those of which one must not."""

    def may_hold(self, held: int, unknown: int = 0) -> bool:
        return all(wanted & (held | unknown) or unwanted & ~held for wanted, unwanted in self)

    def must_hold(self, held: int, unknown: int = 0) -> bool:
        return all(wanted & held or unwanted & ~(held | unknown) for wanted, unwanted in self)

    @property
    def wanted(self) -> int:
        return union_of(wanted for wanted, _ in self)

    @property
    def unwanted(self) -> int:
        return union_of(unwanted for _, unwanted in self)


class Fixture(NamedTuple):
    shape: BaseGeometry
    when: Clauses
    does: int


@dataclass(frozen=True, eq=False)
class Action:
    """Finishing, a use, or one way through a passage."""

    row: int  # of the targets
    name: str
    at: Place
    reach: float  # m
    needs: Clauses
    ticks: int
    fact: int = 0  # its bit
    lasts: int = 0  # ticks; 0 if for good
    door: BaseGeometry | None = None
    leads_to: Place | None = None


class Mission:
    def __init__(self, occupancy: Occupancy) -> None:
        level = occupancy.level
        self.occupancy, self.stride = occupancy, level.player.speed * level.grid.tick
        self.names = tuple(dict.fromkeys([*facts_of(level), *sorted(named_facts(level))]))
        self.bits = {name: 1 << index for index, name in enumerate(self.names)}
        things = zip(changing_things(level), occupancy.world.fixtures.table["does"].tolist(), strict=True)
        self.fixtures = [Fixture(polygon_of(thing), self._clauses(when), does) for (thing, when), does in things]
        self.enemies = [self._clauses(enemy.when) for enemy in level.enemies]
        self.goal = Action(0, "goal", level.goal.at, level.goal.radius, self._clauses(level.goal.needs), 0)
        self.actions = [self._action(row) for row in np.flatnonzero(occupancy.targets["ticks"]).tolist()]
        self.timed = union_of(action.fact for action in self.actions if action.lasts)
        self.fixtures_there, self.near, self._reach = cache(self._fixtures_there), cache(self._near), cache(self._round)

    @cached_property
    def barriers(self) -> BaseGeometry:
        return barriers_of(self.occupancy.level)

    def _clauses(self, condition: Condition) -> Clauses:
        def bits(clause: Iterable[tuple[str, bool]], negated: bool) -> int:
            return union_of(self.bits[fact] for fact, is_negated in clause if is_negated == negated)

        return Clauses((bits(clause, False), bits(clause, True)) for clause in clauses_of(condition))

    def _action(self, row: int) -> Action:
        level, target = self.occupancy.level, self.occupancy.targets[row]
        is_use, door = target["verb"] == Verb.USE, target["fixture"]
        thing = level.usables[target["subject"]] if is_use else level.passages[target["subject"]]
        at, reach, ticks = target[["x", "y"]].tolist(), float(target["reach"]), int(target["ticks"])
        common = row, thing.name, at, reach, self._clauses(thing.needs), ticks
        if not is_use:
            return Action(*common, leads_to=target[["to_x", "to_y"]].tolist())
        lasts = int(target["lasts"]) if target["lasts"] < FOR_GOOD else 0
        return Action(*common, self.bits[thing.name], lasts, self.fixtures[door].shape if door >= 0 else None)

    def actions_for(self, conditions: Iterable[Clauses]) -> list[Action]:
        """The passages, and each use on which they, the goal or these conditions may depend."""
        facts, before = union_of(each.wanted | each.unwanted for each in (self.goal.needs, *conditions)), -1
        while facts != before:
            before, actions = facts, [action for action in self.actions if action.leads_to or action.fact & facts]
            facts |= union_of(action.needs.wanted | action.needs.unwanted for action in actions)
        return actions

    def names_of(self, facts: int) -> tuple[str, ...]:
        return tuple(self.names[index] for index in members_of(facts))

    def _fixtures_there(self, does: int, held: int, unknown: int = 0) -> int:
        """Those that do something. In doubt, one hides the player, and is not in the way."""
        is_there = Clauses.must_hold if does == SOLID else Clauses.may_hold
        return sum(
            1 << i for i, each in enumerate(self.fixtures) if each.does & does and is_there(each.when, held, unknown)
        )

    def shapes_of(self, fixtures: int) -> list[BaseGeometry]:
        return [self.fixtures[index].shape for index in members_of(fixtures)]

    def row_with(self, held: int, living: Array) -> Array:
        """A state's row in which some facts hold for good, and only some enemies look."""
        world = self.occupancy.world
        row = world.opening.copy()
        row[: len(living)][~living] = 0
        row[world.facts.first_column + 1 + 2 * np.array(members_of(held), int)] = FOR_GOOD
        return row

    def _near(self, action: Action) -> int:
        """The fixtures that could come between the player and it."""
        thing = action.door or shapely.Point(action.at)
        return sum(1 << i for i, each in enumerate(self.fixtures) if each.shape.dwithin(thing, action.reach + EYE_GAP))

    def in_reach(self, action: Action, standing: int) -> BaseGeometry:
        """At least every point from which it is in reach, with these fixtures in the way."""
        return self._reach(action, standing & self.near(action))

    def _round(self, action: Action, standing: int) -> BaseGeometry:
        thing, gap = action.door or shapely.Point(action.at), EYE_GAP if action.ticks else HAIR
        around = thing.buffer(action.reach * CIRCUMSCRIBED, quad_segs=16)
        walls = around - self.occupancy.regions.floor
        if action.ticks and self.occupancy.world.has_verbs:  # the player reaches over a low wall
            walls = (around - shapely.box(0, 0, *self.occupancy.level.size)) | (around & self.barriers)
            standing &= sum(1 << index for index, each in enumerate(self.fixtures) if each.does & BARRIER)
        walls = shapely.union_all([walls, *self.shapes_of(standing)])
        clear = around - (walls - thing.buffer(gap))
        if action.door:  # the ring just outside it, since the door itself joins all that it touches
            parts = shapely.get_parts(clear - thing.buffer(gap * CIRCUMSCRIBED))
            return shapely.union_all(parts[shapely.dwithin(parts, thing, 2 * gap)])
        return clear - _shadows(action.at, (walls & around) - thing.buffer(gap), action.reach)


def _shadows(eye: Place, walls: BaseGeometry, metres: float) -> BaseGeometry:
    """What some walls hide from a point outside them, for at least so far."""
    ends = boundary_segments(walls).reshape(-1, 2, 2) - eye
    ends = ends[ends[:, 0, 0] * ends[:, 1, 1] < ends[:, 0, 1] * ends[:, 1, 0]]  # the sides that face it
    rays = ends / np.linalg.norm(ends, axis=2, keepdims=True)
    middles = rays.sum(axis=1, keepdims=True)
    far = 2 * metres * np.hstack([rays, middles / np.linalg.norm(middles, axis=2, keepdims=True)])
    return shapely.union_all(shapely.convex_hull(shapely.multipoints(np.hstack([ends, far]) + eye)))

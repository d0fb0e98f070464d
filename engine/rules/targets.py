"""What the player can act on. An action is a row of this table."""

import math
from enum import IntEnum

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.level.model import Door, Item, Level, polygon_of
from stealthlab.engine.rules.facts import NO_CONDITION, Numbering, ticks_in
from stealthlab.engine.tolerances import ARMS_REACH


class Verb(IntEnum):
    FINISH = 0
    HEAL = 1
    USE = 2
    PASS = 3


# The goal comes first, then the packs, items, doors and ways into passages.
TARGET = columns(
    verb="i4",
    subject="i4",  # the pack, the passage, or the fact of what is used
    x="f8", y="f8", reach="f8",  # m
    needs="i4",  # a condition
    fixture="i4",  # for a door, which is reached at its nearest point; or else -1
    ticks="i8",  # that it takes
    lasts="i8",  # ticks
    amount="f8",  # of health or rounds that it gives
    to_x="f8", to_y="f8",  # m: where a passage leads, or where an item makes its noise
    noise="f8",  # m
    stones="i8",  # that it gives
)  # fmt: skip
NO_ACTION, FINISH, FIRST_PACK = -1, 0, 1
FIRST_TAKEDOWN, FIRST_THROW = 2**20, 2**30  # the actions of `verbs.py`
Place = tuple[float, float]


def targets_of(level: Level) -> Array:
    numbering, tick, reach = Numbering(level), level.grid.tick, level.player.radius + ARMS_REACH
    goal = (Verb.FINISH, 0, *level.goal.at, level.goal.radius, numbering.condition(level.goal.needs))
    rows: list[tuple[float, ...]] = [(*goal, -1, 0, 0, 0, 0, 0, 0, 0)]
    for index, pack in enumerate(level.health_packs):
        rows.append((Verb.HEAL, index, *pack.at, reach, NO_CONDITION, -1, 0, 0, pack.heal or math.inf, 0, 0, 0, 0))
    for index, thing in enumerate(level.usables):
        if isinstance(thing, Item):
            noise = (*thing.noise.at, thing.noise.radius) if thing.noise else (0, 0, 0)
            at, door, effects = thing.at, -1, (thing.ammo, *noise, thing.stones)
        else:
            at, door, effects = middle_of(thing), index - len(level.items), (0, 0, 0, 0, 0)
        times = ticks_in(thing.time, tick), ticks_in(thing.lasts, tick)
        rows.append((Verb.USE, index, *at, reach, numbering.condition(thing.needs), door, *times, *effects))
    for index, passage in enumerate(level.passages):
        rest = reach, numbering.condition(passage.needs), -1, ticks_in(passage.time, tick), 0, 0
        for way_in, way_out in (passage.ends, passage.ends[::-1])[: 1 if passage.one_way else 2]:
            rows.append((Verb.PASS, index, *way_in, *rest, *way_out, 0, 0))
    return np.array(rows, TARGET)


def middle_of(door: Door) -> Place:
    middle = polygon_of(door).representative_point()
    return middle.x, middle.y

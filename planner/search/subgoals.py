"""Where a guide may go besides the goal: to each pack, and to *intercepts*, at which an enemy can be met."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.rules.combat import duels
from stealthlab.engine.rules.state import pose_of
from stealthlab.engine.rules.step import FIRST_PACK, NO_ACTION
from stealthlab.engine.rules.vision import sees
from stealthlab.engine.rules.world import World
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.walks import fields_to
from stealthlab.planner.memory import require_memory
from stealthlab.planner.styles import Style

SUBGOAL = columns(
    waypoint="i4",
    enemy="i4",  # -1 at a pack
    action="i4",  # to do there
    damage="f8",  # that killing the enemy alone costs
)
INTERCEPTS_IN_ALL, MOST_INTERCEPTS_EACH = 200, 6  # for enemies; each gets at least one
TICKS_TRIED = 48  # for each enemy
LEAST_APART = 2.0  # m, between one enemy's intercepts
FIELD_BYTES = 8  # for each subgoal and waypoint


class Subgoals(NamedTuple):
    table: Array  # SUBGOAL
    distance: Array  # (subgoals, waypoints) m to walk to the subgoal
    toward: Array  # (subgoals, waypoints) the next waypoint on the way
    killable: int  # enemies that can be met and killed


def subgoals_of(occupancy: Occupancy, style: Style) -> Subgoals:
    waypoints, hunts = occupancy.walks.waypoints, style.wants.kill_worth > 0
    reachable = (
        np.flatnonzero(np.isfinite(waypoints["from_start"])) if hunts or style.wants.wary_below else np.empty(0, int)
    )
    x, y = waypoints["x"][reachable], waypoints["y"][reachable]
    rows = _intercepts_of_enemies(occupancy, reachable, x, y) if hunts else []
    killable = len({enemy for _, enemy, *_ in rows})
    for index, pack in enumerate(occupancy.level.health_packs if len(reachable) else ()):
        rows.append((reachable[np.hypot(x - pack.at[0], y - pack.at[1]).argmin()], -1, FIRST_PACK + index, 0.0))
    what = "the ways to all enemies and packs"
    require_memory(len(rows) * len(waypoints) * FIELD_BYTES, what, ("enemies",), "choose another style")
    subgoals = np.array(rows, SUBGOAL)
    return Subgoals(subgoals, *fields_to(occupancy.walks, subgoals["waypoint"]), killable)


def _intercepts_of_enemies(
    occupancy: Occupancy, reachable: Array, x: Array, y: Array
) -> list[tuple[int, int, int, float]]:
    level, duel = occupancy.level, duels(occupancy.level)
    # By the golden ratio, so that no patrol's lap keeps step with them.
    ticks = (np.arange(1, TICKS_TRIED + 1) * (5**0.5 - 1) / 2 % 1 * occupancy.world.poses.shape[1]).astype(np.int64)
    found = np.empty(min(max(INTERCEPTS_IN_ALL // max(len(level.enemies), 1), 1), MOST_INTERCEPTS_EACH), np.int64)
    rows = []
    for enemy in np.flatnonzero(duel.winnable).tolist():
        count = _find_intercepts(occupancy.world, enemy, ticks, x, y, found)
        rows += [(waypoint, enemy, NO_ACTION, duel.damage[enemy]) for waypoint in reachable[found[:count]].tolist()]
    return rows


@kernel
def _find_intercepts(world: World, enemy: int, ticks: Array, x: Array, y: Array, found: Array) -> int:
    """At each tick, the nearest point that the enemy sees, until `found` is full. Returns how many there are."""
    count = 0
    for tick in ticks:
        pose, best, least = pose_of(world, world.opening, enemy, tick), -1, np.inf
        for point in range(len(x) if count < len(found) else 0):
            distance = length(x[point] - pose.x, y[point] - pose.y)
            if distance < least and sees(world, world.opening, enemy, tick, x[point], y[point], x[point], y[point]):
                best, least = point, distance
        for other in found[:count]:
            if best >= 0 and length(x[other] - x[best], y[other] - y[best]) < LEAST_APART:
                best = -1
        if best >= 0:
            found[count] = best
            count += 1
    return count

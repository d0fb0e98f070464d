"""Where a guide may go besides the goal: to each pack, and to *intercepts*, at which an enemy can be met."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.rules.combat import duels
from stealthlab.engine.rules.targets import FIRST_PACK, NO_ACTION
from stealthlab.planner.grid.intercepts import MOST_INTERCEPTS, intercepts_of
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
INTERCEPTS_IN_ALL = 200  # each enemy gets at least one
FIELD_BYTES = 8  # for each subgoal and waypoint


class Subgoals(NamedTuple):
    table: Array  # SUBGOAL
    distance: Array  # (subgoals, waypoints) m to walk to the subgoal
    toward: Array  # (subgoals, waypoints) the next waypoint on the way
    waypoints: Array  # the table's, on their own
    killable: int  # enemies that can be met and killed
    takeable: int  # enemies that can be taken down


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
    fields, takeable = fields_to(occupancy.walks, subgoals["waypoint"]), int(occupancy.world.enemies["takedown"].sum())
    return Subgoals(subgoals, *fields, subgoals["waypoint"].astype(np.int64), killable, takeable)


def _intercepts_of_enemies(
    occupancy: Occupancy, reachable: Array, x: Array, y: Array
) -> list[tuple[int, int, int, float]]:
    level, duel = occupancy.level, duels(occupancy.level)
    most, rows = min(max(INTERCEPTS_IN_ALL // max(len(level.enemies), 1), 1), MOST_INTERCEPTS), []
    for enemy in np.flatnonzero(duel.winnable).tolist():
        found = reachable[intercepts_of(occupancy.world, enemy, x, y, most)]
        rows += [(waypoint, enemy, NO_ACTION, duel.damage[enemy]) for waypoint in found.tolist()]
    return rows

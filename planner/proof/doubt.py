"""Where an undecided proof is in doubt: the place at which the best hope of a way leaves the ground that is sure."""

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.planner.grid.exposure import watchers_of
from stealthlab.planner.grid.links import field_from
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.answers import Doubt, Front
from stealthlab.planner.proof.prover import Decision

OFF_THE_FRONT = 50  # times its length that a step counts for where not even the outer flood goes
WATCHED_WITHIN = 0.5  # m of the place


def doubt_of(occupancy: Occupancy, decision: Decision) -> Doubt:
    assert decision.cause
    walks, outer, sure = occupancy.walks, decision.front, decision.sure_front or decision.front
    if not (outer and sure and sure.reached.any() and walks.shortest):
        return Doubt(decision.cause, closed_until=decision.closed_until)
    points = np.column_stack([walks.waypoints["x"], walks.waypoints["y"]])
    table = walks.links.table.copy()
    table["length"] *= np.where(_holds_near(outer, points, walks.spacing / 2), 1, OFF_THE_FRONT)[table["to"]]
    distance, toward = field_from(walks.links._replace(table=table), np.flatnonzero(walks.waypoints["to_goal"] == 0))
    is_sure = _holds_near(sure, points, 0.0)
    last = int(np.where(is_sure, distance, np.inf).argmin())
    places = sure.corner + (np.argwhere(sure.ever())[:, ::-1] + 0.5) * sure.cell
    beyond = points[toward[last] if toward[last] >= 0 else last]
    x, y = places[np.hypot(*(places - (points[last] + beyond) / 2).T).argmin()].tolist()
    return Doubt(decision.cause, (x, y), watchers_of(occupancy, x, y, WATCHED_WITHIN), decision.closed_until)


def _holds_near(front: Front, points: Array, metres: float) -> Array:
    """Whether the front ever holds a square within so much of each point, along either axis."""
    sums = np.pad(front.ever().cumsum(axis=0, dtype=np.int32).cumsum(axis=1), ((1, 0), (1, 0)))
    (left, top), (right, bottom) = (
        np.clip((points - front.corner + side * metres) // front.cell + (side > 0), 0, np.array(sums.shape[::-1]) - 1)
        .astype(int)
        .T
        for side in (-1, 1)
    )
    return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] > 0)

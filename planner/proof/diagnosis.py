"""Why no way was found: who closes it, or else where the proof is in doubt."""

from collections.abc import Callable

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.planner.grid.exposure import watchers_of
from stealthlab.planner.grid.links import field_from
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.answers import Doubt, Front, Stealth, unpacked
from stealthlab.planner.proof.prover import Decision, Prover

LOOKS = 8  # at each enemy over the horizon, for where it goes
OFF_THE_FRONT = 50  # times its length that a step counts for where not even the outer flood goes
WATCHED_WITHIN = 0.5  # m of the place


def blockers_of(prover: Prover, fineness: float, front: Front) -> tuple[int, ...]:
    """Enemies who close the way by themselves, with none to spare. This outer flood has stopped at `front`."""
    enemies, suspects = np.arange(len(prover.occupancy.level.enemies)), _likeliest_first(prover, fineness, front)

    def closes(some: list[int]) -> bool:
        return prover.outer_flood(fineness, np.isin(enemies, some)).is_closed

    if closes([]):
        return ()
    count = 1  # a flood that gets through ends early, so small sets are cheap to try
    while count < len(suspects) and not closes(suspects[:count]):
        count *= 2
    blockers = _least_closing([], suspects[:count], closes, False)
    if not (prover.occupancy.level.grid.horizon or closes(blockers)):  # more enemies can be harder to prove with
        blockers = suspects[:count]
    for enemy in list(blockers):  # a finer lattice may show that the rest do without it
        rest = [other for other in blockers if other != enemy]
        if prover.decide(np.isin(enemies, rest)).stealth == Stealth.IMPOSSIBLE:
            blockers = rest
    return tuple(sorted(blockers))


def _likeliest_first(prover: Prover, fineness: float, front: Front) -> list[int]:
    """By how much floor round each enemy the front stopped short of, among those that it came near."""
    world, reached, (left, top) = prover.occupancy.world, front.ever(), front.corner
    open_floor = unpacked(prover.outer_lattice(fineness).allowed[:, 0].reshape(front.frames.shape[1:]).copy())
    scores = []
    for poses, reach in zip(world.poses, world.enemies["reach"] / front.cell + 2, strict=True):
        score = 0
        for pose in poses[:: max(len(poses) // LOOKS, 1)]:
            column, row = (pose["x"] - left) / front.cell, (pose["y"] - top) / front.cell
            near = tuple(
                slice(max(int(middle - reach), 0), max(int(middle + reach) + 1, 0)) for middle in (row, column)
            )
            score += int((open_floor[near] & ~reached[near]).sum()) * bool(reached[near].any())
        scores.append(-score)
    return np.argsort(scores, kind="stable").tolist()


def _least_closing(kept: list[int], doubtful: list[int], closes: Callable[[list[int]], bool], grew: bool) -> list[int]:
    """A part of `doubtful` that closes the way with `kept`, with none to spare, as in Junker's QuickXplain."""
    if grew and closes(kept):
        return []
    if len(doubtful) <= 1:
        return doubtful
    first, second = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
    of_second = _least_closing(kept + first, second, closes, True)
    return _least_closing(kept + of_second, first, closes, bool(of_second)) + of_second


def doubt_of(occupancy: Occupancy, decision: Decision) -> Doubt:
    """The place at which the best hope of a way leaves the ground that is sure."""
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

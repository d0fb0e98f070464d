"""Pulling a stretch of a way taut, into legs that each take whole ticks at full speed.

From where it stands, the player aims at the furthest point of the stretch that is in a straight line, and walks until a
further one is. So it turns on the first tick past each corner, and no time is lost to rounding but on the last leg.
"""

from engine.arrays import Array, Row
from engine.compiled import inlined, outlined
from engine.geometry.segments import length
from planner.grid.floor import can_walk
from planner.search.edges import end_of_link, first_tick_from, ticks_to_walk
from planner.search.problem import GOAL, Problem

LOOK_PAST = 0.3  # m along the stretch, beyond the furthest point in line, that must come into line for a turn


@inlined
def _between(a: Row, b: Row, share: float) -> tuple[float, float]:
    return (b.x, b.y) if share >= 1 else (a.x + share * (b.x - a.x), a.y + share * (b.y - a.y))


@inlined
def _set(problem: Problem, leg: Row, x: float, y: float, to: tuple[float, float]) -> None:
    leg.x, leg.y, leg.pack = to[0], to[1], -1
    leg.ticks = first_tick_from(0.0, ticks_to_walk(problem, length(to[0] - x, to[1] - y)))


@inlined
def _turning_point(
    problem: Problem, x: float, y: float, aim: tuple[float, float], beyond: tuple[float, float]
) -> tuple[float, float]:
    """On the way to `aim`, the place at the first tick from which `beyond` is in line; failing that, `aim` itself."""
    walk, turn = ticks_to_walk(problem, length(aim[0] - x, aim[1] - y)), aim
    blind, sighted = 0, int(walk) + 1
    while sighted - blind > 1:
        tick = (blind + sighted) // 2
        place = x + tick / walk * (aim[0] - x), y + tick / walk * (aim[1] - y)
        if can_walk(problem.floor, place[0], place[1], beyond[0], beyond[1]):
            sighted, turn = tick, place
        else:
            blind = tick
    return turn


@outlined
def pull_taut(problem: Problem, x: float, y: float, stretch: Array, to_goal: bool, legs: Array) -> int:
    """Fill `legs` with a way from (x, y) to the end of a stretch that begins there.

    Returns how many, or -1 if there is no room. If the stretch ends in the goal, any point of the goal will do.
    """
    floor, last = problem.floor, len(stretch) - 1
    count, at, share = 0, 0, 0.0  # the point `share` of the way from stop `at` to the next is in line
    while count < len(legs):
        if count == 0 and at < last and can_walk(floor, x, y, stretch[last].x, stretch[last].y):
            at = last
        while at < last and can_walk(floor, x, y, stretch[at + 1].x, stretch[at + 1].y):
            at, share = at + 1, 0.0
        if at == last:
            end = stretch[last].x, stretch[last].y
            if to_goal and stretch[last].pack < 0:
                rim_x, rim_y, _ = end_of_link(problem, GOAL, x, y)
                end = (rim_x, rim_y) if can_walk(floor, x, y, rim_x, rim_y) else end
            _set(problem, legs[count], x, y, end)
            legs[count].pack = stretch[last].pack
            return count + (end[0] != x or end[1] != y or stretch[last].pack >= 0)
        a, b, out_of_line = stretch[at], stretch[at + 1], 1.0
        for _ in range(problem.style.tidiness):
            middle = (share + out_of_line) / 2
            if can_walk(floor, x, y, *_between(a, b, middle)):
                share = middle
            else:
                out_of_line = middle
        aim, share = _between(a, b, share), min(out_of_line + LOOK_PAST / length(b.x - a.x, b.y - a.y), 1.0)
        turn = _turning_point(problem, x, y, aim, _between(a, b, share))
        _set(problem, legs[count], x, y, turn)
        count += turn[0] != x or turn[1] != y
        x, y = turn
        if share >= 1:
            at, share = at + 1, 0.0
    return -1

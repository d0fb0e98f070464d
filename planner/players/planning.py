"""Deciding where to go in the next few seconds. This code is given a belief and a floor plan, and never the world.

It is a best-first search over the waypoints, with a bit for each step of time, so that one operation tries every moment
of leaving. It ends at the first place that is far enough along the route and safe to stay at. Failing that it takes the
best shelter that it found, and the player waits there. A link is run, or else sneaked, and to wait is to sneak.
"""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, Whole, columns, truth, whole
from stealthlab.engine.geometry.segments import length, offset_from
from stealthlab.engine.jit.intrinsics import lesser, trailing_zeros
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.rules.fixtures import COVER, OPAQUE, SHELTER
from stealthlab.engine.rules.vision import is_clear
from stealthlab.engine.tolerances import TAKEDOWN_REACH, TINY
from stealthlab.planner.grid.floor_plan import WELL_COVERED, FloorPlan
from stealthlab.planner.grid.routing import OPEN, Route, is_walkable, meets_any
from stealthlab.planner.players.belief import COS, COS_HALF, HALF, SIN, SIN_HALF, STEPS, Belief, Knowledge, X, Y

NONE, ONE = np.uint64(0), np.uint64(1)
BITS = ONE << np.arange(STEPS, dtype=np.uint64)
LANES, ZERO = 8, np.float32(0)
HALF_BITS, LANE_NUMBERS = BITS[:HALF].astype(np.uint32), np.arange(HALF, dtype=np.float32)
MOST_EXPANSIONS = 700
MOST_DETOUR = 9.0  # m by which a plan may add to the way that is left
GREED = 1.25  # above 1, the search keeps to the route while that is safe
STAY = 1.5  # of cost, by which another shelter must be better than the one that the player is in
DOUBT, DOUBT_TIME = 2.5, 3.0  # times its margin, and the seconds ahead by which that is reached
BARE = 0.05  # m inside a cone that is no bar to getting out of it
ZIGZAG, SMOOTHING = 0.51, 0.6  # m off a straight line that is only due to the waypoints, and the share of it taken out
WAITING_ROOM = 2.5  # m beyond its reach, at which a player waits for an enemy whose patrol it does not know
SIDESTEP = 1.5  # m that such an enemy may move, without uncovering a shelter
EXPOSED = 1e6  # the cost of waiting outside shelter, for a player who still minds
GRIP = 0.6 * TAKEDOWN_REACH  # m beyond its radius from which a player means to take a victim
POUNCE = 0.8  # s of the last leg to a victim

VISIT = columns(
    safe="u8",  # the steps at which the player believes that it is safe there
    upright="u8",  # those at which it is even if it runs
    reach="u8",  # those at which it can be there
    expanded="u8",  # those of which its neighbours have been told
    first="u8",  # the step at which it can come straight from where it stands, if any
    sneaks_first="?",
    sheltered="?",  # no enemy that it knows of is likely to look there
    stamp="i8",  # of the plan that these are for
)
QUEUED = columns(priority="f4", place="i4")
STOP = columns(
    x="f8", y="f8", arrive="f8", leave="f8", place="i4", free="?", sheltered="?", sneaks="?"
)  # s; free if it is safe at any time; sneaks on the way there
OUTLOOK = columns(
    steps="i8",  # of lookahead
    margin="f8",  # m; under 0 for a player who takes a chance
    lag="i8",  # steps by which a cone may be early or late; likewise
    lacking="f8",  # steps by which those two fall short of what it would like
    grace="i8",  # the first steps, which have no margins, to get out of them
    doubts="?",  # it keeps further from those whose laps it does not know, and out of reach of those it studies
    dwell="i8",  # steps for which it must be safe at the end of the route
    needs_shelter="?",
    effort="i8",  # expansions after which it settles for a shelter
    stamp="i8",
    visited="i8",
    stops="i8",  # of the plan
    is_a_wait="?",  # the plan only leads to a place to wait
    sneak_length="f8",  # m that it sneaks in a step; 0 if it never does
    stalks="?",  # the route leads to a victim, so its end is no place to stop
    victim="i8",  # among the expected
    chances="u8",  # the steps at which it would take the victim down
    pounce="i8",  # the step at which the plan ends within a pounce of the victim, or -1
)


@by_reference
class Planner(NamedTuple):
    outlook: Array  # (1,) OUTLOOK
    visits: Array  # (places,) VISIT
    visited: Array  # the places with the present stamp
    heap: Array  # QUEUED
    stops: Array  # STOP, the last first


def new_planner(places: int) -> Planner:
    heap, stops = np.empty(32 * MOST_EXPANSIONS, QUEUED), np.zeros(STEPS + 2, STOP)
    return Planner(np.zeros(1, OUTLOOK), np.zeros(places, VISIT), np.empty(places, np.int32), heap, stops)


@inlined
def steps_before(count: int) -> np.uint64:
    return ~NONE if count >= STEPS else (ONE << np.uint64(max(count, 0))) - ONE


@inlined
def count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - ONE, count + 1
    return count


@inlined
def _doubt(expected: Row, margin: float, doubts: bool) -> float:
    """Metres more margin that a player keeps in the end, from where it only guesses that an enemy will be."""
    return DOUBT * max(margin, 0.0) * (doubts and expected.knowledge != Knowledge.LAP)


@inlined
def _is_covered(plan: FloorPlan, belief: Belief, place: Row) -> bool:
    if place.covered or not len(belief.blinds):
        return place.covered
    for aside in (-WELL_COVERED, WELL_COVERED):
        x, y = place.x + aside, place.y + aside
        if not meets_any(plan, belief.blinds, whole(COVER), x, y, x, y, 0.0):
            return False
    return True


@inlined
def _in_cone(
    plan: FloorPlan, belief: Belief, index: int, steps: int, place: Row, margin: float, doubts: bool, is_low: bool
) -> np.uint64:
    """The steps at which a place is in an enemy's cone or circle, walls aside."""
    expected, forecast = belief.expected[index], belief.forecast[index]
    x, y, beam, bits = np.float32(place.x), np.float32(place.y), np.float32(plan.step_length + min(margin, 0)), NONE
    sight, near = (
        np.float32(-1e9 if _is_covered(plan, belief, place) else expected.sneak_range if is_low else expected.range),
        np.float32(max(expected.radius + 1.6 * margin, 0) ** 2),
    )
    growth = np.float32(_doubt(expected, margin, doubts) / DOUBT_TIME * plan.step_time)
    least, most = np.float32(margin), np.float32(margin + _doubt(expected, margin, doubts))
    all_round = doubts and expected.knowledge == Knowledge.STUDYING
    for first in range(0, steps, HALF):  # in whole groups of lanes, so that it is done with vector instructions
        half, part = np.uint32(0), forecast[first // HALF]
        for lane in range(np.uint64(min(steps - first + LANES - 1, HALF) & -LANES)):
            edge = lesser(least + growth * (np.float32(first) + LANE_NUMBERS[lane]), most)
            dx, dy, cos, sin = x - part[X + lane], y - part[Y + lane], part[COS + lane], part[SIN + lane]
            along, across, squared = dx * cos + dy * sin, abs(dx * sin - dy * cos), dx * dx + dy * dy
            cos_half, far = part[COS_HALF + lane], (sight + edge) * abs(sight + edge)
            inside = (across * cos_half - along * part[SIN_HALF + lane] <= edge) & (
                (along >= -edge) | (cos_half < ZERO)
            )
            inside |= (
                ((across <= beam) & (along >= ZERO)) | (cos_half <= np.float32(-1)) | all_round
            )  # no link may hop a beam
            half = np.uint32(
                half | np.uint32(HALF_BITS[lane] * np.uint32((inside & (squared < far)) | (squared < near)))
            )
        bits |= np.uint64(half) << np.uint64(first)
    return bits & steps_before(steps)


@inlined
def foreseen(belief: Belief, index: int, step: int) -> tuple[float, float, float, float, float]:
    """An expected enemy's place at a step, the cosine and sine of its facing, and the cosine of half its cone."""
    part, lane = belief.forecast[index, step // HALF], np.uint64(step % HALF)
    return part[X + lane], part[Y + lane], part[COS + lane], part[SIN + lane], part[COS_HALF + lane]


@outlined
def _in_earshot(belief: Belief, index: int, steps: int, place: Row, metres: float) -> np.uint64:
    bits = NONE
    for step in range(steps):
        x, y, _, _, _ = foreseen(belief, index, step)
        bits |= BITS[step] if (place.x - x) ** 2 + (place.y - y) ** 2 < metres**2 else NONE
    return bits


@inlined
def _is_clear(plan: FloorPlan, belief: Belief, ax: float, ay: float, bx: float, by: float, is_low: bool) -> bool:
    hides = whole(SHELTER if is_low else OPAQUE)
    is_blind = len(belief.blinds) > 0 and meets_any(plan, belief.blinds, hides, ax, ay, bx, by, 0.0)
    is_blind = is_blind or (is_low and len(belief.low.segments) > 0 and not is_clear(belief.low, ax, ay, bx, by))
    return not is_blind and is_clear(plan.opaque, ax, ay, bx, by)


@outlined
def _danger_near(
    plan: FloorPlan, belief: Belief, index: int, steps: int, at: int, margin: float, doubts: bool, is_low: bool
) -> np.uint64:
    expected, place = belief.expected[index], plan.places[at]
    danger = _in_cone(plan, belief, index, steps, place, margin, doubts, is_low)
    for eye in belief.eyes[index, : expected.eyes if danger else 0]:
        if danger & eye.steps:
            dx, dy = place.x - eye.x, place.y - eye.y
            aside = max(min(margin, plan.radius), 0.0) / (length(dx, dy) + TINY)  # from the edge of a shadow too
            if not (
                _is_clear(plan, belief, eye.x, eye.y, place.x - dy * aside, place.y + dx * aside, is_low)
                or (aside and _is_clear(plan, belief, eye.x, eye.y, place.x + dy * aside, place.y - dx * aside, is_low))
            ):
                danger &= ~eye.steps
    if expected.hearing and not is_low:
        danger |= _in_earshot(belief, index, steps, place, max(expected.hearing + margin, 0.0))
    return danger


@inlined
def danger_from(
    plan: FloorPlan, belief: Belief, index: int, steps: int, at: int, margin: float, doubts: bool, is_low: bool
) -> np.uint64:
    """The steps at which one of the expected enemies may sense a player at a waypoint, who sneaks if `is_low`."""
    expected, place = belief.expected[index], plan.places[at]
    out_x = max(expected.left - place.x, place.x - expected.right, 0.0)
    out_y = max(expected.top - place.y, place.y - expected.bottom, 0.0)
    if length(out_x, out_y) > expected.reach + margin + _doubt(expected, margin, doubts):
        return NONE
    return _danger_near(plan, belief, index, steps, at, margin, doubts, is_low)


@inlined
def _is_out_of_the_way(plan: FloorPlan, belief: Belief, index: int, place: Row) -> bool:
    """Of an enemy that might do anything: well beyond its reach, or behind more than a pillar."""
    expected, eye = belief.expected[index], belief.eyes[index, 0]
    if expected.knowledge == Knowledge.LAP:
        return True
    dx, dy = place.x - eye.x, place.y - eye.y
    distance = length(dx, dy) + TINY
    if _is_covered(plan, belief, place) or distance > max(expected.range, expected.radius) + WAITING_ROOM:
        return True
    is_low = expected.minds_gait
    for aside in (0.0, SIDESTEP / distance, -SIDESTEP / distance):
        x, y = eye.x - dy * aside, eye.y + dx * aside
        if _is_clear(plan, belief, x, y, place.x, place.y, is_low) and _is_clear(
            plan, belief, eye.x, eye.y, x, y, is_low
        ):
            return False
    return True


@inlined
def _dangers(
    plan: FloorPlan, belief: Belief, outlook: Row, index: int, at: int, is_low: bool
) -> tuple[np.uint64, np.uint64]:
    """With its margins, and with next to none for the steps of grace."""
    danger = danger_from(plan, belief, index, outlook.steps, at, outlook.margin, outlook.doubts, is_low)
    if not (danger and outlook.grace):
        return danger, NONE
    return danger, danger_from(
        plan, belief, index, outlook.grace, at, outlook.margin / 3 - BARE, outlook.doubts, is_low
    )


@inlined
def _safe_steps(outlook: Row, danger: np.uint64, bare: np.uint64) -> np.uint64:
    every = steps_before(outlook.steps)
    for _ in range(outlook.lag):
        danger |= danger << ONE | danger >> ONE
    for _ in range(-outlook.lag):
        danger &= (danger << ONE | ONE) & (danger >> ONE | ~(every >> ONE))
    return every & ~(danger & ~steps_before(outlook.grace) | bare)


@outlined
def _assess(plan: FloorPlan, belief: Belief, planner: Planner, at: Whole) -> None:
    visit: Row = planner.visits[at]
    outlook, sheltered = planner.outlook[0], belief.watched[at] == 0
    danger = bare = running = running_bare = NONE
    for index in range(belief.in_forecast[0]):
        own, own_bare = _dangers(plan, belief, outlook, index, at, truth(False))
        running, running_bare = running | own, running_bare | own_bare
        if own and belief.expected[index].minds_gait:
            own, own_bare = _dangers(plan, belief, outlook, index, at, truth(True))
        danger, bare = danger | own, bare | own_bare
        sheltered = sheltered and not danger and _is_out_of_the_way(plan, belief, index, plan.places[at])
    visit.safe = visit.upright = _safe_steps(outlook, danger, bare)
    if running != danger or running_bare != bare:
        visit.upright &= _safe_steps(outlook, running, running_bare)
    visit.reach = visit.first = visit.expanded = NONE
    visit.stamp, visit.sheltered, visit.sneaks_first = outlook.stamp, sheltered, False
    planner.visited[outlook.visited] = at
    outlook.visited += 1


@inlined
def visit_of(plan: FloorPlan, belief: Belief, planner: Planner, at: int) -> Row:
    if planner.visits[at].stamp != planner.outlook[0].stamp:
        _assess(plan, belief, planner, np.int64(at))
    return planner.visits[at]


@inlined
def look_afresh(planner: Planner) -> None:
    planner.outlook[0].stamp += 1
    planner.outlook[0].visited = 0


@inlined
def with_waits(arrivals: np.uint64, safe: np.uint64) -> np.uint64:
    """Each arrival, and the safe steps that follow it without a break."""
    return ((safe + arrivals) ^ safe) & safe | arrivals


@inlined
def _stays(reach: np.uint64, steps: int) -> np.uint64:
    """The arrivals after which it can stay for so many steps."""
    for _ in range(steps):
        reach &= reach >> ONE
    return reach


@inlined
def _arrivals(here: Row, there: Row, steps: int) -> np.uint64:
    """On a link of two steps or more, both ends must be safe half way."""
    shift = np.uint64(steps)
    leaves = here.reach & here.upright
    return leaves << shift & there.upright & here.upright << shift - ONE & there.upright << np.uint64(steps > 1)


@inlined
def _may_sneak(outlook: Row, here: Row, there: Row) -> bool:
    return outlook.sneak_length > 0 and (here.upright != here.safe or there.upright != there.safe)


@inlined
def _steps_to_sneak(outlook: Row, metres: float) -> int:
    return min(max(int(metres / outlook.sneak_length + 0.7), 1), STEPS - 1)


@outlined
def _sneaking_arrivals(here: Row, there: Row, steps: int) -> np.uint64:
    """Each end must be safe for its half of the way."""
    half = steps // 2
    return _stays(here.reach, half) << np.uint64(steps) & _stays(there.safe, half) << np.uint64(half)


@outlined
def _pounce_from(plan: FloorPlan, belief: Belief, route: Route, planner: Planner, at: int) -> int:
    """The first step at which the player could leave a waypoint, and come at its victim from behind; or -1."""
    outlook, place = planner.outlook[0], plan.places[at]
    victim, later = belief.expected[outlook.victim], min(math.ceil(POUNCE / plan.step_time), HALF)
    grip, leg = victim.radius + GRIP, later * (outlook.sneak_length if victim.hearing else 0.6 * plan.step_length)
    steps = _stays(planner.visits[at].reach, later) & outlook.chances >> np.uint64(later)
    while steps:
        step, steps = whole(trailing_zeros(steps)), steps & steps - ONE
        x, y, cos, sin, cos_half = foreseen(belief, outlook.victim, step + later)
        dx, dy = place.x - x, place.y - y
        distance = length(dx, dy) + TINY
        is_behind = dx * cos + dy * sin < distance * (cos_half - 0.2) or victim.sneak_range < grip
        if distance <= grip + leg and is_behind:
            if is_walkable(plan, route, place.x, place.y, x + dx * grip / distance, y + dy * grip / distance):
                return step
            steps &= ~steps_before(step + later)
    return -1


@inlined
def push(heap: Array, size: int, priority: float, place: int) -> int:
    at = size
    while at and heap[(at - 1) >> 1].priority > priority:
        heap[at] = heap[(at - 1) >> 1]
        at = (at - 1) >> 1
    heap[at].priority, heap[at].place = priority, place
    return size + 1


@inlined
def pop(heap: Array, size: int) -> int:
    """The first place of a heap that is left with so many."""
    place, last, at = heap[0].place, heap[size], 0
    while 2 * at + 1 < size:
        left, right = 2 * at + 1, min(2 * at + 2, size - 1)
        child = right if heap[right].priority < heap[left].priority else left
        if heap[child].priority >= last.priority:
            break
        heap[at] = heap[child]
        at = child
    heap[at] = last
    return place


@inlined
def _reach(plan: FloorPlan, route: Route, planner: Planner, size: int, at: int, arrivals: np.uint64) -> int:
    visit = planner.visits[at]
    new = arrivals & ~visit.reach
    if not new or size == len(planner.heap):
        return size
    visit.reach |= with_waits(new, visit.safe)
    return push(planner.heap, size, trailing_zeros(new) * plan.step_length + GREED * route.cost[at], at)


@outlined
def make_plan(
    plan: FloorPlan, belief: Belief, route: Route, planner: Planner, x: float, y: float, home: int, now: float
) -> bool:
    """Fill the stops, for a player near the waypoint `home`. False if it believes that it will be seen anyway."""
    outlook, visits, size = planner.outlook[0], planner.visits, 0
    last, aim = (
        BITS[outlook.steps - 1],
        min(0.5 * outlook.steps * plan.step_length, max(0.7 * plan.view_range, 3 * plan.step_length)),
    )
    look_afresh(planner)
    for index in range(plan.starts[home] - 1, plan.starts[home + 1]):
        at = home if index < plan.starts[home] else plan.edges[index].to
        distance = length(plan.places[at].x - x, plan.places[at].y - y)
        step = int(distance / plan.step_length + 0.6)
        if at == home or (
            step <= 2
            and route.opener[plan.edges[index].gate] == OPEN
            and is_walkable(plan, route, x, y, plan.places[at].x, plan.places[at].y)
        ):
            visit = visit_of(plan, belief, planner, at)
            visit.first = BITS[min(step, outlook.steps - 1)] & visit.safe
            if outlook.sneak_length and (
                visit.first & ~visit.upright or visits[home].safe & ~visits[home].upright & ONE
            ):
                step = int(distance / outlook.sneak_length + 0.6)
                visit.first, visit.sneaks_first = BITS[min(step, outlook.steps - 1)] & visit.safe, True
            size = _reach(plan, route, planner, size, at, visit.first)
    end, least, expansions, outlook.is_a_wait, outlook.pounce = -1, math.inf, 0, True, -1
    if size and visits[home].sheltered and visits[home].first:
        end, least = home, route.cost[home] - STAY * route.weight[home]
    while size and expansions < min(
        outlook.effort * (1 if least < EXPOSED / 2 else 2 if end >= 0 else 4), MOST_EXPANSIONS
    ):
        size -= 1
        at = pop(planner.heap, size)
        here, sheltered = visits[at], visits[at].sheltered
        if here.expanded == here.reach:
            continue
        here.expanded, expansions = here.reach, expansions + 1
        gain = route.cost[home] - route.cost[at]
        goes_on = here.reach & last and gain >= aim and (sheltered or route.metres[home] - route.metres[at] >= aim)
        if outlook.chances:
            outlook.pounce = _pounce_from(plan, belief, route, planner, whole(at))
        arrives = route.cost[at] == 0 and not outlook.stalks and _stays(here.reach, outlook.dwell) != NONE
        if arrives or goes_on or outlook.pounce >= 0:
            end, outlook.is_a_wait = at, False
            break
        score = (
            route.cost[at]
            + EXPOSED * (outlook.needs_shelter and not sheltered)
            - STAY * route.weight[at] * (at == home)
        )
        if here.reach & last and score < least:
            end, least = at, score
        for edge in plan.edges[plan.starts[at] : plan.starts[at + 1]]:
            place = plan.places[edge.to]
            if (
                route.cost[edge.to] < math.inf
                and route.opener[edge.gate] == OPEN
                and route.metres[edge.to] <= route.metres[home] + MOST_DETOUR
                and length(place.x - x, place.y - y) <= 1.3 * aim
            ):
                there = visit_of(plan, belief, planner, edge.to)
                arrivals = _arrivals(here, there, edge.steps)
                if _may_sneak(outlook, here, there):
                    arrivals |= _sneaking_arrivals(here, there, _steps_to_sneak(outlook, edge.length))
                size = _reach(plan, route, planner, size, edge.to, arrivals)
    if outlook.doubts and outlook.is_a_wait and least >= EXPOSED / 2:
        return False  # with nowhere to watch from, it had better trust its guesses
    if end >= 0:
        _trace_back(plan, route, planner, end, now)
        _centre(plan, planner, now)
        smooth(plan, route, planner.stops[: outlook.stops])
    return end >= 0


@inlined
def _run_start(reach: np.uint64, step: Whole) -> int:
    while step and reach & BITS[step - 1]:
        step -= 1
    return step


@inlined
def _trace_back(plan: FloorPlan, route: Route, planner: Planner, at: int, now: float) -> None:
    """The player arrives as soon as it can, and does any waiting in the last shelter before it is needed."""
    outlook, visits = planner.outlook[0], planner.visits
    reach, outlook.stops = visits[at].reach, 0
    stays = _stays(reach, outlook.dwell) if route.cost[at] == 0 and not outlook.stalks else NONE
    step = np.int64(trailing_zeros(stays)) if stays else _run_start(reach, outlook.steps - 1)
    step = outlook.pounce if outlook.pounce >= 0 else step
    while at >= 0:
        here, stop, leave, before, steps = visits[at], planner.stops[outlook.stops], step, -1, 0
        soonest, stop.sneaks = _run_start(here.reach, step), here.sneaks_first
        if here.first and soonest <= trailing_zeros(here.first) <= step:
            step = np.int64(trailing_zeros(here.first))
        else:
            step = soonest if here.sheltered else step
            while True:  # come from a place that can be reached sooner, or else wait here
                least = trailing_zeros(here.reach) + STEPS * (step == soonest)
                for edge in plan.edges[plan.starts[at] : plan.starts[at + 1]]:
                    other = visits[edge.to]
                    if other.stamp != outlook.stamp or route.opener[edge.gate] != OPEN:
                        continue
                    takes, sneaks = whole(edge.steps), not _arrivals(other, here, edge.steps) & BITS[step]
                    if sneaks:
                        takes = _steps_to_sneak(outlook, edge.length) if _may_sneak(outlook, other, here) else 0
                        if not (takes and _sneaking_arrivals(other, here, takes) & BITS[step]):
                            continue
                    rank = trailing_zeros(other.reach) + 0.9 * (takes - edge.length / plan.step_length) / takes
                    if rank < least:
                        before, steps, least, stop.sneaks = edge.to, takes, rank, sneaks
                if before >= 0 or step == soonest:
                    break
                step -= 1
        stop.x, stop.y, stop.place = plan.places[at].x, plan.places[at].y, at
        stop.arrive, stop.leave = now + step * plan.step_time, now + leave * plan.step_time
        stop.free = (here.safe if stop.sneaks else here.upright) == steps_before(outlook.steps)
        outlook.stops += 1
        at, step, stop.sheltered = before, step - steps, here.sheltered


@inlined
def _centre(plan: FloorPlan, planner: Planner, now: float) -> None:
    """With less margin than it likes, a player does not leave at the first moment, but nearer the middle of the gap."""
    outlook, spare, waiting = planner.outlook[0], STEPS, -1
    for index in range(outlook.stops - 1, -1, -1):
        stop = planner.stops[index]
        waiting = index if waiting < 0 and stop.leave > stop.arrive else waiting
        unsafe = steps_before(outlook.steps) & ~planner.visits[stop.place].safe
        later = unsafe >> np.uint64(round((stop.leave - now) / plan.step_time))
        spare = min(spare, int(np.int64(trailing_zeros(later))) - 1) if later and waiting >= 0 else spare
    delay = max(min(spare / 2, outlook.lacking), 0.0) * plan.step_time
    for index in range(waiting + 1):
        planner.stops[index].leave += delay
        planner.stops[index].arrive += delay * (index < waiting)


@inlined
def smooth(plan: FloorPlan, route: Route, stops: Array) -> None:
    for index in range(1, len(stops) - 1):
        a, b, c = stops[index - 1], stops[index], stops[index + 1]
        dx, dy = offset_from(a.x, a.y, c.x, c.y, b.x, b.y)
        x, y = b.x - SMOOTHING * dx, b.y - SMOOTHING * dy
        if (
            b.leave == b.arrive
            and 0 < length(dx, dy) < ZIGZAG
            and is_walkable(plan, route, a.x, a.y, x, y)
            and is_walkable(plan, route, c.x, c.y, x, y)
        ):
            b.x, b.y = x, y


@outlined
def still_holds(plan: FloorPlan, belief: Belief, planner: Planner, stops: int, now: float) -> bool:
    """Whether the last so many stops of the plan are safe by the present forecast."""
    look_afresh(planner)
    steps = planner.outlook[0].steps
    for index in range(stops):
        stop = planner.stops[index]
        safe = visit_of(plan, belief, planner, stop.place).safe
        first, last = int((stop.arrive - now) / plan.step_time + 0.5), int((stop.leave - now) / plan.step_time + 0.5)
        if steps_before(steps if not index else min(last + 1, steps)) & ~steps_before(first) & ~safe:
            return False
        if not index and stop.sheltered and not planner.visits[stop.place].sheltered and planner.outlook[0].is_a_wait:
            return False
        moving = safe if stop.sneaks else planner.visits[stop.place].upright
        if 0 <= first < steps and BITS[first] & safe & ~moving:
            return False
        stop.free &= moving == steps_before(steps)
    return True

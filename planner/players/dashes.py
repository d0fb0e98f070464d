"""Dashes: ways through the enemies' sight that fill their meters least, to get past them or back out of view."""

import math

from stealthlab.engine.arrays import Array, Row, truth, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.targets import NO_ACTION, Place
from stealthlab.engine.rules.world import World
from stealthlab.planner.grid.floor_plan import FloorPlan
from stealthlab.planner.grid.routing import OPEN, is_walkable
from stealthlab.planner.players import planning
from stealthlab.planner.players.belief import STEPS, make_forecast, notice_at
from stealthlab.planner.players.foresight import expected_rate, is_minded
from stealthlab.planner.players.mind import Player, forget_plan
from stealthlab.planner.players.planning import BITS, NONE, danger_from, steps_before

ANYWHERE = math.inf  # the cost on its route that a dash must get down to, if it is only to get out of sight
MOST_EXPANSIONS = 200
MOST_SPENT = 2.0  # of a meter, by a count on the waypoints that errs on the high side
METER_COST, GREED = 12.0, 1.3  # m that a full meter is worth; and above 1, the search keeps to the route
SLIM = 0.1  # m of margin within which it counts itself as sensed
ARMS_LENGTH = 0.3  # m beyond an enemy's radius
ROUGHLY = 3  # steps
REHEARSAL_MARGIN = 0.7  # of its usual
QUICKEST = 0.15  # s: no meter that fills sooner is worth a dash
GET_AWAY = 0.5  # s in sight after using something


@inlined
def is_slow(world: World, enemy: int) -> bool:
    """Whether its meter leaves time for a dash."""
    return max(world.enemies[enemy].notice_near, world.enemies[enemy].notice_far) > max(QUICKEST, world.tick)


@outlined
def rehearse(world: World, plan: FloorPlan, player: Player, state: Row) -> None:
    """Forecast as far as it can, to try an idea out. Its plan stays as it was."""
    outlook, person = player.sketch.outlook[0], player.self[0]
    make_forecast(world, plan, player.imagined, state, whole(STEPS), player.mind[0].error)
    outlook.steps, outlook.margin = STEPS, REHEARSAL_MARGIN * person.margin
    outlook.lag = round(REHEARSAL_MARGIN * person.time_margin / plan.step_time)
    planning.look_afresh(player.sketch)


@inlined
def assessed(plan: FloorPlan, player: Player, at: int) -> Row:
    """A waypoint's visit, in a rehearsal."""
    return planning.visit_of(plan, player.imagined, player.sketch, at)


@inlined
def _step_at(plan: FloorPlan, seconds: float) -> int:
    return min(int(seconds / plan.step_time + 0.5), STEPS - 1)


@outlined
def _label(plan: FloorPlan, player: Player, at: int, seconds: float) -> None:
    """Of a waypoint that it would come to in about so long."""
    belief, label, place, step = player.imagined, player.labels[at], plan.places[at], _step_at(plan, seconds)
    label.stamp, label.spent, label.seconds, label.is_done = player.sketch.outlook[0].stamp, math.inf, 0.0, False
    label.seen, label.seen_low, label.rate, worst, no = NONE, NONE, 0.0, 0.0, truth(False)
    for index in range(belief.in_forecast[0]):
        expected, seen = belief.expected[index], danger_from(plan, belief, index, whole(STEPS), at, SLIM, no, no)
        if seen:
            low = (
                danger_from(plan, belief, index, whole(STEPS), at, SLIM, no, truth(True))
                if expected.minds_gait
                else seen
            )
            x, y, _, _, _ = planning.foreseen(belief, index, step)
            distance, room = length(place.x - x, place.y - y), max(1 - belief.known[expected.enemy].meter, 0.1)
            rate = 1 / (
                room * max(notice_at(expected, distance) * (distance > expected.radius + ARMS_LENGTH), plan.tick)
            )
            label.seen, label.seen_low, worst = label.seen | seen, label.seen_low | low, max(worst, rate)
            if seen & steps_before(step + ROUGHLY) & ~steps_before(step - ROUGHLY):
                label.rate = max(label.rate, rate)
    label.rate = label.rate if label.rate else worst


@inlined
def _spent_on(plan: FloorPlan, here: Row, there: Row, start: float, seconds: float, sneaks: bool) -> float:
    leaves = ((here.seen_low if sneaks else here.seen) & BITS[_step_at(plan, start)]) != NONE
    arrives = ((there.seen_low if sneaks else there.seen) & BITS[_step_at(plan, start + seconds)]) != NONE
    return seconds * (here.rate * leaves + there.rate * arrives) / 2


@outlined
def _relax(
    plan: FloorPlan, player: Player, size: int, at: int, before: int, to: int, metres: float, greed: float
) -> int:
    """Try a link from a waypoint; or if `before` is -1, from where it stands, near it. Returns the heap's size."""
    outlook, here, there = player.planner.outlook[0], player.labels[at], player.labels[to]
    start, so_far, depth = (here.seconds, here.spent, here.depth + 1) if before >= 0 else (0.0, 0.0, 1)
    seconds, sneaks = metres / plan.speed, False
    if there.stamp != player.sketch.outlook[0].stamp:
        _label(plan, player, to, start + seconds)
    spent = _spent_on(plan, here, there, start, seconds, sneaks)
    if spent and outlook.sneak_length:
        slowly = metres / outlook.sneak_length * plan.step_time
        if _spent_on(plan, here, there, start, slowly, truth(True)) < spent:
            spent, seconds, sneaks = _spent_on(plan, here, there, start, slowly, truth(True)), slowly, True
    spent, seconds = so_far + spent, start + seconds
    cost = METER_COST * spent + plan.speed * seconds
    is_too_long = spent > MOST_SPENT or seconds > (STEPS - ROUGHLY) * plan.step_time or depth > STEPS
    if there.is_done or is_too_long or cost >= METER_COST * there.spent + plan.speed * there.seconds:
        return size
    if size == len(player.sketch.heap):
        return size
    there.spent, there.seconds, there.before, there.depth, there.sneaks = spent, seconds, before, depth, sneaks
    return planning.push(player.sketch.heap, size, cost + (greed * player.route.metres[to] if greed else 0.0), to)


@inlined
def _search(plan: FloorPlan, player: Player, place: Place, home: int, cost: float, stay: int) -> int:
    route, (x, y), size, greed = player.route, place, whole(0), GREED * (cost < ANYWHERE)
    _label(plan, player, home, 0.0)
    for index in range(plan.starts[home] - 1, plan.starts[home + 1]):
        to = home if index < plan.starts[home] else whole(plan.edges[index].to)
        there = plan.places[to]
        is_open = to == home or (
            route.opener[plan.edges[index].gate] == OPEN and is_walkable(plan, route, x, y, there.x, there.y)
        )
        if is_open and (route.cost[to] < math.inf or not greed):
            size = _relax(plan, player, size, home, whole(-1), to, length(there.x - x, there.y - y), greed)
    expansions = 0
    while size and expansions < MOST_EXPANSIONS:
        size -= 1
        at = whole(planning.pop(player.sketch.heap, size))
        label = player.labels[at]
        if label.is_done:
            continue
        label.is_done, expansions, step = True, expansions + 1, _step_at(plan, label.seconds)
        if greed and route.cost[at] == 0 and player.mind[0].target != NO_ACTION:
            return at
        if (
            route.cost[at] <= cost
            and not steps_before(step + stay) & ~steps_before(step) & ~assessed(plan, player, at).safe
        ):
            return at
        for edge in plan.edges[plan.starts[at] : plan.starts[at + 1]]:
            if route.opener[edge.gate] == OPEN and (route.cost[edge.to] < math.inf or not greed):
                size = _relax(plan, player, size, at, at, whole(edge.to), edge.length * 1.0, greed)
    return -1


@outlined
def fullest_meter(
    world: World, row: Array, plan: FloorPlan, player: Player, place: Place, now: float, stops: Array, stands: float
) -> float:
    """That it expects, tick by tick along so many stops, and for so many seconds at the last."""
    belief, mind, fullest = player.belief, player.mind[0], 0.0
    sneak_speed = player.planner.outlook[0].sneak_length / plan.step_time
    for enemy in range(len(belief.known)):
        (x, y), start, time, gained = place, now, now + world.tick / 2, 0.0
        for index in range(len(stops) - 1 if is_minded(belief, enemy) else -2, -2, -1):
            stop = stops[max(index, 0)]
            speed = 0.0 if index < 0 else sneak_speed if stop.sneaks else plan.speed
            seconds = length(stop.x - x, stop.y - y) / speed if speed else stands
            while time < start + seconds:
                share = (time - start) / seconds
                at = x + share * (stop.x - x), y + share * (stop.y - y)
                gained += world.tick * expected_rate(world, row, belief, enemy, time, mind.error, at, speed)
                time += world.tick
            x, y, start = stop.x, stop.y, start + seconds
        if gained:
            judged = gained * (mind.misjudges if is_slow(world, enemy) else 1.0)
            fullest = max(fullest, belief.known[enemy].meter + judged)
    return fullest


@outlined
def plan_dash(
    world: World,
    row: Array,
    plan: FloorPlan,
    player: Player,
    place: Place,
    home: int,
    now: float,
    cost: float,
    stay: int,
) -> tuple[float, float]:
    """In a rehearsal, sketch a dash to where its route is down to some cost, and it can stay some steps.

    Returns the fullest meter that it expects, which is infinite if there is no way; and the seconds.
    """
    outlook, stops, dwell = player.sketch.outlook[0], player.sketch.stops, player.planner.outlook[0].dwell
    planning.look_afresh(player.sketch)
    at = end = _search(plan, player, place, home, cost, stay)
    if end < 0:
        return math.inf, 0.0
    outlook.stops = 0
    while at >= 0:
        stop, outlook.stops = stops[outlook.stops], outlook.stops + 1
        stop.x, stop.y, stop.place, stop.sneaks = plan.places[at].x, plan.places[at].y, at, player.labels[at].sneaks
        stop.arrive, stop.leave, stop.free, stop.sheltered = now, now, False, False
        at = whole(player.labels[at].before)
    planning.smooth(plan, player.route, stops[: outlook.stops])
    uses = cost < ANYWHERE and player.route.cost[end] == 0 and dwell > 0
    stands = dwell * plan.step_time + GET_AWAY if uses else 0.0
    return fullest_meter(world, row, plan, player, place, now, stops[: outlook.stops], stands), player.labels[
        end
    ].seconds


@outlined
def keep_to_dash(player: Player, until: float, goes_on: bool) -> None:
    """Make the one that it has rehearsed its plan."""
    mind = player.mind[0]
    forget_plan(player)
    mind.stops, mind.dashes_until, mind.due, mind.pounces = player.sketch.outlook[0].stops, until, until, math.inf
    player.planner.outlook[0].is_a_wait = not goes_on
    for index in range(mind.stops):
        player.planner.stops[index] = player.sketch.stops[index]

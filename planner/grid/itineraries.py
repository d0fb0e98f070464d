"""Itineraries: orders of errands that finish a mission, with the enemies left aside.

One is drawn by doing whatever is in reach, the nearer the likelier, until the goal counts. Then each errand that the
rest can do without is struck out. Times are reckoned with every gate open, so an itinerary is a hope and no proof.
"""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, kernel, outlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.random_numbers import random_pair
from stealthlab.engine.rules.actions import use
from stealthlab.engine.rules.facts import FOR_GOOD, NO_CONDITION, NO_FACT, fact_holds
from stealthlab.engine.rules.fixtures import COVER, may_meet
from stealthlab.engine.rules.game import is_available
from stealthlab.engine.rules.poses import patrol_pose
from stealthlab.engine.rules.state import History, establish, is_there, is_watching, new_history
from stealthlab.engine.rules.targets import FINISH, NO_ACTION, Verb
from stealthlab.engine.rules.verbs import stones_of
from stealthlab.engine.rules.world import Reaction, World
from stealthlab.planner.grid.floor_plan import FloorPlan
from stealthlab.planner.grid.routing import SHUT, Route, find_route, locate, new_route, opener_of, survey

NO_ERRAND, WAIT = -1, -2  # the second is for the next fact to lapse
TRIES = 24
OPTIONAL_SHARE, MOST_OPTIONAL = 0.3, 2.5  # the chance of taking each optional item, and how many at the most on average
JITTER = 2.0  # an errand seems up to this much further again than it is, so that orders differ
SHUN_SHARE = 0.2  # of the errands, on every other try, since one near the start may be a trap
RELUCTANCE = 200.0  # m that meeting an enemy, or waiting, seems further by
MEASURED = 24  # itineraries that are walked, to find the shortest
PROGRESS = columns(
    stream="u8",  # of random numbers
    left="i8",  # errands
    meets_enemies="?",
    takes_down="?",
    tick="i8",  # the next three are of the player as it is imagined
    place="i8",
    field="i8",  # of its last errand, or -1
)


@by_reference
class Itinerary(NamedTuple):
    progress: Array  # (1,) PROGRESS
    order: Array  # the errands that are left, the next first
    wanted: Array  # for each errand: 1 if it is to be done for its own sake, and -1 if it is shunned
    history: History  # of the one imagined state
    here: Array  # (1,) scratch, for a route to where the player is
    reached: Array  # (rooms,) scratch
    queue: Array  # (rooms,) scratch


def new_itinerary(world: World, plan: FloorPlan) -> Itinerary:
    errands, rooms = len(plan.errands), len(plan.rooms.starts)
    order, history = np.zeros(3 * len(plan.distances) + 4, np.int64), new_history(world, 1)
    history.states["row"] = history.states["key"] = 0
    return Itinerary(
        np.zeros(1, PROGRESS),
        order,
        np.zeros(errands, np.int8),
        history,
        np.zeros(1, np.int64),
        np.zeros(rooms, bool),
        np.zeros(rooms, np.int32),
    )


@outlined
def next_change(world: World, row: Array, tick: int) -> int:
    """The next tick at which a fact comes to hold or lapses of itself, or FOR_GOOD."""
    soonest = FOR_GOOD
    for column in range(world.facts.first_column, len(row)):
        soonest = min(soonest, row[column]) if row[column] > tick else soonest
    return soonest


@inlined
def _imagine(itinerary: Itinerary, row: Array, tick: int, place: int) -> None:
    for column in range(len(row)):
        itinerary.history.rows[0, column] = row[column]
    itinerary.progress[0].tick, itinerary.progress[0].place, itinerary.progress[0].field = tick, place, -1


@inlined
def _ticks_over(world: World, plan: FloorPlan, metres: float) -> int:
    return int(min(metres / (plan.speed * world.tick), FOR_GOOD))


@outlined
def _flood(world: World, plan: FloorPlan, itinerary: Itinerary) -> None:
    """Mark the rooms in reach, through gates that can be passed both now and when the player would get to them."""
    now, row, rooms, size, done = itinerary.progress[0], itinerary.history.rows[0], plan.rooms, 1, 0
    for room in range(len(itinerary.reached)):
        itinerary.reached[room] = False
    itinerary.queue[0], itinerary.reached[rooms.of_place[now.place]] = rooms.of_place[now.place], True
    while done < size:
        room, done = itinerary.queue[done], done + 1
        for way in rooms.doorways[rooms.starts[room] : rooms.starts[room + 1]]:
            if itinerary.reached[way.room] or opener_of(plan, row, whole(way.gate), now.tick) == SHUT:
                continue
            later = _ticks_over(world, plan, plan.distances[now.field, way.place]) if now.field >= 0 else 0
            if opener_of(plan, row, whole(way.gate), now.tick + later) != SHUT:
                itinerary.queue[size], itinerary.reached[way.room], size = way.room, True, size + 1


@outlined
def _arrival(world: World, plan: FloorPlan, itinerary: Itinerary, index: int) -> tuple[int, int]:
    """After a flood, the waypoint and tick at which an errand could be done. The waypoint is -1 if it could not."""
    now, row = itinerary.progress[0], itinerary.history.rows[0]
    if index == WAIT:
        return now.place if next_change(world, row, now.tick) < FOR_GOOD else -1, next_change(world, row, now.tick)
    errand = plan.errands[index]
    tick, target = (
        now.tick + _ticks_over(world, plan, plan.distances[errand.field, now.place]),
        plan.targets[errand.action],
    )
    if errand.enemy >= 0:
        can = now.takes_down if errand.by_takedown else now.meets_enemies
        can = can and is_watching(row, errand.enemy) and is_there(world, row, errand.enemy, tick)
    else:
        can = is_available(world, row, target, tick)
    found, rooms = -1, plan.rooms.of_place
    if can and opener_of(plan, row, whole(errand.gate), tick) != SHUT:
        for place in plan.ends[plan.end_starts[index] : plan.end_starts[index + 1]]:
            if rooms[place] == rooms[now.place]:
                return place, tick
            found = place if found < 0 and itinerary.reached[rooms[place]] else found
    return found, tick


@outlined
def _do(world: World, plan: FloorPlan, itinerary: Itinerary, index: int, place: int, tick: int) -> None:
    now, history = itinerary.progress[0], itinerary.history
    now.tick, now.place, state = tick, place, history.states[0]
    if index == WAIT:
        return
    errand = plan.errands[index]
    now.field = errand.field
    if errand.enemy >= 0:
        enemy, history.rows[0, errand.enemy] = world.enemies[errand.enemy], 0
        establish(world, history, state, NO_FACT if errand.by_takedown else enemy.raises, tick, FOR_GOOD)
        establish(
            world, history, state, NO_FACT if enemy.alarm and not errand.by_takedown else enemy.fact, tick, FOR_GOOD
        )
        return
    now.tick += plan.targets[index].ticks
    if plan.targets[index].verb == Verb.USE:
        use(world, history, state, plan.targets[index], now.tick)


@outlined
def _finishes(
    world: World, plan: FloorPlan, itinerary: Itinerary, row: Array, tick: int, home: int, without: int
) -> bool:
    """Whether the errands that are left, less the one in some position, can be done in turn."""
    _imagine(itinerary, row, tick, home)
    for position in range(itinerary.progress[0].left):
        if position != without:
            _flood(world, plan, itinerary)
            place, arrival = _arrival(world, plan, itinerary, itinerary.order[position])
            if place < 0:
                return False
            _do(world, plan, itinerary, itinerary.order[position], place, arrival)
    return itinerary.progress[0].left > 0


@inlined
def strike_out(itinerary: Itinerary, position: int) -> None:
    itinerary.progress[0].left -= 1
    for later in range(position, itinerary.progress[0].left):
        itinerary.order[later] = itinerary.order[later + 1]


@inlined
def _wander(world: World, plan: FloorPlan, itinerary: Itinerary, jitter: float) -> bool:
    """Add errands until the goal. Returns whether that was reached."""
    now, order, owed = itinerary.progress[0], itinerary.order, 0
    for wish in itinerary.wanted:
        owed += wish > 0
    for position in range(len(order)):
        _flood(world, plan, itinerary)
        best, least = whole(NO_ERRAND), math.inf
        for index in range(WAIT, len(plan.errands)):
            if index == FINISH:
                may = owed == 0
            else:
                may = index == WAIT or (index > 0 and plan.errands[index].matters + itinerary.wanted[index] > 0)
            place, tick = _arrival(world, plan, itinerary, index) if may else (-1, 0)
            if place >= 0:
                metres = (tick - now.tick) * world.tick * plan.speed + plan.step_length
                metres += RELUCTANCE * (index == WAIT or plan.errands[index].enemy >= 0)
                seems = metres * (1 + jitter * random_pair(itinerary.progress)[0] ** 2) * (index != FINISH)
                best, least = (index, seems) if seems < least else (best, least)
        if best == NO_ERRAND:
            return False
        order[position], now.left = best, position + 1
        if best == FINISH:
            return True
        if best != WAIT and itinerary.wanted[best] == 1:
            itinerary.wanted[best], owed = 2, owed - 1
        place, tick = _arrival(world, plan, itinerary, best)
        _do(world, plan, itinerary, best, place, tick)
    return False


@outlined
def draw_itinerary(
    world: World, plan: FloorPlan, itinerary: Itinerary, row: Array, tick: int, home: int, greed: float, aid: int
) -> bool:
    """From a state at a waypoint. `greed` scales the chance of optional errands, and `aid` is one to fit in, if any."""
    now, optional = itinerary.progress[0], 0
    for errand in plan.errands:
        optional += errand.is_optional
    for attempt in range(TRIES):
        share = greed * min(OPTIONAL_SHARE, MOST_OPTIONAL / max(optional, 1)) * (attempt < TRIES // 4)
        for index in range(len(plan.errands)):
            errand, (wish, doubt) = plan.errands[index], random_pair(itinerary.progress)
            is_open = errand.is_optional and not fact_holds(world.facts, row, plan.targets[errand.action].subject, tick)
            is_wanted = is_open and (wish < share or (index == aid and attempt < TRIES // 2))
            itinerary.wanted[index] = 1 if is_wanted else -1 if attempt % 2 and doubt < SHUN_SHARE else 0
        _imagine(itinerary, row, tick, home)
        if _wander(world, plan, itinerary, JITTER * (1 + attempt) ** 2):
            for position in range(now.left - 2, -1, -1):
                index, is_last = itinerary.order[position], True
                for later in itinerary.order[position + 1 : now.left]:
                    is_last &= later != index
                is_wanted = is_last and index != WAIT and itinerary.wanted[index] > 0
                if not is_wanted and _finishes(world, plan, itinerary, row, tick, home, whole(position)):
                    strike_out(itinerary, position)
            return True
    now.left = 0
    return False


@outlined
def still_finishes(world: World, plan: FloorPlan, itinerary: Itinerary, row: Array, tick: int, home: int) -> bool:
    """Whether the rest can be done from a state, once the enemies who have been met are struck out."""
    for position in range(itinerary.progress[0].left - 1, -1, -1):
        index = itinerary.order[position]
        if index != WAIT and plan.errands[index].enemy >= 0 and not is_watching(row, plan.errands[index].enemy):
            strike_out(itinerary, position)
    return _finishes(world, plan, itinerary, row, tick, home, whole(-1))


@inlined
def _names(world: World, condition: int, fact: int, negated: bool) -> bool:
    at, found = condition, False
    while at != NO_CONDITION:
        term = world.facts.terms[at]
        found |= term.fact == fact and term.negated == negated
        at = NO_CONDITION if term.ends_condition else at + 1
    return found


@outlined
def aid_against(world: World, plan: FloorPlan, itinerary: Itinerary, row: Array, tick: int, enemy: int) -> int:
    """A random errand that would remove or draw off an enemy, bring cover, or give rounds or stones; or NO_ERRAND."""
    aid, count, traits = NO_ERRAND, 0, world.enemies[enemy]
    pose = patrol_pose(world, row, enemy, min(tick, world.poses.shape[1] - 1))
    for index in range(len(plan.targets)):
        target = plan.targets[index]
        helps = target.amount > 0 and not traits.alarm and traits.rounds > row[world.ammo_at]
        helps |= _names(world, whole(traits.when), whole(target.subject), True)
        if traits.reacts != Reaction.NEVER:
            helps |= target.stones > 0 and stones_of(world, row) == 0
            helps |= length(target.to_x - pose.x, target.to_y - pose.y) < target.noise
        for fixture in plan.fixtures.table:
            if fixture.does & COVER and may_meet(fixture, pose.x, pose.y, pose.x, pose.y, traits.reach):
                helps |= _names(world, whole(fixture.when), whole(target.subject), False)
        if helps and plan.errands[index].is_optional and not fact_holds(world.facts, row, target.subject, tick):
            count += 1
            aid = index if random_pair(itinerary.progress)[0] * count < 1 else aid
    return aid


@outlined
def fit_in(world: World, plan: FloorPlan, itinerary: Itinerary, row: Array, tick: int, home: int, aid: int) -> None:
    """Do an errand next if that spoils nothing, and otherwise draw an itinerary round it."""
    now = itinerary.progress[0]
    if 0 < now.left < len(itinerary.order) and itinerary.order[0] != aid:
        for position in range(now.left, 0, -1):
            itinerary.order[position] = itinerary.order[position - 1]
        itinerary.order[0], now.left = aid, now.left + 1
    if not still_finishes(world, plan, itinerary, row, tick, home):
        draw_itinerary(world, plan, itinerary, row, tick, home, 0.0, aid)


@outlined
def route_to(plan: FloorPlan, route: Route, itinerary: Itinerary, errand: int, home: int) -> int:
    """`find_route` for an errand. An item that starts a timer is used from the side that leads on."""
    job, ends, action = plan.errands[errand], plan.ends[plan.end_starts[errand] : plan.end_starts[errand + 1]], SHUT
    target, following = plan.targets[job.action], itinerary.order[1]
    is_timed = job.is_optional and target.lasts < FOR_GOOD and target.fixture < 0 and len(ends) > 0
    if is_timed and itinerary.order[0] == errand and following != WAIT:
        onward, best = plan.distances[plan.errands[following].field], 0
        for index in range(len(ends)):
            best = index if onward[ends[index]] < onward[ends[best]] else best
        action = find_route(plan, route, ends[best : best + 1], whole(job.gate), whole(job.action), home)
    return action if action != SHUT else find_route(plan, route, ends, whole(job.gate), whole(job.action), home)


def shortest_mission(world: World, plan: FloorPlan) -> float | None:
    """Metres of the shortest way through it that is found, with each action as the walk that takes its time."""
    route, itinerary = new_route(plan), new_itinerary(world, plan)
    route.weight[:], itinerary.progress["meets_enemies"], itinerary.progress["takes_down"] = 1, True, True
    walked, hoped = _measure(world, plan, route, itinerary)
    ticks = walked if walked < math.inf else hoped
    return ticks * world.tick * plan.speed if ticks < math.inf else None


@kernel
def _measure(world: World, plan: FloorPlan, route: Route, itinerary: Itinerary) -> tuple[float, float]:
    """The fewest ticks in which any of some itineraries is walked, and in which any is hoped to be."""
    now, row, walked, hoped, zero = itinerary.progress[0], itinerary.history.rows[0], math.inf, math.inf, whole(0)
    for attempt in range(MEASURED):
        if not draw_itinerary(world, plan, itinerary, world.opening, zero, zero, attempt % 2 * 1.0, whole(NO_ERRAND)):
            continue
        still_finishes(world, plan, itinerary, world.opening, zero, zero)
        hoped, spare = min(hoped, now.tick), 0.0  # the part of a tick that whole ones leave out
        if now.tick >= walked:
            continue
        _imagine(itinerary, world.opening, zero, zero)
        for _ in range(len(itinerary.order) * len(plan.gates)):
            errand = itinerary.order[0]
            survey(plan, route, row, now.tick)
            if errand == WAIT:
                now.tick = next_change(world, row, now.tick)
                strike_out(itinerary, 0)
                continue
            action, place = route_to(plan, route, itinerary, errand, now.place), now.place
            if action == SHUT:
                break
            ticks = route.metres[place] / (plan.speed * world.tick) + spare
            while route.toward[place] >= 0:
                place = route.toward[place]
            target: Row = plan.targets[action]
            if action != NO_ACTION and target.verb == Verb.PASS:
                place = locate(plan, route, target.to_x, target.to_y)
            is_errand, spare = action == plan.errands[errand].action, ticks % 1
            _do(world, plan, itinerary, errand if is_errand else action, place, now.tick + int(ticks))
            if place < 0 or action == FINISH:
                walked = min(walked, now.tick + spare) if place >= 0 else walked
                break
            if is_errand:
                strike_out(itinerary, 0)
    return walked, hoped

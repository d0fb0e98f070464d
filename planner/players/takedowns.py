"""Takedowns: where to lie in wait for a victim, when nobody would see it done or find the body, and the pounce."""

import math
from typing import NamedTuple

from stealthlab.engine.arrays import Array, Row, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.game import Game, is_barred
from stealthlab.engine.rules.suspicion import NOBODY
from stealthlab.engine.rules.targets import NO_ACTION, Place
from stealthlab.engine.rules.verbs import takedown_of
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import TINY
from stealthlab.planner.grid.floor_plan import FloorPlan
from stealthlab.planner.grid.itineraries import still_finishes
from stealthlab.planner.grid.routing import is_walkable, locate
from stealthlab.planner.players.belief import Knowledge, expected_pose
from stealthlab.planner.players.foresight import CAUTIOUS, expected_rate, first_witness, is_minded
from stealthlab.planner.players.mind import MOST_SPOTS, Player, normal
from stealthlab.planner.players.planning import GRIP, NONE, steps_before

MOMENTS, LONGEST_STALK = 12, 40.0  # at which it thinks of taking a victim, and the seconds that they lie within
BEHIND, SIDES = 0.9, (0.0, 1.0, -1.0)  # m beyond its radius, and radians from its back, at which a victim is waited for
LONGEST_POUNCE = 1.2  # s
GET_CLEAR = 0.5  # s after a takedown
STEPS_A_CHANCE = 3
MINDFUL_UNTIL, HEEDLESS_AT = 0.45, 0.75  # shares of its patience, between which it ceases to mind bodies
SLOWER, SPARE, EACH_WAIT = 1.5, 2.0, 4.0  # the rest of a mission: times its walk, seconds more, and for each enemy


class Move(NamedTuple):
    x: float
    y: float
    ticks: int  # that the way there takes; 0 for no move
    action: int


NO_MOVE = Move(0.0, 0.0, 0, NO_ACTION)


@outlined
def reckon_rest(world: World, row: Array, plan: FloorPlan, player: Player, state: Row, victim: int) -> None:
    """How long a victim's body must stay unfound."""
    mind, tick, others = player.mind[0], math.ceil(state.tick), 0
    x, y, _ = expected_pose(world, player.belief, victim, state.tick * world.tick, 0.0)
    for known in player.belief.known:
        others += known.counted
    mind.rest = math.inf
    if still_finishes(world, plan, player.itinerary, row, tick, mind.home):
        walk = (player.itinerary.progress[0].tick - tick) * world.tick
        there = length(x - state.x, y - state.y) / plan.speed
        mind.rest = SLOWER * max(walk - there, there) + SPARE + EACH_WAIT * max(others - 2, 0)


@inlined
def minded_for(player: Player) -> float:
    """Seconds ahead for which it cares whether a body is found."""
    care = min(max((HEEDLESS_AT - player.mind[0].strain) / (HEEDLESS_AT - MINDFUL_UNTIL), 0.0), 1.0)
    return care * min(player.self[0].forethought, player.mind[0].rest)


@outlined
def witness_of(world: World, row: Array, player: Player, victim: int, time: float) -> tuple[int, float]:
    """`first_witness` of a takedown that begins at a time."""
    x, y, _ = expected_pose(world, player.belief, victim, time, 0.0)
    ends, minded = time + world.verbs.takedown_ticks * world.tick, minded_for(player)
    start, until = time - player.self[0].time_margin / 2, ends + minded if minded else -math.inf
    return first_witness(world, row, player, victim, (x, y), start, ends + GET_CLEAR, until)


@outlined
def find_spots(world: World, row: Array, plan: FloorPlan, player: Player, state: Row, victim: int) -> tuple[int, float]:
    """Fill the spots with waypoints behind a victim, at moments that have no witness.

    Returns a witness of some other moment, or NOBODY; and the seconds ahead that it has thought of.
    """
    mind, belief, now, span, witness = player.mind[0], player.belief, state.tick * world.tick, 0.0, whole(NOBODY)
    for known in belief.known:
        span = max(span, known.lap * (known.knowledge == Knowledge.LAP), known.back - now)
    if belief.known[victim].back > now:
        span = belief.known[victim].back - now
    x, y, _ = expected_pose(world, belief, victim, now, 0.0)
    span, soonest = min(span, LONGEST_STALK), length(x - state.x, y - state.y) / plan.speed
    mind.spots, last, metres = 0, (math.nan, math.nan, math.nan), world.enemies[victim].radius + BEHIND
    for moment in range(MOMENTS if span > soonest else 1):
        time = now + soonest + (span - soonest * (belief.known[victim].back > now)) * moment / MOMENTS
        x, y, facing = expected_pose(world, belief, victim, time, 0.0)
        if x == last[0] and y == last[1] and facing == last[2]:
            continue
        found = witness_of(world, row, player, victim, time)[0]
        if found != NOBODY:
            witness = found
            continue
        last = x, y, facing
        for side in SIDES:
            spot = locate(
                plan, player.route, x - metres * math.cos(facing + side), y - metres * math.sin(facing + side)
            )
            is_new = spot >= 0 and mind.spots < MOST_SPOTS
            for other in player.spots[: mind.spots]:
                is_new &= other != spot
            if is_new:
                player.spots[mind.spots], mind.spots = spot, mind.spots + 1
    return witness, span


@outlined
def mark_chances(world: World, row: Array, plan: FloorPlan, player: Player, now: float) -> None:
    """Tell the planner at which steps of the forecast its victim could be taken down."""
    mind, outlook, belief = player.mind[0], player.planner.outlook[0], player.belief
    outlook.victim, outlook.chances = -1, NONE
    for index in range(belief.in_forecast[0]):
        outlook.victim = index if belief.expected[index].enemy == mind.subject else outlook.victim
    first, last_x, last_y, seen_at = max(int((mind.shy_until - now) / plan.step_time), 0), math.nan, math.nan, 0.0
    for step in range(first, outlook.steps if outlook.victim >= 0 else 0, STEPS_A_CHANCE):
        time = now + (step + STEPS_A_CHANCE // 2) * plan.step_time
        x, y, _ = expected_pose(world, belief, mind.subject, time, 0.0)
        if not (x == last_x and y == last_y and time <= seen_at < math.inf):
            last_x, last_y, seen_at = x, y, witness_of(world, row, player, mind.subject, time)[1]
        if seen_at == math.inf:
            outlook.chances |= steps_before(min(step + STEPS_A_CHANCE, outlook.steps)) & ~steps_before(step)


@inlined
def _comes_unnoticed(world: World, row: Array, player: Player, state: Row, to: Place, ticks: int, speed: float) -> bool:
    mind, belief = player.mind[0], player.belief
    for enemy in range(len(belief.known)):
        meter, error = belief.known[enemy].meter, mind.error * (enemy != mind.subject)  # it has its eyes on the victim
        for tick in range(1, ticks + 1 if is_minded(belief, enemy) else 0):
            at = state.x + (to[0] - state.x) * tick / ticks, state.y + (to[1] - state.y) * tick / ticks
            rate = expected_rate(world, row, belief, enemy, (int(state.tick) + tick) * world.tick, error, at, speed)
            meter += rate * world.tick
            if rate and (meter > CAUTIOUS * player.self[0].daring or (enemy == mind.subject and tick == ticks)):
                return False
    return True


@outlined
def pounce(game: Game, row: Array, plan: FloorPlan, player: Player, state: Row, most_ticks: int) -> Move:
    """The next move of a straight way to its victim, if it believes that one would work: a run, or else a sneak."""
    world, victim, sneak_speed = (
        game.world,
        player.mind[0].subject,
        player.planner.outlook[0].sneak_length / plan.step_time,
    )
    grip, tick = world.enemies[victim].radius + GRIP, int(state.tick)
    for speed in (plan.speed * 1.0, sneak_speed):
        for ticks in range(1, max(int(LONGEST_POUNCE / world.tick), 1) + 1):
            time, furthest = (tick + ticks) * world.tick, speed * (tick + ticks - state.tick) * world.tick
            x, y, _ = expected_pose(world, player.belief, victim, time, 0.0)
            distance = length(x - state.x, y - state.y) + TINY
            metres, dx, dy = max(distance - grip, 0.0), (x - state.x) / distance, (y - state.y) / distance
            if metres > furthest:
                continue
            to = state.x + metres * dx, state.y + metres * dy
            if not (
                is_walkable(plan, player.route, state.x, state.y, to[0], to[1])
                and not is_barred(game, row, tick, to, (x, y))
                and _comes_unnoticed(world, row, player, state, to, ticks, speed * metres / (furthest + TINY))
                and witness_of(world, row, player, victim, time)[0] == NOBODY
            ):
                break
            if ticks > most_ticks:
                metres *= (tick + most_ticks - state.tick) / (tick + ticks - state.tick)
                return Move(state.x + metres * dx, state.y + metres * dy, most_ticks, whole(NO_ACTION))
            if metres <= furthest * sneak_speed / max(speed, TINY):  # an error does not break into a run
                furthest *= sneak_speed / max(speed, TINY)
            metres = min(max(metres + player.self[0].steering_error * normal(player), 0.0), furthest)
            return Move(state.x + metres * dx, state.y + metres * dy, ticks, takedown_of(victim))
    return NO_MOVE

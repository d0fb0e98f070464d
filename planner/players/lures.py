"""Lures: where to throw a stone, and where to let a curious enemy glimpse the player.

A player thinks of a few places, supposes the detours that each would cause, and sees what those would let it do.
"""

import math

import numpy as np

from stealthlab.engine.arrays import Array, Row, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.random_numbers import random_pair
from stealthlab.engine.rules.facts import FOR_GOOD
from stealthlab.engine.rules.game import Game
from stealthlab.engine.rules.poses import pose_of
from stealthlab.engine.rules.suspicion import NOBODY
from stealthlab.engine.rules.targets import Place
from stealthlab.engine.rules.verbs import aim_of, can_throw, is_takeable, stones_of, throw_at
from stealthlab.engine.rules.world import FALLEN, Reaction, World, column_for
from stealthlab.planner.grid.floor_plan import FloorPlan
from stealthlab.planner.grid.routing import OPEN, is_walkable
from stealthlab.planner.players.belief import STEPS, expected_pose, notice_at
from stealthlab.planner.players.dashes import ANYWHERE, assessed, plan_dash, rehearse
from stealthlab.planner.players.foresight import expected_rate, first_witness
from stealthlab.planner.players.mind import Player
from stealthlab.planner.players.planning import NONE, ONE, count_bits, steps_before, with_waits
from stealthlab.planner.players.reactions import expect_detour, expect_noise, may_react, stop_supposing, suppose
from stealthlab.planner.players.takedowns import BEHIND, minded_for, witness_of

FURTHEST_SPOT = 11.0  # m that it goes, to throw or to show itself
MOSTLY = 0.5  # the share of the time from which it does not cross watched ground to get there
DRAWS = 8  # of a place, for each idea
LEAST_DRAW, MOST_DRAW = 0.3, 0.97  # of a stone's noise: how far from the enemy it is to land
THROWING_ERROR, SURE = 0.5, 1.5  # times its error in steering, for each metre; and how many of those it allows for
SAME_VICTIM = 0.75  # the chance that it thinks of taking down the one that it lures, and not the one in its way
MOMENT = 0.5  # s
APPROACHES = 6  # drawn, of which it makes for the nearest
NEAREST_APPROACH, FURTHEST_APPROACH = 2.5, 5.0  # m from an enemy
LEAST_OPENING = 3  # steps
FROM_AFAR = 0.6  # what an idea is worth if it must first go somewhere else
TIME_TO_HIDE = 2.5  # s after a throw for which its own place must be safe
WINDING = 1.4  # times the straight line that it reckons a way to be
LOOKS_ON = 0.2  # s in sight after an enemy has grown curious, before the player is off
FULLEST_SHOWN = 0.9  # of a meter
IDEAS_A_SHOWING = 4  # since each takes more thought than a stone


@inlined
def throwing_error(player: Player, place: Place, aim: Place) -> float:
    """Metres, as a standard deviation along each axis."""
    return THROWING_ERROR * player.self[0].steering_error * length(aim[0] - place[0], aim[1] - place[1])


@inlined
def can_lure(world: World, row: Array, enemy: int) -> bool:
    """Away from its post."""
    traits = world.enemies[enemy]
    return traits.reacts == Reaction.WALK and (stones_of(world, row) > 0 or traits.curious < FULLEST_SHOWN)


@outlined
def find_approaches(world: World, plan: FloorPlan, player: Player, enemy: int, now: float) -> bool:
    """Fill the spots with some unwatched waypoints from which it could walk straight to an enemy."""
    (x, y, _), mind, count = expected_pose(world, player.belief, enemy, now, 0.0), player.mind[0], 0
    for at in range(len(plan.places)):
        place = plan.places[at]
        if (
            NEAREST_APPROACH < length(place.x - x, place.y - y) < FURTHEST_APPROACH
            and player.belief.watched[at] == 0
            and is_walkable(plan, player.route, place.x, place.y, x, y)
        ):
            slot, count = count if count < APPROACHES else int(random_pair(player.self)[0] * (count + 1)), count + 1
            if slot < APPROACHES:
                player.spots[slot] = at
    mind.spots = min(count, APPROACHES)
    return count > 0


@outlined
def _find_nearby(plan: FloorPlan, player: Player) -> int:
    """Fill `nearby` with the waypoints on its own side of the watched ground. Returns how many."""
    nearby, is_found, home, count, done = player.nearby, player.route.queued, player.mind[0].home, 1, 0
    nearby[0], is_found[home] = home, True
    while done < count:
        at, done = nearby[done], done + 1
        for edge in plan.edges[plan.starts[at] : plan.starts[at + 1]]:
            place = plan.places[edge.to]
            if (
                not is_found[edge.to]
                and player.belief.watched[edge.to] < MOSTLY
                and player.route.opener[edge.gate] == OPEN
                and length(place.x - plan.places[home].x, place.y - plan.places[home].y) < FURTHEST_SPOT
            ):
                nearby[count], is_found[edge.to], count = edge.to, True, count + 1
    for at in nearby[:count]:
        is_found[at] = False
    return count


@inlined
def _from_step(bits: np.uint64, step: float) -> np.uint64:
    return bits >> np.uint64(step) if step < STEPS else NONE


@inlined
def _opening(plan: FloorPlan, player: Player, spot: int, past: int, throws: int) -> int:
    """In a rehearsal, at how many steps it could leave a spot and follow its route as far as a waypoint."""
    route, at, sneak_length = player.route, player.mind[0].home, player.planner.outlook[0].sneak_length
    safe = assessed(plan, player, spot).safe
    running = with_waits(safe & ONE, safe) & ~steps_before(throws)
    sneaking = running if sneak_length else NONE
    start = route.metres[at] + length(plan.places[spot].x - plan.places[at].x, plan.places[spot].y - plan.places[at].y)
    while at != past and route.toward[at] >= 0 and running | sneaking:
        at = whole(route.toward[at])
        visit, metres = assessed(plan, player, at), max(start - route.metres[at], 0.0)
        running &= _from_step(visit.upright, metres / plan.step_length)
        sneaking &= _from_step(visit.safe, metres / sneak_length) if sneaking else NONE
    return count_bits(running | sneaking)


@inlined
def _time_to_strike(
    world: World, row: Array, plan: FloorPlan, player: Player, spot: int, nearby: int, victim: int, now: float
) -> int:
    """In a rehearsal, for about how many steps it could come at a victim from a spot, with no witness."""
    belief, place, count, back = player.belief, plan.places[spot], 0, now
    for known in belief.known:
        back = max(back, known.back)
    if steps_before(int(TIME_TO_HIDE / plan.step_time)) & ~assessed(plan, player, spot).safe:
        return 0
    metres, last_x, last_y, is_in_reach = world.enemies[victim].radius + BEHIND, math.nan, math.nan, False
    for moment in range(1, min(int((back - now) / MOMENT), STEPS)):
        x, y, facing = expected_pose(world, belief, victim, now + moment * MOMENT, 0.0)
        stays, last_x, last_y = x == last_x and y == last_y, x, y
        if not stays or WINDING * length(x - place.x, y - place.y) > plan.speed * (moment * MOMENT - 1):
            is_in_reach = False
            continue
        x, y = x - metres * math.cos(facing), y - metres * math.sin(facing)
        for at in player.nearby[: 0 if is_in_reach else nearby]:
            is_in_reach |= (plan.places[at].x - x) ** 2 + (plan.places[at].y - y) ** 2 < metres**2
        count += is_in_reach and witness_of(world, row, player, victim, now + moment * MOMENT)[0] == NOBODY
    return int(count * MOMENT / plan.step_time)


@outlined
def _leads_to_a_body(world: World, events: Array, row: Array, player: Player, now: float) -> bool:
    """Whether it expects an enemy on a detour to find one that it has left."""
    for body in range(len(world.enemies)):
        if row[column_for(world, body) + FALLEN] != FOR_GOOD:
            lies = pose_of(world, events, row, body, int(now / world.tick))
            finder, time = first_witness(
                world, row, player, body, (lies.x, lies.y), now, -1.0, now + minded_for(player)
            )
            if finder != NOBODY and time < player.belief.known[finder].back:
                return True
    return False


@inlined
def _draw_throw(
    game: Game, row: Array, plan: FloorPlan, player: Player, state: Row, near: Place, nearby: int
) -> tuple[int, Place]:
    """A waypoint, or -1, and a place within earshot of another that can be hit from it."""
    world = game.world
    for draw in range(2 * DRAWS):
        (angle, far), which = random_pair(player.self), random_pair(player.self)[0]
        metres = world.verbs.stone_noise * (LEAST_DRAW + (MOST_DRAW - LEAST_DRAW) * math.sqrt(far))
        x, y = near[0] + metres * math.cos(math.tau * angle), near[1] + metres * math.sin(math.tau * angle)
        aim, spot, place = aim_of(world, throw_at(world, x, y)), player.nearby[0], (state.x, state.y)
        if draw % 2 and not can_throw(game, row, int(state.tick), place, aim):
            spot = player.nearby[int(which * nearby)]
            place = plan.places[spot].x, plan.places[spot].y
        furthest = length(aim[0] - near[0], aim[1] - near[1]) + SURE * throwing_error(player, place, aim)
        if furthest < world.verbs.stone_noise and can_throw(game, row, int(state.tick), place, aim):
            return spot, aim
    return -1, near


@outlined
def choose_stone(
    game: Game, events: Array, row: Array, plan: FloorPlan, player: Player, state: Row, suspects: int, past: int
) -> bool:
    """Find a throw that would let it take a suspect down, or follow its route to a waypoint, unless that is -1."""
    world, mind, belief, now = game.world, player.mind[0], player.belief, state.tick * game.world.tick
    nearby, best, lands = _find_nearby(plan, player), 0.0, now + (world.verbs.throw_ticks + 1) * world.tick
    for _idea in range(int(player.self[0].ideas)):
        which, whom = random_pair(player.self)
        enemy = player.suspects[int(which * suspects)]
        if not may_react(world, belief, enemy, now):
            continue
        x, y, _ = expected_pose(world, belief, enemy, lands, 0.0)
        spot, aim = _draw_throw(game, row, plan, player, state, (x, y), nearby)
        if spot < 0:
            continue
        suppose(belief)
        expect_noise(game, row, belief, lands, aim, world.verbs.stone_noise)
        rehearse(world, plan, player, state)
        throws, prey = int((lands - now) / plan.step_time) + 1, whole(NOBODY)
        steps = _opening(plan, player, spot, past, throws) if past >= 0 else 0
        victim = enemy if whom < SAME_VICTIM else player.suspects[0]
        if steps < LEAST_OPENING and is_takeable(world, row, victim, int(state.tick)):
            steps, prey = _time_to_strike(world, row, plan, player, spot, nearby, victim, now), victim
        worth = steps * (steps >= LEAST_OPENING) * (1.0 if spot == mind.home else FROM_AFAR)
        if worth > best and not _leads_to_a_body(world, events, row, player, now):
            best, player.spots[0], mind.spots, mind.subject, mind.prey = worth, spot, 1, enemy, prey
            mind.aim_x, mind.aim_y = aim
        stop_supposing(belief)
    return best > 0


@inlined
def _draw_showing(
    world: World, row: Array, plan: FloorPlan, player: Player, enemy: int, nearby: int, now: float
) -> tuple[int, int]:
    """A waypoint in an enemy's sight, the further from it the likelier, and one beside that which is not; or -1."""
    (x, y, _), shown, hidden, most = expected_pose(world, player.belief, enemy, now, 0.0), -1, -1, 0.0
    for at in player.nearby[:nearby]:
        seems = length(plan.places[at].x - x, plan.places[at].y - y) * (1 + random_pair(player.self)[0])
        for edge in plan.edges[plan.starts[at] : plan.starts[at + 1] if seems > most else 0]:
            place = plan.places[edge.to]
            if (
                player.belief.watched[edge.to] >= MOSTLY
                and player.route.opener[edge.gate] == OPEN
                and expected_rate(world, row, player.belief, enemy, now, 0.0, (place.x, place.y), 0.0)
            ):
                shown, hidden, most = whole(edge.to), at, seems
                break
    return shown, hidden


@outlined
def choose_showing(
    game: Game, events: Array, row: Array, plan: FloorPlan, player: Player, state: Row, enemy: int
) -> bool:
    """Find a place far from a curious enemy at which to be glimpsed, and from which it could then get out of sight."""
    world, mind, belief, now = game.world, player.mind[0], player.belief, state.tick * game.world.tick
    traits, best = world.enemies[enemy], 0.0
    if traits.curious >= FULLEST_SHOWN or traits.reacts != Reaction.WALK or not may_react(world, belief, enemy, now):
        return False
    nearby, pose = _find_nearby(plan, player), expected_pose(world, belief, enemy, now, 0.0)
    for _ in range(math.ceil(player.self[0].ideas / IDEAS_A_SHOWING)):
        shown, hidden = _draw_showing(world, row, plan, player, enemy, nearby, now)
        if shown < 0:
            break
        place = plan.places[shown].x, plan.places[shown].y
        distance = length(place[0] - pose[0], place[1] - pose[1])
        suppose(belief)
        known = belief.known[enemy]
        known.meter = max(known.meter, traits.curious) + LOOKS_ON / max(notice_at(traits, distance), world.tick)
        expect_detour(game, row, belief, enemy, now - LOOKS_ON, pose, place, traits.reacts == Reaction.WALK)
        rehearse(world, plan, player, state)
        meter = max(plan_dash(world, row, plan, player, place, shown, now, ANYWHERE, whole(STEPS))[0], known.meter)
        worth = distance * (FULLEST_SHOWN - meter)
        if worth > best and not _leads_to_a_body(world, events, row, player, now):
            best, player.spots[0], mind.spots, mind.subject = worth, hidden, 1, enemy
            mind.aim_x, mind.aim_y = place
        stop_supposing(belief)
    return best > 0

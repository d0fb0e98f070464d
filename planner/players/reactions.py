"""What a player makes of the enemies' reactions: their meters, the detours that it expects, and how late they are.

It knows where an enemy who sets out is going, since that is its own noise, its own place or a body that it left. It
works the way out from the floor plan. How long the enemy lingers there, it has to learn.
"""

import math

from stealthlab.engine.arrays import Array, truth, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.detours import KEYS_A_CORNER, LEAST_LEG, OTHER_KEYS
from stealthlab.engine.rules.game import Game
from stealthlab.engine.rules.pathfinding import find_way
from stealthlab.engine.rules.poses import is_on_detour, pose_of
from stealthlab.engine.rules.state import History, is_watching, latest
from stealthlab.engine.rules.suspicion import NOBODY, meter_of, senses_now
from stealthlab.engine.rules.targets import Place
from stealthlab.engine.rules.world import BACK, FIRST_KEY, LAST_KEY, LATE, LEFT, Reaction, World, column_for
from stealthlab.planner.players.belief import (
    MOST_KEYS,
    SHARP_TURN,
    SURPRISING_METRES,
    Belief,
    Knowledge,
    along_detour,
    expected_pose,
    turn_between,
)

MOST_CORNERS = (MOST_KEYS - OTHER_KEYS) // KEYS_A_CORNER
A_WHILE_LONGER = 1.0  # s more that it expects of an enemy who lingers on


@outlined
def read_meters(world: World, history: History, belief: Belief, tick: int) -> None:
    """As they were at about a tick. An enemy that has sensed the player has shown how well it hears."""
    now, at = history.states[latest(history)], latest(history)
    while at > 0 and history.states[at].tick > tick + 1:
        at = history.states[at].parent
    row, then = history.rows[history.states[at].row], int(history.states[at].tick)
    for enemy in range(len(belief.known)):
        known = belief.known[enemy]
        known.meter = meter_of(world, row, enemy, max(tick, then))
        known.is_filling = is_watching(history.rows[now.row], enemy) and senses_now(world, row, enemy, then)
        known.hearing = world.enemies[enemy].hearing if known.is_filling else known.hearing


@outlined
def _add_key(belief: Belief, enemy: int, seconds: float, place: Place, turn: float) -> None:
    known = belief.known[enemy]
    last, key = belief.detours[enemy, known.keys - 1], belief.detours[enemy, known.keys]
    key.time, key.x, key.y, key.facing = last.time + seconds, place[0], place[1], last.facing + turn
    known.keys += 1


@outlined
def _head_for(world: World, belief: Belief, enemy: int, to: Place, walks: bool) -> None:
    traits, last = world.enemies[enemy], belief.detours[enemy, belief.known[enemy].keys - 1]
    dx, dy = to[0] - last.x, to[1] - last.y
    if length(dx, dy) >= LEAST_LEG:
        turn = turn_between(last.facing, math.atan2(dy, dx))
        _add_key(belief, enemy, abs(math.degrees(turn)) / traits.turn_speed, (last.x, last.y), turn)
        if walks:
            _add_key(belief, enemy, length(dx, dy) / traits.hurry, to, 0.0)


@outlined
def expect_detour(
    game: Game,
    row: Array,
    belief: Belief,
    enemy: int,
    time: float,
    pose: tuple[float, float, float],
    to: Place,
    walks: bool,
) -> None:
    """Of an enemy who sets out at a time, from a place and a facing."""
    world, known, keys, nodes, post = game.world, belief.known[enemy], belief.detours[enemy], belief.nodes, pose[:2]
    traits, corners = world.enemies[enemy], 0
    if walks and traits.hurry > 0:
        corners = min(find_way(game, nodes, row, round(time / world.tick), post, to), MOST_CORNERS)
    keys[0].time, keys[0].x, keys[0].y, keys[0].facing, known.keys = time, pose[0], pose[1], pose[2], 1
    for corner in range(corners + 1):
        _head_for(
            world, belief, enemy, (nodes[corner].x, nodes[corner].y) if corner < corners else to, corner < corners
        )
    _add_key(belief, enemy, known.linger, (keys[known.keys - 1].x, keys[known.keys - 1].y), 0.0)
    for corner in range(corners - 2, -2, -1):
        _head_for(world, belief, enemy, (nodes[corner].x, nodes[corner].y) if corner >= 0 else post, truth(True))
    turn = turn_between(keys[known.keys - 1].facing, pose[2])
    _add_key(belief, enemy, abs(math.degrees(turn)) / traits.turn_speed, post, turn)
    known.leaves, known.back, known.detour = time, keys[known.keys - 1].time, -1
    known.late += known.back - known.leaves


@inlined
def may_react(world: World, belief: Belief, enemy: int, time: float) -> bool:
    known = belief.known[enemy]
    return known.knowledge != Knowledge.NONE and world.enemies[enemy].reacts != Reaction.NEVER and known.back <= time


@outlined
def expect_noise(game: Game, row: Array, belief: Belief, time: float, place: Place, radius: float) -> float:
    """Expect a detour of each enemy that it knows of and that should hear. Returns when all are back, or 0."""
    world, walker, least, back = game.world, whole(NOBODY), math.inf, 0.0
    for turn in range(2 * len(belief.known)):  # twice over: to find the nearest who would walk, and then to send them
        enemy = turn % len(belief.known)
        pose = expected_pose(world, belief, enemy, time, 0.0)
        distance = length(pose[0] - place[0], pose[1] - place[1])
        if not may_react(world, belief, enemy, time) or distance > radius:
            continue
        if turn >= len(belief.known):
            expect_detour(game, row, belief, enemy, time, pose, place, enemy == walker)
            back = max(back, belief.known[enemy].back)
        elif distance < least and world.enemies[enemy].reacts == Reaction.WALK:
            walker, least = enemy, distance
    return back


@outlined
def follow_detours(game: Game, events: Array, row: Array, belief: Belief, tick: int, now: float) -> bool:
    """Put right what it expects of the enemies in view, as they were at a tick. Returns whether it had to."""
    world, is_news, time = game.world, False, tick * game.world.tick
    for enemy in range(len(belief.known)):
        known, own, linger = belief.known[enemy], column_for(world, enemy), world.enemies[enemy].linger
        if known.last_seen != now or not is_watching(row, enemy):
            continue
        if is_on_detour(world, row, enemy, tick):
            first = whole(row[own + FIRST_KEY])
            if known.detour == first:
                pose = pose_of(world, events, row, enemy, tick)
                x, y, facing = along_detour(belief.detours[enemy], known.keys, time)
                has_turned = abs(turn_between(facing, pose.facing)) > SHARP_TURN
                if known.linger == linger or not (has_turned or length(x - pose.x, y - pose.y) > SURPRISING_METRES):
                    continue
                known.linger = min(known.linger + A_WHILE_LONGER, linger)
            cause, post, walks = events[first - 1], events[first], False
            for key in events[first : row[own + LAST_KEY]]:
                walks |= key.x != post.x or key.y != post.y
            known.late = (row[own + LATE] - row[own + BACK] + row[own + LEFT]) * world.tick
            stood = post.x, post.y, math.radians(post.amount)
            expect_detour(game, row, belief, enemy, cause.start, stood, (cause.x, cause.y), walks)
            known.detour, is_news = first, True
        elif row[own + BACK] < tick and time > known.leaves + world.tick:
            late = row[own + LATE] * world.tick
            is_news |= abs(late - known.late) > world.tick or known.back > now
            known.late, known.keys, known.back = late, 0, min(known.back, time)
    return is_news


@inlined
def suppose(belief: Belief) -> None:
    """What it comes to expect from here on lasts only until `stop_supposing`."""
    for enemy in range(len(belief.known)):
        belief.kept[enemy] = belief.known[enemy]


@inlined
def stop_supposing(belief: Belief) -> None:
    for enemy in range(len(belief.known)):
        belief.known[enemy] = belief.kept[enemy]

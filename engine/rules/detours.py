"""Detours: enemies leave their patrols to look into a glimpse, a noise or a body, and take them up again late."""

import math

from stealthlab.engine.arrays import Array, Row, truth, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.events import Cause, Event
from stealthlab.engine.rules.game import Game
from stealthlab.engine.rules.pathfinding import find_way
from stealthlab.engine.rules.patrol import shortest_turn
from stealthlab.engine.rules.poses import pose_of
from stealthlab.engine.rules.state import History, add_event, change, fits_events, is_there, is_watching, mix_in
from stealthlab.engine.rules.suspicion import NOBODY, meter_of
from stealthlab.engine.rules.targets import Place
from stealthlab.engine.rules.vision import Presence
from stealthlab.engine.rules.world import BACK, FIRST_KEY, LAST_KEY, LATE, LEFT, Reaction, World, column_for
from stealthlab.engine.tolerances import HALF_TURN_SLACK, METER_SLACK, TICK_SLACK

NO_NOISE = -1
LEAST_LEG = 1e-3  # m: a shorter one has no direction worth turning to
MOST_TICKS = 2**30  # of a detour: past any horizon, and safe to add to
KEYS_A_CORNER, OTHER_KEYS = 4, 6


@inlined
def add_noise(history: History, state: Row, time: float, place: Place, radius: float) -> int:
    """Returns its event, or NO_NOISE."""
    if radius <= 0 or not fits_events(history, 1):
        return NO_NOISE
    noise = add_event(history, state, Event.NOISE, NOBODY, time, radius)
    noise.x, noise.y = place
    return history.used[0].events - 1


@inlined
def is_free(world: World, row: Array, enemy: int, tick: int) -> bool:
    """To begin a detour."""
    reacts = world.enemies[enemy].reacts != Reaction.NEVER and tick >= row[column_for(world, enemy) + BACK]
    return reacts and is_watching(row, enemy) and is_there(world, row, enemy, tick)


@outlined
def _add_key(history: History, state: Row, seconds: float, x: float, y: float, turn: float) -> None:
    """After the last keyframe."""
    last = history.events[history.used[0].events - 1]
    key = add_event(history, state, Event.KEYFRAME, last.subject, last.start, last.amount + turn)
    key.end, key.x, key.y = last.end + seconds, x, y
    key.done = key.end == last.end and abs(turn) > HALF_TURN_SLACK


@outlined
def _head_for(history: History, state: Row, traits: Row, to: Place, walks: bool) -> None:
    last = history.events[history.used[0].events - 1]
    dx, dy = to[0] - last.x, to[1] - last.y
    if length(dx, dy) >= LEAST_LEG:
        turn = shortest_turn(last.amount, math.degrees(math.atan2(dy, dx)))
        _add_key(history, state, abs(turn) / traits.turn_speed, last.x, last.y, turn)
        if walks:
            _add_key(history, state, length(dx, dy) / traits.hurry, to[0], to[1], 0.0)


@inlined
def leave_patrol(world: World, history: History, state: Row, events: Array, detour: int, last_key: int) -> None:
    """Change a state's own row for a detour whose events are written."""
    event = events[detour]
    own, left, back = column_for(world, event.subject), round(event.start / world.tick), round(event.end / world.tick)
    change(history, state, own + LATE, history.rows[state.row, own + LATE] + back - left)
    change(history, state, own + BACK, back)
    mix_in(state, own + LEFT, int(abs(event.x * 1e4 + event.y * 1e8) + left) & 0xFFFFFFFF)
    row = history.rows[state.row]
    row[own + LEFT], row[own + FIRST_KEY], row[own + LAST_KEY] = left, detour + 1, last_key


@outlined
def _begin(
    game: Game, history: History, state: Row, enemy: int, tick: int, cause: int, place: Place, walks: bool
) -> None:
    world, nodes, row, used = game.world, history.nodes, history.rows[state.row], history.used[0]
    traits, pose, time = world.enemies[enemy], pose_of(world, history.events, row, enemy, tick), tick * world.tick
    corners = find_way(game, nodes, row, tick, (pose.x, pose.y), place) if walks and traits.hurry > 0 else 0
    if not fits_events(history, KEYS_A_CORNER * corners + OTHER_KEYS):
        return
    first, detour = used.events, add_event(history, state, Event.DETOUR, enemy, time, float(cause))
    start = add_event(history, state, Event.KEYFRAME, enemy, time, math.degrees(pose.facing) % 360)
    detour.x, detour.y, start.x, start.y, start.done = place[0], place[1], pose.x, pose.y, False
    for corner in range(corners + 1):
        _head_for(
            history, state, traits, (nodes[corner].x, nodes[corner].y) if corner < corners else place, corner < corners
        )
    last = history.events[used.events - 1]
    _add_key(history, state, traits.linger, last.x, last.y, 0.0)
    for corner in range(corners - 2, -2, -1):
        _head_for(
            history, state, traits, (nodes[corner].x, nodes[corner].y) if corner >= 0 else (pose.x, pose.y), truth(True)
        )
    turn = shortest_turn(history.events[used.events - 1].amount, start.amount)
    _add_key(history, state, abs(turn) / traits.turn_speed, pose.x, pose.y, turn)
    seconds = history.events[used.events - 1].end - time
    detour.end = (tick + max(math.ceil(min(seconds / world.tick, MOST_TICKS) - TICK_SLACK), 1)) * world.tick
    _add_key(history, state, 0.0, pose.x, pose.y, 0.0)
    history.events[used.events - 1].end = max(detour.end, time + seconds)
    leave_patrol(world, history, state, history.events, first, used.events - 1)


@inlined
def _hears(world: World, history: History, row: Array, enemy: int, tick: int, noise: Row) -> float:
    """How far off a free enemy hears a noise; infinite if it does not."""
    pose = pose_of(world, history.events, row, enemy, tick)
    distance = length(noise.x - pose.x, noise.y - pose.y)
    return distance if distance <= noise.amount and is_free(world, row, enemy, tick) else math.inf


@outlined
def _react_to_noise(game: Game, history: History, state: Row, tick: int, noise: Row) -> None:
    world, row, walker, least = game.world, history.rows[state.row], NOBODY, math.inf
    for enemy in range(len(world.enemies)):
        distance = _hears(world, history, row, enemy, tick, noise)
        if distance < least and world.enemies[enemy].reacts == Reaction.WALK:
            walker, least = enemy, distance
    for enemy in range(len(world.enemies)):
        if _hears(world, history, row, enemy, tick, noise) < math.inf:
            _begin(game, history, state, enemy, tick, whole(Cause.NOISE.value), (noise.x, noise.y), enemy == walker)


@outlined
def react(game: Game, history: History, state: Row, tick: int, player: Presence, noises: tuple[int, int]) -> None:
    """Begin the detours that follow from a tick's look and its noises, in the latest state, whose row is its own."""
    world, row = game.world, history.rows[state.row]
    for enemy in range(len(world.enemies)):
        traits = world.enemies[enemy]
        is_curious = (
            history.senses[enemy].gain > 0 and meter_of(world, row, enemy, tick) >= traits.curious - METER_SLACK
        )
        if is_curious and is_free(world, row, enemy, tick):
            walks = traits.reacts == Reaction.WALK
            _begin(game, history, state, enemy, tick, whole(Cause.PLAYER.value), (player.x, player.y), walks)
    for noise in noises:
        if noise != NO_NOISE:
            _react_to_noise(game, history, state, tick, history.events[noise])
    for enemy in range(len(world.enemies)):
        if history.senses[enemy].body >= 0 and is_free(world, row, enemy, tick):
            body, walks = (
                pose_of(world, history.events, row, history.senses[enemy].body, tick),
                world.enemies[enemy].reacts == Reaction.WALK,
            )
            _begin(game, history, state, enemy, tick, whole(Cause.BODY.value), (body.x, body.y), walks)

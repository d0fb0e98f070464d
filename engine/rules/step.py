"""The one step of play. The search, its links, the shortcutter and play by hand all go on by `advance`."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, Whole, columns
from stealthlab.engine.geometry.floor import Floor, can_walk
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.geometry.sliding import is_within_reach
from stealthlab.engine.jit.kernels import inlined, kernel, outlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.combat import end_fight, join, trade_blows
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.sightings import Leg, Sight, first_sighting, place_on
from stealthlab.engine.rules.state import (
    History,
    Kind,
    Start,
    add_state,
    change,
    has_pack,
    has_room,
    is_dead,
    is_watching,
    latest,
    own_row,
)
from stealthlab.engine.rules.vision import NEVER_AGAIN, sees, ticks_out_of_reach
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import CONTACT, INSTANT, PACK_REACH


class Fate(IntEnum):
    """What became of a step. Unless it is ADDED, WON, DIED or DETECTED, nothing was added."""

    ADDED = 0
    TOO_FAR = 1  # for the time
    BLOCKED = 2  # by a wall
    WON = 3
    DIED = 4
    DETECTED = 5
    PAST_HORIZON = 6  # the step or its fight would have been
    REFUSED = 7  # the player would have been seen, and will not fight
    OUT_OF_REACH = 8  # the action cannot be done there
    NO_ROOM = 9  # in the history


# What an action can be aimed at: the goal, and then the packs. An action is a row of this table.
TARGET = columns(x="f8", y="f8", reach="f8", heal="f8")
NO_ACTION, FINISH, FIRST_PACK = -1, 0, 1
# Options of a step, as bits.
AVOID_FIGHTS = 1
WALLS_CHECKED = 2  # the caller has found the straight way clear
Place = tuple[float, float]


@by_reference
class Game(NamedTuple):
    world: World
    floor: Floor
    sight: Sight
    targets: Array  # TARGET
    speed: float  # m/s
    full_health: float


def game_of(level: Level, world: World, floor: Floor, sight: Sight) -> Game:
    packs = [(*pack.at, level.player.radius + PACK_REACH, pack.heal or math.inf) for pack in level.health_packs]
    targets = np.array([(*level.goal.at, level.goal.radius, 0), *packs], TARGET)
    return Game(world, floor, sight, targets, level.player.speed, level.player.health)


def start_of(level: Level, world: World) -> Start:
    return Start(*level.player.start, 0, level.player.health, world.opening)


@inlined
def begin(game: Game, history: History, start: Start, options: int) -> Fate:
    """Empty the history but for a start, and the fight that follows if that is in sight."""
    used, root, place = history.used[0], history.states[0], (start.x, start.y)
    used.states, used.rows, used.events = 1, 0, 0
    root.x, root.y, root.tick, root.health, root.key = start.x, start.y, start.tick, start.health, 0
    root.parent, root.kind, root.first_event, root.events, root.kills = -1, Kind.START, 0, 0, 0
    own_row(history, root, start.row)
    return _encounter(game, history, latest(history), np.int64(start.tick), place, place, np.int64(options))


@inlined
def advance(
    game: Game, history: History, at: int, to: Place, tick: float, action: int, options: int
) -> tuple[Fate, int]:
    """Go straight from a state to a place by a tick, and do an action there. A sighting ends the step with its fight.

    The new states are the history's latest. Returns the step's fate, and who saw the player, or -1. A step that ends
    between two ticks must not pass one, and the step after it must not go past the next.
    """
    return _advance(game, history, np.int64(at), to, np.float64(tick), np.int64(action), np.int64(options))


@outlined
def _advance(
    game: Game, history: History, at: Whole, to: Place, tick: float, action: Whole, options: Whole
) -> tuple[Fate, int]:
    state: Row = history.states[at]
    world, (x, y) = game.world, to
    row, moves = history.rows[state.row], x != state.x or y != state.y
    if not has_room(history, 1):
        return Fate.NO_ROOM, -1
    if tick * world.tick > world.horizon + INSTANT:
        return Fate.PAST_HORIZON, -1
    if length(x - state.x, y - state.y) > (tick - state.tick) * world.tick * game.speed + CONTACT:
        return Fate.TOO_FAR, -1
    if moves and not options & WALLS_CHECKED and not can_walk(game.floor, state.x, state.y, x, y):
        return Fate.BLOCKED, -1
    if action != NO_ACTION and not can_do(game, row, action, x, y):
        return Fate.OUT_OF_REACH, -1
    if int(tick) > int(state.tick):
        leg = _as_looked_at(history, state, x, y, int(tick))
        seen_at, seen_by = first_sighting(world, game.sight, row, leg)
        if seen_by >= 0:
            here, last = place_on(leg, seen_at), place_on(leg, seen_at - 1)
            return Fate.REFUSED if options & AVOID_FIGHTS else _encounter(
                game, history, at, seen_at, here, last, options
            ), seen_by
    after = add_state(history, at, Kind.MOVE if moves else Kind.WAIT, x, y, tick)
    if action == FINISH:
        after.kind = Kind.GOAL
    elif action != NO_ACTION:
        _take_pack(game, history, after, action)
    return Fate.ADDED, -1


@kernel
def play_step(game: Game, history: History, to: Place, tick: float) -> Fate:
    """For a player who steers: go on to a place, take any pack in reach that would heal, and finish in the goal."""
    fate = advance(game, history, latest(history), to, tick, NO_ACTION, 0)[0]
    if fate == Fate.BLOCKED or fate == Fate.TOO_FAR:  # by rounding
        state = history.states[latest(history)]
        fate = advance(game, history, latest(history), (state.x, state.y), tick, NO_ACTION, 0)[0]
    for action in range(FIRST_PACK, len(game.targets) + 1):
        state, action = history.states[latest(history)], action if action < len(game.targets) else FINISH
        if fate != Fate.PAST_HORIZON and not is_dead(state) and (action == FINISH or state.health < game.full_health):
            advance(game, history, latest(history), (state.x, state.y), state.tick, action, 0)
    return fate


@inlined
def can_do(game: Game, row: Array, action: int, x: float, y: float) -> bool:
    target = game.targets[action]
    is_there = action == FINISH or has_pack(game.world, row, action - FIRST_PACK)
    return is_there and is_within_reach(game.floor.outline, x, y, target.x, target.y, target.reach)


@inlined
def _as_looked_at(history: History, state: Row, x: float, y: float, tick: int) -> Leg:
    """Enemies look only on ticks, so a way that bends between two is seen just when the straight one is."""
    looked = np.floor(state.tick)
    while state.tick > looked and state.kind != Kind.POST_COMBAT:
        state = history.states[state.parent]
    return Leg(state.x, state.y, state.tick, x, y, tick)


@inlined
def _add_event(history: History, state: Row, kind: int, subject: int, time: float, amount: float) -> None:
    event = history.events[history.used[0].events]
    event.kind, event.subject, event.amount, event.done = kind, subject, amount, True
    event.start, event.end, event.x, event.y = time, time, state.x, state.y
    history.used[0].events += 1
    state.events += 1


@inlined
def _take_pack(game: Game, history: History, state: Row, action: int) -> None:
    before, pack = state.health, action - FIRST_PACK
    state.kind, state.health = Kind.PACK, min(before + game.targets[action].heal, game.full_health)
    own_row(history, state, history.rows[state.row])
    change(history, state, game.world.packs_from + pack, 0)
    healed = state.health - before if before < math.inf else 0.0
    _add_event(history, state, Event.PICKUP, pack, state.tick * game.world.tick, healed)


@inlined
def _look(
    world: World, history: History, row: Array, tick: int, place: Place, last: Place, joined: int
) -> tuple[int, int, int]:
    """Those who see the player at a tick join the queue.

    Returns how many have joined in all, the next tick at which any other could see, and an alarm that does now, or -1.
    """
    queue, next_look, (x, y) = history.events[history.used[0].events :], history.next_look, place
    before, soonest = joined, NEVER_AGAIN
    for enemy in range(len(next_look)):
        if next_look[enemy] == tick:
            if not sees(world, row, enemy, tick, x, y, last[0], last[1]):
                next_look[enemy] += max(ticks_out_of_reach(world, row, enemy, tick, x, y, 0.0), 1)
            elif world.enemies[enemy].alarm:
                return before, soonest, enemy
            else:
                join(world.enemies, queue, joined, enemy, tick * world.tick)
                next_look[enemy], joined = NEVER_AGAIN, joined + 1
        soonest = min(soonest, next_look[enemy])
    return joined, soonest, -1


@outlined
def _encounter(game: Game, history: History, at: int, first: Whole, place: Place, last: Place, options: Whole) -> Fate:
    """Play out whatever begins at a tick for a player at `place`, who was at `last` a tick earlier."""
    world, state, used = game.world, history.states[at], history.used[0]
    row, queue = history.rows[state.row], history.events[used.events :]
    for enemy in range(len(world.enemies)):
        history.next_look[enemy] = first if is_watching(row, enemy) else NEVER_AGAIN
    tick, health, joined, killed = first, state.health, 0, 0
    while True:
        joined, soonest, alarm = _look(world, history, row, tick, place, last, joined)
        now = tick * world.tick
        if alarm < 0 and not joined:
            return Fate.ADDED
        if options & AVOID_FIGHTS:
            return Fate.REFUSED
        if alarm >= 0:
            break
        looks_again = soonest < world.poses.shape[1]
        until = soonest * world.tick if looks_again else world.horizon
        now, health, killed = trade_blows(world.enemies, queue, killed, joined, now, until, health)
        if health <= 0 or (killed == joined and (now < until - INSTANT or not looks_again)):
            break
        if not looks_again:
            return Fate.PAST_HORIZON
        tick, last = soonest, place

    end = now / world.tick
    if abs(end - math.floor(end + 0.5)) * world.tick <= INSTANT:  # the fight has had that tick's look
        end = float(math.floor(end + 0.5))
    add_state(history, at, Kind.COMBAT, place[0], place[1], first)
    kind = Kind.DETECTED if alarm >= 0 else Kind.DEAD if health <= 0 else Kind.POST_COMBAT
    after = add_state(history, latest(history), kind, place[0], place[1], end)
    after.health, after.events, after.kills, used.events = health, joined, after.kills + joined, used.events + joined
    end_fight(world.enemies, queue[:joined], now)
    own_row(history, after, row)
    for fight in queue[:joined]:
        fight.x, fight.y = place
        if fight.done:
            change(history, after, fight.subject, round(fight.start / world.tick))
    if alarm >= 0:
        _add_event(history, after, Event.ALARM, alarm, now, 0.0)
    return Fate.DETECTED if alarm >= 0 else Fate.DIED if health <= 0 else Fate.WON

"""The one step of play. The search, its links, the shortcutter and play by hand all go on by `advance`."""

import numpy as np

from stealthlab.engine.arrays import Row, whole
from stealthlab.engine.geometry.floor import can_walk
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, kernel, outlined
from stealthlab.engine.rules.actions import act
from stealthlab.engine.rules.detours import NO_NOISE
from stealthlab.engine.rules.encounter import ACCEPT_SHUT_IN, AVOID_FIGHTS, WALLS_CHECKED, Fate
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.game import Game, can_do
from stealthlab.engine.rules.sightings import Leg, first_sighting
from stealthlab.engine.rules.state import (
    History,
    Kind,
    Start,
    add_event,
    add_state,
    change,
    has_room,
    is_dead,
    latest,
    mark,
    own_row,
    rewind,
    shares_row,
)
from stealthlab.engine.rules.targets import FINISH, FIRST_PACK, FIRST_TAKEDOWN, NO_ACTION, Place
from stealthlab.engine.rules.vision import Presence
from stealthlab.engine.rules.watching import NO_TICK, first_fixture_met, interrupt, look_once, runs_on, watch
from stealthlab.engine.tolerances import CONTACT, INSTANT


@inlined
def begin(game: Game, history: History, start: Start, options: int) -> Fate:
    """Empty the history but for a start, and the fight that follows if that is in sight."""
    used, root = history.used[0], history.states[0]
    used.states, used.rows, used.events, used.overflowed = 1, 0, len(start.events), False
    root.x, root.y, root.tick, root.health, root.key = start.x, start.y, start.tick, start.health, 0
    root.parent, root.kind, root.first_event, root.events, root.kills = -1, Kind.START, 0, len(start.events), 0
    root.action, root.takedowns, root.running = NO_ACTION, 0, False
    own_row(history, root, start.row)
    for index in range(len(start.events)):
        history.events[index] = start.events[index]
    if start.tick and game.world.has_verbs:  # its meters have had that tick's look
        return Fate.ADDED
    player = Presence(root.x, root.y, root.x, root.y, False, False)
    return look_once(game, history, player, whole(NO_NOISE), whole(options))[0]


@inlined
def advance(
    game: Game, history: History, at: int, to: Place, tick: float, action: int, options: int
) -> tuple[Fate, int]:
    """Go straight from a state to a place by a tick, and do an action there. A sighting ends the step with its fight.

    The new states are the history's latest. Returns the step's fate, and who saw the player, or -1. A step that ends
    between two ticks must not pass one, and the step after it must not go past the next.
    """
    return _advance(game, history, whole(at), to, np.float64(tick), whole(action), whole(options))


@outlined
def _advance(
    game: Game, history: History, at: int, to: Place, tick: float, action: int, options: int
) -> tuple[Fate, int]:
    state: Row = history.states[at]
    world, (x, y) = game.world, to
    row, moves = history.rows[state.row], x != state.x or y != state.y
    if not has_room(history, 1):
        history.used[0].overflowed |= world.has_verbs  # an earlier step took more than its share
        return Fate.NO_ROOM, -1
    if tick * world.tick > world.horizon + INSTANT:
        return Fate.PAST_HORIZON, -1
    if length(x - state.x, y - state.y) > (tick - state.tick) * world.tick * game.speed + CONTACT:
        return Fate.TOO_FAR, -1
    if moves and not options & WALLS_CHECKED and not can_walk(game.floor, state.x, state.y, x, y):
        return Fate.BLOCKED, -1
    if NO_ACTION < action < FIRST_TAKEDOWN and not can_do(game, row, action, x, y, tick):
        return Fate.OUT_OF_REACH, -1
    shut_at = first_fixture_met(game, row, state, to, tick) if world.varies and len(world.fixtures.table) else NO_TICK
    if shut_at < 0 or (shut_at != NO_TICK and not options & ACCEPT_SHUT_IN):
        return Fate.BLOCKED, -1
    untried, fate, seen_by = mark(history), Fate.ADDED, -1
    after = add_state(history, at, Kind.MOVE if moves else Kind.WAIT, x, y, tick)
    if int(tick) > int(state.tick):
        leg = _as_looked_at(history, state, x, y, int(tick))
        if world.has_verbs:
            seen_at, seen_by = watch(game, history, leg, min(leg.tick1, shut_at - 1), options)
            after.running = runs_on(world, leg, leg.tick1, state.running)
        else:
            seen_at, seen_by = first_sighting(world, game.sight, row, leg)
        if seen_by >= 0 or shut_at != NO_TICK:
            first, action = min(seen_at, shut_at), NO_ACTION
            fate = Fate.REFUSED if options & AVOID_FIGHTS else interrupt(game, history, leg, first, options)
    if action == FINISH:
        after.kind = Kind.GOAL
    elif world.has_mechanics and action >= game.packs_end:
        fate, seen_by = act(game, history, action, options)
    elif action != NO_ACTION:
        after.action = action
        _take_pack(game, history, after, game.targets[action])
    fate = Fate.NO_ROOM if history.used[0].overflowed else fate
    if not is_played(fate):
        rewind(history, untried)
    return fate, seen_by


@inlined
def is_played(fate: Fate) -> bool:
    """Whether the step added to the history."""
    return fate == Fate.ADDED or fate == Fate.WON or fate == Fate.DIED or fate == Fate.DETECTED or fate == Fate.SHUT_IN


@kernel
def play_step(game: Game, history: History, to: Place, tick: float, action: int) -> Fate:
    """For a player who steers: go to a place and do any action, take packs that heal, and finish in the goal."""
    fate = advance(game, history, latest(history), to, tick, action, ACCEPT_SHUT_IN)[0]
    if fate == Fate.BLOCKED or fate == Fate.TOO_FAR or fate == Fate.OUT_OF_REACH:  # by rounding, or a fact has lapsed
        state = history.states[latest(history)]
        fate = advance(game, history, latest(history), (state.x, state.y), tick, NO_ACTION, ACCEPT_SHUT_IN)[0]
    for target in range(FIRST_PACK, game.packs_end + 1):
        state, target = history.states[latest(history)], target if target < game.packs_end else FINISH
        if fate != Fate.PAST_HORIZON and not is_dead(state) and (target == FINISH or state.health < game.full_health):
            advance(game, history, latest(history), (state.x, state.y), state.tick, target, 0)
    return Fate.NO_ROOM if history.used[0].overflowed else fate


@inlined
def _as_looked_at(history: History, state: Row, x: float, y: float, tick: int) -> Leg:
    """Enemies look only on ticks, so a way that bends between two is seen just when the straight one is."""
    looked = np.floor(state.tick)
    while state.tick > looked and (state.kind == Kind.MOVE or state.kind == Kind.WAIT or state.kind == Kind.PACK):
        state = history.states[state.parent]
    return Leg(state.x, state.y, state.tick, x, y, tick)


@inlined
def _take_pack(game: Game, history: History, state: Row, pack: Row) -> None:
    before = state.health
    state.kind, state.health = Kind.PACK, min(before + pack.amount, game.full_health)
    if shares_row(history, state):  # a history has room for one row to a state
        own_row(history, state, history.rows[state.row])
    change(history, state, game.world.packs_from + pack.subject, 0)
    healed = state.health - before if before < np.inf else 0.0
    add_event(history, state, Event.PICKUP, pack.subject, state.tick * game.world.tick, healed)

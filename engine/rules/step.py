"""The one step of play. The search, its links, the shortcutter and play by hand all go on by `advance`."""

import numpy as np

from stealthlab.engine.arrays import Array, Row, whole
from stealthlab.engine.geometry.floor import can_walk
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, kernel, outlined
from stealthlab.engine.level.limits import MOST_COORDINATE
from stealthlab.engine.rules.combat import MOST_ROUNDS
from stealthlab.engine.rules.encounter import ACCEPT_SHUT_IN, AVOID_FIGHTS, WALLS_CHECKED, Fate, encounter
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.facts import holds
from stealthlab.engine.rules.fixtures import SOLID, may_meet, meets
from stealthlab.engine.rules.game import Game, can_do
from stealthlab.engine.rules.sightings import Leg, first_sighting, place_on
from stealthlab.engine.rules.state import (
    History,
    Kind,
    Start,
    add_event,
    add_state,
    change,
    establish,
    has_room,
    is_dead,
    latest,
    mark,
    own_row,
    rewind,
)
from stealthlab.engine.rules.targets import FINISH, FIRST_PACK, NO_ACTION, Place, Verb
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import CONTACT, INSTANT

NOWHERE = (9.0 * MOST_COORDINATE, 0.0)  # where a player in a passage is: out of every enemy's range
NO_TICK = 2**40


@inlined
def begin(game: Game, history: History, start: Start, options: int) -> Fate:
    """Empty the history but for a start, and the fight that follows if that is in sight."""
    used, root, place = history.used[0], history.states[0], (start.x, start.y)
    used.states, used.rows, used.events = 1, 0, 0
    root.x, root.y, root.tick, root.health, root.key = start.x, start.y, start.tick, start.health, 0
    root.parent, root.kind, root.first_event, root.events, root.kills = -1, Kind.START, 0, 0, 0
    root.action = NO_ACTION
    own_row(history, root, start.row)
    return encounter(game, history, latest(history), whole(start.tick), place, place, whole(options))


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
        return Fate.NO_ROOM, -1
    if tick * world.tick > world.horizon + INSTANT:
        return Fate.PAST_HORIZON, -1
    if length(x - state.x, y - state.y) > (tick - state.tick) * world.tick * game.speed + CONTACT:
        return Fate.TOO_FAR, -1
    if moves and not options & WALLS_CHECKED and not can_walk(game.floor, state.x, state.y, x, y):
        return Fate.BLOCKED, -1
    if action != NO_ACTION and not can_do(game, row, action, x, y, tick):
        return Fate.OUT_OF_REACH, -1
    shut_at = _first_fixture_met(game, row, state, to, tick) if len(world.fixtures.table) else NO_TICK
    if shut_at < 0 or (shut_at != NO_TICK and not options & ACCEPT_SHUT_IN):
        return Fate.BLOCKED, -1
    if int(tick) > int(state.tick):
        leg = _as_looked_at(history, state, x, y, int(tick))
        seen_at, seen_by = first_sighting(world, game.sight, row, leg)
        if seen_by >= 0 or shut_at != NO_TICK:
            if options & AVOID_FIGHTS:
                return Fate.REFUSED, seen_by
            first = min(seen_at, shut_at)
            return encounter(game, history, at, first, place_on(leg, first), place_on(leg, first - 1), options), seen_by
    untried, after = mark(history), add_state(history, at, Kind.MOVE if moves else Kind.WAIT, x, y, tick)
    if action == FINISH:
        after.kind = Kind.GOAL
    elif action >= game.packs_end:
        fate, seen_by = _act(game, history, action, options)
        if not is_played(fate):
            rewind(history, untried)
        return fate, seen_by
    elif action != NO_ACTION:
        after.action = action
        _take_pack(game, history, after, game.targets[action])
    return Fate.ADDED, -1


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
    return fate


@inlined
def _as_looked_at(history: History, state: Row, x: float, y: float, tick: int) -> Leg:
    """Enemies look only on ticks, so a way that bends between two is seen just when the straight one is."""
    looked = np.floor(state.tick)
    while state.tick > looked and state.kind != Kind.POST_COMBAT:
        state = history.states[state.parent]
    return Leg(state.x, state.y, state.tick, x, y, tick)


@outlined
def _first_fixture_met(game: Game, row: Array, state: Row, to: Place, tick: float) -> int:
    """The tick at which one closes on the player, or NO_TICK; or -1 if the player would walk into one before that."""
    fixtures, radius, (x, y), met, closes = game.world.fixtures, game.floor.radius, to, NO_TICK, True
    per_tick = 1 / (tick - state.tick) if tick > state.tick else 0.0
    for fixture in fixtures.table:
        is_near = fixture.does & SOLID and may_meet(fixture, state.x, state.y, x, y, radius)
        if not (is_near and meets(fixtures, fixture, state.x, state.y, x, y, radius)):
            continue
        for now in range(int(state.tick), min(int(tick), met) + 1):
            if holds(
                fixtures.facts, row, fixture.when, now
            ):  # the walls that stand at a tick bind the move to the next
                begin, end = (max(now, state.tick) - state.tick) * per_tick, min((now + 1 - state.tick) * per_tick, 1.0)
                ax, ay = state.x + begin * (x - state.x), state.y + begin * (y - state.y)
                if meets(
                    fixtures, fixture, ax, ay, state.x + end * (x - state.x), state.y + end * (y - state.y), radius
                ):
                    is_new = now > state.tick and not holds(fixtures.facts, row, fixture.when, now - 1)
                    closes = (closes and now == met) or (is_new and meets(fixtures, fixture, ax, ay, ax, ay, radius))
                    met = now
                    break
    return met if closes else -1


@inlined
def _take_pack(game: Game, history: History, state: Row, pack: Row) -> None:
    before = state.health
    state.kind, state.health = Kind.PACK, min(before + pack.amount, game.full_health)
    own_row(history, state, history.rows[state.row])
    change(history, state, game.world.packs_from + pack.subject, 0)
    healed = state.health - before if before < np.inf else 0.0
    add_event(history, state, Event.PICKUP, pack.subject, state.tick * game.world.tick, healed)


@inlined
def use(world: World, history: History, state: Row, target: Row, end: int) -> None:
    """Change a state's own row for a use that ends at a tick."""
    establish(world, history, state, target.subject, end, target.lasts)
    change(history, state, world.ammo_at, min(history.rows[state.row, world.ammo_at] + int(target.amount), MOST_ROUNDS))


@outlined
def _act(game: Game, history: History, action: int, options: int) -> tuple[Fate, int]:
    """Use a thing, or take a passage, from the latest state. A fight before the end undoes it; no alert does."""
    world, began, target = game.world, history.states[latest(history)], game.targets[action]
    here, end, passes = (began.x, began.y), int(began.tick) + target.ticks, target.verb == Verb.PASS
    if end >= world.poses.shape[1]:
        return Fate.PAST_HORIZON, -1
    while not passes and history.states[latest(history)].tick < end - 1:
        state = history.states[latest(history)]
        row = history.rows[state.row]
        tick, seen_by = first_sighting(
            world, game.sight, row, Leg(began.x, began.y, state.tick, began.x, began.y, end - 1)
        )
        tick = min(tick, _first_fixture_met(game, row, state, here, end - 1.0))
        if tick >= end:
            break
        if not has_room(history, 1):
            return Fate.NO_ROOM, -1
        fate = encounter(game, history, latest(history), tick, here, here, options)
        if fate != Fate.WON or history.states[latest(history)].kills > began.kills:
            return fate, seen_by
    there = (target.to_x, target.to_y) if passes else here
    after = add_state(history, latest(history), Kind.ACTION, there[0], there[1], end)
    after.action = action
    event = add_event(history, after, Event.PASS if passes else Event.USE, target.subject, end * world.tick, 0.0)
    event.start, event.x, event.y = began.tick * world.tick, began.x, began.y
    if not passes:
        own_row(history, after, history.rows[after.row])
        use(world, history, after, target, end)
    return encounter(game, history, latest(history), end, there, NOWHERE if passes else here, options), -1

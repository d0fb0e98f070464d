"""Watching over a leg: what enemies make of the player, until a sighting or a closing wall cuts the leg short."""

from stealthlab.engine.arrays import Array, Row, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.detours import NO_NOISE, react
from stealthlab.engine.rules.encounter import AVOID_FIGHTS, STAY_CLEAN, Fate, encounter, is_shut_in, start_looking
from stealthlab.engine.rules.facts import holds
from stealthlab.engine.rules.fixtures import SOLID, may_meet, meets
from stealthlab.engine.rules.game import Game
from stealthlab.engine.rules.sightings import Leg, place_on
from stealthlab.engine.rules.state import History, Kind, latest, own_row, shares_row
from stealthlab.engine.rules.suspicion import NOBODY, sense, take_in
from stealthlab.engine.rules.targets import NO_ACTION, Place
from stealthlab.engine.rules.vision import NOWHERE, Presence, is_running
from stealthlab.engine.rules.world import World

NO_TICK = 2**40


@inlined
def _stride_of(leg: Leg) -> float:
    return length(leg.x1 - leg.x0, leg.y1 - leg.y0) / (leg.tick1 - leg.tick0)


@inlined
def runs_on(world: World, leg: Leg, tick: int, ran: bool) -> bool:
    """At a tick of a leg, or at the one before it, at which the player `ran` or not."""
    return is_running(world, _stride_of(leg) * min(tick - leg.tick0, 1.0)) if tick > leg.tick0 else ran


@inlined
def presence_on(world: World, leg: Leg, tick: int, ran: bool) -> Presence:
    (x, y), (last_x, last_y) = place_on(leg, tick), place_on(leg, tick - 1)
    return Presence(x, y, last_x, last_y, runs_on(world, leg, tick, ran), runs_on(world, leg, tick - 1, ran))


@outlined
def _heed(
    game: Game, history: History, tick: int, player: Presence, stride: float, noise: int, options: int
) -> tuple[int, int]:
    """Play a tick into the latest state, unless somebody stops the step. Returns who, and the next tick to play."""
    state: Row = history.states[latest(history)]
    look = sense(game, history, history.rows[state.row], tick, player, stride)
    if look.seen_by >= 0 and (player.x != NOWHERE[0] or options & AVOID_FIGHTS):  # nothing stops a passage
        return look.seen_by, tick
    if look.sensed_by >= 0 and options & STAY_CLEAN:
        return look.sensed_by, tick
    if look.sensed_by >= 0 or look.seen_by >= 0 or noise != NO_NOISE:
        if shares_row(history, state):
            own_row(history, state, history.rows[state.row])
        take_in(game.world, history, state, tick, player)
        react(game, history, state, tick, player, (noise, whole(NO_NOISE)))
    if look.seen_by >= 0:  # an alarm may have stopped
        start_looking(history, history.rows[state.row], tick + 1)
        return NOBODY, tick + 1
    return NOBODY, look.soonest


@outlined
def watch(game: Game, history: History, leg: Leg, last: int, options: int) -> tuple[int, int]:
    """Play a leg's ticks up to `last` into the latest state, which ends the leg. Stop before a sighting.

    Returns its tick and who sees, or NO_TICK and -1. On a level with no verbs, `first_sighting` says the same sooner.
    """
    state: Row = history.states[latest(history)]
    tick, stride = int(leg.tick0) + 1, _stride_of(leg)
    start_looking(history, history.rows[state.row], tick)
    while tick <= last:
        player = presence_on(game.world, leg, tick, state.running)
        seen_by, following = _heed(game, history, tick, player, stride, whole(NO_NOISE), options)
        if seen_by >= 0:
            return tick, seen_by
        tick = following
    return NO_TICK, NOBODY


@outlined
def look_once(game: Game, history: History, player: Presence, noise: int, options: int) -> tuple[Fate, int]:
    """For the latest state, which stands on a tick that has had no look. `noise` is an event of that tick."""
    state: Row = history.states[latest(history)]
    row, tick = history.rows[state.row], int(state.tick)
    if game.world.has_verbs and not is_shut_in(game, row, tick, (player.x, player.y)):
        start_looking(history, row, tick)
        seen_by = _heed(game, history, tick, player, 0.0, noise, options)[0]
        if seen_by < 0 or options & AVOID_FIGHTS:
            return Fate.ADDED if seen_by < 0 else Fate.REFUSED, seen_by
    return encounter(game, history, latest(history), tick, player, noise, options), NOBODY


@outlined
def interrupt(game: Game, history: History, leg: Leg, tick: int, options: int) -> Fate:
    """Cut short the leg that the latest state was to end, with an encounter at a tick."""
    state: Row = history.states[latest(history)]
    at, player = whole(state.parent), presence_on(game.world, leg, tick, history.states[state.parent].running)
    if shares_row(history, state):
        history.used[0].states -= 1
    else:  # it keeps what has changed on the way
        state.x, state.y, state.tick, state.running = player.last_x, player.last_y, tick - 1, player.ran
        at, state.action = latest(history), NO_ACTION
        if state.kind == Kind.ACTION:
            state.kind = Kind.ACTING
    return encounter(game, history, at, tick, player, whole(NO_NOISE), options)


@outlined
def first_fixture_met(game: Game, row: Array, state: Row, to: Place, tick: float) -> int:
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

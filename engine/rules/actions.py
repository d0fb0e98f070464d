"""Actions that take time: a use, a passage, a takedown and a throw."""

from stealthlab.engine.arrays import Row, whole
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.combat import MOST_ROUNDS
from stealthlab.engine.rules.detours import NO_NOISE, add_noise
from stealthlab.engine.rules.encounter import AVOID_FIGHTS, STAY_CLEAN, Fate
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.game import Game
from stealthlab.engine.rules.sightings import Leg, first_sighting
from stealthlab.engine.rules.state import (
    History,
    Kind,
    add_event,
    add_state,
    change,
    establish,
    has_room,
    latest,
    own_row,
    shares_row,
)
from stealthlab.engine.rules.targets import FIRST_TAKEDOWN, FIRST_THROW, Place, Verb
from stealthlab.engine.rules.verbs import aim_of, can_take_down, can_throw, fall, is_takedown, stones_of, throw
from stealthlab.engine.rules.vision import NOWHERE, Presence
from stealthlab.engine.rules.watching import NO_TICK, first_fixture_met, interrupt, look_once, watch
from stealthlab.engine.rules.world import STONES, World


@inlined
def use(world: World, history: History, state: Row, target: Row, end: int) -> None:
    """Change a state's own row for a use that ends at a tick."""
    row = history.rows[state.row]
    establish(world, history, state, target.subject, end, target.lasts)
    change(history, state, world.ammo_at, min(row[world.ammo_at] + int(target.amount), MOST_ROUNDS))
    if target.stones:
        change(
            history, state, world.verbs.player_from + STONES, min(stones_of(world, row) + target.stones, MOST_ROUNDS)
        )


@inlined
def ticks_of(game: Game, action: int) -> int:
    if action < FIRST_TAKEDOWN:
        return game.targets[action].ticks
    return game.world.verbs.takedown_ticks if action < FIRST_THROW else game.world.verbs.throw_ticks


@inlined
def _can_begin(game: Game, history: History, state: Row, action: int) -> bool:
    """A takedown or a throw, which depend on what the walk to them has stirred up."""
    row, tick, place = history.rows[state.row], int(state.tick), (state.x, state.y)
    if tick != state.tick or not game.world.has_verbs:
        return False
    if is_takedown(action):
        return can_take_down(game, history.events, row, action - FIRST_TAKEDOWN, tick, place)
    return can_throw(game, row, tick, place, aim_of(game.world, action))


@inlined
def _take_down(world: World, history: History, enemy: int, end: int) -> None:
    began: Row = history.states[latest(history)]
    state = add_state(history, latest(history), Kind.ACTING, began.x, began.y, began.tick)
    own_row(history, state, history.rows[state.row])
    fall(world, history, state, enemy, int(state.tick), int(state.tick) + 1)
    add_event(history, state, Event.TAKEDOWN, enemy, state.tick * world.tick, 0.0).end = end * world.tick
    state.takedowns += 1


@inlined
def _stand(game: Game, history: History, leg: Leg, options: int) -> tuple[int, int]:
    """`watch` all of a leg but its last tick. Returns the first tick that interrupts it, and who sees the player."""
    state: Row = history.states[history.states[latest(history)].parent]
    world, row, last, is_away = game.world, history.rows[state.row], leg.tick1 - 1, leg.x0 == NOWHERE[0]
    if state.tick >= last or (is_away and not world.has_verbs):
        return NO_TICK, -1
    shut_at = NO_TICK if is_away else first_fixture_met(game, row, state, (leg.x0, leg.y0), float(last))
    if world.has_verbs:
        tick, seen_by = watch(game, history, leg, min(last, shut_at - 1), options)
    else:
        tick, seen_by = first_sighting(world, game.sight, row, Leg(leg.x0, leg.y0, leg.tick0, leg.x1, leg.y1, last))
    return min(tick, shut_at), seen_by


@inlined
def _conclude(game: Game, history: History, began: Row, action: int) -> int:
    """Enter an action's event and effects in the latest state, which ends it. Returns its noise."""
    world, after = game.world, history.states[latest(history)]
    if is_takedown(action):
        return NO_NOISE
    time, target = after.tick * world.tick, game.targets[action if action < FIRST_THROW else 0]
    kind = Event.THROW if action >= FIRST_THROW else Event.PASS if target.verb == Verb.PASS else Event.USE
    event = add_event(history, after, kind, target.subject, time, 0.0)
    event.start, event.x, event.y = began.tick * world.tick, began.x, began.y
    if kind == Event.PASS:
        return NO_NOISE
    if shares_row(history, after):
        own_row(history, after, history.rows[after.row])
    if kind == Event.USE:
        use(world, history, after, target, int(after.tick))
        return add_noise(history, after, time, (target.to_x, target.to_y), target.noise)
    throw(world, history, after)
    event.x, event.y = aim_of(world, action)
    return add_noise(history, after, time, (event.x, event.y), world.verbs.stone_noise)


@outlined
def act(game: Game, history: History, action: int, options: int) -> tuple[Fate, int]:
    """From the latest state. A fight before the end undoes any but a takedown; no alert does."""
    world, began = game.world, history.states[latest(history)]
    here: Place = (began.x, began.y)
    target, end = game.targets[action if action < FIRST_TAKEDOWN else 0], int(began.tick) + ticks_of(game, action)
    if action >= FIRST_TAKEDOWN and not _can_begin(game, history, began, action):
        return Fate.OUT_OF_REACH, -1
    if end >= world.poses.shape[1]:
        return Fate.PAST_HORIZON, -1
    if options & STAY_CLEAN and (action >= FIRST_TAKEDOWN or target.noise > 0):
        return Fate.REFUSED, -1
    if is_takedown(action):
        _take_down(world, history, action - FIRST_TAKEDOWN, end)
    there, during = ((target.to_x, target.to_y), NOWHERE) if target.verb == Verb.PASS else (here, here)
    while True:
        state = history.states[latest(history)]
        after = add_state(history, latest(history), Kind.ACTION, there[0], there[1], max(state.tick, end))
        after.action = action
        if state.tick >= end:  # a fight outlasted the takedown
            return Fate.WON, -1
        leg = Leg(during[0], during[1], state.tick, during[0], during[1], end)
        tick, seen_by = _stand(game, history, leg, options)
        if tick >= end:
            break
        if options & AVOID_FIGHTS:
            return Fate.REFUSED, seen_by
        if not has_room(history, 1):
            history.used[0].overflowed |= world.has_verbs
            return Fate.NO_ROOM, -1
        fate = interrupt(game, history, leg, tick, options)
        state = history.states[latest(history)]
        if fate != Fate.WON or (state.kills > began.kills and not is_takedown(action)):
            return fate, seen_by
        if is_takedown(action):  # the player stands on
            state.kind = Kind.ACTING
    player = Presence(there[0], there[1], during[0], during[1], False, state.running and state.tick >= end - 1)
    after.running = False
    return look_once(game, history, player, whole(_conclude(game, history, began, action)), options)

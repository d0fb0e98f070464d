"""An encounter: what follows from a look at the player, be it a fight, an alert or the end of play."""

import math
from enum import IntEnum

from stealthlab.engine.arrays import Array, Row, whole
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.combat import end_fight, join, set_aside, trade_blows
from stealthlab.engine.rules.detours import NO_NOISE, add_noise, react
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.facts import FOR_GOOD
from stealthlab.engine.rules.fixtures import SOLID, is_in_the_way
from stealthlab.engine.rules.game import Game
from stealthlab.engine.rules.state import (
    History,
    Kind,
    add_event,
    add_state,
    change,
    establish,
    is_watching,
    latest,
    mark,
    own_row,
    rewind,
)
from stealthlab.engine.rules.suspicion import sense, take_in
from stealthlab.engine.rules.targets import Place
from stealthlab.engine.rules.verbs import fall
from stealthlab.engine.rules.vision import NEVER_AGAIN, Presence, sees, ticks_out_of_reach
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import INSTANT, TICK_SLACK


class Fate(IntEnum):
    """What became of a step. Unless it is ADDED, WON, DIED, DETECTED or SHUT_IN, nothing was added."""

    ADDED = 0
    TOO_FAR = 1  # for the time
    BLOCKED = 2  # by a wall
    WON = 3  # or an alarm raised its alert, or a body was found, and play goes on
    DIED = 4
    DETECTED = 5
    PAST_HORIZON = 6  # the step or its fight would have been
    REFUSED = 7  # the player would have been seen, and will not fight
    OUT_OF_REACH = 8  # the action cannot be done there and then
    NO_ROOM = 9  # in the history
    SHUT_IN = 10  # a wall closed on the player


# Options of a step, as bits.
AVOID_FIGHTS = 1
WALLS_CHECKED = 2  # the caller has found the straight way clear of the walls that are always there
ACCEPT_SHUT_IN = 4  # otherwise a step on which a wall would close on the player is BLOCKED
STAY_CLEAN = 8  # with AVOID_FIGHTS: refuse also to be sensed, to take down and to make a noise


@inlined
def is_shut_in(game: Game, row: Array, tick: int, place: Place) -> bool:
    x, y = place
    return game.world.varies and is_in_the_way(game.world.fixtures, row, tick, SOLID, x, y, x, y, game.floor.radius)


@inlined
def spot(world: World, history: History, state: Row, enemy: int, tick: int) -> float:
    """Change a state's own row for an enemy who sees the player. Returns the seconds that it will take to kill."""
    traits = world.enemies[enemy]
    establish(world, history, state, traits.raises, tick + 1, FOR_GOOD)
    if traits.alarm:
        change(history, state, enemy, tick)
        return 0.0
    seconds, ammo = set_aside(traits, whole(history.rows[state.row, world.ammo_at]))
    change(history, state, world.ammo_at, ammo)
    return seconds


@inlined
def start_looking(history: History, row: Array, tick: int) -> None:
    for enemy in range(len(history.next_look)):
        history.next_look[enemy] = tick if is_watching(row, enemy) else NEVER_AGAIN


@inlined
def _look(
    world: World, history: History, after: Row, tick: int, player: Presence, joined: int
) -> tuple[int, int, int, bool]:
    """Those who spot the player at a tick raise their facts, and join the queue.

    Returns how many have joined in all, the next tick at which any other could, an enemy who ends play now or else
    -1, and whether anybody spotted it.
    """
    next_look, row, before, soonest, saw = history.next_look, history.rows[after.row], joined, NEVER_AGAIN, False
    for enemy in range(len(next_look)):
        if world.has_verbs:
            spots = history.senses[enemy].spots
        elif next_look[enemy] == tick:
            spots = sees(world, row, enemy, tick, player.x, player.y, player.last_x, player.last_y)
            next_look[enemy] += max(ticks_out_of_reach(world, row, enemy, tick, player.x, player.y, 0.0), 1)
        else:
            spots = False
        if spots:
            traits, next_look[enemy], saw = world.enemies[enemy], NEVER_AGAIN, True
            if traits.ends_play:
                return before, soonest, enemy, saw
            seconds = spot(world, history, after, enemy, tick)
            if traits.alarm:
                add_event(history, after, Event.ALERT, enemy, tick * world.tick, 0.0)
            else:
                join(history.queue, joined, enemy, tick * world.tick, seconds)
                joined += 1
        soonest = min(soonest, next_look[enemy])
    return joined, soonest, -1, saw


@outlined
def _sense_all(game: Game, history: History, after: Row, tick: int, player: Presence) -> bool:
    """On a level with verbs. Returns whether anybody sees the player or a body."""
    row, after.running = history.rows[after.row], player.running
    start_looking(history, row, tick)
    look = sense(game, history, row, tick, player, 0.0)
    take_in(game.world, history, after, tick, player)
    return look.seen_by >= 0


@inlined
def win(world: World, history: History, state: Row, fight: Row) -> None:
    """Change a state's own row for a fight that is won."""
    first = round(fight.start / world.tick)
    fallen = max(first + 1, math.ceil(fight.end / world.tick - TICK_SLACK))
    fall(world, history, state, whole(fight.subject), first, fallen)


@outlined
def encounter(game: Game, history: History, at: int, first: int, player: Presence, noise: int, options: int) -> Fate:
    """Play out whatever begins at a tick. `noise` is an event of that tick, or NO_NOISE."""
    world, queue, untried, place = game.world, history.queue, mark(history), (player.x, player.y)
    row = history.rows[history.states[at].row]
    start_looking(history, row, first)
    add_state(history, at, Kind.COMBAT, player.x, player.y, first).running = player.running
    after = add_state(history, latest(history), Kind.POST_COMBAT, player.x, player.y, first)
    own_row(history, after, row)
    tick, joined, killed, ender, fate, now = first, 0, 0, -1, Fate.WON, first * world.tick
    while True:
        if is_shut_in(game, history.rows[after.row], tick, place):
            fate = Fate.SHUT_IN if options & ACCEPT_SHUT_IN else Fate.BLOCKED
            break
        found, before = world.has_verbs and _sense_all(game, history, after, tick, player), joined
        joined, soonest, ender, saw = _look(world, history, after, tick, player, joined)
        now, saw = tick * world.tick, saw or found
        if not (saw or joined) or options & AVOID_FIGHTS or ender >= 0:
            fate = Fate.ADDED if not (saw or joined) else Fate.REFUSED if options & AVOID_FIGHTS else Fate.DETECTED
            break
        if world.has_verbs:
            for fight in queue[before:joined]:
                change(history, after, fight.subject, tick)  # it stands still, and looks no more
            radius = world.verbs.fight_noise * (killed == before < joined)
            react(game, history, after, tick, player, (noise, add_noise(history, after, now, place, radius)))
        if killed == joined:
            break
        soonest = tick + 1 if len(world.fixtures.table) or world.has_verbs else soonest  # one might close, or fall
        looks_again, standing = soonest < world.poses.shape[1], killed
        until = soonest * world.tick if looks_again else world.horizon
        now, after.health, killed = trade_blows(world.enemies, queue, killed, joined, now, until, after.health)
        for fight in queue[standing:killed]:
            win(world, history, after, fight)
        if after.health <= 0 or (killed == joined and (now < until - INSTANT or not looks_again)):
            fate = Fate.DIED if after.health <= 0 else Fate.WON
            break
        if not looks_again:
            fate = Fate.PAST_HORIZON
            break
        tick, noise = soonest, NO_NOISE
        player = Presence(player.x, player.y, player.x, player.y, killed < joined, player.running)
    if fate == Fate.ADDED or fate == Fate.BLOCKED or fate == Fate.REFUSED or fate == Fate.PAST_HORIZON:
        rewind(history, untried)
        return fate

    after.tick = now / world.tick
    if abs(after.tick - math.floor(after.tick + 0.5)) * world.tick <= INSTANT:  # the fight has had that tick's look
        after.tick = math.floor(after.tick + 0.5)
    if fate != Fate.WON:
        after.kind = Kind.DEAD if fate == Fate.DIED else Kind.DETECTED if fate == Fate.DETECTED else Kind.SHUT_IN
    after.kills += joined
    end_fight(world.enemies, queue[:joined], now)
    for fight in queue[:joined]:
        event = add_event(history, after, Event.FIGHT, fight.subject, fight.start, fight.amount)
        event.end, event.done = fight.end, fight.done
    if ender >= 0:
        add_event(history, after, Event.ALARM, ender, now, 0.0)
    return fate

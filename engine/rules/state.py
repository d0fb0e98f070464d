"""The one state of play, and the history that holds states and what happened between them.

A state is a place, a tick, the player's health and a *row*, which holds all else that can change. A state shares its
parent's row until something in it does change. A search's history is a tree, and a player's is a chain.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.rules.events import EVENT
from stealthlab.engine.rules.facts import FOR_GOOD, NO_FACT, column_of, fact_holds, holds
from stealthlab.engine.rules.targets import NO_ACTION
from stealthlab.engine.rules.world import ON_PATROL, World


class Kind(IntEnum):
    """How a state came to be."""

    START = 0
    MOVE = 1
    WAIT = 2
    COMBAT = 3  # where the player was first seen; nothing but the fight follows it, which for an alert takes no time
    POST_COMBAT = 4
    DEAD = 5
    DETECTED = 6  # by an alarm; a dead state too
    PACK = 7
    GOAL = 8
    ACTION = 9  # one has ended
    SHUT_IN = 10  # a wall closed on the player; a dead state too
    ACTING = 11  # part of the way through an action, from which nothing else may follow


STATE = columns(
    x="f8",
    y="f8",
    tick="f8",  # whole, except at the end of a fight, and where the player turns between two ticks
    health="f8",
    key="u8",  # a hash of the changes to its row since the start, in any order
    row="i4",
    parent="i4",
    kind="i4",
    first_event="i4",  # of those since its parent
    events="i4",
    action="i4",  # that made a PACK or an ACTION state
    kills="i4",  # so far; it counts those in a fight that was lost too
    takedowns="i2",  # so far
    running="?",  # at its last whole tick, on a level with verbs
)
USED = columns(states="i8", rows="i8", events="i8", overflowed="?")  # the last, once a step has found too little room
SENSES = columns(gain="f8", body="i4", spots="?")  # at one tick: to an enemy's meter, and the first body that it finds
NODE = columns(cost="f8", left="f8", x="f8", y="f8", parent="i4", queued="i4", is_open="?")  # of `find_way`
STATES_PER_STEP = 8  # at the most: a walk, an action in three parts, and a sighting and its end during it and after it
USUAL_EVENTS = 32  # that verbs add to a step for each enemy, with room to spare. They have no limit.
EVENTS_PER_STEP = 2  # at the most, besides a fight or an alert for each enemy


class Start(NamedTuple):
    x: float
    y: float
    tick: int
    health: float
    row: Array
    events: Array = np.empty(0, EVENT)  # the detours that the row points into


@by_reference
class History(NamedTuple):
    states: Array  # STATE
    rows: Array  # (rows, columns) laid out as `World.opening` is
    events: Array  # EVENT
    used: Array  # (1,) USED
    next_look: Array  # (enemies,) scratch, as are the rest
    queue: Array  # (enemies,) EVENT: a fight
    senses: Array  # (enemies,) SENSES, on a level with verbs
    nodes: Array  # NODE


def new_history(world: World, capacity: int) -> History:
    rows, enemies = np.empty((capacity, len(world.opening)), np.int32), len(world.enemies)
    senses, nodes = np.zeros(enemies * world.has_verbs, SENSES), np.empty(len(world.waypoints.points) + 1, NODE)
    events = np.empty(
        capacity * (1 + 2 * world.has_verbs) + 4 * (enemies + EVENTS_PER_STEP + USUAL_EVENTS * len(senses)), EVENT
    )
    scratch = np.empty(enemies, np.int64), np.empty(enemies, EVENT), senses, nodes
    return History(np.empty(capacity, STATE), rows, events, np.zeros(1, USED), *scratch)


@inlined
def has_room(history: History, steps: int) -> bool:
    used, events = history.used[0], len(history.next_look) + EVENTS_PER_STEP + USUAL_EVENTS * len(history.senses)
    fits = used.events + steps * events <= len(history.events)
    return fits and used.states + steps * STATES_PER_STEP <= len(history.states)


@inlined
def fits_events(history: History, count: int) -> bool:
    """So many of the verbs', besides a step's own. If they do not, the step comes to nothing but a call for room."""
    used = history.used[0]
    used.overflowed |= used.events + count + 2 * (len(history.next_look) + EVENTS_PER_STEP) > len(history.events)
    return not used.overflowed


@inlined
def latest(history: History) -> int:
    return history.used[0].states - 1


@inlined
def mark(history: History) -> tuple[int, int, int]:
    used = history.used[0]
    return used.states, used.rows, used.events


@inlined
def rewind(history: History, to: tuple[int, int, int]) -> None:
    """Forget all that was added since a `mark`."""
    used = history.used[0]
    used.states, used.rows, used.events = to


@inlined
def add_state(history: History, parent: int, kind: int, x: float, y: float, tick: float) -> Row:
    """A child with its parent's health and row."""
    used = history.used[0]
    state, before = history.states[used.states], history.states[parent]
    state.x, state.y, state.tick, state.health, state.key, state.row = x, y, tick, before.health, before.key, before.row
    state.parent, state.kind, state.first_event, state.events, state.kills = parent, kind, used.events, 0, before.kills
    state.action, state.takedowns, state.running = NO_ACTION, before.takedowns, before.running
    used.states += 1
    return state


@inlined
def shares_row(history: History, state: Row) -> bool:
    return state.parent >= 0 and state.row == history.states[state.parent].row


@inlined
def own_row(history: History, state: Row, like: Array) -> None:
    """Give a state a copy of a row, for it to change."""
    state.row = history.used[0].rows
    history.used[0].rows += 1
    for column in range(len(like)):
        history.rows[state.row, column] = like[column]


@inlined
def _hash(column: int, value: int) -> np.uint64:
    bits = (np.uint64(column) << np.uint64(32) | np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    return (bits ^ bits >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)


@inlined
def mix_in(state: Row, column: int, value: int) -> None:
    """Let its key depend on something that its row only points to."""
    state.key ^= _hash(column, value)


@inlined
def change(history: History, state: Row, column: int, value: int) -> None:
    """In a row that is the state's own."""
    state.key ^= _hash(column, history.rows[state.row, column]) ^ _hash(column, value)
    history.rows[state.row, column] = value


@inlined
def establish(world: World, history: History, state: Row, fact: int, since: int, ticks: int) -> None:
    """Make a fact hold for so many ticks, in a row that is the state's own, unless it holds already."""
    column = column_of(world.facts, fact)
    if fact != NO_FACT and not fact_holds(world.facts, history.rows[state.row], fact, since):
        history.rows[state.row, column] = since  # not in the key, since it has no bearing on what follows
        change(history, state, column + 1, min(since + ticks, FOR_GOOD))


@inlined
def add_event(history: History, state: Row, kind: int, subject: int, time: float, amount: float) -> Row:
    """To the latest state that has any."""
    event = history.events[history.used[0].events]
    event.kind, event.subject, event.amount, event.done = kind, subject, amount, True
    event.start, event.end, event.x, event.y = time, time, state.x, state.y
    history.used[0].events += 1
    state.events += 1
    return event


@inlined
def same_state(a: Row, b: Row) -> bool:
    """For two states of one start and at one place: whether the same play from each has the same result."""
    return a.tick == b.tick and a.health == b.health and a.key == b.key


@inlined
def is_dead(state: Row) -> bool:
    return state.kind == Kind.DEAD or state.kind == Kind.DETECTED or state.kind == Kind.SHUT_IN


@inlined
def is_watching(row: Array, enemy: int) -> bool:
    return row[np.uint64(enemy)] == ON_PATROL


@inlined
def is_there(world: World, row: Array, enemy: int, tick: int) -> bool:
    return holds(world.facts, row, world.enemies[enemy].when, tick) if world.varies else True


@inlined
def has_pack(world: World, row: Array, pack: int) -> bool:
    return row[world.packs_from + pack] != 0

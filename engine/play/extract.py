"""Extracting playthroughs from a history: the way from its start to one of its states."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.play.playthrough import HEADER, POINT, Outcome, Playthrough, Playthroughs
from stealthlab.engine.rules.combat import damage_until, next_turning_point
from stealthlab.engine.rules.events import EVENT, Event
from stealthlab.engine.rules.state import History, Kind
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import INSTANT

WRITTEN = columns(headers="i8", points="i8", events="i8")
POINTS_PER_ROW = 2  # a state or an event gives a playthrough no more than this many points


@by_reference
class PathBuffer(NamedTuple):
    """Playthroughs being written by a kernel."""

    headers: Array
    points: Array
    events: Array
    used: Array  # (1,) WRITTEN
    path: Array  # scratch


def new_path_buffer(history: History) -> PathBuffer:
    """With room for any branch of a history of this size."""
    rows = POINTS_PER_ROW * (len(history.states) + len(history.events))
    headers, points, events, path = (np.empty(rows, dtype) for dtype in (HEADER, POINT, EVENT, np.int32))
    return PathBuffer(headers, points, events, np.zeros(1, WRITTEN), path)


def playthroughs_in(buffer: PathBuffer) -> Playthroughs:
    """A copy of what has been written, without the room to spare."""
    written = (table[:used] for table, used in zip(buffer, buffer.used[0].tolist(), strict=False))
    return Playthroughs.joined([Playthroughs(*written)])


def playthrough_to(world: World, history: History, last: int, number: int = 0) -> Playthrough:
    write_branch(world, history, int(last), number, buffer := new_path_buffer(history))
    return playthroughs_in(buffer)[0]


@inlined
def can_take(buffer: PathBuffer, history: History) -> bool:
    """Whether any branch of the history would fit. Points outnumber the other rows."""
    used = history.used[0]
    return buffer.used[0].points + POINTS_PER_ROW * (used.states + used.events) <= len(buffer.points)


@inlined
def empty(buffer: PathBuffer) -> None:
    buffer.used[0].headers = buffer.used[0].points = buffer.used[0].events = 0


@inlined
def _add_point(buffer: PathBuffer, time: float, x: float, y: float, health: float) -> None:
    point = buffer.points[buffer.used[0].points]
    point.time, point.x, point.y, point.health = time, x, y, health
    buffer.used[0].points += 1


@kernel
def write_branch(world: World, history: History, last: int, number: int, buffer: PathBuffer) -> None:
    """Add the playthrough that ends at a state. One that ends alive counts as reaching the goal."""
    states, used, header = history.states, buffer.used[0], buffer.headers[buffer.used[0].headers]
    header.points, header.events = used.points, used.events
    depth, at = 0, last
    while at >= 0:
        buffer.path[depth] = at
        depth, at = depth + 1, states[at].parent
    for step in range(depth - 1, -1, -1):
        state = states[buffer.path[step]]
        time, before = state.tick * world.tick, states[max(state.parent, 0)]
        if state.events:
            events = history.events[state.first_event : state.first_event + state.events]
            for index in range(-len(events), len(events)):  # twice over, so that fights come first
                event = events[index]
                if (event.kind == Event.FIGHT) != (index < 0):
                    continue
                slot, used.events = used.events, used.events + 1
                while slot > header.events and buffer.events[slot - 1].start > event.start:
                    buffer.events[slot], slot = buffer.events[slot - 1], slot - 1
                buffer.events[slot] = event
            if state.kind == Kind.PACK and state.tick > before.tick:
                _add_point(buffer, time, state.x, state.y, before.health)
            turn = next_turning_point(events, before.tick * world.tick)
            while turn < time - INSTANT:
                _add_point(buffer, turn, state.x, state.y, before.health - damage_until(world.enemies, events, turn))
                turn = next_turning_point(events, turn)
        if state.parent < 0 or state.tick > before.tick or state.health != before.health:
            _add_point(buffer, time, state.x, state.y, state.health)
    kind = states[last].kind
    header.search, header.points, header.events = number, used.points - header.points, used.events - header.events
    header.outcome = Outcome.DEATH if kind == Kind.DEAD else Outcome.DETECTED if kind == Kind.DETECTED else Outcome.GOAL
    if kind == Kind.SHUT_IN:
        header.outcome = Outcome.GAVE_UP
    used.headers += 1

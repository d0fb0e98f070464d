"""Unseen ways through a mission: playing one by the real step, cutting it into legs, and running it early or late."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.play.extract import playthrough_to
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.rules.encounter import AVOID_FIGHTS, Fate
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.facts import FOR_GOOD
from stealthlab.engine.rules.game import start_of
from stealthlab.engine.rules.state import STATES_PER_STEP, Kind, is_watching, new_history
from stealthlab.engine.rules.step import begin, play_step
from stealthlab.engine.rules.targets import NO_ACTION, Place, Verb
from stealthlab.engine.rules.verbs import takedown_of, throw_at
from stealthlab.engine.rules.vision import NOWHERE, sees, ticks_out_of_reach
from stealthlab.engine.rules.world import World, opening_with
from stealthlab.engine.tolerances import CONTACT
from stealthlab.planner.grid.occupancy import Occupancy

LOOK = columns(tick="i8", x="f8", y="f8", last_x="f8", last_y="f8")
WHOLE_WITHIN = 1e-3  # ticks: a time from a file that is this near a tick is on it


class Stage(NamedTuple):
    """Go straight to a place by a tick, and begin any action there."""

    place: Place
    tick: float
    action: int = NO_ACTION


class Stretch(NamedTuple):
    """Ticks in a row at which the player is looked at, with one row of facts."""

    row: Array
    looks: Array  # LOOK


class Leg(NamedTuple):
    """From the end of one action to the end of the next, or into the goal."""

    action: int  # that ends it, or NO_ACTION
    begins: int  # tick
    ends: float
    stretches: list[Stretch]


def played(occupancy: Occupancy, stages: list[Stage], living: Array) -> Playthrough | None:
    """None unless the rules let it finish unseen."""
    game, world = occupancy.game, occupancy.world
    history = new_history(world, STATES_PER_STEP * (len(stages) + 2) + len(world.enemies))
    start = start_of(occupancy.level, world)._replace(row=opening_with(world, living))
    if begin(game, history, start, AVOID_FIGHTS) != Fate.ADDED:
        return None
    for place, tick, action in stages:
        fate = play_step(game, history, place, float(tick), action)
        state = history.states[last := history.used["states"][0] - 1]
        if fate != Fate.ADDED:
            return None
        if state["kind"] == Kind.GOAL:
            return playthrough_to(world, history, last)
        if not (state["kind"] == Kind.ACTION if action != NO_ACTION else (state["x"], state["y"]) == place):
            return None
    return None


def _ticks(occupancy: Occupancy, seconds: Array) -> Array:
    ticks = seconds / occupancy.world.tick
    return np.where(np.abs(ticks - ticks.round()) < WHOLE_WITHIN, ticks.round(), ticks)


def actions_of(occupancy: Occupancy, run: Playthrough) -> list[tuple[int, int, int]]:
    """For each: its number, as the step takes it, and the ticks at which it begins and ends."""
    tick = occupancy.world.tick
    return [
        (_action_of(occupancy, run, each), round(each["start"] / tick), round(each["end"] / tick))
        for each in run.actions
    ]


def _action_of(occupancy: Occupancy, run: Playthrough, event: Row) -> int:
    if event["kind"] == Event.TAKEDOWN:
        return takedown_of(int(event["subject"]))
    if event["kind"] == Event.THROW:
        return throw_at(occupancy.world, event["x"], event["y"])
    targets, verb, (x, y, _) = (
        occupancy.targets,
        Verb.USE if event["kind"] == Event.USE else Verb.PASS,
        run.at(event["end"]),
    )
    ways = np.flatnonzero((targets["verb"] == verb) & (targets["subject"] == event["subject"]))
    return int(ways[np.hypot(targets["to_x"][ways] - x, targets["to_y"][ways] - y).argmin()])


def first_wait(occupancy: Occupancy, run: Playthrough) -> int:
    """Whole ticks for which it stands at the start and does nothing."""
    away = np.flatnonzero((run.places != run.places[0]).any(axis=1))
    leaves = _ticks(occupancy, run.points["time"])[away[0] - 1 if len(away) else -1]
    return min([int(leaves), *(begins for _, begins, _ in actions_of(occupancy, run))])


def delayed(occupancy: Occupancy, run: Playthrough, delay: int) -> Playthrough:
    """Setting out so many ticks later, which must be safe. One that a file has rounded may stay as it is."""
    actions, waits = actions_of(occupancy, run), first_wait(occupancy, run)
    begun, stages = {begins: row for row, begins, _ in actions}, [Stage(occupancy.level.player.start, waits + delay)]
    for (x, y), tick in zip(run.places.tolist(), _ticks(occupancy, run.points["time"]).tolist(), strict=True):
        if tick > waits and not any(begins < tick <= ends and tick not in begun for _, begins, ends in actions):
            stages.append(Stage((x, y), tick + delay, begun.get(tick, NO_ACTION)))
    stages[0] = stages[0]._replace(action=begun.get(waits, NO_ACTION))
    stages.append(stages[-1]._replace(tick=_ticks(occupancy, run.points["time"])[-1] + delay, action=NO_ACTION))
    return played(occupancy, stages, np.ones(len(occupancy.level.enemies), bool)) or run


def looks_at(place: Place, ticks: Iterable[int], last: Place | None = None) -> Array:
    return np.array([(tick, *place, *(last or place)) for tick in ticks], LOOK)


def legs_of(occupancy: Occupancy, run: Playthrough) -> list[Leg]:
    """The first begins as the player sets out."""
    world, times, row = occupancy.world, _ticks(occupancy, run.points["time"]), occupancy.world.opening
    looks = np.zeros(int(times[-1]) + 1, LOOK)
    looks["tick"] = np.arange(len(looks))
    for axis in "xy":
        looks[axis] = np.interp(looks["tick"], times, run.points[axis])
        looks[f"last_{axis}"] = looks[axis][np.maximum(looks["tick"] - 1, 0)]
    legs: list[Leg] = []
    since = first_wait(occupancy, run)
    for action, begins, ends in actions_of(occupancy, run):
        target, walk = occupancy.targets[action], Stretch(row, looks[since + bool(legs) : begins + 1])
        if target["verb"] == Verb.USE:
            row, column = row.copy(), world.facts.first_column + 2 * target["subject"]
            row[column : column + 2] = ends, min(ends + target["lasts"], FOR_GOOD)
            during = looks[begins + 1 : ends + 1]
        else:
            during = looks_at(target[["to_x", "to_y"]].tolist(), [ends], NOWHERE)
        legs.append(Leg(action, since, ends, [walk, Stretch(row, during)]))
        since = ends
    return [*legs, Leg(NO_ACTION, since, float(times[-1]), [Stretch(row, looks[since + bool(legs) :])])]


def under_steady_facts(world: World, stretch: Stretch) -> Iterator[Stretch]:
    """Its parts between changes of the facts, each with a row in which they never change."""
    ticks, spans = stretch.looks["tick"], stretch.row[world.facts.first_column :]
    for first, end in pairwise(np.unique([0, *ticks.searchsorted(spans), len(ticks)])):
        row, held = stretch.row.copy(), (spans[::2] <= ticks[first]) & (ticks[first] < spans[1::2])
        row[world.facts.first_column :] = np.outer(held, (0, FOR_GOOD)).ravel()
        yield Stretch(row, stretch.looks[first:end])


def safe_delays(occupancy: Occupancy, stretches: Iterable[Stretch], step: int, most: int) -> int:
    """How many ticks later they can be, with their timers, or earlier if `step` is -1; at the most, `most`."""
    stride = occupancy.level.player.speed * occupancy.world.tick + CONTACT
    for row, looks in stretches:
        most = _safe_delays(occupancy.world, row, row.copy(), np.ascontiguousarray(looks), stride, step, most)
    return most


def is_unseen_at(occupancy: Occupancy, row: Array, place: Place, tick: int, lag: int) -> bool:
    """At a tick, and for so many more."""
    return safe_delays(occupancy, [Stretch(row, looks_at(place, [tick - 1]))], 1, lag + 1) > lag


@kernel
def _safe_delays(world: World, row: Array, shifted: Array, looks: Array, stride: float, step: int, most: int) -> int:
    for safe in range(most):
        delay = (safe + 1) * step
        for column in range(world.facts.first_column, len(row)):
            shifted[column] = min(row[column] + delay, FOR_GOOD) if 0 < row[column] < FOR_GOOD else row[column]
        for enemy in range(len(world.enemies)):
            at = 0
            while at < len(looks) and is_watching(row, enemy):
                look, tick = looks[at], looks[at].tick + delay
                skip = ticks_out_of_reach(world, row, enemy, tick, look.x, look.y, stride)
                if not skip and sees(world, shifted, enemy, tick, look.x, look.y, look.last_x, look.last_y):
                    return safe
                at += max(skip, 1)
    return most


def leeway_of(occupancy: Occupancy, run: Playthrough) -> tuple[int, int]:
    """The ticks by which a whole run can be earlier, and later. The player waits at the start, unseen."""
    legs, world = legs_of(occupancy, run), occupancy.world
    stretches = [stretch for leg in legs for stretch in leg.stretches]
    latest = int(world.horizon / world.tick - legs[-1].ends + WHOLE_WITHIN)
    return safe_delays(occupancy, stretches, -1, legs[0].begins), safe_delays(occupancy, stretches, 1, latest)

"""Steps: the landmarks that a playthrough takes, in order. Playthroughs with the same steps take the same route."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import ROUNDING, Outcome, Playthrough, Playthroughs
from stealthlab.engine.rules.events import Event
from stealthlab.planner.routes.gaps import tree_of
from stealthlab.planner.routes.landmarks import ACTIONS, Kind, Landmark, place_name

# Each step is twice the index of a landmark, and one more if it is crossed backwards.
Steps = tuple[int, ...]
LINES = (Kind.DOORWAY, Kind.DOOR, Kind.SIDE)
PIECE = 256  # playthroughs


def steps_of(marks: Sequence[Landmark], level: Level, runs: Playthroughs) -> list[Steps]:
    """`level` is that of the playthroughs. The landmarks may be another's, and then things are matched by name."""
    actions = {2 * index for index, mark in enumerate(marks) if mark.kind in ACTIONS}
    taken = (steps for piece in runs.pieces(PIECE) if len(piece) for steps in _every_step(marks, level, piece))
    distinct: dict[Steps, Steps] = {}
    found = []
    for every, outcome in zip(taken, runs.headers["outcome"].tolist(), strict=True):
        # What is done in one room has no order. So where an attempt ends, nothing says that it had done all it would.
        parts = groupby(_without_returns(every, actions), actions.__contains__)
        steps = [step for are_actions, part in parts for step in (sorted(set(part)) if are_actions else part)]
        while outcome != Outcome.GOAL and steps and steps[-1] in actions:
            steps.pop()
        found.append(distinct.setdefault(tuple(steps), tuple(steps)))
    return found


def _without_returns(steps: Iterable[int], actions: set[int]) -> Steps:
    """To come back to a landmark with nothing done since strikes out all that lay between."""
    done: list[int] = []
    since: dict[int, int] = {}  # by landmark, in order
    for step in steps:
        if step in actions:
            if done[-1:] != [step]:
                done += [*since.values(), step]
            since = {}
        elif (earlier := since.get(step // 2)) is None:
            since[step // 2] = step
        else:
            while since.popitem()[0] != step // 2:
                pass
            if earlier == step:
                since[step // 2] = step
    return (*done, *since.values())


def _every_step(marks: Sequence[Landmark], level: Level, runs: Playthroughs) -> Iterator[list[int]]:
    points, owners = runs.rounded_points, runs.owners("points")
    places = np.column_stack([points["x"], points["y"]])
    walks = (owners[:-1] == owners[1:]) & ~runs.in_passages[:-1]
    finished = runs.starts["points"][1:][runs.headers["outcome"] == Outcome.GOAL] - 1
    rows, acts, targets = _actions(marks, level, runs)
    back = np.flatnonzero(np.isin(acts, [2 * index for index, mark in enumerate(marks) if mark.kind in ACTIONS]))

    # Each walk is carried on to the very place of an item or the goal, so that it is no matter from which side of a
    # line that was reached. A stretch is ordered by its row of `points`, then by its stage there.
    stretches = [
        (rows, 0, places[rows], targets),
        (rows[back], 2, targets[back], places[rows[back]]),
        (np.flatnonzero(walks), 3, places[:-1][walks], places[1:][walks]),
        (finished, 3, places[finished], np.tile(level.goal.at, (len(finished), 1))),
    ]
    found = [(rows, np.ones(len(rows)), acts)]
    for of_rows, stage, begins, ends in stretches:
        stretch, share, step = _crossings(marks, begins, ends)
        found.append((of_rows[stretch], stage + share / 2, step))
    row, order, step = map(np.concatenate, zip(*found, strict=True))
    in_order = np.lexsort((order, row))
    for steps in np.split(step[in_order], np.searchsorted(row[in_order], runs.starts["points"][1:-1])):
        yield steps.tolist()


def _actions(marks: Sequence[Landmark], level: Level, runs: Playthroughs) -> tuple[Array, Array, Array]:
    """Of those that are steps: the row of `points` at which each begins, its step, and (n, 2) what it reaches for."""
    known = {(mark.kind, mark.name): index for index, mark in enumerate(marks)}
    things: dict[tuple[int, int], tuple[int | None, Sequence[tuple[float, float]]]] = {}
    for index, item in enumerate(level.items):
        things[Event.USE, index] = known.get((Kind.ITEM, item.name), known.get((Kind.SWITCH, item.name))), [item.at]
    for index, pack in enumerate(level.health_packs):
        things[Event.PICKUP, index] = known.get((Kind.PACK, place_name(pack.at))), [pack.at]
    for index, passage in enumerate(level.passages):
        things[Event.PASS, index] = known.get((Kind.PASSAGE, passage.name), len(marks) + index), passage.ends
    rows, steps, targets = [], [], []
    events, firsts = runs.events[["kind", "subject", "start", "x", "y"]].tolist(), runs.starts["points"]
    for (kind, subject, start, x, y), owner in zip(events, runs.owners("events").tolist(), strict=True):
        mark, ends = things.get((kind, subject), (None, ()))
        if mark is not None:
            end = int(np.hypot(*(np.array(ends) - (x, y)).T).argmin())
            times = runs.points["time"][firsts[owner] : firsts[owner + 1] - 1]
            rows.append(firsts[owner] + np.searchsorted(times, start - ROUNDING))
            steps.append(2 * mark + end)
            targets.append(ends[end])
    return np.array(rows, int), np.array(steps, int), np.reshape(targets, (-1, 2))


def _crossings(marks: Sequence[Landmark], begins: Array, ends: Array) -> tuple[Array, Array, Array]:
    """For each crossing of a line by one of some stretches: the stretch, how far along it, and the step."""
    crossed = np.array([index for index, mark in enumerate(marks) if mark.kind in LINES], int)
    lines = np.reshape([marks[index].ends for index in crossed], (-1, 2, 2))
    moves = np.flatnonzero((begins != ends).any(axis=1) & bool(len(lines)))
    tree = tree_of(lines)
    stretch, line = tree.query(shapely.linestrings(np.stack([begins[moves], ends[moves]], axis=1)))
    a, b, (p, q) = begins[moves[stretch]], ends[moves[stretch]], lines[line].transpose(1, 0, 2)
    before, after = _side(p, q, a), _side(p, q, b)
    hit = ((before > 0) != (after > 0)) & ((_side(a, b, p) > 0) != (_side(a, b, q) > 0))
    return moves[stretch[hit]], before[hit] / (before - after)[hit], 2 * crossed[line[hit]] + (before[hit] > 0)


def _side(a: Array, b: Array, place: Array) -> Array:
    return np.asarray((b - a)[:, 0] * (place - a)[:, 1] - (b - a)[:, 1] * (place - a)[:, 0])


def walks_of(run: Playthrough) -> list[Array]:
    """Its places (n, 2), cut wherever it takes a passage."""
    return np.split(run.places, np.flatnonzero(run.alone().in_passages) + 1) if len(run.actions) else [run.places]


def along_walks(run: Playthrough, shares: Array) -> Array:
    """(n, 2) the places at these shares of the distance walked, of which a passage is no part."""
    walks = walks_of(run)
    lengths = np.concatenate([np.append(0, np.hypot(*np.diff(walk, axis=0).T)) for walk in walks]).cumsum()
    return np.column_stack([np.interp(shares * lengths[-1], lengths, axis) for axis in np.vstack(walks).T])

"""The fewest takedowns and stones that are found to be enough, and a playthrough's order of play."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import ROUNDING, Playthrough
from stealthlab.engine.rules.events import ACTIONS, Cause, Event
from stealthlab.engine.rules.targets import FIRST_TAKEDOWN, FIRST_THROW, NO_ACTION
from stealthlab.planner.proof.answers import Deed, Move, Solution
from stealthlab.planner.proof.missions.disturbances import Means
from stealthlab.planner.proof.prover import SEARCHES
from stealthlab.planner.proof.verbs.prover import FEW_LATTICES, VerbProver
from stealthlab.planner.proof.verbs.scripts import Replayer, script_of
from stealthlab.planner.styles import NO_LIMIT

SAMPLES = 12_000
MOST_TRIED = 8  # limits on the takedowns and stones
DEEDS = {
    Event.USE: Deed.USE,
    Event.PASS: Deed.PASS,
    Event.TAKEDOWN: Deed.TAKE_DOWN,
    Event.THROW: Deed.THROW,
    Event.GLIMPSE: Deed.BE_GLIMPSED,
}
Counts = tuple[int, int]  # takedowns and stones


def counts_of(run: Playthrough) -> Counts:
    return int((run.events["kind"] == Event.TAKEDOWN).sum()), int((run.events["kind"] == Event.THROW).sum())


def solution_of(level: Level, run: Playthrough) -> Solution:
    """A glimpse that draws nobody is told only where it is all that the way takes, and then once for each enemy."""
    events, moves = run.events, list[Move]()
    detours, told = events[events["kind"] == Event.DETOUR], set[str]()
    is_plain = not (len(detours) or any(counts_of(run)))
    names = {Event.USE: [each.name for each in level.usables], Event.PASS: [each.name for each in level.passages]}
    for event in events[np.isin(events["kind"], (*ACTIONS, Event.GLIMPSE))]:
        kind, subject = Event(event["kind"]), int(event["subject"])
        what = "" if kind == Event.THROW else names.get(kind, level.enemy_names)[subject]
        if kind == Event.GLIMPSE:
            later = events["start"][(events["kind"] == kind) & (events["subject"] == subject)]
            until = later[later > event["start"]].min(initial=np.inf)
            since = (detours["start"] >= event["start"] - ROUNDING) & (detours["start"] < until - ROUNDING)
            drawn = detours[since & (detours["subject"] == subject) & (detours["amount"] == Cause.PLAYER)]
        else:
            drawn = detours[(np.abs(detours["start"] - event["end"]) <= ROUNDING) & (detours["amount"] == Cause.NOISE)]
        draws = tuple(dict.fromkeys(level.enemy_names[enemy] for enemy in drawn["subject"]))
        move = Move(DEEDS[kind], what, (float(event["x"]), float(event["y"])), float(event["start"]), draws)
        moves += [move] * bool(draws or kind != Event.GLIMPSE or (is_plain and what not in told))
        told.add(what)
    return Solution(*counts_of(run), run, tuple(moves))


def _without_the_needless(replayer: Replayer, run: Playthrough) -> Playthrough:
    """Each takedown and throw is left out in turn, or gives way to a wait as long, if the player still gets through."""
    script, verbs = script_of(replayer.occupancy, run), replayer.occupancy.world.verbs
    for stage in np.flatnonzero(script["action"] >= FIRST_TAKEDOWN):
        for ticks in (0, verbs.throw_ticks if script["action"][stage] >= FIRST_THROW else verbs.takedown_ticks):
            other = script.copy()
            other["action"][stage], other["wait"][stage] = NO_ACTION, other["wait"][stage] + ticks
            if fewer := replayer.played(other):
                script, run = other, fewer
                break
    return run


def _unbeaten(runs: Iterable[Playthrough]) -> list[Playthrough]:
    """The quickest for each pair of counts that no other beats in both, by their takedowns."""
    kept: list[Playthrough] = []
    for run in sorted(runs, key=lambda run: (counts_of(run), run.duration)):
        kept += [run] * (not kept or counts_of(run)[1] < counts_of(kept[-1])[1])
    return kept


def _limits(known: list[Counts]) -> Iterator[Counts]:
    """The widest within which a way would beat all that are known, in one count or the other."""
    for (_, stones), (takedowns, _) in pairwise([(0, NO_LIMIT + 1), *known, (NO_LIMIT + 1, 0)]):
        if takedowns and stones:
            yield takedowns - 1, stones - 1


def fewest_of(prover: VerbProver, known: Iterable[Playthrough]) -> tuple[tuple[Solution, ...], tuple[Deed, ...]]:
    """The solutions, with the fewest of both together first; and the deeds that are proven to be needed."""
    replayer, tried, needed = Replayer(prover.occupancy), set[Counts](), list[Deed]()
    best = _unbeaten(_without_the_needless(replayer, run) for run in known)
    if counts_of(best[0])[0] and prover.by(Means(takedowns=False)).is_closed_by(FEW_LATTICES):
        needed.append(Deed.TAKE_DOWN)
    if counts_of(best[-1])[1] and prover.by(Means(stones=False)).is_closed_by(FEW_LATTICES):
        needed.append(Deed.THROW)
    while len(tried) < MOST_TRIED and not prover.stop.is_set():
        untried = [
            (takedowns, stones)
            for takedowns, stones in _limits([*map(counts_of, best)])
            if (takedowns or Deed.TAKE_DOWN not in needed) and (stones or Deed.THROW not in needed)
            if (takedowns, stones) not in tried
        ]
        if not untried:
            break
        tried.add(untried[0])
        found = prover.found(prover.ghost(*untried[0]), SEARCHES, samples=SAMPLES)
        best = _unbeaten([*best, *(_without_the_needless(replayer, run) for run in found)])
    solutions = (solution_of(prover.occupancy.level, run) for run in best)
    return tuple(sorted(solutions, key=lambda each: (each.takedowns + each.stones, each.takedowns))), tuple(needed)

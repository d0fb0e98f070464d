"""How much runs differ, by where their mobs, specials and bosses appear."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.director.blackboard import LogEntry
from stealthlab.engine.director.messages import COMMONS
from stealthlab.planner.results.summary import Summary, rounded

STRETCHES = 20
MOST_RUNS = 100  # that variety looks at, so that it reads on one scale
MOST_AMBUSHES = 5
Ambush = tuple[str, int]  # a kind, and the stretch of the route in which it appears


def stretch_of(flows: Array, length: float, stretches: int) -> Array:
    """A dead end may have more flow than the exit, and counts as the last stretch."""
    return np.clip(flows * stretches / max(length, 1), 0, stretches - 1).astype(int)


def ambush_kind(event: LogEntry) -> str | None:
    """For the events that bring a mob, a special or a boss."""
    if event["event"] == "spawn" and event["kind"] not in COMMONS:
        return str(event["kind"])
    return "mob" if event["event"] == "mob" else None


def _ambushes(events: Sequence[LogEntry], length: float) -> Iterator[tuple[Ambush, LogEntry]]:
    for event in events:
        if kind := ambush_kind(event):
            yield (kind, int(stretch_of(np.array(event["flow"]), length, STRETCHES))), event


def ambushes_in(events: Sequence[LogEntry], length: float) -> list[Ambush]:
    return [ambush for ambush, _ in _ambushes(events, length)]


def vendi_score(vectors: Array) -> float:
    """The exponential of the entropy of the eigenvalues of the rows' cosine similarities (arXiv 2210.02410)."""
    vectors = np.column_stack([vectors, ~vectors.any(axis=1)])  # empty runs are like each other, and like no other
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    shares = np.linalg.eigvalsh(units @ units.T / len(units))
    shares = shares[shares > 0]
    return float(np.exp(-(shares * np.log(shares)).sum()))


def _counts(runs: Sequence[Sequence[Ambush]]) -> Array:
    """(runs, ambushes), of the first hundred."""
    every = sorted({ambush for run in runs[:MOST_RUNS] for ambush in run})
    return np.array([[run.count(ambush) for ambush in every] for run in runs[:MOST_RUNS]], float)


def variety(logs: Sequence[Sequence[LogEntry]], length: float) -> float:
    """The effective number of different runs, among the first hundred."""
    return vendi_score(_counts([ambushes_in(events, length) for events in logs[:MOST_RUNS]]))


def variety_by_run(runs: Sequence[Sequence[Ambush]]) -> Array:
    """The jackknife's pseudo-values, moved so that their mean is the variety.

    They give it a standard error, and let it be tested like any mean over runs.
    """
    counts = _counts(runs)
    if len(counts) == 1:
        return np.ones(1)
    without = np.array([vendi_score(np.delete(counts, run, axis=0)) for run in range(len(counts))])
    return np.asarray(vendi_score(counts) + (len(counts) - 1) * (without.mean() - without))


def predictable_ambushes(logs: Sequence[Sequence[LogEntry]], length: float) -> list[Summary]:
    """The kinds and stretches that recur in the most runs, each with its most central place."""
    places: dict[Ambush, dict[int, list[float]]] = defaultdict(dict)
    for run, events in enumerate(logs):
        for ambush, event in _ambushes(events, length):
            places[ambush].setdefault(run, event["at"])
    ambushes = []
    for kind, stretch in sorted(places, key=lambda key: (-len(places[key]), key))[:MOST_AMBUSHES]:
        points = np.array(list(places[kind, stretch].values()))
        ambushes.append(
            {
                "kind": kind,
                "flow": [round(length * edge / STRETCHES, 1) for edge in (stretch, stretch + 1)],
                "at": points[np.hypot(*(points - np.median(points, axis=0)).T).argmin()].tolist(),
                "share": rounded(len(points) / len(logs)),
            }
        )
    return ambushes

"""How much runs differ, and what recurs in them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.director.blackboard import Event
from stealthlab.engine.director.messages import BOSSES, SPECIALS
from stealthlab.planner.director_runs.tally import stretch_of
from stealthlab.planner.results.summary import Summary, rounded

KINDS = ("mob", *map(str, SPECIALS), *map(str, BOSSES))
STRETCHES = 20
MOST_RUNS = 100  # that variety looks at, so that it reads on one scale
MOST_AMBUSHES = 5


def _ambushes(events: Sequence[Event], length: float) -> Iterator[tuple[str, int, Event]]:
    """The kind and stretch of each mob, special and boss."""
    for event in events:
        if event["event"] == "mob" or (event["event"] == "spawn" and event["kind"] in KINDS[1:]):
            yield event.get("kind", "mob"), int(stretch_of(np.array(event["flow"]), length, STRETCHES)), event


def vendi_score(vectors: Array) -> float:
    """The exponential of the entropy of the eigenvalues of the rows' cosine similarities (arXiv 2210.02410)."""
    vectors = np.column_stack([vectors, ~vectors.any(axis=1)])  # empty runs are like each other, and like no other
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    shares = np.linalg.eigvalsh(units @ units.T / len(units))
    shares = shares[shares > 0]
    return float(np.exp(-(shares * np.log(shares)).sum()))


def variety(logs: Sequence[Sequence[Event]], length: float) -> float:
    """The effective number of different runs, among the first hundred."""
    counts = np.zeros((min(len(logs), MOST_RUNS), len(KINDS), STRETCHES))
    for run, events in enumerate(logs[:MOST_RUNS]):
        for kind, stretch, _ in _ambushes(events, length):
            counts[run, KINDS.index(kind), stretch] += 1
    return vendi_score(counts.reshape(len(counts), -1))


def predictable_ambushes(logs: Sequence[Sequence[Event]], length: float) -> list[Summary]:
    """The kinds and stretches that recur in the most runs, each with its most central place."""
    places: dict[tuple[str, int], dict[int, list[float]]] = defaultdict(dict)
    for run, events in enumerate(logs):
        for kind, stretch, event in _ambushes(events, length):
            places[kind, stretch].setdefault(run, event["at"])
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

"""The statistics of a batch of runs, as its summary.json holds them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.director.blackboard import LogEntry
from stealthlab.engine.director.messages import BOSSES, SPECIALS, Infected
from stealthlab.engine.director.pacing import Phase
from stealthlab.engine.horde.simulation import Ending
from stealthlab.planner.director_runs.batch import Runs
from stealthlab.planner.director_runs.tally import stretch_of
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, proportion, rounded, spread_of

KINDS = ("mob", *map(str, SPECIALS), *map(str, BOSSES))
STRETCHES = 20
MOST_RUNS = 100  # that variety looks at, so that it reads on one scale
MOST_AMBUSHES = 5
BAND = {"p10": 0.1, "p25": 0.25, "median": 0.5, "p75": 0.75, "p90": 0.9}


def summarize_runs(runs: Runs) -> Summary:
    arena, settings, records = runs.arena, runs.settings, runs.records
    logs, durations = [record.events for record in records], np.array([record.duration for record in records])
    endings = Counter(record.ending for record in records)
    peaks = np.array([sum(event.get("phase") == Phase.PEAK for event in log) for log in logs])
    phases = sum((record.phase_seconds for record in records), Counter())
    spawns = Counter(event["kind"] for log in logs for event in log if event["event"] == "spawn")
    placeless = Counter(kind for log in logs for kind in {e["kind"] for e in log if e["event"] == "no_place"})
    return {
        "format": RESULTS_FORMAT,
        "level": arena.level.name,
        "level_fingerprint": arena.level.fingerprint,
        "grid": {"cell": arena.level.grid.cell},
        **({"mission_ignored": True} if arena.level.is_mission else {}),
        "runs": len(records),
        "seed": settings.seed,
        "difficulty": settings.difficulty,
        "skill": settings.skill,
        "route": round(arena.length, 1),
        "scale": round(arena.route_scale, 3),
        "reach_scale": round(arena.scale, 3),
        "outcomes": {ending.value: endings[ending] for ending in Ending},
        "wipe_rate": proportion(endings[Ending.WIPE], len(records)),
        "duration": spread_of(durations),
        "peaks": spread_of(peaks),
        "peaks_per_minute": rounded(60 * peaks.sum() / durations.sum()),
        "phase_shares": {phase.value: rounded(phases[phase] / durations.sum()) for phase in Phase},
        "longest_lull": spread_of(np.array([record.longest_lull for record in records])),
        "mobs": rounded(sum(event["event"] == "mob" for log in logs for event in log) / len(logs)),
        "spawns": {kind.value: rounded(spawns[kind] / len(logs)) for kind in Infected},
        "no_place": dict(sorted(placeless.items())),
        "variety": round(variety(logs, arena.length), 2),
        "ambushes": predictable_ambushes(logs, arena.length),
        "intensity": _band(np.array([record.intensity for record in records]), arena.length),
        "simulated_seconds": rounded(durations.sum()),
        "seconds": rounded(runs.seconds),
    }


def _band(intensities: Array, length: float) -> list[Summary]:
    """For each stretch that any team reached, quantiles over those that did."""
    band = []
    for stretch, values in enumerate(intensities.T):
        if len(values := values[~np.isnan(values)]):
            quantiles = dict(zip(BAND, np.quantile(values, list(BAND.values())).round(3).tolist(), strict=True))
            band.append(
                {"flow": round((stretch + 0.5) * length / intensities.shape[1], 1), "runs": len(values), **quantiles}
            )
    return band


def _ambushes(events: Sequence[LogEntry], length: float) -> Iterator[tuple[str, int, LogEntry]]:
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


def variety(logs: Sequence[Sequence[LogEntry]], length: float) -> float:
    """The effective number of different runs, among the first hundred."""
    counts = np.zeros((min(len(logs), MOST_RUNS), len(KINDS), STRETCHES))
    for run, events in enumerate(logs[:MOST_RUNS]):
        for kind, stretch, _ in _ambushes(events, length):
            counts[run, KINDS.index(kind), stretch] += 1
    return vendi_score(counts.reshape(len(counts), -1))


def predictable_ambushes(logs: Sequence[Sequence[LogEntry]], length: float) -> list[Summary]:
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

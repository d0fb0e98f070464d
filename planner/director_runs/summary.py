"""The statistics of a batch of runs, as its summary.json holds them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.director.blackboard import LogEntry
from stealthlab.engine.director.pacing import Phase
from stealthlab.engine.horde.entities import kind_names
from stealthlab.engine.horde.simulation import Ending
from stealthlab.planner.director_runs.batch import Runs
from stealthlab.planner.director_runs.figures import RunRow, estimates_of, figures_of
from stealthlab.planner.director_runs.variety import predictable_ambushes, variety
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, proportion, rounded, spread_of

BAND = {"p10": 0.1, "p25": 0.25, "median": 0.5, "p75": 0.75, "p90": 0.9}


def summarize_runs(runs: Runs) -> Summary:
    arena, settings, records = runs.arena, runs.settings, runs.records
    logs, durations = [record.events for record in records], np.array([record.duration for record in records])
    endings = Counter(record.ending for record in records)
    peaks, params = np.array([record.row.peaks for record in records]), arena.level.director
    events: dict[str, list[LogEntry]] = defaultdict(list)
    for log in logs:
        for event in log:
            events[event["event"]].append(event)
    unfilled = Counter((event["spot"], event["cause"]) for event in events["no_loot"])
    phases = sum((record.phase_seconds for record in records), Counter())
    spawns = Counter(event["kind"] for event in events["spawn"])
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
        "team": params.team,
        "pacing": params.pacing if params.script is None else "scripted",
        "by_hand": runs.controls is not None,
        "route": round(arena.length, 1),
        "scale": round(arena.route_scale, 3),
        "reach_scale": round(arena.scale, 3),
        "outcomes": {ending.value: endings[ending] for ending in Ending},
        "wipe_rate": proportion(endings[Ending.WIPE], len(records)),
        "figures": estimates_of(figures_of([record.row for record in records])),
        "duration": spread_of(durations),
        "peaks": spread_of(peaks),
        "peaks_per_minute": rounded(60 * peaks.sum() / durations.sum()),
        "phase_shares": {phase.value: rounded(phases[phase] / durations.sum()) for phase in Phase},
        "longest_lull": spread_of(np.array([record.longest_lull for record in records])),
        "mobs": rounded(len(events["mob"]) / len(logs)),
        "spawns": {kind: rounded(spawns[kind] / len(logs)) for kind in kind_names(params)},
        "causes": _causes(runs, events),
        "heals": _means(events["heal"], len(logs)),
        "pickups": _means(events["pickup"], len(logs)),
        "no_loot": [{"spot": spot, "cause": cause, "runs": count} for (spot, cause), count in sorted(unfilled.items())],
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


def wipes_by(rows: Sequence[RunRow]) -> dict[str, int]:
    """The commonest cause first."""
    return dict(Counter(row.by for row in rows if row.by).most_common())


def _causes(runs: Runs, events: Mapping[str, Sequence[LogEntry]]) -> dict[str, Summary]:
    """For each kind that did any harm, most first: the means for a run, and how many teams it wiped out."""
    damage: Counter[str] = sum((Counter(end["damage"]) for end in events["end"]), Counter())
    downs, deaths, wipes = (Counter(event.get("by") for event in events[name]) for name in ("down", "death", "end"))
    kinds = [kind for kind in kind_names(runs.arena.level.director) if damage[kind] or deaths[kind] or wipes[kind]]
    means: dict[str, Counter[Any]] = {"damage": damage, "downs": downs, "deaths": deaths}
    return {
        kind: {key: rounded(totals[kind] / len(runs.records)) for key, totals in means.items()} | {"wipes": wipes[kind]}
        for kind in sorted(kinds, key=lambda kind: -damage[kind])
    }


def _means(events: Sequence[LogEntry], runs: int) -> dict[str, float]:
    return {item: rounded(count / runs) for item, count in sorted(Counter(event["item"] for event in events).items())}

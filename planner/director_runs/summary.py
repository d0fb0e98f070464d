"""The statistics of a batch of runs, as its summary.json holds them."""

from collections import Counter

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.director.messages import Infected
from stealthlab.engine.director.pacing import Phase
from stealthlab.engine.horde.simulation import Ending
from stealthlab.planner.director_runs.batch import Runs
from stealthlab.planner.director_runs.variety import predictable_ambushes, variety
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, proportion, rounded, spread_of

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

"""The statistics of an analysis, as summary.json holds them. A statistic of nothing is None."""

import math
from enum import StrEnum
from typing import Any

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Outcome, Playthroughs
from stealthlab.engine.play.records import DECIMALS
from stealthlab.engine.rules.events import Event
from stealthlab.planner.players.player import Mistake
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.legs import START, Legs, leg_names
from stealthlab.planner.results.mission import commonest_place, step_counts
from stealthlab.planner.results.risk import dangers_of
from stealthlab.planner.results.verbs import BY_ENEMY, COUNTED, finish_clean, possible_counts, runs_by_enemy, takeable

RESULTS_FORMAT = 1
Z_95 = 1.959964
Summary = dict[str, Any]


class Verdict(StrEnum):
    SOLVED = "solved"
    WALLED_OFF = "walled_off"  # proven
    ALWAYS_SEEN = "always_seen"  # proven, for a player who will not fight
    RAN_OUT = "ran_out"  # proves nothing


def _verdict(analysis: Analysis) -> Verdict:
    searches = analysis.batch.searches
    if len(analysis.batch.playthroughs):
        return Verdict.SOLVED
    if analysis.occupancy.walks.walled_off:
        return Verdict.WALLED_OFF
    # Only a proof lets a search give up without a sample.
    spared = len(searches) and not searches["samples"].any() and not analysis.by_hand
    return Verdict.ALWAYS_SEEN if spared else Verdict.RAN_OUT


def summarize(analysis: Analysis) -> Summary:
    level, settings, batch = analysis.level, analysis.settings, analysis.batch
    runs, searches = batch.playthroughs, batch.searches
    world, walks = analysis.occupancy.world, analysis.occupancy.walks
    pack_counts = np.bincount(runs.of(Event.PICKUP)[0]["subject"], minlength=len(level.health_packs)).tolist()
    return {
        "format": RESULTS_FORMAT,
        "level": level.name,
        "level_fingerprint": level.fingerprint,
        "unplayed": director_keys(level),
        "style": settings.style,
        "by_hand": analysis.by_hand,
        "seed": settings.seed,
        "searches": len(searches),
        "samples": settings.samples,
        "grid": {"cell": level.grid.cell, "tick": world.tick, "horizon": world.horizon},
        "verdict": _verdict(analysis),
        # How hard the level is.
        "attempts": summarize_attempts(analysis),
        "mission": _mission(analysis),
        "verbs": _verbs(analysis),
        # The ways that exist.
        "shortest_walk": None if walks.shortest is None else rounded(walks.shortest / level.player.speed),
        "never_seen": proportion(int(runs.unseen.sum()), len(runs)),
        "kills": _histogram(runs.kills),
        "health_lost": spread_of(np.concatenate([piece.health_lost for piece in runs.pieces()])),
        "lowest_health": spread_of(runs.lowest_health[np.isfinite(runs.lowest_health)]),
        "completion_time": spread_of(runs.durations),
        "risk": spread_of(analysis.risks),
        "packs_used": _histogram(runs.totals(Event.PICKUP)),
        "packs": [{"pack": pack, "taken": proportion(count, len(runs))} for pack, count in enumerate(pack_counts)],
        "enemies": _enemies(analysis),
        # What describes the search.
        "successes": len(runs),
        "success_ratio": proportion(len(runs), len(searches)),
        "deaths": int(searches["dead"].sum()),
        "samples_used": {"median": spread_of(searches["samples"])["median"], "total": int(searches["samples"].sum())},
        "success_by_budget": _success_by_budget(searches, settings.samples),
        "seconds": {"grid": rounded(analysis.grid_seconds), "search": rounded(analysis.search_seconds)},
    }


def summarize_attempts(analysis: Analysis) -> Summary | None:
    """Each figure is a share of all attempts."""
    if not (attempts := analysis.attempts):
        return None
    runs, count, names = attempts.playthroughs, len(attempts), analysis.level.enemy_names
    finished = attempts.outcomes["finished"]
    spotters, enders = (
        np.bincount(who[who >= 0], minlength=len(names)).tolist()
        for who in (attempts.notes["spotted_by"], runs.ended_by)
    )
    mistakes = np.bincount(attempts.notes["mistake"], minlength=len(Mistake)).tolist()
    return {
        "count": count,
        "skill": attempts.skill,
        **{figure: proportion(int(values.sum()), count) for figure, values in attempts.outcomes.items()},
        "out_of_time": proportion(int(attempts.notes["out_of_time"].sum()), count),
        "finishing_time": spread_of(runs.durations[finished].round(DECIMALS)),
        "mistakes": {mistake.name.lower(): proportion(mistakes[mistake], count) for mistake in Mistake if mistake},
        "enemies": [
            {"name": name, "spots_first": proportion(spots, count), "ends": proportion(ends, count)}
            for name, spots, ends in zip(names, spotters, enders, strict=True)
        ],
        "curve": [
            {"skill": skill, "count": total, **{figure: proportion(some, total) for figure, some in counts.items()}}
            for skill, total, counts in analysis.curve
        ],
    }


def _mission(analysis: Analysis) -> Summary | None:
    level, ways = analysis.level, analysis.batch.playthroughs
    if not level.is_mission:
        return None
    tries = analysis.attempts.playthroughs if analysis.attempts else Playthroughs.joined([])
    names, in_ways, in_tries = leg_names(level), step_counts(level, ways), step_counts(level, tries)
    kinds = ["item"] * len(level.items) + ["door"] * len(level.doors) + ["passage"] * len(level.passages)
    kinds += ["takedown"] * len(takeable(level)) + ["goal"]
    failed, lasts = tries.headers["outcome"] != Outcome.GOAL, Legs(level, tries).last_actions
    in_finished = in_ways[1] + in_tries[1]

    def failures(last: int) -> Summary:
        ends = tries.rounded_points[tries.starts["points"][1:] - 1][failed & (lasts == last)]
        return proportion(len(ends), len(tries)) | {"at": commonest_place(ends)}

    def step(number: int) -> Summary:
        return {
            "name": names[number],
            "kind": kinds[number],
            "optional": bool(in_finished[number] < in_finished[-1]),
            "attempts": proportion(int(in_tries[0, number]), len(tries)),
            "searches": proportion(int(in_ways[0, number]), len(ways)),
            "then_failed": failures(number),
        }

    def alerts(runs: Playthroughs, enemy: int) -> Summary:
        return proportion(int((runs.of(Event.ALERT)[0]["subject"] == enemy).sum()), len(runs))

    listed = [name for name, kind in zip(names, kinds, strict=True) if kind != "takedown"]
    return {
        "failed_first": failures(START),
        "steps": [step(names.index(name)) for name in dict.fromkeys([*analysis.legs[:-1], *listed])],
        "alerts": [
            {"name": name, "attempts": alerts(tries, index), "searches": alerts(ways, index)}
            for index, (name, enemy) in enumerate(zip(level.enemy_names, level.enemies, strict=True))
            if enemy.alarm and enemy.raises
        ],
    }


def _verbs(analysis: Analysis) -> Summary | None:
    if not (level := analysis.level).has_verbs:
        return None
    tries = analysis.attempts.playthroughs if analysis.attempts else None
    return {
        "attempts": _verbs_in(level, tries, dangers_of(analysis.occupancy, tries).highest_meters) if tries else None,
        "searches": _verbs_in(level, analysis.batch.playthroughs, analysis.dangers.highest_meters),
    }


def _verbs_in(level: Level, runs: Playthroughs, highest_meters: Array) -> Summary:
    """What the level does not allow is None."""
    possible, unseen = possible_counts(level), runs.unseen & (runs.headers["outcome"] == Outcome.GOAL)
    met = {key: runs_by_enemy(level, runs, kind).tolist() for key, kind in BY_ENEMY.items()}

    def counted(values: Array) -> Summary:
        mean = rounded(values.mean()) if len(values) else None
        return proportion(int(np.count_nonzero(values)), len(values)) | {"mean": mean, "counts": _histogram(values)}

    return {
        "clean": proportion(int(finish_clean(runs).sum()), len(runs)),
        **{key: counted(runs.totals(kind)) if key in possible else None for key, kind in COUNTED.items()},
        "highest_meter": spread_of((highest_meters * ~runs.clean)[unseen]) if "glimpses" in possible else None,
        "enemies": [
            {"name": name, **{key: proportion(counts[index], len(runs)) for key, counts in met.items()}}
            for index, name in enumerate(level.enemy_names)
        ],
    }


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a proportion, which unlike the normal one holds up near 0 and 1."""
    middle = (count + Z_95**2 / 2) / (total + Z_95**2)
    half = Z_95 * math.sqrt(count * (total - count) / total + Z_95**2 / 4) / (total + Z_95**2)
    return max(middle - half, 0.0), min(middle + half, 1.0)


def rounded(value: Any) -> float:
    return round(float(value), DECIMALS)


def proportion(count: int, total: int) -> Summary:
    if not total:
        return {"count": 0, "share": None, "interval": None}
    return {
        "count": count,
        "share": rounded(count / total),
        "interval": [*map(rounded, wilson_interval(count, total))],
    }


def _histogram(values: Array) -> dict[str, int]:
    return {str(value): count for value, count in enumerate(np.bincount(values).tolist()) if count}


def mean_of(histogram: dict[str, int]) -> float | None:
    total = sum(histogram.values())
    return sum(int(key) * count for key, count in histogram.items()) / total if total else None


def jsonable(value: Any) -> Any:
    """JSON has no infinity."""
    return [*map(jsonable, value)] if isinstance(value, tuple) else "inf" if value == math.inf else value


def spread_of(values: Array) -> Summary:
    """`interval` is the mean's, at 95%."""
    quantiles = {"min": 0, "p10": 0.1, "median": 0.5, "p90": 0.9, "max": 1}
    spread: Summary = dict.fromkeys(["mean", "interval", *quantiles])
    if len(values):
        spread["mean"] = rounded(values.mean())
        spread.update(zip(quantiles, map(rounded, np.quantile(values, list(quantiles.values()))), strict=True))
    if len(values) > 1:
        half = Z_95 * values.std(ddof=1) / math.sqrt(len(values))
        spread["interval"] = [rounded(values.mean() - half), rounded(values.mean() + half)]
    return spread


def _enemies(analysis: Analysis) -> list[Summary]:
    level, runs = analysis.level, analysis.batch.playthroughs
    kills = np.bincount(runs.of(Event.FIGHT)[0]["subject"], minlength=len(level.enemies)).tolist()
    rows = zip(level.enemy_names, level.enemies, kills, analysis.batch.tallies.tolist(), strict=True)
    # The fights of one tree are not independent, so their share gets no interval.
    return [
        {
            "name": name,
            "alarm": enemy.alarm,
            "killed": proportion(killed, len(runs)),
            "fights_tried": fights,
            "fights_lost": lost,
            "share_lost": rounded(lost / fights) if fights else None,
        }
        for name, enemy, killed, (fights, lost) in rows
    ]


def _success_by_budget(searches: Array, samples: int) -> list[Summary]:
    """A search does not know its budget, so these are exactly the successes that each smaller one would give."""
    budgets = [step * 10**power for power in range(1, 7) for step in (1, 3) if step * 10**power < samples]
    needed = searches["samples"][searches["solved"]]
    return [{"samples": budget, "successes": int((needed <= budget).sum())} for budget in (*budgets, samples)]

"""Times the Director on the long map: python -m tests.benchmarks.director

With --audit it instead plays that map hundreds of times, and judges the runs with shapely. Each time is the best of
the rounds, which are interleaved so that drift touches all alike. It exits with 1 if a target is missed.
"""

import argparse
import functools
import os
import platform
import sys
import time
from collections import Counter

import numpy as np
import shapely
from shapely.affinity import affine_transform

from stealthlab.assets import bundled_levels
from stealthlab.engine.director.blackboard import DIFFICULTIES
from stealthlab.engine.geometry.shapes import polygon_of, regions_of
from stealthlab.engine.horde.simulation import Ending, Simulation
from stealthlab.engine.level.file import load_level
from stealthlab.engine.level.model import Level
from stealthlab.engine.nav.arena import arena_of
from stealthlab.planner.director_runs.batch import direct
from stealthlab.planner.director_runs.summary import summarize_runs
from stealthlab.planner.director_runs.variety import variety
from stealthlab.planner.executors.processes import workers_for
from stealthlab.planner.settings import RunSettings
from tests import audit

LONG = load_level(bundled_levels()["downtown"]).level
ROUNDS, TIMED_RUNS = 3, 24
STEPS = 40_000  # timed on each map in each round
AUDITED_RUNS = 200
WIPES = {"easy": (0, 0.03), "normal": (0.05, 0.2), "advanced": (0.3, 0.6), "expert": (0.7, 0.95)}


def repeated(level, times):
    """Copies in a row. Every other one is mirrored, so that a passage joins goal to goal or start to start."""
    (width, height), floor = level.size, regions_of(level).floor
    ends = [(*level.player.start, 0), (*level.goal.at, width)]
    way_out = [shapely.box(min(x, edge), y - 1, max(x, edge), y + 1) for x, y, edge in ends]

    def moved(shape, copy):
        return affine_transform(shape, [-1 if copy % 2 else 1, 0, 0, 1, (copy + copy % 2) * width, 0])

    floors = [moved(shapely.union_all([floor, *way_out]), copy) for copy in range(times)]
    glass = [moved(polygon_of(wall), copy) for wall in level.walls if wall.see_through for copy in range(times)]
    solid = shapely.box(0, 0, times * width, height) - shapely.union_all(floors + glass)

    def table(shape):
        return {"polygon": shape.exterior.coords[:-1], "holes": [hole.coords[:-1] for hole in shape.interiors]}

    def each(entries, shape_of):
        return [(entry, moved(shape_of(entry), copy)) for entry in entries for copy in range(times)]

    last = moved(shapely.Point(level.goal.at if times % 2 else level.player.start), times - 1)
    spots = each(level.loot_spots, lambda spot: shapely.Point(spot.at))
    return Level.model_validate(
        {
            "size": (times * width, height),
            "player": {"start": level.player.start},
            "goal": {"at": last.coords[0]},
            "walls": [*map(table, shapely.get_parts(solid)), *(table(pane) | {"see_through": True} for pane in glass)],
            "zones": [table(shape) | {"kind": zone.kind} for zone, shape in each(level.zones, polygon_of)],
            "loot_spots": [{"at": point.coords[0], "items": spot.items} for spot, point in spots],
        }
    )


def step_cost(arena):
    """Seconds, with the Director's updates and the setting up of each run."""
    began, steps, run = time.perf_counter(), 0, 0
    while steps < STEPS:
        simulation = Simulation(arena, 0, run, None, audit.DEFAULT_SKILL)
        while not simulation.ending:
            simulation.step()
        steps, run = steps + simulation.steps, run + 1
    return (time.perf_counter() - began) / steps


def speed():
    arenas, paces, costs = [arena_of(LONG), arena_of(repeated(LONG, 10))], [], []
    for _ in range(ROUNDS):
        summaries = [summarize_runs(direct(LONG, RunSettings(TIMED_RUNS), workers=workers)) for workers in (1, 2)]
        paces.append([summary["simulated_seconds"] / summary["seconds"] for summary in summaries])
        costs.append([step_cost(arena) for arena in arenas])
    (one, two), (short, long) = map(max, zip(*paces, strict=True)), map(min, zip(*costs, strict=True))
    print(f"{TIMED_RUNS} runs of {LONG.name}, best of {ROUNDS}\n")
    yield "times real time, one worker", f"{one:.0f}", "at least 250", one >= 250
    yield "two workers against one", f"{two / one:.2f}", "at least 1.7", two / one >= 1.7
    for arena, cost in zip(arenas, (short, long), strict=True):
        yield f"a step on {arena.length:,.0f} m of route", f"{1e6 * cost:.0f} µs", "", True
    yield "the longer against the shorter", f"{long / short:.2f}", "at most 1.5", long / short <= 1.5


@functools.cache
def long_arena():
    return arena_of(LONG)


def watch(run):
    return audit.watch(long_arena(), 0, run, "normal")


def checks():
    with workers_for(os.cpu_count(), long_arena) as pool:
        runs = list(pool.map(watch, range(AUDITED_RUNS)))
        outcomes = {"normal": Counter(run.outcome for run in runs)}
        for difficulty in ("easy", "advanced", "expert"):
            records = direct(LONG, RunSettings(AUDITED_RUNS, 0, difficulty), executor=pool).records
            outcomes[difficulty] = Counter(record.ending for record in records)
    logs, faults = [run.log for run in runs], sum((run.faults for run in runs), Counter())
    print(f"{AUDITED_RUNS} runs of {LONG.name} on each difficulty; skill {audit.DEFAULT_SKILL}\n")
    yield "spawns", f"{sum(len(audit.events(log, 'spawn')) for log in logs):,}", "", True
    for fault in audit.FAULTS:
        yield fault, faults[fault], "none", not faults[fault]
    behind, most = audit.behind_rate(logs), max(run.most_commons for run in runs)
    yield f"from behind, of {behind.n} mobs with a choice", f"{behind.statistic:.1%}", "", True
    yield "p, against 75%", f"{behind.pvalue:.2f}", "at least 0.01", behind.pvalue >= 0.01
    yield "most commons alive", most, "at most 30", most <= 30
    score, peaked = variety(logs, long_arena().length), sum(run.peaks >= 2 for run in runs) / len(runs)
    yield "variety", f"{score:.1f}", "at least 20", score >= 20
    yield "runs with two or more peaks", f"{peaked:.1%}", "over half", peaked > 0.5
    shortest, together = np.mean([one for log in logs for one in audit.build_ups(log)], axis=0)
    yield "build-ups of just their minimum", f"{shortest:.1%}", "under a third", shortest < 1 / 3
    yield "build-ups with two specials at once", f"{together:.1%}", "under 10%", together < 0.1
    shares = {
        difficulty: {ending: outcomes[difficulty][ending] / outcomes[difficulty].total() for ending in Ending}
        for difficulty in DIFFICULTIES
    }
    for difficulty, share in shares.items():
        yield f"timeouts on {difficulty}", f"{share['timeout']:.1%}", "at most 1%", share["timeout"] <= 0.01
    for difficulty, share in shares.items():
        least, most = WIPES[difficulty]
        yield (
            f"wipes on {difficulty}",
            f"{share['wipe']:.1%}",
            f"{least:.0%} to {most:.0%}",
            least <= share["wipe"] <= most,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audit", action="store_true", help="judge the runs rather than time them")
    measure = checks if parser.parse_args().audit else speed
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    rows = list(measure())
    for name, value, target, met in rows:
        print(f"{name:42} {value:>8}  {target}{'' if met else '  MISSED'}".rstrip())
    return not all(met for *_, met in rows)


if __name__ == "__main__":
    sys.exit(main())

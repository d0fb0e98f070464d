"""The boss levels against the baseline, and what a whole process costs."""

import json
import os
import tempfile
from collections import defaultdict
from functools import partial
from itertools import product

from engine.compiled import CACHE_VARIABLE
from engine.level.file import load_level
from planner.results.files import save_results
from planner.results.heat import Heat, HeatMaps
from planner.run import analyze
from planner.settings import Settings
from tests.benchmarks.levels import REFERENCE, path_of
from tests.benchmarks.targets.measuring import Row, best_of, run_analyze, run_python, seconds_of

BOSS_LEVELS = "boss-no-pack", "boss-far-pack", "boss-near-pack", "boss-four-packs"
BASELINES = {"paper": ("plain", 2), "explorer": ("reachable", 4)}  # the baseline's mode, and our target against it
SMALL_LEVEL = "simple-weak-enemy"
ROUNDS, START_ROUNDS = 3, 9


def boss_levels():
    """The 6,000 searches of the four boss levels; for each level, the best of three interleaved rounds."""
    times = defaultdict(list)
    for _ in range(ROUNDS):
        for name, style in product(BOSS_LEVELS, BASELINES):
            level_file = load_level(path_of(name))
            alone, paired = (analyze(level_file.level, Settings(style=style), workers=workers) for workers in (1, 2))
            parts = {"grid": alone.grid_seconds, "alone": alone.search_seconds, "paired": paired.search_seconds}
            with tempfile.TemporaryDirectory() as out:
                parts["results"] = seconds_of(partial(_make_results, out, level_file, alone))
            for part, seconds in parts.items():
                times[name, style, part].append(seconds)
        if REFERENCE:
            printed = run_python("-B", REFERENCE / "baseline.py", *map(path_of, BOSS_LEVELS)).printed
            for row in map(json.loads, printed.splitlines()):
                times[row["level"], row["nearest"], "alone"].append(row["seconds"]["search"])

    def total(who, part):
        return sum(min(times[name, who, part]) for name in BOSS_LEVELS)

    for style, (mode, target) in BASELINES.items():
        grid, alone, paired, results = (total(style, part) for part in ("grid", "alone", "paired", "results"))
        if REFERENCE:
            note = f"{alone:.3f} s against {total(mode, 'alone'):.3f} s"
            yield Row(
                f"{style}: speed against the {mode} baseline", total(mode, "alone") / alone, least=target, note=note
            )
        yield Row(f"{style}: two workers against one", alone / paired, least=1.8, note=f"{paired:.3f} s")
        note = f"{results:.3f} s"
        yield Row(f"{style}: heat maps, statistics and files against search", results / alone, most=1, note=note)
        yield Row(f"{style}: the four grids", grid, "s")
        yield _whole_commands(style)


def _make_results(out, level_file, analysis):
    maps = HeatMaps(analysis)
    for kind in Heat:
        maps.counts(kind)
    save_results(out, level_file, analysis)


def _whole_commands(style):
    with tempfile.TemporaryDirectory() as out:
        runs = [run_analyze(name, "--style", style, "--out", f"{out}/{name}") for name in BOSS_LEVELS]
    note = f"{max(run.megabytes for run in runs):.0f} MB at the peak"
    return Row(f"{style}: four whole commands, with pictures", sum(run.seconds for run in runs), "s", note=note)


def start_up():
    """A warm `analyze` of a small level, as a whole process."""
    ours, bare = best_of(
        START_ROUNDS, lambda: run_analyze(SMALL_LEVEL).seconds, lambda: run_python("-c", "import numba, numpy").seconds
    )
    note = f"{ours:.3f} s against {bare:.3f} s"
    yield Row(f"{SMALL_LEVEL} against importing numba and numpy", ours / bare, most=2.5, note=note)


def cold_cache():
    """The first `analyze` on a machine, which compiles the kernels."""
    with tempfile.TemporaryDirectory() as cache:
        first = run_analyze(SMALL_LEVEL, environment=os.environ | {CACHE_VARIABLE: cache})
    yield Row(f"{SMALL_LEVEL}, with an empty cache", first.seconds, "s", note=f"{first.megabytes:.0f} MB at the peak")

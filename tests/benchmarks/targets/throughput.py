"""The boss levels against the baseline, and what a whole process costs."""

import hashlib
import json
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product

from stealthlab.engine.level.file import load_level
from stealthlab.planner.results.files import save_results
from stealthlab.planner.results.heat import Heat, HeatMaps
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from tests.benchmarks.levels import REFERENCE, path_of
from tests.benchmarks.targets.measuring import Row, best_of, run_analyze, run_python, seconds_of

BOSS_LEVELS = "boss-no-pack", "boss-far-pack", "boss-near-pack", "boss-four-packs"
BASELINES = {"paper": ("plain", 2), "explorer": ("reachable", 10)}  # the baseline's mode, and our target against it
SMALL_LEVEL = "simple-weak-enemy"
ROUNDS, SHORT_ROUNDS, START_ROUNDS = 3, 4, 9
HASHED = 16_000_000  # bytes, which take about as long as a level's `explorer` searches


def boss_levels():
    """The 6,000 searches of the four boss levels: for each, the best of 3 interleaved rounds; with `explorer`, 15."""
    times = defaultdict(list)
    for _ in range(ROUNDS):
        for name, style in product(BOSS_LEVELS, BASELINES):
            level_file = load_level(path_of(name))
            alone, paired = (
                analyze(level_file.level, Settings(style=style, attempts=0), workers=workers) for workers in (1, 2)
            )
            parts = {"grid": alone.grid_seconds, "alone": alone.search_seconds, "paired": paired.search_seconds}
            with tempfile.TemporaryDirectory() as out:
                parts["results"] = seconds_of(partial(_make_results, out, level_file, alone))
            for part, seconds in parts.items():
                times[name, style, part].append(seconds)
            for _ in range(SHORT_ROUNDS * (style == "explorer")):  # its batches are so short that one hiccup tells
                for part, workers in (("alone", 1), ("paired", 2)):
                    times[name, style, part].append(analyze(level_file.level, workers=workers).search_seconds)
            for part, threads in (("alone", 1), ("paired", 2)):
                times[name, "hashing", part].append(seconds_of(partial(_hash_on, threads)))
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
    control = total("hashing", "alone") / total("hashing", "paired")
    yield Row("hashing: two threads against one", control, note="what this machine gives work that shares nothing")


def _hash_on(threads):
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(hashlib.sha3_256, [bytes(HASHED // threads)] * threads))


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

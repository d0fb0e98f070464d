"""Times the grid, the search and the whole command on the boss levels: python -m tests.benchmarks.analysis

With STEALTHLAB_REFERENCE set it uses the reference boss levels, and times baseline.py in the same run. Without, it
uses the bundled ones. Each time is the best of the rounds, which are interleaved so that drift touches all alike.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import product
from pathlib import Path

import assets

LEVELS = ("boss-no-pack", "boss-far-pack", "boss-near-pack", "boss-four-packs")
BASELINE_MODES = {"paper": "plain", "explorer": "reachable"}
WORKERS = (1, 2)
ROUNDS = 3
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024  # bytes


def run_command(level, style, workers):
    """The seconds of the grid, the search and the whole process with its files and pictures, and its peak MB."""
    with tempfile.TemporaryDirectory() as out:
        options = ["--style", style, "--workers", str(workers), "--out", out, "--json"]
        began = time.perf_counter()
        command = [sys.executable, "-m", "sandbox", "analyze", str(level), *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            printed = process.stdout.read()
            usage = os.wait4(process.pid, 0)[2]
        whole = time.perf_counter() - began
    return {**json.loads(printed)["seconds"], "whole": whole, "MB": usage.ru_maxrss * MAXRSS_UNIT / 1e6}


def run_baseline(script, levels):
    printed = subprocess.run([sys.executable, "-B", script, *levels], capture_output=True, check=True).stdout
    return {(row["level"], row["nearest"]): row["seconds"]["search"] for row in map(json.loads, printed.splitlines())}


def main():
    reference = os.environ.get("STEALTHLAB_REFERENCE")
    paths = [Path(reference or assets.FOLDER) / "levels" / f"{name}.toml" for name in LEVELS]
    run_command(paths[0], "explorer", 1)  # fills the kernel cache
    ours, theirs = defaultdict(list), []
    for _ in range(ROUNDS):
        for path, style, workers in product(paths, BASELINE_MODES, WORKERS):
            ours[path.stem, style, workers].append(run_command(path, style, workers))
        if reference:
            theirs.append(run_baseline(Path(reference) / "baseline.py", paths))

    def total(style, workers, part):
        return sum(min(run[part] for run in ours[name, style, workers]) for name in LEVELS)

    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"6,000 searches of the {'reference' if reference else 'bundled'} boss levels, best of {ROUNDS}\n")
    print(f"{'style':9} workers  grid, s  search, s  four commands, s  peak MB")
    for style, workers in product(BASELINE_MODES, WORKERS):
        peak = max(run["MB"] for name in LEVELS for run in ours[name, style, workers])
        grid, search, whole = (total(style, workers, part) for part in ("grid", "search", "whole"))
        print(f"{style:9} {workers:7} {grid:8.3f} {search:10.3f} {whole:17.2f} {peak:8.0f}")
    print()
    for style, mode in BASELINE_MODES.items():
        alone = total(style, 1, "search")
        print(f"{style}: two workers search {alone / total(style, 2, 'search'):.2f} times as fast as one")
        if theirs:
            baseline = sum(min(times[name, mode] for times in theirs) for name in LEVELS)
            print(
                f"{style}: one worker is {baseline / alone:.2f} times as fast as the {mode} baseline, {baseline:.2f} s"
            )


if __name__ == "__main__":
    main()

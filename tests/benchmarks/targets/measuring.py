"""A row of the table, and the ways of timing that rows share."""

import json
import math
import subprocess
import sys
import time
from dataclasses import dataclass
from typing import NamedTuple

from stealthlab.engine.importers.maps import load_level_or_map
from tests.benchmarks.levels import path_of

MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024  # bytes
# A child's peak memory starts from its parent's, so a small process stands between.
LAUNCHER = """
import json, resource, subprocess, sys, time
began = time.perf_counter()
printed = subprocess.check_output(sys.argv[1:], text=True)
print(json.dumps([printed, time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss]))
"""


@dataclass(frozen=True)
class Row:
    measure: str
    figure: float
    unit: str = "×"
    least: float = -math.inf
    most: float = math.inf
    note: str = ""

    @property
    def is_missed(self):
        return not self.least <= self.figure <= self.most

    def __str__(self):
        target = f"≥ {self.least:.4g}" if self.least > -math.inf else f"≤ {self.most:g}" if self.most < math.inf else ""
        verdict = target and ("MISSED" if self.is_missed else "met")
        return f"{self.measure:56} {self.figure:8.2f} {self.unit:2} {target:7} {verdict:6} {self.note}".rstrip()


class Process(NamedTuple):
    printed: str
    seconds: float
    megabytes: float  # at its peak


def run_python(*arguments, environment=None, folder=None):
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=folder)
    if done.returncode:
        raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
    printed, seconds, peak = json.loads(done.stdout)
    return Process(printed, seconds, peak * MAXRSS_UNIT / 1e6)


def run_analyze(name, *options, environment=None):
    return run_python(
        "-m", "stealthlab", "analyze", path_of(name), "--attempts", "0", *options, environment=environment
    )


def level_named(name):
    return load_level_or_map(path_of(name)).level


def seconds_of(work, clock=time.perf_counter):
    began = clock()
    work()
    return clock() - began


def best_of(rounds, *measures):
    """The least that each function gives. They take turns, so that drift touches all alike."""
    return [min(results) for results in zip(*([measure() for measure in measures] for _ in range(rounds)), strict=True)]

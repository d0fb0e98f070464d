"""Filling the kernel cache. Compiling holds the GIL and ignores Ctrl-C for seconds, so another process does it."""

import gc
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np

from stealthlab.engine.geometry.sliding import is_screened
from stealthlab.engine.jit.cache import (
    CACHE_FOLDER,
    CACHE_VARIABLE,
    SOURCE_HASH,
    KernelCache,
    read_checked,
    write_checked,
)
from stealthlab.engine.level.model import Level
from stealthlab.planner.grid.occupancy import occupancy_of
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.run import analyze
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.search.job import Batch
from stealthlab.planner.settings import Settings

COMPILING = "Compiling for this machine. It takes a few tens of seconds, and happens only once."
NOT_CACHED = f"{CACHE_FOLDER.parent}: cannot be written, so every run compiles; {CACHE_VARIABLE} names another folder"
AHEAD = "ahead"  # the part of a second process
POLL = 0.05  # s between looks at whether to give up
COLLECT_EVERY = 200_000  # new objects. At the usual 700, looking for garbage is a tenth of compiling.
UNUSED_FOR = 30 * 24 * 3600  # s, after which the cache of other code is deleted
TINY_LEVEL = {"size": [3, 2], "player": {"start": [1, 1]}, "goal": {"at": [2, 1]}, "enemies": [{"at": [2, 1.5]}]}


class Kernels(StrEnum):
    """The two sets, each compiled when it is first needed."""

    SEARCH = "search"
    DIRECTOR = "director"


_settled: set[Path] = set()  # the indexes that this process has checked, or has tried to make


def _index(kernels: str) -> Path:
    """Lists the cache's files, once they hold the whole set."""
    return CACHE_FOLDER / f"{kernels}-{SOURCE_HASH}.ready"


def is_cached(kernels: Kernels) -> bool:
    names = read_checked(_index(kernels)).decode().split()
    return bool(names) and all(read_checked(CACHE_FOLDER / name) for name in names)


def is_compiled(kernels: Kernels = Kernels.SEARCH) -> bool:
    """Whether `compile_kernels` has nothing left to do."""
    if _index(kernels) not in _settled and is_cached(kernels):
        _settled.add(_index(kernels))
    return _index(kernels) in _settled


def compile_kernels(give_up: Callable[[], bool] = lambda: False, kernels: Kernels = Kernels.SEARCH) -> None:
    """Fill the cache if it is cold or damaged, unless `give_up` comes true first.

    If the cache cannot be written, each kernel is left to be compiled when it is first called.
    """
    if is_compiled(kernels):
        return
    environment = {**os.environ, CACHE_VARIABLE: str(CACHE_FOLDER.parent)}
    command = [sys.executable, "-P", "-m", "stealthlab.sandbox.warmup"]  # -P, as a game's folder may hold a stealthlab/
    with ExitStack() as children:

        def start(part: str, output: Any) -> subprocess.Popen[bytes]:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT}
            child = children.enter_context(subprocess.Popen([*command, part], env=environment, **streams))
            children.callback(child.kill)
            return child

        child = start(kernels, subprocess.PIPE)
        if kernels == Kernels.SEARCH and numba.config.NUMBA_DEFAULT_NUM_THREADS > 1:
            start(AHEAD, subprocess.DEVNULL)  # whatever it fails at or does not get to, the first does itself
        while not give_up():
            with suppress(subprocess.TimeoutExpired):
                output, _ = child.communicate(timeout=POLL)
                if child.returncode:
                    raise RuntimeError(f"the kernels did not compile:\n{output.decode(errors='replace')}")
                _settled.add(_index(kernels))
                return


def load_search_kernels() -> Analysis:
    """Call the kernels once, so that no timing includes loading them."""
    return analyze(Level.model_validate(TINY_LEVEL), Settings(searches=1, samples=1), workers=1)


@cache
def load_all_kernels() -> None:
    """Those that draw too, so that no frame waits for one."""
    from stealthlab.planner.proof.prove import prove
    from stealthlab.planner.search.trace import trace_search

    analysis = load_search_kernels()
    trace_search(analysis.occupancy, analysis.settings, 0).playthrough(0)
    for level in _halls():
        for style in ("ghost", "hunter"):
            analyze(level, Settings(searches=1, samples=1, style=style), workers=1)
        prove(level)
    _load_results_kernels(analyze(Level.model_validate(TINY_LEVEL | {"enemies": []}), Settings(searches=1), workers=1))
    _load_other_kernels(analysis)


def _compile_ahead() -> None:
    """What needs no search, while another process compiles that."""
    from stealthlab.planner.proof.prove import proof_by
    from stealthlab.planner.proof.prover import Prover

    class FloodingProver(Prover):
        def searched(self, *_: Any, **__: Any) -> tuple[()]:
            return ()

    with ThreadPoolExecutor(1) as executor:
        for level in _halls():
            proof_by(FloodingProver(occupancy := occupancy_of(level, executor), Stop()), with_slack=True)
    analysis = Analysis(occupancy, Settings(), Batch.joined([], len(level.enemies)), 0, 0)
    _load_other_kernels(analysis)
    _load_results_kernels(analysis)


def _load_other_kernels(analysis: Analysis) -> None:
    from stealthlab.planner.results.heat import Heat, HeatMaps
    from stealthlab.sandbox.draw.cone_kernel import trace_cones

    for kind in Heat:
        HeatMaps(analysis).counts(kind)
    none, poses = np.zeros(0, int), analysis.occupancy.world.poses[0, :0].copy()
    trace_cones(analysis.occupancy.world, (0.0, 0.0), none, poses, none, np.empty(0), np.empty((0, 2)))
    _load_drawing_kernels()

    from stealthlab.engine.play.attempt import Attempt  # the command line needs no pymunk

    occupancy = analysis.occupancy
    Attempt(occupancy.level, occupancy.world, occupancy.regions.floor, occupancy.floor.outline).step(1, 0)
    is_screened(occupancy.floor.outline, 0.0, 0.0, 0.0, 0.0)


def load_director_kernels() -> None:
    from stealthlab.engine.horde.simulation import Simulation  # the searches need no pymunk
    from stealthlab.engine.nav.arena import arena_of

    simulation = Simulation(arena_of(Level.model_validate(TINY_LEVEL)), 0, 0, None, 0.0)
    simulation.step()
    simulation.director.blackboard.around.hiding_places(np.zeros(1, int), 0)
    _load_drawing_kernels()


def _load_results_kernels(analysis: Analysis) -> None:
    from stealthlab.planner.results.heat_table import heat_csv
    from stealthlab.planner.results.lines import json_lines
    from stealthlab.planner.routes.routes import routes_of

    routes_of(analysis)
    list(heat_csv({"": np.ones((1, 1))}, 1.0))
    list(json_lines(analysis.batch.playthroughs, analysis.risks, ()))


def _halls() -> list[Level]:
    """One with an enemy to slip past, and one whose enemy closes the way for all time."""
    beat = {"at": [4, 3], "range": 2, "patrol": [{"wait": 2}, {"face": 270}, {"face": 0}]}
    hall = TINY_LEVEL | {"size": [8, 3], "goal": {"at": [7, 1]}}
    halls = {"enemies": [beat], "grid": {"horizon": 8}}, {"enemies": [{"at": [4, 1.5], "fov": 360, "range": 2}]}
    return [Level.model_validate(hall | tables) for tables in halls]


def _load_drawing_kernels() -> None:
    from stealthlab.sandbox.draw.stroke_kernel import stroke

    stroke(np.empty((1, 1), np.uint32), np.empty((0, 4)), np.empty(0, np.uint32), 1.0)


def _delete_old_caches() -> None:
    others = set(CACHE_FOLDER.parent.glob("kernels-" + "[0-9a-f]" * 16)) - {CACHE_FOLDER}
    for path in (*others, *CACHE_FOLDER.glob("*")):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > UNUSED_FOR:
                shutil.rmtree(path) if path in others else path.unlink()


def _fill_cache(part: str) -> None:
    gc.set_threshold(COLLECT_EVERY)
    KernelCache.on_failed_save = lambda: os._exit(0)  # what this process cannot save is of no use to anyone
    if part == AHEAD:
        _compile_ahead()
        return
    with suppress(OSError):
        _delete_old_caches()  # first, since the disk may be full of them
    (load_all_kernels if part == Kernels.SEARCH else load_director_kernels)()
    sound = [path.name for path in KernelCache.used if read_checked(path)]
    write_checked(_index(part), "\n".join(sound).encode())


if __name__ == "__main__":
    _fill_cache(sys.argv[1])

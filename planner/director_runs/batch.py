"""A batch of runs, in processes. Each run has its own seed, so how they are shared out changes nothing."""

import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np

from stealthlab.engine.arrays import Array, stacked
from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.engine.horde.entities import CONTROL
from stealthlab.engine.horde.simulation import Simulation
from stealthlab.engine.jit.kernels import CORES
from stealthlab.engine.level.model import Level
from stealthlab.engine.nav.arena import Arena, arena_of
from stealthlab.planner.director_runs.heat import RunHeat, RunHeatMaps
from stealthlab.planner.director_runs.tally import RunRecord, Tally
from stealthlab.planner.executors.jobs import in_order
from stealthlab.planner.executors.processes import check_wanted, workers_for
from stealthlab.planner.grid.cells import CELL_COUNTS, merged
from stealthlab.planner.settings import RunSettings, require_in_bounds

MERGE_EVERY = 100  # runs, after which their heat is added up so that memory stays bounded


@dataclass(frozen=True, eq=False)
class Runs:
    arena: Arena
    settings: RunSettings  # with the difficulty that was used
    records: list[RunRecord]  # without their heat
    maps: RunHeatMaps
    seconds: float
    controls: Array | None = field(default=None, kw_only=True)  # CONTROL, for each step of one run played by hand


_arena_of = lru_cache(1)(arena_of)  # each process builds it once


def play(level: Level, settings: RunSettings, run: int) -> RunRecord:
    tally = Tally(Simulation(_arena_of(level), settings.seed, run, settings.difficulty, settings.skill))
    while not tally.simulation.ending:
        check_wanted()
        tally.step()
    return tally.record()


def direct(
    level: Level,
    settings: RunSettings,
    *,
    workers: int | None = None,
    executor: Executor | None = None,
    observer: Callable[[int], object] = lambda done: None,
) -> Runs:
    """Play the runs: on `executor` if one is given, and otherwise in a process for each core."""
    settings = replace(settings, difficulty=settings.difficulty or level.director.difficulty)
    records: list[RunRecord] = []
    heat: dict[RunHeat, list[Array]] = {kind: [] for kind in RunHeat}
    with pool_for(level, settings.runs, workers, executor) as pool:
        began = time.perf_counter()
        for record in in_order(pool, partial(play, level, settings), range(settings.runs)):
            records.append(replace(record, heat={}))
            for kind, parts in heat.items():
                parts.append(record.heat[kind])
                if len(parts) > MERGE_EVERY or len(records) == settings.runs:
                    parts[:] = [merged(stacked(parts, CELL_COUNTS))]
            observer(len(records))
        seconds = time.perf_counter() - began
    maps = RunHeatMaps({kind: parts[0] for kind, parts in heat.items()}, grid_shape(level))
    # Levels can be equal and yet differ in their fingerprints, when one spells out a default.
    return Runs(replace(_arena_of(level), level=level), settings, records, maps, seconds)


def played_by_hand(tally: Tally, settings: RunSettings) -> Runs:
    """A batch of the one run that a person has played, as run 0 of the settings."""
    simulation, record = tally.simulation, tally.record()
    maps = RunHeatMaps(record.heat, grid_shape(simulation.arena.level))
    settings = replace(settings, runs=1, difficulty=simulation.difficulty)
    controls = np.array(simulation.controls, CONTROL)
    return Runs(simulation.arena, settings, [replace(record, heat={})], maps, simulation.time, controls=controls)


def pool_for(
    level: Level, runs: int, workers: int | None, executor: Executor | None
) -> AbstractContextManager[Executor | None]:
    """The executor if there is one; or else processes, unless one worker will do."""
    if workers is not None:
        require_in_bounds("workers", workers)
    workers = min(workers or CORES, runs)
    _get_ready(level)
    return nullcontext(executor) if executor or workers == 1 else workers_for(workers, partial(_get_ready, level))


def _get_ready(level: Level) -> None:
    """Build the mesh and load the kernels, so that no timing includes those."""
    Simulation(_arena_of(level), 0, 0, None, 0.0).step()

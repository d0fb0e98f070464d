"""Analysing a level: the grid, the searches and then the attempts, on all cores."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from stealthlab.engine.errors import InputError
from stealthlab.engine.jit.kernels import CORES
from stealthlab.engine.level import limits
from stealthlab.engine.level.model import Level
from stealthlab.planner.batch_memory import require_batch_memory
from stealthlab.planner.grid.occupancy import Occupancy, occupancy_of
from stealthlab.planner.players.attempts import Attempts, Players
from stealthlab.planner.proof.horizon import horizon_needed, prover_of
from stealthlab.planner.results.analysis import Analysis, CurvePoint
from stealthlab.planner.search.accumulator import Accumulator
from stealthlab.planner.search.batch import Stop, run_batch
from stealthlab.planner.search.problem import problem_of
from stealthlab.planner.search.sampling import seeds_of
from stealthlab.planner.settings import Settings, require_in_bounds
from stealthlab.planner.styles import STYLES

TREE_BYTES_PER_SAMPLE = 400  # and one more for each enemy and pack
CURVE_SKILLS = (0.0, 0.25, 0.5, 0.75, 1.0)

# Told after the grid and each job: how many searches and attempts are done, and a call for the analysis so far.
Observer = Callable[[int, Callable[[], Analysis]], None]


def analyze(
    level: Level,
    settings: Settings | None = None,
    *,
    workers: int | None = None,
    observer: Observer | None = None,
    stop: Stop | None = None,
    earlier: Occupancy | None = None,
    horizon: float | None = None,
    with_curve: bool = True,
    preview: int = 0,
    first: int = 0,
) -> Analysis:
    """Run the searches, then the attempts. The result is the same for any number of workers; by default, one a core.

    `earlier` is the grid of the level before an edit, which only saves time. `horizon` is one that was chosen already,
    for a level that gives none. The first `preview` searches are run once by themselves beforehand, so that the
    observer gets them while every core is idle. The searches before the one numbered `first` are left out.
    """
    settings, stop = settings or Settings(), stop or Stop()
    workers = _workers_that_fit(level, settings, workers)
    executor = ThreadPoolExecutor(workers, "search")
    try:
        began = time.perf_counter()
        _start_threads(executor, workers)
        occupancy = occupancy_of(level, executor, level.grid.horizon or horizon, earlier)
        require_batch_memory(occupancy, settings)
        batch = partial(
            _search, settings, first, executor, workers, observer or (lambda *_: None), stop, began, preview
        )
        analysis, needed = batch(occupancy, is_settled=bool(level.grid.horizon or horizon))
        if needed > occupancy.world.horizon and not stop.is_set():
            analysis, _ = batch(occupancy_of(level, executor, needed, occupancy), is_settled=True)
        if settings.attempts and not stop.is_set():
            analysis = _with_attempts(analysis, executor, observer or (lambda *_: None), stop, with_curve)
        return analysis
    except BaseException:
        stop.set()
        raise
    finally:
        executor.shutdown(cancel_futures=True)


def with_other_attempts(
    searched: Analysis, settings: Settings, workers: int | None, observer: Observer, stop: Stop
) -> Analysis:
    """What `analyze` gives for settings that differ from a whole analysis's only in the skill or the attempts."""
    require_batch_memory(searched.occupancy, settings)
    analysis = replace(searched, settings=settings, attempts=None, curve=())
    observer(settings.searches, lambda: analysis)
    with ThreadPoolExecutor(workers or CORES, "search") as executor:
        return _with_attempts(analysis, executor, observer, stop, with_curve=True) if settings.attempts else analysis


def _search(
    settings: Settings,
    first: int,
    executor: Executor,
    workers: int,
    observer: Observer,
    stop: Stop,
    began: float,
    preview: int,
    occupancy: Occupancy,
    is_settled: bool,
) -> tuple[Analysis, float]:
    """And the horizon that the level needs. If that is longer than this grid's, the analysis is left unfinished.

    Few levels need one, so the searches do not wait to be told.
    """
    prover, horizon = prover_of(occupancy, stop), occupancy.world.horizon
    problem = problem_of(occupancy, STYLES[settings.style], prover.inner_lattice)
    seeds = seeds_of(settings.seed, settings.searches)[first:]
    accumulator, samples, ready = Accumulator(len(seeds), len(occupancy.level.enemies)), settings.samples, began

    def so_far() -> Analysis:
        return Analysis(occupancy, settings, accumulator.so_far(), ready - began, time.perf_counter() - ready)

    # For a player who will not fight, a proof is far quicker than letting every search run out.
    if not (problem.wants.fights or len(problem.reachable.forward)) and occupancy.level.enemies:
        if not is_settled and (longer := horizon_needed(prover)) > horizon:
            return so_far(), longer
        is_settled, samples = True, samples * (not prover.rules_out(problem.wants))
    ready, needed = time.perf_counter(), None
    observer(0, so_far)
    if 0 < preview < len(seeds):
        for batch in run_batch(problem, seeds[:preview], samples, executor, workers, stop):
            accumulator.add(batch)
            observer(accumulator.done, so_far)
        accumulator = Accumulator(len(seeds), len(occupancy.level.enemies))
    for batch in run_batch(problem, seeds, samples, executor, workers, stop):
        for runs in (batch.playthroughs, batch.deaths):
            runs.headers["search"] += first
        accumulator.add(batch)
        observer(accumulator.done, so_far)
        if not is_settled:
            is_settled, needed = True, executor.submit(horizon_needed, prover)
        if needed and needed.done() and needed.result() > horizon:
            break
    horizon = needed.result() if needed else horizon
    return so_far(), horizon


def _with_attempts(
    searched: Analysis, executor: Executor, observer: Observer, stop: Stop, with_curve: bool
) -> Analysis:
    settings, players, done = searched.settings, Players(searched.occupancy), len(searched.batch.searches)
    play = partial(players.play, seed=settings.seed, executor=executor, stop=stop)

    def observe(count: int, so_far: Callable[[], Attempts]) -> None:
        observer(done + count, lambda: replace(searched, attempts=so_far()))

    analysis = replace(searched, attempts=play(settings.attempts, settings.skill, observer=observe))
    for skill in CURVE_SKILLS if with_curve else ():
        attempts = play(math.ceil(settings.attempts / len(CURVE_SKILLS)), skill)
        if stop.is_set():
            break
        counts = {figure: int(values.sum()) for figure, values in attempts.outcomes.items()}
        analysis = replace(analysis, curve=(*analysis.curve, CurvePoint(skill, len(attempts), counts)))
        observer(done + settings.attempts, partial(replace, analysis))
    return analysis


def _start_threads(executor: ThreadPoolExecutor, workers: int) -> None:
    """A pool that has finished some jobs thinks that as many threads are idle, and is late to start the others."""
    started = threading.Event()
    try:
        for _ in range(workers):
            executor.submit(started.wait)
    finally:
        started.set()


def _workers_that_fit(level: Level, settings: Settings, workers: int | None) -> int:
    if workers is not None:
        require_in_bounds("workers", workers)
    tree = settings.samples * (TREE_BYTES_PER_SAMPLE + len(level.enemies) + len(level.health_packs))
    if tree > limits.MOST_MEMORY:
        limit = f"the limit is {limits.MOST_MEMORY / 1e9:g} GB"
        raise InputError(
            f"a tree of {settings.samples:,} samples could take {tree / 1e9:.1f} GB on this level; {limit}"
        )
    return min(workers or CORES, limits.MOST_MEMORY // tree)

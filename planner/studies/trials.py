"""A trial is one variant's searches, attempts and proof. Every study is a list of them, run here or on an executor."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import CORES
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Playthrough, Playthroughs
from stealthlab.planner.executors.jobs import as_finished
from stealthlab.planner.grid.occupancy import Occupancy, occupancy_of
from stealthlab.planner.players.attempts import Attempts, Players
from stealthlab.planner.proof.horizon import with_horizon_needed
from stealthlab.planner.proof.prove import prove, telling_ways
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.heat import AttemptHeat, AttemptMaps, Heat, HeatMaps
from stealthlab.planner.results.summary import Summary, summarize
from stealthlab.planner.routes.routes import routes_of
from stealthlab.planner.run import analyze
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.grid import in_variant
from stealthlab.planner.studies.measures import MapKind, Measures, measure, measure_attempts

# Told how many trials are done, with a fraction for the one in hand, and how many there are.
Progress = Callable[[float, int], None]


@dataclass(frozen=True)
class RunOptions:
    """Who runs a study. None of this changes what it finds."""

    workers: int | None = None  # threads on this machine; by default one for each core
    executor: Executor | None = None  # takes the trials instead, each as one job on one thread
    progress: Progress = lambda done, total: None
    stop: Stop = field(default_factory=Stop)  # once it is set, the study raises CancelledError
    earlier: Occupancy | None = None  # the grid of a level like the variants, which only saves time
    prepare: Callable[[Level], None] = lambda level: None  # is told of each variant before any is run


@dataclass(frozen=True)
class Trial:
    variant: int  # its place in the study, which errors give
    level: Level
    settings: Settings | None  # None for no searches and no attempts
    with_proof: bool = False
    with_slack: bool = True
    heat: tuple[MapKind, ...] = ()  # the maps to bring back
    horizon: float | None = None  # the study's, for a level that gives none
    known: tuple[Playthrough, ...] = ()  # unseen, from searches that were made before
    with_searches: bool = True
    with_playthroughs: bool = False  # to bring back
    with_route_count: bool = False


@dataclass(frozen=True, eq=False)
class SearchResult:
    summary: Summary  # less its timings
    measures: Measures
    heat: dict[MapKind, Array]


@dataclass(frozen=True, eq=False)
class AttemptResult:
    measures: Measures
    heat: dict[MapKind, Array]


@dataclass(frozen=True, eq=False)
class TrialResult:
    """Small enough to send between machines. Each part is None unless the trial asked for it."""

    searched: SearchResult | None
    played: AttemptResult | None
    proof: Summary | None
    searches: Playthroughs | None = None
    attempts: Playthroughs | None = None
    route_count: int | None = None


def searched_in(analysis: Analysis, heat: Sequence[MapKind] = ()) -> SearchResult:
    maps = HeatMaps(analysis)
    counts: dict[MapKind, Array] = {kind: maps.counts(kind) for kind in heat if isinstance(kind, Heat)}
    return SearchResult(_untimed(summarize(analysis)), measure(analysis), counts)


def played_in(level: Level, runs: Playthroughs, heat: Sequence[MapKind] = ()) -> AttemptResult:
    maps = AttemptMaps(level, runs)
    counts: dict[MapKind, Array] = {kind: maps.counts(kind) for kind in heat if isinstance(kind, AttemptHeat)}
    return AttemptResult(measure_attempts(level, runs), counts)


def run_trials(trials: Sequence[Trial], options: RunOptions) -> Generator[tuple[Trial, TrialResult]]:
    """Each trial with what it found, as soon as it is done."""
    for trial in trials:
        options.prepare(trial.level)
    done = 0
    options.progress(done, len(trials))
    runner = _Runner(options.workers, options.stop, options.earlier)
    here = partial(runner.run, tell=lambda share: options.progress(done + share, len(trials)))
    for number, found in as_finished(
        options.executor, _run_there if options.executor else here, trials, options.stop.is_set
    ):
        yield trials[number], found
        done += 1
        options.progress(done, len(trials))


def trial_results(trials: Sequence[Trial], options: RunOptions) -> list[TrialResult]:
    """In the order of the trials."""
    found = {trial.variant: result for trial, result in run_trials(trials, options)}
    return [found[trial.variant] for trial in trials]


@dataclass
class _Runner:
    """Runs trials one after another, each from as much of the last one's grid as still holds."""

    workers: int | None
    stop: Stop
    earlier: Occupancy | None = None

    def run(self, trial: Trial, tell: Callable[[float], None] = lambda share: None) -> TrialResult:
        searched = attempts = proof = runs = routes = None
        known, settings = list(trial.known), trial.settings
        with in_variant(trial.variant):
            if settings and trial.with_searches:
                analysis = analyze(
                    trial.level,
                    settings,
                    workers=self.workers,
                    observer=lambda done, _: tell(done / (settings.searches + settings.attempts)),
                    stop=self.stop,
                    earlier=self.earlier,
                    horizon=trial.horizon,
                    with_curve=False,
                )
                self._check_wanted()
                self.earlier, attempts = analysis.occupancy, analysis.attempts
                searched, runs = searched_in(analysis, trial.heat), analysis.batch.playthroughs
                routes = routes_of(analysis).count if trial.with_route_count else None
                known += telling_ways(analysis.batch.playthroughs)
            elif settings and settings.attempts:
                attempts = self._attempts(trial, settings, tell)
            elif trial.with_proof:
                self._build_grid(trial)
            if trial.with_proof:
                proven = prove(
                    trial.level, occupancy=self.earlier, known=known, with_slack=trial.with_slack, stop=self.stop
                )
                self._check_wanted()
                proof = _untimed(summarize_proof(proven))
        played = played_in(trial.level, attempts.playthroughs, trial.heat) if attempts else None
        kept = (runs, attempts.playthroughs if attempts else None) if trial.with_playthroughs else (None, None)
        return TrialResult(searched, played, proof, *kept, routes)

    def _build_grid(self, trial: Trial) -> Occupancy:
        with ThreadPoolExecutor(self.workers) as executor:
            self.earlier = occupancy_of(trial.level, executor, trial.level.grid.horizon or trial.horizon, self.earlier)
        return self.earlier

    def _attempts(self, trial: Trial, settings: Settings, tell: Callable[[float], None]) -> Attempts:
        """Those that `analyze` would give, without its searches."""
        occupancy = self._build_grid(trial)
        if not (trial.horizon or trial.level.is_mission):
            self.earlier = occupancy = with_horizon_needed(occupancy, self.stop).occupancy
        executor = ThreadPoolExecutor(self.workers or CORES)
        try:
            attempts = Players(occupancy).play(
                settings.attempts,
                settings.skill,
                settings.seed,
                executor=executor,
                observer=lambda done, _: tell(done / settings.attempts),
                stop=self.stop,
            )
        finally:
            executor.shutdown(cancel_futures=True)
        self._check_wanted()
        return attempts

    def _check_wanted(self) -> None:
        if self.stop.is_set():
            raise CancelledError


_last_on_thread = threading.local()


def _run_there(trial: Trial) -> TrialResult:
    runner = _Runner(1, Stop(), getattr(_last_on_thread, "occupancy", None))
    found = runner.run(trial)
    _last_on_thread.occupancy = runner.earlier
    return found


def _untimed(summary: Summary) -> Summary:
    return {key: value for key, value in summary.items() if key != "seconds"}

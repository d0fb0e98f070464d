"""A trial is one variant's searches, attempts and proof. Every study is a list of them, run here or on an executor."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import CORES
from stealthlab.engine.level import limits
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Playthrough, Playthroughs
from stealthlab.planner.batch_memory import batch_bytes, require_batch_memory
from stealthlab.planner.executors.jobs import as_finished, workers_of
from stealthlab.planner.grid.occupancy import Occupancy, occupancy_of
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
from stealthlab.planner.studies.shares import ChosenPlayers, Played, Share

# Told how many trials are done, with a fraction for the one in hand, and how many there are.
Progress = Callable[[float, int], None]
Result = TypeVar("Result")

SHARES_PER_WORKER = 2  # of searches, and of attempts, so that the workers finish at about the same time


@dataclass(frozen=True)
class RunOptions:
    """Who runs a study. None of this changes what it finds."""

    workers: int | None = None  # threads on this machine; by default one for each core
    executor: Executor | None = None  # takes the work instead, in jobs of one thread each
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
    with_contacts: bool = False  # of each attempt
    numbers: Sequence[int] | None = None  # of the attempts to play; None for all

    @property
    def whole(self) -> Share:
        """All its searches and attempts."""
        if not self.settings:
            return Share(range(0), ())
        attempts = range(self.settings.attempts) if self.numbers is None else self.numbers
        return Share(range(self.settings.searches * self.with_searches), attempts)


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
    contacts: Array | None = None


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
    options.progress(0, len(trials))
    held, done = max(sum(trial.with_playthroughs for trial in trials), 1), 0
    if options.executor:
        jobs, begun = _shared_out(trials, options, held)
        results = as_finished(options.executor, partial(_there, _Runner.run, held), jobs, options.stop.is_set)
    else:
        runner, begun = _Runner(options.workers, options.stop, options.earlier, held), 0.0
        here = partial(runner.run, tell=lambda share: options.progress(done + share, len(trials)))
        results = as_finished(None, here, trials, options.stop.is_set)
    for number, found in results:
        yield trials[number], found
        done += 1
        options.progress(done + begun * (len(trials) - done), len(trials))


def _shared_out(trials: Sequence[Trial], options: RunOptions, held: int) -> tuple[list[tuple[Any, ...]], float]:
    """If there are too few trials to occupy the workers, play them in shares, provided that memory holds them all.

    Returns the arguments of `_Runner.run` for each trial, and the fraction of the work that is done.
    """
    assert options.executor
    parts = SHARES_PER_WORKER * workers_of(options.executor) // max(len(trials), 1)
    if parts < 2 or not any(trial.whole.size for trial in trials):
        return [(trial,) for trial in trials], 0.0

    def each(work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> Generator[tuple[int, Result]]:
        return as_finished(options.executor, partial(_there, work, held), jobs, options.stop.is_set)

    sized = dict(each(_Runner.size_up, [(trial,) for trial in trials]))
    if sum(size for _, size in sized.values()) > limits.MOST_MEMORY:
        return [(trial,) for trial in trials], 0.0
    trials = [replace(trial, horizon=sized[at][0]) if trial.whole.size else trial for at, trial in enumerate(trials)]
    shares = [(at, share) for at, trial in enumerate(trials) for share in trial.whole.cut(parts)]
    played: dict[int, Played] = {}
    for number, part in each(_Runner.play, [(trials[at], share) for at, share in shares]):
        played[number] = part
        options.progress(len(trials) * len(played) / (len(shares) + len(trials)), len(trials))
    jobs = [
        (trial, Played.joined([played.pop(number) for number, (owner, _) in enumerate(shares) if owner == at]))
        for at, trial in enumerate(trials)
    ]
    return [*jobs], len(shares) / (len(shares) + len(trials))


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
    held: int = 1  # how many trials' playthroughs the study keeps at once

    def run(
        self, trial: Trial, shared: Played | None = None, tell: Callable[[float], None] = lambda share: None
    ) -> TrialResult:
        """`shared` holds its searches and attempts, if those were played in shares."""
        searched = proof = runs = routes = None
        known, settings = list(trial.known), trial.settings
        with in_variant(trial.variant):
            batch, attempts, contacts = shared or self.play(trial, trial.whole, tell)
            if (batch or trial.with_proof) and (shared or not trial.whole.size):
                self._build_grid(trial)
            if batch:
                assert settings and self.earlier
                analysis = Analysis(self.earlier, settings, batch, 0.0, 0.0, attempts=attempts)
                searched, runs = searched_in(analysis, trial.heat), analysis.batch.playthroughs
                routes = routes_of(analysis).count if trial.with_route_count else None
                known += telling_ways(analysis.batch.playthroughs)
            if trial.with_proof:
                proven = prove(
                    trial.level, occupancy=self.earlier, known=known, with_slack=trial.with_slack, stop=self.stop
                )
                self._check_wanted()
                proof = _untimed(summarize_proof(proven))
        played = played_in(trial.level, attempts.playthroughs, trial.heat) if attempts else None
        kept = (runs, attempts.playthroughs if attempts else None) if trial.with_playthroughs else (None, None)
        return TrialResult(searched, played, proof, *kept, routes, contacts)

    def size_up(self, trial: Trial) -> tuple[float, float]:
        """The trial's horizon, and the bytes that its searches and attempts will take."""
        with in_variant(trial.variant):
            occupancy = self._settled_grid(trial)
        return occupancy.world.horizon, batch_bytes(occupancy, *map(len, trial.whole))

    def play(self, trial: Trial, share: Share, tell: Callable[[float], None] = lambda share: None) -> Played:
        """Just as `analyze` would. Unless the share is empty, this leaves the trial's grid in `earlier`."""
        if not (trial.settings and share.size):
            return Played()
        with in_variant(trial.variant):
            searched = self._searches(trial, trial.settings, share.searches, lambda done: tell(done / share.size))
            self._check_wanted()
            self.earlier = searched.occupancy if searched else self._settled_grid(trial)
        played = Played()
        if share.attempts:
            players = ChosenPlayers(self.earlier, trial.settings, trial.with_contacts, self.stop)
            executor = ThreadPoolExecutor(self.workers or CORES)
            try:
                played = players.play_these(
                    share.attempts, executor, lambda done: tell((len(share.searches) + done) / share.size)
                )
            finally:
                executor.shutdown(cancel_futures=True)
            self._check_wanted()
        return played._replace(batch=searched.batch if searched else None)

    def _searches(
        self, trial: Trial, settings: Settings, numbers: range, tell: Callable[[int], None]
    ) -> Analysis | None:
        if not numbers:
            return None

        def observe(done: int, so_far: Callable[[], Analysis]) -> None:
            if not done:
                require_batch_memory(so_far().occupancy, settings, levels=self.held)
            tell(done)

        return analyze(
            trial.level,
            replace(settings, searches=numbers.stop, attempts=0),
            workers=self.workers,
            observer=observe,
            stop=self.stop,
            earlier=self.earlier,
            horizon=trial.horizon,
            first=numbers.start,
        )

    def _build_grid(self, trial: Trial) -> Occupancy:
        horizon = trial.level.grid.horizon or trial.horizon
        wanted = horizon, trial.level.fingerprint
        if not (self.earlier and (self.earlier.world.horizon, self.earlier.level.fingerprint) == wanted):
            with ThreadPoolExecutor(self.workers) as executor:
                self.earlier = occupancy_of(trial.level, executor, horizon, self.earlier)
        return self.earlier

    def _settled_grid(self, trial: Trial) -> Occupancy:
        """With the horizon that `analyze` would come to."""
        occupancy = self._build_grid(trial)
        if trial.settings:
            require_batch_memory(occupancy, trial.settings, trial.with_searches, self.held)
        if not trial.horizon:
            self.earlier = occupancy = with_horizon_needed(occupancy, self.stop).occupancy
        return occupancy

    def _check_wanted(self) -> None:
        if self.stop.is_set():
            raise CancelledError


_last_on_thread = threading.local()


def _there(work: Callable[..., Result], held: int, arguments: tuple[Any, ...]) -> Result:
    """A job: one of a runner's methods, on a worker's thread."""
    runner = _Runner(1, Stop(), getattr(_last_on_thread, "occupancy", None), held)
    found = work(runner, *arguments)
    _last_on_thread.occupancy = runner.earlier
    return found


def _untimed(summary: Summary) -> Summary:
    return {key: value for key, value in summary.items() if key != "seconds"}

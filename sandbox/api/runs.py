"""Batches of runs under the Director, and studies of them."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict, Unpack

from stealthlab.engine.errors import InputError
from stealthlab.planner.director_runs import batch
from stealthlab.planner.director_runs.files import FILES, save_runs
from stealthlab.planner.director_runs.freeze import typical_run
from stealthlab.planner.director_runs.summary import summarize_runs
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.settings import STUDY_RUNS, RunSettings
from stealthlab.planner.studies.compare import require_comparable
from stealthlab.planner.studies.director import baselines as pacings
from stealthlab.planner.studies.director import compare, sweep
from stealthlab.planner.studies.director.sides import Variant
from stealthlab.planner.studies.trials import Progress
from stealthlab.sandbox.api.levels import AnyLevel, AnyPath, Result, source_of
from stealthlab.sandbox.api.studies import Study, split_options
from stealthlab.sandbox.inputs import protect_inputs
from stealthlab.sandbox.run_variants import variant_of, with_settings, with_values, write_frozen


class RunStudyOptions(TypedDict, total=False):
    runs: int
    seed: int
    difficulty: str | None
    skill: float
    workers: int | None
    executor: Executor | None
    progress: Progress
    stop: Stop


@dataclass(frozen=True, eq=False)
class Runs(batch.Runs, Result):
    def summary(self) -> Summary:
        return summarize_runs(self)

    def save(self, folder: AnyPath) -> None:
        from stealthlab.sandbox.export.runs import RUN_PICTURES, run_pictures

        self._protect_inputs(folder, (*FILES, *RUN_PICTURES))
        save_runs(folder, self.sources[0].level_file, self, run_pictures(self, self.summary(), self.sources[0]))

    def freeze(self, file: AnyPath, run: int | None = None) -> None:
        """Write the level with one run's population as its script: by default, that of a typical run."""
        if run is not None and run not in range(len(self.records)):
            raise InputError(f"run must be from 0 to {len(self.records) - 1}, not {run}")
        protect_inputs([Path(file)], *self.sources)
        record = self.records[typical_run([one.row for one in self.records]) if run is None else run]
        write_frozen(Path(file), self.sources[0], record, str(self.settings.difficulty))


@dataclass(frozen=True, eq=False)
class RunComparison(compare.RunComparison, Study):
    def summary(self) -> Summary:
        return compare.summarize_run_comparison(self)

    def save(self, folder: AnyPath) -> None:
        from stealthlab.sandbox.export.studies.runs import run_comparison_files

        self._write(folder, run_comparison_files(self))


@dataclass(frozen=True, eq=False)
class RunSweep(sweep.RunSweep, Study):
    def summary(self) -> Summary:
        return sweep.summarize_run_sweep(self)

    def save(self, folder: AnyPath) -> None:
        from stealthlab.sandbox.export.studies.runs import run_sweep_files

        self._write(folder, run_sweep_files(self))


@dataclass(frozen=True, eq=False)
class Baselines(pacings.Baselines, Study):
    def summary(self) -> Summary:
        return pacings.summarize_baselines(self)

    def save(self, folder: AnyPath) -> None:
        from stealthlab.sandbox.export.studies.runs import baseline_files

        self._write(folder, baseline_files(self))


def direct(
    level: AnyLevel,
    *,
    runs: int = RunSettings.runs,
    seed: int = RunSettings.seed,
    difficulty: str | None = None,
    skill: float = RunSettings.skill,
    values: Mapping[str, Any] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Runs:
    """Have bots play a level under the Director: on `executor`, or else in a process for each core.

    `values` sets keys of the level, such as {"director.pacing": "timed"}.
    """
    settings = RunSettings(runs, seed, difficulty, skill)
    with (source := with_values(source_of(level), values or {}, settings)).placing_refusals():
        return Runs._of(batch.direct(source.level_file.level, settings, workers=workers, executor=executor), source)


def compare_runs(*levels: AnyLevel | Runs, **options: Unpack[RunStudyOptions]) -> RunComparison:
    """Set each level, batch or folder of runs against the first. Options that are left out are those of the batches."""
    require_comparable(len(levels))
    sources = [one.sources[0] if isinstance(one, Runs) else source_of(one) for one in levels]
    variants = [
        Variant(source.name, one.arena.level, one.settings, [record.row for record in one.records])
        if isinstance(one, Runs)
        else variant_of(source, source.name)
        for one, source in zip(levels, sources, strict=True)
    ]
    asked, run_options = split_options(options)
    with sources[0].placing_refusals(*sources[1:]):
        return RunComparison._of(compare.compare_runs(with_settings(variants, asked), run_options), *sources)


def sweep_runs(
    level: AnyLevel,
    values: Mapping[str, Sequence[Any]],
    *,
    folder: AnyPath | None = None,
    **options: Unpack[RunStudyOptions],
) -> RunSweep:
    """Play every combination of `values`, such as {"director.team": [2, 4]}. With a `folder`, it can resume."""
    asked, run_options = split_options(options)
    settings = replace(RunSettings(STUDY_RUNS), **asked)
    with (source := source_of(level)).placing_refusals():
        plan = sweep.plan_run_sweep(source.level_file.level, values, settings)
        return RunSweep._of(sweep.sweep_runs(plan, settings, run_options, folder=folder), source)


def baselines(level: AnyLevel, **options: Unpack[RunStudyOptions]) -> Baselines:
    """Set adaptive pacing beside timed, none and a frozen population, for weak, middling and strong teams."""
    asked, run_options = split_options(options)
    if "skill" in asked:
        raise InputError("skill cannot be given, since the baselines play three skills of their own")
    with (source := source_of(level)).placing_refusals():
        found = pacings.baselines(source.level_file.level, replace(RunSettings(STUDY_RUNS), **asked), run_options)
    return Baselines._of(found, source)

"""Batches of runs under the Director."""

from concurrent.futures import Executor
from dataclasses import dataclass

from stealthlab.planner.director_runs import batch
from stealthlab.planner.director_runs.files import FILES, save_runs
from stealthlab.planner.director_runs.summary import summarize_runs
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.settings import RunSettings
from stealthlab.sandbox.api.levels import AnyLevel, AnyPath, Result, source_of


@dataclass(frozen=True, eq=False)
class Runs(batch.Runs, Result):
    def summary(self) -> Summary:
        return summarize_runs(self)

    def save(self, folder: AnyPath) -> None:
        from stealthlab.sandbox.export.runs import RUN_PICTURES, run_pictures

        self._protect_inputs(folder, (*FILES, *RUN_PICTURES))
        save_runs(folder, self.sources[0].level_file, self, run_pictures(self, self.summary(), self.sources[0]))


def direct(
    level: AnyLevel,
    *,
    runs: int = RunSettings.runs,
    seed: int = RunSettings.seed,
    difficulty: str | None = None,
    skill: float = RunSettings.skill,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Runs:
    """Have bots play a level under the Director: on `executor`, or else in a process for each core."""
    settings = RunSettings(runs, seed, difficulty, skill)
    with (source := source_of(level)).placing_refusals():
        return Runs._of(batch.direct(source.level_file.level, settings, workers=workers, executor=executor), source)

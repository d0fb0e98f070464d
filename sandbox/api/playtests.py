"""Real playtests."""

from dataclasses import dataclass
from os import fspath
from pathlib import Path

from stealthlab.planner.playtests import playtests as fitting
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.api.levels import AnyLevel, AnyPath, Result, source_of
from stealthlab.sandbox.kept_attempts import real_runs


@dataclass(frozen=True, eq=False)
class Playtests(fitting.Playtests, Result):
    def summary(self) -> Summary:
        return fitting.summarize_playtests(self)

    def save(self, folder: AnyPath) -> None:
        from stealthlab.sandbox.export.playtests import save_playtests

        save_playtests(Path(folder), self.sources[0], self)


def playtests(
    level: AnyLevel,
    *files: AnyPath,
    coordinates: str | None = None,
    attempts: int = Settings.attempts,
    seed: int = 0,
    workers: int | None = None,
) -> Playtests:
    """Set real runs beside simulated ones, at the skill that fits best. With no files, those that play mode kept."""
    source, settings = source_of(level), Settings(seed=seed, attempts=attempts)
    real = real_runs(source, [fspath(file) for file in files], coordinates)
    with source.placing_refusals():
        return Playtests._of(fitting.fit_playtests(source.level_file.level, real, settings, workers), source)

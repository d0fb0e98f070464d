"""Studies, which run several variants of a level."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Unpack

from stealthlab.planner.results.folder import write_folder
from stealthlab.planner.results.saving import check_kind, summary_json
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.settings import STUDY_RUNS, Settings
from stealthlab.planner.studies import check as checking
from stealthlab.planner.studies import compare as comparing
from stealthlab.planner.studies import guards as ranking
from stealthlab.planner.studies import styles
from stealthlab.planner.studies.sweep import run as sweeping
from stealthlab.planner.studies.trials import Progress, RunOptions
from stealthlab.sandbox.api.levels import AnyLevel, AnyPath, Result, source_of
from stealthlab.sandbox.api.searches import Analysis, SearchOptions


class StudyOptions(SearchOptions, total=False):
    workers: int | None
    executor: Executor | None
    progress: Progress
    stop: Stop


class Study(Result):
    def _write(self, folder: AnyPath, files: Mapping[str, bytes]) -> None:
        check_kind(Path(folder), None)
        self._protect_inputs(folder, files)
        write_folder(Path(folder), {name: [content] for name, content in files.items()}, {})


@dataclass(frozen=True, eq=False)
class Comparison(comparing.Comparison, Study):
    def summary(self) -> Summary:
        return comparing.summarize_comparison(self)

    def save(self, folder: AnyPath) -> None:
        from stealthlab.sandbox.export.studies.comparison import comparison_files

        self._write(folder, comparison_files(self, [source.folder for source in self.sources]))


@dataclass(frozen=True, eq=False)
class Ranking(ranking.Ranking, Study):
    def summary(self) -> Summary:
        return ranking.summarize_ranking(self)

    def save(self, folder: AnyPath) -> None:
        self._write(folder, {"guards.json": summary_json(self.summary()).encode()})


@dataclass(frozen=True, eq=False)
class Sweep(sweeping.Sweep, Study):
    def summary(self) -> Summary:
        return sweeping.summarize_sweep(self)

    def save(self, folder: AnyPath) -> None:
        from stealthlab.sandbox.export.studies.sweep import sweep_files

        self._write(folder, sweep_files(self))


@dataclass(frozen=True, eq=False)
class Checks(Study):
    levels: list[checking.Checked]
    settings: Settings

    @property
    def passed(self) -> bool:
        return all(level.passed for level in self.levels)

    def summary(self) -> Summary:
        return checking.summarize_checks(self.levels, self.settings, [source.name for source in self.sources])

    def save(self, folder: AnyPath) -> None:
        self._write(folder, {"check.json": summary_json(self.summary()).encode()})


@dataclass(frozen=True, eq=False)
class Styles(Result):
    analyses: dict[str, Analysis]  # by style

    def summary(self) -> Summary:
        return styles.summarize_styles(self.analyses)

    def save(self, folder: AnyPath) -> None:
        from stealthlab.sandbox.export.studies.styles import save_styles

        save_styles(Path(folder), self.sources[0], self.analyses)


def compare(*levels: AnyLevel | Analysis, with_proof: bool = True, **options: Unpack[StudyOptions]) -> Comparison:
    """Set each level or analysis against the first. Options that are left out are those of the analyses."""
    comparing.require_comparable(len(levels))
    sources = [one.sources[0] if isinstance(one, Analysis) else source_of(one) for one in levels]
    variants = [
        one if isinstance(one, Analysis) else source.level_file.level
        for one, source in zip(levels, sources, strict=True)
    ]
    asked, run_options = split_options(options)
    settings = [replace(own, **asked) for own in comparing.own_settings(variants)]
    with sources[0].placing_refusals(*sources[1:]):
        return Comparison._of(comparing.compare(variants, settings, run_options, with_proof=with_proof), *sources)


def guards(level: AnyLevel, *, with_proof: bool = True, **options: Unpack[StudyOptions]) -> Ranking:
    """Rank the enemies and packs by what removing each does to the attempts and the slack."""
    with (source := source_of(level)).placing_refusals():
        return Ranking._of(
            ranking.rank_guards(source.level_file.level, *_settings(options), with_proof=with_proof), source
        )


def sweep(
    level: AnyLevel,
    values: Mapping[str, Sequence[Any]],
    *,
    folder: AnyPath | None = None,
    with_proof: bool = True,
    **options: Unpack[StudyOptions],
) -> Sweep:
    """Try every combination of `values`, such as {"enemies.boss.health": [50, 99]}. With a `folder`, it can resume."""
    with (source := source_of(level)).placing_refusals():
        plan = sweeping.plan_sweep(source.level_file.level, values)
        return Sweep._of(sweeping.sweep(plan, *_settings(options), folder=folder, with_proof=with_proof), source)


def check(level: AnyLevel, *others: AnyLevel, runs: int = STUDY_RUNS, **options: Unpack[StudyOptions]) -> Checks:
    """Hold each level to its own `[expect]` table."""
    sources, (settings, run_options) = tuple(map(source_of, (level, *others))), _settings(options)
    with sources[0].placing_refusals(*sources[1:]):
        checked = checking.check([source.level_file.level for source in sources], settings, run_options, runs)
    return Checks(checked, settings, sources=sources)


def analyze_styles(level: AnyLevel, **options: Unpack[StudyOptions]) -> Styles:
    """Search a level in every style, on this machine."""
    with (source := source_of(level)).placing_refusals():
        found = styles.analyze_styles(source.level_file.level, *_settings(options))
    return Styles({style: Analysis._of(one, source) for style, one in found.items()}, sources=(source,))


def split_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], RunOptions]:
    """The options that say what is played, and those that say who runs them."""
    running = {each.name: options[each.name] for each in fields(RunOptions) if each.name in options}
    return {name: value for name, value in options.items() if name not in running}, RunOptions(**running)


def _settings(options: Mapping[str, Any]) -> tuple[Settings, RunOptions]:
    asked, run_options = split_options(options)
    return Settings(**asked), run_options

"""Playing several variants under the Director, and setting their figures against each other."""

from collections.abc import Generator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Level
from stealthlab.engine.nav.arena import arena_of
from stealthlab.planner.director_runs.batch import play, pool_for
from stealthlab.planner.director_runs.figures import RunFigure, RunRow, estimates_of, figures_of
from stealthlab.planner.director_runs.summary import wipes_by
from stealthlab.planner.director_runs.variety import MOST_RUNS
from stealthlab.planner.executors.jobs import as_finished
from stealthlab.planner.results.summary import Summary, rounded
from stealthlab.planner.settings import RunSettings
from stealthlab.planner.studies.difference import RISK
from stealthlab.planner.studies.difficulty import Difficulty
from stealthlab.planner.studies.grid import in_variant
from stealthlab.planner.studies.noise import Change, change_of_mean
from stealthlab.planner.studies.trials import RunOptions

HARDSHIPS = (RunFigure.WIPES, RunFigure.DAMAGE)  # the more of these, the harder the level


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    level: Level
    settings: RunSettings
    rows: Sequence[RunRow] = ()  # none until it is played

    @property
    def difficulty(self) -> str:
        return self.settings.difficulty or self.level.director.difficulty


@dataclass(frozen=True, eq=False)
class Side:
    variant: Variant
    figures: dict[RunFigure, Array]
    # From the side that it is set against, which itself has neither.
    changes: dict[RunFigure, Change] = field(default_factory=dict)
    verdict: Difficulty | None = None

    @cached_property
    def estimates(self) -> dict[str, Summary]:
        return estimates_of(self.figures)

    @property
    def moved(self) -> list[RunFigure]:
        """Beyond noise: those that say how hard it is, and then the largest first."""
        real = [name for name, change in self.changes.items() if change.beyond_noise]
        return sorted(
            real, key=lambda name: (name != RunFigure.WIPES, name not in HARDSHIPS, -self.changes[name].effect)
        )


def _row(job: tuple[Level, RunSettings, int]) -> RunRow:
    return play(*job).row


def play_variants(variants: Sequence[Variant], options: RunOptions) -> Generator[tuple[int, Variant]]:
    """Each that had no rows, with its place, as soon as it has them all. A run is one job, so all workers are busy."""
    due = [index for index, variant in enumerate(variants) if not variant.rows]
    for index in due:
        with in_variant(index):
            arena_of(variants[index].level)  # so that a mistake in the last is told before the first is played
    if not (runs := [(index, run) for index in due for run in range(variants[index].settings.runs)]):
        return
    rows: dict[int, dict[int, RunRow]] = {index: {} for index in due}
    jobs = ((variants[index].level, variants[index].settings, run) for index, run in runs)
    options.progress(0, len(runs))
    with pool_for(variants[due[0]].level, len(runs), options.workers, options.executor) as pool:
        for done, (number, row) in enumerate(as_finished(pool, _row, jobs, options.stop.is_set), 1):
            index, run = runs[number]
            rows[index][run] = row
            if len(rows[index]) == variants[index].settings.runs:
                yield index, replace(variants[index], rows=[row for _, row in sorted(rows.pop(index).items())])
            options.progress(done, len(runs))


def played(variants: Sequence[Variant], options: RunOptions) -> list[Variant]:
    found = dict(play_variants(variants, options))
    return [found.get(index, variant) for index, variant in enumerate(variants)]


def sides_of(variants: Sequence[Variant], studies: int = 1) -> list[Side]:
    """Each against the first. `studies` is how many such sets share the risk of calling noise a change."""
    for_variety = min(MOST_RUNS, *(len(variant.rows) for variant in variants))
    first, *rest = (Side(variant, figures_of(variant.rows, for_variety)) for variant in variants)
    return [first, *(_against(first, side, RISK / (studies * len(rest) * len(RunFigure))) for side in rest)]


def _against(first: Side, side: Side, risk: float) -> Side:
    changes = {name: change_of_mean(first.figures[name], side.figures[name], risk) for name in RunFigure}
    rises = {(changes[name].amount or 0) > 0 for name in HARDSHIPS if changes[name].beyond_noise}
    verdicts = {(): Difficulty.SAME, (True,): Difficulty.HARDER, (False,): Difficulty.EASIER}
    return replace(side, changes=changes, verdict=verdicts.get(tuple(rises), Difficulty.MIXED))


def summarize_change(change: Change) -> Summary:
    amounts = {key: getattr(change, key) for key in ("before", "after", "amount", "noise")}
    return {key: value and rounded(value) for key, value in amounts.items()} | {"beyond_noise": change.beyond_noise}


def summarize_side(side: Side) -> Summary:
    variant = side.variant
    return {
        "name": variant.name,
        "settings": asdict(variant.settings) | {"difficulty": variant.difficulty},
        "difficulty": side.verdict,
        "figures": side.estimates,
        "changes": {name.value: summarize_change(change) for name, change in side.changes.items()} or None,
        "wipes_by": wipes_by(variant.rows),
    }

"""Levels or saved runs side by side under the Director, each against the first."""

from collections.abc import Sequence
from dataclasses import dataclass

from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary
from stealthlab.planner.studies.compare import require_comparable
from stealthlab.planner.studies.director.sides import Side, Variant, played, sides_of, summarize_side
from stealthlab.planner.studies.trials import RunOptions


@dataclass(frozen=True, eq=False)
class RunComparison:
    sides: list[Side]


def compare_runs(variants: Sequence[Variant], options: RunOptions | None = None) -> RunComparison:
    """A variant that comes with its rows is not played again."""
    require_comparable(len(variants))
    return RunComparison(sides_of(played(variants, options or RunOptions())))


def summarize_run_comparison(comparison: RunComparison) -> Summary:
    return {
        "format": RESULTS_FORMAT,
        "game": "director",
        "within_noise": not any(side.moved for side in comparison.sides),
        "levels": [*map(summarize_side, comparison.sides)],
    }

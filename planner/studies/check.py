"""Holding levels to their own `[expect]` tables. What cannot be shown to hold has failed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.level.model import Level
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, jsonable, mean_of
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.trials import RunOptions, Trial, TrialResult, trial_results
from stealthlab.planner.studies.unplayed import require_stealth_level


def _slack(proof: Summary) -> float | None:
    return math.inf if proof["unwatched"] else proof["slack"]


# Where each key of the table finds its figure: in the proof's summary, or in that of the searches.
FROM_PROOF: dict[str, Callable[[Summary], Any]] = {
    "stealth": lambda proof: proof["stealth"],
    "least_slack": _slack,
    "fastest_unseen": lambda proof: proof["fastest"],
}
FROM_SEARCHES: dict[str, Callable[[Summary], Any]] = {
    "success_ratio": lambda summary: summary["success_ratio"]["share"],
    "never_seen": lambda summary: summary["never_seen"]["share"],
    "mean_kills": lambda summary: mean_of(summary["kills"]),
    "mean_packs_used": lambda summary: mean_of(summary["packs_used"]),
    "median_health_lost": lambda summary: summary["health_lost"]["median"],
    "median_completion_time": lambda summary: summary["completion_time"]["median"],
}


@dataclass(frozen=True)
class Expectation:
    key: str
    expected: str | float | tuple[float, float]  # a verdict, a least value, or a range
    found: str | float | None  # None if there is nothing to measure

    @property
    def passed(self) -> bool:
        if self.found is None or isinstance(self.found, str) or isinstance(self.expected, str):
            return self.found == self.expected
        least, most = self.expected if isinstance(self.expected, tuple) else (self.expected, math.inf)
        return least <= self.found <= most


@dataclass(frozen=True)
class Checked:
    level: Level
    expectations: list[Expectation]  # none if the level expects nothing
    proof: Summary | None

    @property
    def passed(self) -> bool:
        return all(expectation.passed for expectation in self.expectations)


def check(
    levels: Sequence[Level], settings: Settings | None = None, options: RunOptions | None = None
) -> list[Checked]:
    """Each level on its own grid, as `analyze` and `prove` take it. Only what its table needs is worked out."""
    settings, trials = settings or Settings(), []
    for index, level in enumerate(levels):
        if keys := level.expect.stated.keys():
            require_stealth_level(level, index)
        searches = settings if keys & FROM_SEARCHES else None
        trials.append(Trial(index, level, searches, bool(keys & FROM_PROOF), with_slack="least_slack" in keys))
    return list(map(_checked, levels, trial_results(trials, options or RunOptions())))


def _checked(level: Level, found: TrialResult) -> Checked:
    figures = {key: read(found.proof) for key, read in FROM_PROOF.items()} if found.proof else {}
    if found.searched:
        figures |= {key: read(found.searched.summary) for key, read in FROM_SEARCHES.items()}
    return Checked(level, [Expectation(*item, figures[item[0]]) for item in level.expect.stated.items()], found.proof)


def summarize_checks(checks: Sequence[Checked], settings: Settings, names: Sequence[str]) -> Summary:
    levels = [
        {
            "name": name,
            "level": one.level.name,
            "unplayed": director_keys(one.level),
            "passed": one.passed,
            "expectations": [
                {
                    "key": each.key,
                    "expected": jsonable(each.expected),
                    "found": jsonable(each.found),
                    "passed": each.passed,
                }
                for each in one.expectations
            ],
            "proof": one.proof,
        }
        for name, one in zip(names, checks, strict=True)
    ]
    return {"format": RESULTS_FORMAT, **asdict(settings), "passed": all(one.passed for one in checks), "levels": levels}

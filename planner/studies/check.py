"""Holding levels to their own `[expect]` tables. What cannot be shown to hold has failed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.level.expect import Expect
from stealthlab.engine.level.model import Level
from stealthlab.planner.proof.answers import Reason
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, jsonable, mean_of
from stealthlab.planner.settings import STUDY_RUNS, RunSettings, Settings
from stealthlab.planner.studies.director.sides import Variant, played, sides_of, summarize_side
from stealthlab.planner.studies.grid import VariantError, in_variant
from stealthlab.planner.studies.guards import idle_guards
from stealthlab.planner.studies.measures import SUCCESSES
from stealthlab.planner.studies.slack import slack_bounds
from stealthlab.planner.studies.trials import RunOptions, Trial, TrialResult, trial_results
from stealthlab.planner.studies.unplayed import require_stealth_level

Skilled = TypeVar("Skilled", Settings, RunSettings)


def _slack(proof: Summary) -> float | None:
    return None if proof["slack"] is None else slack_bounds(proof)[0]


def _has_no_dead_end(proof: Summary) -> bool:
    """A mission that cannot be finished is one from the start."""
    is_locked = proof["mission"] and proof["reason"] in (Reason.LOCKED, Reason.WALLED_OFF)
    return bool(proof["dead_ends_exhaustive"] and not (proof["dead_ends"] or is_locked))


def _fewest(proof: Summary, expect: Expect) -> dict[str, int]:
    """Of the way that comes nearest to the table's limits, since one way must keep to both."""

    def excess(way: Summary) -> int:
        limits = ((way[count], getattr(expect, key)) for key, count in MOST_KEYS.items())
        return sum(max(used - most, 0) for used, most in limits if most is not None)

    way = min(proof["fewest"], key=excess, default=None)
    return {key: way[count] for key, count in MOST_KEYS.items()} if way else {}


MOST_KEYS = {"most_takedowns": "takedowns", "most_stones": "stones"}
SLACK_KEYS = {"least_slack", "slack"}
NO_IDLE_GUARDS, NO_DEAD_END = "no_idle_guards", "no_dead_end"
# Where each key of the table finds its figure.
FROM_ATTEMPTS = {figure.value for figure in SUCCESSES}
FROM_PROOF: dict[str, Callable[[Summary], Any]] = {
    "stealth": lambda proof: proof["stealth"],
    "clean": lambda proof: proof["clean"],
    "least_slack": _slack,
    "slack": _slack,
    "fastest_unseen": lambda proof: proof["fastest"],
    NO_DEAD_END: _has_no_dead_end,
}
FROM_SEARCHES: dict[str, Callable[[Summary], Any]] = {
    "success_ratio": lambda summary: summary["success_ratio"]["share"],
    "never_seen": lambda summary: summary["never_seen"]["share"],
    "mean_kills": lambda summary: mean_of(summary["kills"]),
    "mean_packs_used": lambda summary: mean_of(summary["packs_used"]),
    "median_health_lost": lambda summary: summary["health_lost"]["median"],
    "median_completion_time": lambda summary: summary["completion_time"]["median"],
}
LEAST_ROUTES = "least_routes"
FROM_RUNS = {"wipes", "run_time", "variety", "rest"}  # of the Director


@dataclass(frozen=True)
class Expectation:
    key: str
    expected: str | bool | float | tuple[float, float]  # a verdict, true, a least or a most value, or a range
    found: str | bool | float | None  # None if there is nothing to measure
    is_lower_bound: bool = False  # the figure may be any amount more than was found

    @property
    def passed(self) -> bool:
        if self.found is None or isinstance(self.found, str) or isinstance(self.expected, str | bool):
            return self.found == self.expected
        if self.key in MOST_KEYS and not isinstance(self.expected, tuple):
            return self.found <= self.expected
        least, most = self.expected if isinstance(self.expected, tuple) else (self.expected, math.inf)
        return least <= self.found and (math.inf if self.is_lower_bound else self.found) <= most


@dataclass(frozen=True)
class Checked:
    level: Level
    expectations: list[Expectation]  # none if the level expects nothing
    proof: Summary | None
    attempts: Summary | None  # their `count`, `skill` and `figures`
    idle_guards: list[str] | None  # None unless the table asks
    runs: Summary | None = None  # of the Director: their `settings` and `figures`

    @property
    def passed(self) -> bool:
        return all(expectation.passed for expectation in self.expectations)


def check(
    levels: Sequence[Level], settings: Settings | None = None, options: RunOptions | None = None, runs: int = STUDY_RUNS
) -> list[Checked]:
    """Each level as `analyze`, `prove` and `direct` take it. Only what its table needs is worked out."""
    settings, options = settings or Settings(), options or RunOptions()
    run_settings = RunSettings(runs, settings.seed, None, settings.skill)
    return with_runs_checked(check_stealth(levels, settings, options), run_settings, options)


def with_runs_checked(checks: Sequence[Checked], settings: RunSettings, options: RunOptions) -> list[Checked]:
    """Adds the keys that are about the Director's runs, which are played at each level's own difficulty."""
    found = list(checks)
    asking = [index for index, one in enumerate(checks) if one.level.expect.stated.keys() & FROM_RUNS]
    levels, settings = [checks[index].level for index in asking], replace(settings, difficulty=None)
    try:
        variants = played([Variant(level.name, level, _at_its_skill(level, settings)) for level in levels], options)
    except VariantError as error:
        raise VariantError(error.mistake, asking[error.variant]) from None
    for index, variant in zip(asking, variants, strict=True):
        runs, stated = summarize_side(sides_of([variant])[0]), variant.level.expect.stated
        more = [Expectation(key, stated[key], runs["figures"][key]["value"]) for key in stated if key in FROM_RUNS]
        runs = {key: runs[key] for key in ("settings", "figures", "wipes_by")}
        found[index] = replace(found[index], expectations=[*found[index].expectations, *more], runs=runs)
    return found


def check_stealth(levels: Sequence[Level], settings: Settings, options: RunOptions) -> list[Checked]:
    """Every key but those about the Director's runs, with each level on its own grid."""
    trials = []
    for index, level in enumerate(levels):
        if (keys := level.expect.stated.keys()) - FROM_RUNS:
            require_stealth_level(level, index)
        wanted = replace(
            _at_its_skill(level, settings), attempts=settings.attempts if keys & {*FROM_ATTEMPTS, LEAST_ROUTES} else 0
        )
        with_proof, with_slack = bool(keys & {*FROM_PROOF, *MOST_KEYS}), bool(keys & SLACK_KEYS)
        counted = LEAST_ROUTES in keys
        searched = counted or bool(keys & FROM_SEARCHES)
        trials.append(
            Trial(index, level, wanted, with_proof, with_slack, with_searches=searched, with_route_count=counted)
        )
    results = trial_results(trials, options)
    return [_checked(index, levels[index], found, settings, options) for index, found in enumerate(results)]


def _at_its_skill(level: Level, settings: Skilled) -> Skilled:
    return replace(settings, skill=level.expect.skill) if "skill" in level.expect.model_fields_set else settings


def _checked(index: int, level: Level, found: TrialResult, settings: Settings, options: RunOptions) -> Checked:
    settings, proof, attempts, idle = _at_its_skill(level, settings), found.proof, None, None
    figures = {key: read(proof) for key, read in FROM_PROOF.items()} | _fewest(proof, level.expect) if proof else {}
    if found.searched:
        figures[LEAST_ROUTES] = found.route_count
        figures |= {key: read(found.searched.summary) for key, read in FROM_SEARCHES.items()}
    if found.played:
        estimates = found.played.measures.estimates()
        attempts = {"count": settings.attempts, "skill": settings.skill, "figures": estimates}
        figures |= {key: estimates[key]["value"] for key in FROM_ATTEMPTS}
    if level.expect.no_idle_guards:
        with in_variant(index):
            idle = idle_guards(level, settings, options)
        figures[NO_IDLE_GUARDS] = not idle
    bounds = SLACK_KEYS if proof and proof["slack_exhaustive"] is False else ()
    expectations = [
        Expectation(key, value, figures.get(key), key in bounds)
        for key, value in level.expect.stated.items()
        if key not in FROM_RUNS
    ]
    return Checked(level, expectations, proof, attempts, idle)


def summarize_checks(checks: Sequence[Checked], settings: Settings, names: Sequence[str]) -> Summary:
    levels = [
        {
            "name": name,
            "level": one.level.name,
            "unplayed": [] if one.runs else director_keys(one.level),
            "passed": one.passed,
            "expectations": [
                {
                    "key": each.key,
                    "expected": jsonable(each.expected),
                    "found": jsonable(each.found),
                    "lower_bound": each.is_lower_bound,
                    "passed": each.passed,
                }
                for each in one.expectations
            ],
            "proof": one.proof,
            "attempts": one.attempts,
            "idle_guards": one.idle_guards,
            "runs": one.runs,
        }
        for name, one in zip(names, checks, strict=True)
    ]
    return {"format": RESULTS_FORMAT, **asdict(settings), "passed": all(one.passed for one in checks), "levels": levels}

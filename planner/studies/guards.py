"""Which enemies, packs, items, doors and passages matter: the level without each in turn, beside the level as it is.

They are judged by the attempts and the proof, which no style changes. The searches stand in if there are no attempts.
"""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from itertools import compress

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.level.facts import named_facts
from stealthlab.engine.level.model import Grid, Level
from stealthlab.engine.rules.targets import middle_of
from stealthlab.planner.grid.occupancy import occupancy_of
from stealthlab.planner.proof.answers import RUNGS, Reason, Stealth
from stealthlab.planner.results.legs import leg_names
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, jsonable
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.contacts import attempts_touched, with_rows
from stealthlab.planner.studies.difference import Difference, difference, summarize_difference
from stealthlab.planner.studies.grid import shared_grid
from stealthlab.planner.studies.measures import AttemptFigure, Figure, Measures
from stealthlab.planner.studies.removal import without
from stealthlab.planner.studies.slack import has_no_more_slack, may_gain_slack, slack_gain
from stealthlab.planner.studies.trials import AttemptResult, RunOptions, Trial, TrialResult, run_trials, trial_results
from stealthlab.planner.studies.unplayed import require_stealth_level

LEAST_GROUP = 3  # enemies that are worth removing together


class Effect(StrEnum):
    """Of a removal, from the most to the least."""

    VERDICT = "verdict"  # a rung was proven impossible and is now proven possible, or the other way about
    CHANGE = "change"  # the slack grows, or a figure or a map moves beyond noise
    NEEDED = "needed"  # no way to finish the mission is found, even with no enemy in the way
    NOISE = "noise"  # some playthroughs go another way, but nothing moves beyond noise
    NOTHING = "nothing"  # every playthrough is the very same


@dataclass(frozen=True, eq=False)
class Removal:
    kind: str  # a key of TABLES
    index: int  # in the level's list of those
    name: str
    at: tuple[float, float]  # m
    effect: Effect
    stealth: Stealth | None  # without it; None if there were no proofs, or if it is needed
    difference: Difference  # in the attempts, or in the searches if there are none
    proof: Summary | None  # without it, if that could tell something new
    slack_gain: float  # s, at the least
    clean: Stealth | None = None  # without it, as `stealth` is
    rungs: tuple[str, ...] = ()  # whose verdicts it turns round

    @property
    def is_idle(self) -> bool:
        return self.effect in (Effect.NOISE, Effect.NOTHING)

    @property
    def impact(self) -> float:
        """The largest change beyond noise, in standard deviations. Dead states describe the search, so do not count."""
        changes = self.difference.changes
        return max((change.effect for name, change in changes.items() if name != Figure.DEAD_STATES), default=0.0)


@dataclass(frozen=True, eq=False)
class Ranking:
    level: Level
    settings: Settings
    grid: Grid
    measures: Measures  # of the level as it is
    proof: Summary | None
    removals: list[Removal]  # the one that changes most comes first

    @property
    def stealth(self) -> Stealth | None:
        return Stealth(self.proof["stealth"]) if self.proof else None

    @property
    def clean(self) -> Stealth | None:
        return Stealth(self.proof["clean"]) if self.proof else None

    @property
    def judged_by(self) -> str:
        return "attempts" if self.settings.attempts else "searches"


def removable(level: Level) -> list[tuple[str, int, str, tuple[float, float]]]:
    """The kind, index, name and place of each thing that is removed in turn. The enemies come first."""
    return [
        *(("enemy", index, name, level.enemies[index].at) for index, name in enumerate(level.enemy_names)),
        *(("pack", index, f"pack {index}", pack.at) for index, pack in enumerate(level.health_packs)),
        *(("item", index, item.name, item.at) for index, item in enumerate(level.items)),
        *(("door", index, door.name, middle_of(door)) for index, door in enumerate(level.doors)),
        *(("passage", index, way.name, way.ends[0]) for index, way in enumerate(level.passages)),
    ]


def rank_guards(
    level: Level, settings: Settings | None = None, options: RunOptions | None = None, *, with_proof: bool = True
) -> Ranking:
    study = _Study(level, settings or Settings(), options or RunOptions(), with_proof)
    removals = study.removals(range(len(study.places)), with_slack=True)
    ranked = sorted(removals, key=lambda removal: _order(removal, bool(study.settings.attempts)))
    return Ranking(level, study.settings, study.grid, study.measures, study.proof, ranked)


def idle_guards(level: Level, settings: Settings, options: RunOptions) -> list[str]:
    """The enemies that `rank_guards` finds idle. A slack is measured only for those that nothing else speaks for."""
    if not level.enemies:
        return []
    study = _Study(level, settings, options, with_proof=True)
    idle = [one for one in study.removals(range(len(level.enemies)), with_slack=False) if one.is_idle]
    gainers = study.may_gain(one.index for one in idle)
    trials = [
        Trial(one.index, study.variants[one.index], None, one.index in gainers, horizon=study.grid.horizon)
        for one in idle
    ]
    proven = trial_results(trials, replace(options, progress=lambda *_: None))
    return [one.name for one, found in zip(idle, proven, strict=True) if not slack_gain(study.proof, found.proof)]


class _Study:
    """The level as it is, and its variants. Those without an enemy come first."""

    def __init__(self, level: Level, settings: Settings, options: RunOptions, with_proof: bool) -> None:
        require_stealth_level(level)
        self.settings, self.options, whole = settings, options, _with_names(level)
        self.level, self.places = whole, removable(whole)
        self.variants = [without(whole, kind, index) for kind, index, *_ in self.places]
        self.is_needed = _are_needed(whole, self.variants, options)
        (proven,) = trial_results([Trial(0, whole, None, with_proof)], replace(options, progress=lambda *_: None))
        self.proof = proven.proof
        self.may_open = [
            not is_needed and _may_change_verdict(whole, self.proof, kind, name)
            for (kind, _, name, _), is_needed in zip(self.places, self.is_needed, strict=True)
        ]
        # The way that a removal opens may be a long one.
        self.grid = shared_grid([whole, *compress(self.variants, self.may_open)], options.earlier, options.stop)
        (found,) = trial_results([replace(self._trial(0, whole), with_contacts=True)], self._after(0))
        self.measures, self.contacts = _measures(found), found.contacts

    def may_gain(self, numbers: Iterable[int]) -> set[int]:
        """Those of the removals that could add to the slack.

        Fewer enemies never leave less slack. So one proof without a whole group can show that none of them adds any.
        """
        if not may_gain_slack(self.proof):
            return set()
        level = self.level
        left = [at for at in numbers if self.places[at][0] in ("enemy", "door") and not self.is_needed[at]]
        size = math.isqrt(len(left))
        if size < LEAST_GROUP or level.has_mechanics:
            return set(left)
        # Those who hold the slack down stand across the way, and so at much the same distance.
        left.sort(key=lambda at: math.dist(level.enemies[at].at, level.player.start))
        groups = [left[first : first + size] for first in range(0, len(left), size)]
        trials = [
            Trial(at, _without_enemies(level, group), None, True, horizon=self.grid.horizon)
            for at, group in enumerate(groups)
        ]
        proven = trial_results(trials, replace(self.options, progress=lambda *_: None))
        cleared = (has_no_more_slack(self.proof, found.proof) for found in proven)
        return set(left).difference(*compress(groups, cleared))

    def removals(self, numbers: Sequence[int], with_slack: bool) -> list[Removal]:
        gainers = self.may_gain(numbers) if with_slack else set()
        trials = [
            replace(self._trial(at, self.variants[at], self.may_open[at], at in gainers), numbers=self._touched(at))
            for at in numbers
        ]
        removals = {
            trial.variant: self._removal(trial.variant, self._with_the_rest(trial, found))
            for trial, found in run_trials(trials, self._after(1))
        }
        return [removals[number] for number in numbers]

    def _touched(self, number: int) -> Sequence[int] | None:
        if self.contacts is None:
            return None
        return attempts_touched(self.level, self.variants[number], *self.places[number][:2], self.contacts)

    def _with_the_rest(self, trial: Trial, found: TrialResult) -> TrialResult:
        """The attempts that were not played again are those of the level as it is."""
        if trial.numbers is None:
            return found
        if found.played:
            measures = with_rows(self.measures, trial.numbers, found.played.measures)
        else:
            left = leg_names(trial.level)  # without the takedown of the enemy who is gone
            measures = replace(self.measures, steps={k: done for k, done in self.measures.steps.items() if k in left})
        return replace(found, played=AttemptResult(measures, {}))

    def _trial(self, number: int, level: Level, verdict: bool = False, slack: bool = False) -> Trial:
        settings, horizon = self.settings, self.grid.horizon
        return Trial(
            number, level, settings, verdict or slack, slack, horizon=horizon, with_searches=not settings.attempts
        )

    def _after(self, earlier: int) -> RunOptions:
        progress, total = self.options.progress, len(self.places) + 1
        return replace(self.options, progress=lambda done, _: progress(earlier + done, total))

    def _removal(self, number: int, found: TrialResult) -> Removal:
        change = difference(self.measures, _measures(found), among=len(self.places))
        was, now = (
            {rung: Stealth(each[rung]) for rung in RUNGS} if each else {}
            for each in (self.proof, found.proof or self.proof)
        )
        if self.is_needed[number]:
            return Removal(*self.places[number], Effect.NEEDED, None, change, None, 0.0)
        if was.get("clean") == Stealth.POSSIBLE and self.places[number][0] == "enemy":
            now = was  # a clean way stays open, found again or not
        gain = slack_gain(self.proof, found.proof)
        rungs = tuple(rung for rung in was if {was[rung], now[rung]} == {Stealth.IMPOSSIBLE, Stealth.POSSIBLE})
        effect = Effect.VERDICT if rungs else _effect(change, gain)
        return Removal(
            *self.places[number], effect, now.get("stealth"), change, found.proof, gain, now.get("clean"), rungs
        )


def _measures(found: TrialResult) -> Measures:
    result = found.played or found.searched
    assert result
    return result.measures


def _order(removal: Removal, by_attempts: bool) -> tuple[float, ...]:
    """The attempts' outcomes are all shares, so their changes can be set side by side as they are."""
    changes = removal.difference.changes
    largest = max((abs(changes[name].amount or 0) for name in AttemptFigure if name in changes), default=0.0)
    sizes = largest * by_attempts, removal.slack_gain * by_attempts, removal.impact, removal.slack_gain
    return list(Effect).index(removal.effect), *(-size for size in (*sizes, removal.difference.paths_changed))


def _with_names(level: Level) -> Level:
    """A name that is left out goes by position, and would pass to the next enemy."""
    pairs = zip(level.enemies, level.enemy_names, strict=True)
    return level.model_copy(update={"enemies": tuple(enemy.model_copy(update={"name": name}) for enemy, name in pairs)})


def _without_enemies(level: Level, gone: Sequence[int]) -> Level:
    return level.model_copy(update={"enemies": tuple(one for at, one in enumerate(level.enemies) if at not in gone)})


def _are_needed(level: Level, variants: Sequence[Level], options: RunOptions) -> list[bool]:
    """For each variant, whether it lacks the walk through the mission that the level has."""
    if not level.is_mission:
        return [False] * len(variants)
    with ThreadPoolExecutor(options.workers) as executor:
        whole = occupancy_of(level, executor, earlier=options.earlier)
        return [
            whole.walks.shortest is not None
            and not options.stop.is_set()
            and occupancy_of(variant, executor, whole.world.horizon, whole).walks.shortest is None
            for variant in variants
        ]


def _may_change_verdict(level: Level, proof: Summary | None, kind: str, name: str) -> bool:
    """Without an enemy, a clean way stays open, and the other blockers block on their own."""
    if proof is None or kind == "pack":
        return False
    if kind != "enemy" or proof["stealth"] == Stealth.UNDECIDED or proof["stealth"] != proof["clean"]:
        return True
    is_blocker = proof["reason"] == Reason.WATCHED and name in proof["blockers"]
    return is_blocker or (proof["stealth"] == Stealth.IMPOSSIBLE and name in named_facts(level))


def _effect(change: Difference, gain: float) -> Effect:
    if gain or not change.within_noise:
        return Effect.CHANGE
    return Effect.NOISE if change.paths_changed else Effect.NOTHING


def summarize_ranking(ranking: Ranking) -> Summary:
    """`figures` and `difference` are the searches', so are None if the attempts were used."""
    by_attempts, figures = bool(ranking.settings.attempts), ranking.measures.estimates()

    def names(effect: Effect) -> list[str]:
        return [removal.name for removal in ranking.removals if removal.effect == effect]

    def entry(removal: Removal) -> Summary:
        change = summarize_difference(removal.difference, ranking.judged_by)
        return {key: getattr(removal, key) for key in ("name", "kind", "index", "at", "effect", *RUNGS)} | {
            "impact": round(removal.impact, 3),
            "slack_gain": jsonable(removal.slack_gain),
            "proof": removal.proof,
            "attempts_difference": change if by_attempts else None,
            "difference": None if by_attempts else change,
        }

    return {
        "format": RESULTS_FORMAT,
        "level": ranking.level.name,
        "unplayed": director_keys(ranking.level),
        **asdict(ranking.settings),
        "searches": 0 if by_attempts else ranking.settings.searches,
        "grid": ranking.grid.model_dump(),
        "stealth": ranking.stealth,
        "clean": ranking.clean,
        "proof": ranking.proof,
        "attempts_figures": figures if by_attempts else None,
        "figures": None if by_attempts else figures,
        "ranking": list(map(entry, ranking.removals)),
        "needed": names(Effect.NEEDED),
        "changes_nothing": names(Effect.NOTHING),
        "within_noise": names(Effect.NOISE),
    }

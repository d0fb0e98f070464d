"""Which enemies and packs matter: the level without each in turn, beside the level as it is."""

from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from itertools import compress

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.level.model import Grid, Level
from stealthlab.planner.proof.answers import Reason, Stealth
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.difference import Difference, difference, summarize_difference
from stealthlab.planner.studies.grid import shared_grid
from stealthlab.planner.studies.measures import Figure, Measures
from stealthlab.planner.studies.trials import RunOptions, Trial, run_trials, trial_results
from stealthlab.planner.studies.unplayed import require_stealth_level


class Effect(StrEnum):
    """Of a removal, from the most to the least."""

    VERDICT = "verdict"  # stealth was proven impossible, and is now proven possible
    CHANGE = "change"
    NOISE = "noise"  # some searches go another way, but nothing moves beyond noise
    NOTHING = "nothing"  # every search finds the very same playthrough


@dataclass(frozen=True, eq=False)
class Removal:
    kind: str  # "enemy" or "pack"
    index: int  # in the level's list of those
    name: str
    at: tuple[float, float]  # m
    effect: Effect
    stealth: Stealth | None  # without it; None if there were no proofs
    difference: Difference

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
    stealth: Stealth | None
    removals: list[Removal]  # the one that changes most comes first


def rank_guards(
    level: Level, settings: Settings | None = None, options: RunOptions | None = None, *, with_proof: bool = True
) -> Ranking:
    require_stealth_level(level)
    settings, options = settings or Settings(), options or RunOptions()
    whole = _with_names(level)
    places = [("enemy", index, name, whole.enemies[index].at) for index, name in enumerate(whole.enemy_names)]
    places += [("pack", index, f"pack {index}", pack.at) for index, pack in enumerate(whole.health_packs)]
    variants = [_without(whole, kind, index) for kind, index, *_ in places]

    def after(earlier: int) -> RunOptions:
        return replace(options, progress=lambda done, _: options.progress(earlier + done, len(places) + 1))

    (proven,) = trial_results([Trial(0, whole, None, with_proof, False)], replace(options, progress=lambda *_: None))
    may_open = [kind == "enemy" and _may_open(proven.proof, name) for kind, _, name, _ in places]
    # The way that a removal opens may be a long one.
    grid = shared_grid([whole, *compress(variants, may_open)], options.earlier, options.stop)
    (first,) = trial_results([Trial(0, whole, settings, horizon=grid.horizon)], after(0))
    assert first.searched
    stealth = Stealth(proven.proof["stealth"]) if proven.proof else None
    trials = [
        Trial(number, variant, settings, may_open[number], False, horizon=grid.horizon)
        for number, variant in enumerate(variants)
    ]
    removals = {}
    for trial, found in run_trials(trials, after(1)):
        assert found.searched
        change = difference(first.searched.measures, found.searched.measures, among=len(places))
        now = Stealth(found.proof["stealth"]) if found.proof else stealth
        removals[trial.variant] = Removal(*places[trial.variant], _effect(change, stealth, now), now, change)
    ranked = sorted(
        (removals[number] for number in range(len(places))),
        key=lambda one: (list(Effect).index(one.effect), -one.impact, -one.difference.searches_changed),
    )
    return Ranking(level, settings, grid, first.searched.measures, stealth, ranked)


def _with_names(level: Level) -> Level:
    """A name that is left out goes by position, and would pass to the next enemy."""
    pairs = zip(level.enemies, level.enemy_names, strict=True)
    return level.model_copy(update={"enemies": tuple(enemy.model_copy(update={"name": name}) for enemy, name in pairs)})


def _without(level: Level, kind: str, index: int) -> Level:
    key = "enemies" if kind == "enemy" else "health_packs"
    return level.model_copy(update={key: getattr(level, key)[:index] + getattr(level, key)[index + 1 :]})


def _may_open(proof: Summary | None, enemy: str) -> bool:
    """Whether the verdict could differ without an enemy. An open way stays open, and blockers block on their own."""
    if proof is None:
        return False
    return proof["stealth"] == Stealth.UNDECIDED or (proof["reason"] == Reason.WATCHED and enemy in proof["blockers"])


def _effect(change: Difference, before: Stealth | None, after: Stealth | None) -> Effect:
    if (before, after) == (Stealth.IMPOSSIBLE, Stealth.POSSIBLE):
        return Effect.VERDICT
    if not change.searches_changed:
        return Effect.NOTHING
    return Effect.NOISE if change.within_noise else Effect.CHANGE


def summarize_ranking(ranking: Ranking) -> Summary:
    def names(effect: Effect) -> list[str]:
        return [removal.name for removal in ranking.removals if removal.effect == effect]

    return {
        "format": RESULTS_FORMAT,
        "level": ranking.level.name,
        "unplayed": director_keys(ranking.level),
        **asdict(ranking.settings),
        "grid": ranking.grid.model_dump(),
        "stealth": ranking.stealth,
        "figures": ranking.measures.estimates(),
        "ranking": [
            {key: getattr(removal, key) for key in ("name", "kind", "index", "at", "effect", "stealth")}
            | {"impact": round(removal.impact, 3), "difference": summarize_difference(removal.difference)}
            for removal in ranking.removals
        ],
        "changes_nothing": names(Effect.NOTHING),
        "within_noise": names(Effect.NOISE),
    }

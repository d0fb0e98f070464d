"""Levels or finished analyses side by side, each against the first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.director_parts import differing_director_keys
from stealthlab.engine.level.model import Grid, Level
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.heat import Heat
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.difference import Difference, difference, summarize_difference
from stealthlab.planner.studies.difficulty import Difficulty, difficulty_of
from stealthlab.planner.studies.grid import grid_of, on_grid, shared_grid
from stealthlab.planner.studies.measures import ATTEMPT_MAPS
from stealthlab.planner.studies.route_changes import RouteChange, Taken, route_changes, summarize_route_change
from stealthlab.planner.studies.trials import (
    AttemptResult,
    RunOptions,
    SearchResult,
    Trial,
    TrialResult,
    played_in,
    searched_in,
    trial_results,
)
from stealthlab.planner.studies.unplayed import require_stealth_comparison

MOST_COMPARED = 26  # a letter for each
HEAT_KINDS = (*ATTEMPT_MAPS, Heat.MOVEMENT, Heat.COMBAT, Heat.PLAYER_DEATHS)


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    level: Level  # on the shared grid, but for a horizon of its own
    own_grid: Grid  # as it was given
    settings: Settings
    searched: SearchResult
    played: AttemptResult | None
    proof: Summary | None
    was_saved: bool
    was_searched: bool  # now; a saved analysis is if its grid or settings were not the ones wanted
    was_played: bool  # now; likewise
    # From the first side, which has none of these.
    difference: Difference | None = None  # in the searches
    attempts_difference: Difference | None = None
    difficulty: Difficulty | None = None
    routes: Sequence[RouteChange] = ()


@dataclass(frozen=True, eq=False)
class Comparison:
    grid: Grid  # with the longest horizon
    sides: list[Side]


def require_comparable(count: int) -> None:
    if not 2 <= count <= MOST_COMPARED:
        raise InputError(f"A comparison takes from 2 to {MOST_COMPARED} levels or results, not {count:,}")


def own_settings(variants: Sequence[Level | Analysis]) -> list[Settings]:
    """Analyses keep those of their searches, and levels take those of the first analysis.

    Difficulty is judged by the same players on every side: those of the first analysis that has attempts.
    """
    saved = [variant.settings for variant in variants if isinstance(variant, Analysis)]
    usual, players = next(iter(saved), Settings()), next((one for one in saved if one.attempts), Settings())
    searches = [variant.settings if isinstance(variant, Analysis) else usual for variant in variants]
    return [_with_players(settings, players) for settings in searches]


def _with_players(settings: Settings, of: Settings) -> Settings:
    return replace(settings, attempts=of.attempts, skill=of.skill)


def compare(
    variants: Sequence[Level | Analysis],
    settings: Settings | Sequence[Settings] | None = None,
    options: RunOptions | None = None,
    *,
    names: Sequence[str] | None = None,
    with_proof: bool = True,
    with_routes: bool = True,
) -> Comparison:
    """`settings` is for all variants, or one for each. By default they are the variants' `own_settings`.

    An analysis is used as it stands if it has those settings and the shared grid, and is otherwise searched again.
    If it lacks only the attempts, only those are played.
    """
    require_comparable(len(variants))
    options = options or RunOptions()
    saved = {index: variant for index, variant in enumerate(variants) if isinstance(variant, Analysis)}
    if any(analysis.by_hand for analysis in saved.values()):
        raise InputError("One attempt by hand is too little to compare")
    levels = [one if isinstance(one, Level) else one.level for one in variants]
    require_stealth_comparison(levels)
    if settings is None:
        settings = own_settings(variants)
    elif isinstance(settings, Settings):
        settings = [settings] * len(levels)
    grid = shared_grid(levels, options.earlier, options.stop)
    given = [grid_of(saved[index].occupancy) if index in saved else level.grid for index, level in enumerate(levels)]
    grid = grid.model_copy(update={"horizon": max(one.horizon or 0 for one in (grid, *given))})
    used = [grid.model_copy(update={"horizon": level.grid.horizon or grid.horizon}) for level in levels]
    kept = {
        index: searched_in(analysis, HEAT_KINDS)
        for index, analysis in saved.items()
        if (given[index], _with_players(analysis.settings, settings[index])) == (used[index], settings[index])
    }
    kept_attempts = {
        index: played_in(levels[index], attempts.playthroughs, HEAT_KINDS)
        for index in kept
        if (attempts := saved[index].attempts) and saved[index].settings == settings[index]
    }
    trials = [
        Trial(
            index,
            on_grid(level, grid),
            None if index in kept_attempts else wanted,
            with_proof,
            heat=HEAT_KINDS,
            horizon=grid.horizon,
            known=tuple(saved[index].batch.playthroughs.fastest_unseen()) if index in kept else (),
            with_searches=index not in kept,
            with_playthroughs=with_routes,
        )
        for index, (level, wanted) in enumerate(zip(levels, settings, strict=True))
    ]
    sides: list[Side] = []
    taken: list[Taken] = []
    for index, found in enumerate(trial_results(trials, options)):
        searched, name = found.searched or kept[index], names[index] if names else levels[index].name
        played = found.played or kept_attempts.get(index)
        about = name, trials[index].level, given[index], settings[index]
        side = Side(*about, searched, played, found.proof, index in saved, index not in kept, bool(found.played))
        if with_routes:
            taken.append(_taken(side.level, found, saved[index] if index in kept else None, index in kept_attempts))
            side = replace(side, routes=route_changes(taken[0], taken[-1], len(levels) - 1) if sides else ())
        sides.append(_against(sides[0], side, len(levels) - 1) if sides else side)
    return Comparison(grid, sides)


def _taken(level: Level, found: TrialResult, kept: Analysis | None, with_its_attempts: bool) -> Taken:
    searches = kept.batch.playthroughs if kept else found.searches
    assert searches is not None
    attempts = kept.attempts.playthroughs if kept and kept.attempts and with_its_attempts else found.attempts
    return Taken(level, searches, attempts)


def _against(first: Side, side: Side, others: int) -> Side:
    attempts = None
    if first.played and side.played:
        attempts = difference(first.played.measures, side.played.measures, among=2 * others)
    searches = difference(first.searched.measures, side.searched.measures, among=(2 if attempts else 1) * others)
    difficulty = difficulty_of(attempts.figures if attempts else {}, first.proof, side.proof)
    return replace(side, difference=searches, attempts_difference=attempts, difficulty=difficulty)


def summarize_comparison(comparison: Comparison) -> Summary:
    sides = [
        {
            "name": side.name,
            "saved": side.was_saved,
            "searched": side.was_searched,
            "size": side.level.size,
            "own_grid": side.own_grid.model_dump(),
            "difficulty": side.difficulty,
            "attempts": side.played
            and {
                "count": side.settings.attempts,
                "skill": side.settings.skill,
                "played": side.was_played,
                "figures": side.played.measures.estimates(),
                "difference": side.attempts_difference and summarize_difference(side.attempts_difference, "attempts"),
            },
            "figures": side.searched.measures.estimates(),
            "difference": side.difference and summarize_difference(side.difference),
            "routes": [*map(summarize_route_change, side.routes)],
            "unplayed_differences": differing_director_keys(comparison.sides[0].level, side.level),
            "proof": side.proof,
            "summary": side.searched.summary,
        }
        for side in comparison.sides
    ]
    return {
        "format": RESULTS_FORMAT,
        "grid": comparison.grid.model_dump(),
        "within_noise": all(side.difference.within_noise for side in comparison.sides if side.difference),
        "levels": sides,
    }

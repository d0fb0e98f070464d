"""Figures, their intervals and their changes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

from stealthlab.planner.director_runs.figures import RunFigure
from stealthlab.planner.results.heat import AttemptHeat, Heat
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.difference import Difference, MapChange
from stealthlab.planner.studies.difficulty import Difficulty
from stealthlab.planner.studies.measures import (
    KILL_MIX,
    SHARES,
    SUCCESSES,
    AnyFigure,
    AttemptFigure,
    Figure,
    MapKind,
    VerbFigure,
)
from stealthlab.planner.studies.noise import Change
from stealthlab.sandbox.wording import NOTHING, figure, percent, settings_line
from stealthlab.sandbox.wording.attempts import FIGURE_LABELS, attempts_line
from stealthlab.sandbox.wording.proof import means_figure, slack_figure

NARROWEST = 0.0002


class FigureWords(NamedTuple):
    label: str
    unit: str = ""


LADDER_HEADINGS = ("Clean", "Fewest found")
FIGURE_WORDS: dict[AnyFigure, FigureWords] = {
    **{name: FigureWords(FIGURE_LABELS[name]) for name in AttemptFigure},
    Figure.SUCCESS: FigureWords("Paths found"),
    Figure.NEVER_SEEN: FigureWords("Never seen"),
    Figure.ONE_KILL: FigureWords("1 kill"),
    Figure.TWO_KILLS: FigureWords("2 kills"),
    Figure.THREE_KILLS: FigureWords("3 kills"),
    Figure.MORE_KILLS: FigureWords("4 or more kills"),
    Figure.KILLS: FigureWords("Kills"),
    Figure.HEALTH_LOST: FigureWords("Health lost"),
    Figure.LOWEST_HEALTH: FigureWords("Lowest health"),
    Figure.COMPLETION_TIME: FigureWords("Time", "s"),
    Figure.RISK: FigureWords("Risk", "s"),
    Figure.PACKS_USED: FigureWords("Packs used"),
    Figure.DEAD_STATES: FigureWords("Dead states a search"),
    VerbFigure.CLEAN: FigureWords("Clean"),
    VerbFigure.TAKEDOWNS: FigureWords("Takedowns"),
    VerbFigure.STONES: FigureWords("Stones"),
    VerbFigure.GLIMPSES: FigureWords("Glimpses"),
    VerbFigure.BODIES_FOUND: FigureWords("Bodies found"),
    VerbFigure.SNEAKED: FigureWords("Distance sneaked", "m"),
    RunFigure.WIPES: FigureWords("Wipes"),
    RunFigure.TIMEOUTS: FigureWords("Timed out"),
    RunFigure.RUN_TIME: FigureWords("Time to finish", "s"),
    RunFigure.DAMAGE: FigureWords("Damage a minute"),
    RunFigure.DOWNS: FigureWords("Downs a run"),
    RunFigure.INFECTED: FigureWords("Infected a minute"),
    RunFigure.PEAKS: FigureWords("Peaks a minute"),
    RunFigure.REST: FigureWords("At rest"),
    RunFigure.STRAIN: FigureWords("At peak intensity"),
    RunFigure.VARIETY: FigureWords("Variety"),
}
GRID_WORDS = {"cell": "cells of {:g} m", "tick": "ticks of {:g} s", "horizon": "horizon {:g} s"}
MAP_WORDS: dict[MapKind, str] = {
    AttemptHeat.MOVEMENT: "where attempts go",
    AttemptHeat.SPOTTED: "where attempts are spotted",
    AttemptHeat.ENDED: "where attempts end",
    Heat.MOVEMENT: "where searches go",
    Heat.COMBAT: "where searches fight",
}
DIFFICULTY_WORDS = {
    Difficulty.HARDER: "harder",
    Difficulty.EASIER: "easier",
    Difficulty.MIXED: "partly harder and partly easier",
    Difficulty.SAME: "not clearly harder or easier",
}
# Those that a row has room for.
MAIN_FIGURES = (Figure.SUCCESS, Figure.NEVER_SEEN, Figure.KILLS, Figure.HEALTH_LOST, Figure.COMPLETION_TIME)


def verbs_shown(estimates: Sequence[Summary]) -> list[VerbFigure]:
    """For a table of variants: nothing if they have no verbs, or else the clean share and the means that occur."""
    known = [name for name in VerbFigure if name in estimates[0]]
    return [name for name in known if name == VerbFigure.CLEAN or any(each[name]["value"] for each in estimates)]


def value_of(name: AnyFigure, value: float | None) -> str:
    return percent(value) if name in SHARES else figure(value, FIGURE_WORDS[name].unit)


def share_interval(low: float, high: float) -> str:
    return f"({percent(low).rstrip('%')}–{percent(high).rstrip('%')})"


def with_interval(name: AnyFigure, estimate: Summary) -> str:
    """Such as 42% (39–45). An interval that is too narrow to show is left out."""
    value, (low, high) = estimate["value"], estimate["interval"] or (0, 0)
    if high - low < NARROWEST:
        return value_of(name, value)
    if name in SHARES:
        return f"{percent(value)} {share_interval(low, high)}"
    digits = max(math.ceil(-math.log10((high - low) / 2)), 0)  # as many as the interval can vouch for
    middle = f"{value:,.{digits}f} {FIGURE_WORDS[name].unit}".rstrip()
    return f"{middle} ({low:,.{digits}f}–{high:,.{digits}f})"


def signed(name: AnyFigure, change: Change) -> str:
    if change.amount is None:
        return NOTHING
    size = figure(abs(change.amount) * 100, "pts") if name in SHARES else value_of(name, abs(change.amount))
    return ("+" if change.amount > 0 else "−") + size


def change_cell(name: AnyFigure, change: Change) -> str:
    if change.amount is None or change.beyond_noise:
        return signed(name, change)
    return "within noise" if change.amount else "same"


def change_phrases(found: Difference) -> list[str]:
    """What moved beyond noise, the largest first, but led by those that say how hard it is.

    The mix of kills is left to their mean, if that moved too.
    """
    changes = found.changes
    told = [name for name in changes if name not in KILL_MIX or Figure.KILLS not in changes]
    told.sort(key=lambda name: (name == Figure.DEAD_STATES, name not in SUCCESSES))
    phrases = [
        f"{FIGURE_WORDS[name].label.lower()} {value_of(name, changes[name].before)} → "
        + value_of(name, changes[name].after)
        for name in told
    ]
    phrases += [
        f"{name} taken by {percent(change.before)} → {percent(change.after)}"
        for name, change in found.step_changes.items()
    ]
    return phrases + [MAP_WORDS[kind] for kind, change in found.maps.items() if change.beyond_noise.any()]


def searches_line(found: Difference) -> str:
    if found.identical:
        return "Every search finds the same playthrough."
    if found.within_noise:
        return "The searches show no difference beyond noise."
    return f"In the ways that exist, what changes most is: {'; '.join(change_phrases(found)[:3])}."


def attempts_change_line(found: Difference) -> str:
    if found.identical:
        return "Every attempt plays out the same."
    if found.within_noise:
        return "The attempts show no difference beyond noise."
    return f"In the attempts, what changes most is: {'; '.join(change_phrases(found)[:3])}."


def players_line(settings: Settings) -> str:
    return attempts_line({"count": settings.attempts, "skill": settings.skill})


def study_line(settings: Settings) -> str:
    return f"{players_line(settings)} and " * bool(settings.attempts) + settings_line(asdict(settings))


def map_line(change: MapChange) -> str:
    more, fewer = int((change.real > 0).sum()), int((change.real < 0).sum())
    if not (more or fewer):
        return "No difference beyond noise"
    return f"Of squares of {change.side:g} m, {more:,} rise and {fewer:,} fall"


def stealth_cell(proof: Summary | None) -> str:
    return str(proof["stealth"]) if proof else NOTHING


def ladder_cells(proof: Summary | None) -> list[str]:
    """Under LADDER_HEADINGS."""
    return [str(proof["clean"]), means_figure(proof) or NOTHING] if proof else [NOTHING] * 2


def have_ladders(proofs: Iterable[Summary | None]) -> bool:
    """Whether the rungs of any differ."""
    return any(proof and proof["clean"] != proof["stealth"] for proof in proofs)


def slack_cell(proof: Summary | None) -> str:
    return (slack_figure(proof) if proof else "") or NOTHING


def grid_line(grid: Mapping[str, float]) -> str:
    return ", ".join(GRID_WORDS[key].format(value) for key, value in grid.items())

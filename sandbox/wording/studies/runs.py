"""Studies under the Director: comparisons, sweeps and the baselines."""

from collections.abc import Sequence

from stealthlab.planner.director_runs.figures import RunFigure
from stealthlab.planner.director_runs.summary import wipes_by
from stealthlab.planner.director_runs.variety import MOST_RUNS
from stealthlab.planner.settings import RunSettings
from stealthlab.planner.studies.difference import RISK
from stealthlab.planner.studies.difficulty import Difficulty
from stealthlab.planner.studies.director.baselines import ADAPTIVE, PACINGS, TEAMS, TIMED, Baselines
from stealthlab.planner.studies.director.sides import Side, Variant
from stealthlab.planner.studies.director.sweep import RunSweep
from stealthlab.planner.studies.sweep.axes import written
from stealthlab.sandbox.wording import NOTHING, counted, figure
from stealthlab.sandbox.wording.runs import MISSION_IGNORED, kind_title
from stealthlab.sandbox.wording.studies.comparison import LETTERS, Part
from stealthlab.sandbox.wording.studies.figures import (
    DIFFICULTY_WORDS,
    FIGURE_WORDS,
    change_cell,
    signed,
    value_of,
    with_interval,
)

MAIN_FIGURES = (
    RunFigure.WIPES,
    RunFigure.RUN_TIME,
    RunFigure.DAMAGE,
    RunFigure.INFECTED,
    RunFigure.REST,
    RunFigure.VARIETY,
)
BOTS_NOTE = "The players are bots, so the figures rank levels and settings, and are no forecast for people."
NOISE_NOTE = (
    "Intervals are at 95%. Noise is judged over all figures together, so that luck passes for a change in fewer than "
    f"1 study in {1 / RISK:,.0f}."
)
STAR_NOTE = "A star marks a change beyond noise"


def batch_line(settings: RunSettings, difficulty: str | None) -> str:
    runs = counted(settings.runs, "run") + f" on {difficulty}" * bool(difficulty)
    return f"{runs}, bots of skill {settings.skill:g}, seed {settings.seed}"


def shared_line(sides: Sequence[Side]) -> str:
    """The first side's settings. The difficulty is left out where it varies."""
    difficulties = {side.variant.difficulty for side in sides}
    return batch_line(sides[0].variant.settings, difficulties.pop() if len(difficulties) == 1 else None)


def shown_figures(sides: Sequence[Side]) -> list[RunFigure]:
    return [name for name in RunFigure if name != RunFigure.TIMEOUTS or any(s.figures[name].any() for s in sides)]


def cause_cell(variant: Variant) -> str:
    return ", ".join(f"{kind_title(kind)} {count}" for kind, count in [*wipes_by(variant.rows).items()][:2]) or NOTHING


def starred(side: Side, name: RunFigure, interval: bool = False) -> str:
    cell = with_interval(name, side.estimates[name]) if interval else value_of(name, side.estimates[name]["value"])
    return cell + "*" * (name in side.moved)


def comparison_rows(sides: Sequence[Side], headings: Sequence[str]) -> list[list[str]]:
    """A column for each side, then one for each change from A."""
    rows = [["", *headings, *(f"{letter} − A" for letter in LETTERS[1 : len(sides)])]]
    for name in shown_figures(sides):
        values = (with_interval(name, side.estimates[name]) for side in sides)
        rows.append([FIGURE_WORDS[name].label, *values, *(change_cell(name, side.changes[name]) for side in sides[1:])])
    return [*rows, ["Most wipes are by", *(cause_cell(side.variant) for side in sides), *[""] * (len(sides) - 1)]]


def moved_line(side: Side) -> str:
    phrases = [
        f"{FIGURE_WORDS[name].label.lower()} {value_of(name, side.changes[name].before)} → "
        + value_of(name, side.changes[name].after)
        for name in side.moved[:3]
    ]
    return f"What changes most is: {'; '.join(phrases)}." * bool(phrases)


def finding(first: Side, side: Side, name: str, other: str = "A") -> tuple[str, str]:
    """Whether a side is harder than the first, and what moved."""
    if side.variant.rows == first.variant.rows:
        return f"{name} plays out the same as {other} in every run.", ""
    if not (side.moved and side.verdict):
        return f"{name} shows no difference from {other} beyond noise.", ""
    return f"{name} is {DIFFICULTY_WORDS[side.verdict]} than {other}.", moved_line(side)


def comparison_notes(sides: Sequence[Side]) -> list[str]:
    """Wherever a side was not compared like for like."""
    lines = [MISSION_IGNORED] * any(side.variant.level.is_mission for side in sides)
    settings = [vars(side.variant.settings) | {"difficulty": side.variant.difficulty} for side in sides]
    for letter, own in zip(LETTERS, settings, strict=False):
        if others := [f"{key} {own[key]} (A has {value})" for key, value in settings[0].items() if own[key] != value]:
            lines.append(f"{letter} has {', '.join(others)}.")
    return [*lines, *variety_note(sides)]


def variety_note(sides: Sequence[Side]) -> list[str]:
    count = len(sides[0].figures[RunFigure.VARIETY])
    return [f"Variety is of {counted(count, 'run')}, and would be higher for the usual {MOST_RUNS}."] * (
        count < MOST_RUNS
    )


def sweep_rows(swept: RunSweep) -> list[list[str]]:
    labels = (FIGURE_WORDS[name].label for name in MAIN_FIGURES)
    rows = [[*(axis.path for axis in swept.plan.axes), *labels, "Against the first"]]
    for (values, _), side in zip(swept.plan.points, swept.sides, strict=True):
        against = "within noise" if side.verdict == Difficulty.SAME else str(side.verdict or NOTHING)
        cells = (starred(side, name, name == RunFigure.WIPES) for name in MAIN_FIGURES)
        rows.append([*map(written, values.values()), *cells, against])
    return rows


def baselines_line(found: Baselines) -> str:
    skills = "{}, {} and {}".format(*TEAMS.values())
    runs = f"{counted(found.settings.runs, 'run')} on {found.settings.difficulty}"
    return f"{runs} for each pacing and team, seed {found.settings.seed}; the teams' skills are {skills}"


def baseline_findings(found: Baselines) -> list[tuple[str, str]]:
    """Whether the pacing adapts, whether that evens out the wipes, and what it does for variety."""
    infected = found.gap(ADAPTIVE, RunFigure.INFECTED)
    adapts = "Adaptive pacing sends a weak team " + (
        f"{'fewer' if (infected.amount or 0) < 0 else 'more'} infected than a strong one."
        if infected.beyond_noise
        else "as many infected as a strong one, within noise."
    )
    timed = found.gap(TIMED, RunFigure.INFECTED)
    rates = f"They get {figure(infected.after)} and {figure(infected.before)} a minute."
    rates += f" Under timed pacing they get {figure(timed.after)} and {figure(timed.before)}."

    change, interval = found.widening(TIMED, RunFigure.WIPES)
    ours, theirs = (figure(100 * (gap or 0)) for gap in (change.before, change.after))
    how = "narrower" if (change.amount or 0) > 0 else "wider"
    evens = "The gap in wipes between those teams is " + (
        f"{how} than under timed pacing." if change.beyond_noise else "within noise of that under timed pacing."
    )
    gaps = f"It is {ours} points, against {theirs}."
    if interval and change.amount:
        ends = " to ".join(f"{100 * end:.0f}".replace("-", "−") for end in interval)
        gaps += f" Timed less adaptive is {signed(RunFigure.WIPES, change)}, with a 95% interval of {ends}."

    others = {pacing: found.sides[pacing, "middling"].changes[RunFigure.VARIETY] for pacing in PACINGS[1:]}
    kinds = {
        words: [p for p, one in others.items() if one.beyond_noise and sign * (one.amount or 0) > 0]
        for words, sign in (("more varied than", -1), ("less varied than", 1))
    } | {"within noise of": [p for p, one in others.items() if not one.beyond_noise]}
    varied = "Its runs are " + "; ".join(f"{words} {', '.join(names)}" for words, names in kinds.items() if names) + "."
    scores = ", ".join(f"{p} {figure(found.sides[p, 'middling'].estimates['variety']['value'])}" for p in PACINGS)
    return [(adapts, rates), (evens, gaps), (varied, f"For the middling team, variety is: {scores}.")]


def baseline_parts(found: Baselines) -> list[Part]:
    """A table for each team, with a column for each pacing."""
    parts = []
    for team, skill in TEAMS.items():
        sides = [found.sides[pacing, team] for pacing in PACINGS]
        rows = [[FIGURE_WORDS[n].label, *(starred(side, n, True) for side in sides)] for n in shown_figures(sides)]
        rows.append(["Most wipes are by", *(cause_cell(side.variant) for side in sides)])
        parts.append(Part(f"A {team} team, of skill {skill}", "", [["", *map(str.capitalize, PACINGS)], *rows]))
    return parts


def baseline_notes(found: Baselines) -> list[str]:
    row = found.sides[ADAPTIVE, "middling"].variant.rows[found.frozen_run]
    frozen = f"Frozen is the population of the middling team's run {found.frozen_run} under adaptive pacing."
    if row.outcome != "safe_room":
        frozen += f" No such run reached the safe room, so the script ends {figure(row.furthest, 'm')} along the route."
    lines = [frozen, *variety_note([*found.sides.values()])]
    return [MISSION_IGNORED] * found.level.is_mission + lines

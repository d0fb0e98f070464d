"""A comparison: its table, what it found, and what to bear in mind."""

from dataclasses import asdict
from string import ascii_uppercase

from planner.studies.compare import Comparison, Side
from planner.studies.difference import RISK
from planner.studies.measures import KILL_MIX, Figure
from sandbox.study_wording.figures import (
    FIGURE_WORDS,
    change_cell,
    difference_line,
    grid_line,
    slack_cell,
    stealth_cell,
    with_interval,
)
from sandbox.wording import figure, settings_line

LETTERS = ascii_uppercase
TABLE_NOTE = (
    "Figures are means, with 95% intervals. Noise is judged over all figures and maps together, so that luck "
    f"passes for a change in fewer than 1 comparison in {1 / RISK:,.0f}."
)


def label_of(comparison: Comparison, side: Side) -> str:
    return f"{LETTERS[comparison.sides.index(side)]}: {side.name}"


def setting_line(comparison: Comparison) -> str:
    return f"{settings_line(asdict(comparison.sides[0].settings))}; {grid_line(comparison.grid.model_dump())}"


def figure_rows(comparison: Comparison) -> list[list[str]]:
    """Like the paper's Table I: a label, then a cell for each side. A mix of kills that nobody has is left out."""
    sides, rows = comparison.sides, []
    if sides[0].proof:
        rows.append(["Stealth", *(stealth_cell(side.proof) for side in sides)])
    if any(side.proof and side.proof["fastest"] is not None for side in sides):
        rows.append(["Slack", *(slack_cell(side.proof) for side in sides)])
        rows.append(["Fastest unseen", *(figure((side.proof or {}).get("fastest"), "s") for side in sides)])
    estimates = [side.searched.measures.estimates() for side in sides]
    for name in _shown(comparison):
        rows.append([FIGURE_WORDS[name].label, *(with_interval(name, each[name]) for each in estimates)])
    return rows


def change_rows(comparison: Comparison) -> list[list[str]]:
    """A label, then each later side's change from the first."""
    found = [side.difference for side in comparison.sides if side.difference]
    return [
        [FIGURE_WORDS[name].label, *(change_cell(name, each.figures[name]) for each in found)]
        for name in _shown(comparison)
    ]


def _shown(comparison: Comparison) -> list[Figure]:
    values = [side.searched.measures.estimates() for side in comparison.sides]
    dull = (*KILL_MIX, Figure.LOWEST_HEALTH, Figure.PACKS_USED)
    return [name for name in Figure if name not in dull or any(each[name]["value"] for each in values)]


def side_findings(comparison: Comparison, side: Side) -> list[str]:
    """What sets a later side apart from the first: the proof, which has no noise, and then the searches."""
    before, after, lines = comparison.sides[0].proof, side.proof, []
    if before and after and before["stealth"] != after["stealth"]:
        lines.append(f"Stealth goes from {before['stealth']} to {after['stealth']}.")
    elif slack_cell(before) != slack_cell(after):
        lines.append(f"The slack goes from {slack_cell(before)} to {slack_cell(after)}.")
    if side.difference:
        line = difference_line(side.difference)
        lines.append(
            f"In the searches, {line[0].lower()}{line[1:]}" if lines and side.difference.within_noise else line
        )
    return lines


def notes(comparison: Comparison) -> list[str]:
    """Wherever a side was not compared like for like, or not as it was given."""
    first, grid, lines = comparison.sides[0], comparison.grid, []
    for letter, side in zip(LETTERS, comparison.sides, strict=False):
        own = side.own_grid.model_copy(update={"horizon": side.own_grid.horizon or grid.horizon})
        if own != grid:
            did = "was searched again" if side.was_saved else "was searched"
            lines.append(f"{letter} has {grid_line(own.model_dump())}, so it {did} on the shared grid.")
        elif side.was_saved and side.was_searched:
            lines.append(f"{letter} was searched again, since it was saved with other settings than those asked for.")
        theirs, ours = asdict(side.settings), asdict(first.settings)
        if others := [f"{name} {value} (A has {ours[name]})" for name, value in theirs.items() if value != ours[name]]:
            searchy = side.settings.style != first.settings.style or side.settings.samples != first.settings.samples
            lines.append(f"{letter} has {', '.join(others)}" + ", which may itself make a difference" * searchy + ".")
        if side.level.size != first.level.size:
            sizes = "{:g} × {:g} m and A is {:g} × {:g} m".format(*side.level.size, *first.level.size)
            lines.append(f"{letter} is {sizes}, so there is no map of their difference.")
        elif not side.searched.measures.playthroughs:
            lines.append(f"No search of {letter} reached the goal, so it has no playthroughs to compare.")
    return lines

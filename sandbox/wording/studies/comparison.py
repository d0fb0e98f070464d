"""A comparison: its table, what it found, and what to bear in mind."""

from collections.abc import Sequence
from dataclasses import asdict
from string import ascii_uppercase

from stealthlab.engine.level.director_parts import differing_director_keys, director_keys
from stealthlab.planner.studies.compare import Comparison, Side
from stealthlab.planner.studies.difference import RISK
from stealthlab.planner.studies.measures import KILL_MIX, Figure
from stealthlab.planner.studies.unplayed import part_names
from stealthlab.sandbox.wording import figure, settings_line, unplayed_line
from stealthlab.sandbox.wording.proof import slacks_differ
from stealthlab.sandbox.wording.studies.figures import (
    FIGURE_WORDS,
    change_cell,
    difference_line,
    grid_line,
    slack_cell,
    stealth_cell,
    with_interval,
)

LETTERS = ascii_uppercase
ONLY_IF_ANY = (*KILL_MIX, Figure.LOWEST_HEALTH, Figure.PACKS_USED)
TABLE_NOTE = (
    "Figures are means, with 95% intervals. Noise is judged over all figures and maps together, so that luck "
    f"passes for a change in fewer than 1 comparison in {1 / RISK:,.0f}."
)


def label_of(comparison: Comparison, side: Side) -> str:
    return f"{LETTERS[comparison.sides.index(side)]}: {side.name}"


def setting_line(comparison: Comparison) -> str:
    return f"{settings_line(asdict(comparison.sides[0].settings))}; {grid_line(comparison.grid.model_dump())}"


def table_rows(comparison: Comparison, headings: Sequence[str]) -> list[list[str]]:
    """Like the paper's Table I: a column for each side, then one for each change from A. The first row heads it."""
    sides = comparison.sides
    proofs, found = [side.proof for side in sides], [side.difference for side in sides if side.difference]
    rows, blanks = [["", *headings, *(f"{letter} − A" for letter in LETTERS[1 : len(sides)])]], [""] * len(found)
    if proofs[0]:
        rows.append(["Stealth", *map(stealth_cell, proofs), *blanks])
    fastest = [proof["fastest"] if proof else None for proof in proofs]
    if any(time is not None for time in fastest):
        rows.append(["Slack", *map(slack_cell, proofs), *blanks])
        rows.append(["Fastest unseen found", *(figure(time, "s") for time in fastest), *blanks])
    estimates = [side.searched.measures.estimates() for side in sides]
    for name in Figure:
        if name not in ONLY_IF_ANY or any(each[name]["value"] for each in estimates):
            values = (with_interval(name, each[name]) for each in estimates)
            rows.append([FIGURE_WORDS[name].label, *values, *(change_cell(name, each.figures[name]) for each in found)])
    return rows


def side_findings(comparison: Comparison, side: Side) -> tuple[str, str]:
    """Whether a later side differs from the first, and then how: by its proof, which has no noise, and its searches."""
    assert side.difference
    before, after, proven = comparison.sides[0].proof, side.proof, ""
    letter, searches = LETTERS[comparison.sides.index(side)], difference_line(side.difference)
    if before and after and before["stealth"] != after["stealth"]:
        proven = f"Stealth goes from {before['stealth']} to {after['stealth']}."
    elif before and after and slacks_differ(before, after):
        proven = f"The slack goes from {slack_cell(before)} to {slack_cell(after)}."
    keys = differing_director_keys(comparison.sides[0].level, side.level)
    unplayed = f" The change to the {part_names(keys)} was not played." * bool(keys)
    if proven:
        return f"{letter} differs from A. {proven}{unplayed}", searches
    if not side.difference.within_noise:
        return f"{letter} plays differently from A.{unplayed}", searches
    headline = f"{letter} shows no difference from A beyond noise{' in stealth' * bool(keys)}.{unplayed}"
    return headline, searches * side.difference.identical


def notes(comparison: Comparison) -> list[str]:
    """Wherever a side was not compared like for like, or not as it was given."""
    first, grid, lines = comparison.sides[0], comparison.grid, []
    if keys := sorted({key for side in comparison.sides for key in director_keys(side.level)}):
        lines.append(unplayed_line(keys))
    for letter, side in zip(LETTERS, comparison.sides, strict=False):
        limit = side.level.grid.horizon
        if limit and limit != grid.horizon:
            lines.append(f"{letter} keeps its own horizon of {limit:g} s, which is its time limit.")
        used = grid.model_copy(update={"horizon": limit or grid.horizon})
        if own := {key: value for key, value in side.own_grid if value not in (None, getattr(used, key))}:
            did = "was searched again" if side.was_saved else "was searched"
            lines.append(f"{letter} has {grid_line(own)}, so it {did} on the shared grid.")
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

"""A comparison: its table, what it found, and what to bear in mind."""

from collections.abc import Sequence
from dataclasses import asdict
from string import ascii_uppercase
from typing import NamedTuple

from stealthlab.engine.level.director_parts import differing_director_keys, director_keys
from stealthlab.planner.studies.compare import Comparison, Side
from stealthlab.planner.studies.difference import RISK, Difference
from stealthlab.planner.studies.difficulty import Difficulty
from stealthlab.planner.studies.measures import KILL_MIX, AttemptFigure, Figure, Measures, VerbFigure, alike
from stealthlab.planner.studies.route_changes import Fate, RouteChange
from stealthlab.planner.studies.unplayed import part_names
from stealthlab.sandbox.wording import NOTHING, counted, figure, percent, unplayed_line
from stealthlab.sandbox.wording.attempts import ATTEMPTS_TITLE, NOT_VALIDATED, SEARCHES_NOTE, SEARCHES_TITLE
from stealthlab.sandbox.wording.mission import MISSION_TITLE
from stealthlab.sandbox.wording.proof import slacks_differ
from stealthlab.sandbox.wording.studies.figures import (
    DIFFICULTY_WORDS,
    FIGURE_WORDS,
    LADDER_HEADINGS,
    attempts_change_line,
    change_cell,
    grid_line,
    have_ladders,
    ladder_cells,
    searches_line,
    slack_cell,
    stealth_cell,
    study_line,
    with_interval,
)
from stealthlab.sandbox.wording.verb_figures import CLEAN_NOTE

LETTERS = ascii_uppercase
ONLY_IF_ANY = (*KILL_MIX, Figure.LOWEST_HEALTH, Figure.PACKS_USED, *(set(VerbFigure) - {VerbFigure.CLEAN}))
VERBS_NOTE = f"Each figure is a share of all attempts, or a mean over them. {CLEAN_NOTE}"
ROUTES_NOTE = (
    "These are A's commonest routes, and any new ones. A route is lost when no search or attempt takes it any more, "
    "which does not prove that it is shut. A new route may be a variant of one of A's, and then counts in both rows. "
    "A star marks a change beyond noise."
)
TABLE_NOTE = (
    "Intervals are at 95%. Noise is judged over all figures and maps together, so that luck "
    f"passes for a change in fewer than 1 comparison in {1 / RISK:,.0f}."
)


class Part(NamedTuple):
    title: str
    note: str
    rows: list[list[str]]  # the first holds the headings


def label_of(comparison: Comparison, side: Side) -> str:
    return f"{LETTERS[comparison.sides.index(side)]}: {side.name}"


def setting_line(comparison: Comparison) -> str:
    return f"{study_line(comparison.sides[0].settings)}; {grid_line(comparison.grid.model_dump())}"


def tables(comparison: Comparison, headings: Sequence[str]) -> list[Part]:
    """The proofs, the attempts and the searches, with a column for each side, then one for each change from A."""
    sides, parts = comparison.sides, []
    top = ["", *headings, *(f"{letter} − A" for letter in LETTERS[1 : len(sides)])]
    if sides[0].proof:
        parts.append(Part("The proof", "", [["", *headings], *_proof_rows(sides)]))
    if all(side.played for side in sides):
        measures = [side.played.measures for side in sides if side.played]
        rows = _figure_rows(measures, [side.attempts_difference for side in sides])
        note = VERBS_NOTE if any(side.level.has_verbs for side in sides) else "Each figure is a share of all attempts."
        parts.append(Part(ATTEMPTS_TITLE, f"{note} {NOT_VALIDATED}", [top, *rows]))
        if rows := _step_rows(sides, measures):
            parts.append(Part(MISSION_TITLE, "The share of all attempts that take each step.", [top, *rows]))
    rows = _figure_rows([side.searched.measures for side in sides], [side.difference for side in sides])
    parts.append(Part(SEARCHES_TITLE, f"These are the searches' means. {SEARCHES_NOTE}", [top, *rows]))
    for letter, side in zip(LETTERS, sides, strict=False):
        if side.routes:
            rows = [["Route", "Change", "Searches", "Never seen", "Attempts"], *map(_route_row, side.routes)]
            parts.append(Part(f"Routes, from A to {letter}", ROUTES_NOTE, rows))
    return parts


def _route_row(route: RouteChange) -> list[str]:
    shares = (
        f"{percent(change.before)} to {percent(change.after)}{'*' * change.beyond_noise}"
        for change in route.figures.values()
    )
    return [route.description, "within noise" if route.fate == Fate.SAME else route.fate, *shares]


def _routes_line(routes: Sequence[RouteChange]) -> str:
    """Empty unless some are lost or gained."""
    fates = [route.fate for route in routes]
    verbs = {"loses": fates.count(Fate.LOST), "gains": fates.count(Fate.GAINED)}
    told = " and ".join(f"{verb} {counted(count, 'route')}" for verb, count in verbs.items() if count)
    return told and f"It {told}."


def _proof_rows(sides: Sequence[Side]) -> list[list[str]]:
    proofs = [side.proof for side in sides]
    rows, fastest = [["Stealth", *map(stealth_cell, proofs)]], [proof["fastest"] if proof else None for proof in proofs]
    if have_ladders(proofs):
        rows += map(list, zip(LADDER_HEADINGS, *map(ladder_cells, proofs), strict=True))
    if any(time is not None for time in fastest):
        rows += [
            ["Slack", *map(slack_cell, proofs)],
            ["Fastest unseen found", *(figure(time, "s") for time in fastest)],
        ]
    return rows


def _step_rows(sides: Sequence[Side], measures: Sequence[Measures]) -> list[list[str]]:
    """Steps are matched by name, and a level that lacks one has no figure for it."""
    missions = filter(None, (side.searched.summary["mission"] for side in sides))
    differences = [side.attempts_difference for side in sides if side.attempts_difference]
    return [
        [
            name,
            *(percent(each.steps[name].mean()) if name in each.steps else NOTHING for each in measures),
            *(
                change_cell(AttemptFigure.FINISHED, each.steps[name]) if name in each.steps else NOTHING
                for each in differences
            ),
        ]
        for name in dict.fromkeys(step["name"] for mission in missions for step in mission["steps"][:-1])
    ]


def _figure_rows(measures: Sequence[Measures], differences: Sequence[Difference | None]) -> list[list[str]]:
    measures = alike(*measures)
    estimates = [each.estimates() for each in measures]
    return [
        [
            FIGURE_WORDS[name].label,
            *(with_interval(name, each[name]) for each in estimates),
            *(
                change_cell(name, each.figures[name]) if name in each.figures else NOTHING
                for each in differences
                if each
            ),
        ]
        for name in measures[0].figures
        if name not in ONLY_IF_ANY or any(each[name]["value"] for each in estimates)
    ]


def proof_change(first: Side, side: Side) -> str:
    """Empty unless the proofs are sure to differ."""
    before, after = first.proof, side.proof
    if before and after and before["stealth"] != after["stealth"]:
        return f"Stealth goes from {before['stealth']} to {after['stealth']}."
    if before and after and before["clean"] != after["clean"]:
        return f"A clean way goes from {before['clean']} to {after['clean']}."
    if before and after and slacks_differ(before, after):
        return f"The slack goes from {slack_cell(before)} to {slack_cell(after)}."
    return ""


def side_findings(comparison: Comparison, side: Side) -> tuple[str, str]:
    """Whether a later side is harder than the first, and then why: by its proof, which has no noise, and its attempts.

    The searches are told of only where those have nothing to tell.
    """
    assert side.difference
    first, letter, attempts = comparison.sides[0], LETTERS[comparison.sides.index(side)], side.attempts_difference
    proven, keys = proof_change(first, side), differing_director_keys(first.level, side.level)
    is_noise = not proven and all(found.within_noise for found in (attempts, side.difference) if found)
    is_noise &= all(route.fate == Fate.SAME for route in side.routes)
    if is_noise:
        headline = f"{letter} shows no difference from A beyond noise{' in stealth' * bool(keys)}."
    elif side.difficulty:
        headline = f"{letter} is {DIFFICULTY_WORDS[side.difficulty]} than A."
    else:
        headline = f"{letter} differs from A. Without attempts, nothing says whether it is harder."
    headline += f" The change to the {part_names(keys)} was not played." * bool(keys)
    lines = [proven, _routes_line(side.routes)]
    if attempts and (attempts.identical or not is_noise):
        lines.append(attempts_change_line(attempts))
    if (not attempts or side.difficulty == Difficulty.SAME) and (side.difference.identical or not is_noise):
        lines.append(searches_line(side.difference))
    return headline, " ".join(filter(None, lines))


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
        elif side.was_saved and side.was_played:
            lines.append(f"{letter} was saved without the attempts that are compared, so they were played now.")
        theirs, ours = asdict(side.settings), asdict(first.settings)
        if others := [f"{name} {value} (A has {ours[name]})" for name, value in theirs.items() if value != ours[name]]:
            searchy = side.settings.style != first.settings.style or side.settings.samples != first.settings.samples
            lines.append(
                f"{letter} has {', '.join(others)}" + ", which may itself change the ways found" * searchy + "."
            )
        if side.level.size != first.level.size:
            sizes = "{:g} × {:g} m and A is {:g} × {:g} m".format(*side.level.size, *first.level.size)
            lines.append(f"{letter} is {sizes}, so there is no map of their difference.")
        elif not side.searched.measures.playthroughs:
            lines.append(f"No search of {letter} reached the goal, so it has no ways to compare.")
    return lines

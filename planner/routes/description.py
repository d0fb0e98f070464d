"""A route's steps in words."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from stealthlab.planner.routes.landmarks import ACTIONS, Kind, Landmark
from stealthlab.planner.routes.steps import Steps

MOST_TOLD = 14  # steps
PHRASES = {
    Kind.DOORWAY: "through the doorway at {}",
    Kind.DOOR: "through {}",
    Kind.SIDE: "{}",
    Kind.PASSAGE: "by {}",
    Kind.ITEM: "take {}",
    Kind.SWITCH: "use {}",
    Kind.PACK: "take the health pack at {}",
}


def descriptions_of(marks: Sequence[Landmark], routes: Sequence[Steps]) -> list[str]:
    """Of a long route, its actions and the steps that fewest of the others share are told, and the rest are "…"."""
    takers, texts = Counter(step for route in routes for step in set(route)), []
    for route in routes:
        ranks = [(marks[step // 2].kind not in ACTIONS, takers[step], at) for at, step in enumerate(route)]
        told = {at for *_, at in sorted(ranks)[:MOST_TOLD]}
        steps = [marks[step // 2] if at in told else None for at, step in enumerate(route)]
        phrases = [_phrase([mark for mark in alike if mark]) for _, alike in groupby(steps, _sort_of)]
        text = "; ".join(phrases) or "straight to the goal"
        texts.append(text[0].upper() + text[1:] + "." * (text[-1] != "…"))
    return texts


def _sort_of(mark: Landmark | None) -> object:
    """Neighbours of one sort share a phrase."""
    if not mark or mark.kind in ACTIONS:
        return mark and ACTIONS
    if mark.kind == Kind.SIDE and len(mark.obstacles) == 1:
        return mark.name.partition(" at ")[0]
    return Kind.DOORWAY if mark.kind == Kind.DOORWAY else mark


def _phrase(marks: Sequence[Landmark]) -> str:
    phrases = [PHRASES[mark.kind].format(mark.name) for mark in marks]
    if len(marks) < 2 or marks[0].kind not in (Kind.DOORWAY, Kind.SIDE):
        return " and ".join(phrases) or "…"
    *places, last = (phrase.partition(" at ")[2] for phrase in phrases)
    return f"{phrases[0].partition(' at ')[0]}s at {', '.join(places)} and {last}"

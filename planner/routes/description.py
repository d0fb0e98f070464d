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
        phrases = []
        for kind, alike in groupby(steps, lambda mark: mark and (Kind.ITEM if mark.kind in ACTIONS else mark.kind)):
            group = [mark for mark in alike if mark]
            names = [mark.name for mark in group]
            if not kind:
                phrases.append("…")
            elif kind == Kind.DOORWAY and len(names) > 1:
                phrases.append(f"through the doorways at {', '.join(names[:-1])} and {names[-1]}")
            elif kind == Kind.ITEM:
                phrases.append(" and ".join(PHRASES[mark.kind].format(mark.name) for mark in group))
            else:
                phrases += map(PHRASES[kind].format, names)
        text = "; ".join(phrases) or "straight to the goal"
        texts.append(text[0].upper() + text[1:] + "." * (text[-1] != "…"))
    return texts

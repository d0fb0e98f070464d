"""Which routes a level gains and loses against another, and which are taken more or less.

The playthroughs of both are read by the landmarks of the level that has the route. So a new wall that no playthrough
goes round does not make every route a new one.
"""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.shapes import regions_of
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.planner.players.attempts import outcomes_of
from stealthlab.planner.results.summary import Summary, rounded
from stealthlab.planner.routes.attempts import attempt_weights
from stealthlab.planner.routes.description import descriptions_of
from stealthlab.planner.routes.landmarks import Landmark, landmarks_of
from stealthlab.planner.routes.routes import MOST_ROUTES
from stealthlab.planner.routes.steps import Steps, steps_of
from stealthlab.planner.studies.difference import RISK
from stealthlab.planner.studies.noise import Change, change_of_mean

FIGURES = ("searches", "never_seen", "attempts")


class Fate(StrEnum):
    LOST = "lost"
    GAINED = "gained"
    CHANGED = "changed"
    SAME = "same"


class Taken(NamedTuple):
    level: Level
    searches: Playthroughs
    attempts: Playthroughs | None


class RouteChange(NamedTuple):
    description: str
    fate: Fate
    # The shares of the playthroughs that take it, of those that are never seen, and of the attempts that take it.
    figures: dict[str, Change]


def route_changes(before: Taken, after: Taken, among: int) -> list[RouteChange]:
    """The first's commonest routes, then those that are new. `among` is how many such lists a study makes."""
    if not (len(before.searches) or len(after.searches)):
        return []
    risk, changes = RISK / (among * 2 * MOST_ROUTES * len(FIGURES)), []
    for own in (before, after):
        marks = landmarks_of(own.level, regions_of(own.level).floor)
        old, new = (steps_of(marks, side.level, side.searches) for side in (before, after))
        known = set() if own is before else set(old)
        commonest = Counter(old if own is before else new).most_common()
        routes = [route for route, _ in commonest if route not in known][:MOST_ROUTES]
        if not routes:
            continue
        first, second = _figures(marks, routes, before, old), _figures(marks, routes, after, new)
        for index, text in enumerate(descriptions_of(marks, routes)):
            figures = {name: change_of_mean(first[name][index], second[name][index], risk) for name in FIGURES}
            if (fate := _fate(figures)) == Fate.GAINED or own is before:
                changes.append(RouteChange(text, fate, figures))
    return changes


def _figures(marks: Sequence[Landmark], routes: list[Steps], side: Taken, found: list[Steps]) -> dict[str, Array]:
    """Each is (routes, searches or attempts), with NaN for those that do not count."""
    takes = np.array([[steps == route for steps in found] for route in routes], bool)
    numbers = side.searches.headers["search"]
    shares, unseen = np.full((2, len(routes), numbers.max(initial=0) + 1), np.nan)
    shares[:, numbers], unseen[:, numbers] = takes, np.where(takes, side.searches.unseen, np.nan)
    weights = np.full((len(routes), 1), np.nan)
    # Where nobody gets through, nothing says which route a failure was on.
    if side.attempts and (found or outcomes_of(side.attempts)["finished"].any()):
        played = steps_of(marks, side.level, side.attempts)
        weights = attempt_weights(routes, played, outcomes_of(side.attempts)["finished"], found)
    return dict(zip(FIGURES, (shares, unseen, weights), strict=True))


def _fate(figures: dict[str, Change]) -> Fate:
    """A route so rare that luck could hide it is not called lost or gained, nor one that attempts still take."""
    share, attempts = figures["searches"], figures["attempts"]
    if share.beyond_noise or None in (share.before, share.after):
        if not (share.after or attempts.after):
            return Fate.LOST
        if not share.before and not (attempts.before and share.before is not None):
            return Fate.GAINED
    return Fate.CHANGED if any(change.beyond_noise for change in figures.values()) else Fate.SAME


def summarize_route_change(route: RouteChange) -> Summary:
    figures = {
        name: {
            "before": change.before and rounded(change.before),
            "after": change.after and rounded(change.after),
            "beyond_noise": change.beyond_noise,
        }
        for name, change in route.figures.items()
    }
    return {"description": route.description, "change": route.fate, **figures}

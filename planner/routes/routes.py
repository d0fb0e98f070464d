"""Routes: the playthroughs that take the same doorways, passages and actions, in the same order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from string import ascii_uppercase

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.play.playthrough import Playthrough, Playthroughs
from stealthlab.engine.rules.events import Event
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, proportion, rounded, spread_of
from stealthlab.planner.routes.attempts import attempt_weights
from stealthlab.planner.routes.description import descriptions_of
from stealthlab.planner.routes.landmarks import ACTIONS, Kind, Landmark, landmarks_of
from stealthlab.planner.routes.slack import slacks_of
from stealthlab.planner.routes.steps import Steps, along_walks, steps_of
from stealthlab.planner.routes.ways import Ways, ways_of

MOST_ROUTES = 8  # as many as can be told apart in a picture
MOST_BYPASSES = 2  # of those, that are listed however rare
LEAST_SHARE = 0.01  # of the searches or of the attempts, below which a route needs a landmark of its own
COMMON = 0.05  # likewise, above which a route is listed before any that has a landmark of its own
QUIET_RISK = 0.25  # s: a playthrough that is clean and risks no more keeps clear of the enemies
LEAST_QUIET = 3  # playthroughs, since fewer may be luck
TIME_LEEWAY = 1.1  # times the quickest, which still counts as no cost
TYPICAL_AMONG = 200  # playthroughs
STATIONS = np.linspace(0, 1, 24)  # shares of the way along a path, at which paths are compared
STRAY_WEIGHT = 4  # straying by a quarter of the path's length is as untypical as taking twice the time


@dataclass(frozen=True, eq=False)
class Route:
    name: str  # a letter, by share
    description: str
    steps: Steps
    members: Array  # indices of its playthroughs
    attempts: Array  # how much of each attempt counts for it, from 0 to 1
    typical: Playthrough
    ways: int  # round pillars and other obstacles, that its playthroughs take
    free_bypass: bool  # one of those keeps clear of every enemy at no cost in time


@dataclass(frozen=True, eq=False)
class Routes:
    analysis: Analysis
    routes: tuple[Route, ...]  # those that are listed, the most taken first
    count: int  # listed or not, but without the strays
    landmarks: tuple[Landmark, ...]
    chokepoints: tuple[Landmark, ...]  # the doorways and passages that every playthrough takes
    ways: Ways | None  # None with no playthrough

    @property
    def variety(self) -> float | None:
        """The effective number of ways. It is at most the number of playthroughs."""
        return self.ways.variety if self.ways else None

    @cached_property
    def slacks(self) -> list[float | None]:
        """A lower bound for each route, in seconds. It takes searches of its own."""
        return slacks_of(self.analysis, self.landmarks, [route.steps for route in self.routes])


def routes_of(analysis: Analysis) -> Routes:
    runs, level, attempts = analysis.batch.playthroughs, analysis.level, analysis.attempts
    if not len(runs):
        return Routes(analysis, (), 0, (), (), None)
    marks = landmarks_of(level, analysis.occupancy.regions.floor)
    found = steps_of(marks, level, runs)
    numbers = {steps: number for number, (steps, _) in enumerate(Counter(found).most_common())}
    every, taken = list(numbers), np.array([numbers[steps] for steps in found])
    ways = ways_of(analysis.occupancy, runs, taken)
    free = _free_bypasses(analysis, ways, taken)

    played = steps_of(marks, level, attempts.playthroughs) if attempts else []
    finished = attempts.outcomes["finished"] if attempts else np.empty(0, bool)
    won = Counter(steps for steps, did in zip(played, finished, strict=True) if did)
    shares = np.maximum(np.bincount(taken) / len(runs), np.array([won[steps] for steps in every]) / max(len(played), 1))
    bypasses = np.unique(taken[free])[:MOST_BYPASSES].tolist()
    listed = _listed(every, shares, counted := _counted(every, shares, bypasses), bypasses)
    steps = [every[number] for number in listed]
    weights, descriptions, routes = attempt_weights(steps, played, finished, found), descriptions_of(marks, steps), []
    for index, number in enumerate(listed):
        members = np.flatnonzero(taken == number)
        quiet = members[free[members]]
        typical = _typical(runs, analysis.risks, members, (quiet if len(quiet) else members)[:TYPICAL_AMONG])
        about = ascii_uppercase[index], descriptions[index], steps[index], members, weights[index], typical
        routes.append(Route(*about, len(np.unique(ways.taken[members])), bool(len(quiet))))
    # An attempt that gets round a doorway shows it to be no chokepoint, unless it is seen where no search was.
    alike = attempts.outcomes["unseen"] if attempts and runs.unseen.all() else finished
    chokepoints = _chokepoints(marks, [*every, *compress(played, alike)])
    return Routes(analysis, tuple(routes), len(counted), marks, chokepoints, ways)


def _counted(every: Sequence[Steps], shares: Array, bypasses: list[int]) -> list[int]:
    """Without the strays: the rare ones that only put the landmarks of commoner ones together in another way."""
    counted, known = list[int](), set[int]()
    for number in np.argsort(-shares, kind="stable").tolist():
        marks = {step // 2 for step in every[number]}
        if not counted or shares[number] >= LEAST_SHARE or number in bypasses or not marks <= known:
            counted.append(number)
            known |= marks
    return counted


def _listed(every: Sequence[Steps], shares: Array, counted: list[int], bypasses: list[int]) -> list[int]:
    """The bypasses and the common routes, then those through a doorway of their own, then the rest."""
    chosen, left = [*bypasses], {number: {step // 2 for step in every[number]} for number in counted}
    shown = set[int]().union(*map(left.pop, bypasses))
    while left and len(chosen) < MOST_ROUTES:
        chosen.append(max(left, key=lambda one: (max(shares[one], COMMON), not left[one] <= shown, shares[one])))
        shown |= left.pop(chosen[-1])
    return sorted(chosen)


def _chokepoints(marks: Sequence[Landmark], every: Sequence[Steps]) -> tuple[Landmark, ...]:
    """In the order of the first route."""
    common = set.intersection(*({step // 2 for step in steps} for steps in every))
    ordered = (marks[index] for index in dict.fromkeys(step // 2 for step in every[0]) if index in common)
    return tuple(mark for mark in ordered if mark.kind not in (*ACTIONS, Kind.SIDE))


def _free_bypasses(analysis: Analysis, ways: Ways, routes: Array) -> Array:
    """Which playthroughs are quiet, on a way where most are, and where the quickest of those loses no time."""
    runs, level, walk = analysis.batch.playthroughs, analysis.level, analysis.occupancy.walks.shortest
    times, quiet = runs.durations, runs.clean & (analysis.risks <= QUIET_RISK)
    # If nobody fought, the quickest playthrough may itself be a detour.
    to_beat = times.min() if not runs.unseen.all() or walk is None else walk / level.player.speed
    in_time = quiet & (times <= to_beat * TIME_LEEWAY + level.grid.tick)
    counts = np.bincount(ways.taken, quiet)
    is_free = (2 * counts > ways.counts) & (np.bincount(ways.taken, in_time) > 0) & bool(level.enemies)
    enough = counts[ways.taken] >= np.minimum(LEAST_QUIET, np.bincount(routes)[routes])
    return np.asarray(quiet & enough & is_free[ways.taken])


def _typical(runs: Playthroughs, risks: Array, members: Array, candidates: Array) -> Playthrough:
    """The candidate nearest to their median path, and to the route's median time and risk."""
    paths = np.array([along_walks(runs[index], STATIONS) for index in candidates])
    usual = np.median(paths, axis=0)
    span = np.hypot(*np.diff(usual, axis=0).T).sum()
    oddness = STRAY_WEIGHT * np.linalg.norm(paths - usual, axis=2).mean(axis=1) / (span + 1)
    for values in (runs.durations, risks):
        median = np.median(values[members])
        oddness += np.abs(values[candidates] - median) / (median + 1)
    return runs[candidates[oddness.round(4).argmin()]]


def summarize_routes(found: Routes) -> Summary:
    analysis, ways = found.analysis, found.ways
    successes, listed = len(analysis.batch.playthroughs), sum(len(route.members) for route in found.routes)
    elsewhere = rounded(1 - sum(route.attempts.mean() for route in found.routes)) if analysis.attempts else None
    return {
        "format": RESULTS_FORMAT,
        "level": analysis.level.name,
        "unplayed": director_keys(analysis.level),
        "style": analysis.settings.style,
        "seed": analysis.settings.seed,
        "searches": len(analysis.batch.searches),
        "successes": successes,
        "ways": len(ways.counts) if ways else 0,
        "variety": rounded(ways.variety) if ways else None,
        "obstacles_apart": rounded(ways.obstacles_apart) if ways else None,
        "route_count": found.count,
        "chokepoints": [*map(_summarize_landmark, found.chokepoints)],
        "routes": [_summarize_route(found, *pair) for pair in zip(found.routes, found.slacks, strict=True)],
        "others": {**proportion(successes - listed, successes), "attempts": elsewhere and abs(elsewhere)},
    }


def _summarize_landmark(mark: Landmark) -> Summary:
    return {"kind": mark.kind, "name": mark.name, "at": [*map(rounded, mark.at)]}


def _summarize_attempts(analysis: Analysis, weights: Array) -> Summary | None:
    if not analysis.attempts:
        return None
    count, outcomes = weights.sum(), analysis.attempts.outcomes
    ends = {name: rounded(weights[did].sum() / count) if count else None for name, did in outcomes.items()}
    return {"count": rounded(count), "share": rounded(weights.mean()), **ends}


def _optional_items(found: Routes, route: Route) -> list[Summary]:
    uses, owners = found.analysis.batch.playthroughs.of(Event.USE)
    on_it, needed = np.isin(owners, route.members), {mark.name for mark in found.landmarks}
    return [
        {"item": item.name, "share": rounded(takers / len(route.members))}
        for index, item in enumerate(found.analysis.level.items)
        if item.name not in needed and (takers := len(np.unique(owners[on_it & (uses["subject"] == index)])))
    ]


def _summarize_route(found: Routes, route: Route, slack: float | None) -> Summary:
    analysis = found.analysis
    runs, names, size = analysis.batch.playthroughs, analysis.level.enemy_names, len(route.members)

    def enemies(kind: Event) -> list[Summary]:
        events, owners = runs.of(kind)
        counts = np.bincount(events["subject"][np.isin(owners, route.members)], minlength=len(names))
        commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        return [{"enemy": names[enemy], "share": rounded(counts[enemy] / size)} for enemy in commonest]

    def share(values: Array) -> Summary:
        return proportion(int(np.count_nonzero(values[route.members])), size)

    verbs = {
        "clean": share(runs.clean),
        "stones": share(runs.totals(Event.THROW)),
        "takedowns": enemies(Event.TAKEDOWN),
    }
    return {
        "name": route.name,
        "description": route.description,
        "steps": [_summarize_landmark(found.landmarks[step // 2]) for step in route.steps],
        "optional": _optional_items(found, route),
        **proportion(size, len(runs)),
        "attempts": _summarize_attempts(analysis, route.attempts),
        "least_slack": slack and rounded(slack),
        "ways": route.ways,
        "free_bypass": route.free_bypass,
        "time": spread_of(runs.durations[route.members]),
        "risk": spread_of(analysis.risks[route.members]),
        "never_seen": share(runs.unseen),
        "fights": enemies(Event.FIGHT),
        "verbs": verbs if analysis.level.has_verbs else None,
        "typical": route.typical.search,
    }

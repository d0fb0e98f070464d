"""Routes: a few groups of playthroughs that go the same way, or nearly."""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.play.playthrough import Playthrough, Playthroughs
from stealthlab.engine.rules.events import Event
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, proportion, rounded, spread_of
from stealthlab.planner.routes.ways import Ways, ways_of

MOST_ROUTES = 8  # as many as can be told apart in a picture
MOST_BYPASSES = 2  # of those, when ways must be merged
CHOOSE_AMONG = 1000  # the commonest ways, of which some become the middles of routes
QUIET_RISK = 0.25  # s: a playthrough that is never seen and risks no more keeps clear of the enemies
TIME_LEEWAY = 1.1  # times the quickest, which still counts as no cost
TYPICAL_AMONG = 200  # playthroughs
STATIONS = np.linspace(0, 1, 24)  # shares of the way along a path, at which paths are compared
STRAY_WEIGHT = 4  # straying by a quarter of the path's length is as untypical as taking twice the time


@dataclass(frozen=True, eq=False)
class Route:
    name: str  # a letter, by share
    members: Array  # indices of its playthroughs
    typical: Playthrough
    ways: int  # that were merged into it
    free_bypass: bool  # it keeps clear of every enemy at no cost in time


@dataclass(frozen=True, eq=False)
class Routes:
    analysis: Analysis
    routes: tuple[Route, ...]  # the most taken first
    ways: Ways | None  # None with no playthrough

    @property
    def variety(self) -> float | None:
        """The effective number of ways, before any are merged. It is at most the number of playthroughs."""
        return self.ways.variety if self.ways else None


def routes_of(analysis: Analysis) -> Routes:
    runs = analysis.batch.playthroughs
    if not len(runs):
        return Routes(analysis, (), None)
    ways = ways_of(analysis.occupancy, runs)
    quiet = runs.unseen & (analysis.risks <= QUIET_RISK)
    free = _free_bypasses(analysis, ways, quiet)
    # Bypasses are merged only with each other, or a common route nearby would hide them.
    bypasses, others = np.flatnonzero(free), np.flatnonzero(~free)
    room = min(len(bypasses), max(MOST_BYPASSES, MOST_ROUTES - len(others)))
    middle_of = np.empty(len(free), int)
    middle_of[bypasses], middle_of[others] = _merged(ways, bypasses, room), _merged(ways, others, MOST_ROUTES - room)

    middles, counts = np.unique(middle_of[ways.taken], return_counts=True)
    routes = []
    for name, middle in zip(ascii_uppercase, middles[np.argsort(-counts, kind="stable")], strict=False):
        members = np.flatnonzero(middle_of[ways.taken] == middle)
        candidates = np.flatnonzero((ways.taken == middle) & (quiet | ~free[middle]))
        typical = _typical(runs, analysis.risks, members, candidates[:TYPICAL_AMONG])
        routes.append(Route(name, members, typical, int((middle_of == middle).sum()), bool(free[middle])))
    return Routes(analysis, tuple(routes), ways)


def _free_bypasses(analysis: Analysis, ways: Ways, quiet: Array) -> Array:
    """For each way, whether most of its playthroughs are quiet, and the quickest of those loses no time."""
    runs, level, walk = analysis.batch.playthroughs, analysis.level, analysis.occupancy.walks.shortest
    times = runs.durations
    # If nobody fought, the quickest playthrough may itself be a detour.
    to_beat = times.min() if not runs.unseen.all() or walk is None else walk / level.player.speed
    in_time = quiet & (times <= to_beat * TIME_LEEWAY + level.grid.tick)
    mostly_quiet = 2 * np.bincount(ways.taken, quiet) > ways.counts
    return mostly_quiet & (np.bincount(ways.taken, in_time) > 0) & bool(level.enemies)


def _merged(ways: Ways, chosen: Array, most: int) -> Array:
    """For each of the chosen ways, the way in the middle of its group.

    Two ways are as far apart as the girths of the obstacles between them. Middles are added one by one, each where it
    brings the playthroughs nearest to one.
    """
    if len(chosen) <= most:
        return chosen
    girths = np.rint(ways.girths * 10)  # whole numbers add up alike in any order, so ties break alike on any machine

    def apart(some: Array, others: Array) -> Array:
        a, b = ways.sides[some], ways.sides[others]
        return np.asarray(a @ (~b * girths).T + ~a @ (b * girths).T)

    common = chosen[:CHOOSE_AMONG]
    distances, nearest, middles = apart(common, common), np.full(len(common), np.inf), []
    for _ in range(most):
        best = (np.minimum(distances, nearest) @ ways.counts[common]).argmin()
        nearest = np.minimum(nearest, distances[best])
        middles.append(common[best])
    blocks = np.split(chosen, range(CHOOSE_AMONG, len(chosen), CHOOSE_AMONG))
    return np.take(middles, np.concatenate([apart(block, np.array(middles)).argmin(axis=1) for block in blocks]))


def _typical(runs: Playthroughs, risks: Array, members: Array, candidates: Array) -> Playthrough:
    """The candidate nearest to their median path, and to the route's median time and risk."""
    paths = np.array([runs[index].along(STATIONS) for index in candidates])
    usual = np.median(paths, axis=0)
    span = np.hypot(*np.diff(usual, axis=0).T).sum()
    oddness = STRAY_WEIGHT * np.linalg.norm(paths - usual, axis=2).mean(axis=1) / (span + 1)
    for values in (runs.durations, risks):
        median = np.median(values[members])
        oddness += np.abs(values[candidates] - median) / (median + 1)
    return runs[candidates[oddness.round(4).argmin()]]


def summarize_routes(found: Routes) -> Summary:
    analysis, ways = found.analysis, found.ways
    return {
        "format": RESULTS_FORMAT,
        "level": analysis.level.name,
        "unplayed": director_keys(analysis.level),
        "style": analysis.settings.style,
        "seed": analysis.settings.seed,
        "searches": len(analysis.batch.searches),
        "successes": len(analysis.batch.playthroughs),
        "ways": len(ways.counts) if ways else 0,
        "variety": rounded(ways.variety) if ways else None,
        "obstacles_apart": rounded(ways.obstacles_apart) if ways else None,
        "routes": [_summarize_route(analysis, route) for route in found.routes],
    }


def _summarize_route(analysis: Analysis, route: Route) -> Summary:
    runs, names, size = analysis.batch.playthroughs, analysis.level.enemy_names, len(route.members)
    fights, owners = runs.of(Event.FIGHT)
    fought = np.bincount(fights["subject"][np.isin(owners, route.members)], minlength=len(names))
    most_fought = np.argsort(-fought, kind="stable")[: np.count_nonzero(fought)]
    return {
        "name": route.name,
        **proportion(size, len(runs)),
        "ways": route.ways,
        "free_bypass": route.free_bypass,
        "time": spread_of(runs.durations[route.members]),
        "risk": spread_of(analysis.risks[route.members]),
        "never_seen": proportion(int(runs.unseen[route.members].sum()), size),
        "fights": [{"enemy": names[enemy], "share": rounded(fought[enemy] / size)} for enemy in most_fought],
        "typical": route.typical.search,
    }

"""Routes as routes.json holds them."""

import numpy as np

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, proportion, rounded, spread_of
from stealthlab.planner.routes.routes import Route, Routes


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
    fought = np.bincount(runs.bouts["enemy"][np.isin(runs.owners("bouts"), route.members)], minlength=len(names))
    most_fought = np.argsort(-fought, kind="stable")[: np.count_nonzero(fought)]
    return {
        "name": route.name,
        **proportion(size, len(runs)),
        "ways": route.ways,
        "free_bypass": route.free_bypass,
        "time": spread_of(runs.durations[route.members]),
        "risk": spread_of(analysis.risks[route.members]),
        "never_seen": proportion(int((runs.headers["bouts"][route.members] == 0).sum()), size),
        "fights": [{"enemy": names[enemy], "share": rounded(fought[enemy] / size)} for enemy in most_fought],
        "typical": route.typical.search,
    }

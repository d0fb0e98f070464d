"""Proofs, levels of real size, and the variety of routes."""

import json
import time
from functools import partial
from unittest.mock import patch

from stealthlab.planner.proof.prove import prove
from stealthlab.planner.routes.routes import routes_of
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from stealthlab.planner.styles import STYLES
from tests.benchmarks.levels import LARGE_LEVELS, MAPS
from tests.benchmarks.targets.measuring import Row, best_of, level_named, run_analyze, seconds_of

ROUNDS = 7
MISSIONS = "bank", "manor"
VARIETY_LEVELS = "museum", "harbour", "boss-near-pack", "cargo-dock", *MAPS, *LARGE_LEVELS
VARIETY_SEARCHES, FEW_SEARCHES = 200, 20


def proofs():
    """`prove` on alcove against `analyze` with 1,500 ghost searches, each with its grid, on all cores."""
    level = level_named("alcove")
    works = [partial(prove, level, with_slack=with_slack) for with_slack in (True, False)]
    works.append(partial(analyze, level, Settings(style="ghost", attempts=0)))
    whole, verdict, searches = best_of(ROUNDS, *(partial(seconds_of, work) for work in works))
    for label, seconds in (("with the slack", whole), ("without the slack", verdict)):
        yield Row(label, seconds / searches, most=1, note=f"{1000 * seconds:.1f} ms against {1000 * searches:.1f} ms")


def mission_proofs():
    """`prove` on each bundled mission against `museum`, in CPU time."""
    works = (partial(prove, level_named(name)) for name in ("museum", *MISSIONS))
    museum, *others = best_of(3, *(partial(seconds_of, work, time.process_time) for work in works))
    for name, seconds in zip(MISSIONS, others, strict=True):
        yield Row(name, seconds / museum, most=5, note=f"{seconds:.2f} s against {museum:.2f} s")


def real_size():
    """`analyze` at its default settings, as a whole process. Maps go from their longest scenario."""
    for name in (*LARGE_LEVELS, *MAPS):
        process = run_analyze(name, "--json")
        summary = json.loads(process.printed)
        parts = ", ".join(f"{part} {seconds:.2f} s" for part, seconds in summary["seconds"].items())
        yield Row(f"{name}: searches that succeed", 100 * summary["successes"] / summary["searches"], "%", least=95)
        yield Row(f"{name}: peak memory", process.megabytes / 1000, "GB", most=2)
        yield Row(f"{name}: time", process.seconds, "s", note=parts)


def variety():
    """The effective number of ways in 200 `explorer` searches, with the guide and without."""
    unguided = STYLES["explorer"].tuned(guide_after=-1)
    for name in VARIETY_LEVELS:
        level = level_named(name)
        after = analyze(level, Settings(VARIETY_SEARCHES, attempts=0))
        with patch.dict(STYLES, explorer=unguided):
            before = analyze(level, Settings(FEW_SEARCHES, attempts=0))
            if len(before.batch.playthroughs):  # searches that all fail are slow, and more would show nothing
                before = analyze(level, Settings(VARIETY_SEARCHES, attempts=0))
        yield Row(name, routes_of(after).variety or 0, "", note=f"{_solved(after)}; without, {_variety_in(before)}")


def _solved(analysis):
    return f"{len(analysis.batch.playthroughs)} of {analysis.settings.searches} succeed"


def _variety_in(analysis):
    variety = routes_of(analysis).variety
    return f"{variety:.2f}, and {_solved(analysis)}" if variety else _solved(analysis)

"""Each route's own slack: the most that any of its unseen playthroughs leaves, and so a lower bound."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from stealthlab.engine.jit.kernels import CORES
from stealthlab.engine.play.playthrough import Outcome, Playthrough, Playthroughs
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.course import course_of
from stealthlab.planner.proof.prover import Prover
from stealthlab.planner.proof.slack import slack_along
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.risk import risks_of
from stealthlab.planner.routes.landmarks import Landmark
from stealthlab.planner.routes.steps import Steps, steps_of
from stealthlab.planner.search.batch import Stop, run_batch
from stealthlab.planner.search.problem import problem_of
from stealthlab.planner.search.sampling import seeds_of
from stealthlab.planner.styles import STYLES

FIRST_GHOSTS, MOST_GHOSTS = 4, 400  # searches
GHOST_SAMPLES = 400_000  # for all of them, at the rate of the first few
MOST_TRIED = 12  # the least risky of a route's searches, of its attempts, and of its ghosts


def _slack(occupancy: Occupancy, run: Playthrough) -> float:
    """With no mission and no verbs, a playthrough can be moved to whatever time suits it best."""
    if occupancy.level.has_mechanics:
        return slack_along(occupancy, run)
    return course_of(occupancy, run).at_its_roomiest().lag / 2 * occupancy.world.tick


def slacks_of(analysis: Analysis, marks: Sequence[Landmark], routes: Sequence[Steps]) -> list[float | None]:
    """Seconds, or None for a route that nothing took unseen."""
    occupancy, slacks = analysis.occupancy, dict[Steps, list[float]]((route, []) for route in routes)
    attempts = [analysis.attempts.playthroughs] if analysis.attempts else []
    for runs in (analysis.batch.playthroughs, *attempts, _ghosts(analysis)) if routes else ():
        rows = np.flatnonzero(runs.unseen & (runs.headers["outcome"] == Outcome.GOAL))
        if not len(rows):
            continue
        risks = analysis.risks if runs is analysis.batch.playthroughs else risks_of(occupancy, runs)
        taken, room = steps_of(marks, analysis.level, runs), dict.fromkeys(routes, MOST_TRIED)
        for row in rows[np.argsort(risks[rows].round(4), kind="stable")]:
            if room.get(taken[row]):
                room[taken[row]] -= 1
                slacks[taken[row]].append(_slack(occupancy, runs[row]))
    return [max(slacks[route], default=None) for route in routes]


def _ghosts(analysis: Analysis) -> Playthroughs:
    """Searches that are never seen. Fewer are made where they are dear, and no more if the first few all fail."""
    occupancy, settings, stop = analysis.occupancy, analysis.settings, Stop()
    if settings.style == "ghost":
        return Playthroughs.joined([])
    problem = problem_of(occupancy, STYLES["ghost"], Prover(occupancy, stop).inner_lattice)
    seeds = seeds_of(settings.seed, MOST_GHOSTS)
    with ThreadPoolExecutor(CORES) as executor:
        batches = [*run_batch(problem, seeds[:FIRST_GHOSTS], settings.samples, executor, CORES, stop)]
        if any(len(batch.playthroughs) for batch in batches):
            each = sum(int(batch.searches["samples"].sum()) for batch in batches) // FIRST_GHOSTS + 1
            batches += run_batch(
                problem, seeds[FIRST_GHOSTS : GHOST_SAMPLES // each], settings.samples, executor, CORES, stop
            )
    return Playthroughs.joined([batch.playthroughs for batch in batches])

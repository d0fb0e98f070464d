"""A small call of every kernel that Python calls, which compiles it or loads it from the cache.

A kernel that reads a level is compiled twice: for plain levels, and for those with mechanics. A new kernel that no
analysis, proof or run of the Director reaches needs one line, in `_load_other_kernels`. Imports are late, so that a
command loads only what it uses.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from stealthlab.engine.geometry.sliding import is_screened
from stealthlab.engine.level.model import Level
from stealthlab.planner.grid.occupancy import Occupancy, occupancy_of
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.run import analyze
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.settings import Settings

TINY_LEVEL = {"size": [3, 2], "player": {"start": [1, 1]}, "goal": {"at": [2, 1]}, "enemies": [{"at": [2, 1.5]}]}
MISSION = {"doors": [{"name": "door", "rect": [1.4, 0, 0.1, 3]}]}
VERBS = {"player": {"start": [1, 1], "takedown": 1, "stones": 1}}


def load_search_kernels(mechanics: bool) -> Analysis:
    """Call the kernels once, so that no timing includes loading them."""
    return _searched(Level.model_validate(TINY_LEVEL | (VERBS if mechanics else {})))


@cache
def load_all_kernels(mechanics: bool) -> None:
    """Those that draw too, so that no frame waits for one."""
    from stealthlab.planner.players.attempts import Players
    from stealthlab.planner.proof.missions.meters import join_sets, new_meters
    from stealthlab.planner.proof.prove import prove

    _load_other_kernels(analysis := load_search_kernels(mechanics))
    _load_other_kernels(_searched(analysis.level.model_copy(update={"enemies": ()})))
    for level in _halls(mechanics):
        for style in ("ghost", "hunter"):
            _searched(level, style)
        prove(level)
    Players(analysis.occupancy).play(1, 0.5)
    if mechanics:
        _load_other_kernels(_searched(_halls(mechanics)[0]))  # a mission's exposure is worked out on a plain level
        join_sets(new_meters(0, 0), 0, np.empty(0, np.uint64), 0, np.empty(0, np.uint64))


def load_all_but_search_kernels(mechanics: bool) -> None:
    """For a second process, while the first compiles the search."""
    from stealthlab.planner.players.attempts import Players
    from stealthlab.planner.proof.missions.prover import MissionProver
    from stealthlab.planner.proof.prove import proof_by
    from stealthlab.planner.proof.prover import Prover
    from stealthlab.planner.proof.verbs.scripts import STAGE, Replayer

    class FloodingProver(Prover):
        def searched(self, *_: Any, **__: Any) -> tuple[()]:
            return ()

    grids = [*map(_grid_of, _halls(mechanics))]
    Players(grids[0]).play(1, 0.5)
    if mechanics:
        mission = MissionProver(grids[0], Stop())
        mission.outer_flood(mission.outer_steps[0], mission.everyone)
        Replayer(grids[-1]).ticks_of(np.ones(1, STAGE))
    else:
        for occupancy in grids:
            proof_by(FloodingProver(occupancy, Stop()), with_slack=True)


def load_director_kernels() -> None:
    from stealthlab.engine.geometry.outline import cast_rays
    from stealthlab.engine.horde.simulation import Simulation
    from stealthlab.engine.nav.arena import arena_of

    simulation = Simulation(arena_of(Level.model_validate(TINY_LEVEL)), 0, 0, None, 0.0)
    simulation.step()
    simulation.director.blackboard.around.hiding_places(np.zeros(1, int), 0)
    cast_rays(simulation.arena.opaque, 1.0, 1.0, np.empty(0), 0.0, 1.0, np.empty((0, 2)))
    _load_drawing_kernels()


def _load_other_kernels(analysis: Analysis) -> None:
    """The analysis may have no enemies, or no playthroughs."""
    from stealthlab.engine.play.attempt import Attempt
    from stealthlab.engine.play.replay import moment_of
    from stealthlab.planner.results.heat import Heat, HeatMaps
    from stealthlab.planner.results.risk import risks_of
    from stealthlab.planner.routes.routes import routes_of
    from stealthlab.planner.search.trace import trace_search
    from stealthlab.sandbox.draw.cone_kernel import trace_cones

    occupancy, none = analysis.occupancy, np.zeros(0, int)
    for kind in Heat:
        HeatMaps(analysis).counts(kind)
    poses = np.empty(0, occupancy.world.poses.dtype)
    trace_cones(occupancy.world, (0.0, 0.0), np.empty(0, bool), False, none, poses, none, np.empty(0), np.empty((0, 2)))
    attempt = Attempt(occupancy.level, occupancy.game, occupancy.regions.floor)
    attempt.step(1, 0)
    attempt.in_reach()
    attempt.victim()
    attempt.landing((0.0, 0.0))
    moment_of(occupancy, 0.0, attempt.playthrough())
    risks_of(occupancy, attempt.playthrough().alone())
    is_screened(occupancy.floor.outline, 0.0, 0.0, 0.0, 0.0)
    routes_of(analysis)
    trace_search(occupancy, analysis.settings, 0).playthrough(0)
    _load_drawing_kernels()


def _load_drawing_kernels() -> None:
    from stealthlab.sandbox.draw.stroke_kernel import stroke

    stroke(np.empty((1, 1), np.uint32), np.empty((0, 4)), np.empty(0, np.uint32), 1.0)


def _searched(level: Level, style: str = Settings.style) -> Analysis:
    return analyze(level, Settings(searches=1, samples=1, style=style, attempts=0), workers=1)


def _grid_of(level: Level) -> Occupancy:
    with ThreadPoolExecutor(1) as executor:
        return occupancy_of(level, executor)


def _halls(mechanics: bool) -> list[Level]:
    """One with an enemy to slip past, and one whose enemy closes the way for all time."""
    beat = {"at": [4, 3], "range": 2, "patrol": [{"wait": 2}, {"face": 270}, {"face": 0}]}
    hall = TINY_LEVEL | {"size": [8, 3], "goal": {"at": [7, 1]}}
    halls = {"enemies": [beat], "grid": {"horizon": 8}}, {"enemies": [{"at": [4, 1.5], "fov": 360, "range": 2}]}
    extras: tuple[dict[str, Any], ...] = (MISSION, VERBS) if mechanics else ({},)
    levels = [hall | tables | extra for extra in extras for tables in halls]
    wary = [TINY_LEVEL | {"enemies": [{"at": [2, 1.5], "notice": 1}]}] if mechanics else []
    return [*map(Level.model_validate, levels + wary)]

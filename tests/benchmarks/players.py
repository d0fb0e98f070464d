"""How simulated players fare, with 1,000 attempts at each point: python -m tests.benchmarks.players [PART...]"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from stealthlab.assets import bundled_levels
from stealthlab.engine.geometry.outline import depths_in
from stealthlab.engine.importers.maps import load_level_or_map
from stealthlab.planner.grid.exposure import exposure
from stealthlab.planner.players.attempts import Players
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from tests import attempts, scenes
from tests.attempts import change, outcomes, played
from tests.stealth_levels import TWINS

COUNT = 1000
LEVELS = ("museum", "harbour", "garden")


def bundled(name):
    return attempts.scene_of(load_level_or_map(bundled_levels()[name]).level)


def climb(name, ladder, rungs, figures):
    found = [outcomes(played(rung, COUNT)) for rung in rungs]
    for figure in figures:
        rises = any(change(a[figure], b[figure]) > 0 for a, b in pairwise(found))
        shares = " ".join(f"{rung[figure].mean():4.0%}" for rung in found)
        same = not change(found[0][figure], found[-1][figure])
        print(f"{name:8} {ladder:7} {figure:9} {shares}{' RISES' * rises}{' ends alike' * same}", flush=True)


def ladders():
    for name in ("museum", "harbour", "cloister"):  # the garden's player can win no fight
        for ladder, rungs in attempts.ladders(bundled(name)).items():
            climb(name, ladder, rungs, ("finished", "unseen")[: 1 if ladder in ("attack", "health") else 2])


def verb_ladders():
    for name in ("museum", "harbour", "cloister"):
        for ladder, rungs in attempts.verb_ladders(bundled(name)).items():
            climb(name, ladder, rungs, ("unseen",))
    for name, scene in {"gaps": attempts.checkpoints(), "camp": bundled("camp")}.items():
        climb(name, "stones", attempts.verb_ladders(scene)["stones"], ("unseen",))


def verbs():
    """Unseen, at skills 0, 0.5 and 1, on levels that need a verb."""
    levels = {name: twins.possible for name, twins in TWINS.items()} | {
        name: bundled(name) for name in ("camp", "bank")
    }
    for name, scene in levels.items():
        shares = (played(scene, COUNT, skill).outcomes["unseen"].mean() for skill in (0, 0.5, 1))
        print(f"{name:12}", *(f"{share:4.0%}" for share in shares), flush=True)


def timing():
    for skill in (0.2, 0.5, 0.8, 1):
        found = (outcomes(played(attempts.gated_corridor(gap), COUNT, skill)) for gap in (4, 3, 2, 1.5, 1, 0.5, 0.2))
        print(f"skill {skill:<4}", *(f"{each['unseen'].mean():4.0%}" for each in found), flush=True)


def invariance():
    for name in LEVELS:
        scene = bundled(name)
        horizon, first = scenes.occupancy(scene).world.horizon, outcomes(played(scene, COUNT))
        for variant, other in {
            "mirrored": attempts.transformed(scene, turn=False),
            "turned": attempts.transformed(scene, turn=True),
            "half the cell": scene | {"grid": {"cell": scene.get("grid", {}).get("cell", 0.25) / 2}},
            "twice the horizon": scene | {"grid": scene.get("grid", {}) | {"horizon": 2 * horizon}},
        }.items():
            found = outcomes(played(other, COUNT))
            beyond = [figure for figure in found if change(first[figure], found[figure], len(found))]
            print(f"{name:8} {variant:18} unseen {first['unseen'].mean():.0%} → {found['unseen'].mean():.0%}", *beyond)


def waiting():
    for name in LEVELS:
        occupancy = scenes.occupancy(bundled(name))
        rows, cell = attempts.waits(Players(occupancy).play(COUNT, 0.5)), occupancy.level.grid.cell
        watched = exposure(occupancy, (0, np.inf))[tuple((rows[:, 1::-1] / cell).astype(int).T)] > 0
        sheltered = ~watched | (depths_in(occupancy.world.cover, rows[:, :2]) >= 0)
        print(f"{name:8} {np.average(sheltered, weights=rows[:, 2]):.0%} of the waiting is in cover or never watched")


def cost():
    level, rounds = scenes.level_file(bundled("museum")).level, []
    with ThreadPoolExecutor(1) as executor:
        for _ in range(4):
            began = time.process_time()
            occupancy = analyze(level, Settings(attempts=0), workers=1).occupancy
            searched = time.process_time()
            Players(occupancy).play(COUNT, 0.5, executor=executor)
            rounds.append((searched - began, time.process_time() - searched))
    searches, players = np.min(rounds, axis=0)
    print(
        f"museum: {COUNT:,} attempts {players:.2f} s, 1,500 searches {searches:.2f} s; {players / searches:.2f} times"
    )


if __name__ == "__main__":
    for part in (ladders, verb_ladders, verbs, timing, invariance, waiting, cost):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(part.__name__)
            part()

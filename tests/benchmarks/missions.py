"""What missions cost, and how many searches finish them: python -m tests.benchmarks.missions [PART...]"""

import random
import resource
import sys
import time
import tomllib

import numpy as np
import shapely

from stealthlab.engine.geometry.shapes import regions_of
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from tests import scenes
from tests.benchmarks.levels import path_of

KEYS, OPTIONAL_ITEMS = 8, 20


def scene_of(name):
    return tomllib.loads(path_of(name).read_text("utf-8"))


def timed(scene, settings):
    level, began = scenes.level_file(scene).level, time.process_time()
    analysis = analyze(level, settings)
    return analysis, time.process_time() - began


def bundled():
    for what, settings in (("the whole analysis", Settings()), ("the searches alone", Settings(attempts=0))):
        least = {}
        for name in ("museum", "bank", "manor", "camp") * 2:
            analysis, seconds = timed(scene_of(name), settings)
            least[name] = min(seconds, least.get(name, (seconds,))[0]), len(analysis.batch.playthroughs)
        for name, (seconds, found) in least.items():
            print(f"{name:7} {what}: {seconds:.2f} s, {seconds / least['museum'][0]:.1f} times; {found} succeed")


def with_chain(scene):
    """Eight lines of walls from top to bottom are closed but for one way through, with a door in each line."""
    floor, (width, height), draw = regions_of(scenes.level_file(scene).level).floor, scene["size"], random.Random(0)

    def place(region):
        left, top, right, bottom = (inner := region.buffer(-0.6)).bounds
        while not shapely.contains_xy(inner, *(at := (draw.uniform(left, right), draw.uniform(top, bottom)))):
            pass
        return at

    lines = [round(width * (index + 1) / (KEYS + 1), -1) for index in range(KEYS)]
    gaps = [gap for x in lines for gap in shapely.get_parts(floor & shapely.box(x - 0.05, 0, x + 0.05, height))]
    parts = shapely.get_parts(floor - shapely.union_all(gaps))
    first, last = (shapely.contains_xy(parts, *at).argmax() for at in (scene["player"]["start"], scene["goal"]["at"]))
    sides, ways = [set(np.flatnonzero(shapely.dwithin(parts, gap, 0.01)).tolist()) for gap in gaps], {first: []}
    for part in (queue := [first]):
        for gap, both in enumerate(sides):
            for other in both - ways.keys() if part in both else ():
                ways[other] = [*ways[part], (gap, part)]
                queue.append(other)
    locked = {}
    for gap, part in ways[last]:
        locked.setdefault(round(gaps[gap].bounds[0]), (gap, part))
    shapes = [{"polygon": gap.exterior.coords[:-1]} for gap in gaps]
    walls = [shape for gap, shape in enumerate(shapes) if gap not in dict(ways[last])]
    doors = [shapes[gap] | {"name": f"door {x}", "needs": [f"key {x}"], "time": 1} for x, (gap, _) in locked.items()]
    items = [{"name": f"key {x}", "kind": "key", "at": place(parts[part])} for x, (_, part) in locked.items()]
    in_reach = shapely.union_all([parts[part] for _, part in ways[last]])
    items += [{"name": f"loot {index}", "at": place(in_reach), "time": 1} for index in range(OPTIONAL_ITEMS)]
    return scene | {"walls": scene["walls"] + walls, "doors": doors, "items": items, "grid": {}}


def chain():
    analysis, seconds = timed(with_chain(scene_of("large-rooms")), Settings())
    found, peak = len(analysis.batch.playthroughs), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"large-rooms with a chain: {found} of {len(analysis.batch.searches)} in {seconds:.0f} s and {peak:.2f} GB")
    print({figure: f"{values.mean():.0%}" for figure, values in analysis.attempts.outcomes.items()})


if __name__ == "__main__":
    for part in (bundled, chain):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()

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
        for name in ("museum", "bank", "manor") * 2:
            analysis, seconds = timed(scene_of(name), settings)
            least[name] = min(seconds, least.get(name, (seconds,))[0]), len(analysis.batch.playthroughs)
        for name, (seconds, found) in least.items():
            print(f"{name:7} {what}: {seconds:.2f} s, {seconds / least['museum'][0]:.1f} times; {found} succeed")


def with_chain(scene):
    """Eight lines of walls from top to bottom are closed but for one door each, whose key lies before it."""
    floor, (width, height), draw = regions_of(scenes.level_file(scene).level).floor, scene["size"], random.Random(0)
    inner, lines, walls, doors, items = floor.buffer(-0.6), [0.0], list(scene["walls"]), [], []

    def place(left, right):
        while not shapely.contains_xy(inner, *(at := (draw.uniform(left, right), draw.uniform(0, height)))):
            pass
        return at

    for index in range(KEYS):
        tried = width * (index + 1) / (KEYS + 1) + np.arange(-8, 8, 0.1)
        x = float(min(tried, key=lambda x: (floor & shapely.LineString([(x, 0), (x, height)])).length))
        gaps = [gap.bounds for gap in shapely.get_parts(floor & shapely.LineString([(x, 0), (x, height)]))]
        draw.shuffle(gaps)
        door, *others = (scenes.rect(x - 0.05, top, 0.1, bottom - top) for _, top, _, bottom in gaps)
        walls += others
        doors.append(door | {"name": f"door {index}", "needs": [f"key {index}"], "time": 1})
        items.append({"name": f"key {index}", "kind": "key", "at": place(lines[-1] + 1, x - 1)})
        lines.append(x)
    items += [{"name": f"loot {index}", "at": place(0, width), "time": 1} for index in range(OPTIONAL_ITEMS)]
    grid = {key: value for key, value in scene.get("grid", {}).items() if key != "horizon"}
    return scene | {"walls": walls, "doors": doors, "items": items, "grid": grid}


def chain():
    analysis, seconds = timed(with_chain(scene_of("large-rooms")), Settings())
    found, peak = len(analysis.batch.playthroughs), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"large-rooms with a chain: {found} of {len(analysis.batch.searches)} in {seconds:.0f} s and {peak:.2f} GB")
    print({figure: f"{values.mean():.0%}" for figure, values in analysis.attempts.outcomes.items()})


if __name__ == "__main__":
    for part in (bundled, chain):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()

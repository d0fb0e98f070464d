"""How importing a 3D scene grows with its triangles: python -m tests.benchmarks.scenes [TRIANGLES...]

With STEALTHLAB_REFERENCE set, it also sets the floor that is found in a real scene beside that scene's navigation mesh.
"""

import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import shapely
import trimesh

from stealthlab.engine.geometry.shapes import merged
from stealthlab.engine.importers.maps import import_map
from stealthlab.engine.importers.options import ImportOptions
from tests import meshes

ROOM = 8  # m a side
ROOM_TRIANGLES = 5_000
ISLANDS = ((-4.37, 0.37, -0.1), (7.88, 0.57, 4.05), (6.17, 0.57, -4.37))  # a place on each, from the largest
PERSON = {"scale": 2, "scene": {"step": 0.85}}  # the navigation mesh climbs steps of 0.4 units
SAME_FLOOR = 0.6  # units of height. The navigation mesh floats about 0.3 over its floor.
SPACING = 0.05  # units between samples
MEASURE = """
import re, sys, time
from stealthlab.engine.importers.maps import import_map
import stealthlab.engine.importers.scenes.gltf, stealthlab.engine.importers.scenes.reader
begun = time.process_time()
level = import_map(sys.argv[1]).level
peak = int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1])  # getrusage would count the parent's
print(time.process_time() - begun, peak * 1024 / 1e6, *level.size)
"""


def building(triangles):
    """The meshes of roofed rooms, each with doorways, a counter and a round sculpture; and the start and the goal."""
    count = triangles // ROOM_TRIANGLES
    across = math.ceil(math.sqrt(count))
    shell = [meshes.box(0, 0, ROOM, ROOM, 0, -0.2), meshes.box(0, 0, ROOM, ROOM, 3.2, 3), meshes.box(1, 5, 2, 1, 1)]
    for begin, length, bottom in ((0, 3, 0), (3, 1.5, 2.1), (4.5, ROOM - 4.5, 0)):
        shell += [meshes.box(begin, 0, length, 0.2, 3, bottom), meshes.box(0, begin, 0.2, length, 3, bottom)]
    ball = trimesh.creation.icosphere(4, 1).triangles + np.array([6, 1, 6])
    room = np.concatenate([*shell, ball[np.argsort(ball[..., 1].max(1))]])[:ROOM_TRIANGLES]
    corners = [ROOM * np.array([number % across, 0, number // across]) for number in range(count)]
    return [room + corner for corner in corners], (2, 0, 2), (corners[-1] + (4, 0, 2)).tolist()


def written(folder, triangles, suffix):
    rooms, start, goal = building(triangles)
    if suffix == ".glb":
        return meshes.glb(folder, [*map(meshes.solid, rooms), meshes.node("Start", start), meshes.node("Goal", goal)])
    ends = {name: meshes.box(at[0], at[2], 0.2, 0.2, 1) for name, at in (("Start", start), ("Goal", goal))}
    return meshes.obj(folder, Building=np.concatenate(rooms), **ends)


def hills(folder, side=340, count=500):
    """Open ground of 500,000 triangles, about as large as is read in columns of 10 cm, where memory is at its most."""
    x, z = np.meshgrid(*[np.linspace(0, side, count + 1)] * 2, indexing="ij")
    grid = np.stack([x, 2 * np.sin(x / 7) * np.sin(z / 9), z], -1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    ends = meshes.node("Start", (2, 2, 2)), meshes.node("Goal", (side - 2, 2, side - 2))
    return meshes.glb(folder, [meshes.solid(np.stack([a, b, c, a, c, d], -2).reshape(-1, 3, 3)), *ends])


def _near(places, triangles):
    """Whether each place is on one of the triangles, or nearly so in height."""
    flat = shapely.polygons(triangles[..., ::2])
    place, triangle = shapely.STRtree(flat).query(shapely.points(places[:, ::2]), "intersects")
    found = np.zeros(len(places), bool)
    found[place[np.abs(_heights(places[place][:, ::2], triangles[triangle]) - places[place, 1]) < SAME_FLOOR]] = True
    return found


def _heights(places, triangles):
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return triangles[:, 0, 1] - ((places - triangles[:, 0, ::2]) * normals[:, ::2]).sum(1) / normals[:, 1]


def _grid(low, high, spacing):
    return np.mgrid[low[0] : high[0] : spacing, low[1] : high[1] : spacing].reshape(2, -1).T + spacing / 3


def overlap(folder, island):
    """The share of an island's navigation mesh that is floor, and of the room to stand that is on that mesh."""
    whole = trimesh.load_scene(folder / "level.nav.glb").to_mesh()
    whole.merge_vertices(merge_tex=True, merge_norm=True)
    parts = sorted(whole.split(only_watertight=False, repair=False), key=lambda part: -part.area)
    triangles, at = parts[island].triangles, ",".join(map(str, ISLANDS[island]))
    imported = import_map(folder / "level.glb", ImportOptions(start=at, goal=at, **PERSON))
    level, coordinates = imported.level, imported.coordinates

    flat = _grid(*parts[island].bounds[:, ::2], SPACING)
    place, triangle = shapely.STRtree(shapely.points(flat)).query(shapely.polygons(triangles[..., ::2]), "contains")[
        ::-1
    ]
    theirs = np.insert(flat[place], 1, _heights(flat[place], triangles[triangle]), axis=1)
    laid = coordinates.to_level(theirs)
    is_floor = ~shapely.intersects_xy(merged(level.walls), *laid.T)
    is_floor &= np.abs(coordinates.to_source(laid) - theirs).max(1) < SAME_FLOOR

    ours = _grid((0, 0), level.size, SPACING * PERSON["scale"])
    ours = coordinates.to_source(ours[shapely.contains_xy(meshes.standing_room(level), *ours.T)])
    return is_floor.mean(), _near(ours, triangles).mean()


def report(name, path):
    seconds, megabytes, width, depth = map(
        float, subprocess.check_output([sys.executable, "-c", MEASURE, path]).split()
    )
    print(f"{name}, {width:g} × {depth:g} m: {seconds:.1f} s, {megabytes:,.0f} MB")


def main():
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".glb", ".obj"):
            for triangles in map(int, sys.argv[1:] or (250_000, 500_000, 1_000_000)):
                report(f"{suffix}, {triangles:,} triangles", written(Path(folder), triangles, suffix))
        report("hills", hills(Path(folder)))
    if reference := os.environ.get("STEALTHLAB_REFERENCE"):
        for island in range(len(ISLANDS)):
            theirs, ours = overlap(Path(reference, "imports/meshes"), island)
            print(f"island {island + 1}: {theirs:.1%} of its mesh is floor; {ours:.1%} of the room to stand is on it")


if __name__ == "__main__":
    main()

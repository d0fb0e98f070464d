"""The navigation mesh: convex areas, and a graph for measuring walks over them.

The graph's nodes are the areas' corners and the middles of their shared sides. Any two nodes of one area are linked,
since the area is convex, so a walk over the graph is within a few per cent of the shortest.
"""

import math
from itertools import permutations
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array, columns, starts_of
from stealthlab.engine.geometry.segments import distance_squared, side
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.nav.areas import Corner, convex_areas, sides_of

AREA = columns(x="f8", y="f8", size="f8", first="i4", corners="i4", nodes="i4")  # its corners come first in `members`
NODE = columns(x="f8", y="f8")
LINK = columns(node="i4", length="f4")
NEAR = 1.0  # m off the mesh within which a point still finds its area


class Mesh(NamedTuple):
    areas: Array  # AREA
    members: Array  # each area's nodes, from its `first`
    nodes: Array  # NODE
    links: Array  # LINK, node after node
    link_starts: Array  # (nodes + 1,)
    node_areas: Array  # the areas at each node, node after node
    node_area_starts: Array  # (nodes + 1,)
    tile_areas: Array  # the areas in or near each tile, tile after tile
    tile_starts: Array  # (tiles + 1,)
    tile: float  # m
    tiles_across: int


def mesh_of(walkable: BaseGeometry, size: tuple[float, float], tile: float) -> tuple[Mesh, Array]:
    """The mesh, and (n, 2) each pair of areas that share a side."""
    rings = convex_areas(walkable, tile)
    owner = {pair: area for area, ring in enumerate(rings) for pair in sides_of(ring)}
    neighbours = [(area, owner[b, a]) for (a, b), area in owner.items() if a < b and (b, a) in owner]
    number: dict[Corner, int] = {}
    members = []
    for ring in rings:
        middles = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in sides_of(ring) if (b, a) in owner]
        members.append([number.setdefault(place, len(number)) for place in (*ring, *middles)])
    nodes, counts = np.array(list(number), NODE), [len(group) for group in members]
    flat = np.concatenate(members).astype(np.int32)

    polygons = np.array([shapely.Polygon(ring) for ring in rings])
    areas = np.empty(len(rings), AREA)
    areas["x"], areas["y"] = shapely.get_coordinates(shapely.centroid(polygons)).T
    areas["size"], areas["first"], areas["nodes"] = shapely.area(polygons), starts_of(counts)[:-1], counts
    areas["corners"] = [len(ring) for ring in rings]

    pairs = np.array([a * len(nodes) + b for group in members for a, b in permutations(group, 2)])
    begins, ends = np.divmod(np.unique(pairs), len(nodes))
    links = np.empty(len(ends), LINK)
    links["node"] = ends
    links["length"] = np.hypot(nodes["x"][begins] - nodes["x"][ends], nodes["y"][begins] - nodes["y"][ends])

    xs, ys = (np.arange(math.floor(extent / tile) + 1) * tile for extent in size)
    boxes = shapely.box(xs - NEAR, ys[:, None] - NEAR, xs + tile + NEAR, ys[:, None] + tile + NEAR).ravel()
    tiles, near = shapely.STRtree(polygons).query(boxes)
    mesh = Mesh(
        areas,
        flat,
        nodes,
        links,
        _grouped(begins, ends, len(nodes))[1],
        *_grouped(flat, np.repeat(np.arange(len(rings)), counts), len(nodes)),
        *_grouped(tiles, near, len(boxes)),
        tile,
        len(xs),
    )
    return mesh, np.array(neighbours, int).reshape(-1, 2)


def _grouped(keys: Array, values: Array, count: int) -> tuple[Array, Array]:
    return values[np.lexsort((values, keys))].astype(np.int32), starts_of(np.bincount(keys, minlength=count))


def corners_of(mesh: Mesh, area: int) -> Array:
    """(n, 2)"""
    first, count = mesh.areas["first"][area], mesh.areas["corners"][area]
    return mesh.nodes[mesh.members[first : first + count]].view(float).reshape(-1, 2)


@inlined
def _gap_to(mesh: Mesh, area: int, x: float, y: float) -> float:
    """The squared distance from a point to an area."""
    first, count, gap = mesh.areas[area].first, mesh.areas[area].corners, math.inf
    for i in range(count):
        a, b = mesh.nodes[mesh.members[first + i]], mesh.nodes[mesh.members[first + (i + 1 if i + 1 < count else 0)]]
        if side(a.x, a.y, b.x, b.y, x, y) < 0:
            gap = min(gap, distance_squared(a.x, a.y, b.x, b.y, x, y))
    return gap if gap < math.inf else 0.0


@kernel
def area_at(mesh: Mesh, x: float, y: float, last: int) -> int:
    """The area that holds a point, or the nearest. `last` is tried first, and kept if none is near; it may be -1."""
    if last >= 0 and _gap_to(mesh, last, x, y) == 0:
        return last
    tile = int(y / mesh.tile) * mesh.tiles_across + min(max(int(x / mesh.tile), 0), mesh.tiles_across - 1)
    tile = min(max(tile, 0), len(mesh.tile_starts) - 2)
    best, nearest = last, NEAR * NEAR
    for i in range(mesh.tile_starts[tile], mesh.tile_starts[tile + 1]):
        gap = _gap_to(mesh, mesh.tile_areas[i], x, y)
        if gap < nearest:
            best, nearest = mesh.tile_areas[i], gap
    return best

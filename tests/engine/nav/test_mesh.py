"""The mesh and its fields, against shapely and against exact shortest walks."""

import math

import numpy as np
import pytest
import shapely
from scipy.sparse import csgraph, csr_array

from stealthlab.engine.nav.fields import new_fields, spread
from stealthlab.engine.nav.mesh import corners_of
from tests import audit, scenes

SCENES = {f"building {seed}": scenes.building(seed) for seed in range(4)}
SCENES |= {f"clutter {seed}": scenes.random_level(seed) for seed in (0, 1, 3, 4)}


@pytest.fixture(scope="module", params=SCENES)
def arena(request):
    return scenes.arena(SCENES[request.param])


def polygons_of(arena):
    return np.array([shapely.Polygon(corners_of(arena.mesh, area)) for area in range(len(arena.mesh.areas))])


def floor_for(arena, share):
    """Where a disc of this share of the player's radius can get to."""
    rooms = shapely.get_parts(audit.Walls(arena.level).floor.buffer(-share * max(arena.level.player.radius, 0.02)))
    return min(rooms, key=shapely.Point(arena.level.player.start).distance)


def test_convex_areas_tile_the_walkable_floor(arena):
    polygons = polygons_of(arena)
    whole = shapely.union_all(polygons)
    assert shapely.area(shapely.convex_hull(polygons)) == pytest.approx(shapely.area(polygons), abs=1e-7)
    assert shapely.area(polygons).sum() == pytest.approx(whole.area)
    assert (floor_for(arena, 1.01) - whole).area < 1e-6
    assert (whole - floor_for(arena, 0.8)).area < 1e-6  # a body's share
    assert np.ptp(shapely.bounds(polygons).reshape(-1, 2, 2), axis=1).max() <= 3 + 1e-9


def test_neighbours_are_the_areas_that_share_a_side(arena):
    polygons = polygons_of(arena)
    a, b = shapely.STRtree(polygons).query(polygons, "intersects")
    share = (a < b) & (shapely.length(shapely.intersection(polygons[a], polygons[b])) > 0)
    assert {tuple(sorted(pair)) for pair in arena.neighbours.tolist()} == set(zip(a[share], b[share], strict=True))


def test_a_point_finds_its_area(arena):
    polygons, points = polygons_of(arena), np.random.default_rng(0).random((500, 2)) * arena.level.size
    point, area = shapely.STRtree(polygons).query(shapely.points(points), "within")
    assert len(point) > 50
    assert (arena.located(points[point])["area"] == area).all()
    assert arena.located([(-5, -5)])["area"] == -1


def test_flow_is_within_a_few_per_cent_of_the_shortest_walk(arena):
    """The shortest walks run over the visibility graph of the floor's corners."""
    floor, areas = shapely.union_all(polygons_of(arena)).simplify(1e-7), arena.mesh.areas
    centres = np.column_stack([areas["x"], areas["y"]])[:: len(areas) // 30 + 1]
    points = np.vstack([arena.route[[0, -1], :2], centres, np.unique(shapely.get_coordinates(floor), axis=0)])
    a, b = np.triu_indices(len(points), 1)
    shapely.prepare(floor := floor.buffer(1e-6, join_style="mitre"))
    clear = shapely.covers(floor, shapely.linestrings(np.stack([points[a], points[b]], axis=1)))
    a, b = a[clear], b[clear]
    graph = csr_array((np.hypot(*(points[a] - points[b]).T), (a, b)), shape=(len(points),) * 2)
    exact = csgraph.dijkstra(graph, directed=False, indices=0)[1 : 2 + len(centres)]
    ours = np.append(arena.length, arena.flow[:: len(areas) // 30 + 1])
    assert (ours >= exact - 1e-3).all()
    assert (ours <= 1.05 * exact + 1)[exact > 5].all()
    assert floor.covers(shapely.LineString(arena.route[:, :2]))


@pytest.mark.parametrize("limit", [6, 20, math.inf])
def test_a_field_that_is_spread_again_agrees_with_scipy(arena, limit):
    mesh, fields = arena.mesh, new_fields(arena.mesh, 1)
    spread(mesh, fields, 0, arena.exit, 15.0)
    spread(mesh, fields, 0, arena.start, float(limit))
    x, y, area = arena.start[0].tolist()
    near = mesh.members[mesh.areas["first"][area] :][: mesh.areas["nodes"][area]]
    graph = csr_array((mesh.links["length"].astype(float), mesh.links["node"].copy(), mesh.link_starts))
    first_legs = np.hypot(mesh.nodes["x"][near] - x, mesh.nodes["y"][near] - y)
    exact = (csgraph.dijkstra(graph, indices=near) + first_legs[:, None]).min(axis=0)
    assert fields.marks[0]["distance"] == pytest.approx(np.where(exact <= limit, exact, math.inf))


@pytest.mark.parametrize(("route", "along", "other"), [(300, 1, 1), (125, 0.5, 0.5), (25, 0.1, 0.4)])
def test_a_short_route_scales_the_figures(route, along, other):
    arena = scenes.arena(scenes.room((route + 2, 3), (1, 1.5), (route + 1, 1.5)))
    assert (arena.length, arena.route_scale, arena.scale) == pytest.approx((route, along, other), rel=0.02)

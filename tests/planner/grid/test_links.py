"""Links, closest points and fields, against brute force and scipy."""

import numpy as np
import pytest
from scipy.sparse import csgraph, csr_array
from scipy.spatial.distance import cdist

from stealthlab.planner.grid.links import closest_points, field_from, links_of, squares_of
from tests import probes, scenes
from tests.probes import mark_walkable


@pytest.mark.parametrize("seed", range(8))
def test_links_and_fields_match_brute_force(seed):
    scene, draw = scenes.random_level(seed), np.random.default_rng(seed)
    floor, reach = scenes.occupancy(scene).floor, draw.uniform(0.7, 3)
    points = draw.uniform(0, scene["size"], (600, 2))
    points = points[probes.fits(floor, points)]
    links = links_of(floor, squares_of(points, tuple(scene["size"]), reach))
    graph = csr_array((links.table["length"].astype(float), links.table["to"].copy(), links.starts))

    apart = cdist(points, points)
    pairs = np.argwhere((apart > 0) & (apart <= reach)).copy()
    mark_walkable(floor, points, pairs, walkable := np.empty(len(pairs), bool))
    assert np.argwhere(graph.toarray()).tolist() == pairs[walkable].tolist()
    assert graph.toarray()[*pairs[walkable].T] == pytest.approx(apart[*pairs[walkable].T])

    sources = draw.choice(len(points), 1 + seed % 3, replace=False)
    assert field_from(links, sources)[0] == pytest.approx(csgraph.dijkstra(graph, indices=sources, min_only=True))


@pytest.mark.parametrize("count", [1, 5, 500])
def test_the_closest_point_is_found_however_far_it_is(count):
    draw = np.random.default_rng(count)
    points, places = draw.uniform(0, (30, 8), (count, 2)), draw.uniform(0, (30.4, 8.4), (300, 2))
    assert (closest_points(squares_of(points, (30, 8), 0.9), places) == cdist(places, points).argmin(axis=1)).all()

"""Questions about a region's boundary, against shapely."""

import math

import numpy as np
import pytest
import shapely

from stealthlab.engine.geometry.outline import cast_rays, depths_in, outline_of
from tests import oracle, scenes


@pytest.mark.parametrize("seed", range(10))
def test_depth_is_the_signed_distance_to_the_boundary(seed):
    scene = scenes.random_level(seed)
    walls = oracle.region(scene["walls"])
    outline = outline_of(walls, scene["size"], 0.3)
    points = np.random.default_rng(seed).uniform(0, scene["size"], (4000, 2))
    points[::2] = np.floor(points[::2] * 4) / 4  # in line with walls and with the edges of buckets
    distances = np.minimum(shapely.distance(walls.boundary, shapely.points(points)), outline.pad)
    assert np.allclose(depths_in(outline, points), np.where(shapely.contains_xy(walls, *points.T), 1, -1) * distances)


@pytest.mark.parametrize("seed", range(10))
def test_rays_stop_at_the_first_wall(seed):
    scene = scenes.random_level(seed)
    walls, (x, y) = oracle.region(scene["walls"]), map(float, scene["goal"]["at"])
    angles, ends = np.random.default_rng(seed).uniform(0, math.tau, 200), np.empty((200, 2))
    cast_rays(outline_of(walls, scene["size"]), x, y, angles, 0.01, 9.0, ends)
    rays = [shapely.LineString([(x, y), (x + 9 * math.cos(a), y + 9 * math.sin(a))]) for a in angles]
    expected = np.fmin(shapely.distance(shapely.Point(x, y), shapely.intersection(rays, walls)), 9)
    assert np.allclose(np.hypot(*(ends - (x, y)).T), expected)

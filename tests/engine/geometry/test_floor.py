"""Where the disc can stand and walk, against shapely."""

import numpy as np
import pytest
import shapely
from scipy import ndimage

from stealthlab.engine.geometry.floor import MOST_ROOM
from tests import oracle, probes, scenes
from tests.probes import mark_walkable

DOUBT = 1e-6  # m


@pytest.mark.parametrize("seed", range(25))
def test_standing_and_walking_match_exact_geometry(seed):
    scene, draw = scenes.random_level(seed), np.random.default_rng(seed)
    floor, radius = scenes.occupancy(scene).floor, scene["player"]["radius"]
    solid = oracle.region(scene["walls"]) | shapely.box(0, 0, *scene["size"]).boundary

    def assert_agrees(answers, shapes):
        room = shapely.distance(solid, shapes)
        assert answers[room > radius + DOUBT].all()
        assert not answers[room <= max(radius - DOUBT, 0)].any()
        assert 0 < answers.mean() < 1

    points = draw.uniform(0, scene["size"], (2000, 2))
    points[::2] = np.floor(points[::2] * 2) / 2  # so that walks run along walls and through corners
    standing = probes.fits(floor, points)
    assert_agrees(standing, shapely.points(points))

    pairs = np.stack([draw.choice(np.flatnonzero(standing), 4000), draw.integers(len(points), size=4000)], axis=1)
    walkable = np.empty(len(pairs), bool)
    mark_walkable(floor, points, pairs, walkable)
    assert_agrees(walkable, shapely.linestrings(points[pairs]))


@pytest.mark.parametrize("scene", [*map(scenes.random_level, range(4)), scenes.room((70, 70))])
def test_room_is_the_count_of_cells_to_the_nearest_doubtful_one(scene):
    room = scenes.occupancy(scene).floor.room
    assert (np.maximum(room, 0) == np.minimum(ndimage.distance_transform_cdt(room > 0), MOST_ROOM)).all()

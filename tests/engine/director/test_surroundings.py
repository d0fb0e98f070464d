"""The Active Area Set, potential visibility, and places to spawn."""

import numpy as np
import pytest
import shapely

from stealthlab.engine.director.surroundings import Surroundings
from stealthlab.engine.nav.mesh import corners_of
from tests import audit, scenes
from tests.scenes import rect, room


def surroundings(scene):
    return Surroundings(scenes.arena(scene), np.random.default_rng(0))


def test_areas_enter_at_38_m_and_leave_at_63_and_a_half():
    around = surroundings(room((300, 2.5), (1, 1), (299, 1)))
    xs = around.arena.mesh.areas["x"]
    for x in range(1, 151):
        around.update(x, around.arena.located([(x, 1.25)]))
    assert 38 - 3.5 < xs[around.active].max() - 150 <= 38
    assert 63.5 - 3.5 < 150 - xs[around.active].min() <= 63.5
    between = (xs >= xs[around.active].min()) & (xs <= xs[around.active].max())
    assert sorted(around.active) == np.flatnonzero(between).tolist() == np.flatnonzero(around.status["active"]).tolist()
    assert around.first_visit[xs < 150] == pytest.approx(xs[xs < 150], abs=2.5)
    assert np.isinf(around.first_visit[xs > 153]).all()


def test_the_set_goes_by_the_walk_and_surrounds_every_survivor():
    around = surroundings(room((200, 7), (1, 1), (1, 6), walls=[rect(0, 3, 197, 1, see_through=True)]))
    around.update(0, around.arena.located([(1, 1), (120, 1)]))
    areas = around.arena.mesh.areas[around.active]
    assert areas["y"].max() < 3
    assert set(np.digitize(areas["x"], [40, 81, 159])) == {0, 2}


@pytest.mark.parametrize("seed", range(4))
def test_what_is_visible_agrees_with_shapely(seed):
    around = surroundings(scenes.building(seed) | {"director": {"full_route": 0}})
    arena, walls = around.arena, audit.Walls(around.arena.level)
    team = [arena.on_route(share * arena.length) for share in (0.3, 0.45)]
    around.update(0, around.arena.located(team))
    assert 0 < len(around.visible) < len(around.active)
    for area in around.active:
        outline = shapely.Polygon(corners_of(arena.mesh, area))
        if around.status["visible"][area]:
            rim = shapely.get_coordinates(outline.segmentize(0.05))
            assert any(walls.in_sight(place, team) for place in (outline.centroid.coords[0], *rim))
        else:
            assert not any(walls.in_sight(at, team) for at in (outline.centroid.coords[0], *outline.exterior.coords))
    places = around.hiding_places(np.repeat(around.active, 3), 6, 30)
    points = np.column_stack([places["x"], places["y"]])
    assert len(points) > 10
    assert not any(walls.in_sight(point, team) for point in points)
    gaps = shapely.distance(shapely.points(points), shapely.MultiPoint(team))
    assert 6 <= gaps.min() < gaps.max() <= 30


@pytest.mark.parametrize("glass", [True, False])
def test_glass_hides_nothing(glass):
    around = surroundings(room((20, 20), (2, 2), (18, 2), walls=[rect(10, 0, 0.01, 17, see_through=glass)]))
    around.update(0, around.arena.located([(2, 2)]))
    assert around.judge([(15, 2)])["hidden"] == [not glass]

"""The shortest walk, and the proof that there is none."""

import math
import random

import numpy as np
import pytest
import shapely
from shapely import affinity

from stealthlab.planner.grid.walks import fields_to
from tests import scenes
from tests.scenes import rect, room


def walks(scene):
    return scenes.occupancy(scene).walks


def assert_close(found, exact):
    """Waypoints give a real walk, which is never shorter than the best and only a little longer."""
    assert exact - 1e-6 <= found <= exact * 1.05


@pytest.mark.parametrize("goal", [(19, 1), (19, 19), (19, 5.3), (8, 19)])
def test_on_open_floor_it_is_the_straight_line(goal):
    assert_close(walks(room((20, 20), (1, 1), goal)).shortest, math.dist((1, 1), goal) - 0.5)


@pytest.mark.parametrize("radius", [0, 0.3, 0.8])
def test_round_the_end_of_a_wall_it_is_two_tangents_and_an_arc(radius):
    scene = room((20, 12), (4, 2), (16, 2), {"radius": radius}, walls=[rect(10, 0, 1e-6, 8)])
    to_tip = math.hypot(6, 6)
    arc = radius * (math.pi / 2 + 2 * math.asin(radius / to_tip))
    assert_close(walks(scene).shortest, 2 * math.sqrt(to_tip**2 - radius**2) + arc - 0.5)


@pytest.mark.parametrize("seed", range(24))
def test_a_gap_of_exactly_the_discs_width_is_found_at_any_angle(seed):
    draw = random.Random(seed)
    radius, y, slant, turn = (
        draw.choice([0.1, 0.3, 1]),
        draw.uniform(8, 10),
        draw.uniform(0, 1.5),
        draw.uniform(-40, 40),
    )
    across, down = 2 * radius * math.cos(slant), 2 * radius * math.sin(slant)
    halves = [
        (shapely.box(9, -90, 11, y), shapely.box(9, y + 2 * radius, 11, 90)),
        (shapely.box(9, -90, 10, y), shapely.box(10 + across, y + down, 13, 90)),
        (shapely.Polygon([(10, y), (0, -90), (20, -90)]), shapely.box(9, y + 2 * radius, 11, 90)),
    ][seed % 3]
    walls = [{"polygon": affinity.rotate(half, turn, (10, 10)).exterior.coords[:-1]} for half in halves]
    assert walks(room((20, 20), (2, 10), (18, 10), {"radius": radius}, walls=walls)).shortest >= 15.5
    assert walks(room((20, 20), (2, 10), (18, 10), {"radius": radius + 0.005}, walls=walls)).walled_off


def test_glass_stops_feet():
    found = walks(room(walls=[rect(5, 0, 0.1, 6, see_through=True)]))
    assert (found.shortest, found.walled_off) == (None, True)


def test_a_goal_whose_radius_reaches_through_a_wall_is_walled_off():
    scene = room(walls=[rect(8, 0, 0.1, 6)]) | {"goal": {"at": (9, 3), "radius": 1.5}}
    assert walks(scene).walled_off


def test_no_sample_is_spent_in_a_sealed_room():
    assert walks(room(goal=(4, 3), walls=[rect(5, 0, 0.1, 6)])).spots["x"].max() < 5.5


def test_a_field_leads_to_its_waypoint_from_all_that_can_reach_it():
    found = walks(room(goal=(4, 3), walls=[rect(5, 0, 0.1, 6), rect(2, 0, 0.1, 4)]))
    x, y = found.waypoints["x"], found.waypoints["y"]
    ends = [0, int(x.argmax())]
    distance, toward = fields_to(found, ends)
    assert (distance.dtype, toward.dtype) == (np.float32, np.int32)
    assert distance[0] == pytest.approx(found.waypoints["from_start"])
    for end, metres, following in zip(ends, distance, toward, strict=True):
        assert (np.isfinite(metres) == ((x < 5) == (x[end] < 5))).all()
        assert np.flatnonzero(np.isfinite(metres) & (following < 0)).tolist() == [end]
        steps = np.hypot(x - x[following], y - y[following]) + metres[following]
        assert steps[following >= 0] == pytest.approx(metres[following >= 0], abs=1e-5)

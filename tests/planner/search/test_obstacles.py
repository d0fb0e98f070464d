"""What the disc cannot pass stops every search, and what it can pass stops none."""

import math

import pytest
from shapely import affinity, box

from stealthlab.planner.results.summary import summarize
from tests import scenes
from tests.scenes import rect, room

pytestmark = pytest.mark.parametrize("style", scenes.STYLES)

BOX = {"polygon": [(7, 1), (11, 1), (11, 5), (7, 5)], "holes": [[(7.01, 1.01), (10.99, 4.99), (7.01, 4.99)]]}
CORNERS = [rect(5, -1, 1, 4), rect(4, 3, 1, 4)]
DOORWAYS = ["straight", "passage", "diagonal", "corners", "tip"]
SEALED = {
    "thin wall": room(walls=[rect(5, 0, 0.01, 6)]),
    "thin wall, no radius": room(player={"radius": 0, "speed": 50}, walls=[rect(5, 0, 0.01, 6)], grid={"cell": 2}),
    "box": room(goal=(8, 4), walls=[BOX]),
    "corner": room(walls=CORNERS),
    "corner, no radius": room(start=(3, 1), goal=(7, 5), player={"radius": 0}, walls=CORNERS),
}


def doorway(kind, width):
    """A level whose only way is through a gap of this width, off the line from the start to the goal."""
    if kind == "straight":
        walls = [rect(5, 0, 0.4, 1.13), rect(5, 1.13 + width, 0.4, 9)]
    elif kind == "passage":
        walls = [rect(3, 0, 4, 1.13), rect(3, 1.13 + width, 4, 9)]
    elif kind == "diagonal":
        halves = box(4.8, -20, 5.2, 3.3), box(4.8, 3.3 + width, 5.2, 20)
        walls = [{"polygon": affinity.rotate(half, 37, (5, 3)).exterior.coords[:-1]} for half in halves]
    elif kind == "tip":
        walls = [{"polygon": [(5.1, 1.13 + width), (6, 7), (3, 7)]}, rect(3, 0, 4, 1.13)]
    else:
        across, down = width * math.cos(0.7), width * math.sin(0.7)
        walls = [rect(4, -1, 1, 3), rect(5 + across, 2 + down, 1, 9)]
    return room(walls=walls, grid={"cell": 1.0})


def assert_walled_off(scene, style):
    analysis = scenes.run(scene, style, searches=6, samples=3000)
    searches = analysis.batch.searches
    assert searches["samples"].tolist() == [3000] * 6
    assert searches["nodes"].min() > 100
    assert not searches["solved"].any()
    assert summarize(analysis)["verdict"] == "walled_off"


@pytest.mark.parametrize("name", SEALED)
def test_no_search_gets_through(name, style):
    assert_walled_off(SEALED[name], style)


@pytest.mark.parametrize("kind", DOORWAYS)
@pytest.mark.parametrize("width", [0.61, 0.6])
def test_a_doorway_that_the_disc_only_just_fits_is_open(kind, width, style):
    scene = doorway(kind, width)
    analysis = scenes.run(scene, style, searches=10, samples=25_000)
    assert len(analysis.batch.playthroughs) == 10
    assert scenes.faults(scene, analysis) == []


@pytest.mark.parametrize("kind", DOORWAYS)
def test_a_doorway_a_centimetre_too_narrow_is_walled_off(kind, style):
    assert_walled_off(doorway(kind, 0.59), style)

"""Doorways on plans where they are known, and the steps of paths that are drawn by hand."""

import numpy as np
import pytest
import shapely
from shapely import affinity

from stealthlab.engine.geometry.shapes import regions_of
from stealthlab.engine.level.model import polygon_of
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.planner.routes.description import descriptions_of
from stealthlab.planner.routes.landmarks import Kind, landmarks_of
from stealthlab.planner.routes.steps import steps_of
from tests import scenes
from tests.planner.routes.plans import fork, wall_across
from tests.scenes import rect


def hall(*walls, **tables):
    return scenes.room((20, 10), (1, 5), (19, 5), walls=list(walls), **tables)


def marks_of(scene):
    level = scenes.level_file(scene).level
    return level, landmarks_of(level, regions_of(level).floor)


PLANS = {
    "furniture": (fork(), [(6.2, 2), (6.2, 8), (14.2, 5)]),
    "a short pier": (hall(*wall_across(9, 10, 3, 5.5)), [(9.2, 3.75), (9.2, 6.25)]),
    "in the corners": (hall(rect(9, 1.2, 0.2, 7.6)), [(9.1, 0.6), (9.1, 9.4)]),
    "in one corner": (hall(*wall_across(9, 10, 0)), [(9.2, 0.75)]),
    "thick walls": (hall(*wall_across(9, 10, 2, 6, thickness=1)), [(9.5, 2.75), (9.5, 6.75)]),
    "a pillar before it": (hall(*wall_across(9, 10, 4), rect(6.5, 4.2, 1, 1)), [(9.2, 4.75)]),
    "a slit": (hall(rect(9, 0, 0.4, 2), rect(9, 2.2, 0.4, 3), rect(9, 6.7, 0.4, 3.3)), [(9.2, 5.95)]),
    "a wide opening": (hall(rect(9, 0, 0.4, 2), rect(9, 8, 0.4, 2)), []),
}


@pytest.mark.parametrize(("angle", "mirror", "scale"), [(0, 1, 1), (0, -1, 1), (90, 1, 1), (31, -1, 1), (200, 1, 20)])
@pytest.mark.parametrize("name", PLANS)
def test_doorways_are_found_however_the_plan_is_turned(name, angle, mirror, scale):
    scene, doorways = PLANS[name]

    def moved(shape):
        turned = affinity.rotate(affinity.scale(shape, mirror, origin=(10, 5)), angle, (10, 5))
        return affinity.scale(affinity.translate(turned, 3, 8), scale, scale, origin=(0, 0))

    def table(shape):
        rings = [list(ring.coords)[:-1] for ring in shapely.get_rings(shape)]
        return {"polygon": rings[0], "holes": rings[1:]}

    outside = shapely.box(0, 0, 26 * scale, 26 * scale) - moved(shapely.box(0, 0, 20, 10))
    walls = [outside, *(moved(polygon_of(wall)) for wall in scenes.level_file(scene).level.walls)]
    start, goal, *wanted = moved(shapely.MultiPoint([(1, 5), (19, 5), *doorways])).geoms
    size, player = (26 * scale, 26 * scale), {"radius": 0.3 if scale == 1 else 0.4 * scale}
    turned = scenes.room(size, *start.coords, *goal.coords, player, walls=[*map(table, walls)], grid={"cell": scale})
    found = [shapely.Point(mark.at) for mark in marks_of(turned)[1] if mark.kind == Kind.DOORWAY]
    assert len(found) == len(wanted)
    assert all(shapely.distance(found, place).min() < 0.55 * scale for place in wanted)


def test_a_door_or_a_shutter_is_the_doorway_that_it_stands_in():
    door, shutter = {"name": "gate"} | rect(9, 1, 2, 1.5), rect(9.5, 7, 0.3, 1.5, when=["gate"])
    scene = hall(*wall_across(9, 10, 1, 7, thickness=2), shutter, rect(4, 4, 1, 1, when=["gate"]), doors=[door])
    marks = marks_of(scene)[1]
    assert [(mark.kind, mark.name) for mark in marks] == [(Kind.DOOR, "gate"), (Kind.DOORWAY, "(10, 8)")]
    assert np.array(sorted(marks[0].ends)) == pytest.approx(np.array([(10, 1), (10, 2.5)]))


def told(scene, *path):
    """A name in the path uses that item where the player stands."""
    level, marks = marks_of(scene)
    points, actions = [[0, *level.player.start, 100]], []
    for time, stop in enumerate([*path, level.goal.at]):
        if isinstance(stop, str):
            actions.append({"do": "use", "what": stop, "start": time, "end": time + 1})
        points.append([time + 1, *(points[-1][1:3] if isinstance(stop, str) else stop), 100])
    record = {"search": 0, "outcome": "goal", "points": points, "fights": [], "pickups": [], "actions": actions}
    return descriptions_of(marks, steps_of(marks, level, Playthroughs.from_records([record], level)))[0]


def test_a_step_in_and_back_out_counts_only_if_something_needed_was_done():
    items = [{"name": "key", "at": (7, 8)}, {"name": "map", "at": (7, 8.2)}, {"name": "coin", "at": (7, 7.8)}]
    scene = fork() | {"items": items, "goal": {"at": (19, 5), "needs": ["key", "map"]}}
    inside, onward = [(5, 8), (7, 8)], [(5, 8), (5, 2), (13, 2), (13, 5)]
    plain = "Through the doorways at (6, 2) and (14, 5)."
    assert told(scene, *inside, *onward) == told(scene, *inside, "coin", *onward) == plain
    errand = "Through the doorway at (6, 8); take key and take map; through the doorways at (6, 8), (6, 2) and (14, 5)."
    assert told(scene, *inside, "key", "map", *onward) == told(scene, *inside, "map", "key", *onward) == errand
    assert told(scene, (5, 8), (5.9, 8), "key", "map", *onward) == errand


def test_a_way_round_through_another_room_is_kept():
    scene = hall(*wall_across(9, 10, 1, 4, 7))
    path = [(8, 1.7), (11, 1.7), (11, 4.7), (8, 4.7), (8, 7.7), (11, 7.7)]
    assert told(scene, *path) == "Through the doorways at (9, 2), (9, 5) and (9, 8)."


def test_open_ground_goes_by_the_sides_of_large_obstacles():
    scene = hall(rect(7, 4, 6, 2), rect(15, 1, 1, 1))
    assert told(scene, (7, 2), (13, 3)) == "North of the obstacle at (10, 5)."
    assert told(scene, (7, 8), (13, 8)) == "South of the obstacle at (10, 5)."
    two = hall(rect(4, 4, 4, 2), rect(12, 4, 4, 2))
    assert told(two, (4, 2), (16, 2)) == "North of the obstacles at (6, 5) and (14, 5)."

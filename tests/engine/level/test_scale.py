"""The default cell of a level in any units, and shapes that cross too often to merge."""

import pytest

from stealthlab.engine.errors import InputError
from tests.scenes import level_file, rect, room


def level(size, speed, **tables):
    return level_file(room(size, (0.3, 0.3), (0.5, 0.5), {"speed": speed}, **tables)).level


@pytest.mark.parametrize(
    ("size", "speed", "cell"),
    [
        ((30, 18), 3.5, 0.25),
        ((900, 900), 20, 0.25),
        ((40, 20), 500, 0.25),
        ((6, 4), 0.1, 0.25),
        ((2, 1), 3.5, 0.25),
        ((1280, 720), 200, 8),
        ((4000, 4000), 60, 4),
        ((10_000, 10_000), 1e9, 64),
        ((1, 1), 0.1, 0.0625),
    ],
)
def test_the_default_cell_follows_the_scale(size, speed, cell):
    assert level(size, speed).grid.cell == level(size, speed, grid={"tick": 0.2}).grid.cell == cell


def test_a_cell_that_is_given_stays():
    given = level((640, 360), 200, grid={"cell": 0.25})
    assert given.grid.cell == given.with_default_cell(2).grid.cell == 0.25


@pytest.mark.parametrize("tables", [{}, {"grid": {"tick": 0.2}}])
def test_a_default_cell_is_no_part_of_the_fingerprint(tables):
    scaled = level((640, 360), 200, **tables)
    assert scaled.model_dump(exclude_unset=True).get("grid") == tables.get("grid")
    assert scaled.with_default_cell(0.25).fingerprint == scaled.fingerprint


def hatch(lines, **keys):
    across = [rect(2, 2 + n / 4, 50, 0.01, **keys) for n in range(lines)]
    return across + [rect(2 + n / 4, 2, 0.01, 50, **keys) for n in range(lines)]


def combs(teeth):
    comb = [(1, 1), (1, 55), *((2 + 50 * (n % 2), 53 - n / 8) for n in range(2 * teeth + 1))]
    return [{"polygon": comb}, {"polygon": [(y, x) for x, y in comb]}]


@pytest.mark.parametrize(
    ("key", "shapes"), [("walls", hatch(170)), ("zones", hatch(170, kind="cover")), ("walls", combs(180))]
)
def test_shapes_that_cross_too_often_are_refused(key, shapes):
    with pytest.raises(InputError, match=rf"^level:\d+: {key}: their sides cross each other over 100,000 times"):
        level((60, 60), 3.5, **{key: shapes})


@pytest.mark.parametrize("walls", [hatch(150), [rect(5, 5, 2, 2)] * 400], ids=["fewer", "alike"])
def test_shapes_that_cross_less_or_only_touch_are_taken(walls):
    assert len(level((60, 60), 3.5, walls=walls).walls) == len(walls)

"""Exposure's shortcuts against asking the rules about every cell at every tick."""

import math

import numpy as np
import pytest

from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.planner.grid.cells import centres
from stealthlab.planner.grid.exposure import exposure
from tests import probes, scenes

SPIN = [{"face": 120}, {"face": 240}, {"face": 0}, {"wait": 0.4}]
ODD_WATCHERS = scenes.room(
    walls=[scenes.rect(4.125, 1, 1, 2)],
    zones=[scenes.rect(6, 3.1, 2, 2, kind="cover")],
    enemies=[
        {"at": (3, 4), "fov": 2, "turn_speed": 700, "patrol": SPIN},
        {"at": (7, 4), "fov": 30, "radius": 0, "speed": 6, "patrol": [{"to": (7, 1)}, {"to": (7, 5)}]},
        {"at": (4.125, 2), "facing": 180, "range": 0.5, "radius": 2, "turn_speed": math.inf, "patrol": SPIN},
    ],
)


@pytest.mark.parametrize("seed", ["odd", *range(25)])
def test_exposure_is_exact(seed):
    occupancy = scenes.occupancy(ODD_WATCHERS if seed == "odd" else scenes.random_level(seed))
    world, shape = occupancy.world, grid_shape(occupancy.level)
    ticks = np.arange(0 if seed == "odd" else seed, min(90, world.poses.shape[1]))
    cells = centres(shape, occupancy.level.grid.cell)
    when, places = np.repeat(ticks, len(cells)), np.tile(cells, (len(ticks), 1))
    seen = np.zeros(len(when), bool)
    for enemy in range(len(world.enemies)):
        seen |= probes.sees(world, enemy, when, places, places)
    found = exposure(occupancy, (ticks[0] * world.tick, ticks[-1] * world.tick))
    assert np.array_equal(found, seen.reshape(len(ticks), *shape).mean(axis=0))

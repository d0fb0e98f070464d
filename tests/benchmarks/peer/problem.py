"""A level's grid, patrols and walls, as the tables that rules.hpp reads."""

import numpy as np

from stealthlab.engine.geometry.outline import boundary_segments
from stealthlab.engine.rules.sightings import ALWAYS, MAYBE
from stealthlab.planner.grid.cells import centres
from tests import probes

ALWAYS_SEEN = 0x80  # each lower bit says that one enemy may see the cell
MOST_ENEMIES = 7
POSE_COLUMNS = "x", "y", "cos", "sin", "turn"


def export(occupancy, path):
    level, world, floor, regions = occupancy.level, occupancy.world, occupancy.floor, occupancy.regions
    if len(level.enemies) > MOST_ENEMIES:
        raise ValueError(f"the peer takes at most {MOST_ENEMIES} enemies")
    places = *level.size, *level.player.start, *level.goal.at
    figures = level.goal.radius, level.player.speed, floor.radius, floor.cell, world.tick, world.horizon
    tables = (
        np.array([*places, *figures, floor.room.shape[1]], float),
        np.stack([world.enemies[column] for column in ("range", "radius", "cos_half_fov")], -1).astype(float),
        np.stack([world.poses[column] for column in POSE_COLUMNS], -1).astype(float),
        floor.room.astype(np.int8),
        _sight(occupancy),
        *(boundary_segments(region) for region in (regions.floor, regions.opaque, regions.cover)),
    )
    with path.open("wb") as file:
        for table in tables:
            file.write(np.int64(table.nbytes).tobytes() + table.tobytes())


def _sight(occupancy):
    """(ticks, cells), all enemies in one byte: too large for real levels, but the quickest to read on these."""
    cells = centres(occupancy.floor.room.shape, occupancy.floor.cell)
    enemies, ticks = occupancy.world.poses.shape
    flags = np.zeros((ticks, len(cells)), np.uint8)
    for tick, enemy in np.ndindex(ticks, enemies):
        verdicts = probes.watched(occupancy.sight, enemy, np.full(len(cells), tick), cells)
        flags[tick, verdicts == ALWAYS] |= ALWAYS_SEEN
        flags[tick, verdicts == MAYBE] |= 1 << enemy
    return flags

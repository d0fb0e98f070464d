"""What is drawn in the middle of a drag is what the same level gives from nothing."""

import random

import numpy as np
import pytest

from stealthlab import assets
from stealthlab.engine.geometry.shapes import regions_of
from stealthlab.engine.level.draft import Draft, Insert, Put
from stealthlab.planner.grid.occupancy import layout_of
from stealthlab.sandbox.draw.overlays.cones import cone_outlines
from stealthlab.sandbox.draw.scene import Painter
from stealthlab.sandbox.editor import items
from stealthlab.sandbox.editor.layout import edited_layout, with_dragged

BOSS = Draft(assets.bundled_levels()["boss-near-pack"].read_text("utf-8"))


def cones_of(layout):
    enemies = np.arange(len(layout.level.enemies))
    return cone_outlines(layout, np.empty(0, bool), enemies, layout.world.poses[enemies, 0], np.full(len(enemies), 60))[
        0
    ]


@pytest.mark.parametrize("with_walls", [True, False])
def test_dragged_walls_cut_cones_and_dragged_enemies_keep_their_patrols(with_walls):
    base = BOSS.changed(
        [Put(("enemies", index, key), 30 if key == "range" else 360) for index in range(4) for key in ("range", "fov")]
    )
    base, draw = base if with_walls else base.changed([Put(("walls",), None)]), random.Random(0)
    painter, still = Painter(base.level), None
    for _ in range(20):
        changes = items.moving(
            base, draw.sample(items.every_item(base.level), 3), draw.uniform(-3, 3), draw.uniform(-3, 3)
        )
        changes += [Insert(("walls", len(base.level.walls)), {"rect": (draw.uniform(-2, 20), 8.1, 5, 0.2)})]
        level = base.changed([*changes, Insert(("enemies", draw.randrange(3), "patrol", 0), {"wait": 1})]).level
        painter = Painter(level, None, painter, base.level)
        still, fresh = edited_layout(level, painter.terrain.regions, still), layout_of(level, regions_of(level))
        assert all(np.array_equal(ours, theirs) for ours, theirs in zip(still.patrols, fresh.patrols, strict=True))
        free = [not items.shape_at(level, enemy.at, 0.1, ["walls"]) for enemy in level.enemies]
        ours, theirs = (
            cones_of(each).reshape(4, -1)[free] for each in (with_dragged(still, painter.dragged.regions), fresh)
        )
        assert np.allclose(ours, theirs)

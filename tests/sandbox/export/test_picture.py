"""The heading of a picture."""

import pytest

from stealthlab.sandbox.draw.scene import Painter, Scene
from stealthlab.sandbox.export.picture import Renderer
from tests import scenes


@pytest.mark.parametrize("alarm", [True, False])
def test_an_enemy_on_the_top_edge_leaves_the_caption_clear(alarm):
    def picture(enemies):
        level = scenes.level_file(scenes.room((20, 3), (1, 1.5), (19, 1.5), enemies=enemies)).level
        return Renderer(Painter(level), 1280, None, legends=0).image(Scene(), "A long caption. " * 12)

    with_enemy, without = picture([{"at": (10, 0), "facing": 90, "alarm": alarm}]), picture([])
    assert with_enemy != without
    assert with_enemy.crop((0, 0, 1280, 53)) == without.crop((0, 0, 1280, 53))

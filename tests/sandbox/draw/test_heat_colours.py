"""Heat maps' scales, colours and legends."""

from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.results.heat import AttemptHeat, Heat
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.heat_marks import MARKS, mark_for, mark_sprite
from stealthlab.sandbox.draw.overlays.cells import draw_heat_marks, filled_layer, heat_layer, heat_legend, heat_legends
from stealthlab.sandbox.draw.theme import COLOURS, ramp

COUNTED = [kind for kind in Heat if kind != Heat.EXPOSURE]
# Linear RGB as seen with full colour vision, protanopia and deuteranopia (Machado, Oliveira and Fernandes, 2009).
VISIONS = (
    np.eye(3),
    np.array([[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]]),
    np.array([[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]),
)


def layer_of(kind, counts):
    return heat_layer(SimpleNamespace(counts=lambda kind, during: np.atleast_2d(counts)), kind)


def lightness(colours, vision=VISIONS[0]):
    """CIE L*, from 0 to 100."""
    rgb = np.asarray(colours)[..., :3] / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    return 116 * np.cbrt(np.clip(linear @ vision.T, 0, 1) @ (0.2126, 0.7152, 0.0722)) - 16


@pytest.mark.parametrize("name", [*Heat, "time", "health"])
def test_each_ramp_rises_in_lightness_with_or_without_colour_vision(name):
    for vision in VISIONS:
        steps = lightness(ramp(name)[::15], vision)
        assert (np.diff(steps) > 0).all()
        assert steps[-1] - steps[0] > 40
    assert lightness(ramp(name)[0]) > lightness(COLOURS.floor)


@pytest.mark.parametrize("kind", COUNTED)
@pytest.mark.parametrize("most", [1, 2, 7, 320, 4000])
def test_the_colour_at_each_mark_of_a_legend_is_that_of_a_cell_with_that_count(kind, most):
    layer = layer_of(kind, np.arange(most + 1))
    legend = heat_legend(layer)
    marks = [(share, float(label.rstrip("+").replace(",", ""))) for share, label in legend.marks]
    for share, count in marks:
        if count >= 1 and count.is_integer():
            assert tuple(layer.image.get_at((int(count), 0))) == tuple(legend.colours[int(share * 255)])
    assert [count for _, count in marks] == sorted({count for _, count in marks})
    assert legend.marks[-1][1].endswith("+") == (marks[-1][1] < most)


@pytest.mark.parametrize("kind", COUNTED)
@pytest.mark.parametrize("cells", [10, 500])
def test_one_hot_cell_does_not_flatten_the_scale(kind, cells):
    counts = np.linspace(1, 50, cells).astype(int)
    image = layer_of(kind, np.append(counts, 1_000_000)).image
    assert lightness(image.get_at((cells - 1, 0))) - lightness(image.get_at((0, 0))) > 35


def test_exposure_sets_never_seen_cells_apart_and_marks_true_shares():
    shares = [0, 0.001, 0.1, 0.25, 0.5, 1]
    layer = layer_of(Heat.EXPOSURE, shares)
    legend, colours = heat_legend(layer), [tuple(layer.image.get_at((cell, 0))) for cell in range(len(shares))]
    assert colours[0][:3] == COLOURS.never_seen[:3] != colours[1][:3]
    marked = {label: tuple(legend.colours[int(share * 255)]) for share, label in legend.marks[1:]}
    assert marked == dict(zip(["10%", "25%", "50%", "100%"], colours[2:], strict=True))


@pytest.mark.parametrize("kinds", [(*Heat, *AttemptHeat), tuple(RunHeat)])
def test_maps_that_are_on_together_differ_in_shape_and_show_with_or_without_colour_vision(kinds):
    layers = [layer_of(kind, [1]) for kind in kinds]
    filled, *marked = heat_legends(layers, 1)
    assert filled_layer(layers) is layers[0] and not filled.sprite and all(legend.sprite for legend in marked)
    shapes = [lightness(pygame.surfarray.array3d(mark_sprite(kind, 17))) > 40 for kind in kinds[1:]]
    assert all((one ^ other).sum() >= 10 for one, other in combinations(shapes, 2))
    assert all(lightness(MARKS[kind].colour, vision) > 45 for kind in kinds[1:] for vision in VISIONS)


def test_a_mark_lies_on_its_cell_with_the_legends_size_and_a_map_alone_has_none():
    def inked(*layers):
        surface = pygame.Surface((200, 100), pygame.SRCALPHA)
        draw_heat_marks(Canvas(surface, Camera((200, 100), (40, 20), 10, (100, 50)), 1), layers, 0.5)
        return surface.get_bounding_rect()

    counts = np.zeros((40, 80), int)
    movement = layer_of(Heat.MOVEMENT, counts + 1)
    counts[20, 44] = 9
    noise = layer_of(Heat.NOISE, counts)
    assert not inked(noise) and filled_layer([noise]) is noise
    assert inked(movement, noise).center == pytest.approx((122.5, 52.5), abs=1)
    assert inked(movement, noise).size == mark_for(Heat.NOISE, 1, 1).get_bounding_rect().size
    assert not inked(movement, layer_of(Heat.NOISE, 0 * counts))


def test_an_empty_map_draws_nothing_and_has_no_scale():
    layer = layer_of(Heat.COMBAT, np.zeros((3, 3), int))
    assert layer.image.get_bounding_rect().size == (0, 0)
    assert heat_legend(layer).marks == []

"""Heat maps' scales, colours and legends."""

from types import SimpleNamespace

import numpy as np
import pytest

from stealthlab.planner.results.heat import Heat
from stealthlab.sandbox.draw.overlays.cells import heat_layer, heat_legend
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


def test_an_empty_map_draws_nothing_and_has_no_scale():
    layer = layer_of(Heat.COMBAT, np.zeros((3, 3), int))
    assert layer.image.get_bounding_rect().size == (0, 0)
    assert heat_legend(layer).marks == []

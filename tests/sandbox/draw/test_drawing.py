"""Type, strokes and cones."""

import numpy as np
import pygame
import pytest

from stealthlab.sandbox.draw import text
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.canvas import Canvas, new_surface
from stealthlab.sandbox.draw.line_chart import round_marks
from stealthlab.sandbox.draw.scene import Overlay, Painter, Scene
from tests import scenes


def ink_of(words, **options):
    surface = new_surface((400, 40))
    text.write(surface, words, (0, 20), 16, **options)
    return pygame.surfarray.array3d(surface)


@pytest.mark.parametrize("letters", ["ЖЯ", "博館", "あの", "미술", "აბ", "אב", "سم", "←→"])
def test_letters_of_any_script_are_drawn_beside_those_of_others(letters):
    first, second = (ink_of(f"Пост 館 미 {letter}") for letter in letters)
    assert not np.array_equal(first, second)  # as two missing glyphs would be


@pytest.mark.parametrize("words", ["a\0b", "a\nb", "a\udcffb", "a\u200bb"])
def test_what_cannot_be_printed_becomes_a_space(words):
    assert np.array_equal(ink_of(words), ink_of("a b"))


def test_long_text_is_cut_or_wrapped_to_its_room():
    assert 60 < np.flatnonzero(ink_of("long " * 50, most=100).any(axis=(1, 2)))[-1] < 100
    lines = text.wrapped("a /" + "path" * 40, 16, 100)
    assert max(text.width_of(line, 16) for line in lines) <= 100
    assert "".join(lines) == "a/" + "path" * 40


def test_marks_on_an_axis_are_round():
    assert round_marks(180, 30).tolist() == [0, 50, 100, 150]
    assert round_marks(0.6, 0.15) == pytest.approx([0, 0.2, 0.4, 0.6])


@pytest.mark.parametrize("ends", [(-1e6, 20, 1e6, 20), (20.3, -50, 20.3, 90)])
def test_a_stroke_has_its_width_and_stays_on_the_surface(ends):
    canvas = Canvas(new_surface((40, 40)), Camera((40, 40), (1, 1), 1, (0, 0)), 1)
    canvas.strokes(np.array(ends), (255, 0, 0, 255), 3)
    red, *others = pygame.surfarray.array3d(canvas.surface).sum(axis=(0, 1)) / 255
    assert (red, others) == (pytest.approx(3 * 40, rel=0.02), [0, 0])


@pytest.mark.parametrize("overlay", [Overlay.CONES, Overlay.WATCHED])
@pytest.mark.parametrize("glass", [False, True])
def test_a_cone_stops_at_a_wall_but_not_at_glass(overlay, glass):
    guard = {"at": (3, 3), "facing": 0, "range": 5}
    occupancy = scenes.occupancy(scenes.room(walls=[scenes.rect(5, 1, 0.5, 4, see_through=glass)], enemies=[guard]))
    painter, camera = Painter(occupancy.level), Camera.fitted((500, 300), (10, 6), (0, 0, 0, 0), None)
    bare, drawn = (
        pygame.surfarray.array3d(painter.paint(Scene(occupancy, overlays=frozenset(shown)), camera, 1))
        for shown in ([], [overlay])
    )
    before, behind, aside = ((bare[x, y] != drawn[x, y]).any() for x, y in ((220, 155), (330, 155), (160, 60)))
    assert (before, behind, aside) == (True, glass, False)


def test_a_line_never_breaks_between_a_number_and_its_unit():
    assert text.wrapped("The risk is 8.2 s.", 12, text.width_of("The risk is 8.2", 12)) == ("The risk is", "8.2 s.")

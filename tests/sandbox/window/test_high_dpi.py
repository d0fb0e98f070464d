"""A scaled display, on which a window has more pixels than its size says."""

import os

import pygame
import pytest

from stealthlab.sandbox.window.app import Window
from tests import scenes


@pytest.fixture(params=[1.5, 2])
def density(request):
    return request.param


@pytest.fixture
def scaled(open_window, monkeypatch, density):
    screen = pygame.Surface((round(1280 * density), round(800 * density)))
    monkeypatch.setattr(Window, "screen", property(lambda window: window.frame.get_surface() and screen))
    return open_window(scenes.room()).settle()


def click(driver, pixel):
    driver.click_at([side / driver.window.density for side in pixel])


def test_the_window_asks_for_every_pixel(open_window, monkeypatch):
    asked, window = {}, pygame.Window
    monkeypatch.setattr(pygame, "Window", lambda *given, **options: asked.update(options) or window(*given, **options))
    open_window(scenes.room())
    assert asked["allow_high_dpi"] and os.environ["SDL_WINDOWS_DPI_SCALING"] == "1"


def test_type_keeps_its_size_to_the_eye_and_clicks_land_under_the_pointer(scaled, density):
    assert scaled.window.ui.point == density
    scaled.press("E")
    click(scaled, scaled.rect("place-pack").center)
    click(scaled, scaled.pixel_of(4, 2))
    assert [pack.at for pack in scaled.state.live.document.draft.level.health_packs] == [(4, 2)]


def test_a_click_in_a_field_keeps_it_open_and_one_elsewhere_closes_it(scaled):
    scaled.press("E")
    field = scaled.rect("field-name").center
    click(scaled, field)
    entry = scaled.window.typing
    click(scaled, field)
    assert entry.open
    click(scaled, scaled.pixel_of(4, 2))
    assert not entry.open

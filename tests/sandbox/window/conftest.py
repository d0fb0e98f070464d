"""Windows for the tests, on SDL's dummy driver."""

import pygame
import pytest

from stealthlab.sandbox.window.ui.widgets import Ui
from tests import scenes
from tests.sandbox.driver import Driver, level_path


@pytest.fixture
def open_window(monkeypatch, tmp_path):
    """Opens a scene or a path, and does not wait for its results."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)  # where screenshots go
    pygame.display.quit()
    drivers = []

    def opened(level, **options):
        drivers.append(Driver(level_path(tmp_path, level) if isinstance(level, dict) else level, **options))
        return drivers[-1]

    yield opened
    for driver in drivers:
        driver.close()


@pytest.fixture
def driver(open_window):
    """The outpost, searched and paused."""
    driver = open_window(scenes.outpost()).settle()
    driver.press("Space")
    return driver


@pytest.fixture
def words_in(monkeypatch):
    """Gives all the text of a window's next frame; with no `step`, before it takes in what the background has done."""
    written, text = [], Ui.text
    monkeypatch.setattr(
        Ui, "text", lambda ui, words, *rest, **keys: written.append(words) or text(ui, words, *rest, **keys)
    )

    def read(driver, step=True):
        written.clear()
        driver.send() if step else driver.window._draw(0)
        return " ".join(written)

    return read

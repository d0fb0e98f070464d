"""Works the real window as a person would, with key and mouse events through its event loop."""

import shutil
import threading

import numpy as np
import pygame

from stealthlab.planner.settings import Settings
from stealthlab.sandbox.sources import open_source
from stealthlab.sandbox.window.app import Window
from stealthlab.sandbox.window.jobs.threads import THREAD_NAME, WAKE
from stealthlab.sandbox.window.panels.menus import MENUS
from stealthlab.sandbox.window.state import State
from stealthlab.sandbox.window.ui.keyboard import KEY_NAMES, US_LAYOUT
from tests import scenes

FEW = Settings(searches=40, samples=3000, attempts=20)
PATIENCE = 120  # s, past which background work counts as hung
KEY_CODES = {name: code for code, name in reversed(KEY_NAMES.items())}
SCANCODES = {character.upper(): code for code, character in US_LAYOUT.items()} | {
    name: getattr(
        pygame,
        "KSCAN_"
        + {"←": "LEFT", "→": "RIGHT", "↑": "UP", "↓": "DOWN", "Enter": "RETURN", "Esc": "ESCAPE"}.get(
            name, name.upper()
        ),
    )
    for name in KEY_CODES
}


def level_path(folder, scene, name="level"):
    path = folder / f"{name}.toml"
    path.write_text(scenes.toml_of(scene), "utf-8")
    return path


def key_events(name, place=None):
    """Down and up, for a key as the table of actions names it. `place` is the US key that lies where it does."""
    mod = pygame.KMOD_SHIFT * ("Shift+" in name) | pygame.KMOD_CTRL * name.startswith("Ctrl+")
    name = name.removeprefix("Ctrl+").removeprefix("Shift+")
    code, typed = (KEY_CODES[name], "") if name in KEY_CODES else (ord(name.lower()), name.lower())
    typed = "" if mod & pygame.KMOD_CTRL else typed
    text = [pygame.Event(pygame.TEXTINPUT, text=typed)] if typed else []
    fields = {"key": code, "scancode": SCANCODES.get(place or name, 0), "mod": mod, "unicode": typed}
    down, up = (pygame.Event(kind, fields) for kind in (pygame.KEYDOWN, pygame.KEYUP))
    return [down, *text, up]


def remove_output(folder, level="level.toml"):
    """So that the next window's notice names the same new file."""
    for path in set(folder.iterdir()) - {folder / level}:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def motion(pixel):
    return pygame.Event(pygame.MOUSEMOTION, pos=tuple(map(round, pixel)), rel=(0, 0), buttons=(0, 0, 0))


def button(kind, pixel, which=pygame.BUTTON_LEFT):
    return pygame.Event(kind, pos=tuple(map(round, pixel)), button=which)


def wheel(clicks):
    return pygame.Event(pygame.MOUSEWHEEL, x=0, y=clicks)


def count_of(picture, colour):
    """How many pixels have exactly this colour."""
    return int((picture == colour[:3]).all(axis=-1).sum())


class Driver:
    def __init__(self, target, settings=FEW, size=(1280, 800), runs=None):
        self.state = State(open_source(str(target), any_map=True), settings, None, runs)
        self.state.controls.study_runs = 1
        self.window = Window(self.state, size)

    def send(self, *events, seconds=0.0):
        """One frame, with these events and any that the window has posted to itself."""
        self.window.step([*pygame.event.get(), *events], seconds)

    def settle(self):
        """Until the picture shows all that the background was working out."""
        while True:
            self.send()
            for thread in threading.enumerate():
                if thread.name == THREAD_NAME:
                    thread.join(PATIENCE)
                    assert not thread.is_alive(), "the background never finished"
            if not pygame.event.peek(WAKE):
                return self

    def press(self, *keys):
        for key in keys:
            self.send(*key_events(key))
            self.settle()

    def zones(self, name):
        return [zone for zone in self.window.ui.zones if zone.name == name]

    def rect(self, name, index=0):
        return self.zones(name)[index].rect

    def click_at(self, pixel):
        """The pointer then leaves, so that no tooltip is in the picture."""
        down, up = button(pygame.MOUSEBUTTONDOWN, pixel), button(pygame.MOUSEBUTTONUP, pixel)
        self.send(motion(pixel), down, up, pygame.Event(pygame.WINDOWLEAVE))
        self.settle()

    def click(self, name, index=0):
        """In its menu if it is in one, which is left closed."""
        menu = None if self.zones(name) else next((menu for menu in MENUS if name in MENUS[menu]), None)
        if menu:
            self.click(menu)
        self.click_at(self.rect(name, index).center)
        if menu and self.state.dialog == menu:
            self.press("Esc")

    def drag(self, begin, end, which=pygame.BUTTON_LEFT):
        self.send(motion(begin), button(pygame.MOUSEBUTTONDOWN, begin, which), motion(end))
        self.send(button(pygame.MOUSEBUTTONUP, end, which), pygame.Event(pygame.WINDOWLEAVE))
        self.settle()

    def hover(self, pixel):
        """The tooltip there."""
        self.send(motion(pixel))
        self.settle()
        return self.window.tooltip

    def drop(self, path):
        self.send(pygame.Event(pygame.DROPFILE, file=str(path)))
        self.settle()

    def resize(self, size):
        self.window.frame.size = size
        self.send()

    def seek(self, position):
        self.state.mode.seek(position)
        self.settle()

    def pixel_of(self, x, y, time=0.0):
        return tuple(self.state.controls.view.camera.project(x, y, time) + self.rect("view").topleft)

    def picture(self, name=None):
        """(width, height, 3), of the window or of one zone."""
        part = self.window.screen.subsurface(self.rect(name)) if name else self.window.screen
        return np.frombuffer(pygame.image.tobytes(part, "RGB"), np.uint8).reshape(part.height, -1, 3).swapaxes(0, 1)

    def close(self):
        self.window.close()

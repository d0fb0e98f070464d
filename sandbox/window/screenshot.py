"""Saving the window as a picture."""

import re
from itertools import count
from pathlib import Path

import pygame

from engine.errors import InputError
from sandbox.export.picture import image_of, png_of, write_file
from sandbox.window.state import State


def save_screenshot(screen: pygame.Surface, state: State) -> None:
    """In the working folder, under the first number that is free."""
    stem = re.sub(r"[^\w.-]+", "-", state.source.name)[:80]
    path = next(path for number in count(1) if not (path := Path(f"{stem}-{number}.png").absolute()).exists())
    try:
        write_file(path, png_of(image_of(screen)))
    except InputError as error:
        state.complain(error)
    else:
        state.tell(f"Saved {path}")

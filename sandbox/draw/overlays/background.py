"""A picture under the level, to trace."""

from functools import lru_cache
from pathlib import Path

import pygame
from PIL import Image

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.model import Background
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.overlays.cells import draw_cells

MOST_PIXELS = 64_000_000  # of the file
KEPT_SIDE = 2048  # pixels, that a larger picture is shrunk to


@lru_cache(2)
def _read(path: Path, changed_at: int) -> tuple[pygame.Surface, float]:
    """The picture, and how many of the file's pixels one of its own stands for."""
    with Image.open(path) as image:
        width = image.width
        if width * image.height > MOST_PIXELS:
            raise OSError(f"it has more than {MOST_PIXELS:,} pixels")
        image.thumbnail((KEPT_SIDE, KEPT_SIDE))
        return pygame.image.frombytes(
            image.convert("RGBA").tobytes("raw", "BGRA"), image.size, "BGRA"
        ), width / image.width


def read_picture(path: Path) -> tuple[pygame.Surface, float]:
    try:
        return _read(path, path.stat().st_mtime_ns)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        cause = (
            "it is not a picture"
            if isinstance(error, Image.UnidentifiedImageError)
            else getattr(error, "strerror", None)
        )
        raise InputError(f"{path}: cannot be shown as the background: {cause or error}") from None


def draw_background(
    surface: pygame.Surface, camera: Camera, background: Background, picture: tuple[pygame.Surface, float]
) -> None:
    image, coarseness = picture
    shifted = camera.panned(background.at[0] * camera.scale, background.at[1] * camera.scale)
    draw_cells(surface, shifted, image, background.scale * coarseness, background.opacity)

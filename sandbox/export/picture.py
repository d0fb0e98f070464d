"""A scene as a picture, with a heading and legends."""

import io

import pygame
from PIL import Image

from engine.arrays import Array
from planner.results.heat import Heat, HeatMaps
from planner.results.summary import Summary
from sandbox.draw.camera import Camera, Tilt
from sandbox.draw.legend import legends_height
from sandbox.draw.overlays.cells import heat_layer
from sandbox.draw.scene import Overlay, Painter, Scene
from sandbox.draw.text import write
from sandbox.draw.theme import COLOURS
from sandbox.heat_wording import HEAT_WORDS
from sandbox.wording import settings_line, why_no_path

WIDTH = 1280  # pixels, unless told
HEADING, MARGIN, AXIS_LABELS = 62, 18, 44  # points
HEAT_PICTURES = {f"{kind}.png": kind for kind in Heat}


class Easel:
    """Draws scenes of one level at one size. With no height given, the level's shape sets it."""

    def __init__(
        self, painter: Painter, width: int, height: int | None, legends: int, tilt: Tilt | None = None
    ) -> None:
        self.painter, self.point = painter, max(width / WIDTH, 0.85)
        level, side = painter.level.size, (MARGIN + AXIS_LABELS * bool(tilt)) * self.point
        margins = side, HEADING * self.point, side, max(legends_height(legends, width, self.point), MARGIN * self.point)
        shape = 0.62 if tilt else min(max(level[1] / level[0], 0.1), 0.8)
        size = width, height or round((width - 2 * side) * shape + margins[1] + margins[3])
        self.camera = Camera.fitted(size, level, margins, tilt)

    def image(self, scene: Scene, caption: str) -> Image.Image:
        return headed(self.painter.paint(scene, self.camera, self.point), self.painter.level.name, caption, self.point)


def headed(surface: pygame.Surface, title: str, caption: str, point: float) -> Image.Image:
    left, room = MARGIN * point, surface.width - 2 * MARGIN * point
    write(surface, title, (left, 21 * point), 18 * point, bold=True, most=room)
    write(surface, caption, (left, 44 * point), 13 * point, COLOURS.muted, most=room)
    return image_of(surface)


def image_of(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def png_of(image: Image.Image) -> bytes:
    content = io.BytesIO()
    image.save(content, "PNG", compress_level=3)
    return content.getvalue()


def heat_pictures(maps: HeatMaps, summary: Summary, painter: Painter) -> tuple[dict[str, bytes], dict[str, Array]]:
    """A PNG of each heat map over the level, by file name, and the counts of each, by kind."""
    counts: dict[str, Array] = {}
    easel, pictures = Easel(painter, WIDTH, None, legends=1), {}
    for name, kind in HEAT_PICTURES.items():
        layer = heat_layer(maps, kind)
        counts[kind] = layer.counts
        overlays = frozenset([Overlay.ROUTES] if kind == Heat.EXPOSURE else [Overlay.ROUTES, Overlay.CONES])
        caption = f"{HEAT_WORDS[kind].meaning}. {settings_line(summary)}; cells of {maps.cell:g} m."
        caption = (not layer.counts.any() and why_no_path(summary)) or caption
        pictures[name] = png_of(easel.image(Scene(maps.analysis.occupancy, heat=(layer,), overlays=overlays), caption))
    return pictures, counts

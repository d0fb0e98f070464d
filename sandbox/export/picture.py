"""A scene as a picture, with a heading and legends."""

import io

import pygame
from PIL import Image

from stealthlab.sandbox.draw import checklist
from stealthlab.sandbox.draw.camera import Camera, Tilt
from stealthlab.sandbox.draw.legend import legends_height
from stealthlab.sandbox.draw.scene import Painter, Scene
from stealthlab.sandbox.draw.text import write
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.wording import stealth_title

WIDTH = 1280  # pixels, unless told
LEAST_FOR_CHECKLIST = 640  # pixels wide; on a smaller picture it would leave no room for the level
HEADING, CAPTION_FOOT, MARGIN, AXIS_LABELS = 62, 54, 18, 44  # points


class Renderer:
    """Draws scenes of one level at one size. With no height given, the level's shape sets it."""

    def __init__(
        self,
        painter: Painter,
        width: int,
        height: int | None,
        legends: int,
        tilt: Tilt | None = None,
        with_checklist: bool = False,
    ) -> None:
        self.painter, self.point = painter, max(width / WIDTH, 0.85)
        level, side = painter.level.size, (MARGIN + AXIS_LABELS * bool(tilt)) * self.point
        self._beside = (checklist.WIDTH + MARGIN / 2) * self.point * (with_checklist and width >= LEAST_FOR_CHECKLIST)
        margins = (
            side + self._beside,
            HEADING * self.point,
            side,
            max(legends_height(legends, width, self.point), MARGIN * self.point),
        )
        shape = 0.62 if tilt else min(max(level[1] / level[0], 0.1), 0.8)
        size = width, height or round((width - 2 * side - self._beside) * shape + margins[1] + margins[3])
        self.camera = Camera.fitted(size, level, margins, tilt)

    def image(self, scene: Scene, caption: str, title: str = "") -> Image.Image:
        level, surface = self.painter.level, self.painter.paint(scene, self.camera, self.point)
        title = level.name if scene.arena else stealth_title(title or level.name, level)
        if self._beside:
            room = MARGIN, HEADING, checklist.WIDTH, surface.height / self.point - HEADING - MARGIN
            checklist.draw_checklist(surface, pygame.Rect([edge * self.point for edge in room]), scene, self.point)
        return headed(surface, title, caption, self.point)


def headed(surface: pygame.Surface, title: str, caption: str, point: float) -> Image.Image:
    surface.fill(COLOURS.backdrop, (0, 0, surface.width, CAPTION_FOOT * point))  # over what sticks out of the level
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

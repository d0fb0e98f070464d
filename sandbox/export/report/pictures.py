"""Scenes drawn for a page: with no heading, since the page has its own, and with type that survives shrinking."""

from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.legend import legends_height
from stealthlab.sandbox.draw.scene import Painter, Scene
from stealthlab.sandbox.export.picture import image_of
from stealthlab.sandbox.export.report.page import Gallery, Picture
from stealthlab.sandbox.wording.heat import HEAT_WORDS, heat_meaning

WHOLE_WIDTH, HALF_WIDTH = 1280, 840  # pixels
POINT, MARGIN = 1.5, 14  # pixels
FLATTEST, TALLEST = 0.15, 0.8  # of the width


def scene_picture(painter: Painter, scene: Scene, caption: str, width: int = WHOLE_WIDTH) -> Picture:
    level, legends = painter.level.size, len(scene.legends)
    foot = legends_height(legends, width, POINT) if legends else MARGIN
    height = round((width - 2 * MARGIN) * min(max(level[1] / level[0], FLATTEST), TALLEST) + MARGIN + foot)
    camera = Camera.fitted((width, height), level, (MARGIN, MARGIN, MARGIN, foot), None)
    return Picture(image_of(painter.paint(scene, camera, POINT)), caption)


def heat_gallery(painter: Painter, scenes: list[Scene]) -> Gallery:
    """From scenes of one heat map each. Those with nothing to count are left out."""
    shown = [(scene, scene.heat[0].kind) for scene in scenes if scene.heat[0].counts.any()]
    captions = [(scene, f"{HEAT_WORDS[kind].title}. {heat_meaning(kind, painter.level)}.") for scene, kind in shown]
    return Gallery([scene_picture(painter, scene, caption, HALF_WIDTH) for scene, caption in captions])

"""The floor, walls, low walls, glass and cover. They need no kernel, so a level shows while the kernels compile."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pygame
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.shapes import regions_of
from stealthlab.engine.level.model import Level
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.theme import COLOURS, Colour

SHADOW = 0.14  # m that a wall's shadow falls down and to the right
HATCH = 0.4  # m between the lines that mark cover
GLINT = 0.9  # m between those on glass
LATTICE = 0.35  # m between those that cross on a low wall
MOST_HATCH_LINES = 600
MOST_HOLES = 100  # of a polygon that is cut into triangles, since the time grows with their square
LEAST_SQUARE = 14  # pixels between the floor's lines


class _Shapes:
    """Polygons or lines, as one array of corners so that they are projected together."""

    def __init__(self, geometries: Array) -> None:
        self.corners, owners = shapely.get_coordinates(geometries, return_index=True)
        self.starts = np.searchsorted(owners, np.arange(len(geometries) + 1))
        self.bounds = shapely.bounds(geometries)

    def in_view(self, camera: Camera, shift: float = 0) -> Iterator[list[list[float]]]:
        """One at a time: so many lists at once would set off the collector of garbage."""
        low, high = np.subtract(camera.floor_at((0, 0)), 2 * SHADOW), camera.floor_at(camera.size)
        seen = np.flatnonzero(((self.bounds[:, 2:] >= low) & (self.bounds[:, :2] <= high)).all(axis=1))
        pixels = np.floor(camera.project(*(self.corners + shift).T))
        for begin, end in zip(self.starts[seen].tolist(), self.starts[seen + 1].tolist(), strict=True):
            yield pixels[begin:end].tolist()


class _Region:
    def __init__(
        self, region: BaseGeometry, size: tuple[float, float], hatch: float = 0, leans: tuple[int, ...] = (1,)
    ) -> None:
        parts = shapely.get_parts(region.intersection(shapely.box(0, 0, *size)))
        parts = parts[shapely.area(parts) > 0]
        holed = shapely.get_num_interior_rings(parts) > 0  # pygame cannot fill around a hole
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(_with_few_holes(parts[holed])))
        self.fills = _Shapes(np.concatenate([parts[~holed], triangles]))
        self.edges = _Shapes(shapely.get_rings(parts))
        self.hatching = _Shapes(hatching(shapely.MultiPolygon(list(parts)), hatch, leans))

    def fill(self, layer: pygame.Surface, camera: Camera, colour: Colour, shift: float = 0) -> None:
        for corners in self.fills.in_view(camera, shift):
            pygame.draw.polygon(layer, colour, corners)


def _with_few_holes(polygons: Array) -> Array:
    """The same ground, with any polygon that has many holes cut through their middle, as often as it takes."""
    crowded = shapely.get_num_interior_rings(polygons) > MOST_HOLES
    pieces = [polygons[~crowded]]
    for polygon in polygons[crowded]:
        middles = shapely.get_coordinates(shapely.centroid(shapely.get_rings(polygon)[1:]))
        axis, halves = np.ptp(middles, axis=0).argmax(), np.array([polygon.bounds] * 2)
        halves[0, axis + 2] = halves[1, axis] = np.median(middles[:, axis])
        parts = shapely.get_parts(shapely.intersection(polygon, shapely.box(*halves.T)))
        pieces.append(_with_few_holes(parts[shapely.area(parts) > 0]))
    return np.concatenate(pieces)


def hatching(region: BaseGeometry, spacing: float, leans: tuple[int, ...]) -> Array:
    if not spacing or region.is_empty:
        return np.empty(0, object)
    left, top, right, bottom = region.bounds
    height = bottom - top
    xs = np.arange(left - height, right, max(spacing, (right - left + height) / MOST_HATCH_LINES))
    lines = [[(x + height * (lean > 0), top), (x + height * (lean < 0), bottom)] for x in xs for lean in leans]
    parts = shapely.get_parts(
        [region & shapely.MultiLineString(lines[first :: len(leans)]) for first in range(len(leans))]
    )
    return parts[shapely.length(parts) > 0]


def _trace(layer: pygame.Surface, shapes: _Shapes, camera: Camera, colour: Colour) -> None:
    for corners in shapes.in_view(camera):
        pygame.draw.aalines(layer, colour, False, corners)


class Terrain:
    """Drawn from above, in two passes, so that heat maps can lie between them."""

    def __init__(self, level: Level) -> None:
        self.size, self.regions = level.size, regions_of(level)
        self.walls = _Region(self.regions.opaque, level.size)
        self.glass = _Region(self.regions.glass - self.regions.opaque, level.size, GLINT, (-1,))
        self.low = _Region(self.regions.low - self.regions.opaque, level.size, LATTICE, (1, -1))
        self.cover = _Region(self.regions.cover & self.regions.floor, level.size, HATCH)
        # The camera's scale and part pixel, the pixels from the level's corner that the layer covers, and the layer.
        self._walls: tuple[object, pygame.Rect, pygame.Surface] = None, pygame.Rect(), pygame.Surface((0, 0))

    def frame(self, camera: Camera) -> pygame.Rect:
        """The level's rectangle, in pixels."""
        (left, top), (right, bottom) = np.floor([camera.project(0, 0), camera.project(*self.size)]).tolist()
        return pygame.Rect(left, top, right - left + 1, bottom - top + 1)

    def draw_floor(self, surface: pygame.Surface, camera: Camera) -> None:
        frame = self.frame(camera).clip(surface.get_rect())
        surface.fill(COLOURS.backdrop)
        surface.fill(COLOURS.floor, frame)
        step = 5 ** max(math.ceil(math.log(LEAST_SQUARE / camera.scale, 5)), 0)  # m
        for x in camera.project(np.arange(step, self.size[0], step), 0)[:, 0].tolist():
            surface.fill(COLOURS.floor_line, frame.clip((x, frame.top, 1, frame.height)))
        for y in camera.project(0, np.arange(step, self.size[1], step))[:, 1].tolist():
            surface.fill(COLOURS.floor_line, frame.clip((frame.left, y, frame.width, 1)))

    def draw_walls(self, surface: pygame.Surface, camera: Camera) -> None:
        """They are kept while the camera only pans by whole pixels, and then drawn with room to pan on."""
        frame, view = self.frame(camera), surface.get_rect()
        key = camera.scale, *(round(at % 1, 6) for at in camera.origin)
        needed, is_panning = frame.clip(view).move(-frame.left, -frame.top), key == self._walls[0]
        if not needed:
            return
        if not (is_panning and self._walls[1].contains(needed)):
            area = frame.clip(view.inflate(view.size) if is_panning else view)
            layer = self._walls_layer(replace(camera.panned(-area.left, -area.top), size=area.size))
            self._walls = key, area.move(-frame.left, -frame.top), layer
        surface.blit(self._walls[2], self._walls[1].move(frame.topleft))

    def _walls_layer(self, camera: Camera) -> pygame.Surface:
        layer = pygame.Surface(camera.size, pygame.SRCALPHA)
        layer.set_clip(self.frame(camera))
        self.cover.fill(layer, camera, COLOURS.cover)
        _trace(layer, self.cover.hatching, camera, COLOURS.cover_hatch)
        _trace(layer, self.cover.edges, camera, COLOURS.cover_hatch)
        self.walls.fill(layer, camera, COLOURS.shadow, SHADOW)
        self.glass.fill(layer, camera, COLOURS.glass)
        _trace(layer, self.glass.hatching, camera, COLOURS.glass_glint)
        _trace(layer, self.glass.edges, camera, COLOURS.glass_edge)
        self.low.fill(layer, camera, COLOURS.low_wall)
        _trace(layer, self.low.hatching, camera, COLOURS.low_wall_hatch)
        _trace(layer, self.low.edges, camera, COLOURS.low_wall_edge)
        self.walls.fill(layer, camera, COLOURS.wall)
        _trace(layer, self.walls.edges, camera, COLOURS.wall_edge)
        pygame.draw.rect(layer, COLOURS.wall_edge, self.frame(camera), 1)
        return layer

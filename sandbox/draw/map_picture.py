"""A map as its editor holds it, coloured by role, and the marks of its warnings. Neither needs a level or a kernel."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import pygame
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.importers.draft import Frame
from stealthlab.engine.importers.drawing import Layer, MapObject, MapWarning, Patch
from stealthlab.engine.importers.names import AREAS, Role
from stealthlab.sandbox.draw.camera import Camera, Pair
from stealthlab.sandbox.draw.canvas import new_surface
from stealthlab.sandbox.draw.sprites import dot
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded

if TYPE_CHECKING:  # the readers are slow to import, and most windows open no map
    from stealthlab.engine.importers.roles import Assignment
    from stealthlab.engine.importers.survey import Group, MapSurvey

ROLE_INKS = {
    Role.WALL: COLOURS.wall_edge,
    Role.GLASS: COLOURS.glass_edge,
    Role.LOW: COLOURS.fallen,
    Role.FLOOR: COLOURS.chosen,
    Role.COVER: COLOURS.cover_absent,
    Role.START: COLOURS.player,
    Role.GOAL: COLOURS.goal,
    Role.GUARD: COLOURS.enemy,
    Role.CAMERA: COLOURS.alarm,
    Role.PATROL: COLOURS.wanderer,
    Role.DOOR: COLOURS.door_edge,
    Role.KEY: COLOURS.key,
    Role.SWITCH: COLOURS.switch,
    Role.LOOT: COLOURS.loot,
    Role.PASSAGE: COLOURS.passage,
    Role.PACK: COLOURS.pack,
    Role.LOOT_SPOT: COLOURS.gate_edge,
    Role.HIGH: COLOURS.high,
    Role.SAFE_ROOM: COLOURS.never_seen,
    Role.NO_SPAWN: COLOURS.gate,
}
MOST_SHAPES = 5_000  # that are drawn of one list
MOST_NUMBERED = 99  # warnings
DOT, RING = 9, 11  # points: across a point of the map, and the radius of a mark around it
FAR = 10_000  # pixels outside the view at which shapes are cut, since pygame fills a polygon row by row
GOLDEN_ANGLE = 137.5  # degrees of hue, so that neighbouring tiles differ


def ink_of(each: "Assignment") -> Colour:
    """With no role, each tile has a dim colour of its own, so that the shapes that tiles make can be told."""
    if each.role:
        return ROLE_INKS[each.role]
    if isinstance(each.item, MapObject):
        return COLOURS.camera_body
    number = sum(map(ord, each.item.id)) if not each.item.id.isdecimal() else int(each.item.id)
    return tuple(pygame.Color.from_hsva(number * GOLDEN_ANGLE % 360, 24, 15 + 4 * (number % 4), 100))


class MapPicture:
    def __init__(self, survey: "MapSurvey", frame: Frame) -> None:
        self.frame, self.size = frame, frame.point(survey.drawing.bounds[2:])
        self.parts = [part for group in survey.groups for part in group.parts]
        shown = [each for each in survey.roles.assignments if each.role or not each.layer.scrolls]
        cells = {group.layer: group.count for group in survey.groups}
        # The editors stack their layers in opposite orders, so the fullest go under, and what has a role on top.
        shown.sort(key=lambda each: (bool(each.role), each.role not in AREAS, -cells.get(each.layer, 0)))
        self.tiles = [each for each in shown if isinstance(each.item, Patch)]
        self.things = [(each, each.item.shape) for each in shown if isinstance(each.item, MapObject)]
        self.tree = shapely.STRtree(frame.shape(np.array([shape for _, shape in self.things], object)))
        self._kept: tuple[object, pygame.Surface] | None = None

    def part_at(self, place: Pair, reach: float) -> "tuple[Group, Assignment] | None":
        """The smallest object within `reach` metres, or else the top tile."""
        near = self.tree.query(shapely.Point(place), "dwithin", reach)
        found = [self.things[index][0] for index in near[np.argsort(shapely.area(self.tree.geometries[near]))]]
        found = [each for each in found if not each.layer.is_derived]
        pixel = np.array(self.frame.pixel(place))
        under = (
            each
            for each in reversed(self.tiles)
            if isinstance(each.item, Patch)
            and (each.item.cells == (pixel - each.layer.offset) // each.layer.grid).all(axis=1).any()
        )
        top = found[0] if found else next(under, None)
        return top and (next(part for part in self.parts if part.layer is top.layer and top in part.members), top)

    def painted(self, camera: Camera, point: float, lit: Sequence["Group"]) -> pygame.Surface:
        if not self._kept or self._kept[0] != (camera, point, tuple(lit)):
            self._kept = (camera, point, tuple(lit)), self._paint(camera, point, lit)
        return self._kept[1]

    def _paint(self, camera: Camera, point: float, lit: Sequence["Group"]) -> pygame.Surface:
        surface, chosen = new_surface(camera.size), {each.item for group in lit for each in group.members}
        low, high = np.clip([camera.project(0, 0), camera.project(*self.size)], -1, np.add(camera.size, 1))
        edge = pygame.Rect(*low, *(high - low))
        surface.fill(COLOURS.backdrop)
        surface.fill(COLOURS.floor, edge.clip(surface.get_rect()))
        self._draw_tiles(surface, camera, ((each, ink_of(each)) for each in self.tiles))
        self._draw_tiles(surface, camera, ((e, faded(COLOURS.accent, 0.6)) for e in self.tiles if e.item in chosen))
        pygame.draw.rect(surface, COLOURS.wall_edge, edge, 1)
        layer = pygame.Surface(camera.size, pygame.SRCALPHA)
        for index in np.sort(self.tree.query(_view_of(camera)))[-MOST_SHAPES:]:
            each, shape = self.things[index][0], self.tree.geometries[index]
            if isinstance(each.item, MapObject) and each.item.is_mesh and each.item not in chosen:
                continue  # the walls show it
            ink = COLOURS.white if each.item in chosen else ink_of(each)
            fill = faded(COLOURS.accent, 0.6) if each.item in chosen else faded(ink, 0.7 if each.role else 0.1)
            is_route = each.role not in AREAS and isinstance(each.item, MapObject) and each.item.corners
            if has_holes := bool(shapely.get_num_interior_rings(shape)):  # which pygame would fill
                for pixels, is_area in _outlines(shapely.constrained_delaunay_triangles(shape), camera):
                    if is_area:
                        pygame.draw.polygon(layer, fill, pixels)
            for pixels, is_area in _outlines(shape, camera):
                if len(pixels) == 1:
                    mark = dot(round(DOT * point), ink)
                    layer.blit(mark, mark.get_rect(center=pixels[0]))
                    continue
                if is_area and not (is_route or has_holes):
                    pygame.draw.polygon(layer, fill, pixels)
                pygame.draw.lines(layer, ink, False, pixels, round((1 + (not is_area)) * point))
        surface.blit(layer)
        return surface

    def _draw_tiles(
        self, surface: pygame.Surface, camera: Camera, tiles: Iterable[tuple["Assignment", Colour]]
    ) -> None:
        """Each pixel looks up its cell, so the cost does not grow as the view zooms in."""
        runs: dict[tuple[Layer, bool], list[tuple[Array, Colour]]] = {}
        for each, ink in tiles:
            if isinstance(each.item, Patch):
                runs.setdefault((each.layer, bool(each.role)), []).append((each.item.cells, ink))
        corner = self.frame.pixel(camera.floor_at((0, 0)))
        pixel = 1 / (camera.scale * self.frame.scale)  # the map's, in one of the view's
        for (layer, _), patches in runs.items():
            # Where several cells fall in a pixel, any of them colours it.
            steps = [math.ceil(pixel / side) for side in layer.grid]
            columns, rows = (
                ((at + (np.arange(count) + 0.5) * pixel - offset) // (side * step)).astype(int)
                for at, count, offset, side, step in zip(
                    corner, camera.size, layer.offset, layer.grid, steps, strict=True
                )
            )
            first, size = (columns[0], rows[0]), (columns[-1] - columns[0] + 1, rows[-1] - rows[0] + 1)
            image = np.zeros(size[::-1], "<u4")
            for cells, ink in patches:
                seen = cells // steps - first
                seen = seen[((seen >= 0) & (seen < size)).all(axis=1)]
                image[seen[:, 1], seen[:, 0]] = int.from_bytes(bytes(ink), "little")
            view = image[rows - first[1]].take(columns - first[0], axis=1)
            surface.blit(pygame.image.frombytes(view.tobytes(), camera.size, "RGBA"))


def _view_of(camera: Camera, margin: float = 0) -> shapely.Polygon:
    width, height = camera.size
    return shapely.box(*camera.floor_at((-margin, -margin)), *camera.floor_at((width + margin, height + margin)))


def _outlines(shape: BaseGeometry, camera: Camera) -> Iterator[tuple[list[list[float]], bool]]:
    """In pixels, each with whether it is the outside of an area."""
    if max(map(abs, camera.project(*np.reshape(shape.bounds, (2, 2)).T).flat)) > FAR:
        shape = shapely.make_valid(shape).intersection(_view_of(camera, FAR / 10))
    for part in shapely.get_parts(shape):
        for number, line in enumerate(shapely.get_rings(part) if part.geom_type == "Polygon" else [part]):
            if pixels := camera.project(*shapely.get_coordinates(line).T).tolist():
                yield pixels, part.geom_type == "Polygon" and not number


class WarningMarks:
    """An outline around all that each warning is about, and a place for its number."""

    def __init__(self, warnings: Sequence[MapWarning]) -> None:
        self.warnings = warnings
        self._kept: tuple[object, pygame.Surface] | None = None

    def painted(self, camera: Camera, point: float, lit: int | None) -> pygame.Surface:
        if self._kept and self._kept[0] == (camera, point, lit):
            return self._kept[1]
        layer = pygame.Surface(camera.size, pygame.SRCALPHA)
        for number, warning in sorted(enumerate(self.warnings), key=lambda each: each[0] == lit):
            ink, width = (COLOURS.white, 3) if number == lit else (COLOURS.warning, 1)
            outlines = (each for shape in warning.shapes if not shape.is_empty for each in _outlines(shape, camera))
            for pixels, _ in islice(outlines, MOST_SHAPES // len(self.warnings) + 1):
                if len(pixels) == 1:
                    pygame.draw.aacircle(layer, ink, pixels[0], RING * point, max(round(width * point), 1))
                else:
                    pygame.draw.lines(layer, ink, False, pixels, max(round(width * point), 1))
        self._kept = (camera, point, lit), layer
        return layer

    def anchors(self, camera: Camera, point: float) -> Iterator[tuple[int, Pair]]:
        """Each warning's number, and a pixel at the top right of the first of its shapes that is in view."""
        for number, warning in enumerate(self.warnings[:MOST_NUMBERED]):
            if warning.shapes:
                corners, owners = shapely.get_coordinates(warning.shapes[:MOST_SHAPES], return_index=True)
                pixels = camera.project(*corners.T)
                if len(seen := np.flatnonzero(((pixels >= 0) & (pixels <= camera.size)).all(axis=1))):
                    own = pixels[seen[owners[seen] == owners[seen[0]]]]
                    x, y = own[np.argmax(own @ (1, -1))].tolist()
                    shift = RING * point * (1 if len(own) == 1 else 0.4)
                    yield number, (x + shift, y - shift)

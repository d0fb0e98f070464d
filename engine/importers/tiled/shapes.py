"""Where Tiled draws an object, and the collision shapes of a tile."""

from dataclasses import dataclass
from functools import cached_property

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.importers.drawing import Place
from stealthlab.engine.importers.tiled.records import Object, Tile, Tileset

ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29  # a gid's flips
NUMBER = (1 << 28) - 1  # the rest of it, less a fourth flag that only hexagonal maps use
QUARTER_SIDES = 6  # of an ellipse, which then strays from the curve by under 1% of its radius
LINE_WIDTH = 1.0  # px, of a line among a tile's collision shapes


@dataclass(frozen=True)
class TileInstance:
    """A tile as a gid gives it."""

    tileset: Tileset
    tile: Tile
    gid: int

    @property
    def size(self) -> Place:
        return self.tile.width or self.tileset.tilewidth, self.tile.height or self.tileset.tileheight

    @property
    def turn(self) -> tuple[tuple[bool, bool], float]:
        """Its three flips, as flips across and down and then a rotation."""
        across, down = bool(self.gid & ACROSS), bool(self.gid & DOWN)
        return ((down, not across), 90.0) if self.gid & DIAGONAL else ((across, down), 0.0)

    @cached_property
    def _collision(self) -> BaseGeometry | None:
        """Flipped, and in a unit square."""
        shapes = (
            [placed(outline(part), part) for part in self.tile.objectgroup.objects] if self.tile.objectgroup else []
        )
        areas = [
            shape.buffer(LINE_WIDTH / 2, cap_style="flat")
            if shape.geom_type == "LineString"
            else shapely.make_valid(shape).buffer(0)
            for shape in shapes
        ]
        if not all(self.size) or (whole := shapely.union_all(areas)).is_empty:
            return None
        whole = affinity.scale(whole, 1 / self.size[0], 1 / self.size[1], origin=(0, 0))
        if self.gid & DIAGONAL:  # before the other two
            whole = affinity.affine_transform(whole, [0, 1, 1, 0, 0, 0])
        return affinity.scale(whole, -1 if self.gid & ACROSS else 1, -1 if self.gid & DOWN else 1, origin=(0.5, 0.5))

    def collision_in(self, left: float, top: float, width: float, height: float) -> BaseGeometry | None:
        if self._collision is None:
            return None
        return affinity.affine_transform(self._collision, [width, 0, 0, height, left, top])

    def collision_in_cell(self, grid: Place) -> BaseGeometry | None:
        """A tile stands on its cell's bottom left corner, and may be larger than the cell."""
        if self._collision is None:
            return None
        room = grid if self.tileset.tilerendersize == "grid" else self.size
        left, top, width, height = self.fitted(room)
        if self.gid & DIAGONAL:
            width, height, room = height, width, room[::-1]
        return self.collision_in(left, top + grid[1] - room[1], width, height)

    def fitted(self, room: Place) -> tuple[float, float, float, float]:
        """Its picture's left, top, width and height when drawn in `room`, with the tileset's drawing offset."""
        across, down = (side / (own or side or 1) for side, own in zip(room, self.size, strict=True))
        width, height = room
        if self.tileset.fillmode == "preserve-aspect-fit" and all(self.size):
            across = down = min(across, down)
            width, height = self.size[0] * across, self.size[1] * down
        offset = self.tileset.tileoffset
        return offset.x * across + (room[0] - width) / 2, offset.y * down + (room[1] - height) / 2, width, height


def picture_box(record: Object, stamp: TileInstance) -> tuple[float, float, float, float]:
    """The left, top, width and height of a tile object, from its own x and y."""
    room = record.width or stamp.size[0], record.height or stamp.size[1]
    anchor = stamp.tileset.objectalignment.replace("unspecified", "bottomleft")
    across = 0 if "left" in anchor else 1 if "right" in anchor else 0.5
    down = 0 if "top" in anchor else 1 if "bottom" in anchor else 0.5
    left, top, width, height = stamp.fitted(room)
    return left - across * room[0], top - down * room[1], width, height


def corners_of(record: Object) -> list[Place]:
    return [(corner.x, corner.y) for corner in record.polygon or record.polyline or ()]


def outline(record: Object) -> BaseGeometry:
    """The shape of any object but a tile, from its own x and y."""
    width, height = record.width, record.height
    if corners := corners_of(record):
        if record.polygon and len(corners) > 2:
            return shapely.Polygon(corners)
        return shapely.LineString(corners) if len(corners) > 1 else shapely.Point(corners[0])
    if record.point or not (width or height):
        return shapely.Point(0, 0)
    if not (width and height):
        return shapely.LineString([(0, 0), (width, height)])
    if record.ellipse:
        circle = shapely.Point(1, 1).buffer(1, quad_segs=QUARTER_SIDES)
        return affinity.scale(circle, width / 2, height / 2, origin=(0, 0))
    if record.capsule:
        left, top, right, bottom = shapely.box(0, 0, width, height).bounds
        radius = min(right - left, bottom - top) / 2
        spine = shapely.LineString([(left + radius, top + radius), (right - radius, bottom - radius)])
        return spine.buffer(radius, quad_segs=QUARTER_SIDES)
    return shapely.box(0, 0, width, height)


def placed(shape: BaseGeometry, record: Object, offset: Place = (0, 0)) -> BaseGeometry:
    """Turned clockwise about the object's x and y, and moved there."""
    if record.rotation:
        shape = affinity.rotate(shape, record.rotation, origin=(0, 0))
    return affinity.translate(shape, record.x + offset[0], record.y + offset[1])

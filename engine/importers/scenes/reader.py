"""A 3D scene as a Drawing: its storeys side by side, with their walls, and with its markers where they fall."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.importers.coordinates import SceneCoordinates
from stealthlab.engine.importers.drawing import Drawing, Layer, Link, MapObject, MapWarning, Place
from stealthlab.engine.importers.names import AREAS, ENDS, ENEMIES, ITEMS, NOTHING, Role, lookup, plain
from stealthlab.engine.importers.options import ImportOptions, point_in
from stealthlab.engine.importers.reading import Files, within
from stealthlab.engine.importers.scenes.ground import FINE, SURROUNDINGS, End, Ground, ground_of
from stealthlab.engine.importers.scenes.layout import Layout
from stealthlab.engine.importers.scenes.markers import Markers, Part, bare
from stealthlab.engine.importers.scenes.obj import read_obj
from stealthlab.engine.importers.scenes.scene import Node, Scene
from stealthlab.engine.importers.scenes.walls import Kind
from stealthlab.engine.level.model import Player

Y_UP = {"y": np.eye(3), "z": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])}
FORWARDS = {"godot": "-z", "unreal": "+x"}  # by the program that wrote a scene. glTF's own is +z.
WALL_ROLES = {Kind.WALL: Role.WALL, Kind.LOW: Role.LOW, Kind.SEE_THROUGH: Role.GLASS}
SNAP = 0.25  # m that a marker is moved out of a wall without a word, since walls are only as exact as the columns
PERCH = 0.05  # m round an enemy over a drop or a low wall, that is cleared for it
TALL = 2  # times its depth, past which a scene may be lying on its side
MOST_OUTLINED = 6_000  # corners of a zone's meshes, past which their convex hull stands for them


def read_scene(path: Path, files: Files, options: ImportOptions) -> Drawing:
    if path.suffix.lower() == ".obj":
        scene = read_obj(path, files)
    else:
        from stealthlab.engine.importers.scenes.gltf import read_gltf

        scene = read_gltf(path, files)
    with within(path):
        return _Flattener(scene, options).drawing(path.stem)


def _into_metres(root: Node, to_metres: Array) -> None:
    for node in root.family() if (to_metres != np.eye(3)).any() else ():
        node.triangles, node.clear = node.triangles @ to_metres.T, node.clear @ to_metres.T
        node.matrix = None if node.matrix is None else np.vstack([to_metres @ node.matrix[:3], node.matrix[3]])


class _Flattener:
    def __init__(self, scene: Scene, options: ImportOptions) -> None:
        self.scene, self.options, self.scale = scene, options, options.scale or 1.0
        self.to_metres = self.scale * Y_UP[options.scene.up]
        usual = next((axis for program, axis in FORWARDS.items() if program in scene.generator.lower()), None)
        self.forward = options.scene.forward or usual or {"y": "+z", "z": "-y"}[options.scene.up]
        _into_metres(scene.root, self.to_metres)
        self.markers = markers = Markers(scene.root, options)
        self._tie_routes()
        self.warnings: dict[str, list[tuple[str, BaseGeometry | None]]] = {}  # by cause, each place with its mark
        self.perches: list[BaseGeometry] = []

        self.ends = [self._end(role) for role in ENDS]
        radius = self._of_player("radius")
        used = markers.with_role(*ITEMS, Role.PACK, Role.PASSAGE)
        things = [stop.at for part in used for stop in _ends_of(part)]
        guards = markers.with_role(Role.GUARD)
        self.ground: Ground = ground_of(
            markers.solids, self.ends, things, [guard.at for guard in guards], options.scene, radius, self._written
        )
        patrols = [np.array([each.at for each in (guard, *guard.stops)]) for guard in guards if guard.stops]
        self.layout = Layout(self.ground, patrols, options.scene, radius)
        self.coordinates = SceneCoordinates(self.to_metres, self.layout.storeys)

    def _written(self, at: Array) -> str:
        """As an option takes it."""
        decimals = max(2 + round(math.log10(self.scale)), 0)
        return ",".join(f"{each:.10g}" for each in np.linalg.solve(self.to_metres, at).round(decimals) + 0.0)

    def _warn(self, place: str, cause: str, mark: Array | None = None) -> None:
        self.warnings.setdefault(cause, []).append((place, None if mark is None else shapely.Point(mark / self.scale)))

    def _tie_routes(self) -> None:
        """A guard that names a route walks that one's points, as it would its own."""
        routes = {plain(part.node.name): part for part in self.markers.with_role(Role.PATROL) if part.stops}
        self.walked: set[Part] = set()
        for guard in self.markers.with_role(Role.GUARD):
            name = self.markers.route_named_by(guard.node)
            if name and not guard.stops and (route := routes.get(name)):
                guard.stops = route.stops
                self.walked.add(route)

    def _of_player(self, key: str) -> float:
        """A wrong value is left for the level's checks to name."""
        stated = [lookup(part.node.extras, [key]) for part in self.markers.with_role(Role.START)[:1]]
        values: list[Any] = [*(found[1] for found in stated if found), self.options.player.get(key)]
        sound = (value for value in values if type(value) in (int, float) and 0 < value < 20)
        return float(next(sound, Player.model_fields[key].default))

    def _end(self, role: Role) -> End | None:
        said = getattr(self.options, role.value)
        if numbers := point_in(said):
            if len(numbers) == 3:
                return End(f"{role.value} {said}", self.to_metres @ numbers, role.value)
            at = self.to_metres @ np.insert(numbers, "xyz".index(self.options.scene.up), 0)
            return End(f"{role.value} {said}", at + np.array([0, np.nan, 0]), role.value)
        return next((End(part.node.place, part.at) for part in self.markers.with_role(role)), None)

    def drawing(self, title: str) -> Drawing:
        layout, markers = self.layout, self.markers
        things: dict[Layer, dict[str, MapObject]] = {layer: {} for layer in markers.layers}
        for part in markers.marked:
            for its_part, thing in self._things_of(part):
                things[its_part.layer].setdefault(thing.id, thing)
        for parts, is_mesh in ((markers.loose, False), (markers.meshes, True)):
            for part, shape in zip(parts, self._roughly(parts), strict=True):
                role = (part.role or Role.WALL).value if is_mesh else NOTHING
                things[part.layer].setdefault(part.thing.id, self._thing(part, shape, role, is_mesh=is_mesh))
        made = [*self._typed_ends(), *self._stairs(), *self._walls()]
        self._warn_of_the_whole()
        layers = [
            replace(layer, things=tuple(its.values()), is_decoration=False, properties=self._shared(layer))
            for layer, its in things.items()
            if its
        ]
        warnings = (
            MapWarning(
                f"{each[0][0]}{f', and {len(each) - 1:,} more' * (len(each) > 1)}: {cause}".removeprefix(": "),
                tuple(mark for _, mark in each if mark),
            )
            for cause, each in self.warnings.items()
        )
        width, depth = (layout.size / self.scale).tolist()
        return Drawing(
            title,
            1 / self.scale,
            (0, 0, width, depth),
            (Layer("from the meshes", (1, 1), things=tuple(made), is_derived=True), *layers),
            self.scene.root.extras,
            notes=tuple(self._notes()),
            warnings=tuple(warnings),
            scene=self.coordinates,
        )

    def _shared(self, layer: Layer) -> dict[str, Any]:
        """A group's properties are for its members, but a marker's are its own."""
        return (
            {} if any(layer.properties is part.node.extras for part in self.markers.marked) else dict(layer.properties)
        )

    def _thing(self, part: Part, shape: BaseGeometry, role: str, **more: Any) -> MapObject:
        """`shape` is in the level's metres."""
        shape = shapely.transform(shape, lambda points: points / self.scale)
        corners = _corners(shape) if isinstance(shape, shapely.LineString) else ()
        return replace(part.thing, shape=shape, role=role, corners=corners, **more)

    def _roughly(self, parts: list[Part]) -> list[BaseGeometry]:
        """Enough to mark them in the window."""
        places = np.array([part.at for part in parts]).reshape(-1, 3)
        return [*map(shapely.Point, self.coordinates.to_level(places @ np.linalg.inv(self.to_metres).T))]

    def _things_of(self, part: Part) -> Iterator[tuple[Part, MapObject]]:
        role, layout = part.role or Role.WALL, self.layout
        if part in self.walked:
            return
        if role in ENDS and (end := self.ends[ENDS.index(role)]) and end.at is part.at:
            at = self._end_place(role)
            reach = np.ptp(part.corners[:, ::2], axis=0).min() / 2 if len(part.corners) and role == Role.GOAL else 0
            yield (
                part,
                self._thing(part, shapely.box(*at - reach, *at + reach) if reach else shapely.Point(at), role.value),
            )
            return
        points = (
            _ends_of(part) if role == Role.PASSAGE else part.stops if role == Role.PATROL and part.stops else [part]
        )
        storeys = [layout.storey_at(_foot(each) if role in AREAS else each.at) for each in points]
        if (storey := storeys[0]) is None or (role == Role.PASSAGE and None in storeys):
            self._warn(part.node.place, "is left out, since it is far from any floor that can be walked to")
        elif role in AREAS:
            yield part, self._thing(part, self._footprint(part, storey), role.value)
        elif role == Role.PASSAGE:
            ends = [
                self._snapped(layout.laid(end.at, its or 0), layout.standing_room)
                for end, its in zip(points, storeys, strict=True)
            ]
            shape = shapely.LineString(ends) if len(ends) > 1 else shapely.Point(ends[0])
            yield part, self._thing(part, shape, role.value, name=bare(part.node.name))
        elif role == Role.PATROL:
            stops = [layout.laid(stop.at, storey) for stop in self._on_storey(part, points, storey)]
            yield (
                part,
                self._thing(part, shapely.LineString(stops) if len(stops) > 1 else shapely.Point(stops[0]), role.value),
            )
        elif role in ENEMIES:
            yield from self._enemy(part, role, storey)
        else:
            at = layout.laid(part.at, storey)
            is_on_desk = role in ITEMS and shapely.contains_xy(layout.areas[Kind.LOW], *at)
            yield (
                part,
                self._thing(
                    part, shapely.Point(at if is_on_desk else self._snapped(at, layout.open_floor)), role.value
                ),
            )

    def _snapped(self, at: Array, area: BaseGeometry, most: float = SNAP) -> Array:
        shapely.prepare(area)
        if area.is_empty or shapely.contains_xy(area, *at):
            return at
        line = shapely.shortest_line(area, shapely.Point(at))
        return np.array(line.coords[0]) if line.length <= most else at

    def _end_place(self, role: Role) -> Array:
        layout, end, surface = self.layout, self.ends[ENDS.index(role)], self.ground.ends[ENDS.index(role)]
        assert end and surface is not None
        (fits,) = layout.surfaces.places(np.array([surface]))
        at, fits = (layout.laid(each, layout.storey[surface]) for each in (end.at, fits))
        area = layout.standing_room if role == Role.START else layout.open_floor
        moved = self._snapped(at, area, SNAP)
        if not area.intersects(shapely.Point(moved).buffer(1e-6)):
            moved = self._snapped(fits, area, math.inf)
            self._warn(end.place, f"is not clear of the walls, so it is moved {math.dist(at, moved):.2f} m", moved)
        return moved

    def _typed_ends(self) -> Iterator[MapObject]:
        for role, end in zip(ENDS, self.ends, strict=True):
            if end and end.option:
                at = shapely.Point(self._end_place(role) / self.scale)
                yield MapObject(role.value, end.place, at, end.place, role=role.value)

    def _footprint(self, part: Part, storey: int) -> BaseGeometry:
        if not len(part.corners):
            return shapely.Point(self.layout.laid(part.at, storey))
        flat = self.layout.laid(part.corners, storey)
        hull = shapely.LineString(flat).convex_hull
        if part.role in (Role.DOOR, Role.WALL, Role.GLASS, Role.LOW):  # it must meet the walls on either side
            return shapely.oriented_envelope(
                hull.buffer(self.layout.surfaces.columns.side, join_style="mitre", cap_style="square")
            )
        if len(flat) > MOST_OUTLINED:
            return hull
        triangles = np.asarray(shapely.polygons(flat.reshape(-1, 3, 2)))
        outline = shapely.union_all(triangles[shapely.area(triangles) > 1e-9], grid_size=1e-3).simplify(0.01)
        return hull if outline.is_empty else outline

    def _on_storey(self, owner: Part, stops: list[Part], storey: int) -> list[Part]:
        kept = [stop for stop in stops if self.layout.storey_at(stop.at) == storey]
        if len(kept) < len(stops):
            cause = "an enemy keeps to one storey, so the points of its patrol that are off that one are left out"
            self._warn(owner.node.place, cause, self.layout.laid(owner.at, storey))
        return kept

    def _enemy(self, part: Part, role: Role, storey: int) -> Iterator[tuple[Part, MapObject]]:
        layout, stops = self.layout, self._on_storey(part, part.stops, storey)
        at = self._snapped(layout.laid(part.at, storey), layout.open_floor)
        if any(shapely.intersects_xy(layout.areas[kind], *at) for kind in (Kind.LOW, Kind.SEE_THROUGH)):
            self.perches.append(shapely.box(*at - PERCH, *at + PERCH))
        if role == Role.GUARD and any(layout.overlooks(each.at) for each in (part, *stops)):
            self._warn(
                part.node.place, "could look down on another floor, but sight between floors is not modelled", at
            )
        properties = dict(part.node.extras)
        if part.stops:
            stated = lookup(properties, self.markers.route_keys)
            properties.pop(stated[0] if stated else "", None)
            properties |= {self.markers.route_keys[0]: [Link(stop.thing.id) for stop in stops]} if stops else {}
        facing = self._facing(part, at)
        keys = {} if facing is None else {"facing": facing}
        yield part, self._thing(part, shapely.Point(at), role.value, keys=keys, properties=properties)
        for stop in stops:
            yield stop, self._thing(stop, shapely.Point(layout.laid(stop.at, storey)), Role.PATROL.value)

    def _facing(self, part: Part, at: Array) -> float | None:
        """A camera that renders, and a spotlight, look along their own −z."""
        lens = next((node for node in part.node.family() if node.is_view and part.role == Role.CAMERA), None)
        matrix, forward = (lens or part.node).matrix, "-z" if lens else self.forward
        if matrix is None:
            if not part.stops:
                self._warn(part.node.place, "faces along +x, since an OBJ file holds no rotations; export glTF", at)
            return None
        x, y, z = matrix[:3, "xyz".index(forward[1])] * (1 if forward[0] == "+" else -1)
        if math.hypot(x, z) <= 0.02 * abs(y):
            self._warn(
                part.node.place,
                f"has no facing, since its {forward} is upright; scene.forward names another axis",
                at,
            )
            return None
        return round(math.degrees(math.atan2(z, x)), 2) % 360

    def _stairs(self) -> Iterator[MapObject]:
        for number, crossing in enumerate(self.layout.crossings()):
            place = f"the way between storeys at {self._written(crossing.at)}"
            if crossing.ends is None:
                self._warn(place, "is left out, since it is too narrow for the player")
                continue
            line = shapely.LineString(crossing.ends / self.scale)
            keys = {"time": round(crossing.length / self._of_player("speed"), 2)}
            yield MapObject(
                f"stairs {number}", place, line, "stairs", corners=_corners(line), role="passages", keys=keys
            )

    def _walls(self) -> Iterator[MapObject]:
        for kind, role in WALL_ROLES.items():
            area: BaseGeometry = self.layout.areas[kind]
            if self.perches and kind != Kind.WALL:
                area = area.difference(shapely.union_all(self.perches))
            for number, polygon in enumerate(
                shapely.get_parts(shapely.transform(area, lambda points: points / self.scale))
            ):
                if polygon.area:
                    yield MapObject(f"{role.value} {number}", "the meshes", polygon, role=role.value)

    def _warn_of_the_whole(self) -> None:
        layout, (start, goal), side = self.layout, self.ground.ends, self.layout.surfaces.columns.side
        if self.ground.is_cut_off:
            self._warn(
                "", f"its floor is too large to read whole, so it is cut off {SURROUNDINGS:g} m beyond the markers"
            )
        if side > FINE and not self.options.scene.voxel:
            self._warn("", f"it is so large that its floor is found in columns of {side:g} m, which may close doorways")
        corners = self.scene.root.corners()
        if "up" not in self.options.scene.model_fields_set and np.ptp(corners[:, 1]) > TALL * np.ptp(corners[:, 2]):
            self._warn("", "it is far taller than it is deep, as if its z were up; --up or scene.up says which axis is")
        has_figures = self.options.types or any(node.extras for node in self.scene.root.family())
        if self.markers.with_role(Role.GUARD) and not has_figures:
            advice = "export its custom properties too, or give [types.guard] in a recipe"
            self._warn("", f"no node has extras, so its guards have the default figures; {advice}")
        for part in self.markers.carried:
            self._warn(
                part.node.place, "is left out, since an enemy cannot carry an item; a door's `needs` can name the enemy"
            )
        regions = layout.surfaces.region
        if (
            start is not None
            and goal is not None
            and regions[start] != regions[goal]
            and not self.markers.with_role(Role.PASSAGE)
        ):
            here, there = layout.nearest_between(regions[start], regions[goal])
            gap = f"its floor, at {self._written(there)}, is nearest to the start's at {self._written(here)}"
            advice = "if nothing should part them, see --step, --slope and --headroom, or --ignore what does"
            self._warn(
                "", f"the goal cannot be walked to: {gap}; {advice}", layout.laid(here, layout.storey_at(here) or 0)
            )

    def _notes(self) -> Iterator[str]:
        storeys, side = self.layout.storeys, self.layout.surfaces.columns.side
        yield f"A unit is {self.scale:g} m, and the floor is found in columns of {side:g} m."
        axes = "x, z" if self.options.scene.up == "y" else "x, −y"
        corners = [(_pair(storey.at), _pair(storey.corner / self.scale)) for storey in storeys]
        if len(storeys) == 1:
            yield f"The level's (0, 0) is the scene's ({axes}) = {corners[0][1]}."
        else:
            yield f"Its {len(storeys)} storeys lie side by side, lowest first; sight between them is not modelled."
            pairs = ", ".join(map(" = ".join, corners))
            yield f"Their corners, as the level's (x, y) = the scene's ({axes}), are {pairs}."
        if self.scene.root.matrix is not None and self.markers.with_role(*ENEMIES):
            yield f"Each enemy looks along its own {self.forward} axis, unless a recipe's scene.forward names another."


def _corners(line: shapely.LineString) -> tuple[Place, ...]:
    return tuple((x, y) for x, y in line.coords)


def _pair(at: Array) -> str:
    return "({:.7g}, {:.7g})".format(*at.round(6) + 0.0)


def _ends_of(part: Part) -> list[Part]:
    """A passage runs between its first and last points, or from itself to its only one."""
    return [part.stops[0], part.stops[-1]] if len(part.stops) > 1 else [part, *part.stops]


def _foot(part: Part) -> Array:
    if not len(part.corners):
        return part.at
    low, high = part.corners.min(0), part.corners.max(0)
    return np.array([(low[0] + high[0]) / 2, min(low[1] + 1, (low[1] + high[1]) / 2), (low[2] + high[2]) / 2])

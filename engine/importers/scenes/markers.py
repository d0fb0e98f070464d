"""What each node of a scene is for. A marker is a node with a role; its meshes only show where it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.importers.drawing import Drawing, Layer, MapObject
from stealthlab.engine.importers.keys import OTHER_NAMES
from stealthlab.engine.importers.names import (
    AREAS,
    ENDS,
    ENEMIES,
    ITEMS,
    SOLID_FLAGS,
    Role,
    flag,
    lookup,
    plain,
    selects_item,
    selects_layer,
    usual_role,
    usual_roles,
)
from stealthlab.engine.importers.options import ImportOptions
from stealthlab.engine.importers.patrols import USUAL_PROPERTIES
from stealthlab.engine.importers.roles import Roles
from stealthlab.engine.importers.scenes.ground import Solids
from stealthlab.engine.importers.scenes.scene import Node, no_triangles

OVERLAY = "stealthlab overlay"  # the node that holds one, which is left out if it is exported again
POINT_NAMES = ("", "wp", "p", "point", "stop", "empty", "marker", "marker3d", "targetpoint", "gameobject")
CLIMBS = ("ladder", "lift", "elevator", "rope")  # which are passages if they have ends
VIEW_NAMES = ("camera", "camera3d")
LARGEST_MARKER = 4.0  # m across. Several meshes called Start that are larger are a room.
OWN_MESH = 0.5  # m from its meshes, within which a node's origin is its place


def bare(name: str) -> str:
    """Less what editors add, as in `Guard.001`, `Guard (1)` and `BP_Guard_C_1`."""
    return re.sub(r"^(BP|SM|SK)_|(\.\d{3,}| \(\d+\)|\(Clone\)|_C_\d+)+$", "", name)


def _stem(name: str) -> str:
    return plain(bare(name)).rstrip("0123456789")


def _is_plural(name: str) -> bool:
    return bool(re.search(r"[^su]s$", _stem(name)))


@dataclass(eq=False)
class Part:
    """A node, as the roles of a map see it."""

    node: Node
    thing: MapObject  # with no place yet
    layer: Layer
    role: Role | None = None
    stops: list["Part"] = field(default_factory=list)  # of its patrol, or the ends of its passage
    is_ignored: bool = False

    @cached_property
    def corners(self) -> Array:
        return self.node.corners()

    @cached_property
    def at(self) -> Array:
        """Its origin; or the foot of its meshes, if it has none or they were moved away from it."""
        origin = None if self.node.matrix is None else self.node.matrix[:3, 3]
        if not len(self.corners):
            return np.zeros(3) if origin is None else origin
        low, high = self.corners.min(0), self.corners.max(0)
        if origin is not None and (np.abs(origin - np.clip(origin, low, high)) <= OWN_MESH).all():
            return origin
        return np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])


class Markers:
    """The nodes' triangles and matrices are in metres, with y up."""

    def __init__(self, root: Node, options: ImportOptions) -> None:
        self.step = options.scene.step
        self.layers = list(_layers(root))
        self._roles = Roles(Drawing("", 1, (0, 0, 0, 0), tuple(self.layers)), options)
        nodes = {str(node.number): node for node in root.family()}
        self._parts = {
            nodes[item.id]: Part(nodes[item.id], item, layer, role, is_ignored=ignored)
            for layer, item, role, ignored in self._roles.assignments
            if isinstance(item, MapObject)
        }
        self.route_keys = list(options.patrolling.route or USUAL_PROPERTIES["route"].split())
        self._named_routes = set(filter(None, map(self.route_named_by, nodes.values())))
        self.marked: list[Part] = []
        self.carried: list[Part] = []  # by guards
        self.loose: list[Part] = []  # with no role and no mesh, or else ignored
        self.meshes: list[Part] = []  # that the floor and the walls are made of
        self._opaque, self._clear, self._barred = [root.triangles], [no_triangles()], [no_triangles()]
        for child in root.children:
            self._sort(child, None)

    @property
    def solids(self) -> Solids:
        return Solids(*map(np.concatenate, (self._opaque, self._clear, self._barred)))

    def route_named_by(self, node: Node) -> str:
        return plain(str(found[1])) if (found := lookup(node.extras, self.route_keys)) else ""

    def _sort(self, node: Node, shared: Role | None) -> None:
        """`shared` is the role of the group that it lies in."""
        part = self._parts[node]
        if node.name.startswith(OVERLAY):
            return
        if part.is_ignored:
            self.loose.append(part)
            return
        role = self._role(part, shared)
        if not role and usual_roles(part.thing) & {*ENDS} and len(part.corners):  # an option stands in its place
            size = np.ptp(part.corners, axis=0)
            if size[1] > self.step and size.max() <= LARGEST_MARKER:  # a figure, and neither a pad nor a room
                self.loose.append(part)
                return
        if role and not self._is_group(part, role):
            if role not in (Role.WALL, Role.LOW, Role.GLASS, Role.FLOOR) or lookup(node.extras, ["when"]):
                self._mark(part, role)
                return
        elif role and not _is_plural(node.name) and role in ENDS:
            role = None  # a room
        if node.has_mesh:
            self._add_mesh(part, role)
        elif not (node.children or node.is_view or node.is_animated):
            self.loose.append(part)
        for child in node.children:
            self._sort(child, role)

    def _role(self, part: Part, shared: Role | None) -> Role | None:
        node, role, name = part.node, part.role or shared, _stem(part.node.name)
        chosen = self._roles.selectors.get(role, ()) if role else ()
        if any(selects_item(each, part.thing, part.layer) or selects_layer(each, part.layer) for each in chosen):
            return role
        if role == Role.CAMERA and name in VIEW_NAMES and not (shared or node.extras or len(part.corners)):
            node.is_view = True
            return None
        if role == Role.COVER and name.removesuffix("s") == "cover":  # in a blockout, something to crouch behind
            return None
        if (
            role == Role.PATROL
            and len(part.corners)
            and np.ptp(part.corners, axis=0).max() > 1
            and not self._stops(node)
        ):
            return None  # a garden path
        if not role and plain(node.name) in self._named_routes and self._stops(node):
            return Role.PATROL
        if not role and name in CLIMBS and self._stops(node):
            return Role.PASSAGE
        return role or (Role.WALL if lookup(node.extras, ["when"]) and node.has_mesh else None)

    def _is_group(self, part: Part, role: Role) -> bool:
        node, stops = part.node, {stop.node for stop in self._stops(part.node)}
        if (
            node.has_mesh
            or not node.children
            or (role in (Role.PATROL, Role.PASSAGE) and stops and not self._holds(node))
        ):
            return False
        alike = [child for child in node.children if child not in stops and usual_role(bare(child.name)) == role]
        if role in ENDS and sum(each.has_mesh for each in node.family()) > 1:
            return bool(np.ptp(part.corners, axis=0).max() > LARGEST_MARKER) or _is_plural(node.name)
        return _is_plural(node.name) or len(alike) > 1

    def _holds(self, node: Node) -> bool:
        """Whether its children are routes or passages, and not their points."""
        return any(self._stops(child) for child in node.children)

    def _stops(self, node: Node) -> list[Part]:
        """Its numbered children, in order, or those of a child such as `Patrol`."""
        found = []
        for child in (self._parts[child] for child in node.children):
            name, is_small = child.node.name, not len(child.corners)
            if child.is_ignored or child.node.is_animated or child.node.is_view:
                continue
            is_named = usual_role(bare(name)) == Role.PATROL or (child.role == Role.PATROL != self._parts[node].role)
            if is_named and (inner := self._stops(child.node)) and self._parts[node].role != Role.PATROL:
                return inner
            is_numbered = bare(name)[-1:].isdigit() and not child.node.children and usual_role(bare(name)) is None
            is_point = _stem(name) in POINT_NAMES and (is_small or bare(name)[-1:].isdigit())
            if is_named or is_point or (is_numbered and is_small):
                found.append(child)
        return sorted(
            found, key=lambda stop: [int(digits) for digits in re.findall(r"\d{1,9}", stop.node.name.replace("3D", ""))]
        )

    def _mark(self, part: Part, role: Role) -> None:
        part.role = role
        if role in (Role.GUARD, Role.PATROL, Role.PASSAGE):
            part.stops = self._stops(part.node)
        self.marked.append(part)
        is_flat = len(part.corners) and np.ptp(part.corners[:, 1]) <= self.step
        if (is_flat and role in (*ENDS, *AREAS) and role != Role.DOOR) or _stem(part.node.name) in CLIMBS:
            self._opaque.append(part.corners.reshape(-1, 3, 3))  # it may be all the floor that there is
        for inner in (self._parts[node] for node in part.node.children):
            if inner.role in (*ITEMS, *ENDS, *ENEMIES, Role.PACK) and inner.role and role in AREAS:
                self._sort(inner.node, None)  # a door's switch, or what lies in a zone
            elif inner.role in ITEMS and role in ENEMIES:
                self.carried.append(inner)

    def _add_mesh(self, part: Part, role: Role | None) -> None:
        node = part.node
        if flag(node.extras, SOLID_FLAGS) is False:
            return
        self.meshes.append(part)
        if role == Role.GLASS:
            self._barred += [node.triangles, node.clear]
        else:
            is_clear = flag(node.extras, ["see_through", *OTHER_NAMES["see_through"].split()])
            (self._clear if is_clear else self._opaque).append(node.triangles)
            (self._opaque if is_clear is False else self._clear).append(node.clear)

    def with_role(self, *roles: Role) -> list[Part]:
        return [part for part in self.marked if part.role in roles]


def _layers(root: Node) -> Iterator[Layer]:
    """One for each node that has children. Only a selector goes by a layer's name; usual names are passed down."""
    waiting: list[tuple[Node, tuple[str, ...]]] = [(root, ("scene",))]
    for node, (*groups, name) in waiting:
        things = tuple(
            MapObject(
                str(child.number),
                child.place,
                shapely.Point(0, 0),
                child.name,
                tags=(bare(child.name),) * (bare(child.name) != child.name),
                properties=child.extras,
            )
            for child in node.children
        )
        properties = {} if node is root else node.extras
        yield Layer(name, (1, 1), groups=tuple(groups), properties=properties, things=things, is_decoration=True)
        waiting += [(child, (*groups, name, child.name or child.place)) for child in node.children if child.children]

"""A level made ready for the Director: its mesh, its flow and its escape route. One serves any number of runs."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.outline import Outline, outline_of, touches
from stealthlab.engine.geometry.shapes import Regions, merged, regions_of
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.level import limits
from stealthlab.engine.level.mistakes import LevelError, Mistake
from stealthlab.engine.level.model import Level
from stealthlab.engine.nav.fields import SOURCE, new_fields, spread, walks_from
from stealthlab.engine.nav.mesh import Mesh, area_at, mesh_of
from stealthlab.engine.tolerances import CONTACT, GRAZE

LEAST_RADIUS = 0.02  # m
EXIT_SPACING, MOST_EXITS = 0.02, 20_000  # m between the places that are tried for a goal off the mesh; how many
GOAL_GAP = 1e-4  # m of the line to the goal's centre that walls do not block, so that it can lie on a wall's face
LOOT_REACH = 1.0  # m into a niche too narrow to enter
# Shares of the player's radius. Bodies are slimmer than the mesh allows for, so that they pass wherever it leads.
MESH_INSET, BODY_RADIUS = 0.98, 0.8
# Below this, nearly every place near enough to spawn in would be in sight, and a fight, which does not shrink with the
# level, would outlast the wait for the next.
LEAST_SCALE = 0.4


@dataclass(frozen=True, eq=False)
class Arena:
    level: Level
    regions: Regions
    mesh: Mesh
    neighbours: Array  # (n, 2) areas that share a side
    floor: Outline
    opaque: Outline
    radius: float  # m, of every body
    from_start: Array  # (nodes,) MARK
    to_exit: Array  # (nodes,) MARK
    start: Array  # (1,) SOURCE
    exit: Array  # (1,) SOURCE: the goal, or the nearest place on the mesh with no wall between
    flow: Array  # (areas,) m from the start to each centre
    route: Array  # (n, 3) the escape route: x, y and flow
    high: BaseGeometry
    safe: BaseGeometry
    forbidden: BaseGeometry  # to spawns
    loot: Array  # (spots,) SOURCE: where one stands to take each item; no area if there is no getting to it
    loot_seen: Array  # (spots,) m of flow at which the route first has each in sight; infinite if it never does

    @property
    def length(self) -> float:
        """Of the route, in metres."""
        return float(self.route[-1, 2])

    @property
    def route_scale(self) -> float:
        """Of the Director's distances along the route, and of the waits for the first mob and specials."""
        full = self.level.director.full_route
        return max(self.length, 1) / full if max(self.length, 1) < full else 1.0

    @property
    def scale(self) -> float:
        """Of its other timers, and of its distances from the team."""
        return max(self.route_scale, LEAST_SCALE)

    def on_route(self, flow: float) -> tuple[float, float]:
        x, y = (float(np.interp(flow, self.route[:, 2], self.route[:, axis])) for axis in (0, 1))
        return x, y

    def located(self, points: object) -> Array:
        return _located(self.mesh, points)


def _located(mesh: Mesh, points: object) -> Array:
    """SOURCE rows from (n, 2)."""
    points = np.ascontiguousarray(points, float).reshape(-1, 2)
    places = np.empty(len(points), SOURCE)
    _locate(mesh, points, places)
    return places


@kernel
def _locate(mesh: Mesh, points: Array, places: Array) -> None:
    for i in range(len(places)):
        place = places[i]
        place.x, place.y = points[i, 0], points[i, 1]
        place.area = area_at(mesh, place.x, place.y, np.int64(-1))  # type: ignore[arg-type]


def arena_of(level: Level) -> Arena:
    tile = level.director.tile
    if (tiles := math.prod(math.ceil(side / tile) for side in level.size)) > limits.MOST_TILES:
        raise LevelError(Mistake(("size",), f"makes {tiles:,} tiles of mesh; the limit is {limits.MOST_TILES:,}"))
    regions, radius = regions_of(level), max(level.player.radius, LEAST_RADIUS)
    walkable = _room_of_start(level, regions, radius)
    ends = _nearest(walkable, level.player.start), _exit_of(level, regions.floor, walkable)
    mesh, neighbours = mesh_of(walkable, level.size, tile)
    start, goal = (_located(mesh, at) for at in ends)
    fields = new_fields(mesh, 2)
    for field, source in enumerate((start, goal)):
        spread(mesh, fields, field, source, math.inf)
    from_start, to_exit = fields.marks
    centres = np.empty(len(mesh.areas), SOURCE)
    centres["x"], centres["y"], centres["area"] = mesh.areas["x"], mesh.areas["y"], np.arange(len(centres))
    high, safe, banned = (
        merged(z for z in level.zones if z.kind == kind) for kind in ("high", "safe_room", "no_spawn")
    )
    forbidden = safe | banned
    shapely.prepare([high, safe, forbidden])
    cues = _located(mesh, [cue.at for cue in level.director.script or ()])
    for index in np.flatnonzero(cues["area"] < 0)[:1].tolist():
        raise LevelError(Mistake(("director", "script", index, "at"), "is not on floor that the team can walk to"))
    opaque, route = outline_of(regions.opaque, level.size, GRAZE), _route(mesh, from_start, start, goal)
    loot, loot_seen = _loot_places(level, regions.floor, walkable, mesh, radius), np.empty(len(level.loot_spots))
    _find_first_sights(opaque, route, loot, loot_seen)
    return Arena(
        level,
        regions,
        mesh,
        neighbours,
        outline_of(regions.floor, level.size, radius),
        opaque,
        BODY_RADIUS * radius,
        from_start,
        to_exit,
        start,
        goal,
        walks_from(mesh, from_start, centres),
        route,
        high,
        safe,
        forbidden,
        loot,
        loot_seen,
    )


@kernel
def _find_first_sights(opaque: Outline, route: Array, places: Array, flows: Array) -> None:
    for i in range(len(places)):
        flows[i] = math.inf
        for j in range(len(route)):
            if not touches(opaque, route[j, 0], route[j, 1], places[i].x, places[i].y, GRAZE):
                flows[i] = route[j, 2]
                break


def _nearest(region: BaseGeometry, at: tuple[float, float]) -> Array:
    return shapely.get_coordinates(shapely.shortest_line(region, shapely.Point(at)))[0]


def _loot_places(level: Level, floor: BaseGeometry, walkable: BaseGeometry, mesh: Mesh, radius: float) -> Array:
    """An item may lie against a wall, where no body can stand, or beyond a thin one, where no hand can reach."""
    reaches = shapely.shortest_line(walkable, [shapely.Point(spot.at) for spot in level.loot_spots])
    places = _located(mesh, shapely.get_coordinates(reaches)[::2])
    screened = shapely.length(shapely.difference(reaches, floor)) > CONTACT
    places["area"][screened | (shapely.length(reaches) > radius + LOOT_REACH)] = -1
    return places


def _room_of_start(level: Level, regions: Regions, radius: float) -> BaseGeometry:
    """All that can be walked to from the start."""
    rooms = shapely.get_parts(regions.floor.buffer(-MESH_INSET * radius, quad_segs=2))
    rooms = rooms[~shapely.is_empty(rooms)]
    if not len(rooms):
        raise LevelError(Mistake(("player", "start"), "has no floor around it that a body fits on"))
    room: BaseGeometry = rooms[shapely.distance(rooms, shapely.Point(level.player.start)).argmin()]
    return room


def _exit_of(level: Level, floor: BaseGeometry, room: BaseGeometry) -> Array:
    """The place in the room that is nearest the goal's centre, of those inside the goal with no wall between."""
    at, nearest = level.goal.at, _nearest(room, level.goal.at)
    if math.dist(nearest, at) <= GOAL_GAP:
        return nearest
    edge = room.boundary & shapely.Point(at).buffer(level.goal.radius)
    tried = shapely.get_coordinates(shapely.segmentize(edge, max(EXIT_SPACING, edge.length / MOST_EXITS)))
    places, walls = np.vstack([nearest, tried]), floor.boundary
    gaps = np.hypot(*(places - at).T)
    lines = shapely.linestrings(np.stack([places, at + (places - at) * (GOAL_GAP / gaps)[:, None]], axis=1))
    shapely.prepare(walls)
    gaps[shapely.dwithin(walls, lines, CONTACT)] = math.inf
    if gaps.min() > level.goal.radius:
        ends = "({:g}, {:g})".format(*at), "({:.1f}, {:.1f})".format(*nearest)
        cause = "the safe room at {} cannot be reached; from the start, the nearest that one gets is {}".format(*ends)
        screened = math.dist(nearest, at) <= level.goal.radius
        raise LevelError(Mistake(("goal", "at"), cause + ", with a wall between" * screened))
    return np.array(places[gaps.argmin()])


def _route(mesh: Mesh, from_start: Array, start: Array, goal: Array) -> Array:
    (x, y, area), places = goal[0].tolist(), []
    nodes = mesh.members[mesh.areas["first"][area] :][: mesh.areas["nodes"][area]]
    node = nodes[
        (from_start["distance"][nodes] + np.hypot(mesh.nodes["x"][nodes] - x, mesh.nodes["y"][nodes] - y)).argmin()
    ]
    while node >= 0 and area != start["area"][0]:
        places.append(mesh.nodes[node].tolist())
        node = from_start["toward"][node]
    route = np.array([start[0].tolist()[:2], *reversed(places), (x, y)])
    return np.column_stack([route, np.append(0, np.hypot(*np.diff(route, axis=0).T).cumsum())])

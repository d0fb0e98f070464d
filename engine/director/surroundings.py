"""The Active Area Set and potential visibility: what is near the team, what it could see, and where to spawn.

Every step works on the active areas alone, so none costs more on a larger level.
"""

import math

import numpy as np
import shapely

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.geometry.outline import Outline, segments_near, touches
from stealthlab.engine.geometry.segments import comes_within, length
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.nav.arena import Arena
from stealthlab.engine.nav.fields import SOURCE, Fields, new_fields, spread, walks_from, way_from
from stealthlab.engine.nav.mesh import Mesh
from stealthlab.engine.tolerances import GRAZE, TINY

STATUS = columns(walk="f8", active="?", visible="?")  # of an area; the walk is from the team to its centre
PLACE = columns(
    x="f8",
    y="f8",
    area="i8",
    walk="f8",  # m from the nearest survivor
    gap="f8",  # m from the nearest survivor, in a straight line
    flow="f8",
    hidden="?",
)
HIDING_WIDTH = 0.45  # m either side of a spawn that must be out of sight too, so that no shoulder shows
UNTESTED, HIDDEN, IN_SIGHT = 0, 1, 2


class Surroundings:
    def __init__(self, arena: Arena, random: np.random.Generator) -> None:
        self.arena, self.random = arena, random
        count = len(arena.mesh.areas)
        self.status, self.first_visit = np.zeros(count, STATUS), np.full(count, math.inf)
        self.enter, self.leave = (reach * arena.scale for reach in arena.level.director.active_range)
        self.active, self.team, self.flows = np.empty(0, np.int32), np.empty(0, SOURCE), np.empty(0)
        self._fields, self._list = new_fields(arena.mesh, 1), np.empty(count, np.int32)
        self._sights = np.zeros(len(arena.mesh.nodes), np.int8)
        self._blockers = np.full(len(arena.mesh.nodes) + count, -1, np.int32)

    def update(self, time: float, team: Array) -> None:
        """`team` holds SOURCE rows, each with an area."""
        arena, self.team, inside = self.arena, team, team["area"]
        self.flows = walks_from(arena.mesh, arena.from_start, self.team)
        self.first_visit[inside] = np.minimum(self.first_visit[inside], time)
        spread(arena.mesh, self._fields, 0, self.team, self.leave)
        count = _activate(arena.mesh, self._fields, self.enter, self.leave, self.status, self._list, len(self.active))
        self.active = self._list[:count].copy()
        _mark_visible(arena.mesh, arena.opaque, self.team, self.active, self.status, self._sights, self._blockers)

    @property
    def visible(self) -> Array:
        return self.active[self.status["visible"][self.active]]

    def unseen(self, most: float = math.inf) -> Array:
        """The active areas that nobody could see, within a walk of so many metres."""
        status = self.status[self.active]
        return self.active[~status["visible"] & (status["walk"] <= most)]

    def judge(self, points: object) -> Array:
        """PLACE rows for any points."""
        sources = self.arena.located(points)
        places = np.zeros(len(sources), PLACE)
        for column in SOURCE.names or ():
            places[column] = sources[column]
        _judge(self.arena.mesh, self.arena.opaque, self.arena.from_start, self._fields, self.team, places)
        return places

    def hiding_places(self, areas: Array, least: float, most: float = math.inf) -> Array:
        """A random PLACE in each area, less those that are not valid for a spawn.

        A valid one is out of every survivor's sight, outside the forbidden zones, at least `least` metres from the
        team as the crow flies, and no more than `most` on foot.
        """
        arena, places = self.arena, np.zeros(len(areas), PLACE)
        places["area"] = areas
        _scatter(arena.mesh, self.random.random((len(areas), 3)), places)
        _judge(arena.mesh, arena.opaque, arena.from_start, self._fields, self.team, places)
        return places[self.are_valid(places, least) & (places["walk"] <= most)]

    def are_valid(self, places: Array, least: float) -> Array:
        valid = places["hidden"] & (places["gap"] >= least)
        valid[valid] = ~shapely.intersects_xy(self.arena.forbidden, places["x"][valid], places["y"][valid])
        return np.asarray(valid)

    def watchers(self, points: Array, reach: float) -> Array:
        """For each survivor, whether any of points (n, 2) is in sight within `reach` metres."""
        watching = np.zeros(len(self.team), bool)
        _find_watchers(self.arena.opaque, self.team, points, reach, watching)
        return watching


@kernel
def _activate(mesh: Mesh, fields: Fields, enter: float, leave: float, status: Array, active: Array, count: int) -> int:
    """Drop the areas of active[:count] that are now too far, and add those that are near. Returns the new count."""
    marks, kept = fields.marks[0], 0
    for i in range(count):
        area, state = active[i], status[active[i]]
        state.walk = way_from(mesh, marks, area, mesh.areas[area].x, mesh.areas[area].y)[0]
        state.active, state.visible = state.walk <= leave, False
        active[kept] = area
        kept += state.active
    for i in range(fields.counts[0]):
        node = fields.reached[0, i]
        if marks[node].distance > enter:
            break
        for j in range(mesh.node_area_starts[node], mesh.node_area_starts[node + 1]):
            area, state = mesh.node_areas[j], status[mesh.node_areas[j]]
            if not state.active:
                state.walk = way_from(mesh, marks, area, mesh.areas[area].x, mesh.areas[area].y)[0]
                if state.walk <= enter:
                    state.active, active[kept] = True, area
                    kept += 1
    return kept


@inlined
def _wall_across(opaque: Outline, ax: float, ay: float, bx: float, by: float) -> int:
    """A segment that ab touches, from near a; or -1."""
    pieces = int(length(bx - ax, by - ay) / (2 * (opaque.pad - GRAZE))) + 1
    for piece in range(pieces):
        share = (piece + 0.5) / pieces
        for i in segments_near(opaque, ax + share * (bx - ax), ay + share * (by - ay)):
            if comes_within(opaque.segments[i], ax, ay, bx, by, GRAZE):
                return np.int64(i)  # type: ignore[return-value]
    return -1


@inlined
def _in_sight(opaque: Outline, team: Array, x: float, y: float, blockers: Array, own: int) -> bool:
    """The wall that last hid a point nearly always still does, so it is tried first."""
    for i in range(len(team)):
        if blockers[own] < 0 or not comes_within(opaque.segments[blockers[own]], x, y, team[i].x, team[i].y, GRAZE):
            blockers[own] = _wall_across(opaque, x, y, team[i].x, team[i].y)
            if blockers[own] < 0:
                return True
    return False


@kernel
def _mark_visible(
    mesh: Mesh, opaque: Outline, team: Array, active: Array, status: Array, sights: Array, blockers: Array
) -> None:
    """An area is visible if its centre or any of its nodes is. `sights` remembers each node, and is left untested.

    `blockers` holds the wall that last hid each node, and then each centre.
    """
    for i in range(len(active)):
        area = mesh.areas[active[i]]
        visible = _in_sight(opaque, team, area.x, area.y, blockers, len(sights) + active[i])
        for j in range(area.first, area.first + area.nodes):
            if visible:
                break
            node = mesh.members[j]
            if sights[node] == UNTESTED:
                x, y = mesh.nodes[node].x, mesh.nodes[node].y
                seen = _in_sight(opaque, team, x, y, blockers, np.int64(node))  # type: ignore[arg-type]
                sights[node] = IN_SIGHT if seen else HIDDEN
            visible = sights[node] == IN_SIGHT
        status[active[i]].visible = visible
    for i in range(len(active)):
        area = mesh.areas[active[i]]
        for j in range(area.first, area.first + area.nodes):
            sights[mesh.members[j]] = UNTESTED


@kernel
def _scatter(mesh: Mesh, draws: Array, places: Array) -> None:
    """Put each place in one of the triangles between its area's centre and sides."""
    for i in range(len(places)):
        area = mesh.areas[places[i].area]
        corner = int(draws[i, 0] * area.corners)
        a = mesh.nodes[mesh.members[area.first + corner]]
        b = mesh.nodes[mesh.members[area.first + (corner + 1) % area.corners]]
        out, along = math.sqrt(draws[i, 1]), draws[i, 2]
        places[i].x = area.x + out * (a.x + along * (b.x - a.x) - area.x)
        places[i].y = area.y + out * (a.y + along * (b.y - a.y) - area.y)


@kernel
def _judge(mesh: Mesh, opaque: Outline, from_start: Array, fields: Fields, team: Array, places: Array) -> None:
    for i in range(len(places)):
        place = places[i]
        place.walk = place.flow = place.gap = math.inf
        if place.area >= 0:
            place.walk = way_from(mesh, fields.marks[0], place.area, place.x, place.y)[0]
            place.flow = way_from(mesh, from_start, place.area, place.x, place.y)[0]
        place.hidden = True
        for j in range(len(team)):
            dx, dy = place.x - team[j].x, place.y - team[j].y
            place.gap = min(place.gap, length(dx, dy))
            for aside in range(-1, 2):
                shift = aside * HIDING_WIDTH / (length(dx, dy) + TINY)
                x, y = place.x - dy * shift, place.y + dx * shift
                place.hidden = place.hidden and touches(opaque, team[j].x, team[j].y, x, y, GRAZE)


@kernel
def _find_watchers(opaque: Outline, team: Array, points: Array, reach: float, watching: Array) -> None:
    for j in range(len(team)):
        for i in range(len(points)):
            x, y = points[i, 0], points[i, 1]
            if not watching[j] and length(x - team[j].x, y - team[j].y) <= reach:
                watching[j] = not touches(opaque, team[j].x, team[j].y, x, y, GRAZE)

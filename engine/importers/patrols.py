"""A guard's patrol: from the line that it is drawn as, from its properties, or from a line that it stands by."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.draft import Entry, Frame
from stealthlab.engine.importers.drawing import Link, MapObject, Place, Spot
from stealthlab.engine.importers.names import Role, lookup, plain, usual_roles
from stealthlab.engine.importers.properties import with_properties

ROUTE_PROPERTIES = ("patrol", "route", "path", "patrol_route", "patrol_path", "waypoints", "patrol_points", "next")
NEXT_PROPERTIES = ("next", "next_point", "next_waypoint", "target")


class Stop(NamedTuple):
    at: Place  # px
    waypoint: MapObject | None = None  # whose properties say what to do there


class Route(NamedTuple):
    stops: list[Stop]
    closed: bool  # the last stop leads to the first; else the guard comes back the way it went
    source: str = ""  # the guard's property that gave it
    parts: tuple[MapObject, ...] = ()  # the other things that it is made of


def links_of(thing: MapObject) -> Iterator[tuple[str, Link]]:
    for name, value in thing.properties.items():
        yield from ((name, link) for link in (value if isinstance(value, list) else [value]) if isinstance(link, Link))


def standing_place(guard: MapObject) -> Place:
    return guard.corners[0] if guard.corners else guard.centre


def _is_route(thing: MapObject | None) -> bool:
    """Whether a link to it means a patrol, whatever the link is called. A bare polygon may be a trigger."""
    if not (thing and thing.corners):
        return False
    return Role.PATROL in (roles := usual_roles(thing)) or not (roles or thing.closed)


class Routes:
    def __init__(self, things: Sequence[MapObject], tile: float) -> None:
        self.by_id = {thing.id: thing for thing in things}
        self.by_name: dict[str, list[MapObject]] = {}
        for thing in things:
            self.by_name.setdefault(plain(thing.name), []).append(thing)
        self.tile = tile
        self.warnings: list[str] = []

    def stated(self, guard: MapObject) -> Route | None:
        """The route that a guard names, or is drawn as."""
        to_lines = ((name, link) for name, link in links_of(guard) if _is_route(self.by_id.get(link.id)))
        found = lookup(guard.properties, ROUTE_PROPERTIES)
        if found and str(found[1]).lower() in ("true", "false"):  # the game's own switch
            found = None
        if not (found := found or next(to_lines, None)):
            return self.along(guard)._replace(parts=()) if len(guard.corners) > 1 else None
        name, value = found
        targets = [self._target(guard, name, item) for item in (value if isinstance(value, list) else [value])]
        first, home = targets[0], Stop(standing_place(guard), guard)
        if len(targets) == 1 and isinstance(first, MapObject):
            route = self.along(first) if len(first.corners) > 1 else self._chain(guard, home, first)
            return route._replace(source=name)
        stops = [Stop(t.centre, t) if isinstance(t, MapObject) else Stop((t.x, t.y)) for t in targets]
        parts = tuple(target for target in targets if isinstance(target, MapObject) and target is not guard)
        if len(stops) > 2 and stops[-1].at == stops[0].at:
            return Route(stops[:-1], True, name, parts)
        # A point names a cell, whose centre need not be the guard's.
        closed = len(stops) > 1 and max(abs(a - b) for a, b in zip(stops[-1].at, home.at, strict=True)) <= self.tile / 2
        return Route([home, *(stops[:-1] if closed else stops)], closed, name, parts)

    def along(self, line: MapObject) -> Route:
        ring = len(line.corners) > 2 and line.corners[0] == line.corners[-1]
        corners = line.corners[:-1] if ring else line.corners
        return Route([Stop(corner) for corner in corners], line.closed or ring, parts=(line,))

    def nearest(self, guard: MapObject, lines: Sequence[MapObject]) -> Route | None:
        """The line with a corner nearest to the guard, if that is within a tile."""
        at = standing_place(guard)
        gaps = [min(math.dist(at, corner) for corner in line.corners) for line in lines]
        return self.along(lines[gaps.index(min(gaps))]) if gaps and min(gaps) <= self.tile else None

    def _chain(self, guard: MapObject, home: Stop, point: MapObject) -> Route:
        seen, stops = {guard: 0}, [home]
        while point not in seen:
            seen[point] = len(stops)
            stops.append(Stop(point.centre, point))
            if not (found := lookup(point.properties, NEXT_PROPERTIES)):
                return Route(stops, False, parts=tuple(seen)[1:])
            if isinstance(following := self._target(point, *found), Spot):
                return Route([*stops, Stop(following)], False, parts=tuple(seen)[1:])
            point = following
        if seen[point] <= 1:  # back to the guard, or to the first waypoint
            return Route(stops[seen[point] :], True, parts=tuple(seen)[1:])
        cause = "its waypoints loop back to one in the middle; a patrol repeats whole, so each lap returns to the guard"
        self.warnings.append(f"{guard.place}: {cause}")
        return Route(stops + stops[seen[point] : 0 : -1], True, parts=tuple(seen)[1:])

    def _target(self, owner: MapObject, name: str, value: Any) -> MapObject | Spot:
        place = f"{owner.place}: property '{name}'"
        if isinstance(value, Spot):
            return value
        if isinstance(value, Link):
            if value.elsewhere:
                raise InputError(f"{place}: leads to another level, where a patrol cannot follow")
            if value.id not in self.by_id:
                raise InputError(f"{owner.place}: {dangling(name, value)}")
            return self.by_id[value.id]
        named = self.by_name.get(plain(str(value)), [])
        if len(named) > 1:
            raise InputError(f"{place}: {len(named)} objects are called '{value}'; rename all but one")
        if not (target := named[0] if named else self.by_id.get(str(value))):
            raise InputError(f"{place}: no object is called '{value}'")
        return target


def dangling(name: str, link: Link) -> str:
    return f"property '{name}': refers to object {link.id}, which is not in the map"


def steps_of(route: Route, guard: MapObject, loops: bool, frame: Frame) -> list[dict[str, Any]]:
    """One lap, which ends where the next can begin."""
    stops, at = route.stops, standing_place(guard)
    if loops and not route.closed:
        stops = stops + stops[-2:0:-1]
    if loops and not any(stop.waypoint for stop in stops):  # a line is joined at its nearest corner
        nearest = min(range(len(stops)), key=lambda index: math.dist(stops[index].at, at))
        stops = stops[nearest:] + stops[:nearest]
    on_route = frame.point(stops[0].at) == frame.point(at)
    if not loops and route.closed:
        stops = [*stops, stops[0]]
    if on_route:
        stops = stops[1:] + stops[:1] if loops else stops[1:]

    # A line has no properties for each corner, so one wait serves: at every corner of a ring, or else at both ends.
    lines = [part.properties for part in route.parts if part.corners]
    shared = with_properties(Entry("", {}), ["wait"], *lines, guard.properties).values
    ends = {route.stops[0].at, route.stops[-1].at}
    steps: list[dict[str, Any]] = []
    for stop in stops:
        own = stop.waypoint.properties if stop.waypoint and stop.waypoint is not guard else {}
        params = with_properties(
            Entry("", dict(shared if route.closed or stop.at in ends else {})), ["speed", "face", "wait"], own
        ).values
        steps.append({"to": frame.point(stop.at)} | ({"speed": params["speed"]} if "speed" in params else {}))
        steps += [{"face": params["face"]}] if "face" in params else []
        steps += [{"wait": params["wait"]}] if params.get("wait") else []
    return steps

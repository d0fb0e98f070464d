"""Which line or points each guard walks, by any of the ways in which games tie them together."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import shapely

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.drawing import Link, MapObject, Place, Spot
from stealthlab.engine.importers.names import ENEMIES, Role, lookup, plain, usual_roles
from stealthlab.engine.importers.state import ImportState

USUAL_PROPERTIES = {  # by the key of [patrolling] that stands in their place
    "route": "patrol route path patrol_route patrol_path waypoints patrol_points next",
    "owner": "owner guard enemy npc parent belongs_to guard_id enemy_id",
    "shared": "patrol_id route_id path_id",
    "next": "next next_point next_waypoint target",
    "order": "order index step sequence number",
}
PART_WORDS = "waypoint|patrol|point|route|path|stop|node|wp"


class Stop(NamedTuple):
    at: Place  # px
    waypoint: MapObject | None = None  # whose properties say what to do there


class Route(NamedTuple):
    stops: list[Stop]
    closed: bool  # the last stop leads to the first
    source: str = ""  # the guard's property that gave it
    parts: tuple[MapObject, ...] = ()  # the other things that it is made of


def links_of(thing: MapObject) -> Iterator[tuple[str, Link]]:
    for name, value in thing.properties.items():
        yield from ((name, link) for link in as_list(value) if isinstance(link, Link))


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def dangling(name: str, link: Link) -> str:
    return f"property '{name}': refers to object {link.id}, which is not in the map"


def standing_place(guard: MapObject) -> Place:
    return guard.corners[0] if guard.corners else guard.centre


def is_line(thing: MapObject) -> bool:
    return len(thing.corners) > 1


def along(line: MapObject) -> Route:
    ring = len(line.corners) > 2 and line.corners[0] == line.corners[-1]
    corners = line.corners[:-1] if ring else line.corners
    return Route([Stop(corner) for corner in corners], line.closed or ring, parts=(line,))


def numbered(name: str) -> tuple[str, int] | None:
    """`k-2` is k and 2."""
    found = re.fullmatch(r"(.*?)([0-9]{1,9})\W*", name)
    return (plain(found[1].rstrip("#(:/")), int(found[2])) if found else None


def _stems(name: str) -> list[str]:
    """The guards that a part's name may point to: `k-2`, `k wp 2` and `k path` are all of k."""
    stem = found[0] if (found := numbered(name)) else plain(name)
    return [
        each for each in (stem, re.sub(f"({PART_WORDS})+$", "", stem), re.sub(f"^({PART_WORDS})+", "", stem)) if each
    ]


class Patrols:
    def __init__(self, state: ImportState) -> None:
        self.state, self.settings, self.converter = state, state.options.patrolling, state.converter
        self.names = {key: getattr(self.settings, key) or usual.split() for key, usual in USUAL_PROPERTIES.items()}
        self.guards = state.waiting(*ENEMIES)
        self.spare = [thing for thing in state.waiting(Role.PATROL, None) if not thing.is_text]
        self.series: dict[str, list[MapObject]] = {}  # points that differ only in their numbers
        for thing in self.spare:
            if not is_line(thing) and (found := numbered(thing.name)):
                self.series.setdefault(found[0], []).append(thing)

    def tied(self) -> dict[MapObject, Route | None]:
        """Each guard with its route. In a layer of guards, what proves to be part of a route is no guard itself."""
        stated = {guard: self._stated(guard) for guard in self.guards}
        followed = {part for route in stated.values() if route for part in route.parts}
        free = [guard for guard, route in stated.items() if not route and not self._is_part(guard, followed)]
        claimed = self._claimed(free, followed)
        followed |= {part for route in claimed.values() for part in route.parts}
        routes = {
            guard: stated[guard] or claimed.get(guard) for guard in self.guards if not self._is_part(guard, followed)
        }
        spare = [thing for thing in self.spare if self.state.roles[thing] and thing not in followed]
        tree = shapely.STRtree(
            [thing.shape.boundary if thing.closed and thing.shape.area else thing.shape for thing in spare]
        )
        for guard, route in routes.items():
            if not route and self.state.roles[guard] == Role.GUARD:
                routes[guard] = along(guard)._replace(parts=()) if is_line(guard) else self._nearest(guard, spare, tree)
        return routes

    def _is_part(self, thing: MapObject, followed: set[MapObject]) -> bool:
        """A guard that another follows is still a guard, but a numbered stop may well be called `guard 2`."""
        is_stop = numbered(thing.name) and (not thing.kind or self.settings.numbered)
        return thing in followed and bool(is_stop or not usual_roles(thing) & set(ENEMIES))

    def _stated(self, guard: MapObject) -> Route | None:
        """The route that a guard names."""
        found = lookup(guard.properties, self.names["route"])
        if found and str(found[1]).lower() in ("true", "false", "none"):  # the game's own switch
            self.converter.spend(guard, found[0])
            found = None
        to_lines = ((name, link) for name, link in links_of(guard) if self._is_route(link))
        if not (found := found or next(to_lines, None)):
            return None
        name, values = found[0], as_list(found[1])
        if isinstance(found[1], str) and not self.state.referred(found[1]):
            values = re.split(r"\s*[,;]\s*", found[1].strip())
        groups = [self._targets(guard, name, value) for value in values]
        if not all(groups):  # the game may keep it elsewhere, and the warning of unused properties says so
            return None
        self.converter.spend(guard, name)
        if len(groups) == 1 and all(isinstance(target, MapObject) for target in groups[0]):
            return self._made_of(guard, groups[0])._replace(source=name)
        return self._through(guard, [target for group in groups for target in group])._replace(source=name)

    def _is_route(self, link: Link) -> bool:
        """Whether a link to it means a patrol, whatever the link is called. A bare polygon may be a trigger."""
        if not (thing := self.state.by_id.get(link.id)) or thing not in self.state.roles:
            return False
        role = self.state.roles[thing]
        is_bare = role in (None, *ENEMIES) and not usual_roles(thing) and is_line(thing) and not thing.closed
        return role == Role.PATROL or is_bare

    def _targets(self, owner: MapObject, name: str, value: Any) -> list[Any]:
        """The things or the point that one value stands for."""
        if isinstance(value, Spot):
            return [value]
        if isinstance(value, Link) and value.elsewhere:
            raise InputError(f"{owner.place}: property '{name}': leads to another level, where a patrol cannot follow")
        if isinstance(value, Link):
            if not (found := self.state.referred(value)):
                raise InputError(f"{owner.place}: {dangling(name, value)}")
            return found
        if (text := plain(str(value))) not in self.state.by_name:
            names = (name, "id", *self.names["shared"])
            stated = ((thing, lookup(thing.properties, names)) for thing in self.spare)
            if alike := [thing for thing, found in stated if found and plain(str(found[1])) == text]:
                for thing in alike:
                    self.converter.take(thing, names)
                return alike
        found = self.series.get(text, []) if text not in self.state.by_name else []
        return found or [thing for thing in self.state.referred(value) if thing is not owner]

    def _claimed(self, guards: list[MapObject], followed: set[MapObject]) -> dict[MapObject, Route]:
        """The routes whose lines or points name their guards."""
        owners: dict[Any, list[MapObject]] = {}
        for guard in guards:
            shared = lookup(guard.properties, self.names["shared"])
            for key in (Link(guard.id), plain(guard.name), shared and ("shared", plain(str(shared[1])))):
                if key:
                    owners.setdefault(key, []).append(guard)
        parts: dict[MapObject, list[MapObject]] = {}
        doubtful: list[MapObject] = []
        for thing in (*self.spare, *self.guards):
            if thing not in followed or self.state.roles[thing] not in ENEMIES:
                for guard in self._owners_of(thing, owners, doubtful):
                    parts.setdefault(guard, []).append(thing)
        advice = "if these are its stops, set numbered = true under [patrolling] in a recipe, and otherwise false"
        self.state.warn_of(doubtful, f"is taken as a guard, but is named as a stop of another; {advice}")
        return {guard: self._made_of(guard, its_parts) for guard, its_parts in parts.items()}

    def _owners_of(
        self, thing: MapObject, owners: dict[Any, list[MapObject]], doubtful: list[MapObject]
    ) -> list[MapObject]:
        def named(key: Any) -> list[MapObject]:
            others = [guard for guard in owners.get(key, ())[:3] if guard is not thing]
            return others if len(others) == 1 else []

        role = self.state.roles[thing]
        is_classed = role in ENEMIES and bool(usual_roles(thing) & set(ENEMIES))
        is_surely_part = role == Role.PATROL or (
            is_line(thing) and not (thing.closed and role is None) and not is_classed
        )
        stated = lookup(thing.properties, self.names["owner"])
        claims = [] if is_classed else [stated] if stated else []
        for name, value in claims + list(thing.properties.items()) * is_surely_part:
            for each in as_list(value):
                by_id = Link(str(each)) if (name, value) == stated else None
                if found := named(each) if isinstance(each, Link) else named(plain(str(each))) or named(by_id):
                    self.converter.spend(thing, name)
                    return found
        shared = lookup(thing.properties, self.names["shared"])
        if shared and (role not in ENEMIES or is_surely_part):
            found = [guard for guard in owners.get(("shared", plain(str(shared[1]))), ()) if guard is not thing]
            for each in (thing, *found) if found else ():
                self.converter.take(each, self.names["shared"])
            if found:
                return found
        if not (found := next(filter(None, map(named, _stems(thing.name))), [])) or is_surely_part:
            return found
        if not numbered(thing.name) or is_line(thing) or self.settings.numbered is False:
            return []
        is_point, guard = not thing.shape.area, found[0]
        differs = role not in ENEMIES or thing.kind != guard.kind or (is_point and bool(guard.shape.area))
        if self.settings.numbered or (differs and not (thing.kind and (is_classed or not is_point))):
            return found
        doubtful += [thing] * (not is_classed and role in ENEMIES)
        return []

    def _made_of(self, guard: MapObject, parts: Sequence[MapObject]) -> Route:
        if lines := [part for part in parts if is_line(part)]:
            return along(min(lines, key=lambda line: line.shape.distance(guard.shape)))
        if len(parts) == 1:
            return self._chain(guard, parts[0])
        return self._through(guard, sorted(parts, key=self._rank))

    def _rank(self, point: MapObject) -> float:
        """Points without a number stay in the order of the file."""
        stated = self.converter.take(point, self.names["order"])
        if stated and re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]*)?", str(stated.value)):
            return float(stated.value)
        return found[1] if (found := numbered(point.name)) else math.inf

    def _through(self, guard: MapObject, targets: Sequence[MapObject | Spot]) -> Route:
        stops = [Stop(t.centre, t) if isinstance(t, MapObject) else Stop((t.x, t.y)) for t in targets]
        parts = tuple(target for target in targets if isinstance(target, MapObject) and target is not guard)
        if len(stops) > 2 and stops[-1].at == stops[0].at:
            return Route(stops[:-1], True, parts=parts)
        # A point names a cell, whose centre need not be the guard's.
        home, near = Stop(standing_place(guard), guard), self.state.drawing.tile / 2
        first, last = (max(abs(a - b) for a, b in zip(stops[i].at, home.at, strict=True)) <= near for i in (0, -1))
        if len(stops) > 1 and first:
            return Route(stops, False, parts=parts)
        closed = len(stops) > 1 and last
        return Route([home, *(stops[:-1] if closed else stops)], closed, parts=parts)

    def _nearest(self, guard: MapObject, spare: Sequence[MapObject], tree: shapely.STRtree) -> Route | None:
        """The patrol line that a guard stands by, or the chain or the series that it stands by a point of."""
        at, reach = shapely.Point(standing_place(guard)), self.settings.within * self.state.drawing.tile
        near = sorted(
            tree.query(at, "dwithin", reach), key=lambda index: (shapely.distance(tree.geometries[index], at), index)
        )
        for thing in (spare[index] for index in near):
            if is_line(thing) or lookup(thing.properties, self.names["next"]):
                return self._made_of(guard, [thing])
            if (found := numbered(thing.name)) and len(series := self.series[found[0]]) > 1:
                return self._made_of(guard, series) if thing is min(series, key=self._rank) else None
        return None

    def _chain(self, guard: MapObject, point: MapObject) -> Route:
        seen, stops = {guard: 0}, [Stop(standing_place(guard), guard)]
        while point not in seen:
            seen[point] = len(stops)
            stops.append(Stop(point.centre, point))
            found = lookup(point.properties, self.names["next"])
            if not (found and (following := self._targets(point, found[0], next(iter(as_list(found[1])))))):
                return Route(stops, False, parts=tuple(seen)[1:])
            self.converter.spend(point, found[0])
            if isinstance(following[0], Spot):
                return Route([*stops, Stop(following[0])], False, parts=tuple(seen)[1:])
            point = following[0]
        if seen[point] <= 1:  # back to the guard, or to the first waypoint
            return Route(stops[seen[point] :], True, parts=tuple(seen)[1:])
        cause = "its waypoints loop back to one in the middle; a patrol repeats whole, so each lap returns to the guard"
        self.state.warn_of([guard], cause)
        return Route(stops + stops[seen[point] : 0 : -1], True, parts=tuple(seen)[1:])

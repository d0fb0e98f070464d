"""Things that a map puts in a wall or past its edge: moved where that is plainly meant, and otherwise left out."""

import math
from functools import cached_property

import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.importers.draft import DECIMALS, Entry
from stealthlab.engine.importers.drawing import MapObject, Place
from stealthlab.engine.importers.names import Role
from stealthlab.engine.importers.state import ImportState
from stealthlab.engine.level.model import Player
from stealthlab.engine.tolerances import CONTACT, EYE_GAP

REACH = 1.0  # tiles, or metres if those are more, that a thing is moved at the most
MARGIN = 0.005  # m to spare, so that rounding puts nothing back in the wall


class Placer:
    def __init__(self, state: ImportState) -> None:
        self.state, self.reach = state, REACH * max(state.tile, 1)
        self.walls = [wall for wall in state.draft.lists.get("walls", ()) if "when" not in wall.extras]
        self.tree, self.bounds = shapely.STRtree([wall.area for wall in self.walls]), shapely.box(0, 0, *state.size)
        self.player = state.draft.tables["player"]
        radius = self.player.values.get("radius", Player.model_fields["radius"].default)
        self.room = float(radius) if type(radius) in (int, float) and 0 <= radius < self.reach else 0.0
        self.moved: dict[str, list[MapObject]] = {}
        self.lost: dict[str, list[MapObject]] = {}

    def settle(self) -> None:
        state, lists = self.state, self.state.draft.lists
        start = self.player.values["start"]
        if not self._is_clear(start, 0, MARGIN):
            self._advise(start)
            return  # the walls are likely to be wrong, and the refusal says so
        if self.player.thing:
            self._move(self.player, "start", self.room)
        if (goal := state.draft.tables["goal"]).thing:
            self._move(goal, "at")
        for table in ("enemies", "items", "health_packs", "loot_spots", "passages"):
            lists[table] = [entry for entry in lists.get(table, ()) if self._keeps(table, entry)]
        lists["doors"] = [door for door in lists.get("doors", ()) if self._keeps_door(door)]
        for noun, things in self.moved.items():
            state.warn_of(things, f"the {noun} is in a wall or too near one, so it is moved to the wall's face")
        for cause, things in self.lost.items():
            state.warn_of(things, f"is left out, since {cause}")

    def _keeps(self, table: str, entry: Entry) -> bool:
        if any("to" in step for step in entry.values.get("patrol", ())):
            return True
        if table == "passages":
            ends = [self._clear_place(entry, end, self.room) for end in entry.values["ends"]]
            entry.values["ends"], is_placed = tuple(ends), all(ends)
        elif table == "items" and self._is_on_low_wall(entry.values["at"]):
            is_placed = True
        else:
            is_placed = self._move(entry, "at", depth=EYE_GAP / 2 if table == "enemies" else 0)
        if not is_placed:
            self._lose(entry, f"the {entry.noun} is outside the level or deep in a wall")
        return is_placed

    def _keeps_door(self, door: Entry) -> bool:
        if door.area.distance(shapely.Point(self.player.values["start"])) < max(self.room, MARGIN):
            self._lose(door, "the player starts in this doorway")
            return False
        under = shapely.union_all(self.tree.geometries[self.tree.query(door.area, "intersects")])
        if door.area.difference(under).area < 0.1 * door.area.area:
            self._lose(door, "this door lies on a wall, so it would open no way")
            return False
        return True

    def _lose(self, entry: Entry, cause: str) -> None:
        if entry.thing:
            self.lost.setdefault(cause, []).append(entry.thing)
            self.state.leave(entry.thing, "no place for it")

    def _is_on_low_wall(self, at: Place) -> bool:
        under = [self.walls[index] for index in self.tree.query(shapely.Point(at), "intersects")]
        return bool(under) and all(wall.values.get("low") is True for wall in under)

    def _move(self, entry: Entry, key: str, room: float = 0, depth: float = 0) -> bool:
        place = self._clear_place(entry, entry.values[key], room, depth)
        entry.values[key] = place or entry.values[key]
        return bool(place)

    def _is_clear(self, at: Place, room: float, depth: float = 0) -> bool:
        point = shapely.Point(at)
        if min(*at, self.state.size[0] - at[0], self.state.size[1] - at[1]) < room:
            return False
        if room:
            return not len(self.tree.query(point, "dwithin", room - CONTACT))
        if not len(self.tree.query(point, "intersects")):
            return True
        near = shapely.union_all(self.tree.geometries[self.tree.query(point, "dwithin", EYE_GAP)])
        return bool(near.boundary.distance(point) <= max(depth, CONTACT / 2))

    @cached_property
    def _floors(self) -> list[BaseGeometry]:
        """The part that the player starts in, and then all of it."""
        floor = self.bounds.difference(shapely.union_all(self.tree.geometries))
        start = shapely.Point(self.player.values["start"])
        return [min(shapely.get_parts(floor), key=start.distance, default=floor), floor]

    def _clear_place(self, entry: Entry, at: Place, room: float, depth: float = 0) -> Place | None:
        """An enemy comes out of the wall on the side that it faces."""
        if self._is_clear(at, room, depth):
            return at
        point, facing = shapely.Point(at), entry.values.get("facing")
        window = point.buffer(self.reach + room + 1, cap_style="square")
        inset = room + (0 if depth else MARGIN)
        ways: list[BaseGeometry] = [
            floor.intersection(window).buffer(-inset, join_style="mitre") for floor in self._floors
        ]
        if isinstance(facing, int | float) and math.isfinite(facing):
            far = [
                a + self.reach * along(math.radians(facing)) for a, along in zip(at, (math.cos, math.sin), strict=True)
            ]
            ways.insert(0, ways[-1].intersection(shapely.LineString([at, far])))
        for way in ways:
            if not way.is_empty and way.distance(point) <= self.reach:
                x, y = shapely.shortest_line(way, point).coords[0]
                self.moved.setdefault(entry.noun, []).extend(filter(None, [entry.thing]))
                return round(x, DECIMALS) + 0.0, round(y, DECIMALS) + 0.0
        return None

    def _advise(self, start: Place) -> None:
        """A layer of collisions may have a value for its floor too."""
        x, y = self.state.frame.pixel(start)
        for layer in self.state.drawing.layers:
            patches = [patch for its, patch, role in self.state.patches if its is layer and role == Role.WALL]
            cell = (x - layer.offset[0]) // layer.grid[0], (y - layer.offset[1]) // layer.grid[1]
            under = next((patch.id for patch in patches if (patch.cells == cell).all(1).any()), None)
            others = list(dict.fromkeys(patch.id for patch in patches if patch.id != under))
            if under and others:
                noun = "value" if layer.holds_values else "tile"
                walls = " ".join(f"--walls '{layer.path}:{other}'" for other in others)
                option = walls if len(others) <= 3 else f"--ignore '{layer.path}:{under}'"
                self.state.advice.append(
                    f"The start is on {noun} {under} of {layer.place}, all of whose {noun}s were taken as walls. "
                    f"If that one is floor, `stealthlab import` takes {option}."
                )

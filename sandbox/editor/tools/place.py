"""Placing the things that stand at a point, and passages."""

import math
from typing import Any, ClassVar

from shapely.geometry.base import BaseGeometry

from stealthlab.engine.level.draft import Draft, Put
from stealthlab.sandbox.editor.building import camera_on, floor_of
from stealthlab.sandbox.editor.handles import ANGLE_STEP
from stealthlab.sandbox.editor.items import SINGLES, Place
from stealthlab.sandbox.editor.tools.tool import Pointer, SpanTool, Tool


class _MovingTool(Tool):
    """For what a level has exactly one of."""

    key: ClassVar[str]

    def press(self, pointer: Pointer) -> None:
        self.editor.select([(self.key,)])
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        change = Put((self.key, SINGLES[self.key]), self.editor.snapped(pointer.place))
        self.editor.attempt(lambda: self.editor.draft.changed([change]), final=False)


class StartTool(_MovingTool):
    key, hint = "player", "Click where the player starts."


class GoalTool(_MovingTool):
    key, hint = "goal", "Click where the goal is."


class _AddingTool(Tool):
    key: ClassVar[str]

    def press(self, pointer: Pointer) -> None:
        self.editor.add(self.key, {"at": self.editor.snapped(pointer.place)})


class PackTool(_AddingTool):
    key, hint = "health_packs", "Click to place a health pack."


class LootTool(_AddingTool):
    key, hint = "loot_spots", "Click to place a loot spot for the Director."


class EnemyTool(Tool):
    """A new guard has the type of the last one."""

    hint = "Click to place an enemy, and drag to face it."
    _at: Place | None = None

    def press(self, pointer: Pointer) -> None:
        self._base, self._at = self.editor.draft, self.editor.snapped(pointer.place)
        types = [enemy.type for enemy in self._base.level.enemies if not enemy.alarm]
        self._keys: dict[str, Any] = {"type": types[-1], "at": self._at} if types and types[-1] else {"at": self._at}
        self.editor.add("enemies", self._keys, final=False)

    def drag(self, pointer: Pointer) -> None:
        if self._at and math.dist(pointer.place, self._at) > 2 * pointer.reach:
            degrees = math.degrees(math.atan2(pointer.place[1] - self._at[1], pointer.place[0] - self._at[0]))
            step = ANGLE_STEP if self.editor.snap else 1
            self.editor.add("enemies", self._keys | {"facing": round(degrees / step) * step % 360}, self._base, False)

    def release(self) -> None:
        self._at = None
        super().release()


class CameraTool(Tool):
    hint = "Click beside a wall or in a corner. The camera sweeps the room on that side."
    _floor: tuple[Draft, BaseGeometry] | None = None

    def _camera(self, place: Place) -> dict[str, Any] | None:
        """None if walls fill the level."""
        if not self._floor or self._floor[0] != self.editor.draft:
            self._floor = self.editor.draft, floor_of(self.editor.draft.drawable)
        return None if self._floor[1].is_empty else camera_on(self._floor[1], place, self.editor.snapped(place))

    def press(self, pointer: Pointer) -> None:
        if camera := self._camera(pointer.place):
            self.editor.add("enemies", {"name": "camera", **camera})

    def guide(self, place: Place | None) -> list[Place]:
        return [place, camera["at"]] if place and (camera := self._camera(place)) else []


class ItemTool(Tool):
    hint = "Click to place something that the player can use."
    option_label, options = "The item is", ("Key", "Switch", "Loot")

    def press(self, pointer: Pointer) -> None:
        kind = self.option.lower()
        self.editor.add("items", {"name": kind, "kind": kind, "at": self.editor.snapped(pointer.place)})


class PassageTool(SpanTool):
    hint = "Drag from one end of a vent, a ladder or stairs to the other."

    def span(self, base: Draft, begin: Place, end: Place) -> None:
        self.editor.add("passages", {"name": "passage", "ends": [begin, end]}, base, final=False)

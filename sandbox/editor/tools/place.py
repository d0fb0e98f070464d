"""Placing things: those that are a point, and walls and zones."""

import math
from typing import ClassVar

from stealthlab.engine.level.draft import Put
from stealthlab.sandbox.editor.editor import MATERIALS, Editor
from stealthlab.sandbox.editor.handles import ANGLE_STEP, rect_between
from stealthlab.sandbox.editor.items import SINGLES, Place
from stealthlab.sandbox.editor.tools.tool import Pointer, Tool

THIN_WALL = 0.25  # m across a rectangle that is dragged along a line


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
    hint = "Click to place an enemy, and drag to face it."
    _at: Place | None = None

    def press(self, pointer: Pointer) -> None:
        self._base, self._at = self.editor.draft, self.editor.snapped(pointer.place)
        self.editor.add("enemies", {"at": self._at}, final=False)

    def drag(self, pointer: Pointer) -> None:
        if self._at and math.dist(pointer.place, self._at) > 2 * pointer.reach:
            degrees = math.degrees(math.atan2(pointer.place[1] - self._at[1], pointer.place[0] - self._at[0]))
            step = ANGLE_STEP if self.editor.snap else 1
            self.editor.add(
                "enemies", {"at": self._at, "facing": round(degrees / step) * step % 360}, self._base, False
            )

    def release(self) -> None:
        self._at = None
        super().release()


class RectangleTool(Tool):
    hint = "Drag from corner to corner, or along a line for a thin wall."
    _corner: Place | None = None

    def press(self, pointer: Pointer) -> None:
        self._base, self._corner = self.editor.draft, self.editor.snapped(pointer.place)

    def drag(self, pointer: Pointer) -> None:
        if not (corner := self._corner):
            return
        (key, rest), place = MATERIALS[self.editor.material], self.editor.snapped(pointer.place)
        if place == corner:
            self.editor.document.abandon()
            return
        x, y = (end + THIN_WALL * (end == begin) for begin, end in zip(corner, place, strict=True))
        self.editor.add(key, {"rect": rect_between(corner, (x, y)), **rest}, self._base, final=False)

    def release(self) -> None:
        self._corner = None
        super().release()


class PolygonTool(Tool):
    hint = "Click each corner. Click the first again, or press Enter, to close it."

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._corners: list[Place] = []

    def press(self, pointer: Pointer) -> None:
        place = self.editor.snapped(pointer.place)
        if len(self._corners) > 2 and (
            math.dist(pointer.place, self._corners[0]) <= pointer.reach or place == self._corners[-1]
        ):
            self.finish()
        elif place not in self._corners:
            self._corners.append(place)

    def finish(self) -> bool:
        if not self._corners:
            return False
        if len(self._corners) < 3:
            self.editor.tell("A polygon needs at least three corners.")
            return True
        key, rest = MATERIALS[self.editor.material]
        self.editor.add(key, {"polygon": self._corners, **rest})
        self._corners = []
        return True

    def take_back(self) -> bool:
        return bool(self._corners and self._corners.pop())

    def guide(self, place: Place | None) -> list[Place]:
        return [*self._corners, *super().guide(place)]

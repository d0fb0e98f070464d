"""Placing the things that are a point."""

import math
from typing import ClassVar

from stealthlab.engine.level.draft import Put
from stealthlab.sandbox.editor.handles import ANGLE_STEP
from stealthlab.sandbox.editor.items import SINGLES, Place
from stealthlab.sandbox.editor.tools.tool import Pointer, Tool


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

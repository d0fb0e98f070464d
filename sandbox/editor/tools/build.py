"""Drawing walls, cover, rooms, doorways and doors."""

import math
from abc import abstractmethod
from typing import Any, ClassVar

from stealthlab.engine.level.draft import Draft, Insert
from stealthlab.sandbox.editor import items
from stealthlab.sandbox.editor.building import THIN_WALL, cutting, floor_of, gap_at, room_walls
from stealthlab.sandbox.editor.editor import Editor
from stealthlab.sandbox.editor.handles import rect_between
from stealthlab.sandbox.editor.items import Place
from stealthlab.sandbox.editor.tools.tool import Pointer, SpanTool, Tool

OPEN, WITH_DOOR = "Open", "With a door"
FULL_HEIGHT, LOW = "Full height", "Low"


def _rect(begin: Place, end: Place) -> list[float]:
    x, y = (to + THIN_WALL * (to == start) for start, to in zip(begin, end, strict=True))
    return rect_between(begin, (x, y))


class _ShapeTool(SpanTool):
    hint = "Drag a rectangle or a line. Or click each corner, and then the first again."
    key: ClassVar[str] = "walls"

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._corners: list[Place] = []

    @property
    @abstractmethod
    def rest(self) -> dict[str, Any]:
        """The keys besides its shape."""

    def press(self, pointer: Pointer) -> None:
        """One corner may be a stray click, so a drag still replaces it."""
        if len(self._corners) > 1:
            self.click(pointer)
        else:
            super().press(pointer)

    def span(self, base: Draft, begin: Place, end: Place) -> None:
        self._corners = []
        self.editor.add(self.key, {"rect": _rect(begin, end), **self.rest}, base, final=False)

    def click(self, pointer: Pointer) -> None:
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
        self.editor.add(self.key, {"polygon": self._corners, **self.rest})
        self._corners = []
        return True

    def take_back(self) -> bool:
        return bool(self._corners and self._corners.pop())

    def guide(self, place: Place | None) -> list[Place]:
        return [*self._corners, *super().guide(place)]


class WallTool(_ShapeTool):
    option_label, options = "The wall is", (FULL_HEIGHT, LOW)

    @property
    def rest(self) -> dict[str, Any]:
        return {"low": True} if self.option == LOW else {}


class GlassTool(_ShapeTool):
    rest: ClassVar[dict[str, Any]] = {"see_through": True}


class CoverTool(_ShapeTool):
    key = "zones"
    rest: ClassVar[dict[str, Any]] = {"kind": "cover"}


class RoomTool(SpanTool):
    hint = "Drag from corner to corner for the four walls of a room."

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        self._floor = floor_of(self.editor.draft.drawable)

    def span(self, base: Draft, begin: Place, end: Place) -> None:
        rects = enumerate(room_walls(begin, end, self._floor), len(base.level.walls))
        changes = [Insert(("walls", index), {"rect": rect}) for index, rect in rects]
        self.editor.attempt(lambda: base.changed(changes), final=False)
        self.editor.select(change.path for change in changes)


def _cut_doorway(editor: Editor, pointer: Pointer, with_door: bool) -> bool:
    """Whether there is a wall under the pointer."""
    if not (wall := items.shape_at(editor.draft.level, pointer.place, 2 * pointer.reach, ["walls"])):
        return False

    def make() -> Draft:
        changes, shape = cutting(editor.draft, int(wall[1]), pointer.place, editor.snapped(pointer.place))
        draft = editor.draft.changed(changes)
        editor.select([("doors", len(draft.level.doors))] * with_door)
        return items.adding(draft, "doors", {"name": "door", **shape})[0] if with_door else draft

    editor.attempt(make)
    return True


class DoorwayTool(Tool):
    hint = "Click a wall to cut a doorway in it."
    option_label, options = "The doorway is", (OPEN, WITH_DOOR)

    def press(self, pointer: Pointer) -> None:
        if not _cut_doorway(self.editor, pointer, self.option == WITH_DOOR):
            self.editor.tell(self.hint)


class DoorTool(SpanTool):
    hint = "Click a wall or a doorway to put a door there, or drag one out."

    def span(self, base: Draft, begin: Place, end: Place) -> None:
        self.editor.add("doors", {"name": "door", "rect": _rect(begin, end)}, base, final=False)

    def click(self, pointer: Pointer) -> None:
        editor, level = self.editor, self.editor.draft.level
        if door := items.shape_at(level, pointer.place, 2 * pointer.reach, ["doors"]):
            editor.select([door])
        elif gap := gap_at(level, pointer.place, pointer.reach):
            editor.add("doors", {"name": "door", "rect": gap})
        elif not _cut_doorway(editor, pointer, with_door=True):
            editor.tell(self.hint)

"""Selecting, moving, and dragging handles."""

import math
from collections.abc import Callable

from stealthlab.engine.level.draft import Change
from stealthlab.sandbox.editor import items
from stealthlab.sandbox.editor.editor import Editor
from stealthlab.sandbox.editor.handles import Handle
from stealthlab.sandbox.editor.items import Item, Place
from stealthlab.sandbox.editor.tools.tool import SLOP, Pointer, Tool


def handle_at(editor: Editor, place: Place, reach: float) -> Handle | None:
    """On a small shape, a press nearer its middle than a handle is for moving it."""
    handle = min(editor.handles, key=lambda handle: math.dist(handle.at, place), default=None)
    if handle is None or math.dist(handle.at, place) > reach:
        return None
    if editor.selection[0][0] == "passages":
        return handle
    corners = items.corners_of(editor.draft.level, editor.selection[0][:2])
    return handle if math.dist(handle.at, place) <= math.dist(corners.mean(axis=0), place) else None


class SelectTool(Tool):
    hint = "Click or drag a box to select; Shift adds. Drag to move; the right button pans."
    _changes: Callable[[Place], list[Change]] | None = None
    _held: Item | None = None
    _box: tuple[Place, Place] | None = None

    def press(self, pointer: Pointer) -> None:
        editor = self.editor
        self._base, self._began, self._moved, self._kept = editor.draft, pointer.place, False, set(editor.selection)
        self._tried: list[Change] = []
        if handle := handle_at(editor, pointer.place, pointer.reach):
            self._take_handle(handle, pointer.shift)
        elif (item := editor.item_at(pointer.place, pointer.reach)) is None:
            self._kept = self._kept if pointer.shift else set()
            self._box = pointer.place, pointer.place
            editor.select(self._kept)
        elif pointer.shift:
            editor.select({kept for kept in self._kept if len(kept) <= 2} ^ {item})
        elif item[0] == "passages" and item not in self._kept:  # one end is moved far more often than both
            self._kept = {item}
            editor.select(self._kept)
            self._take_handle(min(editor.handles, key=lambda end: math.dist(end.at, pointer.place)), False)
        else:
            editor.select(self._kept if item in self._kept else [item])
            self._held = item
            self._take_selection(item)

    def _take_handle(self, handle: Handle, shift: bool) -> None:
        editor = self.editor
        if shift and handle.removal:
            editor.change(handle.removal)
            editor.select(item[:2] for item in self._kept)
            return
        editor.select([handle.item] if handle.item else (item[:2] for item in self._kept))
        self._changes = lambda place: handle.drag(editor.snapped(place) if handle.snaps else place)

    def _take_selection(self, held: Item) -> None:
        """The first corner of the item that is held lands on the grid, and the rest keep their places beside it."""
        chosen, corners = self.editor.selection, items.corners_of(self._base.level, held)
        x, y = corners[0].tolist() if len(corners) else self._began

        def changes(place: Place) -> list[Change]:
            to = self.editor.snapped((x + place[0] - self._began[0], y + place[1] - self._began[1]))
            return items.moving(self._base, chosen, round(to[0] - x, 6), round(to[1] - y, 6))

        self._changes = changes

    def drag(self, pointer: Pointer) -> None:
        if not (self._box or self._changes):
            return
        self._moved |= math.dist(pointer.place, self._began) > SLOP * pointer.reach
        if self._box:
            self._box = self._began, pointer.place
            self.editor.select(
                {kept for kept in self._kept if len(kept) <= 2} | items.items_within(self._base.level, *self._box)
            )
        elif self._changes and self._moved and (changes := self._changes(pointer.place)) != self._tried:
            self._tried = changes  # most moves snap to the same place, and a large level is slow to rewrite
            self.editor.attempt(lambda: self._base.changed(changes), final=False)

    def release(self) -> None:
        if self._held and not self._moved:  # a click on one of several
            self.editor.select([self._held])
        self._changes = self._box = self._held = None
        super().release()

    def guide(self, place: Place | None) -> list[Place]:
        if not self._box:
            return []
        (x0, y0), (x1, y1) = self._box
        return [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]

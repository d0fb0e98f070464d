"""Linking things by dragging, and changing a link by its label."""

import math

from stealthlab.sandbox.editor import items, links
from stealthlab.sandbox.editor.conditions import CONDITION_KEYS
from stealthlab.sandbox.editor.editor import Editor
from stealthlab.sandbox.editor.items import Item, Place
from stealthlab.sandbox.editor.links import Link
from stealthlab.sandbox.editor.tools.tool import Pointer, Tool

LABEL_WIDTH = 3.2  # times its height


def link_at(editor: Editor, place: Place, reach: float) -> Link | None:
    """The one whose label is there."""

    def gap(link: Link) -> float:
        dx, dy = abs(link.middle - place)
        return float(max(dx / LABEL_WIDTH, dy))

    return min((link for link in editor.links if gap(link) <= reach), key=gap, default=None)


class LinkTool(Tool):
    hint = "Drag from a thing to what waits on it. Click a label to reverse; Shift removes."
    _pressed: Pointer | None = None
    _source: Item | None = None

    def press(self, pointer: Pointer) -> None:
        self._pressed = self._last = pointer
        self._source = self.editor.item_at(pointer.place, pointer.reach, links.SOURCES)

    def drag(self, pointer: Pointer) -> None:
        self._last = pointer
        if self._source:
            self.editor.select(filter(None, [self._target]))

    @property
    def _target(self) -> Item | None:
        return self.editor.item_at(self._last.place, self._last.reach, CONDITION_KEYS)

    def release(self) -> None:
        editor, pressed, source = self.editor, self._pressed, self._source
        self._pressed = self._source = None
        if not pressed:
            return
        is_click = math.dist(pressed.place, self._last.place) <= pressed.reach
        if is_click and (link := link_at(editor, pressed.place, pressed.reach)):
            editor.change((links.unlinking if pressed.shift else links.negating)(editor.draft, link))
            editor.select([link.target])
        elif is_click or not source:
            editor.tell("Drag from an item, a door or an enemy.")
        elif target := self._target:
            editor.attempt(lambda: editor.draft.changed(links.linking(editor.draft, source, target)))
        else:
            editor.tell("End on a door, an item, a passage, the goal, a wall, cover or an enemy.")

    def guide(self, place: Place | None) -> list[Place]:
        if not (self._source and items.part_of(self.editor.draft.level, self._source)):
            return []
        x, y = items.corners_of(self.editor.draft.level, self._source).mean(axis=0)
        return [(x, y), self._last.place]

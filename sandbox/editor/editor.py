"""What the tools work on: the document, the selection and the snapping."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Change, Draft
from stealthlab.sandbox.editor import items
from stealthlab.sandbox.editor.conditions import changed_with_names
from stealthlab.sandbox.editor.document import Document
from stealthlab.sandbox.editor.handles import Handle, handles_of
from stealthlab.sandbox.editor.items import Item, Place
from stealthlab.sandbox.editor.links import Link, links_of
from stealthlab.sandbox.editor.patrols import Return, removed_with

SNAPS = (0.25, 0.5, 1.0, 0.0)  # m; 0 is off
FINEST = 0.01  # m that places are rounded to with snapping off
COPY_OFFSET = 1.0  # m


class Editor:
    def __init__(self, document: Document, tell: Callable[[str], object]) -> None:
        self.document, self.tell = document, tell
        self.snap = SNAPS[0]
        self.options: dict[str, str] = {}  # of the tools, by their labels
        self.patrol_return = Return.BACK  # of the next patrol to be drawn
        self.enemies_now: Array = np.empty((0, 2))  # where they are drawn
        self._selection: set[Item] = set()
        self._links: tuple[Draft | None, list[Link]] = None, []

    @property
    def draft(self) -> Draft:
        return self.document.draft

    @property
    def selection(self) -> list[Item]:
        """Less any that an undo or a reload has taken away."""
        return sorted(item for item in self._selection if items.part_of(self.draft.level, item) is not None)

    def select(self, chosen: Iterable[Item]) -> None:
        self._selection = set(chosen)

    @property
    def enemy(self) -> Item | None:
        """The one enemy that is selected, or one of whose steps is."""
        chosen = {item[:2] for item in self.selection}
        return item if len(chosen) == 1 and (item := chosen.pop())[0] == "enemies" else None

    @property
    def handles(self) -> list[Handle]:
        chosen = self.selection
        return handles_of(self.draft.level, chosen[0], bool(self.snap)) if len(chosen) == 1 else []

    @property
    def links(self) -> list[Link]:
        if self._links[0] != self.draft:
            self._links = self.draft, links_of(self.draft.level)
        return self._links[1]

    def snapped(self, place: Place) -> Place:
        x, y = (round(value / (self.snap or FINEST)) * (self.snap or FINEST) for value in place)
        return round(x, 2), round(y, 2)

    def item_at(
        self, place: Place, reach: float, kinds: Collection[str] = (*items.LISTS, *items.SINGLES)
    ) -> Item | None:
        return items.item_at(self.draft.level, place, reach, self.enemies_now[: len(self.draft.level.enemies)], kinds)

    def attempt(self, make: Callable[[], Draft], final: bool = True) -> bool:
        """Take the draft that `make` gives, or say why it would not be sound. False then."""
        try:
            (self.document.commit if final else self.document.try_out)(make())
        except InputError as error:
            self.tell(str(error))
            return False
        return True

    def change(self, changes: Iterable[Change]) -> bool:
        self.document.abandon()
        return self.attempt(lambda: changed_with_names(self.draft, list(changes)))

    def add(self, key: str, table: dict[str, Any], base: Draft | None = None, final: bool = True) -> None:
        """A new entry of a list, which becomes the selection."""

        def make() -> Draft:
            draft, item = items.adding(base or self.draft, key, table)
            self.select([item])
            return draft

        self.attempt(make, final)

    def delete(self) -> None:
        self.document.abandon()
        doomed = {item for item in self.selection if len(item) <= 2}
        for step in set(self.selection) - doomed:
            enemy = items.part_of(self.draft.level, step[:2])
            doomed |= {(*step[:3], index) for index in removed_with(enemy, int(step[3]))}
        if not (changes := items.deleting(doomed)):
            self.tell("A level keeps its player and its goal." if self.selection else "Select something first.")
        elif self.change(changes):
            self.select([changes[0].path[:2]] if len(changes[0].path) > 2 else [])

    def duplicate(self) -> None:
        def make() -> Draft:
            draft, copies = items.duplicating(self.draft, self.selection, COPY_OFFSET)
            self.select(copies)
            return draft

        self.document.abandon()
        if any(len(item) == 2 for item in self.selection):
            self.attempt(make)
        else:
            self.tell("Select something other than the player or the goal first.")

    def undo(self) -> None:
        if not self.document.undo():
            self.tell("There is nothing to undo.")

    def redo(self) -> None:
        if not self.document.redo():
            self.tell("There is nothing to redo.")

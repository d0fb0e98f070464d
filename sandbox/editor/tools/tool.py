"""What the editor asks of a tool."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from stealthlab.engine.level.draft import Draft
from stealthlab.sandbox.editor.editor import Editor
from stealthlab.sandbox.editor.items import Place

SLOP = 0.4  # of the pointer's reach that it may move in a click


class Pointer(NamedTuple):
    place: Place
    reach: float  # m within which it is on something
    shift: bool


class Tool(ABC):
    """A fresh one is made whenever it is chosen, and whenever what it was doing is given up."""

    hint: ClassVar[str]
    option_label: ClassVar[str] = ""
    options: ClassVar[tuple[str, ...]] = ()  # of which one is chosen, at first the first

    def __init__(self, editor: Editor) -> None:
        self.editor = editor

    @property
    def option(self) -> str:
        return self.editor.options.get(self.option_label, self.options[0])

    def choose_option(self, option: str) -> None:
        self.editor.options[self.option_label] = option

    @abstractmethod
    def press(self, pointer: Pointer) -> None: ...

    def drag(self, pointer: Pointer) -> None:  # noqa: B027 - most tools only click
        """With the button held."""

    def release(self) -> None:
        self.editor.document.commit()

    def finish(self) -> bool:
        """On Enter. Whether there was anything to finish."""
        return False

    def take_back(self) -> bool:
        """On undo or delete: the last part of whatever is half done. Whether there was any."""
        return False

    def guide(self, place: Place | None) -> list[Place]:
        """A line to show what a click would add, given where the pointer is."""
        return [self.editor.snapped(place)] if place else []


class SpanTool(Tool):
    """Makes something between the two ends of a drag."""

    _pressed: Pointer | None = None

    @abstractmethod
    def span(self, base: Draft, begin: Place, end: Place) -> None:
        """Try it out on the draft from before the drag."""

    def click(self, pointer: Pointer) -> None:
        self.editor.tell(self.hint)

    def press(self, pointer: Pointer) -> None:
        self._base, self._pressed, self._has_moved = self.editor.draft, pointer, False

    def drag(self, pointer: Pointer) -> None:
        if not (pressed := self._pressed):
            return
        begin, end = self.editor.snapped(pressed.place), self.editor.snapped(pointer.place)
        if begin == end or math.dist(pressed.place, pointer.place) <= SLOP * pointer.reach:
            self.editor.document.abandon()
        else:
            self._has_moved = True
            self.span(self._base, begin, end)

    def release(self) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed and not self._has_moved:
            self.click(pressed)
        super().release()

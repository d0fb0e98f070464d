"""What the editor asks of a tool."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from stealthlab.sandbox.editor.editor import Editor
from stealthlab.sandbox.editor.items import Place


class Pointer(NamedTuple):
    place: Place
    reach: float  # m within which it is on something
    shift: bool


class Tool(ABC):
    """A fresh one is made whenever it is chosen, and whenever what it was doing is given up."""

    hint: ClassVar[str]

    def __init__(self, editor: Editor) -> None:
        self.editor = editor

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

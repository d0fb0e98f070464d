"""Keeping the picture and the analysis in step with the draft."""

from typing import TYPE_CHECKING

from stealthlab.engine.level.file import LevelFile
from stealthlab.sandbox.draw.scene import Painter
from stealthlab.sandbox.window.modes import EditMode

if TYPE_CHECKING:
    from stealthlab.sandbox.window.state import State


class Follower:
    def __init__(self, state: "State", painter: Painter) -> None:
        self.state, self.document, self.painter = state, state.document, painter
        self._drawn = self.analysed = self.document.draft

    @property
    def is_current(self) -> bool:
        """Whether the level being analysed is the draft as it stands."""
        return self.analysed == self.document.draft

    def update(self) -> None:
        """Draw the draft at once, and analyse it if it has no mistakes."""
        state, draft = self.state, self.document.draft
        if draft != self._drawn:
            earlier, self._drawn = self.painter, draft
            self.painter = Painter(draft.drawable, self.document.origin.parent, earlier)
            if self.painter.background_fault not in ("", earlier.background_fault):
                state.tell(self.painter.background_fault)
            if draft.faults[0]:
                state.switch(EditMode)
        # In a drag each analysis may first show something, or the heat maps would never catch up with the pointer.
        if self.is_current or draft.faults[0] or (self.document.is_trying_out and not state.analyst.has_searched):
            return
        self.analysed = draft
        state.analyse(LevelFile(draft.level, draft.text.replace("\r\n", "\n"), str(self.document.origin), ()))

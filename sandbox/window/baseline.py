"""The results of the level as it was last saved, which an edit's are compared with."""

from dataclasses import replace
from typing import TYPE_CHECKING

from engine.level.draft import Draft
from sandbox.window.analyst import Analyst, Results

if TYPE_CHECKING:
    from sandbox.window.state import State


class Baseline:
    def __init__(self, state: "State") -> None:
        self.state, self.document = state, state.document
        self._kept: tuple[Draft, Analyst] | None = None

    @property
    def _analyst(self) -> Analyst | None:
        """Unless a save or other settings have put it out of date."""
        saved, analyst = self._kept or (None, None)
        return analyst if analyst and saved == self.document.saved and analyst.settings == self.state.settings else None

    @property
    def results(self) -> Results | None:
        """While there are changes since."""
        analyst = self._analyst
        return analyst.results if analyst and analyst.is_complete and self.document.is_dirty else None

    def update(self) -> None:
        """Searches of its own wait until the edit's are done."""
        state, saved, analyst = self.state, self.document.saved, self._analyst
        if state.follower.analysed == saved:
            self._kept = saved, state.analyst
        elif state.analyst.is_complete and not self.document.is_trying_out:
            if analyst and (analyst.is_complete or analyst.has_failed or analyst.busy):
                return
            level_file = replace(state.source.level_file, level=saved.level, text=saved.text)
            analyst = state.keep(Analyst(replace(state.source, level_file=level_file), state.settings, state.workers))
            self._kept = saved, analyst
            analyst.start()

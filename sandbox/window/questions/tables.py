"""The questions whose answer is a table alone: the styles, and the level's own expectations."""

from collections.abc import Callable
from dataclasses import replace

from stealthlab.planner.results.summary import Summary
from stealthlab.planner.search.styles import DEFAULT_STYLE, STYLES
from stealthlab.planner.studies.check import Checked, check
from stealthlab.planner.studies.styles import analyze_styles, summarize_styles
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.questions.question import StudyMode


class StylesMode(StudyMode[Summary]):
    title, asks, shares_heat = "Styles", "How does each kind of player fare?", True

    @property
    def inputs(self) -> object:
        return self.state.level, replace(self.state.settings, style=DEFAULT_STYLE)

    def work(self, results: Results) -> Callable[[RunOptions], Summary]:
        level, settings = self.state.level, self.state.settings
        return lambda options: summarize_styles(analyze_styles(level, settings, options))

    def choose(self, steps: int) -> None:
        styles = list(STYLES)
        self.state.search(style=styles[(styles.index(self.state.settings.style) + steps) % len(styles)])

    def caption(self) -> str:
        return f"The heat maps are the {self.state.settings.style} style's. V and C play its playthroughs."


class ChecksMode(StudyMode[Checked]):
    title, asks, on_request, shares_heat = "Checks", "Does the level hold to its [expect] table?", False, True

    def work(self, results: Results) -> Callable[[RunOptions], Checked] | None:
        level, settings = self.state.level, self.state.settings
        return (lambda options: check([level], settings, options)[0]) if level.expect.stated else None

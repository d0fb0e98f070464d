"""What did my change do?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from stealthlab.planner.studies.measures import MAPS
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.jobs.baseline import Changed
from stealthlab.sandbox.window.questions.question import StudyMode
from stealthlab.sandbox.wording.studies.figures import map_line


class ChangeMode(StudyMode[Changed]):
    title, asks, on_request = "Change", "What did my change do?", False
    kind = MAPS[0]  # of the map that is shown

    @property
    def inputs(self) -> object:
        return self.state.baseline.pair

    @property
    def refusal(self) -> str:
        if not self.state.document.is_dirty:
            return super().refusal
        return self.state.baseline.refusal and f"{self.state.baseline.refusal} Press A to play it."

    def work(self, results: Results) -> Callable[[RunOptions], Changed] | None:
        return partial(Changed, pair, with_proof=True) if (pair := self.state.baseline.pair) else None

    def choose(self, steps: int) -> None:
        self.kind = MAPS[(MAPS.index(self.kind) + steps) % len(MAPS)]

    def dressed(self, bare: Scene) -> Scene:
        return replace(bare, time=self.position, answer=self.found.maps.get(self.kind) if self.found else None)

    def caption(self) -> str:
        if not self.found:
            return ""
        if answer := self.found.maps.get(self.kind):
            return f"On this map: {map_line(answer.change).lower()}."
        return "There is no map: the level's size has changed, or one side has no playthrough."

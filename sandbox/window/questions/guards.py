"""Which guards and packs matter?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.patrol import poses_at
from stealthlab.planner.results.heat import Heat
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.guards import Removal, rank_guards
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.overlays.ranking import RankingAnswer
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.jobs.baseline import maps_of
from stealthlab.sandbox.window.questions.question import StudyMode
from stealthlab.sandbox.wording.studies.guards import removal_line

MOST_PHRASES = 6


class Ranked:
    def __init__(self, level: Level, settings: Settings, options: RunOptions) -> None:
        self.ranking = rank_guards(level, settings, options)
        self.maps = [maps_of(removal.difference).get(Heat.MOVEMENT) for removal in self.ranking.removals]
        self.lines = [removal_line(removal, MOST_PHRASES).split("; ") for removal in self.ranking.removals]


class GuardsMode(StudyMode[Ranked]):
    title, asks = "Guards", "Which guards and packs matter?"

    def work(self, results: Results) -> Callable[[RunOptions], Ranked] | None:
        level = self.state.level
        return partial(Ranked, level, self.state.settings) if level.enemies or level.health_packs else None

    @property
    def removals(self) -> list[Removal]:
        return self.found.ranking.removals if self.found else []

    @property
    def choices(self) -> int:
        return len(self.removals)

    def _places(self) -> Array:
        """Where each of them is now."""
        if not self.state.results:
            return np.empty((0, 2))
        poses = poses_at(
            self.state.results.occupancy.patrols, np.full((len(self.state.level.enemies), 1), self.position)
        )
        enemies = np.column_stack([poses["x"][:, 0], poses["y"][:, 0]])
        return np.array([enemies[one.index] if one.kind == "enemy" else one.at for one in self.removals])

    def click(self, pixel: Pair, point: float) -> None:
        self.pick(self.nearest(self._places(), pixel, point))

    def describe(self, pixel: Pair, point: float) -> list[str]:
        return [] if (index := self.nearest(self._places(), pixel, point)) is None else self.tip(index)

    def tip(self, index: int) -> list[str]:
        return [f"What changes without {self.removals[index].name}", *self.found.lines[index]] if self.found else []

    def dressed(self, bare: Scene) -> Scene:
        if not (found := self.found):
            return super().dressed(bare)
        change = None if self.chosen is None else found.maps[self.chosen]
        return replace(
            bare, time=self.position, answer=RankingAnswer(found.ranking, self._places(), self.chosen, change)
        )

    def caption(self) -> str:
        if self.found and self.chosen is not None:
            return f"The map shows how movement changes without {self.removals[self.chosen].name}."
        return "Grey ones change nothing beyond noise. Click one to map what it changes." if self.found else ""

"""What the modes that show searches have in common."""

from abc import abstractmethod
from dataclasses import replace
from typing import ClassVar

from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.modes.mode import Mode


class SearchMode(Mode):
    shares_heat: ClassVar[bool] = True  # or else it has maps of its own, and starts with none of the searches'

    @abstractmethod
    def reset(self) -> None:
        """Forget all that came from an earlier analysis."""

    @abstractmethod
    def update(self, results: Results, seconds: float) -> None:
        """Once a frame, when there are results."""

    @abstractmethod
    def dressed(self, bare: Scene) -> Scene:
        """The level's scene, with what this mode adds."""

    @property
    def is_ready(self) -> bool:
        return self.state.results is not None

    def advance(self, seconds: float) -> None:
        if self.state.results:
            self.update(self.state.results, seconds)

    def scene(self) -> Scene:
        state = self.state
        if not state.results:
            return Scene()
        bare = Scene(state.results.occupancy, overlays=frozenset(state.overlays), draft=state.view.dragging)
        scene = self.dressed(bare)
        return replace(scene, heat=self.heat.layers(state.results.maps, scene.time))

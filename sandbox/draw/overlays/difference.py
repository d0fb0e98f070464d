"""The map of a difference: where more playthroughs go than before, and where fewer. Noise is left blank."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.planner.results.heat import AttemptHeat, Heat
from stealthlab.planner.studies.difference import MapChange
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.legend import Legend
from stealthlab.sandbox.draw.overlays.cells import draw_cells
from stealthlab.sandbox.draw.sprites import surface_of
from stealthlab.sandbox.draw.theme import COLOURS

FEWER, MORE = COLOURS.accent, COLOURS.alarm  # blue and orange, which need no colour vision to tell apart
FAINTEST, STRONGEST = 50, 240  # opacities
TITLES = {
    AttemptHeat.MOVEMENT: "Change in movement",
    AttemptHeat.SPOTTED: "Change in sightings",
    AttemptHeat.ENDED: "Change in endings",
    Heat.MOVEMENT: "Change in movement",
    Heat.COMBAT: "Change in combat",
}


def top_of(*changes: MapChange) -> float:
    """An end of scale that suits them all."""
    return float(f"{max(np.abs(change.real).max() for change in changes):.2g}") or 1.0


def _colours(shares: Array) -> Array:
    """(..., 4) for shares of the scale from −1 to 1."""
    colours = np.where(shares[..., None] > 0, MORE, FEWER).astype(np.uint8)
    colours[..., 3] = np.where(shares, FAINTEST + (STRONGEST - FAINTEST) * np.minimum(np.abs(shares), 1), 0)
    return colours


@dataclass(frozen=True)
class DifferenceAnswer:
    change: MapChange
    top: float | None = None  # the change of share at which the scale ends; by default, the map's own largest

    @cached_property
    def _top(self) -> float:
        return self.top or top_of(self.change)

    @cached_property
    def _image(self) -> pygame.Surface:
        return surface_of(_colours(self.change.real / self._top))

    def draw_floor(self, canvas: Canvas) -> None:
        draw_cells(canvas.surface, canvas.camera, self._image, self.change.side, 1)

    def draw_marks(self, canvas: Canvas) -> None:
        """It has none."""

    def legends(self) -> list[Legend]:
        title, points = TITLES[self.change.kind], f"{100 * self._top:.3g}"
        if not self.change.beyond_noise.any():
            return [Legend(title, "", np.zeros((2, 4)), [(0, "No difference beyond noise")])]
        marks = [(0, f"−{points} fewer"), (0.5, "within noise"), (1, f"more +{points}")]
        unit = "% of attempts" if isinstance(self.change.kind, AttemptHeat) else "% of playthroughs"
        return [Legend(title, unit, _colours(np.round(np.linspace(-4, 4, 255)) / 4), marks)]

"""Enemies and packs, each marked with its rank by what removing it changes."""

from dataclasses import dataclass, field

from stealthlab.engine.arrays import Array
from stealthlab.planner.studies.guards import Effect, Ranking, Removal
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.legend import Legend
from stealthlab.sandbox.draw.overlays.actors import BODY
from stealthlab.sandbox.draw.overlays.difference import DifferenceAnswer
from stealthlab.sandbox.draw.overlays.labels import draw_badge, draw_tag
from stealthlab.sandbox.draw.theme import COLOURS, Colour

COLOUR_OF = {Effect.VERDICT: COLOURS.goal, Effect.CHANGE: COLOURS.text}
MOST_NAMED = 16  # past this, only the chosen one has its name beside it


def badge_of(removal: Removal, index: int) -> tuple[str, Colour]:
    """One that changes nothing has no rank."""
    return (str(index + 1), COLOUR_OF[removal.effect]) if removal.effect in COLOUR_OF else ("–", COLOURS.faint)


@dataclass(frozen=True)
class RankingAnswer:
    ranking: Ranking
    places: Array = field(compare=False)  # (removals, 2) where each is now
    chosen: int | None = None
    change: DifferenceAnswer | None = None  # that removing the chosen one makes

    def draw_floor(self, canvas: Canvas) -> None:
        if self.change:
            self.change.draw_floor(canvas)

    def draw_marks(self, canvas: Canvas) -> None:
        removals, radius, taken = self.ranking.removals, canvas.radius(BODY, 4), []  # type: ignore[var-annotated]
        for index, (removal, at) in enumerate(zip(removals, self.places, strict=True)):
            label, colour = badge_of(removal, index)
            if index == self.chosen:
                canvas.halo(at, radius + 5 * canvas.point, COLOURS.white, 2.4)
            if index == self.chosen or len(removals) <= MOST_NAMED:
                is_ranked = removal.effect in COLOUR_OF
                words = f"{label}  {removal.name}" if is_ranked else removal.name
                draw_tag(canvas, at, radius + 3 * canvas.point, words, colour, taken)
            elif removal.effect in COLOUR_OF:
                draw_badge(canvas, at, label, colour)

    def legends(self) -> list[Legend]:
        return self.change.legends() if self.change else []

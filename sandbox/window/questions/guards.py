"""Which guards and packs matter?"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from pygame import FRect

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.patrol import poses_at
from stealthlab.planner.proof.answers import Stealth
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.guards import Effect, Ranking, Removal, rank_guards, removable
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.legend import Legend
from stealthlab.sandbox.draw.overlays.actors import BODY
from stealthlab.sandbox.draw.overlays.difference import DifferenceAnswer
from stealthlab.sandbox.draw.overlays.labels import draw_badge, draw_tag
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.theme import COLOURS, Colour
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.jobs.baseline import maps_of
from stealthlab.sandbox.window.questions.page import choices, draw_request, draw_row_badge, footnote
from stealthlab.sandbox.window.questions.question import StudyMode
from stealthlab.sandbox.window.ui.table import draw_headings
from stealthlab.sandbox.window.ui.widgets import PROSE, SMALL, Ui
from stealthlab.sandbox.wording import some_of
from stealthlab.sandbox.wording.studies.figures import players_line, study_line
from stealthlab.sandbox.wording.studies.guards import removal_line, standing_line

MOST_PHRASES = 6
COLOUR_OF = {Effect.VERDICT: COLOURS.goal, Effect.CHANGE: COLOURS.text}
MOST_NAMED = 16  # past this, only the chosen one has its name beside it
GUARD_ROW = 40  # points high
IDLE = {Effect.NEEDED: "Needed to finish", Effect.NOTHING: "Changes nothing", Effect.NOISE: "Nothing beyond noise"}


def badge_of(removal: Removal, index: int) -> tuple[str, Colour]:
    """One that changes nothing has no rank, and nor has one that is needed."""
    if removal.effect == Effect.NEEDED:
        return "!", COLOURS.warning
    if any(getattr(removal, rung) == Stealth.IMPOSSIBLE for rung in removal.rungs):
        return str(index + 1), COLOURS.tank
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


class Ranked:
    def __init__(self, level: Level, settings: Settings, options: RunOptions) -> None:
        self.ranking = rank_guards(level, settings, options)
        self.maps = [next(iter(maps_of(removal.difference).values()), None) for removal in self.ranking.removals]
        self.lines = [removal_line(removal, MOST_PHRASES).split("; ") for removal in self.ranking.removals]


class GuardsMode(StudyMode[Ranked]):
    title, asks = "Guards", "Which guards and packs matter?"

    def work(self, results: Results) -> Callable[[RunOptions], Ranked] | None:
        level = self.live.level
        return partial(Ranked, level, self.live.settings) if removable(level) else None

    @property
    def removals(self) -> list[Removal]:
        return self.found.ranking.removals if self.found else []

    @property
    def choices(self) -> int:
        return len(self.removals)

    def _places(self) -> Array:
        """Where each of them is now."""
        if not self.live.results:
            return np.empty((0, 2))
        poses = poses_at(self.live.results.occupancy.patrols, np.full((len(self.live.level.enemies), 1), self.position))
        enemies = np.column_stack([poses["x"][:, 0], poses["y"][:, 0]])
        return np.array([enemies[one.index] if one.kind == "enemy" else one.at for one in self.removals])

    def click(self, pixel: Pair, point: float) -> None:
        self.pick(self.nearest(self._places(), pixel, point))

    def describe(self, pixel: Pair, point: float) -> list[str]:
        return [] if (index := self.nearest(self._places(), pixel, point)) is None else self.tip(index)

    def tip(self, index: int) -> list[str]:
        return [f"What changes without {self.removals[index].name}", *self.found.lines[index]] if self.found else []

    def overlaid(self, bare: Scene) -> Scene:
        if not (found := self.found):
            return super().overlaid(bare)
        change = None if self.chosen is None else found.maps[self.chosen]
        return replace(
            bare, time=self.position, answer=RankingAnswer(found.ranking, self._places(), self.chosen, change)
        )

    def caption(self) -> str:
        if self.found and self.chosen is not None:
            return f"The map shows how movement changes without {self.removals[self.chosen].name}."
        return "Grey ones change nothing beyond noise. Click one to map what it changes." if self.found else ""

    def draw_page(self, ui: Ui, column: FRect) -> None:
        level, removals = self.live.level, self.removals
        if not (count := len(removable(level))):
            ui.say(column, "This level has no enemies and no packs.")
            return
        if not (found := self.found):
            settings = self.live.settings
            work = players_line(settings) if settings.attempts else study_line(settings)
            ui.say(column, f"Removes each of the {count:,} in turn, and runs the same {work} without it.")
            draw_request(ui, column, self)
            return
        names = {effect: [removal.name for removal in removals if removal.effect == effect] for effect in IDLE}
        idle = "\n".join(f"{lead}: {some_of(names[effect])}." for effect, lead in IDLE.items() if names[effect])
        footnote(ui, column, idle or "Every one of them changes something.", COLOURS.text)
        ui.say(column, standing_line(found.ranking))
        draw_headings(ui, column, "What changes without it, the most first", {})
        for index, row in choices(ui, column, self, GUARD_ROW, self.tip):
            removal = removals[index]
            left = draw_row_badge(ui, row.left, row.centery, *badge_of(removal, index))
            ui.text(removal.name, (left, row.top + 12), PROSE, most=row.right - left)
            colour = badge_of(removal, index)[1] if removal.effect == Effect.VERDICT else COLOURS.muted
            phrases = found.lines[index]
            words = "; ".join(phrases[: 1 + (ui.width_of("; ".join(phrases[:2]), SMALL) <= row.right - left)])
            ui.text(words, (left, row.top + 28), SMALL, colour, most=row.right - left)

"""The page that ranks enemies and packs by what removing each changes."""

from pygame import FRect

from stealthlab.planner.studies.guards import Effect
from stealthlab.sandbox.draw.overlays.ranking import badge_of
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.questions.parts import (
    PROSE,
    choices,
    draw_badge,
    draw_headings,
    draw_request,
    footnote,
    say,
)
from stealthlab.sandbox.window.questions import GuardsMode
from stealthlab.sandbox.window.widgets import SMALL, Ui
from stealthlab.sandbox.wording import counted, some_of

GUARD_ROW = 40  # points high
IDLE = {Effect.NOTHING: "Changes nothing", Effect.NOISE: "Nothing beyond noise"}


def draw_guards_page(ui: Ui, column: FRect, mode: GuardsMode) -> None:
    level, removals = ui.state.level, mode.removals
    if not (count := len(level.enemies) + len(level.health_packs)):
        say(ui, column, "This level has no enemies and no packs.")
        return
    if not (found := mode.found):
        searches = counted(ui.state.settings.searches, "search", "searches")
        say(ui, column, f"Removes each of the {count:,} in turn, and runs the same {searches} without it.")
        draw_request(ui, column, mode)
        return
    names = {effect: [removal.name for removal in removals if removal.effect == effect] for effect in IDLE}
    idle = "\n".join(f"{lead}: {some_of(names[effect])}." for effect, lead in IDLE.items() if names[effect])
    footnote(ui, column, idle or "Every one of them changes something.", COLOURS.text)
    draw_headings(ui, column, "What changes without it, the most first", {})
    for index, row in choices(ui, column, mode, GUARD_ROW, mode.tip):
        removal = removals[index]
        left = draw_badge(ui, row.left, row.centery, *badge_of(removal, index))
        ui.text(removal.name, (left, row.top + 12), PROSE, most=row.right - left)
        colour = COLOURS.goal if removal.effect == Effect.VERDICT else COLOURS.muted
        phrases = found.lines[index]
        words = "; ".join(phrases[: 1 + (ui.width_of("; ".join(phrases[:2]), SMALL) <= row.right - left)])
        ui.text(words, (left, row.top + 28), SMALL, colour, most=row.right - left)

"""The side panel's pages for the designer's questions."""

from collections.abc import Callable
from typing import Any

from pygame import FRect

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window import questions
from stealthlab.sandbox.window.panels.questions.change_page import draw_change_page
from stealthlab.sandbox.window.panels.questions.checks_page import draw_checks_page
from stealthlab.sandbox.window.panels.questions.guards_page import draw_guards_page
from stealthlab.sandbox.window.panels.questions.parts import footnote, say
from stealthlab.sandbox.window.panels.questions.routes_page import draw_routes_page
from stealthlab.sandbox.window.panels.questions.stealth_page import draw_stealth_page
from stealthlab.sandbox.window.panels.questions.styles_page import draw_styles_page
from stealthlab.sandbox.window.panels.questions.sweep_page import draw_sweep_page
from stealthlab.sandbox.window.questions.question import QuestionMode
from stealthlab.sandbox.window.widgets import Ui, take
from stealthlab.sandbox.wording.unplayed import NOT_PLAYED

PAGES: dict[type[QuestionMode], Callable[[Ui, FRect, Any], None]] = {
    questions.StealthMode: draw_stealth_page,
    questions.RoutesMode: draw_routes_page,
    questions.StylesMode: draw_styles_page,
    questions.GuardsMode: draw_guards_page,
    questions.ChangeMode: draw_change_page,
    questions.ChecksMode: draw_checks_page,
    questions.SweepMode: draw_sweep_page,
}
FIRST_ROW = 4  # tabs


def draw_questions(ui: Ui, column: FRect, mode: QuestionMode) -> None:
    for kinds, gap in ((questions.QUESTIONS[:FIRST_ROW], 4), (questions.QUESTIONS[FIRST_ROW:], 12)):
        titles, tips = {kind: kind.title for kind in kinds}, {kind: kind.asks for kind in kinds}
        ui.tabs("question", take(column, 26, gap), titles, type(mode), ui.state.switch, tips)
    ui.text(mode.asks, take(column, 18, 6).midleft, 13.5, bold=True, most=column.width)
    if mode.refusal:
        say(ui, column, mode.refusal, COLOURS.warning)
        return
    if director_keys(ui.state.level):
        footnote(ui, column, f"{NOT_PLAYED}.", COLOURS.warning)
    PAGES[type(mode)](ui, column, mode)

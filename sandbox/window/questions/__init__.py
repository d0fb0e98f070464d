"""A mode for each of the designer's questions. They share a button, and each is a page of the side panel."""

from pygame import FRect

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.questions.change import ChangeMode
from stealthlab.sandbox.window.questions.checks import ChecksMode
from stealthlab.sandbox.window.questions.guards import GuardsMode
from stealthlab.sandbox.window.questions.page import footnote
from stealthlab.sandbox.window.questions.question import QuestionMode
from stealthlab.sandbox.window.questions.routes import RoutesMode
from stealthlab.sandbox.window.questions.stealth import StealthMode
from stealthlab.sandbox.window.questions.styles import StylesMode
from stealthlab.sandbox.window.questions.sweep import SweepMode
from stealthlab.sandbox.window.ui.widgets import Ui, take
from stealthlab.sandbox.wording import NOT_PLAYED

QUESTIONS = (StealthMode, RoutesMode, StylesMode, GuardsMode, ChangeMode, ChecksMode, SweepMode)
FIRST_ROW = 4  # tabs


def draw_questions(ui: Ui, column: FRect, mode: QuestionMode) -> None:
    for kinds, gap in ((QUESTIONS[:FIRST_ROW], 4), (QUESTIONS[FIRST_ROW:], 12)):
        titles, tips = {kind: kind.title for kind in kinds}, {kind: kind.asks for kind in kinds}
        ui.tabs("question", take(column, 26, gap), titles, type(mode), mode.host.switch, tips)
    ui.text(mode.asks, take(column, 18, 6).midleft, 13.5, bold=True, most=column.width)
    if mode.refusal:
        ui.say(column, mode.refusal, COLOURS.warning)
        return
    if director_keys(mode.live.level):
        footnote(ui, column, f"{NOT_PLAYED}.", COLOURS.warning)
    mode.draw_page(ui, column)

"""A mode for each of the designer's questions. They share a button, and each is a page of the side panel."""

from stealthlab.sandbox.window.questions.change import ChangeMode
from stealthlab.sandbox.window.questions.guards import GuardsMode
from stealthlab.sandbox.window.questions.routes import RoutesMode
from stealthlab.sandbox.window.questions.stealth import StealthMode
from stealthlab.sandbox.window.questions.sweep import SweepMode
from stealthlab.sandbox.window.questions.tables import ChecksMode, StylesMode

QUESTIONS = (StealthMode, RoutesMode, StylesMode, GuardsMode, ChangeMode, ChecksMode, SweepMode)

"""The page for playing the level."""

from pygame import FRect

from stealthlab.engine.play.playthrough import ROUNDING
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.modes.attempt import AttemptMode
from stealthlab.sandbox.window.ui.widgets import Ui, take
from stealthlab.sandbox.wording import counted, figure

RULES = "Being seen starts a fight, which holds you until it is over. While hurt, you take any pack that you touch."


def draw_attempt_page(ui: Ui, column: FRect, mode: AttemptMode) -> None:
    if run := mode.run:
        now = mode.position + ROUNDING
        kills, packs = (run.bouts["killed"] & (run.bouts["end"] <= now)).sum(), (run.pickups["time"] <= now).sum()
        row = take(column, 26, 8)
        ui.text(f"Health {figure(round(run.at(now)[2], 1))}", row.midleft, 17, bold=True)
        ui.text(
            f"{counted(kills, 'kill')}, {counted(packs, 'pack')}", row.midright, colour=COLOURS.muted, anchor="midright"
        )
    ui.button_row(("advise", "ghost"), take(column, 28, 4))
    ui.button_row(("retry", "rewatch", "keep"), take(column, 28, 12))
    ui.say(column, mode.advice_line, COLOURS.goal if mode.advice else COLOURS.warning, 13, 10)
    if mode.with_ghost:
        words = (
            f"The ghost is search {mode.ghost.search}, which takes {mode.ghost.duration:.1f} s."
            if mode.ghost
            else "No search found a way, so there is no ghost."
        )
        ui.say(column, words, COLOURS.text, gap=10)
    ui.paragraph(RULES, column, 12.5)

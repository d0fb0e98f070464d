"""The page for the proof: its verdict in full, its two ways to replay, and the tightest places."""

from pygame import FRect

from stealthlab.planner.proof.answers import Reason
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.questions.parts import PROSE, choices, draw_badge, draw_headings, say
from stealthlab.sandbox.window.panels.table import ROW
from stealthlab.sandbox.window.questions.stealth import Showing, StealthMode
from stealthlab.sandbox.window.widgets import SMALL, Ui, take
from stealthlab.sandbox.wording.proof import slack_line, tight_rows, verdict_detail

SHOWING_TIPS = {
    Showing.SPREAD: "Where an unseen player can be, as time runs",
    Showing.FASTEST: "Replay the fastest unseen way that was found",
    Showing.SAFEST: "Replay the unseen way with the most slack",
}
HEADINGS = {"Safe for": 292}
TIGHT_ROW = ROW + 17


def draw_stealth_page(ui: Ui, column: FRect, mode: StealthMode) -> None:
    if not (proven := ui.state.verdict.proven):
        say(ui, column, "Working it out…" if ui.state.verdict.is_coming else "F5 starts the proof, with the searches.")
        say(ui, column, ui.state.verdict.slot.fault, COLOURS.warning)
        return
    summary = proven.summary
    say(ui, column, f"{verdict_detail(summary)} {slack_line(summary)}".strip(), COLOURS.text)
    if not proven.proof.witness:
        if summary["reason"]:
            say(ui, column, "The spread errs in the player's favour. Where it stops, in red, is as far as anyone gets.")
        if summary["doubt"] and summary["doubt"]["at"]:
            say(ui, column, "The spread errs in the player's favour. The question mark shows where the doubt is.")
        if summary["reason"] == Reason.WATCHED:
            several = len(summary["blockers"]) > 1
            say(
                ui,
                column,
                "The blockers are ringed in red, and none is spare." if several else "The blocker is ringed in red.",
            )
        return
    labels = {showing: showing.value for showing in Showing}
    ui.tabs("showing", take(column, 26, 10), labels, mode.showing, mode.show, SHOWING_TIPS)
    if not (rows := tight_rows(summary)):
        return
    draw_headings(ui, column, "Tightest places", HEADINGS)
    tips = [[f"At {where} m", "Click to go to that place and time"] for _, where, *_ in rows]
    for index, row in choices(ui, column, mode, TIGHT_ROW, tips.__getitem__):
        number, _, window, during, enemy = rows[index]
        left = draw_badge(ui, row.left, row.centery, number, COLOURS.warning)
        safe = ui.text(window, (row.left + HEADINGS["Safe for"], row.centery), 14, anchor="midright", bold=True)
        ui.text(f"Closed by {enemy}", (left, row.top + 12), PROSE, most=safe.left - left - 8)
        ui.text(f"Open from {during}", (left, row.top + 28), SMALL, COLOURS.muted)

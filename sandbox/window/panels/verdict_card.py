"""The card that leads the side panel: whether the level can be done unseen, and with how much slack."""

from functools import partial

from pygame import FRect

from stealthlab.engine.level.director_parts import is_directors_level
from stealthlab.planner.proof.answers import Reason, Stealth
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.questions.stealth import StealthMode
from stealthlab.sandbox.window.ui.widgets import SMALL
from stealthlab.sandbox.wording import figure, some_of
from stealthlab.sandbox.wording.proof import slack_figure, slack_line, verdict_detail, verdict_title
from stealthlab.sandbox.wording.unplayed import NOT_PLAYED

INKS = {Stealth.POSSIBLE: COLOURS.goal, Stealth.IMPOSSIBLE: COLOURS.tank, Stealth.UNDECIDED: COLOURS.warning}


def draw_verdict(ui: WindowUi, card: FRect) -> None:
    verdict, inner = ui.state.verdict, card.inflate(-20, 0)
    ui.face(card)
    first, second, room = (inner.left, card.top + 16), (inner.left, card.top + 35), inner.width
    if summary := verdict.summary:
        saved = verdict.when_saved
        ui.text(verdict_title(summary), first, 15, INKS[summary["stealth"]], bold=True)
        if slack := slack_figure(summary).replace("at least ", "≥ ") or "…" * (not verdict.proven):
            value = ui.text(slack, (inner.right, first[1]), 15, anchor="midright", bold=True)
            ui.text("slack", (value.left - 5, first[1] + 1), SMALL, COLOURS.muted, "midright")
        if is_directors_level(ui.state.live.level):
            ui.text(NOT_PLAYED, second, SMALL, COLOURS.warning, most=room)
        elif saved and _in_brief(saved) != _in_brief(summary):
            ui.text(f"When saved: {_in_brief(saved)}", second, SMALL, COLOURS.accent, most=room)
        else:
            ui.text(_reason(summary), second, SMALL, COLOURS.muted, most=room)
        tip = [verdict_title(summary), verdict_detail(summary), *filter(None, [slack_line(summary)])]
        tip += [NOT_PLAYED] * bool(summary["unplayed"])
    else:
        title = "Proving stealth…" if verdict.is_coming else "Stealth is not worked out"
        before = f"Before this edit: {_in_brief(verdict.last)}" if verdict.last else ""
        ui.text(title, first, 15, COLOURS.muted, bold=True)
        ui.text(verdict.slot.fault or before, second, SMALL, COLOURS.faint, most=room)
        tip = [StealthMode.asks]
    ui.zone(card, "verdict", [*tip, "Click for the proof"], click=partial(ui.state.switch, StealthMode))


def _in_brief(summary: Summary) -> str:
    return summary["stealth"] + (f", slack {slack}" if (slack := slack_figure(summary)) else "")


def _reason(summary: Summary) -> str:
    if summary["stealth"] == Stealth.POSSIBLE:
        return f"The fastest way found takes {summary['fastest']:.1f} s"
    if doubt := summary["doubt"]:
        return (
            "The doubt is at ({:.1f}, {:.1f})".format(*doubt["at"]) if doubt["at"] else "No way was found or ruled out"
        )
    return {
        Reason.WALLED_OFF: "The goal is walled off",
        Reason.HORIZON: f"The goal is too far for the horizon of {figure(summary['grid']['horizon'], 's')}",
        Reason.WATCHED: f"The way is closed by {some_of(summary['blockers'])}",
    }[summary["reason"]]

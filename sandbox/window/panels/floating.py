"""What floats over the window: tooltips, notices and dialogs."""

from collections.abc import Sequence
from functools import partial

from pygame import FRect

from stealthlab.assets import bundled_levels
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.help_sheet import HELP_WIDTH, draw_help, help_columns, help_height
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.state import Dialog
from stealthlab.sandbox.window.ui.widgets import BODY, cut, take

TIP_WIDTH = 320  # points, at the most
MOST_ERROR_LINES = 22


def draw_tooltip(ui: WindowUi, lines: Sequence[str], pointer: Pair, window: FRect) -> None:
    heading, details = lines[0], [part for line in lines[1:] for part in ui.lines_of(line, TIP_WIDTH, 12)]
    width = max([min(ui.width_of(heading, 12.5, True), 2 * TIP_WIDTH), *(ui.width_of(line, 12) for line in details)])
    x, y = pointer[0] / ui.point, pointer[1] / ui.point
    card = FRect(x + 14, y + 20, width + 20, 30 + 17 * len(details))
    if card.bottom > window.bottom:
        card.bottom = y - 12
    card.clamp_ip(window.inflate(-8, -8))
    ui.plate(card.inflate(2, 2), COLOURS.rule, 6)
    ui.plate(card, COLOURS.tooltip)
    ui.text(heading, (card.left + 10, card.top + 15), 12.5, bold=True, most=2 * TIP_WIDTH)
    for row, line in enumerate(details):
        ui.text(line, (card.left + 10, card.top + 33 + 17 * row), 12, COLOURS.muted)


def draw_notice(ui: WindowUi, words: str, view: FRect) -> None:
    lines = ui.lines_of(words, view.width - 80)[:3]
    card = FRect(0, 0, max(map(ui.width_of, lines)) + 30, 14 + 1.4 * BODY * len(lines))
    card.midtop = view.centerx, view.top + 10
    ui.plate(card, COLOURS.hover, 8)
    for row, line in enumerate(lines):
        ui.text(line, (card.centerx, card.top + 7 + 1.4 * BODY * (row + 0.5)), anchor="center")


def draw_dialog(ui: WindowUi, dialog: Dialog, window: FRect) -> None:
    ui.plate(window, COLOURS.veil, 0)
    # A prompt may come up in the middle of clicking, and a stray click must not answer it.
    ui.zone(window, "veil", click=None if ui.state.prompt else ui.state.dismiss, wheel=lambda clicks: None)
    if dialog == Dialog.HELP:
        columns = help_columns(ui)
        draw_help(ui, _card(ui, window, "Help", HELP_WIDTH + 48, help_height(columns) + 78), columns)
    elif dialog == Dialog.OPEN:
        _draw_opener(ui, _card(ui, window, "Open a level", 620, 360))
    elif dialog == Dialog.PROMPT and (prompt := ui.state.prompt):
        lines = list(ui.lines_of(prompt.text, 600))
        body = _card(ui, window, prompt.title, 650, 140 + 1.4 * BODY * len(lines))
        ui.paragraph(prompt.text, body, colour=COLOURS.text)
        row = body.move_to(height=32, bottom=body.bottom)
        for (label, act), rect in zip(prompt.answers.items(), cut(row, len(prompt.answers), 8), strict=True):
            _plain_button(ui, rect, label, partial(ui.state.answer, act), lit=label == next(iter(prompt.answers)))
    elif dialog == Dialog.ERROR:
        lines = list(ui.lines_of(ui.state.error, 820))
        if len(lines) > MOST_ERROR_LINES:
            lines[MOST_ERROR_LINES - 1 :] = ["…and more, which `stealthlab analyze` lists in full."]
        body = _card(ui, window, "That did not work", 870, 96 + 1.4 * BODY * len(lines))
        ui.paragraph("\n".join(lines), body, colour=COLOURS.warning)


def _card(ui: WindowUi, window: FRect, title: str, width: float, height: float) -> FRect:
    """Returns the room under the title."""
    card = FRect(0, 0, width, height).move_to(center=window.center)
    ui.plate(card.inflate(2, 2), COLOURS.rule, 11)
    ui.plate(card, COLOURS.panel, 10)
    ui.zone(card, "dialog")
    body = card.inflate(-48, -36)
    row = take(body, 30, 12)
    ui.text(title, row.midleft, 18, bold=True)
    _plain_button(ui, row.move_to(width=90, right=row.right), "Close  (Esc)", ui.state.dismiss)
    return body


def _plain_button(ui: WindowUi, rect: FRect, label: str, click: object, lit: bool = False) -> None:
    ui.face(rect, lit)
    ui.text(label, rect.center, anchor="center", most=rect.width - 10)
    ui.zone(rect, label, click=click)


def _draw_opener(ui: WindowUi, body: FRect) -> None:
    names = list(bundled_levels())
    for first in range(0, len(names), 3):
        for name, rect in zip(names[first : first + 3], cut(take(body, 34), 3, 6), strict=False):
            _plain_button(ui, rect, name, partial(ui.state.open, name))
    row = body.move_to(height=34, bottom=body.bottom)
    _plain_button(ui, cut(row, 3, 6)[0], "Browse…", partial(setattr, ui.state, "dialog", Dialog.BROWSE))
    hint = "Or drop a level or a folder of results on the window."
    ui.text(hint, (cut(row, 3, 6)[1].left + 6, row.centery), colour=COLOURS.muted)

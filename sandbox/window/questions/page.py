"""What the questions' pages are built from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from pygame import FRect

from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.theme import COLOURS, Colour
from stealthlab.sandbox.window.questions.question import QuestionMode, StudyMode
from stealthlab.sandbox.window.ui.table import INSET, ROW, rows_in, scrolled
from stealthlab.sandbox.window.ui.widgets import PROSE, SMALL, Ui, take

BADGE = 18  # points across


def footnote(ui: Ui, column: FRect, words: str, colour: Colour = COLOURS.muted) -> None:
    """Cut off the bottom of `column`."""
    height = 1.4 * SMALL * len(ui.lines_of(words, column.width, SMALL)) + 1
    ui.paragraph(words, column.move_to(height=height, bottom=column.bottom), SMALL, colour)
    column.height -= height + 8


def draw_request(ui: Ui, column: FRect, mode: StudyMode[Any]) -> None:
    """While there is no answer: the button that asks for it, or why there is none."""
    slot = mode.slot
    if slot.busy or not (mode.on_request or slot.study):
        ui.text("Working it out…", take(column, 28, 8).midleft, colour=COLOURS.muted)
    else:
        ui.button("work-out", take(column, 28, 8), lit=True)
        ui.say(column, slot.fault, COLOURS.warning)


def draw_cells(ui: Ui, left: float, y: float, cells: Sequence[str], headings: Mapping[str, float]) -> None:
    for words, edge in zip(cells, headings.values(), strict=True):
        ui.text(words, (left + edge, y), PROSE, anchor="midright")


def draw_row_badge(ui: Ui, left: float, y: float, label: str, colour: Colour) -> float:
    """The mark that the thing has in the level. Returns where words may follow."""
    centre = left + INSET + BADGE / 2, y
    ui.stamp(sprites.dot(round(BADGE * ui.point), colour), centre)
    ui.text(label, centre, 11 if len(label) < 3 else 9, COLOURS.backdrop, "center", bold=True)
    return left + 2 * INSET + BADGE


def choices(
    ui: Ui, area: FRect, mode: QuestionMode, height: float = ROW, tip: Callable[[int], Sequence[str]] = lambda index: ()
) -> Iterator[tuple[int, FRect]]:
    """The rows in view of what the mode lists. A click picks one, or lets go of it."""
    chosen = mode.chosen
    if mode.controls.reveal_selected and chosen is not None:
        mode.rows_top = min(max(mode.rows_top, chosen - rows_in(area, height) + 1), chosen)
    mode.controls.reveal_selected = False
    for index, row in scrolled(ui, area, mode.choices, mode, "rows_top", height):
        if index == chosen or ui.hovers(row):
            ui.face(row, index == chosen)
        pick = partial(mode.pick, None if index == chosen else index)
        ui.zone(row, f"choice-{index}", tip(index), click=pick)
        yield index, row

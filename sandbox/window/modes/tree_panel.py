"""The page for stepping through a search."""

from functools import partial

from pygame import FRect

from stealthlab.engine.level.model import Level
from stealthlab.planner.search.tree import Kind
from stealthlab.sandbox.draw.overlays.tree import mark_of
from stealthlab.sandbox.draw.sprites import dot
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.draw.tree_captions import node_lines
from stealthlab.sandbox.draw.tree_view import Colouring, TreeView
from stealthlab.sandbox.window.modes.tree import TreeMode
from stealthlab.sandbox.window.ui.widgets import SMALL, Ui, cut, take
from stealthlab.sandbox.wording import counted

LABEL = 74  # points wide


def draw_tree_page(ui: Ui, column: FRect, mode: TreeMode) -> None:
    row = take(column, 28, 8)

    def show(search: int) -> None:
        if search < mode.live.settings.searches:
            mode.show(search)
        else:
            mode.host.tell(f"The searches are numbered from 0 to {mode.live.settings.searches - 1:,}.")

    ui.text("Search", row.midleft, colour=COLOURS.muted)
    ui.number("search-number", FRect(row.left + LABEL, row.top, 84, row.height), mode.search, show)
    if mode.view:
        ui.text(counted(len(mode.view.nodes), "node"), row.midright, colour=COLOURS.muted, anchor="midright")
    for label, names in (("Jump to", ("fight", "death")), ("", ("pickup", "solution"))):
        for name, rect in zip(names, cut(_beside(ui, take(column, 26, 4), label), 2), strict=True):
            ui.button(name, rect)
    take(column, 0, 4)
    colourings = {colouring: colouring.capitalize() for colouring in Colouring}
    row = _beside(ui, take(column, 26, 10), "Edges")
    ui.tabs("colour", row, colourings, mode.colouring, partial(setattr, mode, "colouring"))
    _draw_key(ui, column)
    if mode.view:
        _draw_node(ui, column, mode.view, mode.live.level)


def _beside(ui: Ui, row: FRect, label: str) -> FRect:
    ui.text(label, row.midleft, colour=COLOURS.muted)
    return row.move_to(width=row.width - LABEL, right=row.right)


def _draw_key(ui: Ui, column: FRect) -> None:
    size = round(10 * ui.point)
    for marks in (
        (
            (dot(size, COLOURS.sample), "Sample"),
            (mark_of(Kind.COMBAT, size - 2), "Combat"),
            (mark_of(Kind.DEAD, size), "Dead state"),
        ),
        (
            (dot(size, COLOURS.nearest), "Nearest"),
            (dot(size, COLOURS.post_combat), "Post-combat"),
            (mark_of(Kind.PACK, size), "Pack link"),
        ),
    ):
        for (mark, label), rect in zip(marks, cut(take(column, 20, 2), 3), strict=True):
            ui.stamp(mark, (rect.left + 6, rect.centery))
            ui.text(label, (rect.left + 18, rect.centery), SMALL, COLOURS.muted)
    take(column, 0, 8)


def _draw_node(ui: Ui, column: FRect, view: TreeView, level: Level) -> None:
    if view.lit is None:
        ui.paragraph("Click a node to see its state, light its branch and replay it.", column, 12.5)
        return
    name, *details = node_lines(view.trace, view.lit, level)
    lines = ui.lines_of("\n".join(details), column.width - 20, 12.5)
    card = take(column, 40 + 17.5 * len(lines))
    ui.plate(card, COLOURS.card)
    inner = card.inflate(-20, -12)
    ui.text("The solution" if view.lit == view.trace.solution else name, take(inner, 22, 2).midleft, bold=True)
    ui.paragraph("\n".join(details), inner, 12.5, COLOURS.text)
    ui.button("replay", take(column, 28))

"""A list of rows that scrolls."""

from collections.abc import Iterator, Mapping
from functools import partial

from pygame import FRect

from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.ui.widgets import SMALL, Ui, take

ROW = 23  # points high
INSET = 6  # points, of a row's words from its edge
BAR = 10  # points wide
LEAST_THUMB = 24
WHEEL_ROWS = 3


def rows_in(area: FRect, row: float = ROW) -> int:
    return max(int(area.height / row), 1)


def scrolled(
    ui: Ui, area: FRect, count: int, owner: object, name: str, row: float = ROW
) -> Iterator[tuple[int, FRect]]:
    """Draws the scroll bar, and gives the number and place of each row in view. `owner.name` is the first."""
    shown, scroll_to = rows_in(area, row), partial(setattr, owner, name)
    last_top = max(count - shown, 0)
    top = min(max(getattr(owner, name), 0), last_top)
    scroll_to(top)

    def wheel(clicks: float) -> None:
        nonlocal top
        scroll_to(top := top - round(WHEEL_ROWS * clicks))

    ui.zone(area, "rows", wheel=wheel)
    if last_top:
        height = max(area.height * shown / count, LEAST_THUMB)
        travel = max(area.height - height, 1)
        ui.plate(FRect(area.right - 5, area.top + travel * top / last_top, 5, height), COLOURS.faint, 2.5)

        def drag(pressed: Pair, pointer: Pair) -> None:
            scroll_to(round((pointer[1] / ui.point - area.top - height / 2) / travel * last_top))

        ui.zone(area.move_to(left=area.right - BAR, width=2 * BAR), "scroll", drag=drag)
    for index in range(top, min(top + shown, count)):
        yield index, FRect(area.left, area.top + (index - top) * row, area.width - BAR, row)


def draw_headings(
    ui: Ui, column: FRect, first: str, rest: Mapping[str, float], inset: float = INSET, gap: float = 3
) -> FRect:
    """`rest` holds the points from the left to each column's right."""
    row = take(column, 22, gap)
    ui.text(first, (row.left + inset, row.centery), SMALL, COLOURS.muted, bold=True)
    for heading, edge in rest.items():
        ui.text(heading, (row.left + edge, row.centery), SMALL, COLOURS.muted, "midright", bold=True)
    ui.fill(row.move_to(height=1, top=row.bottom), COLOURS.rule)
    return row

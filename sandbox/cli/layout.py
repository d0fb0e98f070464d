"""Fitting a table to the terminal, without breaking a figure or a word.

One that is too wide first gets narrower gaps and taller headings. Then its prose wraps. Last, the columns that still do
not fit go in a further table, which repeats those that name the rows.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, JustifyMethod, RenderResult
from rich.table import Table
from rich.text import Text

from stealthlab.sandbox.cli.streams import as_written

WIDE_GAP, NARROW_GAP = 3, 2  # characters between columns
SHORT = 20  # characters of prose that are never wrapped
HEADING_BREAK = re.compile(r"(?<=[ .])")  # a sweep's headings are keys with dots
ASCII_HEAD = box.Box(str(box.SIMPLE_HEAD).replace("─", "-"), ascii=True)


class _Column:
    def __init__(self, heading: str, cells: list[Text], is_number: bool, room: int) -> None:
        self.heading, self.cells, self.is_number = heading, cells, is_number
        widest = max((cell.cell_len for cell in cells), default=0)
        longest_word = max((cell_len(word) for cell in cells for word in cell.plain.split()), default=0)
        heading_width = max(cell_len(piece.rstrip()) for piece in HEADING_BREAK.split(heading))
        self.full, self.snug = max(widest, cell_len(heading)), max(widest, heading_width)
        unbroken = widest if is_number else min(widest, max(longest_word, SHORT))
        most = max(room // 2 - NARROW_GAP, 1)  # so that any two columns fit together
        self.least = min(max(unbroken, heading_width), most)

    def heading_within(self, width: int) -> str:
        lines = [""]
        for piece in HEADING_BREAK.split(self.heading):
            if lines[-1] and cell_len((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
        return "\n".join(map(str.rstrip, lines))


@dataclass
class FittedTable:
    headings: Sequence[str]
    rows: list[Sequence[str | Text]]
    numbers: Collection[int]  # the columns that hold figures
    labels: int  # how many columns name a row

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        room, columns = options.max_width, []
        for index, heading in enumerate(self.headings):
            cells = [_cell(row[index], options.encoding) for row in self.rows]
            columns.append(_Column(as_written(heading, options.encoding), cells, index in self.numbers, room))
        labels, rest = columns[: self.labels], columns[self.labels :]
        if not _fit(columns, room) and not _fit(labels, room // 2):  # too wide to repeat
            labels, rest = [_Column("Row", [Text(str(n + 1)) for n in range(len(self.rows))], True, room)], columns
        for index, part in enumerate(_parts(labels, rest, room)):
            if index:
                yield ""
            yield _table(labels, part, options)


def _cell(content: str | Text, encoding: str) -> Text:
    """Spelt out now, since that can change its width."""
    return Text(as_written(str(content), encoding), content.style if isinstance(content, Text) else "")


def _span(widths: Sequence[int], gap: int) -> int:
    return sum(widths) + gap * len(widths) - 1


def _fit(columns: Sequence[_Column], room: int) -> bool:
    return _span([column.least for column in columns], NARROW_GAP) <= room


def _parts(labels: list[_Column], rest: list[_Column], room: int) -> Iterator[list[_Column]]:
    part: list[_Column] = []
    for column in rest:
        if part and not _fit([*labels, *part, column], room):
            yield part
            part = []
        part.append(column)
    yield part


def _widths(columns: list[_Column], room: int) -> tuple[list[int], int]:
    """And the gap between them."""
    widths = [column.full for column in columns]
    if _span(widths, WIDE_GAP) <= room:
        return widths, WIDE_GAP
    if _span(widths, NARROW_GAP) > room:
        widths = [column.snug for column in columns]
    for _ in range(_span(widths, NARROW_GAP) - room):
        widths[max(range(len(widths)), key=lambda index: widths[index] - columns[index].least)] -= 1
    return widths, NARROW_GAP


def _table(labels: list[_Column], part: list[_Column], options: ConsoleOptions) -> Table:
    columns = [*labels, *part]
    widths, gap = _widths(columns, options.max_width)
    table = Table(
        box=ASCII_HEAD if options.ascii_only else box.SIMPLE_HEAD,
        show_edge=False,
        show_header=any(column.heading for column in columns),
        padding=(0, gap - NARROW_GAP, 0, 1),
    )
    for column, width in zip(columns, widths, strict=True):
        justify: JustifyMethod = "right" if column.is_number else "left"
        table.add_column(Text(column.heading_within(width)), width=width, justify=justify, overflow="fold")
    for row in zip(*(column.cells for column in columns), strict=True):
        if any(row[len(labels) :]):
            table.add_row(*row)
    return table

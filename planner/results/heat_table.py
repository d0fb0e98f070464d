"""Heat maps as CSV in world coordinates, to take back to a game's own editor."""

from collections.abc import Iterator, Mapping

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.play.playthrough import DECIMALS
from stealthlab.planner.results.spelling import COMMA, NEW_LINE, NUMBER_BYTES, put_letter, put_number, put_whole

HEAT_TABLE = "heat.csv"
ROWS_AT_ONCE = 20_000


def heat_csv(counts: Mapping[str, Array], cell: float) -> Iterator[bytes]:
    """A row for each cell that has any count: its centre in metres, then a column for each map."""
    yield ",".join(["x", "y", *(name.replace("-", "_") for name in counts)]).encode() + b"\n"
    cells = np.argwhere(np.any(list(counts.values()), axis=0))
    for first in range(0, len(cells), ROWS_AT_ONCE):
        rows, columns = cells[first : first + ROWS_AT_ONCE].T
        table = np.column_stack(
            [(columns + 0.5) * cell, (rows + 0.5) * cell, *(values[rows, columns] for values in counts.values())]
        )
        text = np.empty(table.size * (NUMBER_BYTES + 1), np.uint8)
        yield text[: _spell_rows(table.round(DECIMALS), text)].tobytes()


@kernel
def _spell_rows(table: Array, text: Array) -> int:
    at = 0
    for row in table:
        for value in row:
            at = put_whole(text, at, int(value)) if value == int(value) else put_number(text, at, value)
            at = put_letter(text, at, COMMA)
        text[at - 1] = NEW_LINE
    return at

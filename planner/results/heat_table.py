"""Heat maps as CSV in world coordinates, to take back to a game's own editor."""

from collections.abc import Iterator, Mapping

import numpy as np

from engine.arrays import Array

HEAT_TABLE = "heat.csv"
ROWS_AT_ONCE = 20_000


def heat_csv(counts: Mapping[str, Array], cell: float) -> Iterator[bytes]:
    """A row for each cell that has any count: its centre in metres, then a column for each map."""
    rows, columns = np.nonzero(np.any(list(counts.values()), axis=0))
    table = np.column_stack(
        [(columns + 0.5) * cell, (rows + 0.5) * cell, *(values[rows, columns] for values in counts.values())]
    )
    yield ",".join(["x", "y", *(name.replace("-", "_") for name in counts)]).encode() + b"\n"
    line = ",".join(["%.10g"] * table.shape[1]) + "\n"
    for first in range(0, len(table), ROWS_AT_ONCE):
        part = table[first : first + ROWS_AT_ONCE].round(6)
        yield (line * len(part) % tuple(part.ravel().tolist())).encode()

"""What an import took as what, and what it left."""

from collections import Counter
from typing import NamedTuple

from stealthlab.engine.importers.drawing import Layer, MapObject
from stealthlab.engine.importers.names import Item, true_flags
from stealthlab.engine.importers.reading import counted, listed


class Row(NamedTuple):
    outcome: str  # what it became, or why it was left
    place: str
    what: str


class ImportReport:
    """Items of one layer that met the same end share a row."""

    def __init__(self) -> None:
        self.ends: dict[Item, tuple[bool, str, Layer]] = {}  # whether each was taken, as what or why not, and where
        self._extra: dict[bool, list[Row]] = {True: [], False: []}

    def take(self, role: str, layer: Layer, item: Item) -> None:
        self.ends[item] = True, role, layer

    def leave(self, reason: str, layer: Layer, item: Item) -> None:
        self.ends[item] = False, reason, layer

    def remark(self, taken: bool, row: Row) -> None:
        self._extra[taken].append(row)

    def rows(self, taken: bool) -> tuple[Row, ...]:
        groups: dict[tuple[str, Layer], list[Item]] = {}
        for item, (was_taken, outcome, layer) in self.ends.items():
            if was_taken == taken:
                groups.setdefault((outcome, layer), []).append(item)
        rows = [Row(outcome, layer.path, _described(layer, items)) for (outcome, layer), items in groups.items()]
        return (*rows, *self._extra[taken])


def _described(layer: Layer, items: list[Item]) -> str:
    names: Counter[str] = Counter()
    for item in items:
        if isinstance(item, MapObject):
            names[item.name or item.kind] += 1
        elif layer.holds_values:
            names[f"value {item.id}" + f" '{item.kind}'" * bool(item.kind)] += len(item.cells)
        else:
            flags = [f"{key}=true" for key in true_flags(item)]
            names[item.kind or " ".join(flags)] += len(item.cells)
    total = names.total()
    noun = "object" if isinstance(items[0], MapObject) else "cell" if layer.holds_values else "tile"
    known = [name if count in (1, total) else f"{name} ({count:,})" for name, count in names.most_common() if name]
    return counted(total, noun) + (f"{', among them' if names[''] else ':'} {listed(known)}" if known else "")

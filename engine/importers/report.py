"""What an import took as what, and what it left."""

from collections import Counter
from typing import NamedTuple

from stealthlab.engine.importers.drawing import Layer, MapObject, Patch
from stealthlab.engine.importers.reading import counted, listed


class Row(NamedTuple):
    outcome: str  # what it became, or why it was left
    place: str
    what: str


class ImportReport:
    """Items of one layer that met the same end share a row."""

    def __init__(self) -> None:
        self._items: dict[tuple[bool, str, Layer], list[MapObject | Patch]] = {}
        self._extra: dict[bool, list[Row]] = {True: [], False: []}

    def take(self, role: str, layer: Layer, item: MapObject | Patch) -> None:
        self._items.setdefault((True, role, layer), []).append(item)

    def leave(self, reason: str, layer: Layer, item: MapObject | Patch) -> None:
        self._items.setdefault((False, reason, layer), []).append(item)

    def remark(self, taken: bool, row: Row) -> None:
        self._extra[taken].append(row)

    def rows(self, taken: bool) -> tuple[Row, ...]:
        rows = [
            Row(outcome, layer.path, _described(layer, items))
            for (was_taken, outcome, layer), items in self._items.items()
            if was_taken == taken
        ]
        return (*rows, *self._extra[taken])


def _described(layer: Layer, items: list[MapObject | Patch]) -> str:
    names: Counter[str] = Counter()
    for item in items:
        if isinstance(item, MapObject):
            names[item.name or item.kind] += 1
        elif layer.holds_values:
            names[f"value {item.id}" + f" '{item.kind}'" * bool(item.kind)] += len(item.cells)
        else:
            flags = [f"{key}=true" for key, value in item.properties.items() if str(value).lower() == "true"]
            names[item.kind or " ".join(flags)] += len(item.cells)
    total = names.total()
    noun = "object" if isinstance(items[0], MapObject) else "cell" if layer.holds_values else "tile"
    known = [name if count in (1, total) else f"{name} ({count:,})" for name, count in names.most_common() if name]
    return counted(total, noun) + (f"{', among them' if names[''] else ':'} {listed(known)}" if known else "")

"""What the steps of one import share: the draft so far, the things that are still to be placed, and the account."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.draft import Entry, Frame, MapDraft
from stealthlab.engine.importers.drawing import Drawing, Layer, Link, MapObject, MapWarning, Patch
from stealthlab.engine.importers.keys import DRAWN, REFERENCES, Keys, is_extra
from stealthlab.engine.importers.names import NOUNS, Role, is_vague, lookup, plain, stated_kinds
from stealthlab.engine.importers.options import LEAST_SCALE, MOST_SCALE, ImportOptions
from stealthlab.engine.importers.properties import Converter, Owner
from stealthlab.engine.importers.reading import listed
from stealthlab.engine.importers.report import ImportReport, Row
from stealthlab.engine.importers.units import Units

SCALE_PROPERTIES = ("metres_per_tile", "meters_per_tile")
LONGEST_NAME = 150  # characters, which leaves room for a number


class ImportState:
    def __init__(self, drawing: Drawing, options: ImportOptions) -> None:
        self.drawing, self.options, self.frame = drawing, options, frame_of(drawing, options)
        self.tile = self.frame.scale * drawing.tile  # m
        unit = self.frame.scale if drawing.scene else self.tile  # m
        self.converter = Converter(options, Units(self.frame.scale, unit, 1 / options.frame_rate))
        self.report, self.notes, self.warnings = ImportReport(), list(drawing.notes), list(drawing.warnings)
        self.advice: list[str] = []  # for if the level is refused
        title = self.converter.take(drawing, ("name", "title"))
        top = {"format": 1, "name": tidy_name(str(title.value) if title else drawing.title) or "Imported map"}
        self.size = self.frame.point(drawing.bounds[2:])
        self.draft = MapDraft([], Entry("the map", top | {"size": self.size}))

        self.layers: dict[MapObject, Layer] = {}
        self.roles: dict[MapObject, Role | None] = {}  # of all that are not ignored
        self.patches: list[tuple[Layer, Patch, Role]] = []  # that make areas
        self.by_id = {thing.id: thing for layer in drawing.layers for thing in layer.things}
        self.by_name: dict[str, list[MapObject]] = {}
        for thing in self.by_id.values():
            self.by_name.setdefault(plain(thing.name), []).append(thing)
        self._names: set[str] = set()

    def waiting(self, *roles: Role | None) -> list[MapObject]:
        """The things with these roles that have been neither taken nor left."""
        return [thing for thing, role in self.roles.items() if role in roles and thing not in self.report.ends]

    def take(self, thing: MapObject, outcome: str) -> None:
        self.report.take(outcome, self.layers[thing], thing)

    def leave(self, thing: MapObject, reason: str) -> None:
        self.report.leave(reason, self.layers[thing], thing)

    def warn(self, text: str, shapes: Iterable[BaseGeometry] = ()) -> None:
        self.warnings.append(MapWarning(text, tuple(shapes)))

    def warn_of(self, things: Sequence[MapObject], cause: str) -> None:
        """Once for them all."""
        if things:
            others = f", and {len(things) - 1:,} more" * (len(things) > 1)
            self.warn(f"{things[0].place}{others}: {cause}", (thing.shape for thing in things))

    def entry(self, thing: MapObject, role: Role, values: dict[str, Any], keys: Keys, *others: Owner) -> Entry:
        """Take a thing. Its properties, and then those of the others, win over `values`."""
        self.take(thing, NOUNS[role])
        own = {key: value for key, value in thing.keys.items() if key in keys or key in DRAWN}
        entry = Entry(thing.place, values | own, noun=NOUNS[role], thing=thing)
        self.fill(entry, keys, thing, *others)
        if used := [key if plain(key) == plain(name) else f"{name} as {key}" for key, name in entry.sources.items()]:
            label = entry.values.get("name") or thing.name or thing.kind or NOUNS[role]
            self.report.remark(True, Row("properties", "", f"{label}: {listed(used)}"))
        return entry

    def fill(self, entry: Entry, keys: Keys, *owners: Owner, prefix: str = "") -> Entry:
        for key, (name, value) in self.converter.read(keys, *owners, prefix=prefix).items():
            entry.sources[key] = name
            (entry.extras if key in REFERENCES or is_extra(keys[key]) else entry.values)[key] = value
        return entry

    def names_for(self, things: Sequence[MapObject], fallback: str) -> list[str]:
        """Those that would be alike are numbered. Items, doors, passages and enemies share one set of names."""
        wanted = [tidy_name(_own_name(thing)) or fallback for thing in things]
        alone = {name for name, count in Counter(wanted).items() if count == 1} - self._names
        self._names |= alone
        names, numbers = [], Counter[str]()
        for name in wanted:
            new = name
            while name not in alone and (new == name or new in self._names):
                numbers[name] += 1
                new = f"{name} {numbers[name]}"
            self._names.add(new)
            names.append(new)
        return names

    def referred(self, value: Any) -> list[MapObject]:
        """What a link or a name stands for. Text may also be an object's number."""
        if not isinstance(value, Link) and (named := self.by_name.get(plain(str(value)) or " ")):
            return named
        found = self.by_id.get(value.id if isinstance(value, Link) else str(value))
        return [found] if found else []

    def marker(self, at: tuple[float, float]) -> BaseGeometry:
        """For a warning, from a place in metres."""
        return shapely.Point(self.frame.pixel(at))


def frame_of(drawing: Drawing, options: ImportOptions) -> Frame:
    if drawing.scene:
        return Frame((0, 0), 1 / drawing.tile)
    scale = options.scale or 1.0
    if not options.scale and (found := lookup(drawing.properties, SCALE_PROPERTIES)):
        try:
            scale = float(str(found[1]))
        except ValueError:
            scale = 0
        if not LEAST_SCALE <= scale <= MOST_SCALE:
            demand = f"must be a number from {LEAST_SCALE} to {MOST_SCALE}, not {found[1]!r}"
            raise InputError(f"the map: property '{found[0]}': {demand}")
    return Frame(drawing.bounds[:2], scale / drawing.tile)


def _own_name(thing: MapObject) -> str:
    """An `Item` whose type is `Gold` is called Gold."""
    stated = stated_kinds(thing) if not thing.kind or is_vague(thing.kind) else []
    return thing.name or next(iter(stated), thing.kind)


def tidy_name(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:LONGEST_NAME]

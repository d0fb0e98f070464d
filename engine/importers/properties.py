"""Custom properties as the keys of a level file, and an account of which were used."""

import contextlib
import math
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from stealthlab.engine.importers.draft import DECIMALS
from stealthlab.engine.importers.drawing import Drawing, EnumNumber, Layer
from stealthlab.engine.importers.keys import OPPOSITES, OTHER_NAMES, REFERENCES, Keys, unit_of
from stealthlab.engine.importers.names import FLAGS, Item, is_set, lookup, plain, spellings
from stealthlab.engine.importers.options import DIRECTIONS, Conversion, ImportOptions
from stealthlab.engine.importers.recipe import ANGLES
from stealthlab.engine.importers.units import Units

Owner = Item | Layer | Drawing
AS_IT_IS = Conversion()
RETURNS = {
    **dict.fromkeys(("loop", "cycle", "circular", "true"), "round"),
    **dict.fromkeys(("pingpong", "backandforth", "reverse", "yoyo", "false"), "back"),
}
# Past these, a figure is more likely to be in pixels or milliseconds.
LIKELY_MOST = {"range": 40, "sneak_range": 40, "hearing": 40, "radius": 5, "speed": 15, "wait": 90, "notice": 30}


class Found(NamedTuple):
    name: str  # of the property
    value: Any  # as the level takes it


class Doubt(NamedTuple):
    """A property that was taken, but may be in other units than the level's."""

    key: str
    name: str
    value: Any
    owner: Owner


class Converter:
    def __init__(self, options: ImportOptions, units: Units) -> None:
        self.conversions, self.units = dict(options.properties), units
        if "facing" in self.conversions:
            self.conversions.setdefault("face", self.conversions["facing"])
        self.doubts: list[Doubt] = []
        self._spent: set[tuple[int, str]] = set()
        self._names: dict[tuple[str, ...], dict[str, tuple[str, int, bool]]] = {}

    def spend(self, owner: Owner, name: str) -> None:
        self._spent.add((id(owner.properties), name))  # which the objects made of one tile share

    def unspent(self, owner: Owner) -> dict[str, Any]:
        properties = owner.properties
        return {
            name: value
            for name, value in properties.items()
            if is_set(value) and (id(properties), name) not in self._spent
        }

    def take(self, owner: Owner, names: Iterable[str]) -> Found | None:
        """The first of these properties that is set, as the map has it."""
        if found := lookup(owner.properties, names):
            self.spend(owner, found[0])
        return found and Found(*found)

    def read(self, keys: Keys, *owners: Owner, prefix: str = "") -> dict[str, Found]:
        """Each key that one of `owners` sets, the earliest winning. A wrong value is kept, for the checks to name."""
        found: dict[str, Found] = {}
        for owner in reversed(owners):
            for key, (name, is_opposite) in self._claims(keys, owner, prefix).items():
                if (value := self._value(key, keys[key], owner.properties[name], is_opposite)) is not None:
                    self.spend(owner, name)
                    found[key] = Found(name, value)
                    if key not in self.conversions and not prefix and _is_doubtful(key, name, owner.properties[name]):
                        self.doubts.append(Doubt(key, name, owner.properties[name], owner))
        return {key: found[key] for key in keys if key in found}

    def _claims(self, keys: Keys, owner: Owner, prefix: str) -> dict[str, tuple[str, bool]]:
        """A property sets one key, and a key is set by the property with the best of its names."""
        if not owner.properties:
            return {}
        names, claims = self._names_of(keys, prefix), []
        for name, value in owner.properties.items():
            known = (names[each] for each in ([plain(name)] if prefix else spellings(name)) if each in names)
            if is_set(value) and (claim := next(known, None)):
                claims.append((claim, name))
        claims.sort(key=lambda each: (each[0][1], "." in each[1]), reverse=True)
        return {key: (name, is_opposite) for (key, _, is_opposite), name in claims}

    def _names_of(self, keys: Keys, prefix: str) -> dict[str, tuple[str, int, bool]]:
        """The key that each name sets, the name's rank, and whether it means the opposite."""
        if (which := (prefix, *keys)) not in self._names:
            usual, chosen = dict[str, tuple[str, int, bool]](), dict[str, tuple[str, int, bool]]()
            for key in keys:
                opposites = OPPOSITES.get(key, "").split()
                if names := self.conversions.get(key, AS_IT_IS).names:
                    chosen |= {plain(prefix + name): (key, rank, False) for rank, name in enumerate(names)}
                else:
                    names = (key, *OTHER_NAMES.get(key, "").split(), *opposites)
                    usual |= {plain(prefix + name): (key, rank, name in opposites) for rank, name in enumerate(names)}
            self._names[which] = usual | chosen
        return self._names[which]

    def _value(self, key: str, field: FieldInfo, raw: Any, is_opposite: bool) -> Any:
        conversion = self.conversions.get(key, AS_IT_IS)
        stands_for = {word.strip().casefold(): value for word, value in conversion.values.items()}
        if (word := str(raw).strip().casefold().removesuffix(".0")) in stands_for:
            raw, conversion = stands_for[word], AS_IT_IS
        elif isinstance(raw, EnumNumber):
            return None
        if key in REFERENCES:
            return raw
        if key in ANGLES and plain(str(raw)) in DIRECTIONS:
            return DIRECTIONS[plain(str(raw))]
        if key == "open_lines":
            word = RETURNS.get(plain(str(raw)), plain(str(raw)))
            return word if _fits(field, word) else None
        factor = conversion.times * ((conversion.unit and self.units.factor(conversion.unit, unit_of(field))) or 1)
        readings = list(_readings(raw, factor))
        if key in ANGLES and type(readings[0]) in (int, float) and conversion is not AS_IT_IS:
            return (conversion.zero + readings[0] * (1 if conversion.turns == "clockwise" else -1)) % 360
        value = next((each for each in readings if _fits(field, each)), readings[0])
        return not value if isinstance(value, bool) and is_opposite != conversion.opposite else value


def _readings(raw: Any, factor: float) -> Iterator[Any]:
    """What a value may be meant as, the likeliest first. XML has only text, and so has a new property in Tiled."""
    text = str(raw).strip()
    parts = [str(part) for part in raw] if isinstance(raw, list) else re.split(r"\s*[,;]\s*", text.strip("[]()"))
    is_list = isinstance(raw, list) or len(parts) > 1
    with contextlib.suppress(ValueError):
        numbers = [_tidy(float(part) * factor) for part in parts]
        yield numbers if is_list else numbers[0]
    if text.lower() in FLAGS:
        yield FLAGS[text.lower()]
    yield from (text, text.lower(), [part.lower() for part in parts])


def _tidy(number: float) -> float:
    return int(number) if abs(number) < 1e15 and number.is_integer() else round(number, DECIMALS + 2)


@cache
def _adapter(field: FieldInfo) -> TypeAdapter[Any]:
    return TypeAdapter(field.rebuild_annotation())


def _fits(field: FieldInfo, value: Any) -> bool:
    try:
        _adapter(field).validate_python(value)
    except ValidationError:
        return False
    return True


def _is_doubtful(key: str, name: str, raw: Any) -> bool:
    if type(number := next(_readings(raw, 1))) not in (int, float):
        return False
    if key in ANGLES:  # only our own name promises our zero and our sense of turning
        return spellings(name)[-1] not in ANGLES or 0 < abs(number) < 8
    if key in ("fov", "sweep"):
        return bool(number < 2 * math.pi and number % 1)
    return bool(LIKELY_MOST.get(key, math.inf) < number < math.inf)

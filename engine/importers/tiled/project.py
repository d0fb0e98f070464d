"""The custom types of a Tiled project. A map leaves out each value that is its class's default."""

import os
from pathlib import Path
from typing import Any

from pydantic import Field

from stealthlab.engine.importers.drawing import Asset, EnumNumber, Link
from stealthlab.engine.importers.reading import Files, Record, shaped, within
from stealthlab.engine.importers.tiled.records import Described, Property

FOLDERS_ABOVE = 3  # the map's own, in which a project is looked for
OLD_TYPES = "objecttypes.xml"  # which held the classes before Tiled 1.9
DEEPEST = 4  # of classes within classes


class _Type(Record):
    name: str = ""
    type: str = "enum"
    values: list[str] = Field(default_factory=list)
    as_flags: bool = Field(False, alias="valuesAsFlags")
    members: list[Property] = Field(default_factory=list)


class _Project(Record):
    types: list[_Type] = Field(default_factory=list, alias="propertyTypes")


class CustomTypes:
    def __init__(self, types: list[_Type]) -> None:
        self._types = {each.name: each for each in types}

    def defaults(self, kind: str) -> dict[str, Any]:
        return self._flat(self._types[kind].members) if kind in self._types else {}

    def own(self, record: Described) -> dict[str, Any]:
        """The member `range` of a property `vision` is called `vision.range`. A link to nothing is None."""
        return self._flat(record.properties, with_defaults=False)

    def completed(self, kind: str, *records: Described) -> dict[str, Any]:
        """The properties of a thing of this class. Each record wins over those before it."""
        values = self.defaults(kind)
        for record in records:
            values = self._flat(record.properties) | values | self.own(record)
        return {name: value for name, value in values.items() if value is not None}

    def _flat(self, entries: list[Property], with_defaults: bool = True, depth: int = 0) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for entry in entries:
            if entry.type != "class" and not isinstance(entry.value, dict):
                values[entry.name] = self._value(entry.type, entry.value, entry.custom_type)
            elif depth < DEEPEST:
                declared = self._types.get(entry.custom_type, _Type()).members
                inner = self._flat(declared, depth=depth + 1) if with_defaults else {}
                inner |= self._flat(entry.members or _members(entry.value, declared), with_defaults, depth + 1)
                values |= {f"{entry.name}.{name}": value for name, value in inner.items()}
        return values

    def _value(self, kind: Any, value: Any, custom_type: str = "") -> Any:
        if kind == "object":
            return Link(str(value)) if value not in (0, "0", "", None) else None
        if kind in ("file", "color"):
            return Asset(value or "")
        if isinstance(value, list):
            return [self._value(item.get("type"), item.get("value")) if type(item) is dict else item for item in value]
        if kind == "int" and custom_type and (text := str(value)).isdecimal() and len(text) < 20:
            enum, number = self._types.get(custom_type, _Type()), int(text)
            if enum.as_flags:
                return ",".join(name for bit, name in enumerate(enum.values) if number >> bit & 1)
            return enum.values[number] if number < len(enum.values) else EnumNumber(custom_type, number)
        return value


def _members(value: Any, declared: list[Property]) -> list[Property]:
    """JSON gives the members' values alone, and their types are in the class."""
    types = {member.name: member for member in declared}
    return [
        types.get(name, Property(name=name)).model_copy(update={"value": each})
        for name, each in (value.items() if isinstance(value, dict) else ())
    ]


def custom_types_for(path: Path, files: Files) -> CustomTypes:
    """Those of the project nearest to a map."""
    folder = Path(os.path.abspath(path)).parent  # noqa: PTH100 - unlike `resolve`, it follows no link
    for place in (folder, *folder.parents[:FOLDERS_ABOVE]):
        if found := sorted(place.glob("*.tiled-project")):
            data = files.json(found[0])
            with within(found[0]):
                return CustomTypes(shaped(_Project, data).types)
        if found := sorted(place.glob(OLD_TYPES)):
            types = [
                {**kind.attrib, "members": [{**each.attrib, "value": each.get("default")} for each in kind]}
                for kind in files.xml(found[0])
            ]
            return CustomTypes(shaped(_Project, {"propertyTypes": types}).types)
    return CustomTypes([])

"""The usual names of each role, and the selectors with which options give others."""

import re
from collections.abc import Iterable
from enum import Enum
from functools import lru_cache
from typing import Any

from stealthlab.engine.importers.drawing import Layer, MapObject, Patch, Properties


class Role(Enum):
    """Each value is the option that selects for it."""

    START = "start"
    GOAL = "goal"
    CAMERA = "cameras"
    GUARD = "guards"
    PATROL = "patrols"
    PACK = "packs"
    GLASS = "glass"
    COVER = "cover"
    WALL = "walls"


USUAL_NAMES = {
    Role.WALL: "wall collision collider solid obstacle blocked blocker",
    Role.GLASS: "glass window fence pit water see_through",
    Role.COVER: "cover tall_grass bush shadow_zone hiding_spot",
    Role.GUARD: "guard enemy enemies mob monster sentry sentries boss enemy_spawn",
    Role.CAMERA: "camera security_camera cctv alarm tripwire",
    Role.PATROL: "patrol route patrol_route patrol_path path waypoint patrol_point",
    Role.START: "start player player_start player_spawn start_point spawn spawn_point hero",
    Role.GOAL: "goal exit finish end level_end objective",
    Role.PACK: "health health_pack pack medkit medikit first_aid heart",
}
SOLID_FLAGS = ("solid", "collides", "collision", "collidable", "wall", "blocked")  # properties that may be true
VAGUE_NAMES = ("spawn", "spawnpoint")  # which give way to any other: a Spawn called Enemy is a guard
KIND_PROPERTIES = ("type", "kind", "role")  # whose value may be a usual name


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """`Player start`, `player_start` and `PlayerStart` are one name."""
    return re.sub(r"[\s_-]+", "", name).casefold()


_ROLES = {
    plain(name) + plural: role
    for role, names in USUAL_NAMES.items()
    for name in names.split()
    for plural in ("", "s", "es")
}


def usual_role(name: str) -> Role | None:
    """A number at the end is passed over, as in `Guard 2`."""
    return _ROLES.get(plain(name).rstrip("0123456789"))


def lookup(properties: Properties, names: Iterable[str]) -> tuple[str, Any] | None:
    """The first of these properties that is set, with its name as the map spells it."""
    spelt = {plain(key): key for key, value in properties.items() if value not in ("", [])}
    return next(((spelt[key], properties[spelt[key]]) for key in map(plain, names) if key in spelt), None)


def flag(properties: Properties, names: Iterable[str]) -> bool | None:
    found = lookup(properties, names)
    return {"true": True, "1": True, "false": False, "0": False}.get(str(found[1]).lower()) if found else None


def labels(item: MapObject | Patch) -> list[str]:
    """What an item is called, the most telling first."""
    own = [item.kind, item.name, *item.tags] if isinstance(item, MapObject) else [item.kind]
    stated = [found[1] for key in KIND_PROPERTIES if (found := lookup(item.properties, [key]))]
    return [label for label in own + stated if label and isinstance(label, str)]


def usual_roles(item: MapObject | Patch) -> set[Role]:
    return {role for role in map(usual_role, labels(item)) if role}


def layer_labels(layer: Layer) -> list[str]:
    return [label for label in (layer.kind, layer.name, *reversed(layer.groups), layer.path) if label]


def selects_layer(selector: str, layer: Layer) -> bool:
    return plain(selector) in map(plain, layer_labels(layer)) or _has_property(selector, layer.properties)


def selects_item(selector: str, item: MapObject | Patch, layer: Layer) -> bool:
    """`NAME`, `PROPERTY=VALUE` or `#ID`, each perhaps after `LAYER:`. A tile or a value also goes by its number."""
    scope, colon, rest = selector.partition(":")
    if colon and selects_layer(scope, layer) and selects_item(rest, item, layer):
        return True
    own = [f"#{item.id}", *labels(item), *([item.id] if isinstance(item, Patch) else [])]
    return plain(selector) in map(plain, own) or _has_property(selector, item.properties)


def _has_property(selector: str, properties: Properties) -> bool:
    key, equals, wanted = selector.partition("=")
    if not (equals and (found := lookup(properties, [key]))):
        return False
    try:
        return float(wanted) == float(found[1])
    except (ValueError, TypeError, OverflowError):
        return wanted.strip().casefold() == str(found[1]).casefold()

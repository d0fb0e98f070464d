"""The usual names of each role, and the selectors with which options and recipes give others."""

import re
from collections.abc import Iterable
from enum import Enum
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from stealthlab.engine.importers.drawing import Asset, Layer, MapObject, Patch, Properties

Item = MapObject | Patch


class Role(Enum):
    """Each value is the key of a recipe that selects for it."""

    START = "start"
    GOAL = "goal"
    CAMERA = "cameras"
    GUARD = "guards"
    PATROL = "patrols"
    PACK = "packs"
    DOOR = "doors"
    KEY = "keys"
    SWITCH = "switches"
    LOOT = "loot"
    PASSAGE = "passages"
    LOOT_SPOT = "loot_spots"
    HIGH = "high_ground"
    SAFE_ROOM = "safe_rooms"
    NO_SPAWN = "no_spawn"
    GLASS = "glass"
    LOW = "low_walls"
    COVER = "cover"
    WALL = "walls"
    FLOOR = "floor"


ENDS, ENEMIES = (Role.START, Role.GOAL), (Role.GUARD, Role.CAMERA)
WALLS, ITEMS = (Role.WALL, Role.GLASS, Role.LOW), (Role.KEY, Role.SWITCH, Role.LOOT)
ZONES = {Role.COVER: "cover", Role.HIGH: "high", Role.SAFE_ROOM: "safe_room", Role.NO_SPAWN: "no_spawn"}
AREAS = (*WALLS, *ZONES, Role.DOOR, Role.FLOOR)
NOUNS = {role: role.name.lower().replace("_", " ") for role in Role} | {
    Role.GLASS: "see-through wall",
    Role.LOW: "low wall",
    Role.HIGH: "high ground",
    Role.PACK: "health pack",
}
USUAL_NAMES = {
    Role.WALL: "wall collision collider solid obstacle blocked blocker",
    Role.GLASS: "glass window fence pit water see_through",
    Role.LOW: "low_wall half_wall low_cover half_cover",
    Role.COVER: "cover tall_grass bush shadow_zone hiding_spot",
    Role.GUARD: "guard enemy enemies mob monster sentry sentries boss enemy_spawn",
    Role.CAMERA: "camera security_camera cctv alarm tripwire",
    Role.PATROL: "patrol route patrol_route patrol_path path waypoint patrol_point",
    Role.START: "start player player_start player_spawn start_point spawn spawn_point hero",
    Role.GOAL: "goal exit finish end level_end objective",
    Role.PACK: "health health_pack pack medkit medikit first_aid heart",
    Role.DOOR: "door gate locked_door secret_door secret_wall",
    Role.KEY: "key keycard",
    Role.SWITCH: "switch button lever terminal",
    Role.LOOT: "loot treasure item",
    Role.PASSAGE: "passage vent teleporter teleport portal",
    Role.LOOT_SPOT: "loot_spot item_spawn",
    Role.HIGH: "high_ground",
    Role.SAFE_ROOM: "safe_room",
    Role.NO_SPAWN: "no_spawn",
}
SOLID_FLAGS = ("solid", "collides", "collision", "collidable", "wall", "blocked")  # properties that may be true
VAGUE_NAMES = (
    "spawn",
    "spawnpoint",
    "door",
    "gate",
    "portal",
    "item",
)  # which give way: a Door called Exit is the goal
KIND_PROPERTIES = ("type", "kind", "role")  # whose value may be a usual name
# Properties that are classes, whose members are the thing's own. Those of `gun` are not.
OWN_CLASSES = """vision sight view cone sense senses perception detection stats movement patrol ai guard enemy camera
player door physics collision tile settings config params properties"""
NOTHING, USUAL = "none", "usual"  # the selectors that turn a role off, and that keep its usual names
FLAGS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """`Player start`, `player_start` and `PlayerStart` are one name."""
    return re.sub(r"[\s_.-]+", "", name).casefold()


def words_of(name: str) -> set[str]:
    """Each in the singular too."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    return {*words, *(word.removesuffix(ending) for word in words for ending in ("s", "es"))}


_ROLES = {
    plain(name) + plural: role
    for role, names in USUAL_NAMES.items()
    for name in names.split()
    for plural in ("", "s", "es")
}


def usual_role(name: str) -> Role | None:
    """A number at the end is passed over, as in `Guard 2`."""
    return _ROLES.get(plain(name).rstrip("0123456789"))


def is_vague(name: str) -> bool:
    return plain(name).rstrip("0123456789").removesuffix("s") in VAGUE_NAMES


@lru_cache(maxsize=4096)
def spellings(name: str) -> tuple[str, ...]:
    """What a property goes by: its whole name, and then that of a member without its class."""
    group, dot, member = name.partition(".")
    return (plain(name), *spellings(member)) if dot and plain(group) in OWN_CLASSES.split() else (plain(name),)


def is_set(value: Any) -> bool:
    return not isinstance(value, Asset) and value not in ("", [])


def lookup(properties: Properties, names: Iterable[str]) -> tuple[str, Any] | None:
    """The first of these properties that is set, with its name as the map spells it."""
    if not properties:
        return None
    spelt = {each: key for key, value in properties.items() if is_set(value) for each in spellings(key)}
    return next(((spelt[key], properties[spelt[key]]) for key in map(plain, names) if key in spelt), None)


def flag(properties: Properties, names: Iterable[str]) -> bool | None:
    found = lookup(properties, names)
    return FLAGS.get(str(found[1]).lower()) if found else None


def true_flags(item: Item) -> list[str]:
    return [name for name, value in item.properties.items() if str(value).lower() == "true"]


def stated_kinds(item: Item) -> list[str]:
    found = (lookup(item.properties, [key]) for key in KIND_PROPERTIES)
    return [each[1] for each in found if each and isinstance(each[1], str)]


def labels(item: Item) -> list[str]:
    """What an item is called, the most telling first."""
    own = [item.kind, item.name] if isinstance(item, MapObject) else [item.kind]
    return [label for label in (*own, *item.tags, *stated_kinds(item)) if label]


def usual_roles(item: Item) -> set[Role]:
    return {role for role in map(usual_role, labels(item)) if role}


def layer_labels(layer: Layer) -> list[str]:
    """A layer's own come before those of the groups around it."""
    groups = (label for pair in zip(layer.group_kinds, reversed(layer.groups), strict=False) for label in pair)
    return [label for label in (layer.kind, layer.name, *groups, *reversed(layer.groups), layer.path) if label]


def _matches(pattern: str, names: Iterable[str]) -> bool:
    if "*" not in pattern:
        return plain(pattern) in map(plain, names)
    return any(fnmatchcase(plain(name), re.sub(r"([\[?])", r"[\1]", plain(pattern))) for name in names)


def selects_layer(selector: str, layer: Layer) -> bool:
    return _matches(selector, layer_labels(layer)) or _has_property(selector, layer.properties)


def selects_item(selector: str, item: Item, layer: Layer) -> bool:
    """`NAME`, `PROPERTY=VALUE` or `#ID`, each perhaps after `LAYER:`. A tile or a value also goes by its number."""
    scope, colon, rest = selector.partition(":")
    if colon and selects_layer(scope, layer) and selects_item(rest, item, layer):
        return True
    numbers = [f"#{item.id}", *([item.id] if isinstance(item, Patch) else [])]
    return selector in numbers or _matches(selector, labels(item)) or _has_property(selector, item.properties)


def property_in(selector: str) -> str:
    """The name of the property that a selector asks about, if any."""
    return selector.partition("=")[0].rpartition(":")[2] if "=" in selector else ""


def _has_property(selector: str, properties: Properties) -> bool:
    key, equals, wanted = selector.partition("=")
    if not equals:
        return False
    value = next((value for name, value in properties.items() if plain(key) in spellings(name) and value != ""), None)
    if value is None:
        return False
    try:
        return float(wanted) == float(str(value))
    except ValueError:
        return _matches(wanted, [str(value)])

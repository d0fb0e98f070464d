"""The parts of a level that only the Director reads, and that searches and proofs therefore leave unplayed."""

from typing import Any

from stealthlab.engine.level.model import Level


def director_parts(level: Level) -> dict[str, Any]:
    """By their keys in the file, whether or not the level has any."""
    zones = tuple(zone for zone in level.zones if zone.kind != "cover")
    return {"director": level.director.model_dump(), "loot_spots": level.loot_spots, "zones": zones}


def director_keys(level: Level) -> list[str]:
    """The keys under which the level has something for the Director."""
    return [key for key, part in director_parts(level).items() if part and key in level.model_fields_set]


def is_directors_level(level: Level) -> bool:
    """Whether the Director's infected are all the opposition that it has."""
    return not level.enemies and bool(director_keys(level))


def differing_director_keys(first: Level, second: Level) -> list[str]:
    theirs = director_parts(second)
    return [key for key, part in director_parts(first).items() if part != theirs[key]]


def stealth_parts(level: Level) -> tuple[Any, ...]:
    """What searches and proofs do read, less the grid."""
    cover = tuple(zone for zone in level.zones if zone.kind == "cover")
    things = level.walls, level.enemies, level.health_packs, cover, level.usables, level.passages
    return level.size, level.player, level.goal, *things

"""Which questions only the Director's game can answer. The studies of stealth refuse those."""

from collections.abc import Sequence

from stealthlab.engine.level.director_parts import (
    differing_director_keys,
    director_keys,
    is_directors_level,
    stealth_parts,
)
from stealthlab.engine.level.mistakes import LevelError, Mistake
from stealthlab.engine.level.model import Level
from stealthlab.planner.studies.grid import VariantError

PART_NAMES = {"director": "[director] table", "loot_spots": "loot spots", "zones": "zones for the Director"}
ADVICE = "this plays stealth alone; `stealthlab direct` plays the Director, as do `compare` and `sweep` with --runs"


def part_names(keys: Sequence[str]) -> str:
    return " and ".join(PART_NAMES[key] for key in keys)


def require_stealth_level(level: Level, variant: int = 0) -> None:
    if is_directors_level(level):
        cause = f"makes this a Director's level, as it has no enemies, and {ADVICE}"
        raise VariantError(Mistake((director_keys(level)[0],), cause), variant)


def require_stealth_comparison(levels: Sequence[Level]) -> None:
    """Each level is set against the first. Taking a stealth level's last enemy away is a question of stealth."""
    first = levels[0]
    for variant, level in enumerate(levels[1:], 1):
        if not (first.enemies or level.enemies):
            require_stealth_level(first)
            require_stealth_level(level, variant)
        if (keys := differing_director_keys(first, level)) and stealth_parts(first) == stealth_parts(level):
            cause = f"the levels differ only in their {part_names(keys)}, and {ADVICE}"
            raise VariantError(Mistake((keys[0],), cause), variant if keys[0] in director_keys(level) else 0)


def is_for_the_director(levels: Sequence[Level]) -> bool:
    """Whether a comparison of these is no question of stealth."""
    try:
        require_stealth_comparison(levels)
    except LevelError:
        return True
    return False

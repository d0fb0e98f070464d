"""What searches and proofs leave out of a level that has parts for the Director."""

from collections.abc import Sequence

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.level.model import Level

NOT_PLAYED = "The Director's infected were not played"


def unplayed_line(keys: Sequence[str]) -> str:
    """`keys` are the level's `director_keys`. Empty if there are none."""
    return f"{NOT_PLAYED}, so this describes stealth alone. `stealthlab direct` plays them." * bool(keys)


def stealth_title(title: str, level: Level) -> str:
    """For a picture of searches or of a proof."""
    return title + " (stealth alone, without the Director's infected)" * bool(director_keys(level))

"""What a person chooses about a generated level."""

from dataclasses import dataclass

from stealthlab.engine.errors import InputError
from stealthlab.engine.level import limits

LEAST_SIDE = 8  # m: one room
USUAL_AREA, LEAST_AREA = 150, 4  # m² for each enemy
MOST_KEYS = 20
MOST_SEED = 2**63 - 1


@dataclass(frozen=True)
class Recipe:
    size: tuple[int, int] = (48, 30)  # m
    enemies: int | None = None  # None for as many as suit the area
    seed: int = 0
    keys: int = 0  # each opens a room that holds the next, and the last the goal's

    def __post_init__(self) -> None:
        if len(self.size) != 2 or not all(_is_within(side, LEAST_SIDE, limits.MOST_SIZE) for side in self.size):
            given = "x".join(map(str, self.size))
            raise InputError(f"size must be whole metres from {LEAST_SIDE} to {limits.MOST_SIZE:,} a side, not {given}")
        most = min(self.area // LEAST_AREA, limits.MOST_ENEMIES)
        if self.enemies is not None and not _is_within(self.enemies, 0, most):
            raise InputError(f"enemies must be a whole number from 0 to {most:,} at this size, not {self.enemies}")
        if not _is_within(self.keys, 0, MOST_KEYS):
            raise InputError(f"keys must be a whole number from 0 to {MOST_KEYS}, not {self.keys}")
        if not _is_within(self.seed, 0, MOST_SEED):
            raise InputError(f"seed must be a whole number from 0 to {MOST_SEED:,}, not {self.seed}")

    @property
    def area(self) -> int:
        return self.size[0] * self.size[1]

    @property
    def enemy_count(self) -> int:
        usual = min(max(round(self.area / USUAL_AREA), 1), limits.MOST_ENEMIES)
        return usual if self.enemies is None else self.enemies


def _is_within(value: object, least: int, most: int) -> bool:
    return type(value) is int and least <= value <= most

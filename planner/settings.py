"""What a person chooses about an analysis."""

from dataclasses import dataclass
from typing import get_args

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.director import Difficulty
from stealthlab.planner.styles import DEFAULT_STYLE, STYLES

BOUNDS = {
    "searches": (1, 1_000_000),
    "samples": (1, 2_000_000),
    "attempts": (0, 100_000),
    "runs": (1, 10_000),
    "seed": (0, 2**63 - 1),
    "workers": (1, 256),
}
STUDY_RUNS = 200  # of the Director, for each variant


def require_in_bounds(name: str, value: int) -> None:
    least, most = BOUNDS[name]
    if type(value) is not int or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least:,} to {most:,}, not {value}")


def require_skill(skill: float) -> None:
    if not 0 <= skill <= 1:
        raise InputError(f"skill must be from 0 to 1, not {skill}")


@dataclass(frozen=True)
class Settings:
    searches: int = 1500
    samples: int = 25_000  # the most that one search draws
    seed: int = 0
    style: str = DEFAULT_STYLE
    attempts: int = 500  # by simulated players
    skill: float = 0.5  # theirs, from 0 to 1

    def __post_init__(self) -> None:
        for name in ("searches", "samples", "seed", "attempts"):
            require_in_bounds(name, getattr(self, name))
        if self.style not in STYLES:
            raise InputError(f"style must be one of {', '.join(STYLES)}, not {self.style!r}")
        require_skill(self.skill)


@dataclass(frozen=True)
class RunSettings:
    """For the Director."""

    runs: int = 1
    seed: int = 0
    difficulty: str | None = None  # None for the level's own
    skill: float = 0.5  # the bots', from 0 to 1

    def __post_init__(self) -> None:
        for name in ("runs", "seed"):
            require_in_bounds(name, getattr(self, name))
        if self.difficulty not in (None, *get_args(Difficulty)):
            raise InputError(f"difficulty must be one of {', '.join(get_args(Difficulty))}, not {self.difficulty!r}")
        require_skill(self.skill)

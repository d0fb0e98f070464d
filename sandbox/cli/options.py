"""Options that several commands take, and readers for values that the parser would quietly make something else of."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, Token

from stealthlab.engine.errors import InputError
from stealthlab.planner.settings import STUDY_RUNS, Settings, require_in_bounds
from stealthlab.planner.styles import STYLES


def _whole(_: object, tokens: Sequence[Token]) -> int:
    """The parser would round, so that 1.500 searches were 2."""
    token = tokens[0]
    if not re.fullmatch(r"[+-]?\d{1,100}", digits := token.value.strip().replace("_", "")):
        raise InputError(f"{token.keyword} must be a whole number, in digits alone, not {token.value!r}")
    return int(digits)


def _path(_: object, tokens: Sequence[Token]) -> Path:
    """The parser would take an empty name for the working folder. Shells leave the ~ of --out=~/results alone."""
    token = tokens[0]
    if not token.value.strip():
        raise InputError(f"{token.keyword or 'FILE'} must be a name, and is empty")
    return Path(os.path.expanduser(token.value))  # noqa: PTH111 - unlike pathlib's, this takes any name without raising


WHOLE, PATH = Parameter(converter=_whole), Parameter(converter=_path)
OptionalWhole = Annotated[int | None, WHOLE]
OptionalPath = Annotated[Path | None, PATH]
Seed = Annotated[int, WHOLE, Parameter(help="One seed always gives the same results.")]
Workers = Annotated[int | None, WHOLE, Parameter(help="Threads to work on. By default, one for each core.")]
STYLE_HELP = f"What the searches look for: {', '.join(STYLES)}."
ATTEMPTS_HELP = "How many simulated players each play once; 0 for none."
SKILL_HELP = "Their skill, from 0 for a newcomer to 1 for one who has learnt the level."
StyleName = Annotated[str, Parameter(help=STYLE_HELP)]
Cluster = Annotated[
    str | None, Parameter(help="The address of a Dask scheduler, whose workers do the work in place of this machine.")
]
SkipProof = Annotated[bool, Parameter(help="Leave out whether stealth is possible, which takes time on large levels.")]
Runs = Annotated[
    int | None,
    WHOLE,
    Parameter(help=f"Play the Director this many times for each. By default {STUDY_RUNS}, where it is played."),
]
RunDifficulty = Annotated[
    Literal["easy", "normal", "advanced", "expert"] | None,
    Parameter(help="Under the Director. By default, the level's own."),
]
Json = Annotated[bool, Parameter(help="Print the results as JSON, and nothing else.")]


@contextmanager
def naming_options(workers: int | None, lead: str = "--") -> Iterator[None]:
    """Checks `workers`, and words any refusal of settings as one of options."""
    try:
        if workers is not None:
            require_in_bounds("workers", workers)
        yield
    except InputError as error:
        raise InputError(f"{lead}{error}") from None


@Parameter(name="*")
@dataclass(frozen=True)
class SearchOptions:
    attempts: Annotated[int, WHOLE, Parameter(help=ATTEMPTS_HELP)] = Settings.attempts
    skill: Annotated[float, Parameter(help=SKILL_HELP)] = Settings.skill
    searches: Annotated[int, WHOLE, Parameter(help="How many searches to run.")] = Settings.searches
    samples: Annotated[int, WHOLE, Parameter(help="The most samples that one search draws.")] = Settings.samples
    seed: Seed = Settings.seed
    workers: Workers = None
    style: StyleName = Settings.style

    def settings(self) -> Settings:
        with naming_options(self.workers):
            return Settings(self.searches, self.samples, self.seed, self.style, self.attempts, self.skill)


USUAL = SearchOptions()

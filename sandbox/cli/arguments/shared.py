"""Options that several commands take."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from cyclopts import Parameter

from stealthlab.engine.errors import InputError
from stealthlab.planner.search.styles import STYLES
from stealthlab.planner.settings import Settings, require_in_bounds
from stealthlab.sandbox.cli.values import WHOLE

DEFAULTS = Settings()

Searches = Annotated[int, WHOLE, Parameter(help="How many searches to run.")]
Samples = Annotated[int, WHOLE, Parameter(help="The most samples that one search draws.")]
Seed = Annotated[int, WHOLE, Parameter(help="One seed always gives the same results.")]
Workers = Annotated[int | None, WHOLE, Parameter(help="Threads to search on. By default, one for each core.")]
STYLE_HELP = f"The kind of player: {', '.join(STYLES)}."
StyleName = Annotated[str, Parameter(help=STYLE_HELP)]


@contextmanager
def naming_options(workers: int | None) -> Iterator[None]:
    """Checks `workers`, and words any refusal of settings as one of options."""
    try:
        if workers is not None:
            require_in_bounds("workers", workers)
        yield
    except InputError as error:
        raise InputError(f"--{error}") from None

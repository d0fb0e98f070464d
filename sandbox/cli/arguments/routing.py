"""The arguments of `routes`."""

from collections.abc import Callable

from stealthlab.planner.settings import Settings
from stealthlab.sandbox.cli.arguments.shared import (
    DEFAULTS,
    Samples,
    Searches,
    Seed,
    StyleName,
    Workers,
    naming_options,
)
from stealthlab.sandbox.cli.values import OptionalPath


def routes(
    level: str,
    /,
    *,
    searches: Searches = DEFAULTS.searches,
    samples: Samples = DEFAULTS.samples,
    seed: Seed = DEFAULTS.seed,
    workers: Workers = None,
    style: StyleName = DEFAULTS.style,
    out: OptionalPath = None,
    json: bool = False,
) -> None:
    """Group a level's playthroughs into routes, each with its share, time and risk.

    Args:
        level: A level file, a map, a bundled level's name, or a folder of saved results.
        out: A folder for routes.json and routes.png, with the results that they come from and the report.
        json: Print the routes as JSON, and nothing else.
    """
    with naming_options(workers):
        settings = Settings(searches, samples, seed, style)
    from stealthlab.sandbox.cli.commands import routes as routing

    routing.list_routes(level, settings, workers, out, json)


COMMANDS: tuple[Callable[..., object], ...] = (routes,)

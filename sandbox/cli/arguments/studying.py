"""The arguments of the commands that run many variants of a level."""

from collections.abc import Callable
from typing import Annotated, Any

from cyclopts import Parameter

from stealthlab.engine.errors import InputError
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
from stealthlab.sandbox.cli.values import OptionalPath, OptionalWhole

Cluster = Annotated[
    str | None, Parameter(help="The address of a Dask scheduler, whose workers do the work in place of this machine.")
]
SkipProof = Annotated[bool, Parameter(help="Leave out whether stealth is possible, which takes time on large levels.")]
Json = Annotated[bool, Parameter(help="Print the results as JSON, and nothing else.")]


def guards(
    level: str,
    /,
    *,
    searches: Searches = DEFAULTS.searches,
    samples: Samples = DEFAULTS.samples,
    seed: Seed = DEFAULTS.seed,
    workers: Workers = None,
    style: StyleName = DEFAULTS.style,
    cluster: Cluster = None,
    skip_proof: SkipProof = False,
    json: Json = False,
) -> None:
    """Remove each enemy and pack in turn, and rank them by what changes.

    Args:
        level: A level file, a map, or a bundled level's name.
    """
    with naming_options(workers):
        settings = Settings(searches, samples, seed, style)
    from stealthlab.sandbox.cli.commands.guards import guards

    guards(level, settings, workers, cluster, not skip_proof, json)


def compare(
    level: str,
    /,
    *others: str,
    other_seed: OptionalWhole = None,
    searches: OptionalWhole = None,
    samples: OptionalWhole = None,
    seed: OptionalWhole = None,
    workers: Workers = None,
    style: StyleName | None = None,
    cluster: Cluster = None,
    skip_proof: SkipProof = False,
    out: OptionalPath = None,
    json: Json = False,
) -> None:
    """Compare levels or saved results, and say which differences are only noise.

    Settings that are not given are those of saved results, if there are any, or else the usual ones.

    Args:
        level: A level file, a map, a bundled level's name, or a folder of saved results.
        others: What to compare with it.
        other_seed: A seed for all but the first. A level given alone is compared with itself under this seed.
        searches: How many searches to run.
        samples: The most samples that one search draws.
        seed: One seed always gives the same results.
        out: A folder for the heat maps, the maps of the difference, and report.html.
    """
    given = {"searches": searches, "samples": samples, "seed": seed, "style": style}
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    with naming_options(workers):
        Settings(**options)
    try:
        Settings(seed=other_seed or 0)
    except InputError as error:
        raise InputError(f"--other-{error}") from None
    from stealthlab.sandbox.cli.commands.compare import compare_targets

    compare_targets((level, *others), options, other_seed, workers, cluster, not skip_proof, out, json)


def sweep(
    level: str,
    /,
    *,
    set: tuple[str, ...],
    searches: Searches = DEFAULTS.searches,
    samples: Samples = DEFAULTS.samples,
    seed: Seed = DEFAULTS.seed,
    workers: Workers = None,
    style: StyleName = DEFAULTS.style,
    cluster: Cluster = None,
    skip_proof: SkipProof = False,
    out: OptionalPath = None,
    json: Json = False,
) -> None:
    """Try every combination of some values, and write a CSV and a chart.

    Args:
        level: A level file, a map, or a bundled level's name.
        set: A key and its values, such as player.speed=3,4 or enemies.boss.health=50,99. May be repeated.
        out: The folder to write to; by default, LEVEL-sweep. Points that are finished there are not run again.
    """
    with naming_options(workers):
        settings = Settings(searches, samples, seed, style)
    from stealthlab.sandbox.cli.commands.sweep import sweep_target

    sweep_target(level, set, settings, workers, cluster, not skip_proof, out, json)


def check(
    level: str,
    /,
    *others: str,
    searches: Searches = DEFAULTS.searches,
    samples: Samples = DEFAULTS.samples,
    seed: Seed = DEFAULTS.seed,
    workers: Workers = None,
    style: StyleName = DEFAULTS.style,
    cluster: Cluster = None,
    json: Json = False,
) -> int:
    """Hold levels to their `[expect]` tables, and exit with 1 if any fails.

    Args:
        level: A level file, a map, or a bundled level's name.
        others: More of them.
    """
    with naming_options(workers):
        settings = Settings(searches, samples, seed, style)
    from stealthlab.sandbox.cli.commands.check import check_targets

    return check_targets((level, *others), settings, workers, cluster, json)


COMMANDS: tuple[Callable[..., object], ...] = (guards, compare, sweep, check)

"""Tables for the terminal. A level's own words are printed as they are, never read as markup."""

from collections.abc import Iterable

from rich.console import Console

from stealthlab.assets import DEFAULT_LEVEL, bundled_levels
from stealthlab.sandbox.cli.layout import FittedTable


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def table(*headings: str, numbers: Iterable[int] = (), labels: int = 1) -> FittedTable:
    return FittedTable(headings, tuple(numbers), labels)


def print_levels() -> None:
    from stealthlab.engine.importers.maps import load_level_or_map  # other commands need no importer

    listing = table("Name", "Level", "Size, m", "Enemies", "Packs", numbers=(2, 3, 4))
    for name, path in bundled_levels().items():
        level = load_level_or_map(path).level
        title = level.name + " (the default)" * (name == DEFAULT_LEVEL)
        listing.add_row(
            name, title, "{:g} × {:g}".format(*level.size), str(len(level.enemies)), str(len(level.health_packs))
        )
    out = console()
    out.print(listing)
    out.print(f"\nTheir files, to copy and change, are in {path.parent}", soft_wrap=True)

"""Tables for the terminal. A level's own words are printed as they are, never read as markup."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table

from assets import DEFAULT_LEVEL, bundled_levels


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def table(*headings: str, numbers: Iterable[int] = ()) -> Table:
    result = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False, show_header=any(headings))
    for column in result.columns:
        column.overflow = "fold"
    for index in numbers:
        result.columns[index].justify = "right"
    return result


def print_levels() -> None:
    from engine.importers.maps import load_level_or_map  # other commands need no importer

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

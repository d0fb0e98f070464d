"""`stealthlab levels`."""

from stealthlab.assets import DEFAULT_LEVEL, bundled_levels
from stealthlab.sandbox.cli.tables import console, table


def levels() -> None:
    """List the bundled levels."""
    from stealthlab.engine.importers.maps import load_level_or_map

    rows = []
    for name, path in bundled_levels().items():
        level = load_level_or_map(path).level
        title, size = level.name + " (the default)" * (name == DEFAULT_LEVEL), "{:g} × {:g}".format(*level.size)
        rows.append((name, title, size, str(len(level.enemies)), str(len(level.health_packs))))
    out = console()
    out.print(table(("Name", "Level", "Size, m", "Enemies", "Packs"), rows, (2, 3, 4)))
    out.print(f"\nTheir files, to copy and change, are in {path.parent}", soft_wrap=True)

"""A grid of the Moving AI benchmarks as a Drawing, with the start and goal of one of its scenarios.

Sturtevant, "Benchmarks for Grid-Based Pathfinding", IEEE TCIAIG 4(2), 2012.
"""

import contextlib
import glob
import math
import os
import re
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.drawing import Drawing, Layer, MapObject, MapWarning, Patch, Place, filled_cells
from stealthlab.engine.importers.options import ImportOptions, point_in
from stealthlab.engine.importers.reading import MOST_MAP_CELLS, Files

FREE = ".GS"
BLOCKED = {"@": "", "O": "", "T": "tree", "W": "water"}  # water stops feet, but not sight
NO_SCENARIOS = "No .scen file lies beside it to give a start and a goal; `stealthlab import` takes one as --scen FILE."
HEADER_LINES = 10  # within which `map` must come


class Scenario(NamedTuple):
    line: int
    map_name: str  # as written, perhaps with folders
    size: tuple[int, int]
    start: tuple[int, int]
    goal: tuple[int, int]
    length: float  # cells, by eight neighbours and with no corner cut


def read_movingai(path: Path, files: Files, options: ImportOptions) -> Drawing:
    """`path` is the map or its scenarios, and the other is looked for beside it."""
    if path.suffix.lower() == ".scen":
        scen, scenarios = path, read_scenarios(path, files)
        path = _map_for(scen, _chosen(scen, scenarios, options.scenario))
        grid = _grid(path, files)
    else:
        grid = _grid(path, files)
        wanted = options.scenario is not None or not (options.start and options.goal)
        if not (found := Path(options.scen) if options.scen else _scen_for(path) if wanted else None):
            if options.scenario is not None:
                raise InputError(f"{path}: has no .scen file beside it, so --scenario needs --scen FILE")
            drawing = _drawing(path, grid, _given_ends(options))
            return replace(drawing, notes=(*drawing.notes, NO_SCENARIOS)) if wanted else drawing
        scen, scenarios = found, read_scenarios(found, files)
    if len({scenario.map_name for scenario in scenarios}) > 1 and options.scenario is None:
        ours = [scenario for scenario in scenarios if _base_name(scenario) == path.name]
    else:
        ours = scenarios
    scenario = _chosen(scen, ours, options.scenario)
    which = f"scenario {scenarios.index(scenario) + 1:,} of {len(scenarios):,}" + ", the longest" * (
        options.scenario is None
    )
    ends = [_scaled(cell, scenario.size, grid) for cell in (scenario.start, scenario.goal)]
    drawing = _drawing(path, grid, [given or end for given, end in zip(_given_ends(options), ends, strict=True)])
    return _with_scenario(drawing, path, scen, scenario, ends, which)


def _given_ends(options: ImportOptions) -> list[Place | None]:
    """In cells."""
    scale = options.scale or 1
    return [(at[0] / scale, at[1] / scale) if at else None for at in map(point_in, (options.start, options.goal))]


def _scaled(cell: tuple[int, int], size: tuple[int, int], grid: Array) -> Place:
    x, y = ((2 * cell[axis] + 1) * grid.shape[1 - axis] // (2 * size[axis]) + 0.5 for axis in (0, 1))
    return x, y


def _lines(path: Path, files: Files) -> list[str]:
    return [line.strip() for line in files.read(path).decode("utf-8-sig", "replace").splitlines()]


def _grid(path: Path, files: Files) -> Array:
    """(height, width) characters, as bytes."""
    lines = _lines(path, files)
    heading = [line.lower() for line in lines[:HEADER_LINES]]
    if "map" not in heading:
        raise InputError(f"{path}: is not a Moving AI map, which begins with the lines type, height, width and map")
    first = heading.index("map") + 1
    stated = dict(re.findall(r"^(height|width)\s+([0-9]{1,12})$", "\n".join(heading[:first]), re.MULTILINE))
    height, width = int(stated.get("height", 0)), int(stated.get("width", 0))
    if not (height and width):
        raise InputError(f"{path}: its header needs a {'width' if height else 'height'}, a whole number of 1 or more")
    if height * width > MOST_MAP_CELLS:
        raise InputError(f"{path}: has {height * width:,} cells; the limit is {MOST_MAP_CELLS:,}")
    rows = {number: line for number, line in enumerate(lines[first:], first + 1) if line}
    for number, row in rows.items():
        if odd := re.search(f"[^{FREE}{''.join(BLOCKED)}]", row):
            known = " ".join([*FREE, *BLOCKED])
            raise InputError(f"{path}:{number}: {odd[0]!r}, in column {odd.start() + 1}, is none of {known}")
        if len(row) != width:
            raise InputError(f"{path}:{number}: this row has {len(row):,} cells, but the width is {width:,}")
    if len(rows) != height:
        raise InputError(f"{path}:{len(lines)}: there are {len(rows):,} rows, but the height is {height:,}")
    return np.frombuffer("".join(rows.values()).encode(), np.uint8).reshape(height, width)


def _drawing(path: Path, grid: Array, ends: list[Place | None]) -> Drawing:
    """Water can be entered only from water, so where the start and the goal lie decides what is floor."""
    height, width = grid.shape
    start_is_wet, goal_is_wet = (
        bool(at and 0 <= at[0] < width and 0 <= at[1] < height and grid[int(at[1]), int(at[0])] == ord("W"))
        for at in ends
    )
    blocked = {sign: kind for sign, kind in BLOCKED.items() if not (start_is_wet and sign == "W")}
    patches = [Patch(sign, filled_cells(grid == ord(sign))[0], kind) for sign, kind in blocked.items()]
    notes = ["The start is in water, so water is floor."] * start_is_wet
    if start_is_wet and goal_is_wet:
        patches.append(Patch(".", filled_cells(np.isin(grid, list(FREE.encode())))[0], "land", {"see_through": True}))
        notes.append("Land is a see-through wall, since no way leads back from it.")
    layer = Layer("blocked", (1, 1), patches=tuple(p for p in patches if len(p.cells)), holds_values=True)
    return Drawing(path.stem, 1, (0, 0, width, height), (layer,), notes=tuple(notes))


def read_scenarios(path: Path, files: Files) -> list[Scenario]:
    scenarios = []
    for number, line in enumerate(_lines(path, files), 1):
        if not line or line.lower().startswith("version"):
            continue
        words = line.split()
        with contextlib.suppress(ValueError):
            width, height, x, y, to_x, to_y = map(int, words[-7:-1])
            if len(words) >= 9 and math.isfinite(length := float(words[-1])):
                if not (0 <= min(x, to_x) <= max(x, to_x) < width and 0 <= min(y, to_y) <= max(y, to_y) < height):
                    raise InputError(f"{path}:{number}: the start or the goal is outside its {width} × {height} map")
                scenarios.append(Scenario(number, " ".join(words[1:-7]), (width, height), (x, y), (to_x, to_y), length))
                continue
        columns = "bucket, map, width, height, start x, start y, goal x, goal y and length"
        raise InputError(f"{path}:{number}: a scenario is {columns}, not {line[:80]!r}")
    return scenarios


def _base_name(scenario: Scenario) -> str:
    return PureWindowsPath(scenario.map_name).name  # which splits at either slash


def _scen_for(path: Path) -> Path | None:
    """By the names that the benchmark sets use."""
    stem = glob.escape(path.stem)
    for pattern in (f"{glob.escape(path.name)}.scen", f"{stem}.scen", f"{stem}-random-*.scen", f"{stem}-even-*.scen"):
        if found := sorted(path.parent.glob(pattern)):
            return found[0]
    return None


def _map_for(scen: Path, scenario: Scenario) -> Path:
    for name in (scenario.map_name, _base_name(scenario)):
        if os.path.isfile(scen.parent / name):  # noqa: PTH113 - unlike pathlib's, this takes any name without raising
            return scen.parent / name
    advice = "give the map itself to `stealthlab import`, with this file as --scen"
    raise InputError(f"{scen}:{scenario.line}: its map, {scenario.map_name}, is not beside it; {advice}")


def _chosen(scen: Path, scenarios: list[Scenario], number: int | None) -> Scenario:
    if not scenarios:
        raise InputError(f"{scen}: has no scenarios for this map")
    if number is None:
        return max(scenarios, key=lambda scenario: scenario.length)
    if not 1 <= number <= len(scenarios):
        raise InputError(f"{scen}: --scenario must be from 1 to {len(scenarios):,}, not {number}")
    return scenarios[number - 1]


def _with_scenario(
    drawing: Drawing, path: Path, scen: Path, scenario: Scenario, ends: list[Place], which: str
) -> Drawing:
    size, place, warnings = (int(drawing.bounds[2]), int(drawing.bounds[3])), f"{scen.name}:{scenario.line}", []
    if _base_name(scenario) != path.name:
        warnings.append(f"{place}: is a scenario of {scenario.map_name}, not of {path.name}")
    if scenario.size != size:
        sizes = "{} × {} cells, and the map has {} × {}".format(*scenario.size, *size)
        warnings.append(f"{place}: is for {sizes}, so its start and goal are scaled to fit")
    if not scenario.length and scenario.start != scenario.goal:
        warnings.append(f"{place}: has a length of 0, which means that no way leads to its goal")

    things = (MapObject(k, place, shapely.Point(at), kind=k) for k, at in zip(("start", "goal"), ends, strict=True))
    layer = Layer("scenario", (1, 1), things=tuple(things))
    note = f"{scen.name}: {which}. Its shortest way on the grid is {scenario.length:.10g} cells."
    return replace(
        drawing,
        layers=(*drawing.layers, layer),
        notes=(note, *drawing.notes),
        warnings=tuple(map(MapWarning, warnings)),
    )

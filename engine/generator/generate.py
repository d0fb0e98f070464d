"""A recipe as a level: its plan, what stands in it, and the text of its file."""

import math
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any

from stealthlab.engine.generator.furniture import IN_NOOK, NOOK, Piece, furnished, shadow_in
from stealthlab.engine.generator.locks import locked_doors, locked_rooms
from stealthlab.engine.generator.patrols import enemies_of
from stealthlab.engine.generator.plan import Plan, Point, Space, Stretch, plan_of
from stealthlab.engine.generator.recipe import Recipe
from stealthlab.engine.importers.draft import LISTS, key_lines
from stealthlab.engine.level.file import LevelFile, parse_level
from stealthlab.engine.level.model import FORMAT, Grid

MOST_LATTICE = 200_000  # squares; past this the steps grow, which keeps walls and cells within the level's limits
WALL = 0.5  # thick
SHADOWED = 0.45  # the share of rooms with a dark corner
ROOMS_PER_PACK = 5
SINGLES = ("grid", "player", "goal")  # tables that are no lists
LENGTHS = ("rect", "polygon", "at", "to", "start")  # the keys whose values are in steps of the lattice

FIRST_NAMES = ("Amber", "Ashen", "Cedar", "Copper", "Harrow", "Ivory", "Juniper", "Marble", "Raven", "Winter")
LAST_NAMES = ("archive", "bank", "barracks", "depot", "embassy", "gallery", "institute", "manor", "mint", "palace")


def generate(recipe: Recipe) -> LevelFile:
    """One recipe always gives the same level, and the number of enemies changes nothing else in it."""
    rng = Random(recipe.seed)
    name = f"{rng.choice(FIRST_NAMES)} {rng.choice(LAST_NAMES)}"
    step = math.ceil(math.sqrt(recipe.area / MOST_LATTICE))  # m
    width, height = (side // step for side in recipe.size)
    plan = plan_of(width, height, rng)

    start = rng.choice((0, 3))  # a corner on the left
    first, last = (_room_in_corner(plan, Space(0, 0, width, height), corner) for corner in (start, (start + 2) % 4))
    pieces = [
        Piece("player", {"start": first.corners(IN_NOOK)[start]}),
        Piece("goal", {"at": last.corners(IN_NOOK)[(start + 2) % 4]}),
        shadow_in(first, start)._replace(remark="shadow over the start"),
        *(Piece("walls", {"rect": _rect(wall, WALL / 2)}, "between rooms") for wall in plan.walls),
        *(Piece("walls", {"rect": _rect(pane, -WALL / 2), "see_through": True}, "windows") for pane in plan.windows),
        *_contents(plan, (first, last), rng),
    ]
    if recipe.keys:
        pieces += _locks(plan, locked_rooms(plan, first, last, recipe.keys, rng), _taken(pieces), rng)
    pieces += enemies_of(plan, recipe.enemy_count, first, _taken(pieces), rng)
    if step > 1:
        pieces.append(Piece("grid", {"cell": Grid().cell * step}))
        pieces += _margins(width, height, recipe.size[0] / step, recipe.size[1] / step)
    return parse_level(_text(recipe, name, pieces, step), name)


def _taken(pieces: list[Piece]) -> set[Point]:
    return {piece.values[key] for piece in pieces for key in ("start", "at") if key in piece.values}


def _locks(plan: Plan, rooms: list[Space], taken: set[Point], rng: Random) -> Iterator[Piece]:
    for number, room in enumerate(rooms[:-1], 1):
        nook = rng.choice([nook for nook in room.corners(IN_NOOK) if nook not in taken])
        yield Piece("items", {"name": f"key {number}", "kind": "key", "at": nook})
    for name, key, gap in locked_doors(plan, rooms[1:]):
        yield Piece("doors", {"name": name, "rect": _rect(gap, -WALL / 2), "needs": [f"key {key}"], "time": 0.5})


def _room_in_corner(plan: Plan, whole: Space, corner: int) -> Space:
    return next(space for space in plan.spaces if space.corners(0)[corner] == whole.corners(0)[corner])


def _rect(stretch: Stretch, overhang: float) -> list[float]:
    length = stretch.end - stretch.begin + 2 * overhang
    return [
        *stretch.point(stretch.begin - overhang, -WALL / 2),
        *((WALL, length) if stretch.upright else (length, WALL)),
    ]


def _margins(width: int, height: int, true_width: float, true_height: float) -> Iterator[Piece]:
    """Walls over the strips that the lattice leaves."""
    if true_width > width:
        yield Piece("walls", {"rect": [width, 0, 1, height + 1]}, "the margin")
    if true_height > height:
        yield Piece("walls", {"rect": [0, height, width + 1, 1]}, "the margin")


def _contents(plan: Plan, ends: tuple[Space, Space], rng: Random) -> Iterator[Piece]:
    doorways: dict[Space, list[Point]] = defaultdict(list)
    for gap, *sides in plan.doors:
        for side in sides:
            doorways[side] += [gap.point(gap.begin), gap.point(gap.end)]
    rooms = [space for space in plan.spaces if not space.is_corridor]
    others = [room for room in rooms if room not in ends]
    stocked = set(rng.sample(others, math.ceil(len(others) / ROOMS_PER_PACK)))
    for room in rooms:
        yield from furnished(room, rng)
        gaps = [min((math.dist(corner, end) for end in doorways[room]), default=0) for corner in room.corners(0)]
        nook = gaps.index(max(gaps))
        if room in stocked:
            yield Piece("health_packs", {"at": room.corners(IN_NOOK)[nook], "heal": 40})
        elif room not in ends and gaps[nook] >= NOOK and rng.random() < SHADOWED:
            yield shadow_in(room, nook)


def _text(recipe: Recipe, name: str, pieces: list[Piece], step: int) -> str:
    options = f"--size {recipe.size[0]}x{recipe.size[1]} --enemies {recipe.enemy_count} --seed {recipe.seed}"
    options += f" --keys {recipe.keys}" * bool(recipe.keys)
    lines = [
        f"# Made by `stealthlab generate {options}`, and yours to edit.",
        "# Metres, seconds and degrees. The origin is top left, y points down, and angles grow clockwise from +x.",
        "",
        *key_lines({"format": FORMAT, "name": name, "size": recipe.size}),
    ]
    for table in (*SINGLES, *LISTS):
        entries = [piece for piece in pieces if piece.table == table]
        if table != "enemies":
            entries.sort(key=lambda piece: piece.remark)
        previous = None
        for _, values, remark in entries:
            if remark != previous or table == "enemies":
                lines += ["", *([f"# {remark.capitalize()}"] if remark else [])]
            lines += [f"[{table}]" if table in SINGLES else f"[[{table}]]", *key_lines(_in_metres(values, step))]
            previous = remark
    return "\n".join(lines) + "\n"


def _in_metres(value: Any, step: int, is_length: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: _in_metres(item, step, key in LENGTHS) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_in_metres(item, step, is_length) for item in value]
    return round(value * step, 3) if is_length else value

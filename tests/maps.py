"""Small maps of Tiled, LDtk and Moving AI, written for the tests."""

import json

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.geometry.shapes import merged
from stealthlab.engine.importers.maps import import_map
from stealthlab.engine.importers.options import ImportOptions
from stealthlab.engine.importers.suffixes import RECIPE
from stealthlab.engine.level.file import parse_level

ENDS = """<objectgroup name="ends">
<object id="901" name="Start" x="8" y="8"><point/></object><object id="902" name="Goal" x="312" y="8"><point/></object>
</objectgroup>"""
NO_WALLS = '<objectgroup name="Walls"/>'


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), "utf-8")
    return path


def tmx(folder, body, ends=ENDS, **attributes):
    """20 × 20 tiles of 16 px, with a start and a goal in the top row."""
    attributes = {
        "orientation": "orthogonal",
        "width": 20,
        "height": 20,
        "tilewidth": 16,
        "tileheight": 16,
    } | attributes
    written = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return write(
        folder, "map.tmx", f'<?xml version="1.0" encoding="UTF-8"?>\n<map {written}>\n{body}\n{ends}\n</map>\n'
    )


def objects(*entries, name="Things"):
    return f'{NO_WALLS}<objectgroup name="{name}">{"".join(entries)}</objectgroup>'


def properties(**values):
    """A value in a list is a link to that object."""
    entries = (
        f'<property name="{key}" type="object" value="{value[0]}"/>'
        if isinstance(value, list)
        else f'<property name="{key}" value="{value}"/>'
        for key, value in values.items()
    )
    return f"<properties>{''.join(entries)}</properties>"


def thing(number, kind, x, y, inside="", more="", **values):
    """At a place given in tiles."""
    return (
        f'<object id="{number}" type="{kind}" x="{16 * x}" y="{16 * y}" {more}>{properties(**values)}{inside}</object>'
    )


def tileset(*entries):
    """Of tiles with these properties, whose gids count from 1."""
    listed = "".join(f'<tile id="{number}">{properties(**values)}</tile>' for number, values in enumerate(entries))
    return f'<tileset firstgid="1" name="t" tilewidth="16" tileheight="16">{listed}</tileset>'


def recipe(folder, text):
    return write(folder, RECIPE, text)


def tiles(cells, name="Walls"):
    """A layer with a gid in each of some (column, row)."""
    gids = ",".join(str(cells.get((x, y), 0)) for y in range(20) for x in range(20))
    return f'<layer name="{name}" width="20" height="20"><data encoding="csv">{gids}</data></layer>'


def tmj(*things):
    ends = [{"id": 901, "name": "Start", "x": 8, "y": 8}, {"id": 902, "name": "Goal", "x": 56, "y": 8}]
    walls = {"type": "tilelayer", "name": "Walls", "width": 4, "height": 3, "data": [0] * 8 + [1, 1, 1, 0]}
    layers = [walls, {"type": "objectgroup", "name": "Things", "objects": [*ends, *things]}]
    size = {"width": 4, "height": 3, "tilewidth": 16, "tileheight": 16}
    return {"type": "map", "orientation": "orthogonal", **size, "layers": layers, "tilesets": []}


def entity(kind, x, y, pivot=(0.5, 0.5), iid=None, **fields):
    instances = [{"__identifier": key, "__value": value} for key, value in fields.items()]
    box = {"px": [x, y], "__pivot": pivot, "width": 16, "height": 16}
    return {"__identifier": kind, "iid": iid or f"{kind}-{x}-{y}", **box, "fieldInstances": instances}


def ldtk_level(rows, *entities, name="Level_0", offset=0):
    grid = {"__cWid": len(rows[0]), "__cHei": len(rows), "__gridSize": 16, "__pxTotalOffsetX": offset}
    values = [int(sign) for sign in "".join(rows)]
    ends = [entity("Exit", 24, 8)] + [entity("Player", 8, 8)] * all(e["__identifier"] != "Player" for e in entities)
    layers = [
        {"__identifier": "Entities", "__type": "Entities", **grid, "entityInstances": [*entities, *ends]},
        {"__identifier": "Collisions", "__type": "IntGrid", **grid, "layerDefUid": 1, "intGridCsv": values},
    ]
    size = {"pxWid": 16 * len(rows[0]), "pxHei": 16 * len(rows)}
    return {"identifier": name, "iid": name, **size, "layerInstances": layers}


def ldtk(*levels, names=(None,)):
    values = [{"value": value, "identifier": name} for value, name in enumerate(names, 1)]
    return {"defs": {"layers": [{"uid": 1, "intGridValues": values}]}, "levels": list(levels), "worlds": []}


def grid_map(*rows):
    return f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows) + "\n"


def imported(path, **options):
    result = import_map(path, ImportOptions(**options))
    assert parse_level(result.text).level == result.level
    return result


def level_of(path, **options):
    return imported(path, **options).level


def walls_of(path, **options):
    return merged(level_of(path, **options).walls)


def refusal(path, **options):
    with pytest.raises(InputError) as caught:
        import_map(path, ImportOptions(**options))
    return str(caught.value)


def stops(enemy):
    return [step.to for step in enemy.patrol if step.to]

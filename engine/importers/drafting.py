"""From a Drawing to a MapDraft: each thing that has a role becomes a table of the level."""

import math
from typing import Any

import shapely

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers import keys
from stealthlab.engine.importers.areas import merged_cells, outlines_of, outside, repaired, shape_keys
from stealthlab.engine.importers.draft import DECIMALS, Entry
from stealthlab.engine.importers.drawing import Layer, MapObject, Patch
from stealthlab.engine.importers.enemies import add_enemies
from stealthlab.engine.importers.missions import Conditions, add_items, add_passages
from stealthlab.engine.importers.names import AREAS, NOUNS, WALLS, ZONES, Item, Role, labels, usual_roles
from stealthlab.engine.importers.omissions import UNFOLLOWED, UNKNOWN
from stealthlab.engine.importers.options import point_in
from stealthlab.engine.importers.placing import Placer
from stealthlab.engine.importers.reading import counted, within
from stealthlab.engine.importers.report import Row
from stealthlab.engine.importers.roles import Roles
from stealthlab.engine.importers.state import ImportState
from stealthlab.engine.level import limits
from stealthlab.engine.level.fields import Table
from stealthlab.engine.level.model import USUAL_SPEED, Goal, Level, default_cell

WALL_KEYS: dict[Role, dict[str, Any]] = {Role.GLASS: {"see_through": True}, Role.LOW: {"low": True}}


def draft_level(state: ImportState, roles: Roles, given: set[str]) -> None:
    """`given` are the keys that came as options, and not from the recipe."""
    _sort(state, roles)
    _add_settings(state)
    _add_ends(state, given)
    _fit_cell(state)
    add_enemies(state)
    _add_areas(state)
    for role, table, its_keys in (
        (Role.PACK, "health_packs", keys.PACK),
        (Role.LOOT_SPOT, "loot_spots", keys.LOOT_SPOT),
    ):
        for thing in state.waiting(role):
            at = {"at": state.frame.point(thing.centre)}
            state.draft.add(table, state.entry(thing, role, at, its_keys, state.layers[thing]))
    add_passages(state)
    add_items(state)
    Placer(state).settle()
    Conditions(state).apply()
    for thing in state.waiting(None, *Role):
        state.leave(thing, _why_left(thing, state.layers[thing], state.roles[thing], roles))
    for layer in state.drawing.layers:
        if layer.is_decoration and not layer.patches:
            state.report.remark(False, Row("only a picture", layer.path, ""))


def _sort(state: ImportState, roles: Roles) -> None:
    meshes = 0
    for layer, item, role, ignored in roles.assignments:
        if ignored:
            state.report.leave("ignored", layer, item)
        elif isinstance(item, MapObject) and item.is_mesh:
            meshes += 1
        elif isinstance(item, MapObject):
            if item.fault and (role or not (labels(item) or layer.scrolls)):
                raise InputError(f"{item.place}: {item.fault}")
            state.layers[item], state.roles[item] = layer, role
        elif role in AREAS and role:
            state.patches.append((layer, item, role))
        elif role:
            for thing in _as_things(item, layer):
                state.layers[thing], state.roles[thing] = layer, role
        else:
            state.report.leave(_why_left(item, layer, None, roles), layer, item)
    if meshes:
        state.report.remark(True, Row("floor and walls", "", counted(meshes, "mesh", "meshes")))
    if faulty := [thing for thing in state.roles if thing.fault]:
        state.warn_of(faulty, faulty[0].fault)


def _why_left(item: Item, layer: Layer, role: Role | None, roles: Roles) -> str:
    if role:
        return "no area" if role in AREAS else UNFOLLOWED
    if layer.scrolls:
        return "parallax"
    if Role.CAMERA in (*usual_roles(item), roles.layer_role(layer)) and roles.is_view(item):
        return "the view's own camera"
    return "not selected" if usual_roles(item) else UNKNOWN


def _as_things(patch: Patch, layer: Layer) -> list[MapObject]:
    """Each cell of a value such as `start` or `guard` is a thing of its own."""
    if len(patch.cells) > limits.MOST_ENEMIES:
        cause = f"{len(patch.cells):,} cells of {patch.kind or patch.id} would each be an object"
        raise InputError(f"{layer.place}: {cause}; the limit is {limits.MOST_ENEMIES:,}")
    return [
        MapObject(
            f"{patch.id} at {column},{row}",
            f"{layer.place}, cell ({column}, {row})",
            shapely.Point(
                (column + 0.5) * layer.grid[0] + layer.offset[0], (row + 0.5) * layer.grid[1] + layer.offset[1]
            ),
            kind=patch.kind,
            tags=patch.tags,
            properties=patch.properties,
            rotation=patch.rotation,
            flips=patch.flips,
        )
        for column, row in patch.cells.tolist()
    ]


def _add_settings(state: ImportState) -> None:
    """The map's own properties win over the recipe. Those of a table are called `director.difficulty` and so on."""
    for name in ("grid", "director", "expect"):
        _add_table(state, name, Level.model_fields[name].annotation, getattr(state.options, name))
    grid = state.fill(state.draft.tables.get("grid", Entry("the map", {})), keys.GRID, state.drawing)
    if grid.values:
        state.draft.tables["grid"] = grid


def _fit_cell(state: ImportState) -> None:
    (width, height), speed = state.size, state.draft.tables["player"].values.get("speed")
    cell = default = default_cell(state.size, speed if isinstance(speed, int | float) else USUAL_SPEED)
    while math.ceil(width / cell) * math.ceil(height / cell) > limits.MOST_CELLS:
        cell *= 2
    if cell != default and "cell" not in (grid := state.draft.tables.setdefault("grid", Entry("the map", {}))).values:
        grid.values["cell"] = cell
        state.notes.append(f"The level is large, so its grid has cells of {cell:g} m.")


def _add_table(state: ImportState, name: str, table: Any, stated: dict[str, Any]) -> None:
    inner = {key: each.annotation for key, each in table.model_fields.items() if isinstance(each.default, Table)}
    own = {key: each for key, each in table.model_fields.items() if key not in inner}
    values = {key: value for key, value in stated.items() if key in own}
    entry = state.fill(Entry("the recipe" if values else "the map", values), own, state.drawing, prefix=name)
    if entry.values:
        state.draft.tables[name] = entry
    for key, its_table in inner.items():
        _add_table(state, f"{name}.{key}", its_table, stated.get(key, {}))


def _add_ends(state: ImportState, given: set[str]) -> None:
    for role, table, key, its_keys in (
        (Role.START, "player", "start", keys.PLAYER),
        (Role.GOAL, "goal", "at", keys.GOAL),
    ):
        chosen, found = getattr(state.options, role.value), state.waiting(role)
        said = f"--{role.value}" if role.value in given else f"the recipe's {role.value}"
        shared = Entry(said, dict(state.options.player) if role == Role.START else {})
        state.fill(shared, its_keys, state.drawing, prefix=table)
        if (point := point_in(chosen)) and not state.drawing.scene:
            shared.values, shared.noun = {key: point} | shared.values, role.value
            state.draft.tables[table] = shared
            state.report.remark(True, Row(role.value, "", f"{said} {chosen}"))
            continue
        if not found:
            raise InputError(f"{said} {chosen}: selects nothing that is free to be the {role.value}")
        thing, *others = found
        values: dict[str, Any] = {key: state.frame.point(thing.centre)}
        left, top, right, bottom = state.frame.shape(thing.shape).bounds
        if role == Role.GOAL and (radius := min(right - left, bottom - top) / 2) > Goal.model_fields["radius"].default:
            values["radius"] = round(radius, DECIMALS)
        state.draft.tables[table] = entry = state.entry(thing, role, values | shared.values, its_keys)
        entry.sources, entry.extras = shared.sources | entry.sources, shared.extras | entry.extras
        for other in others:
            state.leave(other, f"a second {role.value}")
        if others:
            another = f"'#{others[0].id}'" if others[0].id in state.by_id else "X,Y"
            advice = f"`stealthlab import` takes another as --{role.value} {another}, and so does a recipe"
            cause = f"is the first of {len(found):,} {role.value}s, so it is taken; {advice}"
            state.warn(f"{thing.place}: {cause}", (each.shape for each in found))


def _area_keys(role: Role) -> keys.Keys:
    return keys.WALL if role in WALLS else keys.ZONE if role in ZONES else keys.DOOR if role == Role.DOOR else {}


def _add_areas(state: ImportState) -> None:
    found: list[tuple[Role, Entry, list[shapely.Polygon]]] = []
    groups: dict[tuple[Layer, Role, str], tuple[Entry, list[Patch]]] = {}  # of tiles that are alike in every key
    for layer, patch, role in state.patches:
        entry = state.fill(
            Entry(layer.place, dict(WALL_KEYS.get(role, {})), noun=NOUNS[role]), _area_keys(role), patch, layer
        )
        entry.values = {key: value for key, value in entry.values.items() if value is not False}
        groups.setdefault((layer, role, repr((entry.values, entry.extras))), (entry, []))[1].append(patch)
    for (layer, role, _), (entry, patches) in groups.items():
        with within(layer.place):
            polygons = merged_cells(layer, patches, state.frame, solid=role in WALLS)
            if len(polygons) > (most := limits.MOST_ZONES if role in ZONES else limits.MOST_WALLS):
                raise InputError(f"makes {len(polygons):,} separate shapes; the limit is {most:,}")
        found.append((role, entry, polygons))
        for patch in patches:
            state.report.take(f"{_noun(role, entry)}, in {counted(len(polygons), 'shape')}", layer, patch)
    crossed = []
    for thing in state.waiting(*AREAS):
        role = state.roles[thing] or Role.WALL
        is_solid = role in (*WALLS, Role.DOOR)
        polygons = outlines_of(thing, state.frame, is_solid)
        if not polygons and role == Role.DOOR:  # a point, which stands for its tile
            polygons = [state.frame.shape(thing.shape.buffer(state.drawing.tile / 2, cap_style="square"))]
        if not all(shapely.is_valid(polygons)):
            crossed.append(thing)
            polygons = [part for polygon in polygons for part in repaired(polygon, is_solid)]
        if polygons:
            entry = state.entry(thing, role, dict(WALL_KEYS.get(role, {})), _area_keys(role), state.layers[thing])
            state.take(thing, _noun(role, entry))
            found.append((role, entry, polygons))
    state.warn_of(crossed, "its outline crosses itself, so what it encloses is taken")
    _add_shapes(state, found)


def _noun(role: Role, entry: Entry) -> str:
    its_role = next((each for each, flags in WALL_KEYS.items() if flags.items() <= entry.values.items()), Role.WALL)
    return NOUNS[its_role if role in WALLS else role]


def _add_shapes(state: ImportState, found: list[tuple[Role, Entry, list[shapely.Polygon]]]) -> None:
    if floor := [polygon for role, _, polygons in found if role == Role.FLOOR for polygon in polygons]:
        found.append((Role.WALL, Entry("what is not floor", {}), outside(floor, state.size)))
    doors = []
    for role, entry, polygons in found:
        if entry.extras.get("open") is True and entry.thing:
            state.leave(entry.thing, "it stands open")
        for polygon in polygons if role != Role.FLOOR and entry.extras.get("open") is not True else ():
            values = ({"kind": ZONES[role]} if role in ZONES else {}) | shape_keys(polygon) | entry.values
            part = Entry(entry.place, values, dict(entry.sources), entry.noun, entry.thing, polygon, entry.extras)
            state.draft.add("zones" if role in ZONES else "doors" if role == Role.DOOR else "walls", part)
            doors += [part] * (role == Role.DOOR)
    unnamed = MapObject("", "", shapely.Point())
    for door, name in zip(doors, state.names_for([door.thing or unnamed for door in doors], "door"), strict=True):
        door.values = {"name": name} | door.values

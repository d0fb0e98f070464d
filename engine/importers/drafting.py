"""From a Drawing to a MapDraft: each thing that has a role becomes a table of the level."""

import math
from collections import Counter

import shapely

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.areas import merged_cells, outlines_of, shape_keys
from stealthlab.engine.importers.draft import DECIMALS, Entry, Frame, MapDraft
from stealthlab.engine.importers.drawing import Drawing, Layer, MapObject, Patch
from stealthlab.engine.importers.names import Role, flag, lookup, plain, usual_roles
from stealthlab.engine.importers.options import LEAST_SCALE, MOST_SCALE, ImportOptions
from stealthlab.engine.importers.patrols import Route, Routes, dangling, links_of, standing_place, steps_of
from stealthlab.engine.importers.properties import ENEMY, GRID, PLAYER, with_properties
from stealthlab.engine.importers.reading import counted, listed, within
from stealthlab.engine.importers.report import ImportReport, Row
from stealthlab.engine.importers.roles import AREAS, Roles, point_in
from stealthlab.engine.level import limits
from stealthlab.engine.level.model import Goal, Grid

AREA_NAMES = {Role.WALL: "walls", Role.GLASS: "see-through walls", Role.COVER: "cover"}
ENEMIES = (Role.GUARD, Role.CAMERA)
SCALE_PROPERTIES = ("metres_per_tile", "meters_per_tile")
LONGEST_NAME = 150  # characters, which leaves room for a number


class Drafter:
    def __init__(self, drawing: Drawing, options: ImportOptions, roles: Roles) -> None:
        self.drawing, self.options = drawing, options
        self.scale = options.scale or _stated_scale(drawing)
        self.frame = Frame(drawing.bounds[:2], self.scale / drawing.tile)
        self.report, self.notes, self.warnings = ImportReport(), list(drawing.notes), [w.text for w in drawing.warnings]
        title = lookup(drawing.properties, ("name", "title"))
        top = {"format": 1, "name": _name(str(title[1]) if title else drawing.title) or "Imported map"}
        self.draft = MapDraft([], Entry("the map", top | {"size": self.frame.point(drawing.bounds[2:])}))

        self.things: dict[MapObject, tuple[Layer, Role | None]] = {}  # that have yet to be taken or left
        patches: dict[tuple[Layer, Role], list[Patch]] = {}
        for layer, item, role, ignored in roles.assignments:
            if role == Role.WALL and (
                flag(item.properties, ["see_through"]) or flag(layer.properties, ["see_through"])
            ):
                role = Role.GLASS
            if ignored:
                self.report.leave("--ignore", layer, item)
            elif isinstance(item, MapObject):
                self.things[item] = layer, role
            elif role in AREAS:
                patches.setdefault((layer, role), []).append(item)
            elif role:
                self.things |= dict.fromkeys(_as_things(item, layer), (layer, role))
            else:
                self.report.leave(_why_left(item, None), layer, item)
        self.routes = Routes([thing for layer in drawing.layers for thing in layer.things], drawing.tile)

        self._check_links()
        self._add_grid()
        self._add_ends()
        self._add_guards()
        for (layer, role), its_patches in patches.items():
            self._add_cells(layer, role, its_patches)
        self._add_the_rest()

    def _with_role(self, *roles: Role) -> list[MapObject]:
        return [thing for thing, (_, role) in self.things.items() if role in roles]

    def _take(self, role: str, thing: MapObject) -> Layer:
        layer, _ = self.things.pop(thing)
        self.report.take(role, layer, thing)
        return layer

    def _check_links(self) -> None:
        """A broken link stops the import only on something that the level needs."""
        for thing, (_, role) in self.things.items():
            for name, link in links_of(thing):
                if not link.elsewhere and link.id not in self.routes.by_id:
                    if role:
                        raise InputError(f"{thing.place}: {dangling(name, link)}")
                    self.warnings.append(f"{thing.place}: {dangling(name, link)}")

    def _add_grid(self) -> None:
        grid = with_properties(Entry("the map", {}), GRID, self.drawing.properties)
        (width, height), cell = self.draft.top.values["size"], Grid().cell
        while math.ceil(width / cell) * math.ceil(height / cell) > limits.MOST_CELLS:
            cell *= 2
        if cell != Grid().cell and "cell" not in grid.values:
            grid.values["cell"] = cell
            self.notes.append(f"The level is large, so its grid has cells of {cell:g} m.")
        if grid.values:
            self.draft.tables["grid"] = grid

    def _add_ends(self) -> None:
        ends = ((Role.START, "player", "start", PLAYER), (Role.GOAL, "goal", "at", ("radius",)))
        for role, table, key, keys in ends:
            given, found = getattr(self.options, role.value), self._with_role(role)
            if point := point_in(given):
                self.draft.tables[table] = Entry(f"--{role.value}", {key: point})
                self.report.remark(True, Row(role.value, "", f"--{role.value} {given}"))
                continue
            if not found:
                raise InputError(f"--{role.value} {given}: selects nothing that is free to be the {role.value}")
            thing, *others = found
            entry = Entry(thing.place, {key: self.frame.point(thing.centre)})
            left, top, right, bottom = self.frame.shape(thing.shape).bounds
            if (
                role == Role.GOAL
                and (radius := min(right - left, bottom - top) / 2) > Goal.model_fields["radius"].default
            ):
                entry.values["radius"] = round(radius, DECIMALS)
            self._take(role.value, thing)
            self.draft.tables[table] = self._noting_properties(with_properties(entry, keys, thing.properties), thing)
            for other in others:
                self.report.leave(f"a second {role.value}", self.things.pop(other)[0], other)
            if others:
                advice = f"`stealthlab import` takes another as --{role.value} '#{others[0].id}'"
                self.warnings.append(
                    f"{thing.place}: is the first of {len(found):,} {role.value}s, so it is taken; {advice}"
                )

    def _add_guards(self) -> None:
        guards = self._with_role(*ENEMIES)
        if len(guards) > limits.MOST_ENEMIES + limits.MOST_PATROL_STEPS:  # some may yet prove to be waypoints
            raise InputError(f"has {len(guards):,} guards; the limit is {limits.MOST_ENEMIES:,}")
        routes = {guard: self.routes.stated(guard) for guard in guards}
        # In a layer of guards, a line or a waypoint that a guard follows is no guard itself.
        followed = {part for route in routes.values() if route for part in route.parts}
        routes = {
            guard: route
            for guard, route in routes.items()
            if guard not in followed or usual_roles(guard) & set(ENEMIES)
        }
        lines = [line for line in self._with_role(Role.PATROL) if len(line.corners) > 1 and line not in followed]
        for line in list(lines):
            owners = [self.routes.by_id.get(link.id) for _, link in links_of(line)]
            if owner := next((owner for owner in owners if owner in routes and not routes[owner]), None):
                routes[owner] = self.routes.along(line)
                lines.remove(line)

        names = Counter(_name(guard.name or guard.kind) or "guard" for guard in routes)
        taken = {name for name, count in names.items() if count == 1}
        for guard, route in routes.items():
            is_camera = self.things[guard][1] == Role.CAMERA
            name = _name(guard.name or guard.kind) or "guard"
            if names[name] > 1:
                name = next(new for n in range(1, len(routes) + 2) if (new := f"{name} {n}") not in taken)
                taken.add(name)
            route = route or (None if is_camera else self.routes.nearest(guard, lines))
            self._add_guard(guard, name, is_camera, route)
            for part in route.parts if route else ():
                # A pack on the way, or the pond that it walks round, keeps its own role.
                if part in self.things and part not in routes and self.things[part][1] not in (*AREAS, Role.PACK):
                    self._take("patrol", part)
        self.warnings += self.routes.warnings

    def _add_guard(self, guard: MapObject, name: str, is_camera: bool, route: Route | None) -> None:
        layer = self._take("camera" if is_camera else "guard", guard)
        at = self.frame.point(standing_place(guard))
        entry = Entry(guard.place, {"name": name, "at": at} | ({"alarm": True} if is_camera else {}))
        if guard.rotation and not guard.corners:
            entry.values["facing"] = guard.rotation % 360
        with_properties(entry, ENEMY, guard.properties, layer.properties)
        if route and (steps := steps_of(route, guard, entry.values.get("loop") is not False, self.frame)):
            x, y = next((step["to"] for step in steps if step.get("to", at) != at), at)
            entry.values.setdefault("facing", round(math.degrees(math.atan2(y - at[1], x - at[0])) % 360, 2))
            entry.values["patrol"] = steps
            entry.sources |= {"patrol": route.source} if route.source else {}
        self.draft.add("enemies", self._noting_properties(entry, guard))

    def _noting_properties(self, entry: Entry, thing: MapObject) -> Entry:
        label = entry.values.get("name") or thing.name or thing.kind
        used = [key if plain(key) == plain(name) else f"{name} as {key}" for key, name in entry.sources.items()]
        if used:
            self.report.remark(True, Row("properties", "", f"{label}: {listed(used)}"))
        spent = set(entry.sources.values())
        if "patrol" in entry.values:
            spent |= set(with_properties(Entry("", {}), ["wait"], thing.properties).sources.values())
        if unused := [name for name in thing.properties if name not in spent and plain(name) not in ("name", "type")]:
            self.report.remark(False, Row("unknown properties", "", f"{label}: {listed(unused)}"))
        return entry

    def _add_cells(self, layer: Layer, role: Role, patches: list[Patch]) -> None:
        with within(layer.place):
            polygons = merged_cells(layer, patches, self.frame, solid=role != Role.COVER)
            if len(polygons) > (most := limits.MOST_ZONES if role == Role.COVER else limits.MOST_WALLS):
                raise InputError(f"makes {len(polygons):,} separate shapes; the limit is {most:,}")
        self._add_areas(layer.place, role, polygons)
        for patch in patches:
            self.report.take(f"{AREA_NAMES[role]}, in {counted(len(polygons), 'shape')}", layer, patch)

    def _add_areas(self, place: str, role: Role, polygons: list[shapely.Polygon]) -> None:
        for polygon in polygons:
            if role == Role.COVER:
                self.draft.add("zones", Entry(place, {"kind": "cover"} | shape_keys(polygon)))
            else:
                self.draft.add(
                    "walls", Entry(place, shape_keys(polygon) | ({"see_through": True} if role == Role.GLASS else {}))
                )

    def _add_the_rest(self) -> None:
        for thing, (layer, role) in list(self.things.items()):
            if role == Role.PACK:
                entry = Entry(thing.place, {"at": self.frame.point(thing.centre)})
                with_properties(entry, ["heal"], thing.properties, self._take("health pack", thing).properties)
                self.draft.add("health_packs", self._noting_properties(entry, thing))
            elif role in AREAS and (polygons := outlines_of(thing, self.frame, solid=role != Role.COVER)):
                self._add_areas(thing.place, role, polygons)
                self._take(AREA_NAMES[role], thing)
            else:
                self.report.leave(_why_left(thing, role), layer, thing)
        for layer in self.drawing.layers:
            if layer.is_decoration and not layer.patches:
                self.report.remark(False, Row("only a picture", layer.path, ""))


def _why_left(item: MapObject | Patch, role: Role | None) -> str:
    if role:
        return "no area" if role in AREAS else "no guard follows it"
    return "not selected" if usual_roles(item) else "no known name"


def _stated_scale(drawing: Drawing) -> float:
    entry = with_properties(Entry("", {}), SCALE_PROPERTIES, drawing.properties)
    for key, scale in entry.values.items():
        if not (isinstance(scale, float) and LEAST_SCALE <= scale <= MOST_SCALE):
            demand = f"must be a number from {LEAST_SCALE} to {MOST_SCALE}, not {scale!r}"
            raise InputError(f"the map: property '{entry.sources[key]}': {demand}")
        return scale
    return 1.0


def _as_things(patch: Patch, layer: Layer) -> list[MapObject]:
    """Each cell of a value such as `start` or `guard` is a thing of its own."""
    if len(patch.cells) > limits.MOST_ENEMIES:
        cause = f"{len(patch.cells):,} cells of {patch.kind or patch.id} would each be an object"
        raise InputError(f"{layer.place}: {cause}; the limit is {limits.MOST_ENEMIES:,}")
    return [
        MapObject(
            patch.id,
            f"{layer.place}, cell ({column}, {row})",
            shapely.Point(
                (column + 0.5) * layer.grid[0] + layer.offset[0], (row + 0.5) * layer.grid[1] + layer.offset[1]
            ),
            kind=patch.kind,
            properties=patch.properties,
        )
        for column, row in patch.cells.tolist()
    ]


def _name(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:LONGEST_NAME]

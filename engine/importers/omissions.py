"""Warnings of what an import did not take, where that may change the answer."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.importers.drawing import EnumNumber, Layer, Link, MapObject, Patch, Spot, cell_boxes
from stealthlab.engine.importers.keys import EVERY_KEY, unit_of
from stealthlab.engine.importers.names import (
    ENEMIES,
    KIND_PROPERTIES,
    NOTHING,
    SOLID_FLAGS,
    Item,
    Role,
    flag,
    labels,
    layer_labels,
    plain,
    property_in,
    spellings,
    usual_role,
    words_of,
)
from stealthlab.engine.importers.patrols import dangling, is_line, links_of
from stealthlab.engine.importers.properties import Doubt, Owner
from stealthlab.engine.importers.reading import counted, listed
from stealthlab.engine.importers.recipe import ANGLES
from stealthlab.engine.importers.report import Row
from stealthlab.engine.importers.roles import FLOOR_NAMES, Roles
from stealthlab.engine.importers.state import ImportState

SOLID_WORDS = """wall collision collider collide solid block blocking obstacle barrier building house furniture
rock tree crate box table desk shelf shelves pillar column fence cliff water lava impassable"""
SCENERY_WORDS = "top deco decor decoration shadow roof floor background bg detail overlay trigger text message dialog"
PATROL_WORDS = {"patrol", "route", "path", "waypoint", "wp"}
LOOKS = "name id sprite image texture skin colour color tint animation anim sound music label text comment description "
LOOKS += "note notes z depth layer"  # properties that change no answer
MOST_NAMED = 6  # in one warning
MOST_MARKED = 2_000  # cells of one tile
UNKNOWN, UNFOLLOWED = "no known name", "no guard follows it"


def looks_solid(names: Iterable[str]) -> bool:
    words = words_of(" ".join(names))
    return bool(words & set(SOLID_WORDS.split()) and not words & set(SCENERY_WORDS.split()))


def shown(name: str, value: Any) -> str:
    """As a selector gives it, where one can."""
    if isinstance(value, Link | Spot | list | dict):
        return name
    return f"{name}={' '.join((str(value).lower() if isinstance(value, bool) else str(value)).split())[:24]}"


def few(names: Iterable[str]) -> str:
    """The commonest, each with its count."""
    each = [name + f" ({count:,})" * (count > 1) for name, count in Counter(names).most_common()]
    return ", ".join(each[:MOST_NAMED]) + f" and {len(each) - MOST_NAMED:,} more" * (len(each) > MOST_NAMED)


def shapes_of(layer: Layer, items: Iterable[Item]) -> list[BaseGeometry]:
    items = list(items)
    cells = [item.cells for item in items if isinstance(item, Patch)]
    tiles = [shapely.union_all(cell_boxes(layer, np.concatenate(cells)[:MOST_MARKED]))] if cells else []
    return tiles + [item.shape for item in items if isinstance(item, MapObject)]


class Omissions:
    def __init__(self, state: ImportState, roles: Roles) -> None:
        self.state, self.roles = state, roles
        selectors = [selector for each in roles.selectors.values() for selector in each]
        quiet = (*LOOKS.split(), *state.options.ignore_properties, *map(property_in, selectors))
        self.quiet = set(map(plain, quiet))
        self.left: dict[Layer, list[Item]] = {}  # for no stated reason, and not yet warned of
        for item, (taken, reason, layer) in state.report.ends.items():
            if not taken and reason in (UNKNOWN, UNFOLLOWED, "not selected"):
                self.left.setdefault(layer, []).append(item)
        self._patch_roles = {id(patch): role for _, patch, role in state.patches}
        self.unused: dict[str, Any] = {}  # properties of what was taken, each with one of its values

    def warn(self) -> None:
        self._loose_patrols()
        if NOTHING not in self.roles.selectors.get(Role.WALL, ()):
            self._solid_things()
            self._unnamed_values()
        self._unused_properties()
        self._tile_properties()
        self._doubts()
        self._unknown_objects()

    def _forget(self, layer: Layer, items: Iterable[Item]) -> None:
        gone = set(items)
        self.left[layer] = [item for item in self.left[layer] if item not in gone]

    def _loose_patrols(self) -> None:
        loose: list[MapObject] = []
        has_guards = bool(self.state.draft.lists.get("enemies"))
        for layer, items in self.left.items():
            found = [
                thing
                for thing in items
                if isinstance(thing, MapObject)
                and (
                    self.state.roles.get(thing) == Role.PATROL
                    or words_of(" ".join((*labels(thing), layer.name))) & PATROL_WORDS
                    or (has_guards and is_line(thing) and not (thing.closed or thing.kind or looks_solid([layer.name])))
                )
            ]
            loose += found
            self._forget(layer, found)
        advice = "a recipe's `patrols` and [patrolling] tie such things to guards"
        self.state.warn_of(loose, f"looks like part of a patrol, but no guard follows it; {advice}")

    def _solid_things(self) -> None:
        walls = shapely.STRtree([wall.area for wall in self.state.draft.lists.get("walls", ())])
        for layer, items in self.left.items():
            whole = (looks_solid(layer_labels(layer)) or self._may_be_the_walls(layer)) and not layer.holds_values
            # A value that shares a layer with the walls, when nobody has said which are the walls.
            has_walls = layer.holds_values and Role.WALL not in self.roles.selectors and looks_solid(layer.value_names)
            found = [
                item
                for item in items
                if flag(item.properties, SOLID_FLAGS) is not False
                and plain(item.kind) not in FLOOR_NAMES
                and (isinstance(item, Patch) or item.shape.area or is_line(item))
                and (whole or has_walls or looks_solid(labels(item)) or item.collision is not None)
                and not self._is_covered(layer, item, walls)
            ]
            if found:
                names = Counter(next(iter(labels(item)), item.id if layer.holds_values else "") for item in found)
                selector = layer.path if whole or "" in names else f"{layer.path}:{next(iter(names))}"
                what = "looks" if whole or "" in names else f"has {few(names)}, which may be"
                advice = f'a recipe can say walls = ["usual", "{selector}"], or ignore = ["{selector}"]'
                self.state.warn(f"{layer.place}: {what} solid, but was left; {advice}", shapes_of(layer, found))
                self._forget(layer, found)

    def _may_be_the_walls(self, layer: Layer) -> bool:
        """Tiles that are drawn over others, in a map where no tiles are walls, unless their name says otherwise."""
        tiled = [each for each in self.state.drawing.layers if each.patches]
        is_scenery = words_of(" ".join(layer_labels(layer))) & {*SCENERY_WORDS.split(), "ground"}
        return layer in tiled[1:] and not is_scenery and Role.WALL not in self._patch_roles.values()

    def _is_covered(self, layer: Layer, item: Item, walls: shapely.STRtree) -> bool:
        """Whether it is only the picture of walls that another layer gives, or water under the ground."""
        if isinstance(item, MapObject):
            centres: Any = np.array([item.shape.representative_point()])
        else:
            cells = item.cells[:: len(item.cells) // MOST_MARKED + 1]
            for over in self.state.drawing.layers[self.state.drawing.layers.index(layer) + 1 :]:
                if plain(layer.name) == "water" and over.patches:
                    hidden = np.concatenate([patch.cells for patch in over.patches])
                    cells = cells[~np.isin(cells @ [1, 1j], hidden @ [1, 1j])]
            centres = shapely.points((cells + 0.5) * layer.grid + layer.offset)
        inside = walls.query(self.state.frame.shape(centres), "intersects")[0]
        return len(np.unique(inside)) >= 0.9 * len(centres)

    def _unnamed_values(self) -> None:
        for layer in self.state.drawing.layers:
            patches = [patch for its, patch, role in self.state.patches if its is layer and role == Role.WALL]
            guessed = [patch for patch in patches if Role.WALL not in map(usual_role, labels(patch))]
            if layer.value_names and len(guessed) > 1 and Role.WALL not in self.roles.selectors:
                values = listed([f"{patch.id} {patch.kind}".strip() for patch in guessed])
                advice = f"a recipe's `walls` can choose among them, as in '{layer.path}:{guessed[0].id}'"
                self.state.warn(f"{layer.place}: the values {values} are all taken as walls; {advice}")

    def _telling(self, owner: Owner) -> dict[str, Any]:
        """Its unused properties, less those that gave it its role, and those that say only how it looks."""
        is_enemy = isinstance(owner, MapObject) and self.state.roles.get(owner) in ENEMIES
        return {
            name: value
            for name, value in self.state.converter.unspent(owner).items()
            if not (self.quiet.intersection(spellings(name)) or plain(name.partition(".")[0]) in self.quiet)
            and spellings(name)[-1] not in SOLID_FLAGS
            and not (plain(name) in KIND_PROPERTIES and (not is_enemy or usual_role(str(value))))
            and not (str(value).lower() == "true" and self._gave_role(owner, name))
        }

    def _gave_role(self, owner: Owner, name: str) -> bool:
        role = self.state.roles.get(owner) if isinstance(owner, MapObject) else self._patch_roles.get(id(owner))
        return role is not None and usual_role(name) == role

    def _unused_properties(self) -> None:
        state, by_noun = self.state, dict[str, dict[Owner, dict[str, Any]]]()
        broken: dict[MapObject, str] = {}
        for item, (taken, outcome, layer) in state.report.ends.items():
            if taken and isinstance(item, MapObject):
                for owner in (item, layer) if state.roles.get(item) in ENEMIES else (item,):
                    if unused := self._telling(owner):
                        by_noun.setdefault(outcome.partition(",")[0], {})[owner] = unused
            for name, link in links_of(item) if isinstance(item, MapObject) and outcome != "ignored" else ():
                if isinstance(item, MapObject) and not link.elsewhere and link.id not in state.by_id:
                    broken.setdefault(item, dangling(name, link))
        state.warn_of(list(broken), next(iter(broken.values()), ""))
        for noun, owners in by_noun.items():
            values = {name: value for unused in reversed(owners.values()) for name, value in unused.items()}
            each = [(name, shown(name, value)) for unused in owners.values() for name, value in unused.items()]
            varies = {name for name, text in each if text != shown(name, values[name])}
            counts = Counter(shown(name, values[name]) + "…" * (name in varies) for name, _ in each)
            shapes = [owner.shape for owner in owners if isinstance(owner, MapObject)]
            advice = "a recipe's [properties] can map them, and `ignore_properties` quiets them"
            state.warn(f"unused properties of the {noun}{'s' * (len(owners) > 1)}: {few(counts)}; {advice}", shapes)
            state.report.remark(False, Row("unused properties", "", f"{noun}: {listed(list(values))}"))
            self.unused |= values
            for name, value in values.items():
                if isinstance(value, EnumNumber):
                    state.warn(
                        f"property '{name}': is number {value.number} of the enum {value.enum}, whose names are in a "
                        "Tiled project that was not found, so it is not guessed at; put the project beside the map, "
                        "or give `values` in a recipe",
                        (
                            owner.shape
                            for owner, unused in owners.items()
                            if name in unused and isinstance(owner, MapObject)
                        ),
                    )

    def _tile_properties(self) -> None:
        by_layer: dict[Layer, dict[Patch, list[str]]] = {}
        for item, (_, outcome, layer) in self.state.report.ends.items():
            if isinstance(item, Patch) and outcome != "ignored" and not layer.scrolls:
                unused = self._telling(item).items()
                if names := [shown(name, value) for name, value in unused if str(value).lower() not in ("false", "0")]:
                    by_layer.setdefault(layer, {})[item] = names
        for layer, patches in by_layer.items():
            counts = sum((Counter(dict.fromkeys(names, len(p.cells))) for p, names in patches.items()), Counter[str]())
            advice = f"a recipe can give a role to '{counts.most_common()[0][0]}', and `ignore_properties` quiets them"
            cause = f"has tiles with properties that nothing took: {few(counts)}; {advice}"
            self.state.warn(f"{layer.place}: {cause}", shapes_of(layer, patches))

    def _doubts(self) -> None:
        groups: dict[tuple[str, str], list[Doubt]] = {}
        for doubt in self.state.converter.doubts:
            groups.setdefault((doubt.key.replace("face", "facing"), doubt.name), []).append(doubt)
        for (key, name), doubts in groups.items():
            taken = (
                "degrees clockwise from the right" if key in ANGLES else unit_of(EVERY_KEY[key]).replace("°", "degrees")
            )
            advice = "a recipe's [properties] can confirm that, or give the game's " + (
                "zero and sense of turning" if key in ANGLES else "unit"
            )
            shapes = [doubt.owner.shape for doubt in doubts if isinstance(doubt.owner, MapObject)]
            self.state.warn(f"{shown(name, doubts[0].value)} is taken as `{key}`, in {taken}; {advice}", shapes)

    def _unknown_objects(self) -> None:
        things: Sequence[MapObject] = [
            thing
            for layer, items in self.left.items()
            for thing in items
            if isinstance(thing, MapObject) and labels(thing) and not (thing.is_text or layer.scrolls)
            if self.state.report.ends[thing][1] == UNKNOWN
        ]
        if things:
            names = few(labels(thing)[0] for thing in things)
            cause = f"{counted(len(things), 'object has', 'objects have')} no role: {names}"
            self.state.warn(f"{cause}; a recipe can give each one, or `ignore` it", (thing.shape for thing in things))

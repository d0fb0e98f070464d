"""What each object, tile and value of a map is for.

What an item is called counts before what its layer is called, and at each of those two steps an option counts
before a usual name.
"""

import re
from collections import Counter
from typing import NamedTuple

from stealthlab.engine.importers.drawing import Drawing, Layer, MapObject, Patch, Place
from stealthlab.engine.importers.names import (
    SOLID_FLAGS,
    VAGUE_NAMES,
    Role,
    flag,
    labels,
    layer_labels,
    plain,
    selects_item,
    selects_layer,
    usual_role,
    usual_roles,
)
from stealthlab.engine.importers.options import ImportOptions
from stealthlab.engine.importers.reading import counted, listed

AREAS = (Role.WALL, Role.GLASS, Role.COVER)
NOTHING = "none"  # the selector that turns a role off
_NUMBER = r"\s*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))\s*"


class Assignment(NamedTuple):
    layer: Layer
    item: MapObject | Patch
    role: Role | None
    ignored: bool = False


def point_in(text: str | None) -> Place | None:
    found = re.fullmatch(rf"[(\[]?{_NUMBER},{_NUMBER}[)\]]?", text or "")
    return (float(found[1]), float(found[2])) if found else None


class Roles:
    def __init__(self, drawing: Drawing, options: ImportOptions) -> None:
        self.drawing, self.ignore = drawing, options.ignore
        self.selectors: dict[Role, tuple[str, ...]] = {}
        for role in Role:
            if given := getattr(options, role.value):
                self.selectors[role] = given if isinstance(given, tuple) else (NOTHING if point_in(given) else given,)
        self.assignments = [assignment for layer in drawing.layers for assignment in self._assign(layer)]

    def faults(self) -> list[str]:
        """What only an option can settle."""
        options = {role.value: selectors for role, selectors in self.selectors.items()} | {"ignore": self.ignore}
        faults = [
            f"--{option} {selector}: nothing in the map goes by that"
            for option, selectors in options.items()
            for selector in selectors
            if selector != NOTHING and not self._is_found(selector)
        ]
        found = {assignment.role for assignment in self.assignments}
        has_walls = found & {Role.WALL, Role.GLASS} or Role.WALL in map(self._layer_role, self.drawing.layers)
        if not has_walls and Role.WALL not in self.selectors:
            advice = "`stealthlab import` takes --walls NAME, for a layer, class or value, or --walls none"
            faults.append(f"has no wall layer: name one Walls; or {advice}")
        for role in (Role.START, Role.GOAL):
            selector = self.selectors.get(role, (None,))[0]
            if role not in found and selector is None:
                advice = f"`stealthlab import` takes --{role.value} X,Y in metres, or --{role.value} NAME"
                faults.append(f"has no {role.value}: name an object {role.value.title()}; or {advice}")
        return faults

    def contents(self) -> str:
        """The layers and what is in them, for a person who must choose among them."""
        lines = []
        for layer in self.drawing.layers:
            names: Counter[str] = Counter()
            for patch in layer.patches:
                names[f"{patch.id} {patch.kind}".strip() if layer.holds_values else patch.kind] += len(patch.cells)
            names.update(thing.kind or thing.name for thing in layer.things)
            cells = sum(len(patch.cells) for patch in layer.patches)
            amount = counted(cells, "cell") if cells else counted(len(layer.things), "object")
            within = listed([f"{name} ({count:,})" for name, count in names.most_common() if name])
            lines.append(
                f"  '{layer.path}': {amount if cells or layer.things else 'nothing to take'}"
                + f": {within}" * bool(within)
            )
        return "The layers are:\n" + "\n".join(lines) if lines else "It has no layers."

    def _is_found(self, selector: str) -> bool:
        return any(selects_layer(selector, layer) for layer in self.drawing.layers) or any(
            selects_item(selector, assignment.item, assignment.layer) for assignment in self.assignments
        )

    def _assign(self, layer: Layer) -> list[Assignment]:
        shared = self._layer_role(layer)
        named = layer.holds_values and any(usual_role(patch.kind) == Role.WALL for patch in layer.patches)
        if named and shared == Role.WALL and Role.WALL not in self.selectors:
            shared = None  # one value is the walls, so the others are ladders, doors or floors
        all_ignored = any(selects_layer(selector, layer) for selector in self.ignore)
        items: list[MapObject | Patch] = [*layer.patches, *layer.things]
        return [
            Assignment(layer, item, None, ignored=True)
            if all_ignored or any(selects_item(selector, item, layer) for selector in self.ignore)
            else Assignment(layer, item, self._role(item, layer, shared))
            for item in items
        ]

    def _usual(self, names: list[str]) -> Role | None:
        names = sorted(names, key=lambda name: plain(name) in VAGUE_NAMES)
        return next((role for role in map(usual_role, names) if role and role not in self.selectors), None)

    def _layer_role(self, layer: Layer) -> Role | None:
        for chosen, selectors in self.selectors.items():
            if any(selects_layer(selector, layer) for selector in selectors):
                return chosen
        if layer.is_decoration:
            return None
        solid = flag(layer.properties, SOLID_FLAGS) and Role.WALL not in self.selectors
        # A layer of water usually lies under the whole of the ground.
        role = self._usual([label for label in layer_labels(layer) if plain(label) != "water"])
        if layer.patches and role not in AREAS:  # tiles called Path or Objectives are scenery
            role = None
        return role or (Role.WALL if solid else None)

    def _role(self, item: MapObject | Patch, layer: Layer, shared: Role | None) -> Role | None:
        for role, selectors in self.selectors.items():
            if any(selects_item(selector, item, layer) for selector in selectors):
                return role
        if isinstance(item, MapObject) and item.is_text:
            return None
        own = self._usual(labels(item))
        if own and not (own == Role.PATROL and isinstance(item, Patch)):
            return own
        if (displaced := usual_roles(item) & self.selectors.keys() - set(AREAS)) and shared not in displaced:
            return None  # a start that an option replaces must not turn into whatever its layer holds
        solid = flag(item.properties, SOLID_FLAGS)
        if shared:
            return None if shared == Role.WALL and solid is False else shared
        # A coin or a door has a collision shape too, but it also has a class.
        has_shape = item.collision is not None and not (isinstance(item, MapObject) and item.kind)
        return Role.WALL if Role.WALL not in self.selectors and (has_shape if solid is None else solid) else None

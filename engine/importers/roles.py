"""What each object, tile and value of a map is for.

What an item is called counts before what its layer is called, and at each of those two steps a selector counts
before a usual name.
"""

from collections.abc import Collection
from typing import NamedTuple

from stealthlab.engine.importers.drawing import Drawing, Layer, MapObject, Patch
from stealthlab.engine.importers.names import (
    AREAS,
    ENDS,
    ENEMIES,
    ITEMS,
    NOTHING,
    SOLID_FLAGS,
    USUAL,
    WALLS,
    Item,
    Role,
    flag,
    is_vague,
    labels,
    layer_labels,
    plain,
    selects_item,
    selects_layer,
    true_flags,
    usual_role,
    usual_roles,
    words_of,
)
from stealthlab.engine.importers.options import ImportOptions, point_in

FLOOR_NAMES = ("floor", "walkable", "empty")  # of values, which are no walls whatever their layer is called
VIEW_WORDS = {"bound", "boundary", "limit", "viewport", "follow", "focus"}
LARGEST_CAMERA = 3  # tiles a side


class Assignment(NamedTuple):
    layer: Layer
    item: Item
    role: Role | None
    ignored: bool = False


class Roles:
    def __init__(self, drawing: Drawing, options: ImportOptions, given: Collection[str] = ()) -> None:
        """`given` are the keys that are options for this map alone. The rest are from a recipe for many."""
        self.drawing, self.ignore = drawing, options.ignore
        self.types = {plain(name): keys for name, keys in options.types.items()}
        self.selectors: dict[Role, tuple[str, ...]] = {}
        for role in Role:
            if not (chosen := getattr(options, role.value)) or chosen == USUAL:
                continue
            if role not in ENDS:
                self.selectors[role] = chosen
            elif point_in(chosen):
                self.selectors[role] = (NOTHING,)
            elif role.value in given or self.is_found(chosen):
                self.selectors[role] = (chosen,)
        self.replaced = {role for role, selectors in self.selectors.items() if USUAL not in selectors}
        self.assignments = [assignment for layer in drawing.layers for assignment in self._assign(layer)]

    def is_found(self, selector: str) -> bool:
        return any(
            selects_layer(selector, layer) or any(selects_item(selector, item, layer) for item in layer.items)
            for layer in self.drawing.layers
        )

    def unmatched(self) -> list[tuple[str, str]]:
        """Each selector that nothing goes by, after its key."""
        keys = {role.value: selectors for role, selectors in self.selectors.items()} | {"ignore": self.ignore}
        return [
            (key, selector)
            for key, selectors in keys.items()
            for selector in selectors
            if selector not in (NOTHING, USUAL) and not self.is_found(selector)
        ]

    def lacking(self) -> list[Role]:
        """Of the three that a level needs."""
        found = {assignment.role for assignment in self.assignments}
        has_walls = (
            found & {*WALLS, Role.FLOOR}
            or Role.WALL in map(self.layer_role, self.drawing.layers)
            or any(each == NOTHING or self.is_found(each) for each in self.selectors.get(Role.WALL, ()))
            or any(self._names_walls(layer) for layer in self.drawing.layers)
        )
        ends = [role for role in ENDS if role not in found and role not in self.selectors]
        return ends if has_walls else [Role.WALL, *ends]

    def _names_walls(self, layer: Layer) -> bool:
        """By its definition, so that a value means the same in every level."""
        names = (*layer.value_names, *(patch.kind for patch in layer.patches))
        return layer.holds_values and Role.WALL not in self.replaced and Role.WALL in map(usual_role, names)

    def _assign(self, layer: Layer) -> list[Assignment]:
        shared, chosen = self.layer_role(layer), self._chosen_role(layer)
        if shared == Role.WALL and not chosen and self._names_walls(layer):
            shared = None  # one value is the walls, so the others are ladders, doors or floors
        all_ignored = any(selects_layer(selector, layer) for selector in self.ignore)
        return [
            Assignment(layer, item, None, ignored=True)
            if (all_ignored or any(selects_item(selector, item, layer) for selector in self.ignore))
            and not (self.drawing.scene and isinstance(item, MapObject) and item.role != NOTHING)
            else Assignment(layer, item, self._role(item, layer, shared, bool(chosen)))
            for item in layer.items
        ]

    def _usual(self, names: list[str]) -> Role | None:
        roles = map(usual_role, sorted(names, key=is_vague))
        return next((role for role in roles if role and role not in self.replaced), None)

    def _chosen_role(self, layer: Layer) -> Role | None:
        found = (role for role, selectors in self.selectors.items() if any(selects_layer(s, layer) for s in selectors))
        return next(found, None)

    def layer_role(self, layer: Layer) -> Role | None:
        if chosen := self._chosen_role(layer):
            return chosen
        if layer.is_decoration or layer.scrolls:
            return None
        solid = flag(layer.properties, SOLID_FLAGS) and Role.WALL not in self.replaced
        # A layer of water usually lies under the whole of the ground.
        names = [label for label in layer_labels(layer) if plain(label) != "water"]
        role = next(filter(None, (self._usual([name]) for name in names)), None)
        if layer.patches and role not in AREAS:  # tiles called Path or Objectives are scenery
            role = None
        return role or (Role.WALL if solid else None)

    def _role(self, item: Item, layer: Layer, shared: Role | None, is_chosen: bool) -> Role | None:
        if isinstance(item, MapObject) and item.role:
            return None if item.role == NOTHING else Role(item.role)
        for role, selectors in self.selectors.items():
            if any(selects_item(selector, item, layer) for selector in selectors):
                return role
        if (isinstance(item, MapObject) and item.is_text) or (layer.scrolls and not is_chosen):
            return None
        found = self._by_name(item, shared) or self._by_layer(item, layer, shared)
        return None if found == Role.CAMERA and not is_chosen and self.is_view(item) else found

    def _by_name(self, item: Item, shared: Role | None) -> Role | None:
        names = labels(item)
        own = self._usual(names)
        if (
            not own
            and (keys := next((self.types[plain(n)] for n in names if plain(n) in self.types), None)) is not None
        ):
            return shared if shared in ENEMIES else Role.CAMERA if keys.get("alarm") else Role.GUARD
        if isinstance(item, Patch) and own in (Role.PATROL, Role.PASSAGE):  # a tile cannot say where it leads
            return None
        gives_way = shared in (Role.GOAL, Role.PACK, Role.LOOT_SPOT, Role.PASSAGE, *ITEMS) and own != Role.START
        return None if gives_way and not self._usual([name for name in names if not is_vague(name)]) else own

    def _by_layer(self, item: Item, layer: Layer, shared: Role | None) -> Role | None:
        if (displaced := usual_roles(item) & self.replaced - set(AREAS)) and shared not in displaced:
            return None  # a start that an option replaces must not turn into whatever its layer holds
        solid = flag(item.properties, SOLID_FLAGS)
        if shared:
            is_floor = solid is False or (layer.holds_values and plain(item.kind) in FLOOR_NAMES)
            return None if shared == Role.WALL and is_floor else shared
        marked = self._usual([name for name in true_flags(item) if usual_role(name) not in (Role.WALL, Role.PATROL)])
        if marked and not (marked in WALLS and solid is False):
            return marked
        # A coin has a collision shape too, but it also has a class.
        has_shape = item.collision is not None and not (isinstance(item, MapObject) and item.kind)
        return Role.WALL if Role.WALL not in self.replaced and (has_shape if solid is None else solid) else None

    def is_view(self, item: Item) -> bool:
        """Whether a "camera" is the one that shows the game."""
        if not isinstance(item, MapObject) or item.corners:
            return False
        left, top, right, bottom = item.shape.bounds
        is_large = min(right - left, bottom - top) > LARGEST_CAMERA * self.drawing.tile
        return is_large or bool(words_of(f"{item.name} {item.kind}") & VIEW_WORDS)

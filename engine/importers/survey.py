"""A map as it was read, with its recipe and its roles: what a person sees when choosing among them."""

import difflib
from collections import Counter
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.draft import Frame
from stealthlab.engine.importers.drawing import Drawing, Layer, MapObject, Patch, Place
from stealthlab.engine.importers.names import (
    USUAL,
    Item,
    Role,
    is_set,
    is_vague,
    layer_labels,
    plain,
    stated_kinds,
    words_of,
)
from stealthlab.engine.importers.omissions import few, looks_solid, shown
from stealthlab.engine.importers.options import ImportOptions, point_in
from stealthlab.engine.importers.patrols import numbered
from stealthlab.engine.importers.reading import counted, listed
from stealthlab.engine.importers.recipe import MapRecipe, recipe_places
from stealthlab.engine.importers.roles import Assignment, Roles
from stealthlab.engine.importers.state import ImportState, frame_of

END_WORDS = {
    Role.START: {"start", "player", "spawn", "hero", "entry", "entrance", "begin", "thief", "spy", "agent"},
    Role.GOAL: {"goal", "exit", "finish", "end", "target", "escape", "win", "stair", "extraction", "objective"},
}


@dataclass(eq=False)
class Group:
    """A layer, or the items of one that a selector picks out."""

    selector: str
    label: str
    layer: Layer
    members: list[Assignment] = field(default_factory=list)
    is_named: bool = True  # or known only by its number
    parts: list["Group"] = field(default_factory=list)

    @cached_property
    def count(self) -> int:
        return sum(len(each.item.cells) if isinstance(each.item, Patch) else 1 for each in self.members)

    @property
    def amount(self) -> str:
        return counted(self.count, "cell" if self.layer.patches else "object")

    @property
    def is_mesh(self) -> bool:
        return all(isinstance(each.item, MapObject) and each.item.is_mesh for each in self.members)

    @cached_property
    def roles(self) -> set[Role | str | None]:
        return {"ignore" if each.ignored else each.role for each in self.members}


@dataclass(frozen=True)
class MapSurvey:
    path: Path
    target: str  # by which it is opened again
    files: tuple[Path, ...]  # all that were read, the map first
    drawing: Drawing
    recipe: MapRecipe
    given: ImportOptions  # on the command line
    options: ImportOptions  # with the recipe's
    roles: Roles

    @property
    def where(self) -> str:
        return f"{self.path}: {self.drawing.part}" if self.drawing.part else str(self.path)

    @property
    def given_keys(self) -> set[str]:
        return set(self.given.model_dump(exclude_defaults=True))

    @property
    def watched(self) -> tuple[Path, ...]:
        """The files that were read, and those at which a recipe may appear."""
        places = recipe_places(self.path)
        return (*(path for path in self.files if path not in places), *places)

    @property
    def frame(self) -> Frame:
        """A map whose own scale is wrong can still be looked at."""
        try:
            return frame_of(self.drawing, self.options)
        except InputError:
            return frame_of(self.drawing, self.options.model_copy(update={"scale": 1.0}))

    def placed(self, end: Role) -> Place | None:
        """Where the start or the goal is, in metres, if it is given as a point."""
        if self.drawing.scene:  # its reader has laid the point on a storey
            laid = (thing for thing in self.drawing.layers[0].things if thing.id == end.value)
            return next((self.frame.point(thing.centre) for thing in laid), None)
        return (point[0], point[1]) if (point := point_in(getattr(self.options, end.value))) else None

    def as_taken(self, state: ImportState) -> "MapSurvey":
        """With the roles that only making the level settles, such as those of a guard's stops and of a door's key."""
        stops = {item: Role.PATROL for item, (_, outcome, _) in state.report.ends.items() if outcome == "patrol"}
        taken, roles = dict[Item, Role | None](state.roles.items()) | stops, copy(self.roles)
        roles.assignments = [each._replace(role=taken.get(each.item, each.role)) for each in roles.assignments]
        return replace(self, roles=roles)

    def with_recipe(self, recipe: MapRecipe) -> "MapSurvey":
        """For changing it further. The roles stay as they were."""
        return replace(self, recipe=recipe, options=recipe.options(self.path, self.given, self.drawing.level))

    @cached_property
    def groups(self) -> list[Group]:
        """One for each layer."""
        groups = {
            layer: Group(layer.path or "*", layer.path, layer) for layer in self.drawing.layers if not layer.is_derived
        }
        parts: dict[tuple[Layer, str], Group] = {}
        for assignment in (each for each in self.roles.assignments if not each.layer.is_derived):
            layer, (selector, label, is_named) = assignment.layer, _selector_for(assignment.item, assignment.layer)
            if (layer, selector) not in parts:
                parts[layer, selector] = Group(selector, label, layer, is_named=is_named)
                groups[layer].parts.append(parts[layer, selector])
            for group in (groups[layer], parts[layer, selector]):
                group.members.append(assignment)
        for group in groups.values():
            group.parts.sort(key=lambda part: (not part.is_named, -part.count))
        return list(groups.values())

    def likely(self, role: Role) -> list[Group]:
        """What has no role, and is named as if it had this one."""

        def fits(group: Group) -> bool:
            if role == Role.WALL:
                return looks_solid([group.label])
            return group.count == 1 and bool(words_of(group.label) & END_WORDS[role])

        free = (each for group in self.groups for each in (group, *group.parts) if each.roles == {None})
        return [group for group in free if not group.layer.scrolls and fits(group)]

    def guesses(self) -> dict[str, str | tuple[str, ...]]:
        """Selectors for the roles that it lacks, where a name suggests any."""
        likely = {role: tuple(group.selector for group in self.likely(role)) for role in self.roles.lacking()}
        return {role.value: each if role == Role.WALL else each[0] for role, each in likely.items() if each}

    def with_guesses(self) -> "MapSurvey":
        options = self.options.model_copy(update=self.guesses())
        return replace(self, options=options, roles=Roles(self.drawing, options, self.given_keys))

    def mistyped(self) -> list[str]:
        return [
            f"--{key.replace('_', '-')} {selector}: nothing in the map goes by that{self._nearest(selector, 0.6)}"
            for key, selector in self.roles.unmatched()
            if key in self.given_keys
        ]

    def faults(self) -> list[str]:
        """What only a person can settle."""
        faults = self.mistyped()
        for role in self.roles.lacking():
            likely = [f"--{role.value} '{group.selector}'" for group in self.likely(role)]
            if role != Role.WALL:
                place = f"{self.options.scene.level_axes} as in the scene" if self.drawing.scene else "X,Y in metres"
                options = f"{likely[0] if likely else f'--{role.value} NAME'}, or --{role.value} {place}"
                faults.append(
                    f"has no {role.value}: name an object {role.value.title()}; or `stealthlab import` takes {options}"
                )
            elif "walls" not in self.given_keys:
                options = " ".join(likely[:4]) or "--walls NAME, for a layer, class or value, or --floor NAME"
                faults.append(
                    f"has no wall layer: name one Walls; or `stealthlab import` takes {options}, or --walls none"
                )
        return faults

    def slips(self) -> list[str]:
        """A recipe serves many maps, so a selector that matches nothing here is suspect only if it nearly does."""
        unmatched = [(key, each) for key, each in self.roles.unmatched() if key not in self.given_keys]
        unmatched += [
            (role.value, chosen)
            for role in END_WORDS
            if (chosen := getattr(self.options, role.value)) not in (None, USUAL) and role not in self.roles.selectors
        ]
        slips = [
            f"{self.recipe.path.name}: {key}: nothing in this map goes by '{selector}'{nearest}"
            for key, selector in unmatched
            if (nearest := self._nearest(selector, 0.8))
        ]
        return slips + [f'{self.recipe.path.name}: [maps."{key}"] names no file' for key in self.recipe.lost_maps()]

    def _nearest(self, selector: str, likeness: float) -> str:
        free = (each for group in self.groups for each in (group, *group.parts) if each.is_named and None in each.roles)
        names = {plain(name): name for group in free for name in (group.label, *layer_labels(group.layer))}
        found = difflib.get_close_matches(plain(selector), names, 1, likeness)
        is_sibling = found and found[0].rstrip("0123456789") == plain(selector).rstrip("0123456789")
        return f"; did you mean '{names[found[0]]}'?" if found and not is_sibling else ""

    def contents(self) -> str:
        """The layers and what is in them, with the values of their properties."""
        lines = []
        for group in self.groups:
            named = [part for part in group.parts if part.is_named]
            within = listed([f"{part.label} ({part.count:,})" for part in named])
            if not named and group.layer.patches:
                within = few(Counter({part.label: part.count for part in group.parts}))
            amount = group.amount if group.members else "nothing to take"
            lines.append(f"  '{group.label}': {amount}" + f": {within}" * bool(within))
            values: Counter[str] = Counter()
            for item in group.layer.items:
                count = len(item.cells) if isinstance(item, Patch) else 1
                values.update({shown(*each): count for each in item.properties.items() if is_set(each[1])})
            if others := [f"{each} ({count:,})" for each, count in values.most_common() if f"{each} (" not in within]:
                lines.append(f"    with the properties {listed(others)}")
        noun = "named nodes" if self.drawing.scene else "layers"
        return f"The {noun} are:\n" + "\n".join(lines) if lines else f"It has no {noun}."


def _selector_for(item: Item, layer: Layer) -> tuple[str, str, bool]:
    """The selector, a label, and whether it is by name. One by name serves the game's other maps too."""
    stated = stated_kinds(item) if not item.kind or is_vague(item.kind) else []
    if name := next(iter(stated), item.kind):
        return name, f"{item.id} {name}" if layer.holds_values else name, True
    if isinstance(item, MapObject):
        if numbered(item.name) and (stem := item.name.rstrip("0123456789")) not in ("", item.name):
            return f"{layer.path}:{stem}*", f"{stem}*", True
        return (item.name, item.name, True) if item.name else (f"#{item.id}", f"object {item.id}", False)
    telling = [shown(*each) for each in item.properties.items() if is_set(each[1]) and str(each[1]).lower() != "false"]
    if name := next((each for each in (*item.tags, *telling) if not layer.holds_values and len(each) < 24), ""):
        return name, name, True
    return f"{layer.path}:{item.id}", f"{'value' if layer.holds_values else 'tile'} {item.id}", layer.holds_values

"""The mode that shows a map as its editor holds it, where clicks give its parts their roles and save the recipe."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.drawing import MapObject
from stealthlab.engine.importers.names import ENDS, NOUNS, Role, is_set
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.map_picture import MapPicture, WarningMarks
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.modes.mode import Mode
from stealthlab.sandbox.window.modes.playthrough import TimedMode

if TYPE_CHECKING:  # the readers are slow to import, and most windows open no map
    from stealthlab.engine.importers.survey import Group, MapSurvey
    from stealthlab.sandbox.editor.recipe_file import RecipeChange

IGNORE = "ignore"
REACH = 7  # points from an object at which a click takes it
MOST_UNFOLDED = 3  # rows under a layer
MOST_SHOWN = 8  # properties in a tooltip


def role_words(group: "Group") -> str:
    if len(group.roles) != 1:
        return "several" if group.roles else ""
    (role,) = group.roles
    if role == Role.WALL and group.is_mesh:
        return "mesh"
    return NOUNS[role] if isinstance(role, Role) else "ignored" if role else "no role"


def can_fold(group: "Group") -> bool:
    return len(group.parts) > MOST_UNFOLDED and not group.parts[-1].is_named


class MapMode(TimedMode):
    family = Family.MAP
    survey: "MapSurvey | None" = None  # as it was last read, whether or not it makes a level
    picture: MapPicture | None = None
    marks = WarningMarks(())

    def open(self) -> None:
        self.unfolded: set[str] = set()  # layers whose nameless tiles and objects are listed
        self.chosen: list[Group] = []
        self.placing: Role | None = None  # what the next click in the picture places
        self.warning: int | None = None  # that is lit
        self.shows_warnings, self.reveal, self.rows_top, self.warnings_top = False, False, 0, 0
        self._changes: list[RecipeChange] = []
        self.survey = self.picture = None

    def follow_files(self) -> None:
        """Once a frame, whichever mode is open."""
        source = self.host.file_sync.latest
        if (survey := source.survey if source else None) is self.survey:
            return
        kept = [(group.layer.path, group.selector) for group in self.chosen]
        self.survey, self.picture, self.warning = survey, None, None
        self.marks = WarningMarks(source.marks if source else ())
        every = (row for group in (survey.groups if survey else ()) for row in (group, *group.parts))
        self.chosen = [row for row in every if (row.layer.path, row.selector) in kept]

    @property
    def rows(self) -> "list[Group]":
        """A layer of scenery may have hundreds of tiles, which would bury the other layers."""
        rows = []
        for group in self.survey.groups if self.survey else ():
            is_whole = not can_fold(group) or group.layer.path in self.unfolded
            is_mixed = len(group.roles) > 1
            rows += [group] + [
                part
                for part in group.parts
                if is_whole or part.is_named or part in self.chosen or (is_mixed and part.roles != {None})
            ]
        return rows

    def fold(self, group: "Group") -> None:
        self.unfolded ^= {group.layer.path}

    def enter(self, before: Mode) -> None:
        self.placing = None

    def reset(self) -> None:
        """It shows nothing of the analysis."""

    def update(self, results: Results, seconds: float) -> None:
        """Nor does anything move."""

    def scene(self) -> Scene:
        return Scene()

    @property
    def is_ready(self) -> bool:
        return False

    @property
    def length(self) -> float:
        return 0.0

    def drawn(self) -> MapPicture | None:
        if self.survey and not self.picture:
            self.picture = MapPicture(self.survey, self.survey.frame)
        return self.picture

    def pick(self, group: "Group") -> None:
        """With Shift, as well as those that are chosen."""
        others = [each for each in self.chosen if each is not group] if self.controls.shift else []
        self.chosen = others if self.controls.shift and group in self.chosen else [*others, group]
        self.placing, self.warning, self.shows_warnings = None, None, False

    def light(self, warning: int) -> None:
        self.warning, self.shows_warnings, self.chosen = warning, True, []

    def choose(self, steps: int) -> None:
        if self.shows_warnings and (count := len(self.marks.warnings)):
            self.light(((-(steps > 0) if self.warning is None else self.warning) + steps) % count)
        elif rows := self.rows:
            at = rows.index(self.chosen[-1]) if self.chosen else -(steps > 0)
            self.pick(rows[(at + steps) % len(rows)])
        self.reveal = True

    def deselect(self) -> None:
        self.chosen, self.placing, self.warning = [], None, None

    def start_placing(self, role: Role) -> None:
        self.placing = None if self.placing == role else role

    def click(self, pixel: Pair, point: float) -> None:
        from stealthlab.sandbox.editor.recipe_file import place_end

        camera, picture = self.controls.view.camera, self.drawn()
        if not picture:
            return
        place = camera.floor_at(pixel)
        if (role := self.placing) and all(0 <= at <= side for at, side in zip(place, picture.size, strict=True)):
            self.placing = None
            self._save(lambda survey: place_end(survey, role, place))
        elif role:
            self.host.tell(f"The {role.value} must be inside the map.")
        elif found := picture.part_at(place, REACH * point / camera.scale):
            self.pick(found[0])
            self.reveal = True
        elif not self.controls.shift:
            self.deselect()

    def give(self, key: str | None) -> None:
        """A key of the recipe, or None to leave it to the usual names."""
        from stealthlab.sandbox.editor.recipe_file import give_role

        end = next((role for role in ENDS if role.value == key), None)
        if end and not self.chosen:
            self.start_placing(end)
        elif not self.chosen:
            self.host.tell("Click a row of the list, or something in the picture, first.")
        elif end and len(self.chosen) > 1:
            self.host.tell(f"A level has one {key}, so choose one row.")
        else:
            self._save(lambda survey: give_role(survey, [group.selector for group in self.chosen], key))

    def declare_no_walls(self) -> None:
        from stealthlab.sandbox.editor.recipe_file import declare_no_walls

        self._save(declare_no_walls)

    def _save(self, change: Callable[["MapSurvey"], "RecipeChange"]) -> None:
        try:
            if self.survey and (made := change(self.survey)):
                self._changes += [made] * (made.before != made.after)
                self.host.file_sync.read_again()
                self.host.tell(f"Saved {made.path}")
        except InputError as error:
            self.host.complain(error)

    def undo(self) -> None:
        if not self._changes:
            self.host.tell("There is nothing to undo.")
            return
        try:
            self._changes[-1].undo()
        except InputError as error:
            self.host.complain(error)
        else:
            self.host.tell(f"Put {self._changes.pop().path.name} back as it was")
            self.host.file_sync.read_again()

    def describe(self, pixel: Pair, point: float) -> list[str]:
        from stealthlab.engine.importers.omissions import shown

        camera, picture = self.controls.view.camera, self.drawn()
        place = camera.floor_at(pixel)
        if self.placing:
            return [f"Click to place the {self.placing.value}", "At {:.1f}, {:.1f} m".format(*place)]
        if not (found := picture and picture.part_at(place, REACH * point / camera.scale)):
            return []
        group, (layer, item, role, ignored) = found
        properties = [shown(*each) for each in item.properties.items() if is_set(each[1])]
        return [
            f"{group.label}: {NOUNS[role] if role else 'ignored' if ignored else 'no role'}",
            f"In {item.place if isinstance(item, MapObject) else layer.place}",
            *properties[:MOST_SHOWN],
        ]

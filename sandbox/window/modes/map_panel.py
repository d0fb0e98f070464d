"""The map's page: what it lacks, its layers or its warnings, and the roles. And the warnings' marks, in any mode."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect

from stealthlab.engine.importers.names import ENDS, NOUNS, Role
from stealthlab.engine.importers.suffixes import RECIPE
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.map_picture import ROLE_INKS, ink_of
from stealthlab.sandbox.draw.sprites import dot, sphere
from stealthlab.sandbox.draw.theme import COLOURS, Colour
from stealthlab.sandbox.window.modes.map_roles import IGNORE, MapMode, can_fold, role_words
from stealthlab.sandbox.window.ui.table import rows_in, scrolled
from stealthlab.sandbox.window.ui.widgets import PROSE, SMALL, Ui, cut, take
from stealthlab.sandbox.wording import counted

if TYPE_CHECKING:
    from stealthlab.engine.importers.survey import MapSurvey

LABELS = {Role.GLASS: "See-through", Role.PACK: "Health", Role.HIGH: "High ground"}
CHOICES: dict[str | None, tuple[str, Colour | None, str]] = {  # by the recipe's key: a label, a colour and a tip
    **{
        role.value: (LABELS.get(role, NOUNS[role].capitalize()), ink, f"Take what is chosen as: {NOUNS[role]}")
        for role, ink in ROLE_INKS.items()
    },
    IGNORE: ("Ignore", None, "Leave it out, and do not warn of it"),
    None: ("By its name", None, "Take it out of the recipe, so that the usual names decide"),
}
ACROSS, BUTTON, LINE, BADGE = 3, 23, 17, 17  # buttons to a row; then points
FOLD, ROLE_COLUMN = 18, 112  # points wide
MOST_FAULT_LINES = 7


def draw_map_view(ui: Ui, area: FRect, camera: Camera, mode: MapMode) -> None:
    if not (mode.survey and (picture := mode.drawn())):
        return
    rect = ui.pixels(area)
    ui.screen.blit(picture.painted(camera, ui.point, mode.chosen), rect)
    ui.zone(area, "view")
    ui.screen.set_clip(rect)
    for role in ENDS:
        if at := mode.survey.placed(role):
            x, y = ((camera.project(*at) + rect.topleft) / ui.point).tolist()
            ui.stamp(sphere(round(8 * ui.point), ROLE_INKS[role]), (x, y))
            ui.text(role.value, (x, y + 18), SMALL, anchor="center", bold=True)
    ui.screen.set_clip(None)
    draw_warning_marks(ui, area, camera, mode, mode.warning)


def draw_warning_marks(ui: Ui, area: FRect, camera: Camera, mode: MapMode, lit: int | None = None) -> None:
    """A click on a number opens that warning."""
    if not any(warning.shapes for warning in mode.marks.warnings):
        return
    ui.screen.blit(mode.marks.painted(camera, ui.point, lit), ui.pixels(area))
    taken: list[FRect] = []

    def show(number: int) -> None:
        mode.host.switch(MapMode).light(number)
        mode.reveal = True

    for number, (x, y) in mode.marks.anchors(camera, ui.point):
        badge = FRect(0, 0, BADGE, BADGE).move_to(center=(area.left + x / ui.point, area.top + y / ui.point))
        badge.clamp_ip(area)
        step = BADGE + 1 if badge.centerx < area.right - 100 else -BADGE - 1
        while badge.collidelist(taken) >= 0:
            badge.left += step
        if area.contains(badge):
            taken.append(badge)
            _badge(ui, badge, number, number == lit)
            tip = [f"Warning {number + 1}", mode.marks.warnings[number].text]
            ui.zone(badge, "warning-mark", tip, click=partial(show, number))


def _badge(ui: Ui, rect: FRect, number: int, lit: bool) -> None:
    ui.stamp(dot(round(BADGE * ui.point), COLOURS.white if lit else COLOURS.warning), rect.center)
    ui.text(str(number + 1), rect.center, SMALL, COLOURS.backdrop, "center", bold=True)


def draw_map_page(ui: Ui, column: FRect, mode: MapMode) -> None:
    if not (survey := mode.survey):
        return
    _draw_status(ui, column, mode, survey)
    titles = {False: "Layers", True: "Warnings" + f" ({len(mode.marks.warnings):,})" * bool(mode.marks.warnings)}
    tips = {False: "What the map holds", True: "What the import left or guessed"}
    ui.tabs("map-page", take(column, 28), titles, mode.shows_warnings, partial(setattr, mode, "shows_warnings"), tips)
    if mode.shows_warnings:
        if not mode.marks.warnings:
            ui.say(column, "Warnings come once it makes a level." if mode.host.file_sync.broken else "There are none.")
        _draw_warnings(ui, column, mode)
        return
    rows = -(-len(CHOICES) // ACROSS)
    height = rows * (BUTTON + 3) + 30 + 34
    _draw_layers(ui, take(column, column.height - height - 6), mode)
    _draw_choices(ui, column, mode)


def _draw_status(ui: Ui, column: FRect, mode: MapMode, survey: "MapSurvey") -> None:
    sync, lacking = mode.host.file_sync, survey.roles.lacking()
    is_read = bool(sync.latest and sync.broken == sync.latest.fault)  # or else a file no longer loads at all
    if lacking and is_read:
        *others, last = ("walls" if role == Role.WALL else f"a {role.value}" for role in lacking)
        title, ink = f"It needs {', '.join(others)}{' and ' * bool(others)}{last}", COLOURS.warning
        placing = ", or use the Place buttons below" * bool({Role.START, Role.GOAL} & {*lacking})
        words = f"Click a row or a part of the picture and then its role{placing}. Each click is saved in {RECIPE}."
    elif sync.broken:
        title, ink, words = "It makes no level", COLOURS.warning, sync.broken.replace(f"{survey.where}: ", "")
    else:
        level, title, ink = mode.live.document.saved.level, "It makes a level", COLOURS.goal
        amounts = counted(len(level.walls), "wall"), counted(len(level.enemies), "enemy", "enemies")
        words = "It is {:g} × {:g} m, with {} and {}. Press V to watch it played.".format(*level.size, *amounts)
    ui.text(title, take(column, 24, 2).midleft, 16, ink, bold=True, most=column.width)
    # At least three lines, so that the list does not move under the pointer as roles are given.
    lines = min(max(len(ui.lines_of(words, column.width, PROSE)), 3), MOST_FAULT_LINES)
    ui.paragraph(words, area := take(column, 1.4 * PROSE * lines + 1), PROSE)
    ui.zone(area, "map-status", [title, words[:2000]] if lines == MOST_FAULT_LINES else ())


def _draw_layers(ui: Ui, area: FRect, mode: MapMode) -> None:
    rows, layers = mode.rows, set(mode.survey.groups if mode.survey else ())
    if mode.reveal and mode.chosen:
        at = rows.index(mode.chosen[-1])
        mode.rows_top = min(max(mode.rows_top, at - rows_in(area) + 1), at)
    mode.reveal = False
    for index, row in scrolled(ui, area, len(rows), mode, "rows_top"):
        group, is_layer = rows[index], rows[index] in layers
        if group in mode.chosen or ui.hovers(row):
            ui.face(row, group in mode.chosen)
        fold, label = row.move_to(width=FOLD), group.label or "The map"
        if not is_layer:
            ui.plate(FRect(fold.right + 2, row.centery - 5, 10, 10), ink_of(group.members[0]), 2)
        elif can_fold(group):
            ui.text("−" if group.layer.path in mode.unfolded else "+", fold.center, 15, COLOURS.accent, "center", True)
            ui.zone(fold, "map-fold", ["List or hide what has only a number"], click=partial(mode.fold, group))
        left, counts = fold.right + 18 * (not is_layer), row.right - ROLE_COLUMN
        count = ui.text(f"{group.count:,}", (counts, row.centery), SMALL, COLOURS.muted, "midright")
        ui.text(label, (left, row.centery), bold=is_layer, most=count.left - left - 8)
        ink = COLOURS.text if any(isinstance(role, Role) for role in group.roles) else COLOURS.faint
        ui.text(role_words(group), (counts + 10, row.centery), SMALL, ink, most=ROLE_COLUMN - 10)
        tip = [label, group.amount, f'A recipe calls it "{group.selector}"', "Shift-click chooses several"]
        ui.zone(row.move_to(left=fold.right, width=row.width - FOLD), "map-row", tip, click=partial(mode.pick, group))


def _draw_choices(ui: Ui, column: FRect, mode: MapMode) -> None:
    chosen = mode.chosen[0].label if len(mode.chosen) == 1 else f"the {len(mode.chosen)} rows"
    ui.fill(column.move_to(height=1), COLOURS.rule)
    heading = f"Take {chosen} as" if mode.chosen else "Choose a row to give it a role"
    ui.text(heading, take(column, 28, 2).midleft, colour=COLOURS.muted, most=column.width)
    held = {role.value if isinstance(role, Role) else role for group in mode.chosen for role in group.roles}
    cells = [cell for _ in range(0, len(CHOICES), ACROSS) for cell in cut(take(column, BUTTON, 3), ACROSS, 3)]
    for (key, (label, ink, tip)), cell in zip(CHOICES.items(), cells, strict=False):
        ui.face(cell, key is not None and held == {key})
        if ink:
            ui.plate(FRect(cell.left + 6, cell.centery - 4, 8, 8), ink, 2)
        ui.text(label, (cell.left + 19, cell.centery), 12, COLOURS.text if mode.chosen else COLOURS.faint)
        ui.zone(cell, f"role-{key}", [tip], click=partial(mode.give, key))
    if mode.survey and Role.WALL in mode.survey.roles.lacking():
        ui.face(cell := cells[-1])
        ui.text("No walls", cell.center, 12, anchor="center")
        ui.zone(cell, "no-walls", ["Say that this map has no walls"], click=mode.declare_no_walls)
    take(column, 0, 4)
    ui.button_row(["map-start", "map-goal", "map-undo"], take(column, 28), with_key=False)


def _draw_warnings(ui: Ui, area: FRect, mode: MapMode) -> None:
    lines = [
        (number, row, line)
        for number, warning in enumerate(mode.marks.warnings)
        for row, line in enumerate(
            (*ui.lines_of(warning.text[0].upper() + warning.text[1:], area.width - 38, PROSE), "")
        )
    ]
    if mode.reveal:
        mode.warnings_top = next((index for index, line in enumerate(lines) if line[0] == mode.warning), 0)
    mode.reveal = False
    for index, rect in scrolled(ui, area, len(lines), mode, "warnings_top", LINE):
        number, row, line = lines[index]
        if not row:
            _badge(ui, rect.move_to(width=BADGE), number, number == mode.warning)
        ink = COLOURS.text if number == mode.warning else COLOURS.muted
        ui.text(line, (rect.left + 26, rect.centery), PROSE, ink)
        ui.zone(rect, "warning", click=partial(mode.light, number))

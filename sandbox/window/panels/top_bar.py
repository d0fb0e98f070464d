"""The two rows above the view. They offer watching, the tree and the heat maps, and keep all else in menus."""

from pygame import FRect

from stealthlab.sandbox.draw.heat_marks import sample_of
from stealthlab.sandbox.draw.sprites import dot
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.controls import Family, Menu
from stealthlab.sandbox.window.jobs.heat import AMONG_ATTEMPTS
from stealthlab.sandbox.window.modes.playtests import PlaytestsMode
from stealthlab.sandbox.window.panels.menus import MENUS, draw_menu_button, menu_button_width
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.ui.widgets import GAP, PADDING

FIRST_MODES = ("playthrough", "tree")
IN_PLACE_OF_HEAT = {
    Family.SURVIVOR: "You see only what the team can. The Director's reasons are hidden until the run is over.",
    Family.RUN_QUESTIONS: "These questions play the Director, with the settings on its Setup page.",
}
SPACE, SAMPLE = 14, 12  # points: between groups; across a heat map's mark


def draw_title_bar(ui: WindowUi, bar: FRect) -> None:
    ui.fill(bar, COLOURS.panel)
    row, document = bar.inflate(-20, 28 - bar.height), ui.state.live.document
    help_button = row.move_to(width=ui.button_width("help"), right=row.right)
    ui.button("help", help_button)
    draw_menu_button(ui, Menu.VIEW, row.move_to(left=help_button.left - GAP - menu_button_width(ui, Menu.VIEW)))

    width = sum(map(ui.button_width, FIRST_MODES)) + menu_button_width(ui, Menu.MODES)
    modes = ui.buttons(FIRST_MODES, row.move_to(left=bar.centerx - width / 2))
    current = next((ui.actions[name].label for name in MENUS[Menu.MODES] if ui.is_on(name)), "")
    current = "Playtests" if isinstance(ui.state.mode, PlaytestsMode) else current  # which opens from playing
    draw_menu_button(ui, Menu.MODES, row.move_to(left=modes.right + GAP), current)

    left = draw_menu_button(ui, Menu.FILE, row).right
    if document.is_dirty:
        save = ui.buttons(["save"], row.move_to(left=left + GAP))
        ui.stamp(dot(round(7 * ui.point), COLOURS.warning), (save.right - 4, save.top + 4))
        left = save.right
    ui.text(document.draft.level.name, (left + SPACE, row.centery), 16, bold=True, most=modes.left - left - 2 * SPACE)


def draw_heat_bar(ui: WindowUi, bar: FRect) -> None:
    ui.fill(bar, COLOURS.panel)
    ui.fill(bar.move_to(height=1, top=bar.bottom - 1), COLOURS.rule)
    row, heat = FRect(bar.left + 10, bar.top + 1, bar.width - 20, 28), ui.state.mode.heat
    if words := IN_PLACE_OF_HEAT.get(ui.state.mode.family):
        ui.text(words, row.midleft, colour=COLOURS.muted)
        return
    if ui.state.mode.hides_results:
        ui.text("Heat maps and patrols are hidden until your attempt is over.", row.midleft, colour=COLOURS.muted)
        return
    left = draw_menu_button(ui, Menu.HEAT, row, f"±{heat.alpha:g} s" * heat.around_now).right + GAP
    kinds = {kind: kind for kind in heat.kinds}
    if ui.state.controls.shows_attempts:
        kinds = {switch: kind for switch, kind in AMONG_ATTEMPTS.items() if switch in kinds}
    for switch, kind in kinds.items():
        button = row.move_to(left=left, width=ui.button_width(switch.value) + SAMPLE + GAP)
        ui.button(switch.value, button, indent=SAMPLE + GAP)
        ui.stamp(sample_of(kind, round(SAMPLE * ui.point)), (left + PADDING + SAMPLE / 2 - 1, row.centery))
        left = button.right + GAP

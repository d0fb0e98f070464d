"""The menus of the top bar."""

from functools import partial

from pygame import FRect

from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.actions import actions_of
from stealthlab.sandbox.window.controls import Menu
from stealthlab.sandbox.window.jobs.heat import ALPHAS
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.ui.icons import icon
from stealthlab.sandbox.window.ui.widgets import BODY, GAP, PADDING, SMALL, take

PANS = ("pan-left", "pan-right", "pan-up", "pan-down")
MENUS = {
    Menu.FILE: ("open", "save", "export", "screenshot"),
    Menu.MODES: ("crowd", "space-time", "questions", "edit", "attempt", "director", "map"),
    Menu.VIEW: ("cones", "routes", "watched", "fit", "zoom-in", "zoom-out", *PANS),
    Menu.HEAT: ("no-heat", "around", "narrower", "wider"),
}
GIVEAWAYS = ("routes", "watched")  # which are not drawn while a person plays
ROW, ARROW, INSET, NAME_WIDTH, KEY_WIDTH = 28, 10, 6, 96, 72  # points


def menu_button_width(ui: WindowUi, label: str) -> float:
    return ui.width_of(label) + ARROW + GAP + 2 * PADDING


def draw_menu_button(ui: WindowUi, menu: Menu, row: FRect, chosen: str = "") -> FRect:
    """At the left of a row. `chosen` names what is in force of the things that the menu hides."""
    label = f"{menu}: {chosen}" if chosen else menu
    rect = row.move_to(width=menu_button_width(ui, label))
    ui.face(rect, bool(chosen) or ui.state.dialog == menu)
    ui.text(label, (rect.left + PADDING, rect.centery))
    ui.stamp(icon("next", round(ARROW * ui.point), COLOURS.muted), (rect.right - PADDING - ARROW / 2, rect.centery + 1))
    ui.zone(rect, menu, click=partial(ui.state.toggle_dialog, menu))
    return rect


def draw_menu(ui: WindowUi, menu: Menu, window: FRect) -> None:
    """Under its button. A click elsewhere closes it, and one on another menu's button opens that."""
    buttons = {zone.name: zone for zone in ui.zones if isinstance(zone.name, Menu)}
    ui.zone(window, "veil", click=ui.state.dismiss, wheel=lambda clicks: None)
    if menu not in buttons:  # a level that was opening has brought a mode without it
        return
    state, names = ui.state, _entries(ui, menu)
    indent = NAME_WIDTH * (menu == Menu.MODES)
    width = max(ui.width_of(ui.actions[name].about) for name in names) + indent + KEY_WIDTH + 2 * (PADDING + INSET)
    left, top = (edge / ui.point for edge in buttons[menu].rect.bottomleft)
    card = FRect(left, top + GAP, width, ROW * (len(names) + (menu == Menu.HEAT)) + 2 * INSET)
    card.clamp_ip(window.inflate(-20, 0))
    ui.plate(card.inflate(2, 2), COLOURS.faint, 9)
    ui.plate(card, COLOURS.card, 8)
    ui.zones += [zone for zone in buttons.values() if not zone.rect.colliderect(ui.pixels(card))]
    ui.zone(card, "dialog")

    def choose(name: str) -> None:
        if not ui.actions[name].repeats:  # or else it is likely to be clicked again
            state.dismiss()
        ui.perform(name)

    column = card.inflate(-2 * INSET, -2 * INSET)
    for name in names:
        action, row = ui.actions[name], take(column, ROW, 0)
        ui.face(row.inflate(0, -2), ui.is_on(name))
        if indent:
            ui.text(action.label, (row.left + PADDING, row.centery), bold=True)
        ui.text(action.about, (row.left + PADDING + indent, row.centery))
        ui.text(action.keys[0], (row.right - PADDING, row.centery), BODY, COLOURS.accent, "midright", bold=True)
        ui.zone(row, name, click=partial(choose, name))
    if menu == Menu.HEAT:
        _draw_span(ui, column.inflate(-2 * PADDING, 0))


def _entries(ui: WindowUi, menu: Menu) -> list[str]:
    mode = ui.state.mode
    names = [name for name in MENUS[menu] if name in actions_of(mode.family) and ui.actions[name].applies(ui.state)]
    return [name for name in names if not (mode.hides_results and name in GIVEAWAYS)]


def _draw_span(ui: WindowUi, row: FRect) -> None:
    heat, last = ui.state.mode.heat, len(ALPHAS) - 1

    def set_alpha(knob: int, share: float) -> None:
        heat.nudge_alpha(round(share * last) - ALPHAS.index(heat.alpha))

    ink = COLOURS.text if heat.around_now else COLOURS.muted
    ui.text(f"{heat.alpha:g} s each side", row.midright, SMALL, ink, "midright")
    slider = row.move_to(width=row.width - NAME_WIDTH)
    ui.slider("alpha", slider, [ALPHAS.index(heat.alpha) / last], set_alpha, heat.around_now)

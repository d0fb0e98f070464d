"""Beside a mission's map: its checklist, and the leg that the heat maps are limited to."""

from pygame import FRect

from stealthlab.sandbox.draw import checklist
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.modes.mode import Mode
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.ui.widgets import PADDING, SMALL

LEG, GAP = 44, 8  # points high


def has_checklist(mode: Mode) -> bool:
    return mode.family in (Family.SEARCH, Family.PLAY) and mode.live.level.is_mission


def draw_mission_cards(ui: WindowUi, column: FRect, scene: Scene) -> None:
    mode = ui.state.mode
    card = checklist.draw_checklist(
        ui.screen, ui.pixels(column.move_to(height=column.height - LEG - GAP)), scene, ui.point
    )
    if mode.family != Family.SEARCH or not card.height:
        return
    button, leg = column.move_to(top=card.bottom / ui.point + GAP, height=LEG), mode.heat.leg
    inner = button.inflate(-2 * PADDING, 0)
    ui.face(button, leg is not None)
    ui.text("Heat maps show", (inner.left, inner.top + 13), SMALL, COLOURS.muted)
    ui.text(ui.actions["leg"].keys[0], (inner.right, inner.top + 13), SMALL, COLOURS.muted, "midright")
    ui.text("every leg" if leg is None else f"the leg to {leg}", (inner.left, inner.top + 30), 12, most=inner.width)
    ui.zone(button, "leg", ui.tip_of("leg"), click=lambda: ui.perform("leg"))

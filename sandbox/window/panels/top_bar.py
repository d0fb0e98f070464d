"""The two rows above the view: the level and the modes, then the heat maps and overlays."""

from dataclasses import replace

from pygame import FRect

from stealthlab.planner.results.heat import VERB_MAPS, Heat
from stealthlab.sandbox.draw.sprites import dot
from stealthlab.sandbox.draw.theme import COLOURS, ramp
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.jobs.heat import ALPHAS, AMONG_ATTEMPTS
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.ui.widgets import SMALL

MODE_BUTTONS = ("playthrough", "crowd", "tree", "space-time", "questions", "director", "edit", "attempt")
IN_PLACE_OF_HEAT = {
    Family.SURVIVOR: "You see only what the team can. The Director's reasons are hidden until the run is over.",
    Family.RUN_QUESTIONS: "These questions play the Director, with the settings on its Setup page.",
}
SPACE = 14  # points between groups
ALPHA_SLIDER, SAVE_WIDTH, CSV_WIDTH = 58, 50, 40
SHORT_LABELS = {
    Heat.MOVEMENT: "Moves",
    Heat.PLAYER_DEATHS: "Deaths",
    Heat.ENEMY_DEATHS: "Kills",
    Heat.TIME_SPENT: "Time",
}


def draw_title_bar(ui: WindowUi, bar: FRect) -> None:
    ui.fill(bar, COLOURS.panel)
    row = bar.inflate(-20, 28 - bar.height)
    taken = ui.buttons(["screenshot", "help"], row, from_right=True)
    for names, square in ((["zoom-out", "zoom-in", "fit"], 0), (["pan-left", "pan-up", "pan-down", "pan-right"], 20)):
        taken = ui.buttons(names, row.move_to(right=taken.left - SPACE), from_right=True, square=square)
    width = sum(map(ui.button_width, MODE_BUTTONS))
    modes = ui.buttons(MODE_BUTTONS, row.move_to(left=min(bar.centerx - width / 2, taken.left - width - 3 * SPACE)))
    opener = ui.buttons(["open"], row)
    ui.button("save", save := opener.move_to(left=opener.right + 4, width=SAVE_WIDTH), with_key=False)
    if ui.state.live.document.is_dirty:
        ui.stamp(dot(round(7 * ui.point), COLOURS.warning), (save.right - 6, save.top + 6))
    left = save.right + SPACE
    ui.text(ui.state.live.document.draft.level.name, (left, row.centery), 16, bold=True, most=modes.left - left - SPACE)


def draw_overlay_bar(ui: WindowUi, bar: FRect) -> None:
    ui.fill(bar, COLOURS.panel)
    ui.fill(bar.move_to(height=1, top=bar.bottom - 1), COLOURS.rule)
    row, heat = FRect(bar.left + 10, bar.top + 1, bar.width - 20, 28), ui.state.mode.heat
    if words := IN_PLACE_OF_HEAT.get(ui.state.mode.family):
        ui.text(words, row.midleft, colour=COLOURS.muted)
        return
    if ui.state.mode.hides_results:
        ui.text("Heat maps and patrols are hidden until your attempt is over.", row.midleft, colour=COLOURS.muted)
        ui.buttons(["cones"], row, from_right=True)
        return
    if ui.state.mode.family != Family.DIRECTOR:
        ui.button("export", export := row.move_to(width=CSV_WIDTH, right=row.right), with_key=False)
        ui.buttons(["cones", "watched", "routes"], row.move_to(right=export.left - SPACE), from_right=True)
    right = row.left - 4
    kinds = {kind: kind for kind in heat.kinds}
    if ui.state.controls.shows_attempts:
        kinds = {switch: kind for switch, kind in AMONG_ATTEMPTS.items() if switch in kinds}
    elif VERB_MAPS.keys() & kinds:  # which need the room
        ui.actions = {**ui.actions, **{kind: replace(ui.actions[kind], label=to) for kind, to in SHORT_LABELS.items()}}
    for switch, kind in kinds.items():
        button = ui.buttons([switch.value], row.move_to(left=right + 4))
        ui.plate(FRect(button.left + 8, button.bottom - 3, button.width - 16, 2), tuple(ramp(kind)[130].tolist()), 1)
        right = button.right
    right = ui.buttons(["no-heat"], row.move_to(left=right + 4)).right
    right = ui.buttons(["around", "narrower"], row.move_to(left=right + SPACE), square=22).right

    def set_alpha(knob: int, share: float) -> None:
        heat.nudge_alpha(round(share * (len(ALPHAS) - 1)) - ALPHAS.index(heat.alpha))

    slider = FRect(right + 4, row.top, ALPHA_SLIDER, row.height)
    ui.slider("alpha", slider, [ALPHAS.index(heat.alpha) / (len(ALPHAS) - 1)], set_alpha, heat.around_now)
    right = ui.buttons(["wider"], row.move_to(left=slider.right + 4), square=22).right
    ui.text(f"{heat.alpha:g} s", (right + 6, row.centery), SMALL, COLOURS.text if heat.around_now else COLOURS.muted)

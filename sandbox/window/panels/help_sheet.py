"""The help sheet: three things to begin with, and then the hotkeys of the open mode, by group."""

from collections import defaultdict

from pygame import FRect

from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.actions import actions_of
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.ui.widgets import PROSE, SMALL, cut, take

FIRST_STEPS = {
    "V": "Watch a player go through the level",
    "T": "Step through the tree that one search grows",
    "1  2  3 …": "Switch heat maps on and off",
}
# Each column's width in points, and its groups. The last has the groups that are left, which are the mode's own.
SHARED_COLUMNS = ((340, ("Modes", "Playback", "Level")), (470, ("Heat maps", "View")))
# Actions that share a line, by the first of them: the others, the keys, and what they do.
JOINED = {
    "back": (("forward",), "←  →", "Back or forward one tick or sample"),
    "start": (("end",), "Home  End", "Go to the start or the end"),
    "previous": (("next",), "↑  ↓", "Another playthrough, run or item"),
    "slower": (("faster",), ",  .", "Slower or faster"),
    "narrower": (("wider",), "[  ]", "Shorten or lengthen that time"),
    "zoom-in": (("zoom-out",), "+  -", "Zoom in or out"),
    "pan-left": (("pan-right", "pan-up", "pan-down"), "Shift+arrow", "Pan, or turn space-time"),
}
POINTER_HELP = "Drag to pan, or to turn space-time. The wheel zooms. Click a cell or a node. Drop a file to open it."
FAMILY_HELP = {
    Family.MAP: "Click a row or a part of the picture, and then a role. Shift-click chooses several. Drag to pan.",
    Family.DIRECTOR: "Drag to pan. The wheel zooms. Click a line of the feed to go to that moment.",
    Family.QUESTIONS: "↑ and ↓ go through what the page lists. So does a click on its mark in the level.",
    Family.EDIT: "Drag with the right button to pan. The wheel zooms. Shift-click adds to the selection. "
    "Drop a picture on the window to trace it.",
    Family.PLAY: "W, A, S, D and the arrows move the player, in place of what they do above. Shift sneaks. "
    "Once the attempt is over, ← and → step through it.",
    Family.SURVIVOR: "W, A, S, D and the arrows move you, in place of what they do above. Aim with the mouse. "
    "The left button fires, and the right shoves.",
}
HELP_WIDTH, STEPS, HEADING, ROW, FOOT, GUTTER = 1160, 44, 26, 17.5, 24, 16  # points

Groups = dict[str, list[tuple[str, str]]]  # each line's keys and words


def help_columns(ui: WindowUi) -> list[Groups]:
    groups: Groups = defaultdict(list)
    skipped = {name for others, *_ in JOINED.values() for name in others}
    for name in actions_of(ui.state.mode.family):
        action = ui.actions[name]
        if name not in skipped and (action.group not in ("Modes", "Heat maps") or action.applies(ui.state)):
            groups[action.group].append(JOINED[name][1:] if name in JOINED else (action.keys[0], action.about))
    return [*({name: groups.pop(name) for name in names if name in groups} for _, names in SHARED_COLUMNS), groups]


def help_height(columns: list[Groups]) -> float:
    return STEPS + max(sum(HEADING + ROW * len(lines) for lines in column.values()) for column in columns) + FOOT


def draw_help(ui: WindowUi, body: FRect, columns: list[Groups]) -> None:
    for (keys, words), card in zip(FIRST_STEPS.items(), cut(take(body, STEPS - 8, 8), 3, 8), strict=True):
        ui.plate(card, COLOURS.chosen)
        right = ui.text(keys, (card.left + 14, card.centery), 15, bold=True).right
        ui.text(words, (right + 14, card.centery), 14)
    pointer = FAMILY_HELP.get(ui.state.mode.family, POINTER_HELP)
    ui.text(pointer, body.bottomleft, colour=COLOURS.muted, anchor="bottomleft")
    widths, left = [width for width, _ in SHARED_COLUMNS], body.left
    for groups, width in zip(columns, [*widths, body.width - sum(widths) + GUTTER], strict=True):
        _draw_column(ui, FRect(left, body.top, width - GUTTER, body.height), groups)
        left += width


def _draw_column(ui: WindowUi, column: FRect, groups: Groups) -> None:
    for group, lines in groups.items():
        ui.text(group, take(column, HEADING, 0).move(0, 2).midleft, colour=COLOURS.accent, bold=True)
        caps = max(ui.width_of(keys, SMALL, bold=True) for keys, _ in lines) + 12
        for keys, words in lines:
            row = take(column, ROW - 2, 2)
            ui.plate(row.move_to(width=caps), COLOURS.hover, 4)
            ui.text(keys, (row.left + caps / 2, row.centery), SMALL, anchor="center", bold=True)
            ui.text(words, (row.left + caps + 8, row.centery), PROSE, most=row.width - caps - 8)

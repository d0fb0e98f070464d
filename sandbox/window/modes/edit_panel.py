"""The editor's tools and inspector."""

from functools import partial

from pygame import FRect

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Put
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.editor.editor import SNAPS, Editor
from stealthlab.sandbox.editor.fields import Field, fields_of, typed_into
from stealthlab.sandbox.editor.items import name_of
from stealthlab.sandbox.editor.patrols import Return
from stealthlab.sandbox.editor.tools.patrol import PatrolTool, choose_return, shown_return
from stealthlab.sandbox.window.modes.edit import EditMode
from stealthlab.sandbox.window.ui.table import scrolled
from stealthlab.sandbox.window.ui.widgets import SMALL, Ui, take

TOOL_ROWS = (
    ("select", "wall", "glass", "cover", "room", "doorway"),
    ("place-start", "place-goal", "place-item", "place-door", "place-passage", "link"),
    ("place-enemy", "place-camera", "patrol", "turn", "wait"),
)
SUPPLIES = ("place-pack", "place-loot")
COMMANDS = ("undo", "redo", "duplicate", "delete", "select-all", "finish")
RETURN_TIPS = {
    Return.BACK: "The patrol comes back to its start by the same stops",
    Return.ROUND: "The patrol goes straight from its last stop to its start",
}
FIELD_ROW = 25  # points high
LABEL_SHARE = 0.36  # of a row, at the least


def draw_tools(ui: Ui, column: FRect, mode: EditMode) -> None:
    editor, tool = mode.editor, mode.tool
    for names in TOOL_ROWS:
        ui.button_row(names, take(column, 24, 3), with_key=False)
    row = take(column, 24, 3)
    ui.button_row(SUPPLIES, row.move_to(width=0.4 * row.width), with_key=False)
    snaps = {snap: {0.25: "¼", 0.5: "½", 1: "1 m", 0: "free"}[snap] for snap in SNAPS}
    ui.tabs("snap", _labelled(ui, row, "Snap", 0.46), snaps, editor.snap, partial(setattr, editor, "snap"))
    ui.button_row(COMMANDS, take(column, 24, 3), with_key=False)
    if tool.options:
        ui.tabs(
            "option",
            _labelled(ui, take(column, 24, 3), tool.option_label),
            tool.options,
            tool.option,
            tool.choose_option,
        )
    elif editor.enemy or isinstance(tool, PatrolTool):
        ui.tabs(
            "return",
            _labelled(ui, take(column, 24, 3), "The patrol returns"),
            Return,
            shown_return(editor),
            lambda kind: mode.run(partial(choose_return, kind=kind)),
            RETURN_TIPS,
        )
    take(column, 0, 7)


def _labelled(ui: Ui, row: FRect, label: str, share: float = 0.6) -> FRect:
    """The right part of a row, with a label before it."""
    right = row.move_to(width=share * row.width, right=row.right)
    ui.text(label, (right.left - 6, row.centery), 12, COLOURS.muted, "midright")
    return right


def draw_inspector(ui: Ui, column: FRect, mode: EditMode) -> None:
    editor, chosen = mode.editor, mode.editor.selection
    title = (
        name_of(editor.draft.level, chosen[0])
        if len(chosen) == 1
        else f"{len(chosen):,} selected"
        if chosen
        else "The level"
    )
    ui.text(title, take(column, 18, 4).midleft, bold=True, most=column.width)
    fields = fields_of(editor.draft, chosen)
    if not fields:
        ui.paragraph("These are of different kinds. They can be moved, copied and deleted together.", column, 12.5)
    rows = list(scrolled(ui, column, len(fields), mode, "rows_top", FIELD_ROW))
    widest = max((ui.width_of(fields[index].label, 12) + 8 for index, _ in rows), default=0)
    for index, row in rows:
        _draw_field(ui, row, min(max(widest, LABEL_SHARE * row.width), 0.65 * row.width), editor, fields[index])


def _draw_field(ui: Ui, row: FRect, width: float, editor: Editor, field: Field) -> None:
    """`width` is the label's."""
    label, box = row.move_to(width=width), FRect(row.left + width, row.top + 1, row.width - width - 1, row.height - 3)
    ui.text(field.label, label.midleft, 12, COLOURS.enemy if field.step else COLOURS.muted, most=width - 4)
    tip = [field.label + f", in {field.unit}" * bool(field.unit), field.about]
    if field.from_type:
        tip.append(f"From its type, {field.from_type}. A value set here is this enemy's own.")
    if field.step:
        ui.zone(label, "step", [*tip, "Click to select this step"], click=partial(editor.select, [field.step]))
    else:
        ui.zone(label, "label", tip)
    if isinstance(field.value, bool):
        ui.face(box, field.value)
        ui.text("yes" if field.value else "no", box.center, SMALL, anchor="center")
        _draw_type(ui, box, field)
        flip = partial(editor.change, [Put(path, not field.value) for path in field.paths])
        ui.zone(box, f"field-{field.label}", tip, click=flip)
        return

    def done(text: str) -> None:
        try:
            editor.change(typed_into(editor.draft, field, text))
        except InputError as error:
            editor.tell(str(error))

    ending = "Leave it empty to remove the step" if field.step else "Leave it empty for the default"
    ui.field(
        f"field-{field.label}", box, field.shown, done, [*tip, ending], COLOURS.text if field.is_set else COLOURS.muted
    )
    _draw_type(ui, box, field)


def _draw_type(ui: Ui, box: FRect, field: Field) -> None:
    """Where a value comes from, in the room that it leaves."""
    if field.from_type and (room := min(box.width - ui.width_of(field.shown) - 26, 0.42 * box.width)) > 30:
        ui.text(f"from {field.from_type}", (box.right - 7, box.centery), SMALL, COLOURS.accent, "midright", most=room)

"""The editor's tools and inspector."""

from functools import partial

from pygame import FRect

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Put
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.editor.editor import SNAPS, Editor, Material
from stealthlab.sandbox.editor.fields import Field, fields_of, typed_into
from stealthlab.sandbox.editor.items import name_of
from stealthlab.sandbox.editor.patrols import Return
from stealthlab.sandbox.editor.tools.patrol import choose_return, shown_return
from stealthlab.sandbox.window.modes.edit import EditMode
from stealthlab.sandbox.window.ui.table import scrolled
from stealthlab.sandbox.window.ui.widgets import SMALL, Ui, take

TOOL_ROWS = (
    ("select", "rectangle", "polygon"),
    ("place-start", "place-goal", "place-pack", "place-loot"),
    ("place-enemy", "patrol", "turn", "wait"),
)
COMMANDS = ("undo", "redo", "duplicate", "delete", "select-all", "finish")
RETURN_TIPS = {
    Return.BACK: "The patrol comes back to its start by the same stops",
    Return.ROUND: "The patrol goes straight from its last stop to its start",
}
FIELD_ROW = 25  # points high
LABEL_SHARE = 0.36  # of a row, at the least


def draw_tools(ui: Ui, column: FRect, mode: EditMode) -> None:
    editor = mode.editor
    for names in TOOL_ROWS:
        ui.button_row(names, take(column, 24, 3))
    row, returns = take(column, 24, 3), {kind: kind.value for kind in Return}
    ui.text("The patrol returns", (row.left + 150, row.centery), 12, COLOURS.muted, "midright")
    right = row.move_to(width=row.width - 160, right=row.right)
    ui.tabs(
        "return",
        right,
        returns,
        shown_return(editor),
        lambda kind: mode.run(partial(choose_return, kind=kind)),
        RETURN_TIPS,
    )
    row = take(column, 24, 3)
    materials = {material: material.value for material in Material}
    ui.tabs("material", row.move_to(width=150), materials, editor.material, partial(setattr, editor, "material"))
    snaps = {snap: {0.25: "¼", 0.5: "½", 1: "1 m", 0: "free"}[snap] for snap in SNAPS}
    ui.tabs("snap", right.move_to(top=row.top), snaps, editor.snap, partial(setattr, editor, "snap"))
    ui.button_row(COMMANDS, take(column, 24, 10), with_key=False)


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
    if field.step:
        ui.zone(label, "step", [*tip, "Click to select this step"], click=partial(editor.select, [field.step]))
    else:
        ui.zone(label, "label", tip)
    if isinstance(field.value, bool):
        ui.face(box, field.value)
        ui.text("yes" if field.value else "no", box.center, SMALL, anchor="center")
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

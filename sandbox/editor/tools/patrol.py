"""Clicking out a patrol."""

import math

from stealthlab.engine.level.draft import Change, Insert, Put
from stealthlab.engine.level.model import Enemy
from stealthlab.sandbox.editor import patrols
from stealthlab.sandbox.editor.editor import Editor
from stealthlab.sandbox.editor.handles import ANGLE_STEP
from stealthlab.sandbox.editor.items import Place, part_of
from stealthlab.sandbox.editor.patrols import Return
from stealthlab.sandbox.editor.tools.tool import Pointer, Tool

WAIT = 1  # s that each wait adds
NO_ENEMY = "Click an enemy first."


def _patrol_so_far(editor: Editor) -> tuple[Enemy, int, Place] | None:
    """The selected enemy, where its next step goes, and where it then stands.

    That is after any selected step, or else before it starts to return.
    """
    if not (item := editor.enemy):
        return None
    enemy, last = part_of(editor.draft.level, item), editor.selection[-1]
    index = int(last[3]) + 1 if len(last) > 2 else patrols.outward_end(enemy)
    return enemy, index, next((step.to for step in reversed(enemy.patrol[:index]) if step.to), enemy.at)


def _add_steps(editor: Editor, changes: list[Change], index: int) -> None:
    """`index` is that of the step that was asked for, which takes over from any selected step."""
    item, had_step = editor.enemy or (), len(editor.selection[-1]) > 2
    if editor.change(changes) and had_step:
        editor.select([(*item, "patrol", index)])


def add_wait(editor: Editor) -> None:
    """Or lengthen the wait that is there."""
    if not (so_far := _patrol_so_far(editor)):
        editor.tell(NO_ENEMY)
        return
    enemy, index, _ = so_far
    if index and (wait := enemy.patrol[index - 1].wait) is not None:
        editor.change([Put((*(editor.enemy or ()), "patrol", index - 1, "wait"), wait + WAIT)])
    else:
        _add_steps(editor, [Insert((*(editor.enemy or ()), "patrol", index), {"wait": WAIT})], index)


def shown_return(editor: Editor) -> Return | None:
    """That of the selected enemy's patrol, or else of the next to be drawn."""
    if not (item := editor.enemy):
        return editor.patrol_return
    return patrols.return_of(part_of(editor.draft.level, item), editor.patrol_return)


def choose_return(editor: Editor, kind: Return) -> None:
    editor.patrol_return = kind
    if (item := editor.enemy) and (changes := patrols.returning(item, part_of(editor.draft.level, item), kind)):
        editor.change(changes)
        editor.select([item])


def switch_return(editor: Editor) -> None:
    choose_return(editor, Return.ROUND if shown_return(editor) == Return.BACK else Return.BACK)


class PatrolTool(Tool):
    hint = "Click each stop; it returns by itself. Click again to wait; Shift-click to turn. Enter ends it."
    turns = False

    def press(self, pointer: Pointer) -> None:
        editor = self.editor
        if not (so_far := _patrol_so_far(editor)):
            found = editor.item_at(pointer.place, pointer.reach)
            editor.select([found]) if found and found[0] == "enemies" else editor.tell(NO_ENEMY)
            return
        (enemy, index, (x, y)), item = so_far, editor.enemy or ()
        if self.turns or pointer.shift:
            degrees = math.degrees(math.atan2(pointer.place[1] - y, pointer.place[0] - x))
            step = ANGLE_STEP if editor.snap else 1
            _add_steps(editor, patrols.adding_turn(item, enemy, index, round(degrees / step) * step % 360), index)
        elif self._is_on(pointer, (x, y)):
            add_wait(editor)
        elif self._is_on(pointer, enemy.at) and index == patrols.outward_end(enemy):
            editor.change(patrols.returning(item, enemy, Return.ROUND))
            editor.select([(*item, "patrol", len(part_of(editor.draft.level, item).patrol) - 1)])
        else:
            place = editor.snapped(pointer.place)
            _add_steps(editor, *patrols.adding_stop(item, enemy, index, place, editor.patrol_return))

    def _is_on(self, pointer: Pointer, place: Place) -> bool:
        return math.dist(pointer.place, place) <= pointer.reach or self.editor.snapped(pointer.place) == place

    def guide(self, place: Place | None) -> list[Place]:
        so_far = _patrol_so_far(self.editor)
        return [so_far[2], *super().guide(place)] if so_far else []


class TurnTool(PatrolTool):
    hint = "Click what the enemy turns to face, as the next step of its patrol."
    turns = True

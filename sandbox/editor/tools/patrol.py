"""Clicking out a patrol."""

import math
from typing import Any

from engine.level.draft import Insert, Put
from engine.level.model import Enemy
from sandbox.editor.editor import Editor
from sandbox.editor.handles import ANGLE_STEP
from sandbox.editor.items import Place, part_of
from sandbox.editor.tools.tool import Pointer, Tool

WAIT = 1  # s that each wait adds
NO_ENEMY = "Click an enemy first."


def _patrol_so_far(editor: Editor) -> tuple[Enemy, int, Place] | None:
    """The selected enemy, where its next step goes, and where it then stands. That is after any selected step."""
    if not (item := editor.enemy):
        return None
    enemy, last = part_of(editor.draft.level, item), editor.selection[-1]
    index = int(last[3]) + 1 if len(last) > 2 else len(enemy.patrol)
    return enemy, index, next((step.to for step in reversed(enemy.patrol[:index]) if step.to), enemy.at)


def _add_step(editor: Editor, index: int, step: dict[str, Any]) -> None:
    item, had_step = editor.enemy or (), len(editor.selection[-1]) > 2
    if editor.change([Insert((*item, "patrol", index), step)]) and had_step:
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
        _add_step(editor, index, {"wait": WAIT})


class PatrolTool(Tool):
    hint = "Click where the enemy walks to. Click there again to wait; Shift-click to turn. Enter ends it."
    turns = False

    def press(self, pointer: Pointer) -> None:
        editor = self.editor
        if not (so_far := _patrol_so_far(editor)):
            item = editor.item_at(pointer.place, pointer.reach)
            editor.select([item]) if item and item[0] == "enemies" else editor.tell(NO_ENEMY)
            return
        _, index, (x, y) = so_far
        if self.turns or pointer.shift:
            degrees, step = (
                math.degrees(math.atan2(pointer.place[1] - y, pointer.place[0] - x)),
                ANGLE_STEP if editor.snap else 1,
            )
            _add_step(editor, index, {"face": round(degrees / step) * step % 360})
        elif math.dist(pointer.place, (x, y)) <= pointer.reach:
            add_wait(editor)
        else:
            _add_step(editor, index, {"to": editor.snapped(pointer.place)})

    def guide(self, place: Place | None) -> list[Place]:
        so_far = _patrol_so_far(self.editor)
        return [so_far[2], *super().guide(place)] if so_far else []


class TurnTool(PatrolTool):
    hint = "Click what the enemy turns to face, as the next step of its patrol."
    turns = True

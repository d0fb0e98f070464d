"""The rows of the table of actions for editing a level and for playing it."""

from functools import partial

from stealthlab.sandbox.editor.editor import SNAPS, Editor
from stealthlab.sandbox.editor.items import every_item
from stealthlab.sandbox.editor.tools import patrol, place, select, shapes
from stealthlab.sandbox.editor.tools.tool import Tool
from stealthlab.sandbox.window.controls import Action, Family, after, cycle, toggle

_tools, _edit = (partial(Action, group, families=(Family.EDIT,)) for group in ("Tools", "Editing"))
_play = partial(Action, "Playing", families=(Family.PLAY,))


def _tool(key: str, label: str, about: str, tool: type[Tool]) -> Action:
    return _tools((key,), label, about, lambda s: s.mode.choose_tool(tool), lambda s: type(s.mode.tool) is tool)


# fmt: off
EDIT_ACTIONS = {
    "select": _tool("S", "Select", "Select, move and reshape", select.SelectTool),
    "rectangle": _tool("B", "Rectangle", "Draw a rectangle", shapes.RectangleTool),
    "polygon": _tool("L", "Polygon", "Draw a polygon", shapes.PolygonTool),
    "place-start": _tool("Q", "Start", "Place the start", place.StartTool),
    "place-goal": _tool("X", "Goal", "Place the goal", place.GoalTool),
    "place-pack": _tool("H", "Pack", "Place a health pack", place.PackTool),
    "place-loot": _tool("J", "Loot", "Place a loot spot", place.LootTool),
    "place-enemy": _tool("D", "Enemy", "Place an enemy", place.EnemyTool),
    "patrol": _tool("W", "Walk", "Click out a patrol", patrol.PatrolTool),
    "turn": _tool("U", "Turn", "Add a turn to a patrol", patrol.TurnTool),
    "wait": _tools(("Z",), "Wait", "Add a second's wait to a patrol", lambda s: s.mode.run(patrol.add_wait)),
    "return": _tools(("Ctrl+R",), "", "How a patrol returns: back or round",
                     lambda s: s.mode.run(patrol.switch_return)),
    "material": _tools(("Shift+Tab",), "", "What new shapes are: wall, glass or cover",
                       lambda s: cycle(s.mode.editor, "material")),
    "snap": _tools(("/",), "", "What places snap to",
                   lambda s: setattr(s.mode.editor, "snap", after(s.mode.editor.snap, SNAPS))),

    "undo": _edit(("Ctrl+Z",), "Undo", "Undo", lambda s: s.mode.take_back(Editor.undo), repeats=True),
    "redo": _edit(("Ctrl+Y", "Ctrl+Shift+Z"), "Redo", "Redo", lambda s: s.mode.run(Editor.redo), repeats=True),
    "duplicate": _edit(("Ctrl+D",), "Copy", "Duplicate the selection", lambda s: s.mode.run(Editor.duplicate)),
    "delete": _edit(("Delete", "Backspace"), "Delete", "Delete the selection",
                    lambda s: s.mode.take_back(Editor.delete)),
    "select-all": _edit(("Ctrl+A",), "All", "Select everything",
                        lambda s: s.mode.editor.select(every_item(s.mode.editor.draft.level))),
    "finish": _edit(("Enter",), "Done", "End a polygon or a tool", lambda s: s.mode.finish()),
    "difference": _edit(("7",), "Map", "Map the change since the save",
                        lambda s: toggle(s.mode, "with_difference"), lambda s: s.mode.with_difference),
    "save": Action("Editing", ("Ctrl+S",), "Save", "Save the level", lambda s: s.file_sync.save()),

    "advise": _play(("H",), "Finish from here", "Have the planner finish from here", lambda s: s.mode.advise()),
    "ghost": _play(("B",), "Ghost", "Run beside a found playthrough",
                   lambda s: toggle(s.mode, "with_ghost"), lambda s: s.mode.with_ghost),
    "retry": _play(("Backspace",), "Retry", "Start the attempt over", lambda s: s.mode.retry()),
    "rewatch": _play(("Enter",), "Replay", "Replay the attempt", lambda s: s.mode.replay()),
    "keep": _play(("U",), "Save", "Save the attempt as results", lambda s: s.mode.save()),
}

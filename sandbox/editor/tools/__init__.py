"""The editor's mouse tools, each behind the one interface in `tool`."""

from sandbox.editor.tools.patrol import PatrolTool, TurnTool
from sandbox.editor.tools.place import EnemyTool, GoalTool, LootTool, PackTool, StartTool
from sandbox.editor.tools.select import SelectTool
from sandbox.editor.tools.shapes import PolygonTool, RectangleTool

TOOLS = (
    SelectTool,
    RectangleTool,
    PolygonTool,
    StartTool,
    GoalTool,
    EnemyTool,
    PatrolTool,
    TurnTool,
    PackTool,
    LootTool,
)

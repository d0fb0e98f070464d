"""The editor's mouse tools, each behind the one interface in `tool`."""

from stealthlab.sandbox.editor.tools.patrol import PatrolTool, TurnTool
from stealthlab.sandbox.editor.tools.place import EnemyTool, GoalTool, LootTool, PackTool, StartTool
from stealthlab.sandbox.editor.tools.select import SelectTool
from stealthlab.sandbox.editor.tools.shapes import PolygonTool, RectangleTool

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

"""The keys that a map's properties can set: those of the level's own tables, and a few that only maps have."""

from typing import Annotated, Any, Literal

from pydantic.fields import FieldInfo

from stealthlab.engine.level import model
from stealthlab.engine.level.fields import Amount, Flag, Name, Number, Reach, Table, about

Keys = dict[str, FieldInfo]
DRAWN = ("name", "type", "kind", "at", "start", "ends", "rect", "polygon", "holes", "to", "patrol", "noise")
REFERENCES = ("needs", "when", "key", "opens", "destination", "noise_at")  # which name other things


class _Extras(Table):
    preset: Annotated[Name, about("A type or a preset.")]
    sweep: Annotated[Number, about("The angle through which it turns to and fro.", "°", ge=0, le=360)]
    wait: Annotated[Amount, about("At each end or corner.", "s")]
    open_lines: Annotated[Literal["back", "round", "once"], about("As in a recipe.")]
    opens: Annotated[Any, about("What it opens or switches off.")]
    key: Annotated[Any, about("The key that it needs.")]
    locked: Annotated[Flag, about("It needs a key or a switch.")]
    open: Annotated[Flag, about("It stands open, and so is left out.")]
    destination: Annotated[Any, about("Its other end.")]
    noise: Annotated[Reach, about("How far off its use is heard.", "m")]
    noise_at: Annotated[Any, about("Where that noise is made.")]


def _keys(table: type[Table] | None, *extras: str) -> Keys:
    own = {key: field for key, field in table.model_fields.items() if key not in DRAWN} if table else {}
    return own | {key: _Extras.model_fields[key] for key in extras}


GRID, PLAYER, GOAL = _keys(model.Grid), _keys(model.Player), _keys(model.Goal, "key")
WALL, ZONE, PACK, LOOT_SPOT = _keys(model.Wall), _keys(model.Zone), _keys(model.HealthPack), _keys(model.LootSpot)
ENEMY, SWEEP = _keys(model.Enemy, "preset", "opens"), _keys(None, "sweep")
STOP, WAIT = _keys(model.Step), _keys(None, "wait")
LINE = _keys(None, "wait", "open_lines") | {key: ENEMY[key] for key in ("speed", "loop")}
ITEM = _keys(model.Item, "opens", "noise", "noise_at")
DOOR, PASSAGE = _keys(model.Door, "key", "locked", "open"), _keys(model.Passage, "key", "destination")
EVERY_KEY = GRID | PLAYER | GOAL | WALL | PACK | LOOT_SPOT | STOP | ITEM | DOOR | PASSAGE | LINE | SWEEP | ENEMY

_FACING = "direction dir heading angle rotation orientation yaw look"
OTHER_NAMES = {
    "health": "hp life hit_points max_health",
    "attack": "dps",
    "fov": "field_of_view view_angle vision_angle sight_angle cone_angle",
    "range": "view_range view_distance view_radius sight_range sight_distance sight_radius vision_range "
    "vision_distance vision_radius detection_range",
    "speed": "move_speed walk_speed patrol_speed",
    "turn_speed": "rotation_speed",
    "hearing": "hearing_range hearing_radius",
    "facing": _FACING,
    "face": f"facing {_FACING}",
    "wait": "wait_here wait_time pause",
    "heal": "amount health hp",
    "see_through": "transparent",
    "sweep": "sweep_angle",
    "open_lines": "patrol_mode patrol_type closed",
    "needs": "requires",
    "key": "locked_with key_id required_key lock opened_by",
    "locked": "require_key requires_key needs_key",
    "opens": "unlocks target targets controls toggles trigger_on_kill",
    "destination": "target leads_to to",
}
OPPOSITES = {"see_through": "opaque blocks_sight blocks_vision blocks_view blocks_light"}


def is_extra(field: FieldInfo) -> bool:
    return any(field is extra for extra in _Extras.model_fields.values())


def unit_of(field: FieldInfo) -> str:
    return str(field.json_schema_extra["unit"]) if isinstance(field.json_schema_extra, dict) else ""

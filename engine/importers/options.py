"""What a person says about a game's maps, in a recipe or in the options of `import`."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator
from pydantic_core import PydanticCustomError

from stealthlab.engine.level.fields import Amount, FileName, Flag, Name, Number, Positive, Table, about

LEAST_SCALE, MOST_SCALE = 0.001, 1000  # m a tile
DIRECTIONS = {
    name: 45 * eighths
    for eighths, names in enumerate(
        (
            "right east e",
            "downright southeast se",
            "down south s",
            "downleft southwest sw",
            "left west w",
            "upleft northwest nw",
            "up north n",
            "upright northeast ne",
        )
    )
    for name in names.split()
}


def point_in(text: str | None) -> tuple[float, ...] | None:
    """Two numbers, or three for a place in a scene."""
    number = r"\s*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))\s*"
    found = re.fullmatch(rf"[(\[]?{number},{number}(?:,{number})?[)\]]?", text or "")
    return tuple(float(each) for each in found.groups() if each) if found else None


def _as_list(value: Any) -> Any:
    """One needs no brackets, and a tile's number no quotes."""
    return [str(each) if type(each) is int else each for each in (value if type(value) in (list, tuple) else [value])]


def _as_text(value: Any) -> Any:
    """`[x, y]` as an option gives it."""
    is_point = isinstance(value, list | tuple) and len(value) > 1 and all(type(each) in (int, float) for each in value)
    return ",".join(str(round(each, 4)) for each in value) if is_point else value


def _as_degrees(value: Any) -> Any:
    if isinstance(value, str) and value.lower() not in DIRECTIONS:
        raise PydanticCustomError("layout", "must be up, down, left, right, a point of the compass, or degrees")
    return DIRECTIONS[value.lower()] if isinstance(value, str) else value


def _as_conversion(value: Any) -> Any:
    return value if isinstance(value, dict | Conversion) else {"from": value}


Names = Annotated[tuple[Name, ...], BeforeValidator(_as_list)]
End = Annotated[Name | None, BeforeValidator(_as_text)]
Direction = Annotated[Number, BeforeValidator(_as_degrees)]
Keys = dict[str, Any]  # of a level file, which checks them


class Conversion(Table):
    """How a game writes one key of a level."""

    names: Annotated[Names, about("The game's name for it, or several.", alias="from")] = ()
    unit: Annotated[Name | None, about("The game's unit, such as `px`, `tiles/s`, `ms` or `rad`.")] = None
    times: Annotated[Number, about("A factor, such as 2 for half of a cone's angle.")] = 1.0
    zero: Annotated[Direction, about("Where a facing of 0 points.")] = 0.0
    turns: Annotated[Literal["clockwise", "anticlockwise"], about("The way a facing grows, as seen in the editor.")] = (
        "clockwise"
    )
    values: Annotated[Keys, about("What each of the game's words or numbers stands for, in the level's units.")] = (
        Field(default={})
    )
    opposite: Annotated[Flag, about("The game's true is the level's false.")] = False


class Patrolling(Table):
    open_lines: Annotated[
        Literal["back", "round", "once"] | None,
        about("From the end of an open line or chain, a guard walks `back`, goes `round` to its start, or stays."),
    ] = None
    route: Annotated[Names, about("The guard's property that names its line or its points.")] = ()
    owner: Annotated[Names, about("The property of a line or a point that names its guard.")] = ()
    shared: Annotated[Names, about("A property that has the same value on a guard and on its line or points.")] = ()
    next: Annotated[Names, about("A point's property that names the point after it.")] = ()
    order: Annotated[Names, about("The property that numbers a guard's points.")] = ()
    numbered: Annotated[
        Flag | None,
        about("Whether points `k-1` and `k-2` are the stops of a guard `k`. Left out, if they differ from it."),
    ] = None
    within: Annotated[Amount, about("A guard with no patrol takes a patrol line that passes this near.", "tiles")] = 1.0


class SceneOptions(Table):
    """The person who walks a 3D scene, and how the scene lies."""

    step: Annotated[Number, about("The highest step that can be walked up or down.", "m", ge=0, le=100)] = 0.4
    slope: Annotated[Number, about("The steepest slope that can be walked.", "°", ge=0, le=70)] = 45.0
    headroom: Annotated[Number, about("The least height that can be walked under.", "m", ge=0.1, le=100)] = 1.8
    eye: Annotated[Number, about("What is solid at this height is a wall.", "m", ge=0.05, le=100)] = 1.6
    waist: Annotated[Number, about("What reaches this height but not the eye is a low wall.", "m", ge=0.01, le=100)] = (
        0.7
    )
    voxel: Annotated[
        Number | None,
        about("The width of the columns in which floor is found. Left out, it is chosen.", "m", ge=0.01, le=1),
    ] = None
    up: Annotated[Literal["y", "z"], about("The axis that points up: `y` or `z`.")] = "y"
    forward: Annotated[
        Literal["+x", "-x", "+y", "-y", "+z", "-z"] | None,
        about("The axis of its own that a guard looks along, such as `-z`. Left out, it is chosen."),
    ] = None

    @property
    def level_axes(self) -> str:
        return "X,Z" if self.up == "y" else "X,Y"

    @model_validator(mode="after")
    def _fits_a_person(self) -> Self:
        if 2 * self.step >= self.headroom:
            raise PydanticCustomError("choice", "step must be less than half of headroom")
        if self.waist > self.eye:
            raise PydanticCustomError("choice", "waist must be no higher than eye")
        return self


class ImportOptions(Table):
    """Each list of selectors, if it is not empty, stands in place of the usual names for its role."""

    walls: Names = ()
    glass: Names = ()
    low_walls: Names = ()
    floor: Names = ()
    cover: Names = ()
    guards: Names = ()
    cameras: Names = ()
    patrols: Names = ()
    packs: Names = ()
    doors: Names = ()
    keys: Names = ()
    switches: Names = ()
    loot: Names = ()
    passages: Names = ()
    loot_spots: Names = ()
    high_ground: Names = ()
    safe_rooms: Names = ()
    no_spawn: Names = ()
    ignore: Names = ()
    start: End = None  # a selector, "x,y" in metres, or a place in a scene
    goal: End = None
    scale: Annotated[Number, Field(ge=LEAST_SCALE, le=MOST_SCALE)] | None = None  # m a tile, or a scene's unit
    level: Name | None = None  # of an LDtk project
    scen: FileName | None = None  # of a Moving AI map
    scenario: Annotated[int, Field(strict=True)] | None = None  # from 1

    sprites_face: Direction | None = None  # when neither turned nor flipped
    frame_rate: Positive = 60.0  # per s, for units that count frames
    carries: Names = ()  # keys that the player brings from another level
    ignore_properties: Names = ()
    properties: dict[str, Annotated[Conversion, BeforeValidator(_as_conversion)]] = Field(default={})
    patrolling: Patrolling = Patrolling()
    scene: SceneOptions = SceneOptions()
    player: Keys = Field(default={})
    types: dict[str, Keys] = Field(default={})
    grid: Keys = Field(default={})
    director: Keys = Field(default={})
    expect: Keys = Field(default={})

"""The level, as frozen values. Each field's type, bounds, unit and description are declared here and nowhere else."""

import hashlib
import json
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Strict, model_validator
from pydantic_core import PydanticCustomError

from engine.level import limits

FORMAT = 1

Number = Annotated[float, Strict(), Field(allow_inf_nan=False)]
Amount = Annotated[Number, Field(ge=0, le=limits.MOST_FIGURE)]
Positive = Annotated[Number, Field(gt=0, le=limits.MOST_FIGURE)]
Pace = Annotated[Number, Field(ge=limits.LEAST_SPEED, le=limits.MOST_FIGURE)]
PositiveOrInfinite = Annotated[float, Strict(), Field(gt=0)]
Angle = Annotated[Number, Field(ge=-limits.MOST_FIGURE, le=limits.MOST_FIGURE)]
Coordinate = Annotated[Number, Field(ge=-limits.MOST_COORDINATE, le=limits.MOST_COORDINATE)]
Reach = Annotated[Number, Field(ge=0, le=limits.MOST_COORDINATE)]
Extent = Annotated[Number, Field(gt=0, le=limits.MOST_COORDINATE)]
Side = Annotated[Number, Field(ge=0.1, le=limits.MOST_SIZE)]
Flag = Annotated[bool, Strict()]
Name = Annotated[str, Strict(), Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]


def _written_as(*parts: str) -> BeforeValidator:
    def check(value: Any) -> Any:
        if not isinstance(value, list | tuple) or len(value) != len(parts):
            raise PydanticCustomError("layout", "must be [{parts}]", {"parts": ", ".join(parts)})
        return value

    return BeforeValidator(check)


Point = Annotated[tuple[Coordinate, Coordinate], _written_as("x", "y")]
Size = Annotated[tuple[Side, Side], _written_as("width", "height")]
Rect = Annotated[tuple[Coordinate, Coordinate, Extent, Extent], _written_as("x", "y", "width", "height")]
Ring = Annotated[tuple[Point, ...], Field(max_length=limits.MOST_CORNERS)]


def _about(description: str, unit: str = "", **bounds: Any) -> Any:
    return Field(description=description, json_schema_extra={"unit": unit}, **bounds)


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def _require_one_of(self, *keys: str) -> None:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            raise PydanticCustomError("choice", "needs exactly one of the keys {keys}", {"keys": ", ".join(keys)})


class Grid(Table):
    cell: Annotated[Number, _about("Side of a cell of the occupancy grid and heat maps.", "m", ge=0.01, le=100)] = 0.25
    tick: Annotated[Number, _about("How often enemies look.", "s", ge=0.005, le=10)] = 0.1
    horizon: Annotated[Positive | None, _about("No playthrough lasts longer. Left out, it is chosen.", "s")] = None


class Player(Table):
    start: Annotated[Point, _about("Where every playthrough begins.", "m")]
    speed: Annotated[Pace, _about("Top speed. The player may also wait.", "m/s")] = 3.5
    radius: Annotated[Reach, _about("Of the disc that must keep clear of walls.", "m")] = 0.3
    health: Annotated[PositiveOrInfinite, _about("At the start, and the most. May be `inf`.")] = 100.0
    attack: Annotated[Amount, _about("Damage dealt.", "per s")] = 10.0


class Goal(Table):
    at: Annotated[Point, _about("The centre.", "m")]
    radius: Annotated[Extent, _about("The player's centre must come this close.", "m")] = 0.5


class Shape(Table):
    rect: Annotated[Rect | None, _about("`[x, y, width, height]`. Give this or `polygon`.", "m")] = None
    polygon: Annotated[Ring | None, _about("Three or more corners in order. May be concave.", "m")] = None
    holes: Annotated[tuple[Ring, ...], _about("Polygons cut out of `polygon`.", "m")] = ()

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        self._require_one_of("rect", "polygon")
        if self.holes and self.rect:
            raise PydanticCustomError("choice", "holes go with polygon, not with rect")
        return self


class Wall(Shape):
    see_through: Annotated[Flag, _about("Glass, a fence or a pit: it stops feet only.")] = False


class Zone(Shape):
    kind: Annotated[Literal["cover"], _about('`"cover"` is tall grass or shadow, which hides from cones.')]


class Step(Table):
    to: Annotated[Point | None, _about("Turn to face this point, then walk straight to it.", "m")] = None
    face: Annotated[Angle | None, _about("Turn on the spot.", "°")] = None
    wait: Annotated[Amount | None, _about("Stand still.", "s")] = None
    speed: Annotated[Positive | None, _about("In place of the enemy's, for this step.", "m/s")] = None
    turn_speed: Annotated[PositiveOrInfinite | None, _about("In place of the enemy's, for this step.", "°/s")] = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        self._require_one_of("to", "face", "wait")
        return self


class Enemy(Table):
    name: Annotated[Name | None, _about("Unique. Left out, it is e1, e2, ... by position in the file.")] = None
    at: Annotated[Point, _about("Where it stands, or begins its patrol.", "m")]
    facing: Annotated[Angle, _about("0 is along +x, and 90 is down the screen.", "°")] = 0.0
    alarm: Annotated[Flag, _about("A camera or tripwire: never fought, and being seen ends the playthrough.")] = False
    health: Annotated[Positive, _about("Killing it takes this divided by the player's attack.")] = 30.0
    attack: Annotated[Amount, _about("Damage dealt.", "per s")] = 5.0
    fov: Annotated[Number, _about("The cone's full angle.", "°", ge=0, le=360)] = 70.0
    range: Annotated[Reach, _about("The cone's length.", "m")] = 5.0
    radius: Annotated[Reach, _about("This close, the player is noticed from any side, even in cover.", "m")] = 0.4
    speed: Annotated[Amount, _about("Of walking.", "m/s")] = 1.2
    turn_speed: Annotated[PositiveOrInfinite, _about("`inf` turns at once.", "°/s")] = 180.0
    offset: Annotated[Amount, _about("How much of the patrol is already done at t = 0.", "s")] = 0.0
    loop: Annotated[Flag, _about("Repeat the patrol, or stay where it ends.")] = True
    patrol: Annotated[tuple[Step, ...], _about("Steps, in order.", max_length=limits.MOST_PATROL_STEPS)] = ()


class HealthPack(Table):
    at: Annotated[Point, _about("Where it lies.", "m")]
    heal: Annotated[Positive | None, _about("Health restored. Left out, it heals to full.")] = None


class Level(Table):
    format: Annotated[int, Strict(), _about("The version of the file format.", ge=1, le=FORMAT)] = FORMAT
    name: Annotated[Name, _about("Shown in the window and the results.")] = "Untitled level"
    size: Annotated[Size, _about("`[width, height]`. The edge stops the player.", "m")]
    grid: Grid = Grid()
    player: Player
    goal: Goal
    walls: Annotated[tuple[Wall, ...], Field(max_length=limits.MOST_WALLS)] = ()
    enemies: Annotated[tuple[Enemy, ...], Field(max_length=limits.MOST_ENEMIES)] = ()
    health_packs: Annotated[tuple[HealthPack, ...], Field(max_length=limits.MOST_PACKS)] = ()
    zones: Annotated[tuple[Zone, ...], Field(max_length=limits.MOST_ZONES)] = ()

    @property
    def fingerprint(self) -> str:
        """Tells levels apart, whatever their comments or layout. Fields that a later version adds do not change it."""
        content = json.dumps(self.model_dump(exclude_unset=True), sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:16]

    @property
    def enemy_names(self) -> tuple[str, ...]:
        return tuple(enemy_name(enemy, index) for index, enemy in enumerate(self.enemies))


def enemy_name(enemy: Enemy, index: int) -> str:
    return enemy.name or f"e{index + 1}"

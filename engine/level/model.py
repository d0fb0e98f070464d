"""The level, as frozen values. Each field's type, bounds, unit and description are declared here and nowhere else."""

import contextlib
import hashlib
import json
import math
from typing import Annotated, Any, Literal, Self, get_args

import shapely
from pydantic import Field, Strict, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from stealthlab.engine.level import limits
from stealthlab.engine.level.director import DirectorParameters
from stealthlab.engine.level.expect import Expect
from stealthlab.engine.level.fields import (
    Amount,
    AmountOrInfinite,
    Angle,
    Condition,
    Count,
    CountOrInfinite,
    Extent,
    FileName,
    Flag,
    Name,
    NearAndFar,
    Number,
    Pace,
    Point,
    Positive,
    PositiveOrInfinite,
    Reach,
    Rect,
    Ring,
    Share,
    Size,
    Table,
    about,
    written_as,
)
from stealthlab.engine.level.presets import PRESETS

FORMAT = 1
USUAL_CELL, USUAL_SPEED = 0.25, 3.5  # m and m/s
SPEEDS_ON_FOOT = 0.5, 20.0  # m/s; a level whose player is slower or faster may be in other units
SMALL_CELLS_ALONG, LARGE_CELLS_ALONG = 16, 128  # the longer side of such a level, at which scaling its cell stops
Supply = Literal["kit", "pills", "weapon", "ammo"]

Needs = Annotated[Condition, about("The condition that must hold for the player to use it.")]
When = Annotated[Condition, about("It is there only while this condition holds.")]
FactName = Annotated[Name, about("Unique. It is also the fact that holds once it has been used.")]
UseTime = Annotated[Amount, about("For which the player stands still to use it.", "s")]
Lasts = Annotated[PositiveOrInfinite, about("Its fact lapses after this long, and it can be used again.", "s")]


class Grid(Table):
    cell: Annotated[Number, about("Side of a cell of the occupancy grid and heat maps.", "m", ge=0.01, le=100)] = (
        USUAL_CELL
    )
    tick: Annotated[Number, about("How often enemies look.", "s", ge=0.005, le=10)] = 0.1
    horizon: Annotated[Positive | None, about("No playthrough lasts longer. Left out, it is chosen.", "s")] = None

    def with_default_cell(self, cell: float) -> "Grid":
        """It stays a default, so that the level's fingerprint is the same."""
        given = self.model_fields_set
        return self if "cell" in given else Grid.model_construct(set(given), **dict(self) | {"cell": cell})


def default_cell(size: tuple[float, float], speed: float) -> float:
    """The usual one, doubled or halved to follow the player's speed if the level is far from a scale of metres."""
    cell, side, to_scale = USUAL_CELL, max(size), USUAL_CELL * speed / USUAL_SPEED
    while speed > SPEEDS_ON_FOOT[1] and 2 * cell <= min(to_scale, side / LARGE_CELLS_ALONG):
        cell *= 2
    while speed < SPEEDS_ON_FOOT[0] and cell > max(to_scale, side / SMALL_CELLS_ALONG, 0.02):
        cell /= 2
    return cell


class Player(Table):
    start: Annotated[Point, about("Where every playthrough begins.", "m")]
    speed: Annotated[Pace, about("Top speed. The player may also wait.", "m/s")] = USUAL_SPEED
    radius: Annotated[Reach, about("Of the disc that must keep clear of walls.", "m")] = 0.3
    health: Annotated[PositiveOrInfinite, about("At the start, and the most. May be `inf`.")] = 100.0
    attack: Annotated[Amount, about("Damage dealt.", "per s")] = 10.0
    fights: Annotated[Flag, about("Otherwise, to be seen by a guard ends the playthrough as an alarm does.")] = True
    ammo: Annotated[CountOrInfinite, about("Rounds at the start.")] = math.inf
    shot: Annotated[Positive, about("The damage of one round.")] = 10.0
    melee: Annotated[Amount | None, about("Damage dealt without rounds. Left out, half of `attack`.", "per s")] = None
    sneak_speed: Annotated[
        Amount | None, about("No faster than this is sneaking. Left out, half of `speed`.", "m/s")
    ] = None
    takedown: Annotated[Amount | None, about("How long a takedown takes. Left out, there are none.", "s")] = None
    stones: Annotated[CountOrInfinite, about("To throw, at the start.")] = 0.0
    throw_range: Annotated[Reach, about("How far a stone can be thrown.", "m")] = 8.0
    stone_noise: Annotated[Reach, about("How far off a stone is heard.", "m")] = 5.0
    fight_noise: Annotated[Reach, about("How far off the start of a fight is heard.", "m")] = 0.0
    view: Annotated[Reach, about("How far a simulated player sees enemies and their cones.", "m")] = 15.0
    view_through_walls: Annotated[Flag, about("As in a top-down game. Otherwise it needs a clear line.")] = True

    @property
    def top_sneak_speed(self) -> float:
        return self.speed / 2 if self.sneak_speed is None else min(self.sneak_speed, self.speed)


class Goal(Table):
    at: Annotated[Point, about("The centre.", "m")]
    radius: Annotated[Extent, about("The player's centre must come this close.", "m")] = 0.5
    needs: Annotated[Condition, about("The goal counts only while this condition holds.")] = ()


class Shape(Table):
    rect: Annotated[Rect | None, about("`[x, y, width, height]`. Give this or `polygon`.", "m")] = None
    polygon: Annotated[Ring | None, about("Three or more corners in order. May be concave.", "m")] = None
    holes: Annotated[tuple[Ring, ...], about("Polygons cut out of `polygon`.", "m")] = ()

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        self._require_one_of("rect", "polygon")
        if self.holes and self.rect:
            raise PydanticCustomError("choice", "holes go with polygon, not with rect")
        return self


def polygon_of(shape: Shape) -> shapely.Polygon:
    if shape.rect:
        x, y, width, height = shape.rect
        return shapely.box(x, y, x + width, y + height)
    return shapely.Polygon(shape.polygon, shape.holes)


class Wall(Shape):
    see_through: Annotated[Flag, about("Glass, a fence or a pit: it stops feet only.")] = False
    low: Annotated[Flag, about("Waist high: it stops feet, and hides only a sneaking player or a body.")] = False
    when: When = ()


class Door(Shape):
    name: FactName
    see_through: Annotated[Flag, about("Bars or glass: it stops feet only.")] = False
    needs: Needs = ()
    time: UseTime = 0.0
    lasts: Lasts = math.inf


class Noise(Table):
    at: Annotated[Point, about("Where it is made.", "m")]
    radius: Annotated[Reach, about("How far off it is heard.", "m")]


class Item(Table):
    name: FactName
    at: Annotated[Point, about("Where it lies.", "m")]
    kind: Annotated[Literal["loot", "key", "switch"], about("`loot`, `key` or `switch`. It sets only the look.")] = (
        "loot"
    )
    needs: Needs = ()
    time: UseTime = 0.0
    lasts: Lasts = math.inf
    ammo: Annotated[Count, about("Rounds that each use gives.")] = 0
    stones: Annotated[Count, about("Stones that each use gives.")] = 0
    noise: Annotated[Noise | None, about("`{ at = [x, y], radius = r }`: a noise made as each use ends.")] = None


class Passage(Table):
    name: Annotated[Name, about("Unique.")]
    ends: Annotated[tuple[Point, Point], written_as("[x, y]", "[x, y]"), about("Its two ends.", "m")]
    time: Annotated[Amount, about("From one end to the other.", "s")] = 1.0
    one_way: Annotated[Flag, about("It can be entered only at the first end.")] = False
    needs: Needs = ()


class Zone(Shape):
    kind: Annotated[
        Literal["cover", "high", "safe_room", "no_spawn", "alarm"],
        about("`cover` hides the player from cones. `high`, `safe_room`, `no_spawn` and `alarm` are for the Director."),
    ]
    when: When = ()


class Step(Table):
    to: Annotated[Point | None, about("Turn to face this point, then walk straight to it.", "m")] = None
    face: Annotated[Angle | None, about("Turn on the spot.", "°")] = None
    wait: Annotated[Amount | None, about("Stand still.", "s")] = None
    speed: Annotated[Positive | None, about("In place of the enemy's, for this step.", "m/s")] = None
    turn_speed: Annotated[PositiveOrInfinite | None, about("In place of the enemy's, for this step.", "°/s")] = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        self._require_one_of("to", "face", "wait")
        return self


class Enemy(Table):
    name: Annotated[Name | None, about("Unique. Left out, it is e1, e2, ... by position in the file.")] = None
    type: Annotated[Name | None, about("A table of `[types]` or a preset, whose keys it takes where it has none.")] = (
        None
    )
    at: Annotated[Point, about("Where it stands, or begins its patrol.", "m")]
    facing: Annotated[Angle, about("0 is along +x, and 90 is down the screen.", "°")] = 0.0
    alarm: Annotated[Flag, about("A camera or tripwire: never fought, and being seen ends the playthrough.")] = False
    health: Annotated[Positive, about("Killing it takes this divided by the player's attack.")] = 30.0
    attack: Annotated[Amount, about("Damage dealt.", "per s")] = 5.0
    fov: Annotated[Number, about("The cone's full angle.", "°", ge=0, le=360)] = 70.0
    range: Annotated[Reach, about("The cone's length.", "m")] = 5.0
    radius: Annotated[Reach, about("This close, the player is noticed from any side, even in cover.", "m")] = 0.4
    speed: Annotated[Amount, about("Of walking.", "m/s")] = 1.2
    turn_speed: Annotated[PositiveOrInfinite, about("`inf` turns at once.", "°/s")] = 180.0
    offset: Annotated[Amount, about("How much of the patrol is already done at t = 0.", "s")] = 0.0
    loop: Annotated[Flag, about("Repeat the patrol, or stay where it ends.")] = True
    patrol: Annotated[tuple[Step, ...], about("Steps, in order.", max_length=limits.MOST_PATROL_STEPS)] = ()
    when: When = ()
    raises: Annotated[
        Name | None,
        about("A fact that holds once it has spotted the player or found a body. Play outlasts such an alarm."),
    ] = None
    notice: Annotated[
        NearAndFar,
        about("The sensing that fills its meter: one number, or `[near, far]` from no distance to `range`.", "s"),
    ] = (0.0, 0.0)
    forget: Annotated[AmountOrInfinite, about("In which a full meter drains.", "s")] = 8.0
    sneak_range: Annotated[Reach | None, about("The cone's length for a sneaking player. Left out, `range`.", "m")] = (
        None
    )
    hearing: Annotated[Reach, about("It senses a running player this near, through any wall.", "m")] = 0.0
    curious: Annotated[Share | None, about("It goes to look when it senses the player with its meter this full.")] = (
        None
    )
    takedown: Annotated[Flag, about("It can be taken down, if the player has `takedown`.")] = True
    finds_bodies: Annotated[Flag, about("It finds a body that lies in its cone.")] = False
    reacts: Annotated[
        Literal["walk", "turn", "never"],
        about("`walk`, `turn` or `never`: what it does about a glimpse, a noise or a body."),
    ] = "walk"
    linger: Annotated[Amount, about("How long it looks before it goes back.", "s")] = 3.0
    hurry: Annotated[Positive | None, about("Its speed on a detour. Left out, `speed`.", "m/s")] = None

    @property
    def sneaking_range(self) -> float:
        return self.range if self.sneak_range is None else self.sneak_range


class EnemyType(Enemy):
    at: Annotated[Point, about("Where it stands, or begins its patrol.", "m")] = (0.0, 0.0)


def with_types(data: Any) -> Any:
    """A parsed file in which each enemy has the keys of its type. A type with mistakes gives none."""
    if not (isinstance(data, dict) and isinstance(data.get("enemies"), list | tuple)):
        return data
    types = {name: preset.keys for name, preset in PRESETS.items()}
    for name, keys in data["types"].items() if isinstance(data.get("types"), dict) else ():
        types[name] = {}
        with contextlib.suppress(ValidationError):
            types[name] = EnemyType.model_validate(keys).model_dump(exclude_unset=True)
    enemies = [types.get(str(e.get("type")), {}) | e if isinstance(e, dict) else e for e in data["enemies"]]
    return data | {"enemies": enemies}


class HealthPack(Table):
    at: Annotated[Point, about("Where it lies.", "m")]
    heal: Annotated[Positive | None, about("Health restored. Left out, it heals to full.")] = None


class LootSpot(Table):
    at: Annotated[Point, about("Where the Director may leave an item.", "m")]
    items: Annotated[tuple[Supply, ...], about("What it may leave.", min_length=1, max_length=100)] = get_args(Supply)


class Background(Table):
    image: Annotated[FileName, about("A picture to trace, by its path from the level file.")]
    scale: Annotated[Number, about("The side of one of its pixels.", "m", ge=0.0001, le=100)]
    at: Annotated[Point, about("Where its top left corner lies.", "m")] = (0.0, 0.0)
    opacity: Annotated[Share, about("From 0 to 1.")] = 0.5


class Level(Table):
    format: Annotated[int, Strict(), about("The version of the file format.", ge=1, le=FORMAT)] = FORMAT
    name: Annotated[Name, about("Shown in the window and the results.")] = "Untitled level"
    size: Annotated[Size, about("`[width, height]`. The edge stops the player.", "m")]
    grid: Grid = Grid()
    player: Player
    goal: Goal
    walls: Annotated[tuple[Wall, ...], Field(max_length=limits.MOST_WALLS)] = ()
    enemies: Annotated[tuple[Enemy, ...], Field(max_length=limits.MOST_ENEMIES)] = ()
    types: dict[str, EnemyType] = Field(default={}, max_length=limits.MOST_ENEMIES)
    items: Annotated[tuple[Item, ...], Field(max_length=limits.MOST_FACTS)] = ()
    doors: Annotated[tuple[Door, ...], Field(max_length=limits.MOST_FACTS)] = ()
    passages: Annotated[tuple[Passage, ...], Field(max_length=limits.MOST_PASSAGES)] = ()
    health_packs: Annotated[tuple[HealthPack, ...], Field(max_length=limits.MOST_PACKS)] = ()
    zones: Annotated[tuple[Zone, ...], Field(max_length=limits.MOST_ZONES)] = ()
    loot_spots: Annotated[tuple[LootSpot, ...], Field(max_length=limits.MOST_LOOT_SPOTS)] = ()
    background: Background | None = None
    director: DirectorParameters = DirectorParameters()
    expect: Expect = Expect()

    _take_types = model_validator(mode="before")(staticmethod(with_types))

    @model_validator(mode="after")
    def _scale_cell(self) -> Self:
        vars(self)["grid"] = self.grid.with_default_cell(default_cell(self.size, self.player.speed))
        return self

    def with_default_cell(self, cell: float) -> Self:
        level = self.model_copy()
        vars(level)["grid"] = self.grid.with_default_cell(cell)  # an update would count as a key of the file
        return level

    def __hash__(self) -> int:
        """Without the types, which the enemies have taken in."""
        return hash(tuple(value for key, value in self if key != "types"))

    @property
    def usables(self) -> tuple[Item | Door, ...]:
        return (*self.items, *self.doors)

    @property
    def is_mission(self) -> bool:
        """Whether there is more to it than a walk among enemies, walls and cover that are always there."""
        changes = any(thing.when for things in (self.walls, self.zones, self.enemies) for thing in things)
        raises = any(enemy.raises for enemy in self.enemies)
        return bool(self.usables or self.passages or self.goal.needs or changes or raises)

    @property
    def has_mechanics(self) -> bool:
        return self.is_mission or self.has_verbs

    @property
    def has_verbs(self) -> bool:
        """Whether it has any of the verbs of stealth: suspicion, sneaking, takedowns, bodies or noise."""
        player = self.player
        return bool(
            player.takedown is not None
            or player.stones
            or player.fight_noise
            or self.rewards_sneaking
            or any(item.stones or item.noise for item in self.items)
            or any(wall.low for wall in self.walls)
            or any(
                any(enemy.notice) or enemy.finds_bodies or enemy.sneaking_range > enemy.range for enemy in self.enemies
            )
        )

    @property
    def rewards_sneaking(self) -> bool:
        hides = any(wall.low and not wall.see_through for wall in self.walls)
        return hides or any(enemy.hearing or enemy.sneaking_range < enemy.range for enemy in self.enemies)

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

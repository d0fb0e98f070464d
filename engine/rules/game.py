"""All that the step of play reads, and what the player can do where."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, whole
from stealthlab.engine.geometry.floor import Floor
from stealthlab.engine.geometry.outline import Outline
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.geometry.sliding import is_screened
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.facts import fact_holds, holds
from stealthlab.engine.rules.fixtures import BARRIER, SOLID, is_in_the_way, nearest_point
from stealthlab.engine.rules.sightings import Sight
from stealthlab.engine.rules.state import Start, has_pack
from stealthlab.engine.rules.targets import FIRST_PACK, Place, Verb
from stealthlab.engine.rules.world import Layout, World
from stealthlab.engine.tolerances import CONTACT, EYE_GAP, GRAZE


@by_reference
class Game(NamedTuple):
    world: World
    floor: Floor
    sight: Sight
    targets: Array  # TARGET
    packs_end: int  # the first target that is no pack, after the goal
    speed: float  # m/s
    full_health: float


def game_of(layout: Layout, floor: Floor, sight: Sight) -> Game:
    player, packs_end = layout.level.player, FIRST_PACK + len(layout.level.health_packs)
    return Game(layout.world, floor, sight, layout.targets, packs_end, player.speed, player.health)


def start_of(level: Level, world: World) -> Start:
    return Start(*level.player.start, 0, level.player.health, world.opening)


@inlined
def aim_at(game: Game, target: Row, x: float, y: float) -> Place:
    """The point of a target that a player at (x, y) reaches for."""
    return (
        nearest_point(game.world.fixtures, target.fixture, x, y)
        if game.world.varies and target.fixture >= 0
        else (target.x, target.y)
    )


@inlined
def is_available(world: World, row: Array, target: Row, tick: int) -> bool:
    """Whether it could be done at a tick, from within reach."""
    if target.verb == Verb.HEAL:
        return has_pack(world, row, target.subject)
    in_use = target.verb == Verb.USE and fact_holds(world.facts, row, target.subject, tick)
    return not in_use and (holds(world.facts, row, target.needs, tick) if world.varies else True)


@inlined
def can_do(game: Game, row: Array, action: int, x: float, y: float, tick: float) -> bool:
    target = game.targets[action]
    to_x, to_y = aim_at(game, target, x, y)
    return length(to_x - x, to_y - y) <= target.reach and _can_touch(
        game, row, whole(action), (x, y), (to_x, to_y), np.float64(tick)
    )


@outlined
def _can_touch(game: Game, row: Array, action: int, place: Place, aim: Place, tick: float) -> bool:
    takes_time = game.targets[action].ticks > 0
    if not is_available(game.world, row, game.targets[action], int(tick)) or (takes_time and tick != int(tick)):
        return False
    if game.world.has_mechanics and takes_time:
        return not is_barred(game, row, int(tick), place, aim)
    return not _is_screened(game, game.floor.outline, row, int(tick), whole(SOLID), place, aim)


@outlined
def is_barred(game: Game, row: Array, tick: int, place: Place, aim: Place) -> bool:
    """Whether a wall that is not low lies between the player and what it reaches for, which may be on a wall's face."""
    (x, y), (to_x, to_y) = place, aim
    share = 1 - EYE_GAP / max(length(to_x - x, to_y - y), EYE_GAP)
    short = x + share * (to_x - x), y + share * (to_y - y)
    return _is_screened(game, game.floor.barriers, row, tick, whole(BARRIER), place, short)


@outlined
def _is_screened(game: Game, walls: Outline, row: Array, tick: int, does: int, place: Place, aim: Place) -> bool:
    (x, y), (to_x, to_y) = place, aim
    share = 1 - 2 * CONTACT / max(length(to_x - x, to_y - y), 2 * CONTACT)
    if is_screened(walls, x, y, to_x, to_y):
        return True
    return game.world.varies and is_in_the_way(
        game.world.fixtures, row, tick, does, x, y, x + share * (to_x - x), y + share * (to_y - y), GRAZE
    )

"""Takedowns and throws: their actions, when they can be done, and what they change.

They have no row among the targets. A takedown's action holds its enemy, and a throw's holds its aim.
"""

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.geometry.floor import fits
from stealthlab.engine.geometry.outline import touches
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.facts import FOR_GOOD
from stealthlab.engine.rules.fixtures import OPAQUE, SOLID, is_in_the_way
from stealthlab.engine.rules.game import Game, is_barred
from stealthlab.engine.rules.poses import pose_of
from stealthlab.engine.rules.state import History, change, establish, is_there, is_watching
from stealthlab.engine.rules.suspicion import senses_now
from stealthlab.engine.rules.targets import FIRST_TAKEDOWN, FIRST_THROW, Place
from stealthlab.engine.rules.world import BODIES, FALLEN, STONES, THROWN, World, column_for
from stealthlab.engine.tolerances import GRAZE, TAKEDOWN_REACH

AIM_BITS = 15  # for each axis, across the level
AIM_STEPS = 2**AIM_BITS - 1


@inlined
def takedown_of(enemy: int) -> int:
    return FIRST_TAKEDOWN + enemy


@inlined
def is_takedown(action: int) -> bool:
    return FIRST_TAKEDOWN <= action < FIRST_THROW


@inlined
def throw_at(world: World, x: float, y: float) -> int:
    """The action that throws a stone to the nearest place that can be aimed at."""
    across, down = min(max(x / world.verbs.width, 0.0), 1.0), min(max(y / world.verbs.height, 0.0), 1.0)
    return FIRST_THROW + (int(across * AIM_STEPS + 0.5) << AIM_BITS) + int(down * AIM_STEPS + 0.5)


@inlined
def aim_of(world: World, throw: int) -> Place:
    across, down = throw >> AIM_BITS & AIM_STEPS, throw & AIM_STEPS
    return across / AIM_STEPS * world.verbs.width, down / AIM_STEPS * world.verbs.height


@inlined
def stones_of(world: World, row: Array) -> int:
    return row[world.verbs.player_from + STONES] if world.has_verbs else 0


@inlined
def is_takeable(world: World, row: Array, enemy: int, tick: int) -> bool:
    """From within reach, and unsensed."""
    return world.enemies[enemy].takedown and is_watching(row, enemy) and is_there(world, row, enemy, tick)


@outlined
def can_take_down(game: Game, events: Array, row: Array, enemy: int, tick: int, place: Place) -> bool:
    """For a row that has had the tick's look."""
    world = game.world
    if not is_takeable(world, row, enemy, tick) or senses_now(world, row, enemy, tick):
        return False
    pose = pose_of(world, events, row, enemy, tick)
    is_near = length(pose.x - place[0], pose.y - place[1]) <= world.enemies[enemy].radius + TAKEDOWN_REACH
    return is_near and not is_barred(game, row, tick, place, (pose.x, pose.y))


@outlined
def can_throw(game: Game, row: Array, tick: int, place: Place, aim: Place) -> bool:
    world, (x, y), (to_x, to_y) = game.world, place, aim
    return (
        stones_of(world, row) > 0
        and length(to_x - x, to_y - y) <= world.verbs.throw_range
        and fits(game.floor, to_x, to_y)
        and not touches(world.opaque, x, y, to_x, to_y, GRAZE)
        and not is_in_the_way(world.fixtures, row, tick, OPAQUE, x, y, to_x, to_y, GRAZE)
        and not is_in_the_way(world.fixtures, row, tick, SOLID, to_x, to_y, to_x, to_y, game.floor.radius)
    )


@outlined
def fall(world: World, history: History, state: Row, enemy: int, stopped: int, fallen: int) -> None:
    """Change a state's own row for an enemy who stopped at one tick, and lies there from another."""
    change(history, state, enemy, stopped)
    establish(world, history, state, world.enemies[enemy].fact, fallen, FOR_GOOD)
    if world.has_verbs:
        history.rows[state.row, column_for(world, enemy) + FALLEN] = fallen
        history.rows[state.row, world.verbs.player_from + BODIES] += 1


@inlined
def throw(world: World, history: History, state: Row) -> None:
    """Change a state's own row for a throw that has ended."""
    first = world.verbs.player_from
    change(history, state, first + STONES, history.rows[state.row, first + STONES] - 1)
    history.rows[state.row, first + THROWN] += 1

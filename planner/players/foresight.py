"""Questions that a player asks of its belief: who would sense it at some place and time, and who would find a body."""

import math

from stealthlab.engine.arrays import Array, truth
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.poses import Pose
from stealthlab.engine.rules.suspicion import NOBODY
from stealthlab.engine.rules.targets import Place
from stealthlab.engine.rules.vision import BUMPED, UNSEEN, Presence, in_view, is_running, sight_of_player
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import TINY
from stealthlab.planner.players.belief import FURTHEST_GUESS, Belief, Knowledge, expected_pose, notice_at, turn_between
from stealthlab.planner.players.mind import Player

GLANCE = 0.2  # s between the moments that it thinks of
CAUTIOUS = 0.6  # of its daring: the meter that it will fill for what it cannot break off


@inlined
def is_minded(belief: Belief, enemy: int) -> bool:
    return belief.known[enemy].knowledge != Knowledge.NONE and not belief.known[enemy].defied


@outlined
def expected_rate(
    world: World, row: Array, belief: Belief, enemy: int, time: float, error: float, place: Place, speed: float
) -> float:
    """How much of an enemy's meter it expects to fill in a second, at a place that it passes at some speed."""
    traits, (x, y), runs = world.enemies[enemy], place, is_running(world, speed * world.tick)
    eye_x, eye_y, facing = expected_pose(world, belief, enemy, time, error)
    distance = length(x - eye_x, y - eye_y)
    if distance > traits.furthest:
        return 0.0
    last_x, last_y, faced = expected_pose(world, belief, enemy, time - GLANCE, error)
    turn = turn_between(faced, facing) if traits.turn_speed < math.inf else math.nan
    pose = Pose(eye_x, eye_y, facing, math.cos(facing), math.sin(facing), turn)
    before = Pose(last_x, last_y, faced, math.cos(faced), math.sin(faced), math.nan)
    sight = sight_of_player(world, row, enemy, round(time / world.tick), pose, before, Presence(x, y, x, y, runs, runs))
    if sight == UNSEEN and not (runs and distance < belief.known[enemy].hearing):
        return 0.0
    return 1 / (world.tick if sight == BUMPED else max(notice_at(traits, distance), world.tick))


@outlined
def first_witness(
    world: World, row: Array, player: Player, victim: int, place: Place, start: float, leaves: float, until: float
) -> tuple[int, float]:
    """Who would spot it at a place before it leaves, or find a body there until some time; or NOBODY. And when."""
    belief, person, error, (x, y) = player.belief, player.self[0], player.mind[0].error, place
    for enemy in range(len(belief.known)):
        known, traits = belief.known[enemy], world.enemies[enemy]
        if enemy == victim or not is_minded(belief, enemy):
            continue
        repeats = max(start, known.back) + (known.lap if known.knowledge == Knowledge.LAP else FURTHEST_GUESS) + GLANCE
        finds_until = min(until, repeats) if traits.found_at >= 0 else -math.inf
        time, meter, before = start, known.meter, math.nan
        while time <= max(leaves, finds_until):
            eye_x, eye_y, facing = expected_pose(world, belief, enemy, time, error)
            distance = length(x - eye_x, y - eye_y) + TINY
            gap = distance - traits.furthest - person.margin
            if gap > 0:
                time, before = time + max(gap * world.tick / (traits.top_stride + TINY), GLANCE), math.nan
                continue
            rate = expected_rate(world, row, belief, enemy, time, error, place, 0.0) if time <= leaves else 0.0
            meter += rate * GLANCE
            if rate and meter > CAUTIOUS * person.daring:
                return enemy, time
            if time <= finds_until and distance <= traits.range + person.margin:
                swept = 0.0 if math.isnan(before) or traits.turn_speed == math.inf else turn_between(facing, before)
                aside = abs(turn_between(facing + swept / 2, math.atan2(y - eye_y, x - eye_x)))
                eye, yes = Pose(eye_x, eye_y, facing, 0.0, 0.0, 0.0), truth(True)
                in_cone = aside <= traits.half_fov + abs(swept) / 2 + person.margin / 2 / distance
                if in_cone and in_view(world, row, round(time / world.tick), eye, x, y, yes, yes):
                    return enemy, time
            time, before = time + GLANCE, facing
    return NOBODY, math.inf

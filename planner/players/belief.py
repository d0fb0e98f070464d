"""Observing and believing. With `reactions.py`, it is the only code that tells a player anything about the enemies.

A player expects an enemy to carry on as it is going, until it has watched a lap; then it expects the lap, a little
early or late. While it is still studying one, it allows for a turn at any moment. The result is a *forecast*: where
each enemy that it knows of will look, at each step of the next few seconds.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns, starts_of
from stealthlab.engine.geometry.floor import fits
from stealthlab.engine.geometry.outline import Outline
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, kernel, outlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.rules.events import EVENT
from stealthlab.engine.rules.poses import is_on_detour, pose_of
from stealthlab.engine.rules.state import NODE, is_there, is_watching
from stealthlab.engine.rules.suspicion import gain_of
from stealthlab.engine.rules.vision import Presence, in_view
from stealthlab.engine.rules.world import Reaction, World
from stealthlab.engine.tolerances import SNEAK_SLACK
from stealthlab.planner.grid.floor_plan import FloorPlan
from stealthlab.planner.grid.occupancy import Occupancy

STEPS = 64  # of a forecast, so that a word has a bit for each
HALF = STEPS // 2
X, Y, COS, SIN, COS_HALF, SIN_HALF = (np.uint64(column * HALF) for column in range(6))  # where each begins
LEAST_WATCH = 2.0  # s to be sure that an enemy stands still
MEMORY = 1.5  # s after which an enemy out of view is forgotten
FURTHEST_GUESS = 4.0  # s for which an enemy is expected to carry on
SURPRISING_METRES, SURPRISING_TURN = 0.25, math.radians(10)
SHARP_TURN = math.radians(30)  # in a step
EYE_MOVE = 0.8  # m that an enemy walks before its lines of sight are worked out anew
BEAT_SAMPLES = 48  # poses of a lap, from which the ground that it watches is measured
SLOWEST_SNEAK = 0.15  # of its speed: a player does not think of sneaking any slower
SLOW_NOTICE = 0.4  # s from which a meter looks worth a dash
USUAL_LINGER = 2.0  # s that it expects of an enemy whom it has not yet seen linger
MOST_KEYS = 64  # of an expected detour


class Knowledge(IntEnum):
    NONE = 0
    STUDYING = 1  # it might turn any way
    GUESSING = 2  # it will carry on as it is going
    LAP = 3


KNOWN = columns(
    knowledge="i8",
    watched="f8",  # s in all
    last_seen="f8",  # s
    learnt="?",  # its lap, which outlasts forgetting where it is
    defied="?",  # the player has decided to fight it
    counted="?",  # its beat is in the player's `watched`
    since="f8",  # s at which it had the pose and motion below
    x="f8", y="f8", facing="f8", vx="f8", vy="f8", turning="f8",
    lap="f8",  # s
    late="f8",  # s by which its patrol is, once it is back
    leaves="f8", back="f8",  # s, of the detour that is expected of it
    keys="i8",  # of that detour
    detour="i8",  # tells apart the last that it was seen on
    linger="f8",  # s
    hearing="f8",  # m
    meter="f8",
    is_filling="?",
    foiled="i8",  # tactics against it that came to nothing
)  # fmt: skip
EXPECTED = columns(
    enemy="i8",
    alarm="?",
    knowledge="i8",
    range="f8", radius="f8", sneak_range="f8", hearing="f8",
    reach="f8",  # m: the most of those
    minds_gait="?",  # it may miss a sneaking player where it would sense a running one
    notice_near="f8", notice_far="f8",
    left="f8", top="f8", right="f8", bottom="f8",  # m: the box round its eye
    eyes="i8",  # in use
)  # fmt: skip
EYE = columns(x="f8", y="f8", steps="u8")
KEY = columns(time="f8", x="f8", y="f8", facing="f8")
BEAT = columns(
    place="i4",
    share="f4",  # of its lap for which an enemy would sense the player there, sneaking if it can
    yields="?",  # some tactic might get the player past it there
)


class Habits(NamedTuple):
    """What watching each enemy for a lap teaches."""

    laps: Array  # s
    beats: Array  # BEAT, enemy after enemy
    starts: Array


@by_reference
class Belief(NamedTuple):
    known: Array  # (enemies,) KNOWN
    watched: Array  # (places,) the share of the time that each is known to be watched
    expected: Array  # EXPECTED: the enemies in the forecast
    forecast: Array  # (expected, 2, 6 × HALF) for each half of the steps: the eye, the facing and half the cone's angle
    eyes: Array  # (expected, STEPS) EYE
    blinds: Array  # for each fixture, whether the player counts on it to hide behind, or in
    in_forecast: Array  # (1,) how many of the expected are in use
    low: Outline  # of the low walls
    yielding: Array  # (places,) the part of `watched` that a tactic might overcome
    detours: Array  # (enemies, MOST_KEYS) KEY, on a level with verbs
    kept: Array  # (enemies,) KNOWN: what it believes, while it imagines something else
    nodes: Array  # NODE, scratch


def new_belief(world: World, plan: FloorPlan) -> Belief:
    enemies, places, blinds = len(world.enemies), len(plan.places), np.zeros(len(plan.openers), bool)
    tables = np.empty(enemies, EXPECTED), np.zeros((enemies, 2, 6 * HALF), np.float32), np.empty((enemies, STEPS), EYE)
    known, watched, count = np.zeros(enemies, KNOWN), np.zeros(places, np.float32), np.zeros(1, np.int64)
    detours, nodes = (
        np.zeros((enemies * world.has_verbs, MOST_KEYS), KEY),
        np.empty(len(world.waypoints.points) + 1, NODE),
    )
    return Belief(known, watched, *tables, blinds, count, world.low, watched.copy(), detours, known.copy(), nodes)


def with_own_forecast(belief: Belief) -> Belief:
    return belief._replace(
        **{name: getattr(belief, name).copy() for name in ("expected", "forecast", "eyes", "in_forecast")}
    )


@inlined
def sneak_speed_of(world: World, plan: FloorPlan) -> float:
    """0 where a player would never sneak."""
    speed = (world.verbs.sneak_stride - SNEAK_SLACK) / world.tick
    return speed if world.has_verbs and speed >= SLOWEST_SNEAK * plan.speed else 0.0


@inlined
def turn_between(facing: float, heading: float) -> float:
    """The shorter way, in radians."""
    return (heading - facing + math.pi) % math.tau - math.pi


@inlined
def notice_at(traits: Row, distance: float) -> float:
    """Seconds that fill an enemy's meter."""
    return traits.notice_near + (traits.notice_far - traits.notice_near) * min(distance / max(traits.range, 1e-9), 1.0)


def habits_of(occupancy: Occupancy, plan: FloorPlan) -> Habits:
    world, boxes, places = occupancy.world._replace(varies=False), occupancy.sight.bounds.boxes, plan.places
    laps, beats = occupancy.patrols.schedules["lap"], [np.empty(0, BEAT)]
    has_stones = occupancy.level.player.stones > 0 or bool(plan.targets["stones"].any())
    can_be_lured = (world.enemies["reacts"] != Reaction.NEVER) & ((world.enemies["curious"] < 1) | has_stones)
    for enemy, (left, top, right, bottom) in enumerate(boxes.tolist()):
        x, y = places["x"], places["y"]
        beat = np.zeros(len(near := np.flatnonzero((x >= left) & (x <= right) & (y >= top) & (y <= bottom))), BEAT)
        times = laps[enemy] * (1 + (np.arange(BEAT_SAMPLES if laps[enemy] else 1) + 0.5) / BEAT_SAMPLES)
        beat["place"], ticks = near, np.minimum(times / world.tick, world.poses.shape[1] - 1).astype(np.int64)
        beat["yields"] = world.has_verbs and (world.enemies["takedown"][enemy] or can_be_lured[enemy])
        _measure_beat(world, np.empty(0, EVENT), enemy, ticks, places, not sneak_speed_of(world, plan), beat)
        beats.append(beat[beat["share"] > 0])
    return Habits(np.ascontiguousarray(laps), np.concatenate(beats), starts_of([*map(len, beats[1:])]))


@kernel
def _measure_beat(
    world: World, events: Array, enemy: int, ticks: Array, places: Array, runs: bool, beat: Array
) -> None:
    for entry in beat:
        x, y, count = places[entry.place].x, places[entry.place].y, 0
        for tick in ticks:
            gain = gain_of(world, events, world.opening, enemy, tick, Presence(x, y, x, y, runs, runs))
            count += gain > 0
            entry.yields |= 0 < gain < min(world.tick / SLOW_NOTICE, 1.0)
        entry.share = count / len(ticks)


@inlined
def start_believing(world: World, habits: Habits, belief: Belief, knows_patrols: bool, minds_hearing: bool) -> None:
    for enemy in range(len(belief.known)):
        known, traits = belief.known[enemy], world.enemies[enemy]
        known.lap, known.hearing = habits.laps[enemy], traits.hearing * minds_hearing
        known.linger = traits.linger if knows_patrols else USUAL_LINGER
        known.late = known.leaves = known.back = known.meter = 0.0
        known.keys, known.detour, known.foiled, known.is_filling = 0, -1, 0, False
        known.knowledge, known.watched, known.last_seen = Knowledge.NONE, 0.0, -math.inf
        known.learnt, known.defied, known.counted = knows_patrols, False, False
    for place in range(len(belief.watched)):
        belief.watched[place] = belief.yielding[place] = 0


@inlined
def _count_beat(habits: Habits, belief: Belief, enemy: int, counts: bool) -> None:
    belief.known[enemy].counted = counts
    for entry in habits.beats[habits.starts[enemy] : habits.starts[enemy + 1]]:
        share = belief.watched[entry.place] + (entry.share if counts else -entry.share)
        belief.watched[entry.place] = share if share > 0.5 / BEAT_SAMPLES else 0
        if entry.yields:
            belief.yielding[entry.place] += entry.share if counts else -entry.share


@inlined
def _guess(known: Row, time: float) -> tuple[float, float, float]:
    ahead = min(time - known.since, FURTHEST_GUESS)
    turn = max(min(known.turning * ahead, math.pi), -math.pi)
    return known.x + known.vx * ahead, known.y + known.vy * ahead, known.facing + turn


@outlined
def observe(
    world: World,
    events: Array,
    row: Array,
    habits: Habits,
    plan: FloorPlan,
    belief: Belief,
    player: Row,
    through_walls: bool,
    state: Row,
    tick: int,
    elapsed: float,
) -> tuple[bool, bool]:
    """Take in the enemies as they were at a tick. Returns whether any is a surprise, and any beat news."""
    now, surprised, learnt = state.tick * world.tick, False, False
    for enemy in range(len(belief.known)):
        known, pose, knowledge = belief.known[enemy], pose_of(world, events, row, enemy, tick), Knowledge.NONE
        was_in_view = known.knowledge != Knowledge.NONE
        if known.is_filling or (  # a meter that fills points its enemy out
            length(pose.x - state.x, pose.y - state.y) <= plan.view_range
            and (through_walls or in_view(world, row, int(state.tick), pose, state.x, state.y, False, False))
            and is_there(world, row, enemy, tick)
        ):
            known.last_seen, known.watched = now, known.watched + elapsed * (not is_on_detour(world, row, enemy, tick))
            known.learnt |= known.watched >= max(habits.laps[enemy], LEAST_WATCH)
            x, y, facing = _guess(known, tick * world.tick)
            is_off = length(x - pose.x, y - pose.y) > SURPRISING_METRES or abs(facing - pose.facing) > SURPRISING_TURN
            if not known.learnt and (is_off or not was_in_view):
                before = pose_of(world, events, row, enemy, max(tick - 1, 0))
                known.since, known.x, known.y, known.facing = tick * world.tick, pose.x, pose.y, pose.facing
                known.vx, known.vy = (pose.x - before.x) / world.tick, (pose.y - before.y) / world.tick
                known.turning, surprised = 0.0 if math.isnan(pose.turn) else pose.turn / world.tick, True
        is_active = is_watching(row, enemy) and is_there(world, row, enemy, int(state.tick))
        if is_active and (now - known.last_seen <= MEMORY or player.knows_patrols or now < known.back):
            is_studying = known.watched < player.study
            knowledge = Knowledge.LAP if known.learnt else Knowledge.STUDYING if is_studying else Knowledge.GUESSING
        surprised |= known.knowledge != knowledge
        known.knowledge = knowledge
        counts = known.learnt and is_active and not known.defied
        if counts != known.counted:
            _count_beat(habits, belief, enemy, counts)
            learnt = True
    return surprised, learnt


@outlined
def along_detour(keys: Array, count: int, time: float) -> tuple[float, float, float]:
    at = 0
    while at + 1 < count and keys[at + 1].time <= time:
        at += 1
    a, b = keys[at], keys[min(at + 1, count - 1)]
    share = max(time - a.time, 0.0) / (b.time - a.time) if b.time > a.time else 0.0
    return a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.facing + share * (b.facing - a.facing)


@inlined
def expected_pose(world: World, belief: Belief, enemy: int, time: float, error: float) -> tuple[float, float, float]:
    """Where the player thinks that an enemy will be, and its facing. `error` is how far ahead it takes a lap to be."""
    known = belief.known[enemy]
    knows_lap, late = known.knowledge == Knowledge.LAP, known.late
    time = time + error if knows_lap else time
    if known.keys:
        if time <= known.leaves:
            late -= known.back - known.leaves
        elif time < known.back or (not knows_lap and known.since < known.back):
            return along_detour(belief.detours[enemy], known.keys, time)
    if not knows_lap:
        return _guess(known, time)
    pose = world.poses[enemy, min(max(int((time - late) / world.tick + 0.5), 0), world.poses.shape[1] - 1)]
    return pose.x, pose.y, pose.facing


@outlined
def make_forecast(world: World, plan: FloorPlan, belief: Belief, state: Row, steps: int, error: float) -> None:
    """For so many steps from now, of the enemies who could matter."""
    now, count = state.tick * world.tick, 0
    for enemy in range(len(belief.known)):
        known, traits = belief.known[enemy], world.enemies[enemy]
        if known.knowledge == Knowledge.NONE or known.defied:
            continue
        x, y, facing = expected_pose(world, belief, enemy, now - plan.step_time / 2, error)
        if length(x - state.x, y - state.y) > plan.view_range + traits.furthest + 2 * FURTHEST_GUESS:
            continue
        expected, forecast, eyes = belief.expected[count], belief.forecast[count], belief.eyes[count]
        expected.enemy, expected.alarm, expected.knowledge = enemy, traits.alarm, known.knowledge
        expected.range, expected.radius = max(traits.range, traits.sneak_range), traits.radius
        expected.sneak_range, expected.hearing = traits.sneak_range, known.hearing
        expected.reach = max(expected.range, expected.radius, expected.hearing)
        expected.minds_gait = world.has_verbs and (
            traits.sneak_range < traits.range or known.hearing > 0 or len(belief.low.segments) + len(belief.blinds) > 0
        )
        expected.notice_near, expected.notice_far = traits.notice_near, traits.notice_far
        expected.left, expected.top, expected.right, expected.bottom, expected.eyes = x, y, x, y, 0
        middle = half = math.nan
        cos = sin = cos_half = sin_half = 0.0
        for step in range(steps):
            # Each step stands for all that the cone covers during it.
            to_x, to_y, to_facing = expected_pose(world, belief, enemy, now + (step + 0.5) * plan.step_time, error)
            is_away = known.keys > 0 and known.leaves < now + (step + 1) * plan.step_time + error < known.back
            to_facing = facing + turn_between(facing, to_facing) if known.keys else to_facing
            is_guessed = known.knowledge != Knowledge.LAP and not is_away
            if is_guessed and (to_x != x or to_y != y) and not _is_open(plan, to_x, to_y):
                to_x, to_y = x, y  # nobody is expected to walk into a wall
            may_snap = known.knowledge == Knowledge.LAP and abs(to_facing - facing) > SHARP_TURN and not is_away
            if may_snap and _turns_at_once(
                world, enemy, now + step * plan.step_time + error - known.late, plan.step_time
            ):
                swept, mean = 0.0, expected_pose(world, belief, enemy, now + step * plan.step_time, error)[2]
            else:
                swept, mean = abs(to_facing - facing), (facing + to_facing) / 2
            wide = min(traits.half_fov + swept / 2, math.pi)
            if mean != middle or wide != half:
                middle, half = mean, wide
                cos, sin, cos_half, sin_half = math.cos(middle), math.sin(middle), math.cos(half), math.sin(half)
            at_x, at_y, x, y, facing = (x + to_x) / 2, (y + to_y) / 2, to_x, to_y, to_facing
            part, lane = forecast[step // HALF], np.uint64(step % HALF)
            part[X + lane], part[Y + lane], part[COS + lane], part[SIN + lane] = at_x, at_y, cos, sin
            part[COS_HALF + lane], part[SIN_HALF + lane] = cos_half, sin_half
            expected.left, expected.right = min(expected.left, x), max(expected.right, x)
            expected.top, expected.bottom = min(expected.top, y), max(expected.bottom, y)
            eye = eyes[max(expected.eyes - 1, 0)]
            if not expected.eyes or length(at_x - eye.x, at_y - eye.y) > EYE_MOVE:
                eye, expected.eyes = eyes[expected.eyes], expected.eyes + 1
                eye.x, eye.y, eye.steps = at_x, at_y, 0
            eye.steps |= np.uint64(1) << np.uint64(step)
        count += 1
    belief.in_forecast[0] = count


@inlined
def _turns_at_once(world: World, enemy: int, time: float, seconds: float) -> bool:
    """Within so long round a time. Such a turn sweeps over nothing."""
    first, snaps = max(int((time - seconds / 2) / world.tick + 0.5), 0), False
    for pose in world.poses[enemy, first + 1 : max(int((time + seconds / 2) / world.tick + 0.5) + 1, 0)]:
        snaps |= math.isnan(pose.turn)
    return snaps


@inlined
def _is_open(plan: FloorPlan, x: float, y: float) -> bool:
    height, width = (plan.floor.room.shape[0] - 1) * plan.floor.cell, (plan.floor.room.shape[1] - 1) * plan.floor.cell
    return 0 <= x <= width and 0 <= y <= height and fits(plan.floor, x, y)

"""What an enemy sees at a tick, as bits of a lattice: its cone and its radius, less cover and the shadows of walls.

On an inner lattice the result holds every point at which the player might be seen, however they came there. On an outer
one it holds only squares that are seen all over, and the flood is left to work out who has crossed a centre line.
"""

import math
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array, Row, columns, starts_of
from stealthlab.engine.geometry.outline import boundary_segments, depth_in
from stealthlab.engine.geometry.sectors import Edges, edges_of, heights_of, is_beside
from stealthlab.engine.geometry.segments import SEGMENT, distance_squared
from stealthlab.engine.jit.intrinsics import greater, lesser
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.rules.world import Layout, World
from stealthlab.engine.tolerances import EYE_GAP
from stealthlab.planner.memory import require_memory
from stealthlab.planner.reachability.lattice import NONE, WORD, Frame, Lattice
from stealthlab.planner.reachability.spans import (
    BOUND,
    EVERY,
    FAR,
    SIDES,
    bits_between,
    bits_of,
    half_chord,
    set_shadow,
    set_wedge,
    span_of,
)

CONE, BEAM, LEFT, RIGHT, FIRST_SHADOW = range(5)  # rows of the scratch shapes
# Squares that are exposed all over and lie ahead of an enemy, and those that touch each side of its centre line.
AHEAD = columns(word="i8", squares="u8", left="u8", right="u8")
# How far an enemy may be from a pose that stands for a stretch of time. Only what it sees all through that counts.
BLUR = columns(drift="f8", spread="f8")  # m, and radians
NO_BLUR = np.empty((0, 0), BLUR)
PAIR_BYTES = 100  # of an enemy and a side of a wall near it, while they are sorted
WIDEST_AHEAD, NARROWEST_AHEAD = math.radians(88), math.radians(45)


class Visibility(NamedTuple):
    walls: Array  # SEGMENT: those that could hide anything from each enemy, one enemy after another
    starts: Array  # (enemies + 1,) into walls
    slips: Array  # (enemies,) m: the most that enemy and player together move in a tick
    ahead: Array  # (enemies,) radians either side of the facing, narrow enough that no turn confuses the sides
    shapes: Array  # (shapes, SIDES) BOUND, scratch
    heights: Array  # (shapes, 4) scratch: the least and greatest y of each shadow; then gaps that they cut in one row
    blur: Array  # (enemies, ticks) BLUR, for an outer lattice; empty if the poses are exact


def visibility_of(layout: Layout, opaque: BaseGeometry | None = None) -> Visibility:
    """It holds past the horizon too. With `opaque`, those walls stand in for the level's for every enemy who walks."""
    world, keys, schedules = layout.world, layout.patrols.keyframes, layout.patrols.schedules
    stride, reach = layout.level.player.speed * world.tick, world.enemies["reach"] + EYE_GAP
    lows, highs = (
        [bound.reduceat(keys[axis], schedules["first"]) for axis in "xy"] for bound in (np.minimum, np.maximum)
    )
    boxes = np.asarray(shapely.box(*(lows - reach), *(highs + reach)))
    own, others = (boundary_segments(walls) for walls in (layout.regions.opaque, opaque or shapely.Polygon()))
    ends = np.vstack([own, others])
    tree = shapely.STRtree(np.asarray(shapely.linestrings(ends.reshape(-1, 2, 2))))
    pairs = sum(len(tree.query(box)) for box in boxes)
    require_memory(pairs * PAIR_BYTES, "the walls in range of each", ("enemies",), "use fewer, or shorter ranges")
    enemies, near = tree.query(boxes)
    applies = (near >= len(own)) == ((world.enemies["stride"][enemies] > 0) & (opaque is not None))
    enemies, near = enemies[applies], near[applies]
    counts = np.bincount(enemies, minlength=len(boxes))
    sharpest = np.abs(np.nan_to_num(world.poses["turn"])).max(axis=1)
    shapes = FIRST_SHADOW + 2 * counts.max(initial=0)
    return Visibility(
        ends[near[np.argsort(enemies, kind="stable")]].view(SEGMENT).ravel(),
        starts_of(counts),
        stride + world.enemies["stride"],
        np.clip((math.pi - sharpest) / 2, NARROWEST_AHEAD, WIDEST_AHEAD),
        np.empty((shapes, SIDES), BOUND),
        np.empty((shapes, 4)),
        NO_BLUR,
    )


def most_ahead(world: World, frame: Frame) -> int:
    """How many rows of AHEAD all enemies can give at one tick."""
    across = 2 * world.enemies["reach"] / frame.spacing + 2
    return int((np.minimum(across, frame.rows) * np.minimum(across / WORD + 2, frame.words)).sum()) + 1


@inlined
def _add_shadow(visibility: Visibility, count: int, ax: float, ay: float, bx: float, by: float, margin: float) -> int:
    set_shadow(visibility.shapes[count], ax, ay, bx, by, margin)
    visibility.heights[count, 0] = min(ay, by) - abs(margin) if min(ay, by) >= 0 else -math.inf
    visibility.heights[count, 1] = max(ay, by) + abs(margin) if max(ay, by) <= 0 else math.inf
    return count + 1


@inlined
def _cast_shadows(
    world: World,
    visibility: Visibility,
    enemy: int,
    pose: Row,
    per_metre: float,
    margin: float,
    edges: Edges,
    room: float,
) -> int:
    """Fill the scratch shapes from FIRST_SHADOW, and return where they end. Walls `room` beside a sector cast none."""
    count, gap, reach = FIRST_SHADOW, EYE_GAP * per_metre, (world.enemies[enemy].reach + EYE_GAP) * per_metre
    in_the_open = depth_in(world.opaque, pose.x, pose.y) < -2 * EYE_GAP  # then the far sides of walls hide no more
    for index in range(visibility.starts[enemy], visibility.starts[enemy + 1]):
        wall = visibility.walls[index]
        ax, ay = (wall.ax - pose.x) * per_metre, (wall.ay - pose.y) * per_metre
        bx, by = (wall.bx - pose.x) * per_metre, (wall.by - pose.y) * per_metre
        if (in_the_open and ax * by > ay * bx) or is_beside(edges, ax, ay, bx, by, room):
            continue
        nearest = distance_squared(ax, ay, bx, by, 0.0, 0.0)
        if nearest > reach * reach:
            continue
        if nearest >= gap * gap:
            count = _add_shadow(visibility, count, ax, ay, bx, by, margin)
            continue
        dx, dy = bx - ax, by - ay  # the part of it within the gap hides nothing
        middle = -(ax * dx + ay * dy) / (dx * dx + dy * dy)
        half = math.sqrt(max(middle * middle - (ax * ax + ay * ay - gap * gap) / (dx * dx + dy * dy), 0.0))
        for begin, end in ((0.0, middle - half), (middle + half, 1.0)):
            if begin < end:
                count = _add_shadow(
                    visibility, count, ax + begin * dx, ay + begin * dy, ax + end * dx, ay + end * dy, margin
                )
    return count


@inlined
def _set_fan(shape: Array, heading: float, half_angle: float, margin: float) -> np.uint64:
    """A wedge of any angle. One over a half turn is set as the rest of the circle; flip its bits by those returned."""
    if half_angle <= math.pi / 2:
        set_wedge(shape, heading, half_angle, margin)
        return NONE
    set_wedge(shape, heading + math.pi, max(math.pi - half_angle, 0.0), -margin if half_angle < math.pi else -math.inf)
    return EVERY


@inlined
def _set_swing(
    world: World, visibility: Visibility, enemy: int, tick: int, per_metre: float, margin: float
) -> tuple[np.uint64, float]:
    """A player who crosses the centre line is within half the slip of where it swung, just before or just after.

    Returns the flip of that fan, and the most radians that it lies from the facing.
    """
    pose = world.poses[enemy, tick]
    before, after = -pose.turn, world.poses[enemy, min(tick + 1, world.poses.shape[1] - 1)].turn
    before, after = 0.0 if math.isnan(before) else before, 0.0 if math.isnan(after) else after
    low, high = min(before, after, 0.0), max(before, after, 0.0)
    margin += visibility.slips[enemy] / 2 * per_metre
    return _set_fan(visibility.shapes[BEAM], pose.facing + (low + high) / 2, (high - low) / 2, margin), max(high, -low)


@inlined
def _trim(
    visibility: Visibility, shadows_end: int, y: float, eye_x: float, first: float, last: float
) -> tuple[float, float, int]:
    """The first and last places of a run that no shadow hides. Shadows between them are listed as gaps, and counted."""
    scratch, gaps = visibility.heights, 0
    for shadow in range(FIRST_SHADOW, shadows_end):
        if first > last:
            break
        if scratch[shadow, 0] <= y <= scratch[shadow, 1]:
            low, high = span_of(visibility.shapes[shadow], y)
            low, high = np.ceil(low + eye_x), np.floor(high + eye_x)
            if low > last or high < first:
                continue
            if low <= first:
                first = high + 1
            elif high >= last:
                last = low - 1
            else:
                scratch[gaps, 2], scratch[gaps, 3], gaps = low, high, gaps + 1
    return first, last, gaps


@kernel
def mark_seen(
    world: World, visibility: Visibility, lattice: Lattice, enemy: int, tick: int, seen: Array, ahead: Array
) -> int:
    """Add what an enemy sees to `seen`. On an outer lattice, also fill rows of `ahead`, and return how many."""
    frame, shapes, traits, pose = lattice.frame, visibility.shapes, world.enemies[enemy], world.poses[enemy, tick]
    per_metre, outer, listed = 1 / frame.spacing, lattice.margin < 0, 0
    eye_x = (pose.x - frame.left) * per_metre
    eye_y = (pose.y - frame.top) * per_metre
    margin = lattice.margin * per_metre
    half_fov = traits.half_fov
    if len(visibility.blur):
        margin -= visibility.blur[enemy, tick].drift * per_metre
        half_fov -= visibility.blur[enemy, tick].spread * (half_fov < math.pi)
    far, near = traits.range * per_metre + margin, traits.radius * per_metre + margin
    cone_flip = _set_fan(shapes[CONE], pose.facing, max(half_fov, 0.0), margin)
    if outer:
        beam_flip, beam_width, growth = NONE, visibility.ahead[enemy], -margin
        set_wedge(shapes[BEAM], pose.facing, visibility.ahead[enemy], margin)
        set_wedge(shapes[LEFT], pose.facing - math.pi / 2, math.pi / 2, -margin)
        set_wedge(shapes[RIGHT], pose.facing + math.pi / 2, math.pi / 2, -margin)
    else:
        beam_flip, beam_width = _set_swing(world, visibility, enemy, tick, per_metre, margin)
        growth = margin + visibility.slips[enemy] / 2 * per_metre
    # All that it sees is within so much of one sector. The mitred corner of a grown wedge needs the factor.
    room = max(near, 0.0) + 3 * abs(growth)
    edges, reach = edges_of(pose.facing, max(half_fov, beam_width)), max(far, near)
    shadows_end = _cast_shadows(world, visibility, enemy, pose, per_metre, -margin, edges, room)
    top, bottom = heights_of(edges)
    top, bottom = eye_y + max(top * reach - room, -reach), eye_y + min(bottom * reach + room, reach)
    for row in range(int(max(np.ceil(top), 0)), int(min(np.floor(bottom) + 1, frame.rows))):
        y = row - eye_y
        far_chord, near_chord = half_chord(far, y), half_chord(near, y)
        (cone_low, cone_high), (beam_low, beam_high) = span_of(shapes[CONE], y), span_of(shapes[BEAM], y)
        low, high = (
            (-FAR, FAR) if cone_flip | beam_flip else (lesser(cone_low, beam_low), greater(cone_high, beam_high))
        )
        low, high = greater(low, -far_chord), lesser(high, far_chord)
        if near_chord >= 0:
            low, high = lesser(low, -near_chord), greater(high, near_chord)
        first, last = greater(np.ceil(low + eye_x), 0.0), lesser(np.floor(high + eye_x), frame.words * WORD - 1.0)
        first, last, gaps = _trim(visibility, shadows_end, y, eye_x, first, last)
        if first > last:
            continue
        for column in range(int(first) // WORD, int(last) // WORD + 1):
            word, left = np.uint64(row * frame.words + column), column * WORD - eye_x
            clear = bits_between(first, last, column * WORD) & lattice.allowed[word, 0]
            for gap in range(gaps):
                clear &= ~bits_between(visibility.heights[gap, 2], visibility.heights[gap, 3], column * WORD)
            in_range = bits_between(-far_chord, far_chord, left) & ~lattice.cover[word]
            caught = bits_between(-near_chord, near_chord, left) if near_chord >= 0 else NONE
            caught |= in_range & (bits_between(cone_low, cone_high, left) ^ cone_flip)
            beam = in_range & (bits_between(beam_low, beam_high, left) ^ beam_flip)
            clear &= caught | beam
            seen[word] |= clear & caught if outer else clear
            if outer and clear & beam:
                entry, listed = ahead[listed], listed + 1
                entry.word, entry.squares = word, clear & beam
                entry.left, entry.right = bits_of(shapes[LEFT], left, y), bits_of(shapes[RIGHT], left, y)
    return listed


@kernel
def mark_seen_at_ticks(
    world: World, visibility: Visibility, lattice: Lattice, living: Array, first: int, seen: Array, ahead: Array
) -> None:
    """Fill `seen` (ticks, words), from a tick on."""
    for tick in range(len(seen)):
        for enemy in range(len(living)):
            if living[enemy]:
                mark_seen(world, visibility, lattice, enemy, first + tick, seen[tick], ahead)

"""Keeping a moving disc exactly clear of the walls, which a physics step does only roughly."""

import math

from stealthlab.engine.geometry.outline import Outline, segments_near, touches
from stealthlab.engine.geometry.segments import length, offset_from
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.tolerances import CONTACT, GRAZE, TINY

PUSHES = 3  # tries at moving clear of all the walls of a corner
BISECTIONS = 16


@inlined
def pushed_out(floor: Outline, x: float, y: float, radius: float) -> tuple[float, float]:
    for _ in range(PUSHES):
        for i in segments_near(floor, x, y):
            wall = floor.segments[i]
            dx, dy = offset_from(wall.ax, wall.ay, wall.bx, wall.by, x, y)
            push = max(radius / (length(dx, dy) + TINY) - 1, 0.0)
            x, y = x + dx * push, y + dy * push
    return x, y


@kernel
def slide(
    floor: Outline, radius: float, ax: float, ay: float, bx: float, by: float, most: float
) -> tuple[float, float]:
    """A place near b, no more than `most` from a, that a disc at a can reach in a straight line touching no wall."""
    limit = radius - CONTACT / 2
    # Around a corner, the line between two places that touch it cuts it. A place a little further out is in view.
    for spare in (0.0, min(most * most / radius, radius)):
        x, y = pushed_out(floor, bx, by, radius + spare)
        share = min(most / (length(x - ax, y - ay) + TINY), 1.0)
        x, y = ax + share * (x - ax), ay + share * (y - ay)
        if not touches(floor, ax, ay, x, y, limit):
            return x, y
    # A step longer than the radius can put b beyond a thin wall, from where it is pushed the wrong way.
    x, y = _stopped(floor, limit, ax, ay, bx, by, most)
    bx, by = _along_wall(floor, x, y, bx, by)
    far_x, far_y = _stopped(floor, limit, ax, ay, bx, by, most)
    return (far_x, far_y) if length(far_x - ax, far_y - ay) > length(x - ax, y - ay) else (x, y)


@inlined
def _along_wall(floor: Outline, x: float, y: float, bx: float, by: float) -> tuple[float, float]:
    """The place b, less the part of the way from (x, y) that leads into the nearest wall."""
    gap, out_x, out_y = math.inf, 0.0, 0.0
    for i in segments_near(floor, x, y):
        wall = floor.segments[i]
        dx, dy = offset_from(wall.ax, wall.ay, wall.bx, wall.by, x, y)
        if length(dx, dy) < gap:
            gap = length(dx, dy)
            out_x, out_y = dx / (gap + TINY), dy / (gap + TINY)
    depth = max((x - bx) * out_x + (y - by) * out_y, 0.0) + CONTACT / 2
    return bx + depth * out_x, by + depth * out_y


@inlined
def _stopped(
    floor: Outline, limit: float, ax: float, ay: float, bx: float, by: float, most: float
) -> tuple[float, float]:
    """As far from a towards b as keeps `limit` from the walls."""
    low, high = 0.0, min(most / (length(bx - ax, by - ay) + TINY), 1.0)
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        if touches(floor, ax, ay, ax + middle * (bx - ax), ay + middle * (by - ay), limit):
            high = middle
        else:
            low = middle
    return ax + low * (bx - ax), ay + low * (by - ay)


@kernel
def is_screened(floor: Outline, x: float, y: float, item_x: float, item_y: float) -> bool:
    """Whether a wall lies between a place and an item. One that the item lies against does not count."""
    share = 1 - 2 * CONTACT / max(length(item_x - x, item_y - y), 2 * CONTACT)
    return touches(floor, x, y, x + share * (item_x - x), y + share * (item_y - y), GRAZE)


@kernel
def is_within_reach(floor: Outline, x: float, y: float, item_x: float, item_y: float, reach: float) -> bool:
    """The test for taking a pack, and for being in the goal."""
    return length(item_x - x, item_y - y) <= reach and not is_screened(floor, x, y, item_x, item_y)

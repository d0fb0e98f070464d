"""Walking distances from the start and to the goal, with enemies aside.

They are measured over waypoints: a lattice on the open floor, points around each corner, and points down the middle of
each passage too narrow for the lattice. So a doorway that the disc only just fits stays open at any cell size.
"""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import numpy.typing as npt
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.geometry.floor import CIRCUMRADIUS, Floor
from stealthlab.engine.geometry.outline import boundary_segments, depths_in
from stealthlab.engine.geometry.shapes import Regions
from stealthlab.engine.geometry.sliding import is_within_reach
from stealthlab.engine.level.model import Level
from stealthlab.engine.tolerances import CONTACT, GRAZE
from stealthlab.planner.grid.cells import centres
from stealthlab.planner.grid.links import Links, closest_points, field_from, links_of, squares_of

USUAL_SPACING = 0.5  # m of the lattice, where that gives a count within these two
LEAST_LATTICE = 400
LATTICE_PER_BUCKET = 4  # of the floor's outline, at the most
LINK_REACH = 2.3  # spacings: takes in a knight's move, which keeps distances within 3% on open floor
CORNER_STEP = math.radians(30)
CORNER_ROOM = 0.15  # m between the player and a corner being rounded
BISECTIONS = 26  # finds a passage's middle to well within CONTACT
CIRCUMSCRIBED = 1.002  # times its radius, so that a polygon of 64 sides holds a whole disc
GOAL_RIM = 0.999  # of the goal's radius: safely inside it

WAYPOINT = columns(
    x="f8",
    y="f8",
    from_start="f8",  # m
    to_goal="f8",  # m
    toward_start="i4",  # the next waypoint on the shortest walk there; negative at its end
    toward_goal="i4",
)
SPOT = columns(x="f8", y="f8", from_start="f8", to_goal="f8", kind="i4", waypoint="i4")  # a place to sample


class SpotKind(IntEnum):
    OPEN = 0  # stands for the lattice square around it, part of which may be wall
    PASSAGE = 1
    LANDMARK = 2  # beside a corner, at the start or in the goal
    NECK = 3  # in or by a gap that a corner all but shuts


@dataclass(frozen=True)
class Walks:
    waypoints: Array  # WAYPOINT; the first is the start
    links: Links  # between the waypoints
    spots: Array  # SPOT: those that the player can reach
    spacing: float  # m of the lattice
    shortest: float | None  # m from start to goal, if a way was found
    walled_off: bool  # proven in exact geometry


def walks_of(level: Level, regions: Regions, floor: Floor) -> Walks:
    area = level.size[0] * level.size[1]
    spacing = min(
        max(USUAL_SPACING, math.sqrt(area / (LATTICE_PER_BUCKET * floor.outline.anchor_inside.size))),
        math.sqrt(area / LEAST_LATTICE),
    )
    lattice = centres((math.ceil(level.size[1] / spacing), math.ceil(level.size[0] / spacing)), spacing)
    passages, necks, corners = _passages_and_corners(regions, floor, spacing)
    around = np.arange(0, math.tau, CORNER_STEP)
    goals = level.goal.at + np.vstack([[0, 0], _unit(around) * level.goal.radius * GOAL_RIM])
    groups = [np.array([level.player.start]), goals, corners, passages, necks, lattice]
    points = np.vstack(groups)
    kinds = np.repeat(
        [SpotKind.LANDMARK] * 3 + [SpotKind.PASSAGE, SpotKind.NECK, SpotKind.OPEN], [len(group) for group in groups]
    )
    depth = depths_in(floor.outline, points)
    inside = ((points >= 0) & (points <= level.size)).all(axis=1)
    standing = (depth > floor.radius) & inside
    standing[0] = True
    partly_open = (kinds == SpotKind.OPEN) & (depth > floor.radius - CIRCUMRADIUS * spacing)

    squares = squares_of(points[standing], level.size, LINK_REACH * spacing)
    links = links_of(floor, squares)
    waypoints = _measured(level, floor, squares.points, links)
    shortest = float(waypoints["to_goal"][0]) if np.isfinite(waypoints["to_goal"][0]) else None
    walled_off = shortest is None and _is_walled_off(level, regions, floor.radius)

    closest = np.cumsum(standing) - 1
    closest[partly_open & ~standing] = closest_points(squares, points[partly_open & ~standing])
    points, kinds, closest = (values[standing | partly_open] for values in (points, kinds, closest))
    spots = np.empty(len(points), SPOT)
    spots["x"], spots["y"] = points.T
    spots["kind"], spots["waypoint"] = kinds, closest
    for column in ("from_start", "to_goal"):
        spots[column] = waypoints[column][spots["waypoint"]]
    if shortest is None:
        spots["to_goal"] = np.hypot(*(points - level.goal.at).T)
        if not walled_off:  # there may be a way that the waypoints missed, so nowhere is ruled out
            spots["from_start"] = np.hypot(*(points - level.player.start).T)
    return Walks(waypoints, links, spots[np.isfinite(spots["from_start"])], spacing, shortest, walled_off)


def fields_to(walks: Walks, waypoints: npt.ArrayLike) -> tuple[Array, Array]:
    """A row for each given waypoint, over all waypoints: the metres to walk to it, and the next waypoint on the way.

    The next is negative at the end, and where there is no way; there the distance is infinite.
    """
    ends = np.asarray(waypoints, np.int32).reshape(-1, 1)
    distance, toward = (np.empty((len(ends), len(walks.waypoints)), dtype) for dtype in (np.float32, np.int32))
    for row, end in enumerate(ends):
        distance[row], toward[row] = field_from(walks.links, end)
    return distance, toward


def _unit(angles: Array) -> Array:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def _spread(counts: Array) -> tuple[Array, Array]:
    """For runs of the given lengths: the run of each item, and its place in it."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - (np.cumsum(counts) - counts)[run]


def _passages_and_corners(regions: Regions, floor: Floor, spacing: float) -> tuple[Array, Array, Array]:
    """Grow a disc from points all along the walls. Where it soon meets another wall, its centre is mid-passage."""
    ends = boundary_segments(regions.floor)
    begins, sides = ends[:, :2], ends[:, 2:] - ends[:, :2]
    inward = np.arctan2(sides[:, 1], sides[:, 0]) + math.pi / 2
    counts = np.ceil(np.hypot(*sides.T) / spacing).astype(int)
    side, place = _spread(counts)
    side_feet = begins[side] + sides[side] * ((place + 0.5) / counts[side])[:, None]

    following = np.arange(1, len(ends) + 1)
    closing = np.flatnonzero((ends[:, 2:] != np.vstack([begins[1:], [np.nan] * 2])).any(axis=1))  # a ring's last side
    following[closing] = np.append(0, closing + 1)[:-1]
    turn = (inward[following] - inward + math.pi) % math.tau - math.pi
    counts = np.where(turn < 0, np.ceil(-turn / CORNER_STEP - GRAZE) + 1, 0).astype(int)
    corner, place = _spread(counts)
    fan = inward[corner] + turn[corner] * place / np.maximum(counts[corner] - 1, 1)

    feet, normals = np.vstack([side_feet, ends[corner, 2:]]), _unit(np.concatenate([inward[side], fan]))
    at_corner = np.arange(len(feet)) >= len(side_feet)

    def holds(radius: Array, chosen: Array) -> Array:
        return depths_in(floor.outline, feet[chosen] + normals[chosen] * radius[:, None]) >= radius - GRAZE

    least, most = np.full(len(feet), floor.radius + CONTACT / 2), np.full(len(feet), floor.outline.pad)
    every = np.arange(len(feet))
    narrow = holds(least, every) & ~holds(most, every)
    low, high = least[narrow], most[narrow]
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        grew = holds(middle, narrow)
        low, high = np.where(grew, middle, low), np.where(grew, high, middle)
    passages = feet[narrow] + normals[narrow] * low[:, None]
    tight = at_corner[narrow] & (low < floor.radius + CORNER_ROOM / 2)
    necks = np.vstack([passages[tight], _necks(ends[turn < 0, 2:], ends, floor.radius, spacing)])
    return passages[~tight], necks, (feet + normals * (floor.radius + CORNER_ROOM))[at_corner & ~narrow]


def _necks(corners: Array, ends: Array, radius: float, spacing: float) -> Array:
    """Where a corner all but shuts the way along a wall: the middle of the gap, and a point straight out either side.

    The middle of such a passage is a curve, whose chords the corner would block.
    """
    sides = shapely.STRtree(np.asarray(shapely.linestrings(ends.reshape(-1, 2, 2))))
    corner, side = sides.query(np.asarray(shapely.points(corners)), "dwithin", 2 * radius + CORNER_ROOM)
    tips, begins, along = corners[corner], ends[side, :2], ends[side, 2:] - ends[side, :2]
    share = ((tips - begins) * along).sum(axis=1) / (along * along).sum(axis=1)
    gaps = begins + along * share[:, None] - tips
    tight = (share >= 0) & (share <= 1) & (np.hypot(*gaps.T) > 2 * radius)
    middles, along = (tips + gaps / 2)[tight], along[tight]
    step = along * (spacing / 2 / np.hypot(*along.T))[:, None]
    return np.vstack([middles - step, middles, middles + step])


def places_in_reach(floor: Floor, points: Array, target: tuple[float, float], reach: float) -> Array:
    """Which of the points are within reach of a target, with no wall between."""
    near = np.flatnonzero(np.hypot(*(points - target).T) <= reach + GRAZE)
    return near[[is_within_reach(floor.outline, x, y, *target, reach) for x, y in points[near].tolist()]]


def _measured(level: Level, floor: Floor, points: Array, links: Links) -> Array:
    """The WAYPOINT table of some linked points."""
    waypoints = np.empty(len(points), WAYPOINT)
    waypoints["x"], waypoints["y"] = points.T
    waypoints["from_start"], waypoints["toward_start"] = field_from(links, np.array([0]))
    waypoints["to_goal"], waypoints["toward_goal"] = field_from(
        links, places_in_reach(floor, points, level.goal.at, level.goal.radius)
    )
    return waypoints


def goal_region(level: Level, floor: BaseGeometry) -> BaseGeometry:
    """At least all the points of the goal that have no wall between them and its centre."""
    centre, radius = shapely.Point(level.goal.at), level.goal.radius * CIRCUMSCRIBED
    disc, sides = centre.buffer(radius, quad_segs=16), shapely.linestrings(boundary_segments(floor).reshape(-1, 2, 2))
    shadows = []
    for side in np.asarray(sides)[shapely.intersects(disc, sides) & ~shapely.dwithin(centre, sides, 2 * CONTACT)]:
        ends = shapely.get_coordinates(side & disc)[[0, -1]] - level.goal.at
        rays = ends / np.hypot(*ends.T)[:, None]
        rays = np.vstack([rays, rays.sum(axis=0) / np.hypot(*rays.sum(axis=0))])
        shadows.append(shapely.MultiPoint(np.vstack([ends, 2 * radius * rays]) + level.goal.at).convex_hull)
    return (disc & floor) - shapely.union_all(shadows)


def _is_walled_off(level: Level, regions: Regions, radius: float) -> bool:
    # A buffer's arcs are chords, which leaves the player more room than there is. So True is a proof.
    rooms = shapely.get_parts(regions.floor.buffer(-max(radius - CONTACT, CONTACT), quad_segs=16))
    start_rooms = rooms[shapely.dwithin(rooms, shapely.Point(level.player.start), 2 * CONTACT)]
    return not shapely.dwithin(start_rooms, goal_region(level, regions.floor), CONTACT).any()

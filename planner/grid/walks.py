"""Walking distances from the start and to the goal, with enemies aside.

They are measured over waypoints: a lattice on the open floor, points around each corner, and points down the middle of
each passage too narrow for the lattice. So a doorway that the disc only just fits stays open at any cell size.
Only the walls that are always there count, and a passage leads both ways, so a mission's distances are lower bounds.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
import numpy.typing as npt
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array, columns, starts_of
from stealthlab.engine.geometry.floor import CIRCUMRADIUS, Floor, floor_of
from stealthlab.engine.geometry.outline import boundary_segments, depths_in
from stealthlab.engine.geometry.shapes import Regions, merged
from stealthlab.engine.geometry.sliding import is_screened, is_within_reach
from stealthlab.engine.level.model import Level, default_cell, polygon_of
from stealthlab.engine.rules.targets import NO_ACTION, Verb, targets_of
from stealthlab.engine.rules.world import Waypoints
from stealthlab.engine.tolerances import ARMS_REACH, CONTACT, EYE_GAP, GRAZE
from stealthlab.planner.grid.cells import centres
from stealthlab.planner.grid.links import LINK, Links, closest_points, field_from, links_of, squares_of

USUAL_SPACING = 2  # of the lattice, in default cells, where that gives a count within these two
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
    # The rows of the links that are passages, each with the action that leads from its far point to its own.
    passages: Mapping[int, int] = field(default_factory=dict)


NO_WALKS = Walks(
    np.empty(0, WAYPOINT), Links(np.empty(0, LINK), np.zeros(1, np.int64), 1.0), np.empty(0, SPOT), 1.0, None, False
)


def usual_spacing(level: Level) -> float:
    return USUAL_SPACING * default_cell(level.size, level.player.speed)


def walks_of(level: Level, regions: Regions, floor: Floor) -> Walks:
    area = level.size[0] * level.size[1]
    spacing = min(
        max(usual_spacing(level), math.sqrt(area / (LATTICE_PER_BUCKET * floor.outline.anchor_inside.size))),
        math.sqrt(area / LEAST_LATTICE),
    )
    lattice = centres((math.ceil(level.size[1] / spacing), math.ceil(level.size[0] / spacing)), spacing)
    passages, necks, corners = _passages_and_corners(regions, floor, spacing)
    around, targets = np.arange(0, math.tau, CORNER_STEP), targets_of(level)
    if level.is_mission:
        corners = np.vstack([corners, *_round_things(level, regions, targets, spacing)])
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
    links, ways_through = _with_passages(level, floor, targets, squares.points, links_of(floor, squares))
    waypoints = _measured(level, floor, squares.points, links)
    shortest = float(waypoints["to_goal"][0]) if np.isfinite(waypoints["to_goal"][0]) else None
    walled_off = shortest is None and not level.passages and _is_walled_off(level, regions, floor.radius)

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
    return Walks(waypoints, links, spots[np.isfinite(spots["from_start"])], spacing, shortest, walled_off, ways_through)


def _round_things(level: Level, regions: Regions, targets: Array, spacing: float) -> Iterator[Array]:
    """Points from which each thing of a mission can be used, and those that lead round walls that come and go."""
    ring = np.vstack([[0, 0], _unit(np.arange(0, math.tau, CORNER_STEP)) * GOAL_RIM])
    for target in targets[(targets["ticks"] > 0) & (targets["fixture"] < 0)]:
        yield (target["x"], target["y"]) + ring * target["reach"]
    yield np.reshape([passage.ends for passage in level.passages], (-1, 2))
    for door in level.doors:
        rim = polygon_of(door).buffer(level.player.radius + ARMS_REACH / 2, quad_segs=3)
        yield shapely.get_coordinates(rim.segmentize(spacing / 2))
    if walls := [wall for wall in level.walls if wall.when]:
        narrowed = regions._replace(floor=regions.floor - merged(walls))
        points = np.vstack(_passages_and_corners(narrowed, floor_of(level, narrowed), spacing))
        yield points[shapely.dwithin(merged(walls), shapely.points(points), level.player.radius + 2 * spacing)]


def _with_passages(
    level: Level, floor: Floor, targets: Array, points: Array, links: Links
) -> tuple[Links, dict[int, int]]:
    """Each is a link as long as the walk that takes its time. The way back up a one-way passage has no action."""
    added: list[tuple[int, int, float, int]] = []
    for action in np.flatnonzero(targets["verb"] == Verb.PASS).tolist():
        way = targets[action]
        if len(entries := places_to_use(floor, points, (way["x"], way["y"]), way["reach"])):
            entry = int(entries[np.hypot(*(points[entries] - (way["x"], way["y"])).T).argmin()])
            end = int(np.hypot(*(points - (way["to_x"], way["to_y"])).T).argmin())
            metres = way["ticks"] * level.grid.tick * level.player.speed
            added += [(end, entry, metres, action), (entry, end, metres, NO_ACTION)]
    if not added:
        return links, {}
    added.sort()
    owners = np.array([row[0] for row in added])
    table = np.insert(links.table, links.starts[owners], np.array([row[1:3] for row in added], links.table.dtype))
    rows = (links.starts[owners] + np.arange(len(added))).tolist()
    starts = links.starts + starts_of(np.bincount(owners, minlength=len(points)))
    return Links(table, starts, links.reach), {row: link[3] for row, link in zip(rows, added, strict=True)}


def waypoints_for_enemies(walks: Walks) -> Waypoints:
    """They take no passages, so each of those links leads back to its own point."""
    links, passages = walks.links.table["to"].copy(), np.array(list(walks.passages), np.int64)
    links[passages] = walks.links.starts.searchsorted(passages, "right") - 1
    points = np.column_stack([walks.waypoints["x"], walks.waypoints["y"]])
    return Waypoints(points, links, walks.links.starts, walks.links.reach)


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


def places_to_use(floor: Floor, points: Array, aims: npt.ArrayLike, reach: float) -> Array:
    """The same for a thing that may lie on a wall's face. `aims` is one place, or one for each point."""
    ways = np.asarray(aims) - points
    near = np.flatnonzero((metres := np.hypot(*ways.T)) <= reach - GRAZE)
    ends = points[near] + ways[near] * (1 - EYE_GAP / np.maximum(metres[near], EYE_GAP))[:, None]
    return near[[not is_screened(floor.barriers, *line) for line in np.hstack([points[near], ends]).tolist()]]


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

"""The floor plan: all that a player knows of a level before it has seen any enemy."""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns, starts_of
from stealthlab.engine.geometry.floor import Floor
from stealthlab.engine.geometry.outline import Outline, depths_in
from stealthlab.engine.jit.references import by_reference
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.walks import places_in_reach

PLACE = columns(x="f8", y="f8", covered="?")  # a waypoint
EDGE = columns(to="i4", length="f4", steps="i4")  # m, and steps of a plan
STEP_LENGTH = math.sqrt(5) / 2  # spacings of the waypoints: half a knight's move, so that few links round up by much
WELL_COVERED = 0.1  # m inside cover


@by_reference
class FloorPlan(NamedTuple):
    floor: Floor
    opaque: Outline
    cover: Outline
    places: Array  # PLACE; the first is the start
    edges: Array  # EDGE, place after place
    starts: Array  # (places + 1,) into edges
    ends: Array  # the places at which each of the game's targets can be done, target after target
    end_starts: Array  # (targets + 1,) into ends
    step_length: float  # m
    step_time: float  # s
    speed: float  # m/s
    radius: float  # m, of the player
    view_range: float  # m
    walk: float  # s of the shortest walk


def floor_plan_of(occupancy: Occupancy) -> FloorPlan:
    walks, world, player = occupancy.walks, occupancy.world, occupancy.level.player
    points, step = np.column_stack([walks.waypoints["x"], walks.waypoints["y"]]), STEP_LENGTH * walks.spacing
    places, edges = np.zeros(len(points), PLACE), np.empty(len(walks.links.table), EDGE)
    places["x"], places["y"] = points.T
    if len(world.cover.segments):
        places["covered"] = depths_in(world.cover, points) > WELL_COVERED
    edges["to"], edges["length"] = walks.links.table["to"], walks.links.table["length"]
    edges["steps"] = np.maximum(np.ceil(edges["length"] / step - 0.02), 1)
    ends = [
        places_in_reach(occupancy.floor, points, (x, y), reach)
        for x, y, reach in occupancy.game.targets[["x", "y", "reach"]].tolist()
    ]
    ends = [own[np.isfinite(walks.waypoints["from_start"][own])] for own in ends]
    return FloorPlan(
        occupancy.floor,
        world.opaque,
        world.cover,
        places,
        edges,
        walks.links.starts,
        np.concatenate(ends),
        starts_of([*map(len, ends)]),
        step,
        step / player.speed,
        player.speed,
        player.radius,
        player.view,
        (walks.shortest or 0.0) / player.speed,
    )

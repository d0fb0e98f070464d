"""Ways for the player's disc among walls: whether there is one to a place, and how long the shortest is."""

import math

import numpy as np
import shapely
from scipy.sparse.csgraph import dijkstra

from tests.oracle.stage import SLACK, is_opaque, line

NEAR = 1  # m from a place, within which a walker stops
COARSE = 0.01  # m, more than is lost by drawing arcs as chords


def _floor(stage, walls, radius):
    """Where the centre of a disc can be."""
    return (shapely.box(0, 0, *stage.level["size"]).buffer(SLACK / 5, join_style="mitre") - walls).buffer(
        -max(radius, SLACK / 10), quad_segs=12
    )


def has_arrived(run, detour, stop):
    sight = line(stop, detour["to"])
    return sight.length <= NEAR + SLACK and not run.standing(detour["first"], is_opaque)[SLACK].intersects(sight)


def surely_leads_there(stage, walls, opaque, start, place):
    """Whether a slightly larger disc gets near the place, with a clear line to it."""
    radius = stage.player["radius"] + COARSE
    floor = _floor(stage, walls, radius)
    step = shapely.shortest_line(shapely.Point(start), floor)
    if step is None or step.length > 1.5 * radius or walls.intersects(line(*step.coords)):
        return False
    room = min(shapely.get_parts(floor), key=shapely.Point(start).distance)
    offsets = np.mgrid[-NEAR:NEAR:41j, -NEAR:NEAR:41j].reshape(2, -1).T
    stops = offsets[np.hypot(*offsets.T) <= NEAR - COARSE] + place + SLACK
    stops = stops[shapely.contains_xy(room, *stops.T)]
    sights = shapely.linestrings(np.stack([stops, np.broadcast_to(place, stops.shape)], 1))
    return not shapely.intersects(opaque, sights).all()


def shortest(stage, walls, start, end):
    """The length of the shortest way, which bends only at corners that it just brushes."""
    floor = shapely.orient_polygons(_floor(stage, walls, stage.player["radius"] - 2 * SLACK))
    rings = [np.array(ring.coords[:-1]) for ring in shapely.get_rings(shapely.get_parts(floor))]
    corners = np.vstack(rings)
    before, after = (np.vstack([np.roll(ring, shift, axis=0) for ring in rings]) - corners for shift in (1, -1))
    juts = _cross(before, after) > 0
    places = np.vstack([start, end, corners[juts]])
    before, after = (np.vstack([np.zeros((2, 2)), side[juts]])[:, None] for side in (before, after))
    legs = places[None] - places[:, None]
    brushes = _cross(legs, before) * _cross(legs, after) >= -1e-12
    pairs = np.argwhere(np.triu(brushes & brushes.T, 1))
    shapely.prepare(floor := floor.buffer(SLACK / 100, join_style="mitre"))
    pairs = pairs[shapely.covers(floor, shapely.linestrings(places[pairs]))]
    lengths = np.zeros((len(places),) * 2)
    lengths[*pairs.T] = np.hypot(*legs[*pairs.T].T) + 1e-7  # scipy takes a tiny length for no leg
    length = dijkstra(lengths, directed=False, indices=0)[1]
    assert length < math.inf, "the disc has taken a way, so there is one"
    return length


def _cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]

"""Ways into the machine code of the parts of kernels, which Python would run as source."""

import numba
import numpy as np
import shapely

from stealthlab.engine.geometry import floor as floors
from stealthlab.engine.jit.pipeline import Pipeline
from stealthlab.engine.rules import sightings as sights
from stealthlab.engine.rules import vision
from stealthlab.engine.rules.world import opening_with


@numba.njit(pipeline_class=Pipeline)
def sees(world, enemy, ticks, places, last_places):
    seen = np.empty(len(ticks), np.bool_)
    for i in range(len(ticks)):
        seen[i] = vision.sees(
            world, world.opening, enemy, ticks[i], places[i, 0], places[i, 1], last_places[i, 0], last_places[i, 1]
        )
    return seen


@numba.njit(pipeline_class=Pipeline)
def watched(sight, enemy, ticks, places):
    verdicts = np.empty(len(ticks), np.int64)
    for i in range(len(ticks)):
        verdicts[i] = sights.watched(sight, enemy, ticks[i], places[i, 0], places[i, 1])
    return verdicts


@numba.njit(pipeline_class=Pipeline)
def fits(floor, places):
    answers = np.empty(len(places), np.bool_)
    for i in range(len(places)):
        answers[i] = floors.fits(floor, places[i, 0], places[i, 1])
    return answers


def moving_players(scene, world, enemy, count, seed):
    """Ticks, places near the enemy, and places a tick before: some standing, most at full speed."""
    draw = np.random.default_rng(seed)
    ticks = draw.integers(world.poses.shape[1], size=count)
    eyes = np.stack([world.poses[axis][enemy, ticks] for axis in ("x", "y")], axis=1)

    def steps(lengths):
        angles = draw.uniform(0, 2 * np.pi, count)
        return np.stack([np.cos(angles), np.sin(angles)], axis=1) * lengths[:, None]

    places = eyes + steps(draw.uniform(0, world.enemies["reach"][enemy] + 0.5, count))
    stride = scene["player"].get("speed", 3.5) * world.tick
    last_places = places + steps(stride * draw.choice([0, 0.4, 1, 1], count) * (ticks > 0))
    inside = ((np.minimum(places, last_places) >= 0) & (np.maximum(places, last_places) <= scene["size"])).all(axis=1)
    return ticks[inside], places[inside], last_places[inside]


def off_walls(judge, places, last_places):
    return ~(shapely.intersects_xy(judge.walls, *places.T) | shapely.intersects_xy(judge.walls, *last_places.T))


def first_sighting(world, sight, living, leg):
    return sights.first_sighting(world, sight, opening_with(world, living), leg)


@numba.njit(pipeline_class=Pipeline)
def first_sighting_by_every_look(world, living, leg):
    for tick in range(int(leg.tick0) + 1, leg.tick1 + 1):
        (x, y), (last_x, last_y) = sights.place_on(leg, tick), sights.place_on(leg, tick - 1)
        for enemy in range(len(living)):
            if living[enemy] and vision.sees(world, world.opening, enemy, tick, x, y, last_x, last_y):
                return tick, enemy
    return leg.tick1 + 1, -1


@numba.njit(pipeline_class=Pipeline)
def mark_walkable(floor, points, pairs, walkable):
    for i, (a, b) in enumerate(pairs):
        walkable[i] = floors.can_walk(floor, points[a, 0], points[a, 1], points[b, 0], points[b, 1])

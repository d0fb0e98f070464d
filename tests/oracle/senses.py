"""The rules of vision, and the meter."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from tests.oracle.stage import SLACK, hides_the_low, holds, is_high

FULL = 1 - 1e-9  # of a meter


class Look(NamedTuple):
    distance: np.ndarray
    direction: np.ndarray  # radians
    facing: np.ndarray  # radians, unwrapped
    exposed: np.ndarray
    in_cone: np.ndarray  # rule 1
    bumps: np.ndarray  # rule 2


def _wrapped(angle):
    return (angle + math.pi) % math.tau - math.pi


def look(stage, enemy, eyes, facings, places, ticks, slack, spans=(), low=False, reach=None):
    """From eyes (n, 2) at places (n, 2). Low walls hide those that are `low`, and `reach` stands in for the range."""
    offset, reach = places - eyes, enemy["range"] if reach is None else reach
    distance, direction = np.hypot(*offset.T), np.arctan2(offset[:, 1], offset[:, 0])
    clear = (distance <= np.maximum(reach, enemy["radius"]) + slack) & holds(enemy["when"], spans, ticks)
    far = clear & (distance > 0.01)
    begins = eyes[far] + offset[far] * (0.01 / distance[far])[:, None]
    lines, low = shapely.linestrings(np.stack([begins, places[far]], 1)), np.broadcast_to(low, far.shape)[far]
    hidden = shapely.intersects(stage.opaque[slack], lines) | (low & shapely.intersects(stage.low[slack], lines))
    for area, wall in stage.changing_walls:
        if hides_the_low(wall):
            hides = holds(wall["when"], spans, ticks[far]) & (low | is_high(wall))
            hidden |= hides & shapely.intersects(area[slack], lines)
    clear[far] = ~hidden
    covered = shapely.intersects_xy(stage.cover[slack], *places.T)
    for area, zone in stage.changing_cover:
        covered |= holds(zone["when"], spans, ticks) & shapely.intersects_xy(area[slack], *places.T)
    exposed = clear & (distance <= reach + slack) & ~covered
    leeway = slack / np.maximum(distance, SLACK)  # radians
    ahead = (np.abs(_wrapped(direction - facings)) <= math.radians(enemy["fov"] / 2) + leeway) | (enemy["fov"] == 360)
    ahead |= distance < slack  # what lies underfoot has no direction
    return Look(distance, direction, facings, exposed, exposed & ahead, clear & (distance <= enemy["radius"] + slack))


def swept(now, before, slack):
    """Rule 3. The player's bearing from the centre line is followed without wrapping from one tick to the next."""
    leeway = slack / np.maximum(np.minimum(now.distance, before.distance), SLACK)  # radians
    first = _wrapped(before.direction - before.facing)
    travel = _wrapped(now.direction - before.direction)
    second = first + travel - (now.facing - before.facing)
    low, high = np.minimum(first, second) - leeway, np.maximum(first, second) + leeway
    crossed = np.ceil(low / math.tau) <= np.floor(high / math.tau)
    through_the_eye = np.abs(travel) > math.pi - np.abs(leeway)
    return np.where(through_the_eye, slack > 0, crossed) & now.exposed & before.exposed


def meter(enemy, tick, senses, bumps, distance, slack):
    """After each tick's look: the most that it can be with slack for the enemy, and the least with it against."""
    near, far = np.broadcast_to(enemy["notice"], 2)
    share = np.clip((distance - slack * np.sign(far - near)) / max(enemy["range"], 1e-12), 0, 1)
    gains = np.where(bumps, 1, tick / np.maximum(near + (far - near) * share, 1e-12))
    changes = np.where(senses, gains, -tick / max(enemy["forget"], 1e-12)).tolist()
    levels, level = np.zeros(len(senses)), 0.0
    for index in range(senses.argmax(), len(senses)) if senses.any() else ():
        levels[index] = level = min(max(level + changes[index], 0), 1)
    return levels

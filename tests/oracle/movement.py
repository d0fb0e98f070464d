"""Checks of the player's way, and of where it ends."""

import math

import numpy as np
import shapely

from tests.oracle.stage import MOMENT, SLACK, holds, line


def faults(run):
    yield from _motion(run)
    yield from _changing_walls(run)
    if run.outcome == "goal":
        yield from _goal(run)


def _motion(run):
    stage, points = run.stage, run.points
    times, places, radius = points[:, 0], points[:, 1:3], stage.player["radius"]
    if times[0] != 0 or math.dist(places[0], stage.player["start"]) > SLACK:
        yield f"start: begins at {points[0]}"
    if (np.diff(times) < 0).any():
        yield "time: runs backwards"
    if times[-1] > stage.horizon + MOMENT:
        yield f"horizon: ends at {times[-1]}"
    walks = np.ones(len(times) - 1, bool)
    for action in run.passes:
        walks &= (times[:-1] < action["start"] - MOMENT) | (times[1:] > action["end"] + MOMENT)
    fast = walks & (np.hypot(*np.diff(places, axis=0).T) > np.diff(times) * stage.player["speed"] + SLACK)
    if fast.any():
        yield f"speed: too fast from {points[:-1][fast][0]}"
    if not stage.is_within_edges(places, radius):
        yield "edge: leaves the level"
    path = shapely.GeometryCollection([line(*part) for part in np.split(places, np.flatnonzero(~walks) + 1)])
    if stage.walls.distance(path) < radius - SLACK or run.standing(0, _is_fixed)[SLACK].intersects(path):
        yield "wall: the disc overlaps one"


def _is_fixed(wall):
    return not wall.get("when")


def _changing_walls(run):
    stage = run.stage
    away = {tick for action in run.passes for tick in range(action["first"], action["last"])}
    ticks = run.ticks[:-1] if run.outcome == "gave_up" else run.ticks
    for area, wall in stage.changing_walls:
        for tick in sorted(set(ticks[holds(wall["when"], run.spans, ticks)].tolist()) - away):
            times = np.clip([0, *run.points[:, 0]], tick * stage.tick, (tick + 1) * stage.tick)
            if area[0].distance(line(*run.at(np.unique(times)))) < stage.player["radius"] - SLACK:
                yield f"wall: the disc overlaps one that stands at tick {tick}"


def _goal(run):
    goal, place, last = run.stage.level["goal"], run.points[-1, 1:3], run.ticks[-1]
    if math.dist(place, goal["at"]) > goal.get("radius", 0.5) + SLACK:
        yield f"goal: ends at {place}"
    if not holds(goal.get("needs", []), run.spans, last):
        yield "goal: ends without what it needs"
    if run.standing(last)[SLACK].intersects(line(place, goal["at"])):
        yield f"goal: ends behind a wall, at {place}"

"""Checks of fights, health and packs."""

import math

import numpy as np

from tests.oracle.stage import MOMENT, SLACK, line

SCRATCH = 1e-2  # health


def faults(run):
    yield from _queue(run)
    yield from _health(run)
    yield from _pickups(run)


def _queue(run):
    order = [(fight["start"], fight["enemy"]) for fight in run.fights]
    if order != sorted(order) or len({enemy for _, enemy in order}) < len(order):
        yield f"queue: {order}"
    for fight in run.fights:
        due = fight["due"]
        if run.stage.enemies[fight["enemy"]]["alarm"] or not run.stage.player["fights"]:
            yield f"queue: fights an alarm, {fight}"
        if abs(fight["end"] - (due if fight["killed"] else run.end)) > MOMENT or fight["end"] > run.end + MOMENT:
            yield f"fight time: {fight} is due to end at {due}"
        if not fight["killed"] and (run.outcome == "goal" or due < run.end - MOMENT):
            yield f"fight time: {fight} should be a kill"
        if not run.stands(fight["start"], fight["end"]):
            yield f"moves in a fight: {fight}"


def _health(run):
    stage, points, end, full = run.stage, run.points, run.end, run.stage.player["health"]
    if full == math.inf:
        if run.outcome == "death" or np.isfinite(points[:, 3]).any():
            yield "health: is infinite"
        return
    blows = [(stage.enemies[f["enemy"]]["attack"], f["first"] * stage.tick, f["due"]) for f in run.fights]

    def damage(time):
        return sum(attack * max(min(time, due) - start, 0) for attack, start, due in blows)

    def health(time, with_packs_until):
        healed = 0.0
        for pickup in run.record["pickups"]:
            if pickup["time"] <= with_packs_until:
                healed = min(healed + stage.packs[pickup["pack"]].get("heal", math.inf), damage(pickup["time"]))
        return full + healed - damage(time)

    # Health is linear between points, so it must also be right wherever its true slope changes.
    bends = [time for _, start, due in blows for time in (start, due) if time < end]
    claims = [*points[:, [0, 3]], *((time, np.interp(time, points[:, 0], points[:, 3])) for time in bends)]
    for time, claimed in claims:
        if not health(time, time - MOMENT) - SCRATCH <= claimed <= health(time, time + MOMENT) + SCRATCH:
            yield f"health: {claimed} at {time}, not {health(time, time)}"
    if abs(points[-1, 3] - health(end, end)) > SCRATCH or (run.outcome == "death") != (points[-1, 3] <= 0):
        yield f"health: ends as {run.outcome} with {points[-1, 3]}"
    for fight in run.fights:
        if fight["killed"] and health(fight["due"], fight["due"] - MOMENT) <= 1e-6:
            yield f"tie: {fight} goes to the enemy"


def _pickups(run):
    stage, pickups = run.stage, run.record["pickups"]
    if len({pickup["pack"] for pickup in pickups}) < len(pickups):
        yield "pack: taken twice"
    for pickup in pickups:
        time, pack = pickup["time"], stage.packs[pickup["pack"]]["at"]
        reach = line(run.at(time), pack)
        if reach.length > stage.player["radius"] + 0.25 + SLACK:
            yield f"pack: out of reach, {pickup}"
        elif run.standing(int((time + MOMENT) / stage.tick))[SLACK].intersects(reach):
            yield f"pack: behind a wall, {pickup}"
        if any(fight["start"] + MOMENT < time < fight["end"] - MOMENT for fight in run.fights):
            yield f"pack: taken in a fight, {pickup}"

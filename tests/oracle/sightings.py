"""Checks of who senses and spots the player, and who finds a body."""

import math

import numpy as np

from tests.oracle.stage import MOMENT, SLACK

EMPTY = 1e-9  # of a meter


def faults(run):
    yield from _spotting(run)
    yield from _bodies(run)


def _spotting(run):
    enemies = run.stage.enemies
    for enemy, figures in enumerate(enemies):
        quiet = run.whole & (run.times < run.spotters.get(enemy, math.inf) - MOMENT)
        if (seen := quiet & run.sensing(enemy, -SLACK).spots).any():
            yield f"missed sighting: {figures['name']} at tick {seen.argmax()}"
        if enemy in run.spotters and not run.is_set(run.sensing(enemy, SLACK).spots, run.spotters[enemy]):
            yield f"false sighting: {figures['name']} at {run.spotters[enemy]}"
    for alert in run.alarms:
        figures = enemies[alert["enemy"]]
        if not (figures["alarm"] and figures["raises"]) or run.spotters[alert["enemy"]] != alert["time"]:
            yield f"false alert: {figures['name']}"
    enders = [
        enemy
        for enemy, figures in enumerate(enemies)
        if (not figures["raises"] if figures["alarm"] else not run.stage.player["fights"])
        and run.record.get("detected_by", figures["name"]) == figures["name"]
    ]
    if run.outcome == "detected" and not any(run.is_set(run.sensing(e, SLACK).spots, run.end) for e in enders):
        yield f"false sighting: no alarm at {run.end}"


def _bodies(run):
    enemies, found = run.stage.enemies, {}
    for find in run.finds:
        pair = find["enemy"], find["body"]
        is_possible = enemies[find["enemy"]]["finds_bodies"] and run.is_set(run.sees_body(*pair, SLACK), find["time"])
        if pair in found or not is_possible:
            yield f"false find: {find}"
        found[pair] = find["time"]
    for enemy, figures in enumerate(enemies):
        for body in run.fallen if figures["finds_bodies"] else ():
            quiet = run.whole & (run.times < found.get((enemy, body), math.inf) - MOMENT)
            if (seen := quiet & run.sees_body(enemy, body, -SLACK)).any():
                yield f"missed find: {figures['name']} of {enemies[body]['name']} at tick {seen.argmax()}"


def glimpse_faults(run):
    """A glimpse is a tick at which a meter that was empty starts to fill, and is not full."""
    for enemy, figures in enumerate(run.stage.enemies):
        times = [glimpse["time"] for glimpse in run.record.get("glimpses", []) if glimpse["enemy"] == figures["name"]]
        if not times and not np.any(figures["notice"]):
            continue
        least, most = run.sensing(enemy, -SLACK), run.sensing(enemy, SLACK)
        certain, possible = (
            sure.senses & ~other.spots & (np.append(0, other.meter[:-1]) <= EMPTY)
            for sure, other in ((least, most), (most, least))
        )
        listed = [run.stage.tick_at(time) for time in times]
        if missed := set(run.ticks[certain & run.whole].tolist()) - set(listed):
            yield f"missed glimpse: {figures['name']} at tick {min(missed)}"
        if len(set(listed)) < len(listed) or not all(run.is_set(possible, time) for time in times):
            yield f"false glimpse: {figures['name']} at one of {times}"

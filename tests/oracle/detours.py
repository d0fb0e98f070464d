"""Checks of a detour's form, and of the ways that it takes there and back."""

import math
import re

import numpy as np
import shapely

from tests.oracle import ways
from tests.oracle.stage import MOMENT, SLACK, line, stops_enemies

HAIR = 3e-6  # m or degrees, by which the difference of two rounded figures may be off


def faults(run):
    for detour in run.detours:
        if detour["first"] < len(run.ticks):
            name = run.stage.enemies[detour["enemy"]]["name"]
            yield from (f"{fault}, {name} at tick {detour['first']}" for fault in _detour(run, detour))


def _detour(run, detour):
    stage, figures, rows = run.stage, run.stage.enemies[detour["enemy"]], np.array(detour["points"], float)
    eye, facing, _ = (column[detour["first"]] for column in run.poses[detour["enemy"]])
    for row in rows[[0, -1]]:
        if math.dist(row[1:3], eye) > SLACK or abs(math.remainder(row[3] - math.degrees(facing), 360)) > 1e-3:
            yield f"detour form: {row} is not the pose that it left"
    kinds, seconds = zip(*(_stretch(figures, rows[i], rows[i + 1]) for i in range(len(rows) - 1)), strict=True)
    if "?" in kinds:
        yield f"detour form: it neither walks, turns nor waits as it can from {rows[kinds.index('?')]}"
        return
    busy = sum(seconds) + figures["linger"]
    doubt = 0 if abs(math.remainder(busy, stage.tick)) < 1e-10 else MOMENT
    allowed = {stage.ticks_in(busy - doubt), stage.ticks_in(busy + doubt)}
    if not stage.is_on_a_tick(rows[-1, 0]) or detour["last"] - detour["first"] not in allowed:
        yield f"detour time: it ends at {rows[-1, 0]}, with {busy} s to spend"
    stops = [index for index in range(len(rows)) if _lingers(figures, detour, rows, kinds, index)]
    if not stops:
        yield "detour form: it does not go there, face the place, linger and come back"
    elif "m" in kinds:
        yield from min((list(_ways(run, detour, rows[:, 1:3], stop)) for stop in stops), key=len)


def _faces(row, place):
    distance = math.dist(row[1:3], place)
    bearing = math.degrees(math.atan2(place[1] - row[2], place[0] - row[1]))
    return abs(math.radians(math.remainder(bearing - row[3], 360))) * distance <= MOMENT


def _stretch(figures, a, b):
    """Whether it is a move, a turn, a wait, nothing or a mistake; and how long a move or a turn should take."""
    time, distance, turn = b[0] - a[0], math.dist(a[1:3], b[1:3]), b[3] - a[3]
    if distance > HAIR:
        seconds = distance / max(figures["hurry"] or figures["speed"], 1e-12)
        return "m" if abs(turn) <= HAIR and _faces(a, b[1:3]) and abs(time - seconds) < MOMENT else "?", seconds
    if abs(turn) > HAIR:
        seconds = abs(turn) / figures["turn_speed"]
        return "t" if abs(turn) <= 180 + HAIR and abs(time - seconds) < MOMENT else "?", seconds
    return "w" if time > MOMENT else "" if time >= 0 else "?", 0


def _lingers(figures, detour, rows, kinds, index):
    """Whether this is the point at which it has turned to the place. Its only other wait is for its last tick."""
    there, back, linger = "".join(kinds[:index]), "".join(kinds[index:]), figures["linger"]
    moves_on = next((i for i in range(index, len(kinds)) if kinds[i] in ("m", "t")), None)
    waits = moves_on is None or abs(rows[moves_on, 0] - rows[index, 0] - linger) < MOMENT
    has_form = re.fullmatch("(t?m)*t?", there) and re.fullmatch("w*(t?m)*t?w?", back)
    return has_form and waits and _faces(rows[index], detour["to"])


def _ways(run, detour, places, stop):
    stage, walls, radius = run.stage, run.standing(detour["first"], stops_enemies), run.stage.player["radius"]

    def is_clear(*way):
        touches = walls[0].distance(line(*way)) < radius - SLACK or walls[SLACK].intersects(line(*way))
        return not touches and stage.is_within_edges(np.array(way), radius)

    if not ways.has_arrived(run, detour, places[stop]):
        yield f"detour stop: {places[stop]} is too far, or has no clear line"
    for way in (places[: stop + 1], places[stop:][::-1]):
        way = way[np.append(True, np.diff(way, axis=0).any(axis=1))]
        if len(way) > 1 and not is_clear(way[0]):
            step, home, way = line(*way[:2]), shapely.Point(way[0]), way[1:]
            is_walled_in = walls[-SLACK].intersects(home)
            if not is_walled_in and walls[SLACK].intersects(step):
                yield "detour wall: it steps clear through one"
        length = line(*way).length
        if not is_clear(*way):
            yield "detour wall: the disc overlaps one"
        elif length > 1.1 * math.dist(way[0], way[-1]) + 0.5:
            shortest = ways.shortest(stage, walls[0], way[0], way[-1])
            if length > 1.1 * shortest + 0.5 + ways.COARSE:
                yield f"detour length: {length} m, where {shortest} m would do"

"""Levels and ladders for simulated players, shared by their tests and their benchmark."""

import math

import numpy as np

from stealthlab.planner.players.attempts import Players
from stealthlab.planner.studies.difference import RISK
from stealthlab.planner.studies.noise import change_of_mean
from tests import scenes
from tests.scenes import rect, room


def played(scene, count, skill=0.5, seed=0):
    return Players(scenes.occupancy(scene)).play(count, skill, seed)


def scene_of(level):
    return level.model_dump(exclude_unset=True, exclude_none=True)


def outcomes(attempts):
    """By figure, a 0 or 1 for each attempt."""
    return {figure: values * 1.0 for figure, values in attempts.outcomes.items()}


def change(before, after, tests=1):
    """As the studies judge it; 0 if it is within noise."""
    found = change_of_mean(before, after, RISK / tests)
    return found.amount * found.beyond_noise


def with_enemies(scene, **changes):
    return scene | {
        "enemies": [enemy | {key: make(enemy) for key, make in changes.items()} for enemy in scene["enemies"]]
    }


def ladders(scene):
    """By name, a level in four rungs, from easy to hard."""
    count = len(scene["enemies"])
    return {
        "attack": [with_enemies(scene, attack=lambda e, k=k: k * e.get("attack", 5)) for k in (0.2, 1, 4, 40)],
        "health": [with_enemies(scene, health=lambda e, k=k: k * e.get("health", 30)) for k in (0.2, 1, 4, 20)],
        "range": [with_enemies(scene, range=lambda e, k=k: k * e.get("range", 5)) for k in (0.3, 0.65, 1, 1.8)],
        "fov": [with_enemies(scene, fov=lambda e, k=k: min(k * e.get("fov", 70), 360)) for k in (0.15, 1, 2, 4)],
        "guards": [scene | {"enemies": scene["enemies"][: round(share * count)]} for share in (0, 0.34, 0.67, 1)],
    }


def verb_ladders(scene):
    """As `ladders`, by the verbs of stealth."""
    return {
        "notice": [with_enemies(scene, notice=lambda _, k=k: k) for k in (3, 1, 0.4, 0.1)],
        "hearing": [with_enemies(scene, hearing=lambda _, k=k: k) for k in (0.6, 1.5, 3, 6)],
        "stones": [scene | {"player": scene["player"] | {"stones": k}} for k in (4, 2, 1, 0)],
    }


def checkpoints():
    """Two gaps, one after the other. A guard watches each from the side, and now and then looks away for a moment."""
    rounds = [{"wait": 9}, {"face": 90}, {"wait": 0.4}, {"face": 270}]
    guards = [{"at": (x, 4), "facing": 270, "range": 4.5, "turn_speed": math.inf, "patrol": rounds} for x in (9, 21)]
    fences = [rect(x, 2, 0.2, 10, see_through=True) for x in (8, 20)]
    return room((28, 12), (1, 1), (27, 1), walls=fences, enemies=guards)


def gated_corridor(gap):
    """A camera looks away for the time that it takes to cross its cone, and `gap` seconds more."""
    crossing = 2 * 2.5 * math.tan(math.radians(35)) / 3.5
    blinking = [{"wait": 6}, {"face": 270}, {"wait": crossing + gap}, {"face": 90}]
    camera = {"at": (20, 1), "facing": 90, "alarm": True, "turn_speed": math.inf, "patrol": blinking}
    walls = [rect(0, 2.9, 40, 0.1, see_through=True)]
    return room((40, 4.4), (1, 3.7), (39, 3.7), walls=walls, enemies=[camera])


def transformed(scene, turn):
    """Mirrored from left to right; or with `turn`, turned a quarter clockwise."""
    width, height = scene["size"]

    def place(at):
        return (height - at[1], at[0]) if turn else (width - at[0], at[1])

    def angle(degrees):
        return degrees + 90 if turn else 180 - degrees

    def moved(table):
        table = table | {key: place(table[key]) for key in ("at", "to", "start") if key in table}
        table |= {key: angle(table[key]) for key in ("face", "facing") if key in table}
        if "rect" in table:
            x, y, across, down = table.pop("rect")
            table["polygon"] = [(x, y), (x + across, y), (x + across, y + down), (x, y + down)]
        table |= {key: [*map(place, table[key])] for key in ("polygon",) if key in table}
        table |= {"holes": [[*map(place, hole)] for hole in table["holes"]]} if "holes" in table else {}
        return table | ({"patrol": [*map(moved, table["patrol"])]} if "patrol" in table else {})

    scene = scene | {"enemies": [{"facing": 0} | enemy for enemy in scene["enemies"]]}
    lists = {key: [*map(moved, scene.get(key, ()))] for key in ("walls", "zones", "enemies", "health_packs")}
    return (
        scene
        | lists
        | {
            "size": (height, width) if turn else (width, height),
            "player": moved(scene["player"]),
            "goal": moved(scene["goal"]),
        }
    )


def waits(attempts):
    """Rows of x, y and seconds, outside fights."""
    runs = attempts.playthroughs
    a, b, same = runs.points[:-1], runs.points[1:], np.diff(runs.owners("points")) == 0
    still = same & (a["x"] == b["x"]) & (a["y"] == b["y"]) & (a["health"] == b["health"])
    return np.column_stack([a["x"], a["y"], b["time"] - a["time"]])[still]

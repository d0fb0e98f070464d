"""Playthroughs as JSON lines."""

import json
import math
import random

import numpy as np

from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.planner.results.saving import json_lines
from tests import scenes

NAMES = ["e1", 'Zoë "the \\ Wall"', "門" * 200, "["]


def record(draw, points):
    def number():
        odd = draw.choice([0, 1, 10, 0.1 * 3, 1e-7, -1e-7, 5e-7, 9.9999996, 1e9, -0.25, 100.000001])
        return odd if draw.random() < 0.3 else draw.random() * 10 ** draw.randint(-6, 8)

    return {
        "search": draw.choice([0, 9, 10, 999_999]),
        "outcome": draw.choice(["goal", "death", "detected"]),
        "points": [[number(), number(), number(), draw.choice([number(), None])] for _ in range(points)],
        "fights": [
            {"enemy": name, "start": number(), "end": number(), "killed": draw.random() < 0.5}
            for name in draw.sample(NAMES, draw.randint(0, 4))
        ],
        "pickups": [{"pack": draw.randrange(2000), "time": number()} for _ in range(draw.randint(0, 2))],
    }


def test_lines_read_back_as_the_records_do():
    draw = random.Random(0)
    records = [record(draw, draw.randint(1, 9)) for _ in range(900)]
    level = scenes.level_file(scenes.room(enemies=[{"name": name, "at": (5, 5)} for name in NAMES])).level
    runs, risks = Playthroughs.from_records(records, level), np.arange(900) / 8
    pieces = list(json_lines(runs, risks, level))
    lines = [json.loads(line) for piece in pieces for line in piece.splitlines()]
    for line, due, risk in zip(lines, runs.as_records(level), risks, strict=True):
        due["points"] = [[None if math.isinf(value) else value for value in point] for point in due["points"]]
        assert line == due | {"risk": risk}


def test_no_playthroughs_are_no_lines():
    assert list(json_lines(Playthroughs.joined([]), np.empty(0), scenes.level_file(scenes.room()).level)) == []

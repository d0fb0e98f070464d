"""Where an enemy's patrol has it at any time."""

import math

import numpy as np

from tests.oracle.stage import ENEMY


def act_out(enemy, until):
    """Rows of (time, x, y, degrees, turns made at once), from walking the patrol lap after lap."""
    rows = [(0.0, *enemy["at"], enemy["facing"], 0)]

    def turn_to(heading, rate):
        time, x, y, facing, snaps = rows[-1]
        turn = math.remainder(heading - facing, 360)
        turn += 360 if turn <= -180 + 1e-6 else 0
        rows.append((time + abs(turn) / rate, x, y, facing + turn, snaps + (rate == math.inf and abs(turn) > 1e-6)))

    while True:
        lap_began = rows[-1][0]
        for step in enemy["patrol"]:
            figures, (time, x, y, facing, snaps) = enemy | step, rows[-1]
            if "wait" in step:
                rows.append((time + step["wait"], x, y, facing, snaps))
            elif "face" in step:
                turn_to(step["face"], figures["turn_speed"])
            elif distance := math.dist((x, y), step["to"]):
                turn_to(math.degrees(math.atan2(step["to"][1] - y, step["to"][0] - x)), figures["turn_speed"])
                rows.append((rows[-1][0] + distance / figures["speed"], *step["to"], *rows[-1][3:]))
        if not enemy["loop"] or rows[-1][0] == lap_began or rows[-1][0] > until + enemy["offset"] + 1:
            return np.array(rows, float)


def along(rows, times):
    """Places (n, 2), facings in radians and unwrapped, and the counts of turns made at once."""
    done = np.searchsorted(rows[:, 0], times + 1e-9, "right") - 1
    a, b = rows[done], rows[np.minimum(done + 1, len(rows) - 1)]
    share = np.clip((times - a[:, 0]) / np.maximum(b[:, 0] - a[:, 0], 1e-12), 0, 1)
    now = a + share[:, None] * (b - a)
    return now[:, 1:3], np.radians(now[:, 3]), a[:, 4]


def poses(enemy, times):
    """As `along` gives them."""
    enemy = ENEMY | enemy
    return along(act_out(enemy, np.max(times)), np.asarray(times) + enemy["offset"])

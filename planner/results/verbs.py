"""How often playthroughs take down, throw, are glimpsed and leave a body to be found, and which enemies that meets."""

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Outcome, Playthroughs
from stealthlab.engine.rules.events import Event
from stealthlab.engine.tolerances import SNEAK_SLACK

COUNTED = {"takedowns": Event.TAKEDOWN, "stones": Event.THROW, "glimpses": Event.GLIMPSE, "bodies_found": Event.FIND}
BY_ENEMY = {"glimpses": Event.GLIMPSE, "detours": Event.DETOUR, "taken_down": Event.TAKEDOWN, "finds_body": Event.FIND}


def takeable(level: Level) -> list[int]:
    """The enemies that can be taken down."""
    is_able = level.player.takedown is not None
    return [index for index, enemy in enumerate(level.enemies) if is_able and enemy.takedown and not enemy.alarm]


def has_stones(level: Level) -> bool:
    return bool(level.player.stones or any(item.stones for item in level.items))


def possible_counts(level: Level) -> list[str]:
    """The keys of COUNTED that the level allows."""
    allowed = {
        "takedowns": bool(takeable(level)),
        "stones": has_stones(level),
        "glimpses": any(any(enemy.notice) for enemy in level.enemies),
        "bodies_found": any(enemy.finds_bodies for enemy in level.enemies),
    }
    return [key for key in COUNTED if allowed[key]]


def finish_clean(runs: Playthroughs) -> Array:
    return np.asarray(runs.clean & (runs.headers["outcome"] == Outcome.GOAL))


def runs_by_enemy(level: Level, runs: Playthroughs, kind: Event) -> Array:
    """(enemies,) in how many playthroughs each is the subject of such an event."""
    (events, owners), count = runs.of(kind), len(level.enemies)
    return np.bincount(np.unique(owners * count + events["subject"]) % max(count, 1), minlength=count)


def metres_sneaked(level: Level, runs: Playthroughs) -> Array:
    points, owners, tick = runs.rounded_points, runs.owners("points"), level.grid.tick
    metres = np.hypot(np.diff(points["x"]), np.diff(points["y"])) * ((np.diff(owners) == 0) & ~runs.in_passages[:-1])
    is_slow = metres <= (level.player.top_sneak_speed + SNEAK_SLACK / tick) * np.diff(points["time"])
    return np.bincount(owners[:-1], metres * is_slow, len(runs)).astype(float)

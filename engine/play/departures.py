"""Where enemies are in recorded playthroughs, in which detours make them late, and fights and takedowns stop them."""

import math

import numpy as np

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.play.playthrough import ROUNDING, Playthroughs
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.patrol import poses_at
from stealthlab.engine.rules.world import Layout, World


def detours_in(events: Array) -> list[tuple[Row, Array]]:
    """Each DETOUR of one playthrough, with its KEYFRAMEs."""
    kept = events[np.isin(events["kind"], (Event.DETOUR, Event.KEYFRAME))]
    return [(part[0], part[1:]) for part in np.split(kept, np.flatnonzero(kept["kind"] == Event.DETOUR))[1:]]


def stops_in(layout: Layout, events: Array) -> Array:
    """(enemies,) s at which each stops for good in one playthrough; infinite if it never does."""
    stops, kinds = np.full(len(layout.world.enemies), math.inf), events["kind"]
    finds = events[kinds == Event.FIND]
    by_player = events[np.isin(kinds, (Event.FIGHT, Event.ALARM, Event.ALERT, Event.TAKEDOWN))]
    for some in (by_player[by_player["subject"] >= 0], finds[layout.world.enemies["raises_once"][finds["subject"]]]):
        np.minimum.at(stops, some["subject"], some["start"])
    return stops


def lateness(events: Array, times: Array) -> Array:
    """The seconds that each enemy of one playthrough has spent on detours by its `times` (enemies, n)."""
    late = np.zeros(times.shape)
    for enemy, start, end in events[events["kind"] == Event.DETOUR][["subject", "start", "end"]].tolist():
        late[enemy] += np.clip(times[enemy] - start, 0, end - start)
    return late


def poses_over(layout: Layout, events: Array, times: Array) -> tuple[Array, Array]:
    """(enemies, n) POSE in one playthrough at each enemy's `times` (enemies, n), and whether it is on a detour."""
    poses, away = poses_at(layout.patrols, np.maximum(times - lateness(events, times), 0)), np.zeros(times.shape, bool)
    for detour, keys in detours_in(events):
        enemy = detour["subject"]
        during = (detour["start"] < times[enemy]) & (times[enemy] < detour["end"])
        x, y, degrees = (np.interp(times[enemy, during], keys["end"], keys[column]) for column in ("x", "y", "amount"))
        facing, away[enemy, during] = np.radians(degrees), True
        for column, values in {"x": x, "y": y, "facing": facing, "cos": np.cos(facing), "sin": np.sin(facing)}.items():
            poses[column][enemy, during] = values
    return poses, away


def places_of_enemies(world: World, runs: Playthroughs, owners: Array, enemies: Array, times: Array) -> Array:
    """(2, n) the x and y of one enemy in each of some playthroughs, at a tick's time by which it has not stopped."""
    # Complex numbers sort by their real part first: here by playthrough and enemy, and then by time.
    whose, count = owners * len(world.enemies) + enemies, len(world.enemies)

    def in_order(kind: Event, column: str) -> tuple[Array, Array]:
        events, of = runs.of(kind)
        order = np.argsort(keys := of * count + events["subject"] + 1j * events[column], kind="stable")
        return events[order], keys[order]

    detours, keys = in_order(Event.DETOUR, "start")
    first, after = keys.searchsorted(whose + 0j), keys.searchsorted(whose + 1j * (times - ROUNDING))
    spent = np.append(0, np.cumsum(detours["end"] - detours["start"]))
    away = (after > first) & (times < np.append(0, detours["end"])[after] - ROUNDING)
    poses = world.poses[enemies, np.rint((times - spent[after] + spent[first]) * ~away / world.tick).astype(int)]
    places = np.array([poses["x"], poses["y"]])
    frames, keys = in_order(Event.KEYFRAME, "end")
    ahead = keys.searchsorted((whose + 1j * times)[away], "right")
    a, b = frames[ahead - 1], frames[ahead]
    share = (times[away] - a["end"]) / (b["end"] - a["end"])
    places[:, away] = [a[axis] + share * (b[axis] - a[axis]) for axis in ("x", "y")]
    return places

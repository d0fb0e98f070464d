"""Playthroughs as the lines of playthroughs.jsonl hold them."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.events import ACTIONS, Cause, Event
from stealthlab.engine.tolerances import HALF_TURN_SLACK

DECIMALS = 6
Record = dict[str, Any]
EventRow = tuple[float, float, float, float, float, int, int, bool]  # as EVENT has them


def things_of(level: Level) -> dict[int, list[str]]:
    """By kind of action, the names of its subjects."""
    usables, passages = [thing.name for thing in level.usables], [way.name for way in level.passages]
    return {Event.USE: usables, Event.PASS: passages, Event.TAKEDOWN: [*level.enemy_names]}


def lists_of(events: Iterable[EventRow], things: dict[int, list[str]]) -> Record:
    """The part of a record that tells of its events."""
    record: Record = {"fights": [], "pickups": []}
    enemies = things[Event.TAKEDOWN]

    def add(key: str, **entry: Any) -> None:
        record.setdefault(key, []).append(entry)

    def filed(*values: float) -> list[float]:
        return [round(value, DECIMALS) for value in values]

    for start, end, x, y, amount, subject, kind, done in events:
        start, end = round(start, DECIMALS), round(end, DECIMALS)
        if kind == Event.FIGHT:
            add("fights", enemy=enemies[subject], start=start, end=end, killed=done)
        elif kind == Event.PICKUP:
            add("pickups", pack=subject, time=start)
        elif kind in ACTIONS:
            subjects = {"at": filed(x, y)} if kind == Event.THROW else {"what": things[kind][subject]}
            add("actions", do=Event(kind).name.lower(), **subjects, start=start, end=end)
        elif kind == Event.ALERT:
            add("alerts", enemy=enemies[subject], time=start)
        elif kind == Event.FIND:
            add("alerts", enemy=enemies[subject], time=start, body=enemies[int(amount)])
        elif kind == Event.GLIMPSE:
            add("glimpses", enemy=enemies[subject], time=start, at=filed(x, y))
        elif kind == Event.NOISE:
            add("noises", time=start, at=filed(x, y), radius=amount)
        elif kind == Event.DETOUR:
            add("detours", enemy=enemies[subject], cause=Cause(int(amount)).name.lower(), to=filed(x, y), points=[])
        elif kind == Event.KEYFRAME:
            record["detours"][-1]["points"].append([end, *filed(x, y, amount)])
        elif subject >= 0:
            record["detected_by"] = enemies[subject]
    return record


def events_of(record: Record, level: Level, things: dict[int, list[str]], number: dict[str, int]) -> Iterator[EventRow]:
    """All but an ALARM. `number` gives each enemy's. A place that the record does not give is NaN."""
    nowhere = np.nan, np.nan
    for pickup in record["pickups"]:
        yield pickup["time"], pickup["time"], *nowhere, 0, pickup["pack"], Event.PICKUP, True
    for fight in record["fights"]:
        start, end, enemy = fight["start"], fight["end"], number[fight["enemy"]]
        yield start, end, *nowhere, level.enemies[enemy].attack * (end - start), enemy, Event.FIGHT, fight["killed"]
    for glimpse in record.get("glimpses", ()):
        x, y = glimpse.get("at", nowhere)
        yield glimpse["time"], glimpse["time"], x, y, 0, number[glimpse["enemy"]], Event.GLIMPSE, True
    for alert in record.get("alerts", ()):
        kind, body = (Event.FIND, number[alert["body"]]) if "body" in alert else (Event.ALERT, 0)
        yield alert["time"], alert["time"], *nowhere, body, number[alert["enemy"]], kind, True
    for noise in record.get("noises", ()):
        x, y = noise["at"]
        yield noise["time"], noise["time"], x, y, noise["radius"], -1, Event.NOISE, True
    for detour in record.get("detours", ()):
        enemy, keys, (x, y) = number[detour["enemy"]], detour["points"], detour["to"]
        yield (start := keys[0][0]), keys[-1][0], x, y, Cause[detour["cause"].upper()], enemy, Event.DETOUR, True
        for before, (time, x, y, facing) in zip([keys[0], *keys], keys, strict=False):
            snapped = time == before[0] and abs(facing - before[3]) > HALF_TURN_SLACK
            yield start, time, x, y, facing, enemy, Event.KEYFRAME, snapped
    for action in record.get("actions", ()):
        kind = Event[action["do"].upper()]
        (x, y), subject = (action["at"], 0) if kind == Event.THROW else (nowhere, things[kind].index(action["what"]))
        yield action["start"], action["end"], x, y, 0, subject, kind, True

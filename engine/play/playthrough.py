"""The record of what a player did, kept as flat tables so that kernels can fill and read thousands at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns, stacked, starts_of
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.records import DECIMALS, events_of, lists_of, things_of
from stealthlab.engine.rules.events import ACTIONS, EVENT, Event, is_sighting, leaves_trace

POINT = columns(time="f8", x="f8", y="f8", health="f8")  # joined by straight lines at constant speed
HEADER = columns(search="i8", outcome="i8", points="i8", events="i8")  # the last two are row counts
PARTS = ("points", "events")
PIECE = 8192  # playthroughs
SCALE = 10**DECIMALS
ROUNDING = 10.0**-DECIMALS  # s by which a time read from a file may be off


class FiledPoint(NamedTuple):
    time: float
    x: float
    y: float


@inlined
def as_filed(point: Row) -> FiledPoint:
    """A POINT rounded as files hold it, so that what is measured on it is the same when results are reopened."""
    time, x, y = np.rint(point.time * SCALE), np.rint(point.x * SCALE), np.rint(point.y * SCALE)
    return FiledPoint(time / SCALE, x / SCALE, y / SCALE)


class Outcome(IntEnum):
    GOAL = 0
    DEATH = 1
    DETECTED = 2
    GAVE_UP = 3


@dataclass(frozen=True)
class Playthrough:
    search: int
    outcome: Outcome
    points: Array  # POINT
    events: Array  # EVENT, in order of their starts

    @cached_property
    def fights(self) -> Array:
        return self.events[self.events["kind"] == Event.FIGHT]

    @cached_property
    def pickups(self) -> Array:
        return self.events[self.events["kind"] == Event.PICKUP]

    @cached_property
    def actions(self) -> Array:
        """Its uses, passages, takedowns and throws."""
        return self.events[np.isin(self.events["kind"], ACTIONS)]

    @property
    def is_unseen(self) -> bool:
        return not is_sighting(self.events).any()

    @property
    def is_clean(self) -> bool:
        return not leaves_trace(self.events).any()

    @property
    def duration(self) -> float:
        return float(self.points["time"][-1])

    @property
    def places(self) -> Array:
        """(points, 2)."""
        return np.column_stack([self.points["x"], self.points["y"]])

    def along(self, shares: Array) -> Array:
        """(n, 2) the places at these shares of the distance walked."""
        places = self.places
        walked = np.append(0, np.hypot(*np.diff(places, axis=0).T).cumsum())
        return np.column_stack([np.interp(shares * walked[-1], walked, axis) for axis in places.T])

    def alone(self) -> "Playthroughs":
        parts = [getattr(self, part) for part in PARTS]
        return Playthroughs(np.array([(self.search, self.outcome, *map(len, parts))], HEADER), *parts)

    def at(self, time: float) -> tuple[float, float, float]:
        """x, y and health."""
        x, y, health = (float(np.interp(time, self.points["time"], self.points[c])) for c in ("x", "y", "health"))
        return x, y, health


@dataclass(frozen=True)
class Playthroughs:
    headers: Array  # HEADER
    points: Array
    events: Array

    @classmethod
    def joined(cls, groups: Sequence["Playthroughs"]) -> "Playthroughs":
        tables = zip(("headers", *PARTS), (HEADER, POINT, EVENT), strict=True)
        return cls(*(stacked([getattr(group, name) for group in groups], dtype) for name, dtype in tables))

    @cached_property
    def starts(self) -> dict[str, Array]:
        """For each of the PARTS, the row at which each playthrough begins, then the total."""
        return {part: starts_of(self.headers[part]) for part in PARTS}

    def pieces(self, most: int = PIECE) -> Iterator["Playthroughs"]:
        """Views of so many at a time, and at least one view, for work whose memory must not grow with the count."""
        at = dict.fromkeys(PARTS, 0)
        for first in range(0, max(len(self), 1), most):
            headers, begins = self.headers[first : first + most], at
            at = {part: begins[part] + int(headers[part].sum()) for part in PARTS}
            yield Playthroughs(headers, *(getattr(self, part)[begins[part] : at[part]] for part in PARTS))

    def owners(self, part: str) -> Array:
        """The playthrough that each row of a part belongs to."""
        return np.repeat(np.arange(len(self)), self.headers[part])

    @cached_property
    def rounded_points(self) -> Array:
        """As files hold them."""
        return self.points.view(float).round(DECIMALS).view(POINT)

    @cached_property
    def last_points(self) -> Array:
        return self.points[self.starts["points"][1:] - 1]

    @property
    def durations(self) -> Array:
        return self.points["time"][self.starts["points"][1:] - 1]

    def fastest_unseen(self) -> list[Playthrough]:
        """One, or none."""
        rows = np.flatnonzero(self.unseen & (self.headers["outcome"] == Outcome.GOAL))
        return [self[rows[self.durations[rows].argmin()]]] if len(rows) else []

    def of(self, kind: Event) -> tuple[Array, Array]:
        """The events of a kind, and the playthrough that each belongs to."""
        chosen = self.events["kind"] == kind
        return self.events[chosen], self.owners("events")[chosen]

    def totals(self, kind: Event, column: str | None = None) -> Array:
        """For each playthrough, how many events of a kind it has, or the sum of a column of them."""
        events, owners = self.of(kind)
        return np.bincount(owners, events[column] if column else None, len(self))

    @cached_property
    def unseen(self) -> Array:
        return np.asarray(np.bincount(self.owners("events")[is_sighting(self.events)], minlength=len(self)) == 0)

    @cached_property
    def clean(self) -> Array:
        return np.asarray(np.bincount(self.owners("events")[leaves_trace(self.events)], minlength=len(self)) == 0)

    @cached_property
    def kills(self) -> Array:
        return self.totals(Event.FIGHT, "done").astype(np.int64)

    @cached_property
    def ended_by(self) -> Array:
        """The alarm that ended each playthrough, or the enemy that the player was fighting as it died; or else -1."""
        enders, owners = np.full(len(self), -1), self.owners("events")
        lost = (self.events["kind"] == Event.FIGHT) & ~self.events["done"]
        for chosen in (np.flatnonzero(lost)[::-1], np.flatnonzero(self.events["kind"] == Event.ALARM)):
            enders[owners[chosen]] = self.events["subject"][chosen]
        return enders

    @property
    def health_lost(self) -> Array:
        return self.totals(Event.FIGHT, "amount")

    @cached_property
    def lowest_health(self) -> Array:
        return np.minimum.reduceat(self.points["health"], self.starts["points"][:-1])

    @cached_property
    def first_sightings(self) -> tuple[Array, Array]:
        """As `of` gives them, the events that begin fights. An enemy that joins a fight does not begin another."""
        fights, owners = self.of(Event.FIGHT)
        opens = np.ones(len(fights), bool)
        opens[1:] = (owners[1:] != owners[:-1]) | (fights["start"][1:] > fights["end"][:-1] + ROUNDING)
        began = fights[opens]
        for column in ("start", "x", "y"):  # as files hold them
            began[column] = began[column].round(DECIMALS)
        return began, owners[opens]

    @cached_property
    def in_fights(self) -> Array:
        """For each row of `points`, whether the stretch that begins there is spent fighting."""
        return self._during(Event.FIGHT)

    @cached_property
    def in_passages(self) -> Array:
        """For each row of `points`, whether the stretch that begins there is a passage, and so is nowhere."""
        return self._during(Event.PASS)

    def _during(self, kind: Event) -> Array:
        (events, owners), changes = self.of(kind), np.zeros(len(self.points), np.int64)
        for edge, step in (("start", 1), ("end", -1)):
            np.add.at(changes, self._rows_after(owners, events[edge] - ROUNDING), step)
        return np.asarray(changes.cumsum() > 0)

    def places_at(self, time: float) -> Array:
        """(n, 2) where each player is. Those who have finished stay where they ended."""
        after = self._rows_after(np.arange(len(self)), time)
        a, b = self.points[np.maximum(after - 1, self.starts["points"][:-1])], self.points[after]
        share = np.clip((time - a["time"]) / np.maximum(b["time"] - a["time"], ROUNDING), 0, 1)
        return np.stack([a[axis] + share * (b[axis] - a[axis]) for axis in ("x", "y")], axis=1)

    def _rows_after(self, runs: Array, times: Array | float) -> Array:
        """In each of these playthroughs, the first row of `points` that is later than its time, or else its last."""
        low, high, clock = self.starts["points"][runs], self.starts["points"][runs + 1] - 1, self.points["time"]
        for _ in range(int(self.headers["points"].max(initial=0)).bit_length()):
            middle = (low + high) // 2
            later = clock[middle] > times
            low, high = np.where(later, low, np.minimum(middle + 1, high)), np.where(later, middle, high)
        return low

    def __len__(self) -> int:
        return len(self.headers)

    def __getitem__(self, index: int) -> Playthrough:
        index = range(len(self))[index]
        parts = (getattr(self, part)[self.starts[part][index] : self.starts[part][index + 1]] for part in PARTS)
        return Playthrough(int(self.headers["search"][index]), Outcome(self.headers["outcome"][index]), *parts)

    def __iter__(self) -> Iterator[Playthrough]:
        return map(self.__getitem__, range(len(self)))

    def as_records(self, level: Level) -> Iterator[dict[str, Any]]:
        """Each playthrough as a line of playthroughs.jsonl holds it, but for infinite health, which is null there."""
        points = self.rounded_points.view(float).reshape(len(self.points), len(POINT.names or ()))
        outcomes, things = [outcome.name.lower() for outcome in Outcome], things_of(level)
        (point_at, event_at), events = (self.starts[part].tolist() for part in PARTS), self.events.tolist()
        for i, (search, outcome, *_) in enumerate(self.headers.tolist()):
            way, lists = (
                points[point_at[i] : point_at[i + 1]].tolist(),
                lists_of(events[event_at[i] : event_at[i + 1]], things),
            )
            yield {"search": search, "outcome": outcomes[outcome], "points": way} | lists

    @classmethod
    def from_records(cls, records: Iterable[dict[str, Any]], level: Level) -> "Playthroughs":
        number = {name: index for index, name in enumerate(level.enemy_names)}
        headers, points, events, things = [], [], [], things_of(level)
        for record in records:
            outcome = Outcome[record["outcome"].upper()]
            way = [(t, x, y, np.inf if health is None else health) for t, x, y, health in record["points"]]
            if not way:
                raise ValueError("it has no points")
            own, alarm = (
                [*events_of(record, level, things, number)],
                number[record["detected_by"]] if "detected_by" in record else -1,
            )
            own += [(way[-1][0], way[-1][0], np.nan, np.nan, 0, alarm, Event.ALARM, True)] * (
                outcome == Outcome.DETECTED
            )
            headers.append((record["search"], outcome, len(way), len(own)))
            points += way
            events += sorted(own, key=itemgetter(0))
        runs = cls(np.array(headers, HEADER), np.array(points, POINT), np.array(events, EVENT))
        # The player stands still from the point at which an event begins, and a pack's gain is the step to the next.
        at = runs._rows_after(owners := runs.owners("events"), runs.events["start"] - ROUNDING)
        unplaced, health = np.isnan(runs.events["x"]), runs.points["health"]
        runs.events["x"][unplaced], runs.events["y"][unplaced] = (runs.points[axis][at[unplaced]] for axis in "xy")
        packs = (runs.events["kind"] == Event.PICKUP) & np.isfinite(health[at])
        runs.events["amount"][packs] = (
            health[np.minimum(at + 1, runs.starts["points"][owners + 1] - 1)[packs]] - health[at[packs]]
        )
        return runs

"""The record of what a player did, kept as flat tables so that kernels can fill and read thousands at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns, stacked, starts_of
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.rules.combat import BOUT

POINT = columns(time="f8", x="f8", y="f8", health="f8")  # joined by straight lines at constant speed
PICKUP = columns(time="f8", pack="i8")
HEADER = columns(search="i8", outcome="i8", points="i8", bouts="i8", pickups="i8")  # the last three are row counts
PARTS = ("points", "bouts", "pickups")
DECIMALS = 6  # in files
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


@dataclass(frozen=True)
class Playthrough:
    search: int
    outcome: Outcome
    points: Array  # POINT
    bouts: Array  # BOUT
    pickups: Array  # PICKUP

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
    bouts: Array
    pickups: Array

    @classmethod
    def joined(cls, groups: Sequence["Playthroughs"]) -> "Playthroughs":
        tables = zip(("headers", *PARTS), (HEADER, POINT, BOUT, PICKUP), strict=True)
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
        rows = np.flatnonzero((self.headers["bouts"] == 0) & (self.headers["outcome"] == Outcome.GOAL))
        return [self[rows[self.durations[rows].argmin()]]] if len(rows) else []

    @cached_property
    def kills(self) -> Array:
        return np.bincount(self.owners("bouts")[self.bouts["killed"]], minlength=len(self))

    @cached_property
    def lowest_health(self) -> Array:
        return np.minimum.reduceat(self.points["health"], self.starts["points"][:-1])

    @cached_property
    def first_sightings(self) -> Array:
        """The rows of `points` at which fights begin. An enemy that joins a fight does not begin another."""
        owners, bouts = self.owners("bouts"), self.bouts
        opens = np.ones(len(bouts), bool)
        opens[1:] = (owners[1:] != owners[:-1]) | (bouts["start"][1:] > bouts["end"][:-1] + ROUNDING)
        return self._rows_after(owners[opens], bouts["start"][opens] - ROUNDING)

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

    def as_records(self, enemy_names: Sequence[str]) -> Iterator[dict[str, Any]]:
        """Each playthrough as a line of playthroughs.jsonl holds it, but for infinite health, which is null there."""
        points = self.rounded_points.view(float).reshape(len(self.points), len(POINT.names or ()))
        fights = [
            {"enemy": enemy_names[enemy], "start": round(start, DECIMALS), "end": round(end, DECIMALS), "killed": won}
            for start, end, enemy, won in self.bouts.tolist()
        ]
        pickups = [{"pack": pack, "time": round(time, DECIMALS)} for time, pack in self.pickups.tolist()]
        point_at, bout_at, pickup_at = (self.starts[part].tolist() for part in PARTS)
        outcomes = [outcome.name.lower() for outcome in Outcome]
        for i, (search, outcome, *_) in enumerate(self.headers.tolist()):
            yield {
                "search": search,
                "outcome": outcomes[outcome],
                "points": points[point_at[i] : point_at[i + 1]].tolist(),
                "fights": fights[bout_at[i] : bout_at[i + 1]],
                "pickups": pickups[pickup_at[i] : pickup_at[i + 1]],
            }

    @classmethod
    def from_records(cls, records: Iterable[dict[str, Any]], enemy_names: Sequence[str]) -> "Playthroughs":
        number = {name: index for index, name in enumerate(enemy_names)}
        headers, points, bouts, pickups = [], [], [], []
        for record in records:
            counts = (len(record[key]) for key in ("points", "fights", "pickups"))
            headers.append((record["search"], Outcome[record["outcome"].upper()], *counts))
            points += [(t, x, y, np.inf if health is None else health) for t, x, y, health in record["points"]]
            bouts += [(f["start"], f["end"], number[f["enemy"]], f["killed"]) for f in record["fights"]]
            pickups += [(pickup["time"], pickup["pack"]) for pickup in record["pickups"]]
        return cls(np.array(headers, HEADER), np.array(points, POINT), np.array(bouts, BOUT), np.array(pickups, PICKUP))

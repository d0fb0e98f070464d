"""What a proof says, as plain values."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.tolerances import INSTANT
from stealthlab.planner.grid.occupancy import Occupancy

RUNGS = ("stealth", "clean")  # of the ladder: unseen by any means, and with no glimpse, takedown or noise


class Stealth(StrEnum):
    POSSIBLE = "possible"
    IMPOSSIBLE = "impossible"  # within the level's own horizon, or for all time if it gives none
    UNDECIDED = "undecided"


class Reason(StrEnum):
    """Why it is impossible."""

    WALLED_OFF = "walled_off"
    LOCKED = "locked"  # a mission that cannot be finished even with no enemy in the way
    NEEDS_SIGHTING = "needs_sighting"  # or only with an enemy's fall or alert
    NEEDS_TRACE = "needs_trace"  # or, to be done clean, only with a takedown or a noise
    WATCHED = "watched"
    HORIZON = "horizon"  # too far to walk in the time, even with no enemies


class Cause(StrEnum):
    """Why it is undecided."""

    NARROW = "narrow"  # the finest lattices disagree
    COARSE = "coarse"  # the level is too large for those
    LATE = "late"  # there is no way for as long as was flooded, but there may be one later
    STATES = "states"  # a mission has more than are tried
    VERBS = "verbs"  # they may open a way that no search found


class Doubt(NamedTuple):
    cause: Cause
    at: tuple[float, float] | None = None  # m: where the ground that is known to be in reach ends
    enemies: tuple[int, ...] = ()  # who watch that place
    closed_until: float = 0.0  # s before which there is surely no way


@dataclass(frozen=True, eq=False)
class Front:
    """The reachable set as it spreads: where a player who has not been seen can be."""

    frames: Array  # (frames, rows, words) a bit for each square, the lowest bit first
    reached: Array  # (rows, words) the squares that it ever holds, between and after those frames too
    interval: float  # s between frames; the first is at t = 0
    corner: tuple[float, float]  # m: the top left of the first square, which may lie outside the level
    cell: float  # m

    @property
    def duration(self) -> float:
        return (len(self.frames) - 1) * self.interval

    def at(self, time: float) -> Array:
        """(rows, columns) bool."""
        return unpacked(self.frames[min(int((time + INSTANT) / self.interval), len(self.frames) - 1)])

    def ever(self) -> Array:
        """(rows, columns) bool."""
        return unpacked(self.reached)


def unpacked(words: Array) -> Array:
    return np.unpackbits(words.view(np.uint8), axis=1, bitorder="little").view(bool)


class TightPlace(NamedTuple):
    at: tuple[float, float]  # m
    passed: float  # s at which the route passes it
    opens: float  # s from which nobody watches it
    closes: float  # s at which `enemy` does
    enemy: int

    @property
    def window(self) -> float:
        return self.closes - self.opens


class Deed(StrEnum):
    USE = "use"
    PASS = "pass"
    BE_SEEN = "be_seen"  # by an enemy, who falls if it fights
    OUTLAST = "outlast"  # wait until a fact lapses
    TAKE_DOWN = "take_down"
    THROW = "throw"
    BE_GLIMPSED = "be_glimpsed"  # sensed, but not spotted


class Step(NamedTuple):
    do: Deed
    what: str
    at: tuple[float, float]  # m: where that is


class Move(NamedTuple):
    """One step in the order of play."""

    do: Deed
    what: str  # empty for a throw
    at: tuple[float, float]  # m: where the player is, or where a stone lands
    time: float  # s
    draws: tuple[str, ...]  # the enemies who begin a detour for it


class Solution(NamedTuple):
    takedowns: int
    stones: int
    run: Playthrough
    moves: tuple[Move, ...]


class DeadEnd(NamedTuple):
    steps: tuple[Step, ...]  # after the last, the mission cannot be finished
    out_of_reach: tuple[str, ...]  # facts; none if it is just the goal


class DeadEnds(NamedTuple):
    found: tuple[DeadEnd, ...]  # the shortest first
    exhaustive: bool  # otherwise there may be others


NO_DEAD_ENDS = DeadEnds((), True)


class LegSlack(NamedTuple):
    after: str  # the name of an action, or "start"
    until: str  # that of the next, or "goal"
    begins: float  # s, on the safest route
    ends: float
    seconds: float  # a lower bound
    unwatched: bool
    after_lure: bool = False  # it begins as an enemy sets out on a detour, and so it limits the whole


@dataclass(frozen=True, eq=False)
class Slack:
    seconds: float  # by which `route` may be run early or late, and stay unseen
    route: Playthrough
    unwatched: bool  # nobody ever watches the route, so that only the horizon limits `seconds`
    exhaustive: bool  # otherwise not every route and time was tried, and `seconds` is only a lower bound
    places: tuple[TightPlace, ...]  # the tightest first
    legs: tuple[LegSlack, ...] = ()  # of a mission


@dataclass(frozen=True, eq=False)
class Proof:
    occupancy: Occupancy
    stealth: Stealth
    reason: Reason | None = None
    blockers: tuple[int, ...] = ()  # enemies who close the way, with none to spare
    witness: Playthrough | None = None  # the fastest unseen playthrough found
    slack: Slack | None = None
    # None if no flood fits the level, or follows the way that was found. With a witness, it is a clean player's.
    front: Front | None = None
    doubt: Doubt | None = None
    seconds: float = 0.0
    out_of_reach: tuple[str, ...] = ()  # facts, if it is locked or needs a sighting
    dead_ends: DeadEnds = NO_DEAD_ENDS
    # The proof for a player who must stay clean. It is None where this one holds for that player too: on a level with
    # no verbs, and where stealth is impossible.
    clean_rung: "Proof | None" = None
    fewest: tuple[Solution, ...] = ()  # none is beaten in both takedowns and stones; the fewest together come first
    needed: tuple[Deed, ...] = ()  # of takedowns and throws, those without which stealth is proven impossible

    @property
    def clean(self) -> Stealth:
        return (self.clean_rung or self).stealth

    @property
    def closed_rung(self) -> "Proof | None":
        """The one whose front is shown, if that is known to stop short of the goal."""
        rung = self.clean_rung if self.witness and self.clean_rung else self
        return rung if rung.reason else None

    @property
    def starts_in_sight(self) -> bool:
        return self.front is not None and not self.front.frames[0].any()

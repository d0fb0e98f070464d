"""What the Director's parts share: the parameters, the latest snapshot, the orders and the log."""

from collections import Counter
from typing import Any, get_args

import numpy as np

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.director.messages import COMMONS, InfectedReport, Order, Remove, Snapshot, Spawn
from stealthlab.engine.director.roster import roster_of
from stealthlab.engine.director.surroundings import Surroundings
from stealthlab.engine.level.director import Difficulty
from stealthlab.engine.nav.arena import Arena

DIFFICULTIES: tuple[str, ...] = get_args(Difficulty)
DECIMALS = 3  # in the log
LogEntry = dict[str, Any]


class Blackboard:
    def __init__(self, arena: Arena, difficulty: str, random: np.random.Generator) -> None:
        self.arena, self.params, self.random = arena, arena.level.director, random
        self.difficulty = DIFFICULTIES.index(difficulty)
        self.around = Surroundings(arena, random)
        self.spawn_gap = self.params.spawn_gap * arena.scale
        self.snapshot = Snapshot(0.0, ())
        self.roster = roster_of(self.params)
        self.began: float | None = None  # s on the game's clock
        self.now = self.elapsed = 0.0  # s since the first snapshot, and since the last
        self.team_size = 0  # the most survivors that there have been
        self.alive: Counter[str] = Counter()
        self.orders: list[Order] = []
        self.log: list[LogEntry] = []
        self._spawned = 0
        self._placeless: set[str] = set()

    @property
    def progress(self) -> float:
        """The flow of the survivor who is furthest on."""
        return float(self.around.flows.max(initial=0))

    @property
    def room_for_commons(self) -> int:
        return self.params.most_commons - sum(self.alive[kind] for kind in COMMONS)

    def take(self, snapshot: Snapshot, team: Array) -> None:
        """`team` holds the survivors' places on the mesh."""
        self.began = snapshot.time if self.began is None else self.began
        self.now, self.elapsed = snapshot.time - self.began, snapshot.time - self.began - self.now
        self.snapshot, self.orders, self.team_size = snapshot, [], max(self.team_size, len(team))
        self.alive = Counter(infected.kind for infected in snapshot.infected)
        self.around.update(self.now, team)

    def draw(self, span: tuple[float, float]) -> float:
        """A timer, scaled to the level."""
        return self.random.uniform(*span) * self.arena.scale

    def draw_for_route(self, span: tuple[float, float]) -> float:
        """A first wait or a distance along the route, which must fit however short that is."""
        return self.random.uniform(*span) * self.arena.route_scale

    def note(self, event: str, **details: Any) -> None:
        self.log.append({"t": round(self.now, DECIMALS), "event": event, **details})

    def spawn(self, kind: str, place: Row, **details: Any) -> None:
        self._spawned += 1
        self.alive[kind] += 1
        self._placeless.discard(kind)
        at = float(place["x"]), float(place["y"])
        self.orders.append(Spawn(self._spawned, kind, at))
        survivors = [rounded(survivor.at) for survivor in self.snapshot.survivors]
        self.note("spawn", kind=str(kind), **location_of(place), survivors=survivors, **details)

    def remove(self, infected: InfectedReport) -> None:
        self.alive[infected.kind] -= 1
        self.orders.append(Remove(infected.id))

    def no_place_for(self, kind: str) -> None:
        """Logged once for each wait."""
        if kind not in self._placeless:
            self._placeless.add(kind)
            self.note("no_place", kind=str(kind), why=f"no place for the {kind}: nowhere valid is out of sight")


def rounded(at: tuple[float, float]) -> list[float]:
    return [round(float(at[0]), DECIMALS), round(float(at[1]), DECIMALS)]


def location_of(place: Row) -> LogEntry:
    return {"at": rounded((place["x"], place["y"])), "flow": round(float(place["flow"]), 1)}

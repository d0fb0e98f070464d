"""What a game tells the Director, and what the Director tells it to do. Places are in metres, and times in seconds."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

Place = tuple[float, float]


class Infected(StrEnum):
    """The kinds that every level has. One that a level adds goes by its name."""

    WANDERER = "wanderer"
    MOB = "mob"
    BOOMER = "boomer"
    SMOKER = "smoker"
    HUNTER = "hunter"
    TANK = "tank"
    WITCH = "witch"


COMMONS = (Infected.WANDERER, Infected.MOB)
BOSSES = (Infected.TANK, Infected.WITCH)


class SurvivorReport(NamedTuple):
    """One that is alive, standing or not."""

    id: int
    at: Place
    health: float = 100.0  # 0 while down


class InfectedReport(NamedTuple):
    id: int  # from its Spawn
    kind: str
    at: Place
    alerted: bool = False
    leaving: bool = False  # as a Witch does once her victim is dead; it is removed when nobody can see it


class Hit(NamedTuple):
    survivor: int
    damage: float


class Down(NamedTuple):
    survivor: int


class Kill(NamedTuple):
    kind: str
    at: Place


class Vomit(NamedTuple):
    survivor: int


News = Hit | Down | Kill | Vomit


class Snapshot(NamedTuple):
    time: float
    survivors: Sequence[SurvivorReport]
    infected: Sequence[InfectedReport] = ()
    news: Sequence[News] = ()  # since the last snapshot
    holding_out: bool = False


class Spawn(NamedTuple):
    id: int
    kind: str
    at: Place


class Remove(NamedTuple):
    id: int


class PlaceLoot(NamedTuple):
    spot: int
    item: str


Order = Spawn | Remove | PlaceLoot

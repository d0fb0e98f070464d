"""What to draw of a run under the Director."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from stealthlab.planner.director_runs.recording import RunMoment
from stealthlab.sandbox.draw.camera import Pair


class Tool(StrEnum):
    """The Director's overlays."""

    MESH = "mesh"
    FLOW = "flow"
    ACTIVE = "active"
    VISIBLE = "visible"
    WANDERERS = "wanderers"
    BOSSES = "bosses"
    LOOT = "loot"


class Arrival(NamedTuple):
    """A mob, special or boss that has just appeared."""

    kind: str
    at: Pair
    age: float  # from 0 to 1


@dataclass(frozen=True, eq=False)
class RunView:
    moment: RunMoment
    tools: frozenset[Tool]
    arrivals: tuple[Arrival, ...] = ()

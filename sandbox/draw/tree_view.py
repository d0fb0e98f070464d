"""A search tree as it stood after so many samples."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.rules.state import Kind
from stealthlab.planner.search.trace import Trace
from stealthlab.sandbox.draw.camera import Tilt

LEAST_TOP = 10.0  # s


class Colouring(StrEnum):
    PLAIN = "plain"
    TIME = "time"
    HEALTH = "health"


@lru_cache(1)
def top_time(trace: Trace) -> float:
    """A round time above every node, for the time axis and for colours."""
    return max(math.ceil(trace.nodes["tick"].max() * trace.problem.world.tick / LEAST_TOP), 1) * LEAST_TOP


def first_tilt(trace: Trace) -> Tilt:
    return Tilt(top_time(trace))


@dataclass(frozen=True)
class TreeView:
    trace: Trace
    step: int  # samples drawn
    colouring: Colouring = Colouring.PLAIN
    selected: int | None = None  # node

    @property
    def nodes(self) -> Array:
        return self.trace.nodes[: self.trace.sizes[self.step]]

    @property
    def is_shortcut(self) -> bool:
        """Whether this is the last step of a style that shortcuts, which adds a whole branch that no sample drew."""
        trace = self.trace
        return self.step == len(trace.log) and trace.solution is not None and trace.problem.tuning.halvings > 0

    @property
    def sample(self) -> Row | None:
        """The latest LOG_ENTRY."""
        return self.trace.log[self.step - 1] if self.step and not self.is_shortcut else None

    @property
    def new_nodes(self) -> range:
        """Those that the latest sample added, with their links."""
        return range(self.trace.sizes[self.step - 1] if self.step else 0, self.trace.sizes[self.step])

    @property
    def lit(self) -> int | None:
        """The node whose branch is lit: the one selected, or the solution once it is found."""
        solution = self.trace.solution if self.step == len(self.trace.log) else None
        return solution if self.selected is None else self.selected

    @cached_property
    def stage(self) -> tuple[float, Playthrough]:
        """The time at which to show the enemies, and the playthrough that says which of them have fallen."""
        nodes, tick, sample = self.trace.nodes, self.trace.problem.world.tick, self.sample
        combat = next((node for node in self.new_nodes if nodes["kind"][node] == Kind.COMBAT), None)
        node = self.lit if self.is_shortcut or self.selected is not None else combat
        if node is not None:
            return float(nodes["tick"][node] * tick), self.trace.playthrough(node)
        if sample is None:
            return 0.0, self.trace.playthrough(0)
        return float(sample["tick"] * tick), self.trace.playthrough(max(sample["nearest"], 0))

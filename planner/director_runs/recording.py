"""A run that is kept as it is played, so that any moment of it can be shown again.

A copy of a pymunk space goes its own way, so going back reads the recording rather than the simulation.
"""

from dataclasses import dataclass

import numpy as np

from stealthlab.engine.arrays import Array, columns, stacked
from stealthlab.engine.director.blackboard import LogEntry
from stealthlab.engine.director.bosses import Slot
from stealthlab.engine.director.pacing import Phase
from stealthlab.engine.horde.entities import EVENT, STEP
from stealthlab.engine.horde.simulation import DIRECTOR_EVERY, Simulation
from stealthlab.engine.nav.arena import Arena
from stealthlab.planner.director_runs.tally import Tally

# What is kept of each BODY and GEAR.
KEPT_BODY = columns(
    x="f4",
    y="f4",
    facing="f4",
    health="f4",
    temporary="f4",
    marked="f4",
    until="f4",
    kind="i1",
    role="i1",
    pose="i1",
    target="i2",
    held_by="i2",
)
KIT = columns(gun="i1", downs="i1", kit="?", pills="?", loaded="i2", spare="i2", reloaded="f4")
ON_STEP = 1e-6  # steps within which a time counts as lying on one
MEMORY = 3  # updates of the Director whose events a moment knows


@dataclass(frozen=True, eq=False)
class DirectorState:
    """How the Director saw things at one update."""

    phase: Phase
    intensity: tuple[float, ...]  # of each survivor
    active: Array  # areas
    visible: Array  # areas
    wanderers: Array  # (areas,) counts
    loot: Array  # (spots,) items
    mob_due: float  # s
    queued: int


@dataclass(frozen=True, eq=False)
class RunMoment:
    arena: Arena
    time: float
    bodies: Array  # KEPT_BODY
    kits: Array  # KIT
    director_state: DirectorState
    seen: Array  # (bodies,) bool: some survivor has it in sight
    kinds: Array  # KIND, at this difficulty
    names: list[str]  # of the kinds
    events: Array  # EVENT, of about the last second
    slots: list[Slot]
    first_visit: Array  # (areas,) s; it may lie in this moment's future

    @property
    def team(self) -> Array:
        return self.bodies[: len(self.kits)]


class Recording:
    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.tally = simulation, Tally(simulation)
        self._frames: list[tuple[Array, Array, Array]] = []
        self._director_states: list[DirectorState] = []
        self._events: list[Array] = []
        self._keep()

    @property
    def log(self) -> list[LogEntry]:
        return self.simulation.log

    @property
    def length(self) -> float:
        """Seconds up to the Director's last update, when all that had happened was known."""
        return (len(self._director_states) - 1) * DIRECTOR_EVERY * STEP

    def step(self) -> None:
        self.tally.step()
        self._keep()

    def _keep(self) -> None:
        entities, director = self.simulation.entities, self.simulation.director
        bodies, kits = (
            table[list(kept.names or ())].astype(kept)
            for table, kept in ((entities.bodies, KEPT_BODY), (entities.gear, KIT))
        )
        self._frames.append((bodies, kits, entities.gaps.min(axis=0) < np.inf))
        if self.simulation.just_directed:
            around, counts = director.blackboard.around, director.wanderers.counts.astype(np.int16)
            if self._director_states and np.array_equal(counts, self._director_states[-1].wanderers):
                counts = self._director_states[-1].wanderers
            intensity = tuple(map(director.intensity_of, range(len(kits))))
            seen = around.active, around.visible, counts, entities.loot["item"].astype(np.int8)
            self._director_states.append(
                DirectorState(director.pacing.phase, intensity, *seen, director.mobs.due, director.mobs.queued)
            )
            self._events.append(self.simulation.events)

    def at(self, time: float) -> RunMoment:
        simulation = self.simulation
        frame, share = divmod(min(max(time, 0), simulation.time) / STEP + ON_STEP, 1)
        (bodies, kits, seen), update = self._frames[int(frame)], int(frame) // DIRECTOR_EVERY
        bodies, after = bodies.copy(), self._frames[min(int(frame) + 1, len(self._frames) - 1)][0]
        for axis in ("x", "y"):  # a body that a newcomer takes over jumps, and must not glide
            moved = after[axis] - bodies[axis]
            bodies[axis] += np.where(np.abs(moved) < 1, moved * share, 0)
        untold = [simulation.untold_events] * (update + 1 == len(self._events))
        recent = stacked([*self._events[max(update + 2 - MEMORY, 0) : update + 2], *untold], EVENT)
        slots, first_visit = simulation.director.bosses.slots, simulation.director.blackboard.around.first_visit
        return RunMoment(
            simulation.arena,
            time,
            bodies,
            kits,
            self._director_states[update],
            seen,
            simulation.setup.kinds,
            simulation.kinds,
            recent[recent["time"] <= time],
            slots,
            first_visit,
        )

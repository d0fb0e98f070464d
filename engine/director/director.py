"""The Director: pacing, then each of its rules in turn.

Alvin Natawiguna, "Use of Graph Theory in Video Game Artificial Intelligence for Promoting Replay Value", after Michael
Booth, "The AI Systems of Left 4 Dead".
"""

import math

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.director.alarms import Alarms
from stealthlab.engine.director.blackboard import DIFFICULTIES, Blackboard, LogEntry
from stealthlab.engine.director.bosses import Bosses
from stealthlab.engine.director.loot import Loot
from stealthlab.engine.director.messages import Infected, Order, Snapshot
from stealthlab.engine.director.mobs import Mobs
from stealthlab.engine.director.pacing import Intensities, Pacing, Phase
from stealthlab.engine.director.script import Script
from stealthlab.engine.director.specials import Specials
from stealthlab.engine.director.wanderers import Wanderers
from stealthlab.engine.errors import InputError
from stealthlab.engine.nav.arena import Arena


class Director:
    """It can be pickled between two updates, and then goes on as it would have."""

    def __init__(self, arena: Arena, seed: int | np.random.SeedSequence = 0, difficulty: str | None = None) -> None:
        """With no difficulty given, it takes the level's."""
        if difficulty not in (None, *DIFFICULTIES):
            raise InputError(f"difficulty must be one of {', '.join(DIFFICULTIES)}, not {difficulty!r}")
        self.blackboard = blackboard = Blackboard(
            arena, difficulty or arena.level.director.difficulty, np.random.default_rng(seed)
        )
        self.bosses = Bosses(blackboard)
        self.intensities, self.pacing = Intensities(blackboard), Pacing(blackboard)
        self.wanderers = Wanderers(blackboard, [slot.at for slot in self.bosses.slots])
        self.mobs, self.specials, self.loot = Mobs(blackboard), Specials(blackboard), Loot(blackboard)
        self.alarms = Alarms(blackboard)
        self.script = None if blackboard.params.script is None else Script(blackboard)

    @property
    def log(self) -> list[LogEntry]:
        """Every decision so far, as events.jsonl holds it. Its times count from the first snapshot."""
        return self.blackboard.log

    @property
    def phase(self) -> Phase:
        """Equal to "build_up", "peak", "fade" or "relax"."""
        return self.pacing.phase

    @property
    def intensity(self) -> float:
        """The team's, from 0 to 1."""
        return self.intensities.team

    def intensity_of(self, survivor: int) -> float:
        return self.intensities.of.get(survivor, 0.0)

    def update(self, snapshot: Snapshot) -> list[Order]:
        """Call it a few times a second. Carry the orders out before anyone moves, and in the order given."""
        if not snapshot.survivors:
            return []
        self.blackboard.take(snapshot, self._checked_team(snapshot))
        self.intensities.update()
        if self.script:
            self.mobs.call(self.pacing, self.alarms.update())
            self.script.update(self.mobs)
            self._clear_away()
            self.mobs.release(self.pacing)
        else:
            self._populate()
        self.loot.update()
        return self.blackboard.orders

    def _checked_team(self, snapshot: Snapshot) -> Array:
        """The survivors' places on the mesh. A snapshot that is refused changes nothing."""
        blackboard, lead = self.blackboard, f"the snapshot at {snapshot.time} s"
        if not math.isfinite(snapshot.time):
            raise InputError(f"{lead} has a time that is not finite")
        if blackboard.began is not None and snapshot.time < blackboard.snapshot.time:
            raise InputError(f"{lead} is earlier than the last, at {blackboard.snapshot.time} s")
        places = [survivor.at for survivor in snapshot.survivors]
        if not np.isfinite(places + [infected.at for infected in snapshot.infected]).all():  # kernels index by them
            raise InputError(f"{lead} has a place that is not finite")
        team = blackboard.arena.located(places)
        for survivor, area in zip(snapshot.survivors, team["area"].tolist(), strict=True):
            if area < 0:
                where = "({:g}, {:g})".format(*survivor.at)
                raise InputError(f"{lead} has survivor {survivor.id} at {where}, over 1 m off the navigation mesh")
        return team

    def _populate(self) -> None:
        is_alarmed = self.alarms.update()
        self.pacing.update(self.intensities, is_alarmed)
        self.mobs.call(self.pacing, is_alarmed)
        self._clear_away()
        self.mobs.release(self.pacing)
        self.specials.update(self.pacing)
        self.bosses.update()
        self.wanderers.update(self.pacing, self.mobs.queued)

    def _clear_away(self) -> None:
        """Remove, unseen, those that are leaving or left behind, and idle wanderers whose room a mob needs."""
        blackboard, everyone = self.blackboard, self.blackboard.snapshot.infected
        places = blackboard.around.judge([infected.at for infected in everyone])
        left_behind = ~blackboard.around.status["active"][places["area"]] & (places["walk"] > blackboard.around.leave)
        needed = self.mobs.queued if self.pacing.spawning else 0
        for index in np.argsort(-places["walk"], kind="stable").tolist():
            infected = everyone[index]
            idle = infected.kind == Infected.WANDERER and not infected.alerted
            unwanted = infected.leaving or left_behind[index] or (idle and needed > blackboard.room_for_commons)
            if not (unwanted and places["hidden"][index]):
                continue
            if infected.kind == Infected.WANDERER:
                self.wanderers.take_back(infected, int(places["area"][index]))
            else:
                blackboard.remove(infected)

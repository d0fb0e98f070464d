"""The Director: pacing, then each of its rules in turn.

Alvin Natawiguna, "Use of Graph Theory in Video Game Artificial Intelligence for Promoting Replay Value", after Michael
Booth, "The AI Systems of Left 4 Dead".
"""

import numpy as np

from stealthlab.engine.director.blackboard import DIFFICULTIES, Blackboard, LogEntry
from stealthlab.engine.director.bosses import Bosses
from stealthlab.engine.director.loot import Loot
from stealthlab.engine.director.messages import Infected, Order, Snapshot
from stealthlab.engine.director.mobs import Mobs
from stealthlab.engine.director.pacing import Intensity, Pacing
from stealthlab.engine.director.specials import Specials
from stealthlab.engine.director.wanderers import Wanderers
from stealthlab.engine.errors import InputError
from stealthlab.engine.nav.arena import Arena


class Director:
    def __init__(self, arena: Arena, seed: int | np.random.SeedSequence = 0, difficulty: str | None = None) -> None:
        """With no difficulty given, it takes the level's."""
        if difficulty not in (None, *DIFFICULTIES):
            raise InputError(f"difficulty must be one of {', '.join(DIFFICULTIES)}, not {difficulty!r}")
        self.blackboard = blackboard = Blackboard(
            arena, difficulty or arena.level.director.difficulty, np.random.default_rng(seed)
        )
        self.bosses = Bosses(blackboard)
        self.intensity, self.pacing = Intensity(blackboard), Pacing(blackboard)
        self.wanderers = Wanderers(blackboard, [slot.at for slot in self.bosses.slots])
        self.mobs, self.specials, self.loot = Mobs(blackboard), Specials(blackboard), Loot(blackboard)

    @property
    def log(self) -> list[LogEntry]:
        """Every decision so far, as events.jsonl holds it."""
        return self.blackboard.log

    def update(self, snapshot: Snapshot) -> list[Order]:
        """Call it a few times a second. Carry the orders out before anyone moves, and in the order given."""
        if not snapshot.survivors:
            return []
        places = [survivor.at for survivor in snapshot.survivors] + [infected.at for infected in snapshot.infected]
        if not np.isfinite(places).all():  # kernels index by them
            raise InputError(f"the snapshot at {snapshot.time} s has a place that is not finite")
        self.blackboard.take(snapshot)
        self.intensity.update()
        self.pacing.update(self.intensity.team)
        self.mobs.call(self.pacing)
        self._clear_away()
        self.mobs.release(self.pacing)
        self.specials.update(self.pacing)
        self.bosses.update()
        self.wanderers.update(self.pacing, self.mobs.queued)
        self.loot.update()
        return self.blackboard.orders

    def _clear_away(self) -> None:
        """Remove, unseen, those that the active set has left behind, and idle wanderers whose room a mob needs."""
        blackboard, everyone = self.blackboard, self.blackboard.snapshot.infected
        places = blackboard.around.judge([infected.at for infected in everyone])
        left_behind = ~blackboard.around.status["active"][places["area"]] & (places["walk"] > blackboard.around.leave)
        needed = self.mobs.queued if self.pacing.spawning else 0
        for index in np.argsort(-places["walk"], kind="stable").tolist():
            infected = everyone[index]
            idle = infected.kind == Infected.WANDERER and not infected.alerted
            if (
                not (left_behind[index] or (idle and blackboard.room_for_commons < needed))
                or not places["hidden"][index]
            ):
                continue
            if infected.kind == Infected.WANDERER:
                self.wanderers.take_back(infected, int(places["area"][index]))
            else:
                blackboard.remove(infected)

"""Mobs: when they come, how large, and from where. Rules 2, 4 and 5."""

import math
from enum import StrEnum

import numpy as np

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.director.blackboard import Blackboard, location_of
from stealthlab.engine.director.messages import Infected, Place, Vomit
from stealthlab.engine.director.pacing import Pacing, Phase

MOST_AT_ONCE = 10  # members in one update, so that a mob streams in


class Side(StrEnum):
    BEHIND = "behind"
    AHEAD = "ahead"
    VICTIM = "victim"
    ANYWHERE = "anywhere"


SIDE_WORDS = {Side.VICTIM: "near the victim"}


class Mobs:
    def __init__(self, blackboard: Blackboard) -> None:
        self.blackboard, params = blackboard, blackboard.params
        self._interval = params.easy_mob_interval if blackboard.difficulty == 0 else params.mob_interval
        self.due = blackboard.draw_for_route((params.first_mob * self._interval[0], self._interval[0]))
        self._is_scripted = params.script is not None  # and then only an alarm calls one
        self.due = math.inf if self._is_scripted else self.due
        self.queued = 0
        self._last = self._called = 0.0
        self._cause, self._victim = "timer", -1
        self._holding_out = False
        self._side, self._origin = Side.ANYWHERE, (0.0, 0.0)

    def size_after(self, seconds: float) -> int:
        blackboard, (least, most) = self.blackboard, self.blackboard.params.mob_size
        grown = min(most, least + blackboard.params.mob_growth * (seconds / blackboard.arena.scale) ** 2)
        return round(grown * blackboard.params.population[blackboard.difficulty])

    def call(self, pacing: Pacing, is_alarmed: bool) -> None:
        """Start a mob if one is due, the phase allows it, and there is a place."""
        blackboard = self.blackboard
        if blackboard.snapshot.holding_out and not (self._holding_out or self._is_scripted):
            self._holding_out, self._cause, self.due = True, "holdout", blackboard.now
        for news in () if self._is_scripted else blackboard.snapshot.news:
            if isinstance(news, Vomit) and self._cause != "alarm":
                self._cause, self._victim, self.due = "vomit", news.survivor, min(self.due, blackboard.now)
                self._called = blackboard.now
        if is_alarmed:
            self._cause, self._called, self.due = "alarm", blackboard.now, min(self.due, blackboard.now)
        if pacing.phase == Phase.RELAX:
            self.queued = 0
        if blackboard.now < self.due or not pacing.spawning:
            return
        if not len(places := self._valid_places()):
            blackboard.no_place_for(Infected.MOB)
            return
        self._side, had_choice, origin = self._choose(places)
        size = self.size_after(blackboard.now - self._last)
        if self._cause == "alarm":
            size = round(blackboard.params.alarm_mob * blackboard.params.population[blackboard.difficulty])
        self._start(self._cause, size, origin, had_choice, self._reason())
        self._cause, self._victim = "holdout" if self._holding_out else "timer", -1
        waves = blackboard.random.uniform(*blackboard.params.wave_interval)  # like the holdout, these do not shrink
        self.due = blackboard.now + (waves if self._holding_out else blackboard.draw(self._interval))
        self.due = math.inf if self._is_scripted else self.due

    def start_scripted(self, size: int, origin: Row) -> None:
        self._side = Side.BEHIND if origin["flow"] < self.blackboard.progress else Side.AHEAD
        self._start("script", size, origin, False, "the script has one here")

    def _start(self, cause: str, size: int, origin: Row, had_choice: bool, reason: str) -> None:
        details = {"cause": cause, "size": size, "from": self._side.value, "had_choice": had_choice}
        why = f"mob of {size} from {SIDE_WORDS.get(self._side, self._side)}: {reason}"
        self.blackboard.note("mob", **details, **location_of(origin), why=why)
        self.queued, self._origin, self._last = self.queued + size, (origin["x"], origin["y"]), self.blackboard.now

    def release(self, pacing: Pacing) -> None:
        """Spawn as many of the queue as there is room for."""
        blackboard = self.blackboard
        count = min(self.queued, blackboard.room_for_commons, MOST_AT_ONCE)
        if count <= 0 or not pacing.spawning:
            return
        places = self._valid_places()
        if len(same_side := self._on_side(places, self._side)):
            places = same_side
        for place in _nearest(places, self._origin)[:count]:
            blackboard.spawn(Infected.MOB, place)
            self.queued -= 1

    def _reason(self) -> str:
        blackboard = self.blackboard
        fell_due = self._called if self._cause in ("vomit", "alarm") else self.due
        reasons = {
            "timer": "timer ran out",
            "vomit": f"survivor {self._victim + 1} was vomited on",
            "holdout": "holdout wave",
            "alarm": "an alarm went off",
        }
        return f"{reasons[self._cause]} at {fell_due:.0f} s" + ", and it had to wait" * (blackboard.now - fell_due > 1)

    def _valid_places(self) -> Array:
        least, most = (reach * self.blackboard.arena.scale for reach in self.blackboard.params.mob_range)
        return self.blackboard.around.hiding_places(self.blackboard.around.unseen(most), least, most)

    def _on_side(self, places: Array, side: Side) -> Array:
        flows = self.blackboard.around.flows
        if side == Side.BEHIND:
            return places[places["flow"] < flows.min(initial=np.inf)]
        return places[places["flow"] > flows.max(initial=0)] if side == Side.AHEAD else places

    def _choose(self, places: Array) -> tuple[Side, bool, Row]:
        """The side, whether both behind and ahead were valid, and the origin."""
        blackboard = self.blackboard
        behind = self._on_side(places, Side.BEHIND)
        ahead = self._on_side(places, Side.AHEAD)
        had_choice = bool(len(behind) and len(ahead))
        victim = next((survivor for survivor in blackboard.snapshot.survivors if survivor.id == self._victim), None)
        if len(behind) and (not had_choice or blackboard.random.random() < blackboard.params.behind_share):
            side, places = Side.BEHIND, behind
        elif len(ahead):
            side, places = Side.AHEAD, ahead
        elif victim:
            side, places = Side.VICTIM, _nearest(places, victim.at)[:1]
        else:
            side = Side.ANYWHERE
        return side, had_choice, places[blackboard.random.integers(len(places))]


def _nearest(places: Array, to: Place) -> Array:
    return places[np.argsort(np.hypot(places["x"] - to[0], places["y"] - to[1]), kind="stable")]

"""A population that is fixed in advance, as a scripted level has it. Still, nothing appears in sight."""

from collections import deque

import numpy as np

from stealthlab.engine.arrays import Row
from stealthlab.engine.director.blackboard import Blackboard
from stealthlab.engine.director.messages import Infected
from stealthlab.engine.director.mobs import Mobs
from stealthlab.engine.director.roster import title_of
from stealthlab.engine.level.director import Cue


class Script:
    def __init__(self, blackboard: Blackboard) -> None:
        self.blackboard, cues = blackboard, blackboard.params.script or ()
        self._on_route = deque(sorted((cue for cue in cues if not cue.holdout), key=lambda cue: cue.flow))
        self._in_holdout = deque(cue for cue in cues if cue.holdout)
        self._set_off: list[tuple[float, Cue]] = []  # each with the time at which it is due

    def update(self, mobs: Mobs) -> None:
        blackboard, now = self.blackboard, self.blackboard.now
        while self._on_route and self._on_route[0].flow <= blackboard.progress:
            self._set_off.append((now + self._on_route[0].wait, self._on_route.popleft()))
        while self._in_holdout and blackboard.snapshot.holding_out:
            self._set_off.append((now + self._in_holdout[0].wait, self._in_holdout.popleft()))
        due = [entry for entry in self._set_off if entry[0] <= now]
        self._set_off = [entry for entry in self._set_off if entry[0] > now]
        if due:
            places = blackboard.around.judge([cue.at for _, cue in due])
            valid = blackboard.around.are_valid(places, blackboard.spawn_gap)
            tries = zip(due, places, valid.tolist(), strict=True)
            self._set_off += [entry for entry, place, ok in tries if not self._play(entry[1], place, ok, mobs)]

    def _play(self, cue: Cue, place: Row, is_valid: bool, mobs: Mobs) -> bool:
        """Whether the cue is done with. One that is far ahead waits, or it would be cleared away at once."""
        blackboard, around = self.blackboard, self.blackboard.around
        if cue.kind == Infected.MOB:
            mobs.start_scripted(cue.size, place)
            return True
        if not around.status["active"][place["area"]] and place["walk"] > around.leave:
            if place["flow"] > blackboard.progress:
                return False
            is_valid = False
        if cue.kind == Infected.WANDERER:
            if is_valid and blackboard.room_for_commons > mobs.queued:
                blackboard.spawn(Infected.WANDERER, place)
            return True
        if blackboard.alive[cue.kind] and not blackboard.roster[cue.kind].is_boss:
            return False
        if not is_valid:
            if not len(places := around.hiding_places(around.unseen(), blackboard.spawn_gap)):
                blackboard.no_place_for(cue.kind)
                return False
            place = places[np.hypot(places["x"] - cue.at[0], places["y"] - cue.at[1]).argmin()]
        blackboard.spawn(cue.kind, place, why=f"{title_of(cue.kind)}: the script has one here")
        return True

"""The specials, each on a timer of its own. Rules 7 and 8."""

import math

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.director.blackboard import Blackboard
from stealthlab.engine.director.pacing import Pacing
from stealthlab.engine.director.roster import title_of

CLOSEST = 5  # one that appears ahead takes one of this many nearest places


class Specials:
    def __init__(self, blackboard: Blackboard) -> None:
        self.blackboard, roster = blackboard, blackboard.roster
        self._kinds = {name: k.figures for name, k in roster.items() if not k.is_boss and k.figures["appears"]}
        self.due = {  # infinite while it lives
            name: blackboard.draw_for_route(figures["first"] or blackboard.params.first_special)
            for name, figures in self._kinds.items()
        }
        self._last = -math.inf

    def update(self, pacing: Pacing) -> None:
        """Timers stand still during a rest, or they would all run out in it, and the specials would come as one."""
        blackboard, params = self.blackboard, self.blackboard.params
        for kind, due in sorted(self.due.items(), key=lambda entry: entry[1]):
            if math.isinf(due) and not blackboard.alive[kind]:
                self.due[kind] = blackboard.now + blackboard.draw(self._kinds[kind]["again"] or params.next_special)
            elif not pacing.spawning:
                self.due[kind] += blackboard.elapsed
            elif blackboard.now >= max(due, self._last + params.special_gap):
                places, where = self._places_for(self._kinds[kind]["place"])
                if not len(places):
                    blackboard.no_place_for(kind)
                    continue
                place = places[blackboard.random.integers(len(places))]
                why = f"{title_of(kind)} {place['walk']:.0f} m {where}: its timer ran out at {due:.0f} s"
                blackboard.spawn(kind, place, why=why)
                self.due[kind], self._last = math.inf, blackboard.now

    def _places_for(self, wanted: str) -> tuple[Array, str]:
        blackboard, around = self.blackboard, self.blackboard.around
        places = around.hiding_places(around.unseen(around.enter), blackboard.spawn_gap, around.enter)
        if wanted == "ahead":
            ahead = places[places["flow"] > blackboard.progress]
            return ahead[np.argsort(ahead["walk"], kind="stable")[:CLOSEST]], "ahead"
        if wanted == "high" and (high := shapely.intersects_xy(blackboard.arena.high, places["x"], places["y"])).any():
            return places[high], "away, on high ground"
        return places, "away"

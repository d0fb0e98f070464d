"""The Boomer, the Smoker and the Hunter, each on a timer of its own. Rules 7 and 8."""

import math

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.director.blackboard import Blackboard
from stealthlab.engine.director.messages import SPECIALS, Infected
from stealthlab.engine.director.pacing import Pacing

CLOSEST = 5  # a Boomer takes one of this many nearest places ahead


class Specials:
    def __init__(self, blackboard: Blackboard) -> None:
        self.blackboard = blackboard
        self.due = {
            kind: blackboard.draw_for_route(blackboard.params.first_special) for kind in SPECIALS
        }  # infinite while it lives

    def update(self, pacing: Pacing) -> None:
        blackboard = self.blackboard
        for kind, due in self.due.items():
            if math.isinf(due) and not blackboard.alive[kind]:
                self.due[kind] = blackboard.now + blackboard.draw(blackboard.params.next_special)
            elif blackboard.now >= due and pacing.spawning:
                places, where = self._places_for(kind)
                if not len(places):
                    blackboard.no_place_for(kind)
                    continue
                place = places[blackboard.random.integers(len(places))]
                why = f"{kind.title()} {place['walk']:.0f} m {where}: its timer ran out at {due:.0f} s"
                blackboard.spawn(kind, place, why=why)
                self.due[kind] = math.inf

    def _places_for(self, kind: Infected) -> tuple[Array, str]:
        blackboard, around = self.blackboard, self.blackboard.around
        places = around.hiding_places(around.unseen(around.enter), blackboard.spawn_gap, around.enter)
        if kind == Infected.BOOMER:
            ahead = places[places["flow"] > blackboard.progress]
            return ahead[np.argsort(ahead["walk"], kind="stable")[:CLOSEST]], "ahead"
        if (
            kind == Infected.SMOKER
            and (high := shapely.intersects_xy(blackboard.arena.high, places["x"], places["y"])).any()
        ):
            return places[high], "away, on high ground"
        return places, "away"

"""The Boomer, the Smoker and the Hunter, each on a timer of its own. Rules 7 and 8."""

import math

import numpy as np
import shapely

from engine.arrays import Array
from engine.director.desk import Desk
from engine.director.messages import SPECIALS, Infected
from engine.director.pacing import Pacing

CLOSEST = 5  # a Boomer takes one of this many nearest places ahead


class Specials:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.due = {
            kind: desk.draw_for_route(desk.figures.first_special) for kind in SPECIALS
        }  # infinite while it lives

    def update(self, pacing: Pacing) -> None:
        desk = self.desk
        for kind, due in self.due.items():
            if math.isinf(due) and not desk.alive[kind]:
                self.due[kind] = desk.now + desk.draw(desk.figures.next_special)
            elif desk.now >= due and pacing.spawning:
                places, where = self._places_for(kind)
                if not len(places):
                    desk.no_place_for(kind)
                    continue
                place = places[desk.random.integers(len(places))]
                why = f"{kind.title()} {place['walk']:.0f} m {where}: its timer ran out at {due:.0f} s"
                desk.spawn(kind, place, why=why)
                self.due[kind] = math.inf

    def _places_for(self, kind: Infected) -> tuple[Array, str]:
        desk, around = self.desk, self.desk.around
        places = around.hiding_places(around.unseen(around.enter), desk.spawn_gap, around.enter)
        if kind == Infected.BOOMER:
            ahead = places[places["flow"] > desk.progress]
            return ahead[np.argsort(ahead["walk"], kind="stable")[:CLOSEST]], "ahead"
        if kind == Infected.SMOKER and (high := shapely.intersects_xy(desk.arena.high, places["x"], places["y"])).any():
            return places[high], "away, on high ground"
        return places, "away"

"""The Tank and the Witch, dealt from a shuffled deck to slots along the route. Rules 7 and 9."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stealthlab.engine.director.blackboard import Blackboard, rounded
from stealthlab.engine.director.messages import Infected, Place

NOTHING = "nothing"
DECK = (Infected.TANK.value, Infected.WITCH.value, NOTHING)
FIRST_SLOT = 40.0  # m of flow: none lies nearer the start, unless it is the only one
APPROACH = 0.8  # of the walk at which areas turn active: a boss appears when the team is this near its slot


class Slot(NamedTuple):
    card: str
    flow: float
    at: Place


def deal(count: int, random: np.random.Generator) -> list[str]:
    """In the order met. No boss follows itself, even with nothing between, and the last card is a boss."""
    cards: list[str] = []
    while len(cards) < count:  # from the last slot back, one shuffled deck after another
        more = [*cards, *(DECK[index] for index in random.permutation(len(DECK)))]
        bosses = [card for card in more if card != NOTHING]
        if more[0] != NOTHING and all(a != b for a, b in pairwise(bosses)):
            cards = more
    return cards[:count][::-1]


class Bosses:
    def __init__(self, blackboard: Blackboard) -> None:
        self.blackboard, params, arena = blackboard, blackboard.params, blackboard.arena
        flows = [max(arena.length - params.last_boss * arena.route_scale, arena.length / 2)]
        while len(flows) < params.most_bosses:
            if (flow := flows[0] - blackboard.draw_for_route(params.boss_spacing)) < FIRST_SLOT * arena.route_scale:
                break
            flows.insert(0, flow)
        cards = deal(min(len(flows), params.most_bosses), blackboard.random)
        self.slots = [Slot(card, flow, arena.on_route(flow)) for card, flow in zip(cards, flows, strict=False)]
        self._waiting = [slot for slot in self.slots if slot.card != NOTHING]
        dealt = ", ".join(f"{slot.card} at {slot.flow:.0f} m" for slot in self.slots) or "empty"
        blackboard.note("deck", cards=cards, slots=[rounded(slot.at) for slot in self.slots], why=f"boss deck: {dealt}")

    def update(self) -> None:
        """Whatever the phase. One that finds no place holds up those after it, so that none comes out of turn."""
        blackboard, around = self.blackboard, self.blackboard.around
        if not self._waiting or blackboard.progress < self._waiting[0].flow - APPROACH * around.enter:
            return
        slot, kind = self._waiting[0], Infected(self._waiting[0].card)
        places = around.hiding_places(around.unseen(), blackboard.spawn_gap)
        ahead = places[places["flow"] > blackboard.progress]
        if not len(places := ahead if len(ahead) or blackboard.progress < slot.flow else places):
            blackboard.no_place_for(kind)
            return
        astray = np.hypot(places["x"] - slot.at[0], places["y"] - slot.at[1]) + np.abs(places["flow"] - slot.flow)
        blackboard.spawn(
            kind, places[astray.argmin()], why=f"{kind.title()}: the team is nearing its slot at {slot.flow:.0f} m"
        )
        del self._waiting[0]

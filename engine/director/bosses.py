"""Bosses, dealt from a shuffled deck to slots along the route. Rules 7 and 9."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.director.blackboard import Blackboard, rounded
from stealthlab.engine.director.messages import Place
from stealthlab.engine.director.roster import title_of

NOTHING = "nothing"
FIRST_SLOT = 40.0  # m of flow: none lies nearer the start, unless it is the only one
APPROACH = 0.8  # of the walk at which areas turn active: a boss appears when the team is this near its slot


class Slot(NamedTuple):
    card: str
    flow: float
    at: Place


def deal(deck: list[str], count: int, random: np.random.Generator) -> list[str]:
    """In the order met. No boss follows itself, even with nothing between, and the last card is a boss."""
    cards: list[str] = []
    pile: list[str] = []
    barred = NOTHING
    while len(cards) < count:  # from the last slot back, one shuffled deck after another
        if all(card == barred for card in pile):
            pile = [deck[index] for index in random.permutation(len(deck))]
        card = next((card for card in pile if card != barred), NOTHING)
        if card in pile:
            pile.remove(card)
        cards.append(card)
        barred = barred if card == NOTHING else card
    return cards[::-1]


def _dealt_slots(blackboard: Blackboard) -> list[Slot]:
    params, arena = blackboard.params, blackboard.arena
    flows = [max(arena.length - params.last_boss * arena.route_scale, arena.length / 2)]
    while len(flows) < params.most_bosses:
        if (flow := flows[0] - blackboard.draw_for_route(params.boss_spacing)) < FIRST_SLOT * arena.route_scale:
            break
        flows.insert(0, flow)
    deck = [name for name, kind in blackboard.roster.items() if kind.is_boss for _ in range(kind.figures["cards"])]
    cards = deal(deck + [NOTHING] * params.empty_cards, min(len(flows), params.most_bosses), blackboard.random)
    return [Slot(card, flow, arena.on_route(flow)) for card, flow in zip(cards, flows, strict=False)]


class Bosses:
    def __init__(self, blackboard: Blackboard) -> None:
        """A script brings its own bosses, so then the slots only show where."""
        self.blackboard, script = blackboard, blackboard.params.script
        bosses = [name for name, kind in blackboard.roster.items() if kind.is_boss]
        scripted = [Slot(cue.kind, cue.flow, cue.at) for cue in script or () if cue.kind in bosses]
        self.slots = _dealt_slots(blackboard) if script is None else scripted
        self._waiting = [slot for slot in self.slots if slot.card != NOTHING]
        dealt = ", ".join(f"{slot.card} at {slot.flow:.0f} m" for slot in self.slots) or "empty"
        cards, places = [str(slot.card) for slot in self.slots], [rounded(slot.at) for slot in self.slots]
        blackboard.note("deck", cards=cards, slots=places, why=f"boss deck: {dealt}")

    def update(self) -> None:
        """Whatever the phase. One that finds no place holds up those after it, so that none comes out of turn."""
        blackboard, around = self.blackboard, self.blackboard.around
        if not self._waiting or blackboard.progress < self._waiting[0].flow - APPROACH * around.enter:
            return
        slot, kind = self._waiting[0], self._waiting[0].card
        places = around.hiding_places(around.unseen(), blackboard.spawn_gap)
        ahead = places[places["flow"] > blackboard.progress]
        if not len(places := ahead if len(ahead) or blackboard.progress < slot.flow else places):
            blackboard.no_place_for(kind)
            return
        astray = np.hypot(places["x"] - slot.at[0], places["y"] - slot.at[1]) + np.abs(places["flow"] - slot.flow)
        blackboard.spawn(
            kind, places[astray.argmin()], why=f"{title_of(kind)}: the team is nearing its slot at {slot.flow:.0f} m"
        )
        del self._waiting[0]

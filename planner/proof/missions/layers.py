"""The layers of a mission's outer flood: one for each set of the facts that it follows.

An unseen player raises no alert, and the fall of an enemy is never followed. A fact that is *unknown* in a layer counts
in the player's favour wherever it is named: its door can be passed, and still blocks sight. A timed fact is unknown
from its use until it must have lapsed. Its time is counted down in buckets, with a layer for each count.
"""

import math
from typing import NamedTuple

from stealthlab.planner.proof.missions.mission import Action, Mission, union_of

MOST_LAYERS = 400


class Layer(NamedTuple):
    held: int  # facts that last for good
    counts: tuple[int, ...]  # for each timer, the buckets that must end before it has lapsed


class Layers:
    def __init__(self, mission: Mission, actions: list[Action], followed: int, unknown: int, buckets: int) -> None:
        """Any fact that is neither followed nor unknown does not hold. There may be more than MOST_LAYERS, unlisted."""
        self.actions, self.followed, self._unknown = actions, followed, unknown
        self.timers = [action for action in actions if action.fact & followed & mission.timed]
        # Powers of two, so that all of them repeat with the longest.
        self.bucket_ticks = [2 ** max(math.ceil(math.log2(timer.lasts / buckets)), 0) for timer in self.timers]
        self.all = [Layer(0, (0,) * len(self.timers))]
        self.numbers = {self.all[0]: 0}
        for layer in self.all:
            following = [self.after(layer, action) for action in self.doable(layer)]
            for other in (*following, *(self.counted_down(layer, timer) for timer in range(len(self.timers)))):
                if other not in self.numbers and len(self.all) <= MOST_LAYERS:
                    self.numbers[other] = len(self.all)
                    self.all.append(other)

    def facts(self, layer: Layer) -> tuple[int, int]:
        """Those that hold, and those that are unknown."""
        running = (timer.fact for timer, count in zip(self.timers, layer.counts, strict=True) if count)
        return layer.held, self._unknown | union_of(running)

    def doable(self, layer: Layer) -> list[Action]:
        had, facts = layer.held | self._unknown, self.facts(layer)
        return [action for action in self.actions if not action.fact & had and action.needs.may_hold(*facts)]

    def after(self, layer: Layer, action: Action) -> Layer:
        """Wherever in a bucket an action begins, it is counted as no longer than it is."""
        counts = (
            math.ceil(timer.lasts / ticks) + 1
            if timer is action
            else max(count - max((action.ticks + 1) // ticks - 1, 0), 0)
            for timer, count, ticks in zip(self.timers, layer.counts, self.bucket_ticks, strict=True)
        )
        return Layer(layer.held | action.fact & self.followed * (not action.lasts), tuple(counts))

    def counted_down(self, layer: Layer, timer: int) -> Layer:
        return Layer(layer.held, tuple(max(count - (index == timer), 0) for index, count in enumerate(layer.counts)))

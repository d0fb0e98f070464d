"""Loot: which of the level's spots get an item, and what. Rules 1 and 10."""

import numpy as np
import shapely

from stealthlab.engine.director.blackboard import Blackboard
from stealthlab.engine.director.messages import PlaceLoot

TEAM = 4


class Loot:
    def __init__(self, blackboard: Blackboard) -> None:
        self.blackboard, self.spots = blackboard, blackboard.arena.level.loot_spots
        self._undecided: dict[int, list[int]] = {}  # spots, by area
        for spot, area in enumerate(blackboard.arena.loot["area"].tolist()):
            if area >= 0:
                self._undecided.setdefault(area, []).append(spot)
        self._pending = np.zeros(len(blackboard.arena.mesh.areas), bool)
        self._pending[list(self._undecided)] = True

    def update(self) -> None:
        """A spot is settled only when it turns active, so that the item can suit how the team is doing."""
        blackboard, active = self.blackboard, self.blackboard.around.active
        for area in active[self._pending[active]].tolist():
            self._pending[area] = False
            for spot in self._undecided[area]:
                # Every line to a spot on a wall's face touches that wall, so the floor before it must be hidden too.
                hidden = blackboard.around.judge([self.spots[spot].at, blackboard.arena.loot[spot].tolist()[:2]])[
                    "hidden"
                ].all()
                if hidden and blackboard.random.random() < blackboard.params.loot_share[blackboard.difficulty]:
                    self._fill(spot)

    def _fill(self, spot: int) -> None:
        blackboard, params, items = self.blackboard, self.blackboard.params, self.spots[spot].items
        health = sum(survivor.health for survivor in blackboard.snapshot.survivors) / (TEAM * params.survivor.health)
        badly, safe = health < params.doing_badly, shapely.intersects_xy(blackboard.arena.safe, *self.spots[spot].at)
        kit_weight = params.kit_weight[0 if badly or safe else blackboard.difficulty]
        weights = np.array([kit_weight if item == "kit" else 1.0 for item in items])
        # Where a kit is all that a spot may hold, its weight is its chance, or kits would never be rare there.
        draw = blackboard.random.random() * max(weights.sum(), 1.0)
        if draw < weights.sum():
            item = items[int(np.searchsorted(weights.cumsum(), draw, "right"))]
            reason = "the team is doing badly" if item == "kit" and badly else "it came into range, unseen"
            blackboard.orders.append(PlaceLoot(spot, item))
            blackboard.note("loot", spot=spot, item=item, why=f"{item} at loot spot {spot}: {reason}")

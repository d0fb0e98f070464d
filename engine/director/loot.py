"""Loot: which of the level's spots get an item, and what. Rules 1 and 10."""

import numpy as np
import shapely

from stealthlab.engine.director.blackboard import Blackboard
from stealthlab.engine.director.messages import PlaceLoot

LEAD = 15.0  # m of flow before the route has a spot in sight, from which it can be settled
OUT_OF_REACH, IN_SIGHT = "out_of_reach", "in_sight"
OBSTACLES = {OUT_OF_REACH: "nobody can get to it", IN_SIGHT: "the team had it in sight"}


class Loot:
    def __init__(self, blackboard: Blackboard) -> None:
        self.blackboard, self.spots = blackboard, blackboard.arena.level.loot_spots
        self._pending = blackboard.arena.loot["area"] >= 0
        for spot in np.flatnonzero(~self._pending).tolist():
            self._pass_over(spot, OUT_OF_REACH)

    def update(self) -> None:
        """As late as it can be done unseen, so that the item can suit how the team is doing."""
        blackboard, arena = self.blackboard, self.blackboard.arena
        active, ahead = blackboard.around.status["active"][arena.loot["area"]], arena.loot_seen - blackboard.progress
        for spot in np.flatnonzero(self._pending & (active | ((ahead > 0) & (ahead <= LEAD)))).tolist():
            # Every line to a spot on a wall's face touches that wall, so the floor before it must be hidden too.
            if blackboard.around.judge([self.spots[spot].at, arena.loot[spot].tolist()[:2]])["hidden"].all():
                self._pending[spot] = False
                self._settle(spot)
            elif active[spot]:
                self._pending[spot] = False
                self._pass_over(spot, IN_SIGHT)

    def _pass_over(self, spot: int, obstacle: str) -> None:
        why = f"loot spot {spot} stays empty: {OBSTACLES[obstacle]}"
        self.blackboard.note("no_loot", spot=spot, cause=obstacle, why=why)

    def _settle(self, spot: int) -> None:
        blackboard, params, items = self.blackboard, self.blackboard.params, self.spots[spot].items
        if params.script is not None:
            self._fill(spot, items[0], "the script has it there")
            return
        if blackboard.random.random() >= params.loot_share[blackboard.difficulty]:
            return
        health = sum(survivor.health for survivor in blackboard.snapshot.survivors)
        badly = health < params.doing_badly * blackboard.team_size * params.survivor.health
        safe = shapely.intersects_xy(blackboard.arena.safe, *self.spots[spot].at)
        kit_weight = params.kit_weight[0 if badly or safe else blackboard.difficulty]
        weights = np.array([kit_weight if item == "kit" else 1.0 for item in items])
        # Where a kit is all that a spot may hold, its weight is its chance, or kits would never be rare there.
        draw = blackboard.random.random() * max(weights.sum(), 1.0)
        if draw < weights.sum():
            item = items[int(np.searchsorted(weights.cumsum(), draw, "right"))]
            self._fill(
                spot,
                item,
                "the team is doing badly" if item == "kit" and badly else "the team is near, and cannot see it yet",
            )

    def _fill(self, spot: int, item: str, reason: str) -> None:
        self.blackboard.orders.append(PlaceLoot(spot, item))
        self.blackboard.note("loot", spot=spot, item=item, why=f"{item} at loot spot {spot}: {reason}")

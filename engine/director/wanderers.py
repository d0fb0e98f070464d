"""Wanderers: counts dealt to the areas, which become bodies only near the team. Rules 3 and 6."""

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.director.blackboard import Blackboard
from stealthlab.engine.director.messages import Infected, InfectedReport
from stealthlab.engine.director.pacing import Pacing, Phase


class Wanderers:
    def __init__(self, blackboard: Blackboard, boss_slots: list[tuple[float, float]]) -> None:
        self.blackboard = blackboard
        params, arena, areas = blackboard.params, blackboard.arena, blackboard.arena.mesh.areas
        weights = areas["size"] * ~shapely.intersects_xy(arena.forbidden, areas["x"], areas["y"])
        for x, y in boss_slots:
            weights[np.hypot(areas["x"] - x, areas["y"] - y) < params.boss_clearing * arena.route_scale] = 0
        total = round(params.wanderers * arena.length * params.population[blackboard.difficulty])
        self.counts: Array = np.zeros(len(areas), int)
        if weights.any() and params.script is None:
            self.counts = blackboard.random.multinomial(total, weights / weights.sum())
        self.dealt, self._slots = int(self.counts.sum()), np.reshape(boss_slots, (-1, 1, 2))

    def update(self, pacing: Pacing, reserved: int) -> None:
        """`reserved` is how many of a mob are waiting for room."""
        blackboard, around = self.blackboard, self.blackboard.around
        self.counts[around.active if pacing.phase == Phase.RELAX else around.visible] = 0
        room = blackboard.room_for_commons - reserved
        waiting = around.active[self.counts[around.active] > 0]
        if not (pacing.spawning and room > 0 and len(waiting)):
            return
        waiting = waiting[np.argsort(around.status["walk"][waiting], kind="stable")]  # the nearest matter most
        places = around.hiding_places(np.repeat(waiting, np.minimum(self.counts[waiting], room)), blackboard.spawn_gap)
        gaps = np.hypot(self._slots[..., 0] - places["x"], self._slots[..., 1] - places["y"])
        for place in places[(gaps >= blackboard.params.boss_clearing * blackboard.arena.route_scale).all(axis=0)][
            :room
        ]:
            self.counts[place["area"]] -= 1
            blackboard.spawn(Infected.WANDERER, place)

    def take_back(self, wanderer: InfectedReport, area: int) -> None:
        self.blackboard.remove(wanderer)
        if area >= 0:
            self.counts[area] += 1

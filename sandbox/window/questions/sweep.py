"""What happens as one figure of the level varies?"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from stealthlab.engine.errors import InputError
from stealthlab.planner.studies.sweep.axes import parse_set
from stealthlab.planner.studies.sweep.run import Sweep, plan_sweep, sweep
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.questions.question import StudyMode

PLAYER_KEYS = ("speed", "health", "attack")
ALARM_KEYS = ("range", "fov", "speed", "turn_speed")
ENEMY_KEYS = (*ALARM_KEYS, "health", "attack")
FACTORS = (0.5, 0.75, 1.25, 1.5)  # of the present value
MOST = {"fov": 360}


class SweepMode(StudyMode[Sweep]):
    title, asks, shares_heat = "Sweep", "What happens as one figure varies?", True

    def open(self) -> None:
        super().open()
        self.enemy: str | None = None  # whose figures are offered; or else the player's, and every enemy's at once
        self.path, self.values, self.mistake = "", "", ""

    def reset(self) -> None:
        super().reset()
        self.enemy = self.enemy if self.enemy in self.state.level.enemy_names else None
        if not self.path:
            self.pick(0)

    @property
    def offers(self) -> list[tuple[str, float]]:
        """Paths that are often swept, each with its value now."""
        level = self.state.level
        if self.enemy is not None:
            enemy = level.enemies[level.enemy_names.index(self.enemy)]
            keys = ALARM_KEYS if enemy.alarm else ENEMY_KEYS
            offers = [(f"enemies.{self.enemy}.{key}", getattr(enemy, key)) for key in keys]
        else:
            offers = [(f"player.{key}", getattr(level.player, key)) for key in PLAYER_KEYS]
            for key in ENEMY_KEYS if level.enemies else ():
                offers.append((f"enemies.*.{key}", float(np.median([getattr(one, key) for one in level.enemies]))))
        return [(path, value) for path, value in offers if 0 < value < math.inf]

    @property
    def choices(self) -> int:
        return len(self.offers)

    def pick(self, index: int | None) -> None:
        super().pick(index)
        if index is not None:
            path, now = self.offers[index]
            most = MOST.get(path.rpartition(".")[2], math.inf)
            values = sorted({now, *(min(float(f"{factor * now:.2g}"), most) for factor in FACTORS)})
            self.set(path, ", ".join(f"{value:g}" for value in values))

    def set(self, path: str, values: str) -> None:
        self.path, self.values, self.mistake = path.strip(), values.strip(), ""
        self.chosen = next((index for index, offer in enumerate(self.offers) if offer[0] == self.path), None)
        self.slot.hold(self.inputs)

    @property
    def inputs(self) -> object:
        return super().inputs, self.path, self.values

    def work(self, results: Results) -> Callable[[RunOptions], Sweep] | None:
        try:
            plan = plan_sweep(self.state.level, dict([parse_set(f"{self.path}={self.values}")]))
        except InputError as error:
            self.mistake = str(error)
            return None
        return partial(sweep, plan, self.state.settings)

    def click(self, pixel: Pair, point: float) -> None:
        if moment := self.scene().moment:
            index = self.nearest(np.column_stack([moment.poses["x"], moment.poses["y"]]), pixel, point)
            self._offer(None if index is None else self.state.level.enemy_names[index])

    def deselect(self) -> None:
        """Out of the charts first, and then out of the enemy."""
        if self.found:
            self.slot.drop()
        else:
            self._offer(None)

    def _offer(self, enemy: str | None) -> None:
        if enemy != self.enemy:
            self.enemy = enemy
            self.pick(0)

    @property
    def is_ready(self) -> bool:
        return super().is_ready and not self.found  # the charts stand still

    @property
    def length(self) -> float:
        return 0.0 if self.found else super().length

    def caption(self) -> str:
        return "Means, with 95% intervals. Esc goes back to the level." if self.found else ""

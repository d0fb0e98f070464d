"""Pacing: each survivor's intensity, and the four phases that it drives."""

import math
from collections import defaultdict
from enum import StrEnum

import numpy as np

from stealthlab.engine.director.blackboard import Blackboard
from stealthlab.engine.director.messages import BOSSES, Down, Hit, Infected, Kill

HIT_SHARES = (0.2, 0.5)  # of full health, which part light, medium and heavy hits


class Phase(StrEnum):
    BUILD_UP = "build_up"
    PEAK = "peak"
    FADE = "fade"
    RELAX = "relax"


class Intensity:
    def __init__(self, blackboard: Blackboard) -> None:
        self.blackboard = blackboard
        self.of: dict[int, float] = defaultdict(float)  # by survivor
        self.threatened = False  # whether anyone has an alerted enemy in sight
        self._risen: dict[int, float] = defaultdict(lambda: -math.inf)
        self._time = 0.0

    @property
    def team(self) -> float:
        return max((self.of[survivor.id] for survivor in self.blackboard.snapshot.survivors), default=0.0)

    def update(self) -> None:
        blackboard, params, snapshot = self.blackboard, self.blackboard.params, self.blackboard.snapshot
        for news in snapshot.news:
            if isinstance(news, Hit):
                weight = sum(news.damage >= share * params.survivor.health for share in HIT_SHARES)
                self._raise(news.survivor, params.hit_intensity[weight])
            elif isinstance(news, Down):
                self._raise(news.survivor, 1.0)
            elif isinstance(news, Kill):
                near, far = params.boss_kill_intensity if news.kind in BOSSES else params.kill_intensity
                for survivor in snapshot.survivors:
                    if (distance := math.dist(survivor.at, news.at)) <= params.kill_range[1]:
                        self._raise(survivor.id, near if distance <= params.kill_range[0] else far)
        alerted = np.array([infected.at for infected in snapshot.infected if infected.alerted], float).reshape(-1, 2)
        watching = blackboard.around.watchers(alerted, params.threat_range).tolist()
        for survivor, threatened in zip(snapshot.survivors, watching, strict=True):
            calm_since = max(self._time, self._risen[survivor.id] + params.calm_delay * blackboard.arena.scale)
            if not threatened and blackboard.now > calm_since:
                fall = (blackboard.now - calm_since) / (params.calm_time * blackboard.arena.scale)
                self.of[survivor.id] = max(self.of[survivor.id] - fall, 0.0)
        self._time, self.threatened = blackboard.now, any(watching)

    def _raise(self, survivor: int, amount: float) -> None:
        self.of[survivor], self._risen[survivor] = min(self.of[survivor] + amount, 1.0), self.blackboard.now


class Pacing:
    def __init__(self, blackboard: Blackboard) -> None:
        self.blackboard = blackboard
        self._enter(Phase.BUILD_UP, "the run begins")

    @property
    def spawning(self) -> bool:
        return self.phase in (Phase.BUILD_UP, Phase.PEAK)

    def update(self, intensity: float) -> None:
        blackboard, params = self.blackboard, self.blackboard.params
        is_time = blackboard.now >= self._ends
        is_peak = intensity >= params.peak_intensity
        lasted = blackboard.now - self._began
        if self.phase == Phase.BUILD_UP and is_time and is_peak:
            self._enter(Phase.PEAK, f"intensity reached {intensity:.2f}")
        elif self.phase == Phase.PEAK and is_time:
            self._enter(Phase.FADE, f"the peak lasted {lasted:.1f} s")
        elif self.phase == Phase.FADE and not is_peak and not blackboard.alive[Infected.TANK]:
            if blackboard.snapshot.holding_out:
                self._enter(Phase.BUILD_UP, "a holdout allows no rest")
            else:
                self._enter(Phase.RELAX, f"intensity fell to {math.floor(100 * intensity) / 100:.2f}")
        elif self.phase == Phase.RELAX:
            if blackboard.snapshot.holding_out:
                self._enter(Phase.BUILD_UP, "a holdout allows no rest")
            elif is_time:
                self._enter(Phase.BUILD_UP, f"the team rested for {lasted:.0f} s")
            elif (advance := blackboard.progress - self._flow) >= params.relax_flow * blackboard.arena.route_scale:
                self._enter(Phase.BUILD_UP, f"the team moved on {advance:.0f} m")

    def _enter(self, phase: Phase, why: str) -> None:
        blackboard, params = self.blackboard, self.blackboard.params
        spans = {
            Phase.BUILD_UP: (params.least_build_up,) * 2,
            Phase.PEAK: params.peak_time,
            Phase.RELAX: params.relax_time,
        }
        self.phase, self._began, self._flow = phase, blackboard.now, blackboard.progress
        self._ends = blackboard.now + blackboard.draw(spans.get(phase, (0, 0)))
        blackboard.note("phase", phase=phase.value, why=f"{phase.replace('_', '-')}: {why}")

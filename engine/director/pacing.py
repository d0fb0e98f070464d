"""Pacing: each survivor's intensity, and the four phases that it drives."""

import math
from enum import StrEnum

import numpy as np

from stealthlab.engine.director.blackboard import Blackboard
from stealthlab.engine.director.messages import Down, Hit, Infected, Kill
from stealthlab.engine.director.roster import title_of

HIT_SHARES = (0.2, 0.5)  # of full health, which part light, medium and heavy hits


class Phase(StrEnum):
    BUILD_UP = "build_up"
    PEAK = "peak"
    FADE = "fade"
    RELAX = "relax"


class Intensities:
    def __init__(self, blackboard: Blackboard) -> None:
        self.blackboard = blackboard
        self.of: dict[int, float] = {}  # by survivor, for the living
        self.threatened = False  # whether anyone has an alerted enemy in sight
        self._risen: dict[int, float] = {}

    @property
    def team(self) -> float:
        return max(self.of.values(), default=0.0)

    def update(self) -> None:
        blackboard, params, snapshot = self.blackboard, self.blackboard.params, self.blackboard.snapshot
        before, self.of = self.of, {survivor.id: self.of.get(survivor.id, 0.0) for survivor in snapshot.survivors}
        for mourner in self.of if before.keys() - self.of.keys() else ():  # or a death would pass for relief
            self._raise(mourner, 1.0)
        for news in snapshot.news:
            if isinstance(news, Hit):
                weight = sum(news.damage >= share * params.survivor.health for share in HIT_SHARES)
                self._raise(news.survivor, params.hit_intensity[weight])
            elif isinstance(news, Down):
                self._raise(news.survivor, 1.0)
            elif isinstance(news, Kill):
                self._note_kill(news)
        alerted = np.array([infected.at for infected in snapshot.infected if infected.alerted], float).reshape(-1, 2)
        watching = blackboard.around.watchers(alerted, params.threat_range).tolist()
        for survivor, threatened in zip(snapshot.survivors, watching, strict=True):
            calm = blackboard.now - self._risen.get(survivor.id, -math.inf) - params.calm_delay * blackboard.arena.scale
            if not threatened and calm > 0 and survivor.health > 0:
                fall = min(calm, blackboard.elapsed) / (params.calm_time * blackboard.arena.scale)
                self.of[survivor.id] = max(self.of[survivor.id] - fall, 0.0)
        self.threatened = any(watching)

    def _note_kill(self, kill: Kill) -> None:
        """Wanderers die all along the route, so without a ceiling they alone would bring every peak."""
        params, kind = self.blackboard.params, self.blackboard.roster.get(kill.kind)
        near, far = params.boss_kill_intensity if kind and kind.is_boss else params.kill_intensity
        ceiling = params.wanderer_intensity if kill.kind == Infected.WANDERER else 1.0
        for survivor in self.blackboard.snapshot.survivors:
            if (distance := math.dist(survivor.at, kill.at)) <= params.kill_range[1]:
                self._raise(survivor.id, near if distance <= params.kill_range[0] else far, ceiling)

    def _raise(self, survivor: int, amount: float, ceiling: float = 1.0) -> None:
        if self.of.get(survivor, math.inf) <= ceiling:
            self.of[survivor], self._risen[survivor] = min(self.of[survivor] + amount, ceiling), self.blackboard.now


class Pacing:
    def __init__(self, blackboard: Blackboard) -> None:
        self.blackboard = blackboard
        self._enter(Phase.BUILD_UP, "the run begins")

    @property
    def spawning(self) -> bool:
        return self.phase in (Phase.BUILD_UP, Phase.PEAK)

    def update(self, intensities: Intensities, is_alarmed: bool) -> None:
        blackboard, kind = self.blackboard, self.blackboard.params.pacing
        self._fought += blackboard.elapsed * intensities.threatened
        if is_alarmed and not self.spawning:
            change: tuple[Phase, str] | None = Phase.BUILD_UP, "an alarm allows no rest"
        else:
            change = (
                self._adaptive(intensities.team) if kind == "adaptive" else self._timed() if kind == "timed" else None
            )
        if blackboard.snapshot.holding_out and (change[0] if change else self.phase) == Phase.RELAX:
            change = Phase.BUILD_UP, "a holdout allows no rest"
        if change:
            self._enter(*change)

    def _timed(self) -> tuple[Phase, str] | None:
        phases, now = list(Phase), self.blackboard.now
        why = f"{self.phase.replace('_', '-')} has had its {now - self._began:.0f} s"
        return (phases[(phases.index(self.phase) + 1) % len(phases)], why) if now >= self._ends else None

    def _adaptive(self, intensity: float) -> tuple[Phase, str] | None:
        blackboard, params = self.blackboard, self.blackboard.params
        is_time, is_peak = blackboard.now >= self._ends, intensity >= params.peak_intensity
        lasted = blackboard.now - self._began
        if self.phase == Phase.BUILD_UP:
            return (Phase.PEAK, f"intensity reached {intensity:.2f}") if is_time and is_peak else None
        if self.phase == Phase.PEAK:
            return (Phase.FADE, f"the peak lasted {lasted:.1f} s") if is_time else None
        bosses = [name for name, kind in blackboard.roster.items() if kind.hunts_as_boss and blackboard.alive[name]]
        if self.phase == Phase.FADE:
            why = f"intensity is down to {math.floor(100 * intensity) / 100:.2f}"
            return None if is_peak or bosses else (Phase.RELAX, why)
        if bosses or is_peak:
            cause = f"the {title_of(bosses[0])}" if bosses else f"an intensity of {intensity:.2f}"
            return Phase.FADE, f"{cause} cut the rest short"
        if is_time:
            fought = f", and fought for {self._fought:.0f} s" * (self._fought >= 1)
            return Phase.BUILD_UP, f"the team rested for {lasted - self._fought:.0f} s{fought}"
        if (advance := blackboard.progress - self._flow) >= params.relax_flow * blackboard.arena.route_scale:
            return Phase.BUILD_UP, f"the team moved on {advance:.0f} m"
        return None

    def _enter(self, phase: Phase, why: str) -> None:
        blackboard, params, index = self.blackboard, self.blackboard.params, list(Phase).index(phase)
        span = ((params.least_build_up,) * 2, params.peak_time, (0.0, 0.0), params.relax_time)[index]
        self.phase, self._began, self._flow, self._fought = phase, blackboard.now, blackboard.progress, 0.0
        fixed = params.phase_times[index]
        self._ends = blackboard.now + blackboard.draw((fixed, fixed) if params.pacing == "timed" else span)
        blackboard.note("phase", phase=phase.value, why=f"{phase.replace('_', '-')}: {why}")

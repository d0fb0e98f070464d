"""How things stand at one time of one playthrough."""

from dataclasses import dataclass

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.playthrough import ROUNDING, Outcome, Playthrough
from stealthlab.engine.rules.patrol import poses_at
from stealthlab.engine.rules.world import Layout


@dataclass(frozen=True, eq=False)
class Moment:
    time: float
    poses: Array  # (enemies,) POSE; one that has joined a fight is where it stopped, and faces the player
    health: Array  # (enemies,) 0 for the fallen
    patrolling: Array  # (enemies,) bool
    fighting: Array  # the enemies in the fight, the current target first
    packs_left: Array  # (packs,) bool
    player: tuple[float, float, float] | None  # x, y and health
    failure: Outcome | None  # once the playthrough has ended badly


def moment_of(layout: Layout, time: float, playthrough: Playthrough | None) -> Moment:
    enemies, packs_left = layout.world.enemies, np.ones(len(layout.level.health_packs), bool)
    health, times, patrolling = enemies["health"].copy(), np.full(len(enemies), time), np.ones(len(enemies), bool)
    if playthrough is None:
        poses = poses_at(layout.patrols, times[:, None])[:, 0]
        return Moment(time, poses, health, patrolling, np.empty(0, int), packs_left, None, None)

    due = time + ROUNDING
    bouts = playthrough.bouts[playthrough.bouts["start"] <= due]
    joined = bouts["enemy"]
    times[joined], patrolling[joined] = bouts["start"], False
    poses = poses_at(layout.patrols, times[:, None])[:, 0]
    for enemy, began in zip(joined, bouts["start"], strict=True):
        x, y, _ = playthrough.at(began)
        poses["facing"][enemy] = np.arctan2(y - poses["y"][enemy], x - poses["x"][enemy])
    turn_comes = np.maximum(bouts["start"], np.append(0, bouts["end"][:-1]))
    struck_for = np.maximum(np.minimum(time, bouts["end"]) - turn_comes, 0)
    fallen = bouts["killed"] & (bouts["end"] <= due)
    health[joined] = np.where(fallen, 0, np.maximum(health[joined] - struck_for * layout.world.player_attack, ROUNDING))
    packs_left[playthrough.pickups["pack"][playthrough.pickups["time"] <= due]] = False
    failure = playthrough.outcome if playthrough.outcome != Outcome.GOAL and playthrough.duration <= due else None
    fighting = joined[bouts["end"] > due]
    return Moment(time, poses, health, patrolling, fighting, packs_left, playthrough.at(due), failure)

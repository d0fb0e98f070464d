"""How things stand at one time of one playthrough."""

from dataclasses import dataclass

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.playthrough import ROUNDING, Outcome, Playthrough
from stealthlab.engine.rules.combat import shares_left
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import poses_between_ticks
from stealthlab.engine.rules.world import ON_PATROL, Layout, World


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


def row_at(world: World, events: Array, time: float) -> Array:
    """The state's row at a time of a playthrough. An enemy stops as it joins a fight."""
    row, begun = world.opening.copy(), events[events["start"] <= time + ROUNDING]
    fights, pickups = (begun[begun["kind"] == kind] for kind in (Event.FIGHT, Event.PICKUP))
    row[fights["subject"]], row[world.packs_from + pickups["subject"]] = np.rint(fights["start"] / world.tick), 0
    return row


def moment_of(layout: Layout, time: float, playthrough: Playthrough | None) -> Moment:
    world, due = layout.world, time + ROUNDING
    row = row_at(world, playthrough.events, time) if playthrough else world.opening
    poses, health = poses_between_ticks(layout, row, time), world.enemies["health"].copy()
    patrolling, packs_left = row[: len(health)] == ON_PATROL, row[world.packs_from :] != 0
    if playthrough is None:
        return Moment(time, poses, health, patrolling, np.empty(0, int), packs_left, None, None)

    fights = playthrough.fights[playthrough.fights["start"] <= due]
    joined = fights["subject"]
    poses["facing"][joined] = np.arctan2(fights["y"] - poses["y"][joined], fights["x"] - poses["x"][joined])
    left = np.maximum(health[joined] * shares_left(world.enemies, fights, time), ROUNDING)
    health[joined] = np.where(fights["done"] & (fights["end"] <= due), 0, left)
    failure = playthrough.outcome if playthrough.outcome != Outcome.GOAL and playthrough.duration <= due else None
    return Moment(
        time, poses, health, patrolling, joined[fights["end"] > due], packs_left, playthrough.at(due), failure
    )

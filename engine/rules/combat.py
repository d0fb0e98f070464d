"""How a fight ends: damage per second, one enemy at a time, with joiners queueing (the paper's section III-D)."""

import math
from enum import IntEnum

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.vision import NEVER_AGAIN, sees, ticks_out_of_reach
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import INSTANT, LEAST_HEALTH

# One enemy's part in a fight: from when it joined until it died, or else until the playthrough ended.
BOUT = columns(start="f8", end="f8", enemy="i4", killed="?")


class Ending(IntEnum):
    UNSEEN = 0  # there was no fight
    WON = 1
    DIED = 2
    DETECTED = 3  # by an alarm
    PAST_HORIZON = 4


@outlined
def fight(
    world: World,
    living: Array,
    tick: int,
    place: tuple[float, float],
    last_place: tuple[float, float],
    health: float,
    bouts: Array,
    next_look: Array,
) -> tuple[Ending, float, float, int]:
    """Play out whatever begins at `tick` for a player at `place`, who was at `last_place` one tick earlier.

    Returns how and when it ends, the health left, and how many rows of `bouts` it filled, in queue order.
    `bouts` and the scratch array `next_look` each have room for every enemy.
    """
    (x, y), (last_x, last_y) = place, last_place
    for enemy in range(len(living)):
        next_look[enemy] = tick if living[enemy] else NEVER_AGAIN
    now = tick * world.tick
    joined = killed = 0
    while True:
        joined_earlier, soonest = joined, NEVER_AGAIN
        for enemy in range(len(living)):
            if next_look[enemy] == tick:
                if not sees(world, enemy, tick, x, y, last_x, last_y):
                    next_look[enemy] += max(ticks_out_of_reach(world, enemy, tick, x, y, 0.0), 1)
                elif world.enemies[enemy].alarm:
                    return _cut_short(Ending.DETECTED, now, health, bouts, killed, joined_earlier)
                else:
                    next_look[enemy] = NEVER_AGAIN
                    bout, turn_comes = bouts[joined], max(now, bouts[joined - 1].end) if joined else now
                    bout.enemy, bout.start, bout.killed = enemy, now, False
                    bout.end = turn_comes + world.enemies[enemy].health / world.player_attack
                    joined += 1
            soonest = min(soonest, next_look[enemy])
        if joined == 0:
            return Ending.UNSEEN, now, health, joined

        looks_again = soonest < world.poses.shape[1]
        until = soonest * world.tick if looks_again else world.horizon
        now, health, killed = _trade_blows(world, bouts, killed, joined, now, until, health)
        if health <= 0:
            return _cut_short(Ending.DIED, now, health, bouts, killed, joined)
        if killed == joined and (now < until - INSTANT or not looks_again):
            return Ending.WON, now, health, joined
        if not looks_again:
            return Ending.PAST_HORIZON, now, health, joined
        tick, now, last_x, last_y = soonest, until, x, y


@inlined
def _trade_blows(
    world: World, bouts: Array, killed: int, joined: int, now: float, until: float, health: float
) -> tuple[float, float, int]:
    """Run the queue up to `until`, the last kill or the player's death. Returns the time, health and kills."""
    while killed < joined:
        incoming = 0.0
        for i in range(killed, joined):
            incoming += world.enemies[bouts[i].enemy].attack
        falls = bouts[killed].end <= until + INSTANT
        stop = bouts[killed].end if falls else until
        left = health - incoming * (stop - now)
        if incoming > 0 and left <= LEAST_HEALTH:
            return min(stop, now + health / incoming), 0.0, killed
        now, health = stop, left
        if not falls:
            break
        bouts[killed].killed = True
        killed += 1
    return now, health, killed


@inlined
def _cut_short(
    ending: Ending, now: float, health: float, bouts: Array, killed: int, joined: int
) -> tuple[Ending, float, float, int]:
    for i in range(killed, joined):
        bouts[i].end = now
    return ending, now, health, joined


@inlined
def next_turning_point(bouts: Array, after: float) -> float:
    """The first time past `after` at which an enemy joins or falls. Health is linear between these."""
    soonest = math.inf
    for i in range(len(bouts)):
        for time in (bouts[i].start, bouts[i].end):
            if after + INSTANT < time < soonest:
                soonest = time
    return soonest


@inlined
def damage_until(world: World, bouts: Array, time: float) -> float:
    damage = 0.0
    for i in range(len(bouts)):
        damage += world.enemies[bouts[i].enemy].attack * max(min(time, bouts[i].end) - bouts[i].start, 0.0)
    return damage

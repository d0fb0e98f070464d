"""Combat: damage per second, one enemy at a time, with joiners queueing (the paper's section III-D).

A fight is a queue of FIGHT events. `enemies` is the world's table of them.
"""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.events import Event
from stealthlab.engine.tolerances import INSTANT, LEAST_HEALTH

MOST_ROUNDS = 2**31 - 1
ROUND_SLACK = 1e-9  # of a round, so that 0.3 of health takes three shots of 0.1


class Duels(NamedTuple):
    """For each enemy, a fight with it alone."""

    seconds: Array
    damage: Array
    winnable: Array  # from full health


def kill_times(level: Level) -> tuple[Array, Array, Array]:
    """For each enemy: the seconds that it takes with rounds, and without; and the rounds."""
    player, health = level.player, np.array([enemy.health for enemy in level.enemies], float)
    rounds = np.ceil(np.minimum(health / player.shot, 2 * MOST_ROUNDS) - ROUND_SLACK) * (player.ammo < math.inf)
    with np.errstate(divide="ignore"):
        return health / player.attack, health / (player.attack / 2 if player.melee is None else player.melee), rounds


def duels(level: Level) -> Duels:
    """With all the rounds that the level holds."""
    attack, alarm = np.reshape([(e.attack, e.alarm or not level.player.fights) for e in level.enemies], (-1, 2)).T
    given = sum(math.inf if item.lasts < math.inf else item.ammo for item in level.items if item.ammo)
    armed, unarmed, rounds = kill_times(level)
    seconds = np.where(rounds <= level.player.ammo + given, armed, unarmed)
    with np.errstate(invalid="ignore"):
        return Duels(seconds, seconds * attack, (alarm == 0) & (seconds * attack < level.player.health - LEAST_HEALTH))


@inlined
def set_aside(enemy: Row, ammo: int) -> tuple[float, int]:
    """The seconds that an enemy who joins will take to kill, and the rounds that the player has left."""
    return (enemy.kill_time, ammo - enemy.rounds) if enemy.rounds <= ammo else (enemy.melee_time, ammo)


@inlined
def join(queue: Array, joined: int, enemy: int, now: float, seconds: float) -> None:
    """Put an enemy who takes so long to kill behind the so many who have joined before it."""
    fight, turn_comes = queue[joined], max(now, queue[joined - 1].end) if joined else now
    fight.kind, fight.subject, fight.done = Event.FIGHT, enemy, False
    fight.start, fight.end = now, turn_comes + seconds


@inlined
def trade_blows(
    enemies: Array, queue: Array, killed: int, joined: int, now: float, until: float, health: float
) -> tuple[float, float, int]:
    """Run the queue up to `until`, the last kill or the player's death. Returns the time, health and kills."""
    while killed < joined:
        incoming = 0.0
        for i in range(killed, joined):
            incoming += enemies[queue[i].subject].attack
        falls = queue[killed].end <= until + INSTANT
        stop = queue[killed].end if falls else until
        left = health - incoming * (stop - now)
        if incoming > 0 and left <= LEAST_HEALTH:
            return min(stop, now + health / incoming), 0.0, killed
        now, health = stop, left
        if not falls:
            break
        queue[killed].done = True
        killed += 1
    return now, health, killed


@inlined
def end_fight(enemies: Array, queue: Array, now: float) -> None:
    """Cut short those who still stand, and enter what each cost the player."""
    for fight in queue:
        fight.end = fight.end if fight.done else now
        fight.amount = enemies[fight.subject].attack * (fight.end - fight.start)


@inlined
def next_turning_point(events: Array, after: float) -> float:
    """The first time past `after` at which an enemy joins or falls. Health is linear between these."""
    soonest = math.inf
    for event in events:
        for time in (event.start, event.end):
            if after + INSTANT < time < soonest and (event.kind == Event.FIGHT or event.kind == Event.ALERT):
                soonest = time
    return soonest


@inlined
def damage_until(enemies: Array, events: Array, time: float) -> float:
    damage = 0.0
    for event in events:
        if event.kind == Event.FIGHT:
            damage += enemies[event.subject].attack * max(min(time, event.end) - event.start, 0.0)
    return damage


def shares_left(fights: Array, seconds: Array, time: float) -> Array:
    """Of the health of the enemy in each of a playthrough's fights, whom it takes so many seconds to kill."""
    turn_comes = np.maximum(fights["start"], np.append(0, fights["end"][:-1]))
    struck_for = np.maximum(np.minimum(time, fights["end"]) - turn_comes, 0)
    return np.asarray(1 - struck_for / seconds)

"""What happens in play. Statistics, heat maps and replays all come from this one table."""

from enum import IntEnum

import numpy as np

from stealthlab.engine.arrays import Array, columns


class Event(IntEnum):
    FIGHT = 0  # from when an enemy joins until it falls, or else until the playthrough ends
    ALARM = 1  # its subject is -1 in results that did not record it
    PICKUP = 2
    USE = 3  # of an item or a door, which its subject counts in that order
    PASS = 4  # through a passage; its place is where the player went in
    ALERT = 5  # an alarm saw the player and raised its fact
    TAKEDOWN = 6
    THROW = 7  # its place is the aim
    GLIMPSE = 8  # an empty meter began to fill
    FIND = 9  # its amount is the enemy whose body was found
    NOISE = 10  # its amount is the radius
    DETOUR = 11  # as planned; its place is the one looked into, and its amount the Cause
    # One of the detour before it, with which it starts. It has a time as its end, an enemy's place, and a facing in
    # degrees as its amount. It is `done` if the enemy turned to that at once.
    KEYFRAME = 12


class Cause(IntEnum):
    """Of a detour, in order of preference."""

    PLAYER = 0
    NOISE = 1
    BODY = 2


ACTIONS = (Event.USE, Event.PASS, Event.TAKEDOWN, Event.THROW)
SIGHTINGS = (Event.FIGHT, Event.ALARM, Event.ALERT, Event.FIND)


EVENT = columns(
    start="f8",  # s
    end="f8",
    x="f8",  # where the player stood
    y="f8",
    amount="f8",  # of health: lost to that enemy, or gained from that pack
    subject="i4",  # the enemy, pack, usable thing or passage
    kind="i2",
    done="?",  # it ran its course; for a fight, the enemy was killed
)


def is_sighting(events: Array) -> Array:
    """A playthrough with none of these is *unseen*."""
    return np.isin(events["kind"], SIGHTINGS)


def leaves_trace(events: Array) -> Array:
    """A playthrough with none of these is *clean*."""
    return np.isin(events["kind"], (*SIGHTINGS, Event.GLIMPSE, Event.TAKEDOWN, Event.NOISE))

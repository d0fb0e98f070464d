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
    return np.isin(events["kind"], (Event.FIGHT, Event.ALARM, Event.ALERT))

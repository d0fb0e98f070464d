"""Telling from a run's places alone when it took a passage."""

from collections.abc import Iterator

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import ROUNDING
from stealthlab.engine.rules.events import Event

NEAR_ENDS = 2.0  # m from the two ends together, besides what can be walked between the rows


def passages_in(points: Array, level: Level) -> Iterator[tuple[float, ...]]:
    """An EVENT for each jump from near one end of a passage to near the other."""
    places, times = points["x"] + 1j * points["y"], points["time"]
    before, after, seconds = places[:-1], places[1:], np.diff(times)
    best, taken = np.abs(after - before) / 2, np.full(len(seconds), -1)
    for index, passage in enumerate(level.passages):
        walked = level.player.speed * np.where(seconds >= passage.time, seconds - passage.time, seconds)
        for way_in, way_out in (passage.ends, passage.ends[::-1])[: 1 if passage.one_way else 2]:
            metres = np.abs(before - complex(*way_in)) + np.abs(after - complex(*way_out))
            fits = (metres < best) & (metres <= NEAR_ENDS + walked)
            best[fits], taken[fits] = metres[fits], index
    for row in np.flatnonzero(taken >= 0):
        first, entered = row, times[row + 1] - level.passages[taken[row]].time - ROUNDING
        while first and places[first - 1] == places[row] and times[first - 1] >= entered:
            first -= 1  # some games go on giving the way in until the player is out
        yield times[first], times[row + 1], places[row].real, places[row].imag, 0, taken[row], Event.PASS, True

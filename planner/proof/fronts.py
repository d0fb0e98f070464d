"""How much of a flood is done at a time, and how much of it is kept to show."""

import math

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.planner.proof.answers import Front
from stealthlab.planner.reachability.lattice import Frame

MOST_SHOWN = 4_000_000  # words, of all the frames of a front
WORDS_AT_ONCE = 500_000  # some tens of milliseconds' work, between which a flood can be stopped
MOST_TICKS_AT_ONCE = 128  # so that little is marked past the tick at which a flood ends
LINGER = 5.0  # s that a front is shown for after it last took new ground


def ticks_at_once(frame: Frame) -> int:
    return min(max(WORDS_AT_ONCE // frame.size, 1), MOST_TICKS_AT_ONCE)


def frames_apart(frame: Frame, ticks: int) -> int:
    return math.ceil(ticks * frame.size / MOST_SHOWN)


def front_of(frame: Frame, frames: Array, interval: float, ever: Array) -> Front:
    so_far, grown = np.zeros_like(ever), 0
    for index, places in enumerate(frames):
        if (places & ~so_far).any():
            so_far, grown = so_far | places, index
    kept = frames[: grown + math.ceil(LINGER / interval) + 1].reshape(-1, frame.rows, frame.words).copy()
    corner = frame.left - frame.spacing / 2, frame.top - frame.spacing / 2
    return Front(kept, ever.reshape(frame.rows, frame.words), interval, corner, frame.spacing)

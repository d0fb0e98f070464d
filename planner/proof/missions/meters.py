"""Lower bounds on the meters: for each square of an outer flood, the least that an enemy's can be for a player there.

All of a flood's sets of squares are counted here as one long row of words. Most squares are *calm*, with a bound of 0,
so a bit says which are not, and only those have a value.
"""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.intrinsics import trailing_zeros
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.planner.reachability.lattice import ONE, WORD

FULL = 55_440  # a meter's parts. Every count of ticks up to 12 divides it, so that round figures lose nothing.
WORDS_A_WORD = 1 + WORD // 4  # of memory, for each meter and each word of squares
ARRIVING, QUEUES = 2, 3  # a layer's sets are its two fronts and then its arrivals. The queues follow the last layer.


class Meters(NamedTuple):
    wary: Array  # (meters, words) the squares that are not calm. It means nothing for one that is not in its set.
    values: Array  # (meters, words, WORD)


def new_meters(count: int, words: int) -> Meters:
    return Meters(np.zeros((count, words), np.uint64), np.zeros((count, words, WORD), np.uint16))


@inlined
def first_word(layer: int, part: int, size: int) -> int:
    return (layer * QUEUES + part) * size


@inlined
def lowest_of(bits: np.uint64) -> tuple[int, np.uint64]:
    """The first square's place in its word, and its flag."""
    return int(np.int64(trailing_zeros(bits))), bits & ~(bits - ONE)


@inlined
def join(meters: Meters, to: int, held: np.uint64, source: int, coming: np.uint64) -> None:
    """Some squares of one word are added to those that another holds. One that is in both keeps the lower bound."""
    for meter in range(len(meters.wary)):
        own, theirs = meters.wary[meter, to] & held, meters.wary[meter, source] & coming
        meters.wary[meter, to] = (own | theirs) & (own | ~held) & (theirs | ~coming)
        changing = meters.wary[meter, to] & coming
        while changing:
            bit, flag = lowest_of(changing)
            changing, value = changing ^ flag, meters.values[meter, source, bit]
            meters.values[meter, to, bit] = min(meters.values[meter, to, bit], value) if held & flag else value


@kernel
def join_sets(meters: Meters, to: int, held: Array, source: int, coming: Array) -> None:
    for word in range(len(held)):
        join(meters, to + word, held[word], source + word, coming[word])


def contents(meters: Meters, first: int, squares: Array) -> list[Array]:
    """All that is known of one set."""
    wary = meters.wary[:, first : first + len(squares)] & squares
    which, words = np.nonzero(wary)
    flags = np.unpackbits(wary[which, words].view(np.uint8), bitorder="little").view(bool)
    return [wary, meters.values[which, first + words].ravel()[flags]]

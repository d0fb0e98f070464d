"""One tick of the reachable set's spread, 64 places at a time."""

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import inlined
from stealthlab.planner.reachability.lattice import NONE, Lattice, interior_words, moved


@inlined
def reached(lattice: Lattice, front: Array, word: int, wanted: np.uint64) -> np.uint64:
    """Those of the wanted places of a word that a move from the front can end at."""
    missing = wanted & ~front[word]
    if not missing:
        return wanted
    nearby, step = NONE, lattice.frame.words
    for other in range(word - lattice.frame.reach * step, word + (lattice.frame.reach + 1) * step, step):
        nearby |= front[np.uint64(other - 1)] | front[np.uint64(other)] | front[np.uint64(other + 1)]
    for index in range(1, len(lattice.moves) if nearby else 0):
        missing &= ~(moved(front, word, lattice.moves[index]) & lattice.allowed[word, index])
        if not missing:
            break
    return wanted & ~missing


@inlined
def spread(lattice: Lattice, front: Array, seen: Array, also_seen: Array, after: Array) -> bool:
    """Fill `after` with where the front can be a tick later, unseen. Returns whether that is anywhere."""
    anywhere = NONE
    for word in interior_words(lattice.frame):
        after[word] = reached(lattice, front, word, lattice.allowed[word, 0] & ~(seen[word] | also_seen[word]))
        anywhere |= after[word]
    return anywhere != NONE

"""Random numbers for kernels. The state is the `stream` column of any table's first row."""

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import inlined


@inlined
def random_pair(table: Array) -> tuple[float, float]:
    """Two numbers in [0, 1), from one step of splitmix64."""
    table[0].stream += np.uint64(0x9E3779B97F4A7C15)
    bits = table[0].stream
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return (bits >> np.uint64(32)) * 2.0**-32, (bits & np.uint64(0xFFFFFFFF)) * 2.0**-32

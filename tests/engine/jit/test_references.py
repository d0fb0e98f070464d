"""A tuple that is passed by reference reads the same as any other."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.jit.kernels import kernel, outlined
from stealthlab.engine.jit.references import by_reference


@by_reference
class Inner(NamedTuple):
    table: np.ndarray
    flag: bool


@by_reference
class Outer(NamedTuple):
    inner: Inner
    pair: tuple[float, float]


@outlined
def last(inner):
    return inner.table[-1]


@kernel
def bump(outer):
    for row in range(len(outer.inner.table)):
        outer.inner.table[row] += outer.pair[1] if outer.inner.flag else outer.pair[0]
    return last(outer.inner)


def test_each_call_reads_its_own_members_and_writes_to_its_own_tables():
    for table in (np.zeros(3), np.zeros(1), np.zeros(5, np.float32), np.zeros(8)[::2]):
        assert bump(Outer(Inner(table, True), (1.0, 2.0))) == 2
        assert bump(Outer(Inner(table, False), (5.0, 2.0))) == 7
        assert (table == 7).all()

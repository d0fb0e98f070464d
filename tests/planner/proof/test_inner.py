"""The inner flood, which works only where something changes, against a flood of every word at every tick."""

import numpy as np
import pytest

from stealthlab.engine.level.mistakes import LevelError
from stealthlab.planner.proof.answers import unpacked
from stealthlab.planner.proof.inner import DIAGONAL_EXTRA, advance
from stealthlab.planner.proof.prover import INNER, MOST_AHEAD, Prover
from stealthlab.planner.reachability.lattice import WORD
from stealthlab.planner.reachability.visibility import AHEAD, mark_seen_at_ticks, most_ahead
from stealthlab.planner.search.batch import Stop
from tests import scenes


def padded(seen, frame, pad):
    places, span = unpacked(seen), range(-int(pad) - 1, int(pad) + 2)
    grown = np.zeros_like(places)
    for shift in (
        dy * frame.words * WORD + dx for dx in span for dy in span if np.hypot(dx, dy) <= pad + DIAGONAL_EXTRA
    ):
        grown |= np.roll(places, shift, axis=1)
    return np.packbits(grown, axis=1, bitorder="little").view(np.uint64)


def plain_fronts(lattice, seen, lag):
    blocked = np.array([np.bitwise_or.reduce(seen[tick : tick + lag + 1]) for tick in range(len(seen) - 1 - lag)])
    fronts, (word, bit) = np.zeros_like(blocked), divmod(lattice.frame.start, WORD)
    fronts[0, word] = np.uint64(1 << bit) & ~blocked[0, word]
    advance(lattice, blocked, fronts, 1)
    return fronts


def test_it_reaches_what_a_plain_flood_does_with_any_lag_and_pad():
    arrivals = []
    for seed in range(12):
        scene = scenes.random_level(seed) | {"grid": {"horizon": 15}}
        prover, fineness = Prover(scenes.occupancy(scene), Stop()), INNER[seed % 3 == 0]
        world, lattice, pads = prover.occupancy.world, prover.inner_lattice(fineness), (0.0, fineness / 2)
        flood, frame = prover.inner_flood(fineness, prover.everyone, pads), lattice.frame
        bare = np.zeros((flood.ticks, frame.size), np.uint64)
        mark_seen_at_ticks(world, prover.visibility, lattice, prover.everyone, 0, bare, np.empty(0, AHEAD))
        for pad in pads:
            seen = padded(bare, frame, pad)
            for lag in (0, 1, 4, 23):
                fronts, route = plain_fronts(lattice, seen, lag), flood.route(lag, pad)
                there = np.flatnonzero((fronts & lattice.goal).any(axis=1))
                ticks = there[0] + 1 if len(there) else None
                assert (None if route is None else len(route)) == ticks, (seed, pad, lag)
                assert (flood.front().reached.ravel() == np.bitwise_or.reduce(fronts[:ticks])).all()
                if ticks:
                    x, y = np.rint((route - (frame.left, frame.top)) / frame.spacing).astype(int).T
                    assert unpacked(fronts[:ticks])[np.arange(ticks), y * frame.words * WORD + x].all()
                arrivals.append(bool(ticks))
    assert 10 < sum(arrivals) < len(arrivals) - 10


def test_a_crowd_is_flooded_only_on_lattices_that_have_room_for_what_it_faces():
    def prover_of(count):
        crowd = [{"at": (30, 30), "range": 100, "fov": 1}] * count
        return Prover(scenes.occupancy(scenes.room((40, 40), enemies=crowd, grid={"horizon": 1, "cell": 4})), Stop())

    crowded = prover_of(1500)
    finest = crowded.outer_steps[-1]
    assert finest < prover_of(1).outer_steps[-1]
    assert most_ahead(crowded.occupancy.world, crowded.outer_lattice(finest).frame) <= MOST_AHEAD


def test_walls_in_range_are_counted_before_they_are_listed(monkeypatch):
    prover = Prover(scenes.occupancy(scenes.outpost()), Stop())
    monkeypatch.setattr("stealthlab.planner.reachability.visibility.PAIR_BYTES", 1e9)
    with pytest.raises(LevelError, match="enemies: the walls in range of each would take"):
        prover.decide(prover.everyone)

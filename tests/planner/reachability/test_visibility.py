"""What the lattices say is seen, and where they let the player move, against exact geometry."""

import numpy as np
import pytest
import shapely

from stealthlab.planner.reachability.lattice import COARSE, WORD, inner_lattice, outer_lattice
from stealthlab.planner.reachability.visibility import AHEAD, mark_seen, most_ahead, visibility_of
from tests import oracle, scenes


def bits_of(words):
    return np.unpackbits(np.ascontiguousarray(words).view(np.uint8), bitorder="little").view(bool)


def places_of(frame, bits):
    rows, columns = np.divmod(bits, frame.words * WORD)
    return np.column_stack([frame.left + columns * frame.spacing, frame.top + rows * frame.spacing])


def shadings(scene, lattice_of, fineness):
    """For some ticks of each enemy: the judge, the enemy, the tick, the lattice, and whether each place is seen."""
    occupancy = scenes.occupancy(scene)
    world, visibility, lattice = occupancy.world, visibility_of(occupancy), lattice_of(occupancy, fineness)
    judge, ahead = oracle.Oracle(scene, world.horizon), np.empty(most_ahead(world, lattice.frame), AHEAD)
    for enemy in range(len(world.enemies)):
        for tick in (1, 7, world.poses.shape[1] // 2):
            seen = np.zeros(lattice.frame.size, np.uint64)
            mark_seen(world, visibility, lattice, enemy, tick, seen, ahead)
            yield judge, enemy, tick, lattice, bits_of(seen)


def test_a_outer_square_that_is_seen_is_seen_all_over():
    draw, checked = np.random.default_rng(0), 0
    for seed in range(25):
        for judge, enemy, tick, lattice, seen in shadings(scenes.random_level(seed), outer_lattice, 3.996):
            places = places_of(lattice.frame, draw.permutation(np.flatnonzero(seen))[:300])
            places += draw.choice([-0.5, 0.5], places.shape) * lattice.frame.spacing
            assert judge.sees(enemy, np.full(len(places), tick), places, places, oracle.SLACK).all(), seed
            checked += len(places)
    assert checked > 20_000


def test_a_inner_point_is_marked_if_a_player_standing_there_is_seen_and_seldom_otherwise():
    marked = needless = 0
    for seed in range(25):
        for judge, enemy, tick, lattice, seen in shadings(scenes.random_level(seed), inner_lattice, COARSE):
            standing = np.flatnonzero(bits_of(lattice.allowed[:, 0]))[::3]
            places = places_of(lattice.frame, standing)
            truly = judge.sees(enemy, np.full(len(places), tick), places, places, -oracle.SLACK)
            assert not (truly & ~seen[standing]).any(), seed
            marked, needless = marked + seen[standing].sum(), needless + (seen[standing] & ~truly).sum()
    assert needless < 0.25 * marked


@pytest.mark.parametrize("seed", range(6))
def test_inner_moves_can_be_made_and_outer_ones_miss_none_that_can(seed):
    scene, draw = scenes.random_level(seed), np.random.default_rng(seed)
    occupancy, radius = scenes.occupancy(scene), scene["player"]["radius"]
    stride = scene["player"]["speed"] * scene["grid"]["tick"]

    def room_along(a, b):
        lines, floor = shapely.linestrings(np.stack([a, b], axis=1)), occupancy.regions.floor
        return np.where(shapely.covers(floor, lines), shapely.distance(floor.boundary, lines), -1)

    inner = inner_lattice(occupancy, COARSE)
    for index, (dx, dy, *_) in list(enumerate(inner.moves.tolist()))[1:]:
        ends = places_of(inner.frame, draw.permutation(np.flatnonzero(bits_of(inner.allowed[:, index])))[:200])
        assert np.hypot(dx, dy) * inner.frame.spacing <= stride
        assert (room_along(ends - np.multiply((dx, dy), inner.frame.spacing), ends) >= radius - 1e-6).all()

    outer = outer_lattice(occupancy, 3.996)
    frame, number = outer.frame, {move: index for index, move in enumerate(outer.moves[["dx", "dy"]].tolist())}
    a, angles = draw.uniform(0, scene["size"], (4000, 2)), draw.uniform(0, 2 * np.pi, 4000)
    b = a + stride * np.column_stack([np.cos(angles), np.sin(angles)])
    legal = room_along(a, b) >= max(radius, 1e-9)
    a, b = (np.rint((ends[legal] - (frame.left, frame.top)) / frame.spacing).astype(int) for ends in (a, b))
    for (x, y), move in zip(b.tolist(), (b - a).tolist(), strict=True):
        assert int(outer.allowed[y * frame.words + x // WORD, number[tuple(move)]]) >> x % WORD & 1

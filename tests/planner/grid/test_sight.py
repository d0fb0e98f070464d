"""The sight grid is sound, settles most cells, and stays small."""

import numpy as np
import pytest

from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.engine.rules.sightings import ALWAYS, MAYBE, NEVER, Leg
from stealthlab.planner.grid.cells import centres
from stealthlab.planner.grid.exposure import watched_cells
from tests import oracle, probes, scenes


@pytest.mark.parametrize("seed", range(40))
def test_never_is_never_seen_and_always_is_always_seen(seed):
    scene = scenes.random_level(seed)
    occupancy = scenes.occupancy(scene)
    judge = oracle.Oracle(scene, occupancy.world.horizon)
    for enemy in range(len(scene["enemies"])):
        ticks, places, last_places = probes.moving_players(scene, occupancy.world, enemy, 4000, seed)
        free = probes.off_walls(judge, places, last_places)
        players = ticks[free], places[free], last_places[free]
        verdicts = probes.watched(occupancy.sight, enemy, *players[:2])
        certain = judge.sees(enemy, *players, -oracle.SLACK)
        assert not certain[verdicts == NEVER].any()
        assert judge.sees(enemy, *players, oracle.SLACK)[verdicts == ALWAYS].all()
        left, top, right, bottom = occupancy.sight.bounds.boxes[enemy].tolist()
        assert ((players[1][certain] >= (left, top)) & (players[1][certain] <= (right, bottom))).all()


def test_most_cells_within_an_enemys_reach_are_settled():
    scene = scenes.outpost()
    occupancy = scenes.occupancy(scene)
    players = [probes.moving_players(scene, occupancy.world, enemy, 4000, 0) for enemy in range(3)]
    verdicts = np.concatenate([probes.watched(occupancy.sight, enemy, *p[:2]) for enemy, p in enumerate(players)])
    assert (verdicts == MAYBE).mean() < 0.35
    assert (verdicts == ALWAYS).mean() > 0.1


@pytest.mark.parametrize("seed", range(5))
def test_the_drawn_grid_is_the_one_that_the_search_reads(seed):
    occupancy = scenes.occupancy(scenes.random_level(seed))
    points = centres(grid_shape(occupancy.level), occupancy.level.grid.cell)
    ticks = np.arange(len(occupancy.level.enemies)) * 7
    ticks[1:2] = -1
    each = [probes.watched(occupancy.sight, e, np.full(len(points), t), points) for e, t in enumerate(ticks) if t >= 0]
    assert (watched_cells(occupancy, ticks).ravel() == np.max(each, axis=0)).all()


def test_memory_follows_what_enemies_see_and_not_area_times_horizon():
    def grid_bytes(side, horizon):
        guard = {"at": (8, 8), "patrol": [{"to": (14, 8)}, {"to": (8, 8)}]}
        sight = scenes.occupancy(scenes.room((side, side), enemies=[guard], grid={"horizon": horizon})).sight
        return sum(table.nbytes for table in sight if isinstance(table, np.ndarray))

    small = grid_bytes(25, 100)
    assert grid_bytes(200, 100) == small
    assert grid_bytes(200, 1000) - small < 8 * 9000  # a few bytes for each added tick, and no cells


@pytest.mark.parametrize("enemies", [0, 3, 64, 150])
def test_the_first_sighting_is_that_of_every_enemy_looking_at_every_tick(enemies):
    draw, size = np.random.default_rng(enemies), (90, 50)
    guards = [
        {"at": at.tolist(), "range": draw.uniform(1, 6), "patrol": [{"to": to.tolist()}, {"to": at.tolist()}]}
        for at, to in np.clip(draw.uniform(0, size, (enemies, 1, 2)) + draw.normal(0, 4, (enemies, 2, 2)), 0, size)
    ]
    occupancy = scenes.occupancy(scenes.room(size, enemies=guards, grid={"cell": 0.5, "horizon": 60}))
    seen = 0
    for _ in range(2000):
        begin, tick, ticks = draw.uniform(0, size), draw.integers(500) + draw.choice([0, 0.4]), draw.integers(1, 100)
        step = draw.uniform(-0.24, 0.24, 2) * draw.integers(2, size=2)  # waits and walks along an axis too
        leg = Leg(*begin, tick, *np.clip(begin + step * (ticks - tick % 1), 0, size), int(tick) + ticks)
        living = draw.random(enemies) < 0.8
        found = probes.first_sighting(occupancy.world, occupancy.sight, living, leg)
        assert found == probes.first_sighting_by_every_look(occupancy.world, living, leg)
        seen += found[1] >= 0
    assert 5 * enemies / 3 <= seen < 2000

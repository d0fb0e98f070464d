"""The styles that want something: ghost, rusher, cautious and hunter."""

import itertools
import math

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import dijkstra

from stealthlab.assets import bundled_levels
from stealthlab.engine.importers.maps import load_level_or_map
from stealthlab.engine.level.file import load_level
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.search import tree
from stealthlab.planner.search.trace import trace_search
from stealthlab.planner.settings import Settings
from stealthlab.planner.styles import DESCRIPTIONS, STYLES
from tests import oracle, scenes
from tests.scenes import rect, room, sentry

PLAYERS = ("ghost", "rusher", "cautious", "hunter")


def runs_of(scene, style, searches=40, samples=5000):
    analysis = scenes.run(scene, style, searches, samples)
    assert scenes.faults(scene, analysis) == []
    return analysis.batch.playthroughs


def shortest_walk(scene):
    """Seconds, over the visibility graph of the floor less the player's radius."""
    player, goal = oracle.PLAYER | scene["player"], scene["goal"]
    floor = (shapely.box(0, 0, *scene["size"]) - oracle.region(scene["walls"])).buffer(-player["radius"], quad_segs=4)
    points = np.vstack([player["start"], goal["at"], np.unique(shapely.get_coordinates(floor), axis=0)])
    a, b = np.triu_indices(len(points), 1)
    shapely.prepare(roomy := floor.buffer(1e-6))
    clear = shapely.covers(roomy, shapely.linestrings(np.stack([points[a], points[b]], axis=1)))
    graph = np.zeros((len(points),) * 2)
    graph[a[clear], b[clear]] = np.hypot(*(points[a] - points[b])[clear].T)
    return (dijkstra(graph, False, 0)[1] - goal.get("radius", 0.5)) / player["speed"]


def test_each_style_is_a_described_file_whose_figures_have_their_fields_types():
    assert list(STYLES) == list(DESCRIPTIONS) and next(iter(STYLES)) == "explorer" and set(PLAYERS) < set(STYLES)
    assert len({tuple(map(type, style)) for style in STYLES.values()}) == 1


@pytest.mark.parametrize("style", PLAYERS)
def test_random_levels_pass_the_oracle(style):
    solved = 0
    for seed in range(40):
        scene = scenes.random_level(seed)
        analysis = scenes.run(scene, style, searches=4, samples=800, seed=seed)
        assert scenes.faults(scene, analysis) == [], f"level {seed}"
        solved += len(analysis.batch.playthroughs)
        if style == "ghost":
            assert analysis.batch.playthroughs.unseen.all() and not len(analysis.batch.deaths)
    assert solved > 90


@pytest.mark.parametrize("style", PLAYERS)
def test_a_traced_search_is_the_batchs_however_little_room_its_tree_starts_with(style, monkeypatch):
    analysis = scenes.run(scenes.outpost(), style, searches=12)
    monkeypatch.setattr(tree.new_tree, "__defaults__", (8,))
    assert len(analysis.batch.playthroughs) == 12
    for run in analysis.batch.playthroughs:
        trace = trace_search(analysis.occupancy, analysis.settings, run.search)
        assert trace.playthrough(trace.solution).points.tolist() == run.points.tolist()


def test_the_ghost_ducks_into_the_one_niche():
    beat = {"at": (19, 1), "facing": 180, "fov": 120, "range": 4, "patrol": [{"to": (0.2, 1)}], "loop": False}
    scene = room((20, 5), (1, 1), (19.5, 1), walls=[rect(0, 2, 6, 3), rect(7, 2, 13, 3)], enemies=[beat])
    runs = runs_of(scene, "ghost", samples=200)
    assert len(runs) == 40 and runs.unseen.all()
    assert all(run.points["y"].max() > 1.8 for run in runs)


def test_a_ghost_draws_no_sample_where_stealth_is_proven_impossible():
    summary = summarize(scenes.run(room(enemies=[sentry((8, 3), range=4)]), "ghost", 50))
    assert (summary["verdict"], summary["searches"], summary["samples_used"]["total"]) == ("always_seen", 50, 0)


def test_a_ghost_that_starts_in_sight_gets_nowhere():
    assert not len(runs_of(room(enemies=[sentry((2, 3), health=1)]), "ghost", 3))


SLALOM = [rect(2 + 1.6 * i, 1.2 * (i % 2), 0.2, 2.8) for i in range(9)]
EMPTY = [
    scenes.outpost() | {"enemies": []},
    room((18, 4), (1, 1), (17, 1), walls=SLALOM),
    room((12, 12), (1, 6), (11, 6), walls=[rect(4, 2.5, 3, 8.5)]),
    scenes.building(3),
]


@pytest.mark.parametrize("scene", EMPTY)
def test_with_no_enemies_the_rusher_is_within_5_per_cent_of_the_shortest_walk(scene):
    assert 0.99 < np.median(runs_of(scene, "rusher", 20).last_points["time"]) / shortest_walk(scene) < 1.05


@pytest.mark.parametrize(("health", "kills"), [(1, 1), (60, 0)])
def test_the_rusher_fights_only_where_that_is_quicker(health, kills):
    scene = room((20, 16), (1, 8), (19, 8), enemies=[sentry((10, 8), range=6.5, health=health)])
    assert set(runs_of(scene, "rusher").kills) == {kills}


def assert_the_rusher_is_quickest(path, searches):
    level = load_level_or_map(path).level
    runs = {
        style: analyze(level, Settings(searches, 3000, 3, style, attempts=0)).batch.playthroughs for style in STYLES
    }
    medians = {style: np.median(found.durations) for style, found in runs.items() if len(found)}
    assert medians["rusher"] <= min(medians.values()) + 1e-9, medians


@pytest.mark.parametrize("name", bundled_levels())
def test_no_style_is_quicker_than_the_rusher(name):
    assert_the_rusher_is_quickest(bundled_levels()[name], 41)


def test_no_style_is_quicker_than_the_rusher_on_the_reference_levels(reference):
    assert_the_rusher_is_quickest(reference / "faults/levels/camp.toml", 400)
    for path in sorted(reference.glob("levels/*.toml")):
        assert_the_rusher_is_quickest(path, 21)


@pytest.mark.parametrize("style", PLAYERS)
def test_an_empty_room_is_crossed_in_a_straight_line_with_no_wait(style):
    assert runs_of(room(), style).last_points["time"].max() == pytest.approx(math.ceil(7.5 / 0.35) / 10)


def test_the_cautious_player_heals_before_a_second_fight():
    gates = [sentry((x, 1), range=2, health=40, attack=10) for x in (6, 20)]
    walls = [rect(0, 2, 12, 6), rect(14, 2, 12, 6)]
    scene = room((26, 8), (1, 1), (25, 1), walls=walls, enemies=gates, health_packs=[{"at": (13, 7)}])
    runs = runs_of(scene, "cautious")
    assert len(runs) == 40 and set(runs.kills) == {2} and runs.lowest_health.min() == pytest.approx(60)
    assert runs_of(scene, "rusher").lowest_health.max() == pytest.approx(20)
    assert not len(runs_of(scene | {"health_packs": []}, "cautious", 3))


def most_kills(costs, packs):
    """By trying every order of fights and full heals."""

    def kills(order):
        health, count = 100, 0
        for cost in order:
            health, count = (
                (100, count) if cost is None else (health - cost, count + 1) if cost < health else (health, count)
            )
        return count

    return max(map(kills, itertools.permutations([*costs, *[None] * packs])))


@pytest.mark.parametrize(("costs", "packs"), [((10, 20, 30), 0), ((70, 60, 20, 15), 0), ((70, 60, 30, 500), 1)])
def test_the_hunter_kills_as_many_as_any_order_of_fights_can(costs, packs):
    posts = [(8, 1), (16, 13), (8, 13), (16, 1)]
    enemies = [sentry(at, range=2, health=cost, attack=10) for at, cost in zip(posts, costs, strict=False)]
    scene = room((24, 14), (1, 7), (23, 7), enemies=enemies, health_packs=[{"at": (1, 13)}] * packs)
    assert (runs_of(scene, "hunter").kills == most_kills(costs, packs)).mean() >= 0.9


def test_the_hunter_finds_guards_on_patrol_and_leaves_a_sealed_one():
    level = load_level(bundled_levels()["boss-four-packs"]).level
    assert np.median(analyze(level, Settings(40, style="hunter", attempts=0)).batch.playthroughs.kills) == len(
        level.enemies
    )
    cell = {"polygon": [(4, 0), (7, 0), (7, 2), (4, 2)], "holes": [[(4.5, 0.5), (6.5, 0.5), (6.5, 1.5), (4.5, 1.5)]]}
    scene = room(walls=[cell], enemies=[sentry((5.5, 1)), sentry((5, 5.5), range=1)])
    assert set(runs_of(scene, "hunter").kills) == {1}

"""The default horizon never makes a level look impossible, and work that would not fit is refused."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.mistakes import LevelError
from stealthlab.planner.grid.occupancy import occupancy_of
from tests import scenes
from tests.scenes import rect, room, sentry

SLOW_CAMERA = sentry(
    (8, 1), alarm=True, fov=180, facing=180, range=20, patrol=[{"wait": 400}, {"face": 0}, {"wait": 60}]
)
LONG = {
    "corridor": (room((600, 2), (1, 1), (599, 1)), 597.5 / 3.5),
    "slow player": (room(player={"speed": 0.02}), 375),
    "long fight": (room(enemies=[sentry((9, 3), health=5000, attack=0.1)]), 500),
    "many fights": (room(player={"health": math.inf}, enemies=[sentry((9, 3), health=400)] * 8), 320),
    "slow patrol": (
        room((14, 8), (1, 6), (7, 1), walls=[rect(0, 2, 3, 0.5), rect(3, 2, 0.5, 4.8)], enemies=[SLOW_CAMERA]),
        400,
    ),
}


def test_the_default_is_at_least_two_minutes_and_a_given_horizon_is_kept():
    assert scenes.occupancy(room()).world.horizon == 120
    assert scenes.occupancy(room(grid={"horizon": 7.5})).world.horizon == 7.5


@pytest.mark.parametrize("style", scenes.FIGHTERS)
@pytest.mark.parametrize("name", LONG)
def test_with_no_grid_table_a_long_level_is_solved(name, style):
    scene, least = LONG[name]
    analysis = scenes.run(scene, style, searches=10, samples=25_000)
    assert len(analysis.batch.playthroughs) == 10
    assert analysis.batch.playthroughs.last_points["time"].min() >= least
    assert scenes.faults(scene, analysis) == []


def test_a_fight_that_cannot_be_won_adds_no_time():
    assert scenes.occupancy(room(enemies=[sentry((9, 5), health=1e9)])).world.horizon == 120


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (room(enemies=[{"at": (5, 5), "patrol": [{"wait": 1e8}]}]), "grid.horizon: is needed"),
        (
            room(enemies=[{"at": (5, 5)}] * 100, grid={"horizon": 99_000}),
            "grid.horizon: 100 enemies over 990,001 ticks",
        ),
        (
            room((900, 900), enemies=[sentry((450, 450), range=900, patrol=[{"face": 180}, {"face": 0}])] * 100),
            "grid.cell: what the enemies can see would take",
        ),
    ],
    ids=["patrol", "poses", "tiles"],
)
def test_what_would_not_fit_is_refused_with_file_line_and_key(scene, words):
    with pytest.raises(LevelError, match=words) as caught:
        scenes.occupancy(scene)
    refusal = scenes.level_file(scene).refusal(caught.value.mistake)
    assert isinstance(refusal, InputError)
    assert str(refusal).startswith(f"level:{5 if 'grid' in scene else 1}: {words}")


def test_walls_that_would_fill_every_bucket_are_refused():
    posts = [scenes.rect(700 + 4 * (n % 40), 700 + 4 * (n // 40), 1, 1) for n in range(1600)]
    with pytest.raises(LevelError, match="walls: an index of them would take"):
        scenes.occupancy(room((900, 900), (301, 301), (400, 400), {"radius": 300}, walls=posts))


def test_views_are_counted_before_their_blocks_are_made(monkeypatch):
    monkeypatch.setattr("stealthlab.planner.grid.views.VIEW_BYTES", 1e9)
    with pytest.raises(LevelError, match="enemies: the places that they look from would take"):
        scenes.occupancy(scenes.outpost())


@pytest.mark.parametrize("seed", range(8))
def test_what_is_taken_from_before_an_edit_changes_no_cell(seed):
    scene = scenes.random_level(seed) | {"grid": {"horizon": 40}}
    earlier, enemies = scenes.occupancy(scene), scene.get("enemies", [])
    edits = [
        {"enemies": [*enemies[:0:-1], *(enemy | {"range": 2.25} for enemy in enemies[:1])]},
        {"enemies": enemies[1:]},
        {"player": scene["player"] | {"speed": 30}},
        {"grid": {"horizon": 3}},
        {"walls": []},
    ]
    for edit in edits:
        with ThreadPoolExecutor(2) as executor:
            reused = occupancy_of(scenes.level_file(scene | edit).level, executor, earlier=earlier)
        assert reused.sight.tiles.tobytes() == scenes.occupancy(scene | edit).sight.tiles.tobytes()

"""Every playthrough and death that a search reports keeps the rules."""

import math
from collections import Counter

import pytest

from stealthlab.engine.rules.events import Event
from tests import scenes
from tests.scenes import room, sentry


@pytest.mark.parametrize("style", scenes.UNCUT)  # test_players.py has the others
@pytest.mark.parametrize("first", range(0, 120, 30))
def test_random_levels_pass_the_oracle(first, style):
    met = Counter()
    for seed in range(first, first + 30):
        scene = scenes.random_level(seed)
        analysis = scenes.run(scene, style, searches=8, samples=800, seed=seed)
        assert scenes.faults(scene, analysis) == [], f"level {seed}"
        for record in scenes.records(analysis) + scenes.records(analysis, "deaths"):
            met.update({record["outcome"]: 1, "fight": len(record["fights"]), "pack": len(record["pickups"])})
    assert all(met[event] for event in ("goal", "death", "detected", "fight", "pack")), met


@pytest.mark.parametrize("seed", range(15))
def test_the_cell_size_changes_no_playthrough(seed):
    scene = scenes.random_level(seed)
    for style in scenes.STYLES:
        fine, coarse = (scenes.run(scene | {"grid": scene["grid"] | {"cell": c}}, style, 8, 800) for c in (0.17, 2))
        assert scenes.records(fine) == scenes.records(coarse)
        assert scenes.records(fine, "deaths") == scenes.records(coarse, "deaths")
        assert fine.batch.searches.tolist() == coarse.batch.searches.tolist()


@pytest.mark.parametrize("style", scenes.UNCUT)
def test_there_is_no_cap_at_64_enemies_or_packs(style):
    posts = [(4 + 2 * i, 1) for i in range(70)]
    enemies = [sentry(at, range=1.5, health=2) for at in posts]
    scene = room((146, 2), (1, 1), (145, 1), enemies=enemies, health_packs=[{"at": at, "heal": 0.5} for at in posts])
    analysis = scenes.run(scene, style, searches=3, samples=25_000)
    runs = analysis.batch.playthroughs
    assert set(runs.kills) == {70}
    assert runs.of(Event.PICKUP)[0]["subject"].max() > 64
    assert scenes.faults(scene, analysis) == []


@pytest.mark.parametrize("style", scenes.FIGHTERS)
def test_a_crowd_of_more_than_64_joins_one_fight(style):
    scene = room(player={"health": math.inf}, enemies=[sentry((9, 3), health=1)] * 130)
    analysis = scenes.run(scene, style, searches=3)
    assert analysis.batch.playthroughs.of(Event.FIGHT)[0]["subject"].tolist() == list(range(130)) * 3
    assert scenes.faults(scene, analysis) == []

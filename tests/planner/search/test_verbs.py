"""Searches on levels with verbs keep the rules, and each style does what it says."""

import importlib
import tomllib
from collections import Counter

import pytest

from stealthlab.engine.rules.events import Event
from tests import oracle, scenes
from tests.scenes import rect, room
from tests.stealth_levels import TWINS, random_stealth_level

REFERENCE_LEVELS = ("glimpse", "crouch", "takedown", "stone", "body", "curious")
SEEDS = range(5)


@pytest.fixture(scope="module")
def sampled():
    """Each style, on levels of its own."""
    levels = [(style, random_stealth_level(seed + 10 * at)) for at, style in enumerate(scenes.STYLES) for seed in SEEDS]
    return [(style, scene, scenes.run(scene, style, searches=2, samples=1500, workers=1)) for style, scene in levels]


def test_every_style_passes_the_oracle_on_random_levels(sampled):
    met = Counter()
    for style, scene, analysis in sampled:
        assert scenes.faults(scene, analysis) == [], (style, scene)
        met.update([style] * len(runs := analysis.batch.playthroughs) + runs.events["kind"].tolist())
        assert style not in ("ghost", "assassin", "phantom") or runs.unseen.all()
    assert all(met[key] for key in (*scenes.STYLES, Event.TAKEDOWN, Event.GLIMPSE, Event.DETOUR, Event.FIGHT)), met


def test_and_the_referee(reference, monkeypatch, request):
    monkeypatch.syspath_prepend(reference)
    referee = importlib.import_module("referee")
    for style, scene, analysis in request.getfixturevalue("sampled"):
        level = referee.Level(tomllib.loads(scenes.toml_of(scene)), {"horizon": analysis.occupancy.world.horizon})
        for record in scenes.records(analysis)[:1] + scenes.records(analysis, "deaths")[:1]:
            assert referee.faults(level, record) == [], (style, scene)


def ghosts_get_through(scene):
    analysis = scenes.run(scene, "ghost", searches=40, samples=25_000)
    assert analysis.batch.playthroughs.unseen.sum() >= 38
    assert oracle.Oracle(scene, analysis.occupancy.world.horizon).faults(scenes.records(analysis)[0]) == []


@pytest.mark.parametrize("name", REFERENCE_LEVELS)
def test_19_ghosts_in_20_get_through_each_reference_level(reference, name):
    ghosts_get_through(tomllib.loads((reference / f"missions/{name}.toml").read_text("utf-8")))


@pytest.mark.parametrize("name", TWINS)
def test_19_ghosts_in_20_get_through_each_level_that_needs_a_verb_and_none_through_its_twin(name):
    ghosts_get_through(TWINS[name].possible)
    assert not len(scenes.run(TWINS[name].impossible, "ghost", searches=2, samples=1500).batch.playthroughs)


@pytest.mark.parametrize("name", TWINS)
def test_a_phantom_is_clean_or_does_not_arrive(name):
    scene, _, is_clean = TWINS[name]
    analysis = scenes.run(scene, "phantom", searches=2, samples=25_000 if is_clean else 1500)
    judge = oracle.Oracle(scene, analysis.occupancy.world.horizon)
    assert [judge.is_clean(record) for record in scenes.records(analysis)] == [True] * 2 * is_clean


def test_an_assassin_takes_down_all_that_it_can_and_stays_unseen():
    enemies = [
        {"name": "by the way", "at": (6, 2), "facing": 270},
        {"name": "far off", "at": (3, 11), "facing": 90},
        {"name": "walker", "at": (9, 10), "range": 3, "patrol": [{"to": (14, 10)}, {"wait": 2}, {"to": (9, 10)}]},
        {"name": "too strong", "at": (12, 1), "facing": 270, "takedown": False},
        {"name": "walled in", "at": (19, 11)},
    ]
    walls = [rect(17, 9, 0.2, 3), rect(17, 9, 3, 0.2)]
    scene = room((20, 12), (1, 5), (19, 5), {"takedown": 1}, enemies=enemies, walls=walls)
    analysis = scenes.run(scene, "assassin", searches=10, samples=25_000)
    victims = [{action["what"] for action in record["actions"]} for record in scenes.records(analysis)]
    assert victims == [{"by the way", "far off", "walker"}] * 10
    assert analysis.batch.playthroughs.unseen.all() and scenes.faults(scene, analysis) == []

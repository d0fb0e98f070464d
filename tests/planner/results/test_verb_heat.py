"""The heat maps of a level with takedowns, noise and detours."""

import numpy as np
import pytest

from stealthlab.engine.play.departures import places_of_enemies, poses_over, stops_in
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.engine.play.replay import moment_of
from stealthlab.engine.rules.events import Event
from stealthlab.planner.results.heat import AttemptHeat, AttemptMaps, Heat, HeatMaps, maps_of
from tests import scenes, stealth_levels


def counted(places, shape):
    counts = np.zeros(shape, int)
    for x, y in places:
        counts[int(y / 0.25), int(x / 0.25)] += 1
    assert counts.any()
    return counts


@pytest.mark.parametrize(
    ("scene", "name"), [(stealth_levels.turned_back(), "takedowns"), (stealth_levels.lure(), "noise")]
)
def test_takedowns_count_where_the_player_stood_and_noises_where_they_were_made(scene, name):
    analysis = scenes.run(scene, "ghost", searches=8)
    runs, records = analysis.batch.playthroughs, scenes.records(analysis)
    places = [
        action.get("at") or run.at(action["start"])[:2]
        for run, record in zip(Playthroughs.from_records(records, analysis.level), records, strict=True)
        for action in record["actions"]
    ]
    found = HeatMaps(analysis).counts(Heat(name))
    assert (found == counted(places, found.shape)).all()
    assert (AttemptMaps(analysis.level, runs).counts(AttemptHeat(f"attempts-{name}")) == found).all()
    assert not HeatMaps(analysis).counts(Heat(name), (0, 0.05)).any()
    assert maps_of(analysis.level, Heat)[6:] == [name]


def test_a_level_without_verbs_has_neither_map():
    level = scenes.level_file(scenes.outpost()).level
    assert [len(maps_of(level, kinds)) for kinds in (Heat, AttemptHeat)] == [6, 4]


def test_enemies_are_placed_as_a_replay_has_them_on_a_detour_and_after_one():
    beat = {"range": 2, "linger": 0.5, "hurry": 3, "notice": 1, "curious": 0.1, "attack": 1}
    guards = [{"at": (x, 1), "patrol": [{"to": (x, 5)}, {"to": (x, 1)}]} | beat for x in (3, 5, 7)]
    analysis = scenes.run(scenes.room(enemies=guards, player={"fight_noise": 5}), searches=12)
    layout, runs, fallen, kinds = analysis.occupancy, analysis.batch.playthroughs, [], set()
    for number, run in enumerate(runs):
        times = np.minimum(np.arange(0, run.duration, 1.5), stops_in(layout, run.events)[:, None])
        poses, away = poses_over(layout, run.events, times)
        for column, time in enumerate(np.arange(0, run.duration, 1.5)):
            due = moment_of(layout, time, run).poses
            many = places_of_enemies(layout.world, runs, np.full(3, number), np.arange(3), times[:, column])
            for found in (many, [poses[axis][:, column] for axis in "xy"]):
                assert np.allclose(found, [due["x"], due["y"]], atol=1e-4)
        fallen += moment_of(layout, run.duration, run).poses[["x", "y"]][run.fights["subject"]].tolist()
        back = run.events[run.events["kind"] == Event.DETOUR]["end"] < run.duration - 1.5
        kinds |= {"away"} if away.any() else set()
        kinds |= {"late"} if back.any() else set()
    assert kinds == {"away", "late"}
    found = HeatMaps(analysis).counts(Heat.ENEMY_DEATHS)
    assert (found == counted(fallen, found.shape)).all()

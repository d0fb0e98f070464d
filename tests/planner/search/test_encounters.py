"""Searches on levels where the rules leave one answer."""

import pytest

from stealthlab.engine.rules.events import Event
from stealthlab.planner.results.summary import summarize
from tests import scenes
from tests.scenes import rect, room, sentry

pytestmark = pytest.mark.parametrize("style", scenes.UNCUT)

BOSS = sentry((9, 3), range=3, health=99, attack=10)


def checked(scene, style, **settings):
    analysis = scenes.run(scene, style, **settings)
    assert scenes.faults(scene, analysis) == []
    return analysis


def assert_every_search_ran_out(analysis, outcome):
    assert analysis.batch.searches["samples"].tolist() == [3000] * 20
    assert [death["outcome"] for death in scenes.records(analysis, "deaths")] == [outcome] * 20
    assert (summarize(analysis)["successes"], summarize(analysis)["verdict"]) == (0, "ran_out")


@pytest.mark.parametrize("speed", [3.5, 30])
def test_a_six_degree_beam_across_a_corridor_cannot_be_run_through(style, speed):
    beam = {"at": (5, 0), "facing": 90, "fov": 6, "radius": 0, "alarm": True}
    scene = room((10, 2), (1, 1), (9, 1), {"speed": speed}, enemies=[beam])
    assert_every_search_ran_out(checked(scene, style), "detected")


def test_a_beam_that_turns_180_degrees_a_second_does_not_skip_over_the_player(style):
    # At ticks it points at multiples of 18 degrees. The player is too slow to leave the gap between two of them.
    beam = {"at": (5, 3), "fov": 6, "alarm": True, "patrol": [{"face": 180}, {"face": 0}]}
    scene = room(start=(5, 5), goal=(1, 1), player={"speed": 0.01}, enemies=[beam | {"facing": 9}], grid={"horizon": 9})
    analysis = checked(scene, style)
    assert_every_search_ran_out(analysis, "detected")
    assert analysis.batch.deaths.last_points["time"] == pytest.approx([0.5] * 20)


def test_a_start_inside_a_cone_begins_with_a_fight_at_time_zero(style):
    runs = scenes.records(checked(room(enemies=[{"at": (3, 3), "facing": 180}]), style))
    assert [run["fights"] for run in runs] == [[{"enemy": "e1", "start": 0, "end": 3, "killed": True}]] * 20
    assert [run["points"][:2] for run in runs] == [[[0, 1, 3, 100], [3, 1, 3, 85]]] * 20


@pytest.mark.parametrize(("keys", "outcome"), [({"alarm": True}, "detected"), ({"attack": 50}, "death")])
def test_a_start_that_cannot_be_survived_is_one_dead_state(style, keys, outcome):
    analysis = checked(room(enemies=[sentry((3, 3), **keys)]), style)
    assert_every_search_ran_out(analysis, outcome)
    assert summarize(analysis)["deaths"] == 20


def test_a_start_inside_the_goal_is_a_playthrough_of_no_length(style):
    analysis = checked(room(goal=(1.2, 3)), style)
    assert [run["points"] for run in scenes.records(analysis)] == [[[0, 1, 3, 100]]] * 20
    assert summarize(analysis)["shortest_walk"] == 0


def test_a_start_inside_a_watched_goal_must_win_its_fight_first(style):
    runs = checked(room(goal=(1.2, 3), enemies=[sentry((3, 3))]), style).batch.playthroughs
    assert runs.last_points[["time", "health"]].tolist() == [(3, 85)] * 20


def test_a_boss_on_the_goal_leaves_one_health(style):
    runs = checked(room(enemies=[BOSS]), style).batch.playthroughs
    assert runs.last_points["health"] == pytest.approx([1] * 20)


def test_a_boss_that_ties_cannot_be_passed(style):
    assert_every_search_ran_out(checked(room(enemies=[BOSS | {"health": 100}]), style), "death")


@pytest.mark.parametrize("at", [(3, 3), (3, 0), (0, 0), (2, 5), (2.5, 5.1)], ids=str)
def test_a_hurt_player_needs_the_pack_wherever_it_lies(style, at):
    scene = room(enemies=[sentry((1, 2), range=2), BOSS], walls=[rect(2, 5, 0.5, 1)], health_packs=[{"at": at}])
    runs = checked(scene, style, samples=25_000).batch.playthroughs
    assert runs.of(Event.PICKUP)[0]["subject"].tolist() == [0] * 20


def test_a_pack_is_not_taken_through_a_wall(style):
    scene = room(
        enemies=[sentry((1, 2), range=2), BOSS], walls=[rect(0, 5, 10, 0.01)], health_packs=[{"at": (2, 5.01)}]
    )
    assert_every_search_ran_out(checked(scene, style), "death")


def test_a_horizon_shorter_than_the_walk_is_not_called_walled_off(style):
    summary = summarize(checked(room(grid={"horizon": 2}), style))
    assert (summary["successes"], summary["verdict"]) == (0, "ran_out")


def test_a_horizon_shorter_than_a_tick_leaves_only_the_start(style):
    assert checked(room(grid={"horizon": 0.05}), style).batch.searches["nodes"].tolist() == [1] * 20

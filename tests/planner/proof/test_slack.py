"""The slack and the tight places, against analytic figures."""

import math

import pytest

from tests import oracle
from tests.proofs import contradictions, run_late
from tests.scenes import rect, room, sentry

TICK, SPEED = 0.1, 3.5


def corridor(camera, length=24):
    """So narrow that the player keeps to y = 4. The camera looks on through glass."""
    walls = [rect(0, 3.4, length, 0.29, see_through=True), rect(0, 4.31, length, 1)]
    return room((length, 5), (1, 4), (length - 1, 4), walls=walls, enemies=[{"alarm": True, "name": "eye"} | camera])


def slack_of(scene):
    proof, wrong = contradictions(scene)
    assert wrong == []
    return proof.slack


@pytest.mark.parametrize(("rate", "fov", "reach"), [(30, 60, 5), (15, 90, 9), (45, 10, 4), (6, 40, 7)])
def test_past_a_camera_that_turns_against_the_player(rate, fov, reach):
    """The player and the cone's edges share out the full turn, less the cone."""
    circling = [{"face": angle} for angle in (120, 240, 0)]
    scene = corridor({"at": (12, 1), "fov": fov, "range": reach, "turn_speed": rate, "patrol": circling})
    half_chord = math.sqrt(reach**2 - 3**2)
    own_share = 2 * math.degrees(math.atan2(half_chord, 3))
    window = (360 - fov - own_share) / rate - 2 * half_chord / SPEED
    slack = slack_of(scene)
    assert slack.seconds == pytest.approx(window / 2, abs=2 * TICK)
    assert slack.exhaustive and not slack.unwatched
    assert slack.places[0].window == pytest.approx((360 - fov) / rate, abs=2 * TICK) or slack.places[0].opens == 0


@pytest.mark.parametrize("away", [4, 9.3, 30])
def test_past_a_camera_that_looks_away_for_a_while(away):
    blinking = [{"wait": 6}, {"face": 270}, {"wait": away}, {"face": 90}]
    scene = corridor({"at": (12, 1), "facing": 90, "fov": 120, "range": 5, "turn_speed": math.inf, "patrol": blinking})
    scene["grid"] = {"horizon": 2 * away + 11}
    slack = slack_of(scene)
    assert slack.seconds == pytest.approx((away - 8 / SPEED) / 2, abs=2 * TICK)
    place = slack.places[0]
    assert (place.enemy, place.window) == (0, pytest.approx(away, abs=2 * TICK)) and 8 <= place.at[0] <= 16

    judge = oracle.Oracle(scene, 200)
    assert judge.faults(run_late(slack.route, slack.seconds + 2 * TICK))
    assert judge.faults(run_late(slack.route, -slack.seconds - 2 * TICK))


def test_the_slack_is_that_of_the_roomier_of_two_routes():
    def gate(y, away):
        blinking = [{"wait": 3}, {"face": 0}, {"wait": away}, {"face": 90}]
        return {"at": (10, y), "facing": 90, "fov": 20, "range": 3, "turn_speed": math.inf, "patrol": blinking}

    scene = room((20, 12), (1, 1), (19, 1), walls=[rect(6, 2, 8, 8)], enemies=[gate(0, 2), gate(10, 10)])
    slack = slack_of(scene | {"grid": {"horizon": 40}})
    assert 4.5 < slack.seconds < 5.1 and slack.places[0].enemy == 1


def test_a_route_that_nobody_watches_has_no_tight_place():
    slack = slack_of(room(enemies=[sentry((5, 3), range=1.5)]))
    assert slack.unwatched and slack.places == () and slack.route.duration < 5


def test_a_beam_that_only_a_perfectly_timed_step_can_hop_leaves_no_slack():
    watcher = {"at": (12, 1), "facing": 80, "fov": 70, "range": 5}
    scene = corridor(watcher)
    scene["walls"] += [rect(8, 2.9, 3.93, 0.3), rect(12.07, 2.9, 4, 0.3)]
    slack = slack_of(scene)
    assert not slack.unwatched and slack.seconds < TICK


def test_a_slack_that_no_flood_could_measure_says_so():
    blinking = [{"wait": 6}, {"face": 270}, {"wait": 20}, {"face": 90}]
    scene = corridor({"at": (12, 1), "facing": 90, "fov": 120, "range": 5, "turn_speed": math.inf, "patrol": blinking})
    scene["player"]["start"] = (1, 4.009)
    scene["walls"] += [rect(3, 3.6, 0.2, 0.0995), rect(3, 4.3005, 0.2, 0.1)]
    assert not slack_of(scene).exhaustive


def test_a_field_too_large_to_flood_has_its_unwatched_route_found():
    guard = {"at": (150, 150), "patrol": [{"to": (165, 150)}, {"to": (150, 150)}]}
    assert slack_of(room((320, 320), (5, 5), (315, 315), enemies=[guard])).unwatched


def test_a_slack_that_a_chosen_horizon_cuts_short_is_a_lower_bound():
    leaves = [{"wait": 6}, {"face": 270}]
    scene = corridor({"at": (12, 1), "facing": 90, "fov": 120, "range": 5, "patrol": leaves, "loop": False})
    assert not slack_of(scene).exhaustive
    assert slack_of(scene | {"grid": {"horizon": 40}}).exhaustive


@pytest.mark.parametrize("grid", [{}, {"horizon": 17}])
def test_a_route_that_is_watched_only_before_the_player_comes_is_not_unwatched(grid):
    leaves = [{"wait": 10}, {"face": 270}]
    scene = corridor({"at": (12, 1), "facing": 90, "fov": 120, "range": 5, "patrol": leaves, "loop": False})
    scene["player"]["start"] = (7, 4)
    assert not slack_of(scene | {"grid": grid}).unwatched


def test_on_a_level_too_large_to_flood_the_bound_is_near_the_slack():
    blinking = [{"wait": 5}, {"face": 270}, {"wait": 60}, {"face": 90}]
    gate = {"at": (150, 148), "facing": 90, "range": 6, "turn_speed": math.inf, "patrol": blinking, "offset": 18}
    walls = [rect(149.5, 0, 1, 148), rect(149.5, 151, 1, 150)]
    assert 28 < slack_of(room((300, 300), (5, 150), (295, 150), walls=walls, enemies=[gate])).seconds <= 30

"""What is drawn of suspicion, sneaking, takedowns and noise follows the rules."""

from functools import cache

import numpy as np
import pygame
import pytest

from stealthlab.engine.play.lanes import lanes_of
from stealthlab.engine.play.replay import moment_of
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import Kind
from stealthlab.planner.search.trace import trace_search
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.overlays.cones import cone_outlines
from stealthlab.sandbox.draw.overlays.spacetime import prisms_of
from stealthlab.sandbox.draw.overlays.verbs import marks_of
from stealthlab.sandbox.draw.scene import Painter, Scene
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.draw.tree_view import TreeView, first_tilt, node_lines, sample_line
from stealthlab.sandbox.window.modes.playthrough import health_track
from tests import scenes, stealth_levels
from tests.engine.play.test_attempt import played
from tests.sandbox.driver import count_of


def painted(occupancy, time=0.0, run=None):
    """The picture, and what gives the colour at a place."""
    camera = Camera.fitted((720, 480), occupancy.level.size, (0, 0, 0, 0), None)
    picture = pygame.surfarray.array3d(Painter(occupancy.level).paint(Scene(occupancy, time, run), camera, 1))
    return picture, lambda x, y: picture[tuple(camera.project(x, y).astype(int))].astype(int)


def stand(attempt, seconds):
    for _ in range(round(60 * seconds)):
        attempt.step(0, 0)
    return attempt.playthrough()


@cache
def lured():
    """A guard who walks a beat is called off it by a stone, and comes back."""
    guard = {"at": (5, 1), "range": 1, "linger": 0.5, "hurry": 3, "patrol": [{"to": (9, 1)}, {"to": (5, 1)}]}
    occupancy, attempt = played(scenes.room(player={"stones": 2}, enemies=[guard]), [])
    attempt.throw((5, 5))
    run = stand(attempt, 8)
    return occupancy, run, run.events[run.events["kind"] == Event.DETOUR][0]


@pytest.mark.parametrize(
    ("keys", "wall", "near"),
    [({"sneak_range": 2}, {}, 3), ({}, {"low": True}, 4), ({}, {"low": True, "when": ["not e1"]}, 4)],
)
def test_the_near_zone_ends_at_the_sneak_range_or_at_a_low_wall(keys, wall, near):
    walls = [scenes.rect(4, 0, 0.3, 2) | wall] * bool(wall)
    layout = scenes.occupancy(scenes.room(enemies=[{"at": (1, 1), "fov": 1} | keys], walls=walls))
    moment = moment_of(layout, 0, None)
    cone = layout, moment.mission.fixtures, np.array([0]), moment.poses, np.array([3])
    assert [cone_outlines(*cone, sneaks)[0][:, 0].max() for sneaks in (True, False)] == pytest.approx([near, 6], 0.01)


def test_a_low_wall_looks_like_neither_a_wall_nor_glass():
    walls = ([scenes.rect(4, 1, 2, 1) | keys] for keys in ({"low": True}, {}, {"see_through": True}))
    counts = [count_of(painted(scenes.occupancy(scenes.room(walls=each)))[0], COLOURS.low_wall) for each in walls]
    assert (counts[0] > 5000, max(counts[1:]) < 50) == (True, True)


def test_a_cone_fills_as_far_as_its_meter_and_the_mark_and_the_timeline_agree():
    guard = {"at": (6, 3), "facing": 180, "range": 6, "notice": 2, "attack": 1}
    occupancy, attempt = played(scenes.room(enemies=[guard]), [])
    run = stand(attempt, 2.5)
    for time, meter in ((0.4, 0.25), (1.4, 0.75)):
        colour_at, front = painted(occupancy, time, run)[1], 6 - 6 * meter
        filled, unfilled = (colour_at(front + aside, 3.3) for aside in (0.15, -0.15))
        assert filled[0] - filled[1] > 40 > unfilled[0] - unfilled[1]
        assert marks_of(run, moment_of(occupancy, time, run)) == [(0, False, False, pytest.approx(meter))]
        assert np.interp(time, *health_track(run, occupancy, False).meter) == pytest.approx(meter)
    assert [mark.is_sure for mark in marks_of(run, moment_of(occupancy, 2.1, run))] == [True]


def test_a_player_is_drawn_crouched_only_while_sneaking():
    crouched = []
    for sneaks in (True, False):
        occupancy, attempt = played(stealth_levels.short_sight(), [])
        for _ in range(40):
            attempt.step(1, 0, sneaks)
        x, y, _ = (run := attempt.playthrough()).at(0.5)
        crouched.append(painted(occupancy, 0.5, run)[1](x, y - 0.31)[2] < 80)
    assert crouched == [True, False]


def test_a_noise_spreads_to_its_radius_and_fades_and_a_detour_shows_while_it_lasts():
    occupancy, run, detour = lured()
    inside, outside = ([painted(occupancy, t, run)[1](x, 5.6).sum() for t in (0.2, 0.6, 4)] for x in (9.7, 9.99))
    assert inside[0] == inside[2] < inside[1]
    assert outside[0] == outside[2]
    for time, is_away in ((0.2, False), (2, True), (detour["end"] + 0.1, False)):
        assert [mark.is_away for mark in marks_of(run, moment_of(occupancy, time, run))] == [True] * is_away
        assert (count_of(painted(occupancy, time, run)[0], COLOURS.suspicion) > 100) == is_away


def test_a_prism_follows_its_enemy_on_a_detour_and_late_after_it():
    occupancy, run, detour = lured()
    lines, _ = prisms_of(occupancy, 8.0, True, run.events, 0)
    for near in (detour["start"] + 1.5, detour["end"] + 1):
        time = lines[np.abs(lines[:, 0, 2] - near).argmin(), 0, 2]
        eye = lines[lines[:, 0, 2] == time][0, 0, :2]
        assert eye == pytest.approx(moment_of(occupancy, time, run).poses[["x", "y"]][0].tolist())
        assert eye != pytest.approx(moment_of(occupancy, time, None).poses[["x", "y"]][0].tolist())


def test_a_takedown_leaves_a_body_and_a_find_is_marked_without_stopping_the_finder():
    occupancy, attempt = played(stealth_levels.witness(), [(1, 0, 92)])
    attempt.take_down()
    for _ in range(60):
        attempt.step(-1, 0)
    run = stand(attempt, 6)
    fell, found = (run.events["start"][run.events["kind"] == kind][0] for kind in (Event.TAKEDOWN, Event.FIND))
    assert [count_of(painted(occupancy, time, run)[0], COLOURS.body) > 500 for time in (0, found)] == [False, True]
    assert marks_of(run, moment_of(occupancy, found, run))[0][:2] == (1, True)
    milestones = health_track(run, occupancy, False).milestones
    assert [one[1:] for one in milestones] == [("takedown", "guard"), ("found", "guard found")]
    lanes = lanes_of(occupancy, run)
    assert (lanes.falls.tolist(), lanes.sees.tolist()) == ([fell, np.inf], [np.inf, np.inf])


def test_every_step_of_a_tree_has_its_words_and_its_picture():
    lines, kinds = set(), set()
    witness = {"name": "witness", "at": (5, 0), "fov": 2, "finds_bodies": True, "patrol": [{"wait": 9}, {"face": 90}]}
    witness |= {"loop": False, "alarm": True, "raises": "alert", "notice": 1000, "radius": 0}
    late_goal = {"goal": {"at": (1, 3), "needs": ["e1", "alert"]}}
    cases = (
        (stealth_levels.lure(), "ghost"),
        (stealth_levels.turned_back(), "ghost"),
        *[(scenes.room(enemies=[{"at": (5, 3), "attack": 1}, witness]) | late_goal, "explorer")] * 4,
        (stealth_levels.searchlight(), "phantom"),
        *((stealth_levels.random_stealth_level(seed), "assassin") for seed in range(3)),
    )
    for search, (scene, style) in enumerate(cases):
        occupancy = scenes.occupancy(scene)
        trace, level = (
            trace_search(occupancy, Settings(samples=1500 if style == "ghost" else 200, style=style), search),
            occupancy.level,
        )
        views = [TreeView(trace, step) for step in range(len(trace.log) + 1)]
        lines |= {sample_line(view, level) for view in views}
        lines |= {line for node in range(len(trace.nodes)) for line in node_lines(trace, node, level)}
        kinds |= {*trace.nodes["kind"].tolist()}
        for view, tilt in ((views[len(views) // 2], None), (views[-1], first_tilt(trace))):
            Painter(level).paint(
                Scene(occupancy).with_tree(view), Camera.fitted((99, 99), level.size, (0,) * 4, tilt), 1
            )
    assert Kind.ACTING in kinds
    assert {"An action: throw a stone", "An action: take down guard", "Stones left: 0"} <= lines
    for words in ("Off patrol: guard.", "was found by witness", "Sensed by guard", "guard is on a detour until"):
        assert any(words in line for line in lines), words

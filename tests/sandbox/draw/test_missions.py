"""A mission's picture follows its facts."""

import numpy as np
import pygame
import pytest

from stealthlab.engine.play.lanes import lanes_of
from stealthlab.engine.play.replay import moment_of
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.state import Kind
from stealthlab.planner.search.trace import trace_search
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.checklist import checklist_of, share_done
from stealthlab.sandbox.draw.overlays.actors import walks_in
from stealthlab.sandbox.draw.overlays.cones import cone_outlines
from stealthlab.sandbox.draw.scene import Painter, Scene
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.draw.tree_view import NODE_NAMES, TreeView, node_lines, progress_in, sample_line
from tests import missions, scenes


def solved(scene):
    occupancy = scenes.occupancy(scene)
    trace = trace_search(occupancy, Settings(samples=5000), 0)
    return occupancy, trace, trace.playthrough(trace.solution)


def painted(occupancy, **scene):
    camera = Camera.fitted((800, 240), occupancy.level.size, (0, 0, 0, 0), None)
    return camera, pygame.surfarray.array3d(Painter(occupancy.level).paint(Scene(occupancy, **scene), camera, 1))


def test_a_door_is_drawn_and_cuts_a_cone_until_it_is_opened():
    guard = {"at": (11, 0.4), "facing": 180, "fov": 1, "range": 4, "radius": 0}
    occupancy, _, run = solved(missions.key_and_door() | {"enemies": [guard]})
    for time, is_shut in ((0, True), (run.actions["end"][-1], False)):
        moment = moment_of(occupancy, time, run)
        corners, _ = cone_outlines(occupancy, moment.mission.fixtures, np.array([0]), moment.poses, np.array([3]))
        assert corners[:, 0].min() == pytest.approx(9.3 if is_shut else 7, abs=0.01)
        camera, picture = painted(occupancy, time=time, playthrough=run)
        assert (tuple(picture[tuple(camera.project(9.15, 3.8).astype(int))]) == COLOURS.door[:3]) == is_shut


def test_a_player_in_a_passage_is_nowhere_and_leaves_no_trail():
    occupancy, _, run = solved(missions.heist())
    start, end = run.actions[["start", "end"]][-1].tolist()
    edges = [time for points in walks_in(run) for time in points["time"][[0, -1]]]
    assert edges == pytest.approx([0, start, end, run.duration])
    moment = moment_of(occupancy, (start + end) / 2, run)
    assert (moment.is_in_passage, moment.progress) == (True, pytest.approx(0.5))
    bare = painted(occupancy, crowd=run.alone(), time=run.duration + 1)[1]
    for time, is_drawn in ((start / 2, True), (moment.time, False)):
        assert (painted(occupancy, crowd=run.alone(), time=time)[1] != bare).any() == is_drawn


def test_a_lane_is_blank_while_its_camera_is_looped():
    occupancy, _, run = solved(missions.looped_camera())
    lanes, looped = lanes_of(occupancy, run), run.actions["end"][0]
    assert lanes.changes[:3] == pytest.approx([0, looped, looped + 4])
    assert lanes.there[0, :3].tolist() == [True, False, True]
    assert not moment_of(occupancy, looped + 1, run).watching.any()


def test_the_checklist_is_ticked_as_the_replay_goes():
    scene = missions.key_and_door()
    scene["items"] += [{"name": "coin", "at": (14, 0.5)}, {"name": "clip", "at": (13, 0.5), "ammo": 2}]
    occupancy, _, run = solved(scene | {"goal": {"at": (15, 2), "needs": [["coin", "card"]]}})
    sections = checklist_of(occupancy)
    assert {heading: [entry.words for entry in entries] for heading, entries in sections.items()} == {
        "To finish": ["card", "hatch", "coin or card", "the goal"],
        "May help": ["coin", "clip"],
    }
    times = 0, run.actions["end"][run.actions["subject"] == 0][0], run.duration
    ticks = [[share_done(entry, Scene(occupancy, time, run)) for entry in sections["To finish"]] for time in times]
    assert ticks == [[0, 0, 0, 0], [1, 0, 1, 0], [1, 1, 1, 1]]


def test_every_sample_and_node_of_a_mission_has_its_words():
    assert set(NODE_NAMES) == set(Kind)
    lines, fates = set(), set()
    for seed in range(12):
        occupancy = scenes.occupancy(missions.random_mission(seed))
        trace = trace_search(occupancy, Settings(samples=300), 0)
        lines |= {sample_line(TreeView(trace, step), occupancy.level) for step in range(len(trace.log) + 1)}
        lines |= {node_lines(trace, node, occupancy.level)[0] for node in range(len(trace.nodes))}
        fates |= {*trace.log["fate"].tolist()}
    assert {Fate.ADDED, Fate.BLOCKED} <= fates
    assert "An action: take item 0" in lines
    assert not [line for line in lines if "killed 0" in line]


def test_progress_counts_what_a_branch_has_used():
    _, trace, _ = solved(missions.key_and_door())
    progress = progress_in(trace)[trace.branch(trace.solution)]
    assert (progress[0], progress[-1], (np.diff(progress) >= 0).all()) == (0, 2, True)

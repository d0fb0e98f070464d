"""Stepping through a search."""

import numpy as np
import pytest

from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.state import Kind
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.draw.overlays.tree import SETTLING, node_places, settled_nodes
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.modes.playthrough import PlaythroughMode
from tests import scenes
from tests.sandbox.driver import count_of


@pytest.fixture
def large_tree(open_window):
    """A search that never ends in the goal, and so meets every fate."""
    scene = scenes.outpost()
    scene["walls"].append(scenes.rect(14, 0, 0.2, 8))
    driver = open_window(scene, settings=Settings(searches=1, samples=4000)).settle()
    driver.press("Space", "0", "T")
    return driver


def test_the_tree_ends_in_the_very_playthrough_that_the_batch_found(driver):
    found = {run.search: run for run in driver.state.live.results.analysis.batch.playthroughs}
    for _ in range(3):
        search = driver.state.mode.run.search
        driver.press("T", "L", "Enter")
        assert isinstance(driver.state.mode, PlaythroughMode)
        assert np.array_equal(driver.state.mode.run.points, found[search].points)
        driver.press(*"↓↓↓")


@pytest.mark.parametrize("key", ["T", "Y"])
def test_stepping_back_and_then_forward_restores_the_picture(large_tree, key):
    driver = large_tree
    driver.press(key)
    # In a small tree, and across the step at which more of a large one is drawn once and kept.
    for step in (30, int(np.searchsorted(driver.state.mode.view.trace.sizes, 5 * SETTLING))):
        driver.seek(step)
        before, view = driver.picture(), driver.picture("view")
        driver.press(*"←←←")
        assert not np.array_equal(driver.picture("view"), view)
        driver.press(*"→→→")
        assert np.array_equal(driver.picture(), before)
    assert settled_nodes(driver.state.mode.view) == 5 * SETTLING


@pytest.mark.parametrize(
    ("key", "kinds"), [("J", [Kind.COMBAT]), ("D", [Kind.DEAD, Kind.DETECTED]), ("H", [Kind.PACK])]
)
def test_a_jump_lands_on_the_next_such_sample(large_tree, key, kinds):
    mode = large_tree.state.mode
    nodes, sizes = mode.view.trace.nodes, mode.view.trace.sizes
    due = [step for step in range(1, len(sizes)) if np.isin(nodes["kind"][sizes[step - 1] : sizes[step]], kinds).any()]
    for step in due[:3]:
        large_tree.press(key)
        assert mode.position == step
    assert len(due) >= 3


def test_a_fight_has_the_colours_of_the_papers_figure(large_tree):
    trace = large_tree.state.mode.view.trace
    colours = COLOURS.sample, COLOURS.nearest, COLOURS.combat, COLOURS.post_combat
    assert not any(count_of(large_tree.picture("view"), colour) for colour in colours)
    large_tree.seek(np.flatnonzero(trace.log["fate"] == Fate.WON)[0] + 1)
    assert all(count_of(large_tree.picture("view"), colour) for colour in colours)
    view = large_tree.state.mode.view
    combat = next(node for node in view.new_nodes if trace.nodes["kind"][node] == Kind.COMBAT)
    assert large_tree.state.mode.scene().time == pytest.approx(node_places(view)[combat, 2])


@pytest.mark.parametrize(
    ("fate", "words"),
    [
        (Fate.ADDED, "Added"),
        (Fate.TOO_FAR, "Too far for the time"),
        (Fate.BLOCKED, "Blocked by a wall"),
        (Fate.WON, "health left"),
        (Fate.DIED, "died"),
        (Fate.DETECTED, "Seen by camera"),
    ],
)
def test_a_line_says_what_became_of_each_sample(large_tree, fate, words):
    mode = large_tree.state.mode
    large_tree.seek(np.flatnonzero(mode.view.trace.log["fate"] == fate)[0] + 1)
    assert words in mode.caption()


@pytest.mark.parametrize("key", ["T", "Y"])
def test_clicking_a_node_lights_its_branch_and_replays_it(large_tree, key):
    driver = large_tree
    driver.press(key, "J")
    mode, unlit = driver.state.mode, count_of(driver.picture("view"), COLOURS.trail)
    place = node_places(mode.view)[-1]
    assert driver.hover(driver.pixel_of(*place))[1].startswith(f"Time {place[2]:.1f} s, health")
    driver.click_at(driver.pixel_of(*place))
    assert count_of(driver.picture("view"), COLOURS.trail) > unlit
    driver.click("replay")
    assert driver.state.mode.run.points[["x", "y", "time"]][-1].tolist() == pytest.approx(place)


def test_dragging_turns_space_time_and_the_full_picture_returns(large_tree):
    driver = large_tree
    driver.press("Y", "End")
    (x, y), yaw, before = driver.rect("view").center, driver.state.controls.view.camera.tilt.yaw, driver.picture("view")
    assert driver.pixel_of(1, 1, 10)[1] < driver.pixel_of(1, 1, 0)[1]
    driver.drag((x, y), (x + 100, y))
    assert driver.state.controls.view.camera.tilt.yaw != yaw
    driver.drag((x + 100, y), (x, y))
    assert np.mean(driver.picture("view") != before) < 0.001  # the angle is the same but for rounding


def test_a_style_that_tidies_ends_on_the_tidied_branch(open_window):
    driver = open_window(scenes.outpost(), settings=Settings(searches=1, samples=3000, style="ghost")).settle()
    found = driver.state.live.results.analysis.batch.playthroughs[0]
    driver.press("Space", "0", "T", "L")
    mode = driver.state.mode
    assert f"cut, reaches the goal at {found.duration:.1f} s" in mode.caption()
    assert count_of(driver.picture("view"), COLOURS.sample) == 0
    assert np.array_equal(mode.scene().playthrough.points, found.points)

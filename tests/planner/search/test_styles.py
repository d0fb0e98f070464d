"""How the two styles move."""

import numpy as np

from tests import scenes


def moves(style, horizon=90):
    """The metres and seconds of each stretch of the playthroughs of an empty level, and their durations."""
    scene = scenes.outpost() | {"enemies": [], "grid": {"horizon": horizon}}
    runs = scenes.run(scene, style, searches=300).batch.playthroughs
    metres = np.concatenate([np.hypot(np.diff(run.points["x"]), np.diff(run.points["y"])) for run in runs])
    return metres, np.concatenate([np.diff(run.points["time"]) for run in runs]), runs.last_points["time"]


def test_the_explorer_moves_at_full_speed_and_waits():
    metres, seconds, _ = moves("explorer")
    walking = metres > 0
    assert (seconds[walking] - metres[walking] / 3.5).max() <= 0.1 + 1e-9  # each walk ends on the next tick
    assert 0.1 < (~walking).mean() < 0.9


def test_the_paper_creeps_instead_of_waiting():
    metres, seconds, _ = moves("paper")
    assert (metres == 0).mean() < 0.01
    assert metres.sum() / seconds.sum() < 3.5 / 2


def test_only_the_papers_times_follow_the_horizon():
    def growth(style):
        return np.median(moves(style, 400)[2]) / np.median(moves(style, 200)[2])

    assert 0.9 < growth("explorer") < 1.1
    assert growth("paper") > 1.5


def test_some_explorers_are_brisk_and_some_patient():
    brisk, patient = np.quantile(moves("explorer")[2], [0.1, 0.9])
    assert patient > 1.5 * brisk

"""The survivor that a person plays."""

import math

import pytest

from stealthlab.engine.horde.entities import Command, EventKind, Pose
from tests import audit
from tests.games import UNARMED, Fight


def played(seconds, move=(0, 0), aim=0.0, firing=False, command=Command.NONE, **figures):
    """The command is given once, at the start."""
    controls = [(*move, aim, firing, command)] + [(*move, aim, firing, Command.NONE)] * round(30 * seconds)
    return Fight.in_the_open(controls=controls, **figures)


def test_a_person_moves_no_faster_on_a_diagonal_and_the_bots_follow():
    fight = played(9, move=(1, -1), team=3)
    assert fight.speed_of(0, 2) == pytest.approx(5.3, rel=0.02)
    assert fight.play(3).at(0)[0] > 58 and math.dist(fight.at(0), fight.at(2)) < 10


@pytest.mark.parametrize(("aim", "kills"), [(0, 1), (math.pi / 2, 0)])
def test_a_shot_goes_where_it_is_aimed(aim, kills):
    fight = played(2, aim=aim, firing=True, team=1, common={"speed": 0})
    fight.spawn("mob", 46)
    assert len(fight.play(1).seen(EventKind.KILL)) == kills and fight.gear["loaded"][0] < 40


def test_a_shove_staggers_only_what_is_in_front():
    fight = played(1, command=Command.SHOVE, team=1)
    ahead, behind = fight.spawn("mob", 41.5), fight.spawn("mob", 38.5)
    assert fight.play(0.1).bodies["reeling"][[ahead, behind]].tolist() == [1.25, 0]


@pytest.mark.parametrize(("move", "health"), [((0, 0), 84), ((1, 0), 20)])
def test_a_kit_needs_standing_still(move, health):
    fight = played(7, move=move, command=Command.HEAL, team=1)
    fight.bodies["health"][0] = 20
    assert fight.play(6).bodies["health"][0] == health
    assert len(audit.events(fight.simulation.log, "heal", item="kit")) == (health == 84)


def test_a_person_revives_a_teammate():
    fight = played(7, command=Command.REVIVE, team=2, **UNARMED)
    fight.bodies["pose"][1] = Pose.DOWN
    assert [event["helper"] for event in audit.events(fight.play(6).simulation.log, "revived")] == [0]


def test_the_run_stops_when_the_controls_do():
    end = played(1).play(5).simulation.log[-1]
    assert (end["t"], end["outcome"], end["stopped"]) == (1.5, "timeout", True)

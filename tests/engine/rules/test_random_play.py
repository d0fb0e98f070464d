"""Random play with verbs keeps the rules, replays as it was played, and does not depend on the history's size."""

import math

import pytest

from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.targets import FIRST_PACK
from tests.benchmarks import verbs
from tests.scenes import rect, room, sentry
from tests.script import Script, play_at_random


def test_random_play_passes_the_oracle_and_agrees_with_its_replay():
    faults, met = verbs.audit(range(24))
    assert faults == []
    assert all(
        met[kind] for kind in (Event.TAKEDOWN, Event.THROW, Event.GLIMPSE, Event.FIND, Event.DETOUR, Event.FIGHT)
    )


@pytest.mark.parametrize("seed", [1, 3, 5, 7])
def test_a_history_that_runs_out_of_states_gives_the_same_play(seed):
    roomy = verbs.played(seed)
    tight = play_at_random(Script(roomy.scene, roomy.occupancy, capacity=9), seed)
    assert tight.overflows and tight.so_far == roomy.so_far


def test_so_does_one_that_a_single_detour_overflows():
    baffles = [rect(3 + 1.2 * i, i % 2, 0.1, 2) for i in range(70)]
    player, guard = {"stones": 1, "stone_noise": 100}, {"at": (89, 1.5)}
    roomy = Script(
        room((90, 3), (1, 1.5), (89, 0.5), player, walls=baffles, enemies=[guard], grid={"horizon": 20}), None, 999
    )
    tight = Script(roomy.scene, roomy.occupancy, capacity=12)
    for script in (roomy, tight):
        script.throw(2, 1.5), script.wait(5)
    assert len(roomy.so_far["detours"][0]["points"]) > 280
    assert (roomy.overflows, bool(tight.overflows)) == (0, True) and tight.so_far == roomy.so_far


def test_a_state_takes_one_row_though_it_is_sensed_on_its_way_to_a_pack():
    packs = [{"at": (1.3 + 0.3 * i, 3)} for i in range(5)]
    script = Script(room(enemies=[sentry((3, 1), notice=60)], health_packs=packs, player={"health": math.inf}))
    for index, pack in enumerate(packs):
        script.step(pack["at"], 1, FIRST_PACK + index)
    assert len(script.run.pickups) == 5 and script.history.used["rows"][0] <= len(script.states)

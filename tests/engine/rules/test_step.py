"""The one step: what it refuses, and that a long step is the same as many short ones."""

import numpy as np
import pytest

from stealthlab.engine.play.extract import playthrough_to
from stealthlab.engine.rules.encounter import AVOID_FIGHTS, Fate
from stealthlab.engine.rules.game import start_of
from stealthlab.engine.rules.state import Kind, latest, new_history, same_state
from stealthlab.engine.rules.step import advance, begin
from stealthlab.engine.rules.targets import FINISH, FIRST_PACK, NO_ACTION
from tests import scenes
from tests.scenes import rect, room, sentry

YARD = room(
    walls=[rect(3, 0, 0.1, 2)], enemies=[sentry((6, 3), range=1)], health_packs=[{"at": (1, 5)}], grid={"horizon": 9}
)


def begun(scene, capacity=200):
    occupancy = scenes.occupancy(scene)
    history = new_history(occupancy.world, capacity)
    return occupancy.game, history, begin(occupancy.game, history, start_of(occupancy.level, occupancy.world), 0)


@pytest.mark.parametrize(
    ("to", "tick", "action", "options", "fate"),
    [
        ((2, 3), 2, NO_ACTION, 0, Fate.TOO_FAR),
        ((4, 1), 30, NO_ACTION, 0, Fate.BLOCKED),
        ((1, 3), 91, NO_ACTION, 0, Fate.PAST_HORIZON),
        ((6, 3), 89, NO_ACTION, 0, Fate.PAST_HORIZON),
        ((6, 3), 30, NO_ACTION, AVOID_FIGHTS, Fate.REFUSED),
        ((2, 3), 30, FINISH, 0, Fate.OUT_OF_REACH),
        ((1, 4.4), 30, FIRST_PACK, 0, Fate.OUT_OF_REACH),
    ],
)
def test_a_step_that_is_refused_adds_nothing(to, tick, action, options, fate):
    game, history, _ = begun(YARD)
    assert advance(game, history, 0, to, tick, action, options)[0] == fate
    assert history.used.tolist() == [(1, 1, 0, False)]


def test_a_full_history_is_not_written_past_its_end():
    game, history, _ = begun(YARD, 3)  # the least that holds a start in sight
    assert advance(game, history, 0, (2, 3), 9, NO_ACTION, 0)[0] == Fate.NO_ROOM


def test_a_pack_is_taken_once_and_makes_another_state():
    game, history, _ = begun(YARD)
    assert [advance(game, history, 0, (1, 5), 9, action, 0)[0] for action in (NO_ACTION, FIRST_PACK)] == [
        Fate.ADDED
    ] * 2
    assert not same_state(history.states[1], history.states[2])
    assert advance(game, history, 2, (1, 5), 10, FIRST_PACK, 0)[0] == Fate.OUT_OF_REACH


@pytest.mark.parametrize("seed", range(8))
def test_one_long_step_ends_as_a_step_for_each_tick_does(seed):
    scene, draw, compared = scenes.random_level(seed), np.random.default_rng(seed), 0
    game, history, fate = begun(scene)
    origin, ticks = latest(history), 20
    x, y, tick = history.states[origin][["x", "y", "tick"]].tolist()
    for to in draw.uniform(0, scene["size"], (400 * (fate == Fate.ADDED), 2)):
        if compared == 8:
            break
        history.used[0] = 1, 1, 0, False
        whole, _ = advance(game, history, origin, tuple(to), tick + ticks, NO_ACTION, 0)
        if whole in (Fate.TOO_FAR, Fate.BLOCKED, Fate.PAST_HORIZON):
            continue
        long, at, step = playthrough_to(game.world, history, latest(history)), origin, 0
        while step < ticks and history.states[at]["kind"] < Kind.COMBAT:
            step += 1
            piece, _ = advance(
                game, history, at, tuple((x, y) + (to - (x, y)) * step / ticks), tick + step, NO_ACTION, 0
            )
            at = latest(history)
        short, compared = playthrough_to(game.world, history, at), compared + 1
        assert piece == whole and short.points[-1].tolist() == pytest.approx(long.points[-1].tolist())
        assert short.events[["kind", "subject", "start"]].tolist() == long.events[["kind", "subject", "start"]].tolist()
    assert compared or fate != Fate.ADDED

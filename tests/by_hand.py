"""Play by hand with scripted random input, for the oracle or the referee to judge."""

import math
import random
from functools import partial

import numpy as np

from stealthlab.engine.play.attempt import LONGEST_STEP, Attempt
from stealthlab.engine.play.replay import moment_of
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.targets import NO_ACTION
from stealthlab.planner.results.analysis import played_by_hand
from stealthlab.planner.search.trace import trace_search
from stealthlab.planner.settings import Settings
from tests import scenes, stealth_levels


def level_for_hands(seed):
    """A `random_stealth_level`. Every other one is sure to give takedowns and stones, which blundering seldom earns."""
    scene = stealth_levels.random_stealth_level(seed)
    return scene | {"player": ({"takedown": 0.75, "stones": 3} if seed % 2 else {}) | scene["player"]}


def _ape(attempt, run, share):
    """Chase a playthrough for a share of its time, and press a key whenever it begins an action."""
    actions, sneak_speed = run.actions[["start", "kind", "x", "y"]].tolist(), attempt.level.player.top_sneak_speed
    while not attempt.is_over and attempt.time < share * run.duration:
        if actions and attempt.time >= actions[0][0] - LONGEST_STEP / 2:
            _, kind, *aim = actions.pop(0)
            {Event.TAKEDOWN: attempt.take_down, Event.THROW: partial(attempt.throw, aim)}.get(kind, attempt.use)()
            continue
        way = np.subtract(run.at(attempt.time + LONGEST_STEP)[:2], attempt.place)
        speed = math.hypot(*way) / LONGEST_STEP
        attempt.step(*way * (speed > sneak_speed / 2), speed < 1.6 * sneak_speed)


def record_by_hand(occupancy, seed, spells=10):
    """A line of playthroughs.jsonl. An attempt that has not ended after so many spells of input gives up.

    The player first apes a search for a while, to get some way in. In each spell it then runs or sneaks towards
    a guard, a thing or anywhere, and presses keys on the way.
    """
    attempt, draw = Attempt(occupancy.level, occupancy.game, occupancy.regions.floor), random.Random(f"hand {seed}")

    def anywhere():
        return tuple(draw.uniform(-1, side + 1) for side in occupancy.level.size)

    def behind_a_guard():
        """The nearest."""
        moment = moment_of(occupancy, attempt.time, attempt.playthrough())
        backs = [(x - 0.75 * cos, y - 0.75 * sin) for x, y, _, cos, sin, _ in moment.poses[moment.watching].tolist()]
        return min(backs, key=lambda back: math.dist(back, attempt.place), default=anywhere())

    trace = trace_search(occupancy, Settings(samples=1000, style=draw.choice(["assassin", "ghost"]), seed=seed), 0)
    if trace.solution is not None:
        _ape(attempt, trace.playthrough(trace.solution), draw.uniform(0.3, 1.3))
    for _ in range(spells):
        if attempt.is_over:
            break
        aim = draw.choice([behind_a_guard(), draw.choice(occupancy.targets[["x", "y"]].tolist()), anywhere()])
        sneaks, pace = draw.random() < 0.5, draw.choice([0, 1, 1, 1, 1])
        for step in range(draw.choice([2, 25, 70, 160])):
            sneaks ^= draw.random() < 0.03
            attempt.step(*pace * np.subtract(aim, attempt.place), sneaks)
            if step % 4 == 0 and attempt.victim() is not None:
                attempt.take_down()
            if step % 20 == 0 and attempt.in_reach() != NO_ACTION:
                attempt.use()
        if draw.random() < 0.3:
            attempt.throw(anywhere())
    while not attempt.is_over and not attempt.as_start():  # to end on a tick
        attempt.step(0, 0)
    analysis = played_by_hand(occupancy, attempt.playthrough())
    (record,) = scenes.records(analysis) + scenes.records(analysis, "deaths")
    return record | ({"outcome": "gave_up"} if attempt.outcome is None else {})

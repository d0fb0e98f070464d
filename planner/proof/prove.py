"""Can a level be done unseen, who closes the way if not, and how much time is there to spare if so?"""

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.level.model import Level
from planner.grid.occupancy import Occupancy, occupancy_of
from planner.proof.answers import Proof, Reason, Stealth
from planner.proof.course import Course, course_through
from planner.proof.prover import Decision, Prover
from planner.proof.slack import slack_of, widest_course
from planner.search.batch import Stop
from planner.sweep.lattice import frame_of

MOST_REFINED = 12_000_000  # words, over all ticks, of a finer sweep that only adds to the slack


def prove(
    level: Level, *, occupancy: Occupancy | None = None, with_slack: bool = True, stop: Stop | None = None
) -> Proof:
    """`occupancy` is this level's grid, if it is built already. After a stop, the result is not to be relied on."""
    began = time.perf_counter()
    if occupancy is None:
        with ThreadPoolExecutor() as executor:
            occupancy = occupancy_of(level, executor)
    proof = _proof(Prover(occupancy, stop or Stop()), with_slack)
    return replace(proof, seconds=time.perf_counter() - began)


def _proof(prover: Prover, with_slack: bool) -> Proof:
    occupancy, level = prover.occupancy, prover.occupancy.level
    everyone = np.ones(len(level.enemies), bool)
    too_far = (
        math.dist(level.player.start, level.goal.at) - level.goal.radius > level.player.speed * occupancy.world.horizon
    )
    if occupancy.walks.walled_off or too_far:
        front = prover.hopeful_sweep(prover.hopeful_steps[0], ~everyone)[1]
        return Proof(
            occupancy,
            Stealth.IMPOSSIBLE,
            Reason.WALLED_OFF if occupancy.walks.walled_off else Reason.HORIZON,
            front=front,
        )
    decision = prover.decide(everyone)
    if decision.stealth == Stealth.IMPOSSIBLE:
        blockers = _blockers(prover, decision.fineness)
        return Proof(
            occupancy, decision.stealth, Reason.WATCHED if blockers else Reason.HORIZON, blockers, front=decision.front
        )
    courses = prover.searched(everyone) if decision.stealth == Stealth.POSSIBLE else []
    if decision.places is not None:
        courses.append(course_through(occupancy, decision.places, 0))
    if not courses:
        return Proof(occupancy, Stealth.UNDECIDED, front=decision.front)
    fastest = min(courses, key=lambda course: course.duration)
    slack = slack_of(*_widest(prover, decision, courses, everyone)) if with_slack else None
    return Proof(occupancy, Stealth.POSSIBLE, witness=fastest.playthrough(), slack=slack, front=decision.front)


def _widest(prover: Prover, decision: Decision, courses: list[Course], everyone: Array) -> tuple[Course, bool]:
    """The course with the most slack, and whether the sweep had room for all times."""
    occupancy, ticks = prover.occupancy, prover.occupancy.world.poses.shape[1]
    steps = [step for step in prover.wary_steps if step >= decision.fineness]
    sweep = decision.sweep or (prover.wary_sweep(steps[0], everyone) if steps else None)
    best = widest_course(occupancy, sweep, courses)
    # The coarsest lattice loses up to a ninth of the player's speed, and the next a twenty-fifth.
    if (
        steps[:1] == prover.wary_steps[:1]
        and steps[1:]
        and frame_of(occupancy.level, steps[1]).size * ticks <= MOST_REFINED
    ):
        best = widest_course(occupancy, prover.wary_sweep(steps[1], everyone), [best])
    return best, bool(sweep and sweep.ticks == ticks)


def _blockers(prover: Prover, fineness: float) -> tuple[int, ...]:
    enemies = np.arange(len(prover.occupancy.level.enemies))
    blockers = _least_closing(
        [], enemies.tolist(), lambda some: not prover.hopeful_sweep(fineness, np.isin(enemies, some))[0], True
    )
    for enemy in list(blockers):  # a finer lattice may show that the rest do without it
        rest = [other for other in blockers if other != enemy]
        if prover.decide(np.isin(enemies, rest)).stealth == Stealth.IMPOSSIBLE:
            blockers = rest
    return tuple(sorted(blockers))


def _least_closing(kept: list[int], doubtful: list[int], closes: Callable[[list[int]], bool], grew: bool) -> list[int]:
    """A part of `doubtful` that closes the way with `kept`, with none to spare, as in Junker's QuickXplain."""
    if not doubtful or (grew and closes(kept)):
        return []
    if len(doubtful) == 1:
        return doubtful
    first, second = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
    of_second = _least_closing(kept + first, second, closes, True)
    return _least_closing(kept + of_second, first, closes, bool(of_second)) + of_second

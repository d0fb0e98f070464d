"""Can a level be done unseen, who closes the way if not, and how much time is there to spare if so?"""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from engine.level.model import Level
from planner.grid.occupancy import Occupancy, occupancy_of
from planner.proof.answers import Proof, Reason, Stealth
from planner.proof.blockers import blockers_of
from planner.proof.course import course_through
from planner.proof.prover import Prover
from planner.proof.slack import slack_of
from planner.search.batch import Stop


def prove(
    level: Level, *, occupancy: Occupancy | None = None, with_slack: bool = True, stop: Stop | None = None
) -> Proof:
    """`occupancy` is this level's grid, if it is built already. After a stop, the result is not to be relied on."""
    began = time.perf_counter()
    if occupancy is None:
        with ThreadPoolExecutor() as executor:
            occupancy = occupancy_of(level, executor)
    proof = proof_by(Prover(occupancy, stop or Stop()), with_slack)
    return replace(proof, seconds=time.perf_counter() - began)


def proof_by(prover: Prover, with_slack: bool) -> Proof:
    occupancy, level = prover.occupancy, prover.occupancy.level
    everyone = np.ones(len(level.enemies), bool)
    as_the_crow_flies = (math.dist(level.player.start, level.goal.at) - level.goal.radius) / level.player.speed
    if occupancy.walks.walled_off or as_the_crow_flies > occupancy.world.horizon:
        reason = Reason.WALLED_OFF if occupancy.walks.walled_off else Reason.HORIZON
        front = prover.hopeful_sweep(prover.hopeful_steps[0], ~everyone)[1]
        return Proof(occupancy, Stealth.IMPOSSIBLE, reason, front=front)
    decision = prover.decide(everyone)
    if decision.stealth == Stealth.IMPOSSIBLE and decision.front:
        blockers = blockers_of(prover, decision.fineness, decision.front)
        reason = Reason.WATCHED if blockers else Reason.HORIZON
        return Proof(occupancy, Stealth.IMPOSSIBLE, reason, blockers, front=decision.front)
    if decision.stealth != Stealth.POSSIBLE:
        return Proof(occupancy, Stealth.UNDECIDED, front=decision.front)
    courses = list(decision.courses)
    if decision.places is not None:
        courses = [course_through(occupancy, decision.places, 0), *prover.hurried()]
    courses.sort(key=lambda course: course.duration)
    slack = slack_of(prover, courses) if with_slack else None
    return Proof(occupancy, Stealth.POSSIBLE, witness=courses[0].playthrough(), slack=slack, front=decision.front)

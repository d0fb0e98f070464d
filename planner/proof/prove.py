"""Can a level be done unseen, who closes the way if not, and how much time is there to spare if so?"""

import math
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Outcome, Playthrough, Playthroughs
from stealthlab.engine.rules.events import Event
from stealthlab.planner.grid.occupancy import Occupancy, occupancy_of
from stealthlab.planner.proof.answers import Proof, Reason, Stealth
from stealthlab.planner.proof.course import course_of, course_through
from stealthlab.planner.proof.diagnosis import blockers_of, doubt_of
from stealthlab.planner.proof.horizon import with_horizon_needed
from stealthlab.planner.proof.missions.prove import mission_proof
from stealthlab.planner.proof.missions.prover import MissionProver
from stealthlab.planner.proof.prover import Prover
from stealthlab.planner.proof.slack import slack_of
from stealthlab.planner.proof.unwatched import unwatched_course
from stealthlab.planner.proof.verbs.fewest import solution_of
from stealthlab.planner.proof.verbs.prove import ladder_proof
from stealthlab.planner.proof.verbs.prover import VerbProver
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.search.batch import Stop

OnVerdict = Callable[[Proof], object] | None  # told that stealth is possible, before the slack is measured


def prove(
    level: Level,
    *,
    occupancy: Occupancy | None = None,
    known: Iterable[Playthrough] = (),
    with_slack: bool = True,
    stop: Stop | None = None,
    on_verdict: OnVerdict = None,
) -> Proof:
    """`occupancy` is this level's grid, if it is built already, and `known` holds unseen playthroughs on that grid.

    After a stop, the result is not to be relied on.
    """
    began = time.perf_counter()
    if occupancy is None:
        with ThreadPoolExecutor() as executor:
            occupancy = occupancy_of(level, executor)
    proof = proof_by(with_horizon_needed(occupancy, stop or Stop()), with_slack, known, on_verdict)
    return replace(proof, seconds=time.perf_counter() - began)


def proof_by(
    prover: Prover, with_slack: bool, known: Iterable[Playthrough] = (), on_verdict: OnVerdict = None
) -> Proof:
    if isinstance(prover, VerbProver):
        return ladder_proof(prover, with_slack, known, on_verdict)
    if isinstance(prover, MissionProver):
        proof = mission_proof(prover, with_slack, known, on_verdict)
    else:
        proof = _plain_proof(prover, with_slack, known, on_verdict)
    return replace(proof, fewest=(solution_of(prover.occupancy.level, proof.witness),) if proof.witness else ())


def _plain_proof(prover: Prover, with_slack: bool, known: Iterable[Playthrough], on_verdict: OnVerdict) -> Proof:
    occupancy, level = prover.occupancy, prover.occupancy.level
    as_the_crow_flies = (math.dist(level.player.start, level.goal.at) - level.goal.radius) / level.player.speed
    if occupancy.walks.walled_off or as_the_crow_flies > (level.grid.horizon or math.inf):
        reason = Reason.WALLED_OFF if occupancy.walks.walled_off else Reason.HORIZON
        front = prover.outer_flood(prover.outer_steps[0], ~prover.everyone).front
        return Proof(occupancy, Stealth.IMPOSSIBLE, reason, front=front)
    decision = prover.decide(prover.everyone)
    if decision.stealth == Stealth.IMPOSSIBLE and decision.front:
        blockers = blockers_of(prover, decision.fineness, decision.front)
        reason = Reason.WATCHED if blockers else Reason.HORIZON if level.grid.horizon else Reason.WALLED_OFF
        return Proof(occupancy, Stealth.IMPOSSIBLE, reason, blockers, front=decision.front)
    courses = list(decision.courses)
    if decision.places is not None:
        courses = [course_through(occupancy, decision.places, 0), *prover.hurried()]
    if not courses and (course := unwatched_course(occupancy)) and course.duration <= occupancy.world.horizon:
        courses = [course]
    given = [course_of(occupancy, run) for run in known]
    if not (courses or given):
        return Proof(occupancy, Stealth.UNDECIDED, front=decision.front, doubt=doubt_of(occupancy, decision))
    courses.sort(key=lambda course: course.duration)
    fastest = min(courses + given, key=lambda course: course.duration)
    proof = Proof(occupancy, Stealth.POSSIBLE, witness=fastest.playthrough(), front=decision.front)
    if not with_slack:
        return proof
    if on_verdict:
        on_verdict(proof)
    slack, soonest = slack_of(prover, courses or given)  # its own ways first, so as not to depend on the searches
    fastest = min(*courses, soonest, *given, key=lambda course: course.duration)
    return replace(proof, witness=fastest.playthrough(), slack=slack)


def telling_ways(runs: Playthroughs) -> list[Playthrough]:
    """The fastest that finishes clean; and the fastest that does so unseen, for each count of takedowns and stones."""
    rows = np.flatnonzero(runs.unseen & (runs.headers["outcome"] == Outcome.GOAL))
    rows = rows[np.argsort(runs.durations[rows], kind="stable")]
    kinds = np.column_stack([runs.clean, runs.totals(Event.TAKEDOWN), runs.totals(Event.THROW)])[rows]
    return [runs[row] for row in rows[np.unique(kinds, axis=0, return_index=True)[1]]]


def prove_analysed(*analyses: Analysis, **options: Any) -> Proof:
    """`prove`, for analyses of one level on one grid. The witness is no slower than any unseen way of theirs."""
    known = [run for analysis in analyses for run in telling_ways(analysis.batch.playthroughs)]
    return prove(analyses[0].level, occupancy=analyses[0].occupancy, known=known, **options)

"""The whole proof of a mission: whether it is locked, its dead ends, the verdict on stealth, and the slack."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from operator import attrgetter

from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.planner.proof.answers import NO_DEAD_ENDS, DeadEnds, Doubt, Proof, Reason, Stealth
from stealthlab.planner.proof.diagnosis import blockers_of
from stealthlab.planner.proof.missions.dead_ends import dead_ends_of
from stealthlab.planner.proof.missions.finishing import Budget, Finishing, TooManyStatesError
from stealthlab.planner.proof.missions.prover import MissionProver
from stealthlab.planner.proof.missions.slack import mission_slack
from stealthlab.planner.proof.missions.states import States
from stealthlab.planner.proof.prover import UNSEEN_RUSHER, Decision

HURRIED_SEARCHES = 16
_duration_of = attrgetter("duration")


def mission_proof(
    prover: MissionProver, with_slack: bool, known: Iterable[Playthrough], on_verdict: Callable[[Proof], object] | None
) -> Proof:
    occupancy, states = prover.occupancy, States(prover.mission, prover)
    if (locks := proof_of_locks(prover, states)).reason:
        return locks
    decision, given, dead_ends = prover.decide(prover.everyone), list(known), locks.dead_ends
    if decision.stealth == Stealth.IMPOSSIBLE:
        return closed_proof(prover, decision, states, dead_ends)
    if decision.cause and not given:
        doubt = Doubt(decision.cause, closed_until=decision.closed_until)
        return Proof(occupancy, Stealth.UNDECIDED, front=decision.front, doubt=doubt, dead_ends=dead_ends)
    runs = sorted([*decision.runs, *prover.found(UNSEEN_RUSHER.tuned(patience=0), HURRIED_SEARCHES)], key=_duration_of)
    runs, front = runs or given, decision.front  # its own ways first, so as not to depend on the searches
    for fineness in () if front else prover.inner_steps[:1]:
        if way := prover.flooded(fineness, prover.everyone, prover.itinerary_of(runs[0])):
            runs, front = [*runs, way[0]], way[1]
    fastest = min(runs + given, key=_duration_of)
    proof = Proof(occupancy, Stealth.POSSIBLE, witness=fastest, front=front, dead_ends=dead_ends)
    if not with_slack:
        return proof
    if on_verdict:
        on_verdict(proof)
    slack, soonest = mission_slack(prover, runs)
    return replace(proof, witness=min(fastest, soonest, key=_duration_of), slack=slack)


def proof_of_locks(prover: MissionProver, states: States) -> Proof:
    """With no enemy in the way. Unless that shows it impossible, it is undecided, and has only the dead ends."""
    dead_ends = DeadEnds((), False)
    with contextlib.suppress(TooManyStatesError):
        if (names := _out_of_reach(prover, states, unseen=False)) is not None:
            return _with_nobody_there(prover, _shut(prover), names, NO_DEAD_ENDS)
        dead_ends = dead_ends_of(states, prover.stop)
        if states.from_enemies and (names := _out_of_reach(prover, states, unseen=True)) is not None:
            return _with_nobody_there(prover, Reason.NEEDS_SIGHTING, names, dead_ends)
    return Proof(prover.occupancy, Stealth.UNDECIDED, dead_ends=dead_ends)


def closed_proof(prover: MissionProver, decision: Decision, states: States, dead_ends: DeadEnds) -> Proof:
    """For a decision that it is impossible."""
    assert decision.front
    occupancy, blockers = prover.occupancy, blockers_of(prover, decision.fineness, decision.front)
    without = Reason.NEEDS_SIGHTING if states.from_enemies else _shut(prover)
    reason = Reason.WATCHED if blockers else Reason.HORIZON if occupancy.level.grid.horizon else without
    dead_ends = NO_DEAD_ENDS if reason == Reason.LOCKED else dead_ends
    return Proof(occupancy, Stealth.IMPOSSIBLE, reason, blockers, front=decision.front, dead_ends=dead_ends)


def _shut(prover: MissionProver) -> Reason:
    occupancy = prover.occupancy
    return Reason.LOCKED if occupancy.level.is_mission and not occupancy.walks.walled_off else Reason.WALLED_OFF


def _out_of_reach(prover: MissionProver, states: States, unseen: bool) -> tuple[str, ...] | None:
    """None if the mission may be finished."""
    finishing = Finishing(states, Budget(prover.stop), unseen=unseen)
    if not states.start:
        return ()
    return None if finishing.is_possible(states.start) else finishing.out_of_reach(states.start)


def _with_nobody_there(prover: MissionProver, reason: Reason, names: tuple[str, ...], dead_ends: DeadEnds) -> Proof:
    front = prover.outer_flood(prover.outer_steps[0], ~prover.everyone).front
    return Proof(prover.occupancy, Stealth.IMPOSSIBLE, reason, front=front, out_of_reach=names, dead_ends=dead_ends)

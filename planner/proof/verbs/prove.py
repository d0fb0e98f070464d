"""The whole proof of a level with verbs, on both rungs of its ladder."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from operator import attrgetter

from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.planner.proof.answers import Doubt, Proof, Reason, Stealth
from stealthlab.planner.proof.diagnosis import blockers_of
from stealthlab.planner.proof.missions.disturbances import CLEAN
from stealthlab.planner.proof.missions.prove import HURRIED_SEARCHES, closed_proof, proof_of_locks
from stealthlab.planner.proof.missions.slack import roomiest_way
from stealthlab.planner.proof.missions.states import States
from stealthlab.planner.proof.prover import SAMPLES, UNSEEN_RUSHER, Decision
from stealthlab.planner.proof.verbs.fewest import fewest_of, solution_of
from stealthlab.planner.proof.verbs.prover import VerbProver
from stealthlab.planner.proof.verbs.scripts import Replayer, script_of
from stealthlab.planner.proof.verbs.slack import verb_slack

_duration_of = attrgetter("duration")


def ladder_proof(
    prover: VerbProver, with_slack: bool, known: Iterable[Playthrough], on_verdict: Callable[[Proof], object] | None
) -> Proof:
    occupancy, states, given = prover.occupancy, States(prover.mission, prover), list(known)
    if (locks := proof_of_locks(prover, states)).reason:
        return locks
    if prover.rules_out(UNSEEN_RUSHER.wants):
        return closed_proof(prover, prover.decide(prover.everyone), states, locks.dead_ends)
    clean, clean_runs = _clean_rung(prover.by(CLEAN), given)
    decision = Decision(Stealth.POSSIBLE, None) if clean.witness else prover.decide(prover.everyone)
    if decision.stealth == Stealth.IMPOSSIBLE:
        return closed_proof(prover, decision, states, locks.dead_ends)
    if decision.cause and not given:
        doubt = _doubt_of(prover, decision, clean.blockers)
        return replace(locks, front=decision.front, doubt=doubt, clean_rung=clean)
    runs = [*decision.runs, *_hurried(prover)]
    fewest, needed = (
        ((solution_of(occupancy.level, clean.witness),), ()) if clean.witness else fewest_of(prover, runs + given)
    )
    solved = [solution.run for solution in fewest]
    fastest = min(runs + solved + given, key=_duration_of)
    proof = replace(locks, stealth=Stealth.POSSIBLE, witness=fastest, front=clean.front, clean_rung=clean)
    proof = replace(proof, fewest=fewest, needed=needed)
    if not with_slack:
        return proof
    if on_verdict:
        on_verdict(proof)
    if clean_runs:
        roomy = roomiest_way(prover.by(CLEAN), clean_runs)
        clean = replace(clean, slack=verb_slack(occupancy, [roomy, *clean_runs], True, prover.stop)[0])
    safest = [clean.slack.route] if clean.slack else []
    slack, soonest = verb_slack(occupancy, safest + solved + runs, False, prover.stop)
    return replace(proof, witness=min(fastest, soonest, key=_duration_of), slack=slack, clean_rung=clean)


def _hurried(prover: VerbProver) -> list[Playthrough]:
    """The quickest ways of some searches."""
    style = UNSEEN_RUSHER.tuned(patience=0)._replace(wants=prover.ghost().wants)
    return prover.found(style, HURRIED_SEARCHES, samples=SAMPLES)


def _clean_rung(prover: VerbProver, given: list[Playthrough]) -> tuple[Proof, list[Playthrough]]:
    """And the clean ways that it found. One that is given is played again, since a record may leave out glimpses."""
    occupancy, decision = prover.occupancy, prover.decide(prover.everyone)
    if decision.stealth == Stealth.IMPOSSIBLE and decision.front:
        blockers = blockers_of(prover, decision.fineness, decision.front)
        reason = Reason.WATCHED if blockers else Reason.NEEDS_TRACE
        return Proof(occupancy, Stealth.IMPOSSIBLE, reason, blockers, front=decision.front), []
    replayer = Replayer(occupancy, is_clean=True)
    others = [run for each in given if (run := replayer.played(script_of(occupancy, each)))]
    if decision.cause and not others:
        return Proof(occupancy, Stealth.UNDECIDED, front=decision.front, doubt=_doubt_of(prover, decision, ())), []
    runs, front = sorted([*decision.runs, *_hurried(prover)], key=_duration_of) or others, decision.front
    for fineness in () if front else prover.inner_steps[:1]:
        if way := prover.flooded(fineness, prover.everyone, prover.itinerary_of(runs[0])):
            runs, front = [*runs, way[0]], way[1]
    return Proof(occupancy, Stealth.POSSIBLE, witness=min(runs + others, key=_duration_of), front=front), runs


def _doubt_of(prover: VerbProver, decision: Decision, blockers: tuple[int, ...]) -> Doubt:
    """It lies with those who close the way to a clean player, and above all with any who may be moved."""
    assert decision.cause
    enemies = tuple(enemy for enemy in blockers if enemy in decision.disturbed) or blockers
    at = prover.occupancy.level.enemies[enemies[0]].at if enemies else None
    return Doubt(decision.cause, at, enemies, decision.closed_until)

"""Looking for anything that contradicts a proof."""

import numpy as np

from stealthlab.planner.proof.answers import Reason, Stealth
from stealthlab.planner.proof.horizon import prover_of
from stealthlab.planner.proof.prove import prove
from stealthlab.planner.proof.prover import Prover
from stealthlab.planner.run import analyze
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.settings import Settings
from stealthlab.planner.styles import STYLES
from tests import oracle, scenes
from tests.brute_force import BruteForce

FINEST_TRIED = 3  # inner lattices, the last of which has nine points to a stride
LONG, HORIZON = 900, 300.0  # s, for a plain level and for a mission. A whole horizon would compile every kernel again.


def record_of(run):
    """Of an unseen playthrough of a plain level, which names nothing of its level."""
    return next(run.alone().as_records(scenes.level_file(scenes.room()).level))


def run_late(run, seconds):
    """The record of a playthrough that sets out later, or earlier if it has the time."""
    record = record_of(run)
    (_, *start), *rest = record["points"]
    points = [[time + seconds, *state] for time, *state in rest]
    if points and points[0][1:] != start and seconds > 0:
        points.insert(0, [seconds, *start])
    return record | {"points": [[0, *start], *(point for point in points if point[0] > 1e-6)]}


def contradictions(scene, searches=8):
    """The proof of a level, and all that is wrong with it."""
    level = scenes.level_file(scene).level
    proof, found = prove(level), []
    if proof.stealth == Stealth.POSSIBLE:
        judge, tick = oracle.Oracle(scene, proof.occupancy.world.horizon), level.grid.tick
        slack = proof.slack.seconds
        shifts = np.linspace(0, 2 * slack, 2) if proof.slack.unwatched else np.linspace(-slack, slack, 3)
        shifts = [*shifts, *(min(shifts[0] + eighths * tick / 8, shifts[-1]) for eighths in (3, 12))]
        for record in (record_of(proof.witness), *(run_late(proof.slack.route, shift) for shift in shifts)):
            found += judge.faults(record)
    if proof.stealth == Stealth.POSSIBLE and not level.grid.horizon:
        ghosts = analyze(level, Settings(1, 1, style="ghost", attempts=0), workers=1, earlier=proof.occupancy)
        found += ["the searches' horizon is too short"] * (ghosts.occupancy.world.horizon < proof.witness.duration)
    if proof.stealth == Stealth.IMPOSSIBLE:
        # What is impossible for all time is so within any time limit.
        timed = scene | {"grid": {"horizon": LONG} | scene.get("grid", {})}
        ghosts = scenes.run(timed, "explorer" if not level.grid.horizon else "ghost", searches, 2000, workers=1)
        found += ["a search gets through unseen"] * bool(ghosts.batch.playthroughs.fastest_unseen())
        prover, blocking = Prover(ghosts.occupancy, Stop()), np.isin(range(len(level.enemies)), proof.blockers)
        for fineness in prover.inner_steps[:FINEST_TRIED]:
            if prover.inner_flood(fineness, blocking).route() is not None:
                found.append(f"with only the blockers, a lattice of {fineness:.1f} to a stride gets through")
    return proof, found


def mission_contradictions(scene, searches=8):
    """The proof of a small mission, and all that is wrong with it."""
    level = scenes.level_file(scene).level
    proof = prove(level)
    # The brute force rounds places and times, so a close call may fall either way.
    found = _disagreements(proof, BruteForce(scene))
    if found and any(not _disagreements(proof, BruteForce(scene, pace)) for pace in (1.25, 0.8)):
        found = []
    if proof.witness:
        judge = oracle.Oracle(scene, proof.occupancy.world.horizon)
        for run in (proof.witness, proof.slack.route):
            found += judge.faults(next(run.alone().as_records(level)))
        prover = prover_of(proof.occupancy, Stop())
        bound = prover.outer_flood(prover.outer_steps[0], prover.everyone)
        found += ["the outer flood rules the witness out"] * (bound.closed_until > proof.witness.duration + 1e-6)
    if proof.stealth == Stealth.IMPOSSIBLE:
        settings = Settings(searches, 2000, style="explorer", attempts=searches, skill=1.0)
        tried = analyze(level, settings, workers=1, earlier=proof.occupancy, horizon=HORIZON, with_curve=False)
        ghosts = Prover(tried.occupancy, Stop()).found(STYLES["ghost"], searches, samples=2000)
        unseen = [*ghosts, *tried.batch.playthroughs.fastest_unseen(), *tried.attempts.playthroughs.fastest_unseen()]
        found += ["a search or an attempt gets through unseen"] * bool(unseen)
        found += ["a search finishes it"] * (proof.reason == Reason.LOCKED and len(tried.batch.playthroughs) > 0)
    return proof, found


def _disagreements(proof, truth):
    is_locked, (ends, is_sure) = proof.reason in (Reason.LOCKED, Reason.WALLED_OFF), proof.dead_ends
    if is_locked != truth.is_locked and (is_locked or is_sure):
        return [f"the brute force finds it {'locked' if truth.is_locked else 'not locked'}"]
    traps = {(end.steps[-1].do.value, end.steps[-1].what): len(end.steps) for end in ends[::-1]}
    # With timers, the step of no return is a matter of timing, so only whether there is any is compared.
    if truth.is_timed:
        agrees = bool(traps) == bool(truth.traps) or not (traps or is_sure)
    else:
        agrees = traps == truth.traps if is_sure else traps.items() <= truth.traps.items()
    return [] if agrees else [f"the dead ends are {traps}, and the brute force finds {truth.traps}"]

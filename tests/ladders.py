"""Looking for anything that contradicts the proof of a level with verbs, and for any play that breaks the rules."""

from stealthlab.engine.play.playthrough import Outcome, Playthroughs
from stealthlab.planner.players.attempts import Players
from stealthlab.planner.proof.answers import Deed, Reason, Stealth
from stealthlab.planner.proof.horizon import prover_of
from stealthlab.planner.proof.missions.disturbances import ANY_MEANS, CLEAN, Means
from stealthlab.planner.proof.prove import prove
from stealthlab.planner.proof.verbs.fewest import counts_of
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.search.job import run_job
from stealthlab.planner.search.problem import problem_of
from stealthlab.planner.search.sampling import seeds_of
from stealthlab.planner.styles import STYLES
from tests import oracle, scenes
from tests.by_hand import record_by_hand

SEED = 1  # of the searches, since the proof's own are of seed 0


def searched(occupancy, count, samples):
    """In every style. They are not run by `analyze`, which would believe the proof and spare itself some."""
    for name, style in STYLES.items():
        batch = run_job(problem_of(occupancy, style), 0, seeds_of(SEED, count), samples, Stop().flag)
        yield from ((name, run) for run in (*batch.playthroughs, *list(batch.deaths)[:1]))


def attempted(occupancy, count):
    for skill in (0.3, 1.0):
        yield from ((f"an attempt at skill {skill}", run) for run in Players(occupancy).play(count, skill).playthroughs)


def by_hand(occupancy, seed):
    yield "play by hand", Playthroughs.from_records([record_by_hand(occupancy, seed)], occupancy.level)[0]


def witnesses(proof):
    for name, rung in (("unseen", proof), ("clean", proof.clean_rung)):
        if rung and rung.witness:
            yield f"the fastest {name} way", rung.witness
            yield f"the safest {name} way", rung.slack.route
    yield from (("the way with the fewest", solution.run) for solution in proof.fewest)


def ladder_contradictions(scene, seed=0, count=2, samples=2000, judge=None):
    """The proof, every playthrough that was tried against it with its source, and all that is wrong.

    `seed` is for the play by hand. `judge` is given the horizon, and gives what finds a record's faults. By default,
    that is the oracle.
    """
    level = scenes.level_file(scene).level
    proof = prove(level)
    occupancy, truth = proof.occupancy, oracle.Oracle(scene, proof.occupancy.world.horizon)
    faults_of, found = judge(occupancy.world.horizon) if judge else truth.faults, []
    own = [*witnesses(proof)]
    runs = [*own, *searched(occupancy, count, samples), *attempted(occupancy, count), *by_hand(occupancy, seed)]
    for index, (name, run) in enumerate(runs):
        record = next(run.alone().as_records(level))
        found += [f"{name}: {fault}" for fault in faults_of(record)]
        if index < len(own) and not (run.outcome == Outcome.GOAL and truth.is_unseen(record)):
            found.append(f"{name} does not finish unseen")
        if index < len(own) and "clean" in name and not truth.is_clean(record):
            found.append(f"{name} is not clean")
    finished = [(name, run) for name, run in runs if run.outcome == Outcome.GOAL]
    found += [f"{name} finishes it" for name, _ in finished if proof.reason in (Reason.LOCKED, Reason.WALLED_OFF)]
    return proof, runs, found + _beyond_the_bounds(proof, [(name, run) for name, run in finished if run.is_unseen])


def _beyond_the_bounds(proof, unseen):
    """No way may be one that the proof rules out, or come sooner than an outer flood for its own means."""
    prover, found, soonest = prover_of(proof.occupancy, Stop()), [], {}
    for name, run in unseen:
        takedowns, stones = counts_of(run)
        means = CLEAN if run.is_clean else Means(takedowns=takedowns > 0, stones=stones > 0)
        soonest[means] = min(soonest.get(means, (run.duration, name)), (run.duration, name))
        is_ruled_out = [
            proof.stealth == Stealth.IMPOSSIBLE,
            proof.clean == Stealth.IMPOSSIBLE and run.is_clean,
            Deed.TAKE_DOWN in proof.needed and not takedowns,
            Deed.THROW in proof.needed and not stones,
        ]
        found += [f"{name} gets through in a way that is ruled out"] * any(is_ruled_out)
    for means, (seconds, name) in soonest.items() if proof.occupancy.world.has_verbs else ():
        for each in {means, ANY_MEANS}:
            if prover.by(each).outer_flood(prover.outer_steps[1], prover.everyone).closed_until > seconds + 1e-6:
                found.append(f"{name} is sooner than the outer flood for {each}")
    return found

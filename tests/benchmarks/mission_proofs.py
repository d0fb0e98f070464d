"""Looks for a wrong proof on seeded random missions: python -m tests.benchmarks.mission_proofs [MISSIONS]

With STEALTHLAB_REFERENCE set, the outside referee judges every witness and safest route.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests import missions
from tests.benchmarks.levels import REFERENCE
from tests.proofs import mission_contradictions

SEARCHES = 10
MOST_UNDECIDED = 0.05


def audit(seed):
    proof, wrong = mission_contradictions(scene := missions.guarded_mission(seed), SEARCHES)
    if proof.witness and REFERENCE:
        sys.path.append(str(REFERENCE))
        sys.dont_write_bytecode = True
        import referee

        rules = referee.Level(scene, {"horizon": proof.occupancy.world.horizon})
        for run in (proof.witness, proof.slack.route):
            wrong += referee.faults(rules, next(run.alone().as_records(proof.occupancy.level)))
    verdict = " ".join(filter(None, (proof.stealth, proof.reason, proof.doubt and proof.doubt.cause)))
    remarks = ["with a dead end"] * bool(proof.dead_ends.found) + ["not sure of them"] * (
        not proof.dead_ends.exhaustive
    )
    return verdict, remarks, wrong


def main():
    count, tally = int(sys.argv[1]) if sys.argv[1:] else 300, Counter(contradicted=0)
    with ProcessPoolExecutor() as pool:
        for seed, (verdict, remarks, wrong) in enumerate(pool.map(audit, range(count))):
            tally.update([verdict, *remarks, *["contradicted"] * bool(wrong)])
            if wrong or verdict.startswith("undecided"):
                print(f"mission {seed}: {verdict}", *wrong, sep="; ", flush=True)
    for name, times in sorted(tally.items()):
        print(f"{name:28} {times:4} {times / count:6.1%}")
    undecided = sum(times for name, times in tally.items() if name.startswith("undecided"))
    return bool(tally["contradicted"] or undecided > MOST_UNDECIDED * count)


if __name__ == "__main__":
    sys.exit(main())

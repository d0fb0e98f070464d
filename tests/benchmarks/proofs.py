"""Looks for a wrong verdict on seeded random levels: python -m tests.benchmarks.proofs [LEVELS]

With STEALTHLAB_REFERENCE set, the outside referee judges every witness too.
"""

import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests import scenes
from tests.proofs import contradictions, record_of

SEARCHES = 50
KINDS = {
    "awkward": scenes.random_level,
    "awkward, with no horizon": scenes.endless_level,
    "detours and unrelated periods": scenes.patient_level,
}


def audit(kind, seed):
    scene = KINDS[kind](seed)
    proof, wrong = contradictions(scene, SEARCHES)
    if proof.witness and (reference := os.environ.get("STEALTHLAB_REFERENCE")):
        sys.path.append(reference)
        sys.dont_write_bytecode = True
        import referee

        wrong += referee.faults(
            referee.Level(scene, {"horizon": proof.occupancy.world.horizon}), record_of(proof.witness)
        )
    return " ".join(filter(None, (proof.stealth, proof.reason, proof.doubt and proof.doubt.cause))), wrong


def main():
    levels, wrongs = int(sys.argv[1]) if sys.argv[1:] else 150, 0
    with ProcessPoolExecutor() as pool:
        for kind in KINDS:
            print(kind)
            verdicts = Counter()
            for seed, (verdict, wrong) in enumerate(pool.map(partial(audit, kind), range(levels))):
                verdicts[verdict] += 1
                wrongs += bool(wrong)
                if wrong or verdict.startswith("undecided"):
                    print(f"  level {seed}: {verdict}", *wrong, sep="; ", flush=True)
            for verdict, count in verdicts.most_common():
                print(f"  {verdict:24} {count:4} {count / levels:6.1%}")
    print(f"{'contradicted':26} {wrongs:4}")
    return bool(wrongs)


if __name__ == "__main__":
    sys.exit(main())

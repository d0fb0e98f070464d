"""Looks for a wrong verdict on seeded random levels: python -m tests.benchmarks.proofs [LEVELS]

With STEALTHLAB_REFERENCE set, the outside referee judges every witness too.
"""

import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests import scenes
from tests.proofs import contradictions, record_of

SEARCHES = 50


def audit(seed):
    scene = scenes.random_level(seed)
    proof, wrong = contradictions(scene, SEARCHES)
    if proof.witness and (reference := os.environ.get("STEALTHLAB_REFERENCE")):
        sys.path.append(reference)
        sys.dont_write_bytecode = True
        import referee

        wrong += referee.faults(referee.Level(scene), record_of(proof.witness))
    return " ".join(filter(None, (proof.stealth, proof.reason))), wrong


def main():
    levels, verdicts, wrongs = int(sys.argv[1]) if sys.argv[1:] else 500, Counter(), 0
    with ProcessPoolExecutor() as pool:
        for seed, (verdict, wrong) in enumerate(pool.map(audit, range(levels))):
            verdicts[verdict] += 1
            wrongs += bool(wrong)
            if wrong or verdict == "undecided":
                print(f"level {seed}: {verdict}", *wrong, sep="; ", flush=True)
    for verdict, count in verdicts.most_common():
        print(f"{verdict:24} {count:4} {count / levels:6.1%}")
    print(f"{'contradicted':24} {wrongs:4}")
    return bool(wrongs)


if __name__ == "__main__":
    sys.exit(main())

"""Audits seeded random levels that mix every verb: python -m tests.benchmarks.ladders [LEVELS [FIRST]]

Each is proven, and then played in every way. No play may break the rules or contradict the proof. With
STEALTHLAB_REFERENCE set, the outside referee judges the rules, and otherwise the oracle does.
"""

import sys
import tomllib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests import scenes
from tests.benchmarks.levels import REFERENCE
from tests.ladders import ladder_contradictions
from tests.stealth_levels import random_stealth_level

EACH, SAMPLES = 3, 3000  # plays of each kind, and the samples of a search
MOST_UNDECIDED = 0.15


def _referee(scene, horizon):
    sys.path.append(str(REFERENCE))
    sys.dont_write_bytecode = True
    import referee

    return partial(referee.faults, referee.Level(tomllib.loads(scenes.toml_of(scene)), {"horizon": horizon}))


def audit(seed):
    """What to count of a level, how many playthroughs were judged, and all that is wrong."""
    scene = random_stealth_level(seed)
    proof, runs, wrong = ladder_contradictions(scene, seed, EACH, SAMPLES, REFERENCE and partial(_referee, scene))
    counted = [" ".join(filter(None, ("stealth", proof.stealth, proof.reason))), f"clean {proof.clean}"]
    counted += ["either undecided"] * ("undecided" in (proof.stealth, proof.clean)) + ["wrong"] * bool(wrong)
    return counted, len(runs), wrong


def main(count=300, first=0):
    tally, judged, seeds = Counter(wrong=0), 0, range(first, first + count)
    with ProcessPoolExecutor() as pool:
        for seed, (counted, runs, wrong) in zip(seeds, pool.map(audit, seeds), strict=True):
            tally.update(counted)
            judged += runs
            if wrong or "either undecided" in counted:
                print(f"level {seed}: {', '.join(counted[:2])}", *wrong, sep="; ", flush=True)
    for name, times in sorted(tally.items()):
        print(f"{name:36} {times:4} {times / count:6.1%}")
    print(f"{judged:,} playthroughs were judged.")
    return bool(tally["wrong"] or tally["either undecided"] > MOST_UNDECIDED * count)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

"""Holds a change that should alter no result to what came before it: python -m tests.benchmarks.unchanged FILE

If FILE does not exist, it records the seeded playthroughs of the bundled levels in every style, and their proofs.
Otherwise it names those that differ from the record. The last digits depend on the processor, so none is committed.
"""

import hashlib
import json
import sys
from pathlib import Path

from stealthlab.assets import bundled_levels
from stealthlab.engine.importers.maps import load_level_or_map
from stealthlab.planner.proof.prove import prove
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from stealthlab.planner.styles import STYLES
from tests import scenes

SEARCHES, SAMPLES, RANDOM_LEVELS = 40, 3000, 30


def digest(content):
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def results():
    levels = {name: load_level_or_map(path).level for name, path in bundled_levels().items()}
    made_up = {"outpost": scenes.outpost()} | {f"random {n}": scenes.random_level(n) for n in range(RANDOM_LEVELS)}
    for name, level in (levels | {name: scenes.level_file(scene).level for name, scene in made_up.items()}).items():
        for style in STYLES:
            analysis = analyze(level, Settings(SEARCHES, SAMPLES, style=style))
            for which in ("playthroughs", "deaths"):
                yield f"{name}, {style}: {which}", digest(scenes.records(analysis, which))
            yield from (
                (f"{name}, {style}: {key}", digest(value))
                for key, value in summarize(analysis).items()
                if key != "seconds"
            )
        proof = summarize_proof(prove(level))
        yield from ((f"{name}, proof: {key}", digest(value)) for key, value in proof.items() if key != "seconds")


def main(path):
    now = dict(results())
    if not path.exists():
        path.write_text(json.dumps(now, indent=0))
    recorded = json.loads(path.read_text())
    differing = [name for name, before in recorded.items() if now.get(name) != before]
    print(*differing, f"{len(differing):,} of {len(recorded):,} differ", sep="\n")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

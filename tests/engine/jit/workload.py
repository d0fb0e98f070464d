"""Small pieces of work that reach many kernels: python -m tests.engine.jit.workload prints their results as JSON.

They run compiled, in plain Python and with bounds checks. To cover a new kernel, add a line to `WORK`.
"""

import json
from functools import partial

from stealthlab.planner.proof.prove import prove
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.styles import STYLES
from tests import scenes

YARD = scenes.room(
    (8, 4),
    (1, 2),
    (7, 2),
    grid={"horizon": 10, "cell": 0.5, "tick": 0.25},
    walls=[scenes.rect(3, 1.5, 0.5, 1)],
    zones=[scenes.rect(2, 3, 1, 1, kind="cover")],
    enemies=[{"at": (5, 0.5), "patrol": [{"to": (5, 3.5)}], "range": 2.5, "attack": 20}],
    health_packs=[{"at": (6, 3.5)}],
)
GUARDED = scenes.room((6, 2), (0.5, 1), (5.5, 1), grid={"cell": 0.5}, enemies=[scenes.sentry((3, 1), range=1.5)])


def analysis(scene, style):
    done = scenes.run(scene, style, searches=2, samples=150)
    return [summarize(done) | {"seconds": 0}, scenes.records(done), scenes.records(done, "deaths")]


def proof(scene):
    return summarize_proof(prove(scenes.level_file(scene).level)) | {"seconds": 0}


WORK = {
    **{f"analysis, {style}": partial(analysis, YARD, style) for style in STYLES},
    "proof, possible": partial(proof, YARD),
    "proof, impossible": partial(proof, GUARDED),
}


def results():
    return json.dumps({name: work() for name, work in WORK.items()})


if __name__ == "__main__":
    print(results())

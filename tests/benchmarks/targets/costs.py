"""The proof against release 0.2.0, and levels that were made to be costly against an ordinary one."""

import json
import os
import tempfile

from tests.benchmarks.levels import MissingError, path_of, reference_file
from tests.benchmarks.targets.measuring import Row, run_python

# The first proof loads the kernels, which takes as long on any level.
PROVE = """
import json, sys, time
from {package}engine.level.file import load_level
from {package}planner.proof.prove import prove
prove(load_level(sys.argv[1]).level)
level, began = load_level(sys.argv[2]).level, time.process_time()
proof = prove(level)
print(json.dumps([proof.seconds, time.process_time() - began, proof.slack.seconds]))
"""
# A refusal is an answer too.
COMMAND = """
import sys, time
from stealthlab.sandbox.cli.app import main
status = main()
print("\\n", status or 0, time.process_time())
"""
COSTLY = {
    "prove": ("cost-snipers", "cost-seed467"),
    "analyze": ("cost-pixels720-8guards", "crash-hatch"),
}


def slack():
    """`prove` with the slack, against the checkout of release 0.2.0 that STEALTHLAB_BEFORE names."""
    if not (checkout := os.environ.get("STEALTHLAB_BEFORE")):
        raise MissingError("STEALTHLAB_BEFORE does not name a checkout of release 0.2.0")
    for name in ("museum", "large-rooms"):
        paths, environment = (path_of("alcove"), path_of(name)), os.environ | {"PYTHONPATH": checkout}
        before = run_python("-c", PROVE.format(package=""), *paths, environment=environment, folder=checkout)
        now = run_python("-c", PROVE.format(package="stealthlab."), *paths)
        clock, cpu, slacks = zip(json.loads(before.printed), json.loads(now.printed), strict=True)
        for label, (then, seconds) in (("by the clock", clock), ("in CPU time", cpu)):
            yield Row(f"{name}: times faster {label}", then / seconds, least=5, note=f"{seconds:.2f} s; {then:.2f} s")
        yield Row(f"{name}: peak memory", now.megabytes, "MB", most=500, note=f"before, {before.megabytes:.0f} MB")
        yield Row(f"{name}: slack", slacks[1], "s", least=slacks[0])


def costly_levels():
    """Whole commands in CPU time, each against the same on `museum`. `analyze` writes its folder."""
    for command, names in COSTLY.items():
        paths = [reference_file(f"faults/levels/{name}.toml") for name in names]
        _, usual, _ = _run(command, path_of("museum"))
        for name, path in zip(names, paths, strict=True):
            status, seconds, megabytes = _run(command, path)
            note = f"{seconds:.1f} s against {usual:.1f} s{'; refused' * bool(status)}"
            yield Row(f"{command} {name}", seconds / usual, most=10, note=note)
            yield Row(f"{command} {name}: peak memory", megabytes, "MB", most=1000)


def _run(command, path):
    with tempfile.TemporaryDirectory() as folder:
        process = run_python("-c", COMMAND, command, path, *(("--out", folder) if command == "analyze" else ()))
    *_, status, seconds = process.printed.split()
    return int(status), float(seconds), process.megabytes

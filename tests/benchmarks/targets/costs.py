"""Proofs, searches and the first run against release 0.2.0, and costly levels against an ordinary one."""

import json
import os
import tempfile

from stealthlab.engine.jit.cache import CACHE_VARIABLE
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
SEARCH = """
import sys, time
from {package}engine.level.file import load_level
from {package}planner.run import analyze
from {package}planner.settings import Settings
level, times = load_level(sys.argv[1]).level, []
for _ in range(3):
    began = time.process_time()
    analyze(level, Settings({settings}), workers=1)
    times.append(time.process_time() - began)
print(min(times))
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


def _run_before(*arguments, **variables):
    if not (checkout := os.environ.get("STEALTHLAB_BEFORE")):
        raise MissingError("STEALTHLAB_BEFORE does not name a checkout of release 0.2.0")
    return run_python(*arguments, environment=os.environ | {"PYTHONPATH": checkout} | variables, folder=checkout)


def first_run():
    """The first `analyze museum` on a machine, which compiles the kernels, against release 0.2.0's."""
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as new:
        before = _run_before("-m", "sandbox", "analyze", "museum", **{CACHE_VARIABLE: old})
        now = run_python("-m", "stealthlab", "analyze", "museum", environment=os.environ | {CACHE_VARIABLE: new})
    note = f"{now.seconds:.1f} s against {before.seconds:.1f} s; {now.megabytes:.0f} MB at the peak"
    yield Row("museum, with an empty cache", now.seconds / before.seconds, most=0.5, note=note)


def plain_searches():
    """The grid and 1,500 searches of levels without mechanics, against release 0.2.0's, in CPU time."""
    for name in ("museum", "boss-near-pack"):
        before = _run_before("-c", SEARCH.format(package="", settings=""), path_of(name))
        now = run_python("-c", SEARCH.format(package="stealthlab.", settings="attempts=0"), path_of(name))
        then, seconds = float(before.printed), float(now.printed)
        yield Row(f"{name}: speed", then / seconds, least=0.9, note=f"{seconds:.3f} s against {then:.3f} s")


def slack():
    """`prove` with the slack, against the checkout of release 0.2.0 that STEALTHLAB_BEFORE names."""
    for name in ("museum", "large-rooms"):
        paths = path_of("alcove"), path_of(name)
        before = _run_before("-c", PROVE.format(package=""), *paths)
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

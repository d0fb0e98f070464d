"""Plays random levels with verbs at random, and holds each playthrough to the oracle, and to its own replay.

python -m tests.benchmarks.verbs LEVELS
"""

import sys
from collections import Counter

import numpy as np

from stealthlab.engine.play.meters import meters_of
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.engine.play.replay import moment_of
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import Kind, is_watching
from stealthlab.engine.rules.suspicion import meter_of
from tests.script import Script, play_at_random
from tests.stealth_levels import awkward_stealth_level, random_stealth_level

MOST_MOMENTS = 6
BEFORE_THE_LOOK = (Kind.COMBAT, Kind.DEAD, Kind.SHUT_IN, Kind.DETECTED)  # or in the middle of it


def played(seed):
    return play_at_random(Script((awkward_stealth_level if seed % 2 else random_stealth_level)(seed)), seed)


def faults(script):
    yield from script.faults(record := script.so_far)
    reopened = Playthroughs.from_records([record], script.level)
    if next(reopened.as_records(script.level)) != record:
        yield "its record changes when it is read back"
    if script.level.has_verbs:
        yield from _replay_faults(script)


def _replay_faults(script):
    run, world, enemies = script.run, script.world, range(len(script.level.enemies))
    meters = meters_of(script.occupancy, run)
    last_on_tick = {state["tick"]: state for state in script.states if state["tick"].is_integer()}
    states = [state for state in last_on_tick.values() if state["kind"] not in BEFORE_THE_LOOK]
    for state in states:
        tick, row = int(state["tick"]), script.row(state)
        watching = [enemy for enemy in enemies if is_watching(row, enemy)]
        if not np.allclose(
            [meter_of(world, row, one, tick) for one in watching], meters.values[tick, watching], atol=1e-6
        ):
            yield f"the replay has other meters at tick {tick}"
        if state["running"] != meters.running[tick]:
            yield f"the replay has another gait at tick {tick}"
    for state in states[:: len(states) // MOST_MOMENTS + 1]:
        poses = moment_of(script.occupancy, state["tick"] * world.tick, run).poses
        if not np.allclose(poses[["x", "y"]].tolist(), [script.pose(enemy, state)[:2] for enemy in enemies], atol=1e-6):
            yield f"the replay has other places at tick {state['tick']:g}"


def audit(seeds):
    """The faults, and how many events there were of each kind."""
    found, met = [], Counter()
    for seed in seeds:
        script = played(seed)
        found += [f"level {seed}: {fault}" for fault in faults(script)]
        met.update(map(Event, script.run.events["kind"]))
    return found, met


if __name__ == "__main__":
    found, met = audit(range(int(sys.argv[1])))
    print(*found, f"{len(found)} faults in", *(f"{count} {kind.name}" for kind, count in met.items()), sep="\n")

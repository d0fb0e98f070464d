"""Our `ghost` against OMPL, on one thread and in processor time.

The grid of walls and sight is built once, by our code, and charged to neither side. The walking distances and the
table of samples serve only us, so they are charged to us, over the default number of searches.
"""

import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from stealthlab.engine.level.file import load_level
from stealthlab.planner.grid.occupancy import occupancy_of
from stealthlab.planner.grid.walks import walks_of
from stealthlab.planner.search.batch import Stop, run_batch
from stealthlab.planner.search.problem import problem_of
from stealthlab.planner.search.sampling import seeds_of
from stealthlab.planner.settings import Settings
from stealthlab.planner.styles import STYLES
from tests.benchmarks.levels import path_of, reference_file
from tests.benchmarks.peer.problem import export
from tests.benchmarks.peer.program import PREFIX_VARIABLE, Peer, refereed
from tests.benchmarks.peer.tune import LEVELS, PLAIN, SETTINGS
from tests.benchmarks.targets.measuring import Row, best_of, seconds_of

TARGETS = {"RRT": 10, "ST-RRT*": 10}  # the other opponents are for scale
# OMPL's own range, which 0 asks for, and goal bias, over the whole horizon.
UNTUNED = {"planner": "rrt", "range": 0, "goal_bias": 0.05, "time_bound": "inf", "time_weight": 1, "nearest": "linear"}
UNTUNED |= {key: value for key, (value,) in PLAIN.items()}
GHOST = STYLES["ghost"]
ROUNDS = 3
PEER_SECONDS = 0.8  # the most for a round; it stops sooner if it has done as many searches as we do
REFEREED = 100  # paths of each opponent on each level


class Ours(NamedTuple):
    seconds: float  # for each path
    success: float  # per cent
    shared: float  # s for each search of the grid that both sides use


def time_per_path():
    """How many times faster than OMPL we find an unseen path, failures included. Neither side shortcuts it."""
    referee, opponents = reference_file("referee.py"), json.loads(SETTINGS.read_text())
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as executor:
        peer = Peer(Path(folder))
        yield f"OMPL {peer.version}"
        if "st-rrt" not in peer.planners:
            yield f"ST-RRT* needs OMPL 1.6 or later; {PREFIX_VARIABLE} names the prefix of another build"
        for name in LEVELS:
            able = {who: each[name] for who, each in opponents.items() if each[name]["planner"] in peer.planners}
            yield from _contest(name, peer, able | {"untuned RRT": UNTUNED}, referee, executor)


def _contest(name, peer, opponents, referee, executor):
    level_file, scratch = load_level(path_of(name)), peer.program.parent
    export(occupancy := occupancy_of(level_file.level, executor), problem := scratch / "problem")
    _our_round(occupancy, GHOST, executor, 0)  # loads the kernels
    tidy, raw, theirs = [], [], {who: [] for who in opponents}
    for seed in range(1, ROUNDS + 1):
        tidy.append(_our_round(occupancy, GHOST, executor, seed))
        raw.append(_our_round(occupancy, GHOST.tuned(halvings=0), executor, seed))
        for who, settings in opponents.items():
            theirs[who].append(peer.run(problem, settings, seconds=PEER_SECONDS, seed=seed))

    grid, walks = best_of(
        ROUNDS,
        partial(_cpu_seconds, occupancy_of, occupancy.level, executor),
        partial(_cpu_seconds, walks_of, occupancy.level, occupancy.regions, occupancy.floor),
    )
    ours, shortcut = _pooled(raw, grid, walks), _pooled(tidy, grid, walks)
    note = f"{1e6 * shortcut.seconds:.1f} µs if it is then shortcut; the grid took {1000 * grid:.1f} ms"
    yield Row(f"{name}: our time for a path", 1e6 * ours.seconds, "µs", note=note)
    for who, trials in theirs.items():
        found = [path for trial in trials for path in trial.paths]
        passed, said = refereed(referee, level_file, found[:REFEREED], scratch)
        if not passed:
            raise RuntimeError(f"{who} on {name}: {said}")
        yield from _rows(f"{name}: {who}", TARGETS.get(who), trials, ours)
        yield f"    {' '.join(f'{key}={value}' for key, value in opponents[who].items())}; {said}"


def _cpu_seconds(function, *arguments):
    return seconds_of(partial(function, *arguments), time.process_time)


def _our_round(occupancy, style, executor, seed):
    """The seconds, and how many paths."""
    began = time.process_time()
    batches = list(
        run_batch(
            problem_of(occupancy, style), seeds_of(seed, Settings.searches), Settings.samples, executor, 1, Stop()
        )
    )
    return time.process_time() - began, sum(len(batch.playthroughs) for batch in batches)


def _pooled(rounds, grid, walks):
    seconds, paths = (sum(column) / len(rounds) for column in zip(*rounds, strict=True))
    return Ours((seconds + walks) / paths, 100 * paths / Settings.searches, (grid - walks) / Settings.searches)


def _rows(label, target, trials, ours):
    paths = sum(len(trial.paths) for trial in trials)
    seconds = sum(trial.seconds for trial in trials) / paths
    success = 100 * paths / sum(trial.searches for trial in trials)
    with_grid = (seconds + ours.shared) / (ours.seconds + ours.shared)
    note = f"{1e6 * seconds:,.0f} µs, {success:.1f}% succeed; {with_grid:.2f} × with the grid charged to both"
    yield Row(label, seconds / ours.seconds, note=note, **({"least": target} if target else {}))
    if target:
        yield Row(f"{label}, our success against its", ours.success, "%", least=success)

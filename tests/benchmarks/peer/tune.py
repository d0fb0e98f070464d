"""Searches for the peer's best settings, and rewrites settings.json: python -m tests.benchmarks.peer.tune

The best so far, and random settings, are tried briefly; then the best are varied, a setting or two at a time; then
the leaders run off against each other for longer, on fresh seeds, so that luck does not choose the winner.
"""

import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from stealthlab.engine.level.file import load_level
from stealthlab.planner.grid.occupancy import occupancy_of
from tests.benchmarks.levels import path_of
from tests.benchmarks.peer.problem import export
from tests.benchmarks.peer.program import FOLDER, Peer

SETTINGS = FOLDER / "settings.json"
LEVELS = "alcove", "cameras", "cargo-dock"
SHARED = {
    "range": (1, 2, 3, 4, 5, 6.5, 8, 12, 20, 1000),  # m, by the metric
    "time_bound": (8, 10, 13, 16, 20, 25, 32, 40, 50, 70, 100, 200),  # s
    "time_weight": (0.03, 0.1, 0.2, 0.35, 0.5, 1, 2),
    "dash": (0, 1),
    "restart": (100, 200, 400, 800, 1500, 3000, 6000, 25_000),  # samples
    "growth": (1, 1.2, 1.5),
}
RRT = {
    "planner": ("rrt",),
    **SHARED,
    "goal_bias": (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.85),
    "informed": (0, 1),
}
PLAIN = {"dash": (0,), "informed": (0,), "restart": (25_000,), "growth": (1,)}  # none of the aids that we wrote for it
CHOICES = {
    "RRT": RRT | {"nearest": ("linear", "sqrt", "gnat")},
    "RRT with our index": RRT | {"nearest": ("vector",)},
    "plain RRT": RRT | {"nearest": ("linear", "sqrt", "gnat")} | PLAIN,
    "ST-RRT*": {
        "planner": ("st-rrt",),
        **SHARED,
        "nearest": ("linear", "sqrt"),
        "rewire": ("off", "radius", "nearest"),
        "directed": (0, 1),
        "batch": (0, 64, 512),  # samples before it widens the bound; 0 for never
        "nodes_per_goal": (1, 2, 4, 16, 64),
    },
}
RANDOM, GENERATIONS, CHILDREN, PARENTS = 40, 6, 16, 4
BRIEF, BRIEF_PATHS = (
    (0.04, 0.2),
    60,
)  # s for each of those, at least and at most; and the paths that the best should find
RUN_OFFS = (12, 0.3), (4, 1.0)  # how many, and for how many seconds each


def best_settings(peer, problem, choices, earlier):
    chance, trials = Random(), {}

    def try_out(settings, seconds):
        trial = peer.run(problem, settings, seconds=seconds, searches=10**6, seed=chance.randrange(1, 2**31))
        spent, paths = trials.get(key := tuple(settings.items()), (0, 0))
        trials[key] = spent + trial.seconds, paths + len(trial.paths)

    def leaders(count):
        """By a cautious estimate, so that a few lucky paths do not lead."""
        ranked = sorted(trials, key=lambda key: (trials[key][1] ** 0.5 - trials[key][1]) / trials[key][0])
        return [dict(key) for key in ranked[:count]]

    def brief():
        quickest = min((spent / paths for spent, paths in trials.values() if paths), default=0)
        return min(max(BRIEF_PATHS * quickest, BRIEF[0]), BRIEF[1])

    for settings in [*earlier, *({key: chance.choice(choices[key]) for key in choices} for _ in range(RANDOM))]:
        try_out(settings, brief())
    varied = [key for key in choices if len(choices[key]) > 1]
    for _ in range(GENERATIONS):
        for parent in leaders(PARENTS) * (CHILDREN // PARENTS):
            try_out(
                parent | {key: _near(parent[key], choices[key], chance) for key in chance.choices(varied, k=2)}, brief()
            )
    for count, seconds in RUN_OFFS:
        finalists = leaders(count)
        trials.clear()
        for settings in finalists:
            try_out(settings, seconds)
    spent, paths = trials[tuple(leaders(1)[0].items())]
    return leaders(1)[0], spent / max(paths, 1)


def _near(value, choices, chance):
    at = choices.index(value)
    return chance.choice(choices[max(at - 2, 0) : at] + choices[at + 1 : at + 3])


def _as_choices(known, choices):
    """The best so far of the same planner, for any opponent and level, as near as these choices allow."""
    return [
        {key: settings[key] if settings[key] in values else values[0] for key, values in choices.items()}
        for levels in known.values()
        for settings in levels.values()
        if settings["planner"] in choices["planner"]
    ]


def main(names):
    known = json.loads(SETTINGS.read_text()) if SETTINGS.exists() else {}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as executor:
        peer, problem = Peer(Path(folder)), Path(folder) / "problem"
        for level in LEVELS:
            export(occupancy_of(load_level(path_of(level)).level, executor), problem)
            for name in names or CHOICES:
                if CHOICES[name]["planner"][0] in peer.planners:
                    earlier = _as_choices(known, CHOICES[name])
                    known.setdefault(name, {})[level], seconds = best_settings(peer, problem, CHOICES[name], earlier)
                    print(f"{name} on {level}: {1000 * seconds:.3f} ms a path with {known[name][level]}", flush=True)
                    SETTINGS.write_text(json.dumps(known, indent=2) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])

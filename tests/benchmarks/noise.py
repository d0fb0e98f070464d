"""How often a level seems to differ from itself under another seed: python -m tests.benchmarks.noise"""

from itertools import combinations

from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.difference import RISK, difference
from stealthlab.planner.studies.measures import measure
from stealthlab.sandbox.sources import open_source

LEVELS = ("simple-weak-enemy", "boss-near-pack", "museum")
SEEDS = 26
RISKS = (RISK, 0.1)  # the second is high enough to be met

if __name__ == "__main__":
    for name in LEVELS:
        level = open_source(name).level_file.level
        pairs = list(
            combinations((measure(analyze(level, Settings(seed=seed, attempts=0))) for seed in range(SEEDS)), 2)
        )
        for risk in RISKS:
            alarms = sum(not difference(*pair, risk=risk).within_noise for pair in pairs)
            print(f"{name}: at a risk of {risk:g}, {alarms} false alarms in {len(pairs)} pairs of seeds")

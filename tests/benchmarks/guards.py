"""`guards` against one `analyze` with its verdict, in CPU time: python -m tests.benchmarks.guards [ATTEMPTS]

It is on large-rooms, where the default number of attempts takes a quarter of an hour.
"""

import sys
import time

from stealthlab.planner.proof.prove import prove_analysed
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.guards import rank_guards
from tests.benchmarks.targets.measuring import Row, level_named, seconds_of


def main(attempts=Settings.attempts):
    level, settings = level_named("large-rooms"), Settings(attempts=int(attempts))
    analyze(level_named("boss-near-pack"), Settings(1, attempts=1))  # loads the kernels
    one = seconds_of(lambda: prove_analysed(analyze(level, settings), with_slack=False), time.process_time)
    study = seconds_of(lambda: rank_guards(level, settings), time.process_time)
    print(Row(f"guards, with {attempts} attempts", study / one, most=25, note=f"{study:.0f} s against {one:.1f} s"))


if __name__ == "__main__":
    main(*sys.argv[1:])

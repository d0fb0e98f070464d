"""Every speed target beside its figure, as ratios within one run: python -m tests.benchmarks.targets [GROUP...]

Groups that need the reference material or OMPL say so, and are skipped, if this machine lacks them.
"""

import argparse
import os
import platform
import time

import numba

from stealthlab.sandbox.kernel_calls import load_all_kernels
from stealthlab.sandbox.warmup import Kernels, compile_kernels
from tests.benchmarks.levels import REFERENCE, MissingError
from tests.benchmarks.targets import against_peer, answers, costs, growth, throughput

GROUPS = {
    "peer": against_peer.time_per_path,
    "boss": throughput.boss_levels,
    "start": throughput.start_up,
    "tree": growth.large_trees,
    "grid": growth.large_grids,
    "memory": growth.many_searches,
    "prove": answers.proofs,
    "prove-missions": answers.mission_proofs,
    "slack": costs.slack,
    "costly": costs.costly_levels,
    "large": answers.real_size,
    "variety": answers.variety,
    "compile": costs.first_run,
    "plain": costs.plain_searches,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.targets", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}; by default, all")
    names = parser.parse_args().groups or list(GROUPS)
    if unknown := set(names) - set(GROUPS):
        parser.error(f"there is no group {', '.join(sorted(unknown))}; choose from {', '.join(GROUPS)}")
    for kernels in (Kernels.PLAIN, Kernels.MECHANICS):
        compile_kernels(kernels)
        load_all_kernels(kernels == Kernels.MECHANICS)

    began, missed = time.perf_counter(), 0
    machine = f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
    print(f"{machine}; Python {platform.python_version()}, numba {numba.__version__}")
    print(f"Levels: {'reference' if REFERENCE else 'bundled'}")
    for name in names:
        print(f"\n{name}: {GROUPS[name].__doc__.splitlines()[0]}", flush=True)
        try:
            for row in GROUPS[name]():
                print(f"  {row}", flush=True)
                missed += getattr(row, "is_missed", False)
        except MissingError as error:
            print(f"  skipped: {error}")
    print(f"\n{missed} missed, in {time.perf_counter() - began:.0f} s")


main()

"""Building and running our C++ program against OMPL, and putting its paths before the referee."""

import json
import os
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from stealthlab.planner.settings import Settings
from tests.benchmarks.levels import MissingError

PREFIX_VARIABLE = "STEALTHLAB_OMPL"
FOLDER = Path(__file__).parent
FLAGS = "-std=c++17", "-O3", "-march=native", "-DNDEBUG"


@dataclass(frozen=True)
class Trial:
    paths: list[dict]
    searches: int
    samples: int
    seconds: float  # of the processor


class Peer:
    def __init__(self, scratch):
        self.program = scratch / "peer"
        prefix = Path(os.environ.get(PREFIX_VARIABLE) or "/usr")
        command = [os.environ.get("CXX", "c++"), *FLAGS, FOLDER / "peer.cpp", *_options_for(prefix), "-o", self.program]
        try:
            subprocess.run(command, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise MissingError(f"the peer did not compile against {prefix}") from error
        self.version, *self.planners = subprocess.check_output([self.program], text=True).split()

    def run(self, problem, settings, *, seconds, searches=Settings.searches, seed=1):
        """Until the searches are done, or the seconds are up. Each search has as many samples as one of ours."""
        options = settings | {"seconds": seconds, "searches": searches, "samples": Settings.samples, "seed": seed}
        printed = subprocess.check_output([self.program, problem, *(f"{key}={options[key]}" for key in options)])
        *paths, totals = map(json.loads, printed.splitlines())
        return Trial(paths, **totals)


def _options_for(prefix):
    folders = [prefix / "lib" / (sysconfig.get_config_var("MULTIARCH") or ""), prefix / "lib"]
    library = next((path for folder in folders for path in folder.glob("libompl.*")), None)
    headers = next(prefix.glob("include/**/ompl/config.h"), None)
    if not (library and headers):
        raise MissingError(f"there is no OMPL under {prefix}; install libompl-dev, or set {PREFIX_VARIABLE}")
    includes = headers.parents[1], prefix / "include/eigen3", "/usr/include/eigen3"
    options = [*(f"-isystem{folder}" for folder in includes), f"-L{library.parent}", "-lompl"]
    options.append(f"-Wl,-rpath,{library.parent}")
    # A prefix unpacked from a newer system brings the C library that its OMPL needs.
    if loader := next(library.parent.glob("ld-linux*"), None):
        options.append(f"-Wl,--allow-shlib-undefined,--disable-new-dtags,--dynamic-linker,{loader}")
    return options


def refereed(referee, level_file, paths, scratch):
    """Whether all the paths keep the rules, and what the referee said."""
    health = level_file.level.player.health
    lines = (json.dumps(path | {"points": [[*point, health] for point in path["points"]]}) for path in paths)
    (file := scratch / "playthroughs.jsonl").write_text("\n".join(lines))
    done = subprocess.run([sys.executable, "-B", referee, level_file.source, file], capture_output=True, text=True)
    return done.returncode == 0, (done.stdout + done.stderr).strip()

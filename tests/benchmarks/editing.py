"""Times how soon the heat maps follow an edit, in the real event loop: python -m tests.benchmarks.editing

Each round drags a guard of the bundled boss-near-pack with the mouse, and then, with the loop at rest, has `analyze`
do the level as it now is. The timeline plays throughout, so that the window draws all its 60 frames a second.
It runs on SDL's dummy driver, unless SDL_VIDEODRIVER names another.
"""

import os
import platform
import statistics
import sys
import tempfile
import time
from unittest.mock import patch

import pygame

from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.draw.scene import Painter
from stealthlab.sandbox.warmup import Kernels, compile_kernels
from stealthlab.sandbox.window.app import GIL_TURN
from stealthlab.sandbox.window.jobs import heat
from tests.sandbox.driver import Driver, button, motion

LEVEL, GUARD, MOVES = "boss-near-pack", 1, 40
STEPS = ((0.5, 0), (0, 0.5), (-0.5, 0), (0, -0.25), (0, -0.25))  # m, round and round
FIRST_TARGET, RATIO_TARGET = 0.1, 1.2  # s, and times what `analyze` takes


def timed_move(driver, step):
    """Seconds from the pointer's move to the first frame with new heat and to the last, and the frames a second."""
    state, window, old = driver.state, driver.window, driver.state.live.level
    x, y = old.enemies[GUARD].at
    begin, end = driver.pixel_of(x, y), driver.pixel_of(x + step[0], y + step[1])
    driver.send(motion(begin), button(pygame.MOUSEBUTTONDOWN, begin))
    made, shown, frames = [], [], []
    make, paint, take_step = heat._layer, Painter.paint, window.step

    def making(maps, *rest):
        made.append((layer := make(maps, *rest), maps.analysis))
        return layer

    def painting(painter, scene, *rest):
        shown[:] = [analysis for layer, analysis in made if layer is scene.heat[0] and analysis.level != old]
        return paint(painter, scene, *rest)

    def stepping(events, seconds):
        take_step(events, seconds)
        frames.append((time.perf_counter(), len(shown[0].batch.searches) if shown else 0))
        window.running = frames[-1][1] < state.live.settings.searches

    with patch.object(heat, "_layer", making), patch.object(Painter, "paint", painting):
        window.running, window.step, began = True, stepping, time.perf_counter()
        pygame.event.post(motion(end))
        pygame.event.post(button(pygame.MOUSEBUTTONUP, end))
        window.run()
    window.step = take_step
    first, last = next(when for when, searches in frames if searches) - began, frames[-1][0] - began
    return first, last, len(frames) / last


def main():
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    sys.setswitchinterval(GIL_TURN)
    compile_kernels(Kernels.PLAIN)
    driver, rounds = Driver(LEVEL, Settings()).settle(), []
    driver.press("E", "Space")
    for move in range(MOVES):
        first, last, rate = timed_move(driver, STEPS[move % len(STEPS)])
        edit = driver.settle().state.live.results.analysis
        began = time.process_time()
        alone = analyze(edit.level, edit.settings)
        cores = (time.process_time() - began) / (alone.grid_seconds + alone.search_seconds)  # few, on a busy machine
        ours, theirs = (analysis.grid_seconds + analysis.search_seconds for analysis in (edit, alone))
        rounds.append((first, last, rate, ours, theirs, ours / theirs, cores))
    driver.close()

    first, last, rate, ours, theirs, ratio, cores = map(statistics.median, zip(*rounds, strict=True))
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"{LEVEL}, {edit.settings.searches:,} searches, medians of {MOVES} moves, {rate:.0f} frames a second\n")
    print(f"first new heat map drawn    {1000 * first:5.0f} ms   target {1000 * FIRST_TARGET:.0f} ms")
    print(f"final heat map drawn        {1000 * last:5.0f} ms")
    print(f"the edit's grid and search  {1000 * ours:5.0f} ms")
    print(f"analyze's grid and search   {1000 * theirs:5.0f} ms   on {cores:.1f} cores")
    print(f"ratio                       {ratio:5.2f}      target {RATIO_TARGET}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STEALTHLAB_STATE"] = folder  # for the spare copies of the edits
        main()

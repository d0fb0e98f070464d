"""Times whole frames of the real window on the largest bundled levels: python -m tests.benchmarks.frames

A frame is one turn of the event loop: events, the update, drawing and the flip. Frames are paced at 60 a second, as in
the window, so that work in the background gets its usual share. With no display, SDL's dummy driver stands in.
With STEALTHLAB_REFERENCE set, it also times the large reference levels.
"""

import math
import os
import platform
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pygame

from stealthlab.engine.horde.entities import Role
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.window.app import FRAME_RATE, GIL_TURN, has_display
from tests.benchmarks.levels import LARGE_LEVELS, REFERENCE, fenced_level, path_of
from tests.sandbox.driver import Driver, button, key_events, level_path, motion

LEVEL, DIRECTOR_LEVEL, SIZE = "harbour", "downtown", (1280, 800)
SPHERES, NODES = 1500, 25_000
TREE_SAMPLES = 100_000
FRAMES = 300
BUDGET = 16  # ms
IDLE_SECONDS = 3
SWING = 120  # pixels that a drag goes to either side


def measure(name, driver, events=lambda frame: ()):
    driver.settle()
    clock, times = pygame.Clock(), []
    for frame in range(FRAMES):
        began = time.perf_counter()
        driver.send(*events(frame), seconds=1 / FRAME_RATE)
        times.append(1000 * (time.perf_counter() - began))
        clock.tick(FRAME_RATE)
    median, slow = np.percentile(times, (50, 95))
    print(f"{name:44} {median:10.1f} {slow:8.1f} {np.mean(np.less_equal(times, BUDGET)):12.1%}", flush=True)


def measure_dragging(name, driver):
    x, y = middle = driver.rect("view").center
    driver.settle().send(button(pygame.MOUSEBUTTONDOWN, middle))
    measure(name, driver, lambda frame: [motion((x + SWING * math.sin(frame / 20), y + frame % 2))])
    driver.send(button(pygame.MOUSEBUTTONUP, middle), pygame.Event(pygame.WINDOWLEAVE))
    driver.press("F")


def time_playthroughs(driver):
    measure("playthrough, heat map", driver)
    driver.press("C")
    crowd = f"heat map, {len(driver.state.mode.crowd):,} spheres"
    assert len(driver.state.mode.crowd) >= SPHERES, crowd
    measure(crowd, driver)
    measure_dragging(f"{crowd}, panning", driver)
    driver.press("I")
    measure(f"{crowd}, t ± α", driver)
    driver.press("I")


def time_tree(driver):
    driver.state.live.settings = Settings(searches=1, samples=TREE_SAMPLES)
    with tempfile.TemporaryDirectory() as folder:
        driver.drop(level_path(Path(folder), fenced_level(LEVEL)))
    driver.press("0", "T", ".", ".")  # more than a sample a frame, so that no two frames are alike
    mode, tree = driver.state.mode, f"tree of {NODES:,} nodes"
    first = int(np.searchsorted(mode.view.trace.sizes, NODES))
    assert first + FRAMES * mode.speed / FRAME_RATE < mode.length, f"the search grew no {tree}"
    driver.seek(first)
    measure(f"{tree}, running", driver)
    measure(f"{tree}, stepping back", driver, lambda frame: key_events("←"))
    driver.press("Space")
    measure_dragging(f"{tree}, panning", driver)
    driver.press("Y")
    measure(f"{tree}, space-time", driver)
    measure_dragging(f"{tree}, space-time, turning", driver)


def time_mob(driver):
    """From when the largest mob of a run is at its fullest, played live with the camera following."""
    driver.press("A")
    driver.drop(DIRECTOR_LEVEL)
    mode = driver.state.mode
    driver.press("End")
    times = np.arange(0, mode.length, 0.5)
    mobs = [(mode.recording.at(time).bodies["role"] == Role.MOB).sum() for time in times]
    began = times[np.argmax(mobs)]
    for name, keys in (("", ""), (", every overlay", "MWSUZ")):
        driver.state.controls.playing = False
        driver.press("F5", *keys)
        driver.seek(began)
        driver.state.controls.playing = True
        measure(f"Director, mob of {max(mobs)}{name}", driver)


def time_large_level(name):
    driver = Driver(path_of(name), Settings(), SIZE).settle()
    measure(f"{name}, playthrough, heat map", driver)
    measure_dragging(f"{name}, panning", driver)
    driver.press("C")
    crowd = f"{name}, {len(driver.state.mode.crowd):,} spheres"
    measure(crowd, driver)
    measure_dragging(f"{crowd}, panning", driver)
    driver.press("I")
    measure(f"{crowd}, t ± α", driver)
    driver.close()


def idle_share(driver):
    """Of one core, in the real loop."""
    driver.state.controls.playing = False
    driver.settle()
    pygame.time.set_timer(pygame.QUIT, 1000 * IDLE_SECONDS, loops=1)
    began, used = time.perf_counter(), time.process_time()
    driver.window.run()
    return (time.process_time() - used) / (time.perf_counter() - began)


def main():
    if not has_display():
        pygame.display.quit()
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    sys.setswitchinterval(GIL_TURN)
    driver = Driver(LEVEL, Settings(searches=SPHERES), SIZE).settle()
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"{LEVEL} at {SIZE[0]}×{SIZE[1]}, SDL driver {pygame.display.get_driver()}, {FRAMES} frames each\n")
    print(f"{'':44} median, ms  95%, ms  within {BUDGET} ms")
    time_playthroughs(driver)
    time_tree(driver)
    time_mob(driver)
    idle = idle_share(driver)
    driver.close()
    for name in LARGE_LEVELS if REFERENCE else ():
        time_large_level(name)
    print(f"\npaused and untouched: {idle:.1%} of one core")


if __name__ == "__main__":
    main()

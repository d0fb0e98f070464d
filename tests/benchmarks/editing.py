"""Times how the editor follows a drag, in the real event loop: python -m tests.benchmarks.editing

It drags a guard of the bundled boss-near-pack, and times the heat maps. With STEALTHLAB_REFERENCE set, it then drags a
guard and a wall of large-rooms while that is being analysed, and times each step. If STEALTHLAB_BEFORE names a checkout
of release 0.2.0, this file is run there too, so it uses only what both releases have.
It runs on SDL's dummy driver, unless SDL_VIDEODRIVER names another.
"""

import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pygame

from tests.sandbox.driver import FEW, Driver, Window, button, key_events, motion

SETTINGS = type(FEW)()
GUARD, WALL, MOVES, STEPS = 1, 602, 24, 20
SHIFTS = ((0.5, 0), (0, 0.5), (-0.5, 0), (0, -0.25), (0, -0.25))  # m, round and round
FRAME = 1 / 60  # s
TARGETS = {"first new heat map": 3, "a step of a guard": 8, "a step of a wall": 8}  # times faster


def live_of(driver):
    return getattr(driver.state, "live", driver.state)


def timed_move(driver, shift, phase):
    """Seconds from the pointer's move to the first frame with new heat, and to the last.

    The timeline plays, so the move has to wait for a frame. It comes `phase` seconds after the one before.
    """
    window, live = driver.window, live_of(driver)
    heat, old = sys.modules[type(driver.state.mode.heat).__module__], live.level
    x, y = old.enemies[GUARD].at
    begin, end = driver.pixel_of(x, y), driver.pixel_of(x + shift[0], y + shift[1])
    driver.send(motion(begin), button(pygame.MOUSEBUTTONDOWN, begin))
    made, shown, frames, began = [], [], [], []
    make, paint, take_step = heat._layer, type(live.painter).paint, window.step

    def making(maps, *rest):
        made.append((layer := make(maps, *rest), maps.analysis))
        return layer

    def painting(painter, scene, *rest):
        shown[:] = [analysis for layer, analysis in made if layer is scene.heat[0] and analysis.level != old]
        return paint(painter, scene, *rest)

    def stepping(events, seconds):
        take_step(events, seconds)
        frames.append((time.perf_counter(), len(shown[0].batch.searches) if shown else 0))
        window.running = frames[-1][1] < live.settings.searches

    def move():
        began.append(time.perf_counter())
        pygame.event.post(motion(end))
        pygame.event.post(button(pygame.MOUSEBUTTONUP, end))

    with patch.object(heat, "_layer", making), patch.object(type(live.painter), "paint", painting):
        window.running, window.step = True, stepping
        threading.Timer(phase, move).start()
        window.run()
    window.step = take_step
    return next(when for when, searches in frames if searches) - began[0], frames[-1][0] - began[0]


def heat_times(moves):
    # Attempts begin after the last heat map, so a few serve as well, and the window comes to rest sooner.
    settings = replace(SETTINGS, attempts=10) if hasattr(SETTINGS, "attempts") else SETTINGS
    driver, rounds = Driver("boss-near-pack", settings).settle(), []
    driver.press("E", "Space")
    for move in range(moves):
        rounds.append(timed_move(driver, SHIFTS[move % len(SHIFTS)], FRAME * move / moves))
        driver.settle()
    driver.close()
    first, last = map(statistics.median, zip(*rounds, strict=True))
    return {"first new heat map": first, "last heat map": last}


def timed_drag(driver, name, x, y):
    """Each step moves the thing, and draws a frame."""
    driver.send(motion(begin := driver.pixel_of(x, y)), button(pygame.MOUSEBUTTONDOWN, begin))
    clock, steps = pygame.Clock(), []
    for step in range(STEPS):
        clock.tick(1 / FRAME)
        before, began, used = live_of(driver).document.draft, time.perf_counter(), time.thread_time()
        driver.send(motion(pixel := (begin[0] + 6 + step, begin[1] + step % 2)))
        steps.append((time.perf_counter() - began, time.thread_time() - used))
        assert live_of(driver).document.draft != before
    driver.send(button(pygame.MOUSEBUTTONUP, pixel))
    seconds, used = map(statistics.median, zip(*steps, strict=True))
    return {f"a step of {name}": seconds, f"{name}: its thread's CPU": used, f"{name}: the first step": steps[0][0]}


def step_times(path):
    driver = Driver(path, SETTINGS)
    driver.send(*key_events("E"))
    while not driver.state.mode.scene().heat:
        time.sleep(0.1)
        driver.send()
    level = live_of(driver).level
    x, y, width, height = level.walls[WALL].rect
    times = timed_drag(driver, "a guard", *level.enemies[GUARD].at)
    times |= timed_drag(driver, "a wall", x + width / 2, y + height / 2)
    driver.close()
    return times


@patch("tests.sandbox.driver.PATIENCE", None)  # the kernels may have to be compiled
def measure():
    sys.setswitchinterval(sys.modules[Window.__module__].GIL_TURN)
    times = heat_times(MOVES)
    if reference := os.environ.get("STEALTHLAB_REFERENCE"):
        times |= step_times(Path(reference) / "levels" / "large-rooms.toml")
    return times


def measured_in(checkout):
    environment = os.environ | {"PYTHONPATH": checkout}
    command = [sys.executable, "-P", __file__, "--json"]
    return json.loads(subprocess.check_output(command, cwd=checkout, env=environment).splitlines()[-1])


def main():
    before = measured_in(checkout) if (checkout := os.environ.get("STEALTHLAB_BEFORE")) else {}
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name, seconds in measure().items():
        ratio = f"   before {1000 * before[name]:4.0f} ms, {before[name] / seconds:4.1f} times faster" if before else ""
        print(f"{name:28}{1000 * seconds:5.0f} ms{ratio}" + (f"   target {TARGETS[name]}" if name in TARGETS else ""))


if __name__ == "__main__":
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STEALTHLAB_STATE"] = folder  # for the autosaves
        print(json.dumps(measure())) if "--json" in sys.argv else main()

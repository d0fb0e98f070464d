"""A seeded storm of random input raises nothing."""

import math
import os
import random
import threading

import pygame
import pytest

from stealthlab.planner.results.files import save_results
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.window.actions import ACTIONS, actions_of
from stealthlab.sandbox.window.jobs import file_sync, job
from stealthlab.sandbox.window.modes.attempt import AttemptMode
from stealthlab.sandbox.window.modes.edit import EditMode
from stealthlab.sandbox.window.modes.playthrough import PlaythroughMode
from stealthlab.sandbox.window.panels.window_ui import KeptParts, WindowUi
from stealthlab.sandbox.window.questions import QUESTIONS
from stealthlab.sandbox.window.screen import draw_window, layout_of
from tests import scenes
from tests.sandbox.driver import PATIENCE, button, key_events, level_path, motion, wheel

FRAMES, FRAMES_WITH_NO_RESULTS = 260, 40
KEYS = [*sorted({key for action in ACTIONS.values() for key in action.keys}), *"QÉ79"]
MODES = [PlaythroughMode, EditMode, EditMode, AttemptMode, QUESTIONS[0]]  # that a storm keeps coming back to
SIZES = [(1024, 640), (1280, 800), (1025, 1000), (1700, 641), (300, 200)]  # a tiling desktop ignores the least size


def things_to_drop(folder, seed):
    save_results(folder / "saved", scenes.level_file(scenes.outpost()), scenes.run(scenes.outpost(), searches=5), {})
    (folder / "noise.png").write_bytes(random.Random(seed).randbytes(300))
    levels = [
        scenes.outpost(),
        scenes.random_level(seed),
        scenes.room(),
        scenes.room(goal=(1, 3)),
        scenes.room((600, 2), (1, 1), (599, 1)),
        scenes.room(walls=[scenes.rect(5, 0, 1, 6)]),
        scenes.room(player={"health": math.inf}, enemies=[scenes.sentry((2, 3))]),
        scenes.room(enemies=[scenes.sentry((2, 3), alarm=True)]),
        scenes.room(size=(-1, 0)),
    ]
    paths = [level_path(folder, level, f"level{index}") for index, level in enumerate(levels)]
    return [*paths, folder / "saved", folder / "noise.png", folder / "missing\n.toml", folder]


def random_events(draw, driver, paths):
    def somewhere():
        zones = driver.window.ui.zones  # the first is the view, or the charts in its place
        rect = draw.choice([draw.choice(zones).rect, zones[0].rect.inflate(200, 200)])
        return draw.uniform(rect.left, rect.right), draw.uniform(rect.top, rect.bottom)

    pixel, which = somewhere(), draw.choice([1, 1, 1, 2, 3, 4])
    down, up = (button(kind, pixel, which) for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP))
    choices = [
        (20, key_events(draw.choice(KEYS))),
        (20, key_events(draw.choice(draw.choice(list(actions_of(driver.state.mode.family).values())).keys))),
        (3, key_events(draw.choice("WASD"))[:1]),
        (8, [motion(pixel), down, motion(somewhere())]),
        (6, key_events("Esc") * bool(driver.state.dialog or driver.window.typing)),
        (20, [motion(pixel), down, up]),
        (3, [down]),
        (6, [up]),
        (10, [motion(pixel)]),
        (6, [wheel(draw.choice([1, -1, 5, -5, 40, -40]))]),
        (1, [pygame.Event(pygame.DROPFILE, file=str(draw.choice(paths)))]),
        (1, [pygame.Event(draw.choice([pygame.WINDOWLEAVE, pygame.WINDOWFOCUSLOST]))]),
    ]
    return draw.choices([events for _, events in choices], [weight for weight, _ in choices])[0]


def change_a_file(draw, driver, folder):
    """As another program would."""
    if (path := driver.state.live.document.path) and path.is_relative_to(folder):
        text = scenes.toml_of(scenes.random_level(draw.randrange(1000)))
        draw.choice([lambda: path.write_text(text), lambda: path.write_text(text[:40]), path.touch])()


def assert_nothing_kept_is_stale(driver):
    window, pictures = driver.window, []
    layout, scene = layout_of(window.screen.size, window.density), driver.state.mode.scene()
    for kept in (window.kept, KeptParts()):
        ui = WindowUi(pygame.Surface(window.screen.size), layout.point, driver.state, window.pointer, window.ui.edit)
        draw_window(ui, layout, scene, window.timeline, kept)
        ui.fill(layout.view, (0, 0, 0))  # where a notice may run out meanwhile
        pictures.append((pygame.image.tobytes(ui.screen, "RGB"), [(zone.name, zone.rect) for zone in ui.zones]))
    is_same = pictures[0] == pictures[1]
    assert is_same


@pytest.mark.parametrize("seed", range(int(os.environ.get("STEALTHLAB_STORMS", 5))))
def test_a_storm_of_input_raises_nothing(open_window, tmp_path, monkeypatch, seed):
    draw, paths, compiled = random.Random(seed), things_to_drop(tmp_path, seed), threading.Event()
    random.seed(seed)  # for the window's new seeds
    monkeypatch.setattr(job, "compile_kernels", lambda give_up, kernels: compiled.wait(PATIENCE))
    monkeypatch.setattr(file_sync, "LOOK_EVERY", 0)
    driver = open_window(paths[seed % 8], settings=Settings(searches=10, samples=400))
    for frame in range(FRAMES):
        if frame == FRAMES_WITH_NO_RESULTS:
            compiled.set()
        if draw.random() < 0.02:
            driver.resize(draw.choice(SIZES))
        if draw.random() < 0.02:
            change_a_file(draw, driver, tmp_path)
        if frame % 10 == 0 and seed % len(MODES):
            driver.state.switch(
                draw.choice(QUESTIONS) if seed % len(MODES) == len(MODES) - 1 else MODES[seed % len(MODES)]
            )
        events = [event for _ in range(draw.randint(1, 5)) for event in random_events(draw, driver, paths)]
        driver.send(*events, seconds=draw.choice([0, 0.016, 0.1]))
        if compiled.is_set() and draw.random() < 0.15:
            driver.settle()
            assert_nothing_kept_is_stale(driver)
    driver.send(*(button(pygame.MOUSEBUTTONUP, (-1, -1), which) for which in (1, 2, 3)))
    while driver.settle().state.prompt:
        driver.press("Esc")
    driver.drop(level_path(tmp_path, scenes.outpost(), "calm"))
    if driver.state.prompt:
        driver.click("Discard")
    driver.state.switch(PlaythroughMode)
    assert driver.settle().state.live.results.analysis.level.name == "Outpost"

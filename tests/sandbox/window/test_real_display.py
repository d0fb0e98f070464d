"""The real command, on a real X server, worked with real key presses."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from stealthlab.sandbox.draw.theme import COLOURS
from tests import scenes
from tests.sandbox.driver import PATIENCE, count_of, level_path

pytestmark = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")


@pytest.fixture
def environment():
    """With a display of its own, whose number Xvfb picks."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield {**os.environ, "DISPLAY": f":{int(server.stdout.readline())}", "SDL_VIDEODRIVER": "x11"}
        finally:
            server.terminate()


def test_the_command_opens_a_window_that_answers_keys(environment, tmp_path):
    def xdotool(*words):
        return subprocess.run(["xdotool", *words], env=environment, capture_output=True, text=True, timeout=20).stdout

    def shows_a_sample():
        # With no window manager to give the focus, take the window that lies under the pointer.
        xdotool("windowfocus", xdotool("mousemove", "640", "5", "getmouselocation").split(":")[-1].strip())
        xdotool("key", "t", "Right", "F12")
        # In the view, since the panel's key has the colour too.
        views = (np.asarray(Image.open(path))[:, :900] for path in tmp_path.glob("level-*.png"))
        return any(count_of(view, COLOURS.nearest) for view in views)

    script = shutil.which("stealthlab", path=Path(sys.executable).parent)
    command = [*([script] if script else [sys.executable, "-m", "stealthlab"]), level_path(tmp_path, scenes.outpost())]
    with subprocess.Popen(command, env=environment, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as program:
        try:
            deadline = time.monotonic() + PATIENCE
            while not shows_a_sample():
                assert program.poll() is None, program.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.3)
            program.terminate()  # SDL turns this into the event of a closed window
            assert program.wait(PATIENCE) == 0
            assert "Traceback" not in program.stderr.read()
        finally:
            program.kill()

"""Takes the manual's screenshots, and cuts all its pictures to 256 colours: python -m tests.docs.pictures [NAME...]"""

import os
import sys
import tempfile
from pathlib import Path

from PIL import Image

from stealthlab.assets import bundled_levels
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.export.picture import image_of
from tests.sandbox.driver import Driver

PICTURES = Path(__file__).resolve().parents[2] / "docs/pictures"


def paused(level):
    driver = Driver(level, Settings()).settle()
    driver.state.controls.playing = False
    return driver


def window():
    driver = paused("museum")
    fight = driver.state.mode.run.fights[-1]
    driver.seek((fight["start"] + fight["end"]) / 2)
    return driver


def proof():
    driver = paused("museum")
    driver.press("F2")
    driver.state.controls.playing = False
    driver.seek(0.6 * driver.state.mode.length)
    return driver


def editor():
    driver = paused("bank")
    driver.press("E")
    driver.click_at(driver.pixel_of(25.4, 9.2))  # the camera
    driver.press("L")
    return driver


def director():
    driver = paused("downtown")
    driver.press("S", "U")
    for time in (driver.state.mode.length, 70):  # the first has the whole run played, which fills the timeline
        driver.seek(time)
    return driver


def map_roles():
    """The cloister, with names that give no role to its walls or its start."""
    text = bundled_levels()["cloister"].read_text("utf-8")
    Path("cloister.tmx").write_text(text.replace('"Walls"', '"Masonry"').replace('"Start"', '"Monk"'), "utf-8")
    driver = paused("cloister.tmx")
    driver.click_at(driver.pixel_of(0.5, 10))
    return driver


SCREENSHOTS = {"window": window, "proof": proof, "editor": editor, "director": director, "map": map_roles}

if __name__ == "__main__":
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["STEALTHLAB_STATE"] = folder
        for name in sys.argv[1:] or SCREENSHOTS:
            driver = SCREENSHOTS[name]()
            image_of(driver.window.screen).save(PICTURES / f"{name}.png")
            driver.close()
        os.chdir(PICTURES)
    for path in PICTURES.glob("*.png"):
        if (image := Image.open(path)).mode != "P":
            image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=200).save(path, optimize=True)

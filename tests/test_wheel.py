"""The wheel, built from the tracked files and used from a game's folder."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = ("engine", "planner", "sandbox", "assets")


def tracked(*paths):
    return subprocess.check_output(["git", "ls-files", *paths], cwd=ROOT, text=True).splitlines()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for name in tracked(*FOLDERS, "pyproject.toml", "README.md", "LICENSE"):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "."], cwd=copy, check=True)
    with zipfile.ZipFile(next(copy.glob("*.whl"))) as archive:
        yield archive


def test_it_holds_one_package_with_every_source_and_asset(wheel):
    due = {f"stealthlab/{name.removeprefix('sandbox/package/')}" for name in tracked(*FOLDERS)}
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == due


def test_it_works_beside_a_games_own_packages(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    for name in FOLDERS:
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise ImportError('the game is not to be imported')")
    script = "from stealthlab import *; print(load_level('cloister').source)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert Path(printed.strip()).is_relative_to(tmp_path / "site")

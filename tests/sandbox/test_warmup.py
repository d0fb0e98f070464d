"""After the warm-up nothing is left to compile, whatever the level."""

import os
import shutil
import subprocess
import sys

import pytest

from stealthlab.engine.jit.cache import CACHE_FOLDER, CACHE_VARIABLE, SOURCE_ROOT, read_checked
from stealthlab.sandbox import warmup
from stealthlab.sandbox.cli.feedback import compile_if_cold

# In a process of its own, so that what other tests have called does not count.
SURVEY = """
import sys, tempfile
from numba.core.dispatcher import Dispatcher
from stealthlab.planner.results.files import load_results, save_results
from stealthlab.planner.results.heat import Heat, HeatMaps
from stealthlab.planner.search.trace import trace_search
from stealthlab.sandbox.kernel_calls import load_all_kernels
from tests import missions, scenes, stealth_levels

mechanics = sys.argv[1] == "True"
load_all_kernels(mechanics)
modules = [module for name, module in sys.modules.items() if name.startswith("stealthlab.")]
kernels = {value for module in modules for value in vars(module).values() if isinstance(value, Dispatcher)}
loaded = {kernel: len(kernel.signatures) for kernel in kernels}
assert max(loaded.values()) == 1 + mechanics, loaded  # what is watched in a mission is worked out on a plain level

sealed = scenes.room(walls=[scenes.rect(5, 0, 1, 6)])
narrow = scenes.room((0.2, 9), (0.1, 1), (0.1, 8), {"radius": 0}, grid={"cell": 1, "tick": 1, "horizon": 9})
plain = scenes.outpost(), scenes.room(), sealed, narrow, *map(scenes.random_level, range(4))
for scene in (missions.heist(), *map(stealth_levels.random_stealth_level, range(2))) if mechanics else plain:
    for style in scenes.STYLES:
        fresh = scenes.run(scene, style, 3, 300)
        with tempfile.TemporaryDirectory() as folder:
            save_results(folder, scenes.level_file(scene), fresh)
            for analysis in (fresh, load_results(folder)[1]):
                for kind in Heat:
                    HeatMaps(analysis).counts(kind, (1, 2))
                trace = trace_search(analysis.occupancy, analysis.settings, 1)
                trace.playthrough(trace.nodes["parent"].max(initial=0))
print([k.__name__ for k in kernels if len(k.signatures) != loaded[k] or k.stats.cache_misses])
"""


@pytest.mark.parametrize("mechanics", ["False", "True"])
def test_every_kernel_comes_from_the_cache_and_none_gains_a_second_signature(mechanics):
    environment = os.environ | {CACHE_VARIABLE: str(CACHE_FOLDER.parent)}
    done = subprocess.run(
        [sys.executable, "-c", SURVEY, mechanics], cwd=SOURCE_ROOT, env=environment, capture_output=True
    )
    assert done.stdout.strip() == b"[]", done.stderr.decode()


@pytest.fixture
def cold(tmp_path, monkeypatch):
    folder = tmp_path / CACHE_FOLDER.name
    monkeypatch.setattr(warmup, "CACHE_FOLDER", folder)


def test_giving_up_leaves_the_cache_marked_cold(cold):
    warmup.compile_kernels(warmup.Kernels.PLAIN, give_up=lambda: True)
    assert not warmup.is_compiled(warmup.Kernels.PLAIN)


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b"damaged"), os.remove], ids=["changed", "deleted"])
def test_a_damaged_cache_counts_as_cold_and_is_mended(cold, damage):
    index = warmup._index(warmup.Kernels.DIRECTOR).name
    warmup.CACHE_FOLDER.mkdir()
    for name in (index, *read_checked(CACHE_FOLDER / index).decode().split()):
        shutil.copy(CACHE_FOLDER / name, warmup.CACHE_FOLDER)
    assert warmup.is_cached(warmup.Kernels.DIRECTOR)
    for path in warmup.CACHE_FOLDER.glob("stroke-*"):
        damage(path)
    assert not warmup.is_compiled(warmup.Kernels.DIRECTOR)
    warmup.compile_kernels(kernels=warmup.Kernels.DIRECTOR)
    assert warmup.is_cached(warmup.Kernels.DIRECTOR) and any(map(read_checked, warmup.CACHE_FOLDER.glob("stroke-*")))


def test_a_cache_that_cannot_be_written_is_tried_once_with_a_warning(cold, capsys):
    warmup.CACHE_FOLDER.touch()
    for _ in range(2):
        compile_if_cold(warmup.Kernels.DIRECTOR)
    assert capsys.readouterr().err.count("cannot be written, so every run compiles") == 1


def test_a_failure_to_compile_is_reported_with_its_cause(cold, tmp_path, monkeypatch):
    (tmp_path / "stealthlab.py").write_text("raise SystemExit('no compiler')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(RuntimeError, match="did not compile:\nno compiler"):
        warmup.compile_kernels(warmup.Kernels.PLAIN)


def test_the_process_that_compiles_ahead_gets_to_its_end_without_a_search():
    script = "import stealthlab.sandbox.kernel_calls as k, stealthlab.planner.search.job as j"
    script += "; k.load_all_but_search_kernels(False); print(j._run.signatures)"
    environment = os.environ | {CACHE_VARIABLE: str(CACHE_FOLDER.parent)}
    done = subprocess.run([sys.executable, "-c", script], cwd=SOURCE_ROOT, env=environment, capture_output=True)
    assert done.stdout.strip() == b"[]", done.stderr.decode()

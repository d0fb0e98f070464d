"""The kernel cache cannot go stale, and stops nothing when it is damaged or cannot be written."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from stealthlab.engine.jit.cache import CACHE_VARIABLE, KERNEL_SOURCES, SOURCE_ROOT

KERNEL = """
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.tolerances import ARMS_REACH

@kernel
def reach():
    return ARMS_REACH
"""
CALL = "from stealthlab.engine.sample import reach; print(reach(), len(reach.stats.cache_hits))"


@pytest.fixture
def sources(tmp_path):
    root = tmp_path / "stealthlab"
    for package in ("engine", "planner"):
        shutil.copytree(SOURCE_ROOT / package, root / package, ignore=shutil.ignore_patterns("__pycache__"))
    (root / "engine/sample.py").write_text(KERNEL)
    (root / "__init__.py").touch()
    return root


def rewrite(path, content):
    """Change a file and keep its date, so that only its content tells."""
    before = path.stat()
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def call_kernel(sources, cache, script=CALL):
    environment = os.environ | {CACHE_VARIABLE: str(cache), "PYTHONPATH": str(sources.parent)}
    done = subprocess.run([sys.executable, "-B", "-c", script], cwd=sources, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()


def test_an_edit_recompiles_a_kernel_only_if_its_module_can_reach_the_file(sources):
    call_kernel(sources, sources / "cache")
    for name, hits in (("planner/run.py", 1), ("engine/atomic.py", 0), ("engine/sample.py", 0)):
        rewrite(sources / name, (sources / name).read_bytes() + b"\n")
        assert call_kernel(sources, sources / "cache") == f"0.25 {hits}", name


def test_kernel_sources_import_each_other_only_in_the_form_that_the_cache_follows():
    paths = [path for pattern in KERNEL_SOURCES for path in SOURCE_ROOT.glob(pattern)]
    other_forms = re.compile(r"^(import stealthlab|from \.|from stealthlab import)", re.MULTILINE)
    assert [path for path in paths if other_forms.search(path.read_text("utf-8"))] == []


def test_every_file_with_a_kernel_is_hashed():
    hashed = {path for pattern in KERNEL_SOURCES for path in SOURCE_ROOT.glob(pattern)}
    drawing = (SOURCE_ROOT / "sandbox").rglob("*.py")
    with_kernels = {path for path in drawing if "@kernel" in path.read_text("utf-8")}
    assert with_kernels and with_kernels <= hashed


def test_the_cache_is_used_until_a_constant_in_another_file_changes(sources):
    assert call_kernel(sources, sources / "cache") == "0.25 0"
    assert call_kernel(sources, sources / "cache") == "0.25 1"
    path = sources / "engine/tolerances.py"
    rewrite(path, path.read_bytes().replace(b"ARMS_REACH = 0.25", b"ARMS_REACH = 0.75"))
    assert call_kernel(sources, sources / "cache") == "0.75 0"


def test_kernels_run_when_the_cache_folder_cannot_be_made(sources):
    (sources / "file").touch()
    assert call_kernel(sources, sources / "file/cache") == "0.25 0"


def test_kernels_run_when_the_disk_fills_and_leave_no_part_of_a_file(sources):
    pytest.importorskip("resource")
    script = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); {CALL}"
    assert call_kernel(sources, sources / "cache", script) == "0.25 0"
    assert not list(sources.glob("cache/*/*"))


@pytest.mark.parametrize(
    "damage",
    [lambda kept: b"", lambda kept: kept[:-50], lambda kept: bytes(len(kept)), lambda kept: kept[:500] + kept[:499:-1]],
    ids=["emptied", "cut", "zeroed", "changed"],
)
def test_a_damaged_kernel_is_compiled_again_and_mended(sources, damage):
    call_kernel(sources, sources / "cache")
    (path,) = sources.glob("cache/*/*")
    path.write_bytes(damage(path.read_bytes()))
    assert [call_kernel(sources, sources / "cache") for _ in range(2)] == ["0.25 0", "0.25 1"]


def test_loading_a_kernel_does_not_start_the_compiler(sources):
    script = f"{CALL}; import sys; print('numba.np.arraymath' in sys.modules)"
    assert call_kernel(sources, sources / "cache", script).split() == ["0.25", "0", "True"]
    assert call_kernel(sources, sources / "cache", script).split() == ["0.25", "1", "False"]

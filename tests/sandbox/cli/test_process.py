"""What only a process of its own can show: no display, Ctrl-C, a cold cache."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from stealthlab.engine.jit.cache import CACHE_VARIABLE
from tests import scenes

PATIENCE = 120  # s before a process counts as hung

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")


@linux_only
@pytest.mark.parametrize("variables", [{}, {"DISPLAY": ""}, {"SDL_VIDEODRIVER": "dummy"}])
def test_with_no_display_it_says_so_and_writes_the_pictures(process, variables):
    child = process("--searches", "20", **variables)
    printed, errors = child.communicate(timeout=PATIENCE)
    assert child.returncode == 0
    assert b"no display" in errors and b"Never seen" in printed
    assert Path("museum-results/movement.png").exists()


def test_json_survives_a_narrow_encoding_and_a_folder_named_like_ours(process):
    Path("engine").mkdir()
    Path("engine/__init__.py").write_text("raise SystemExit('a game of their own')")
    Path("level.toml").write_text(scenes.toml_of(scenes.room() | {"name": "庭"}), "utf-8")
    printed, _ = process("analyze", "level.toml", "--json", "--out", "o", PYTHONIOENCODING="ascii").communicate(
        timeout=PATIENCE
    )
    assert json.loads(printed)["level"] == "庭"


@needs_signals
def test_ctrl_c_ends_a_search_and_leaves_earlier_results_whole(process, command):
    Path("sealed.toml").write_text(scenes.toml_of(scenes.room(walls=[scenes.rect(5, 0, 1, 6)])))
    command("analyze", "sealed.toml", "--searches", 2, "--out", "out")
    before = {path.name: path.read_bytes() for path in Path("out").iterdir()}
    child = process("analyze", "sealed.toml", "--searches", "100000", "--samples", "1000000", "--out", "out")
    assert b"walled off" in child.stderr.readline()
    child.send_signal(signal.SIGINT)
    _, errors = child.communicate(timeout=PATIENCE)
    assert (child.returncode, errors.strip()) == (130, b"Stopped.")
    assert {path.name: path.read_bytes() for path in Path("out").iterdir()} == before


@needs_signals
def test_the_first_run_says_that_it_is_compiling_and_can_be_stopped(process, tmp_path):
    child = process("analyze", "museum", **{CACHE_VARIABLE: str(tmp_path / "cache")})
    assert b"Compiling" in child.stderr.readline()
    child.send_signal(signal.SIGINT)
    assert b"Traceback" not in child.communicate(timeout=PATIENCE)[1]
    assert child.returncode == 130


def test_later_runs_do_not(process):
    assert process("analyze", "museum", "--searches", "5").communicate(timeout=PATIENCE)[1] == b""


def test_help_loads_no_kernels():
    script = "import sys; from stealthlab.sandbox.cli.app import app, main; main(['--help']); "
    script += "[main([name, '--help']) for name in app if name[0] != '-']; "
    script += "sys.exit('numba' in sys.modules or 'pygame' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert done.returncode == 0 and b"analyze" in done.stdout


@needs_signals
def test_ctrl_c_ends_it_even_inside_a_call_that_python_cannot_interrupt():
    script = (
        "import hashlib; from stealthlab.sandbox.cli.interrupt import end_promptly_on_interrupt;"
        "end_promptly_on_interrupt();"
        "print(flush=True); hashlib.pbkdf2_hmac('sha256', b'', b'', 2**31 - 1)"  # many minutes
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(0.3)
        child.send_signal(signal.SIGINT)
        try:
            assert (child.communicate(timeout=PATIENCE)[1], child.returncode) == (b"Stopped.\n", 130)
        finally:
            child.kill()

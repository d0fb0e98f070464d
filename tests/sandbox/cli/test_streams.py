"""Standard output or standard error that is full or closed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
COMMANDS = pytest.mark.parametrize("line", ["levels", "schema", "--help", "prove simple-weak-enemy --json"])


def run(line, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(["sh", "-c", f'"$0" -P -m stealthlab {line}', sys.executable], text=True, **streams)


@COMMANDS
@pytest.mark.parametrize(("redirection", "cause"), [(">/dev/full", "No space left on device"), (">&-", "it is closed")])
def test_output_that_cannot_be_written_is_a_plain_error(line, redirection, cause):
    done = run(f"{line} {redirection}")
    assert (done.returncode, done.stderr) == (2, f"Standard output cannot be written: {cause}\n")


@COMMANDS
def test_a_reader_that_has_gone_is_no_failed_check(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(line, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_remarks_that_cannot_be_written_change_nothing_else(redirection):
    done = run(f"prove simple-weak-enemy --json --out out {redirection}")
    assert (done.returncode, json.loads(done.stdout)) == (0, json.loads(Path("out/summary.json").read_text()))
    done = run(f"prove missing.toml {redirection}")
    assert (done.returncode, done.stdout) == (2, "")


def test_a_command_that_prints_nothing_needs_no_output():
    assert run("render simple-weak-enemy -o a.png --searches 2 --size 320 >&-").returncode == 0
    assert Path("a.png").exists()

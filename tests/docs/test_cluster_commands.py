"""The manual's own Dask commands, run on loopback."""

import os
import re
import shlex
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import psutil
import pytest
from distributed import Client

from stealthlab.planner.executors.cluster import cluster_at
from tests.docs.tables import DOCS

LOOPBACK = "127.0.0.1"
PATIENCE = 120  # s, past which a process counts as hung
WORKERS = 2
ONE_MACHINE, SEVERAL = re.findall(
    r"^(dask scheduler .*)\n(dask worker .*)$", (DOCS / "cluster.md").read_text("utf-8"), re.M
)


def option(line, name):
    words = shlex.split(line, comments=True)
    return words[words.index(name) + 1]


def stop(process):
    family = [*process.children(recursive=True), process]
    for member in reversed(family):  # the parent first, or it would start its workers again
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait(PATIENCE)


def listening(process):
    sockets = (each for member in (process, *process.children(recursive=True)) for each in member.net_connections())
    return [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]


def test_the_manual_has_no_other_dask_command():
    manual = "".join(page.read_text("utf-8") for page in (DOCS.parent / "README.md", *DOCS.glob("*.md")))
    assert re.findall(r"dask (?:scheduler|worker) .*", manual) == [*ONE_MACHINE, *SEVERAL]


def test_the_recipe_for_several_machines_differs_only_in_its_hosts():
    assert [option(line, "--host") for line in SEVERAL] == ["SCHEDULER", "WORKER"]
    assert tuple(re.sub("SCHEDULER|WORKER", LOOPBACK, line) for line in SEVERAL) == ONE_MACHINE


@pytest.fixture
def start(tmp_path):
    environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    with ExitStack() as stack:

        def started(line):
            # Checked first, so that a mistake in the manual never opens a port to the network.
            assert option(line, "--host") == LOOPBACK and option(line, "--dashboard-address") == f"{LOOPBACK}:0"
            command = [sys.executable, "-P", "-m", *shlex.split(line, comments=True)]
            process = psutil.Popen(command, env=environment, cwd=tmp_path, stderr=subprocess.DEVNULL)
            stack.callback(stop, process)
            return process

        yield started


def test_the_recipe_for_one_machine_works_and_listens_on_loopback_alone(start):
    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    first, second = (line.replace("8786", str(port)) for line in ONE_MACHINE)
    scheduler, deadline = start(first), time.monotonic() + PATIENCE
    while (LOOPBACK, port) not in listening(scheduler):
        assert scheduler.poll() is None and time.monotonic() < deadline
        time.sleep(0.1)
    workers = start(re.sub(r"--nworkers \d+", f"--nworkers {WORKERS}", second))
    with Client(f"tcp://{LOOPBACK}:{port}", timeout=PATIENCE, set_as_default=False) as client:
        client.wait_for_workers(WORKERS, timeout=PATIENCE)
    with cluster_at(f"tcp://{LOOPBACK}:{port}") as executor:
        assert executor.submit(abs, -7).result(PATIENCE) == 7
    # Each has a port for jobs and one for HTTP, and each worker's supervisor has one more.
    assert [address.ip for address in listening(scheduler)] == [LOOPBACK] * 2
    assert [address.ip for address in listening(workers)] == [LOOPBACK] * 3 * WORKERS

"""A real Dask cluster on loopback, whose workers are processes of our own."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from stealthlab.engine.errors import InputError
from stealthlab.planner.executors import cluster
from stealthlab.planner.executors.cluster import cluster_at
from stealthlab.planner.executors.jobs import as_finished, in_order
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.sweep.run import plan_sweep, sweep
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.cli.app import main
from tests import scenes
from tests.variants import fork, level, north, south

ROOT = Path(__file__).parents[3]
LOOPBACK = "127.0.0.1"


class Farm:
    def __init__(self, stack, folder):
        self.stack, self.folder, self.workers = stack, folder, {}
        ports = {"scheduler_port": 0, "dashboard_address": f"{LOOPBACK}:0", "scheduler_kwargs": {"dashboard": False}}
        self.scheduler = stack.enter_context(LocalCluster(n_workers=0, host=LOOPBACK, **ports))
        self.address = self.scheduler.scheduler_address
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def add_workers(self, count, code=ROOT):
        present = len(self.client.nthreads())
        for _ in range(count):
            name = f"worker {len(self.workers)}"
            command = [sys.executable, "-P", "-m", "dask", "worker", self.address, "--name", name, "--nthreads", "1"]
            command += ["--no-nanny", "--no-dashboard", "--host", LOOPBACK, "--dashboard-address", f"{LOOPBACK}:0"]
            search_path = os.pathsep.join(filter(None, [str(code), os.environ.get("PYTHONPATH")]))
            environment = os.environ | {"PYTHONPATH": search_path, "DASK_TEMPORARY_DIRECTORY": str(self.folder)}
            worker = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
            self.workers[name] = self.stack.enter_context(worker)
            self.stack.callback(worker.kill)
        self.client.wait_for_workers(present + count, timeout=60)

    def kill_a_busy_worker(self):
        busy = next(address for address, jobs in self.client.processing().items() if jobs)
        self.workers[self.client.scheduler_info()["workers"][busy]["name"]].kill()


@contextmanager
def farm_in(folder):
    with ExitStack() as stack:
        yield Farm(stack, folder)


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "ANSWER_WITHIN", 1.0)
    with farm_in(tmp_path) as farm:
        yield farm


def refusal(address):
    with pytest.raises(InputError) as raised, cluster_at(address):
        pass
    return str(raised.value)


def test_results_are_those_of_a_local_run_even_when_a_worker_is_killed(tmp_path, capsys, monkeypatch):
    """One test, since starting workers is the dear part."""
    monkeypatch.chdir(tmp_path)
    with farm_in(tmp_path) as farm:
        farm.add_workers(2)
        plan = plan_sweep(level(fork(north())), {"enemies.north.health": range(1, 9), "player.speed": [2, 3]})
        options_saw = []

        def progress(done, total):
            options_saw.append(done)
            if done == 1:
                farm.kill_a_busy_worker()

        with cluster_at(farm.address) as executor:
            there = sweep(plan, Settings(1000), RunOptions(executor=executor, progress=progress))
            assert options_saw == list(range(17)) and len(farm.client.nthreads()) == 1
            assert there.points == sweep(plan, Settings(1000)).points

        Path("a.toml").write_text(scenes.toml_of(fork(north(), south(), expect={"stealth": "possible"})))
        Path("b.toml").write_text(scenes.toml_of(fork(north(), expect={"mean_kills": (0, 1)})))
        Path("run.toml").write_text(scenes.toml_of(scenes.corridor(40)))

        def outcome(*arguments):
            return main(arguments), json.loads(capsys.readouterr().out) | {"seconds": None}

        studies = [
            f"{study} --searches 50" for study in ("guards a.toml", "compare a.toml b.toml", "check a.toml b.toml")
        ]
        for command in (*studies, "direct run.toml --runs 3", "compare run.toml --other-seed 1 --runs 2"):
            arguments, before = [*command.split(), "--json"], jobs_done(farm)
            assert outcome(*arguments, "--cluster", farm.address) == outcome(*arguments, "--workers", "1")
            assert jobs_done(farm) > before

        Path("c.toml").write_text(scenes.toml_of(fork(north(patrol=[{"wait": 1e8}]), expect={"stealth": "possible"})))
        assert main(["check", "a.toml", "c.toml", "--cluster", farm.address]) == 2
        assert capsys.readouterr().err.startswith("c.toml:1: grid.horizon: is needed")

        with cluster_at(farm.address) as executor:
            monkeypatch.setattr(cluster, "PATIENCE", 1.0)
            job = executor.submit(os._exit, 1)
            assert "has had no workers" in str(job.exception(60))


def jobs_done(farm):
    return sum(farm.client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_scheduler_with_no_workers_or_with_strangers_is_refused(empty, tmp_path):
    assert "has no workers" in refusal(empty.address)
    shutil.copytree(ROOT / ".ci/installed", tmp_path / "other", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "other/stealthlab/assets/styles/ghost.toml").write_text('about = "Another ghost"\n')
    empty.add_workers(1, tmp_path / "other")
    assert "1 of 1 workers" in refusal(empty.address)

    with cluster._Cluster(empty.client, empty.address) as joined_late, pytest.raises(InputError, match="another"):
        list(in_order(joined_late, abs, [1]))


def comes_true(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_jobs_that_are_given_up_leave_the_scheduler_while_the_connection_stays(empty, monkeypatch):
    monkeypatch.setattr(cluster, "_require_workers", lambda *_: None)  # so that the jobs wait
    held = empty.scheduler.scheduler.tasks
    with cluster_at(empty.address) as executor:
        wanted = executor.submit(abs, -1)
        with pytest.raises(CancelledError):
            list(as_finished(executor, abs, range(20), give_up=lambda: len(held) == 21))
        assert comes_true(lambda: len(held) == 1)
        empty.add_workers(1)
        assert wanted.result(60) == 1
        assert comes_true(lambda: not held) and jobs_done(empty) == 1


def test_a_scheduler_that_goes_away_ends_the_jobs(empty, monkeypatch, caplog):
    monkeypatch.setattr(cluster, "_require_workers", lambda *_: None)  # so that the job waits
    with cluster_at(empty.address) as executor:
        job = executor.submit(abs, 1)
        empty.scheduler.close()
        assert "stopped answering" in str(job.exception(60))
    assert [record for record in caplog.records if record.name == "concurrent.futures"] == []


@pytest.mark.parametrize("listens", [False, True])
def test_a_scheduler_that_does_not_answer_is_given_up_on(listens, monkeypatch):
    monkeypatch.setattr(cluster, "ANSWER_WITHIN", 0.3)
    with socket.socket() as silent:
        silent.bind((LOOPBACK, 0))
        if listens:
            silent.listen()
        assert "no Dask scheduler answered" in refusal(f"{LOOPBACK}:{silent.getsockname()[1]}")


def test_a_bad_address_or_a_missing_extra_is_refused_before_any_connection(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert all("is not a scheduler's address" in refusal(text) for text in ("", "a b", "http://host", "host:99999"))
    assert "stealthlab[cluster]" in refusal(f"{LOOPBACK}:1")

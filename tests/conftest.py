"""Fixtures for the whole suite."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import hypothesis
import pytest

from stealthlab.sandbox.warmup import Kernels, compile_kernels

hypothesis.settings.register_profile("repeatable", derandomize=True)
hypothesis.settings.load_profile("repeatable")


def pytest_configure():
    """Before the workers start, so that they find the cache warm."""
    with ThreadPoolExecutor() as compilers:
        list(compilers.map(compile_kernels, Kernels))


@pytest.fixture(scope="session")
def reference():
    """The folder that holds referee.py and the reference levels, which are not part of the project."""
    folder = os.environ.get("STEALTHLAB_REFERENCE")
    if not folder:
        pytest.skip("STEALTHLAB_REFERENCE does not name the folder of reference material")
    return Path(folder)


@pytest.fixture(autouse=True)
def _unsaved_work_stays_in_the_test(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("STEALTHLAB_STATE", str(tmp_path_factory.mktemp("state")))

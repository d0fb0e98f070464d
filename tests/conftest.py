"""Fixtures for the whole suite."""

import os
from pathlib import Path

import pytest

from sandbox.warmup import Kernels, compile_kernels


@pytest.fixture(scope="session", autouse=True)
def _compiled_kernels():
    for kernels in Kernels:
        compile_kernels(kernels=kernels)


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

"""Kernels give the same results in plain Python and with bounds checks, and Python can call their parts."""

import json
import math
import os
import subprocess
import sys

import numpy as np
import pytest

from stealthlab.engine.arrays import columns
from stealthlab.engine.geometry import segments
from stealthlab.engine.jit.cache import SOURCE_ROOT
from stealthlab.engine.jit.intrinsics import fused, greater, lesser, trailing_zeros
from stealthlab.engine.jit.kernels import inlined, kernel, outlined
from tests.engine.jit import workload


@pytest.mark.parametrize("variable", ["NUMBA_DISABLE_JIT", "NUMBA_BOUNDSCHECK"])
def test_the_workload_gives_the_usual_results(variable):
    command = [sys.executable, "-m", workload.__name__]
    done = subprocess.run(command, cwd=SOURCE_ROOT, env=os.environ | {variable: "1"}, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert json.loads(done.stdout) == json.loads(workload.results())


def test_python_can_call_a_part_of_a_kernel_and_compiles_nothing():
    before = segments.length.signatures
    assert segments.length(3.0, 4.0) == 5.0
    assert segments.length.signatures == before


def awkward(table, number, bits):
    row = table[0]
    row.size += row.item
    row.stream += np.uint64(2**63)
    instructions = lesser(number, 2.0), greater(number, 2.0), fused(number, 2.0, 1.0), trailing_zeros(bits)
    return (number / 0, np.uint32(int(number) - 4), *instructions)


@pytest.mark.parametrize("decorator", [kernel, inlined, outlined])
def test_source_behaves_as_machine_code_does(decorator):
    table = np.array([(1.5, 2, 2**63 + 1)], columns(size="f8", item="i4", stream="u8"))
    assert decorator(awkward)(table, 3.0, bits=np.uint64(2**40)) == (math.inf, 2**32 - 1, 2.0, 3.0, 7.0, 40)
    assert table.tolist() == [(3.5, 2, 1)]

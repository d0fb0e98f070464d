"""Telling one stealthlab from another. A cluster's scheduler imports this file, so it imports nothing heavy."""

import hashlib
import pickle
from functools import cache
from pathlib import Path
from typing import Any

from stealthlab.engine.errors import InputError

DECISIVE = ("engine/**/*.py", "planner/**/*.py", "assets/styles/*.toml")
SAME_EVERYWHERE = "install the same stealthlab[cluster] on every machine, and start the cluster again"


@cache
def code_fingerprint() -> str:
    """A hash of the files that decide results, wherever they are installed and whatever their line endings."""
    root, digest = Path(__file__).resolve().parents[2], hashlib.sha256()
    files = (path for pattern in DECISIVE for path in root.glob(pattern))
    for name in sorted(path.relative_to(root).as_posix() for path in files):
        digest.update(name.encode() + (root / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


def run_if_same(wanted: str, call: bytes) -> Any:
    """Each job checks for itself, since a worker may join at any time."""
    if code_fingerprint() != wanted:
        raise InputError(f"A worker that has another stealthlab joined the cluster; {SAME_EVERYWHERE}")
    return pickle.loads(call)()

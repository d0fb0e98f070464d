"""The finished points of sweeps, a line each, so that one that is cut short can go on."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from stealthlab.engine.level.model import Level
from stealthlab.planner.executors.fingerprint import code_fingerprint
from stealthlab.planner.results.saving import MALFORMED
from stealthlab.planner.results.staging import writing
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.settings import RunSettings
from stealthlab.planner.studies.trials import Trial

JOURNAL = ".sweep-points.jsonl"


def key_of(trial: Trial) -> str:
    """Of all that decides a point: the level with its grid, the settings, and the code."""
    level = trial.level.model_dump(exclude={"name", "expect", "background", "director", "loot_spots"})
    return _digest(
        [level, trial.horizon, trial.settings and asdict(trial.settings), trial.with_proof, code_fingerprint()]
    )


def key_of_runs(level: Level, settings: RunSettings) -> str:
    """The same, under the Director."""
    return _digest([level.model_dump(exclude={"name", "expect", "background"}), asdict(settings), code_fingerprint()])


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:32]


class Journal:
    """With no folder, it keeps nothing."""

    def __init__(self, folder: Path | None) -> None:
        self.path = folder and folder / JOURNAL

    def read(self) -> dict[str, Summary]:
        """By key. A line that was cut off or changed is passed over, and its point is run again."""
        points = {}
        with suppress(OSError):
            for line in self.path.read_bytes().splitlines() if self.path else ():
                with suppress(*MALFORMED, RecursionError):
                    key, point, check = json.loads(line)
                    if check == _digest([key, point]):
                        points[key] = point
        return points

    def add(self, key: str, point: Summary) -> None:
        if not self.path:
            return
        with writing(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(b"\n" + json.dumps([key, point, _digest([key, point])]).encode())  # apart from any torn line
                file.flush()
                os.fsync(file.fileno())

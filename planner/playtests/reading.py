"""Gathering real runs from telemetry, and from the attempts that play mode keeps."""

import itertools
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic_core import to_json

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.coordinates import Coordinates
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Outcome, Playthrough, Playthroughs
from stealthlab.engine.rules.events import ACTIONS, Event
from stealthlab.planner.playtests.axes import LEVEL_AXES, TO_GLTF, Axes, axes_of
from stealthlab.planner.playtests.telemetry import LONGEST_RUN, RealRun, read_telemetry
from stealthlab.planner.results.files import DEATHS, PLAYTHROUGHS, check_detours
from stealthlab.planner.results.heat import AttemptMaps
from stealthlab.planner.results.saving import MALFORMED, SUMMARY, reading, saved_level

KEPT_SUFFIX = ".jsonl"
MOST_FILE_BYTES, MOST_RUNS = 100 * 10**6, 100_000
LEFT_OUT = {"other_level": "played on another version of the level", "helped": "played with the planner's help"}


@dataclass(frozen=True, eq=False)
class RealRuns:
    runs: tuple[RealRun, ...]
    files: tuple[Path, ...]
    left_out: Counter[str]  # by the keys of LEFT_OUT

    @cached_property
    def playthroughs(self) -> Playthroughs:
        return Playthroughs.joined([replace(run.playthrough, search=i).alone() for i, run in enumerate(self.runs)])

    @cached_property
    def has_ending(self) -> Array:
        return np.array([run.has_ending for run in self.runs])

    @cached_property
    def is_counted(self) -> Array:
        """Whether each counts in the shares. If no run has an ending, the game does not record them."""
        return np.array([run.has_events for run in self.runs]) & self.has_ending.any()

    @cached_property
    def is_telemetry(self) -> Array:
        return np.array([run.is_telemetry for run in self.runs])

    @cached_property
    def recorded(self) -> list[Event]:
        """The kinds of action that the runs record. A game may leave out one that its telemetry never has."""
        logged = self.playthroughs.events["kind"][self.is_telemetry[self.playthroughs.owners("events")]]
        return [kind for kind in ACTIONS if kind == Event.PASS or kind in logged or not self.is_telemetry.any()]

    def maps(self, level: Level) -> AttemptMaps:
        """A run that is not counted may have finished, so it is left off the map of where runs end."""
        runs = self.playthroughs
        headers = runs.headers.copy()
        headers["outcome"][~self.is_counted] = Outcome.GOAL
        return AttemptMaps(level, replace(runs, headers=headers))


def kept_line(level: Level, run: Playthrough, helped: bool) -> bytes:
    """A person's attempt, as play mode keeps it."""
    (record,) = run.alone().as_records(level)
    return to_json(record | {"level_fingerprint": level.fingerprint, "helped": helped}, inf_nan_mode="null") + b"\n"


def read_runs(
    paths: Sequence[Path], level: Level, source: Coordinates | None = None, coordinates: str | None = None
) -> RealRuns:
    """Each path is a file, a folder of them, or an attempt that was saved as results. No file counts twice.

    `source` is the map or scene that the level is from, and `coordinates` names the axes that telemetry is in.
    """
    others = axes_of(source)
    if (axes := others.pop(coordinates or next(iter(others)), None)) is None:
        needed = "a map or a scene" if coordinates == "source" else "a 3D scene"
        advice = f"is for {needed}" if coordinates in TO_GLTF else f"is none of {', '.join([*TO_GLTF, 'level'])}"
        raise InputError(f"--coordinates {coordinates} {advice}")
    files = {file.resolve(): file for path in paths for file in _files_in(path, level)}.values()
    runs: list[RealRun] = []
    left_out: Counter[str] = Counter()
    for file in files:
        with reading(file), file.open("rb") as stream:
            content = stream.read(MOST_FILE_BYTES + 1)
        if len(content) > MOST_FILE_BYTES:
            raise InputError(f"{file}: is over the limit of {MOST_FILE_BYTES // 10**6} MB; split it between runs")
        if file.suffix.lower() == KEPT_SUFFIX:
            runs += _kept_runs(file, content, level, left_out, len(runs))
        else:
            runs += _on_the_level(
                file, read_telemetry(file, content, level, axes, {} if coordinates else others), level, axes
            )
        if len(runs) > MOST_RUNS:
            raise InputError(f"{file}: brings the runs to {len(runs):,}, and the limit is {MOST_RUNS:,}")
    if not runs:
        causes = "".join(f"; {count:,} {LEFT_OUT[why]}" for why, count in left_out.items())
        raise InputError(f"{', '.join(map(str, paths))}: has no runs to count{causes}")
    return RealRuns(tuple(runs), tuple(files), left_out)


def _files_in(path: Path, level: Level) -> list[Path]:
    with reading(path):
        if not path.is_dir():
            path.stat()
            return [path]
        if not (path / SUMMARY).exists():
            return sorted(file for file in path.iterdir() if file.suffix.lower() in (".csv", ".tsv", KEPT_SUFFIX))
        by_hand = json.loads((path / SUMMARY).read_bytes()).get("by_hand")
    if not by_hand:
        raise InputError(f"{path}: holds results that no person played")
    if saved_level(path).level.fingerprint != level.fingerprint:
        raise InputError(f"{path}: was {LEFT_OUT['other_level']}")
    return [path / PLAYTHROUGHS, path / DEATHS]


def _kept_runs(path: Path, content: bytes, level: Level, left_out: Counter[str], before: int) -> Iterator[RealRun]:
    """Numbered on from the runs that were read `before`."""
    numbers, fingerprint = itertools.count(before + 1), level.fingerprint
    for number, line in enumerate(content.splitlines(), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            if record.get("level_fingerprint", fingerprint) != fingerprint:
                left_out["other_level"] += 1
            elif record.get("helped"):
                left_out["helped"] += 1
            else:
                yield RealRun(path.name, f"attempt {next(numbers)}", _playthrough(record, level))
        except MALFORMED as error:
            raise InputError(f"{path}:{number}: is not an attempt at this level ({error})") from None


def _playthrough(record: dict[str, object], level: Level) -> Playthrough:
    run = Playthroughs.from_records([record], level)[0]
    times = np.concatenate([run.points["time"], run.events["start"], run.events["end"]])
    packs = run.events["subject"][run.events["kind"] == Event.PICKUP]
    if not (((times >= 0) & (times <= LONGEST_RUN)).all() and is_inside(run.points, level).all()):
        raise ValueError("a time or a place is out of range")
    if not np.isin(packs, range(len(level.health_packs))).all():
        raise ValueError("it takes a pack that the level lacks")
    check_detours(run.alone(), level)
    return run


def is_inside(points: Array, level: Level) -> Array:
    x, y = points["x"], points["y"]
    return np.asarray((x >= 0) & (x <= level.size[0]) & (y >= 0) & (y <= level.size[1]))


def _on_the_level(path: Path, runs: list[RealRun], level: Level, axes: Axes) -> list[RealRun]:
    points = np.concatenate([run.playthrough.points for run in runs])
    if is_inside(points, level).mean() < 0.5:
        x, y = (f"{points[axis].min():g} to {points[axis].max():g}" for axis in "xy")
        raise InputError(
            f"{path}: most rows lie outside the level, which is {level.size[0]:g} × {level.size[1]:g} m: x runs from "
            f"{x}, and y from {y}{' in its metres' * (axes != LEVEL_AXES)}; they must be {axes.meaning}"
        )
    return runs

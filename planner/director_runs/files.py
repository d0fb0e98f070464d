"""Saving a batch of runs as a results folder, and opening one again."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError
from pydantic_core import to_json

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.engine.horde.entities import CONTROL
from stealthlab.engine.level.file import LevelFile
from stealthlab.planner.director_runs.batch import Runs
from stealthlab.planner.director_runs.figures import RunFigure, RunRow
from stealthlab.planner.director_runs.heat import RunHeat, RunHeatMaps
from stealthlab.planner.director_runs.summary import summarize_runs
from stealthlab.planner.grid.cells import CELL_COUNTS
from stealthlab.planner.results.folder import write_folder
from stealthlab.planner.results.saving import LEVEL, SUMMARY, npz_of, reading, results_contents, saved_level, tables_in
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.settings import RunSettings

LOG, ROWS, HEAT, CONTROLS = FILES = "events.jsonl", "runs.jsonl", "heat.npz", "controls.npz"


@dataclass(frozen=True, eq=False)
class SavedRuns:
    settings: RunSettings
    summary: Summary
    maps: RunHeatMaps
    rows: list[RunRow]  # none in the folders of release 0.2.0
    controls: Array | None  # CONTROL, if a person played


class _Shown(BaseModel):
    """The parts of a summary that are shown, so that a damaged one is refused when it is opened."""

    class Rate(BaseModel):
        share: float
        interval: tuple[float, float]

    class Spread(BaseModel):
        median: float
        p10: float
        p90: float
        max: float

    class Ambush(BaseModel):
        kind: str
        flow: tuple[float, float]
        at: tuple[float, float]
        share: float

    class Stretch(BaseModel):
        flow: float
        runs: int
        p10: float
        p25: float
        median: float
        p75: float
        p90: float

    level: str
    route: float
    scale: float
    reach_scale: float
    outcomes: dict[str, int]
    wipe_rate: Rate
    duration: Spread
    peaks: Spread
    longest_lull: Spread
    peaks_per_minute: float
    phase_shares: dict[str, float]
    no_place: dict[str, int]
    variety: float
    ambushes: list[Ambush]
    intensity: list[Stretch]
    mobs: float
    spawns: dict[str, float]
    simulated_seconds: float
    seconds: float


class _ShownWithCauses(_Shown):
    """A summary of release 0.2.0 has none of these."""

    class Estimate(BaseModel):
        value: float | None
        interval: tuple[float, float] | None

    class Cause(BaseModel):
        damage: float
        downs: float
        deaths: float
        wipes: int

    class Unfilled(BaseModel):
        spot: int
        cause: Literal["in_sight", "out_of_reach"]
        runs: int

    team: int
    pacing: Literal["adaptive", "timed", "off", "scripted"]
    by_hand: bool
    figures: dict[RunFigure, Estimate] = Field(min_length=len(RunFigure))
    causes: dict[str, Cause]
    heals: dict[str, float]
    pickups: dict[str, float]
    no_loot: list[Unfilled]


def save_runs(
    folder: str | PathLike[str],
    level_file: LevelFile,
    runs: Runs,
    extra: Mapping[str, bytes] | None = None,
    summary: Summary | None = None,
) -> None:
    """`extra` holds more files by name, such as pictures. `summary` is that of the runs, if it is at hand."""
    lines = (
        to_json({"run": run, **event}) + b"\n" for run, record in enumerate(runs.records) for event in record.events
    )
    files: dict[str, Iterable[bytes]] = {
        LOG: lines,
        ROWS: (record.row.model_dump_json().encode() + b"\n" for record in runs.records),
        HEAT: [npz_of({str(kind): runs.maps.events[kind] for kind in RunHeat})],
    }
    if runs.controls is not None:
        files[CONTROLS] = [npz_of({"controls": runs.controls})]
    write_folder(*results_contents(Path(folder), level_file, summary or summarize_runs(runs), files, extra or {}))


def load_runs(folder: str | PathLike[str]) -> SavedRuns:
    folder = Path(folder)
    shape = grid_shape(saved_level(folder).level)
    with reading(folder / SUMMARY) as path:
        summary = json.loads(path.read_bytes())
        settings = RunSettings(*(summary[key] for key in ("runs", "seed", "difficulty", "skill")))
        has_causes = bool(summary.keys() & _ShownWithCauses.model_fields.keys() - _Shown.model_fields.keys())
        try:
            (_ShownWithCauses if has_causes else _Shown).model_validate_json(path.read_bytes(), strict=True)
        except ValidationError as error:
            raise ValueError(f"its {error.errors()[0]['loc'][0]} is damaged") from None
    with reading(folder / HEAT) as path:
        events = dict(zip(RunHeat, tables_in(path, dict.fromkeys(RunHeat, CELL_COUNTS)), strict=True))
        if not all(((table["cell"] >= 0) & (table["cell"] < math.prod(shape))).all() for table in events.values()):
            raise ValueError(f"it belongs to another level than {LEVEL}")
    rows = _rows_in(folder / ROWS, settings.runs) if has_causes else []
    controls = _controls_in(folder / CONTROLS) if summary.get("by_hand") else None
    return SavedRuns(settings, summary, RunHeatMaps(events, shape), rows, controls)


def _rows_in(path: Path, count: int) -> list[RunRow]:
    rows: list[RunRow] = []
    with reading(path):
        try:
            for line in path.read_bytes().splitlines():
                rows.append(RunRow.model_validate_json(line))
        except ValidationError:
            raise ValueError(f"its line {len(rows) + 1} is damaged") from None
        if len(rows) != count:
            raise ValueError(f"it has {len(rows):,} runs, and {SUMMARY} has {count:,}")
    return rows


def _controls_in(path: Path) -> Array:
    with reading(path):
        (controls,) = tables_in(path, {"controls": CONTROL})
        if controls.ndim != 1 or not all(np.isfinite(controls[key]).all() for key in ("move_x", "move_y", "aim")):
            raise ValueError("it is damaged")
    return controls

"""Saving a batch of runs as a results folder, and opening one again."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.engine.level.file import LevelFile
from stealthlab.planner.director_runs.batch import Runs
from stealthlab.planner.director_runs.heat import RunHeat, RunHeatMaps
from stealthlab.planner.director_runs.summary import summarize_runs
from stealthlab.planner.grid.cells import CELL_COUNTS
from stealthlab.planner.results.folder import write_folder
from stealthlab.planner.results.saving import LEVEL, SUMMARY, npz_of, reading, results_contents, saved_level, tables_in
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.settings import RunSettings

LOG, HEAT = FILES = "events.jsonl", "heat.npz"


@dataclass(frozen=True, eq=False)
class SavedRuns:
    settings: RunSettings
    summary: Summary
    maps: RunHeatMaps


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
        HEAT: [npz_of({str(kind): runs.maps.events[kind] for kind in RunHeat})],
    }
    write_folder(*results_contents(Path(folder), level_file, summary or summarize_runs(runs), files, extra or {}))


def load_runs(folder: str | PathLike[str]) -> SavedRuns:
    folder = Path(folder)
    shape = grid_shape(saved_level(folder).level)
    with reading(folder / SUMMARY) as path:
        summary = json.loads(path.read_bytes())
        settings = RunSettings(*(summary[key] for key in ("runs", "seed", "difficulty", "skill")))
        try:
            _Shown.model_validate_json(path.read_bytes(), strict=True)
        except ValidationError as error:
            raise ValueError(f"its {error.errors()[0]['loc'][0]} is damaged") from None
    with reading(folder / HEAT) as path:
        events = dict(zip(RunHeat, tables_in(path, dict.fromkeys(RunHeat, CELL_COUNTS)), strict=True))
        if not all(((table["cell"] >= 0) & (table["cell"] < math.prod(shape))).all() for table in events.values()):
            raise ValueError(f"it belongs to another level than {LEVEL}")
    return SavedRuns(settings, summary, RunHeatMaps(events, shape))

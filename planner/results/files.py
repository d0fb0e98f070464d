"""Saving an analysis as a results folder, and opening one again."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path

import numpy as np
from pydantic_core import to_json

from engine.errors import InputError
from engine.level import limits
from engine.level.file import LevelFile, load_level
from engine.level.model import Level
from engine.playthrough import ROUNDING, Playthroughs
from planner.grid.cells import EVENTS, grid_shape
from planner.grid.occupancy import HORIZON_STEP, occupancy_of
from planner.results.analysis import Analysis
from planner.results.folder import check_folder, write_folder
from planner.results.summary import RESULTS_FORMAT, Summary, summarize
from planner.search.harvest import TALLY
from planner.search.job import SEARCH, Batch
from planner.settings import Settings

LEVEL, SUMMARY, PLAYTHROUGHS, DEATHS, TREES = FILES = (
    "level.toml",
    "summary.json",
    "playthroughs.jsonl",
    "deaths.jsonl",
    "trees.npz",
)
MALFORMED = (ValueError, KeyError, TypeError, AttributeError, OverflowError)  # what odd JSON raises in its readers
TREE_TABLES = {"searches": SEARCH, "dead_states": EVENTS, "tallies": TALLY}


def summary_json(summary: Summary) -> str:
    return json.dumps(summary, indent=2, allow_nan=False) + "\n"


def check_results_folder(folder: Path, level_file: LevelFile, extra_names: Iterable[str] = ()) -> None:
    """Refuse now, before any search, a folder that `save_results` would refuse."""
    check_folder(folder, (*FILES, *extra_names), {LEVEL: _level_copy(folder, level_file)})


def save_results(
    folder: str | PathLike[str], level_file: LevelFile, analysis: Analysis, extra: Mapping[str, bytes] | None = None
) -> None:
    """`extra` holds more files by name, such as pictures."""
    batch, names, level = analysis.batch, analysis.level.enemy_names, _level_copy(Path(folder), level_file)
    trees = io.BytesIO()
    tables = {name: getattr(batch, name) for name in TREE_TABLES}
    np.savez(trees, **{f"{name}.{key}": table[key] for name, table in tables.items() for key in table.dtype.names})
    files: dict[str, Iterable[bytes]] = {name: [content] for name, content in (extra or {}).items()}
    files |= {
        LEVEL: [level],
        PLAYTHROUGHS: _lines(batch.playthroughs, names),
        DEATHS: _lines(batch.deaths, names),
        TREES: [trees.getvalue()],
        SUMMARY: [summary_json(summarize(analysis)).encode()],
    }
    write_folder(Path(folder), files, {LEVEL: level})


def _level_copy(folder: Path, level_file: LevelFile) -> bytes:
    """The level as UTF-8. If the folder's level.toml is the very file that was read, it stays as it was saved."""
    with suppress(OSError, InputError):
        if (folder / LEVEL).samefile(level_file.source) and load_level(folder / LEVEL).text == level_file.text:
            return (folder / LEVEL).read_bytes()
    return level_file.text.encode()


def _lines(runs: Playthroughs, enemy_names: tuple[str, ...]) -> Iterator[bytes]:
    return (to_json(record, inf_nan_mode="null") + b"\n" for record in runs.as_records(enemy_names))


def load_results(folder: str | PathLike[str]) -> tuple[LevelFile, Analysis]:
    """Open saved results. The grid is built again; nothing is searched."""
    folder = Path(folder)
    level_file = saved_level(folder)
    with _reading(folder / SUMMARY) as path:
        summary = json.loads(path.read_bytes())
        settings = Settings(*(summary[key] for key in ("searches", "samples", "seed", "style")))
        level, horizon = level_file.level, _saved_horizon(summary["grid"]["horizon"], level_file.level)
        seconds = float(summary["seconds"]["grid"]), float(summary["seconds"]["search"])
    playthroughs, deaths = (_read_playthroughs(folder / name, level, horizon) for name in (PLAYTHROUGHS, DEATHS))
    with _reading(folder / TREES) as path, np.load(path) as archive:
        searches, dead_states, tallies = (
            np.asarray(np.rec.fromarrays([archive[f"{name}.{key}"] for key in dtype.names or ()], dtype), dtype)
            for name, dtype in TREE_TABLES.items()
        )
        rows, columns = grid_shape(level)
        if len(tallies) != len(level.enemies) or dead_states["cell"].max(initial=0) >= rows * columns:
            raise ValueError(f"it belongs to another level than {LEVEL}")
    for name, runs, due in ((PLAYTHROUGHS, playthroughs, searches["solved"]), (DEATHS, deaths, searches["dead"] > 0)):
        with _reading(folder / name):
            if len(runs) != due.sum():
                raise ValueError(f"it has {len(runs):,} playthroughs of {due.sum():,}")
    with ThreadPoolExecutor() as executor:
        occupancy = occupancy_of(level, executor, horizon)
    return level_file, Analysis(
        occupancy, settings, Batch(searches, playthroughs, deaths, dead_states, tallies), *seconds
    )


def saved_level(folder: Path) -> LevelFile:
    """The level of a results folder, after a quick look at whether it is one that can be opened."""
    if not (folder / SUMMARY).is_file():
        raise InputError(f"{folder}: is a folder, but not one of saved results: it has no {SUMMARY}")
    with _reading(folder / SUMMARY) as path:
        summary = json.loads(path.read_bytes())
        if (version := summary["format"]) > RESULTS_FORMAT:
            raise ValueError(f"its format is {version}, newer than this stealthlab, which reads {RESULTS_FORMAT}")
        fingerprint = summary["level_fingerprint"]
    level_file = load_level(folder / LEVEL)
    if level_file.level.fingerprint != fingerprint:
        raise InputError(
            f"{folder / LEVEL}: has changed since these results were saved; open that file to search again"
        )
    return level_file


def _saved_horizon(horizon: float, level: Level) -> float:
    longest = limits.MOST_TICKS * level.grid.tick + HORIZON_STEP  # a chosen horizon is rounded up
    if not (0 < horizon <= longest and level.grid.horizon in (None, horizon)):
        raise ValueError(f"its horizon, {horizon}, is not one that {LEVEL} can have")
    return float(horizon)


def _read_playthroughs(path: Path, level: Level, horizon: float) -> Playthroughs:
    names = level.enemy_names

    def parsed(lines: Iterable[bytes]) -> Playthroughs:
        runs = Playthroughs.from_records((json.loads(line) for line in lines if line.strip()), names)
        # Kernels and heat maps index by these, unchecked.
        for what, values, most in (
            ("a time", np.concatenate([runs.points["time"], runs.bouts["start"], runs.bouts["end"]]), horizon),
            ("an x", runs.points["x"], level.size[0]),
            ("a y", runs.points["y"], level.size[1]),
            ("a pack", runs.pickups["pack"], len(level.health_packs) - 1),
        ):
            if not ((values >= 0) & (values <= most + ROUNDING)).all():
                raise ValueError(f"{what} is out of range")
        if not runs.headers["points"].all():
            raise ValueError("it has no points")
        return runs

    with _reading(path), path.open("rb") as file:
        with suppress(*MALFORMED):
            return parsed(file)
        file.seek(0)
        for number, line in enumerate(file, 1):  # again, slowly, to find the line
            try:
                parsed([line])
            except MALFORMED as error:
                raise ValueError(f"line {number} is not a playthrough of this level ({error})") from None
        raise ValueError("it changed while it was being read")


@contextmanager
def _reading(path: Path) -> Iterator[Path]:
    try:
        yield path
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None
    except KeyError as error:
        raise InputError(f"{path}: cannot be opened: {error} is missing") from None
    except (*MALFORMED, EOFError, zipfile.BadZipFile, InputError) as error:
        raise InputError(f"{path}: cannot be opened: {error}") from None

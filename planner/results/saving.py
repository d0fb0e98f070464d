"""What every results folder has, of searches, the Director's runs or a proof: the level, a summary, and tables."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_json

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.coordinates import Coordinates
from stealthlab.engine.level.checks import grid_faults
from stealthlab.engine.level.file import LevelFile, load_level
from stealthlab.engine.level.model import USUAL_CELL, Level
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.engine.play.records import DECIMALS
from stealthlab.planner.results.folder import Contents, check_folder
from stealthlab.planner.results.staging import recover
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary

LEVEL, SUMMARY, HEAT_TABLE = "level.toml", "summary.json", "heat.csv"
LINES_AT_ONCE = 512  # as Python's own values, which take many times the memory of the tables
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError)  # what odd JSON raises in its readers


def summary_json(summary: Summary) -> str:
    return json.dumps(summary, indent=2, allow_nan=False) + "\n"


def json_lines(
    runs: Playthroughs, risks: Array, level: Level, notes: Iterable[Summary] | None = None
) -> Iterator[bytes]:
    """A line for each playthrough, with its risk and the keys of its note."""
    records = (record for piece in runs.pieces(LINES_AT_ONCE) for record in piece.as_records(level))
    for record, risk, note in zip(records, risks.round(DECIMALS).tolist(), notes or [{}] * len(runs), strict=True):
        yield to_json(record | {"risk": risk} | note, inf_nan_mode="null") + b"\n"


def heat_csv(counts: Mapping[str, Array], cell: float, source: Coordinates | None = None) -> bytes:
    """A row for each cell that has any count: its centre in metres, then a column for each map.

    Last comes its centre in the map or the scene that the level is from.
    """
    rows, columns = np.nonzero(np.any(list(counts.values()), axis=0))
    table = [(columns + 0.5) * cell, (rows + 0.5) * cell, *(values[rows, columns] for values in counts.values())]
    names = ["x", "y", *counts]
    if source:
        table += [*source.to_source(np.column_stack(table[:2])).T]
        names += [f"source_{axis}" for axis in source.axes]
    content, header = io.BytesIO(), ",".join(names).replace("-", "_")
    np.savetxt(content, np.column_stack(table).round(DECIMALS), "%.15g", ",", header=header, comments="")
    return content.getvalue()


class ResultKind(StrEnum):
    """The command whose results a folder holds."""

    ANALYZE = "analyze"
    DIRECT = "direct"
    PROVE = "prove"


def _kind_of(summary: Summary) -> ResultKind:
    return ResultKind.DIRECT if "runs" in summary else ResultKind.PROVE if "stealth" in summary else ResultKind.ANALYZE


def kind_in(folder: Path) -> ResultKind | None:
    """None if the folder has no results that can be read."""
    with suppress(OSError):
        recover(folder)
    with suppress(OSError, *MALFORMED):
        summary = json.loads((folder / SUMMARY).read_bytes())
        return _kind_of(summary) if "level_fingerprint" in summary else None
    return None


def check_kind(folder: Path, kind: ResultKind | None) -> None:
    if (theirs := kind_in(folder)) not in (None, kind):
        raise InputError(f"{folder}: holds the results of `{theirs}`, which these would spoil; choose another folder")


def check_results_folder(folder: Path, level_file: LevelFile, names: Iterable[str], kind: ResultKind) -> None:
    """Refuse now, before any work, a folder that could not take the results."""
    check_kind(folder, kind)
    check_folder(folder, (LEVEL, SUMMARY, *names), {LEVEL: _level_copy(folder, level_file)})


def results_contents(
    folder: Path,
    level_file: LevelFile,
    summary: Summary,
    files: Mapping[str, Iterable[bytes]],
    extra: Mapping[str, bytes],
) -> Contents:
    check_results_folder(folder, level_file, (), _kind_of(summary))
    whole = {**extra, LEVEL: _level_copy(folder, level_file), SUMMARY: summary_json(summary).encode()}
    return Contents(folder, {**files, **{name: [content] for name, content in whole.items()}}, {LEVEL: whole[LEVEL]})


def npz_of(tables: Mapping[str, Array]) -> bytes:
    """Each column of each table, as the array `table.column`."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:  # numpy's level is slow
        for name, table in tables.items():
            for key in table.dtype.names or ():
                with archive.open(f"{name}.{key}.npy", "w", force_zip64=True) as file:
                    np.save(file, np.ascontiguousarray(table[key]))
    return content.getvalue()


def tables_in(path: Path, dtypes: Mapping[str, np.dtype[Any]]) -> list[Array]:
    with np.load(path) as archive:
        return [
            np.asarray(np.rec.fromarrays([archive[f"{name}.{key}"] for key in dtype.names or ()], dtype), dtype)
            for name, dtype in dtypes.items()
        ]


def _level_copy(folder: Path, level_file: LevelFile) -> bytes:
    """The level as UTF-8. If the folder's level.toml is the very file that was read, it stays as it was saved."""
    with suppress(OSError, InputError):
        if (folder / LEVEL).samefile(level_file.source) and load_level(folder / LEVEL).text == level_file.text:
            return (folder / LEVEL).read_bytes()
    return level_file.text.encode()


def saved_level(folder: Path) -> LevelFile:
    """The level of a results folder, after a quick look at whether it is one that can be opened."""
    with suppress(OSError):
        recover(folder)
    if not (folder / SUMMARY).is_file():
        raise InputError(f"{folder}: is a folder, but not one of saved results: it has no {SUMMARY}")
    with reading(folder / SUMMARY) as path:
        summary = json.loads(path.read_bytes())
        if (version := summary["format"]) > RESULTS_FORMAT:
            raise ValueError(f"its format is {version}, newer than this stealthlab, which reads {RESULTS_FORMAT}")
        fingerprint = summary["level_fingerprint"]
        cell = float(dict(summary.get("grid", {})).get("cell", USUAL_CELL))
    level_file = load_level(folder / LEVEL)
    if level_file.level.fingerprint != fingerprint:
        raise InputError(
            f"{folder / LEVEL}: has changed since these results were saved; open that file to start afresh"
        )
    level = level_file.level.with_default_cell(cell)  # which the saved tables are numbered by
    with reading(folder / SUMMARY):
        if not 0 < cell < math.inf or any(grid_faults(level.size, level.grid)):
            raise ValueError(f"its cell, {cell:g}, is not one that {LEVEL} can have")
    return replace(level_file, level=level)


@contextmanager
def reading(path: Path) -> Iterator[Path]:
    try:
        yield path
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None
    except KeyError as error:
        raise InputError(f"{path}: cannot be opened: {error} is missing") from None
    except (*MALFORMED, EOFError, zlib.error, zipfile.BadZipFile, InputError) as error:
        raise InputError(f"{path}: cannot be opened: {error}") from None

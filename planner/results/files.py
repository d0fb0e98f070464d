"""Saving an analysis as a results folder, and opening one again."""

import json
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path

import numpy as np

from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.engine.level import limits
from stealthlab.engine.level.file import LevelFile
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import ROUNDING, Playthroughs
from stealthlab.engine.rules.detours import MOST_TICKS
from stealthlab.engine.rules.events import Event
from stealthlab.planner.grid.cells import CELL_COUNTS
from stealthlab.planner.grid.occupancy import HORIZON_STEP, occupancy_of
from stealthlab.planner.players.attempts import Attempts
from stealthlab.planner.players.player import NOTE, Mistake
from stealthlab.planner.results.analysis import Analysis, CurvePoint
from stealthlab.planner.results.folder import Contents, write_folder
from stealthlab.planner.results.risk import risks_of
from stealthlab.planner.results.saving import (
    LEVEL,
    MALFORMED,
    SUMMARY,
    json_lines,
    npz_of,
    reading,
    results_contents,
    saved_level,
    tables_in,
)
from stealthlab.planner.results.summary import Summary, summarize
from stealthlab.planner.search.job import SEARCH, TALLY, Batch
from stealthlab.planner.settings import Settings

PLAYTHROUGHS, DEATHS, TREES, ATTEMPTS = FILES = "playthroughs.jsonl", "deaths.jsonl", "trees.npz", "attempts.jsonl"
TREE_TABLES = {"searches": SEARCH, "dead_states": CELL_COUNTS, "tallies": TALLY}


def save_results(
    folder: str | PathLike[str],
    level_file: LevelFile,
    analysis: Analysis,
    extra: Mapping[str, bytes] | None = None,
    summary: Summary | None = None,
) -> None:
    """`extra` holds more files by name, such as pictures. `summary` is the analysis's, if it is made already."""
    write_folder(*analysis_contents(Path(folder), level_file, analysis, extra or {}, summary or summarize(analysis)))


def analysis_contents(
    folder: Path, level_file: LevelFile, analysis: Analysis, extra: Mapping[str, bytes], summary: Summary
) -> Contents:
    batch = analysis.batch
    files: dict[str, Iterable[bytes]] = {
        PLAYTHROUGHS: json_lines(batch.playthroughs, analysis.risks, analysis.level),
        DEATHS: chain.from_iterable(
            json_lines(runs, risks_of(analysis.occupancy, runs), analysis.level) for runs in batch.deaths.pieces()
        ),
        ATTEMPTS: _attempt_lines(analysis),
        TREES: [npz_of({name: getattr(batch, name) for name in TREE_TABLES})],
    }
    return results_contents(folder, level_file, summary, files, extra)


def _attempt_lines(analysis: Analysis) -> Iterator[bytes]:
    if attempts := analysis.attempts:
        names, runs = analysis.level.enemy_names, attempts.playthroughs
        notes = (
            {"knew_patrols": knew, "out_of_time": late}
            | ({"spotted": {"by": names[by], "why": Mistake(why).name.lower(), "seconds": seconds}} if by >= 0 else {})
            for by, why, seconds, late, knew in attempts.notes.tolist()
        )
        yield from json_lines(runs, risks_of(analysis.occupancy, runs), analysis.level, notes)


def _read_attempts(path: Path, level: Level, horizon: float, saved: Summary) -> Attempts:
    runs, notes = _read_playthroughs(path, level, horizon), []
    with reading(path), path.open("rb") as file:
        for record in (json.loads(line) for line in file if line.strip()):
            seen = record.get("spotted")
            how = (
                (level.enemy_names.index(seen["by"]), Mistake[seen["why"].upper()], seen["seconds"])
                if seen
                else (-1, 0, 0)
            )
            notes.append((*how, record["out_of_time"], record["knew_patrols"]))
        if len(runs) != saved["count"]:
            raise ValueError(f"it has {len(runs):,} attempts of {saved['count']:,}")
        return Attempts(saved["skill"], runs, np.array(notes, NOTE))


def load_results(folder: str | PathLike[str]) -> tuple[LevelFile, Analysis]:
    """Open saved results. The grid is built again; nothing is searched."""
    folder = Path(folder)
    level_file = saved_level(folder)
    with reading(folder / SUMMARY) as path:
        summary = json.loads(path.read_bytes())
        played = summary.get("attempts") or {"count": 0, "skill": Settings.skill, "curve": []}
        searched = (summary[key] for key in ("searches", "samples", "seed", "style"))
        settings = replace(Settings(*searched), attempts=played["count"], skill=played["skill"])
        curve = tuple(
            CurvePoint(
                point["skill"], point["count"], {key: one["count"] for key, one in point.items() if type(one) is dict}
            )
            for point in played["curve"]
        )
        level, horizon = level_file.level, _saved_horizon(summary["grid"]["horizon"], level_file.level)
        seconds = float(summary["seconds"]["grid"]), float(summary["seconds"]["search"])
    playthroughs, deaths = (_read_playthroughs(folder / name, level, horizon) for name in (PLAYTHROUGHS, DEATHS))
    with reading(folder / TREES) as path:
        searches, dead_states, tallies = tables_in(path, TREE_TABLES)
        rows, columns = grid_shape(level)
        if len(tallies) != len(level.enemies) or dead_states["cell"].max(initial=0) >= rows * columns:
            raise ValueError(f"it belongs to another level than {LEVEL}")
    for name, runs, due in ((PLAYTHROUGHS, playthroughs, searches["solved"]), (DEATHS, deaths, searches["dead"] > 0)):
        with reading(folder / name):
            if len(runs) != due.sum():
                raise ValueError(f"it has {len(runs):,} playthroughs of {due.sum():,}")
    with ThreadPoolExecutor() as executor:
        occupancy = occupancy_of(level, executor, horizon)
    return level_file, Analysis(
        occupancy,
        settings,
        Batch(searches, playthroughs, deaths, dead_states, tallies),
        *seconds,
        summary.get("by_hand") is True,
        _read_attempts(folder / ATTEMPTS, level, horizon, played) if played["count"] else None,
        curve,
    )


def _saved_horizon(horizon: float, level: Level) -> float:
    longest = limits.MOST_TICKS * level.grid.tick + HORIZON_STEP  # a chosen horizon is rounded up
    if not (0 < horizon <= longest and level.grid.horizon in (None, horizon)):
        raise ValueError(f"its horizon, {horizon}, is not one that {LEVEL} can have")
    return float(horizon)


def check_detours(runs: Playthroughs, level: Level) -> None:
    """Kernels index a patrol by how late its enemy is, unchecked."""
    detours, owners = runs.of(Event.DETOUR)
    whose, ticks = (
        owners * len(level.enemies) + detours["subject"],
        (detours["end"] - detours["start"]) / level.grid.tick,
    )
    order = np.argsort(whose, kind="stable")
    overlaps = (np.diff(whose[order]) == 0) & (detours["start"][order][1:] < detours["end"][order][:-1] - ROUNDING)
    if overlaps.any() or not ((ticks >= 0) & (ticks <= MOST_TICKS + 1)).all():
        raise ValueError("a detour's times are out of order")


def _read_playthroughs(path: Path, level: Level, horizon: float) -> Playthroughs:
    def parsed(lines: Iterable[bytes]) -> Playthroughs:
        runs = Playthroughs.from_records((json.loads(line) for line in lines if line.strip()), level)
        is_planned = np.isin(runs.events["kind"], (Event.TAKEDOWN, Event.DETOUR, Event.KEYFRAME))  # so may outlast play
        ends = np.where(is_planned & np.isfinite(runs.events["end"]), runs.events["start"], runs.events["end"])
        # Kernels and heat maps index by these, unchecked.
        for what, values, most in (
            ("a time", np.concatenate([runs.points["time"], runs.events["start"], ends]), horizon),
            ("an x", runs.points["x"], level.size[0]),
            ("a y", runs.points["y"], level.size[1]),
            ("a pack", runs.of(Event.PICKUP)[0]["subject"], len(level.health_packs) - 1),
        ):
            if not ((values >= 0) & (values <= most + ROUNDING)).all():
                raise ValueError(f"{what} is out of range")
        check_detours(runs, level)
        return runs

    with reading(path), path.open("rb") as file:
        with suppress(*MALFORMED):
            return parsed(file)
        file.seek(0)
        for number, line in enumerate(file, 1):  # again, slowly, to find the line
            try:
                parsed([line])
            except MALFORMED as error:
                raise ValueError(f"line {number} is not a playthrough of this level ({error})") from None
        raise ValueError("it changed while it was being read")

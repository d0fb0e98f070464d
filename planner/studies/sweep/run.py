"""Running a sweep."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.level.model import Grid, Level
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, jsonable
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.difference import RISK
from stealthlab.planner.studies.difficulty import Difficulty, difficulty_of
from stealthlab.planner.studies.grid import VariantError, on_grid, shared_grid
from stealthlab.planner.studies.measures import SUCCESSES, AnyFigure, VerbFigure
from stealthlab.planner.studies.noise import Change, change_of_mean
from stealthlab.planner.studies.sweep.axes import Axis, axes_of, point_name, points_of
from stealthlab.planner.studies.sweep.journal import Journal, key_of
from stealthlab.planner.studies.trials import RunOptions, Trial, TrialResult, run_trials
from stealthlab.planner.studies.unplayed import require_stealth_level

LADDER_KEYS = ("clean", "takedowns", "stones")
PROOF_KEYS = ("stealth", "reason", "blockers", "fastest", "slack", "unwatched", "slack_exhaustive", *LADDER_KEYS)


@dataclass(frozen=True)
class Plan:
    """A sweep whose paths and values have all been checked."""

    level: Level
    axes: list[Axis]
    points: list[tuple[dict[str, Any], Level]]


@dataclass(frozen=True)
class Sweep:
    level: Level
    settings: Settings
    grid: Grid
    axes: list[Axis]
    points: list[Summary]  # each with its `values`, `difficulty`, `proof`, `attempts`, `figures` and `medians`
    resumed: int  # how many of them an earlier run had finished


def plan_sweep(level: Level, values: Mapping[str, Sequence[Any]]) -> Plan:
    """`values` holds those of each path, such as {"enemies.boss.health": [50, 99]}."""
    axes = axes_of(level, values)
    return Plan(level, axes, points_of(level, axes))


def sweep(
    plan: Plan,
    settings: Settings | None = None,
    options: RunOptions | None = None,
    *,
    folder: str | PathLike[str] | None = None,
    with_proof: bool = True,
) -> Sweep:
    """Each point is noted in `folder` as it finishes, and one that is found there is not run again."""
    require_stealth_level(plan.level)
    settings = settings or Settings()
    options = options or RunOptions()
    journal = Journal(Path(folder) if folder else None)
    try:
        grid = shared_grid([level for _, level in plan.points], options.earlier, options.stop)
        trials = [
            Trial(at, on_grid(level, grid), settings, with_proof, horizon=grid.horizon)
            for at, (_, level) in enumerate(plan.points)
        ]
        keys, finished = list(map(key_of, trials)), journal.read()
        due = [trial for trial, key in zip(trials, keys, strict=True) if key not in finished]
        resumed, progress = len(trials) - len(due), options.progress
        options = replace(options, progress=lambda done, _: progress(resumed + done, len(trials)))
        for trial, found in run_trials(due, options):
            finished[keys[trial.variant]] = point = _point(found)
            journal.add(keys[trial.variant], point)
    except VariantError as error:
        raise InputError(f"{point_name(plan.points[error.variant][0])}: {error}") from None
    points: list[Summary] = []
    hidden = () if any(level.has_verbs for _, level in plan.points) else tuple(VerbFigure)
    for (values, _), key in zip(plan.points, keys, strict=True):
        difficulty = _difficulty(finished[keys[0]], finished[key], len(keys) - 1) if points else None
        shown = {name: value for name, value in finished[key].items() if name != "outcomes"}
        for part in filter(shown.get, ("attempts", "figures")):
            shown[part] = {name: estimate for name, estimate in shown[part].items() if name not in hidden}
        points.append({"values": values, "difficulty": difficulty, **shown})
    return Sweep(plan.level, settings, grid, plan.axes, points, resumed)


def _point(found: TrialResult) -> Summary:
    """It has every figure, since a later sweep may set it beside a level with verbs."""
    assert found.searched
    medians = {key: found.searched.summary[key]["median"] for key in ("health_lost", "completion_time")}
    proof = found.proof and {key: found.proof[key] for key in PROOF_KEYS}
    point: Summary = {
        "proof": proof,
        "attempts": None,
        "figures": found.searched.measures.with_verbs().estimates(),
        "medians": medians,
    }
    if found.played:
        measures = found.played.measures.with_verbs()
        # A digit for each attempt, so that points from different runs can be paired.
        outcomes = {name: "".join(map(str, measures.figures[name].astype(int))) for name in SUCCESSES}
        point |= {"attempts": measures.estimates(), "outcomes": outcomes}
    return dict(json.loads(json.dumps(point)))  # just as the journal would give it back


def _difficulty(first: Summary, point: Summary, among: int) -> Difficulty | None:
    changes: dict[AnyFigure, Change] = {}
    for name in SUCCESSES if point["attempts"] else ():
        before, after = (np.array(list(each["outcomes"][name]), float) for each in (first, point))
        changes[name] = change_of_mean(before, after, RISK / among / len(SUCCESSES))
    return difficulty_of(changes, first["proof"], point["proof"])


def summarize_sweep(swept: Sweep) -> Summary:
    return {
        "format": RESULTS_FORMAT,
        "level": swept.level.name,
        "unplayed": director_keys(swept.level),
        **asdict(swept.settings),
        "grid": swept.grid.model_dump(),
        "axes": {axis.path: [*map(jsonable, axis.values)] for axis in swept.axes},
        "points": [
            point | {"values": {path: jsonable(value) for path, value in point["values"].items()}}
            for point in swept.points
        ],
    }

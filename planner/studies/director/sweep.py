"""A sweep under the Director."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.model import Level
from stealthlab.planner.director_runs.figures import RunRow
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, jsonable
from stealthlab.planner.settings import RunSettings
from stealthlab.planner.studies.director.sides import Side, Variant, play_variants, sides_of, summarize_side
from stealthlab.planner.studies.grid import VariantError
from stealthlab.planner.studies.sweep.axes import axes_of, point_name, points_of
from stealthlab.planner.studies.sweep.journal import Journal, key_of_runs
from stealthlab.planner.studies.sweep.run import Plan
from stealthlab.planner.studies.trials import RunOptions


@dataclass(frozen=True, eq=False)
class RunSweep:
    plan: Plan
    settings: RunSettings
    sides: list[Side]  # one for each of the plan's points
    resumed: int  # how many of them an earlier sweep had finished


def plan_run_sweep(level: Level, values: Mapping[str, Sequence[Any]], settings: RunSettings) -> Plan:
    """`values` holds those of each path, such as {"director.tank.health": [3000, 6000]}."""
    axes = axes_of(level, values, for_director=True)
    if settings.difficulty and (path := "director.difficulty") in values:
        raise InputError(f"{path}: would do nothing, since the difficulty is also given as {settings.difficulty}")
    return Plan(level, axes, points_of(level, axes, for_director=True))


def sweep_runs(
    plan: Plan, settings: RunSettings, options: RunOptions | None = None, *, folder: str | PathLike[str] | None = None
) -> RunSweep:
    """Each point is noted in `folder` as it finishes, and one that is found there is not played again."""
    journal, keys = (
        Journal(Path(folder) if folder else None),
        [key_of_runs(level, settings) for _, level in plan.points],
    )
    finished = {key: point.get("rows", ()) for key, point in journal.read().items()}
    variants = [
        Variant(point_name(values), level, settings, [*map(RunRow.model_validate, finished.get(key, ()))])
        for (values, level), key in zip(plan.points, keys, strict=True)
    ]
    resumed = sum(bool(variant.rows) for variant in variants)
    try:
        for index, variant in play_variants(tuple(variants), options or RunOptions()):
            variants[index] = variant
            journal.add(keys[index], {"rows": [json.loads(row.model_dump_json()) for row in variant.rows]})
    except VariantError as error:
        raise InputError(f"{variants[error.variant].name}: {error}") from None
    return RunSweep(plan, settings, sides_of(variants), resumed)


def summarize_run_sweep(swept: RunSweep) -> Summary:
    return {
        "format": RESULTS_FORMAT,
        "game": "director",
        "level": swept.plan.level.name,
        **asdict(swept.settings),
        "axes": {axis.path: [*map(jsonable, axis.values)] for axis in swept.plan.axes},
        "points": [
            {"values": {path: jsonable(value) for path, value in values.items()}, **summarize_side(side)}
            for (values, _), side in zip(swept.plan.points, swept.sides, strict=True)
        ],
    }

"""Levels for the Director as a person gives them: saved runs to compare, keys set by hand, and a run frozen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Draft, Put
from stealthlab.engine.level.file import parse_level
from stealthlab.planner.director_runs.files import load_runs
from stealthlab.planner.director_runs.freeze import frozen_text
from stealthlab.planner.director_runs.tally import RunRecord
from stealthlab.planner.settings import STUDY_RUNS, RunSettings
from stealthlab.planner.studies.director.sides import Variant
from stealthlab.planner.studies.director.sweep import plan_run_sweep
from stealthlab.sandbox.files import write_file
from stealthlab.sandbox.sources import Source


def variant_of(source: Source, name: str) -> Variant:
    """Saved runs come with their settings and their rows."""
    level = source.level_file.level
    if not source.results:
        return Variant(name, level, RunSettings(STUDY_RUNS))
    if not source.holds_runs:
        raise InputError(f"{source.results}: holds searches, which cannot be compared with the Director's runs")
    saved = load_runs(source.results)
    if saved.controls is not None:
        raise InputError(f"{source.results}: holds one run by hand, which is too little to compare")
    if not saved.rows:
        advice = f"to play its level again, give {source.files[0]}"
        raise InputError(f"{source.results}: was saved by an older stealthlab, without each run's figures; {advice}")
    return Variant(name, level, saved.settings, saved.rows)


def with_settings(
    variants: Sequence[Variant], asked: Mapping[str, Any], other_seed: int | None = None
) -> list[Variant]:
    """Saved runs keep the settings that are not asked for, and levels take those of the first saved runs.

    Rows that were played with other settings are dropped.
    """
    model, found = next((one for one in variants if one.rows), variants[0]), []
    is_own = model.difficulty == model.level.director.difficulty  # and then each level keeps its own too
    usual = replace(model.settings, difficulty=None) if is_own else model.settings
    for index, one in enumerate(variants):
        settings = replace(one.settings if one.rows else usual, **asked)
        settings = replace(settings, seed=other_seed) if index and other_seed is not None else settings
        is_kept = replace(settings, runs=1) == replace(one.settings, runs=1) and settings.runs <= len(one.rows)
        found.append(replace(one, settings=settings, rows=one.rows[: settings.runs] if is_kept else ()))
    return found


def changes_for(source: Source, values: Mapping[str, Any], settings: RunSettings) -> list[Put]:
    """The edits that give each path its value. They are checked as a sweep's are."""
    plan = plan_run_sweep(source.level_file.level, {path: [value] for path, value in values.items()}, settings)
    return [Put(key, axis.values[0]) for axis in plan.axes for key in axis.keys]


def with_values(source: Source, values: Mapping[str, Any], settings: RunSettings) -> Source:
    """Its text changes too, so that saved results hold the level that was played."""
    if not values:
        return source
    text = Draft(source.level_file.text).changed(changes_for(source, values, settings)).text
    return replace(source, level_file=parse_level(text, source.level_file.source))


def write_frozen(path: Path, source: Source, record: RunRecord, difficulty: str) -> None:
    level = source.level_file.level
    changes = [Put(("name",), f"{level.name[:190]}, frozen"), Put(("director", "difficulty"), difficulty)]
    if level.background and source.folder.absolute() != path.parent.absolute():
        changes.append(Put(("background", "image"), str((source.folder / level.background.image).absolute())))
    write_file(path, frozen_text(source.level_file.text, record, changes).encode())

"""The layout of a draft, from which its cones are drawn. It takes over whatever an edit has not touched."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import stacked, starts_of
from stealthlab.engine.geometry.outline import Outline, boundary_segments
from stealthlab.engine.geometry.segments import SEGMENT
from stealthlab.engine.geometry.shapes import Regions
from stealthlab.engine.level.model import Enemy, Level
from stealthlab.engine.rules.patrol import KEYFRAME, Patrols, patrols_of
from stealthlab.engine.rules.world import Layout, world_of
from stealthlab.planner.grid.occupancy import layout_of


def edited_layout(level: Level, regions: Regions, earlier: Layout | None) -> Layout:
    """What `layout_of` gives."""
    if not earlier or earlier.regions is not regions or _frame_of(earlier.level) != _frame_of(level):
        return layout_of(level, regions, earlier)
    patrols = _patrols(level.enemies, earlier)
    return Layout(level, regions, patrols, world_of(level, regions, patrols, 0.0, earlier.world))


def _frame_of(level: Level) -> tuple[float, int]:
    return level.grid.cell, len(level.enemies)


def _patrols(enemies: Sequence[Enemy], earlier: Layout) -> Patrols:
    schedules = earlier.patrols.schedules.copy()
    keyframes = np.split(earlier.patrols.keyframes, schedules["first"][1:])
    for index, (new, old) in enumerate(zip(enemies, earlier.level.enemies, strict=True)):
        if new is not old:
            keyframes[index], (schedules[index],) = patrols_of([new])
    shifts = starts_of([*map(len, keyframes)])[:-1] - schedules["first"]
    for column in ("first", "cycle", "last"):
        schedules[column] += shifts
    return Patrols(stacked(keyframes, KEYFRAME), schedules)


def with_dragged(layout: Layout, dragged: Regions) -> Layout:
    """With more walls that cut its cones. It is fit only for casting rays: nothing counts as inside those walls."""
    world = layout.world
    opaque, low = _with_sides(world.opaque, dragged.opaque), _with_sides(world.low, dragged.low)
    return replace(layout, world=world._replace(opaque=opaque, low=low))


def _with_sides(outline: Outline, region: BaseGeometry) -> Outline:
    """Each side goes in every bucket that is near its bounding box."""
    if not len(sides := boundary_segments(region)):
        return outline
    rows, columns = outline.anchor_inside.shape
    numbers, ends = np.arange(rows * columns).reshape(rows, columns), sides.reshape(-1, 2, 2)
    boxes = np.hstack([ends.min(axis=1) - outline.pad, ends.max(axis=1) + outline.pad]) * outline.per_metre
    near = [
        numbers[top : bottom + 1, left : right + 1].ravel()
        for left, top, right, bottom in boxes.clip(0, (columns - 1, rows - 1) * 2).astype(int).tolist()
    ]
    order = np.argsort(buckets := np.concatenate(near))
    added = np.repeat(sides, [*map(len, near)], axis=0)[order].view(SEGMENT).ravel()
    starts = outline.starts + starts_of(np.bincount(buckets, minlength=numbers.size))
    segments = np.insert(outline.segments, outline.starts[buckets[order]], added)
    return outline._replace(segments=segments, starts=starts.astype(outline.starts.dtype))

"""Overlays with a colour for each cell: heat maps, and the grid's watched cells."""

import cmath
import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np
import pygame
from scipy import ndimage

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.replay import Moment
from stealthlab.engine.rules.poses import is_on_detour, patrol_tick
from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.grid.exposure import watched_cells
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.results.heat import ALL_TIME, AttemptHeat, Heat
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.canvas import Canvas, packed
from stealthlab.sandbox.draw.heat_marks import MOVEMENTS, HeatKind, mark_for
from stealthlab.sandbox.draw.legend import Legend
from stealthlab.sandbox.draw.sprites import surface_of
from stealthlab.sandbox.draw.theme import COLOURS, faded, ramp
from stealthlab.sandbox.wording import figure, percent
from stealthlab.sandbox.wording.heat import HEAT_WORDS

TOP_QUANTILE = 0.99  # of the cells that have any count: the scale ends there, so one hot cell cannot flatten it
GAMMA = 0.5  # counts have long tails, which a square root brings into view
SCALE_WINDOWS = 12  # stretches of time from which a moving window's one scale is taken
SPARSE = (
    *(Heat.PLAYER_DEATHS, Heat.COMBAT, Heat.ENEMY_DEATHS, Heat.NOISE, Heat.TAKEDOWNS),
    *(AttemptHeat.WAITING, AttemptHeat.SPOTTED, AttemptHeat.ENDED, AttemptHeat.NOISE, AttemptHeat.TAKEDOWNS),
    *(RunHeat.SPAWNS, RunHeat.DAMAGE, RunHeat.DOWNS),
)
IN_SECONDS = (Heat.TIME_SPENT, AttemptHeat.WAITING)
# From the floor up: the fuller, the lower.
STACKING = (*MOVEMENTS, Heat.EXPOSURE, Heat.TIME_SPENT, *SPARSE)
MARK_SPACING, MARK_SHIFT = 17, 4  # points: between one map's marks; and aside, so that two maps' do not coincide
MARK_STEPS = 8  # of size
EXPOSURE_ALPHA = 170
EXPOSURE_MARKS = (0.1, 0.25, 0.5, 1)
NEVER_SEEN = faded(COLOURS.never_seen, 0.55)
WATCHED = np.array([(0, 0, 0, 0), faded(COLOURS.enemy, 0.2), faded(COLOURS.enemy, 0.55)], np.uint8)  # never, may, must


class Maps(Hashable, Protocol):
    """The heat maps of searches, of attempts, or of runs under the Director."""

    def counts(self, kind: Any, during: tuple[float, float] = ALL_TIME) -> Array: ...

    def times(self, kind: Any) -> Array: ...


@dataclass(frozen=True)
class OnLeg:
    """Heat maps, limited to one leg."""

    maps: Any  # of searches or of attempts
    leg: str

    def counts(self, kind: Any, during: tuple[float, float] = ALL_TIME) -> Array:
        return np.asarray(self.maps.counts(kind, during, self.leg))

    def times(self, kind: Any) -> Array:
        return np.asarray(self.maps.times(kind))


@dataclass(frozen=True, eq=False)
class HeatLayer:
    kind: HeatKind
    counts: Array  # (rows, columns)
    top: float  # the count at which the scale ends
    during: tuple[float, float]  # s
    image: pygame.Surface  # a pixel for each cell
    leg: str | None = None

    def count_at(self, share: float) -> float:
        """The count whose colour lies this far along the legend."""
        return self.top * share ** (1 / GAMMA)

    def share_of(self, count: float) -> float:
        return (count / self.top) ** GAMMA


def heat_colours(kind: HeatKind) -> Array:
    """(256, 4). A lone event must stand out, while a lone walk should not hide the floor."""
    colours = ramp(kind).copy()
    if kind == Heat.EXPOSURE:  # it covers the whole floor, and cones must show over it
        colours[:, 3] = EXPOSURE_ALPHA
    else:
        colours[:, 3] = 220 * np.minimum((0.9 if kind in SPARSE else 0.1) + np.linspace(0, 2, len(colours)), 1)
    return colours


def _top_of(kind: HeatKind, counts: Array) -> float:
    if kind == Heat.EXPOSURE:
        return 1.0
    top = float(np.quantile(counts[counts > 0], TOP_QUANTILE, method="lower")) if counts.any() else 1.0
    return float(f"{top:.2g}")


def steady_top(maps: Maps, kind: HeatKind, alpha: float) -> float:
    """One end of scale for every window of t ± alpha, so that colours keep their meaning as time runs."""
    if kind == Heat.EXPOSURE:
        return 1.0
    times = maps.times(kind)
    middles = np.quantile(times, np.linspace(0.15, 0.9, SCALE_WINDOWS)) if len(times) else [0.0]
    return float(np.median([_top_of(kind, maps.counts(kind, (time - alpha, time + alpha))) for time in middles]))


def heat_layer(
    maps: Maps, kind: HeatKind, during: tuple[float, float] = ALL_TIME, top: float | None = None
) -> HeatLayer:
    counts = maps.counts(kind, during)
    top = top or _top_of(kind, counts)
    some = counts > 0
    rgba = np.empty((*counts.shape, 4), np.uint8)
    rgba[:] = NEVER_SEEN if kind == Heat.EXPOSURE else (*ramp(kind)[0, :3], 0)
    if kind == Heat.EXPOSURE:  # chequered, so that it needs no colour to tell apart
        rgba[::2, ::2, 3] = rgba[1::2, 1::2, 3] = NEVER_SEEN[3] // 3
    rgba[some] = heat_colours(kind)[(np.minimum(counts[some] / top, 1) ** GAMMA * 255).astype(int)]
    if kind in SPARSE:  # a faint surround lets the eye find single cells
        rgba[~some & ndimage.maximum_filter(some, 3)] = (*ramp(kind)[60, :3], 70)
    return HeatLayer(kind, counts, top, during, surface_of(rgba), maps.leg if isinstance(maps, OnLeg) else None)


def draw_cells(surface: pygame.Surface, camera: Camera, image: pygame.Surface, cell: float, opacity: float) -> None:
    """Lay a pixel-for-each-cell image over the level, seen from above."""
    low = np.maximum(np.floor(np.divide(camera.floor_at((0, 0)), cell)), 0)
    high = np.minimum(np.ceil(np.divide(camera.floor_at(camera.size), cell)), image.size)
    if (high <= low).any():
        return
    corner, far = (np.floor(camera.project(*(cells * cell))) for cells in (low, high))
    side = cell * camera.scale  # pixels
    if side > max(camera.size):  # scaling cells this large up whole would take gigabytes
        corner, far = np.maximum(corner, -side), np.minimum(far, np.add(camera.size, side))
    part = image.subsurface(*low.tolist(), *(high - low).tolist())
    scale = pygame.transform.scale if side >= 2 else pygame.transform.smoothscale
    if opacity < 1:
        part = part.copy()
        part.fill((255, 255, 255, round(255 * opacity)), special_flags=pygame.BLEND_RGBA_MULT)
    surface.blit(scale(part, (far - corner).tolist()), corner.tolist())


def filled_layer(layers: Sequence[HeatLayer]) -> HeatLayer | None:
    """The one that colours its cells: a map that is on alone, or else movement. Any others are drawn as marks."""
    first = min(layers, key=lambda layer: STACKING.index(layer.kind), default=None)
    return first if first and (len(layers) == 1 or first.kind in MOVEMENTS) else None


def draw_heat_marks(canvas: Canvas, layers: Sequence[HeatLayer], cell: float) -> None:
    """A mark stands for a block of cells. It lies at the centre of their counts, and has the size of the highest."""
    camera, filled = canvas.camera, filled_layer(layers)
    marked = sorted((layer for layer in layers if layer is not filled), key=lambda layer: STACKING.index(layer.kind))
    block = math.ceil(MARK_SPACING * canvas.point / (cell * camera.scale))  # cells along a side
    corners = np.array([camera.floor_at((0, 0)), camera.floor_at(camera.size)]) / (cell * block)
    (left, top), (right, bottom) = np.maximum(corners.astype(int) + np.array([[-1], [2]]), 0) * block
    for index, layer in enumerate(marked):
        counts = layer.counts[top:bottom, left:right]
        rows, columns = np.nonzero(counts)
        values = counts[rows, columns]
        _, blocks = np.unique(rows // block * counts.shape[1] + columns // block, return_inverse=True)
        weights = np.bincount(blocks, values)
        x, y = (np.bincount(blocks, values * (at + 0.5)) / weights for at in (columns + left, rows + top))
        highest = np.zeros(len(weights))
        np.maximum.at(highest, blocks, values)
        steps = np.rint(np.minimum(highest / layer.top, 1) ** GAMMA * MARK_STEPS)
        shift = cmath.rect(MARK_SHIFT * canvas.point * (len(marked) > 1), math.tau * index / len(marked) + 1)
        pixels = camera.project(x * cell, y * cell) + np.array([shift.real, shift.imag])
        for step in np.unique(steps).tolist():
            sprite = mark_for(layer.kind, step / MARK_STEPS, canvas.point)
            places = np.rint(pixels[steps == step] - sprite.width / 2).tolist()
            canvas.surface.fblits([(sprite, place) for place in places])


def watched_image(occupancy: Occupancy, moment: Moment) -> pygame.Surface:
    """What the grid holds for the enemies still on patrol, as in the paper's Figure 2."""
    world = occupancy.world
    tick = min(math.floor(moment.time / world.tick + 0.5), world.poses.shape[1] - 1)
    ticks, row = np.where(moment.watching, tick, -1), moment.mission.row
    for enemy in np.flatnonzero(moment.watching).tolist() if world.has_verbs else ():  # any may be late, or away
        ticks[enemy] = -1 if is_on_detour(world, row, enemy, tick) else patrol_tick(world, row, enemy, tick)
    pixels = packed(WATCHED)[watched_cells(occupancy, ticks)]
    return pygame.image.frombuffer(pixels.data, (pixels.shape[1], pixels.shape[0]), "BGRA")


def heat_legends(layers: Sequence[HeatLayer], opacity: float) -> list[Legend]:
    filled = filled_layer(layers)
    return [
        heat_legend(layer)._replace(opacity=opacity, sprite=None if layer is filled else partial(mark_for, layer.kind))
        for layer in layers
    ]


def heat_legend(layer: HeatLayer) -> Legend:
    title, unit, _ = HEAT_WORDS[layer.kind]
    unit = unit if layer.leg is None else f"on the leg to {layer.leg}"
    if layer.during != ALL_TIME:
        title += f", {max(layer.during[0], 0):.0f}–{layer.during[1]:.0f} s"
    if layer.kind == Heat.EXPOSURE:
        marks = [(layer.share_of(share), percent(share)) for share in EXPOSURE_MARKS]
        return Legend(title, unit, heat_colours(layer.kind), [(0, ">0"), *marks], NEVER_SEEN)
    whole = layer.kind not in IN_SECONDS
    counts = [float(f"{layer.count_at(share):.1g}") for share in (0.3, 0.6)]
    counts = sorted({1.0, *(round(count) for count in counts if count >= 1.5)} if whole else {0.0, *counts})
    shares = [layer.share_of(count) for count in counts]
    marks = [(share, figure(count)) for share, count in zip(shares, counts, strict=True) if share < 0.82]
    marks.append((1, figure(layer.top) + "+" * bool(layer.counts.max() > layer.top)))
    return Legend(title, unit, heat_colours(layer.kind), marks if layer.counts.any() else [])

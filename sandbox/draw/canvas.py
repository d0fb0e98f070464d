"""A small canvas in world space. Places are in metres; widths and marks are in points, which follow the display."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pygame

from stealthlab.engine.arrays import Array, starts_of
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.camera import Camera, Pair
from stealthlab.sandbox.draw.stroke_kernel import stroke
from stealthlab.sandbox.draw.text import write
from stealthlab.sandbox.draw.theme import Colour, faded

LARGEST_MARK = 160  # pixels of radius, however far the view is zoomed in
LARGEST_GLOW = 700  # pixels of radius, past which a shape is filled flat
GLOW_STEP = 4  # pixels of radius, so that a scale that changes a little reuses the glows
MOST_DASHES = 2000  # of one line
DASH = 5  # points
DOT_SPACING = 2.2  # dots' widths
CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 49)).view(float).reshape(-1, 2)
LARGE_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 145)).view(float).reshape(-1, 2)  # for one of several metres


def new_surface(size: tuple[int, int]) -> pygame.Surface:
    """Opaque, in the pixel format that strokes need."""
    return pygame.Surface(size, 0, 32, (0xFF0000, 0xFF00, 0xFF, 0))


def packed(colours: Colour | Array) -> Array:
    """0xAARRGGBB, from (..., 4)."""
    return np.ascontiguousarray(np.asarray(colours, np.uint8)[..., [2, 1, 0, 3]]).view("<u4")[..., 0]


@dataclass(frozen=True)
class Canvas:
    surface: pygame.Surface  # from new_surface
    camera: Camera
    point: float  # pixels
    time: float = 0.0  # the height at which things are drawn, when the camera is tilted

    def pixels(self, places: Any) -> Array:
        """(..., 2) from (..., 2), or from (..., 3) with a time for each."""
        places = np.asarray(places, float)
        if places.shape == (2,):  # plain floats are several times quicker, and each enemy asks for a few
            return self.camera.project(float(places[0]), float(places[1]), self.time)
        return self.camera.project(
            places[..., 0], places[..., 1], places[..., 2] if places.shape[-1] > 2 else self.time
        )

    def radius(self, metres: float, least: float) -> int:
        """In pixels, but at least so many points."""
        return round(min(max(metres * self.camera.scale, least * self.point), LARGEST_MARK))

    def strokes(self, ends: Array, colours: Colour | Array, width: float = 1) -> None:
        """Lines between pixels (n, 2, 2), in one colour or in packed ones (n,)."""
        ends = np.ascontiguousarray(ends, float).reshape(-1, 4)
        colours = np.full(len(ends), packed(colours)) if isinstance(colours, tuple) else np.ascontiguousarray(colours)
        buffer = np.frombuffer(self.surface.get_buffer(), np.uint32)  # type: ignore[call-overload]
        stroke(buffer.reshape(self.surface.height, -1), ends, colours, float(width * self.point))

    def dashed_lines(self, ends: Any, colour: Colour, width: float = 1) -> None:
        """As `dashed` draws each of the straight lines (n, 2, 2), but in one call."""
        begins, spans = (pixels := self.pixels(ends))[:, 0], pixels[:, 1] - pixels[:, 0]
        counts = np.minimum((np.hypot(*spans.T) / (2 * DASH * self.point)).astype(int) + 1, MOST_DASHES)
        lines = np.repeat(np.arange(len(counts)), counts)
        dashes = np.arange(len(lines)) - starts_of(counts)[lines]
        shares = (2 * dashes[:, None] + (0, 1)) / (2 * counts[lines, None] - 1)
        self.strokes(begins[lines, None] + shares[..., None] * spans[lines, None], colour, width)

    def path(self, places: Any, colour: Colour, width: float = 1) -> None:
        self.polyline(self.pixels(places), colour, width)

    def polyline(self, pixels: Array, colour: Colour, width: float = 1) -> None:
        self.strokes(np.stack([pixels[:-1], pixels[1:]], axis=1), colour, width)

    def dotted(self, pixels: Array, colour: Colour, size: float = 3) -> None:
        along = np.append(0, np.hypot(*np.diff(pixels, axis=0).T).cumsum())
        stops = np.linspace(0, along[-1], min(int(along[-1] / (DOT_SPACING * size * self.point)) + 2, 2000))
        dots = np.stack([np.interp(stops, along, pixels[:, axis]) for axis in (0, 1)], axis=1)
        self.stamp_pixels(sprites.dot(round(size * self.point), colour), dots)

    def dashed(self, places: Any, colour: Colour, width: float = 1) -> None:
        pixels = self.pixels(places)
        along = np.append(0, np.hypot(*np.diff(pixels, axis=0).T).cumsum())
        cuts = np.linspace(0, along[-1], 2 * min(int(along[-1] / (2 * DASH * self.point)) + 1, MOST_DASHES))
        self.strokes(np.stack([np.interp(cuts, along, pixels[:, axis]) for axis in (0, 1)], axis=1), colour, width)

    def ring(self, at: Pair, radius: float, colour: Colour, width: float = 1) -> None:
        """A circle on the floor, in metres."""
        self.path(at + radius * CIRCLE, colour, width)

    def arcs(self, at: Any, radius: float) -> list[Array]:
        """The parts of a circle on the floor that lie within the level, each as places (n, 2)."""
        ring = at + radius * LARGE_CIRCLE
        kept = np.clip(ring, 0, self.camera.level)
        is_inside = (kept == ring).all(axis=1)
        runs = np.flatnonzero(np.diff(is_inside[:-1] | is_inside[1:], prepend=False, append=False)).reshape(-1, 2)
        return [kept[first : last + 1] for first, last in runs]

    def disc(self, at: Any, radius: float, colour: Colour) -> None:
        """Translucent, on the floor, and within the level."""
        self.wash([np.clip(at + radius * LARGE_CIRCLE, 0, self.camera.level)], colour)

    def halo(self, at: Any, radius: float, colour: Colour, width: float = 1.5) -> None:
        """A circle that faces the viewer, in pixels."""
        self.polyline(self.pixels(at) + radius * CIRCLE, colour, width)

    def dial(self, at: Any, radius: float, share: float, colour: Colour, shift: Any = 0) -> None:
        """A halo, of which a share is lit, clockwise from the top. `shift` is in pixels."""
        centre, angles = self.pixels(at) + shift, np.linspace(0, 2 * np.pi * min(max(share, 0), 1), len(CIRCLE))
        self.polyline(centre + radius * CIRCLE, faded(colour, 0.2), 2.4)
        self.polyline(centre + radius * np.column_stack([np.sin(angles), -np.cos(angles)]), colour, 2.4)

    def wash(self, rings: Sequence[Array], colour: Colour) -> None:
        """A translucent polygon on the floor: its outline, and then any holes."""
        outline, *holes = (self.pixels(ring) for ring in rings)
        low, high = (
            np.maximum(outline.min(axis=0), 0).astype(int),
            np.minimum(outline.max(axis=0) + 1, self.surface.size),
        )
        if (high > low).all():
            layer = pygame.Surface((high - low).tolist(), pygame.SRCALPHA)
            for ring, fill in ((outline, colour), *((hole, (0, 0, 0, 0)) for hole in holes)):
                pygame.draw.polygon(layer, fill, (ring - low).tolist())
            self.surface.blit(layer, low.tolist())

    def polygon(self, pixels: Array, colour: Colour) -> None:
        """Opaque, with smooth edges."""
        corners = (pixels - 0.5).tolist()
        pygame.draw.polygon(self.surface, colour, np.rint(corners).tolist())
        pygame.draw.aalines(self.surface, colour, True, corners)

    def beams(
        self, pixels: Array, starts: Array, sources: Array, reaches: Array, colours: Sequence[Colour], rim: float
    ) -> None:
        """Translucent polygons, each fading from its source to `rim` of its opacity at its reach in metres.

        Their corners are the `pixels` (n, 2) from each of the `starts` to the next. `sources` are pixels too.
        """
        radii = ((reaches * self.camera.scale).astype(int) // GLOW_STEP + 2) * GLOW_STEP
        lows = np.maximum(np.minimum.reduceat(pixels, starts[:-1]), 0).astype(int)
        sizes = (np.minimum(np.maximum.reduceat(pixels, starts[:-1]) + 1, self.surface.size) - lows).astype(int)
        within, offsets = pixels - np.repeat(lows, np.diff(starts), axis=0), sources - lows - radii[:, None]
        for (first, end), low, size, offset, radius, colour in zip(
            pairwise(starts.tolist()),
            lows.tolist(),
            sizes.tolist(),
            offsets.tolist(),
            radii.tolist(),
            colours,
            strict=True,
        ):
            if min(size) <= 0:
                continue
            layer, flat = pygame.Surface(size, pygame.SRCALPHA), radius > LARGEST_GLOW
            fill = (*colour[:3], round(colour[3] * (rim + (1 - rim) / 4))) if flat else (255,) * 4
            pygame.draw.polygon(layer, fill, within[first:end].tolist())
            if not flat:
                layer.blit(sprites.glow(radius, colour, rim), offset, special_flags=pygame.BLEND_RGBA_MIN)
            self.surface.blit(layer, low)

    def stamp(self, sprite: pygame.Surface, places: Any) -> None:
        """Centre a sprite on one place or on many."""
        self.stamp_pixels(sprite, self.pixels(places))

    def stamp_pixels(self, sprite: pygame.Surface, pixels: Array) -> None:
        pixels = pixels.reshape(-1, 2)
        if len(pixels) == 1:  # as most are, and plain floats are several times quicker
            (x, y), (width, height) = pixels[0].tolist(), sprite.size
            if -width < x < self.surface.width + width and -height < y < self.surface.height + height:
                self.surface.blit(sprite, (round(x - width / 2), round(y - height / 2)))
            return
        corners = np.rint(pixels - np.divide(sprite.size, 2))
        seen = ((corners > np.negative(sprite.size)) & (corners < self.surface.size)).all(axis=1)
        self.surface.fblits([(sprite, corner) for corner in corners[seen].astype(int).tolist()])

    def label(self, words: str, at: Any, size: float, colour: Colour, drop: float = 0) -> None:
        """Bold, and centred so many points below a place."""
        centre = self.pixels(at) + np.array([0, drop * self.point])
        write(self.surface, words, centre, size * self.point, colour, "center", bold=True)

    def shows(self, x: Array, y: Array, reach: Any) -> Array:
        """Whether anything within `reach` metres of each place could be in view."""
        pixels, margin = self.camera.project(x, y, self.time), np.reshape(reach, (-1, 1)) * self.camera.scale + 20
        return np.asarray(((pixels > -margin) & (pixels < self.surface.size + margin)).all(axis=1))

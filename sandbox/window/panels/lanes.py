"""Under the timeline, a lane for each enemy."""

import math
from collections.abc import Hashable

import numpy as np
import pygame
from pygame import FRect

from stealthlab.engine.play.departures import poses_over, stops_in
from stealthlab.engine.play.lanes import lanes_of
from stealthlab.engine.play.meters import meters_of
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.rules.events import EVENT, Cause, Event
from stealthlab.engine.rules.world import Layout
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.symbols import symbol
from stealthlab.sandbox.draw.theme import COLOURS, faded
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.modes.mode import Mode
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.ui.table import scrolled

LANE, NAMES, MOST_LANES = 13, 84, 6  # points high and wide; in view at once
PATROL_SAMPLES = 400  # along a lane
MOST_LINES = 8  # of detours and finds, in a tooltip
CAUSES = {Cause.PLAYER: "a glimpse", Cause.NOISE: "a noise", Cause.BODY: "a body"}
KEY = "Thick while it moves, thin while it stands, and blank while it is not there"


def can_have_lanes(mode: Mode) -> bool:
    return mode.unit == "s" and mode.family in (Family.SEARCH, Family.EDIT, Family.PLAY)


def lanes_height(mode: Mode) -> int:
    """In points."""
    return LANE * min(len(mode.live.level.enemies), MOST_LANES) * (mode.controls.with_lanes and can_have_lanes(mode))


class _Patrols:
    """Those who see the player come first, in that order."""

    def __init__(self, layout: Layout, run: Playthrough | None, length: float) -> None:
        self.lanes, self.names = lanes_of(layout, run), layout.level.enemy_names
        self.alarms = [enemy.alarm for enemy in layout.level.enemies]
        self.order = np.argsort(self.lanes.sees, kind="stable") if len(self.names) > MOST_LANES else None
        self.times = np.linspace(0, length, PATROL_SAMPLES + 1)
        self.end = run.duration if run else length
        self.events, self.tick = run.events if run else np.empty(0, EVENT), layout.world.tick
        self.stops = stops_in(layout, self.events)
        self.meters = (
            meters_of(layout, run).values if run and layout.world.has_verbs else np.zeros((0, len(self.names)))
        )
        poses, _ = poses_over(layout, self.events, np.tile(self.times, (len(self.names), 1)))
        self.moves = np.any([np.diff(poses[column]) != 0 for column in ("x", "y", "facing")], axis=0)
        self._pictures: dict[int, pygame.Surface] = {}

    def _own(self, enemy: int, kind: Event) -> list[tuple[float, float, float]]:
        """The start, the end and the amount of each of an enemy's events of a kind."""
        is_own = (self.events["kind"] == kind) & (self.events["subject"] == enemy)
        return list(self.events[is_own][["start", "end", "amount"]].tolist())

    def picture(self, enemy: int, size: tuple[int, int], point: float) -> pygame.Surface:
        if enemy not in self._pictures:
            self._pictures[enemy] = self._drawn(enemy, size, point)
        return self._pictures[enemy]

    def _drawn(self, enemy: int, size: tuple[int, int], point: float) -> pygame.Surface:
        lanes, surface, scale = self.lanes, pygame.Surface(size, pygame.SRCALPHA), size[0] / self.times[-1]
        sees, fight_end, falls = lanes.sees[enemy], lanes.fight_ends[enemy], lanes.falls[enemy]

        def bar(start: float, end: float, thickness: float, colour: tuple[int, ...]) -> None:
            left, height = round(start * scale), max(round(thickness * point), 1)
            surface.fill(colour, (left, (size[1] - height) // 2, round(end * scale) - left, height))

        stops = min(self.stops[enemy], self.end)
        edges = np.unique(np.minimum(np.append(self.times, lanes.changes), stops))
        there = lanes.there[enemy, lanes.changes.searchsorted(edges[:-1], "right") - 1]
        moves = self.moves[enemy, np.minimum(self.times.searchsorted(edges[:-1], "right"), PATROL_SAMPLES) - 1]
        ink = faded(COLOURS.alarm if self.alarms[enemy] else COLOURS.enemy, 0.42)
        for index in np.flatnonzero(there):
            bar(edges[index], edges[index + 1], 4 if moves[index] else 1.5, ink)
        for tick in np.flatnonzero(self.meters[:, enemy]):
            swell = 2 + (LANE - 3) * self.meters[tick, enemy]
            bar(tick * self.tick, min((tick + 1) * self.tick, self.end), swell, faded(COLOURS.suspicion, 0.5))
        for start, end, _ in self._own(enemy, Event.DETOUR):
            bar(start, min(end, stops), 3, COLOURS.suspicion)
        if fight_end < math.inf:
            bar(sees, fight_end, 7, COLOURS.fight)
        if falls < math.inf:
            bar(falls, self.end, 1, faded(COLOURS.fallen, 0.6))
        for time, mark in (
            *((start, symbol("found", round(12 * point), lit=True)) for start, *_ in self._own(enemy, Event.FIND)),
            (sees, sprites.dot(round(9 * point), COLOURS.fight)),
            (falls, sprites.cross(round(10 * point), COLOURS.text)),
        ):
            if time < math.inf:
                surface.blit(mark, mark.get_rect(center=(time * scale, size[1] / 2)).clamp(surface.get_rect()))
        return surface

    def lines(self, enemy: int) -> list[str]:
        sees, falls = self.lanes.sees[enemy], self.lanes.falls[enemy]
        stirs = [
            (start, f"Looks into {CAUSES[Cause(int(cause))]} from {start:.1f} s to {min(end, self.stops[enemy]):.1f} s")
            for start, end, cause in self._own(enemy, Event.DETOUR)
        ]
        stirs += [(at, f"Finds {self.names[int(body)]} at {at:.1f} s") for at, _, body in self._own(enemy, Event.FIND)]
        seen = [f"Sees the player at {sees:.1f} s"] * bool(sees < math.inf)
        fallen = [f"Falls at {falls:.1f} s"] * bool(falls < math.inf)
        return [self.names[enemy], *(words for _, words in sorted(stirs)[:MOST_LINES]), *seen, *fallen, KEY]


class EnemyLanes:
    def __init__(self) -> None:
        self._kept: tuple[Hashable, _Patrols] | None = None

    def draw(self, ui: WindowUi, area: FRect, rail: FRect, scene: Scene) -> None:
        """`rail` is as wide as the mode's length."""
        mode = ui.state.mode
        if not (scene.occupancy and mode.length):
            return
        key = scene.occupancy, mode, mode.subject, mode.length, tuple(rail), ui.point
        if not self._kept or self._kept[0] != key:
            self._kept = key, _Patrols(scene.occupancy, scene.playthrough, mode.length)
        patrols = self._kept[1]
        for place, row in scrolled(ui, area, len(patrols.names), mode.controls, "lanes_top", LANE):
            enemy = place if patrols.order is None else int(patrols.order[place])
            lane, name = ui.pixels(row.move_to(left=rail.left, width=rail.width)), row.move_to(width=NAMES)
            ui.text(patrols.names[enemy], name.midright, 10.5, COLOURS.muted, "midright", most=NAMES - 4)
            ui.screen.blit(patrols.picture(enemy, lane.size, ui.point), lane)
            ui.zone(name, "lane", patrols.lines(enemy))

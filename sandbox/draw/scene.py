"""A scene says what to draw. A painter draws it, and keeps the parts that have not changed."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.geometry.shapes import same_regions
from stealthlab.engine.level.model import Level
from stealthlab.engine.nav.arena import Arena
from stealthlab.engine.play.playthrough import Playthrough, Playthroughs
from stealthlab.engine.play.replay import Moment, moment_of
from stealthlab.engine.rules.events import EVENT
from stealthlab.engine.rules.state import Kind
from stealthlab.engine.rules.world import Layout
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.canvas import Canvas, new_surface
from stealthlab.sandbox.draw.legend import Legend, draw_legends
from stealthlab.sandbox.draw.overlays import actors, areas, belief, cells, cones, fog, horde, spacetime, tree, verbs
from stealthlab.sandbox.draw.overlays.areas import flow_legend
from stealthlab.sandbox.draw.overlays.background import draw_background, read_picture
from stealthlab.sandbox.draw.overlays.belief import BELIEF_LEGEND, BeliefView
from stealthlab.sandbox.draw.overlays.cells import HeatLayer
from stealthlab.sandbox.draw.overlays.horde import RunView, Tool
from stealthlab.sandbox.draw.overlays.mission import MissionMap, Prompt, draw_prompt, has_room_for_names
from stealthlab.sandbox.draw.overlays.sketch import Sketch, draw_sketch
from stealthlab.sandbox.draw.overlays.terrain import Terrain
from stealthlab.sandbox.draw.overlays.tree import tree_legend
from stealthlab.sandbox.draw.overlays.verbs import Aim
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.draw.tree_view import TreeView

Kept = TypeVar("Kept")
BACKGROUND_HEAT = 0.45  # the opacity of heat maps under a tree or a crowd, which they would drown
MARKED_HEAT = 0.6  # and under the marks of other maps
RUN_HEAT = 0.75  # and under a run, or the editor's marks
TEXTURE_POINT = 2  # pixels to a point on the floor of space-time, which is drawn at about half size


class Overlay(StrEnum):
    CONES = "cones"
    WATCHED = "watched"
    ROUTES = "routes"


class Answer(Hashable, Protocol):
    """Something found out, drawn over the level, such as its routes or a proof's front."""

    def draw_floor(self, canvas: Canvas) -> None:
        """What lies under the walls. It is kept for as long as the answer compares equal."""

    def draw_marks(self, canvas: Canvas) -> None:
        """What lies over everything, in each frame."""

    def legends(self) -> list[Legend]: ...


@dataclass(frozen=True, eq=False)
class Scene:
    occupancy: Layout | None = None  # until there is one, enemies are drawn at their posts with no cones
    time: float = 0.0
    playthrough: Playthrough | None = None
    belief: BeliefView | None = None  # of the playthrough's player, if that is a simulated one
    crowd: Playthroughs | None = None
    tree: TreeView | None = None
    heat: tuple[HeatLayer, ...] = ()
    overlays: frozenset[Overlay] = frozenset([Overlay.CONES])
    draft: bool = False  # fewer lines, for a view that is being dragged
    arena: Arena | None = None  # makes it a scene of the Director's game, which has no patrols or packs
    run: RunView | None = None
    sketch: Sketch | None = None
    ghost: Playthrough | None = None
    advice: Playthrough | None = None
    answer: Answer | None = None
    is_whole: bool = True  # or else the playthrough is only a beginning, whose outcome is a hope
    prompt: Prompt | None = None
    aim: Aim | None = None
    with_foresight: bool = True  # or else a detour shows only as far as it has been walked
    alone: int | None = None  # the one enemy whose cone shows

    def with_tree(self, view: TreeView) -> "Scene":
        is_whole = view.lit is not None and view.nodes["kind"][view.lit] == Kind.GOAL
        return replace(self, tree=view, time=view.stage[0], playthrough=view.stage[1], is_whole=bool(is_whole))

    @cached_property
    def moment(self) -> Moment | None:
        if not self.occupancy:
            return None
        moment, world = moment_of(self.occupancy, self.time, self.playthrough), self.occupancy.world
        if moment.meters is None or not self.playthrough or self.time <= self.playthrough.duration:
            return moment
        drained = world.enemies["drain"] * (self.time - self.playthrough.duration) / world.tick  # since a branch's end
        return replace(moment, meters=np.maximum(moment.meters - drained, 0))

    @property
    def lit_events(self) -> Array:
        """That the prisms follow: those of a tree's lit branch, on a level with verbs."""
        is_lit = self.tree and self.tree.lit is not None and self.occupancy and self.occupancy.world.has_verbs
        return self.tree.lit_playthrough.events if self.tree and is_lit else np.empty(0, EVENT)

    @property
    def heat_opacity(self) -> float:
        if self.tree or self.crowd or self.advice or self.belief:
            return BACKGROUND_HEAT
        if len(self.heat) > 1:
            return MARKED_HEAT
        return RUN_HEAT if self.run or self.sketch else 1.0

    @property
    def legends(self) -> list[Legend]:
        heat = cells.heat_legends(self.heat, self.heat_opacity)
        flow = [flow_legend(self.run.moment.arena)] if self.run and Tool.FLOW in self.run.tools else []
        found = self.answer.legends() if self.answer else []
        return [
            *heat,
            *flow,
            *found,
            *[BELIEF_LEGEND] * bool(self.belief),
            *(tree_legend(self.tree) if self.tree else ()),
        ]


def _split_shapes(level: Level, before: Level) -> tuple[Level, Level]:
    """The level with only the walls and zones that it had before, and with only the others."""
    still: dict[str, Any] = {}
    moved: dict[str, Any] = {}
    for key in ("walls", "zones"):
        old, still[key], moved[key] = set(getattr(before, key)), [], []
        for shape in getattr(level, key):
            (still if shape in old else moved)[key].append(shape)
    first, second = (level.model_copy(update={key: tuple(part[key]) for key in part}) for part in (still, moved))
    return first, second


class Painter:
    def __init__(
        self, level: Level, folder: Path | None = None, earlier: "Painter | None" = None, before: Level | None = None
    ) -> None:
        """A background is looked for from `folder`. Walls that an edit has not touched are taken from `earlier`.

        In a drag, `before` is the level as it began. The shapes that differ are then drawn over the rest, since
        merging them all at each step is slow.
        """
        self.level, self.background_fault, self._has_names = level, "", level.has_mechanics
        self._sneak_speed = level.player.top_sneak_speed * level.rewards_sneaking
        self._kept: dict[str, tuple[Hashable, Any]] = {}
        self._still: Level = level
        self.dragged: Terrain | None = None
        if before and not same_regions(before, level):
            self._still, dragged = _split_shapes(level, before)
            self.dragged = Terrain(dragged)
        if earlier and same_regions(earlier._still, self._still):
            self.terrain: Terrain = earlier.terrain
            same_floor = before and (earlier.level.background, earlier.level.grid) == (level.background, level.grid)
            names = ("frame", "legends", *(("ground", "routes") if same_floor else ()))
            self._kept = {name: kept for name, kept in earlier._kept.items() if name in names}
        else:
            self.terrain = Terrain(self._still)
        self.mission, self._picture = MissionMap(level), None
        try:
            if level.background and folder:
                self._picture = read_picture(folder / level.background.image)
        except InputError as error:
            self.background_fault = str(error)

    def _keep(self, name: str, key: Hashable, make: Callable[[], Kept]) -> Kept:
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = key, make()
        return self._kept[name][1]

    def paint(self, scene: Scene, camera: Camera, point: float) -> pygame.Surface:
        """The scene at the camera's size. `point` is the pixels to a point of type."""
        surface = self._keep("frame", camera.size, lambda: new_surface(camera.size))
        canvas = Canvas(surface, camera, point)
        surface.blit(self._with_routes(scene, canvas), (0, 0))
        if self.dragged:
            self.dragged.draw_walls(surface, camera)
        if scene.arena:
            self._draw_run(scene.arena, scene.run, canvas)
        elif scene.occupancy and scene.moment:
            self._draw_play(scene, scene.occupancy, scene.moment, canvas)
        else:
            self.mission.draw_floor(canvas, None)
            self.mission.draw_things(canvas, None)
            self.mission.draw_names(canvas, None, [])
            actors.draw_places(canvas, self.level, repeat(True))
            for enemy in self.level.enemies:
                actors.draw_enemy(canvas, enemy.at, math.radians(enemy.facing), enemy.alarm)
        if not (scene.playthrough or scene.crowd or scene.run):
            actors.draw_waiting_player(canvas, self.level)
        if scene.answer:
            scene.answer.draw_marks(canvas)
            if scene.playthrough and scene.moment:  # who would otherwise walk under them
                actors.draw_player(canvas, self.level, scene.moment)
        if scene.aim:
            verbs.draw_aim(canvas, scene.aim)
        if scene.prompt:
            draw_prompt(canvas, scene.prompt)
        if scene.sketch:
            draw_sketch(canvas, scene.sketch)
        key = scene.heat, scene.heat_opacity, scene.tree, scene.run and scene.run.tools, scene.answer, not scene.belief
        draw_legends(surface, self._keep("legends", key, lambda: scene.legends), point)
        return surface

    def _shapes(self, arena: Arena) -> areas.AreaShapes:
        return self._keep("areas", arena, lambda: areas.AreaShapes(arena))

    def _draw_run(self, arena: Arena, view: RunView | None, canvas: Canvas) -> None:
        areas.draw_zones(canvas, arena, bool(view and view.is_played))
        if view and view.is_played:
            fog.draw_fog(canvas, view.moment)
        if view:
            areas.draw_tools(canvas, self._shapes(arena), view)
        actors.draw_rings(canvas, self.level)
        actors.draw_places(canvas, self.level, ())
        if view:
            horde.draw_loot(canvas, view)
            horde.draw_events(canvas, view)
            horde.draw_infected(canvas, view.moment)
            horde.draw_survivors(canvas, view)

    def _draw_play(self, scene: Scene, occupancy: Layout, moment: Moment, floor: Canvas) -> None:
        canvas = replace(floor, time=scene.time)
        if scene.alone is not None:  # the others turn grey
            there = moment.mission.enemies & (np.arange(len(moment.poses)) == scene.alone)
            moment = replace(moment, mission=replace(moment.mission, enemies=there))
        self.mission.draw_floor(floor, moment)
        if Overlay.CONES in scene.overlays and scene.belief:
            is_lit = scene.belief.known | (moment.meters is not None and moment.meters > 0)
            cones.draw_cones(canvas, occupancy, replace(moment, patrolling=moment.patrolling & is_lit))
            belief.draw_expected_cones(canvas, occupancy, moment, scene.belief)
        elif Overlay.CONES in scene.overlays:
            cones.draw_cones(canvas, occupancy, moment)
        run = scene.playthrough if occupancy.world.has_verbs else None
        if canvas.camera.tilt:
            spacetime.draw_present(canvas)
        elif run:
            verbs.draw_noises(canvas, run, scene.time)
            verbs.draw_detours(canvas, run, moment, scene.with_foresight)
        if scene.tree:
            tree.draw_growth(canvas, scene.tree)
        elif scene.playthrough:
            actors.draw_trail(canvas, scene.playthrough, scene.time, not scene.belief, self._sneak_speed)
        if canvas.camera.tilt:
            spacetime.draw_departures(canvas, occupancy, scene.lit_events, scene.alone)
        if scene.advice:
            actors.draw_advice(canvas, scene.advice, scene.time)
            verbs.draw_planned_throws(canvas, scene.advice, COLOURS.goal)
        if scene.ghost:
            actors.draw_ghost(canvas, self.level, scene.ghost, scene.time)
        if scene.crowd:
            actors.draw_crowd(canvas, self.level, scene.crowd, scene.time)
        actors.draw_rings(floor, self.level)
        actors.draw_places(floor, self.level, moment.packs_left)
        self.mission.draw_things(floor, moment)
        marks = verbs.marks_of(run, moment) if run else []
        handles = [at for at, *_ in scene.sketch.handles] if scene.sketch else []
        taken = verbs.room_for(canvas, moment, marks, handles) if occupancy.world.has_verbs else []
        self.mission.draw_names(floor, moment, taken)
        if (self._has_names or scene.sketch) and has_room_for_names(canvas):
            actors.draw_enemy_names(canvas, self.level, moment, taken)
        if run and not scene.tree:
            actors.draw_stones(canvas, self.level, moment, taken)
        if run:
            verbs.draw_finds(canvas, run, moment)
        actors.draw_fight(canvas, moment)
        with_health = len(moment.fighting) if scene.belief or run else scene.playthrough and not scene.tree
        actors.draw_enemies(canvas, self.level, moment, bool(with_health))
        if scene.belief:
            belief.draw_knowledge(canvas, moment, scene.belief)
            if scene.playthrough and scene.time < scene.playthrough.duration:
                belief.draw_plan(canvas, moment, scene.belief)
        if scene.tree:
            actors.draw_fighters(canvas, moment)
            tree.draw_latest(canvas, scene.tree)
        else:
            actors.draw_player(canvas, self.level, moment)
            actors.draw_fighters(canvas, moment)
        if run and not canvas.camera.tilt:
            verbs.draw_throws(canvas, run, scene.time)
        verbs.draw_marks(canvas, moment, marks)

    def _with_routes(self, scene: Scene, canvas: Canvas) -> pygame.Surface:
        backdrop, layout = self._backdrop(scene, canvas), scene.occupancy
        if scene.arena or not layout or Overlay.ROUTES not in scene.overlays:
            return backdrop

        def make() -> pygame.Surface:
            surface = backdrop.copy()
            cones.draw_routes(replace(canvas, surface=surface), layout)
            return surface

        return self._keep("routes", (backdrop, canvas.point, layout.level.enemies), make)

    def _backdrop(self, scene: Scene, canvas: Canvas) -> pygame.Surface:
        """All that stays the same from frame to frame."""
        stage, view = self._stage(scene, canvas), scene.tree
        if not (view and (settled := tree.settled_nodes(view))):
            return stage

        def make() -> pygame.Surface:
            surface = stage.copy()
            tree.draw_settled(replace(canvas, surface=surface), view, scene.draft)
            return surface

        return self._keep("tree", (stage, canvas.point, view.trace, view.colouring, settled, scene.draft), make)

    def _stage(self, scene: Scene, canvas: Canvas) -> pygame.Surface:
        """The ground, and in space-time the prisms over it."""
        camera, occupancy, tilt = canvas.camera, scene.occupancy, canvas.camera.tilt
        if not (tilt and occupancy):
            return self._ground(scene, camera, canvas.point)
        texture = self._ground(scene, spacetime.texture_camera(camera.level), TEXTURE_POINT)
        with_prisms, events, alone = Overlay.CONES in scene.overlays, scene.lit_events, scene.alone
        shape = tilt.top, events.tobytes(), alone

        def make() -> pygame.Surface:
            tilted = replace(canvas, surface=new_surface(camera.size))
            spacetime.draw_floor(tilted, texture, scene.draft)
            name = "draft prisms" if scene.draft else "prisms"
            lines, colours = self._keep(
                name, shape, lambda: spacetime.prisms_of(occupancy, tilt.top, scene.draft, events, alone)
            )
            spacetime.draw_prisms(tilted, (lines, colours) if with_prisms else (lines[:0], colours[:0]), tilt.top)
            return tilted.surface

        return self._keep("tilted", (camera, canvas.point, texture, with_prisms, scene.draft, shape), make)

    def _ground(self, scene: Scene, camera: Camera, point: float) -> pygame.Surface:
        """The floor, what lies on it cell by cell, and the walls."""
        watched, run = scene.moment if Overlay.WATCHED in scene.overlays else None, scene.run
        tints = (run.tools & areas.TINTS, run.moment.director_state) if run and run.tools & areas.TINTS else None

        def make() -> pygame.Surface:
            surface = new_surface(camera.size)
            self.terrain.draw_floor(surface, camera)
            surface.set_clip(self.terrain.frame(camera))
            if self._picture and self.level.background:
                draw_background(surface, camera, self.level.background, self._picture)
            if run and tints:
                areas.draw_tints(Canvas(surface, camera, 1), self._shapes(run.moment.arena), run)
            if layer := cells.filled_layer(scene.heat):
                cells.draw_cells(surface, camera, layer.image, self.level.grid.cell, scene.heat_opacity)
            if scene.answer:
                scene.answer.draw_floor(Canvas(surface, camera, 1))
            if watched and isinstance(scene.occupancy, Occupancy):
                cells.draw_cells(
                    surface, camera, cells.watched_image(scene.occupancy, watched), self.level.grid.cell, 1
                )
            self.terrain.draw_walls(surface, camera)
            cells.draw_heat_marks(Canvas(surface, camera, point), scene.heat, self.level.grid.cell)
            return surface

        return self._keep("ground", (camera, point, scene.heat, scene.heat_opacity, watched, tints, scene.answer), make)

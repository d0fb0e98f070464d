"""The mode that edits the level, with its heat maps following along."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Put
from stealthlab.engine.level.mistakes import Mistake
from stealthlab.engine.rules.world import Layout
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.overlays.background import read_picture
from stealthlab.sandbox.draw.overlays.sketch import Arrow, Note, Sketch
from stealthlab.sandbox.draw.scene import Overlay, Painter, Scene
from stealthlab.sandbox.editor import items, links
from stealthlab.sandbox.editor.editor import Editor
from stealthlab.sandbox.editor.layout import edited_layout, with_dragged
from stealthlab.sandbox.editor.tools.link import LinkTool, link_at
from stealthlab.sandbox.editor.tools.select import SelectTool, handle_at
from stealthlab.sandbox.editor.tools.tool import Pointer, Tool
from stealthlab.sandbox.window.controls import Family, Page
from stealthlab.sandbox.window.modes.mode import Mode
from stealthlab.sandbox.window.modes.playthrough import SHARED_PAGES, TimedMode

REACH = 9  # points
LEAST_TIMELINE, LONGEST_TIMELINE, TIMELINE_STEP = 30.0, 3600.0, 10.0  # s
MOST_NOTES = 12


class EditMode(TimedMode):
    page_titles, family = ("Tools", *SHARED_PAGES), Family.EDIT
    has_attempts = True
    with_difference = False  # from the level as it was saved, in place of the heat maps

    def open(self) -> None:
        self.editor = Editor(self.live.document, self.host.tell)
        self.tool: Tool = SelectTool(self.editor)
        self.rows_top = 0
        self._pointer: Pair | None = None
        self._dragged: Pointer | None = None
        self._is_pressed = False  # with the tool now in hand
        self._layout: tuple[Painter, Layout, Layout] | None = None  # without the dragged walls, and with them

    def reset(self) -> None:
        """An edit starts an analysis, and must outlast it."""

    def enter(self, before: Mode) -> None:
        self.controls.playing, self.controls.time = False, 0.0
        self.controls.overlays.add(Overlay.ROUTES)
        self.choose_tool(SelectTool)

    def choose_tool(self, kind: type[Tool]) -> None:
        """Gives up whatever the last one had begun."""
        self.editor.document.abandon()
        self.tool, self._dragged, self._is_pressed = kind(self.editor), None, False

    def run(self, command: Callable[[Editor], object]) -> None:
        """A drag must end first, since its next move would build on the draft from before the command."""
        if self._is_pressed:
            self.choose_tool(type(self.tool))
        command(self.editor)

    def take_back(self, otherwise: Callable[[Editor], object]) -> None:
        """Whatever is half done goes before anything that is finished."""
        if self.editor.document.is_trying_out:
            self.choose_tool(type(self.tool))
        elif not self.tool.take_back():
            self.run(otherwise)

    @property
    def layout(self) -> Layout:
        """Of the draft itself, so that it shows at once, mistakes and all."""
        if self.live.results and self.live.is_current:
            return self.live.results.occupancy
        painter = self.live.painter
        if not self._layout or self._layout[0] is not painter:
            still = edited_layout(painter.level, painter.terrain.regions, self._layout[1] if self._layout else None)
            self._layout = painter, still, with_dragged(still, painter.dragged.regions) if painter.dragged else still
        return self._layout[2]

    @property
    def is_ready(self) -> bool:
        return self.live.has_kernels

    def advance(self, seconds: float) -> None:
        if self.is_ready:
            self.run_on(seconds)

    def take_drag(self) -> None:
        """Only the last of a frame's pointer moves is worth a new draft."""
        if dragged := self._dragged:
            self._dragged = None
            self.tool.drag(dragged)

    def scene(self) -> Scene:
        if not self.is_ready:
            return Scene()
        heat = (
            self.heat_layers(self.live.latest, self.controls.time)
            if self.live.latest and not self.editor.draft.faults[0]
            else ()
        )
        scene = Scene(
            self.layout,
            self.controls.time,
            heat=heat,
            overlays=frozenset(self.controls.overlays),
            sketch=self._sketch(),
        )
        if self.with_difference and (changed := self.baseline.slot.value) and changed.maps:
            scene = replace(scene, heat=(), answer=next(iter(changed.maps.values())))
        if moment := scene.moment:
            self.editor.enemies_now = np.column_stack([moment.poses["x"], moment.poses["y"]])
        return scene

    def _rings(self, item: items.Item) -> list[np.ndarray]:
        level = self.editor.draft.level
        if item[0] in items.SHAPES:
            return items.rings_of(items.part_of(level, item))
        return list(items.corners_of(level, item)[:, None]) or [np.empty((0, 2))]

    def _arrows(self) -> list[Arrow]:
        chosen, is_linking = set(self.editor.selection), isinstance(self.tool, LinkTool)
        return [
            Arrow(link.curve, link.term.negated, link.verb * (is_linking or bool(chosen & {link.source, link.target})))
            for link in self.editor.links
        ]

    def _sketch(self) -> Sketch:
        editor, level = self.editor, self.editor.draft.level
        handles = editor.handles if isinstance(self.tool, SelectTool) else []
        enemy = items.part_of(level, editor.enemy) if editor.enemy else None
        steps: dict[Pair, list[str]] = {}
        here = enemy.at if enemy else (0, 0)
        for number, step in enumerate(enemy.patrol if enemy else (), 1):
            here = step.to or here
            words = str(number) if step.to else f"wait {step.wait:g} s" if step.face is None else f"face {step.face:g}°"
            steps.setdefault(here, []).append(words)
        errors, warnings = editor.draft.faults
        notes: dict[object, Note] = {}
        for mistake in [*errors, *warnings][:MOST_NOTES]:  # one at each place, or they would hide each other
            notes.setdefault(mistake.at or mistake.path[:2], self._note(mistake, mistake in errors))
        return Sketch(
            [ring for item in editor.selection for ring in self._rings(item)],
            [(handle.at, handle.is_new, handle.label) for handle in handles],
            [(enemy.at, handle.at) for handle in handles if enemy and not handle.snaps],
            [(at, ", ".join(words)) for at, words in steps.items()],
            self.tool.guide(self._pointer),
            list(notes.values()),
            self._arrows(),
            [handle.circle for handle in handles if handle.circle],
        )

    def _note(self, mistake: Mistake, is_error: bool) -> Note:
        if mistake.at:
            return Note([np.array([mistake.at])], mistake.cause, is_error)
        item = mistake.path[:1] if mistake.path[0] in items.SINGLES else mistake.path[:2]
        if item[0] in items.SINGLES or (item[0] in items.LISTS and len(item) == 2):
            return Note(self._rings(item), mistake.cause, is_error)
        middle = np.array([self.editor.draft.level.size]) / 2
        return Note([middle], f"{mistake.key}: {mistake.cause}", is_error)

    def _pointer_at(self, pixel: Pair, point: float) -> Pointer:
        camera = self.controls.view.camera
        return Pointer(camera.floor_at(pixel), REACH * point / camera.scale, self.controls.shift)

    def press(self, pixel: Pair, point: float) -> bool:
        if self.is_ready:
            self.tool.press(self._pointer_at(pixel, point))
            self.rows_top, self._is_pressed = 0, True
            self.controls.page = Page.MODE
        return self.is_ready

    def drag(self, pixel: Pair, point: float) -> None:
        self._dragged = self._pointer_at(pixel, point) if self._is_pressed else None

    def release(self) -> None:
        self.take_drag()
        self.tool.release()
        self._is_pressed = False

    def point_at(self, pixel: Pair | None) -> None:
        self._pointer = self.controls.view.camera.floor_at(pixel) if pixel else None

    def describe(self, pixel: Pair, point: float) -> list[str]:
        place, reach, _ = self._pointer_at(pixel, point)
        if isinstance(self.tool, LinkTool) and (link := link_at(self.editor, place, reach)):
            return [
                links.sentence_of(self.editor.draft.level, link),
                "Click to reverse it, or Shift-click to remove it",
            ]
        if not isinstance(self.tool, SelectTool | LinkTool):
            return ["{:g}, {:g}".format(*self.editor.snapped(place))]
        if isinstance(self.tool, SelectTool) and (handle := handle_at(self.editor, place, reach)):
            return [handle.tip]
        item = self.editor.item_at(place, reach)
        return [items.name_of(self.editor.draft.level, item)] if item else []

    def finish(self) -> None:
        if not self.tool.finish():
            self.choose_tool(SelectTool)

    @property
    def has_hold(self) -> bool:
        return bool(self.editor.selection) or not isinstance(self.tool, SelectTool)

    def deselect(self) -> None:
        """Out of the tool first, and then out of the selection."""
        if isinstance(self.tool, SelectTool):
            self.editor.select([])
        self.choose_tool(SelectTool)

    def trace(self, path: Path) -> None:
        """Make a picture the background, as large as fits the level."""
        try:
            image, coarseness = read_picture(path)
        except InputError as error:
            self.host.complain(error)
            return
        folder, level = self.live.document.origin.parent, self.editor.draft.level
        name = path.relative_to(folder) if path.is_relative_to(folder) else path
        scale = min(side / (pixels * coarseness) for side, pixels in zip(level.size, image.size, strict=True))
        self.editor.change([Put(("background", "image"), name.as_posix()), Put(("background", "scale"), scale)])
        self.editor.select([])

    def click(self, pixel: Pair, point: float) -> None:
        """A press is taken by the tool, so there are no clicks."""

    def choose(self, steps: int) -> None:
        """Select the next thing in the file."""
        every, chosen = items.every_item(self.editor.draft.level), self.editor.selection
        self.choose_tool(SelectTool)
        self.rows_top = 0
        self.editor.select([every[(every.index(chosen[0][:2]) + steps if chosen else min(steps, 0)) % len(every)]])

    @property
    def length(self) -> float:
        """A lap of the slowest patrol."""
        if not self.is_ready:
            return 0.0
        lap = max(float(self.layout.patrols.schedules["lap"].max(initial=0)), LEAST_TIMELINE)
        return math.ceil(min(lap, LONGEST_TIMELINE) / TIMELINE_STEP) * TIMELINE_STEP

    def caption(self) -> str:
        return self.tool.hint

"""The modes that step through one search, from above or in space and time, and their page."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from pygame import FRect

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import Kind
from stealthlab.planner.results.verbs import has_stones
from stealthlab.planner.search.trace import Trace, trace_search
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.overlays.tree import kind_marks, mark_of, node_places, verb_mark
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.sprites import dot
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.draw.tree_view import Colouring, TreeView, node_lines, sample_line, top_time, verbs_in
from stealthlab.sandbox.window.controls import Page, after
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.jobs.threads import Latest
from stealthlab.sandbox.window.modes.mode import Mode, Track
from stealthlab.sandbox.window.modes.playthrough import SHARED_PAGES, PlaythroughMode, SearchMode
from stealthlab.sandbox.window.ui.widgets import BODY, PADDING, SMALL, Ui, cut, take
from stealthlab.sandbox.wording import counted

PICK_RADIUS = 9  # points
FIGHTS, DEATHS = (Kind.COMBAT,), (Kind.DEAD, Kind.DETECTED, Kind.SHUT_IN)
PICKUPS, DEEDS = (Kind.PACK,), (Kind.ACTION,)
LABEL = 74  # points wide


@dataclass
class _Cursor:
    """Where a person is in which tree. The two modes share one."""

    search: int = 0
    position: float = 0.0  # samples; only the whole part is shown
    selected: int | None = None
    view: TreeView | None = None
    traces: Latest[Trace] = field(default_factory=Latest)


def _steps_of(trace: Trace, chosen: Array) -> Array:
    """That add the nodes that are `chosen` (nodes,)."""
    return np.searchsorted(trace.sizes, np.flatnonzero(chosen), "right")


class TreeMode(SearchMode):
    page_titles, unit = ("Tree", *SHARED_PAGES), "samples"
    speeds, speed = (1, 3, 10, 30, 100, 300, 1000, 3000, 10000), 10
    colouring = Colouring.PLAIN

    def reset(self) -> None:
        self.cursor = _Cursor()
        self.colouring = self.colouring if self.colouring in self.colourings else Colouring.PLAIN

    @property
    def colourings(self) -> list[Colouring]:
        return [each for each in Colouring if each != Colouring.PROGRESS or self.live.level.is_mission]

    def enter(self, before: Mode) -> None:
        if isinstance(before, TreeMode):
            self.cursor, self.speed, self.colouring = before.cursor, before.speed, before.colouring
        elif before.search is not None and before.search != self.search:
            self.show(before.search)

    def show(self, search: int) -> None:
        """Begin another search from its first sample."""
        self.cursor = _Cursor(search % self.live.settings.searches, traces=self.cursor.traces)

    @property
    def view(self) -> TreeView | None:
        return self.cursor.view

    def update(self, results: Results, seconds: float) -> None:
        cursor = self.cursor
        make = partial(trace_search, results.occupancy, results.analysis.settings, cursor.search)
        if trace := cursor.traces.exact(cursor.search, make):
            cursor.view = cursor.view or TreeView(trace, 0)
            self.seek(cursor.position + seconds * self.speed)
            self.controls.playing &= not seconds or cursor.position < self.length

    def overlaid(self, bare: Scene) -> Scene:
        return bare.with_tree(self.view) if self.view else bare

    @property
    def position(self) -> float:
        return int(self.cursor.position)

    @property
    def length(self) -> float:
        return len(self.view.trace.log) if self.view else 0

    @property
    def search(self) -> int:
        return self.cursor.search

    def seek(self, position: float) -> None:
        cursor = self.cursor
        if cursor.view:
            cursor.position = min(max(position, 0), self.length)
            if int(cursor.position) != cursor.view.step:
                cursor.selected = None
            view = TreeView(cursor.view.trace, int(cursor.position), self.colouring, cursor.selected)
            cursor.view = cursor.view if view == cursor.view else view  # the old one has its stage worked out

    def step(self, steps: int) -> None:
        self.controls.playing = False
        self.seek(self.position + steps)

    def choose(self, steps: int) -> None:
        self.show(self.search + steps)

    def steps_with(self, kinds: tuple[Kind, ...]) -> Array:
        """The steps that add a node of one of these kinds."""
        return (
            _steps_of(self.view.trace, np.isin(self.view.trace.nodes["kind"], kinds)) if self.view else np.empty(0, int)
        )

    def jump(self, kinds: tuple[Kind, ...], name: str) -> None:
        """To the next step that adds such a node, going round to the first."""
        steps = self.steps_with(kinds)
        if not len(steps):
            self.host.tell(f"This search has no {name}.")
            return
        self.step(steps[np.searchsorted(steps, self.position, "right") % len(steps)] - int(self.position))

    def jump_to_solution(self) -> None:
        self.step(int(self.length))
        if self.view and self.view.trace.solution is None:
            self.host.tell("This search ran out of samples with no solution.")

    def replay(self) -> None:
        """Play the lit branch."""
        if self.view and self.view.lit is not None:
            run, is_branch = self.view.trace.playthrough(self.view.lit), self.view.lit != self.view.trace.solution
            self.host.switch(PlaythroughMode).play(run, is_branch)
            self.controls.playing = True
        else:
            self.host.tell("Click a node first, or jump to the solution.")

    @property
    def subject(self) -> Hashable:
        return self.view and self.view.trace

    def track(self) -> Track | None:
        if not self.view:
            return None
        trace = self.view.trace
        steps = np.linspace(0, self.length, 400)
        marks = [(kinds[0], self.steps_with(kinds)) for kinds in (FIGHTS, DEATHS, PICKUPS)]
        verbs = verbs_in(trace.nodes)
        marks.append((Kind.ACTION, _steps_of(trace, (trace.nodes["kind"] == Kind.ACTION) & (verbs < 0))))
        deeds = [(partial(verb_mark, verb), _steps_of(trace, verbs == verb)) for verb in (Event.THROW, Event.TAKEDOWN)]
        if trace.solution is not None:
            marks.append((Kind.GOAL, np.array([self.length])))
        return Track(
            "nodes",
            COLOURS.edge,
            (steps, trace.sizes[steps.astype(int)] / len(trace.nodes)),
            (),
            deeds + kind_marks(marks),
        )

    def caption(self) -> str:
        if not self.view:
            return "Growing the tree…" if self.live.results else ""
        return sample_line(self.view, self.live.level)

    def _node_at(self, pixel: Pair, point: float) -> int | None:
        if not self.view:
            return None
        distances = np.hypot(*(self.controls.view.camera.project(*node_places(self.view).T) - pixel).T)
        node = len(distances) - 1 - int(distances[::-1].argmin())  # of nodes in one place, the latest
        return node if distances[node] <= PICK_RADIUS * point else None

    def click(self, pixel: Pair, point: float) -> None:
        self.cursor.selected = self._node_at(pixel, point)
        self.controls.playing &= self.cursor.selected is None
        self.controls.page = Page.MODE

    def deselect(self) -> None:
        self.cursor.selected = None

    def describe(self, pixel: Pair, point: float) -> list[str]:
        node = self._node_at(pixel, point)
        return node_lines(self.view.trace, node, self.live.level) if self.view and node is not None else []


class SpaceTimeMode(TreeMode):
    _top: float | None = None
    alone: int | None = None  # the one enemy that is shown

    def open(self) -> None:
        self.alone = None

    def reset(self) -> None:
        super().reset()
        self._top = None
        self.alone = self.alone if self.alone in range(len(self.live.level.enemies)) else None

    def show_next_alone(self) -> None:
        """After the last enemy come all of them."""
        self.alone = after(self.alone, [None, *range(len(self.live.level.enemies))])

    def overlaid(self, bare: Scene) -> Scene:
        return replace(super().overlaid(bare), alone=self.alone)

    def click(self, pixel: Pair, point: float) -> None:
        """On an enemy, where no node is: show it alone, or all of them again."""
        scene = self.scene()
        if scene.moment and self._node_at(pixel, point) is None:
            places = np.column_stack([scene.moment.poses["x"], scene.moment.poses["y"]])
            if (enemy := self.controls.view.nearest(places, pixel, PICK_RADIUS * point, scene.time)) is not None:
                self.alone = None if enemy == self.alone else enemy
                return
        super().click(pixel, point)

    def update(self, results: Results, seconds: float) -> None:
        super().update(results, seconds)
        if self.view:  # the last axis stays while the next tree grows, so that the view does not flash flat
            self._top = top_time(self.view.trace)

    @property
    def time_axis(self) -> float | None:
        return self._top


def draw_tree_page(ui: Ui, column: FRect, mode: TreeMode) -> None:
    row = take(column, 28, 8)

    def show(search: int) -> None:
        if search < mode.live.settings.searches:
            mode.show(search)
        else:
            mode.host.tell(f"The searches are numbered from 0 to {mode.live.settings.searches - 1:,}.")

    ui.text("Search", row.midleft, colour=COLOURS.muted)
    ui.number("search-number", FRect(row.left + LABEL, row.top, 84, row.height), mode.search, show)
    if mode.view:
        ui.text(counted(len(mode.view.nodes), "node"), row.midright, colour=COLOURS.muted, anchor="midright")
    for label, names in (("Jump to", ("fight", "death")), ("", ("pickup", "solution"))):
        for name, rect in zip(names, cut(_beside(ui, take(column, 26, 4), label), 2), strict=True):
            ui.button(name, rect)
    take(column, 0, 4)
    row = _beside(ui, take(column, 26, 10), "Edges")
    size = SMALL if mode.live.level.is_mission else BODY
    ui.tabs("colour", row, mode.colourings, mode.colouring, partial(setattr, mode, "colouring"), size=size)
    if isinstance(mode, SpaceTimeMode) and mode.live.level.enemies:
        _draw_alone(ui, _beside(ui, take(column, 26, 10), "Cones"), mode)
    _draw_key(ui, column, mode.live.level)
    if mode.view:
        _draw_node(ui, column, mode.view, mode.live.level)


def _beside(ui: Ui, row: FRect, label: str) -> FRect:
    ui.text(label, row.midleft, colour=COLOURS.muted)
    return row.move_to(width=row.width - LABEL, right=row.right)


def _draw_alone(ui: Ui, row: FRect, mode: SpaceTimeMode) -> None:
    words = "Every enemy" if mode.alone is None else f"Only {mode.live.level.enemy_names[mode.alone]}"
    ui.face(row, mode.alone is not None)
    ui.text(words, (row.left + PADDING, row.centery), most=row.width - 4 * PADDING)
    ui.text(ui.actions["alone"].keys[0], (row.right - PADDING, row.centery), SMALL, COLOURS.muted, "midright")
    ui.zone(row, "alone", ui.tip_of("alone"), click=partial(ui.perform, "alone"))


def _draw_key(ui: Ui, column: FRect, level: Level) -> None:
    size = round(10 * ui.point)
    deeds = (
        *[(mark_of(Kind.ACTION, size), "Action")] * level.is_mission,
        *[(verb_mark(Event.TAKEDOWN, size), "Takedown")] * (level.player.takedown is not None),
        *[(verb_mark(Event.THROW, size), "Throw")] * has_stones(level),
    )
    for marks in (
        (
            (dot(size, COLOURS.sample), "Sample"),
            (mark_of(Kind.COMBAT, size - 2), "Combat"),
            (mark_of(Kind.DEAD, size), "Dead state"),
        ),
        (
            (dot(size, COLOURS.nearest), "Nearest"),
            (dot(size, COLOURS.post_combat), "Post-combat"),
            (mark_of(Kind.PACK, size), "Pack link"),
        ),
        *[deeds] * bool(deeds),
    ):
        for (mark, label), rect in zip(marks, cut(take(column, 20, 2), 3), strict=False):
            ui.stamp(mark, (rect.left + 6, rect.centery))
            ui.text(label, (rect.left + 18, rect.centery), SMALL, COLOURS.muted)
    take(column, 0, 8)


def _draw_node(ui: Ui, column: FRect, view: TreeView, level: Level) -> None:
    if view.lit is None:
        ui.paragraph("Click a node to see its state, light its branch and replay it.", column, 12.5)
        return
    name, *details = node_lines(view.trace, view.lit, level)
    lines = ui.lines_of("\n".join(details), column.width - 20, 12.5)
    card = take(column, 40 + 17.5 * min(len(lines), max((column.height - 74) // 17.5, 1)))  # the tooltip has them all
    ui.plate(card, COLOURS.card)
    inner = card.inflate(-20, -12)
    ui.text("The solution" if view.lit == view.trace.solution else name, take(inner, 22, 2).midleft, bold=True)
    ui.paragraph("\n".join(details), inner, 12.5, COLOURS.text)
    ui.button("replay", take(column, 28))

"""The search tree, in the colours of the paper's Figure 1."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import Kind
from stealthlab.planner.search.trace import Trace
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.canvas import Canvas, packed
from stealthlab.sandbox.draw.legend import Legend
from stealthlab.sandbox.draw.symbols import symbol
from stealthlab.sandbox.draw.theme import COLOURS, faded, ramp
from stealthlab.sandbox.draw.tree_view import Colouring, TreeView, passages_in, progress_in, top_time, verbs_in
from stealthlab.sandbox.wording import figure

MOST_DOTTED = 1500  # nodes; past this, plain ones get no dot of their own
MOST_MARKS = 6000  # of one kind; past this, an even sample of them is drawn
SETTLING = 500  # nodes that a large tree grows by before they join the part that is drawn once and kept
DRAFT_NODES = 6000  # at the most, while the view is dragged


def mark_of(kind: Kind, size: int) -> pygame.Surface:
    if kind == Kind.GOAL:
        return sprites.sphere(size // 2 + 1, COLOURS.goal)
    if kind == Kind.PACK:
        return sprites.health_pack(size + 1)
    if kind == Kind.ACTION:
        return sprites.diamond(size + 3, COLOURS.action)
    if kind in (Kind.DEAD, Kind.DETECTED, Kind.SHUT_IN):
        return sprites.cross(size + 2, COLOURS.dead)
    if kind == Kind.POST_COMBAT:  # from above it lies on its combat node, which must show around it
        return sprites.dot(size - 2 * (size // 5), COLOURS.post_combat)
    return sprites.dot(size + 2, COLOURS.combat)


def verb_mark(verb: int, size: int) -> pygame.Surface:
    """Of a node that ends a TAKEDOWN or a THROW."""
    return symbol("takedown" if verb == Event.TAKEDOWN else "stone", size + 5, lit=verb == Event.TAKEDOWN)


@lru_cache(1)
def _places_in(trace: Trace) -> Array:
    return np.stack([trace.nodes["x"], trace.nodes["y"], trace.nodes["tick"] * trace.problem.world.tick], axis=1)


def kind_marks(marks: Iterable[tuple[Kind, Array]]) -> list[tuple[Callable[[int], pygame.Surface], Array]]:
    """For a timeline, which chooses their size."""
    return [(partial(mark_of, kind), positions) for kind, positions in marks]


def node_places(view: TreeView) -> Array:
    """(nodes, 3) x, y and time."""
    return _places_in(view.trace)[: len(view.nodes)]


def settled_nodes(view: TreeView) -> int:
    """How many of the first nodes look the same for many steps to come. It depends on the step alone."""
    return len(view.nodes) // SETTLING * SETTLING if len(view.nodes) > MOST_DOTTED else 0


def _edge_colours(view: TreeView, part: slice) -> Array:
    nodes, full = view.nodes[part], view.trace.problem.game.full_health
    opacity = min(max(14 / math.sqrt(settled_nodes(view) or len(view.nodes)), 0.22), 0.7)
    if view.colouring == Colouring.PLAIN:
        by_kind = np.full(len(Kind), packed(faded(COLOURS.edge, opacity)))
        by_kind[Kind.PACK] = packed(faded(COLOURS.pack, 2 * opacity**2))  # they fan out from each pack by the hundred
        by_kind[Kind.POST_COMBAT] = packed(COLOURS.post_combat)
        by_kind[[Kind.ACTION, Kind.ACTING]] = packed(COLOURS.action)
        by_kind[[Kind.DEAD, Kind.DETECTED, Kind.SHUT_IN]] = packed(faded(COLOURS.combat, opacity))
        return by_kind[nodes["kind"]]
    if view.colouring == Colouring.TIME:
        shares = node_places(view)[part, 2] / top_time(view.trace)
    elif view.colouring == Colouring.PROGRESS:
        shares = progress_in(view.trace)[: len(view.nodes)][part] / max(progress_in(view.trace).max(), 1)
    else:
        shares = nodes["health"] / full if math.isfinite(full) else np.ones(len(nodes))
    table = ramp(view.colouring).copy()
    table[:, 3] = 255 * min(opacity + 0.3, 1)
    return packed(table)[(np.clip(shares, 0, 1) * 255).astype(int)]


def _draw_nodes(canvas: Canvas, view: TreeView, part: slice) -> None:
    nodes, every, few = view.nodes[part], node_places(view), not settled_nodes(view)
    places, kinds = every[part], np.ascontiguousarray(nodes["kind"])
    edges = np.hstack([canvas.pixels(every.take(np.maximum(nodes["parent"], 0), axis=0)), canvas.pixels(places)])
    is_walk = ~passages_in(view.trace)[: len(every)][part]
    canvas.strokes(edges[is_walk], _edge_colours(view, part)[is_walk], 1.3 if few else 0.8)
    if few:
        canvas.stamp(sprites.dot(round(4 * canvas.point), COLOURS.edge), places)
    size, verbs = round((7 if few else 4) * canvas.point), verbs_in(nodes)
    for kind in (Kind.COMBAT, Kind.POST_COMBAT, Kind.DEAD, Kind.DETECTED, Kind.SHUT_IN, Kind.PACK, Kind.ACTION):
        if len(marked := places[(kinds == kind) & (verbs < 0)]):
            canvas.stamp(mark_of(kind, size), marked[:: len(marked) // MOST_MARKS + 1])
    for verb in (Event.THROW, Event.TAKEDOWN):
        if len(marked := places[verbs == verb]):
            canvas.stamp(verb_mark(verb, size + 2), marked[:: len(marked) // MOST_MARKS + 1])


def draw_settled(canvas: Canvas, view: TreeView, draft: bool) -> None:
    count = settled_nodes(view)
    _draw_nodes(canvas, view, slice(0, count, count // DRAFT_NODES + 1 if draft else 1))


def draw_growth(canvas: Canvas, view: TreeView) -> None:
    """The rest of the tree, and the lit branch."""
    _draw_nodes(canvas, view, slice(settled_nodes(view), None))
    if view.lit is not None:
        branch = view.trace.branch(view.lit)
        for walk in np.split(node_places(view)[branch], np.flatnonzero(passages_in(view.trace)[branch])):
            canvas.path(walk, faded(COLOURS.backdrop, 0.7), 6)
            canvas.path(walk, COLOURS.trail, 3)


def draw_latest(canvas: Canvas, view: TreeView) -> None:
    """The latest sample, its nearest node, and what came of them. Or the selected node."""
    places, sample, size = node_places(view), view.sample, round(13 * canvas.point)
    if view.selected is not None:
        canvas.halo(places[view.selected], size, COLOURS.white, 2)
    if sample is None or view.selected is not None:
        return
    aim = (sample["x"], sample["y"], sample["tick"] * view.trace.problem.world.tick)
    marks = [(sprites.dot(size, COLOURS.sample), aim)]
    if sample["nearest"] >= 0:
        refused = sample["fate"] in (Fate.TOO_FAR, Fate.BLOCKED, Fate.PAST_HORIZON, Fate.REFUSED, Fate.OUT_OF_REACH)
        canvas.dashed([places[sample["nearest"]], aim], COLOURS.warning if refused else COLOURS.sample, 1.8)
        marks.append((sprites.dot(size, COLOURS.nearest), places[sample["nearest"]]))
    for node in view.new_nodes:
        kind = Kind(view.nodes["kind"][node])
        if not passages_in(view.trace)[node]:
            canvas.path(places[[view.nodes["parent"][node], node]], COLOURS.white, 2.2)
        if (verb := int(verbs_in(view.nodes[[node]])[0])) >= 0:
            marks.append((verb_mark(verb, size), places[node]))
        elif kind not in (Kind.MOVE, Kind.WAIT, Kind.GOAL, Kind.ACTING):
            marks.append((mark_of(kind, size), places[node]))
    canvas.stamp(sprites.dot(size + round(5 * canvas.point), COLOURS.backdrop), [place for _, place in marks])
    for mark, place in marks:
        canvas.stamp(mark, place)
    pixels = canvas.pixels([place for _, place in marks])
    for index, colour in enumerate((COLOURS.sample, COLOURS.nearest)[: 1 + int(sample["nearest"] >= 0)]):
        if (np.hypot(*(pixels[index + 1 :] - pixels[index]).T) < size / 2).any():  # so it shows round what hides it
            canvas.halo(marks[index][1], size * (0.9 + 0.35 * index), colour, 2.5)


def tree_legend(view: TreeView) -> list[Legend]:
    if view.colouring == Colouring.PLAIN:
        return []
    if view.colouring == Colouring.PROGRESS:
        most = max(int(progress_in(view.trace).max()), 1)
        steps = [(count / most, str(count)) for count in sorted({0, most // 2, most})]
        return [Legend("Edges by progress", "items and doors used", ramp(view.colouring), steps)]
    top, unit = (
        (top_time(view.trace), "seconds")
        if view.colouring == Colouring.TIME
        else (view.trace.problem.game.full_health, "")
    )
    marks = [(share, figure(share * top)) for share in (0, 0.5, 1)] if np.isfinite(top) else [(1, figure(top))]
    return [Legend(f"Edges by {view.colouring}", unit, ramp(view.colouring), marks)]

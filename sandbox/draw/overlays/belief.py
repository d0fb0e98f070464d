"""What a simulated player believes: the enemies that it knows of, the cones that it expects, and its plan."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.replay import Moment
from stealthlab.engine.rules.world import Layout
from stealthlab.planner.players.belief import Knowledge
from stealthlab.planner.players.player import SHOWN_AHEAD, Trace
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.canvas import CIRCLE, Canvas
from stealthlab.sandbox.draw.legend import Legend
from stealthlab.sandbox.draw.overlays.actors import BODY, LEAST_WAIT
from stealthlab.sandbox.draw.overlays.cones import cone_outlines
from stealthlab.sandbox.draw.theme import COLOURS, faded

RAYS = 48  # of a cone's outline
INKS = {
    Knowledge.NONE: COLOURS.faint,
    Knowledge.STUDYING: COLOURS.studying,
    Knowledge.GUESSING: COLOURS.guessing,
    Knowledge.LAP: COLOURS.learnt,
}
BELIEF_LEGEND = Legend(
    "What it knows",
    f"dashed: cones it expects in {SHOWN_AHEAD:g} s",
    np.repeat(np.array(list(INKS.values()), np.uint8), 64, axis=0),
    list(zip((0.125, 0.375, 0.625, 0.875), ("unaware", "studying", "guessing", "knows lap"), strict=True)),
)


class BeliefView(NamedTuple):
    enemies: Array  # IMAGINED, one for each
    stops: Array  # STOP, of the plan, in order

    @classmethod
    def of(cls, trace: Trace, time: float) -> "BeliefView | None":
        """As of the last decision by then."""
        index = int(np.searchsorted(trace.glimpses["time"], time, "right")) - 1
        return cls(trace.enemies[index], trace.stops[index, : trace.glimpses["stops"][index]]) if index >= 0 else None

    @property
    def known(self) -> Array:
        return np.asarray(self.enemies["knowledge"] != Knowledge.NONE)


def draw_expected_cones(canvas: Canvas, layout: Layout, moment: Moment, belief: BeliefView) -> None:
    """And in grey, the true cones of the enemies that it does not know of."""
    poses, known = moment.poses.copy(), belief.known
    for column in ("x", "y", "facing"):
        poses[column][known] = belief.enemies[f"later_{column}"][known]
    shown = np.flatnonzero(moment.watching & canvas.shows(poses["x"], poses["y"], layout.world.enemies["range"]))
    corners, starts = cone_outlines(layout, moment.mission.fixtures, shown, poses[shown], np.full(len(shown), RAYS))
    for enemy, outline in zip(shown, np.split(corners, starts[1:-1]), strict=False):
        draw = canvas.dashed if known[enemy] else canvas.path
        draw(outline, faded(INKS[belief.enemies["knowledge"][enemy]], 0.75), 1.2)


def draw_knowledge(canvas: Canvas, moment: Moment, belief: BeliefView) -> None:
    """A ring that closes as an enemy is learnt. One that is not known of is dimmed."""
    poses, radius = moment.poses, canvas.radius(BODY, 4) + 5 * canvas.point
    for enemy in np.flatnonzero(moment.watching & canvas.shows(poses["x"], poses["y"], 2 * BODY)):
        at, knowledge = (poses["x"][enemy], poses["y"][enemy]), belief.enemies["knowledge"][enemy]
        if knowledge == Knowledge.NONE:
            canvas.stamp(sprites.dot(round(2 * radius), faded(COLOURS.floor, 0.6)), at)
        else:
            arc = canvas.pixels(at) + radius * CIRCLE[: (len(CIRCLE) - 1) * knowledge // Knowledge.LAP + 1]
            canvas.strokes(np.stack([arc[:-1], arc[1:]], axis=1), INKS[knowledge], 2)


def draw_plan(canvas: Canvas, moment: Moment, belief: BeliefView) -> None:
    """What is left of it, with the next wait."""
    stops = belief.stops[belief.stops["leave"] > moment.time]
    if not moment.player or len(moment.fighting) or moment.action is not None:
        return
    if not len(stops):
        has_count = 0 < moment.mission.stones < np.inf  # which is written under the player too
        canvas.label("waiting", moment.player[:2], 11, COLOURS.white, 33 if has_count else 18)
        return
    places = np.column_stack([stops["x"], stops["y"]])
    for colour, width in ((faded(COLOURS.backdrop, 0.7), 5), (COLOURS.white, 2)):
        canvas.path(np.vstack([moment.player[:2], places]), colour, width)
    canvas.stamp(sprites.dot(round(7 * canvas.point), COLOURS.white), places[-1])
    waits = stops["leave"] - np.maximum(stops["arrive"], moment.time)
    for stop in np.flatnonzero(waits >= LEAST_WAIT)[:1]:
        canvas.label(f"wait {waits[stop]:.1f} s", places[stop], 11, COLOURS.white, 18)

"""A run under the Director: the survivors, the infected, the loot, and what passes between them."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.engine.horde.entities import PERSON, EventKind, Item, Pose, Role
from stealthlab.engine.level.actors import ABILITIES
from stealthlab.engine.level.model import Level
from stealthlab.planner.director_runs.recording import RunMoment
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.overlays.actors import BODY, draw_health
from stealthlab.sandbox.draw.overlays.fog import loot_in_sight
from stealthlab.sandbox.draw.text import write
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded

# For each kind: its radius in metres, and at the least in points.
SIZES = {
    "mob": (0.32, 3),
    "boomer": (0.62, 8),
    "smoker": (0.45, 7),
    "hunter": (0.45, 7),
    "tank": (0.9, 10),
    "witch": (0.45, 8),
}
# How long each kind of line shows for, in seconds, and its colour and width.
FLASHES = {
    EventKind.SHOT: (0.07, faded(COLOURS.white, 0.55), 1.0),
    EventKind.HIT: (0.15, COLOURS.fight, 3.0),
    EventKind.ROCK: (0.4, COLOURS.tank, 3.0),
    EventKind.VOMIT: (0.5, COLOURS.boomer, 5.0),
    EventKind.SHOVE: (0.12, COLOURS.trail, 3.0),
}
ITEM_LETTERS = {Item.PILLS: "P", Item.WEAPON: "R", Item.AMMO: "A"}
MUZZLE = 0.85  # m
ARRIVAL_RING = 5.0  # m that the ring around a newcomer shrinks from


class Tool(StrEnum):
    """The Director's overlays."""

    MESH = "mesh"
    FLOW = "flow"
    ACTIVE = "active"
    VISIBLE = "visible"
    WANDERERS = "wanderers"
    BOSSES = "bosses"
    LOOT = "loot"


class Arrival(NamedTuple):
    """A mob, special or boss that has just appeared."""

    kind: str
    at: Pair
    age: float  # from 0 to 1


@dataclass(frozen=True, eq=False)
class RunView:
    moment: RunMoment
    tools: frozenset[Tool]
    arrivals: tuple[Arrival, ...] = ()
    is_played: bool = False  # by a person, who sees only what the team does


class Look(NamedTuple):
    letter: str
    colour: Colour
    size: tuple[float, float]  # its radius in metres, and at the least in points


def look_of(level: Level, kind: str) -> Look:
    """A level's own kind has its own initial, and otherwise looks like the built-in one with its ability."""
    like = next((ABILITIES[own.ability][0] for own in level.director.infected if own.name == kind), kind)
    return Look(kind[0].upper(), getattr(COLOURS, like), SIZES[like])


@lru_cache(64)
def badge(letter: str, radius: int, colour: Colour) -> pygame.Surface:
    """A sphere with a letter on it, so that kinds differ by more than colour."""
    surface = sprites.sphere(radius, colour).copy()
    write(surface, letter, surface.get_rect().center, 1.25 * radius, COLOURS.backdrop, "center", bold=True)
    return surface


def badge_of(look: Look, size: int) -> pygame.Surface:
    return badge(look.letter, size // 2 + 2, look.colour)


def places_of(bodies: Array) -> Array:
    return np.column_stack([bodies["x"], bodies["y"]])


def draw_loot(canvas: Canvas, view: RunView) -> None:
    """Items always show. The overlay adds the spots that have none."""
    radius, spots = canvas.radius(BODY, 6), view.moment.arena.level.loot_spots
    items = view.moment.director_state.loot * (loot_in_sight(view.moment) if view.is_played else 1)
    for spot, item in zip(spots, items.tolist(), strict=True):
        if Tool.LOOT in view.tools and canvas.shows(np.array(spot.at[:1]), np.array(spot.at[1:]), 1)[0]:
            canvas.halo(spot.at, radius + 4 * canvas.point, COLOURS.health, 1.3)
        if item == Item.KIT:
            canvas.stamp(sprites.health_pack(2 * radius), spot.at)
        elif item:
            canvas.stamp(badge(ITEM_LETTERS[item], radius, COLOURS.health), spot.at)


def draw_events(canvas: Canvas, view: RunView) -> None:
    moment = view.moment
    events = moment.events
    if view.is_played:
        events = events[(events["what"] != EventKind.ROCK) | moment.seen[events["who"]]]
    ages = moment.time - events["time"]
    canvas.stamp(
        sprites.cross(2 * canvas.radius(0.3, 3), COLOURS.fallen),
        places_of(events[(events["what"] == EventKind.KILL) & (ages < 0.5)]),
    )
    for what, (seconds, colour, width) in FLASHES.items():
        fresh = events[(events["what"] == what) & (ages < seconds)]
        if len(fresh):
            starts = np.column_stack([fresh["from_x"], fresh["from_y"]])
            canvas.strokes(canvas.pixels(np.stack([starts, places_of(fresh)], axis=1)), colour, width)
    for kind, at, age in view.arrivals:
        canvas.ring(at, 1 + ARRIVAL_RING * (1 - age), faded(look_of(moment.arena.level, kind).colour, 1 - age), 2)


def draw_infected(canvas: Canvas, moment: RunMoment) -> None:
    bodies, places = moment.bodies, places_of(moment.bodies)
    radius, idle = canvas.radius(*SIZES["mob"]), bodies["pose"] == Pose.IDLE
    wanderers = bodies["role"] == Role.WANDERER
    for chosen, colour in (
        (wanderers & idle, COLOURS.wanderer),
        (wanderers & ~idle, COLOURS.enemy),
        (bodies["role"] == Role.MOB, COLOURS.mob),
    ):
        canvas.stamp(sprites.sphere(radius, colour), places[chosen])
    for who in np.flatnonzero(bodies["role"] > Role.MOB):
        body = bodies[who]
        letter, colour, size = look_of(moment.arena.level, moment.names[body["kind"]])
        radius = canvas.radius(*size)
        if body["pose"] == Pose.HOLDING:
            canvas.path(places[[who, body["target"]]], colour, 3)
        elif body["pose"] in (Pose.WINDING_UP, Pose.LEAPING):
            canvas.halo(places[who], radius + 4 * canvas.point, colour, 2)
        canvas.stamp(badge(letter, radius, colour), places[who])
        draw_health(canvas, places[who], radius, body["health"] / moment.kinds["health"][body["kind"]], colour)


def health_share(moment: RunMoment, who: int) -> tuple[float, Colour]:
    """How full a survivor's bar is, and its colour."""
    body, params = moment.bodies[who], moment.arena.level.director.survivor
    if body["pose"] == Pose.DOWN:
        return max(float(body["health"]), 0) / params.down_health, COLOURS.fight
    health = float(body["health"] + body["temporary"])
    return min(health / params.health, 1), COLOURS.health if health >= params.limp_health else COLOURS.warning


def draw_survivors(canvas: Canvas, view: RunView) -> None:
    moment = view.moment
    radius, places = canvas.radius(0.45, 7), places_of(moment.bodies)
    for who in reversed(range(len(moment.team))):
        body, at = moment.bodies[who], places[who]
        if body["role"] != Role.SURVIVOR:
            canvas.stamp(sprites.cross(2 * radius, COLOURS.player), at)
            continue
        if body["marked"] > moment.time:
            canvas.stamp(sprites.glow(3 * radius, COLOURS.boomer), at)
        if body["pose"] == Pose.DOWN or body["held_by"] >= 0:
            canvas.halo(at, radius + 3 * canvas.point, COLOURS.fight, 2.5)
        elif body["pose"] in (Pose.HEALING, Pose.REVIVING):
            canvas.halo(at, radius + 3 * canvas.point, COLOURS.health, 2.5)
        else:
            canvas.path(
                [at, at + MUZZLE * np.array([math.cos(body["facing"]), math.sin(body["facing"])])], COLOURS.trail, 2.5
            )
        canvas.stamp(
            badge(str(who + 1), radius, COLOURS.white if view.is_played and who == PERSON else COLOURS.survivor), at
        )
        draw_health(canvas, at, radius, *health_share(moment, who))

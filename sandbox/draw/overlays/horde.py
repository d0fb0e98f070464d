"""A run under the Director: the survivors, the infected, the loot, and what passes between them."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.engine.horde.entities import TEAM, EventKind, Item, Pose, Role
from stealthlab.planner.director_runs.recording import RunMoment
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.overlays.actors import BODY, draw_health
from stealthlab.sandbox.draw.text import write
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded

# For each kind: its letter, and its radius in metres and at the least in points.
LOOKS = {
    "mob": ("M", 0.32, 3),
    "boomer": ("B", 0.62, 8),
    "smoker": ("S", 0.45, 7),
    "hunter": ("H", 0.45, 7),
    "tank": ("T", 0.9, 10),
    "witch": ("W", 0.45, 8),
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


@lru_cache(64)
def badge(letter: str, radius: int, colour: Colour) -> pygame.Surface:
    """A sphere with a letter on it, so that kinds differ by more than colour."""
    surface = sprites.sphere(radius, colour).copy()
    write(surface, letter, surface.get_rect().center, 1.25 * radius, COLOURS.backdrop, "center", bold=True)
    return surface


def badge_of(kind: str, size: int) -> pygame.Surface:
    return badge(LOOKS[kind][0], size // 2 + 2, getattr(COLOURS, kind))


def places_of(bodies: Array) -> Array:
    return np.column_stack([bodies["x"], bodies["y"]])


def draw_loot(canvas: Canvas, view: RunView) -> None:
    """Items always show. The overlay adds the spots that have none."""
    radius, spots = canvas.radius(BODY, 6), view.moment.arena.level.loot_spots
    for spot, item in zip(spots, view.moment.director_state.loot.tolist(), strict=True):
        if Tool.LOOT in view.tools and canvas.shows(np.array(spot.at[:1]), np.array(spot.at[1:]), 1)[0]:
            canvas.halo(spot.at, radius + 4 * canvas.point, COLOURS.health, 1.3)
        if item == Item.KIT:
            canvas.stamp(sprites.health_pack(2 * radius), spot.at)
        elif item:
            canvas.stamp(badge(ITEM_LETTERS[item], radius, COLOURS.health), spot.at)


def draw_events(canvas: Canvas, view: RunView) -> None:
    moment = view.moment
    events, places = moment.events, places_of(moment.bodies)
    ages = moment.time - events["time"]
    canvas.stamp(
        sprites.cross(2 * canvas.radius(0.3, 3), COLOURS.fallen),
        places_of(events[(events["what"] == EventKind.KILL) & (ages < 0.5)]),
    )
    for what, (seconds, colour, width) in FLASHES.items():
        fresh = events[(events["what"] == what) & (ages < seconds)]
        if len(fresh):
            canvas.strokes(canvas.pixels(np.stack([places[fresh["who"]], places_of(fresh)], axis=1)), colour, width)
    for kind, at, age in view.arrivals:
        canvas.ring(at, 1 + ARRIVAL_RING * (1 - age), faded(getattr(COLOURS, kind), 1 - age), 2)


def draw_infected(canvas: Canvas, moment: RunMoment) -> None:
    bodies, places = moment.bodies, places_of(moment.bodies)
    radius, idle = canvas.radius(*LOOKS["mob"][1:]), bodies["pose"] == Pose.IDLE
    wanderers = bodies["role"] == Role.WANDERER
    for chosen, colour in (
        (wanderers & idle, COLOURS.wanderer),
        (wanderers & ~idle, COLOURS.enemy),
        (bodies["role"] == Role.MOB, COLOURS.mob),
    ):
        canvas.stamp(sprites.sphere(radius, colour), places[chosen])
    for who in np.flatnonzero(bodies["role"] > Role.MOB):
        body, kind = bodies[who], Role(bodies["role"][who]).name.lower()
        colour, radius = getattr(COLOURS, kind), canvas.radius(*LOOKS[kind][1:])
        if body["pose"] == Pose.HOLDING:
            canvas.path(places[[who, body["target"]]], colour, 3)
        elif body["pose"] in (Pose.WINDING_UP, Pose.LEAPING):
            canvas.halo(places[who], radius + 4 * canvas.point, colour, 2)
        canvas.stamp(badge(LOOKS[kind][0], radius, colour), places[who])
        draw_health(canvas, places[who], radius, body["health"] / moment.params[f"{kind}_health"][0], colour)


def health_share(moment: RunMoment, who: int) -> tuple[float, Colour]:
    """How full a survivor's bar is, and its colour."""
    body, params = moment.bodies[who], moment.arena.level.director.survivor
    if body["pose"] == Pose.DOWN:
        return max(float(body["health"]), 0) / params.down_health, COLOURS.fight
    health = float(body["health"] + body["temporary"])
    return min(health / params.health, 1), COLOURS.health if health >= params.limp_health else COLOURS.warning


def draw_survivors(canvas: Canvas, moment: RunMoment) -> None:
    radius, places = canvas.radius(0.45, 7), places_of(moment.bodies)
    for who in range(TEAM):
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
        canvas.stamp(badge(str(who + 1), radius, COLOURS.survivor), at)
        draw_health(canvas, at, radius, *health_share(moment, who))

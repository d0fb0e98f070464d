"""The goal, the packs, the enemies and the player."""

import math
from collections.abc import Iterable

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import ROUNDING, Outcome, Playthrough, Playthroughs
from stealthlab.engine.play.replay import Moment
from stealthlab.engine.rules.events import Event
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded

BODY = 0.36  # m of radius at which an enemy is drawn
LEAST_WAIT = 0.5  # s, of those that a piece of advice names
PACK = 0.36  # m, half a side
HEALTH_BAR = (18, 64)  # points wide, at the least and the most
# Outlines in body radii, pointing along +x.
NOSE = np.array([1.75, 0.6 + 0.62j, 0.6 - 0.62j])
CAMERA_BODY = np.array([-0.95 - 0.6j, 0.55 - 0.6j, 0.55 + 0.6j, -0.95 + 0.6j])
CAMERA_LENS = np.array([0.45 - 0.2j, 1.3 - 0.68j, 1.3 + 0.68j, 0.45 + 0.2j])


def draw_places(canvas: Canvas, level: Level, packs_left: Iterable[bool]) -> None:
    goal = level.goal
    radius = canvas.radius(min(goal.radius * 0.6, BODY), 5)
    canvas.stamp(sprites.glow(3 * radius, faded(COLOURS.goal, 0.55)), goal.at)
    canvas.stamp(sprites.sphere(radius, COLOURS.goal), goal.at)
    pack = sprites.health_pack(2 * canvas.radius(PACK, 5))
    canvas.stamp(
        pack, np.reshape([p.at for p, left in zip(level.health_packs, packs_left, strict=False) if left], (-1, 2))
    )


def draw_rings(canvas: Canvas, level: Level) -> None:
    canvas.ring(level.goal.at, level.goal.radius, COLOURS.goal, 1.5)
    canvas.halo(level.player.start, canvas.radius(level.player.radius, 5) + 2 * canvas.point, COLOURS.trail)


def draw_enemy(canvas: Canvas, at: Pair, facing: float, alarm: bool) -> None:
    radius = canvas.radius(BODY, 4)
    centre = canvas.pixels(at)
    heading = complex(*(canvas.pixels((at[0] + math.cos(facing), at[1] + math.sin(facing))) - centre))

    def placed(outline: Array) -> Array:
        return centre + (outline * (radius * heading / abs(heading))).view(float).reshape(-1, 2)

    if alarm:
        canvas.polygon(placed(CAMERA_LENS), COLOURS.alarm)
        canvas.polygon(placed(CAMERA_BODY), COLOURS.camera_body)
    else:
        if radius > 5 * canvas.point:  # any smaller, and the cone tells the facing better
            canvas.polygon(placed(NOSE), COLOURS.enemy)
        canvas.stamp(sprites.sphere(radius, COLOURS.enemy), at)


def draw_enemies(canvas: Canvas, level: Level, moment: Moment, with_health: bool) -> None:
    poses, radius = moment.poses, canvas.radius(BODY, 4)
    shown = canvas.shows(poses["x"], poses["y"], 2 * BODY)
    if radius <= 5 * canvas.point:  # then those on patrol are bare spheres, and may be many
        bare = moment.patrolling & np.array([not enemy.alarm for enemy in level.enemies], bool)
        canvas.stamp(sprites.sphere(radius, COLOURS.enemy), np.column_stack([poses["x"], poses["y"]])[bare])
        shown &= ~bare
    for index in np.flatnonzero(shown).tolist():
        enemy, (x, y, facing, *_), health = level.enemies[index], poses[index].tolist(), moment.health[index]
        if health <= 0:
            canvas.stamp(sprites.dot(2 * radius, faded(COLOURS.fallen, 0.35)), (x, y))
            canvas.stamp(sprites.cross(round(1.4 * radius), COLOURS.fallen), (x, y))
            continue
        draw_enemy(canvas, (x, y), facing, enemy.alarm)
        if with_health and not enemy.alarm:
            draw_health(canvas, (x, y), radius, health / enemy.health, COLOURS.enemy)


def draw_health(canvas: Canvas, at: Pair | Array, radius: int, share: float, colour: Colour) -> None:
    x, y = canvas.pixels(at).tolist()
    width = min(max(2.6 * radius, HEALTH_BAR[0] * canvas.point), HEALTH_BAR[1] * canvas.point)
    bar = pygame.Rect(0, 0, width, max(3 * canvas.point, width / 10))
    bar.midbottom = round(x), round(y - radius - 5 * canvas.point)
    pygame.draw.rect(canvas.surface, COLOURS.backdrop, bar.inflate(2, 2))
    pygame.draw.rect(canvas.surface, COLOURS.faint, bar)
    pygame.draw.rect(canvas.surface, colour, (*bar.topleft, math.ceil(bar.width * share), bar.height))


def draw_trail(canvas: Canvas, playthrough: Playthrough, time: float, with_future: bool = True) -> None:
    points = playthrough.points
    places = np.stack([points["x"], points["y"], points["time"]], axis=1)
    now, passed = (*playthrough.at(time)[:2], min(time, playthrough.duration)), points["time"] <= time
    if with_future:
        canvas.dashed(np.vstack([now, places[~passed]]), faded(COLOURS.trail, 0.45), 1.2)
    walked = np.vstack([places[passed], now])
    canvas.path(walked, faded(COLOURS.backdrop, 0.6), 5)  # keeps it apart from a heat map of like colour
    canvas.path(walked, COLOURS.trail, 2.4)


def draw_fight(canvas: Canvas, moment: Moment) -> None:
    for place, enemy in enumerate(moment.fighting):
        segment = [moment.player[:2] if moment.player else (), (moment.poses["x"][enemy], moment.poses["y"][enemy])]
        if place == 0:
            canvas.path(segment, faded(COLOURS.fight, 0.3), 9)
        canvas.path(segment, faded(COLOURS.fight, 0.75 if place else 1), 1.6 if place else 3.6)


def draw_fighters(canvas: Canvas, moment: Moment) -> None:
    """A ring on each, over the player, since at close quarters the two bodies hide the segment."""
    for place, enemy in enumerate(moment.fighting):
        at = moment.poses["x"][enemy], moment.poses["y"][enemy]
        canvas.halo(at, canvas.radius(BODY, 4) + 2 * canvas.point, COLOURS.fight, 1.2 if place else 2.6)


def draw_player(canvas: Canvas, level: Level, moment: Moment) -> None:
    if moment.player is None:
        return
    (x, y, health), radius = moment.player, canvas.radius(max(level.player.radius, BODY), 6)
    gave_up = moment.failure == Outcome.GAVE_UP
    glow = COLOURS.gave_up if gave_up else COLOURS.fight if moment.failure else COLOURS.player
    canvas.stamp(sprites.glow(3 * radius, faded(glow, 0.6)), (x, y))
    canvas.stamp(sprites.dot(2 * radius + 4, COLOURS.backdrop), (x, y))
    canvas.stamp(sprites.sphere(radius, COLOURS.gave_up if gave_up else COLOURS.player), (x, y))
    if gave_up:
        canvas.label("gave up", (x, y), 11, COLOURS.gave_up, radius / canvas.point + 10)
    elif moment.failure:
        canvas.stamp(sprites.cross(2 * radius, COLOURS.dead), (x, y))
    draw_health(canvas, (x, y), radius, health / level.player.health if math.isfinite(health) else 1, COLOURS.health)


def draw_waiting_player(canvas: Canvas, level: Level) -> None:
    """At the start, while there is nothing to play."""
    radius = canvas.radius(max(level.player.radius, BODY), 6)
    canvas.stamp(sprites.sphere(radius, COLOURS.player), level.player.start)


def draw_ghost(canvas: Canvas, level: Level, ghost: Playthrough, time: float) -> None:
    radius = canvas.radius(max(level.player.radius, BODY), 6)
    canvas.stamp(sprites.sphere(radius, faded(COLOURS.white, 0.5)), ghost.at(time)[:2])


def draw_advice(canvas: Canvas, way: Playthrough, time: float) -> None:
    """The way, with each wait on it, and where one who follows it is by now."""
    points, places = way.points, way.places
    canvas.path(places, faded(COLOURS.backdrop, 0.7), 5)
    canvas.path(places, COLOURS.goal, 2.2)
    stays = np.flatnonzero(np.append(True, np.diff(places, axis=0).any(axis=1)))
    for first, last in zip(stays, np.append(stays[1:], len(places)) - 1, strict=True):
        began, seconds = points["time"][first], points["time"][last] - points["time"][first]
        if seconds >= LEAST_WAIT:
            fights = (way.fights["start"] >= began - ROUNDING) & (way.fights["start"] < began + seconds)
            doing = "fight" if fights.any() else "wait"
            canvas.stamp(sprites.dot(round(7 * canvas.point), COLOURS.goal), places[first])
            canvas.label(f"{doing} {seconds:.1f} s", places[first], 11, COLOURS.goal, 14)
    canvas.halo(way.at(time)[:2], canvas.radius(BODY, 6) + 3 * canvas.point, COLOURS.goal, 2)


def draw_crowd(canvas: Canvas, level: Level, runs: Playthroughs, time: float) -> None:
    """Every playthrough at once. Those in a fight are red, and those that have failed leave a mark."""
    places, fighting = runs.places_at(time), np.zeros(len(runs), bool)
    fights, owners = runs.of(Event.FIGHT)
    fighting[owners[(fights["start"] <= time + ROUNDING) & (time < fights["end"])]] = True
    playing = runs.last_points["time"] >= time
    radius = min(canvas.radius(max(level.player.radius, BODY) * 0.75, 3), round(14 * canvas.point))
    opacity = min(max(12 / math.sqrt(len(runs) + 1), 0.2), 0.8)
    gave_up = runs.headers["outcome"] == Outcome.GAVE_UP
    caught = ~gave_up & (runs.headers["outcome"] != Outcome.GOAL)
    canvas.stamp(sprites.dot(radius + 2, faded(COLOURS.gave_up, opacity)), places[~playing & gave_up])
    canvas.stamp(sprites.cross(round(1.5 * radius), faded(COLOURS.dead, opacity)), places[~playing & caught])
    canvas.stamp(sprites.sphere(radius, faded(COLOURS.player, opacity)), places[playing & ~fighting])
    canvas.stamp(sprites.sphere(radius, faded(COLOURS.fight, opacity)), places[playing & fighting])

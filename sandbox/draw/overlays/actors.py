"""The goal, the packs, the enemies and the player."""

import math
from collections.abc import Iterable

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import ROUNDING, Outcome, Playthrough, Playthroughs
from stealthlab.engine.play.replay import Moment, is_shut_in
from stealthlab.engine.rules.events import Event
from stealthlab.engine.tolerances import SNEAK_SLACK
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.canvas import CIRCLE, Canvas
from stealthlab.sandbox.draw.overlays.labels import draw_name, draw_tag
from stealthlab.sandbox.draw.symbols import symbol
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded
from stealthlab.sandbox.wording import counted

BODY = 0.36  # m of radius at which an enemy is drawn
LEAST_WAIT = 0.5  # s, of those that a piece of advice names
LARGEST_BODY = 80  # pixels of radius
CROUCHED = 0.72  # of the player's radius
MOST_NAMED = 40  # enemies
PACK = 0.36  # m, half a side
HEALTH_BAR = (18, 64)  # points wide, at the least and the most
DEEDS = {Event.USE: "use", Event.PASS: "use", Event.TAKEDOWN: "take down", Event.THROW: "throw"}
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


def draw_enemy(canvas: Canvas, at: Pair, facing: float, alarm: bool, is_dark: bool = False) -> None:
    radius = canvas.radius(BODY, 4)
    centre = canvas.pixels(at)
    heading = complex(*(canvas.pixels((at[0] + math.cos(facing), at[1] + math.sin(facing))) - centre))

    def placed(outline: Array) -> Array:
        return centre + (outline * (radius * heading / abs(heading))).view(float).reshape(-1, 2)

    if alarm:
        canvas.polygon(placed(CAMERA_LENS), COLOURS.dark if is_dark else COLOURS.alarm)
        canvas.polygon(placed(CAMERA_BODY), COLOURS.dark if is_dark else COLOURS.camera_body)
    elif is_dark:
        canvas.polygon(placed(NOSE), COLOURS.dark)
        canvas.stamp(sprites.sphere(radius, COLOURS.dark), at)
    else:
        if radius > 5 * canvas.point:  # any smaller, and the cone tells the facing better
            canvas.polygon(placed(NOSE), COLOURS.enemy)
        canvas.stamp(sprites.sphere(radius, COLOURS.enemy), at)


def draw_enemies(canvas: Canvas, level: Level, moment: Moment, with_health: bool) -> None:
    poses, radius = moment.poses, canvas.radius(BODY, 4)
    shown = canvas.shows(poses["x"], poses["y"], 2 * BODY)
    if radius <= 5 * canvas.point:  # then those on patrol are bare spheres, and may be many
        bare = moment.watching & np.array([not enemy.alarm for enemy in level.enemies], bool)
        canvas.stamp(sprites.sphere(radius, COLOURS.enemy), np.column_stack([poses["x"], poses["y"]])[bare])
        shown &= ~bare
    for index in np.flatnonzero(shown).tolist():
        enemy, (x, y, facing, *_), health = level.enemies[index], poses[index].tolist(), moment.health[index]
        if health <= 0 and moment.meters is not None:  # on a level with verbs, where it can be found
            canvas.stamp(sprites.body(4 * min(radius, LARGEST_BODY), round(math.degrees(facing)) % 360), (x, y))
            continue
        if health <= 0:
            canvas.stamp(sprites.dot(2 * radius, faded(COLOURS.fallen, 0.35)), (x, y))
            canvas.stamp(sprites.cross(round(1.4 * radius), COLOURS.fallen), (x, y))
            continue
        has_raised = enemy.alarm and not moment.patrolling[index]
        if has_raised:
            canvas.stamp(sprites.glow(4 * radius, faded(COLOURS.fight, 0.8)), (x, y))
        draw_enemy(canvas, (x, y), facing, enemy.alarm, not moment.mission.enemies[index])
        if has_raised:
            corner = 1.3 * radius / canvas.camera.scale
            canvas.stamp(symbol("alert", round(13 * canvas.point), lit=True), (x + corner, y - corner))
        if with_health and not enemy.alarm and moment.mission.enemies[index]:
            draw_health(canvas, (x, y), radius, health / enemy.health, COLOURS.enemy)


def draw_enemy_names(canvas: Canvas, level: Level, moment: Moment, taken: list[pygame.Rect]) -> None:
    """Only while few are in view."""
    poses, radius, names = moment.poses, canvas.radius(BODY, 4) + 4 * canvas.point, level.enemy_names
    shown = np.flatnonzero(canvas.shows(poses["x"], poses["y"], 0)).tolist()
    for index in shown if len(shown) <= MOST_NAMED else ():
        is_live = moment.mission.enemies[index] and moment.health[index] > 0
        ink = COLOURS.faint if not is_live else COLOURS.alarm if level.enemies[index].alarm else COLOURS.enemy
        clear = radius * (1.4 if moment.meters is not None and moment.health[index] <= 0 else 1)  # of a body
        draw_name(canvas, (poses["x"][index], poses["y"][index]), clear, names[index], ink, taken)


def draw_health(canvas: Canvas, at: Pair | Array, radius: int, share: float, colour: Colour) -> None:
    x, y = canvas.pixels(at).tolist()
    width = min(max(2.6 * radius, HEALTH_BAR[0] * canvas.point), HEALTH_BAR[1] * canvas.point)
    bar = pygame.Rect(0, 0, width, max(3 * canvas.point, width / 10))
    bar.midbottom = round(x), round(y - radius - 5 * canvas.point)
    pygame.draw.rect(canvas.surface, COLOURS.backdrop, bar.inflate(2, 2))
    pygame.draw.rect(canvas.surface, COLOURS.faint, bar)
    pygame.draw.rect(canvas.surface, colour, (*bar.topleft, math.ceil(bar.width * share), bar.height))


def walks_in(run: Playthrough) -> list[Array]:
    """Its points, cut at each passage."""
    return np.split(run.points, np.flatnonzero(run.alone().in_passages[:-1]) + 1)


def draw_way(canvas: Canvas, run: Playthrough, colour: Colour) -> None:
    """All that it walks."""
    for ink, width in ((faded(COLOURS.backdrop, 0.7), 5), (colour, 2.2)):
        for points in walks_in(run):
            canvas.path(np.column_stack([points["x"], points["y"]]), ink, width)


def draw_trail(canvas: Canvas, playthrough: Playthrough, time: float, with_future: bool, sneak_speed: float) -> None:
    """It is dotted where the player moved no faster than `sneak_speed`."""
    for points in walks_in(playthrough):
        places, passed = np.stack([points["x"], points["y"], points["time"]], axis=1), points["time"] <= time
        now = [np.interp(time, points["time"], axis) for axis in places.T]
        if with_future:
            canvas.dashed(np.vstack([now, places[~passed]]), faded(COLOURS.trail, 0.45), 1.2)
        if passed.any():
            walked = np.vstack([places[passed], now])
            canvas.path(walked, faded(COLOURS.backdrop, 0.6), 5)  # keeps it apart from a heat map of like colour
            _draw_walked(canvas, walked, sneak_speed)


def _draw_walked(canvas: Canvas, walked: Array, sneak_speed: float) -> None:
    """`walked` (n, 3) has x, y and time."""
    steps, pixels = np.diff(walked, axis=0), canvas.pixels(walked)
    metres = np.hypot(steps[:, 0], steps[:, 1])
    sneaks = (metres > 0) & (metres <= sneak_speed * steps[:, 2] + SNEAK_SLACK) & bool(sneak_speed)
    canvas.strokes(np.stack([pixels[:-1], pixels[1:]], axis=1)[~sneaks], COLOURS.trail, 2.4)
    for first, last in np.flatnonzero(np.diff(sneaks, prepend=False, append=False)).reshape(-1, 2):
        canvas.dotted(pixels[first : last + 1], COLOURS.trail, 3.4)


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
    if moment.player is None or moment.is_in_passage:
        return
    (x, y, health), radius = moment.player, canvas.radius(max(level.player.radius, BODY), 6)
    gave_up = moment.failure == Outcome.GAVE_UP
    glow = COLOURS.gave_up if gave_up else COLOURS.fight if moment.failure else COLOURS.player
    if moment.is_sneaking and not moment.failure and level.rewards_sneaking:
        canvas.stamp(sprites.dot(2 * radius + 4, faded(COLOURS.backdrop, 0.8)), (x, y))
        canvas.stamp(sprites.sphere(round(CROUCHED * radius), COLOURS.crouched), (x, y))
        if moment.action is None:  # or its dial is there
            canvas.dotted(canvas.pixels((x, y)) + (radius + canvas.point) * CIRCLE, COLOURS.trail, 2)
    else:
        canvas.stamp(sprites.glow(3 * radius, faded(glow, 0.6)), (x, y))
        canvas.stamp(sprites.dot(2 * radius + 4, COLOURS.backdrop), (x, y))
        canvas.stamp(sprites.sphere(radius, COLOURS.gave_up if gave_up else COLOURS.player), (x, y))
    if gave_up:
        words = "shut in" if is_shut_in(level, (x, y), moment.mission.facts) else "gave up"
        canvas.label(words, (x, y), 11, COLOURS.gave_up, radius / canvas.point + 10)
    elif moment.failure:
        canvas.stamp(sprites.cross(2 * radius, COLOURS.dead), (x, y))
    elif math.isfinite(ammo := moment.mission.ammo):
        ink = COLOURS.text if ammo else COLOURS.dead
        draw_tag(canvas, (x, y), radius + 9 * canvas.point, counted(int(ammo), "round"), ink, [])
    if moment.action is not None:
        ink = COLOURS.takedown if moment.action["kind"] == Event.TAKEDOWN else COLOURS.white
        canvas.dial((x, y), radius + 3 * canvas.point, moment.progress, ink)
    draw_health(canvas, (x, y), radius, health / level.player.health if math.isfinite(health) else 1, COLOURS.health)


def draw_stones(canvas: Canvas, level: Level, moment: Moment, taken: list[pygame.Rect]) -> None:
    """How many the player holds, but not while that would hide what it does."""
    is_busy = moment.failure or len(moment.fighting) or moment.action is not None
    if moment.player and 0 < moment.mission.stones < math.inf and not is_busy:
        radius = canvas.radius(max(level.player.radius, BODY), 6) + 5 * canvas.point
        draw_name(canvas, moment.player[:2], radius, counted(int(moment.mission.stones), "stone"), COLOURS.stone, taken)


def draw_waiting_player(canvas: Canvas, level: Level) -> None:
    """At the start, while there is nothing to play."""
    radius = canvas.radius(max(level.player.radius, BODY), 6)
    canvas.stamp(sprites.sphere(radius, COLOURS.player), level.player.start)


def draw_ghost(canvas: Canvas, level: Level, ghost: Playthrough, time: float) -> None:
    radius = canvas.radius(max(level.player.radius, BODY), 6)
    if not _busy_with(Event.PASS, ghost.alone(), time)[0]:
        canvas.stamp(sprites.sphere(radius, faded(COLOURS.white, 0.5)), ghost.at(time)[:2])


def draw_advice(canvas: Canvas, way: Playthrough, time: float) -> None:
    """The way, with each wait on it, and where one who follows it is by now."""
    points, places = way.points, way.places
    draw_way(canvas, way, COLOURS.goal)
    stays = np.flatnonzero(np.append(True, np.diff(places, axis=0).any(axis=1)))
    for first, last in zip(stays, np.append(stays[1:], len(places)) - 1, strict=True):
        began, seconds = points["time"][first], points["time"][last] - points["time"][first]
        if seconds >= LEAST_WAIT:
            fights = (way.fights["start"] >= began - ROUNDING) & (way.fights["start"] < began + seconds)
            acts = (way.actions["start"] >= began - ROUNDING) & (way.actions["end"] <= began + seconds + ROUNDING)
            deeds = dict.fromkeys(DEEDS[kind] for kind in way.actions["kind"][acts].tolist())
            doing = "fight" if fights.any() else ", ".join(deeds) or "wait"
            canvas.stamp(sprites.dot(round(7 * canvas.point), COLOURS.goal), places[first])
            canvas.label(f"{doing} {seconds:.1f} s", places[first], 11, COLOURS.goal, 14)
    canvas.halo(way.at(time)[:2], canvas.radius(BODY, 6) + 3 * canvas.point, COLOURS.goal, 2)


def draw_crowd(canvas: Canvas, level: Level, runs: Playthroughs, time: float) -> None:
    """Every playthrough at once. Those in a fight are red, and those that have failed leave a mark."""
    places, fighting = runs.places_at(time), _busy_with(Event.FIGHT, runs, time)
    playing = runs.last_points["time"] >= time
    radius = min(canvas.radius(max(level.player.radius, BODY) * 0.75, 3), round(14 * canvas.point))
    opacity = min(max(12 / math.sqrt(len(runs) + 1), 0.2), 0.8)
    gave_up = runs.headers["outcome"] == Outcome.GAVE_UP
    caught = ~gave_up & (runs.headers["outcome"] != Outcome.GOAL)
    canvas.stamp(sprites.dot(radius + 2, faded(COLOURS.gave_up, opacity)), places[~playing & gave_up])
    canvas.stamp(sprites.cross(round(1.5 * radius), faded(COLOURS.dead, opacity)), places[~playing & caught])
    walking = playing & ~fighting & ~_busy_with(Event.PASS, runs, time)
    canvas.stamp(sprites.sphere(radius, faded(COLOURS.player, opacity)), places[walking])
    canvas.stamp(sprites.sphere(radius, faded(COLOURS.fight, opacity)), places[playing & fighting])


def _busy_with(kind: Event, runs: Playthroughs, time: float) -> Array:
    (events, owners), busy = runs.of(kind), np.zeros(len(runs), bool)
    busy[owners[(events["start"] <= time + ROUNDING) & (time < events["end"])]] = True
    return busy

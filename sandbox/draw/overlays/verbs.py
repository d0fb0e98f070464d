"""What the verbs of stealth leave on the map: throws, noises, detours, finds, and the marks over enemies."""

from typing import NamedTuple

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.departures import detours_in
from stealthlab.engine.play.playthrough import ROUNDING, Playthrough
from stealthlab.engine.play.replay import Moment
from stealthlab.engine.rules.events import Cause, Event
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.overlays.actors import BODY
from stealthlab.sandbox.draw.symbols import symbol
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded

RISE = 0.22  # of a throw's length, by which its arc stands up on the screen
FLIGHT = np.linspace(0, 1, 33)
SPREAD, RING_DELAYS = 1.0, (0.0, 0.2, 0.4)  # s that a ring takes to reach a noise's radius, and at which each sets out
AFTERGLOW = 3.0  # s in which the trace of a noise, a throw or a find fades
FADE_STEPS = 8  # of opacity, so that a fading mark reuses its sprites
MARK, LEAST_MARK, MOST_MARK = 0.3, 9, 14  # of radius: in metres, then in points
LEAST_METER = 0.01  # that earns a mark


class Aim(NamedTuple):
    """For a person who is about to throw."""

    place: Pair  # the player's
    pointer: Pair
    landing: Pair
    noise: float  # m


def _begun(run: Playthrough, kind: Event, time: float) -> Array:
    return run.events[(run.events["kind"] == kind) & (run.events["start"] <= time + ROUNDING)]


def _afterglow(age: float) -> float:
    return float(np.ceil(np.clip(1 - age / AFTERGLOW, 0, 1) * FADE_STEPS) / FADE_STEPS)


def _place_of(moment: Moment, enemy: int) -> Pair:
    return moment.poses["x"][enemy], moment.poses["y"][enemy]


def _arc(canvas: Canvas, begin: Pair, end: Pair, shares: Array = FLIGHT) -> Array:
    """(n, 2) pixels. One that is thrown straight up or down the screen bows aside."""
    a, b = (complex(*pixel) for pixel in canvas.pixels([begin, end]))
    lift = (b - a) * (-1j if b.real >= a.real else 1j) * 4 * RISE
    return np.asarray(a + (b - a) * shares + lift * shares * (1 - shares)).view(float).reshape(-1, 2)


def _stone(canvas: Canvas, scale: float = 1) -> pygame.Surface:
    return sprites.sphere(round(scale * min(canvas.radius(0.12, 3), 6 * canvas.point)), COLOURS.stone)


def draw_noises(canvas: Canvas, run: Playthrough, time: float) -> None:
    for start, x, y, radius in _begun(run, Event.NOISE, time)[["start", "x", "y", "amount"]].tolist():
        if not (strength := _afterglow(time - start)):
            continue
        canvas.disc((x, y), radius, faded(COLOURS.noise, 0.07 * strength))
        rings = [(radius, 0.45 * strength, 1.0)]  # with the opacity and the width of each
        for delay in RING_DELAYS:
            if 0 < (share := (time - start - delay) / SPREAD) < 1:
                rings.append((radius * (1 - (1 - share) ** 1.6), (1 - 0.75 * share) * (1 - delay), 2.6 - 1.4 * share))
        for reach, opacity, width in rings:
            for arc in canvas.arcs((x, y), reach):
                canvas.path(arc, faded(COLOURS.noise, opacity), width)


def draw_throws(canvas: Canvas, run: Playthrough, time: float) -> None:
    """A stone flies while its throw lasts, and then lies where it fell."""
    for start, end, x, y in _begun(run, Event.THROW, time)[["start", "end", "x", "y"]].tolist():
        place, share = run.at(start)[:2], min(max((time - start) / (end - start), 0), 1)
        if share < 1:
            canvas.halo((x, y), 6 * canvas.point, faded(COLOURS.stone, 0.6), 1.2)
        flown = _arc(canvas, place, (x, y), FLIGHT * share)
        if strength := _afterglow(time - end):
            canvas.dotted(flown, faded(COLOURS.stone, 0.85 * strength))
        canvas.stamp_pixels(_stone(canvas, 1 + 2.4 * share * (1 - share)), flown[-1])


def draw_planned_throws(canvas: Canvas, way: Playthrough, colour: Colour) -> None:
    for start, x, y in way.events[way.events["kind"] == Event.THROW][["start", "x", "y"]].tolist():
        canvas.dotted(_arc(canvas, way.at(start)[:2], (x, y)), colour)
        canvas.stamp(symbol("stone", round(15 * canvas.point), colour), (x, y))


def draw_aim(canvas: Canvas, aim: Aim) -> None:
    canvas.disc(aim.landing, aim.noise, faded(COLOURS.noise, 0.06))
    for arc in canvas.arcs(aim.landing, aim.noise):
        canvas.dashed(arc, faded(COLOURS.noise, 0.7), 1.2)
    canvas.dashed([aim.landing, aim.pointer], faded(COLOURS.warning, 0.6))
    canvas.dotted(_arc(canvas, aim.place, aim.landing), COLOURS.white)
    canvas.halo(aim.landing, 8 * canvas.point, COLOURS.white)
    canvas.stamp(_stone(canvas), aim.landing)


def draw_detours(canvas: Canvas, run: Playthrough, moment: Moment, with_future: bool) -> None:
    """For each that is under way: the place that was left, the way from it, and the place that is looked into."""
    for detour, keys in detours_in(run.events):
        if not (detour["start"] <= moment.time + ROUNDING < detour["end"] and moment.watching[detour["subject"]]):
            continue
        places, target = np.column_stack([keys["x"], keys["y"]]), (detour["x"], detour["y"])
        corners = np.flatnonzero(np.append(True, np.diff(places, axis=0).any(axis=1)))
        corners = corners[: (len(corners) + 1) // 2]  # the way back is the same
        way = places[corners]
        if not with_future and moment.time < keys["end"][corners[-1]]:
            way = np.vstack([way[keys["end"][corners] <= moment.time + ROUNDING], _place_of(moment, detour["subject"])])
        else:
            canvas.dotted(canvas.pixels([way[-1], target]), faded(COLOURS.suspicion, 0.7), 2)
        if len(corners) > 1:
            canvas.path(way, faded(COLOURS.backdrop, 0.55), 4.5)
            canvas.dashed(way, COLOURS.suspicion, 2)
            canvas.halo(way[0], canvas.radius(BODY, 4), faded(COLOURS.enemy, 0.7))
        canvas.halo(target, 8 * canvas.point, COLOURS.suspicion, 1.8)


def draw_finds(canvas: Canvas, run: Playthrough, moment: Moment) -> None:
    """A body that has been found keeps a ring."""
    for start, finder, body in _begun(run, Event.FIND, moment.time)[["start", "subject", "amount"]].tolist():
        lies = _place_of(moment, int(body))
        canvas.halo(lies, 2 * canvas.radius(BODY, 4) + 2 * canvas.point, COLOURS.fight)
        if strength := _afterglow(moment.time - start):
            canvas.dashed([_place_of(moment, finder), lies], faded(COLOURS.fight, strength), 2)


class Mark(NamedTuple):
    enemy: int
    is_sure: bool  # a "!", or else a "?"
    is_away: bool  # on a detour
    meter: float


def marks_of(run: Playthrough, moment: Moment) -> list[Mark]:
    """An alarm that has raised its alert has none here, since `draw_enemies` marks it on any level."""
    time, meters = moment.time, np.zeros(len(moment.poses)) if moment.meters is None else moment.meters
    detours, finds = _begun(run, Event.DETOUR, time), _begun(run, Event.FIND, time)
    detours = detours[detours["end"] > time + ROUNDING]
    away = set(detours["subject"].tolist())
    alerted = (
        detours["subject"][detours["amount"] == Cause.BODY],
        finds["subject"][finds["start"] > time - AFTERGLOW],
        _begun(run, Event.ALARM, time)["subject"],
    )
    sure, joined = set(np.concatenate(alerted).tolist()), _begun(run, Event.FIGHT, time)["subject"]
    fighting = set(joined[moment.health[joined] > 0].tolist())  # or who have won
    stirred = {*away, *sure, *np.flatnonzero(meters >= LEAST_METER).tolist()}
    shown = stirred & {*np.flatnonzero(moment.watching).tolist()} | fighting
    return [Mark(enemy, enemy in sure | fighting, enemy in away, float(meters[enemy])) for enemy in sorted(shown)]


def _radius(canvas: Canvas) -> int:
    return min(canvas.radius(MARK, LEAST_MARK), round(MOST_MARK * canvas.point))


def _shift_of(canvas: Canvas, moment: Moment, enemy: int) -> Array:
    """Pixels from an enemy to its mark: above it, or beside it if the level's top edge or the player is in the way."""
    (x, y), body, radius = _place_of(moment, enemy), canvas.radius(BODY, 4), _radius(canvas)
    gap = 1.2 * body + radius + 5 * canvas.point
    above = np.array([0, -gap - 7 * canvas.point * bool(len(moment.fighting))])  # over any bar of health
    player = canvas.pixels(moment.player[:2] if moment.player else (x, y)) - canvas.pixels((x, y))
    if np.hypot(*(player - above)) < body + radius:
        return np.array([gap if player[0] < 0 else -gap, 0])
    if canvas.camera.tilt or y * canvas.camera.scale >= radius / 2 - above[1]:
        return above
    return np.array([gap if x < canvas.camera.level[0] / 2 else -gap, radius / 2])


def room_for(canvas: Canvas, moment: Moment, marks: list[Mark], handles: list[Pair]) -> list[pygame.Rect]:
    """That names must keep clear of: the marks, the player, the enemies with their noses, and the editor's handles."""
    poses, body = moment.poses[moment.watching], canvas.radius(BODY, 4)
    ahead = 1.3 * body / canvas.camera.scale
    noses = np.column_stack([poses["x"] + ahead * poses["cos"], poses["y"] + ahead * poses["sin"]])
    discs = [(nose, 0.4 * body) for nose in canvas.pixels(noses)]
    discs += [(pixel, 0.9 * body) for pixel in canvas.pixels(np.column_stack([moment.poses["x"], moment.poses["y"]]))]
    discs += [(canvas.pixels(at), body) for at in (*handles, *([moment.player[:2]] if moment.player else ()))]
    for enemy, *_ in marks:
        discs.append((canvas.pixels(_place_of(moment, enemy)) + _shift_of(canvas, moment, enemy), _radius(canvas)))
    return [pygame.Rect(0, 0, 2 * radius, 2 * radius).move_to(center=centre.tolist()) for centre, radius in discs]


def draw_marks(canvas: Canvas, moment: Moment, marks: list[Mark]) -> None:
    radius = _radius(canvas)
    for enemy, is_sure, is_away, meter in marks:
        centre = canvas.pixels(at := _place_of(moment, enemy)) + (shift := _shift_of(canvas, moment, enemy))
        if is_sure:
            canvas.stamp_pixels(sprites.glow(3 * radius, faded(COLOURS.fight, 0.8)), centre)
        canvas.stamp_pixels(sprites.dot(2 * radius + round(5 * canvas.point), COLOURS.backdrop), centre)
        canvas.stamp_pixels(symbol("alert" if is_sure else "query", 2 * radius, lit=is_sure or is_away), centre)
        if meter >= LEAST_METER and not is_sure:
            canvas.dial(at, radius + 3 * canvas.point * is_away, meter, COLOURS.suspicion, shift)

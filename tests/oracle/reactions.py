"""Checks of when a detour begins and why, and of who walks and who only turns."""

import math

import numpy as np

from tests.oracle import ways
from tests.oracle.stage import MOMENT, SLACK, hides_the_low, stops_enemies

CAUSES = ("player", "noise", "body")  # in order of preference


def faults(run):
    for enemy, figures in enumerate(run.stage.enemies):
        own = [detour for detour in run.detours if detour["enemy"] == enemy]
        if own or run.noises or run.finds or figures["curious"] is not None:
            yield from _beginnings(run, enemy, own)
    for detour in run.detours:
        yield from _walking(run, detour)


def noise_faults(run):
    """The record lists the noises that its actions and fights make."""
    listed = [noise for noise in run.record.get("noises", []) if noise["radius"]]
    for made in (noise for noise in run.noises if noise.radius):
        row = (made.tick * run.stage.tick, *made.at, made.radius)
        same = [noise for noise in listed if math.dist((noise["time"], *noise["at"], noise["radius"]), row) < SLACK]
        if same:
            listed.remove(same[0])
        elif run.is_set(run.whole, row[0]):
            yield f"missed noise: {made}"
    if listed:
        yield f"false noise: {listed}"


def _reasons(run, enemy, slack):
    """For each tick at which it has some, each cause with its place."""
    figures, eyes, reasons = run.stage.enemies[enemy], run.poses[enemy][0], {}
    if figures["curious"] is not None:
        sensing = run.sensing(enemy, slack)
        for tick in np.flatnonzero(sensing.senses & (sensing.meter >= figures["curious"] - 1e-9)).tolist():
            reasons[tick] = [("player", run.places[tick])]
    for tick, place, radius in run.noises:
        if tick < len(eyes) and math.dist(eyes[tick], place) <= radius + slack:
            reasons.setdefault(tick, []).append(("noise", place))
    for find in run.finds:
        if find["enemy"] == enemy:
            reasons.setdefault(run.stage.tick_at(find["time"]), []).append(("body", run.poses[find["body"]][0][-1]))
    return reasons


def _beginnings(run, enemy, own):
    figures = run.stage.enemies[enemy]
    free = run.looks(enemy) & (run.times < run.spotters.get(enemy, math.inf) - MOMENT)
    free &= not figures["alarm"] and figures["reacts"] != "never"
    certain, possible = _reasons(run, enemy, -SLACK), _reasons(run, enemy, SLACK)
    for detour in sorted(own, key=lambda detour: detour["first"]):
        first, cause = detour["first"], detour["cause"]
        what = f"{figures['name']} at tick {first}, for the {cause}"
        if not run.is_set(free, detour["points"][0][0]):
            yield f"false detour: {what}, is not free to react"
        elif not any(why == cause and math.dist(at, detour["to"]) < SLACK for why, at in possible.get(first, [])):
            yield f"false detour: {what}, has no such cause at {detour['to']}"
        elif any(CAUSES.index(why) < CAUSES.index(cause) for why, _ in certain.get(first, [])):
            yield f"false detour: {what}, has a better cause"
        free[first : detour["last"]] = False
    for tick in sorted(certain):
        if run.is_set(free & run.whole, tick * run.stage.tick):
            yield f"missed detour: {figures['name']} at tick {tick}, for the {certain[tick][0][0]}"
            break


def _walking(run, detour):
    figures, first, place = run.stage.enemies[detour["enemy"]], detour["first"], detour["to"]
    places, what = np.array(detour["points"])[:, 1:3], f"{figures['name']} at tick {first}"
    may = must = figures["reacts"] == "walk" and (figures["hurry"] or figures["speed"]) > 0
    for other in run.detours if detour["cause"] == "noise" else ():
        is_rival = (other["first"], other["cause"], other["to"]) == (first, "noise", place) and other is not detour
        if is_rival and run.stage.enemies[other["enemy"]]["reacts"] == "walk":
            lead = math.dist(other["points"][0][1:3], place) - math.dist(places[0], place)
            if abs(lead) < 1e-12:
                lead = other["enemy"] - detour["enemy"]
            may, must = may and lead > -SLACK, must and lead > SLACK
    if np.ptp(places, axis=0).max() > MOMENT:
        if not may:
            yield f"walker: {what} should only turn"
    elif must and not ways.has_arrived(run, detour, places[0]):
        walls, opaque = run.standing(first, stops_enemies)[0], run.standing(first, hides_the_low)[-SLACK]
        if ways.surely_leads_there(run.stage, walls, opaque, places[0], place):
            yield f"walker: {what} has a way, and should walk"

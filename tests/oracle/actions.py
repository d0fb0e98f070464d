"""Checks of uses, passages, throws and takedowns."""

import math

import numpy as np
import shapely

from tests.oracle.stage import MOMENT, SLACK, holds, is_high, is_opaque, line, region

THROW_TIME = 0.5  # s


def faults(run):
    stage, free = run.stage, 0
    for action in run.actions:
        takes_down = action["do"] == "takedown"
        seconds, is_allowed, is_in_reach = _VERBS[action["do"]](run, action)
        is_whole = stage.is_on_a_tick(action["start"]) and stage.is_on_a_tick(action["end"])
        if action["first"] < free or not is_whole or action["last"] - action["first"] != stage.ticks_in(seconds):
            yield f"action time: {action}"
        if action["end"] > run.end + MOMENT and (run.outcome == "goal" or not takes_down):
            yield f"action time: {action} outlasts the playthrough"
        free = action["last"]
        safe_from = action["first"] + 1 if takes_down else action["last"]
        if any(fight["first"] < safe_from and action["start"] < fight["end"] - MOMENT for fight in run.fights):
            yield f"action in a fight: {action}"
        if not is_allowed:
            yield f"action not allowed: {action}"
        if not is_in_reach or not (action["do"] == "pass" or run.stands(action["start"], action["end"])):
            yield f"action out of reach: {action}"


def _reaches(run, action, aim, reach):
    here = run.at(action["start"])
    distance = math.dist(here, aim)
    short = here + (aim - here) * max(1 - 0.01 / max(distance, 0.01), 0)
    return distance <= reach + SLACK and not run.standing(action["first"], is_high)[SLACK].intersects(line(here, short))


def _use(run, action):
    thing = run.stage.things[action["what"]]
    aim = thing.get("at") or shapely.shortest_line(shapely.Point(run.at(action["start"])), region([thing])).coords[1]
    is_allowed = holds([*thing.get("needs", []), f"not {thing['name']}"], run.spans, action["first"])
    return thing.get("time", 0), is_allowed, _reaches(run, action, aim, run.stage.player["radius"] + 0.25)


def _pass(run, action):
    passage, reach = run.stage.things[action["what"]], run.stage.player["radius"] + 0.25
    ways = [passage["ends"], passage["ends"][::-1]][: 1 if passage.get("one_way") else 2]
    entries = [way_in for way_in, way_out in ways if math.dist(way_out, run.at(action["end"])) < SLACK]
    is_in_reach = any(_reaches(run, action, entry, reach) for entry in entries)
    return passage.get("time", 1), holds(passage.get("needs", []), run.spans, action["first"]), is_in_reach


def _throw(run, action):
    stage, player, first = run.stage, run.stage.player, action["first"]
    given = sum(stage.things[use["what"]].get("stones", 0) for use in run.uses if use["last"] <= first)
    thrown = sum(throw["first"] <= first for throw in run.throws)
    flight, lands, walls = line(run.at(action["start"]), action["at"]), shapely.Point(action["at"]), run.standing(first)
    fits = not (walls[0].distance(lands) < player["radius"] - SLACK or walls[SLACK].intersects(lands))
    fits &= stage.is_within_edges(np.array(action["at"]), player["radius"])
    flies = flight.length <= player["throw_range"] + SLACK
    flies &= not run.standing(first, is_opaque)[SLACK].intersects(flight)
    return THROW_TIME, thrown <= player["stones"] + given, fits and flies


def _takedown(run, action):
    enemy, player = run.number[action["what"]], run.stage.player
    figures = run.stage.enemies[enemy]
    is_unaware = run.is_set(run.looks(enemy) & ~run.sensing(enemy, -SLACK).senses, action["start"])
    is_allowed = "takedown" in player and figures["takedown"] and not figures["alarm"] and enemy not in run.spotters
    is_in_reach = _reaches(run, action, run.poses[enemy][0][-1], figures["radius"] + 0.5)
    return player.get("takedown", 0), is_allowed and is_unaware, is_in_reach


_VERBS = {"use": _use, "pass": _pass, "throw": _throw, "takedown": _takedown}

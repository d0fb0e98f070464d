"""A record laid out tick by tick: what follows from its claims, for the checks to hold against those claims."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from tests.oracle import senses
from tests.oracle.patrols import along
from tests.oracle.stage import MOMENT, SLACK, holds


class Sensing(NamedTuple):
    senses: np.ndarray
    meter: np.ndarray

    @property
    def spots(self):
        return self.senses & (self.meter >= senses.FULL)


class Noise(NamedTuple):
    tick: int
    at: tuple
    radius: float


class Run:
    """Enemies go by their place in the file, and whatever has a span has its `first` and `last` ticks."""

    def __init__(self, stage, record):
        self.stage, self.record, self.outcome, self._sensed = stage, record, record["outcome"], {}
        self.points = np.array([[*p[:3], math.inf if p[3] is None else p[3]] for p in record["points"]])
        self.end = self.points[-1, 0]
        self.ticks = np.arange(int((min(self.end, stage.horizon) + MOMENT) / stage.tick) + 1)
        self.times = self.ticks * stage.tick
        self.places = self.at(self.times)
        self.number = number = {enemy["name"]: index for index, enemy in enumerate(stage.enemies)}
        self.actions = [action | self._span(action["start"], action["end"]) for action in record.get("actions", [])]
        self.uses, self.passes, self.throws, takedowns = (
            [action for action in self.actions if action["do"] == verb] for verb in ("use", "pass", "throw", "takedown")
        )
        self.takedowns = {number[action["what"]]: action["first"] for action in takedowns[::-1]}
        self.fights = list(self._scheduled(record["fights"]))
        alerts = [alert | {"enemy": number[alert["enemy"]]} for alert in record.get("alerts", [])]
        self.alarms = [alert for alert in alerts if "body" not in alert]
        self.finds = [alert | {"body": number[alert["body"]]} for alert in alerts if "body" in alert]
        self.detours = [
            detour | {"enemy": number[detour["enemy"]]} | self._span(detour["points"][0][0], detour["points"][-1][0])
            for detour in record.get("detours", [])
        ]
        self.spotters = {a["enemy"]: a["time"] for a in self.alarms} | {f["enemy"]: f["start"] for f in self.fights}
        self.last_looks = {enemy: stage.tick_at(time) for enemy, time in self.spotters.items()} | self.takedowns
        for find in self.finds:
            if stage.enemies[find["enemy"]]["alarm"] and stage.enemies[find["enemy"]]["raises"]:
                tick = stage.tick_at(find["time"])
                self.last_looks[find["enemy"]] = min(self.last_looks.get(find["enemy"], tick), tick)
        self.fallen = {enemy: tick + 1 for enemy, tick in self.takedowns.items()} | {
            fight["enemy"]: max(fight["first"] + 1, math.ceil(round(fight["due"] / stage.tick, 6)))
            for fight in self.fights
            if fight["killed"]
        }
        self.spans = list(self._facts())
        self.poses = [self._poses(enemy) for enemy in number.values()]

    def at(self, times):
        return np.stack([np.interp(times, self.points[:, 0], self.points[:, axis]) for axis in (1, 2)], axis=-1)

    def stands(self, start, end):
        return np.ptp(self.at(np.clip([start, *self.points[:, 0]], start, end)), axis=0).max() <= SLACK

    def is_set(self, flags, time):
        """Whether the time is one of the playthrough's ticks, and one that has the flag."""
        return bool(flags[np.abs(self.times - time) < MOMENT].any())

    def standing(self, tick, *kind):
        return self.stage.standing(tick, self.spans, *kind)

    def looks(self, enemy):
        """The ticks at which it is there, and has not yet stopped looking."""
        is_there = holds(self.stage.enemies[enemy]["when"], self.spans, self.ticks)
        return is_there & (self.ticks <= self.last_looks.get(enemy, math.inf))

    @cached_property
    def whole(self):
        """The ticks that were played out. On one that cuts a playthrough short, who else looks no longer matters."""
        walls, here = self.standing(self.ticks[-1])[0], shapely.Point(self.places[-1])
        is_shut_in = walls.distance(here) < self.stage.player["radius"] - SLACK or walls.contains(here)
        is_cut_short = is_shut_in if self.outcome == "gave_up" else self.outcome != "goal"
        return self.times < self.end + (-MOMENT if is_cut_short else MOMENT)

    @cached_property
    def noises(self):
        player, items = self.stage.player, self.stage.things
        made = [Noise(throw["last"], throw["at"], player["stone_noise"]) for throw in self.throws]
        made += [
            Noise(use["last"], **items[use["what"]]["noise"]) for use in self.uses if "noise" in items[use["what"]]
        ]
        opening = [fight for fight in self.fights if fight["opens"] and player["fight_noise"]]
        made += [Noise(fight["first"], self.at(fight["start"]), player["fight_noise"]) for fight in opening]
        return sorted(made, key=lambda noise: noise.tick)

    def running(self, slack):
        player = self.stage.player
        moved = np.hypot(*np.diff(self.places, axis=0, prepend=self.places[:1]).T)
        limit = player.get("sneak_speed", player["speed"] / 2) * self.stage.tick + 1e-4  # m
        running = (moved > limit - slack / 10) & ~self._in_passages(0)
        for fight in self.fights:
            running |= (self.ticks > fight["first"]) & (self.times < fight["due"] - 1e-7)
        return running

    def sensing(self, enemy, slack):
        if (enemy, slack) not in self._sensed:
            self._sensed[enemy, slack] = self._sense(enemy, slack)
        return self._sensed[enemy, slack]

    def sees_body(self, enemy, body, slack):
        eyes, facings, _ = self.poses[enemy]
        figures, lies = self.stage.enemies[enemy], np.broadcast_to(self.poses[body][0][-1], eyes.shape)
        look = senses.look(self.stage, figures, eyes, facings, lies, self.ticks, slack, self.spans, low=True)
        return look.in_cone & self.looks(enemy) & (self.ticks >= self.fallen.get(body, math.inf))

    def _sense(self, enemy, slack):
        figures, (eyes, facings, snaps), running = self.stage.enemies[enemy], self.poses[enemy], self.running(slack)
        sneak_range = figures["range"] if figures["sneak_range"] is None else figures["sneak_range"]
        reach = np.where(running, figures["range"], sneak_range)
        now = senses.look(
            self.stage, figures, eyes, facings, self.places, self.ticks, slack, self.spans, ~running, reach
        )
        earlier = np.maximum(self.ticks - 1, 0)
        smooth = (self.ticks > 0) & (snaps == snaps[earlier]) & ~self._in_passages(0)
        swept = smooth & senses.swept(now, senses.Look(*(column[earlier] for column in now)), slack)
        heard = running & (now.distance <= figures["hearing"] + slack) & (figures["hearing"] > 0)
        sensed = (now.in_cone | now.bumps | swept | heard) & self.looks(enemy) & ~self._in_passages(1)
        return Sensing(sensed, senses.meter(figures, self.stage.tick, sensed, now.bumps, now.distance, slack))

    def _in_passages(self, short):
        """The ticks after the player enters one, up to so many short of the tick at which it comes out."""
        inside = np.zeros(len(self.ticks), bool)
        for action in self.passes:
            inside[action["first"] + 1 : action["last"] + 1 - short] = True
        return inside

    def _span(self, start, end):
        return {"first": self.stage.tick_at(start), "last": self.stage.tick_at(end)}

    def _scheduled(self, fights):
        """Each with the time at which its enemy is `due` to fall, and whether it `opens` a fight or joins one."""
        stage, player, spent, due = self.stage, self.stage.player, 0, -1.0
        for fight in fights:
            enemy, first = self.number[fight["enemy"]], stage.tick_at(fight["start"])
            health, start = stage.enemies[enemy]["health"], first * stage.tick
            given = sum(stage.things[use["what"]].get("ammo", 0) for use in self.uses if use["last"] <= first)
            rounds = math.ceil(round(health / player["shot"], 9))
            is_armed = spent + rounds <= player["ammo"] + given
            spent += rounds * is_armed
            attack = player["attack"] if is_armed else player.get("melee", player["attack"] / 2)
            opens, due = due <= start + 1e-7, max(due, start) + (health / attack if attack else math.inf)
            yield fight | {"enemy": enemy, "first": first, "due": due, "opens": opens}

    def _facts(self):
        stage = self.stage
        for use in self.uses:
            yield (
                use["what"],
                use["last"],
                use["last"] + stage.ticks_in(stage.things[use["what"]].get("lasts", math.inf)),
            )
        for enemy, time in [*self.spotters.items(), *((find["enemy"], find["time"]) for find in self.finds)]:
            yield stage.enemies[enemy]["raises"], stage.tick_at(time) + 1, math.inf
        for enemy, tick in self.fallen.items():
            yield stage.enemies[enemy]["name"], tick, math.inf

    def _poses(self, enemy):
        """As `along` gives them, at each tick. The patrol's clock stands during a detour."""
        figures, own = self.stage.enemies[enemy], [detour for detour in self.detours if detour["enemy"] == enemy]
        stops = math.inf if figures["alarm"] else self.last_looks.get(enemy, math.inf)
        ticks = np.minimum(self.ticks, stops).astype(int)
        late = sum(np.clip(ticks - detour["first"], 0, detour["last"] - detour["first"]) for detour in own)
        eyes, facings, snaps = (column[ticks - late] for column in self.stage.poses[enemy])
        for detour in own:
            rows, since = np.array(detour["points"], float), ticks > detour["first"]
            at_once = (np.abs(np.diff(rows[:, 3], prepend=rows[0, 3])) > 1e-6) & (figures["turn_speed"] == math.inf)
            places, turned, snapped = along(np.column_stack([rows, at_once.cumsum()]), ticks[since] * self.stage.tick)
            turned, is_back = turned - math.radians(rows[0, 3]), ticks[since] >= detour["last"]
            eyes[since] = np.where(is_back[:, None], eyes[since], places)
            facings[since] += np.where(is_back, np.round(turned / math.tau) * math.tau, turned)
            snaps[since] += snapped
        return eyes, facings, snaps

"""Every state of a small mission with no enemy in the way, on a fine grid and in short steps of time.

A set of the grid's points is one whole number. Nothing here is shared with the proof.
"""

import math
from collections import defaultdict
from functools import cache

import numpy as np
import shapely

from tests import oracle

SPACING, STRIDE, STEP = 0.125, 3.5, 0.25  # m; spacings, twice in each step; s at the default speed
RADIUS, REACH, GOAL = 0.3, 0.55, 0.5  # m
LOOKS = np.arange(0, 30, 0.5)  # s


def holds(condition, facts):
    clauses = ([entry] if isinstance(entry, str) else entry for entry in condition)
    return all(any((t[4:] not in facts) if t[:4] == "not " else t in facts for t in clause) for clause in clauses)


def names_in(things, key):
    entries = (entry for thing in things for entry in thing.get(key, ()))
    return {term.removeprefix("not ") for entry in entries for term in ([entry] if isinstance(entry, str) else entry)}


class BruteForce:
    """`traps` has the fewest actions into each dead end, by its last step. `pace` scales the player's speed."""

    def __init__(self, scene, pace=1.0):
        self.scene, self.step = defaultdict(list, scene), STEP / pace
        scene, (width, height) = self.scene, scene["size"]
        xs, ys = np.meshgrid(np.arange(0, width + 1, SPACING) + 0.003, np.arange(0, height, SPACING) + 0.003)
        self.places = np.column_stack([xs.ravel(), ys.ravel()])
        self.points, span = shapely.points(self.places), range(-3, 4)
        self.shifts = [dy * xs.shape[1] + dx for dx in span for dy in span if math.hypot(dx, dy) <= STRIDE]
        self.walls = [*scene["walls"], *(door | {"when": [f"not {door['name']}"]} for door in scene["doors"])]
        self.named = names_in([scene["goal"], *scene["items"], *scene["doors"], *scene["passages"]], "needs")
        self.named |= names_in(self.walls, "when")
        self.givers = [enemy for enemy in scene["enemies"] if self.gifts(enemy) & self.named]
        self.named |= names_in(self.givers, "when")
        self.usables = [thing for thing in (*scene["items"], *scene["doors"]) if thing["name"] in self.named]
        self.is_timed = any("lasts" in thing for thing in self.usables)
        for name in ("standing", "floor", "free", "reach", "edges", "seen"):
            setattr(self, name, cache(getattr(self, name)))
        start = (frozenset(), ()), self.nearest(scene["player"]["start"])
        alive = self.finishable(self.explore(start, legal=False)[0])
        self.is_locked = not alive[start[0]] & start[1]
        self.traps = {} if self.is_locked else self.explore(start, legal=True, alive=alive)[1]

    def gifts(self, enemy):
        fights = self.scene["player"].get("fights", True)
        return (
            {enemy.get("raises")} if enemy.get("alarm") else {enemy.get("raises"), enemy["name"]} if fights else set()
        )

    def packed(self, flags):
        return int.from_bytes(np.packbits(flags, bitorder="little"), "little")

    def nearest(self, place):
        return 1 << int(np.hypot(*(self.places - place).T).argmin())

    def standing(self, facts):
        return tuple(index for index, wall in enumerate(self.walls) if holds(wall.get("when", ()), facts))

    def floor(self, standing):
        return shapely.box(0, 0, *self.scene["size"]) - oracle.region([self.walls[index] for index in standing])

    def free(self, standing):
        return self.packed(shapely.contains_xy(self.floor(standing).buffer(-RADIUS), *self.places.T))

    def reach(self, shape, metres, standing):
        flags = shapely.dwithin(shape, self.points, metres)
        lines = shapely.shortest_line(self.points[flags], shape)
        flags[flags] = shapely.length(lines - self.floor(standing)) < 0.01
        return self.packed(flags) & self.free(standing)

    def seen(self, index, facts):
        enemy, flags = self.givers[index], np.zeros(len(self.places), bool)
        opaque = oracle.region([self.walls[i] for i in self.standing(facts) if not self.walls[i].get("see_through")])
        cover = oracle.region([zone for zone in self.scene["zones"] if holds(zone["when"], facts)])
        is_open, tried = ~shapely.intersects(cover, self.points), np.arange(len(flags)) % 3 == 0
        for x, y, facing in set(map(tuple, np.column_stack(oracle.poses(enemy, LOOKS)[:2]).tolist())):
            dx, dy = (self.places - (x, y)).T
            metres, ahead = np.hypot(dx, dy), dx * math.cos(facing) + dy * math.sin(facing)
            new = (
                (metres <= enemy["range"])
                & (ahead >= metres * math.cos(math.radians(enemy.get("fov", 70) / 2)))
                & is_open
            )
            new = (new | (metres <= 0.4)) & tried & ~flags
            flags[new] = ~shapely.intersects(opaque, shapely.shortest_line(self.points[new], shapely.Point(x, y)))
        return self.packed(flags)

    def steps(self, seconds):
        return max(round(seconds / self.step), 1)

    def later(self, state, steps):
        facts, timers = state
        kept = tuple((name, left - steps) for name, left in timers if left > steps)
        return facts - {name for name, left in timers if left <= steps}, kept

    def edges(self, state):
        """But for walking: a label, whether a player can really do it, from where, the next state, and any exit."""
        facts, standing, edges = state[0], self.standing(state[0]), []
        for thing in self.usables:
            if thing["name"] not in facts and holds(thing.get("needs", ()), facts):
                shape = shapely.Point(thing["at"]) if "at" in thing else oracle.region([thing])
                after, timers = self.later(state, round(thing.get("time", 0) / self.step))
                timers += ((thing["name"], self.steps(thing["lasts"])),) if "lasts" in thing else ()
                after = after | {thing["name"]}, tuple(sorted(timers))
                edges.append((("use", thing["name"]), True, self.reach(shape, REACH, standing), after, 0))
        for way in self.scene["passages"]:
            for a, b in (way["ends"], way["ends"][::-1])[: 1 if way.get("one_way") else 2]:
                if holds(way.get("needs", ()), facts):
                    reach, after = (
                        self.reach(shapely.Point(a), REACH, standing),
                        self.later(state, self.steps(way["time"])),
                    )
                    edges.append((("pass", way["name"]), True, reach, after, self.nearest(b)))
        for index, enemy in enumerate(self.givers):
            gifts = self.gifts(enemy) & self.named - facts
            edges += [(None, False, self.seen(index, facts), (facts | {gift}, state[1]), 0) for gift in gifts]
            if gifts and holds(enemy.get("when", ()), facts):
                edges.append((("be_seen", enemy["name"]), True, self.seen(index, facts), (facts | gifts, state[1]), 0))
        return edges

    def room_for(self, state):
        return self.free(self.standing(state[0]))

    def walked(self, points, state):
        """For a step; or with no timer running, for as long as it takes."""
        for _ in range(2 if state[1] else 10_000):
            before = points
            for shift in self.shifts:
                points |= before << shift if shift > 0 else before >> -shift
            if (points := points & self.room_for(state)) == before:
                break
        return points

    def explore(self, start, legal, alive=None):
        """All that can be reached, by one more action at a time. With `alive`, it stops at what cannot be finished."""
        reached, traps, front, actions = defaultdict(int), {}, dict([start]), 0

        def add(into, state, points, label):
            points &= self.room_for(state)
            if alive is not None and points & ~alive[state]:
                traps.setdefault(label, actions)
                points &= alive[state]
            if points & ~reached[state]:
                into[state] = into.get(state, 0) | points

        while front:
            following, actions = {}, actions + 1
            while front:
                state = next(iter(front))
                points = front.pop(state)
                points = (points if state[1] else self.walked(points, state)) & ~reached[state]
                reached[state] |= points
                if state[1]:
                    add(front, self.later(state, 1), self.walked(points, state), ("outlast",))
                for label, is_real, reach, after, way_out in self.edges(state):
                    if points & reach and (is_real or not legal):
                        add(following, after, way_out or points & reach, label)
            front = following
        return reached, traps

    def finishable(self, reached):
        goal, alive, before = self.scene["goal"], defaultdict(int), defaultdict(set)
        waiting = dict.fromkeys(state for state, points in reached.items() if points)
        for state in waiting:
            for after in (self.later(state, 1), *(edge[3] for edge in self.edges(state))):
                before[after].add(state)
        while waiting:
            state, points = waiting.popitem()[0], 0
            if holds(goal.get("needs", ()), state[0]):
                points = self.reach(shapely.Point(goal["at"]), GOAL, self.standing(state[0]))
            for _, _, reach, after, way_out in self.edges(state):
                points |= reach & (-bool(alive[after] & way_out) if way_out else alive[after]) & self.room_for(state)
            if state[1]:
                points |= self.walked(alive[self.later(state, 1)] & self.room_for(state), state)
            else:
                points = self.walked(points, state)
            if points & ~alive[state]:
                alive[state] |= points
                waiting |= dict.fromkeys(before[state])
        return alive

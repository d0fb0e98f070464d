"""A second copy of the rules, in plain geometry, that shares no code with the product and uses no grid.

It reads a level as tomllib gives it, and a playthrough as a line of playthroughs.jsonl holds it. Files are rounded, so
each sighting is judged twice: with `slack` in the enemy's favour it is possible, and with it against, certain.
"""

import math

import numpy as np
import shapely
import shapely.ops

SLACK = 1e-4  # m
MOMENT = 1e-5  # s
SCRATCH = 1e-2  # health
PLAYER = {"speed": 3.5, "radius": 0.3, "health": 100, "attack": 10, "fights": True, "ammo": math.inf, "shot": 10}
ENEMY = {
    "facing": 0, "alarm": False, "health": 30, "attack": 5, "fov": 70, "range": 5, "radius": 0.4,
    "speed": 1.2, "turn_speed": 180, "offset": 0, "loop": True, "patrol": [], "when": [], "raises": None,
}  # fmt: skip


def region(shapes):
    polygons = []
    for shape in shapes:
        if "rect" in shape:
            x, y, width, height = shape["rect"]
            polygons.append(shapely.box(x, y, x + width, y + height))
        else:
            polygons.append(shapely.Polygon(shape["polygon"], shape.get("holes")))
    return shapely.union_all(polygons) if polygons else shapely.Polygon()


def act_out(enemy, until):
    """Rows of (time, x, y, degrees, turns made at once), from walking the patrol lap after lap."""
    rows = [(0.0, *enemy["at"], enemy["facing"], 0)]

    def turn_to(heading, rate):
        time, x, y, facing, snaps = rows[-1]
        turn = math.remainder(heading - facing, 360)
        turn += 360 if turn <= -180 + 1e-6 else 0
        rows.append((time + abs(turn) / rate, x, y, facing + turn, snaps + (rate == math.inf and abs(turn) > 1e-6)))

    while True:
        lap_began = rows[-1][0]
        for step in enemy["patrol"]:
            figures, (time, x, y, facing, snaps) = enemy | step, rows[-1]
            if "wait" in step:
                rows.append((time + step["wait"], x, y, facing, snaps))
            elif "face" in step:
                turn_to(step["face"], figures["turn_speed"])
            elif distance := math.dist((x, y), step["to"]):
                turn_to(math.degrees(math.atan2(step["to"][1] - y, step["to"][0] - x)), figures["turn_speed"])
                rows.append((rows[-1][0] + distance / figures["speed"], *step["to"], *rows[-1][3:]))
        if not enemy["loop"] or rows[-1][0] == lap_began or rows[-1][0] > until + enemy["offset"] + 1:
            return np.array(rows, float)


def poses(enemy, times):
    """Places (n, 2), facings in radians and unwrapped, and the counts of turns made at once."""
    enemy = ENEMY | enemy
    rows, times = act_out(enemy, np.max(times)), np.asarray(times) + enemy["offset"]
    done = np.searchsorted(rows[:, 0], times + 1e-9, "right") - 1
    a, b = rows[done], rows[np.minimum(done + 1, len(rows) - 1)]
    share = np.clip((times - a[:, 0]) / np.maximum(b[:, 0] - a[:, 0], 1e-12), 0, 1)
    now = a + share[:, None] * (b - a)
    return now[:, 1:3], np.radians(now[:, 3]), a[:, 4]


def _wrapped(angle):
    return (angle + math.pi) % math.tau - math.pi


def holds(condition, spans, ticks):
    """At each tick. `spans` has a fact, its first tick and the tick at which it lapses, each time that one holds."""

    def term(text):
        name, ticks_in = text.removeprefix("not "), np.zeros(np.shape(ticks), bool)
        for fact, first, lapses in spans:
            ticks_in |= (fact == name) & (first <= ticks) & (ticks < lapses)
        return ticks_in != (name != text)

    clauses = [np.any([*map(term, [entry] if isinstance(entry, str) else entry)], axis=0) for entry in condition]
    return np.all([np.ones(np.shape(ticks), bool), *clauses], axis=0)


class Oracle:
    def __init__(self, level, horizon):
        self.level, self.horizon = level, horizon
        self.tick = level.get("grid", {}).get("tick", 0.1)
        self.player = PLAYER | level["player"]
        typed = [level.get("types", {}).get(enemy.get("type"), {}) | enemy for enemy in level.get("enemies", [])]
        self.enemies = [{"name": f"e{i + 1}"} | ENEMY | enemy for i, enemy in enumerate(typed)]
        self.things = {thing["name"]: thing for key in ("items", "doors", "passages") for thing in level.get(key, [])}
        doors = [door | {"when": [f"not {door['name']}"]} for door in level.get("doors", [])]
        zones = [zone for zone in level.get("zones", []) if zone["kind"] == "cover"]
        self.changing = [(region([s]), s) for s in (*level.get("walls", []), *doors, *zones) if s.get("when")]
        self.packs = level.get("health_packs", [])
        walls = [wall for wall in level.get("walls", []) if not wall.get("when")]
        self.walls = region(walls)
        self.cores = self.walls.buffer(-SLACK)
        opaque = region(wall for wall in walls if not wall.get("see_through"))
        cover = region(zone for zone in zones if not zone.get("when"))
        self.opaque, self.cover = ({s: area.buffer(-s) for s in (SLACK, -SLACK)} for area in (opaque, cover))
        shapely.prepare([self.walls, self.cores, *self.opaque.values(), *self.cover.values()])
        times = np.arange(round(horizon / self.tick) + 2) * self.tick
        self.poses = [poses(enemy, times) for enemy in self.enemies]

    def sees(self, enemy, ticks, places, last_places, slack, spans=()):
        """Whether the enemy sees players at places (n, 2) at ticks (n,), who were at `last_places` a tick before."""
        figures, (eyes, facings, snaps) = self.enemies[enemy], self.poses[enemy]
        earlier = np.maximum(ticks - 1, 0)

        def look(when, where):
            offset = where - eyes[when]
            distance = np.hypot(*offset.T)
            clear = distance <= max(figures["range"], figures["radius"]) + slack
            far = clear & (distance > 0.01)
            begins = eyes[when][far] + offset[far] * (0.01 / distance[far])[:, None]
            lines = shapely.linestrings(np.stack([begins, where[far]], 1))
            clear[far] = ~shapely.intersects(self.opaque[slack], lines)
            covered = shapely.intersects_xy(self.cover[slack], *where.T)
            for area, shape in self.changing:
                if "kind" in shape:
                    covered |= holds(shape["when"], spans, when) & shapely.intersects_xy(area.buffer(-slack), *where.T)
                elif not shape.get("see_through"):
                    clear[far] &= ~(
                        holds(shape["when"], spans, when[far]) & shapely.intersects(area.buffer(-slack), lines)
                    )
            clear &= holds(figures["when"], spans, when)
            exposed = clear & (distance <= figures["range"] + slack) & ~covered
            return distance, clear, exposed, np.arctan2(offset[:, 1], offset[:, 0])

        distance, clear, exposed, direction = look(ticks, places)
        last_distance, _, was_exposed, last_direction = look(earlier, last_places)
        leeway = slack / np.maximum(np.minimum(distance, last_distance), SLACK)  # radians
        in_cone = np.abs(_wrapped(direction - facings[ticks])) <= math.radians(figures["fov"] / 2) + leeway
        in_cone |= figures["fov"] == 360

        # The player's bearing from the centre line, followed without wrapping from one tick to the next.
        first = _wrapped(last_direction - facings[earlier])
        travel = _wrapped(direction - last_direction)
        second = first + travel - (facings[ticks] - facings[earlier])
        low, high = np.minimum(first, second) - leeway, np.maximum(first, second) + leeway
        crossed = np.ceil(low / math.tau) <= np.floor(high / math.tau)
        through_the_eye = np.abs(travel) > math.pi - np.abs(leeway)
        swept = np.where(through_the_eye, slack > 0, crossed) & (ticks > 0) & (snaps[ticks] == snaps[earlier])
        return (exposed & (in_cone | (swept & was_exposed))) | (clear & (distance <= figures["radius"] + slack))

    def faults(self, record):
        """Each way in which a playthrough breaks the rules, as `kind: detail`."""
        points = np.array([[*point[:3], math.inf if point[3] is None else point[3]] for point in record["points"]])
        names = [enemy["name"] for enemy in self.enemies]
        fights = [fight | {"enemy": names.index(fight["enemy"])} for fight in record["fights"]]
        outcome, pickups = record["outcome"], record["pickups"]
        actions = [
            action | {"first": self._tick_at(action["start"]), "last": self._tick_at(action["end"])}
            for action in record.get("actions", [])
        ]
        alerts = {names.index(alert["enemy"]): alert["time"] for alert in record.get("alerts", [])}
        fights = list(self._armed(fights, actions))
        spans = list(self._spans(fights, actions, alerts))
        return [
            *self._motion(points, outcome, actions),
            *self._changing_walls(points, outcome, actions, spans),
            *self._actions(points, fights, actions, spans),
            *self._sightings(points, fights, outcome, actions, alerts, spans),
            *self._queue(points, fights, outcome),
            *self._health(points, fights, pickups, outcome),
            *self._pickups(points, fights, pickups),
        ]

    def _places(self, points, times):
        return np.stack([np.interp(times, points[:, 0], points[:, axis]) for axis in (1, 2)], axis=-1)

    def _tick_at(self, time):
        return round(time / self.tick)

    def _ticks_in(self, seconds):
        return max(np.ceil(round(seconds / self.tick, 6)), 1)

    def _armed(self, fights, actions):
        """The fights, each with the damage that the player deals in it."""
        spent = 0
        for fight in fights:
            given = sum(self.things[a["what"]].get("ammo", 0) for a in actions if a["end"] <= fight["start"] + MOMENT)
            rounds = math.ceil(round(self.enemies[fight["enemy"]]["health"] / self.player["shot"], 9))
            if spent + rounds <= self.player["ammo"] + given:
                spent += rounds
                yield fight | {"attack": self.player["attack"]}
            else:
                yield fight | {"attack": self.player.get("melee", self.player["attack"] / 2)}

    def _spans(self, fights, actions, alerts):
        for action in actions:
            if action["do"] == "use":
                lasts = self._ticks_in(self.things[action["what"]].get("lasts", math.inf))
                yield action["what"], action["last"], action["last"] + lasts
        for enemy, time in (alerts | {fight["enemy"]: fight["start"] for fight in fights}).items():
            yield self.enemies[enemy]["raises"], self._tick_at(time) + 1, math.inf
        for fight, start, due in self._schedule(fights):
            if fight["killed"]:
                fallen = max(self._tick_at(start) + 1, math.ceil(round(due / self.tick, 6)))
                yield self.enemies[fight["enemy"]]["name"], fallen, math.inf

    def _standing(self, tick, spans):
        standing = (area for area, shape in self.changing if "kind" not in shape and holds(shape["when"], spans, tick))
        return shapely.union_all([shapely.Polygon(), *standing])

    def _changing_walls(self, points, outcome, actions, spans):
        end, room = points[-1, 0], self.player["radius"] - SLACK
        last = int((end + MOMENT) / self.tick)
        away = {tick for a in actions if a["do"] == "pass" for tick in range(a["first"], a["last"])}
        for area, shape in self.changing:
            ticks = np.flatnonzero(holds(shape["when"], spans, np.arange(last + (outcome != "gave_up"))))
            for tick in sorted(set(ticks.tolist()) - away) if "kind" not in shape else ():
                times = np.clip([0, *points[:, 0]], tick * self.tick, (tick + 1) * self.tick)
                way = self._places(points, np.unique(times))
                if area.distance(shapely.LineString(way) if len(way) > 1 else shapely.Point(way[0])) < room:
                    yield f"wall: the disc overlaps one that stands at tick {tick}"
        goal = self.level["goal"]
        if outcome == "goal" and not holds(goal.get("needs", []), spans, last):
            yield "goal: ends without what it needs"
        line = shapely.MultiPoint([points[-1, 1:3], goal["at"]]).convex_hull
        if outcome == "goal" and self._standing(last, spans).buffer(-SLACK).intersects(line):
            yield "goal: ends behind a wall that stands"

    def _actions(self, points, fights, actions, spans):
        free = 0
        for action in actions:
            thing, first, passes = self.things[action["what"]], action["first"], action["do"] == "pass"
            here, there = self._places(points, np.array([action["start"], action["end"]]))
            is_whole = abs(first * self.tick - action["start"]) < MOMENT
            if first < free or not is_whole or action["last"] - first != self._ticks_in(thing.get("time", int(passes))):
                yield f"action time: {action}"
            free = action["last"]
            if any(f["start"] < action["end"] - MOMENT and action["start"] < f["end"] - MOMENT for f in fights):
                yield f"action in a fight: {action}"
            if not holds([*thing.get("needs", []), f"not {thing['name']}"], spans, first):
                yield f"action not allowed: {action}"
            if passes:
                ways = [thing["ends"], thing["ends"][::-1]][: 1 if thing.get("one_way") else 2]
                aims = [way_in for way_in, way_out in ways if math.dist(way_out, there) < SLACK]
            elif (
                np.ptp(self._places(points, np.clip(points[:, 0], action["start"], action["end"])), axis=0).max()
                > SLACK
            ):
                aims = []
            else:
                aims = [thing.get("at") or shapely.shortest_line(shapely.Point(here), region([thing])).coords[1]]
            walls = (self.walls | self._standing(first, spans)).buffer(-SLACK)
            lines = [shapely.LineString([here, aim]) for aim in aims]
            if not any(
                line.length <= self.player["radius"] + 0.25 + SLACK
                and not walls.intersects(shapely.ops.substring(line, 0, max(line.length - 0.01, 0)))
                for line in lines
            ):
                yield f"action out of reach: {action}"

    def _motion(self, points, outcome, actions):
        times, places, radius, goal = points[:, 0], points[:, 1:3], self.player["radius"], self.level["goal"]
        if times[0] != 0 or math.dist(places[0], self.player["start"]) > SLACK:
            yield f"start: begins at {points[0]}"
        if (np.diff(times) < 0).any():
            yield "time: runs backwards"
        if times[-1] > self.horizon + MOMENT:
            yield f"horizon: ends at {times[-1]}"
        walks = np.ones(len(times) - 1, bool)
        for action in actions:
            walks &= (
                (action["do"] != "pass")
                | (times[:-1] < action["start"] - MOMENT)
                | (times[1:] > action["end"] + MOMENT)
            )
        fast = walks & (np.hypot(*np.diff(places, axis=0).T) > np.diff(times) * self.player["speed"] + SLACK)
        if fast.any():
            yield f"speed: too fast from {points[:-1][fast][0]}"
        if (places < radius - SLACK).any() or (places > np.array(self.level["size"]) - radius + SLACK).any():
            yield "edge: leaves the level"
        parts = np.split(places, np.flatnonzero(~walks) + 1)
        path = shapely.GeometryCollection(
            [shapely.LineString(part) if np.ptp(part, axis=0).any() else shapely.Point(part[0]) for part in parts]
        )
        if self.walls.distance(path) < radius - SLACK or self.cores.intersects(path):
            yield "wall: the disc overlaps one"
        if outcome == "goal" and math.dist(places[-1], goal["at"]) > goal.get("radius", 0.5) + SLACK:
            yield f"goal: ends at {places[-1]}"
        if outcome == "goal" and self.cores.intersects(shapely.MultiPoint([places[-1], goal["at"]]).convex_hull):
            yield f"goal: ends behind a wall, at {places[-1]}"

    def _sightings(self, points, fights, outcome, actions, alerts, spans):
        end = points[-1, 0]
        ticks = np.arange(int((min(end, self.horizon) + MOMENT) / self.tick) + 1)
        places, last_places = (self._places(points, (ticks - back) * self.tick) for back in (0, 1))
        joined = alerts | {fight["enemy"]: fight["start"] for fight in fights}
        for action in (action for action in actions if action["do"] == "pass"):
            places[action["first"] + 1 : action["last"]] = last_places[action["first"] + 1 : action["last"] + 1] = -1e7
        # On the tick that cuts a playthrough short, who else looks no longer matters.
        is_shut_in = self._standing(ticks[-1], spans).distance(shapely.Point(places[-1])) < self.player["radius"]
        looks_until = end + MOMENT if outcome == "goal" or (outcome == "gave_up" and not is_shut_in) else end - MOMENT

        def possible_at(enemy, time):
            at = np.abs(ticks * self.tick - time) < MOMENT
            return self.sees(enemy, ticks[at], places[at], last_places[at], SLACK, spans).any()

        for enemy, figures in enumerate(self.enemies):
            quiet = ticks * self.tick < min(looks_until, joined.get(enemy, math.inf) - MOMENT)
            if (seen := self.sees(enemy, ticks[quiet], places[quiet], last_places[quiet], -SLACK, spans)).any():
                yield f"missed sighting: {figures['name']} at tick {seen.argmax()}"
            if enemy in joined and not possible_at(enemy, joined[enemy]):
                yield f"false sighting: {figures['name']} at {joined[enemy]}"
            if enemy in alerts and not (figures["alarm"] and figures["raises"]):
                yield f"false alert: {figures['name']}"
        alarms = [
            i for i, e in enumerate(self.enemies) if (not e["raises"] if e["alarm"] else not self.player["fights"])
        ]
        if outcome == "detected" and not any(possible_at(enemy, end) for enemy in alarms):
            yield f"false sighting: no alarm at {end}"

    def _schedule(self, fights):
        """When each enemy joins and is due to fall, free of the file's rounding."""
        due = 0.0
        for fight in fights:
            start, attack = round(fight["start"] / self.tick) * self.tick, fight["attack"]
            due = max(due, start) + (self.enemies[fight["enemy"]]["health"] / attack if attack else math.inf)
            yield fight, start, due

    def _queue(self, points, fights, outcome):
        end, order = points[-1, 0], [(fight["start"], fight["enemy"]) for fight in fights]
        if order != sorted(order) or len({enemy for _, enemy in order}) < len(order):
            yield f"queue: {order}"
        for fight, start, due in self._schedule(fights):
            if self.enemies[fight["enemy"]]["alarm"] or not self.player["fights"]:
                yield f"queue: fights an alarm, {fight}"
            if abs(fight["end"] - (due if fight["killed"] else end)) > MOMENT or fight["end"] > end + MOMENT:
                yield f"fight time: {fight} is due to end at {due}"
            if not fight["killed"] and (outcome == "goal" or due < end - MOMENT):
                yield f"fight time: {fight} should be a kill"
            times = np.clip(points[:, 0], start, fight["end"])
            if np.ptp(self._places(points, times), axis=0).max() > SLACK:
                yield f"moves in a fight: {fight}"

    def _health(self, points, fights, pickups, outcome):
        full, end, schedule = self.player["health"], points[-1, 0], list(self._schedule(fights))
        if full == math.inf:
            if outcome == "death" or np.isfinite(points[:, 3]).any():
                yield "health: is infinite"
            return

        def damage(time):
            return sum(self.enemies[f["enemy"]]["attack"] * max(min(time, due) - at, 0) for f, at, due in schedule)

        def health(time, with_packs_until):
            healed = 0.0
            for pickup in pickups:
                if pickup["time"] <= with_packs_until:
                    healed = min(healed + self.packs[pickup["pack"]].get("heal", math.inf), damage(pickup["time"]))
            return full + healed - damage(time)

        # Health is linear between points, so it must also be right wherever its true slope changes.
        bends = [time for _, start, due in schedule for time in (start, due) if time < end]
        claims = [*points[:, [0, 3]], *((time, np.interp(time, points[:, 0], points[:, 3])) for time in bends)]
        for time, claimed in claims:
            if not health(time, time - MOMENT) - SCRATCH <= claimed <= health(time, time + MOMENT) + SCRATCH:
                yield f"health: {claimed} at {time}, not {health(time, time)}"
        if abs(points[-1, 3] - health(end, end)) > SCRATCH or (outcome == "death") != (points[-1, 3] <= 0):
            yield f"health: ends as {outcome} with {points[-1, 3]}"
        for fight, _, due in schedule:
            if fight["killed"] and health(due, due - MOMENT) <= 1e-6:
                yield f"tie: {fight} goes to the enemy"

    def _pickups(self, points, fights, pickups):
        if len({pickup["pack"] for pickup in pickups}) < len(pickups):
            yield "pack: taken twice"
        for pickup in pickups:
            time, pack = pickup["time"], self.packs[pickup["pack"]]["at"]
            place = self._places(points, time)
            if math.dist(place, pack) > self.player["radius"] + 0.25 + SLACK:
                yield f"pack: out of reach, {pickup}"
            elif self.cores.intersects(shapely.MultiPoint([place, pack]).convex_hull):
                yield f"pack: behind a wall, {pickup}"
            if any(fight["start"] + MOMENT < time < fight["end"] - MOMENT for fight in fights):
                yield f"pack: taken in a fight, {pickup}"

"""The level with its defaults filled in, its conditions, and its walls and cover as they stand at a tick."""

import math

import numpy as np
import shapely

from stealthlab.engine.level.presets import PRESETS

SLACK = 1e-4  # m
MOMENT = 1e-5  # s
PLAYER = {
    "speed": 3.5, "radius": 0.3, "health": 100, "attack": 10, "fights": True, "ammo": math.inf, "shot": 10,
    "stones": 0, "throw_range": 8, "stone_noise": 5, "fight_noise": 0,
}  # fmt: skip
ENEMY = {
    "facing": 0, "alarm": False, "health": 30, "attack": 5, "fov": 70, "range": 5, "radius": 0.4,
    "speed": 1.2, "turn_speed": 180, "offset": 0, "loop": True, "patrol": [], "when": [], "raises": None,
    "notice": (0, 0), "forget": 8, "sneak_range": None, "hearing": 0, "curious": None, "takedown": True,
    "finds_bodies": False, "reacts": "walk", "linger": 3, "hurry": None,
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


def line(*places):
    """Through these places, which may all be the same."""
    return shapely.LineString(places) if np.ptp(places, axis=0).any() else shapely.Point(places[0])


def holds(condition, spans, ticks):
    """At each tick. `spans` has a fact, its first tick and the tick at which it lapses, each time that one holds."""

    def term(text):
        name, ticks_in = text.removeprefix("not "), np.zeros(np.shape(ticks), bool)
        for fact, first, lapses in spans:
            ticks_in |= (fact == name) & (first <= ticks) & (ticks < lapses)
        return ticks_in != (name != text)

    clauses = [np.any([*map(term, [entry] if isinstance(entry, str) else entry)], axis=0) for entry in condition]
    return np.all([np.ones(np.shape(ticks), bool), *clauses], axis=0)


def is_any(wall):
    return True


def is_high(wall):
    return not wall.get("low")


def is_opaque(wall):
    return not wall.get("see_through") and is_high(wall)


def hides_the_low(wall):
    """Whether it hides a sneaking player or a body."""
    return not wall.get("see_through")


def stops_enemies(wall):
    """Only doors have names."""
    return "name" not in wall


def _by_slack(shapes):
    area = region(shapes)
    areas = {slack: area.buffer(-slack) for slack in (SLACK, -SLACK)} | {0: area}
    shapely.prepare(list(areas.values()))
    return areas


class Stage:
    def __init__(self, level, horizon):
        self.level, self.horizon = level, horizon
        self.tick = level.get("grid", {}).get("tick", 0.1)
        self.player = PLAYER | level["player"]
        types = {name: preset.keys for name, preset in PRESETS.items()} | level.get("types", {})
        typed = [types.get(enemy.get("type"), {}) | enemy for enemy in level.get("enemies", [])]
        self.enemies = [{"name": f"e{i + 1}"} | ENEMY | enemy for i, enemy in enumerate(typed)]
        self.things = {thing["name"]: thing for key in ("items", "doors", "passages") for thing in level.get(key, [])}
        self.packs = level.get("health_packs", [])
        doors = [door | {"when": [f"not {door['name']}"]} for door in level.get("doors", [])]
        self._walls, self._standing = [*level.get("walls", []), *doors], {}
        zones = [zone for zone in level.get("zones", []) if zone["kind"] == "cover"]
        self.changing_walls, self.changing_cover = (
            [(_by_slack([shape]), shape) for shape in shapes if shape.get("when")] for shapes in (self._walls, zones)
        )
        fixed = [wall for wall in self._walls if not wall.get("when")]
        self.walls = _by_slack(fixed)[0]
        self.opaque = _by_slack(filter(is_opaque, fixed))
        self.low = _by_slack(wall for wall in fixed if hides_the_low(wall) and not is_high(wall))
        self.cover = _by_slack(zone for zone in zones if not zone.get("when"))

    def standing(self, tick, spans, kind=is_any):
        """The walls and doors of a kind that stand at a tick, by slack: less a hair, exactly, and with a hair more."""
        chosen = tuple(
            index
            for index, wall in enumerate(self._walls)
            if kind(wall) and (not wall.get("when") or holds(wall["when"], spans, tick))
        )
        if chosen not in self._standing:
            self._standing[chosen] = _by_slack(self._walls[index] for index in chosen)
        return self._standing[chosen]

    def is_within_edges(self, places, radius):
        return bool(((radius - SLACK <= places) & (places <= np.array(self.level["size"]) - radius + SLACK)).all())

    def tick_at(self, time):
        return round(time / self.tick)

    def is_on_a_tick(self, time):
        return abs(self.tick_at(time) * self.tick - time) < MOMENT

    def ticks_in(self, seconds):
        return max(np.ceil(round(seconds / self.tick, 6)), 1)

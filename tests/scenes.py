"""Small levels for tests, as the dictionaries that tomllib would give, and short ways to run them."""

import copy
import json
import math
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import shapely
from shapely.affinity import rotate, translate

from stealthlab.engine.level.file import parse_level
from stealthlab.engine.nav.arena import arena_of
from stealthlab.planner import styles
from stealthlab.planner.grid.occupancy import occupancy_of
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from tests import oracle

STYLES = tuple(styles.STYLES)
FIGHTERS = tuple(style for style in STYLES if styles.STYLES[style].wants.fights)
UNCUT = ("explorer", "paper")  # they take any fight, and keep the first way that they find as it is

EMPTY_LEVEL = (
    'format = 1\nname = "Untitled level"\nsize = [30, 18]\n\n[player]\nstart = [2, 9]\n\n[goal]\nat = [28, 9]\n'
)


def room(size=(10, 6), start=(1, 3), goal=(9, 3), player=None, **tables):
    return {"size": size, "player": {"start": start, **(player or {})}, "goal": {"at": goal}, **tables}


def rect(*figures, **keys):
    return {"rect": figures, **keys}


def sentry(at, **keys):
    """An enemy that sees all round."""
    return {"at": at, "fov": 360, **keys}


def outpost():
    """Every kind of event is common here: sneaking, fights with joiners, deaths, detections and both packs."""
    beat = [{"to": (6, 7)}, {"wait": 1}, {"to": (6, 1)}]
    return room(
        (16, 8),
        (1, 4),
        (15, 4),
        name="Outpost",
        grid={"horizon": 90},
        walls=[rect(3.5, 2.5, 1, 3), rect(8, 0, 0.5, 2.5), rect(12, 3, 0.3, 2.5, see_through=True)],
        zones=[rect(7, 6.5, 2, 1.5, kind="cover")],
        enemies=[
            {"name": "walker", "at": (6, 1), "patrol": beat, "range": 3.5, "attack": 9},
            {"name": "turner", "at": (9.5, 5), "patrol": [{"face": 200}, {"face": 80}], "range": 3.5, "attack": 12},
            {"name": "brute", "at": (11, 7.5), "facing": 250, "range": 3, "health": 80, "attack": 11},
            {"name": "camera", "at": (13, 0), "facing": 90, "range": 2, "alarm": True},
        ],
        health_packs=[{"at": (5, 7.5), "heal": 15}, {"at": (10, 1)}],
    )


def changed(tables, changes):
    """A copy, with a new value at each path, such as `enemies.0.range`."""
    tables = copy.deepcopy(tables)
    for path, value in changes.items():
        *parents, last = (int(part) if part.isdigit() else part for part in path.split("."))
        table = tables
        for part in parents:
            table = table[part]
        table[last] = copy.deepcopy(value)
    return tables


def toml_of(scene):
    return "".join(f"{json.dumps(key)} = {written(value)}\n" for key, value in scene.items())


def written(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(written, value)) + "]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def level_file(scene):
    return parse_level(toml_of(scene))


def occupancy(scene):
    with ThreadPoolExecutor(2) as executor:
        return occupancy_of(level_file(scene).level, executor)


def run(scene, style="explorer", searches=20, samples=3000, seed=0, workers=2):
    return analyze(level_file(scene).level, Settings(searches, samples, seed, style, attempts=0), workers=workers)


def records(analysis, which="playthroughs"):
    return list(getattr(analysis.batch, which).as_records(analysis.level))


def faults(scene, analysis):
    """What the oracle finds wrong with the playthroughs and the deaths."""
    judge = oracle.Oracle(scene, analysis.occupancy.world.horizon)
    every = records(analysis) + records(analysis, "deaths")
    return [f"search {r['search']}, {r['outcome']}: {fault}" for r in every for fault in judge.faults(r)]


def random_level(seed):
    """A valid level with a share of everything awkward. Half of them lie on round numbers, where ties are common."""
    draw = random.Random(seed)
    step = draw.choice([0.5, 0.001])

    def number(low, high):
        return round(round(draw.uniform(low, high) / step) * step, 3)

    size = number(9, 18), number(7, 13)
    radius = draw.choice([0, 0.1, 0.3, 0.3, 0.45])

    def anywhere():
        return number(0, size[0]), number(0, size[1])

    walls = [_shape(draw, anywhere(), number) | {"see_through": draw.random() < 0.2} for _ in range(draw.randint(2, 7))]
    solid = oracle.region(walls)
    floor = shapely.box(0, 0, *size) - solid

    def clear(room, left=0.0, right=1.0):
        for attempt in range(10_000):
            place = anywhere()
            in_band = left <= place[0] / size[0] <= right or attempt > 100
            if in_band and floor.contains(at := shapely.Point(place)) and floor.boundary.distance(at) > room:
                return place
        raise AssertionError("no room")

    def on_a_wall():
        return floor.boundary.interpolate(draw.random(), normalized=True).coords[0]

    enemies = [_enemy(draw, clear, on_a_wall) for _ in range(draw.randint(1, 6))]
    packs = [{"at": on_a_wall() if draw.random() < 0.4 else clear(0.01)} for _ in range(draw.randint(0, 4))]
    return {
        "size": size,
        "grid": {
            "cell": draw.choice([0.13, 0.25, 0.25, 0.4, 1.0]),
            "tick": draw.choice([0.05, 0.1, 0.1, 0.13, 0.25, 0.5]),
            "horizon": draw.choice([20, 33.33, 60]),
        },
        "player": {
            "start": clear(radius + 0.01, right=0.25),
            "radius": radius,
            "speed": draw.choice([2, 3.5, 7.3]),
            "health": draw.choice([20, 45, 100, 100, 100, math.inf]),
            "attack": draw.choice([0, 7.7, 10, 10, 10, 25, 25, 400]),
        },
        "goal": {"at": clear(0.2, left=0.75), "radius": draw.choice([0.2, 0.5, 1.2])},
        "walls": walls,
        "zones": [_shape(draw, anywhere(), number) | {"kind": "cover"} for _ in range(draw.randint(0, 3))],
        "enemies": enemies,
        "health_packs": [pack | draw.choice([{}, {"heal": 5}, {"heal": 30}]) for pack in packs],
    }


def endless_level(seed):
    """A random level that gives no horizon."""
    scene = random_level(seed)
    del scene["grid"]["horizon"]
    return scene


def patient_level(seed):
    """A level with no horizon, whose lanes are gated by patrols of unrelated periods. One lane may be a long detour."""
    draw = random.Random(seed)
    lanes, width = draw.randint(1, 3), draw.choice([1.5, 2, 2.6])
    detour = draw.choice([0, 0, 40, 90])
    tops = [lane * (width + 1) + detour * (lane > 0) for lane in range(lanes + (lanes == 1 and detour > 0))]
    walls = [rect(3, top + width, 12, below - top - width) for top, below in pairwise(tops)]

    def seconds(low, high):
        return round(draw.uniform(low, high), draw.choice([0, 1, 4]))

    def gate(top):
        x, kind = draw.choice([7, 9, 11]), draw.randrange(4)
        camera = {"at": (x, top), "facing": 90, "alarm": True, "range": width + 0.5, "fov": draw.choice([4, 60, 100])}
        if kind == 0:  # blinks
            steps = [{"wait": seconds(8, 24)}, {"face": 270}, {"wait": seconds(0.1, 2.5)}, {"face": 90}]
            return camera | {"turn_speed": draw.choice([math.inf, 700]), "patrol": steps, "offset": seconds(0, 9)}
        if kind == 1:  # pans
            steps = [{"face": draw.uniform(20, 85)}, {"wait": seconds(0, 2)}, {"face": draw.uniform(95, 160)}]
            return camera | {"turn_speed": draw.uniform(10, 60), "patrol": steps}
        a, b = ((end, top + width * draw.uniform(0.3, 0.7)) for end in (draw.uniform(5, 7), draw.uniform(9, 13)))
        steps = [{"to": b}, {"wait": seconds(0, 3)}, {"to": a}]
        return {
            "at": a,
            "patrol": steps,
            "range": 2.5,
            "radius": draw.choice([0.4, 0.8, 1.3]),
            "loop": kind == 2 or draw.random() < 0.5,
        }

    enemies = [gate(top) for top in tops for _ in range(draw.randint(0 if top > 30 else 1, 2))]
    player = {"speed": draw.choice([1.5, 3.5])}
    return room((18, tops[-1] + width), (1, 0.75), (17, 0.75), player, walls=walls, enemies=enemies)


def _shape(draw, corner, number):
    (x, y), width, height, kind = corner, number(1, 3.5), number(1, 3.5), draw.randrange(5)
    if kind == 0:
        return rect(x - 1, y - 1, width, height)
    if kind == 1:
        return rect(x, y, *draw.choice([(0.01, 1.5 * height), (1.5 * width, 0.01)]))
    if kind == 2:  # a star, which is concave
        spokes = [(math.tau * (i + draw.random() / 2) / 8, draw.uniform(0.3, 2)) for i in range(8)]
        return {"polygon": [(round(x + r * math.cos(a), 3), round(y + r * math.sin(a), 3)) for a, r in spokes]}
    if kind == 3:  # a sliver at a slant
        return {"polygon": [(x, y), (x + width, y - height), (x + width + 0.02, y - height)]}
    outer, hole = ([(x + a, y + a), (x + width - a, y + a), (x + a, y + height - a)] for a in (0, 0.2))
    return {"polygon": [*outer[:2], (x + width, y + height), outer[2]], "holes": [hole]}


def _enemy(draw, clear, on_a_wall):
    def angle():
        return draw.choice([draw.uniform(-400, 400), 90 * draw.randrange(4)])

    def step(walks):
        keys = draw.choice([{"wait": draw.choice([0, 0.3, 1.234])}, {"face": angle()}, {"face": angle()}])
        if walks and draw.random() < 0.6:
            keys = {"to": clear(0)} | draw.choice([{}, {}, {"speed": 5}])
        return keys | draw.choice([{}, {}, {}, {"turn_speed": 45}, {"turn_speed": math.inf}])

    mounted = draw.random() < 0.25
    return {
        "at": on_a_wall() if mounted else clear(0.05, left=0.2),
        "facing": angle(),
        "alarm": draw.random() < (0.6 if mounted else 0.05),
        "health": draw.choice([3, 10, 30, 41.7]),
        "attack": draw.choice([0, 2, 5, 13.3, 30]),
        "fov": draw.choice([0, 2, 6, 45, 70, 120, 180, 270, 360]),
        "range": draw.choice([0, 2, 3, 4.5, 7]),
        "radius": draw.choice([0, 0.4, 0.4, 1.5]),
        "speed": draw.choice([0.5, 1.2, 3]),
        "turn_speed": draw.choice([30, 180, 180, 1000, 4000, math.inf]),
        "offset": draw.choice([0, 0, 2.5, 77.7]),
        "loop": draw.random() < 0.8,
        "patrol": [step(not mounted) for _ in range(draw.randint(0, 5))],
    }


def corridor(length=300, **tables):
    """A straight hall, 4 m wide, along y = 2. Beside it runs a hidden lane, with a door every 10 m."""
    walls = [rect(x, 4, 9, 2) for x in range(0, length, 10)]
    return room((length, 10), (2, 2), (length - 2, 2), walls=walls + tables.pop("walls", []), **tables)


def building(seed):
    """Rooms joined by doors into a maze with loops, with glass, thin walls and crates, all turned by some angle."""
    draw = random.Random(seed)
    across, down, side = draw.randint(4, 7), draw.randint(2, 4), draw.uniform(7, 12)
    thick, angle = draw.choice([0.02, 0.2, 1]), draw.choice([0, draw.uniform(0, 90), draw.uniform(0, 90)])
    rooms = [(i, j) for i in range(across) for j in range(down)]
    pairs = [((i, j), other) for i, j in rooms for other in ((i + 1, j), (i, j + 1)) if other in rooms]
    draw.shuffle(pairs)
    wing = {place: place for place in rooms}
    shell = shapely.box(0, 0, across * side, down * side)
    parts = [(shell.buffer(1, join_style="mitre") - shell, False)]
    for a, b in pairs:
        corner = b[0] * side, b[1] * side
        line = shapely.LineString([corner, ((a[0] + 1) * side, (a[1] + 1) * side)])
        wall = line.buffer(thick / 2, cap_style="square")
        if wing[a] != wing[b] or draw.random() < 0.15:
            wing = {place: wing[a] if mine == wing[b] else mine for place, mine in wing.items()}
            door = line.interpolate(draw.uniform(0.3, 0.7), normalized=True)
            wall -= door.buffer(draw.uniform(0.75, 1.2), quad_segs=1 if thick < 1 else 2)
        glass = draw.random() < 0.15
        parts += [(piece, glass) for piece in shapely.get_parts(wall)]
    for i, j in draw.sample(rooms[1:-1], len(rooms) // 2):
        crate = shapely.box(-1, -0.6, 1, 0.6)
        parts.append((translate(rotate(crate, draw.uniform(0, 180)), (i + 0.5) * side, (j + 0.5) * side), False))
    left, top, right, bottom = rotate(parts[0][0], angle, (0, 0)).bounds

    def placed(shape):
        return translate(rotate(shape, angle, (0, 0)), -left, -top)

    def within(place, x=0.5, y=0.5):
        return placed(shapely.Point((place[0] + x) * side, (place[1] + y) * side)).coords[0]

    def table(shape):
        return {"polygon": shape.exterior.coords[:-1], "holes": [hole.coords[:-1] for hole in shape.interiors]}

    by_a_wall = (thick / 2 + 0.01) / side
    return room(
        (right - left, bottom - top),
        within(rooms[0]),
        within(rooms[-1]),
        player={"radius": draw.choice([0, 0.1, 0.3, 0.3, 0.45])},
        walls=[table(placed(shape)) | {"see_through": glass} for shape, glass in parts],
        loot_spots=[{"at": within(place, draw.choice([by_a_wall, 0.2]), 0.15)} for place in draw.sample(rooms, 6)],
    )


def arena(scene):
    return arena_of(level_file(scene).level)

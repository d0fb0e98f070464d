"""Small missions, each of which needs one mechanic, and random ones."""

import random

from tests.scenes import rect, room


def corridor(length=16, **tables):
    return room((length, 4), (4, 2), (length - 1, 2), **tables)


def key_and_door(key_at=(1, 1)):
    door = {"name": "hatch", "needs": ["card"], "time": 0.5} | rect(9, 0, 0.3, 4)
    return corridor(items=[{"name": "card", "kind": "key", "at": key_at}], doors=[door])


def heist(vent=True):
    """The loot drops a shutter across the way back."""
    passages = [{"name": "duct", "ends": [(13, 1), (2, 1)], "time": 3, "one_way": True}] * vent
    shutter = rect(7, 0, 0.3, 4) | {"when": ["loot"]}
    scene = corridor(items=[{"name": "loot", "at": (15, 3), "time": 1}], walls=[shutter], passages=passages)
    return scene | {"goal": {"at": (4, 2), "needs": ["loot"]}}


def looped_camera(lasts=4):
    camera = {"name": "camera", "at": (12, 0), "facing": 90, "fov": 180, "range": 4.5, "alarm": True}
    console = {"name": "console", "kind": "switch", "at": (6, 2), "time": 0.5, "lasts": lasts}
    return corridor(20, items=[console], enemies=[camera | {"when": ["not console"]}])


def gunfight(rounds=5):
    """By hand, the guard wins."""
    guard = {"name": "heavy", "at": (12, 2), "facing": 180, "fov": 200, "range": 4.5, "health": 70, "attack": 9}
    scene = corridor(items=[{"name": "clip", "at": (1, 3), "ammo": rounds}], enemies=[guard])
    return scene | {"player": scene["player"] | {"ammo": 2}}


def random_mission(seed, most_facts=6):
    """A row of rooms whose walls have doors, gates and gaps, with every mechanic in some. Many cannot be finished."""
    draw = random.Random(seed)
    rooms, width, height = draw.randint(2, 4), 5, draw.choice([5, 7])
    step = draw.choice([0.5, 0.01])

    def number(low, high):
        return round(round(draw.uniform(low, high) / step) * step, 2)

    def place(index=None):
        return (draw.randrange(rooms) if index is None else index) * width + number(1.4, 4), number(1, height - 1)

    def sometimes(share, **keys):
        return keys if draw.random() < share else {}

    def timing():
        return sometimes(0.5, time=draw.choice([0.25, 1, 2])) | sometimes(0.2, lasts=draw.choice([1, 4, 12]))

    def condition(names, negated=0.2):
        def term():
            return "not " * (draw.random() < negated) + draw.choice(names)

        return [[term(), term()] if draw.random() < 0.2 else term() for _ in range(draw.choice([1, 1, 1, 2]))]

    items, names = [], []
    for index in range(draw.randint(1, most_facts // 2)):
        keys = timing() | sometimes(0.2, ammo=3) | (sometimes(0.25, needs=condition(names)) if names else {})
        items.append({"name": f"item {index}", "at": place(draw.choice([0, None]))} | keys)
        names.append(f"item {index}")
    enemies = []
    for index in range(draw.choice([0, 1, 1, 2, 3])):
        home = draw.randrange(1, rooms)
        enemy = {"name": f"guard {index}", "at": place(home), "facing": number(0, 360), "range": number(1.5, 3.5)}
        enemy |= sometimes(0.6, patrol=[{"to": place(home)}, {"wait": 1}, {"to": enemy["at"]}, {"wait": 2}])
        enemy |= sometimes(0.3, alarm=True) | sometimes(0.3, raises="alert")
        enemies.append(enemy)
    others = sorted({e.get("raises") or e["name"] for e in enemies if draw.random() < 0.4})[
        : max(most_facts - len(names) - rooms + 1, 0)
    ]
    for enemy in enemies:
        enemy |= sometimes(0.35, when=condition(names + others, 0.7))
    walls, doors = [], []
    for index in range(1, rooms):
        x, y = index * width, number(0.5, height - 2)
        walls += [rect(x, 0, 0.25, y), rect(x, y + 1.5, 0.25, height - y - 1.5)]
        gap, kind = rect(x, y, 0.25, 1.5) | sometimes(0.2, see_through=True), draw.random()
        if kind < 0.45:
            doors.append({"name": f"door {index}"} | gap | timing() | sometimes(0.7, needs=condition(names + others)))
        elif kind < 0.8:
            walls.append(gap | {"when": condition(names + others + [door["name"] for door in doors], 0.6)})
    passages = [
        {"name": f"vent {index}", "ends": [place(), place()], "time": draw.choice([0, 1, 3])}
        | sometimes(0.6, one_way=True)
        | sometimes(0.2, needs=condition(names))
        for index in range(draw.choice([0, 0, 1, 2]))
    ]
    zones = [rect(*place(), 2, 2) | {"kind": "cover", "when": condition(names)}] * (draw.random() < 0.2)
    goal = {"at": place(draw.choice([0, rooms - 1, rooms - 1]))} | sometimes(0.6, needs=condition(names + others, 0.1))
    player = {"start": place(0)} | sometimes(0.3, ammo=draw.choice([0, 3])) | sometimes(0.15, fights=False)
    tables = {"walls": walls, "doors": doors, "items": items, "passages": passages, "enemies": enemies, "zones": zones}
    return {"size": (rooms * width, height), "player": player, "goal": goal} | tables


def guarded_mission(seed):
    """A random one, in which every other seed's enemies see so much that they often close the way."""
    scene = random_mission(seed)
    for enemy in scene["enemies"] * (seed % 2):
        enemy |= {"range": enemy["range"] + 2.5, "fov": 200}
    return scene

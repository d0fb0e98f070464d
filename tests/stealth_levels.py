"""Small levels, each of which needs one verb of stealth, their twins that lack it, and random ones that mix every rule.

They are dictionaries, which the oracle and the referee take, and `scenes.toml_of` writes. None names a preset.
"""

import math
import random
from typing import NamedTuple

import shapely

from tests import missions, oracle
from tests.scenes import random_level, rect, room


def _guard(at, facing, name="guard", **keys):
    """One who wins any fight."""
    return {"name": name, "at": at, "facing": facing, "attack": 400} | keys


def _ledge(enemy, walls=(), **player):
    """The only way runs along the far side of a pit."""
    pit = rect(0, 1.5, 12, 1, see_through=True)
    return room((12, 4), (1, 3.3), (11, 3.3), player, walls=[pit, *walls], enemies=[enemy])


def _gateway(enemy, player=None, walls=(), **tables):
    """The only way runs through a gap of 1 m, at (9, 4)."""
    walls = [rect(8.9, 0, 0.2, 3.5), rect(8.9, 4.5, 0.2, 3.5), *walls]
    return room((12, 8), (1, 1), (11, 4), player, walls=walls, enemies=[enemy], **tables)


def searchlight(notice=(0.5, 1.5)):
    return _ledge(_guard((6, 0.5), 90, fov=40, notice=notice))


def short_sight(sneak_range=1.8):
    return _ledge(_guard((6, 0.5), 90, fov=40, sneak_range=sneak_range))


def counter(low=True):
    """The counter is waist high, or else of glass."""
    return _ledge(_guard((6, 0.5), 90, fov=40), [rect(4, 2.3, 4, 0.3, low=low, see_through=not low)])


def sharp_ears(sneak_speed=1.2):
    return _ledge(_guard((6, 1), 270, hearing=3.5), sneak_speed=sneak_speed)


def turned_back(takedown=True):
    return _gateway(_guard((9, 4), 0, takedown=takedown), {"takedown": 0.8})


def lure(stones=1):
    return _gateway(_guard((9, 4), 180, range=3, linger=4), {"stones": stones, "stone_noise": 6})


def radio(radius=6):
    item = {"name": "radio", "kind": "switch", "at": (4, 1), "noise": {"at": (6, 7.5), "radius": radius}}
    return _gateway(_guard((9, 4), 180, range=3, linger=4), items=[item])


def bait(curious=True):
    """The guard comes to look, while the player goes round a crate."""
    guard = _guard((9, 4), 180, fov=24, range=7, notice=1.5) | ({"curious": 0.25} if curious else {})
    return _gateway(guard, walls=[rect(3.5, 1.2, 3.5, 1.6)])


def witness(looks_away=True):
    """The player must take the guard down and be home before the body is found."""
    rounds = [{"wait": 7}, {"face": 90}, {"wait": 3}, {"face": 270}] * looks_away
    keys = {"patrol": rounds, "takedown": False, "finds_bodies": True, "raises": "alert", "reacts": "never"}
    scene = _ledge(_guard((7, 3.3), 0), takedown=0.8)
    scene["enemies"].append(_guard((7, 0.5), 270 if looks_away else 90, "witness", fov=10, **keys))
    return scene | {"goal": {"at": (1, 3.3), "needs": ["guard", "not alert"]}}


class Twins(NamedTuple):
    possible: dict  # unseen
    impossible: dict
    is_clean: bool  # whether the first can also be done clean


TWINS = {
    "searchlight": Twins(searchlight(), searchlight((0.1, 0.25)), False),
    "short sight": Twins(short_sight(), short_sight(5), True),
    "counter": Twins(counter(), counter(low=False), True),
    "sharp ears": Twins(sharp_ears(), sharp_ears(0), True),
    "turned back": Twins(turned_back(), turned_back(False), False),
    "lure": Twins(lure(), lure(0), False),
    "radio": Twins(radio(), radio(2), False),
    "bait": Twins(bait(), bait(False), False),
    "witness": Twins(witness(), witness(False), False),
}


def random_stealth_level(seed):
    """A random mission, with guards who are posted so that a verb is needed, and who may be proof against that verb."""
    draw = random.Random(f"stealth {seed}")
    scene = missions.random_mission(seed, most_facts=4)
    doorways = [(x + 0.125, gap + 0.75) for x, y, _, gap in (wall["rect"] for wall in scene["walls"]) if y == 0]
    scene["player"]["start"] = (0.7, scene["player"]["start"][1])
    if draw.random() < 0.55:
        _unlock(scene)
    for enemy in scene["enemies"]:
        enemy |= _temperament(draw)
    scene["player"] |= _some(
        draw, 0.3, takedown=[0, 0.75, 1.5], stones=[1, 2], fight_noise=[3, 8], sneak_speed=[1, 1.5, 2.2]
    ) | _some(draw, 0.15, throw_range=[4, 12], stone_noise=[3, 8], melee=[4, 20], shot=[15])
    for item in scene["items"]:
        noise = {"at": (draw.uniform(0.5, scene["size"][0] - 0.5), 0.5), "radius": draw.choice([3, 6])}
        item |= _some(draw, 0.15, stones=[1, 2], noise=[noise])
    for index, doorway in enumerate(draw.sample(doorways, min(len(doorways), draw.choice([1, 1, 1, 2])))):
        _post(draw, scene, f"post {index}", doorway)
    _furnish(draw, scene)
    if draw.random() < 0.25:
        enemy = scene["enemies"][-1]
        scene["types"] = {"veteran": {key: enemy.pop(key) for key in list(enemy) if key not in ("name", "at")}}
        enemy["type"] = "veteran"
    return scene | {"grid": _some(draw, 0.15, tick=[0.05, 0.2, 0.25])}


def awkward_stealth_level(seed):
    """Slivers, odd ticks and wild patrols, with every verb, and a player who survives long enough to use them."""
    draw, scene = random.Random(f"awkward {seed}"), random_level(seed)
    for enemy in scene["enemies"]:
        enemy |= _temperament(draw) | _some(draw, 0.5, notice=[3, 20], curious=[0, 0.05])
        enemy |= {"raises": "alert"} if enemy["alarm"] else {}
    for wall in scene["walls"]:
        wall |= _some(draw, 0.3, low=[True])
    verbs = {"takedown": draw.choice([0, 0.7, 3]), "stones": math.inf, "stone_noise": 9}
    scene["player"] |= verbs | {"health": 500, "attack": 25} | _some(draw, 0.5, fight_noise=[4, 9])
    return scene


def _some(draw, share, **choices):
    return {key: draw.choice(values) for key, values in choices.items() if draw.random() < share}


def _unlock(scene):
    """Leaves only guards between the player and the last room."""
    scene["walls"] = [wall for wall in scene["walls"] if "when" not in wall]
    scene["doors"] = [{key: door[key] for key in door if key != "needs"} for door in scene["doors"]]
    scene["goal"] = {"at": (scene["size"][0] - 0.8, scene["goal"]["at"][1])}
    scene["passages"] = []


def _temperament(draw):
    keys = _some(draw, 0.5, notice=[0.3, 1, (0.2, 1.5), (0.4, 0.9)], finds_bodies=[True])
    keys |= _some(draw, 0.3, sneak_range=[1, 1.5], hearing=[1.5, 3], reacts=["turn", "never"], linger=[0, 1, 4.25])
    keys |= _some(draw, 0.2, forget=[1, 3], hurry=[2, 3], takedown=[False], turn_speed=[90, 360, math.inf])
    return keys | (_some(draw, 0.6, curious=[0.1, 0.3, 0.6]) if "notice" in keys else {})


def _post(draw, scene, name, doorway):
    """A guard in a doorway, or one who watches right across the room behind it."""
    (x, y), height, player = doorway, scene["size"][1], scene["player"]
    is_fair = draw.random() < 0.75
    kind = draw.choice(["back", "witness", "stone", "radio", "bait", "glimpse", "sneak", "counter", "ears"])
    in_the_way = {"at": doorway, "facing": 180, "radius": 0.6, "range": 2.5, "takedown": False}
    across = {"at": (x + 0.9, 0.2), "facing": 90, "fov": 12, "range": height, "reacts": "never", "takedown": False}
    if kind in ("back", "witness"):
        player.setdefault("takedown", 1)
        guard = in_the_way | {"facing": 0, "takedown": is_fair, "reacts": "turn"}
    elif kind in ("stone", "radio"):
        guard = in_the_way | {"reacts": "walk" if is_fair else draw.choice(["turn", "never"]), "linger": 4}
    elif kind == "bait":
        guard = in_the_way | {"fov": 24, "range": 4, "notice": 1.5} | ({"curious": 0.2} if is_fair else {})
    elif kind == "glimpse":
        guard = across | {"notice": draw.choice([0.6, (0.4, 1.2)]) if is_fair else 0.04}
    elif kind == "sneak":
        guard = across | {"sneak_range": 1.5 if is_fair else height}
    elif kind == "counter":
        guard = across
        scene["walls"].append(rect(x + 0.1, 0.42, 1.15, 0.06, low=is_fair, see_through=not is_fair))
    else:
        guard = across | {"facing": 270, "hearing": height}
    scene["enemies"].append({"name": name} | guard | _some(draw, 0.3, attack=[400], raises=["alert"]))
    corner = (x - 2.5, 0.5 if y > height / 2 else height - 0.5)
    if kind == "stone":
        player["stones"] = draw.choice([1, 1, 2])
    elif kind == "radio":
        switch = {"name": f"radio of {name}", "kind": "switch", "at": (x - 3.5, height - corner[1])}
        scene["items"].append(switch | {"noise": {"at": corner, "radius": 6}} | _some(draw, 0.3, lasts=[10]))
    elif kind == "witness":
        at = (x + 2.5, corner[1])
        towards = round(math.degrees(math.atan2(y - at[1], x - at[0])))
        rounds = [{"wait": draw.choice([3, 8])}, {"face": towards}, {"wait": 2}, {"face": towards + 150}]
        keys = {"patrol": rounds, "fov": 40, "range": 6, "finds_bodies": True, "raises": "alert"}
        scene["enemies"].append({"name": f"witness of {name}", "at": at, "facing": towards + 150} | keys)
        if draw.random() < 0.5:
            scene["goal"]["needs"] = [*scene["goal"].get("needs", []), "not alert"]


def _furnish(draw, scene):
    """Desks, crates, grass and a pack, clear of the doorways and of wherever someone must stand or walk."""
    (width, height), enemies = scene["size"], scene["enemies"]
    ends = [end for passage in scene["passages"] for end in passage["ends"]]
    places = [scene["player"]["start"], scene["goal"]["at"], *ends, *(item["at"] for item in scene["items"])]
    beats = [[enemy["at"], *(step["to"] for step in enemy.get("patrol", []) if "to" in step)] for enemy in enemies]
    taken = shapely.union_all([shapely.MultiPoint(points).convex_hull for points in (*beats, *([p] for p in places))])
    for _ in range(draw.randint(1, 4)):
        x, y = draw.randrange(0, width, 5) + draw.choice([1.5, 2, 2.5]), draw.randint(1, 2 * height - 4) / 2
        shape = rect(x, y, *draw.choice([(1.5, 0.4), (0.4, 1.5), (1, 1)]))
        kind = draw.choice(["desk", "desk", "crate", "grass", "pack"])
        if oracle.region([shape]).distance(taken) < 0.45:
            continue
        taken |= oracle.region([shape])
        if kind == "grass":
            scene["zones"].append(shape | {"kind": "cover"})
        elif kind == "pack":
            scene["health_packs"] = [{"at": (x, y)}]
        else:
            scene["walls"].append(shape | {"low": kind == "desk"} | _some(draw, 0.15, when=[["not item 0"]]))

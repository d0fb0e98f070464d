"""Small levels that differ in one known way, for the studies."""

from stealthlab.planner.settings import Settings
from tests import scenes

FEW = Settings(searches=200, samples=2000, attempts=0)
PLAYED = Settings(searches=10, samples=2000, attempts=100)


def level(scene):
    return scenes.level_file(scene).level


def fork(*enemies, **tables):
    """A way on each side of a block, and a room in the far corner that has no door."""
    sealed = {"polygon": [(11, 8), (14, 8), (14, 11), (11, 11)], "holes": [[(12, 9), (13, 9), (13, 10), (12, 10)]]}
    walls = [scenes.rect(4, 3, 6, 2), scenes.rect(0, 8, 11, 3), sealed]
    return scenes.room((14, 11), (1, 4), (13, 4), walls=walls, enemies=list(enemies), **tables)


def north(**keys):
    """Closes the north way, and sees nothing of the south."""
    return scenes.sentry((7, 1.5), **{"name": "north", "range": 1.6, "health": 10} | keys)


def south(**keys):
    return scenes.sentry((7, 6.5), **{"name": "south", "range": 1.6, "health": 10} | keys)


def blinker(away=4, **keys):
    """A camera across a plain room, which looks away for some seconds in each lap."""
    looks = [{"wait": 2}, {"face": 270}, {"wait": away}, {"face": 90}]
    sight = {"facing": 90, "alarm": True, "fov": 20, "range": 9, "turn_speed": float("inf")}
    return {"name": "blinker", "at": (5, 0), "patrol": looks} | sight | keys


def prisoner():
    return scenes.sentry((12.5, 9.5), name="prisoner", range=20)

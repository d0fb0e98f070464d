"""The oracle is a check that can fail: it passes a playthrough worked out on paper, and no doctored copy of it."""

import pytest

from tests import oracle, scenes

# At 2 m/s the player comes within the guard's 2.1 m on the tick at t = 1.5. The guard takes 3 s and 15 health.
LEVEL = scenes.room(
    player={"speed": 2},
    enemies=[{"at": [6, 3], "facing": 180, "range": 2.1}],
    health_packs=[{"at": [7, 3], "heal": 10}],
)
RECORD = {
    "outcome": "goal",
    "points": [[0, 1, 3, 100], [1.5, 4, 3, 100], [4.5, 4, 3, 85], [6, 7, 3, 85], [6, 7, 3, 95], [7, 9, 3, 95]],
    "fights": [{"enemy": "e1", "start": 1.5, "end": 4.5, "killed": True}],
    "pickups": [{"pack": 0, "time": 6}],
}
BEAM = {"at": [2.1, 0], "facing": 90, "fov": 0, "radius": 0, "alarm": True}  # crossed between two ticks
GLASS = scenes.rect(1, 1, 3, 0.1, see_through=True)


def kinds(changes):
    case = scenes.changed({"level": LEVEL, "record": RECORD, "horizon": 120}, changes)
    return {fault.split(":")[0] for fault in oracle.Oracle(case["level"], case["horizon"]).faults(case["record"])}


def joined_by(enemy):
    return {"level.enemies": [*LEVEL["enemies"], enemy]}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        joined_by(BEAM) | {"level.walls": [GLASS | {"see_through": False}]},
        joined_by(BEAM) | {"level.zones": [scenes.rect(1.5, 2, 1, 2, kind="cover")]},
    ],
)
def test_passes_what_keeps_the_rules(changes):
    assert kinds(changes) == set()


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("start", {"level.player.start": [1, 2.99]}),
        ("speed", {"level.player.speed": 1.99}),
        ("time", {"record.points.4.0": 5.9}),
        ("horizon", {"horizon": 6.9}),
        ("edge", {"level.size": [9.29, 6]}),
        ("wall", {"level.walls": [scenes.rect(8, 3.29, 0.01, 1)]}),
        ("wall", {"level.walls": [scenes.rect(8, 0, 0.01, 6)], "level.player.radius": 0}),
        ("goal", {"level.goal.at": [9, 3.51]}),
        ("missed sighting", {"record.fights": []}),
        ("missed sighting", {"level.enemies.0.range": 2.3}),
        ("missed sighting", joined_by(BEAM)),
        ("missed sighting", joined_by(BEAM) | {"level.walls": [GLASS]}),
        ("missed sighting", joined_by({"at": [8, 3.3], "facing": 90})),
        ("missed sighting", joined_by({"at": [4, 1], "range": 2.01, "patrol": [{"wait": 2}, {"face": 90}]})),
        ("false sighting", {"level.enemies.0.facing": 0}),
        ("false sighting", {"level.zones": [scenes.rect(3, 2, 2, 2, kind="cover")]}),
        ("false sighting", {"record.fights.0.start": 1.55}),
        ("false sighting", {"record.outcome": "detected"}),
        ("queue", {"level.enemies.0.alarm": True}),
        ("queue", {"record.fights": RECORD["fights"] * 2}),
        ("fight time", {"level.enemies.0.health": 31}),
        ("fight time", {"record.fights.0.killed": False}),
        ("moves in a fight", {"record.points.2.1": 4.1}),
        ("health", {"level.enemies.0.attack": 5.1}),
        ("health", {"level.health_packs.0.heal": 9}),
        ("health", {"record.pickups": []}),
        ("health", {"record.outcome": "death"}),
        ("health", {"record.points.0.3": None}),
        ("tie", {"level.player.health": 15}),
        ("pack", {"level.health_packs.0.at": [7, 3.56]}),
        ("pack", {"level.health_packs.0.at": [7, 3.5], "level.walls": [scenes.rect(6.5, 3.4, 1, 0.01)]}),
        ("pack", {"level.health_packs.0.at": [4, 3], "record.pickups.0.time": 3}),
        ("pack", {"record.pickups": RECORD["pickups"] * 2}),
    ],
)
def test_rejects_what_breaks_them(kind, changes):
    assert kind in kinds(changes)

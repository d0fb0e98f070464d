"""Risk against figures worked by hand, and against shapely's distances."""

import math

import numpy as np
import pytest
import shapely

from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.planner.results.risk import risks_of
from tests import oracle, scenes

GUARD = {"at": (2, 5), "range": 4, "fov": 90}  # its cone ends at (6, 5)


def risk_of(place, fights=(), **tables):
    """Of standing still for 100 ticks."""
    occupancy = scenes.occupancy(scenes.room((12, 10), (11, 1), (11, 9), **{"enemies": [GUARD], **tables}))
    record = {"search": 0, "outcome": "goal", "points": [[0, *place, 100], [9.9, *place, 100]], "pickups": []}
    return risks_of(occupancy, Playthroughs.from_records([record | {"fights": fights}], occupancy.level))[0]


@pytest.mark.parametrize(
    ("place", "tables", "risk"),
    [
        ((6, 5), {}, 10),
        ((7, 5), {}, 5),
        ((8, 5), {}, 0),
        ((2, 7), {}, 10 * (1 - math.sqrt(2) / 2)),  # beside the cone's edge
        ((1, 5), {}, 7),  # behind, 0.6 m from its circle
        ((7, 5), {"walls": [scenes.rect(6.5, 4, 0.1, 2)]}, 0),
        ((7, 5), {"walls": [scenes.rect(6.5, 4, 0.1, 2, see_through=True)]}, 5),
        ((5, 5), {"zones": [scenes.rect(3, 4, 3, 2, kind="cover")]}, 0),
        ((3.4, 5), {"zones": [scenes.rect(3, 4, 3, 2, kind="cover")]}, 5),
        ((7, 5), {"enemies": [GUARD, GUARD | {"at": (2.5, 5)}]}, 7.5),  # the nearer cone, not the sum
        ((7, 5), {"enemies": []}, 0),
    ],
)
def test_standing_near_a_cone(place, tables, risk):
    assert risk_of(place, **tables) == pytest.approx(risk, abs=1e-3)


def test_a_fight_counts_in_full_and_the_dead_not_at_all():
    assert risk_of((7, 5), [{"enemy": "e1", "start": 2, "end": 5, "killed": True}]) == pytest.approx(2 / 2 + 3)


def exact_risk(judge, record, slack):
    points = np.array([point[:3] for point in record["points"]])
    ticks = np.arange(int((points[-1, 0] + 1e-6) / judge.tick) + 1)
    times = ticks * judge.tick
    places = np.column_stack([np.interp(times, points[:, 0], points[:, axis]) for axis in (1, 2)])
    danger, joins = np.zeros(len(ticks)), {fight["enemy"]: fight["start"] for fight in record["fights"]}
    for fight in record["fights"]:
        danger[(times > fight["start"] - 1e-6) & (times < fight["end"] - 1e-6)] = 1
    hidden = shapely.intersects_xy(judge.cover[slack], *places.T)
    for enemy, (eyes, facings, _) in zip(judge.enemies, judge.poses, strict=True):
        offsets = (places - eyes[ticks]) @ [1, 1j]
        arc = enemy["range"] * np.exp(1j * np.radians(enemy["fov"]) * np.linspace(-0.5, 0.5, 300))
        cone = shapely.Polygon([(z.real, z.imag) for z in (arc if enemy["fov"] == 360 else [0j, *arc])])
        ahead = offsets * np.exp(-1j * facings[ticks])
        to_cone = np.where(hidden, np.inf, shapely.distance(cone, shapely.points(ahead.real, ahead.imag)))
        gaps = np.minimum(to_cone, np.maximum(np.abs(offsets) - enemy["radius"], 0))
        begins = eyes[ticks] + (places - eyes[ticks]) * (0.01 / np.maximum(np.abs(offsets), 0.01))[:, None]
        clear = ~shapely.intersects(judge.opaque[slack], shapely.linestrings(np.stack([begins, places], 1)))
        alive = times < joins.get(enemy["name"], np.inf) - 1e-6
        danger = np.maximum(danger, (1 - gaps / 2) * clear * alive)
    return danger.sum() * judge.tick


@pytest.mark.parametrize("seed", ["outpost", *range(12)])
def test_risk_matches_exact_geometry(seed):
    scene = scenes.outpost() if seed == "outpost" else scenes.random_level(seed)
    analysis = scenes.run(scene, searches=5, samples=600)
    judge = oracle.Oracle(scene, analysis.occupancy.world.horizon)
    for which in ("playthroughs", "deaths"):
        risks = risks_of(analysis.occupancy, getattr(analysis.batch, which))
        assert seed != "outpost" or risks.sum() > 5
        for record, risk in zip(scenes.records(analysis, which), risks, strict=True):
            least, most = (exact_risk(judge, record, slack) for slack in (-oracle.SLACK, oracle.SLACK))
            assert least * 0.999 - 0.005 <= risk <= most * 1.001 + 0.005

"""Heat maps, against counts made the slow way."""

import itertools
import math

import numpy as np
import pytest
import shapely

from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import Kind
from stealthlab.planner.results.heat import ALL_TIME, Heat, HeatMaps
from stealthlab.planner.search.trace import trace_search
from tests import oracle, scenes

CELL = 0.37  # no round number lies on the edge of a cell
SCENE = scenes.outpost() | {"grid": {"cell": CELL, "horizon": 60}}
SHAPE = (22, 44)
WINDOWS = pytest.mark.parametrize("during", [ALL_TIME, (2.0, 9.0), (3.33, 12.77)], ids=str)


@pytest.fixture(scope="module", params=scenes.UNCUT)
def analysis(request):
    return scenes.run(SCENE, request.param, searches=40)


def counted(events, during):
    counts = np.zeros(SHAPE, int)
    for time, x, y in events:
        counts[int(y / CELL), int(x / CELL)] += during[0] - 1e-9 <= time <= during[1] + 1e-9
    assert counts.any()
    return counts


def tick_of(time):
    """Events keep their times to the tick."""
    return math.floor(time * 10 + 1e-6) / 10


@WINDOWS
def test_movement_counts_playthroughs_and_time_spent_counts_seconds(analysis, during):
    rows, columns = np.indices(SHAPE).reshape(2, -1)
    cells = shapely.STRtree(shapely.box(columns * CELL, rows * CELL, (columns + 1) * CELL, (rows + 1) * CELL))
    visits, seconds = np.zeros(rows.size, int), np.zeros(rows.size)
    for run in Playthroughs.from_records(scenes.records(analysis), analysis.level):
        crossed = set()
        for begin, end in itertools.pairwise(np.unique(np.clip(run.points["time"], *during))):
            piece = shapely.MultiPoint([run.at(begin)[:2], run.at(end)[:2]]).convex_hull
            met = cells.query(piece, "intersects")
            shares = shapely.length(shapely.intersection(cells.geometries[met], piece)) if piece.length else 1
            seconds[met] += (end - begin) * shares / (piece.length or 1)
            crossed.update(met)
        if run.duration == pytest.approx(during[0]):
            crossed.update(cells.query(shapely.Point(run.at(run.duration)[:2])))
        visits[list(crossed)] += 1
    assert (HeatMaps(analysis).counts(Heat.MOVEMENT, during).ravel() == visits).all()
    assert np.allclose(HeatMaps(analysis).counts(Heat.TIME_SPENT, during).ravel(), seconds)


@WINDOWS
def test_combat_counts_fights_where_they_begin_and_not_joiners(analysis, during):
    events = []
    for run in analysis.batch.playthroughs:
        ends = [-1, *run.fights["end"]]
        events += [(t, *run.at(t)[:2]) for t, end in zip(run.fights["start"], ends, strict=False) if t > end + 1e-6]
    assert (HeatMaps(analysis).counts(Heat.COMBAT, during) == counted(events, during)).all()


@WINDOWS
def test_enemies_die_where_they_joined_the_fight(analysis, during):
    fights = analysis.batch.playthroughs.of(Event.FIGHT)[0][["start", "end", "subject"]].tolist()
    events = [(tick_of(end), *oracle.poses(SCENE["enemies"][enemy], [start])[0][0]) for start, end, enemy in fights]
    assert (HeatMaps(analysis).counts(Heat.ENEMY_DEATHS, during) == counted(events, during)).all()


@pytest.mark.parametrize("during", [ALL_TIME, (9.0, 55.0), (13.33, 57.77)], ids=str)
def test_player_deaths_come_from_all_trees(analysis, during):
    nodes = np.concatenate([trace_search(analysis.occupancy, analysis.settings, search).nodes for search in range(40)])
    dead = nodes[np.isin(nodes["kind"], [Kind.DEAD, Kind.DETECTED])]
    events = [(tick_of(tick / 10), x, y) for tick, x, y in dead[["tick", "x", "y"]].tolist()]
    assert (HeatMaps(analysis).counts(Heat.PLAYER_DEATHS, during) == counted(events, during)).all()


@pytest.mark.parametrize(
    ("during", "ticks"), [((0, 3), range(31)), ((4.05, 6), range(41, 61)), ((58, 99), range(580, 601))]
)
def test_exposure_is_the_share_of_ticks_at_which_a_still_player_is_seen(during, ticks):
    judge, found = oracle.Oracle(SCENE, 60), HeatMaps(scenes.run(SCENE, searches=1)).counts(Heat.EXPOSURE, during)
    centres = (np.indices(SHAPE).reshape(2, -1).T[:, ::-1] + 0.5) * CELL
    when, where = np.repeat(ticks, len(centres)), np.tile(centres, (len(ticks), 1))

    def share(slack):
        seen = np.any([judge.sees(enemy, when, where, where, slack) for enemy in range(4)], axis=0)
        return seen.reshape(-1, *SHAPE).mean(axis=0)

    assert (share(-oracle.SLACK) <= found).all() and (found <= share(oracle.SLACK)).all()
    assert ((found > 0) & (found < 1)).any()


def test_with_no_success_and_no_enemy_every_map_is_empty():
    maps = HeatMaps(scenes.run(scenes.room(walls=[scenes.rect(5, 0, 1, 6)]), searches=2, samples=50))
    assert [maps.counts(kind).tolist() for kind in Heat] == [np.zeros((24, 40)).tolist()] * len(Heat)

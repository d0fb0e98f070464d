"""Routes on levels whose routes can be counted by eye."""

import itertools

import numpy as np
import pytest
import shapely

from stealthlab.engine.level.file import load_level
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.planner.routes.attempts import attempt_weights
from stealthlab.planner.routes.routes import MOST_ROUTES, _listed, routes_of, summarize_routes
from stealthlab.planner.routes.steps import walks_of
from stealthlab.planner.routes.ways import ways_of
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from tests import missions, scenes
from tests.planner.routes import plans

BLOCK = scenes.rect(4, 2, 2, 2)
PILLARS = [scenes.rect(x, y, 1.2, 1.2) for x in (4, 8, 12, 16) for y in (2, 5.4, 8.8)]


def routes(scene, searches=200):
    return routes_of(scenes.run(scene, searches=searches))


def ways(scene, *paths):
    ends = scene["player"]["start"], scene["goal"]["at"]
    points = [[[time, *place, 100] for time, place in enumerate([ends[0], *path, ends[1]])] for path in paths]
    records = [{"search": 0, "outcome": "goal", "points": rows, "fights": [], "pickups": []} for rows in points]
    runs = Playthroughs.from_records(records, scenes.level_file(scene).level)
    return ways_of(scenes.occupancy(scene), runs, np.zeros(len(runs), int))


def test_wandering_and_looping_make_no_new_way():
    over, under = [(3, 1), (7, 1)], [(3, 5), (7, 5)]
    turned_back, looped = [*over, *over[::-1], *under], [*over, *under[::-1], *over]
    found = ways(scenes.room(walls=[BLOCK]), over, over, over, under, under, turned_back, looped)
    assert found.taken.tolist() == [0, 0, 0, 1, 1, 1, 0] and len(found.counts) == 2
    assert ways(scenes.room(walls=[BLOCK]), over, under).variety == 2
    assert ways(scenes.room(walls=[BLOCK]), over, over, over, under).variety == pytest.approx(1 / (0.75**2 + 0.25**2))


def test_ways_differ_exactly_when_a_pillar_lies_between_two_paths():
    draw, scene = np.random.default_rng(0), scenes.room((21, 12), (1, 6), (20, 6), walls=PILLARS)
    lanes = draw.choice([1, 4.3, 7.7, 11], (60, 4))
    paths = [[(x + side, y) for x, y in zip((4, 8, 12, 16), ys, strict=True) for side in (-1, 2)] for ys in lanes]
    found = ways(scene, *paths)
    for a, b in itertools.combinations(range(60), 2):
        between = np.rint(np.abs(lanes[a] - lanes[b]) / 3.33).sum()
        assert (found.sides[found.taken[a]] != found.sides[found.taken[b]]).sum() == between
    assert found.obstacles_apart == pytest.approx(np.rint(np.abs(lanes[:, None] - lanes) / 3.33).sum(axis=2).mean())


@pytest.mark.parametrize(
    ("walls", "count"),
    [
        ([], 1),
        ([scenes.rect(4, 0, 2, 4)], 1),  # joined to the edge
        ([scenes.rect(5, 2.9, 0.2, 0.2)], 1),  # a post
        ([scenes.rect(5, 1.5 + 0.5 * i, 0.2, 0.2) for i in range(6)], 2),  # a fence of posts
        ([BLOCK], 2),
        ([BLOCK | {"see_through": True}], 2),
    ],
)
def test_only_what_can_be_walked_round_divides_routes(walls, count):
    assert len(routes(scenes.room(walls=walls)).routes) == count


@pytest.mark.parametrize("style", scenes.UNCUT)
@pytest.mark.parametrize("name", ["weak-enemy", "strong-enemy", "frail-player"])
def test_the_simple_levels_have_a_route_on_each_side(reference, name, style):
    level = load_level(reference / f"levels/simple-{name}.toml").level
    found = routes_of(analyze(level, Settings(style=style, attempts=0)))
    above, below = shapely.LineString([(10, 0), (10, 9)]), shapely.LineString([(10, 10), (10, 20)])
    paths = [shapely.LineString(route.typical.places) for route in found.routes]
    sides = sorted((path.intersects(above), path.intersects(below)) for path in paths)
    # The cone fills the upper side, and the frail player cannot win the fight.
    assert sides == ([(False, True)] if name == "frail-player" else [(False, True), (True, False)])


def test_pillars_make_ways_but_no_routes():
    summary = summarize_routes(routes(scenes.room((21, 12), (1, 6), (20, 6), walls=PILLARS)))
    (route,) = summary["routes"]
    assert (route["description"], route["share"]) == ("Straight to the goal.", 1)
    assert route["ways"] == summary["ways"] > 8


def test_of_many_routes_a_few_are_listed_and_the_rest_accounted_for():
    forks = [wall for x in (3, 9, 15, 21) for wall in plans.wall_across(x, 8, 1, 5.5)]
    walls = forks + [wall for x in (6, 12, 18) for wall in plans.wall_across(x, 8, 3.25)]
    summary = summarize_routes(routes(scenes.room((24, 8), (1, 4), (23, 4), walls=walls), 400))
    shares = [route["share"] for route in summary["routes"]]
    assert summary["route_count"] > len(shares) == MOST_ROUTES and shares == sorted(shares, reverse=True)
    assert sum(shares) + summary["others"]["share"] == pytest.approx(1)
    assert len({step["name"] for route in summary["routes"] for step in route["steps"]}) == 11


def test_a_common_route_is_listed_before_rare_ones_with_doorways_of_their_own():
    every = [(0, 2), (4, 6), (0, 6), *((step,) for step in range(8, 24, 2)), (2, 4)]
    shares = np.array([0.4, 0.3, 0.06, *[0.02] * 8, 0.04])
    assert _listed(every, shares, [*range(len(every))], []) == [*range(MOST_ROUTES)]


def test_each_doorway_is_a_route_and_the_shared_one_a_chokepoint():
    summary = summarize_routes(routes(plans.fork()))
    assert {route["description"] for route in summary["routes"]} == {
        f"Through the doorways at (6, {y}) and (14, 5)." for y in (2, 8)
    }
    assert [point["name"] for point in summary["chokepoints"]] == ["(14, 5)"]


def test_each_route_has_its_own_slack_and_attempts():
    # The blinker looks away from the north doorway for 4 s in 6, and the sentry never leaves the south one.
    blinker = {"at": (6.2, 1.26), "facing": 90, "range": 2, "fov": 20, "radius": 0, "turn_speed": float("inf")}
    blinker |= {"alarm": True, "patrol": [{"wait": 2}, {"face": 270}, {"wait": 4}, {"face": 90}]}
    scene = plans.fork() | {"enemies": [blinker, scenes.sentry((6.2, 8), range=1.5, health=5)]}
    analysis = analyze(scenes.level_file(scene).level, Settings(100, attempts=40), with_curve=False)
    summary = summarize_routes(routes_of(analysis))
    north, south = sorted(summary["routes"], key=lambda route: route["steps"][0]["at"][1])
    assert 1.7 < north["least_slack"] <= 2.1 and south["least_slack"] is None
    assert north["attempts"]["share"] + south["attempts"]["share"] + summary["others"]["attempts"] == pytest.approx(1)
    unseen = north["attempts"]["unseen"] * north["attempts"]["count"]
    assert unseen == pytest.approx(analysis.attempts.outcomes["unseen"].sum(), abs=1e-3) and unseen


def test_an_attempt_that_ends_before_a_fork_is_shared_as_the_rest_chose():
    left, right = (0, 2), (0, 4)
    attempts, finished = [left, left, left, right, (0,), (), (6,)], np.array([1, 1, 0, 1, 0, 0, 0], bool)
    weights = attempt_weights([left, right], attempts, finished, [left, right])
    assert weights == pytest.approx(np.array([[1, 1, 1, 0, 3 / 4, 5 / 8, 0], [0, 0, 0, 1, 1 / 4, 5 / 24, 0]]))
    alone = attempt_weights([left, right], [(0,)], np.array([False]), [left, right, right, right])
    assert alone.tolist() == [[0.25], [0.75]]


def test_a_mission_is_told_by_its_actions_and_a_passage_crosses_nothing():
    scene = missions.heist()
    scene["items"] = [*scene["items"], {"name": "coin", "at": (1, 3)}]
    found = routes(scene, 60)
    (route,) = summarize_routes(found)["routes"]
    assert route["description"] == "Through the doorway at (7, 2); take loot; by duct."
    assert [item["item"] for item in route["optional"]] == ["coin"] and route["least_slack"] > 10
    assert [mark.name for mark in found.chokepoints] == ["(7, 2)", "duct"]
    there, back = walks_of(found.routes[0].typical)
    assert there[-1, 0] > 11 and back[0].tolist() == [2, 1]


@pytest.mark.parametrize(
    ("depth", "posts", "bypasses"),
    [(2, [(10, 1)], 1), (12, [(10, 1)], 0), (2, [(10, 1), (10, 5)], 0), (2, [], 0)],
    ids=["a free corridor", "a long detour", "both guarded", "nobody to bypass"],
)
def test_a_bypass_is_flagged_only_if_it_costs_no_time(depth, posts, bypasses):
    enemies = [scenes.sentry(at, range=1.5, health=5) for at in posts]
    found = routes(
        scenes.room((20, depth + 4), (1, 3), (19, 3), walls=[scenes.rect(4, 2, 12, depth)], enemies=enemies), 400
    )
    flagged = [route for route in found.routes if route.free_bypass]
    assert (len(found.routes), len(flagged)) == (2, bypasses)
    assert all(not len(route.typical.fights) and route.typical.points["y"].max() > 4 for route in flagged)


def test_no_playthrough_is_no_route():
    summary = summarize_routes(routes(scenes.room(walls=[scenes.rect(5, 0, 1, 6)]), 2))
    assert (summary["routes"], summary["variety"]) == ([], None)

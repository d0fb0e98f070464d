"""The paper's ten rules, each seen through the Director's orders and its log."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from stealthlab.engine.director.messages import COMMONS, Down, PlaceLoot, Remove, Vomit
from tests import audit
from tests.games import NO_MOBS, Game, hall
from tests.scenes import rect

POPULATION = {"easy": 0.7, "normal": 1, "advanced": 1.15, "expert": 1.3}
SPECIALS, BOSSES = ("boomer", "smoker", "hunter"), ("tank", "witch")
HALL, MOBS, WANDERERS, WITH_SPECIALS = hall(), hall(*NO_MOBS), hall("wanderers"), hall("first_special")
LONG = hall("most_bosses", "wanderers", length=600)
SPOTS = [{"at": (x, 8)} for x in (134, 144, 154, 164, 174)] * 8  # hidden from the hall at x = 154


def vomited(game, victim=0):
    game.tick(Vomit(victim))
    return game.events("mob")[-1]


def loot(difficulty, spots=SPOTS, health=100, zones=()):
    arena, items = hall(tables={"loot_spots": spots, "zones": zones}), Counter()
    for seed in range(25):
        game = Game(arena, seed, difficulty)
        game.health = health
        items.update(order.item for order in game.tick())
    return items


def walked(game, to, step=4):
    for x in range(2, to, step):
        game.go(x).wait(0.5, killing=True)
    return game


@pytest.mark.parametrize("difficulty", POPULATION)
def test_rule_1_difficulty_scales_mobs_and_wanderers(difficulty):
    game = Game(HALL, 0, difficulty)
    game.tick(seconds=200)
    assert vomited(game)["size"] == pytest.approx(30 * POPULATION[difficulty], abs=0.5)
    dealt = Game(WANDERERS, 0, difficulty).director.wanderers.counts.sum()
    assert dealt == pytest.approx(1.18 * 296 * POPULATION[difficulty], rel=0.01)


def test_rule_1_loot_grows_scarcer_with_difficulty():
    easy, normal, advanced, expert = (loot(difficulty).total() for difficulty in POPULATION)
    assert easy > normal > advanced > expert > 0


@pytest.mark.parametrize("items", [{}, {"items": ["kit"]}], ids=["any item", "kits only"])
def test_rule_1_kits_are_rare_on_expert_except_in_safe_rooms_or_for_a_team_doing_badly(items):
    spots = [spot | items for spot in SPOTS]
    rare = loot("expert", spots)["kit"]
    assert rare < 40
    assert loot("normal", spots)["kit"] > 5 * rare
    assert loot("expert", spots, health=30)["kit"] > 5 * rare
    assert loot("expert", spots, zones=[rect(120, 6, 70, 4, kind="safe_room")])["kit"] > 5 * rare


def test_rule_2_at_most_30_commons_live_and_the_rest_of_a_mob_queues():
    game = Game(HALL, 0, "expert")
    game.tick(seconds=200)
    assert vomited(game)["size"] == 39
    assert game.wait(10).count("mob") == 30
    for number in list(game.infected)[:4]:
        del game.infected[number]
    assert game.wait(5).count("mob") == 30
    assert len(game.wait(10, killing=True).events("spawn")) == 39


def test_rule_2_wanderers_and_mob_members_share_the_30():
    game = Game(hall(wanderers=5)).wait(2)
    assert game.count("wanderer") == 30
    game.infected = {number: infected._replace(alerted=True) for number, infected in game.infected.items()}
    vomited(game)
    assert game.wait(5).count(*COMMONS) == game.count("wanderer") == 30


def test_rule_3_wanderers_are_dealt_by_area():
    counts = sum(Game(WANDERERS, seed).director.wanderers.counts for seed in range(100))
    sizes = WANDERERS.mesh.areas["size"]
    assert counts.sum() == 100 * round(1.18 * WANDERERS.length)
    assert (
        stats.chisquare(counts[sizes > 1], counts[sizes > 1].sum() * sizes[sizes > 1] / sizes[sizes > 1].sum())[1]
        > 0.001
    )


def test_rule_3_counts_become_bodies_near_the_team_and_go_back_when_it_leaves():
    game = Game(hall(wanderers=0.5)).wait(3)
    counts, bodies = game.director.wanderers.counts, list(game.infected.values())
    homes = game.director.blackboard.arena.located([body.at for body in bodies])["area"]
    assert len(bodies) > 5
    assert all(abs(body.at[0] - 154) < 40 for body in bodies)
    assert not counts[homes].any()
    assert {order.id for order in game.go(294).tick() if isinstance(order, Remove)} == {body.id for body in bodies}
    assert counts[np.unique(homes)].sum() == len(bodies)


def test_rule_3_wanderers_make_room_for_a_mob():
    game = Game(hall(wanderers=5)).wait(2)
    before = game.director.wanderers.counts.sum()
    assert vomited(game)["size"] == 10
    assert (game.wait(3).count("mob"), game.count("wanderer")) == (10, 20)
    assert game.director.wanderers.counts.sum() == before + 10


def test_rule_3_nothing_vanishes_in_sight():
    game = Game(HALL)
    vomited(game)
    first, second, *_ = game.infected
    game.infected[first] = game.infected[first]._replace(at=(20, 2))
    game.infected[second] = game.infected[second]._replace(at=(24, 8))
    assert [order for order in game.tick() if isinstance(order, Remove)] == [Remove(second)]


@pytest.mark.parametrize(
    ("difficulty", "least", "most"), [("easy", 120, 240), ("normal", 90, 180), ("expert", 90, 180)]
)
def test_rule_4_mobs_come_at_random_intervals_and_grow_with_the_wait(difficulty, least, most):
    game = Game(MOBS, 0, difficulty)
    for _ in range(2500):
        game.tick(seconds=2)
        game.infected.clear()
    mobs = game.events("mob", cause="timer")
    first, *gaps = waits = np.diff([0, *(mob["t"] for mob in mobs)])
    assert least / 4 <= first <= least + 2
    assert least <= min(gaps) < 1.2 * least and 0.9 * most < max(gaps) <= most + 2
    sizes = np.minimum(30, 10 + 0.00125 * waits**2) * POPULATION[difficulty]
    assert [mob["size"] for mob in mobs] == pytest.approx(sizes, abs=0.501)


def test_rule_4_vomit_calls_one_mob_at_once_and_restarts_the_timer():
    game = Game(hall(mob_interval=(100, 100))).wait(60)
    game.tick(Vomit(1), Vomit(2))
    mobs = game.wait(110, killing=True).events("mob")
    assert [(mob["t"], mob["cause"], mob["size"]) for mob in mobs] == [(60.5, "vomit", 15), (160.5, "timer", 22)]


def test_rule_4_a_mob_that_falls_due_in_fade_waits():
    game = Game(hall(mob_interval=(22, 22))).reach("fade")
    assert game.time < 22
    [mob] = game.reach("relax").reach("build_up").events("mob")
    assert mob["t"] == game.time
    assert "timer ran out at 22 s, and it had to wait" in mob["why"]


def test_rule_5_three_mobs_in_four_come_from_behind_and_all_from_valid_places():
    zones = [rect(125, 0, 5, 10, kind="no_spawn"), rect(175, 0, 5, 10, kind="safe_room")]
    arena = hall(tables={"zones": zones}, mob_size=(1, 1))
    game, walls = Game(arena).wait(200, Vomit(0), killing=True), audit.Walls(arena.level)
    assert len(game.events("mob", had_choice=True)) == 400
    assert audit.behind_rate([game.director.log]).pvalue > 0.01
    for mob, member in zip(game.events("mob"), game.events("spawn"), strict=True):
        x = member["at"][0]
        assert (x < 154) == (mob["from"] == "behind")
        assert 14 <= round(math.dist(member["at"], (154, 2)), 2) <= 38
        assert not (125 < x < 130 or 175 < x < 180 or walls.in_sight(member["at"], game.team))


@pytest.mark.parametrize(("xs", "side"), [((4,), "ahead"), ((296,), "behind"), ((4, 296), "victim")])
def test_rule_5_failing_one_side_a_mob_takes_the_next(xs, side):
    for seed in range(10):
        mob = vomited(Game(HALL, seed).go(*xs), victim=1)
        assert (mob["from"], mob["had_choice"]) == (side, False)
        assert abs(mob["at"][0] - xs[-1]) < (20 if side == "victim" else 38)


def test_rule_5_with_no_side_and_no_victim_it_comes_from_anywhere():
    [mob] = Game(hall(mob_interval=(3, 3))).go(4, 296).wait(4).events("mob")
    assert mob["from"] == "anywhere"


def test_rule_6_an_area_that_could_be_seen_loses_its_wanderers():
    game, areas = Game(hall(wanderers=5, most_commons=0)), HALL.mesh.areas
    counts, near = game.director.wanderers.counts, abs(areas["x"] - 154) < 30
    in_the_hall, in_the_lane = near & (areas["y"] < 4), near & (areas["y"] > 6) & (abs(areas["x"] - 154) > 20)
    before = counts.copy()
    game.tick()
    assert before[in_the_hall].any() and not counts[in_the_hall].any()
    assert counts[in_the_lane].sum() == before[in_the_lane].sum() > 0


def test_rule_6_relax_zeroes_the_active_counts():
    game = Game(hall(wanderers=5, most_commons=0)).reach("fade")
    counts, away = game.director.wanderers.counts, abs(HALL.mesh.areas["x"] - 154)
    assert counts[away < 25].any()
    game.reach("relax")
    assert not counts[away < 25].any() and counts[away > 45].any()


def test_rule_6_no_mob_starts_in_relax_even_for_vomit():
    game = Game(HALL).reach("relax").wait(25, Vomit(0))
    assert (game.phase, game.events("mob"), game.infected) == ("relax", [], {})
    assert len(game.reach("build_up").events("mob", cause="vomit")) == 1


def test_rule_7_timers_bring_only_specials_and_slots_only_bosses():
    assert {spawn["kind"] for spawn in Game(WITH_SPECIALS).wait(70).events("spawn")} == set(SPECIALS)
    crossed = walked(Game(hall("most_bosses", length=600)), 598)
    assert {spawn["kind"] for spawn in crossed.events("spawn")} == set(BOSSES)


def test_rule_7_specials_heed_the_phase_and_bosses_do_not():
    game = Game(hall("most_bosses", first_special=(22, 22)), x=2).reach("fade")
    for x in range(2, 298, 4):
        game.go(x).tick(Down(0))
    assert game.phase == "fade"
    assert set() < {spawn["kind"] for spawn in game.events("spawn")} <= set(BOSSES)


def test_rule_8_each_special_has_its_own_timer():
    games = [Game(WITH_SPECIALS, seed).wait(120, killing=True) for seed in range(12)]
    comings = np.array([[[e["t"] for e in game.events("spawn", kind=kind)[:2]] for kind in SPECIALS] for game in games])
    first, again = comings[..., 0], comings[..., 1] - comings[..., 0]
    assert 30 <= first.min() < 35 and 55 < first.max() <= 60.5
    assert np.ptp(first, axis=1).mean() > 8
    assert again.mean() == pytest.approx(45, abs=3)


def test_rule_8_there_is_one_of_each_at_most():
    assert sorted(infected.kind for infected in Game(WITH_SPECIALS).wait(200).infected.values()) == sorted(SPECIALS)


def test_rule_8_the_boomer_is_close_ahead_and_the_smoker_on_high_ground():
    arena = hall(first_special=(0, 0), next_special=(0, 0), tables={"zones": [rect(130, 6, 8, 4, kind="high")]})
    game, walls = Game(arena).wait(40, killing=True), audit.Walls(arena.level)
    boomers, smokers, hunters = (np.array([e["at"] for e in game.events("spawn", kind=kind)]) for kind in SPECIALS)
    assert 145 < boomers[:, 0].min() < boomers[:, 0].max() < 170
    assert 130 <= smokers[:, 0].min() < smokers[:, 0].max() <= 138
    assert np.ptp(hunters[:, 0]) > 45
    for at in (*boomers, *smokers, *hunters):
        assert math.dist(at, (154, 2)) > 6.349 and not walls.in_sight(at, game.team)


def test_rule_8_with_no_place_ahead_the_boomer_waits():
    arena = hall(first_special=(0, 0), tables={"zones": [rect(100, 0, 200, 10, kind="no_spawn")]})
    game = Game(arena, x=104).wait(5)
    assert (game.count("boomer"), game.count("smoker", "hunter")) == (0, 2)
    assert len(game.events("no_place", kind="boomer")) == 1


def test_rule_9_the_deck_is_shuffled_and_no_boss_follows_itself():
    decks = {tuple(Game(LONG, seed).events("deck")[0]["cards"]) for seed in range(100)}
    assert len(decks) >= 6
    assert {card for deck in decks for card in deck} == {*BOSSES, "nothing"}
    for deck in decks:
        assert len(deck) == 4 and deck[-1] != "nothing"
        assert all(a != b for a, b in pairwise(card for card in deck if card != "nothing"))


def test_rule_9_slots_go_back_from_the_safe_room_and_have_no_wanderers_near():
    areas = LONG.mesh.areas
    for seed in range(20):
        game = Game(LONG, seed)
        slots = np.array(game.events("deck")[0]["slots"])
        assert 598 - 40 < slots[-1, 0] < 598 - 10
        assert np.diff(slots[:, 0]) == pytest.approx([127] * 3, rel=0.205)
        gaps = np.hypot(areas["x"] - slots[:, :1], areas["y"] - slots[:, 1:]).min(axis=0)
        assert not game.director.wanderers.counts[gaps < 12.69].any()


@pytest.mark.parametrize("seed", range(4))
def test_rule_9_bosses_appear_as_dealt_near_their_slots(seed):
    game = walked(Game(LONG, seed), 598)
    [deck], spawns = game.events("deck"), game.events("spawn")
    dealt = [(card, at) for card, at in zip(deck["cards"], deck["slots"], strict=True) if card != "nothing"]
    met = [spawn for spawn in spawns if spawn["kind"] in BOSSES]
    assert [spawn["kind"] for spawn in met] == [card for card, _ in dealt]
    assert all(math.dist(spawn["at"], at) < 15 for spawn, (_, at) in zip(met, dealt, strict=True))
    assert min(math.dist(e["at"], at) for e in game.events("spawn", kind="wanderer") for at in deck["slots"]) > 12.69


def test_rule_10_the_director_chooses_which_spots_get_what_they_allow():
    spots = [{"at": (24, 8), "items": ["pills"]}, {"at": (104, 8), "items": ["ammo", "weapon"]}, {"at": (204, 8)}]
    arena, seen = hall(tables={"loot_spots": spots}), []
    for seed in range(40):
        game = Game(arena, seed)
        orders = [order for x in (4, 4, 94, 194, 4) for order in game.go(x).tick()]
        assert orders == [PlaceLoot(event["spot"], event["item"]) for event in game.events("loot")]
        assert len({order.spot for order in orders}) == len(orders)
        seen += orders
    assert set(seen) == {
        (0, "pills"),
        (1, "ammo"),
        (1, "weapon"),
        *((2, i) for i in ("kit", "pills", "weapon", "ammo")),
    }
    assert 0.5 < len(seen) / 120 < 0.9


@pytest.mark.parametrize(
    ("at", "placed"),
    [((154, 8), True), ((154, 6), True), ((160, 2), False), ((154, 4), False), ((24, 8), False)],
    ids=["hidden", "on a wall's far face", "in sight", "on a wall's near face", "out of range"],
)
def test_rule_10_loot_appears_only_unseen(at, placed):
    orders = Game(hall(loot_share=1, tables={"loot_spots": [{"at": at, "items": ["pills"]}]})).tick()
    assert orders == [PlaceLoot(0, "pills")] * placed

"""Studies of levels with verbs, and of variants that have none."""

import csv
import io

from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.compare import compare
from stealthlab.planner.studies.guards import Effect, rank_guards
from stealthlab.planner.studies.sweep.run import plan_sweep, sweep
from stealthlab.sandbox.export.studies.sweep import sweep_csv
from stealthlab.sandbox.wording.studies.comparison import tables
from stealthlab.sandbox.wording.studies.guards import idle_lines, removal_line
from stealthlab.sandbox.wording.studies.rows import verb_rows
from tests import scenes, stealth_levels
from tests.scenes import room

GHOSTS = Settings(searches=30, samples=1500, style="ghost", attempts=0)


def level(scene):
    return scenes.level_file(scene).level


def test_a_guard_who_is_only_ever_taken_down_is_not_idle():
    """The takedown is so brief that no other figure need move."""
    scene = stealth_levels.turned_back()
    scene["player"]["takedown"] = 0
    scene["enemies"].append({"name": "bystander", "at": (11.5, 7.5), "facing": 90, "takedown": False})
    guard, bystander = rank_guards(level(scene), GHOSTS, with_proof=False).removals
    assert (guard.name, guard.effect, bystander.is_idle) == ("guard", Effect.CHANGE, True)
    assert "takedowns 1 → 0" in removal_line(guard, 9) and "clean 0% → 100%" in removal_line(guard, 9)


def test_nor_is_one_who_is_only_lured_though_the_level_has_no_verbs_without_it():
    (guard,) = rank_guards(level(stealth_levels.bait()), GHOSTS, with_proof=False).removals
    assert guard.effect == Effect.CHANGE and {"clean", "glimpses"} <= {*guard.difference.changes}


def test_nor_is_one_who_only_makes_players_sneak():
    (guard,) = rank_guards(level(stealth_levels.sharp_ears()), GHOSTS, with_proof=False).removals
    sneaked = guard.difference.changes["sneaked"]
    assert sneaked.before > 4 and sneaked.after < 1


def test_a_ranking_warns_where_no_attempt_gets_far_enough_to_tell():
    scene = stealth_levels.searchlight(0)
    scene["enemies"].append({"at": (11, 0.5), "facing": 270})
    ranking = rank_guards(level(scene), Settings(attempts=4), with_proof=False)
    assert idle_lines(ranking)[-1].startswith("No attempt finishes")


def test_levels_with_and_without_verbs_are_compared_by_the_same_figures():
    plain, wary = (level(scene) for scene in (room((12, 4), (1, 3.3), (11, 3.3)), stealth_levels.searchlight()))
    found = compare([plain, plain, wary], GHOSTS, with_proof=False, with_routes=False)
    rows = {row[0]: row[1:] for row in tables(found, "ABC")[0].rows}
    assert [cell.split()[0] for cell in rows["Clean"]] == ["100%", "100%", "0%", "–", "−100"]
    assert "Glimpses" in rows and "Takedowns" not in rows
    assert "clean" not in found.sides[1].difference.figures


def test_a_sweep_gives_the_verbs_of_every_point_once_any_has_them(tmp_path):
    few, plain = Settings(searches=4, samples=1500, attempts=4), level(stealth_levels.searchlight(0))
    first = sweep(plan_sweep(plain, {"enemies.guard.notice": [0]}), few, folder=tmp_path, with_proof=False)
    assert verb_rows(first) == [] and b"attempts_clean" not in sweep_csv(first)
    both = sweep(plan_sweep(plain, {"enemies.guard.notice": [0, 30]}), few, folder=tmp_path, with_proof=False)
    assert both.resumed == 1 and [row[:3] for row in verb_rows(both)[:2]] == [
        ["enemies.guard.notice", "Clean", "Glimpses"],
        ["0", "0%", "0"],
    ]
    slow = [*csv.DictReader(io.StringIO(sweep_csv(both).decode()))][1]
    assert float(slow["ways_glimpses"]) >= 1 and float(slow["attempts_glimpses"]) >= 1 and slow["ways_clean"] == "0.0"


def test_a_sweep_can_change_a_preset_and_a_noise():
    scene = stealth_levels.radio() | {"enemies": [{"at": (10, 1), "type": "lookout", "fov": 20}]}
    plan = plan_sweep(level(scene), {"enemies.e1.type": ["listener"], "items.radio.noise.radius": [2]})
    ((_, variant),) = plan.points
    (enemy,), (radio,) = variant.enemies, variant.items
    assert (enemy.range, enemy.notice, enemy.hearing, enemy.fov, radio.noise.radius) == (4, (0, 0), 2.5, 20, 2)


def test_where_nobody_gets_through_no_route_has_a_share_of_the_attempts():
    settings = Settings(searches=4, samples=500, style="ghost", attempts=4)
    _, shut = compare([*map(level, stealth_levels.TWINS["searchlight"][:2])], settings, with_proof=False).sides
    assert [(route.fate, route.figures["attempts"].after) for route in shut.routes] == [("lost", None)]

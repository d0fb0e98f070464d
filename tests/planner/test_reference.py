"""The paper's experiment, and an outside referee. These need the reference material, and are skipped without it."""

import functools
import subprocess
import sys

import pytest

from stealthlab.assets import bundled_levels
from stealthlab.engine.importers.maps import load_level_or_map
from stealthlab.engine.level.file import load_level
from stealthlab.planner.results.files import save_results
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from tests import scenes

BOSSES = ["boss-no-pack", "boss-far-pack", "boss-near-pack", "boss-four-packs"]
SMALL = [*BOSSES, "simple-weak-enemy", "simple-strong-enemy", "simple-frail-player", "cargo-dock", "cameras", "alcove"]
BUNDLED = list(bundled_levels().values())
# The Director's maps have no enemy to die to, and wind too far for the paper's search to reach the goal.
NOTHING_TO_JUDGE = {("clinic", "paper"), ("downtown", "paper")}


@pytest.fixture(scope="module")
def summary(reference):
    @functools.cache
    def summary(name, style):
        return summarize(
            analyze(load_level(reference / f"levels/{name}.toml").level, Settings(style=style, attempts=0))
        )

    return summary


def assert_the_referee_passes(reference, path, style, folder):
    level_file = load_level_or_map(path)
    save_results(folder, level_file, analyze(level_file.level, Settings(searches=60, style=style, attempts=0)))
    files = [file for file in (folder / "playthroughs.jsonl", folder / "deaths.jsonl") if file.stat().st_size]
    assert files
    command = [
        sys.executable,
        reference / "referee.py",
        path if path.suffix == ".toml" else folder / "level.toml",
        "--most",
        "20",
    ]
    referees = [subprocess.Popen([*command, file], stdout=subprocess.PIPE, stderr=subprocess.STDOUT) for file in files]
    reports = [referee.communicate()[0].decode() for referee in referees]
    assert not any(referee.returncode for referee in referees), reports


@pytest.mark.parametrize("style", scenes.UNCUT)
@pytest.mark.parametrize("name", SMALL)
def test_the_referee_passes_the_reference_levels(reference, tmp_path, name, style):
    assert_the_referee_passes(reference, reference / f"levels/{name}.toml", style, tmp_path)


@pytest.mark.parametrize(
    ("path", "style"),
    [
        pytest.param(path, style, id=f"{path.stem}-{style}")
        for path in BUNDLED
        for style in scenes.UNCUT
        if (path.stem, style) not in NOTHING_TO_JUDGE
    ],
)
def test_the_referee_passes_the_bundled_levels(reference, tmp_path, path, style):
    assert_the_referee_passes(reference, path, style, tmp_path)


@pytest.mark.parametrize(
    ("name", "style"),
    [(name, "ghost") for name in ("cargo-dock", "cameras", "alcove")]
    + [(name, style) for name in ("cameras", "boss-four-packs") for style in ("rusher", "cautious", "hunter")],
)
def test_the_referee_passes_the_tidied_styles(reference, tmp_path, name, style):
    assert_the_referee_passes(reference, reference / f"levels/{name}.toml", style, tmp_path)


@pytest.mark.parametrize("name", ["cargo-dock", "cameras", "alcove"])
def test_99_ghosts_in_100_get_through_unseen(summary, name):
    found = summary(name, "ghost")
    assert found["success_ratio"]["share"] >= 0.99 and found["never_seen"]["share"] == 1


def test_with_no_pack_every_path_has_one_kill(summary):
    assert list(summary("boss-no-pack", "paper")["kills"]) == ["1"]


def test_with_the_near_pack_two_kills_is_the_most_common(summary):
    kills = summary("boss-near-pack", "paper")["kills"]
    assert max(kills, key=kills.get) == "2"


def test_with_four_packs_two_paths_in_five_have_three_or_four_kills(summary):
    found = summary("boss-four-packs", "paper")
    assert found["kills"]["3"] + found["kills"]["4"] >= 0.4 * found["successes"]


def test_successes_rise_from_no_pack_to_far_to_near(summary):
    none, far, near = (summary(name, "paper")["successes"] for name in BOSSES[:3])
    assert none < far < near


def test_dead_states_are_most_with_no_pack_and_fewest_with_four(summary):
    none, far, near, four = (summary(name, "paper")["deaths"] for name in BOSSES)
    assert none > max(far, near) and min(far, near) > four


def test_the_frail_player_never_fights(summary):
    assert summary("simple-frail-player", "paper")["never_seen"]["share"] == 1


def test_the_weak_enemy_is_both_fought_and_avoided(summary):
    assert list(summary("simple-weak-enemy", "paper")["kills"]) == ["0", "1"]


@pytest.mark.parametrize("name", SMALL)
def test_with_default_settings_99_searches_in_100_succeed(summary, name):
    assert summary(name, Settings().style)["success_ratio"]["share"] >= 0.99


def test_the_near_pack_is_played_briskly_whatever_the_horizon(reference, summary):
    level = load_level(reference / "levels/boss-near-pack.toml").level
    longer = level.model_copy(update={"grid": level.grid.model_copy(update={"horizon": 2 * level.grid.horizon})})
    median = summary("boss-near-pack", Settings().style)["completion_time"]["median"]
    assert median < 45
    assert summarize(analyze(longer, Settings(attempts=0)))["completion_time"]["median"] == pytest.approx(
        median, rel=0.1
    )

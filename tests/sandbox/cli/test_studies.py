import csv
import json
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from stealthlab.planner.players.attempts import Players
from stealthlab.planner.results.heat import Heat
from stealthlab.planner.run import CURVE_SKILLS
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies import trials
from stealthlab.planner.studies.compare import compare
from stealthlab.planner.styles import STYLES
from stealthlab.sandbox.cli.commands.analyze import all_styles
from stealthlab.sandbox.draw.overlays.difference import DifferenceAnswer
from stealthlab.sandbox.draw.scene import Painter, Scene
from stealthlab.sandbox.export.picture import Renderer
from stealthlab.sandbox.export.studies.comparison import layers_on_one_scale
from tests import scenes
from tests.variants import fork, level, north, prisoner, south

FEW = "--searches", 150, "--samples", 2000, "--attempts", 60


def saved(name, scene):
    Path(name).write_text(scenes.toml_of(scene), "utf-8")
    return name


def test_guards_names_who_matters_and_who_does_not(command):
    status, printed, _ = command("guards", saved("a.toml", fork(north(name="[b]x"), south(), prisoner())), *FEW)
    assert status == 0 and "It is possible without any one of" in printed and "[b]x" in printed
    assert "plays out the same without it: prisoner." in printed
    assert "no enemies or packs" in command("guards", saved("b.toml", fork()), *FEW)[1]


def test_a_level_is_compared_with_itself_under_another_seed(command):
    status, printed, _ = command("compare", saved("a.toml", scenes.outpost()), "--other-seed", 1, *FEW)
    assert status == 0 and "no difference from A beyond noise" in printed and "within noise" in printed
    assert "--other-seed" in command("compare", "a.toml")[2]


def test_every_study_works_without_attempts(command):
    none = *FEW[:4], "--attempts", 0
    a, b = saved("a.toml", fork(expect={"unseen": (0, 1)})), saved("b.toml", fork(north()))
    status, printed, _ = command("compare", a, b, *none, "--out", "out")
    assert status == 0 and "nothing says whether it is harder" in printed and "How hard it is" not in printed
    assert "one style" in command("guards", b, *none)[1]
    assert "no attempts were played" in command("check", a, *none)[1]
    status, printed, _ = command("sweep", b, "--set", "player.speed=3,4", "--skip-proof", *none)
    assert status == 0 and "Ways that exist" in printed and "How hard it is" not in printed


def test_saved_results_keep_their_seeds_and_say_so(command):
    for seed in (3, 4):
        command("analyze", saved("a.toml", scenes.room()), *FEW, "--seed", seed, "--out", f"seed-{seed}")
    status, printed, said = command("compare", "seed-3", "seed-4", "a.toml", "--json")
    _, other, fresh = json.loads(printed)["levels"]
    assert status == 0 and "B has seed 4 (A has 3)" in said and not other["searched"]
    assert (
        other["difference"]["within_noise"]
        and not other["difference"]["identical"]
        and fresh["difference"]["identical"]
    )
    longer = saved("longer.toml", scenes.room(grid={"horizon": 200}))
    assert "A has horizon 120 s, so it was searched again" in command("compare", "seed-3", longer)[1]
    assert "holds the results of `analyze`" in command("compare", "a.toml", "a.toml", "--out", "seed-3")[2]


def test_the_report_leads_with_the_finding_and_keeps_names_as_text(command):
    hostile = saved("<script>.toml", fork(north(name="<script>"), south(), name="<script>"))
    status, printed, _ = command("compare", saved("a.toml", fork()), hostile, *FEW, "--out", "out", "--json")
    assert status == 0 and printed == Path("out/comparison.json").read_text()
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(Path("out/report.html").read_text("utf-8"))
    assert (
        "script" not in tags and "B: <script>" in texts and tags.index("li") < tags.index("table") < tags.index("img")
    )
    assert texts.index("B is harder than A.") < texts.index("How hard it is") < texts.index("Ways that exist")
    assert any("Stealth goes from possible to impossible" in text for text in texts)
    assert {"movement-a.png", "combat-b.png", "difference-movement-b.png", "difference-spotted-b.png"} < {
        path.name for path in Path("out").iterdir()
    }


def test_maps_share_a_scale_and_the_difference_is_drawn_where_it_lies():
    comparison = compare(
        [level(fork()), level(fork(north(alarm=True)))],
        [Settings(200, attempts=0), Settings(600, attempts=0)],
        with_proof=False,
    )
    few, many = layers_on_one_scale(comparison, Heat.MOVEMENT)
    assert few.top == many.top and few.counts[16, 4] == many.counts[16, 4] == 200  # at the start
    renderer = Renderer(Painter(level(fork())), 700, None, legends=1)
    answer = DifferenceAnswer(comparison.sides[1].difference.maps[Heat.MOVEMENT])
    plain, drawn = (np.asarray(renderer.image(Scene(answer=shown), ""), int) for shown in (None, answer))

    def warmth(x, y):
        column, row = map(int, renderer.camera.project(x, y))
        return (drawn - plain)[row, column] @ (1, 0, -1)

    assert warmth(7.2, 2.3) < 0 < warmth(7.2, 5.7) and warmth(12.5, 9.5) == 0


def test_a_sweep_writes_a_chart_and_a_csv_in_which_names_stay_text(command):
    scene = fork(north(name="=1+1"), south(name="@b"), name="=1+1")
    sets = "--set", "enemies.=1+1.range=0.5,2,3", "--set", "player.health=50,inf"
    status, printed, _ = command("sweep", saved("a.toml", scene), *sets, *FEW, "--json")
    rows = list(csv.DictReader(Path("a-sweep/sweep.csv").read_text().splitlines()))
    assert status == 0 and [row["stealth"] for row in rows] == ["possible"] * 2 + ["impossible"] * 4
    assert (rows[-1]["level"], rows[-1]["blockers"], rows[-1]["player.health"]) == ("'=1+1", "'=1+1, @b", "inf")
    assert [float(row["kills"]) for row in rows] == [
        point["figures"]["kills"]["value"] for point in json.loads(printed)["points"]
    ]
    assert (rows[-1]["difficulty"], float(rows[-1]["unseen"])) == ("harder", 0)
    assert Image.open("a-sweep/sweep.png").width == 1280
    _, printed, said = command("sweep", "a.toml", *sets, *FEW)
    assert "6 of 6 points came from an earlier run" in said and printed.count("impossible") == 4


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (
            "sweep a.toml --set enemies.nort.helth=1",
            "--set enemies.nort.helth: the level has no such key; did you mean 'enemies.north.health'?",
        ),
        ("sweep a.toml --set player.speed", "PATH=VALUES"),
        ("sweep a.toml --set player.speed=3;4", "commas"),
        ("sweep a.toml --set player.speed=3 --set player.speed=4", "given twice"),
        ("sweep a.toml --set player.speed=3 --out a.toml", "is a file"),
        ("sweep a.toml", "--set"),
        ("compare a.toml a.toml --other-seed -1", "--other-seed must be"),
        ("compare a.toml b.toml", "b.toml"),
        ("check a.toml b.toml c.toml", "c.toml"),
        ("guards a.toml --searches 0", "--searches"),
    ],
)
def test_bad_input_is_refused_before_any_work(command, monkeypatch, arguments, words):
    monkeypatch.delattr(trials, "as_finished")
    saved("a.toml", fork(north()))
    status, printed, said = command(*arguments.split())
    assert (status, printed) == (2, "") and words in said and [path.name for path in Path().iterdir()] == ["a.toml"]


def test_check_exits_with_1_only_when_an_expectation_fails(command):
    expect = {"stealth": "possible", "least_slack": 1, "mean_kills": (0, float("inf"))}
    good, bad = saved("good.toml", fork(expect=expect)), saved("bad.toml", fork(north(), south(), expect=expect))
    status, printed, _ = command("check", good, saved("plain.toml", fork()), *FEW)
    assert status == 0 and "3 expectations held" in printed and "no [expect] table" in printed
    status, printed, _ = command("check", good, bad, *FEW)
    assert status == 1 and printed.count("FAILED") == 2 and "watched by north, south" in printed
    status, printed, _ = command("check", good, bad, *FEW, "--json")
    assert status == 1 and [one["passed"] for one in json.loads(printed)["levels"]] == [True, False]


def test_all_styles_have_a_row_each_and_the_results_that_they_give_alone(command, capsys, monkeypatch):
    played, play = [], Players.play
    monkeypatch.setattr(Players, "play", lambda *given, **keys: played.append(given) or play(*given, **keys))
    all_styles(saved("a.toml", fork(north(), south())), Settings(10, 300), None, Path("out"), as_json=False)
    assert len(played) == 1 + len(CURVE_SKILLS)
    printed, styles = capsys.readouterr().out, json.loads(Path("out/styles.json").read_text())["styles"]
    assert (
        [line.split()[0] for line in printed.partition("Ways that exist")[2].splitlines() if "%" in line]
        == list(STYLES)
        == list(styles)
    )
    failed = "No search reached the goal as assassin or ghost or phantom."
    assert failed in " ".join(printed.split()) and failed in Path("out/report.html").read_text("utf-8")
    alone = command("analyze", "a.toml", "--style", "hunter", "--searches", 10, "--samples", 300, "--json")[1]
    assert json.loads(alone) | {"seconds": 0} == json.loads(Path("out/hunter/summary.json").read_text()) | {
        "seconds": 0
    }

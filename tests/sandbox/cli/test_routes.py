"""`stealthlab routes`, and the reports that `--out` writes."""

import json
import shlex
from pathlib import Path

from tests import scenes
from tests.pages import Page

ODD_NAMES = {"name": "<script>", "enemies": [scenes.sentry((10, 1), range=1.5, attack=100, name="=1+1<b>")]}
TWO_CORRIDORS = scenes.room((20, 6), (1, 3), (19, 3), walls=[scenes.rect(4, 2, 12, 2)]) | ODD_NAMES


def saved(scene):
    Path("a level.toml").write_text(scenes.toml_of(scene), "utf-8")
    return "a level.toml"


def test_routes_of_a_level_and_of_its_results_agree_and_can_be_replayed(command):
    level = saved(TWO_CORRIDORS | {"enemies": [scenes.sentry((10, 1), range=1.5, health=5, name="[red]")]})
    status, printed, _ = command("routes", level, "--searches", 90, "--seed", 4, "--json", "--out", "out")
    routes = json.loads(printed)
    assert status == 0 and routes == json.loads(Path("out/routes.json").read_text())
    assert routes == json.loads(command("routes", "out", "--json")[1])
    lines = [json.loads(line) for line in Path("out/playthroughs.jsonl").read_text().splitlines()]
    assert max(line["risk"] for line in lines) == max(route["risk"]["max"] for route in routes["routes"]) > 0
    assert max(line["risk"] for line in lines) == json.loads(Path("out/summary.json").read_text())["risk"]["max"]

    table = command("routes", level, "--searches", 90, "--seed", 4)[1]
    assert "fall into 2 routes" in table and "bypasses every enemy" in table and "[red]" in table
    replay = shlex.split(table.partition("To replay route A: stealthlab")[2])
    assert replay[:8] == [
        "render",
        level,
        "--searches",
        "90",
        "--seed",
        "4",
        "--search",
        str(routes["routes"][0]["typical"]),
    ]
    assert command(*replay[:-1], "route.png")[0] == 0


def test_the_report_leads_with_the_verdict_and_keeps_names_as_text(command):
    printed = command("analyze", saved(TWO_CORRIDORS), "--searches", 40, "--attempts", 0, "--out", "out")[1]
    assert printed.index("Stealth is possible") < printed.index("The slack is") < printed.index("Never seen")
    page = Page(Path("out/report.html").read_bytes())
    assert page.is_inert and "b" not in page.tags and {"<script>", "=1+1<b>"} <= set(page.texts)
    order = ["Stealth is possible", "The slack is", "bypasses every enemy", "Typical search", "Movement.", "Killed in"]
    assert sorted(order, key=page.text.index) == order
    assert len(page.pictures) == 6  # of the eight, less two maps with nothing on them


def test_a_level_with_no_success_has_a_report_and_no_routes(command):
    level = saved(scenes.room(enemies=[scenes.sentry((9, 3), alarm=True, name="eye")]))
    status, printed, _ = command("routes", level, "--searches", 3, "--samples", 300, "--out", "out")
    assert status == 0 and "There are no routes. The search ran out" in printed
    text = Page(Path("out/report.html").read_bytes()).text
    assert "Stealth is impossible" in text and "eye closes the way" in text and "No search reached the goal" in text
    assert "Typical search" not in text


def test_somebody_elses_report_is_not_replaced(command):
    Path("out").mkdir()
    Path("out/report.html").write_text("mine")
    for words in (["routes"], ["analyze"], ["direct", "--runs", 1]):
        status, _, errors = command(*words, "museum", "--out", "out")
        assert status == 2 and "report.html: stealthlab did not write this" in errors
    assert [path.read_text() for path in Path("out").iterdir()] == ["mine"]


def test_runs_of_the_director_have_a_report_but_no_routes(command):
    level = saved(scenes.corridor(60) | {"name": "<script>"})
    summary = json.loads(command("direct", level, "--runs", 2, "--workers", 1, "--out", "out", "--json")[1])
    page = Page(Path("out/report.html").read_bytes())
    assert page.is_inert and "<script>" in page.texts and len(page.pictures) >= 3
    assert f"wiped out in {summary['outcomes']['wipe']} of 2 runs" in page.text
    status, _, errors = command("routes", "out")
    assert status == 2 and "holds runs of the Director" in errors

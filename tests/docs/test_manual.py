"""The manual agrees with the program, and its examples run."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import LocalCluster

from stealthlab.assets import bundled_levels
from stealthlab.engine.level.file import load_level, parse_level
from stealthlab.planner.director_runs.batch import direct
from stealthlab.planner.director_runs.summary import summarize_runs
from stealthlab.planner.proof.prove import prove
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import RunSettings, Settings
from stealthlab.sandbox.cli import app
from tests import scenes
from tests.docs.tables import BLOCK, DOCS, TABLES, flags_of, refreshed

ROOT = DOCS.parent
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def read(name):
    return (DOCS / name).read_text("utf-8")


def examples(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_tables_are_current_and_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    assert refreshed(text) == text, "run python -m tests.docs.tables"
    assert [link for link in re.findall(r"\]\((?!http|#)([^)#]+)", text) if not (page.parent / link).exists()] == []


def test_every_table_of_the_level_file_is_described():
    described = BLOCK.finditer(read("level-format.md") + read("director-parameters.md"))
    assert {match[2] for match in described} == TABLES.keys()


def test_every_option_and_every_key_of_the_summary_is_described():
    basic = [flag for name in ("", "analyze", "direct", "render", "import") for flag in flags_of(name)]
    assert len(basic) > 40 and [flag for flag in basic if flag not in read("command-line.md")] == []
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name in (name for name in app.app if not name.startswith("-") and name != "analyse"):
        flags = flags_of(name)
        assert f"stealthlab {name}" in read("command-line.md") and [flag for flag in flags if flag not in manual] == []
    assert [
        key
        for key in summarize_proof(prove(scenes.level_file(scenes.room()).level))
        if f"`{key}`" not in read("proofs.md")
    ] == []
    assert [key for key in summarize(scenes.run(scenes.room())) if f"`{key}`" not in read("results.md")] == []


def test_every_key_of_the_attempts_is_described():
    played = summarize(analyze(scenes.level_file(scenes.outpost()).level, Settings(searches=1, attempts=5)))["attempts"]
    assert [key for key in (*played, *played["enemies"][0]) if f"`{key}`" not in read("results.md")] == []
    assert [key for key in played["mistakes"] if f"`{key}`" not in read("players.md")] == []


def test_every_command_shown_parses():
    shown = [line for page in PAGES for block in examples(page.read_text("utf-8"), "sh") for line in block.splitlines()]
    commands = [
        shlex.split(line.partition(" > ")[0], comments=True)[1:] for line in shown if line.startswith("stealthlab")
    ]
    assert len(commands) > 8
    for arguments in commands:
        assert callable(app.app.parse_args(arguments, exit_on_error=False)[0])


def test_ci_runs_the_readmes_test_command():
    (command,) = (line for line in (ROOT / "README.md").read_text("utf-8").splitlines() if line.endswith("/pytest"))
    assert command in (ROOT / ".ci/run").read_text().splitlines()


def test_the_example_level_is_sound_and_solved():
    level_file = parse_level(examples(read("level-format.md"), "toml")[0])
    assert level_file.warnings == ()
    assert len(analyze(level_file.level, Settings(searches=20, attempts=0)).batch.playthroughs) == 20


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(read("python.md"), "python"):
        exec(example, names)
    assert names["summary"]["successes"] == 300
    assert Path("museum-results/playthroughs.jsonl").exists()


def test_the_examples_import_nothing_but_the_public_names():
    code = "".join(example for page in PAGES for example in examples(page.read_text("utf-8"), "python"))
    assert set(re.findall(r"^(?:from|import) (\S+)", code, re.MULTILINE)) == {"stealthlab"}


def test_the_examples_of_routes_and_the_generator_run():
    names = {}
    for example in examples(read("routes.md") + read("generate.md"), "python"):
        exec(example, names)
    assert len(names["found"].routes) > 1 and len(names["made"].level.enemies) == 12


def test_the_example_of_a_cluster_runs():
    (example,), names = examples(read("cluster.md"), "python"), {}
    local = {"host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        exec(example.replace("tcp://127.0.0.1:8786", cluster.scheduler_address), names)
    assert names["ranking"].removals and len(names["runs"].records) == 4


def test_every_key_of_the_directors_summary_and_every_event_is_described():
    runs = direct(load_level(bundled_levels()["clinic"]).level, RunSettings(runs=2), workers=1)
    events = [event for record in runs.records for event in record.events]
    names = {*summarize_runs(runs), *(event["event"] for event in events), *(key for event in events for key in event)}
    assert [name for name in names if f"`{name}`" not in read("director-results.md")] == []


def test_a_game_can_use_the_director_without_our_actors():
    (example,) = examples(read("director.md"), "python")
    script = f"{example}\nimport sys\nassert 'pymunk' not in sys.modules\nprint(len(infected), director.pacing.phase)"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "mob of" in printed and int(printed.split()[-2]) > 0


def test_the_pictures_stay_under_3_mb():
    assert 0 < sum(path.stat().st_size for path in (DOCS / "pictures").iterdir()) < 3_000_000


def test_the_readme_lists_every_page_once():
    listed = re.findall(r"\| \[[^]]+\]\(docs/(.+?)\) \|", (ROOT / "README.md").read_text("utf-8"))
    assert sorted(listed) == sorted(page.name for page in DOCS.glob("*.md"))

"""What `import stealthlab` gives."""

import ast
import json
import subprocess
import sys
from concurrent.futures import CancelledError
from pathlib import Path

import pytest

import stealthlab
from stealthlab.sandbox.cli.app import main
from tests import scenes
from tests.variants import fork, north

FEW = {"searches": 8, "samples": 2000, "seed": 3, "attempts": 10, "skill": 0.25}
FLAGS = [f"--{name}={value}" for name, value in FEW.items()]
RELEASED = Path(__file__).parents[2] / "planner/results/format-1/0.2.0"


@pytest.fixture(autouse=True)
def _level(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("fork.toml").write_text(scenes.toml_of(fork(north())))


def test_the_stub_and_the_package_have_the_same_names():
    stub = ast.parse(Path(stealthlab.__file__).with_suffix(".pyi").read_text())
    homes = {name.asname: line.module for line in stub.body for name in line.names}
    assert homes == {name: getattr(stealthlab, name).__module__ for name in stealthlab.__all__}
    assert not hasattr(stealthlab, "Settings")


def test_importing_loads_no_library():
    script = "import stealthlab, sys; print({'numba', 'numpy', 'pygame', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_level_is_a_path_a_map_or_a_name():
    assert stealthlab.load_level(Path("fork.toml")).text == Path("fork.toml").read_text()
    assert stealthlab.load_level(stealthlab.bundled_levels()["cloister"]).text == stealthlab.load_level("cloister").text
    with pytest.raises(stealthlab.InputError, match="did you mean 'museum'"):
        stealthlab.load_level("musuem")


def untimed(summary):
    if not isinstance(summary, dict):
        return summary
    return {key: untimed(value) for key, value in summary.items() if key not in ("seconds", "proof")}


@pytest.mark.parametrize(
    ("command", "call"),
    [
        (["analyze", *FLAGS], lambda level: stealthlab.analyze(level, **FEW)),
        (["routes", *FLAGS], lambda level: stealthlab.routes(stealthlab.analyze(level, **FEW))),
        (["prove"], stealthlab.prove),
        (["direct", "--runs=1", "--seed=2"], lambda level: stealthlab.direct(level, seed=2)),
        (["analyze", "--style=all", *FLAGS], lambda level: stealthlab.analyze_styles(level, **FEW)),
        (
            ["sweep", "--set=player.speed=2,3", *FLAGS],
            lambda level: stealthlab.sweep(level, {"player.speed": [2, 3]}, folder="ours", **FEW),
        ),
    ],
    ids=["analyze", "routes", "prove", "direct", "styles", "sweep"],
)
def test_a_call_summarises_and_saves_as_its_command_does(command, call, capsys):
    assert main([command[0], "fork.toml", *command[1:], "--json", "--out", "theirs"]) == 0
    result = call("fork.toml")
    assert untimed(json.loads(json.dumps(result.summary()))) == untimed(json.loads(capsys.readouterr().out))
    result.save("ours")
    ours, theirs = ({path.relative_to(folder) for path in Path(folder).rglob("*")} for folder in ("ours", "theirs"))
    assert ours == theirs


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("guards.json", stealthlab.guards),
        ("check.json", stealthlab.check),
        ("comparison.json", lambda level, **few: stealthlab.compare(level, stealthlab.analyze(level, **few))),
    ],
)
def test_a_study_saves_its_summary_and_spares_other_files(name, call):
    (result := call("fork.toml", **FEW)).save("out")
    assert json.loads(Path("out", name).read_text()) == json.loads(json.dumps(result.summary()))
    Path("out", name).write_text("mine")
    with pytest.raises(stealthlab.InputError, match="did not write this"):
        result.save("out")
    assert Path("out", name).read_text() == "mine"


def test_a_generated_level_is_analysed_saved_and_opened_again():
    analysis = stealthlab.analyze(stealthlab.generate(size=(12, 10), enemies=1), **FEW)
    analysis.save("out")
    opened = stealthlab.load_results("out")
    assert (opened.heat("movement") == analysis.heat("movement")).all() and opened.heat("movement").any()
    assert (len(opened.attempts), opened.attempts.skill) == (10, 0.25)
    assert (opened.heat("attempts-movement") == analysis.heat("attempts-movement")).all()
    assert opened.heat("attempts-movement").max() == 10  # at the start
    with pytest.raises(stealthlab.InputError, match="results that are being read"):
        opened.save("out")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: stealthlab.analyze("fork.toml", searches=0), "searches must be"),
        (lambda: stealthlab.analyze("fork.toml", **FEW).heat("cold"), "must be one of movement"),
        (lambda: stealthlab.analyze("fork.toml", skill=2), "skill must be"),
        (lambda: stealthlab.analyze("fork.toml", searches=1, attempts=0).heat("ended"), "this analysis has none"),
        (lambda: stealthlab.check("fork.toml", "museum", style="shy"), "style must be"),
        (lambda: stealthlab.compare(), "takes from 2"),
        (lambda: stealthlab.compare("fork.toml", stealthlab.load_results(RELEASED / "attempt")), "by hand"),
        (lambda: stealthlab.compare("clinic", "downtown"), r"clinic\.toml:\d+"),
        (lambda: stealthlab.load_results(RELEASED / "runs"), "results of `direct`"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(stealthlab.InputError, match=message):
        call()


def test_a_study_tells_its_progress_and_can_be_stopped():
    stop = stealthlab.Stop()
    with pytest.raises(CancelledError):
        stealthlab.guards("fork.toml", progress=lambda done, total: stop.set(), stop=stop, **FEW)

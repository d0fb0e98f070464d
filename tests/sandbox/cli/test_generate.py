"""`generate`."""

import json
import shlex

import pytest

from stealthlab.engine.level.file import load_level


def test_the_default_level_can_be_played(command):
    status, printed, errors = command("generate")
    assert (status, errors) == (0, "") and "`stealthlab generated.toml`" in printed
    assert json.loads(command("analyze", "generated.toml", "--searches", 20, "--json")[1])["successes"] == 20


def test_the_first_line_says_how_to_make_the_file_again(command, tmp_path):
    command("generate", "first.toml", "--size", 25, "--enemies", 7, "--seed", 3)
    first = load_level(tmp_path / "first.toml")
    assert (first.level.size, len(first.level.enemies)) == ((25, 25), 7)
    command(*shlex.split(first.text.split("`")[1])[1:], "again.toml")
    assert (tmp_path / "again.toml").read_text() == first.text


def test_only_force_replaces_a_file(command, tmp_path):
    (mine := tmp_path / "mine.toml").write_text("someone's own")
    status, _, errors = command("generate", mine)
    assert (status, mine.read_text()) == (2, "someone's own") and "--force" in errors
    assert command("generate", mine, "--force")[0] == 0
    assert load_level(mine).level.enemies


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--size", "big"), "--size must be WIDTHxHEIGHT"),
        (("--size", "20x99999"), "--size must be whole metres from 8 to 10,000"),
        (("--enemies", "5000"), "--enemies must be"),
        (("notes.txt", "--force"), "must end in .toml"),
        (("no/such.toml",), "cannot be written"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(command, tmp_path, arguments, words):
    status, _, errors = command("generate", *arguments)
    assert status == 2 and words in errors
    assert not list(tmp_path.iterdir())

"""Tables in a narrow terminal."""

import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from stealthlab.sandbox.cli.layout import FittedTable
from stealthlab.sandbox.cli.tables import table
from tests import scenes
from tests.variants import fork, north, south

WORDS = st.text("abc庭", min_size=1, max_size=12)
PROSE = st.lists(WORDS, min_size=1, max_size=8).map(" ".join)
FIGURES = st.integers(0, 10**6).map(lambda number: f"{number} s ({number}–9)")


def lines_of(listing, width=80, encoding="utf-8"):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    Console(file=stream, width=width, legacy_windows=False).print(listing)
    return [line.rstrip() for line in stream.buffer.getvalue().decode(encoding).splitlines()]


def assert_whole(listing):
    lines = lines_of(listing)
    text = "\n".join(lines)
    assert max(map(cell_len, lines)) <= 80
    for row in listing.rows:
        for index, cell in enumerate(map(str, row)):
            assert cell in text if index in listing.numbers else set(cell.split()) <= set(text.split())


@given(st.data(), st.lists(st.booleans(), min_size=2, max_size=12))
def test_no_figure_or_word_is_broken_or_lost(data, are_numbers):
    numbers = [index for index, is_number in enumerate(are_numbers) if is_number]
    labels = data.draw(st.integers(1, len(are_numbers) - 1))
    listing = table([data.draw(WORDS) for _ in are_numbers], [], numbers=numbers, labels=labels)
    for _ in range(2):
        listing.rows.append([data.draw(FIGURES if is_number else PROSE) for is_number in are_numbers])
    assert_whole(listing)


def test_headings_wrap_before_prose_does():
    listing = table(["Route", "Never seen", "Usually fights"], [], numbers=[1])
    listing.rows.append(["A", "12%", "head of security, curator"])
    assert lines_of(listing, 40) == [
        "        Never",
        " Route   seen  Usually fights",
        "─" * 40,
        " A        12%  head of security, curator",
    ]


def test_rows_are_numbered_when_their_labels_are_too_wide_to_repeat():
    listing = table(["enemies.*.range", "player.speed", "goal.radius", "Time", "Risk"], [], numbers=(3, 4), labels=3)
    listing.rows.append(["4", "3", "1", "12.5 s", "0.25 s"])
    assert [line.split() for line in lines_of(listing, 32) if line.startswith("   1")] == [
        ["1", "4", "3", "1"],
        ["1", "12.5", "s", "0.25", "s"],
    ]


def test_columns_line_up_once_signs_are_spelt_out():
    listing = table(["What", "Slack"], [], numbers=[1])
    listing.rows.append(["1 → 2", "∞"])
    assert lines_of(listing, encoding="cp1252") == [" What     Slack", "-" * 16, " 1 -> 2     inf"]


@pytest.mark.parametrize(
    "line",
    [
        "levels",
        "import cloister",
        "analyze a.toml --searches 30",
        "analyze a.toml --searches 10 --style all",
        "routes a.toml --searches 30",
        "prove museum",
        "guards a.toml --searches 100",
        "check a.toml --searches 30",
        "compare a.toml a.toml a.toml a.toml --searches 30",
        "sweep a.toml --searches 10 --set player.speed=3,4 --set enemies.*.range=2 --set enemies.*.turn_speed=90"
        " --set enemies.*.health=50 --set enemies.*.fov=60 --set player.health=80 --set enemies.*.speed=1",
        "direct clinic --runs 2 --workers 1",
    ],
    ids=lambda line: line.split()[0],
)
def test_every_commands_tables_are_whole_at_80_columns(command, monkeypatch, line):
    guards = north(name="north_gallery_night_watchman_02"), south(name="the head of security's deputy")
    Path("a.toml").write_text(scenes.toml_of(fork(*guards, expect={"stealth": "possible", "mean_kills": (0, 2)})))
    printed, draw = [], FittedTable.__rich_console__
    with monkeypatch.context() as patch:
        patch.setattr(FittedTable, "__rich_console__", lambda *given: printed.append(given[0]) or draw(*given))
        command(*line.split())
    assert printed
    for listing in printed:
        assert_whole(listing)

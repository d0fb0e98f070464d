"""A game's telemetry is read as it is, however it was saved, or else refused with its line."""

import random

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.play.playthrough import Outcome
from stealthlab.planner.playtests.playtests import summarize_real
from stealthlab.planner.playtests.reading import kept_line, read_runs
from stealthlab.planner.results.heat import AttemptHeat
from tests import scenes

LEVEL = scenes.level_file(scenes.room(walls=[scenes.rect(4, 2, 1, 2)])).level
HEADER = "run,t,x,y,event\n"
ROWS = """\
Zoë,0,1,3,
Zoë,2.5,9,3,finished
bob,0,1,3,
bob,1,3,1,spotted
bob,1.5,3,1,died
bob,4,1,1,
cecilia,0,1,3,
cecilia,7,2,3,
"""
TEXT = HEADER + ROWS


@pytest.fixture
def read(tmp_path):
    def read(*contents, encoding="utf-8", suffix=".csv"):
        paths = [tmp_path / f"log{number}{suffix}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return read_runs(paths, LEVEL)

    return read


def plain(real):
    return [(run.name, run.playthrough.outcome, run.playthrough.points.tolist()) for run in real.runs]


def shares(real):
    figures = summarize_real(real, LEVEL)
    return [figures[key]["share"] for key in ("finished", "unseen", "died", "gave_up", "no_ending")]


def test_runs_are_taken_as_they_are_even_through_a_wall(read):
    real = read(TEXT)
    assert plain(real)[:2] == [
        ("Zoë", Outcome.GOAL, [(0, 1, 3, 100), (2.5, 9, 3, 100)]),
        ("bob", Outcome.DEATH, [(0, 1, 3, 100), (1, 3, 1, 100), (1.5, 3, 1, 100)]),
    ]
    assert real.playthroughs.unseen.tolist() == [True, False, True]
    assert real.maps(LEVEL).counts(AttemptHeat.SPOTTED)[4, 12] == 1


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + "".join(random.Random(1).sample(ROWS.splitlines(True), 8)), "utf-8"),
        (TEXT.replace(",", ";").replace(".", ",").replace("\n", "\r\n"), "cp1252"),
        (TEXT.replace(",", "\t"), "utf-16"),
        ("Build 12\n\nRun, T (s), X, Y, Event\n" + ROWS.replace("died", " Died") + ",,,,\n", "utf-8-sig"),
        (TEXT + TEXT, "utf-8"),
        (TEXT.replace("3,1,died", ",,died").replace("bob,4,1,1", "bob,4,3,1"), "utf-8"),
    ],
    ids=["shuffled", "european", "unicode-text", "titled", "joined", "event-without-place"],
)
def test_other_forms_read_the_same(read, text, encoding):
    assert plain(read(text, encoding=encoding)) == plain(read(TEXT))


def test_a_run_with_no_ending_is_neither_dropped_nor_said_to_give_up(read):
    assert shares(read(TEXT)) == pytest.approx([1 / 3, 1 / 3, 1 / 3, None, 1 / 3], abs=1e-5)


@pytest.mark.parametrize("text", ["run,t,x,y\n1,0,1,3\n1,2,9,3\n", HEADER + "1,0,1,3,\n1,2,9,3,spotted\n"])
def test_a_game_that_records_no_endings_gets_no_shares(read, text):
    assert shares(read(text)) == [None] * 5
    assert not read(text).maps(LEVEL).counts(AttemptHeat.ENDED).any()


def test_a_file_with_no_events_leaves_the_shares_of_another_alone(read):
    real = read(TEXT, "run,t,x,y\nbob,0,1,3\nbob,2,9,3\n")
    assert len(real.runs) == 4 and shares(real) == shares(read(TEXT))


def test_a_run_on_another_clock_is_timed_from_its_first_row(read):
    (run,) = read(HEADER + "1,1700000000,1,3,\n1,1700000002.5,9,3,finished\n").runs
    assert run.is_shifted and run.playthrough.duration == 2.5


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "log0.csv:1: has no column named run or t or x or y"),
        (bytes(range(256)), "has no column named"),
        ("run,time,x,y\n", "log0.csv:1: has no column named t;"),
        ("run,t,x,y,x\n", "log0.csv:1: has two columns named x"),
        (HEADER, "log0.csv:1: has no rows"),
        (TEXT + "d,soon,1,1,\n", "log0.csv:10: t must be a number, such as 12.5, not 'soon'"),
        (TEXT + "d,0,nan,1,\n", "log0.csv:10: x must be a number"),
        (TEXT + "d,0,1\n", "log0.csv:10: y must be a number"),
        (TEXT + "d,0,1,5,3,5,\n", "log0.csv:10: has 7 values"),
        (TEXT + "d,0,1,1,seen\n", "log0.csv:10: event must be spotted, body_found, used, took_down, threw, finished"),
        (TEXT + ",0,1,1,\n", "log0.csv:10: run is empty"),
        (TEXT + 'd,0,1,1,"died\n', "log0.csv:10: unexpected end of data"),
        (TEXT + "bob,9,9,3,finished\n", "log0.csv:10: run bob has ended already, on line 6"),
        (TEXT + "cecilia,90000,1,1,\n", "log0.csv:10: run cecilia lasts 90,000 s"),
        (HEADER + "1,0,100,300,\n", "log0.csv: most rows lie outside the level, which is 10 × 6 m"),
    ],
)
def test_bad_input_is_named_with_its_line(read, content, words):
    with pytest.raises(InputError) as raised:
        read(content)
    assert words in str(raised.value)


def test_attempts_with_help_or_at_another_version_are_left_out(read):
    run, other = read(TEXT).runs[0].playthrough, scenes.level_file(scenes.room()).level
    lines = kept_line(LEVEL, run, False), kept_line(LEVEL, run, True), kept_line(other, run, False)
    real = read(*lines, suffix=".jsonl")
    assert len(real.runs) == 1 and real.left_out == {"helped": 1, "other_level": 1}
    with pytest.raises(InputError, match=r"log0\.jsonl:2: is not an attempt"):
        read(lines[0] + lines[0][:30], suffix=".jsonl")

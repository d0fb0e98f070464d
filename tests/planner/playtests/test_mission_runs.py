"""Real runs of a mission."""

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.planner.playtests.playtests import summarize_real
from stealthlab.planner.playtests.reading import kept_line, read_runs
from stealthlab.planner.results.heat import AttemptHeat
from tests import missions, scenes

LEVEL = scenes.level_file(missions.heist()).level
TO_THE_DUCT = "run,t,x,y,event,what\n1,0,4,3\n1,4,15,3\n1,5,15,3,used,loot\n1,6,15,1\n1,7,13,1\n"


def read(folder, text, name="runs.csv"):
    (folder / name).write_text(text)
    return read_runs([folder / name], LEVEL)


@pytest.mark.parametrize("inside", ["", "1,8,13,1\n1,9,13,1\n"])
def test_a_jump_is_a_passage_and_a_use_is_not_waiting(tmp_path, inside):
    real = read(tmp_path, TO_THE_DUCT + inside + "1,10,2,1\n1,11,4,1,finished\n")
    assert real.playthroughs[0].actions[["start", "end"]].tolist() == [(4, 5), (7, 10)]
    figures = summarize_real(real, LEVEL)
    assert (figures["distance"]["mean"], figures["waiting"]["mean"]) == (17, 0)
    assert not real.maps(LEVEL).counts(AttemptHeat.MOVEMENT)[4, 20:48].any()


def test_walking_between_the_ends_is_no_passage(tmp_path):
    real = read(tmp_path, "run,t,x,y\n" + "".join(f"1,{t},{13 - t},1\n" for t in range(12)))
    assert not len(real.playthroughs.events)


def test_a_use_must_name_a_thing(tmp_path):
    with pytest.raises(InputError, match=r"runs\.csv:4: .*did you mean 'loot'"):
        read(tmp_path, TO_THE_DUCT.replace("loot", "lot"))


def test_a_kept_attempt_keeps_its_actions(tmp_path):
    run = scenes.run(missions.heist(), searches=1).batch.playthroughs[0]
    (kept,) = read(tmp_path, kept_line(LEVEL, run, False).decode(), "kept.jsonl").playthroughs
    assert kept.actions[["kind", "subject"]].tolist() == run.actions[["kind", "subject"]].tolist() != []

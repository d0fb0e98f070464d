"""Work that would not fit in memory is refused before any of it is done."""

import re
import tracemalloc

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.level import limits
from stealthlab.planner import run
from stealthlab.planner.batch_memory import batch_bytes, require_batch_memory
from stealthlab.planner.players.attempts import Players
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.compare import compare
from stealthlab.planner.studies.guards import rank_guards
from stealthlab.planner.studies.sweep import axes
from stealthlab.planner.studies.sweep.run import plan_sweep, sweep
from tests import scenes
from tests.variants import level

LONG = scenes.room((400, 4), (1, 2), (399, 2), grid={"horizon": 200})


@pytest.mark.parametrize(
    ("work", "asked"),
    [
        (lambda one: run.analyze(one, Settings(10**6)), "1,000,000 searches and 500 attempts"),
        (lambda one: run.analyze(one, Settings(attempts=10**5)), "1,500 searches and 100,000 attempts"),
        (lambda one: rank_guards(one, Settings(attempts=10**5), with_proof=False), "100,000 attempts"),
        (lambda one: compare([one] * 3, Settings(10**5)), "100,000 searches and 500 attempts on .*each of 3 levels"),
        (lambda one: sweep(plan_sweep(one, {"player.speed": [3]}), Settings(attempts=10**5)), "1,500 searches and 100"),
    ],
)
def test_too_many_searches_or_attempts_are_refused(work, asked, monkeypatch):
    monkeypatch.delattr(run, "run_batch")
    monkeypatch.delattr(Players, "_played")
    with pytest.raises(InputError, match=f"^{asked}.* GB; the limit is 4 GB, which holds"):
        work(level(LONG))


def test_the_estimate_covers_the_playthroughs_and_its_advice_fits():
    analysis = run.analyze(level(LONG), Settings(4, attempts=4), with_curve=False)
    occupancy, attempts = analysis.occupancy, analysis.attempts.playthroughs
    assert 2 * attempts.points.nbytes < batch_bytes(occupancy, 0, 4) < 5 * attempts.points.nbytes
    with pytest.raises(InputError) as raised:
        require_batch_memory(occupancy, Settings(10**6, attempts=0))
    fitting = int(re.search(r"holds ([\d,]+) searches$", str(raised.value))[1].replace(",", ""))
    assert batch_bytes(occupancy, fitting, 0) <= limits.MOST_MEMORY < batch_bytes(occupancy, fitting + 1, 0)


def test_a_sweep_whose_levels_would_not_fit_is_refused_before_any_is_made(monkeypatch):
    walled = level(scenes.room(walls=[scenes.rect(3 + at / 100, 0, 0.5, 0.5) for at in range(200)]))
    values = {"walls.0.rect": [[3, 0, 0.5, 0.5 + at / 10] for at in range(10)]}
    tracemalloc.start()
    plan = plan_sweep(walled, values)
    taken = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    monkeypatch.setattr(limits, "MOST_MEMORY", taken // 2)
    monkeypatch.delattr(axes, "examined")
    with pytest.raises(InputError, match=f"make {len(plan.points)} versions of the level"):
        plan_sweep(walled, values)

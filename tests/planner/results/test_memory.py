"""Statistics, heat maps and files are made a piece at a time."""

import tracemalloc
from dataclasses import replace

import numpy as np

from stealthlab.engine.play.playthrough import PARTS, PIECE, Playthroughs
from stealthlab.planner.results.files import save_results
from stealthlab.planner.results.heat import Heat, HeatMaps
from stealthlab.planner.results.summary import summarize
from tests import scenes


def test_many_copies_count_as_many_and_are_never_copied_again(tmp_path):
    few = scenes.run(scenes.outpost(), searches=40)
    copies = 4 * PIECE // 40
    runs, deaths = (Playthroughs.joined([part] * copies) for part in (few.batch.playthroughs, few.batch.deaths))
    many = replace(
        few, batch=replace(few.batch, playthroughs=runs, deaths=deaths, searches=few.batch.searches.repeat(copies))
    )
    save_results(tmp_path / "few", scenes.level_file(scenes.outpost()), few)
    due = {kind: copies * HeatMaps(few).counts(kind) for kind in (Heat.MOVEMENT, Heat.COMBAT, Heat.ENEMY_DEATHS)}

    tracemalloc.start()
    try:
        maps, summary = HeatMaps(many), summarize(many)
        assert all(np.array_equal(maps.counts(kind), counts) for kind, counts in due.items())
        save_results(tmp_path / "many", scenes.level_file(scenes.outpost()), many, summary=summary)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < sum(getattr(runs, part).nbytes for part in PARTS) / 2
    assert summary["health_lost"]["mean"] == summarize(few)["health_lost"]["mean"]
    for name in ("playthroughs.jsonl", "deaths.jsonl"):
        assert (tmp_path / "many" / name).read_bytes() == (tmp_path / "few" / name).read_bytes() * copies

"""Accumulator jobs as they come gives what joining them all at the end would."""

import dataclasses
import itertools

import pytest

from stealthlab.planner.search import accumulator
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.search.job import Workspace, run_job
from stealthlab.planner.search.problem import problem_of
from stealthlab.planner.search.sampling import seeds_of
from stealthlab.planner.styles import STYLES
from tests import scenes

CUTS = 0, 1, 2, 5, 40, 41, 300


def rows_of(value):
    if dataclasses.is_dataclass(value):
        return [rows_of(getattr(value, field.name)) for field in dataclasses.fields(value)]
    return value.tolist()


@pytest.mark.parametrize("expected", [CUTS[-1], 1_000_000])
def test_every_view_along_the_way_stays_that_of_one_job_of_so_many_searches(monkeypatch, expected):
    monkeypatch.setattr(accumulator, "MODEST", 100)
    monkeypatch.setattr(accumulator, "HUGE", 5000)
    monkeypatch.setattr(accumulator, "FIRST_MERGE", 3)
    problem, seeds = problem_of(scenes.occupancy(scenes.outpost()), STYLES["explorer"]), seeds_of(0, CUTS[-1])
    gathered, bench = accumulator.Accumulator(expected, len(problem.world.enemies)), Workspace(problem)
    views = [gathered.so_far()]
    for first, end in itertools.pairwise(CUTS):
        gathered.add(run_job(problem, first, seeds[first:end], 2000, Stop().flag, bench))
        views.append(gathered.so_far())
    for view, end in zip(views, CUTS, strict=True):
        assert rows_of(view) == rows_of(run_job(problem, 0, seeds[:end], 2000, Stop().flag))
    assert len(views[-1].dead_states) and views[-1].playthroughs.kills.any()

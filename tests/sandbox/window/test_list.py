"""The list of playthroughs, against brute force and against the heat maps."""

import numpy as np
import pytest
import shapely

from stealthlab.engine.play.playthrough import Outcome
from stealthlab.planner.results.heat import Heat
from stealthlab.sandbox.window.listing import Deed

COLUMNS = (
    lambda run: run.search,
    lambda run: run.duration,
    lambda run: run.fights["done"].sum(),
    lambda run: run.points["health"][-1],
)
ENDINGS = (
    lambda run: True,
    lambda run: run.outcome == Outcome.GOAL,
    lambda run: run.outcome == Outcome.GOAL and not len(run.fights),
    lambda run: run.outcome != Outcome.GOAL,
)


def every_run(driver):
    batch = driver.state.live.results.analysis.batch
    return [*batch.playthroughs, *batch.deaths]


def listed(driver):
    listing = driver.state.live.results.listing
    return [listing.runs[row] for row in listing.rows(driver.state.controls.query)]


def names(runs):
    return sorted((run.search, run.outcome) for run in runs)


def click_cell(driver, row, column):
    cell = driver.state.live.level.grid.cell
    driver.press("Esc")
    driver.click_at(driver.pixel_of((column + 0.5) * cell, (row + 0.5) * cell))


def test_each_column_sorts_both_ways(driver):
    for value in COLUMNS:
        for reverse in (False, True):
            assert list(map(value, listed(driver))) == sorted(map(value, every_run(driver)), reverse=reverse)
            driver.press("Z")
        driver.press("S")


def test_each_ending_filters(driver):
    for wanted in ENDINGS:
        assert names(listed(driver)) == names(filter(wanted, every_run(driver))) != []
        driver.press("X")


@pytest.mark.parametrize(("index", "name"), [(0, "time-range"), (1, "kills-range"), (2, "health-range")])
def test_each_slider_filters_from_either_end(driver, index, name):
    slider = driver.rect(name)
    for end in (slider.midleft, slider.move(-1, 0).midright):
        driver.drag(end, slider.center)
        low, high = driver.state.controls.query.ranges[index]
        kept = [run for run in every_run(driver) if low <= COLUMNS[index + 1](run) <= high]
        assert names(listed(driver)) == names(kept)
        assert 0 < len(kept) < len(every_run(driver))
        driver.press("Backspace")


def test_a_row_plays_its_playthrough_and_the_arrows_follow_the_order(driver):
    driver.press("S")
    driver.click("row-3")
    assert names([driver.state.mode.run]) == names(listed(driver)[3:4])
    driver.press("↓", "↓", "↑")
    assert names([driver.state.mode.run]) == names(listed(driver)[4:5])


def test_a_cell_lists_those_that_pass_it(driver):
    counts, cell = driver.state.live.results.maps.counts(Heat.MOVEMENT), driver.state.live.level.grid.cell
    cells = np.argwhere(counts > 1)
    for row, column in cells[:: len(cells) // 12]:
        click_cell(driver, row, column)
        box = shapely.box(column * cell, row * cell, (column + 1) * cell, (row + 1) * cell)
        paths = [(run, shapely.LineString(run.points[["x", "y"]].tolist())) for run in every_run(driver)]
        assert names(listed(driver)) == names(run for run, path in paths if path.intersection(box).length > 0)
        assert sum(run.outcome == Outcome.GOAL for run in listed(driver)) == counts[row, column]


def test_a_cell_lists_those_that_fight_in_it(driver):
    counts = driver.state.live.results.maps.counts(Heat.COMBAT)
    driver.press("X")  # the heat map counts those that reach the goal
    for row, column in np.argwhere(counts)[::3]:
        click_cell(driver, row, column)
        driver.click("deed", list(Deed).index(Deed.FIGHT))
        assert len(listed(driver)) == counts[row, column]
    assert counts.any()


def test_a_cell_lists_those_that_die_in_it(driver):
    deaths, cell = list(driver.state.live.results.analysis.batch.deaths), driver.state.live.level.grid.cell
    cells = [(int(run.points["y"][-1] / cell), int(run.points["x"][-1] / cell)) for run in deaths]
    for here in cells[:6]:
        click_cell(driver, *here)
        driver.click("deed", list(Deed).index(Deed.DIE))
        assert names(listed(driver)) == names(run for run, there in zip(deaths, cells, strict=True) if there == here)
        assert 0 < len(listed(driver)) <= driver.state.live.results.maps.counts(Heat.PLAYER_DEATHS)[here]
    assert deaths


def test_the_crowd_is_those_listed_without_dead_ends_unless_asked(driver):
    driver.press("C")
    for wanted in (ENDINGS[1], *ENDINGS[1:]):
        assert names(driver.state.mode.crowd) == names(filter(wanted, every_run(driver)))
        driver.press("X")

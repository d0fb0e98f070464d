"""A mission's results in the window."""

from stealthlab.planner.settings import RunSettings
from stealthlab.sandbox.window.controls import Page
from tests import missions


def test_the_mission_page_lists_the_steps_and_leads_to_the_enemies(open_window, words_in):
    driver = open_window(missions.heist()).settle()
    driver.state.controls.page = Page.RESULTS
    assert "loot 100% – 100% duct 100% – 100% goal" in words_in(driver)
    driver.click("mission", 1)
    assert "This level has no enemies" in words_in(driver)


def test_the_director_says_that_it_ignores_the_mission(open_window, words_in):
    driver = open_window(missions.key_and_door(), runs=RunSettings()).settle()
    assert "The Director ignores the mission" in words_in(driver)

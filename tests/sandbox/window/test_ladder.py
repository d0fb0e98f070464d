"""The ladder of a level with verbs, on the verdict's card and on its page."""

from stealthlab.sandbox.window.questions.stealth import Showing
from tests import stealth_levels


def test_the_page_shows_each_rung_and_replays_the_order_of_play(open_window, words_in):
    driver = open_window(stealth_levels.lure()).settle()
    assert "Not clean. Found with 1 stone" in words_in(driver)
    driver.click("verdict")
    assert "Clean impossible" in (words := words_in(driver)) and "Fewest 1 stone" in words
    assert "Stealth possible" in words
    (mode := driver.state.mode).show(Showing.FEWEST)
    assert "Throw a stone, which draws guard" in words_in(driver)
    driver.click("choice-0")
    assert (mode.showing, mode.run) == (Showing.FEWEST, mode.proof.fewest[0].run)
    assert mode.position == mode.proof.fewest[0].moves[0].time

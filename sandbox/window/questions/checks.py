"""Does the level hold to its `[expect]` table?"""

from collections.abc import Callable

from pygame import FRect

from stealthlab.planner.studies.check import FROM_RUNS, Checked, check_stealth
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.questions.page import draw_request
from stealthlab.sandbox.window.questions.question import StudyMode
from stealthlab.sandbox.window.ui.widgets import PROSE, SMALL, Ui, take
from stealthlab.sandbox.wording import counted
from stealthlab.sandbox.wording.studies.checks import expected_cell, found_cell

EXAMPLE = '[expect]\nstealth = "possible"\nslack = [0.5, inf]\nunseen = [0.4, 0.8]'
HOW = "Set them in the editor, in the inspector's expect rows while nothing is selected, or in the file:"
CHECK_ROW = 58  # points high


class ChecksMode(StudyMode[Checked]):
    title, asks, on_request, shares_heat = "Checks", "Does the level hold to its [expect] table?", False, True

    def work(self, results: Results) -> Callable[[RunOptions], Checked] | None:
        level, settings = self.live.level, self.live.settings
        return (
            (lambda options: check_stealth([level], settings, options)[0])
            if level.expect.stated.keys() - FROM_RUNS
            else None
        )

    def draw_page(self, ui: Ui, column: FRect) -> None:
        if not self.live.level.expect.stated.keys() - FROM_RUNS:
            ui.say(column, f"This level has no expectations of stealth. {HOW}")
            ui.plate(card := take(column, 88, 8), COLOURS.card)
            ui.paragraph(EXAMPLE, card.inflate(-20, -16), PROSE, COLOURS.text)
            ui.say(column, "In CI, stealthlab check holds the level to the same table.")
            return
        if not (checked := self.found):
            draw_request(ui, column, self)
            return
        draw_checked(ui, column, checked)


def draw_checked(ui: Ui, column: FRect, checked: Checked) -> None:
    failed, total = sum(not one.passed for one in checked.expectations), len(checked.expectations)
    tally = (
        f"{failed} of {counted(total, 'expectation')} failed." if failed else f"{counted(total, 'expectation')} held."
    )
    ui.say(column, tally, COLOURS.dead if failed else COLOURS.goal)
    for one in checked.expectations:
        ui.plate(row := take(column, CHECK_ROW, 3), COLOURS.card)
        inner, expected, found = row.inflate(-16, 0), expected_cell(one), found_cell(checked, one)
        word, colour = ("pass", COLOURS.goal) if one.passed else ("FAIL", COLOURS.dead)
        ui.text(word, (inner.right, row.top + 13), PROSE, colour, "midright", bold=True)
        ui.text(one.key, (inner.left, row.top + 13), PROSE)
        for words, down in ((f"Expected: {expected}", 29), (f"Found: {found}", 45)):
            ui.text(words, (inner.left, row.top + down), SMALL, COLOURS.muted, most=inner.width)
        ui.zone(row, f"check-{one.key}", [one.key, f"Expected: {expected}", f"Found: {found}"])

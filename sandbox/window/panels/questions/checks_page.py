"""The page that holds the level to its `[expect]` table."""

from pygame import FRect

from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.questions.parts import PROSE, draw_request, say
from stealthlab.sandbox.window.questions import ChecksMode
from stealthlab.sandbox.window.widgets import SMALL, Ui, take
from stealthlab.sandbox.wording import counted
from stealthlab.sandbox.wording.studies.checks import expected_cell, found_cell

EXAMPLE = '[expect]\nstealth = "possible"\nleast_slack = 0.5\nmedian_health_lost = [20, 60]'
HOW = "Set them in the editor, in the inspector's expect rows while nothing is selected, or in the file:"
CHECK_ROW = 42  # points high


def draw_checks_page(ui: Ui, column: FRect, mode: ChecksMode) -> None:
    if not ui.state.level.expect.stated:
        say(ui, column, f"This level has no expectations. {HOW}")
        ui.plate(card := take(column, 88, 8), COLOURS.card)
        ui.paragraph(EXAMPLE, card.inflate(-20, -16), PROSE, COLOURS.text)
        say(ui, column, "In CI, stealthlab check holds the level to the same table.")
        return
    if not (checked := mode.found):
        draw_request(ui, column, mode)
        return
    failed, total = sum(not one.passed for one in checked.expectations), len(checked.expectations)
    tally = (
        f"{failed} of {counted(total, 'expectation')} failed." if failed else f"{counted(total, 'expectation')} held."
    )
    say(ui, column, tally, COLOURS.dead if failed else COLOURS.goal)
    for one in checked.expectations:
        ui.plate(row := take(column, CHECK_ROW, 3), COLOURS.card)
        inner, expected, found = row.inflate(-16, 0), expected_cell(one), found_cell(checked, one)
        word, colour = ("pass", COLOURS.goal) if one.passed else ("FAIL", COLOURS.dead)
        ui.text(word, (inner.right, row.top + 13), PROSE, colour, "midright", bold=True)
        ui.text(one.key, (inner.left, row.top + 13), PROSE)
        ui.text(f"wants {expected}; found {found}", (inner.left, row.top + 29), SMALL, COLOURS.muted, most=inner.width)
        ui.zone(row, f"check-{one.key}", [one.key, f"Expected: {expected}", f"Found: {found}"])

"""The progress of a job, with the button that cancels it."""

import time

from pygame import FRect

from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.jobs.job import Job
from stealthlab.sandbox.window.ui.widgets import SMALL, Ui

PULSE, PULSE_WIDTH = 1.6, 0.3  # s and share of the bar, while there is nothing to count


def _draw_progress(ui: Ui, row: FRect, job: Job) -> None:
    count = job.count
    room = ui.buttons(["cancel"], row.inflate(0, -6), from_right=True).left - row.left - 10
    words = job.stage + (f" {int(count[0]):,} of {count[1]:,}" if count else "")
    ui.text("Cancelling" if job.stop.is_set() else words, (row.left, row.top + 9), most=room)
    rail = FRect(row.left, row.top + 24, room, 4)
    ui.fill(rail, COLOURS.hover)
    if count:
        ui.fill(rail.move_to(width=room * count[0] / count[1]), COLOURS.accent)
    else:
        left = rail.left + room * ((1 + PULSE_WIDTH) * (time.monotonic() % PULSE / PULSE) - PULSE_WIDTH)
        ui.fill(FRect(left, rail.top, PULSE_WIDTH * room, rail.height).clip(rail), COLOURS.accent)


def draw_status(ui: Ui, row: FRect, job: Job, action: str, title: str, detail: str) -> None:
    """A job's progress while it is busy. After that, what it made, and the button that runs it again."""
    if job.busy:
        _draw_progress(ui, row, job)
        return
    room = ui.buttons([action], row.inflate(0, -6), from_right=True).left - row.left - 10
    ui.text(title, (row.left, row.top + 8), 14, bold=True, most=room)
    if detail:
        ui.text(detail, (row.left, row.top + 26), SMALL, COLOURS.muted, most=room)

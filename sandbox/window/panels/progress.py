"""The progress of a job, with the button that cancels it."""

import time

from pygame import FRect

from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.jobs.job import Job
from stealthlab.sandbox.window.widgets import Ui

SWEEP, SWEEP_WIDTH = 1.6, 0.3  # s and share of the bar, while there is nothing to count


def draw_progress(ui: Ui, row: FRect, job: Job) -> None:
    count = job.count
    room = ui.buttons(["cancel"], row.inflate(0, -6), from_right=True).left - row.left - 10
    words = job.stage + (f" {int(count[0]):,} of {count[1]:,}" if count else "")
    ui.text("Cancelling" if job.stop.is_set() else words, (row.left, row.top + 9), most=room)
    rail = FRect(row.left, row.top + 24, room, 4)
    ui.fill(rail, COLOURS.hover)
    if count:
        ui.fill(rail.move_to(width=room * count[0] / count[1]), COLOURS.accent)
    else:
        left = rail.left + room * ((1 + SWEEP_WIDTH) * (time.monotonic() % SWEEP / SWEEP) - SWEEP_WIDTH)
        ui.fill(FRect(left, rail.top, SWEEP_WIDTH * room, rail.height).clip(rail), COLOURS.accent)

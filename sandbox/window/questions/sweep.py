"""What happens as one key of the level varies?"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from pygame import FRect

from stealthlab.engine.errors import InputError
from stealthlab.planner.studies.sweep.axes import parse_set
from stealthlab.planner.studies.sweep.run import Sweep, plan_sweep, sweep
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.canvas import new_surface
from stealthlab.sandbox.draw.line_chart import draw_charts
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.export.studies.sweep import across_of, charts_of
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.questions.page import choices, draw_cells, draw_request, footnote
from stealthlab.sandbox.window.questions.question import StudyMode
from stealthlab.sandbox.window.ui.table import INSET, draw_headings, scrolled
from stealthlab.sandbox.window.ui.widgets import PROSE, SMALL, Ui, take
from stealthlab.sandbox.wording import figure
from stealthlab.sandbox.wording.attempts import ATTEMPTS_TITLE, NOT_VALIDATED, SEARCHES_NOTE, SEARCHES_TITLE
from stealthlab.sandbox.wording.studies.rows import difficulty_rows, search_rows, sweep_line

PLAYER_KEYS = ("speed", "health", "attack")
TIMED = {"items": ("lasts", "time"), "doors": ("lasts", "time"), "passages": ("time",)}
ALARM_KEYS = ("range", "fov", "speed", "turn_speed")
ENEMY_KEYS = (*ALARM_KEYS, "health", "attack")
FACTORS = (0.5, 0.75, 1.25, 1.5)  # of the present value
MOST = {"fov": 360}
LABEL = 52  # points wide
# Under each title, columns of the full table, with their short headings and right edges.
COLUMNS = {
    ATTEMPTS_TITLE: {"Stealth": ("Stealth", 144), "Finished": ("Finished", 222), "Unseen": ("Unseen", 292)},
    SEARCHES_TITLE: {
        "Paths found": ("Found", 124),
        "Never seen": ("Unseen", 186),
        "Health lost": ("Lost", 236),
        "Time": ("Time", 292),
    },
}
NOTES = {ATTEMPTS_TITLE: NOT_VALIDATED, SEARCHES_TITLE: SEARCHES_NOTE}
CHART_GAP = 8  # points
PATH_TIP = ["The key to vary", "Such as player.speed, enemies.boss.health, or enemies.*.range for every enemy"]
VALUES_TIP = ["The values to try", "With commas between them"]


class SweepMode(StudyMode[Sweep]):
    title, asks, shares_heat = "Sweep", "What happens as one key varies?", True

    def open(self) -> None:
        super().open()
        self.enemy: str | None = None  # whose keys are offered; or else the player's, and every enemy's at once
        self.path, self.values, self.mistake = "", "", ""
        self.part = ATTEMPTS_TITLE  # of the answer, that is shown

    def reset(self) -> None:
        super().reset()
        self.enemy = self.enemy if self.enemy in self.live.level.enemy_names else None
        if not self.path:
            self.pick(0)

    @property
    def offers(self) -> list[tuple[str, float]]:
        """Paths that are often swept, each with its value now."""
        level = self.live.level
        if self.enemy is not None:
            enemy = level.enemies[level.enemy_names.index(self.enemy)]
            keys = ALARM_KEYS if enemy.alarm else ENEMY_KEYS
            offers = [(f"enemies.{self.enemy}.{key}", getattr(enemy, key)) for key in keys]
        else:
            offers = [(f"player.{key}", getattr(level.player, key)) for key in PLAYER_KEYS]
            for key in ENEMY_KEYS if level.enemies else ():
                offers.append((f"enemies.*.{key}", float(np.median([getattr(one, key) for one in level.enemies]))))
            for table, timed in TIMED.items():
                things = getattr(level, table)
                offers += [(f"{table}.{one.name}.{key}", getattr(one, key)) for one in things for key in timed]
        return [(path, value) for path, value in offers if 0 < value < math.inf]

    @property
    def choices(self) -> int:
        return len(self.offers)

    def choose(self, steps: int) -> None:
        if self.found:
            self.part = SEARCHES_TITLE if self.part == ATTEMPTS_TITLE else ATTEMPTS_TITLE
        else:
            super().choose(steps)

    def pick(self, index: int | None) -> None:
        super().pick(index)
        if index is not None:
            path, now = self.offers[index]
            most = MOST.get(path.rpartition(".")[2], math.inf)
            values = sorted({now, *(min(float(f"{factor * now:.2g}"), most) for factor in FACTORS)})
            self.set(path, ", ".join(f"{value:g}" for value in values))

    def set(self, path: str, values: str) -> None:
        self.path, self.values, self.mistake = path.strip(), values.strip(), ""
        self.chosen = next((index for index, offer in enumerate(self.offers) if offer[0] == self.path), None)
        self.slot.hold(self.inputs)

    @property
    def inputs(self) -> object:
        return super().inputs, self.path, self.values

    def work(self, results: Results) -> Callable[[RunOptions], Sweep] | None:
        try:
            plan = plan_sweep(self.live.level, dict([parse_set(f"{self.path}={self.values}")]))
        except InputError as error:
            self.mistake = str(error)
            return None
        return partial(sweep, plan, self.live.settings)

    def click(self, pixel: Pair, point: float) -> None:
        if moment := self.scene().moment:
            index = self.nearest(np.column_stack([moment.poses["x"], moment.poses["y"]]), pixel, point)
            self._offer(None if index is None else self.live.level.enemy_names[index])

    def deselect(self) -> None:
        """Out of the charts first, and then out of the enemy."""
        if self.found:
            self.slot.drop()
        else:
            self._offer(None)

    def _offer(self, enemy: str | None) -> None:
        if enemy != self.enemy:
            self.enemy = enemy
            self.pick(0)

    @property
    def is_ready(self) -> bool:
        return super().is_ready and not self.found  # the charts stand still

    @property
    def length(self) -> float:
        return 0.0 if self.found else super().length

    def caption(self) -> str:
        return "Means, with 95% intervals. Esc goes back to the level." if self.found else ""

    def draw_page(self, ui: Ui, column: FRect) -> None:
        for label, words, done, tip in (
            ("Key", self.path, lambda path: self.set(path, self.values), PATH_TIP),
            ("Values", self.values, lambda values: self.set(self.path, values), VALUES_TIP),
        ):
            row = take(column, 26, 5)
            ui.text(label, row.midleft, SMALL, COLOURS.muted)
            ui.field(f"sweep-{label.lower()}", row.move_to(width=row.width - LABEL, right=row.right), words, done, tip)
        if swept := self.found:
            _draw_table(ui, column, self, swept)
            return
        draw_request(ui, column, self)
        ui.say(column, self.mistake, COLOURS.warning)
        if self.live.level.enemies:
            footnote(
                ui,
                column,
                "Click an enemy in the level for its own keys." if self.enemy is None else "Esc lets go of this enemy.",
            )
        draw_headings(ui, column, "Often swept", {"Now": 292})
        offers = self.offers
        for index, row in choices(ui, column, self):
            ui.text(offers[index][0], (row.left + INSET, row.centery), PROSE, most=236)
            ui.text(figure(offers[index][1]), (row.left + 292, row.centery), PROSE, COLOURS.muted, "midright")


def _draw_table(ui: Ui, column: FRect, mode: SweepMode, swept: Sweep) -> None:
    ui.say(column, sweep_line(swept), COLOURS.text)
    titles = {title: title for title in COLUMNS}
    ui.tabs("next", take(column, 26, 6), titles, mode.part, partial(setattr, mode, "part"), NOTES)
    footnote(ui, column, NOTES[mode.part])
    names, *rows = (difficulty_rows if mode.part == ATTEMPTS_TITLE else search_rows)(swept)
    shown = {name: heading for name, heading in COLUMNS[mode.part].items() if name in names}
    draw_headings(ui, column, "Value", headings := dict(shown.values()))
    for index, row in scrolled(ui, column, len(rows), mode, "rows_top"):
        cells = dict(zip(names, rows[index], strict=True))
        ui.text(rows[index][0], (row.left + INSET, row.centery), PROSE, bold=True, most=58)
        draw_cells(ui, row.left, row.centery, [cells[name] for name in shown], headings)
        ui.zone(row, f"point-{index}", [f"{name}: {value}" for name, value in cells.items()])


def draw_sweep_charts(ui: Ui, area: FRect, swept: Sweep, part: str) -> None:
    parts = charts_of(swept)
    rect, gap = ui.pixels(area), CHART_GAP * ui.point
    surface, (across, order) = new_surface(rect.size), across_of(swept.axes[0])
    charts = [chart._replace(values=chart.values[order[None]]) for chart in parts.get(part, parts[SEARCHES_TITLE])]
    surface.fill(COLOURS.backdrop)
    draw_charts(surface, surface.get_frect().inflate(-2 * gap, -2 * gap), across, charts, gap, ui.point)
    ui.screen.blit(surface, rect)
    ui.zone(area, "charts")

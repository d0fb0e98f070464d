"""The part of a report on the attempts: their figures, the curve over skill, who catches them, and where."""

from collections.abc import Iterator

import numpy as np
import pygame

from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.draw.canvas import new_surface
from stealthlab.sandbox.draw.line_chart import KEY_ROW, Across, Chart, draw_chart, draw_key
from stealthlab.sandbox.draw.scene import Painter, Scene
from stealthlab.sandbox.draw.theme import COLOURS, FIGURE_INKS
from stealthlab.sandbox.export.picture import image_of
from stealthlab.sandbox.export.report.page import Abreast, Block, Figures, Picture, Section, Statement, Table
from stealthlab.sandbox.export.report.pictures import HALF_WIDTH, MARGIN, POINT, heat_gallery
from stealthlab.sandbox.wording import percent, some_of
from stealthlab.sandbox.wording.attempts import (
    ATTEMPTS_TITLE,
    CATCH_HEADINGS,
    CATCH_NOTE,
    CURVE_HEADINGS,
    FIGURE_LABELS,
    MISTAKE_HEADINGS,
    NOT_VALIDATED,
    attempt_findings,
    attempts_line,
    catch_row,
    catchers,
    curve_line,
    curve_rows,
    horizon_line,
    mistake_rows,
    outcome_line,
    skill_name,
)

CURVE_HEIGHT = 440  # pixels


def attempt_statements(played: Summary) -> Iterator[Statement]:
    died, detected, gave_up = (percent(played[key]["share"]) for key in ("died", "detected", "gave_up"))
    yield Statement(outcome_line(played), f"{died} die, {detected} raise an alarm, and {gave_up} give up.")
    enemies = catchers(played)
    if enemies and enemies[0]["spots_first"]["count"]:
        name, spots, ends = catch_row(enemies[0])
        idle = [enemy["name"] for enemy in enemies if not enemy["spots_first"]["count"]]
        detail = f"It is the first to spot {spots} of all attempts, and it ends {ends}."
        detail += f" No attempt is first spotted by {some_of(idle)}." * bool(idle)
        yield Statement(f"The enemy who spots the most players is {name}.", detail)


def attempts_section(painter: Painter, played: Summary, heat: list[Scene]) -> Section:
    about = f"{attempts_line(played)}. In each, a player plays once, on what it has seen, and makes mistakes."
    figures: list[Block] = [f"{about} {NOT_VALIDATED}", Figures(attempt_findings(played)), horizon_line(played)]
    if played["curve"]:
        figures.append(Abreast([curve_picture(played), Table(CURVE_HEADINGS, curve_rows(played), range(1, 6))]))
    enemies = Table(CATCH_HEADINGS, [*map(catch_row, catchers(played))], (1, 2))
    tables = Abreast([enemies, Table(MISTAKE_HEADINGS, mistake_rows(played), [1])])
    caught = Section("Who catches them, and why", [CATCH_NOTE, tables] if enemies.rows else [])
    return Section(ATTEMPTS_TITLE, figures, [caught, Section("Heat maps", [heat_gallery(painter, heat)])])


def curve_picture(played: Summary) -> Picture:
    skills = [point["skill"] for point in played["curve"]]
    values = [[(point[key]["share"], *point[key]["interval"]) for point in played["curve"]] for key in FIGURE_LABELS]
    inks = [FIGURE_INKS[key] for key in FIGURE_LABELS]
    chart = Chart("Share of all attempts", np.array(values), percent, 1.0, 0.25, colours=inks)
    surface, foot = new_surface((HALF_WIDTH, CURVE_HEIGHT)), KEY_ROW * POINT + MARGIN
    surface.fill(COLOURS.panel)
    card = pygame.FRect(0, 0, HALF_WIDTH, CURVE_HEIGHT - foot)
    draw_chart(surface, card, Across("Skill", np.array(skills), [*map(skill_name, skills)]), chart, POINT)
    key = pygame.FRect(MARGIN * POINT, card.bottom, card.width - 2 * MARGIN * POINT, foot)
    draw_key(surface, key, [*zip(FIGURE_LABELS.values(), inks, strict=True)], POINT)
    return Picture(image_of(surface), f"{curve_line(played)}. The upright lines are 95% intervals.")

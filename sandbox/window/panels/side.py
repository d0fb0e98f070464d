"""The side panel: progress, what the playthroughs say about the level, and a page of controls."""

from pygame import FRect

from sandbox.draw.theme import COLOURS
from sandbox.window.job import Stage
from sandbox.window.modes import DirectorMode, TreeMode
from sandbox.window.panels.director_panel import draw_director_head, draw_director_page
from sandbox.window.panels.enemies_page import draw_enemies_page
from sandbox.window.panels.list_page import draw_list_page
from sandbox.window.panels.progress import draw_progress
from sandbox.window.panels.search_page import draw_search_page
from sandbox.window.panels.tree_page import draw_tree_page
from sandbox.window.state import Page
from sandbox.window.widgets import SMALL, Ui, cut, take
from sandbox.wording import NOTHING, Finding, counted, level_findings, why_no_path

TILE = 54  # points high
TILE_LABELS = ("Never seen", "Kills", "Health lost", "Lowest health", "Completion time", "Packs used")


def draw_side_panel(ui: Ui, area: FRect) -> None:
    state, column = ui.state, area.inflate(-24, -20)
    ui.fill(area, COLOURS.panel)
    ui.fill(area.move_to(width=1), COLOURS.rule)
    if isinstance(state.mode, DirectorMode):
        draw_director_head(ui, column, state.mode)
    else:
        _draw_status(ui, take(column, 34, 8))
        _draw_findings(ui, take(column, 2 * TILE + 4, 12))
    pages = dict(zip(Page, state.mode.page_titles, strict=True))
    ui.tabs("page", take(column, 28, 10), pages, state.page, lambda page: setattr(state, "page", page))
    if isinstance(state.mode, DirectorMode):
        draw_director_page(ui, column, state.mode)
    elif state.page == Page.SETTINGS:
        draw_search_page(ui, column)
    elif state.page == Page.RESULTS:
        draw_enemies_page(ui, column)
    elif isinstance(state.mode, TreeMode):
        draw_tree_page(ui, column, state.mode)
    elif state.results:
        draw_list_page(ui, column, state.results.listing)


def _draw_status(ui: Ui, row: FRect) -> None:
    state, analyst = ui.state, ui.state.analyst
    if analyst.busy:
        draw_progress(
            ui, row, analyst, (analyst.done, analyst.settings.searches) if analyst.stage == Stage.SEARCHING else None
        )
        return
    room = ui.buttons(["search"], row.inflate(0, -6), from_right=True).left - row.left - 10
    summary = state.results and state.results.summary
    title = counted(summary["successes"], "playthrough") if summary else "Nothing was searched"
    ui.text(title, (row.left, row.top + 8), 14, bold=True, most=room)
    if summary:
        how = "cancelled" if summary["searches"] < state.settings.searches else summary["style"]
        detail = f"{counted(summary['searches'], 'search', 'searches')}, {'saved' if analyst.is_saved else how}"
        ui.text(f"{detail}, seed {summary['seed']}", (row.left, row.top + 26), SMALL, COLOURS.muted, most=room)


def _draw_findings(ui: Ui, area: FRect) -> None:
    results = ui.state.results
    if results and (reason := why_no_path(results.summary)):
        ui.plate(area, COLOURS.card)
        inner = area.inflate(-20, -14)
        ui.text("No playthrough was found", take(inner, 20, 2).midleft, 14, COLOURS.warning, bold=True)
        ui.paragraph(reason, inner, 12.5, COLOURS.text)
        return
    findings = level_findings(results.summary) if results else [Finding(label, NOTHING) for label in TILE_LABELS]
    tiles = [*cut(take(area, TILE, 4), 3), *cut(area, 3)]
    for (label, value, detail), tile in zip(findings, tiles, strict=True):
        ui.plate(tile, COLOURS.card)
        ui.text(label, (tile.left + 7, tile.top + 15), 10.5, COLOURS.muted)
        number = ui.text(value, (tile.left + 7, tile.top + 36), 17, bold=True, most=tile.width - 12)
        kind = detail.partition(";")[0] if ";" in detail else ""
        if number.right + 3 + ui.width_of(kind, 10) < tile.right:
            ui.text(kind, (number.right + 3, tile.top + 39), 10, COLOURS.faint)
        ui.zone(tile, label, [f"{label}: {value}", detail] if detail else ())

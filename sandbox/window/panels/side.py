"""The side panel: progress, what the playthroughs say about the level, and a page of controls."""

from pygame import FRect

from sandbox.draw.theme import COLOURS
from sandbox.window.job import Stage
from sandbox.window.kept import KeptParts
from sandbox.window.modes import AttemptMode, DirectorMode, EditMode, TreeMode
from sandbox.window.panels.attempt_page import draw_attempt_page
from sandbox.window.panels.director_panel import draw_director_head, draw_director_page
from sandbox.window.panels.edit_panel import draw_inspector, draw_tools
from sandbox.window.panels.enemies_page import draw_enemies_page
from sandbox.window.panels.list_page import draw_list_page
from sandbox.window.panels.progress import draw_progress
from sandbox.window.panels.search_page import draw_search_page
from sandbox.window.panels.tree_page import draw_tree_page
from sandbox.window.state import Page
from sandbox.window.widgets import SMALL, Ui, cut, take
from sandbox.wording import NOTHING, Finding, changes_since, counted, level_findings, why_no_path

TILE = 54  # points high
TILE_LABELS = ("Never seen", "Kills", "Health lost", "Lowest health", "Completion time", "Packs used")


def draw_side_panel(ui: Ui, area: FRect, kept: KeptParts) -> None:
    state, column = ui.state, area.inflate(-24, -20)
    ui.fill(area, COLOURS.panel)
    ui.fill(area.move_to(width=1), COLOURS.rule)
    if isinstance(state.mode, DirectorMode):
        draw_director_head(ui, column, state.mode)
    else:
        _draw_status(ui, take(column, 34, 8))
        _draw_findings(ui, take(column, 2 * TILE + 4, 12))
    if isinstance(state.mode, EditMode) and state.page == Page.MODE:
        editor, rest = state.mode.editor, FRect(area.left, column.top, area.width, area.bottom - column.top)
        shows = editor, editor.draft, editor.selection, editor.material, editor.snap, state.mode.rows_top
        kept.draw(ui, "editor", rest, shows, lambda: _draw_controls(ui, column))
    else:
        _draw_controls(ui, column)


def _draw_controls(ui: Ui, column: FRect) -> None:
    state = ui.state
    if isinstance(state.mode, EditMode):
        draw_tools(ui, column, state.mode)
    pages = dict(zip(Page, state.mode.page_titles, strict=True))
    ui.tabs("page", take(column, 28, 10), pages, state.page, lambda page: setattr(state, "page", page))
    if isinstance(state.mode, DirectorMode):
        draw_director_page(ui, column, state.mode)
    elif state.page == Page.SETTINGS:
        draw_search_page(ui, column)
    elif state.page == Page.RESULTS:
        draw_enemies_page(ui, column)
    elif isinstance(state.mode, EditMode):
        draw_inspector(ui, column, state.mode)
    elif isinstance(state.mode, AttemptMode):
        draw_attempt_page(ui, column, state.mode)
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
    summary = state.results and state.follower.is_current and state.results.summary
    title = counted(summary["successes"], "playthrough") if summary else "Nothing was searched"
    ui.text(title, (row.left, row.top + 8), 14, bold=True, most=room)
    if summary:
        how = "cancelled" if summary["searches"] < state.settings.searches else summary["style"]
        how = "by hand" if summary["by_hand"] else "saved" if analyst.is_saved else how
        detail = f"{counted(summary['searches'], 'search', 'searches')}, {how}"
        ui.text(f"{detail}, seed {summary['seed']}", (row.left, row.top + 26), SMALL, COLOURS.muted, most=room)


def _draw_findings(ui: Ui, area: FRect) -> None:
    results, baseline, mistakes = ui.state.latest, ui.state.baseline.results, ui.state.document.draft.faults[0]
    reason = "\n".join(f"{m.key}: {m.cause}" for m in mistakes) or (results and why_no_path(results.summary))
    if reason:
        ui.plate(area, COLOURS.card)
        inner = area.inflate(-20, -14)
        title = f"{counted(len(mistakes), 'mistake')} to mend" if mistakes else "No playthrough was found"
        ui.text(title, take(inner, 20, 2).midleft, 14, COLOURS.warning, bold=True)
        ui.paragraph(reason, inner, 12.5, COLOURS.text)
        return
    changes = changes_since(baseline.summary, results.summary) if baseline and results else [""] * len(TILE_LABELS)
    findings = level_findings(results.summary) if results else [Finding(label, NOTHING) for label in TILE_LABELS]
    tiles = [*cut(take(area, TILE, 4), 3), *cut(area, 3)]
    for (label, value, detail), change, tile in zip(findings, changes, tiles, strict=True):
        ui.plate(tile, COLOURS.card)
        ui.text(label, (tile.left + 7, tile.top + 12), 10.5, COLOURS.muted)
        number = ui.text(value, (tile.left + 7, tile.top + 30), 17, bold=True, most=tile.width - 12)
        kind = detail.partition(";")[0] if ";" in detail else ""
        if change:
            ui.text(change, (tile.right - 5, tile.bottom - 8), 10.5, COLOURS.accent, "midright", bold=True)
        elif number.right + 3 + ui.width_of(kind, 10) < tile.right:
            ui.text(kind, (number.right + 3, tile.top + 33), 10, COLOURS.faint)
        ui.zone(
            tile,
            label,
            [f"{label}: {value}", detail, *[f"{change} since the last save"] * bool(change)] if detail else (),
        )

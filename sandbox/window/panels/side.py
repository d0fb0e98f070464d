"""The side panel: the verdict, progress, what the playthroughs say about the level, and a page of controls."""

from pygame import FRect

from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.kept import KeptParts
from stealthlab.sandbox.window.modes import AttemptMode, DirectorMode, EditMode, TreeMode
from stealthlab.sandbox.window.modes.director_panel import draw_director_head, draw_director_page
from stealthlab.sandbox.window.modes.edit_panel import draw_inspector, draw_tools
from stealthlab.sandbox.window.panels.attempt_page import draw_attempt_page
from stealthlab.sandbox.window.panels.enemies_page import draw_enemies_page
from stealthlab.sandbox.window.panels.findings import TILE, draw_change_row, draw_findings
from stealthlab.sandbox.window.panels.list_page import draw_list_page
from stealthlab.sandbox.window.panels.progress import draw_progress
from stealthlab.sandbox.window.panels.questions import draw_questions
from stealthlab.sandbox.window.panels.search_page import draw_search_page
from stealthlab.sandbox.window.panels.tree_page import draw_tree_page
from stealthlab.sandbox.window.panels.verdict_card import draw_verdict
from stealthlab.sandbox.window.questions.question import QuestionMode
from stealthlab.sandbox.window.state import Page
from stealthlab.sandbox.window.widgets import SMALL, Ui, take
from stealthlab.sandbox.wording import counted

VERDICT = 50  # points high


def draw_side_panel(ui: Ui, area: FRect, kept: KeptParts) -> None:
    state, column = ui.state, area.inflate(-24, -20)
    ui.fill(area, COLOURS.panel)
    ui.fill(area.move_to(width=1), COLOURS.rule)
    if isinstance(state.mode, DirectorMode):
        draw_director_head(ui, column, state.mode)
    else:
        draw_verdict(ui, take(column, VERDICT, 8))
        _draw_status(ui, take(column, 34, 8))
        if isinstance(state.mode, QuestionMode):
            draw_questions(ui, column, state.mode)
            return
        draw_findings(ui, take(column, 2 * TILE + 4, 4))
        if isinstance(state.mode, EditMode):
            draw_change_row(ui, take(column, 24, 4))
        take(column, 0, 6)
    if isinstance(state.mode, EditMode) and state.page == Page.MODE:
        editor, rest = state.mode.editor, FRect(area.left, column.top, area.width, area.bottom - column.top)
        choices = editor.material, editor.snap, editor.patrol_return
        shows = editor, editor.draft, editor.selection, choices, state.mode.rows_top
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
    if (job := state.mode.running).busy:
        draw_progress(ui, row, job)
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

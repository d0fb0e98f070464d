"""The side panel: the verdict, progress, what the playthroughs say about the level, and a page of controls."""

from pygame import FRect

from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.controls import Page
from stealthlab.sandbox.window.modes.attempt import AttemptMode, draw_attempt_page
from stealthlab.sandbox.window.modes.director import DirectorMode
from stealthlab.sandbox.window.modes.director_panel import draw_director_head, draw_director_page
from stealthlab.sandbox.window.modes.edit import EditMode
from stealthlab.sandbox.window.modes.edit_panel import draw_inspector, draw_tools
from stealthlab.sandbox.window.modes.playthrough_panel import draw_list_page
from stealthlab.sandbox.window.modes.tree import TreeMode, draw_tree_page
from stealthlab.sandbox.window.panels.findings import TILE, draw_change_row, draw_findings, draw_verdict
from stealthlab.sandbox.window.panels.search_pages import draw_enemies_page, draw_search_page
from stealthlab.sandbox.window.panels.window_ui import KeptParts, WindowUi
from stealthlab.sandbox.window.questions import draw_questions
from stealthlab.sandbox.window.questions.question import QuestionMode
from stealthlab.sandbox.window.ui.progress import draw_status
from stealthlab.sandbox.window.ui.widgets import take
from stealthlab.sandbox.wording import counted

VERDICT = 50  # points high


def draw_side_panel(ui: WindowUi, area: FRect, kept: KeptParts) -> None:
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
    if isinstance(state.mode, EditMode) and state.controls.page == Page.MODE:
        editor, rest = state.mode.editor, FRect(area.left, column.top, area.width, area.bottom - column.top)
        choices = editor.material, editor.snap, editor.patrol_return
        shows = editor, editor.draft, editor.selection, choices, state.mode.rows_top
        kept.draw(ui, "editor", rest, shows, lambda: _draw_controls(ui, column))
    else:
        _draw_controls(ui, column)


def _draw_controls(ui: WindowUi, column: FRect) -> None:
    state = ui.state
    if isinstance(state.mode, EditMode):
        draw_tools(ui, column, state.mode)
    pages = dict(zip(Page, state.mode.page_titles, strict=True))
    ui.tabs(
        "page", take(column, 28, 10), pages, state.controls.page, lambda page: setattr(state.controls, "page", page)
    )
    if isinstance(state.mode, DirectorMode):
        draw_director_page(ui, column, state.mode)
    elif state.controls.page == Page.SETTINGS:
        draw_search_page(ui, column)
    elif state.controls.page == Page.RESULTS:
        draw_enemies_page(ui, column)
    elif isinstance(state.mode, EditMode):
        draw_inspector(ui, column, state.mode)
    elif isinstance(state.mode, AttemptMode):
        draw_attempt_page(ui, column, state.mode)
    elif isinstance(state.mode, TreeMode):
        draw_tree_page(ui, column, state.mode)
    elif state.live.results:
        draw_list_page(ui, column, state.mode, state.live.results.listing)


def _draw_status(ui: WindowUi, row: FRect) -> None:
    live, title, detail = ui.state.live, "Nothing was searched", ""
    if summary := live.results and live.is_current and live.results.summary:
        how = "cancelled" if summary["searches"] < live.settings.searches else summary["style"]
        how = "by hand" if summary["by_hand"] else "saved" if live.job.is_saved else how
        title = counted(summary["successes"], "playthrough")
        detail = f"{counted(summary['searches'], 'search', 'searches')}, {how}, seed {summary['seed']}"
    draw_status(ui, row, ui.state.mode.running, "search", title, detail)

"""The side panel: the verdict, how the attempts end, progress, and a page of controls."""

from pygame import FRect

from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.controls import Family, Page, Shown
from stealthlab.sandbox.window.modes.attempt import AttemptMode, draw_attempt_page
from stealthlab.sandbox.window.modes.director import DirectorMode
from stealthlab.sandbox.window.modes.director_panel import draw_director_head, draw_director_page
from stealthlab.sandbox.window.modes.edit import EditMode
from stealthlab.sandbox.window.modes.edit_panel import draw_inspector, draw_tools
from stealthlab.sandbox.window.modes.map_panel import draw_map_page
from stealthlab.sandbox.window.modes.playtests import PlaytestsMode, draw_playtests_page
from stealthlab.sandbox.window.modes.playthrough import SearchMode
from stealthlab.sandbox.window.modes.playthrough_panel import draw_list_page
from stealthlab.sandbox.window.modes.survivor import SurvivorMode, draw_survivor_panel
from stealthlab.sandbox.window.modes.tree import TreeMode, draw_tree_page
from stealthlab.sandbox.window.panels import attempts_card
from stealthlab.sandbox.window.panels.findings import draw_change_row, draw_verdict
from stealthlab.sandbox.window.panels.search_pages import draw_enemies_page, draw_searches_page, draw_settings_page
from stealthlab.sandbox.window.panels.window_ui import KeptParts, WindowUi
from stealthlab.sandbox.window.questions import draw_questions
from stealthlab.sandbox.window.questions.director import RunQuestionMode, draw_run_questions
from stealthlab.sandbox.window.questions.question import QuestionMode
from stealthlab.sandbox.window.ui.progress import draw_status
from stealthlab.sandbox.window.ui.widgets import take
from stealthlab.sandbox.wording import counted, why_no_path
from stealthlab.sandbox.wording.attempts import SEARCHES_TITLE

VERDICT = 50  # points high
SHOWN_TITLES = {Shown.SEARCHES: SEARCHES_TITLE, Shown.ATTEMPTS: "Players' attempts"}
SHOWN_TIPS = {Shown.SEARCHES: "Show the searches", Shown.ATTEMPTS: "Show the attempts of simulated players"}


def draw_side_panel(ui: WindowUi, area: FRect, kept: KeptParts) -> None:
    state, column = ui.state, area.inflate(-24, -20)
    ui.fill(area, COLOURS.panel)
    ui.fill(area.move_to(width=1), COLOURS.rule)
    if state.mode is state.map:
        draw_map_page(ui, column, state.map)
        return
    if isinstance(state.mode, PlaytestsMode):
        draw_playtests_page(ui, column, state.mode)
        return
    if isinstance(state.mode, SurvivorMode):
        draw_survivor_panel(ui, column, state.mode)
        return
    if isinstance(state.mode, RunQuestionMode):
        draw_run_questions(ui, column, state.mode)
        return
    if isinstance(state.mode, AttemptMode) and state.mode.hides_results:
        draw_attempt_page(ui, column, state.mode)
        return
    if isinstance(state.mode, DirectorMode):
        draw_director_head(ui, column, state.mode)
    else:
        draw_verdict(ui, take(column, VERDICT, 8))
        if isinstance(state.mode, QuestionMode):
            _draw_status(ui, take(column, 34, 8))
            draw_questions(ui, column, state.mode)
            return
        attempts_card.draw_attempts_card(ui, take(column, attempts_card.HEIGHT, 8), kept)
        if state.mode.family != Family.PLAY:
            ui.tabs("shown", take(column, 26), SHOWN_TITLES, state.controls.shown, state.show, SHOWN_TIPS)
        _draw_status(ui, take(column, 34, 4))
        if isinstance(state.mode, EditMode):
            draw_change_row(ui, take(column, 24, 0))
        elif state.live.latest and not state.controls.shows_attempts and state.controls.page == Page.MODE:
            ui.say(column, why_no_path(state.live.latest.summary) or "", COLOURS.warning, gap=2)
        take(column, 0, 6)
    if isinstance(state.mode, EditMode) and state.controls.page == Page.MODE:
        editor, rest = state.mode.editor, FRect(area.left, column.top, area.width, area.bottom - column.top)
        choices = dict(editor.options), editor.snap, editor.patrol_return
        shows = editor, editor.draft, editor.selection, choices, state.mode.rows_top
        kept.draw(ui, "editor", rest, shows, lambda: _draw_controls(ui, column))
    else:
        _draw_controls(ui, column)


def _draw_controls(ui: WindowUi, column: FRect) -> None:
    state = ui.state
    pages = dict(zip(Page, state.mode.page_titles, strict=False))  # the Director has no searches
    if state.live.level.is_mission and not isinstance(state.mode, DirectorMode):
        pages[Page.RESULTS] = "Mission"
    ui.tabs("page", take(column, 28, 8), pages, state.controls.page, lambda page: setattr(state.controls, "page", page))
    if isinstance(state.mode, DirectorMode):
        draw_director_page(ui, column, state.mode)
    elif state.controls.page == Page.SETTINGS:
        draw_settings_page(ui, column)
    elif state.controls.page == Page.SEARCHES:
        draw_searches_page(ui, column)
    elif state.controls.page == Page.RESULTS:
        draw_enemies_page(ui, column)
    elif isinstance(state.mode, EditMode):
        draw_tools(ui, column, state.mode)
        draw_inspector(ui, column, state.mode)
    elif isinstance(state.mode, AttemptMode):
        draw_attempt_page(ui, column, state.mode)
    elif isinstance(state.mode, TreeMode):
        draw_tree_page(ui, column, state.mode)
    elif isinstance(state.mode, SearchMode) and (listing := state.mode.listing):
        draw_list_page(ui, column, state.mode, listing)


def _draw_status(ui: WindowUi, row: FRect) -> None:
    live, title, detail = ui.state.live, "Nothing was searched", ""
    if summary := live.results and live.is_current and live.results.summary:
        how = "cancelled" if summary["searches"] < live.settings.searches else summary["style"]
        how = "by hand" if summary["by_hand"] else "saved" if live.job.is_saved else how
        title = counted(summary["successes"], "playthrough")
        detail = f"{counted(summary['searches'], 'search', 'searches')}, {how}, seed {summary['seed']}"
        if ui.state.controls.shows_attempts:
            count = len(live.results.analysis.attempts or ()) if live.results else 0
            how = "saved" if live.job.is_saved else "cancelled" if count < live.settings.attempts else "simulated"
            title, detail = counted(count, "attempt"), f"{how}, skill {live.settings.skill:g}, seed {summary['seed']}"
    draw_status(ui, row, ui.state.mode.running, "search", title, detail)

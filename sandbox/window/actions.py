"""The one table of actions. It drives the hotkeys, the buttons, the menus, the help sheet and the manual's table."""

import random
from dataclasses import replace
from functools import cache, partial
from typing import Any

import pygame

from stealthlab.engine.director.blackboard import DIFFICULTIES
from stealthlab.engine.horde.entities import Command
from stealthlab.engine.importers.names import Role
from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.results.heat import Heat
from stealthlab.planner.styles import STYLES
from stealthlab.sandbox.draw.heat_marks import HeatKind
from stealthlab.sandbox.draw.overlays.horde import Tool
from stealthlab.sandbox.draw.scene import Overlay
from stealthlab.sandbox.editor.editor import SNAPS, Editor
from stealthlab.sandbox.editor.items import every_item
from stealthlab.sandbox.editor.tools import build, link, patrol, place, select
from stealthlab.sandbox.editor.tools.tool import Tool as EditTool
from stealthlab.sandbox.window.controls import Action, Family, Page, after, next_member, toggle
from stealthlab.sandbox.window.jobs.heat import AMONG_ATTEMPTS
from stealthlab.sandbox.window.listing import Query
from stealthlab.sandbox.window.modes.attempt import SNEAK_KEY, TAKEDOWN_KEY, THROW_KEY, USE_KEY, AttemptMode
from stealthlab.sandbox.window.modes.director import DirectorMode
from stealthlab.sandbox.window.modes.edit import EditMode
from stealthlab.sandbox.window.modes.map_roles import MapMode
from stealthlab.sandbox.window.modes.mode import Mode
from stealthlab.sandbox.window.modes.playtests import PlaytestsMode
from stealthlab.sandbox.window.modes.playthrough import CrowdMode, PlaythroughMode
from stealthlab.sandbox.window.modes.survivor import SurvivorMode
from stealthlab.sandbox.window.modes.tree import DEATHS, DEEDS, FIGHTS, PICKUPS, SpaceTimeMode, TreeMode
from stealthlab.sandbox.window.questions import QUESTIONS
from stealthlab.sandbox.window.questions.director import RUN_QUESTIONS
from stealthlab.sandbox.window.questions.stealth import StealthMode
from stealthlab.sandbox.window.screenshot import save_heat_table
from stealthlab.sandbox.window.state import Dialog, State
from stealthlab.sandbox.window.ui.keyboard import US_LAYOUT, names_of_key
from stealthlab.sandbox.wording.heat import HEAT_WORDS

PLANNING = (Family.SEARCH, Family.EDIT, Family.PLAY, Family.QUESTIONS)
EVERY = tuple(Family)
HEAT_KEYS = "12345689"  # 7 is the editor's map of the change
PAGED = (Family.SEARCH, Family.DIRECTOR, Family.EDIT, Family.PLAY)
BUILDING, PATROLS = "Building a level", "Enemies and patrols"
ZOOM_STEP = 1.25
PAN_SHARE = 0.08  # of the view's height


def _in_tree(state: State) -> bool:
    return isinstance(state.mode, TreeMode)


def _in_list(state: State) -> bool:
    return not _in_tree(state)


def _mode(key: str, label: str, about: str, mode: type[Mode]) -> Action:
    return Action(
        "Modes", (key,), label, about, lambda s: s.switch(mode), lambda s: type(s.mode) is mode, families=EVERY
    )


def _heat_about(kind: HeatKind) -> str:
    title, _, meaning = HEAT_WORDS[kind]
    return f"{title}: {meaning[0].lower()}{meaning[1:]}"


def _heat(kind: Heat | RunHeat) -> Action:
    return _heat_action(
        (HEAT_KEYS[[*type(kind)].index(kind)],),
        HEAT_WORDS[kind].title,
        _heat_about(kind),
        lambda s: _flip(s.mode.heat.shown, kind),
        lambda s: kind in s.mode.heat.shown,
        lambda s: kind in s.mode.heat.kinds and (kind in AMONG_ATTEMPTS or not s.controls.shows_attempts),
        families=(Family.DIRECTOR,) if isinstance(kind, RunHeat) else PLANNING,
    )


def _overlay(key: str, about: str, overlay: Overlay) -> Action:
    return _view(
        (key,),
        "",
        about,
        lambda s: _flip(s.controls.overlays, overlay),
        lambda s: overlay in s.controls.overlays,
        families=PLANNING,
    )


def _tool(key: str, label: str, about: str, tool: Tool) -> Action:
    return _director((key,), label, about, lambda s: s.mode.toggle(tool), lambda s: tool in s.mode.tools)


def _edit_tool(key: str, label: str, about: str, tool: type[EditTool], group: str = BUILDING) -> Action:
    action = _tools((key,), label, about, lambda s: s.mode.choose_tool(tool), lambda s: type(s.mode.tool) is tool)
    return replace(action, group=group)


def _pan(arrow: str, side: str, dx: int, dy: int) -> Action:
    def run(state: State) -> None:
        reach = PAN_SHARE * state.controls.view.camera.size[1]
        state.controls.view.drag(dx * reach, dy * reach, 1)

    return _view((f"Shift+{arrow}",), "", f"Pan {side}, or turn space-time", run, repeats=True)


def _flip(members: set[Any], member: object) -> None:
    members ^= {member}


def _escape(state: State) -> None:
    if state.dialog:
        state.dismiss()
    elif state.mode is state.map:
        state.mode.deselect()
    elif state.mode.running.busy and not state.mode.has_hold:
        state.mode.running.stop.set()
    else:
        state.mode.deselect()


def _next_deed(state: State) -> None:
    if state.controls.query.cell:
        state.controls.list_by_next("deed")
    else:
        state.tell("Click a cell first.")


def _next_page(state: State) -> None:
    state.controls.page = after(state.controls.page, list(Page)[: len(state.mode.page_titles)])


def _new_seed() -> int:
    return random.randrange(1, 100_000)  # short enough to note down


def _go_to(state: State, share: float) -> None:
    state.controls.playing = False
    state.mode.seek(share * state.mode.length)


_play = partial(Action, "Playback")
_view, _app = (partial(Action, group, families=EVERY) for group in ("View", "Level"))
_heat_action = partial(Action, "Heat maps", families=(*PLANNING, Family.DIRECTOR))
_held = partial(_play, repeats=True)
_list = partial(Action, "The list of playthroughs", applies=_in_list, families=(Family.SEARCH,))
_tree = partial(Action, "The search tree", applies=_in_tree, families=(Family.SEARCH,))
_searching, _director = partial(_app, families=PLANNING), partial(Action, "The Director", families=(Family.DIRECTOR,))
_tools, _enemies, _edit = (partial(Action, group, families=(Family.EDIT,)) for group in (BUILDING, PATROLS, "Editing"))
_attempt = partial(
    Action, "Playing it yourself", applies=lambda s: isinstance(s.mode, AttemptMode), families=(Family.PLAY,)
)
_asking = partial(Action, "Questions", families=(Family.QUESTIONS,))
_map = partial(Action, "An imported map", families=(Family.MAP,))
_surviving = partial(Action, "Playing a survivor", families=(Family.SURVIVOR,))
_asking_runs = partial(Action, "Questions under the Director", families=(Family.RUN_QUESTIONS,))

# fmt: off
ACTIONS = {
    "playthrough": _mode("V", "Watch", "Watch one playthrough", PlaythroughMode),
    "crowd": _mode("C", "Crowd", "Watch all playthroughs at once", CrowdMode),
    "tree": _mode("T", "Step through the tree", "Step through the tree of one search", TreeMode),
    "space-time": _mode("Y", "Space-time", "See the tree with time drawn upward", SpaceTimeMode),
    "questions": Action("Modes", ("F2",), "Questions", "Ask about stealth, routes, guards and changes",
                        State.start_asking, lambda s: s.mode.family in (Family.QUESTIONS, Family.RUN_QUESTIONS),
                        families=EVERY),
    "director": _mode("A", "Director", "Play the level under the AI Director", DirectorMode),
    "edit": _mode("E", "Edit", "Edit the level, with live heat maps", EditMode),
    "attempt": Action("Modes", ("P",), "Play", "Play the level yourself", State.start_playing,
                      lambda s: isinstance(s.mode, AttemptMode | SurvivorMode), families=EVERY),
    "map": Action("Modes", ("F6",), "Map", "See an imported map's roles and warnings",
                  lambda s: s.switch(PlaythroughMode if s.mode is s.map else MapMode), lambda s: s.mode is s.map,
                  lambda s: bool(s.map.survey), families=EVERY),
    "shown": Action("Modes", ("F3",), "", "Show the searches or the attempts",
                    lambda s: s.show(next_member(s.controls.shown)), lambda s: s.controls.shows_attempts,
                    families=(Family.SEARCH, Family.EDIT)),

    "play": _play(("Space",), "", "Play or pause", lambda s: s.mode.toggle_play()),
    "back": _held(("←",), "", "Back one tick or sample", lambda s: s.mode.step(-1)),
    "forward": _held(("→",), "", "Forward one tick or sample", lambda s: s.mode.step(1)),
    "start": _play(("Home",), "", "Go to the start", lambda s: _go_to(s, 0)),
    "end": _play(("End",), "", "Go to the end", lambda s: _go_to(s, 1)),
    "previous": _held(("↑",), "", "The previous playthrough, search, run or item", lambda s: s.mode.choose(-1),
                      families=EVERY),
    "next": _held(("↓",), "", "The next playthrough, search, run or item", lambda s: s.mode.choose(1),
                  families=EVERY),
    "slower": _play((",",), "", "Slower", lambda s: s.mode.change_speed(-1)),
    "faster": _play((".",), "", "Faster", lambda s: s.mode.change_speed(1)),

    **{kind.value: _heat(kind) for kind in (*Heat, *RunHeat)},
    "no-heat": _heat_action(("0",), "", "Switch them all off", lambda s: s.mode.heat.shown.clear()),
    "around": _heat_action(("I",), "", "Count only the time around the timeline's cursor",
                           lambda s: toggle(s.mode.heat, "around_now"), lambda s: s.mode.heat.around_now),
    "leg": _heat_action(("Q",), "", "Count only one leg of a mission, and then the next", lambda s: s.mode.next_leg(),
                        families=(Family.SEARCH,)),
    "narrower": _heat_action(("[",), "", "Shorten that time", lambda s: s.mode.heat.nudge_alpha(-1), repeats=True),
    "wider": _heat_action(("]",), "", "Lengthen that time", lambda s: s.mode.heat.nudge_alpha(1), repeats=True),

    "cones": _overlay("K", "Show vision cones", Overlay.CONES),
    "watched": _overlay("G", "Shade the cells that may be seen just now", Overlay.WATCHED),
    "routes": _overlay("R", "Show patrol routes", Overlay.ROUTES),
    "lanes": _view(("F4",), "", "Show each enemy's lane under the timeline", lambda s: toggle(s.controls, "with_lanes"),
                   lambda s: s.controls.with_lanes, families=(Family.SEARCH, Family.EDIT, Family.PLAY)),
    "fit": _view(("F",), "", "Fit the level to the view", lambda s: s.controls.view.fit()),
    "zoom-in": _view(("+", "="), "", "Zoom in", lambda s: s.controls.view.zoom(ZOOM_STEP), repeats=True),
    "zoom-out": _view(("-",), "", "Zoom out", lambda s: s.controls.view.zoom(1 / ZOOM_STEP), repeats=True),
    "pan-left": _pan("←", "left", 1, 0),
    "pan-right": _pan("→", "right", -1, 0),
    "pan-up": _pan("↑", "up", 0, 1),
    "pan-down": _pan("↓", "down", 0, -1),

    "sort": _list(("S",), "", "Sort by the next column", lambda s: s.controls.list_by_next("sort")),
    "reverse": _list(("Z",), "", "Reverse the order",
                     lambda s: s.controls.list_by(descending=not s.controls.query.descending)),
    "ending": _list(("X",), "", "Filter by how they end",
                    lambda s: s.controls.list_by(ending=after(s.controls.query.ending, s.controls.endings))),
    "deed": _list(("U",), "", "In the clicked cell: pass, fight or die", _next_deed),
    "unfilter": _list(("Backspace",), "Reset", "Reset the filters and the order",
                      lambda s: s.controls.list_by(**vars(Query()))),

    "fight": _tree(("J",), "Fight", "Jump to the next fight", lambda s: s.mode.jump(FIGHTS, "fight")),
    "death": _tree(("D",), "Death", "Jump to the next death or alarm", lambda s: s.mode.jump(DEATHS, "dead state")),
    "pickup": _tree(("H",), "Pickup", "Jump to the next pickup or action",
                    lambda s: s.mode.jump((*PICKUPS, *DEEDS), "pickup")),
    "solution": _tree(("L",), "Solution", "Jump to the solution", lambda s: s.mode.jump_to_solution()),
    "colour": _tree(("B",), "", "Colour edges by time, health or progress",
                    lambda s: setattr(s.mode, "colouring", after(s.mode.colouring, s.mode.colourings))),
    "alone": _tree(("W",), "", "In space-time, the next enemy alone", lambda s: s.mode.show_next_alone(),
                   applies=lambda s: isinstance(s.mode, SpaceTimeMode)),
    "replay": _tree(("Enter",), "Replay this branch", "Replay the lit branch", lambda s: s.mode.replay()),

    "question": _asking(("Tab",), "", "The next question", lambda s: s.switch(after(type(s.mode), QUESTIONS))),
    "work-out": _asking(("Enter",), "Work it out", "Work out the styles, the guards or the sweep",
                        lambda s: s.mode.work_out()),
    "showing": _asking(("B",), "", "The proof's spread, or each of its ways",
                       lambda s: s.mode.show(after(s.mode.showing, s.mode.showings)),
                       applies=lambda s: isinstance(s.mode, StealthMode)),
    "run-question": _asking_runs(("Tab",), "", "The next question",
                                 lambda s: s.switch(after(type(s.mode), RUN_QUESTIONS))),
    "play-runs": _asking_runs(("Enter",), "Work it out", "Play the runs that answer it", lambda s: s.mode.work_out()),

    "mesh": _tool("M", "Mesh", "The navigation mesh and its graph", Tool.MESH),
    "flow": _tool("W", "Flow", "Flow distance, and the escape route", Tool.FLOW),
    "active": _tool("S", "Active", "The Active Area Set, in blue", Tool.ACTIVE),
    "visible": _tool("U", "Visible", "Potential visibility, in yellow", Tool.VISIBLE),
    "wanderers": _tool("Z", "Counts", "Wanderers that are still only counts", Tool.WANDERERS),
    "bosses": _tool("B", "Bosses", "Boss slots, and the cards dealt to them", Tool.BOSSES),
    "loot": _tool("L", "Loot", "Loot spots", Tool.LOOT),
    "follow": _director(("X",), "Follow", "The camera follows the team",
                        lambda s: s.controls.view.toggle_following(), lambda s: s.controls.view.following),
    "difficulty": _director(("D",), "", "The next difficulty",
                            lambda s: s.mode.restart(difficulty=after(s.mode.difficulty, DIFFICULTIES))),
    "reroll": _director(("N",), "New seed", "Play with a new seed", lambda s: s.mode.restart(seed=_new_seed()),
                        families=(Family.DIRECTOR, Family.SURVIVOR)),
    "restart": _director(("F5",), "Restart", "Play this run from its start", lambda s: s.mode.replay()),
    "freeze": _director(("G",), "Freeze", "Save this run's population as a scripted level", lambda s: s.mode.freeze()),
    "keep-run": _director(("K",), "Save", "Save a run by hand as results", lambda s: s.mode.save()),

    "select": _edit_tool("S", "Select", "Select, move and reshape", select.SelectTool),
    "wall": _edit_tool("B", "Wall", "Draw a wall", build.WallTool),
    "glass": _edit_tool("Shift+G", "Glass", "Draw a wall that stops only feet", build.GlassTool),
    "cover": _edit_tool("Shift+C", "Cover", "Draw cover, which hides the player", build.CoverTool),
    "room": _edit_tool("Shift+R", "Room", "Draw the four walls of a room", build.RoomTool),
    "doorway": _edit_tool("Shift+W", "Doorway", "Cut a doorway in a wall", build.DoorwayTool),
    "place-start": _edit_tool("Q", "Start", "Place the start", place.StartTool),
    "place-goal": _edit_tool("X", "Goal", "Place the goal", place.GoalTool),
    "place-item": _edit_tool("Shift+I", "Item", "Place a key, a switch or loot", place.ItemTool),
    "place-door": _edit_tool("Shift+D", "Door", "Place a door", build.DoorTool),
    "place-passage": _edit_tool("Shift+P", "Passage", "Draw a vent, a ladder or stairs", place.PassageTool),
    "link": _edit_tool("L", "Link", "Make one thing wait on another", link.LinkTool),
    "place-pack": _edit_tool("H", "Pack", "Place a health pack", place.PackTool),
    "place-loot": _edit_tool("J", "Loot spot", "Place a loot spot for the Director", place.LootTool),
    "option": _tools(("Shift+Tab",), "", "The kind of wall, item or doorway",
                     lambda s: s.mode.tool.choose_option(after(s.mode.tool.option, s.mode.tool.options)),
                     applies=lambda s: bool(s.mode.tool.options)),
    "snap": _tools(("/",), "", "What places snap to",
                   lambda s: setattr(s.mode.editor, "snap", after(s.mode.editor.snap, SNAPS))),

    "place-enemy": _edit_tool("D", "Enemy", "Place an enemy", place.EnemyTool, PATROLS),
    "place-camera": _edit_tool("Shift+A", "Camera", "Mount a sweeping camera", place.CameraTool, PATROLS),
    "patrol": _edit_tool("W", "Walk", "Click out a patrol", patrol.PatrolTool, PATROLS),
    "turn": _edit_tool("U", "Turn", "Add a turn to a patrol", patrol.TurnTool, PATROLS),
    "wait": _enemies(("Z",), "Wait", "Add a second's wait to a patrol", lambda s: s.mode.run(patrol.add_wait)),
    "return": _enemies(("Ctrl+R",), "", "How a patrol returns: back or round",
                       lambda s: s.mode.run(patrol.switch_return)),

    "undo": _edit(("Ctrl+Z",), "Undo", "Undo", lambda s: s.mode.take_back(Editor.undo), repeats=True),
    "redo": _edit(("Ctrl+Y", "Ctrl+Shift+Z"), "Redo", "Redo", lambda s: s.mode.run(Editor.redo), repeats=True),
    "duplicate": _edit(("Ctrl+D",), "Copy", "Duplicate the selection", lambda s: s.mode.run(Editor.duplicate)),
    "delete": _edit(("Delete", "Backspace"), "Delete", "Delete the selection",
                    lambda s: s.mode.take_back(Editor.delete)),
    "select-all": _edit(("Ctrl+A",), "All", "Select everything",
                        lambda s: s.mode.editor.select(every_item(s.mode.editor.draft.level))),
    "finish": _edit(("Enter",), "Done", "End a polygon or a tool", lambda s: s.mode.finish()),
    "difference": _edit(("7",), "Where", "Map the change since the save",
                        lambda s: toggle(s.mode, "with_difference"), lambda s: s.mode.with_difference),

    "use": _attempt((USE_KEY,), "Use", "Use what is in reach", lambda s: s.mode.use()),
    "sneak": _attempt((SNEAK_KEY,), "Sneak", "Keep sneaking, as if Shift were held", lambda s: s.mode.toggle_sneaking(),
                      lambda s: isinstance(s.mode, AttemptMode) and s.mode.sneaks),
    "take-down": _attempt((TAKEDOWN_KEY,), "Take down", "Take down the guard in reach", lambda s: s.mode.take_down(),
                          by_place=True),
    "throw": _attempt((THROW_KEY,), "Throw", "Aim a stone; press again to throw it",
                      lambda s: s.mode.aim_or_throw(), lambda s: isinstance(s.mode, AttemptMode) and s.mode.is_aiming,
                      by_place=True),
    "advise": _attempt(("H",), "Finish from here", "Have the planner finish from here", lambda s: s.mode.advise()),
    "ghost": _attempt(("B",), "Ghost", "Run beside a found playthrough", lambda s: toggle(s.mode, "with_ghost"),
                      lambda s: isinstance(s.mode, AttemptMode) and s.mode.with_ghost),
    "retry": _attempt(("Backspace",), "Retry", "Start the attempt over", lambda s: s.mode.retry()),
    "rewatch": _attempt(("Enter",), "Replay", "Replay the attempt", lambda s: s.mode.replay()),
    "keep": _attempt(("U",), "Save", "Save the attempt as results", lambda s: s.mode.save()),
    "playtests": _attempt(("L",), "Watch the playtests", "Replay real players' runs",
                          lambda s: s.switch(PlaytestsMode)),
    "shove": _surviving(("Z",), "Shove", "Shove, as the right button does", lambda s: s.mode.order(Command.SHOVE)),
    "heal": _surviving(("Q",), "Heal", "Use a kit, or pills in a fight", lambda s: s.mode.order(Command.HEAL)),
    "revive": _surviving((USE_KEY,), "Revive", "Help up a fallen teammate", lambda s: s.mode.order(Command.REVIVE)),
    "reload": _surviving(("R",), "Reload", "Reload", lambda s: s.mode.order(Command.RELOAD)),
    "review": _surviving(("Enter",), "Review", "End the run, and see the Director's reasons",
                         lambda s: s.mode.review()),
    "again": _surviving(("Backspace",), "Retry", "Start the run over", lambda s: s.mode.restart()),

    "map-start": _map(("Q",), "Place start", "Place the start by a click", lambda s: s.map.start_placing(Role.START),
                      lambda s: s.map.placing == Role.START),
    "map-goal": _map(("X",), "Place goal", "Place the goal by a click", lambda s: s.map.start_placing(Role.GOAL),
                     lambda s: s.map.placing == Role.GOAL),
    "map-undo": _map(("Ctrl+Z",), "Undo", "Undo the last change to the recipe", lambda s: s.map.undo()),
    "map-page": _map(("Tab",), "", "The layers or the warnings", lambda s: toggle(s.map, "shows_warnings")),

    "open": _app(("O", "Ctrl+O"), "", "Open another level", lambda s: s.toggle_dialog(Dialog.OPEN)),
    "save": _app(("Ctrl+S",), "Save", "Save the level", lambda s: s.file_sync.save()),
    "search": _searching(("F5",), "Analyse", "Run the searches and the attempts again", lambda s: s.search()),
    "seed": _searching(("N",), "New seed", "Search with a new seed", lambda s: s.search(seed=_new_seed())),
    "style": _searching(("M",), "", "Search in the next style",
                        lambda s: s.search(style=after(s.live.settings.style, list(STYLES)))),
    "cancel": _app(("Esc",), "Cancel", "Close a dialog, cancel a search, or deselect", _escape),
    "page": _app(("Tab",), "", "The panel's next page", _next_page, families=PAGED),
    "export": _searching(("Ctrl+E",), "", "Save the heat maps as CSV", save_heat_table),
    "screenshot": _app(("F12",), "", "Save a screenshot", lambda s: setattr(s, "wants_screenshot", True)),
    "help": _app(("?", "F1"), "Help", "List the hotkeys", lambda s: s.toggle_dialog(Dialog.HELP)),
}
# fmt: on
# As they read while the attempts are shown.
ATTEMPT_ACTIONS = ACTIONS | {
    switch.value: replace(ACTIONS[switch], label=HEAT_WORDS[kind].title, about=_heat_about(kind))
    for switch, kind in AMONG_ATTEMPTS.items()
}


@cache
def actions_of(family: Family) -> dict[str, Action]:
    """Within a family of modes, a key has one meaning."""
    return {name: action for name, action in ACTIONS.items() if family in action.families}


def action_for(event: pygame.Event, family: Family) -> str | None:
    by_key = {key: name for name, action in actions_of(family).items() for key in action.keys}
    placed = by_key.get(US_LAYOUT.get(event.scancode, "").upper())
    if placed and ACTIONS[placed].by_place and not event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
        return placed
    return next((by_key[key] for key in names_of_key(event) if key in by_key), None)


def perform(name: str, state: State) -> None:
    if name in actions_of(state.mode.family) and ACTIONS[name].applies(state):
        ACTIONS[name].run(state)

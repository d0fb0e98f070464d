"""What a person has set, which the modes share, and what an action on it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import Any, TypeVar

import pygame

from stealthlab.planner.settings import STUDY_RUNS, RunSettings
from stealthlab.sandbox.draw.scene import Overlay
from stealthlab.sandbox.window.listing import SEARCH_ENDINGS, Ending, Query
from stealthlab.sandbox.window.view import View

Choice = TypeVar("Choice")


class Family(Enum):
    """Modes of one family share their hotkeys."""

    SEARCH = auto()
    DIRECTOR = auto()
    EDIT = auto()
    PLAY = auto()
    QUESTIONS = auto()
    MAP = auto()
    SURVIVOR = auto()
    RUN_QUESTIONS = auto()


DIRECTED = (Family.DIRECTOR, Family.SURVIVOR, Family.RUN_QUESTIONS)
WITH_LEVEL = tuple(family for family in Family if family != Family.MAP)


class Page(StrEnum):
    """Of the side panel."""

    MODE = "Mode"
    RESULTS = "Results"
    SETTINGS = "Settings"
    SEARCHES = "Searches"


class Menu(StrEnum):
    """Of the top bar, by the words on its button."""

    FILE = "File"
    MODES = "More"
    VIEW = "View"
    HEAT = "Heat maps"


class Shown(StrEnum):
    """What the replay, the crowd, the list and the heat maps are of."""

    SEARCHES = "Searches"
    ATTEMPTS = "Attempts"


def after(choice: Choice, choices: Sequence[Choice]) -> Choice:
    return choices[(choices.index(choice) + 1) % len(choices)]


def next_member(member: Enum) -> Enum:
    return after(member, list(type(member)))


def toggle(owner: object, name: str) -> None:
    setattr(owner, name, not getattr(owner, name))


@dataclass
class Controls:
    run_settings: RunSettings
    study_runs: int = STUDY_RUNS
    view: View = field(default_factory=View)
    overlays: set[Overlay] = field(default_factory=lambda: {Overlay.CONES})
    page: Page = Page.MODE
    shown: Shown = Shown.SEARCHES
    time: float = 0.0  # s
    playing: bool = True
    held: set[int] = field(default_factory=set)  # scancodes
    query: Query = field(default_factory=Query)
    list_top: int = 0  # the first row in view
    enemies_top: int = 0
    with_lanes: bool = False
    lanes_top: int = 0
    enemies_in_searches: bool = False  # which table the page of enemies has
    shows_steps: bool = True  # that page has a mission's steps instead
    reveal_selected: bool = False  # scroll the list to it, on the next frame

    def reset_lists(self) -> None:
        self.query, self.list_top, self.enemies_top, self.reveal_selected = Query(), 0, 0, False

    @property
    def shows_attempts(self) -> bool:
        return self.shown == Shown.ATTEMPTS

    @property
    def endings(self) -> Sequence[Ending]:
        return tuple(Ending) if self.shows_attempts else SEARCH_ENDINGS

    @property
    def shift(self) -> bool:
        return bool(self.held & {pygame.KSCAN_LSHIFT, pygame.KSCAN_RSHIFT})

    def list_by(self, **changes: Any) -> None:
        """Change how the list is sorted or filtered."""
        self.query, self.list_top, self.page = replace(self.query, **changes), 0, Page.MODE

    def list_by_next(self, name: str) -> None:
        self.list_by(**{name: next_member(getattr(self.query, name))})


@dataclass(frozen=True)
class Action:
    group: str
    keys: tuple[str, ...]
    label: str  # on its button
    about: str  # in its tooltip and the help
    run: Callable[[Any], object]
    is_on: Callable[[Any], bool] = lambda state: False
    applies: Callable[[Any], bool] = lambda state: True
    repeats: bool = False  # while its key is held
    by_place: bool = False  # its key is the one that lies where the named one does on a US keyboard
    families: tuple[Family, ...] = WITH_LEVEL  # of the modes that have it

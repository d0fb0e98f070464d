"""Styles: the parameters that turn the one search into different kinds of player. Each is a file in assets/styles."""

import tomllib
from typing import Any, NamedTuple

from stealthlab.assets import FOLDER

DEFAULT_STYLE = "explorer"
NO_LIMIT = 10_000


class Wants(NamedTuple):
    """What the player will do, and what it prefers. A playthrough costs its seconds, and the last three."""

    fights: bool = True  # otherwise any edge that is seen is refused
    clean: bool = False  # any edge that is sensed or makes a noise is refused too
    most_takedowns: int = NO_LIMIT
    most_stones: int = NO_LIMIT
    wary_below: float = 0.0  # the share of full health under which the player refuses fights and goes for a pack
    kill_worth: float = 0.0  # s off for each kill; above 0, the guide hunts
    health_worth: float = 0.0  # s more for ending with no health than with all of it
    takedown_worth: float = 0.0  # s off for each takedown; above 0, the guide stalks


class Tuning(NamedTuple):
    """How the search looks for that. The defaults are the paper's."""

    # How the tree grows.
    in_time: bool = False  # the nearest node must be able to reach the sample in time
    time_weight: float = 1.0  # in nearness, a second counts as this share of the distance walked in one
    full_speed: bool = False  # move at full speed and wait; otherwise creep, at one speed along each edge
    bounded: bool = False  # sample under a growing bound on the finishing time; otherwise over the whole horizon
    first_slack: float = 0.0  # how far the bound starts above the shortest walk, as a share of it, at pace 1
    growth: float = 0.0  # the share of the shortest walk that it rises by in as many samples as there are spots
    pace_spread: float = 1.0  # each search's pace lies between 1 over this and this, and scales the two above
    # The guide, which follows a route to the goal.
    guide_after: int = -1  # samples before its first; -1 for never
    guide_run: int = 1  # of its samples for each uniform one
    guide_leads: bool = False  # its samples grow from its own node, not from the nearest
    direct: bool = False  # its first route over waypoints is the shortest, and it waits only after a setback
    unseen_within: float = 0.0  # it traces unseen ways that take up to this many times the fastest; 0 for none
    # Once there is a way.
    patience: int = 0  # samples to go on for after each cheaper playthrough, on a small level
    legs_at_once: int = 24  # that are pulled taut, at the most
    halvings: int = 0  # spent on each corner and wait that is cut; 0 leaves the way as it was found


class Style(NamedTuple):
    wants: Wants
    tuning: Tuning

    def tuned(self, **changes: Any) -> "Style":
        return self._replace(tuning=self.tuning._replace(**changes))


def _read_styles() -> tuple[dict[str, Style], dict[str, str]]:
    styles, descriptions = {}, {}
    for path in sorted((FOLDER / "styles").glob("*.toml"), key=lambda path: (path.stem != DEFAULT_STYLE, path.stem)):
        tables = tomllib.loads(path.read_text("utf-8"))
        descriptions[path.stem] = tables["about"]
        # Each in its field's own type, or the search would be compiled anew.
        wants, tuning = (
            {key: kind.__annotations__[key](value) for key, value in tables.get(name, {}).items()}
            for name, kind in Style.__annotations__.items()
        )
        styles[path.stem] = Style(Wants(**wants), Tuning(**tuning))
    return styles, descriptions


STYLES, DESCRIPTIONS = _read_styles()

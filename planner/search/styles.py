"""Styles: the parameters that turn the one search into different kinds of player. The defaults are the paper's."""

from typing import NamedTuple


class Style(NamedTuple):
    in_time: bool = False  # the nearest node must be able to reach the sample in time
    time_weight: float = 1.0  # in nearness, a second counts as this share of the distance walked in one
    full_speed: bool = False  # move at full speed and wait; otherwise creep, at one speed along each edge
    bounded: bool = False  # sample under a growing bound on the finishing time; otherwise over the whole horizon
    first_slack: float = 0.0  # how far the bound starts above the shortest walk, as a share of it, at pace 1
    growth: float = 0.0  # the share of the shortest walk that it rises by in as many samples as there are spots
    pace_spread: float = 1.0  # each search's pace lies between 1 over this and this, and scales the two above
    scout_after: int = -1  # samples, after which every other one follows a route to the goal; -1 for never


PAPER = Style()
EXPLORER = Style(
    in_time=True,
    time_weight=0.5,
    full_speed=True,
    bounded=True,
    first_slack=1.0,
    growth=8.0,
    pace_spread=4.0,
    scout_after=200,
)
STYLES = {"explorer": EXPLORER, "paper": PAPER}

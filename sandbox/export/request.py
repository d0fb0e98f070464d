"""What `stealthlab render` is asked for, checked before any work starts."""

import math
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from stealthlab.engine.errors import InputError

Show = Literal["playthrough", "crowd", "tree", "space-time", "level"]
Of = Literal["searches", "attempts"]
SearchHeatName = Literal[
    "movement", "player-deaths", "combat", "enemy-deaths", "time-spent", "exposure", "takedowns", "noise"
]
AttemptHeatName = Literal["attempts-movement", "spotted", "ended", "waiting", "attempts-takedowns", "attempts-noise"]
HeatName = Literal[SearchHeatName, AttemptHeatName]
OverlayName = Literal["cones", "watched", "routes", "none"]

SUFFIXES = (".png", ".gif", ".webp")
PICTURE_WIDTH, ANIMATION_WIDTH = 1280, 880  # pixels
LEAST_SIDE, MOST_SIDE = 320, 7680


@dataclass(frozen=True)
class RenderRequest:
    output: Path
    show: Show = "playthrough"
    heat: tuple[HeatName, ...] = ()
    overlays: tuple[OverlayName, ...] = ()  # none for the usual ones
    search: int | None = None
    death: bool = False
    time: float | None = None
    step: int | None = None
    around: float | None = None
    colour: str = "plain"
    size: str | None = None
    speed: float | None = None
    of: Of | None = None  # by default, what the other options point to
    attempt: int | None = None
    leg: str | None = None
    enemy: str | None = None

    def __post_init__(self) -> None:
        faults = []
        if self.output.suffix.lower() not in SUFFIXES:
            faults.append(f"{self.output}: the name must end in one of {', '.join(SUFFIXES)}")
        elif os.path.isdir(self.output):  # noqa: PTH112 - unlike pathlib's, this takes any name without raising
            faults.append(f"{self.output}: is a folder")
        elif not os.path.isdir(self.output.parent):  # noqa: PTH112
            faults.append(f"{self.output}: its folder does not exist")
        for name in ("search", "attempt", "time", "step", "around", "speed"):
            value, may_be_zero = getattr(self, name), name != "speed"
            if value is not None and not (0 < value < math.inf or (may_be_zero and value == 0)):
                faults.append(f"--{name} must be {'0 or more' if may_be_zero else 'more than 0'}, not {value}")
        if self.size and not (re.fullmatch(r"\d{1,5}([xX×]\d{1,5})?", self.size) and self._sides_fit()):
            sides = f"each from {LEAST_SIDE} to {MOST_SIDE}"
            faults.append(f"--size must be WIDTH or WIDTHxHEIGHT, {sides}, not {self.size!r}")
        if self.time is not None and self.is_tree:
            faults.append("--time does not go with a tree; --step chooses its sample")
        if self.step is not None and not self.is_tree:
            faults.append("--step goes with --show tree or --show space-time")
        if self.is_of_attempts and self.is_tree:
            faults.append(f"--show {self.show} draws a search, and attempts have no tree")
        if self.is_of_attempts and self.search is not None:
            faults.append("--search does not go with attempts; --attempt chooses one of those")
        if self.of == "searches" and self.attempt is not None:
            faults.append("--attempt does not go with --of searches; --search chooses one of those")
        if faults:
            raise InputError("\n".join(faults))

    def _sides_fit(self) -> bool:
        return all(side is None or LEAST_SIDE <= side <= MOST_SIDE for side in self.pixels)

    @property
    def warnings(self) -> list[str]:
        """One for each option that has nothing to act on."""
        of_one_search = self.is_tree or self.show == "playthrough"
        options = (
            ("search", self.search is not None and not of_one_search, f"with --show {self.show}"),
            ("attempt", self.attempt is not None and not of_one_search, f"with --show {self.show}"),
            ("death", self.death and self.show != "playthrough", f"with --show {self.show}"),
            ("death", self.death and self.show == "playthrough" and self.attempt is not None, "with --attempt"),
            ("colour", self.colour != "plain" and not self.is_tree, "without --show tree or --show space-time"),
            ("around", self.around is not None and not self.heat, "without --heat"),
            ("leg", self.leg is not None and not self.heat, "without --heat"),
            ("enemy", self.enemy is not None and self.show != "space-time", "without --show space-time"),
            ("speed", self.speed is not None and not self.is_animation, "in a .png"),
        )
        return [f"--{name} does nothing {when}" for name, idle, when in options if idle]

    @property
    def is_of_attempts(self) -> bool:
        if self.of or self.attempt is not None:
            return self.of != "searches"
        return self.search is None and not self.is_tree and any(name in get_args(AttemptHeatName) for name in self.heat)

    @property
    def drawn_heat(self) -> list[str]:
        """Of attempts, `movement`, `takedowns` and `noise` are their own."""
        theirs = get_args(AttemptHeatName) * self.is_of_attempts
        return [*dict.fromkeys(f"attempts-{name}" if f"attempts-{name}" in theirs else name for name in self.heat)]

    @property
    def needs_attempts(self) -> bool:
        return self.is_of_attempts or any(name in get_args(AttemptHeatName) for name in self.heat)

    @property
    def needs_searches(self) -> bool:
        return not self.is_of_attempts or bool({*self.drawn_heat} - {*get_args(AttemptHeatName), "exposure"})

    @property
    def drawn_overlays(self) -> tuple[OverlayName, ...]:
        return self.overlays or (("cones", "routes") if self.show == "level" else ("cones",))

    @property
    def is_animation(self) -> bool:
        return self.output.suffix.lower() != ".png"

    @property
    def is_tree(self) -> bool:
        return self.show in ("tree", "space-time")

    @property
    def pixels(self) -> tuple[int, int | None]:
        """Width, and height if it was given."""
        if not self.size:
            return ANIMATION_WIDTH if self.is_animation else PICTURE_WIDTH, None
        width, *height = map(int, re.findall(r"\d+", self.size))
        return width, height[0] if height else None

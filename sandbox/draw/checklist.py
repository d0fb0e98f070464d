"""The mission as a checklist, which is ticked as a replay goes."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from stealthlab.engine.level.facts import is_met, named_facts
from stealthlab.engine.play.playthrough import ROUNDING, Outcome
from stealthlab.engine.rules.events import Event
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.prerequisites import prerequisites_of
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.overlays.mission import symbol_of
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.symbols import Symbol, symbol
from stealthlab.sandbox.draw.text import write
from stealthlab.sandbox.draw.theme import COLOURS, faded
from stealthlab.sandbox.wording import percent
from stealthlab.sandbox.wording.things import clause_words

WIDTH, ROW, PADDING = 164, 21, 9  # points
NEEDED, HELPFUL, OPTIONAL = "To finish", "May help", "Optional"


class Entry(NamedTuple):
    words: str
    symbol: Symbol
    usable: int | None = None
    clause: str | tuple[str, ...] | None = None  # of a condition. With neither, it is the goal.


@lru_cache(2)
def checklist_of(occupancy: Occupancy) -> dict[str, list[Entry]]:
    """By heading. An item may help if a condition names it, or it gives rounds or stones, or makes a noise."""
    level, named = occupancy.level, named_facts(occupancy.level)
    things = {thing.name: Entry(thing.name, symbol_of(thing), index) for index, thing in enumerate(level.usables)}
    clauses: dict[str, str | tuple[str, ...]] = {}
    for name in prerequisites_of(level, occupancy.floor_plan) or ():
        needs = level.usables[index].needs if name in things and (index := things[name].usable) is not None else ()
        clauses |= {clause_words(clause): clause for clause in (*needs, name)}
    clauses |= {clause_words(clause): clause for clause in level.goal.needs}
    needed = [things.get(words) or Entry(words, "unlocked", clause=clause) for words, clause in clauses.items()]
    sections: dict[str, list[Entry]] = {NEEDED: [*needed, Entry("the goal", "goal")], HELPFUL: [], OPTIONAL: []}
    for item in level.items:
        if item.name not in clauses:
            helps = item.name in named or item.ammo or item.stones or item.noise
            sections[HELPFUL if helps else OPTIONAL].append(things[item.name])
    return {heading: entries for heading, entries in sections.items() if entries}


def share_done(entry: Entry, scene: Scene) -> float:
    """Of the scene's crowd, or else of its one playthrough."""
    runs, due = scene.crowd or (scene.playthrough and scene.playthrough.alone()), scene.time + ROUNDING
    if entry.clause:
        return float(bool(scene.moment and not scene.crowd and is_met((entry.clause,), scene.moment.mission.facts)))
    if not runs:
        return 0.0
    if entry.usable is None:
        return float(np.mean((runs.headers["outcome"] == Outcome.GOAL) & (runs.durations <= due))) * scene.is_whole
    uses, owners = runs.of(Event.USE)
    return len(np.unique(owners[(uses["subject"] == entry.usable) & (uses["end"] <= due)])) / len(runs)


def draw_checklist(surface: pygame.Surface, room: pygame.Rect, scene: Scene, point: float) -> pygame.Rect:
    """From the top of `room`. A section that is too long shows its rows from the first that is not done."""
    if not isinstance(scene.occupancy, Occupancy):
        return room.move_to(height=0)
    sections = checklist_of(scene.occupancy)
    spare, counts = int((room.height / point - PADDING) / ROW) - len(sections), []
    for entries in sections.values():
        counts.append(max(min(len(entries), spare), 0))
        spare -= counts[-1]
    card = room.move_to(height=((sum(counts) + len(sections)) * ROW + PADDING) * point)
    sprites.draw_plate(surface, card, faded(COLOURS.panel, 0.94), 6 * point)
    row = pygame.FRect(card.left, card.top + PADDING / 2 * point, card.width, ROW * point)
    row.inflate_ip(-2 * PADDING * point, 0)
    for (heading, entries), count in zip(sections.items(), counts, strict=True):
        shares = [share_done(entry, scene) for entry in entries]
        write(surface, heading, row.midleft, 12 * point, bold=True)
        if not scene.crowd:
            write(surface, f"{sum(shares):.0f} of {len(shares)}", row.midright, 11 * point, COLOURS.muted, "midright")
        first = min(max(int(np.argmin(shares) if min(shares) < 1 else len(shares)) - 1, 0), len(entries) - count)
        for entry, share in list(zip(entries, shares, strict=True))[first : first + count]:
            row.move_ip(0, row.height)
            _draw_entry(surface, row, entry, share, scene, point)
        row.move_ip(0, row.height)
    return card


def _draw_entry(
    surface: pygame.Surface, row: pygame.FRect, entry: Entry, share: float, scene: Scene, point: float
) -> None:
    size, right = round(17 * point), row.right
    lapses = scene.moment.mission.facts.get(entry.words) if scene.moment else None
    if scene.crowd:
        words = "" if entry.clause else percent(share)
        right = write(surface, words, row.midright, 11 * point, COLOURS.muted, "midright").left
    elif share and entry.usable is not None and lapses != math.inf:
        words, ink = (f"{max(lapses - scene.time, 0):.0f} s", COLOURS.white) if lapses else ("lapsed", COLOURS.warning)
        right = write(surface, words, row.midright, 11 * point, ink, "midright").left
    is_done = share == 1 and not scene.crowd
    mark = symbol("done", size, lit=True) if is_done else symbol(entry.symbol, size)
    surface.blit(mark, mark.get_rect(midleft=row.midleft))
    left, ink = row.left + size + 6 * point, COLOURS.muted if is_done else COLOURS.text
    write(surface, entry.words, (left, row.centery), 12 * point, ink, most=round(right - left))

"""An attempt's contacts: the enemies and packs that had any part in it. Without any other, it plays out the same."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from scipy import sparse

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.facts import named_facts
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.engine.rules.events import SIGHTINGS, Event
from stealthlab.engine.rules.targets import FIRST_PACK
from stealthlab.planner.players.belief import Knowledge
from stealthlab.planner.players.player import Trace
from stealthlab.planner.studies.measures import Measures

OF_ENEMIES = (*SIGHTINGS, Event.GLIMPSE, Event.TAKEDOWN, Event.DETOUR)  # events whose subject is an enemy
Name = TypeVar("Name")


def contacts_of(level: Level, run: Playthroughs, trace: Trace) -> Array:
    """Of one attempt, a flag for each enemy and then for each pack.

    An enemy is a contact if the player ever knew of it, or if it sensed the player, a noise or a body. A pack is one if
    the player made for it or took it.
    """
    decisions, events = int(np.isfinite(trace.glimpses["time"]).sum()), run.events
    enemies = (trace.enemies["knowledge"][:decisions] != Knowledge.NONE).any(axis=0)
    enemies[events["subject"][np.isin(events["kind"], OF_ENEMIES)]] = True
    packs = np.isin(FIRST_PACK + np.arange(len(level.health_packs)), trace.glimpses["target"][:decisions])
    packs[events["subject"][events["kind"] == Event.PICKUP]] = True
    return np.append(enemies, packs) | (decisions == len(trace.glimpses))  # a full trace tells nothing of the rest


def attempts_touched(level: Level, variant: Level, kind: str, index: int, contacts: Array) -> Sequence[int] | None:
    """The attempts that may go another way in the variant that lacks one thing; None if any may.

    Every player knows the mission and the verbs from the start, so all are touched by whatever changes those.
    """
    if kind == "pack" and not level.has_mechanics:  # an itinerary draws a random number for each pack
        return [*np.flatnonzero(contacts[:, len(level.enemies) + index]).tolist()]
    if kind != "enemy" or (level.has_verbs, level.rewards_sneaking) != (variant.has_verbs, variant.rewards_sneaking):
        return None
    enemy = level.enemies[index]
    if enemy.when or enemy.raises or level.enemy_names[index] in named_facts(level):
        return None
    return [*np.flatnonzero(contacts[:, index]).tolist()]


def with_rows(measures: Measures, rows: Sequence[int], new: Measures) -> Measures:
    """With some attempts replaced by those of a variant, which has the same figures but may lack a step."""
    order = np.arange(len(measures.played))
    order[rows] = len(order) + np.arange(len(rows))

    def merged(before: dict[Name, Array], after: dict[Name, Array]) -> dict[Name, Array]:
        return {name: np.append(before[name], values)[order] for name, values in after.items()}

    return replace(
        measures,
        figures=merged(measures.figures, new.figures),
        verbs=merged(measures.verbs, new.verbs),
        steps=merged(measures.steps, new.steps),
        paths=np.append(measures.paths, new.paths)[order],
        maps={kind: sparse.vstack([marks, new.maps[kind]], "csr")[order] for kind, marks in measures.maps.items()},
    )

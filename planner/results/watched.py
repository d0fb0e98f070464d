"""What is watched in a mission, whose doors, cover and enemies depend on the facts that hold."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from stealthlab.engine.geometry.shapes import regions_of
from stealthlab.engine.level.facts import is_met
from stealthlab.engine.level.model import Enemy, Level, Wall, Zone
from stealthlab.engine.play.meters import played
from stealthlab.engine.play.replay import mission_at
from stealthlab.engine.rules.patrol import patrols_of
from stealthlab.engine.rules.world import world_of
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.sight import sight_of
from stealthlab.planner.results.legs import Legs

MOST_SAMPLED = 101  # playthroughs


def level_with(level: Level, facts: Collection[str]) -> Level:
    """The plain level that a mission is for as long as just these facts hold."""

    def standing(things: tuple[Wall | Zone | Enemy, ...]) -> tuple[Wall | Zone | Enemy, ...]:
        return tuple(thing.model_copy(update={"when": ()}) for thing in things if is_met(thing.when, facts))

    shut = [door for door in level.doors if door.name not in facts]
    walls = [
        Wall(rect=door.rect, polygon=door.polygon, holes=door.holes, see_through=door.see_through) for door in shut
    ]
    return level.model_copy(
        update={
            "walls": (*standing(level.walls), *walls),
            "zones": standing(level.zones),
            "enemies": standing(level.enemies),
            "goal": level.goal.model_copy(update={"needs": ()}),
            **dict.fromkeys(("items", "doors", "passages"), ()),
        }
    )


def sight_with(occupancy: Occupancy, facts: Collection[str]) -> Occupancy:
    """The grid of `level_with`. Only what is seen is worked out again, so it is not for searching."""
    level = level_with(occupancy.level, facts)
    regions, patrols = regions_of(level), patrols_of(level.enemies)
    world = world_of(level, regions, patrols, occupancy.world.horizon)
    with ThreadPoolExecutor() as executor:
        sight = sight_of(level, regions, world, executor, None)
    return replace(occupancy, level=level, regions=regions, patrols=patrols, world=world, sight=sight)


def usual_facts(occupancy: Occupancy, legs: Legs, leg: int) -> frozenset[str]:
    """Those that hold halfway through a leg in most of the playthroughs that have it."""
    runs, held = legs.runs, []
    rows = np.flatnonzero(legs.of_points == leg)
    owners = runs.owners("points")[rows]
    for run in np.unique(owners)[:MOST_SAMPLED]:
        times, own = runs.points["time"], rows[owners == run]
        first_time = own[own - own[0] == np.arange(len(own))]  # a leg may come twice
        time = (times[own[0]] + times[min(first_time[-1] + 1, runs.starts["points"][run + 1] - 1)]) / 2
        row, _ = played(occupancy, runs[run].events, time)
        held.append(mission_at(occupancy, row, int(time / occupancy.world.tick)).facts)
    return frozenset(fact for fact in set().union(*held) if 2 * sum(fact in facts for facts in held) > len(held))

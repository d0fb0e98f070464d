"""The floor plan: all that a player knows of a level and its mission before it has seen any enemy.

An *errand* is somewhere to go and something to do there: one of the game's targets, or to meet or take down an
enemy whose fall or alert a condition names.
"""

import math
from typing import NamedTuple

import numpy as np
import shapely

from stealthlab.engine.arrays import Array, columns, starts_of
from stealthlab.engine.geometry.floor import Floor
from stealthlab.engine.geometry.outline import Outline, depths_in
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.level.facts import conditions_of, named_facts, terms_of
from stealthlab.engine.level.model import polygon_of
from stealthlab.engine.rules.combat import duels
from stealthlab.engine.rules.fixtures import Fixtures
from stealthlab.engine.rules.targets import NO_ACTION, Verb
from stealthlab.engine.rules.world import Layout
from stealthlab.engine.tolerances import EYE_GAP, GRAZE
from stealthlab.planner.grid.gates import NO_GATE, NO_ROOMS, Gates, Rooms
from stealthlab.planner.grid.intercepts import intercepts_of, places_beside
from stealthlab.planner.grid.links import field_from
from stealthlab.planner.grid.walks import Walks, places_in_reach, places_to_use
from stealthlab.planner.memory import require_memory

PLACE = columns(x="f8", y="f8", covered="?")  # a waypoint
EDGE = columns(to="i4", length="f4", steps="i4", gate="i4")  # m, and steps of a plan
ERRAND = columns(
    action="i4",  # or NO_ACTION
    enemy="i4",  # or -1
    by_takedown="?",  # otherwise the enemy is to see the player
    gate="i4",  # that must be open for it to be in reach
    matters="?",  # the way to the goal may depend on it
    is_optional="?",  # a player may do it for its own sake
    field="i4",  # its row of the distances, or -1 if it is in no itinerary
)
STEP_LENGTH = math.sqrt(5) / 2  # spacings of the waypoints: half a knight's move, so that few links round up by much
WELL_COVERED = 0.1  # m inside cover


@by_reference
class FloorPlan(NamedTuple):
    floor: Floor
    opaque: Outline
    cover: Outline
    fixtures: Fixtures
    targets: Array  # TARGET
    places: Array  # PLACE; the first is the start
    edges: Array  # EDGE, place after place
    starts: Array  # (places + 1,) into edges
    gates: Array  # GATE
    crossed: Array  # the fixtures of the gates
    openers: Array  # for each fixture, the action that opens it in passing, or NO_ACTION
    rooms: Rooms  # empty unless the level has errands
    errands: Array  # ERRAND; the targets come first
    ends: Array  # the places at which each errand can be done, errand after errand
    end_starts: Array  # (errands + 1,) into ends
    distances: Array  # (fields, places) m to an errand, with every gate open
    step_length: float  # m
    step_time: float  # s
    tick: float  # s
    speed: float  # m/s
    radius: float  # m, of the player
    view_range: float  # m
    walk: float  # s of the shortest walk
    span: float  # m: that walk, or for a mission the level's diagonal if that is less


def floor_plan_of(layout: Layout, floor: Floor, walks: Walks) -> FloorPlan:
    world, level, player = layout.world, layout.level, layout.level.player
    points, step = np.column_stack([walks.waypoints["x"], walks.waypoints["y"]]), STEP_LENGTH * walks.spacing
    places, edges = np.zeros(len(points), PLACE), np.zeros(len(walks.links.table), EDGE)
    places["x"], places["y"] = points.T
    if len(world.cover.segments):
        places["covered"] = depths_in(world.cover, points) > WELL_COVERED
    edges["to"], edges["length"] = walks.links.table["to"], walks.links.table["length"]
    edges["steps"] = np.maximum(np.ceil(edges["length"] / step - 0.02), 1)
    gates, rooms, openers = Gates(level, floor.radius), NO_ROOMS, _openers(layout)
    if level.has_mechanics:
        edges["gate"], rooms = gates.of_links(walks, points)
    errands = _errands(layout, openers)
    reachable = np.flatnonzero(np.isfinite(walks.waypoints["from_start"]))
    ends = [reachable[_ends_of(layout, floor, points[reachable], gates, errand)] for errand in errands]
    planned = np.flatnonzero(errands["field"] >= 0)
    require_memory(4 * len(planned) * len(points), "the ways to all items", ("items",), "use fewer")
    distances = np.full((len(planned), len(points)), np.inf, np.float32)
    for field, errand in enumerate(planned.tolist()):
        distances[field] = field_from(walks.links, ends[errand])[0] if len(ends[errand]) else np.inf
    plan = FloorPlan(
        floor,
        world.opaque,
        world.cover,
        world.fixtures,
        layout.targets,
        places,
        edges,
        walks.links.starts,
        *gates.tables(),
        openers,
        rooms,
        errands,
        np.concatenate(ends),
        starts_of([*map(len, ends)]),
        distances,
        step,
        step / player.speed,
        world.tick,
        player.speed,
        player.radius,
        player.view,
        0.0,
        0.0,
    )
    return with_walk(plan, layout, walks.shortest or 0.0)


def with_walk(plan: FloorPlan, layout: Layout, metres: float) -> FloorPlan:
    most = math.hypot(*layout.level.size) if layout.level.is_mission else math.inf
    return plan._replace(walk=metres / plan.speed, span=min(metres / plan.speed * plan.speed, most))


def _openers(layout: Layout) -> Array:
    """A door is opened in passing if nothing else depends on it, and what it needs cannot be lost."""
    level, openers = layout.level, np.full(len(layout.world.fixtures.table), NO_ACTION, np.int32)
    named = named_facts(level)
    lapsing = {thing.name for thing in level.usables if thing.lasts < math.inf}
    for action in np.flatnonzero(layout.targets["fixture"] >= 0).tolist():
        door = level.doors[index := layout.targets["fixture"][action]]
        if door.name not in named and not any(term.negated or term.fact in lapsing for term in terms_of(door.needs)):
            openers[index] = action
    return openers


def _errands(layout: Layout, openers: Array) -> Array:
    level, world, rows = layout.level, layout.world, []
    conditions = (condition for path, condition in conditions_of(level).items() if path[0] not in ("enemies", "zones"))
    named = {term.fact for condition in conditions for term in terms_of(condition)}
    for action, (verb, subject, door) in enumerate(layout.targets[["verb", "subject", "fixture"]].tolist()):
        is_planned = verb == Verb.USE and action not in openers
        matters = is_planned and (door >= 0 or level.usables[subject].name in named)
        rows.append(
            (
                action,
                -1,
                False,
                NO_GATE,
                matters,
                is_planned,
                is_planned or (verb == Verb.FINISH and level.has_mechanics),
            )
        )
    winnable = duels(level).winnable
    for index, (name, enemy) in enumerate(zip(level.enemy_names, level.enemies, strict=True)):
        can_be_met = not world.enemies["ends_play"][index] and (enemy.alarm or winnable[index])
        if can_be_met and (enemy.raises in named or (name in named and not enemy.alarm)):
            rows.append((NO_ACTION, index, False, NO_GATE, True, False, True))
        if name in named and world.enemies["takedown"][index]:
            rows.append((NO_ACTION, index, True, NO_GATE, True, False, True))
    errands = np.array(rows, ERRAND)
    errands["field"] = np.where(errands["field"], errands["field"].cumsum() - 1, -1)
    return errands


def _ends_of(layout: Layout, floor: Floor, points: Array, gates: Gates, errand: np.void) -> Array:
    """Which of the points serve. If fixtures stand in the way at all of them, it fills in the errand's gate."""
    if errand["by_takedown"]:
        return places_beside(layout.world, int(errand["enemy"]), points)
    if errand["enemy"] >= 0:
        return intercepts_of(layout.world, int(errand["enemy"]), points[:, 0].copy(), points[:, 1].copy())
    target = layout.targets[errand["action"]]
    aim, reach = (float(target["x"]), float(target["y"])), float(target["reach"])
    if target["fixture"] >= 0:
        door = polygon_of(layout.level.doors[target["fixture"]])
        near = np.flatnonzero(shapely.intersects_xy(door.buffer(reach) - door.buffer(floor.radius), *points.T))
        aims = shapely.get_coordinates(shapely.shortest_line(shapely.points(points[near]), door))[1::2]
        return near[places_to_use(floor, points[near], aims, reach)]
    ends = (places_to_use if target["ticks"] else places_in_reach)(floor, points, aim, reach)
    if not (len(ends) and len(layout.world.fixtures.table)):
        return ends
    ways = aim - points[ends]
    short = points[ends] + ways * (1 - EYE_GAP / np.maximum(np.hypot(*ways.T), EYE_GAP))[:, None]
    across = gates.crossed(np.asarray(shapely.linestrings(np.stack([points[ends], short + GRAZE], axis=1))), GRAZE)
    around = gates.crossed(np.asarray(shapely.points(points[ends])), floor.radius)
    in_the_way = [tuple(sorted({*line, *disc})) for line, disc in zip(across, around, strict=True)]
    errand["gate"] = gates.number(fewest := min(in_the_way, key=len))
    return ends[[fixtures == fewest for fixtures in in_the_way]]

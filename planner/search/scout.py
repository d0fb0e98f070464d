"""Guided samples, for rooms and mazes, where nearly every uniform sample lies behind a wall.

The scout draws a route of its own: the shortest walk to a random spot under the time bound, then the shortest from
there to the goal. It proposes samples a short hop along that route, and moves up when one is reached. After a death it
falls back, further each time, and waits longer; once back at the start it draws another route. It only proposes: each
sample goes through the same nearest node, walls and fights as any other.
"""

import math

from engine.chance import random_pair
from engine.compiled import inlined, outlined
from engine.geometry.segments import length
from planner.grid.floor import can_walk
from planner.search.problem import Problem
from planner.search.sampling import LEAST_WALK, slack_after
from planner.search.tree import Tree, is_dead

LONGEST_HOP = 12  # steps of the route
USUAL_SHORTEST_HOP = 5  # while nothing is in the way, since shorter ones would dither
SCATTER = 1.5  # m: the furthest a sample lies beside the route
PAUSE_CHANCE = 0.15  # of waiting on a hop, before any setback
PAUSE = 2.0  # s: the longest such wait, at pace 1
MOST_REFUSALS = 12  # samples in a row that go nowhere before that counts as a setback
FIRST_RETREAT = 4  # steps
RETREAT_GROWTH = 1.3


@inlined
def is_scouts_turn(problem: Problem, drawn: int) -> bool:
    return 0 <= problem.style.scout_after <= drawn and drawn % 2 == 1 and len(problem.waypoints) > 0


@inlined
def _draw_route(problem: Problem, tree: Tree) -> None:
    scout, route, waypoints = tree.scout[0], tree.route, problem.waypoints
    first, second = random_pair(tree.sampler)
    via = problem.spots[int(first * second * tree.sampler[0].spots)].waypoint  # small detours are the likelier
    steps, at = 0, via
    while at >= 0:
        steps, at = steps + 1, waypoints[at].toward_start
    at = via
    for step in range(steps - 1, -1, -1):
        route[step].waypoint, at = at, waypoints[at].toward_start
    at = waypoints[via].toward_goal
    while at >= 0:
        route[steps].waypoint = at
        steps, at = steps + 1, waypoints[at].toward_goal
    scout.length = steps
    scout.step = scout.furthest = scout.setbacks = scout.refusals = route[0].node = 0


@outlined
def scout_sample(problem: Problem, tree: Tree) -> tuple[float, float, int]:
    scout, world = tree.scout[0], problem.world
    if scout.length == 0:
        _draw_route(problem, tree)
    hop, aside = random_pair(tree.sampler)
    shortest = 0 if scout.refusals or scout.setbacks else USUAL_SHORTEST_HOP
    scout.aim = min(scout.step + shortest + int(hop * (LONGEST_HOP + 1 - shortest)), scout.length - 1)
    waypoint = problem.waypoints[tree.route[scout.aim].waypoint]
    across, down = random_pair(tree.sampler)
    x = min(max(waypoint.x + (2 * across - 1) * aside * SCATTER, 0.0), problem.size[0])
    y = min(max(waypoint.y + (2 * down - 1) * aside * SCATTER, 0.0), problem.size[1])
    if not can_walk(problem.floor, waypoint.x, waypoint.y, x, y):
        x, y = waypoint.x, waypoint.y

    lead, pace = tree.nodes[tree.route[scout.step].node], tree.sampler[0].pace
    time = lead.tick * world.tick + length(x - lead.x, y - lead.y) / problem.speed
    whether, how_long = random_pair(tree.sampler)
    if whether < PAUSE_CHANCE * (1 + scout.setbacks):
        bound = max(problem.shortest, LEAST_WALK) + slack_after(problem, pace, tree.counts[0].samples)
        spare = problem.start.tick * world.tick + bound - time - waypoint.to_goal / problem.speed
        time += how_long * max(min(PAUSE * (pace + scout.setbacks), spare), 0.0)
    return x, y, min(math.floor(time / world.tick) + 1, world.poses.shape[1] - 1)


@inlined
def follow(tree: Tree, reached: bool, node: int) -> None:
    """Tell the scout whether its sample was reached, and the last node that it added, or -1."""
    scout = tree.scout[0]
    if node >= 0 and not is_dead(tree.nodes[node]):
        scout.refusals = 0
        if reached:
            for step in range(scout.step + 1, scout.aim):
                tree.route[step].node = tree.route[scout.step].node
            scout.step = scout.aim
        tree.route[scout.step].node = node
        if scout.step > scout.furthest + LONGEST_HOP:
            scout.furthest, scout.setbacks = scout.step, 0
    elif node < 0 and scout.refusals < MOST_REFUSALS:
        scout.refusals += 1
    else:
        retreat = FIRST_RETREAT * RETREAT_GROWTH**scout.setbacks
        scout.step = max(scout.step - int(retreat * random_pair(tree.sampler)[0]), 0)
        scout.setbacks, scout.refusals = scout.setbacks + 1, 0
        if retreat > scout.length:
            scout.length = 0

"""The guide's unseen route: a place for every tick, by way of a random place and time in the reachable sets."""

from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.random_numbers import random_pair
from stealthlab.planner.reachability.lattice import WORD, holds, place_of, source_of
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.reachable_sets import step_into
from stealthlab.planner.search.sampling import spots_under
from stealthlab.planner.search.tree import Tree

MOST_DRAWS = 24  # of a place and time, before the route is taken straight from the start
LONGEST_HOP = 32  # ticks of walking; halved after each refusal, down to one, which is sure to be unseen


@inlined
def _draw_via(problem: Problem, tree: Tree) -> tuple[int, int, int]:
    """A point, a tick, and the soonest deadline that can be met from there."""
    sets, frame, spots = problem.reachable, problem.reachable.lattice.frame, problem.spots
    latest = int(random_pair(tree.sampler)[0] * (len(sets.starts) - 1))
    ticks = sets.starts[latest + 1] - sets.starts[latest]
    spare = ticks * problem.world.tick - problem.shortest
    in_reach = spots_under(spots, spare, tree.sampler[0].spots)
    for _ in range(MOST_DRAWS):
        which, when = random_pair(tree.sampler)
        spot = spots[int(which * in_reach)]
        tick = int((spot.earliest + when * (spare - spot.detour)) / problem.world.tick)
        row, column = int((spot.y - frame.top) / frame.spacing + 0.5), int((spot.x - frame.left) / frame.spacing + 0.5)
        bit = row * frame.words * WORD + column
        if 0 <= tick < ticks and 0 <= bit < frame.rows * frame.words * WORD and holds(sets.forward[tick], bit):
            for deadline in range(latest + 1):
                at = sets.starts[deadline] + tick
                if at < sets.starts[deadline + 1] and holds(sets.backward[at], bit):
                    return bit, tick, deadline
    return frame.start, 0, latest


@outlined
def trace_unseen_route(problem: Problem, tree: Tree) -> int:
    """Fill the guide's route with a point for each tick, and return how many. It waits wherever it can."""
    sets, lattice, route = problem.reachable, problem.reachable.lattice, tree.route
    via, tick, deadline = _draw_via(problem, tree)
    bit, move, route[tick].waypoint = via, 0, via
    for earlier in range(tick - 1, -1, -1):
        move = step_into(lattice, sets.forward[earlier], bit, move)
        bit = route[earlier].waypoint = source_of(lattice.moves[move], bit)
    backward = sets.backward[sets.starts[deadline] : sets.starts[deadline + 1]]
    bit, move = via, 0
    while tick + 1 < len(backward):
        move = step_into(lattice, backward[tick + 1], bit, move)
        if move < 0:
            break
        tick += 1
        bit = route[tick].waypoint = source_of(lattice.moves[move], bit)
    return tick + 1


@inlined
def unseen_route_sample(problem: Problem, tree: Tree) -> tuple[float, float, int]:
    """The end of the wait that comes next, or of a hop."""
    guide, route = tree.guide[0], tree.route
    aim = min(guide.step + 1, guide.length - 1)
    waits, most = route[aim].waypoint == route[guide.step].waypoint, guide.step + (LONGEST_HOP >> guide.refusals)
    while (
        aim + 1 < guide.length and (route[aim + 1].waypoint == route[aim].waypoint) == waits and (waits or aim < most)
    ):
        aim += 1
    guide.aim = aim
    x, y = place_of(problem.reachable.lattice.frame, route[aim].waypoint)
    return x, y, aim

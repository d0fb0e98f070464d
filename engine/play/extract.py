"""What is kept of a finished tree: the way to the goal, the way to one dead state, every dead state, and tallies."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.play.playthrough import HEADER, PICKUP, POINT, Outcome, Playthroughs
from stealthlab.engine.rules.combat import BOUT, damage_until, next_turning_point
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import INSTANT
from stealthlab.planner.search.tree import Kind, Tree, is_dead

USED = columns(headers="i8", points="i8", bouts="i8", pickups="i8")
PLACE_IN_TIME = columns(time="f8", x="f8", y="f8")
TALLY = columns(
    fights="i8",  # that the enemy joined, in all trees
    lost="i8",  # of those, the ones that it outlived
)
POINTS_PER_ROW = 2  # a node or a bout gives a playthrough no more than this many points


@by_reference
class PathBuffer(NamedTuple):
    """Playthroughs being written by a kernel."""

    headers: Array
    points: Array
    bouts: Array
    pickups: Array
    used: Array  # (1,) USED
    path: Array  # scratch


def new_path_buffer(playthroughs: int, rows: int) -> PathBuffer:
    points, bouts, pickups, path = (np.empty(rows, dtype) for dtype in (POINT, BOUT, PICKUP, np.int32))
    return PathBuffer(np.empty(playthroughs, HEADER), points, bouts, pickups, np.zeros(1, USED), path)


def playthroughs_in(buffer: PathBuffer) -> Playthroughs:
    """A copy of what has been written, without the room to spare."""
    written = (table[:used] for table, used in zip(buffer, buffer.used[0].tolist(), strict=False))
    return Playthroughs.joined([Playthroughs(*written)])


@inlined
def can_take(buffer: PathBuffer, tree: Tree) -> bool:
    """Whether any branch of the tree would fit. Points outnumber the other rows."""
    counts = tree.counts[0]
    return buffer.used[0].points + POINTS_PER_ROW * (counts.nodes + counts.bouts) <= len(buffer.points)


@inlined
def _add_point(buffer: PathBuffer, time: float, x: float, y: float, health: float) -> None:
    point = buffer.points[buffer.used[0].points]
    point.time, point.x, point.y, point.health = time, x, y, health
    buffer.used[0].points += 1


@kernel
def write_branch(world: World, tree: Tree, last: int, search: int, buffer: PathBuffer) -> None:
    """Add the playthrough from the root to a node. One that ends alive counts as reaching the goal."""
    used, header = buffer.used[0], buffer.headers[buffer.used[0].headers]
    header.points, header.bouts, header.pickups = used.points, used.bouts, used.pickups
    depth, at = 0, last
    while at >= 0:
        buffer.path[depth] = at
        depth, at = depth + 1, tree.nodes[at].parent
    for step in range(depth - 1, -1, -1):
        node = tree.nodes[buffer.path[step]]
        time, before = node.tick * world.tick, tree.nodes[max(node.parent, 0)]
        if node.kind == Kind.PACK:
            _add_point(buffer, time, node.x, node.y, before.health)
            buffer.pickups[used.pickups].time, buffer.pickups[used.pickups].pack = time, node.detail
            used.pickups += 1
        elif node.bouts:
            bouts = tree.bouts[node.detail : node.detail + node.bouts]
            for i in range(len(bouts)):
                buffer.bouts[used.bouts + i] = bouts[i]
            used.bouts += len(bouts)
            turn = next_turning_point(bouts, before.tick * world.tick)
            while turn < time - INSTANT:
                _add_point(buffer, turn, node.x, node.y, before.health - damage_until(world, bouts, turn))
                turn = next_turning_point(bouts, turn)
        if node.parent < 0 or node.tick > before.tick or node.health != before.health:
            _add_point(buffer, time, node.x, node.y, node.health)
    kind = tree.nodes[last].kind
    header.search = search
    header.outcome = Outcome.DEATH if kind == Kind.DEAD else Outcome.DETECTED if kind == Kind.DETECTED else Outcome.GOAL
    header.points, header.bouts = used.points - header.points, used.bouts - header.bouts
    header.pickups = used.pickups - header.pickups
    used.headers += 1


@inlined
def list_dead(world: World, tree: Tree, places: Array) -> int:
    """Write where and when each dead state is into `places`. Returns the first one's node, or -1."""
    first, listed, at = -1, 0, 0
    while listed < tree.counts[0].dead:
        node = tree.nodes[at]
        if is_dead(node):
            places[listed].time, places[listed].x, places[listed].y = node.tick * world.tick, node.x, node.y
            first = at if first < 0 else first
            listed += 1
        at += 1
    return first


@inlined
def tally_fights(tree: Tree, tallies: Array) -> None:
    for i in range(tree.counts[0].bouts_tried):
        tallies[tree.bouts[i].enemy].fights += 1
        tallies[tree.bouts[i].enemy].lost += not tree.bouts[i].killed

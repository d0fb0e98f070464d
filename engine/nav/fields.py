"""Fields of walking distance over the mesh, and steering down them.

A field is spread from its sources only as far as a limit, and clears only what it last touched. So its cost follows
the limit, not the level.
"""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Whole, columns
from stealthlab.engine.geometry.outline import Outline, touches
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, kernel, outlined
from stealthlab.engine.nav.mesh import Mesh

SOURCE = columns(x="f8", y="f8", area="i8")
MARK = columns(
    distance="f8",  # m; infinite where the field has not reached
    toward="i4",  # the next node on the way to a source; -1 if the source is in sight
    source="i4",
    slot="i4",  # in the heap, while it is there
)
LOOK_AHEAD = 4  # nodes that a walker may cut across


class Fields(NamedTuple):
    marks: Array  # (fields, nodes) MARK
    reached: Array  # (fields, nodes) the nodes that each field has reached, nearest first
    counts: Array  # (fields,) how many
    heap: Array  # (nodes,) scratch


def new_fields(mesh: Mesh, count: int) -> Fields:
    marks = np.zeros((count, len(mesh.nodes)), MARK)
    marks["distance"] = math.inf
    return Fields(
        marks, np.zeros(marks.shape, np.int32), np.zeros(count, np.int64), np.zeros(len(mesh.nodes), np.int32)
    )


@inlined
def _lower(marks: Array, heap: Array, size: int, node: int, distance: float, toward: Whole, source: Whole) -> int:
    """Give a node a shorter distance, and move it up the heap. Returns the heap's size."""
    mark = marks[node]
    slot = np.int64(mark.slot) if mark.distance < math.inf else size
    mark.distance, mark.toward, mark.source = distance, toward, source
    size += slot == size
    while slot and marks[heap[(slot - 1) // 2]].distance > distance:
        heap[slot] = heap[(slot - 1) // 2]
        marks[heap[slot]].slot = slot
        slot = (slot - 1) // 2
    heap[slot], mark.slot = node, slot
    return size


@inlined
def _pop(marks: Array, heap: Array, size: int) -> int:
    """Take the nearest node off a heap that then has `size` left."""
    nearest, moved, slot = heap[0], heap[size], 0
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        child += child + 1 < size and marks[heap[child + 1]].distance < marks[heap[child]].distance
        if marks[heap[child]].distance >= marks[moved].distance:
            break
        heap[slot] = heap[child]
        marks[heap[slot]].slot = slot
        slot = child
    heap[slot], marks[moved].slot = moved, slot
    return nearest


@kernel
def spread(mesh: Mesh, fields: Fields, field: Whole, sources: Array, limit: float) -> None:
    """Dijkstra's algorithm, from some SOURCE rows as far as `limit` metres. Those with no area are left out."""
    marks, reached, heap = fields.marks[field], fields.reached[field], fields.heap
    for i in range(fields.counts[field]):
        marks[reached[i]].distance = math.inf
    size = count = 0
    for source in range(len(sources)):
        at = sources[source]
        area = mesh.areas[at.area]
        for i in range(area.first, area.first + (area.nodes if at.area >= 0 else 0)):
            node = mesh.members[i]
            distance = length(mesh.nodes[node].x - at.x, mesh.nodes[node].y - at.y)
            if distance < marks[node].distance:
                size = _lower(marks, heap, size, node, distance, np.int32(-1), np.int32(source))
    while size:
        size -= 1
        node = _pop(marks, heap, size)
        reached[count] = node
        count += 1
        here = marks[node]
        for i in range(mesh.link_starts[node], mesh.link_starts[node + 1]):
            link = mesh.links[i]
            distance = here.distance + link.length
            if distance < marks[link.node].distance and distance <= limit:
                size = _lower(marks, heap, size, link.node, distance, node, here.source)
    fields.counts[field] = count


@inlined
def way_from(mesh: Mesh, marks: Array, area: int, x: float, y: float) -> tuple[float, int]:
    """The walk from a point of an area to a field's nearest source, and its first node; -1 beyond the field."""
    best, first = math.inf, -1
    for i in range(mesh.areas[area].first, mesh.areas[area].first + mesh.areas[area].nodes):
        node = mesh.members[i]
        distance = marks[node].distance + length(mesh.nodes[node].x - x, mesh.nodes[node].y - y)
        if distance < best:
            best, first = distance, node
    return best, first


@kernel
def _fill_walks(mesh: Mesh, marks: Array, places: Array, walks: Array) -> None:
    for i in range(len(places)):
        at = places[i]
        walks[i] = way_from(mesh, marks, at.area, at.x, at.y)[0] if at.area >= 0 else math.inf


def walks_from(mesh: Mesh, marks: Array, places: Array) -> Array:
    """The walk from each of some SOURCE rows."""
    walks = np.empty(len(places))
    _fill_walks(mesh, marks, places, walks)
    return walks


@outlined
def aim_for(
    mesh: Mesh, floor: Outline, marks: Array, area: int, x: float, y: float, radius: float
) -> tuple[float, float]:
    """The furthest of the next few nodes down a field that a body can walk straight to. Itself, beyond the field."""
    node = way_from(mesh, marks, area, x, y)[1]
    if node < 0:
        return x, y
    if length(mesh.nodes[node].x - x, mesh.nodes[node].y - y) < radius and marks[node].toward >= 0:
        node = marks[node].toward
    ahead = node
    for _ in range(LOOK_AHEAD):
        ahead = marks[ahead].toward
        if ahead < 0 or touches(floor, x, y, mesh.nodes[ahead].x, mesh.nodes[ahead].y, radius):
            break
        node = ahead
    return mesh.nodes[node].x, mesh.nodes[node].y

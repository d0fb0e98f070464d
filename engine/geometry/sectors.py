"""Quick bounds on what an eye could see, so that walls and places outside its sector need no closer look."""

import math

from stealthlab.engine.jit.kernels import inlined

Edges = tuple[float, float, float, float]  # x and y of a unit vector along each edge, the anticlockwise one first


@inlined
def edges_of(heading: float, half_angle: float) -> Edges:
    """All 0 for a half turn or more, which rules nothing out."""
    if half_angle >= math.pi / 2:
        return 0.0, 0.0, 0.0, 0.0
    first, second = heading - half_angle, heading + half_angle
    return math.cos(first), math.sin(first), math.cos(second), math.sin(second)


@inlined
def is_beside(edges: Edges, ax: float, ay: float, bx: float, by: float, room: float) -> bool:
    """Whether a segment, measured from the eye, lies more than `room` outside the line of one edge."""
    first_x, first_y, second_x, second_y = edges
    outside_first = min(first_y * ax - first_x * ay, first_y * bx - first_x * by)
    return max(outside_first, min(second_x * ay - second_y * ax, second_x * by - second_y * bx)) > room


@inlined
def heights_of(edges: Edges) -> tuple[float, float]:
    """The least and the greatest y of a sector of radius 1."""
    first_x, first_y, second_x, second_y = edges
    return (
        -1.0 if first_x <= 0 <= second_x else min(first_y, second_y, 0.0),
        1.0 if second_x <= 0 <= first_x else max(first_y, second_y, 0.0),
    )

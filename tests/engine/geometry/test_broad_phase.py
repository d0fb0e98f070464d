"""The broad_phase of segments, against shapely."""

import numba
import numpy as np
import pytest
import shapely

from stealthlab.engine.geometry.broad_phase import broad_phase_of, comes_near
from stealthlab.engine.jit.pipeline import Pipeline

DOUBT = 1e-9  # m


@numba.njit(pipeline_class=Pipeline)
def caught(broad_phase, lines):
    return np.array([comes_near(broad_phase, line[0], line[1], line[2], line[3]) for line in lines])


@pytest.mark.parametrize("margin", [1e-7, 0.3, 2.5])
@pytest.mark.parametrize(
    ("size", "count", "patch"), [((20, 12), 9, 12), ((20, 12), 60, 12), ((300, 90), 900, 90), ((9000, 9000), 500, 40)]
)
def test_it_comes_near_just_the_lines_that_come_within_the_margin(size, count, patch, margin):
    """Everything lies in a patch at the far corner, where single precision is at its worst."""
    draw, corner = np.random.default_rng(count), np.subtract(size, patch)

    def lines_of(number, spread):
        begins = corner + draw.uniform(0, patch, (number, 2))
        return np.hstack([begins, np.clip(begins + draw.normal(0, spread, (number, 2)), 0, size)])

    ends, lines = lines_of(count, patch / count**0.5 / 4), lines_of(3000, patch * draw.random((3000, 1)) ** 3)
    lines[:100, 2:] = lines[:100, :2]
    beside = ends[draw.integers(count, size=1000)]  # and some that only just touch a segment, or only just miss
    normals = (beside[:, 2:] - beside[:, :2])[:, ::-1] * (1, -1)
    normals *= (margin + draw.choice([-3e-8, 3e-8], (1000, 1))) / np.hypot(*normals.T)[:, None]
    lines = np.vstack([lines, np.clip(beside + np.tile(normals, 2), 0, size * 2)])

    segments = shapely.STRtree(shapely.linestrings(ends.reshape(-1, 2, 2)))
    shapes = shapely.convex_hull(shapely.multipoints(lines.reshape(-1, 2, 2)))
    distances = segments.query_nearest(shapes, return_distance=True, all_matches=False)[1]
    answers, is_plain = caught(broad_phase_of(ends, size, margin), lines), abs(distances - margin) > DOUBT
    assert (answers == (distances <= margin))[is_plain].all()
    assert answers.any()

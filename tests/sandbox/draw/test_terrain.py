"""Walls with more holes than are cut into triangles at once."""

import numpy as np
import pygame

from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.overlays.terrain import Terrain
from tests.scenes import level_file, rect, room


def test_a_grating_is_filled_and_each_of_its_holes_is_not():
    bars = [wall for n in range(2, 46, 2) for wall in (rect(2, n, 43, 1), rect(n, 2, 1, 43))]
    terrain = Terrain(level_file(room((48, 48), (1, 1), (47, 1), walls=bars)).level)
    camera, layer = Camera((480, 480), (48, 48), 10, (240, 240)), pygame.Surface((480, 480))
    terrain.walls.fill(layer, camera, (255, 255, 255))
    x, y = np.mgrid[2:45, 2:45].reshape(2, -1)
    across, down = camera.project(x + 0.5, y + 0.5).astype(int).T
    assert ((pygame.surfarray.array_red(layer)[across, down] > 0) == ((x % 2 == 0) | (y % 2 == 0))).all()

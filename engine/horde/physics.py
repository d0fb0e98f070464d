"""Bodies and walls on pymunk. All bodies are read and written at once, as the rows of one array."""

import math

import numpy as np
import pymunk
from pymunk import batch

from stealthlab.engine.geometry.outline import boundary_segments
from stealthlab.engine.horde.entities import STEP
from stealthlab.engine.nav.arena import Arena

X, Y, VX, VY, FX, FY = range(6)  # the columns of `motion`
FIELDS = batch.BodyFields.POSITION | batch.BodyFields.VELOCITY | batch.BodyFields.FORCE
SLOP = 0.005  # m of overlap that pymunk allows
ITERATIONS = 4  # of its solver: crowds may give a little, and walls are made exact afterwards
WINGS = -1e6  # m: where bodies wait while they take no room, apart from each other


class Physics:
    def __init__(self, arena: Arena, count: int) -> None:
        self.space = space = pymunk.Space()
        space.collision_slop, space.iterations = SLOP, ITERATIONS
        ends = boundary_segments(arena.regions.floor).tolist()
        space.add(*(pymunk.Segment(space.static_body, end[:2], end[2:], 0) for end in ends))
        for index in range(count):
            body = pymunk.Body(1, math.inf)
            body.position = WINGS * (1 + index / count), WINGS
            disc = pymunk.Circle(body, arena.radius)
            if index < arena.level.director.team:  # survivors pass through each other, as in the game
                disc.filter = pymunk.ShapeFilter(group=1)
            space.add(body, disc)
        self.motion = np.zeros((count + 1, 6))  # pymunk lists the static body too, last
        self._written, self._read = batch.Buffer(), batch.Buffer()
        self._written.set_float_buf(self.motion.reshape(-1))

    def step(self) -> None:
        """Bodies are driven by forces. A velocity set outright would be followed before the walls had their say."""
        batch.set_space_bodies(self.space, FIELDS, self._written)
        self.space.step(STEP)
        self._read.clear()
        batch.get_space_bodies(self.space, FIELDS, self._read)
        self.motion.reshape(-1)[:] = np.frombuffer(self._read.float_buf())

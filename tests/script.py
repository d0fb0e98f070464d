"""Players who do as they are told, or as chance has it, through the one step."""

import math
import random

import numpy as np

from stealthlab.engine.arrays import enlarged
from stealthlab.engine.play.extract import playthrough_to
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.game import start_of
from stealthlab.engine.rules.poses import pose_of
from stealthlab.engine.rules.state import Kind, new_history
from stealthlab.engine.rules.step import begin, play_step
from stealthlab.engine.rules.targets import NO_ACTION
from stealthlab.engine.rules.verbs import takedown_of, throw_at
from tests import oracle, scenes

ENDS = (Kind.GOAL, Kind.DEAD, Kind.DETECTED, Kind.SHUT_IN)


class Script:
    """A player who does as it is told."""

    def __init__(self, scene, occupancy=None, capacity=256):
        self.scene, self.occupancy = scene, occupancy or scenes.occupancy(scene)
        self.level, self.game, self.world = self.occupancy.level, self.occupancy.game, self.occupancy.world
        self.history, self.overflows = new_history(self.world, capacity), 0
        self.fate = begin(self.game, self.history, start_of(self.level, self.world), 0)

    @property
    def states(self):
        return self.history.states[: self.history.used["states"][0]]

    @property
    def state(self):
        return self.states[-1]

    @property
    def place(self):
        return float(self.state["x"]), float(self.state["y"])

    @property
    def is_over(self):
        return self.state["kind"] in ENDS or self.fate == Fate.PAST_HORIZON

    def pose(self, enemy, state=None):
        state = self.state if state is None else state
        return pose_of(self.world, self.history.events.view(np.recarray), self.row(state), enemy, int(state["tick"]))

    def row(self, state):
        return self.history.rows[state["row"]]

    def step(self, to, ticks, action=NO_ACTION):
        return self.step_to(to, math.ceil(self.state["tick"]) + ticks, action)

    def step_to(self, to, tick, action=NO_ACTION):
        used = self.history.used.copy()
        while (
            fate := play_step(self.game, self.history, (float(to[0]), float(to[1])), float(tick), action)
        ) == Fate.NO_ROOM:
            self.history = enlarged(self.history, new_history(self.world, 2 * len(self.history.states)))
            self.history.used[:], self.overflows = used, self.overflows + 1
        self.fate = fate
        return fate

    def go(self, x, y, speed=3.5):
        return self.step((float(x), float(y)), math.ceil(math.dist(self.place, (x, y)) / (speed * self.world.tick)))

    def wait(self, seconds):
        return self.step(self.place, round(seconds / self.world.tick))

    def do(self, verb, subject=0):
        targets = self.game.targets
        return self.step(self.place, 0, int(((targets["verb"] == verb) & (targets["subject"] == subject)).argmax()))

    def take_down(self, enemy=0):
        return self.step(self.place, 0, takedown_of(enemy))

    def throw(self, x, y):
        return self.step(self.place, 0, throw_at(self.world, x, y))

    @property
    def run(self):
        return playthrough_to(self.world, self.history, len(self.states) - 1)

    @property
    def so_far(self):
        """Its record, as of one who gives up unless play has ended."""
        (record,) = self.run.alone().as_records(self.level)
        return record if self.state["kind"] in ENDS else record | {"outcome": "gave_up"}

    def record(self, outcome=None):
        """Once the oracle has passed it."""
        (record,) = self.run.alone().as_records(self.level)
        assert self.faults(record | ({"outcome": outcome} if outcome else {})) == []
        return record

    def faults(self, record):
        return oracle.Oracle(self.scene, self.world.horizon).faults(record)


def play_at_random(script, seed, moves=60):
    """It runs, sneaks, waits, throws, and makes for enemies and things to act on them, whether or not it can."""
    draw, player, tick = random.Random(seed), script.level.player, script.world.tick

    def towards(x, y, short, action=NO_ACTION):
        here, stride = complex(*script.place), draw.choice([player.speed, player.top_sneak_speed or 1]) * tick
        way = complex(x, y) - here
        way *= min(max(abs(way) - short, 0), draw.choice([1, 3, 8])) / (abs(way) or 1)
        script.step(((here + way).real, (here + way).imag), math.ceil(abs(way) / stride))
        if not script.is_over:
            script.step(script.place, 0, action)

    for _ in range(moves):
        if script.is_over:
            break
        (x, y), choice = script.place, draw.random()
        if choice < 0.25:
            towards(*(draw.uniform(0, side) for side in script.level.size), 0)
        elif choice < 0.35:
            script.step(script.place, draw.choice([1, 5, 40]))
        elif choice < 0.5:
            script.throw(x + draw.uniform(-6, 6), y + draw.uniform(-6, 6))
        elif choice < 0.6:  # a turn between two ticks, as by hand
            now = script.state["tick"]
            half = (math.floor(now) + 1 - now) / 2
            script.step_to((x + half * tick * player.speed * draw.uniform(-1, 1), y), now + half)
            script.step(script.place, 0)
        elif choice < 0.85:
            enemy = draw.randrange(len(script.level.enemies))
            pose = script.pose(enemy)
            towards(pose.x, pose.y, script.level.enemies[enemy].radius + 0.3, takedown_of(enemy))
        elif len(script.game.targets) > script.game.packs_end:
            action = draw.randrange(script.game.packs_end, len(script.game.targets))
            towards(*script.game.targets[action][["x", "y"]].tolist(), 0.5, action)
    return script

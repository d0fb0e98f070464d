"""Two ways to stage a scene: the Director with no actors, and the actors with nothing from the Director."""

import itertools

import numpy as np

from stealthlab.engine.arrays import stacked
from stealthlab.engine.director.director import Director
from stealthlab.engine.director.messages import Down, InfectedReport, Remove, Snapshot, Spawn, SurvivorReport
from stealthlab.engine.horde.entities import EVENT, STEP
from stealthlab.engine.horde.simulation import Simulation
from stealthlab.engine.nav.mesh import area_at
from tests import audit, scenes

TEAM = 4
NEVER = (10_000, 10_000)
NO_MOBS = {"mob_interval": NEVER, "easy_mob_interval": NEVER, "first_mob": 1}
QUIET = {"wanderers": 0, "most_bosses": 0, "first_special": NEVER, "full_route": 0, **NO_MOBS}
UNARMED = {"smg": {"damage": 0}, "pistol": {"damage": 0}, "survivor": {"shove_reach": 0}}


def hall(*defaults, length=300, tables=None, **figures):
    """A corridor where nothing comes, but for the figures that are given, or named to keep their defaults."""
    quiet = {key: value for key, value in QUIET.items() if key not in defaults}
    return scenes.arena(scenes.corridor(length, director=quiet | figures, **(tables or {})))


class Game:
    """Carries out the Director's orders. Nobody moves, or dies, unless a test says so."""

    def __init__(self, arena, seed=0, difficulty=None, x=154):
        self.director, self.time = Director(arena, seed, difficulty), 0.0
        self.infected, self.health, self.holding_out = {}, 100.0, False
        self.director.blackboard.began = 0.0  # as if there had been a snapshot then
        self.go(x)

    def go(self, *xs):
        self.team = [(x, 2.0) for x in (xs * TEAM)[:TEAM]]
        return self

    def tick(self, *news, seconds=0.5):
        self.time += seconds
        team = [SurvivorReport(number, at, self.health) for number, at in enumerate(self.team)]
        orders = self.director.update(Snapshot(self.time, team, list(self.infected.values()), news, self.holding_out))
        for order in orders:
            if isinstance(order, Spawn):
                self.infected[order.id] = InfectedReport(*order)
            elif isinstance(order, Remove):
                del self.infected[order.id]
        return orders

    def wait(self, seconds, *news, killing=False):
        for _ in range(round(2 * seconds)):
            self.tick(*news)
            if killing:
                self.infected.clear()
        return self

    def reach(self, phase):
        """By way of a survivor who goes down again and again until the peak is over."""
        for _ in range(200):
            if self.phase == phase:
                return self
            self.tick(*[Down(0)] * (self.phase in ("build_up", "peak")))
        raise AssertionError(f"still in {self.phase}")

    @property
    def phase(self):
        return self.director.phase

    def events(self, name, **keys):
        return audit.events(self.director.log, name, **keys)

    def count(self, *kinds):
        return sum(infected.kind in kinds for infected in self.infected.values())


class Fight:
    """A simulation, and all that has happened in it."""

    def __init__(self, scene, difficulty="normal", skill=0.5, run=0, controls=None):
        """Its bots have just that skill."""
        figures = scene.get("director", {})
        scene = scene | {"director": figures | {"survivor": figures.get("survivor", {}) | {"skill_spread": 0}}}
        self.simulation = Simulation(scenes.arena(scene), 0, run, difficulty, skill, controls)
        self.bodies, self.gear = self.simulation.entities.bodies, self.simulation.entities.gear
        self._events, self._ids = [], itertools.count(10_000)

    @classmethod
    def in_the_open(cls, difficulty="normal", skill=0.5, run=0, alone=False, controls=None, **figures):
        """The team holds out at (40, 40), in a bare field."""
        scene = scenes.room((80, 80), (40, 40), (40, 40), director=QUIET | {"holdout": 1000} | figures)
        fight = cls(scene, difficulty, skill, run, controls)
        if alone:
            fight.bodies["role"][1:TEAM] = 0
        return fight

    def spawn(self, kind, x, y=40):
        return self.simulation.spawn(Spawn(next(self._ids), kind, (x, y)))

    def put(self, who, x, y):
        self.bodies["x"][who], self.bodies["y"][who] = self.simulation.physics.motion[who, :2] = x, y
        self.bodies["area"][who] = area_at(self.simulation.arena.mesh, float(x), float(y), -1)

    def at(self, who):
        return np.array([self.bodies["x"][who], self.bodies["y"][who]])

    def play(self, seconds, until=lambda: False):
        for _ in range(round(seconds / STEP)):
            if self.simulation.ending or until():
                break
            self.simulation.step()
            if self.simulation.just_directed:
                self._events.append(self.simulation.events)
        return self

    def seen(self, what, **keys):
        entities = self.simulation.entities
        rows = stacked([*self._events, entities.events[: entities.clock["events"][0]]], EVENT)
        for column, value in {"what": what, **keys}.items():
            rows = rows[rows[column] == value]
        return rows

    def play_until(self, what, most=60):
        before = len(self.seen(what))
        self.play(most, lambda: len(self.seen(what)) > before)
        return self.seen(what)[before]

    def speed_of(self, who, seconds=0.5):
        self.play(0.2)
        before = self.at(who)
        return np.hypot(*(self.play(seconds).at(who) - before)) / seconds

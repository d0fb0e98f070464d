"""Watching runs under the Director from outside, and judging them with shapely, for tests and the benchmark."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import shapely
from scipy.stats import binomtest

from stealthlab.engine.director.messages import Remove
from stealthlab.engine.horde.entities import Pose, Role
from stealthlab.engine.horde.simulation import Simulation
from stealthlab.planner.settings import RunSettings
from tests import oracle

DEFAULT_SKILL = RunSettings().skill
OVERLAP = 1e-6  # m that a body may enter a wall by rounding
FAULTS = (
    "spawns in sight",
    "removals in sight",
    "spawns in forbidden zones",
    "mobs in relax",
    "spawns in fade or relax",
    "bosses twice running",
    "bodies in walls",
    "bodies through walls",
    "survivors held by nobody",
    "events out of order",
)


@dataclass
class Watched:
    log: list
    most_commons: int = 0
    faults: Counter = field(default_factory=Counter)

    @property
    def outcome(self):
        return self.log[-1]["outcome"]

    @property
    def peaks(self):
        return sum(event.get("phase") == "peak" for event in self.log)


def events(log, name, **keys):
    return [event for event in log if event["event"] == name and keys.items() <= event.items()]


class Walls:
    """From the level's own figures, not from the engine's regions."""

    def __init__(self, level):
        scene = level.model_dump(exclude_none=True)
        self.opaque = oracle.region([wall for wall in scene["walls"] if not (wall["see_through"] or wall["low"])])
        self.floor = shapely.box(0, 0, *level.size) - oracle.region(scene["walls"])
        self.forbidden = oracle.region([zone for zone in scene["zones"] if zone["kind"] in ("safe_room", "no_spawn")])
        self.edge = self.floor.boundary
        shapely.prepare([self.opaque, self.floor, self.edge])

    def in_sight(self, place, survivors):
        return not shapely.intersects(self.opaque, shapely.linestrings([[place, eye] for eye in survivors])).all()


def watch(arena, seed, run, difficulty=None, skill=DEFAULT_SKILL, seconds=np.inf):
    """Play a run, and look at every body after every step."""
    simulation, walls = Simulation(arena, seed, run, difficulty, skill), Walls(arena.level)
    watched, update, frames = Watched(simulation.log), simulation.director.update, []

    def watched_update(snapshot):
        orders = update(snapshot)
        gone, eyes = {order.id for order in orders if isinstance(order, Remove)}, [s.at for s in snapshot.survivors]
        watched.faults["removals in sight"] += sum(
            walls.in_sight(i.at, eyes) for i in snapshot.infected if i.id in gone
        )
        return orders

    simulation.director.update = watched_update
    while not simulation.ending and simulation.time < seconds:
        simulation.step()
        frames.append(simulation.entities.bodies.tobytes())
    bodies = np.frombuffer(b"".join(frames), simulation.entities.bodies.dtype).reshape(len(frames), -1)
    watched.most_commons = int(np.isin(bodies["role"], (Role.WANDERER, Role.MOB)).sum(axis=1).max())
    watched.faults.update(_faults_of_bodies(bodies, walls, arena.radius, len(simulation.team)))
    watched.faults.update(_faults_of_log(watched.log, walls))
    watched.faults = +watched.faults
    return watched


def _faults_of_bodies(bodies, walls, radius, team):
    """`bodies` is (steps, bodies)."""
    places, present = np.stack([bodies["x"], bodies["y"]], axis=-1), bodies["role"] != Role.NOBODY
    points = shapely.points(places[present])
    clear = shapely.contains(walls.floor, points) & ~shapely.dwithin(walls.edge, points, radius - OVERLAP)
    strides = np.stack([places[:-1], places[1:]], axis=-2)[
        present[1:] & present[:-1] & (np.diff(bodies["id"].T).T == 0)
    ]
    # A shorter stride between two places that are clear of the walls cannot cross one.
    strides = strides[np.hypot(*(strides[:, 1] - strides[:, 0]).T) > radius]
    steps, held = np.nonzero(present[:, :team] & (bodies["held_by"][:, :team] >= 0))
    holders = bodies[steps, bodies["held_by"][steps, held]]
    holding = np.isin(holders["role"], (Role.HUNTER, Role.SMOKER)) & (holders["pose"] == Pose.HOLDING)
    return {
        "bodies in walls": int((~clear).sum()),
        "bodies through walls": int(shapely.intersects(walls.edge, shapely.linestrings(strides)).sum()),
        "survivors held by nobody": int((~holding | (holders["target"] != held)).sum()),
    }


def _faults_of_log(log, walls):
    faults, phase, bosses = Counter(), None, []
    for event in log:
        phase = event.get("phase", phase)
        faults["mobs in relax"] += event["event"] == "mob" and phase == "relax"
        if event["event"] == "spawn":
            faults["spawns in sight"] += walls.in_sight(event["at"], event["survivors"])
            faults["spawns in forbidden zones"] += walls.forbidden.contains(shapely.Point(event["at"]))
            if event["kind"] in ("tank", "witch"):
                bosses.append(event["kind"])
            else:
                faults["spawns in fade or relax"] += phase in ("fade", "relax")
    faults["bosses twice running"] = sum(a == b for a, b in pairwise(bosses))
    faults["events out of order"] = sum(a["t"] > b["t"] for a, b in pairwise(log))
    return faults


def behind_rate(logs):
    """The binomial test of three in four, over the mobs that had the choice."""
    sides = [mob["from"] for log in logs for mob in events(log, "mob", had_choice=True)]
    return binomtest(sides.count("behind"), len(sides), 0.75)


def build_ups(log, least=15):
    """For each: whether it lasted just its minimum, and whether two specials came within a second of each other."""
    marks = [event for event in log if event["event"] in ("phase", "end")]
    specials = [e["t"] for e in events(log, "spawn") if e["kind"] in ("boomer", "smoker", "hunter")]
    return [
        (
            end.get("phase") == "peak" and end["t"] - begin["t"] <= least + 0.5,
            bool((np.diff([t for t in specials if begin["t"] <= t <= end["t"]]) <= 1).any()),
        )
        for begin, end in pairwise(marks)
        if begin["phase"] == "build_up"
    ]

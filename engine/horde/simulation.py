"""One run of a level: the Director decides, and the simulation acts. The window and batches both use this."""

import math
from enum import StrEnum

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.director import messages
from stealthlab.engine.director.blackboard import LogEntry
from stealthlab.engine.director.director import Director
from stealthlab.engine.director.messages import InfectedReport, Remove, Snapshot, Spawn, SurvivorReport
from stealthlab.engine.horde.chronicle import Chronicle
from stealthlab.engine.horde.entities import STEP, Command, Item, Pose, Role, entities_of, kind_names, setup_of
from stealthlab.engine.horde.physics import Physics, X, Y
from stealthlab.engine.horde.step import step
from stealthlab.engine.jit.binding import bound
from stealthlab.engine.nav.arena import Arena
from stealthlab.engine.nav.mesh import area_at

DIRECTOR_EVERY = 15  # steps
SAFE_ROOM = 4.0  # m of walking from the goal within which the team has arrived, if the goal is no wider
# A run times out after this long, and this many times as long as a limp down the route, and any holdout.
BASE_PATIENCE, PATIENCE = 240.0, 6.0
SURVIVOR, IDLE, DOWN, LEAVING = map(int, (Role.SURVIVOR, Pose.IDLE, Pose.DOWN, Pose.LEAVING))  # enums are slow
Control = tuple[float, float, float, bool, int]  # a CONTROL row
NO_MORE: Control = (0.0, 0.0, 0.0, False, Command.STOP)


class Ending(StrEnum):
    SAFE_ROOM = "safe_room"
    WIPE = "wipe"
    TIMEOUT = "timeout"


class Simulation:
    def __init__(
        self,
        arena: Arena,
        seed: int,
        run: int,
        difficulty: str | None,
        skill: float,
        controls: list[Control] | None = None,
    ) -> None:
        """Run `run` of seed `seed` is always the same.

        With `controls`, a person plays the first survivor. The list has an entry for each step, and may grow in play.
        """
        params = arena.level.director
        self.arena, self.difficulty, self.controls = arena, difficulty or params.difficulty, controls
        for_director, for_actors, for_skill = np.random.SeedSequence(seed, spawn_key=(run,)).spawn(3)
        self.director, self.kinds = Director(arena, for_director, self.difficulty), kind_names(params)
        spread = params.survivor.skill_spread * 2 * math.sqrt(skill * (1 - skill)) * (controls is None)
        self.skill = min(max(skill + spread * np.random.default_rng(for_skill).normal(), 0.0), 1.0)  # this team's
        self.setup = setup_of(arena, self.difficulty, self.skill, controls is not None)
        bosses = max(params.most_bosses, len(self.director.bosses.slots))
        self.entities = entities_of(arena, for_actors.generate_state(1, np.uint64)[0], bosses)
        self.team = self.entities.bodies[: params.team]
        self.physics = Physics(arena, len(self.entities.bodies))
        self.physics.motion[: params.team, [X, Y]] = arena.start[0].tolist()[:2]
        self._think = bound(step, self.setup, self.entities, self.physics.motion)
        self._chronicle = Chronicle(self.log, self.kinds)
        slowest = min(params.survivor.speed, params.survivor.limp_speed)
        patience = BASE_PATIENCE + PATIENCE * arena.length / slowest + params.holdout
        self.patience = patience if controls is None else math.inf
        self.steps = 0
        self.ending: Ending | None = None
        self.arrived: float | None = None
        self.events: Array = self.entities.events[:0]  # those that the Director was last told of
        self._direct()

    @property
    def time(self) -> float:
        return self.steps * STEP

    @property
    def log(self) -> list[LogEntry]:
        return self.director.log

    @property
    def just_directed(self) -> bool:
        return self.steps % DIRECTOR_EVERY == 0

    @property
    def untold_events(self) -> Array:
        """Those since the Director's last update."""
        return self.entities.events[: self.entities.clock["events"][0]]

    def step(self) -> None:
        if self.controls is not None:
            self.entities.control[0] = control = (
                self.controls[self.steps] if self.steps < len(self.controls) else NO_MORE
            )
            self.patience = 0.0 if control[-1] == Command.STOP else self.patience
        self._think()
        self.physics.step()
        self.steps += 1
        if self.just_directed:
            self._direct()

    def _direct(self) -> None:
        entities, size = self.entities, len(self.team)
        self.events = self.untold_events.copy()
        entities.clock["events"] = 0
        news = self._chronicle.news_of(self.events)
        self.ending = self._judge()
        if self.ending:
            self._note_end(self.ending)
            return
        for order in self.director.update(self._snapshot(news)):
            if isinstance(order, Spawn):
                self.spawn(order)
            elif isinstance(order, Remove):
                slot = size + np.flatnonzero((entities.bodies["id"] == order.id)[size:])[0]
                entities.bodies["role"][slot], entities.gaps[:, slot] = Role.NOBODY, np.inf
                entities.bodies["held_by"][entities.bodies["held_by"] == slot] = -1
            else:
                self.place_loot(order)

    def _note_end(self, ending: Ending) -> None:
        damage = zip(self.kinds, self.entities.damage.tolist(), strict=True)
        self._chronicle.note(
            self.time,
            "end",
            outcome=ending.value,
            survivors=int((self.team["role"] == SURVIVOR).sum()),
            **({"by": self._chronicle.cause_of_wipe} if ending == Ending.WIPE else {}),
            **({"stopped": True} if ending == Ending.TIMEOUT and self.controls is not None else {}),
            damage={kind: round(amount, 1) for kind, amount in damage if amount},
            skill=round(self.skill, 3),
        )

    def spawn(self, order: Spawn) -> int:
        """Returns the body that it took."""
        bodies, size, kind = self.entities.bodies, len(self.team), self.kinds.index(order.kind)
        slot, role = size + int(np.flatnonzero(bodies["role"][size:] == 0)[0]), int(self.setup.kinds["role"][kind])
        bodies[slot] = 0
        body = bodies[slot]
        body["x"], body["y"], body["area"] = *order.at, area_at(self.arena.mesh, *order.at, -1)
        body["id"], body["role"], body["kind"], body["target"], body["held_by"] = order.id, role, kind, -1, -1
        body["pose"] = Pose.IDLE if role in (Role.WANDERER, Role.WITCH) else Pose.ACTIVE
        body["health"] = self.setup.kinds["health"][kind]
        self.physics.motion[slot] = *order.at, 0, 0, 0, 0
        return slot

    def place_loot(self, order: messages.PlaceLoot) -> None:
        entities, self._chronicle.items[order.spot] = self.entities, order.item
        entities.loot["item"][order.spot] = Item[order.item.upper()]
        entities.placed[entities.clock["placed"][0]] = order.spot
        entities.clock["placed"] += 1

    def _snapshot(self, news: list[messages.News]) -> Snapshot:
        bodies, survivors, infected = self.entities.bodies, [], []
        for x, y, health, temporary, number, role, kind, pose in zip(
            *(bodies[column].tolist() for column in ("x", "y", "health", "temporary", "id", "role", "kind", "pose")),
            strict=True,
        ):
            if role == SURVIVOR:
                survivors.append(SurvivorReport(number, (x, y), 0.0 if pose == DOWN else health + temporary))
            elif role:
                alerted = pose not in (IDLE, LEAVING)
                infected.append(InfectedReport(number, self.kinds[kind], (x, y), alerted, pose == LEAVING))
        return Snapshot(self.time, survivors, infected, news, self.arrived is not None)

    def _judge(self) -> Ending | None:
        team, level = self.team, self.arena.level
        alive = team["role"] == SURVIVOR
        standing = alive & (team["pose"] != DOWN) & (team["held_by"] < 0)
        if not standing.any():
            return Ending.WIPE
        inside = standing & (
            self.entities.gear["to_exit"] <= max(level.goal.radius, min(SAFE_ROOM, self.arena.length / 4), 2)
        )
        if self.arrived is None and self.steps and (inside == alive).all():
            self.arrived = self.time
            if level.director.holdout:
                self._chronicle.note(self.time, "holdout", seconds=level.director.holdout)
        if self.arrived is not None and self.time >= self.arrived + level.director.holdout:
            return Ending.SAFE_ROOM
        return Ending.TIMEOUT if self.time >= self.patience else None

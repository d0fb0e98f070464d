"""One run of a level: the Director decides, and the simulation acts. The window and batches both use this."""

from enum import StrEnum

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.director import messages
from stealthlab.engine.director.blackboard import DECIMALS, LogEntry, rounded
from stealthlab.engine.director.director import Director
from stealthlab.engine.director.messages import Infected, InfectedReport, Remove, Snapshot, Spawn, SurvivorReport
from stealthlab.engine.horde.entities import STEP, TEAM, EventKind, Item, Pose, Role, entities_of, setup_of
from stealthlab.engine.horde.physics import Physics, X, Y
from stealthlab.engine.horde.step import step
from stealthlab.engine.nav.arena import Arena
from stealthlab.engine.nav.mesh import area_at

DIRECTOR_EVERY = 15  # steps
SAFE_ROOM = 4.0  # m of walking from the goal within which the team has arrived, if the goal is no wider
# A run times out after this long, and this many times as long as a limp down the route, and any holdout.
BASE_PATIENCE, PATIENCE = 240.0, 6.0
KINDS = {Role[kind.name]: kind for kind in Infected}
LOGGED = {
    EventKind.DOWN: "down",
    EventKind.DEATH: "death",
    EventKind.VOMIT: "vomit",
    EventKind.SEIZED: "seized",
    EventKind.REVIVED: "revived",
}


class Ending(StrEnum):
    SAFE_ROOM = "safe_room"
    WIPE = "wipe"
    TIMEOUT = "timeout"


class Simulation:
    def __init__(self, arena: Arena, seed: int, run: int, difficulty: str | None, skill: float) -> None:
        """Run `run` of seed `seed` is always the same."""
        params = arena.level.director
        self.arena, self.difficulty = arena, difficulty or params.difficulty
        for_director, for_actors = np.random.SeedSequence(seed, spawn_key=(run,)).spawn(2)
        self.director = Director(arena, for_director, self.difficulty)
        self.setup = setup_of(arena, self.difficulty, skill)
        self.entities = entities_of(arena, for_actors.generate_state(1, np.uint64)[0])
        self.physics = Physics(arena, len(self.entities.bodies))
        self.physics.motion[:TEAM, [X, Y]] = arena.start[0].tolist()[:2]
        slowest = min(params.survivor.speed, params.survivor.limp_speed)
        self.patience = BASE_PATIENCE + PATIENCE * arena.length / slowest + params.holdout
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

    def step(self) -> None:
        step(self.setup, self.entities, self.physics.motion)
        self.physics.step()
        self.steps += 1
        if self.just_directed:
            self._direct()

    def _direct(self) -> None:
        entities = self.entities
        self.events = entities.events[: entities.clock["events"][0]].copy()
        entities.clock["events"] = 0
        news = self._news()
        self.ending = self._judge()
        if self.ending:
            survivors = int((entities.bodies["role"] == Role.SURVIVOR).sum())
            self._note(self.time, "end", outcome=self.ending.value, survivors=survivors)
            return
        for order in self.director.update(self._snapshot(news)):
            if isinstance(order, Spawn):
                self.spawn(order)
            elif isinstance(order, Remove):
                slot = TEAM + np.flatnonzero((entities.bodies["id"] == order.id)[TEAM:])[0]
                entities.bodies["role"][slot], entities.gaps[:, slot] = Role.NOBODY, np.inf
                entities.bodies["held_by"][entities.bodies["held_by"] == slot] = -1
            else:
                self.place_loot(order)

    def spawn(self, order: Spawn) -> int:
        """Returns the body that it took."""
        bodies, role = self.entities.bodies, Role[order.kind.name]
        slot = TEAM + int(np.flatnonzero(bodies["role"][TEAM:] == Role.NOBODY)[0])
        bodies[slot] = 0
        body = bodies[slot]
        body["x"], body["y"], body["area"] = *order.at, area_at(self.arena.mesh, *order.at, -1)
        body["id"], body["role"], body["target"], body["held_by"] = order.id, role, -1, -1
        body["pose"] = Pose.IDLE if role in (Role.WANDERER, Role.WITCH) else Pose.ACTIVE
        body["health"] = self.setup.params[f"{'common' if role <= Role.MOB else order.kind}_health"][0]
        self.physics.motion[slot] = *order.at, 0, 0, 0, 0
        return slot

    def place_loot(self, order: messages.PlaceLoot) -> None:
        entities = self.entities
        entities.loot["item"][order.spot] = Item[order.item.upper()]
        entities.placed[entities.clock["placed"][0]] = order.spot
        entities.clock["placed"] += 1

    def _note(self, time: float, event: str, **details: object) -> None:
        self.log.append({"t": round(time, DECIMALS), "event": event, **details})

    def _news(self) -> list[messages.News]:
        news: list[messages.News] = []
        for time, x, y, amount, what, _, whom in self.events[self.events["what"] != EventKind.SHOT].tolist():
            if what == EventKind.HIT:
                news.append(messages.Hit(whom, amount))
            elif what == EventKind.DOWN:
                news.append(messages.Down(whom))
            elif what == EventKind.KILL:
                news.append(messages.Kill(KINDS[Role(int(amount))], (x, y)))
            elif what == EventKind.VOMIT:
                news.append(messages.Vomit(whom))
            if what in LOGGED:
                by = {"by": KINDS[Role(int(amount))].value} if what == EventKind.SEIZED else {}
                self._note(time, LOGGED[what], survivor=whom, at=rounded((x, y)), **by)
        return news

    def _snapshot(self, news: list[messages.News]) -> Snapshot:
        bodies, survivors, infected = self.entities.bodies, [], []
        for x, y, health, temporary, number, role, pose in zip(
            *(bodies[column].tolist() for column in ("x", "y", "health", "temporary", "id", "role", "pose")),
            strict=True,
        ):
            if role == Role.SURVIVOR:
                survivors.append(SurvivorReport(number, (x, y), 0.0 if pose == Pose.DOWN else health + temporary))
            elif role:
                infected.append(InfectedReport(number, KINDS[role], (x, y), pose != Pose.IDLE))
        return Snapshot(self.time, survivors, infected, news, self.arrived is not None)

    def _judge(self) -> Ending | None:
        team, level = self.entities.bodies[:TEAM], self.arena.level
        alive = team["role"] == Role.SURVIVOR
        standing = alive & (team["pose"] != Pose.DOWN) & (team["held_by"] < 0)
        if not standing.any():
            return Ending.WIPE
        inside = standing & (
            self.entities.gear["to_exit"] <= max(level.goal.radius, min(SAFE_ROOM, self.arena.length / 4), 2)
        )
        if self.arrived is None and self.steps and (inside == alive).all():
            self.arrived = self.time
            if level.director.holdout:
                self._note(self.time, "holdout", seconds=level.director.holdout)
        if self.arrived is not None and self.time >= self.arrived + level.director.holdout:
            return Ending.SAFE_ROOM
        return Ending.TIMEOUT if self.time >= self.patience else None

"""Many attempts, in short jobs on all cores. How they are shared out changes nothing."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, stacked
from stealthlab.engine.jit.kernels import CORES, inlined, kernel
from stealthlab.engine.play.extract import PathBuffer, can_take, empty, new_path_buffer, playthroughs_in, write_branch
from stealthlab.engine.play.playthrough import ROUNDING, Outcome, Playthroughs
from stealthlab.engine.rules.game import Game, start_of
from stealthlab.engine.rules.state import History, Kind, Start, is_dead, latest, new_history
from stealthlab.planner.grid.floor_plan import FloorPlan
from stealthlab.planner.grid.itineraries import new_itinerary
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.routing import new_route
from stealthlab.planner.players.belief import Habits, habits_of, new_belief, with_own_forecast
from stealthlab.planner.players.mind import LABEL, MIND, MOST_SPOTS, MOST_SUSPECTS, Player
from stealthlab.planner.players.personalities import PERSONALITY, personalities
from stealthlab.planner.players.planning import STOP, new_planner
from stealthlab.planner.players.player import GLIMPSE, IMAGINED, NOTE, Trace, play_attempt
from stealthlab.planner.search.batch import Stop

JOB = 20  # attempts
FIRST_CAPACITY = 4096  # states


def outcomes_of(runs: Playthroughs) -> dict[str, Array]:
    """By figure, whether each playthrough counts in it. Each counts in just one, `unseen` aside."""
    finished, died, detected, gave_up = (runs.headers["outcome"] == outcome for outcome in Outcome)
    return {
        "finished": finished,
        "unseen": finished & runs.unseen,
        "died": died,
        "detected": detected,
        "gave_up": gave_up,
    }


@dataclass(frozen=True, eq=False)
class Attempts:
    """In order of their numbers, which are their `search`."""

    skill: float
    playthroughs: Playthroughs  # of every outcome
    notes: Array  # NOTE, one for each
    seconds: float = 0.0  # of wall time

    def __len__(self) -> int:
        return len(self.notes)

    @cached_property
    def outcomes(self) -> dict[str, Array]:
        return outcomes_of(self.playthroughs)

    @classmethod
    def joined(cls, skill: float, parts: Sequence["Attempts"], seconds: float = 0.0) -> "Attempts":
        runs = Playthroughs.joined([part.playthroughs for part in parts])
        return cls(skill, runs, stacked([part.notes for part in parts], NOTE), seconds)


class _Setup(NamedTuple):
    game: Game
    start: Start
    habits: Habits
    plan: FloorPlan
    through_walls: bool


class Players:
    """Simulated players on one level."""

    def __init__(self, occupancy: Occupancy) -> None:
        level, plan = occupancy.level, occupancy.floor_plan
        start, habits = start_of(level, occupancy.world), habits_of(occupancy, plan)
        self._setup = _Setup(occupancy.game, start, habits, plan, level.player.view_through_walls)
        self._idle: SimpleQueue[tuple[Player, History, PathBuffer]] = SimpleQueue()

    def play(
        self,
        count: int,
        skill: float,
        seed: int = 0,
        *,
        executor: Executor | None = None,
        observer: Callable[[int, Callable[[], Attempts]], None] = lambda done, so_far: None,
        stop: Stop | None = None,
    ) -> Attempts:
        """The observer is told after each job how many are done. After a stop, the result holds the first so many."""
        if executor is None:
            with ThreadPoolExecutor(CORES) as own:
                return self.play(count, skill, seed, executor=own, observer=observer, stop=stop)
        began, people, flag = time.perf_counter(), personalities(seed, count, skill), (stop or Stop()).flag
        parts: list[Attempts] = []

        def so_far() -> Attempts:
            return Attempts.joined(skill, parts, time.perf_counter() - began)

        def job(first: int) -> Attempts:
            return Attempts.joined(skill, [*self._played(people[first : first + JOB], first, self._trace(0), flag)])

        for first, part in zip(range(0, count, JOB), executor.map(job, range(0, count, JOB)), strict=True):
            parts.append(part)
            observer(first + len(part), so_far)
            if len(part) < min(JOB, count - first):
                break
        return so_far()

    def trace(self, number: int, skill: float, seed: int = 0) -> Trace:
        """What one attempt believed at each of its decisions, from playing it again."""
        person, room = personalities(seed, number + 1, skill)[number:], 512
        while True:
            list(self._played(person, number, trace := self._trace(room), Stop().flag))
            if (used := int(np.isfinite(trace.glimpses["time"]).sum())) < room:
                return Trace(*(table[:used] for table in trace))
            room *= 4

    def _trace(self, room: int) -> Trace:
        glimpses, enemies = np.zeros(room, GLIMPSE), len(self._setup.game.world.enemies)
        glimpses["time"] = np.inf
        return Trace(glimpses, np.empty((room, enemies), IMAGINED), np.empty((room, len(new_planner(0).stops)), STOP))

    def _played(self, people: Array, first: int, trace: Trace, stop: Array) -> Iterator[Attempts]:
        world, plan, done = self._setup.game.world, self._setup.plan, 0
        try:
            player, history, buffer = self._idle.get_nowait()
        except Empty:
            memory = (
                belief := new_belief(world, plan),
                new_route(plan),
                new_planner(len(plan.places)),
                new_itinerary(world, plan),
                with_own_forecast(belief),
                new_planner(len(plan.places) * world.has_verbs),
                np.zeros(MOST_SPOTS, np.int64),
                np.zeros(MOST_SUSPECTS, np.int64),
                np.zeros(len(plan.places), np.int64),
                np.zeros(len(plan.places) * world.has_verbs, LABEL),
            )
            player = Player(np.empty(1, PERSONALITY), np.zeros(1, MIND), *memory)
            buffer = new_path_buffer(history := new_history(world, FIRST_CAPACITY))
        while done < len(people) and not stop[0]:
            notes = np.zeros(len(people) - done, NOTE)
            count = _play(self._setup, people[done:], first + done, player, history, buffer, notes, trace, stop)
            yield Attempts(0.0, playthroughs_in(buffer), notes[:count])
            if not (count or stop[0]):
                buffer = new_path_buffer(history := new_history(world, 2 * len(history.states)))
            done += count
        self._idle.put((player, history, buffer))


@kernel
def _play(
    setup: _Setup,
    people: Array,
    first: int,
    player: Player,
    history: History,
    buffer: PathBuffer,
    notes: Array,
    trace: Trace,
    stop: Array,
) -> int:
    """Play until all have, or the history or the buffer has no room. Returns how many were written."""
    game = setup.game
    empty(buffer)
    for index in range(len(people)):
        player.self[0] = people[index]
        note = notes[index]
        played = play_attempt(
            game, setup.start, setup.habits, setup.plan, setup.through_walls, player, history, note, trace, stop
        )
        if played < 0 or not can_take(buffer, history):
            return index
        last = history.states[latest(history)]
        write_branch(game.world, history, latest(history), first + index, buffer)
        if not (is_dead(last) or last.kind == Kind.GOAL):
            buffer.headers[index].outcome = Outcome.GAVE_UP
        _join_waits(buffer, index)
    return len(people)


@inlined
def _join_waits(buffer: PathBuffer, index: int) -> None:
    """Drop the latest playthrough's points that lie within a wait, and at no event's start or end."""
    header, used = buffer.headers[index], buffer.used[0]
    points, kept = buffer.points[used.points - header.points : used.points], 1
    events = buffer.events[used.events - header.events : used.events]
    for at in range(1, len(points)):
        a, b, c = points[kept - 1], points[at], points[min(at + 1, len(points) - 1)]
        needed = at == len(points) - 1 or not (
            a.x == b.x == c.x and a.y == b.y == c.y and a.health == b.health == c.health
        )
        for event in events:
            needed |= min(abs(event.start - b.time), abs(event.end - b.time)) < ROUNDING
        if needed:
            points[kept] = b
            kept += 1
    used.points -= header.points - kept
    header.points = kept

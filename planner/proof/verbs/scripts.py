"""A script: an unseen playthrough as moves, waits and actions, to be changed and played again by the one step."""

import math
from enum import IntEnum

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, kernel, outlined
from stealthlab.engine.play.extract import playthrough_to
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.rules.encounter import AVOID_FIGHTS, STAY_CLEAN, Fate
from stealthlab.engine.rules.events import Cause, Event, is_sighting
from stealthlab.engine.rules.game import Game, start_of
from stealthlab.engine.rules.poses import pose_of
from stealthlab.engine.rules.state import STATES_PER_STEP, History, Start, latest, new_history
from stealthlab.engine.rules.step import advance, begin
from stealthlab.engine.rules.targets import FINISH, FIRST_TAKEDOWN, NO_ACTION, Place
from stealthlab.engine.rules.verbs import can_take_down, is_takedown
from stealthlab.engine.tolerances import CONTACT, SNEAK_SLACK, TAKEDOWN_REACH, TINY
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.missions.ways import WHOLE_WITHIN, actions_of


class Begins(IntEnum):
    """What begins with a stage."""

    NOTHING = 0
    LEG = 1
    LURE = 2  # a leg that begins as an enemy sets out on a detour


# Go straight to a place, wait there, and then do any action.
STAGE = columns(
    x="f8",
    y="f8",
    pace="f8",  # m in a tick
    wait="f8",  # ticks
    action="i8",
    begins="i8",
    curious="i8",  # the enemy whose glimpse begins a leg, or -1
    arrives="f8",  # tick, in the latest play
)
SNAP = 1e-8  # ticks within which a sum of times is a whole one
CATCH_UP = 3.0  # s for which a player waits for a victim who is not in reach, or follows one
GRIP = 0.8 * TAKEDOWN_REACH  # m beyond its radius to which a victim is followed
SPARE_STATES = 512  # whose events leave room for many glimpses and detours


def script_of(occupancy: Occupancy, run: Playthrough) -> Array:
    """The first stage is the wait at the start, and each action is followed by one that begins a leg."""
    tick, stride = occupancy.world.tick, occupancy.level.player.speed * occupancy.world.tick
    detours = run.events[run.events["kind"] == Event.DETOUR]
    lured = set((detours["start"] / tick).round().tolist())
    glimpses = [(each["start"] / tick, each["subject"]) for each in detours if each["amount"] == Cause.PLAYER]
    actions, stages, now = actions_of(occupancy, run), [], 0.0

    def add(place: Place, pace: float, begins: Begins, curious: int = -1) -> None:
        stages.append(np.array((*place, min(pace, stride), 0, NO_ACTION, begins, curious, 0), STAGE))

    add(occupancy.level.player.start, stride, Begins.LEG)
    for time, x, y, _ in [*run.points.tolist(), run.points[-1].tolist()]:
        while actions and actions[0][1] <= now + WHOLE_WITHIN:
            stages[-1]["action"], _, now = actions.pop(0)
            add(run.at(now * tick)[:2], float(stages[-1]["pace"]), Begins.LURE if now in lured else Begins.LEG)
        if (ticks := time / tick - now) <= SNAP:
            continue
        last, now = stages[-1], time / tick
        if (metres := math.dist((x, y), (last["x"], last["y"]))) <= CONTACT:
            last["wait"] += ticks
        elif not (last["wait"] or last["begins"]) and _goes_on(stages[-2], last, x, y, ticks):
            last["x"], last["y"] = x, y
        else:
            add((x, y), metres / ticks, Begins.NOTHING)
        while glimpses and glimpses[0][0] <= now + WHOLE_WITHIN:
            add((x, y), float(stages[-1]["pace"]), Begins.LURE, glimpses.pop(0)[1])
    stages[-1]["action"] = FINISH
    return np.array([stage.tolist() for stage in stages], STAGE)


def _goes_on(before: Array, last: Array, x: float, y: float, ticks: float) -> bool:
    """In the same direction, and at the same pace."""
    dx, dy = last["x"] - before["x"], last["y"] - before["y"]
    share = last["pace"] * ticks / math.hypot(dx, dy)
    return math.dist((x, y), (last["x"] + share * dx, last["y"] + share * dy)) < SNAP * last["pace"]


class Replayer:
    """Plays scripts unseen, or clean. It counts its work, in ticks for each enemy."""

    def __init__(self, occupancy: Occupancy, is_clean: bool = False) -> None:
        self.occupancy, self.work, self._options = occupancy, 0, AVOID_FIGHTS | STAY_CLEAN * is_clean
        self._start, self._history = start_of(occupancy.level, occupancy.world), new_history(occupancy.world, 1)

    def safe_waits(self, script: Array, stage: int, first: int, step: int, most: int, may_be_seen: bool = False) -> int:
        """How many plays in a row finish, with `first` more ticks of waiting at a stage, and then `step` more each."""
        world = self.occupancy.world
        chases = int((script["action"] >= FIRST_TAKEDOWN).sum()) * int(CATCH_UP / world.tick)
        if len(self._history.states) < (states := 2 * STATES_PER_STEP * len(script) + chases + SPARE_STATES):
            self._history = new_history(world, 2 * states)
        counts = int(stage), int(first), int(step), int(most), 0 if may_be_seen else self._options
        safe, ticks = _safe_waits(self.occupancy.game, self._history, self._start, script, *counts)
        self.work += ticks * (len(world.enemies) + 1)
        return safe

    def ticks_of(self, script: Array) -> float | None:
        """That it takes; None if it does not finish."""
        return (
            float(self._history.states["tick"][latest(self._history)]) if self.safe_waits(script, 0, 0, 0, 1) else None
        )

    def played(self, script: Array) -> Playthrough | None:
        return self._so_far() if self.safe_waits(script, 0, 0, 0, 1) else None

    def _so_far(self) -> Playthrough:
        return playthrough_to(self.occupancy.world, self._history, latest(self._history))

    def mishap(self, script: Array, stage: int, wait: int) -> tuple[int, Place, float] | None:
        """With so much more waiting: who sees the player or a body, or gets away; where the player is; and the tick."""
        script = script.copy()
        script["arrives"] = -1
        self.safe_waits(script, stage, wait, 0, 1, may_be_seen=True)  # it may finish, though a body was found
        run, last = self._so_far(), script[script["arrives"] >= 0][-1]
        for event in run.events[is_sighting(run.events)][:1]:
            return int(event["subject"]), run.at(event["start"])[:2], event["start"] / self.occupancy.world.tick
        if is_takedown(last["action"]):
            return int(last["action"] - FIRST_TAKEDOWN), last[["x", "y"]].tolist(), last["arrives"] + last["wait"]
        return None


@outlined
def _step(game: Game, history: History, to: Place, tick: float, action: int, options: int) -> Fate:
    return advance(game, history, latest(history), to, tick, action, options)[0]


@outlined
def _go(game: Game, history: History, to: Place, ticks: float, options: int) -> Fate:
    """In up to three steps, since one that begins or ends between two ticks must not pass another."""
    state: Row = history.states[latest(history)]
    x, y, since, until, fate = state.x, state.y, state.tick, state.tick + ticks, Fate.ADDED
    until = np.rint(until) if abs(until - np.rint(until)) < SNAP else until
    for stop in (np.ceil(since), np.floor(until), until):
        if fate == Fate.ADDED and history.states[latest(history)].tick < stop <= until:
            left = (until - stop) / (until - since)
            place = to[0] + left * (x - to[0]), to[1] + left * (y - to[1])
            fate = _step(game, history, place, stop, whole(NO_ACTION), options)
    return fate


@inlined
def _close_in(game: Game, history: History, enemy: int, options: int) -> Fate:
    """Wait for a victim who is coming, or follow one who is not, as a player who is early or late would."""
    world, traits, fate = game.world, game.world.enemies[enemy], Fate.ADDED
    pace = world.verbs.sneak_stride - SNEAK_SLACK if traits.hearing > 0 else game.speed * world.tick
    for _ in range(int(CATCH_UP / world.tick)):
        state: Row = history.states[latest(history)]
        row, tick, x, y = history.rows[state.row], int(state.tick), state.x, state.y
        if fate != Fate.ADDED or tick + 1 >= world.poses.shape[1]:
            break
        if can_take_down(game, history.events, row, enemy, tick, (x, y)):
            break
        pose, ahead = (
            pose_of(world, history.events, row, enemy, tick),
            pose_of(world, history.events, row, enemy, tick + 1),
        )
        gap = length(ahead.x - x, ahead.y - y) + TINY
        share = min(max(gap - traits.radius - GRIP, 0.0), pace) / gap if gap >= length(pose.x - x, pose.y - y) else 0.0
        fate = _go(game, history, (x + share * (ahead.x - x), y + share * (ahead.y - y)), np.float64(1), options)
    return fate


@inlined
def _play(game: Game, history: History, stage: Row, options: int) -> Fate:
    state: Row = history.states[latest(history)]
    place = stage.x, stage.y
    fate = _go(game, history, place, length(stage.x - state.x, stage.y - state.y) / stage.pace, options)
    stage.arrives = history.states[latest(history)].tick
    until = np.ceil(stage.arrives + stage.wait - SNAP) if stage.action > FINISH else stage.arrives + stage.wait
    if fate == Fate.ADDED:
        state = history.states[latest(history)]
        fate = _go(game, history, (state.x, state.y), until - stage.arrives, options)
    if fate == Fate.ADDED and is_takedown(stage.action):
        fate = _close_in(game, history, stage.action - FIRST_TAKEDOWN, options)
    if fate == Fate.ADDED and stage.action != NO_ACTION:
        state = history.states[latest(history)]
        fate = _step(game, history, (state.x, state.y), state.tick, stage.action, options)
    return fate


@kernel
def _safe_waits(
    game: Game, history: History, start: Start, script: Array, at: int, first: int, step: int, most: int, options: int
) -> tuple[int, int]:
    """Returns how many finish, and the ticks that were played."""
    planned, safe, ticks = script[at].wait, 0, 0
    while safe < most:
        script[at].wait, fate = planned + first + safe * step, begin(game, history, start, options)
        for stage in script:
            if fate == Fate.ADDED:
                fate = _play(game, history, stage, options)
        ticks += int(history.states[latest(history)].tick)
        if fate != Fate.ADDED:
            break
        safe += 1
    script[at].wait = planned
    return safe, ticks

"""The slack on a level with verbs. Every departure and every hesitation that counts has been played by the one step.

A leg's *window* is the ticks by which it can begin earlier and later, with all that follows. The slack is half of the
shortest window of the start and of the lures, since a lure gives the same time whenever the player sets out.
"""

import math
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.rules.targets import FINISH, FIRST_TAKEDOWN, FIRST_THROW, NO_ACTION, Verb
from stealthlab.engine.rules.verbs import aim_of, throw_at
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.answers import LegSlack, Slack, TightPlace
from stealthlab.planner.proof.verbs.scripts import SNAP, Begins, Replayer, script_of
from stealthlab.planner.proof.windows import LEAST_APART, MOST_PLACES
from stealthlab.planner.search.batch import Stop

AMPLE = 20.0  # s: no window need be longer than this and the slowest lap, to choose between routes
MOST_IMPROVED = 3  # routes
TRIALS = 250  # changes to each
MOST_CHOOSING, MOST_MEASURING = (
    12_000_000,
    60_000_000,
)  # of a replayer's work, of which a second holds about 100 million
NUDGES = (0.3, 1.0)  # m, by which a corner or an aim is moved
LONGEST_PAUSE = 1.5  # s that a change adds to a wait, or takes off it


class Window(NamedTuple):
    early: int
    late: int
    is_open: bool = False  # only the horizon ends it, and after more than a lap of every patrol

    @property
    def ticks(self) -> int:
        return self.early + self.late


class Timing(NamedTuple):
    """A script that sets out as soon as it can."""

    script: Array
    ticks: float  # that it takes
    windows: list[Window]  # of `_binding` stages

    @property
    def room(self) -> list[float]:
        """What makes one better than another: its shortest window, and then the next."""
        return [*sorted(window.ticks for window in self.windows), math.inf]


def _binding(script: Array) -> list[int]:
    """The stages that begin the legs whose windows limit the slack."""
    return [0, *np.flatnonzero(script["begins"] == Begins.LURE).tolist()]


def _first_wait(script: Array, leg: int) -> int:
    """The stage of a leg at which a player who is early waits less."""
    stage = leg
    while script["wait"][stage] < 1 - SNAP and stage + 1 < len(script) and not script["begins"][stage + 1]:
        stage += 1
    return stage


def _delayed(script: Array, ticks: float, stage: int = 0) -> Array:
    script = script.copy()
    script["wait"][stage] = max(script["wait"][stage] + ticks, 0)
    return script


class _Timer:
    def __init__(self, occupancy: Occupancy, is_clean: bool) -> None:
        self.occupancy, self.replayer, tick = occupancy, Replayer(occupancy, is_clean), occupancy.world.tick
        self.lap = math.ceil(occupancy.patrols.schedules["lap"].max(initial=0) / tick)
        self.ample = max(self.lap + 1, math.ceil(AMPLE / tick))

    def _early(self, script: Array, leg: int) -> int:
        stage = _first_wait(script, leg)
        return self.replayer.safe_waits(script, stage, -1, -1, int(script["wait"][stage] + SNAP))

    def window(self, script: Array, ticks: float, leg: int, most: int) -> Window:
        left = int(self.occupancy.world.horizon / self.occupancy.world.tick - ticks + SNAP)
        late = self.replayer.safe_waits(script, leg, 1, 1, min(most, left))
        return Window(self._early(script, leg) if leg else 0, late, late == left > self.lap)

    def timing(self, script: Array) -> Timing | None:
        """None if it does not finish."""
        if self.replayer.ticks_of(script) is None:
            return None
        while early := self._early(script, 0):
            script = _delayed(script, -early, _first_wait(script, 0))
        ticks = self.replayer.ticks_of(script)
        if ticks is None:
            return None
        return Timing(script, ticks, [self.window(script, ticks, leg, self.ample) for leg in _binding(script)])

    def improved(self, best: Timing, limit: int, stop: Stop) -> Timing:
        """By hill climbing. A search's route is pulled taut past each cone, and so leaves little time to spare."""
        draw, replayer = np.random.default_rng(0), self.replayer
        for _ in range(TRIALS):
            if best.room[0] >= self.ample or replayer.work > limit or stop.is_set():
                break
            tightest = int(np.argmin([window.ticks for window in best.windows]))
            (early, late, _), script = best.windows[tightest], _varied(self.occupancy, best.script, self.lap, draw)
            leg = _binding(script)[tightest]
            waits = _first_wait(script, leg)
            if replayer.safe_waits(script, leg, late + 1, 0, 1) or (
                script["wait"][waits] > early + 1 and replayer.safe_waits(script, waits, -early - 1, 0, 1)
            ):
                other = self.timing(_delayed(script, late // 2, leg))
                best = other if other and other.room > best.room else best
        return best

    def in_full(self, timing: Timing, legs: list[int], work: int) -> list[Window]:
        """Each up to the horizon, or for as long as its share of the work lasts."""
        last, each = self.occupancy.world.poses.shape[1], work / len(legs) / (len(self.occupancy.level.enemies) + 1)
        most = max(int(each / (timing.ticks + 1)), self.ample) if legs[1:] else last
        return [self.window(timing.script, timing.ticks, leg, most if leg else last) for leg in legs]


def _varied(occupancy: Occupancy, script: Array, lap: int, draw: np.random.Generator) -> Array:
    """With one small change, by chance."""
    script, world, player = script.copy(), occupancy.world, occupancy.level.player
    stage, nudge, kind = int(draw.integers(len(script))), draw.normal(0, draw.choice(NUDGES), 2), draw.random()
    places = np.column_stack([script["x"], script["y"]])
    there = (places == places[stage]).all(axis=1)
    is_move = stage > 0 and not there[stage - 1] and not script["begins"][stage]
    if kind < 0.1:
        return _delayed(script, int(draw.integers(lap + 1)))
    if kind < 0.3:
        return _delayed(script, round(draw.uniform(-1, 1) * LONGEST_PAUSE / world.tick), stage)
    if kind < 0.5 and len(throws := np.flatnonzero(script["action"] >= FIRST_THROW)):
        stage = draw.choice(throws)
        script["action"][stage] = throw_at(world, *(aim_of(world, int(script["action"][stage])) + nudge))
    elif kind < 0.6:
        script["pace"][stage] = draw.choice([player.speed, player.top_sneak_speed or player.speed]) * world.tick
    elif is_move and (kind < 0.8 or there[-1]):  # a new corner on the way to it
        script = script[np.insert(np.arange(len(script)), stage, stage)]
        x, y = places[stage] + draw.random() * (places[stage - 1] - places[stage]) + nudge
        script[stage] = x, y, script["pace"][stage], 0, NO_ACTION, Begins.NOTHING, -1, 0
    elif is_move:
        script["x"][there], script["y"][there] = places[stage] + nudge
    return script


def _least(windows: Iterable[Window]) -> Window:
    return min(windows, key=lambda window: (window.is_open, window.ticks))


def slack_of_run(occupancy: Occupancy, run: Playthrough) -> float:
    """Seconds, for an unseen playthrough's own way. It is measured only until it is ample."""
    timing = _Timer(occupancy, False).timing(script_of(occupancy, run))
    return _least(timing.windows).ticks // 2 * occupancy.world.tick if timing else 0.0


def verb_slack(occupancy: Occupancy, known: list[Playthrough], is_clean: bool, stop: Stop) -> tuple[Slack, Playthrough]:
    """Of the roomiest way that can be made of some, and its route at the first safe departure."""
    timer, tick, timings = _Timer(occupancy, is_clean), occupancy.world.tick, []
    for run in known:
        if timer.replayer.work < MOST_CHOOSING and (timing := timer.timing(script_of(occupancy, run))):
            timings.append(timing)
    if not timings:  # a file has rounded them
        return Slack(0.0, known[0], False, False, ()), known[0]
    timings.sort(key=lambda each: (each.room[0], -each.ticks), reverse=True)
    best = timings[0]
    for timing in timings[:MOST_IMPROVED]:
        if best.room[0] < timer.ample:
            limit = timer.replayer.work + MOST_CHOOSING // MOST_IMPROVED
            best = max(best, timer.improved(timing, limit, stop), key=lambda each: each.room[0])
    legs = [0] if is_clean else np.flatnonzero(best.script["begins"]).tolist()
    windows = dict(zip(legs, timer.in_full(best, legs, MOST_MEASURING), strict=True))
    least = _least(windows[leg] for leg in _binding(best.script))
    delay = 0 if windows[0].is_open else min(least.ticks, windows[0].late) // 2
    safest = _delayed(best.script, delay)
    soonest, route = timer.replayer.played(best.script), timer.replayer.played(safest)
    assert soonest and route
    slack = least.ticks // 2 * tick, route, least.is_open, least.is_open
    if is_clean:
        return Slack(*slack, ()), soonest
    places = _tight_places(timer, best.script, windows, delay)
    return Slack(*slack, places, tuple(_legs(occupancy, safest, windows, route.duration))), soonest


def _legs(occupancy: Occupancy, script: Array, windows: dict[int, Window], duration: float) -> Iterator[LegSlack]:
    """Of a script that has just been played. A lone leg says no more than the whole."""
    tick, names = occupancy.world.tick, ["start", *(_name_of(occupancy, script, leg) for leg in windows if leg), "goal"]
    times = [script["wait"][0] * tick, *(script["arrives"][leg] * tick for leg in windows if leg), duration]
    for index, (leg, window) in enumerate(windows.items() if len(windows) > 1 else ()):
        span, is_lured = (float(times[index]), float(times[index + 1])), bool(script["begins"][leg] == Begins.LURE)
        yield LegSlack(names[index], names[index + 1], *span, window.ticks // 2 * tick, window.is_open, is_lured)


def _name_of(occupancy: Occupancy, script: Array, leg: int) -> str:
    """Of what a leg follows."""
    level, action = occupancy.level, int(script["action"][leg - 1])
    if action <= FINISH:
        return f"glimpse by {level.enemy_names[script['curious'][leg]]}"
    if action >= FIRST_THROW:
        return f"stone {(script['action'][:leg] >= FIRST_THROW).sum()}"
    if action >= FIRST_TAKEDOWN:
        return f"takedown of {level.enemy_names[action - FIRST_TAKEDOWN]}"
    target = occupancy.targets[action]
    return str((level.usables if target["verb"] == Verb.USE else level.passages)[target["subject"]].name)


def _tight_places(timer: _Timer, script: Array, windows: dict[int, Window], delay: int) -> tuple[TightPlace, ...]:
    """Where a player who is just too late for each window is seen, or misses a victim."""
    tick, found = timer.occupancy.world.tick, []
    for leg, window in windows.items():
        if mishap := timer.replayer.mishap(script, leg, window.late + 1):
            enemy, at, closes = mishap
            passed = max(closes - window.late - 1, script["arrives"][leg])
            shift = delay * (script["begins"][leg] == Begins.LURE)  # a lure's window moves with the player
            opens, closes = (float(each + shift) * tick for each in (max(passed - window.early, 0), closes))
            found.append(TightPlace(at, float(passed + delay) * tick, opens, closes, enemy))
    places: list[TightPlace] = []
    for place in sorted(found, key=attrgetter("window")):
        places += [place] * all(math.dist(place.at, other.at) > LEAST_APART for other in places)
    return tuple(places[:MOST_PLACES])

"""One attempt: observe, believe, decide and act, until the player finishes, is stopped or gives up."""

import math
from enum import IntEnum
from typing import NamedTuple

from stealthlab.engine.arrays import Array, Row, columns, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.random_numbers import random_pair
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.facts import FOR_GOOD
from stealthlab.engine.rules.game import Game, can_do
from stealthlab.engine.rules.poses import is_on_detour, pose_of
from stealthlab.engine.rules.state import History, Kind, Start, has_room, is_dead, is_there, latest
from stealthlab.engine.rules.step import begin, play_step
from stealthlab.engine.rules.suspicion import gain_of
from stealthlab.engine.rules.targets import FINISH, NO_ACTION, Verb
from stealthlab.engine.rules.vision import UNSEEN, Presence, sees, sight_of_player
from stealthlab.engine.rules.world import LATE, column_for
from stealthlab.engine.tolerances import INSTANT
from stealthlab.planner.grid.floor_plan import FloorPlan
from stealthlab.planner.grid.itineraries import WAIT, strike_out
from stealthlab.planner.grid.routing import draw_taste, forget_dislikes
from stealthlab.planner.players import planning, tactics
from stealthlab.planner.players.belief import (
    STEPS,
    Habits,
    Knowledge,
    expected_pose,
    make_forecast,
    observe,
    sneak_speed_of,
    start_believing,
)
from stealthlab.planner.players.deciding import (
    GIVE_UP_AT,
    GRACE,
    NO_MARGIN_AT,
    SHRINK_FROM,
    choose_target,
    decide,
    has_progressed,
    lose_patience,
    reroute,
)
from stealthlab.planner.players.foresight import expected_rate
from stealthlab.planner.players.mind import Player, normal
from stealthlab.planner.players.reactions import follow_detours, read_meters
from stealthlab.planner.players.steering import nearest_home, steer
from stealthlab.planner.players.takedowns import NO_MOVE

MOVE_TIME = 0.2  # s between two decisions of where to steer
TIMED_INTERVAL = 3.0  # s: the last of a wait, which is the part that a player times
JUDGE_EVERY = 0.8  # s without progress
JUST_NOW = 1.0  # s
GET_CLEAR = 1.5  # s that it wants, on coming out of a passage
SHOWN_AHEAD = 1.5  # s: the forecast that a trace keeps
POISED = 0.4  # of its reaction time, for what it is waiting for
HOPEFUL = 0.5  # of the time that it waits for a tactic to work, which counts as delay


class Mistake(IntEnum):
    """Why an attempt was first seen."""

    NONE = 0
    UNAWARE = 1  # it had not seen that enemy
    SURPRISED = 2  # it had expected the enemy to carry on as it was going
    EARLY = 3
    LATE = 4
    TOO_CLOSE = 5
    CORNERED = 6  # it saw no way out
    GAMBLED = 7  # out of patience
    CHOSE_TO_FIGHT = 8
    APPEARED = 9  # the enemy had only just come, or come back, as when a camera's loop ends
    BODY_FOUND = 10
    HEARD = 11
    OVERSTAYED = 12  # it had counted on being only glimpsed
    CAUGHT_IN_THE_ACT = 13  # of a takedown
    DISTURBED = 14  # the enemy was on a detour, or late after one that the player knew nothing of


NOTE = columns(
    spotted_by="i4",  # the first enemy to see it, or -1
    mistake="i4",
    seconds="f8",  # by which it was early or late
    out_of_time="?",  # it gave up because the horizon came, and not for want of patience
    knew_patrols="?",
)
# What a player believes at one moment, for a person who watches.
GLIMPSE = columns(time="f8", strain="f8", target="i8", stops="i8")
IMAGINED = columns(knowledge="i8", x="f8", y="f8", facing="f8", later_x="f8", later_y="f8", later_facing="f8")


class Trace(NamedTuple):
    glimpses: Array  # GLIMPSE, for as many decisions as there is room for
    enemies: Array  # (glimpses, enemies) IMAGINED
    stops: Array  # (glimpses, most stops) STOP


@inlined
def _mistime(player: Player) -> None:
    person = player.self[0]
    player.mind[0].error = normal(player) * length(person.timing_error, person.interval_error * TIMED_INTERVAL)


@inlined
def _first_sighting(events: Array) -> int:
    """Or -1. A fight comes before an alert of the same tick."""
    first, least = -1, math.inf
    for index in range(len(events)):
        kind = events[index].kind
        time = events[index].start - INSTANT * (kind == Event.FIGHT)
        if time < least and (kind == Event.FIGHT or kind == Event.ALARM or kind == Event.ALERT or kind == Event.FIND):
            first, least = index, time
    return first


@inlined
def _leaves_errands_alone(kind: int) -> bool:
    is_lure = kind == Event.THROW or kind == Event.NOISE or kind == Event.GLIMPSE
    return is_lure or kind == Event.DETOUR or kind == Event.KEYFRAME


@inlined
def _was_running(history: History, tick: int) -> bool:
    at = latest(history)
    while at > 0 and history.states[at].tick > tick:
        at = history.states[at].parent
    return history.states[at].running


@outlined
def _blame(game: Game, history: History, row: Array, event: Row, player: Player, note: Row) -> None:
    """For the first sighting. `row` is as it was before."""
    world, mind = game.world, player.mind[0]
    known, note.spotted_by = player.belief.known[event.subject], event.subject
    as_timed = min(max(round((event.start + mind.error) / world.tick), 0), world.poses.shape[1] - 1)
    enemy, tick = whole(event.subject), round(event.start / world.tick)
    runs, pose = not world.has_verbs or _was_running(history, tick), pose_of(world, history.events, row, enemy, tick)
    there = Presence(event.x, event.y, event.x, event.y, runs, runs)
    in_earshot = runs and 0 < length(pose.x - event.x, pose.y - event.y) <= world.enemies[enemy].hearing
    late = row[column_for(world, enemy) + LATE] * world.tick if world.has_verbs else 0.0
    if event.kind == Event.FIND:
        note.mistake = Mistake.BODY_FOUND
    elif known.defied:
        note.mistake = Mistake.CHOSE_TO_FIGHT
    elif in_earshot and sight_of_player(world, row, enemy, tick, pose, pose, there) == UNSEEN:
        note.mistake = Mistake.HEARD
    elif not is_there(world, row, event.subject, round((event.start - JUST_NOW) / world.tick)):
        note.mistake = Mistake.APPEARED
    elif known.knowledge == Knowledge.NONE:
        note.mistake = Mistake.UNAWARE
    elif event.start < mind.closing_until:
        note.mistake = Mistake.CAUGHT_IN_THE_ACT
    elif event.start < mind.dared_until:
        note.mistake = Mistake.OVERSTAYED
    elif is_on_detour(world, row, enemy, tick) or abs(late - known.late) > JUST_NOW:
        note.mistake = Mistake.DISTURBED
    elif mind.strain >= (SHRINK_FROM + NO_MARGIN_AT) / 2:  # it has given up half its margins
        note.mistake = Mistake.GAMBLED
    elif known.knowledge != Knowledge.LAP:
        note.mistake = Mistake.SURPRISED
    elif mind.is_cornered:
        note.mistake = Mistake.CORNERED
    elif not gain_of(world, history.events, row, enemy, as_timed, there):
        note.mistake, note.seconds = Mistake.EARLY if mind.error > 0 else Mistake.LATE, abs(mind.error)
    else:
        note.mistake = Mistake.TOO_CLOSE


@outlined
def _leads_into_sight(game: Game, row: Array, player: Player, now: float) -> bool:
    """Whether it expects an enemy whose lap it knows to see it come out of the passage that it is about to take."""
    world, mind, way = game.world, player.mind[0], game.targets[player.mind[0].target]
    if way.verb != Verb.PASS or mind.strain >= NO_MARGIN_AT:
        return False
    arrival, margin = now + mind.error + way.ticks * world.tick, player.self[0].time_margin
    first, last = int((arrival - margin) / world.tick), int((arrival + margin + GET_CLEAR) / world.tick)
    for enemy in range(len(player.belief.known)):
        known = player.belief.known[enemy]
        for tick in range(max(first, 0), min(last, world.poses.shape[1]) if known.counted else 0):
            if world.has_verbs:
                place, time = (way.to_x, way.to_y), tick * world.tick
                if known.knowledge == Knowledge.LAP and expected_rate(
                    world, row, player.belief, enemy, time, 0.0, place, 0.0
                ):
                    return True
            elif sees(world, row, enemy, tick, way.to_x, way.to_y, way.to_x, way.to_y):
                return True
    return False


@inlined
def _glimpse(game: Game, player: Player, trace: Trace, index: int, now: float) -> None:
    mind, glimpse = player.mind[0], trace.glimpses[index]
    glimpse.time, glimpse.strain, glimpse.target, glimpse.stops = now, mind.strain, mind.target, mind.stops
    for stop in range(mind.stops):
        trace.stops[index, stop] = player.planner.stops[mind.stops - 1 - stop]
    for enemy in range(len(player.belief.known)):
        imagined = trace.enemies[index, enemy]
        imagined.knowledge = player.belief.known[enemy].knowledge
        imagined.x, imagined.y, imagined.facing = expected_pose(game.world, player.belief, enemy, now, mind.error)
        later = expected_pose(game.world, player.belief, enemy, now + SHOWN_AHEAD, mind.error)
        imagined.later_x, imagined.later_y, imagined.later_facing = later


@outlined
def play_attempt(
    game: Game,
    start: Start,
    habits: Habits,
    plan: FloorPlan,
    through_walls: bool,
    player: Player,
    history: History,
    note: Row,
    trace: Trace,
    stop: Array,
) -> int:
    """Fill the history. Returns how many decisions it took, or -1 if the history is too small or stop[0] was set."""
    world, mind, person, belief, outlook = (
        game.world,
        player.mind[0],
        player.self[0],
        player.belief,
        player.planner.outlook[0],
    )
    person.knows_patrols = random_pair(player.self)[0] < person.knows_patrols
    note.spotted_by, note.mistake, note.seconds, note.knew_patrols = -1, Mistake.NONE, 0.0, person.knows_patrols > 0
    mind.home = mind.stops = mind.target = 0
    mind.delay = mind.strain = mind.total_strain = mind.longest_lap = mind.aside = mind.planned = mind.trusts_until = (
        0.0
    )
    mind.is_cornered, mind.is_waiting, mind.studied = False, False, -1
    outlook.steps = min(max(round(person.lookahead / plan.step_time), 8), STEPS)
    outlook.sneak_length = sneak_speed_of(world, plan) * plan.step_time
    minds_hearing = world.has_verbs and random_pair(player.self)[0] < person.minds_hearing
    start_believing(world, habits, belief, person.knows_patrols > 0, minds_hearing)
    tactics.start_afresh(world, player)
    forget_dislikes(player.route)
    draw_taste(plan, player.route, person.taste, player.self)
    progress, mind.errand, mind.rethinks, mind.setbacks = player.itinerary.progress[0], FINISH, 0, -1
    progress.stream, progress.left, progress.meets_enemies, progress.takes_down = ~person.stream, 0, True, True
    _mistime(player)
    fate, decisions, looked, judged = begin(game, history, start, 0), 0, 0.0, 0.0
    told = last_row = 0  # events, and the row before the latest of them
    ticks, heal_below = max(round(MOVE_TIME / world.tick), 1), person.heal_below
    while True:
        state = history.states[latest(history)]
        row, now, note.out_of_time = history.rows[state.row], state.tick * world.tick, fate == Fate.PAST_HORIZON
        news = history.events[told : history.used[0].events]
        if note.spotted_by < 0 and _first_sighting(news) >= 0:
            _blame(game, history, history.rows[last_row], news[_first_sighting(news)], player, note)
        for event in news:
            mind.rethinks *= _leaves_errands_alone(event.kind)
            if world.has_verbs:
                tactics.take_note(game, row, player, event)
            if event.kind == Event.USE or event.kind == Event.PASS:
                looked = now - MOVE_TIME if event.kind == Event.PASS else looked
                if mind.target == mind.errand:
                    strike_out(player.itinerary, 0)
        told, last_row = history.used[0].events, state.row
        if history.used[0].overflowed:
            return -1
        if note.out_of_time or is_dead(state) or state.kind == Kind.GOAL or mind.strain > GIVE_UP_AT:
            return decisions
        if stop[0] or fate == Fate.NO_ROOM or not has_room(history, game.packs_end + 2):
            return -1

        seen_at = max(int(state.tick - person.reaction * (POISED if mind.is_showing else 1.0) / world.tick + 0.5), 0)
        if world.has_verbs:
            read_meters(world, history, belief, seen_at)
        surprised, has_learnt = observe(
            world, history.events, row, habits, plan, belief, person, through_walls, state, seen_at, now - looked
        )
        if world.has_verbs and follow_detours(game, history.events, row, belief, seen_at, now):
            mind.due, surprised = 0.0, True
        mind.has_news, looked = mind.has_news or has_learnt, now
        mind.home = nearest_home(plan, player.route, mind.home, state.x, state.y)
        if state.tick >= mind.rethinks:  # at the start, and after a fight, an action or a lapse
            mind.rethinks = FOR_GOOD
            choose_target(game, row, plan, player, state, heal_below)
            tactics.allow_time(plan, player, now)
            heal_below, judged = person.heal_below, now
        if world.has_verbs:
            tactics.review(game, history.events, row, plan, player, state)
        if player.route.cost[mind.home] == math.inf:
            reroute(plan, player)
        if player.route.cost[mind.home] == math.inf:
            return decisions
        if has_progressed(player) or mind.errand == WAIT:
            judged = now
        elif now - judged >= JUDGE_EVERY:
            if now < max(mind.hopes_until, mind.dashes_until):
                mind.delay += HOPEFUL * (now - judged)
            elif lose_patience(world, row, habits, plan, player, int(state.tick), now - judged):
                mind.rethinks, heal_below, mind.due = 0, 1.0, 0.0  # heal first, if it can
            elif world.has_verbs:
                tactics.improvise(game, history.events, row, plan, player, state)
            judged = now

        move = tactics.next_move(game, row, plan, player, state, ticks, surprised) if world.has_verbs else NO_MOVE
        if move.ticks:
            if decisions < len(trace.glimpses):
                _glimpse(game, player, trace, decisions, now)
            fate = play_step(game, history, (move.x, move.y), float(int(state.tick) + move.ticks), move.action)
            decisions, mind.is_waiting = decisions + 1, False
            continue
        ends_soon = mind.stops <= 2 and not outlook.is_a_wait and player.route.cost[player.planner.stops[0].place] > 0
        ends_soon = ends_soon and mind.pounces == math.inf
        if (now >= mind.due or ends_soon or surprised) and now >= mind.dashes_until:
            make_forecast(world, plan, belief, state, outlook.steps, mind.error)
            is_due = now >= mind.due or ends_soon or (outlook.is_a_wait and now >= mind.planned + GRACE)
            if (
                mind.is_waiting
                and outlook.is_a_wait
                and mind.studied >= 0
                and belief.known[mind.studied].knowledge == Knowledge.STUDYING
            ):
                is_due, mind.due = False, now + JUDGE_EVERY
            if is_due or not planning.still_holds(plan, belief, player.planner, mind.stops, now):
                if world.has_verbs:
                    tactics.decide_with_verbs(world, row, plan, player, state)
                else:
                    decide(plan, player, state.x, state.y, now)
        to, share = steer(plan, player, state.x, state.y, now, ticks * world.tick)
        if decisions < len(trace.glimpses):
            _glimpse(game, player, trace, decisions, now)

        waits = to[0] == state.x and to[1] == state.y
        if waits and not mind.is_waiting and player.planner.stops[mind.stops - 1].free:
            _mistime(player)
        action, arrival = NO_ACTION, math.ceil(state.tick + max(share * ticks, 0.5) - 1e-9)
        is_due = mind.stops <= 1 and not outlook.is_a_wait and now + MOVE_TIME >= player.planner.stops[0].arrive
        if mind.target >= game.packs_end and is_due and can_do(game, row, mind.target, to[0], to[1], arrival):
            action = mind.target
            if _leads_into_sight(game, row, player, now + MOVE_TIME):
                action, outlook.dwell, mind.due = NO_ACTION, outlook.steps // 2, min(mind.due, now + JUDGE_EVERY)
        fate, decisions, mind.is_waiting = play_step(game, history, to, float(arrival), action), decisions + 1, waits

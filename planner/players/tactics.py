"""When a player turns to the verbs of stealth, and how it sees a tactic through.

Held up, it first thinks of dashing past, then of taking down the enemy in its way, or whoever is in the way of that;
and then of a stone or of tempting the enemy. When a meter fills that it did not mean to, it ducks out of sight.
"""

import math

from stealthlab.engine.arrays import Array, Row, truth, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.random_numbers import random_pair
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.game import Game
from stealthlab.engine.rules.suspicion import NOBODY
from stealthlab.engine.rules.targets import NO_ACTION
from stealthlab.engine.rules.verbs import aim_of, can_throw, is_takeable, stones_of, throw_at
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import TINY
from stealthlab.planner.grid.floor_plan import FloorPlan
from stealthlab.planner.grid.routing import is_walkable
from stealthlab.planner.players.belief import STEPS, Knowledge, expected_pose
from stealthlab.planner.players.dashes import (
    ANYWHERE,
    assessed,
    fullest_meter,
    is_slow,
    keep_to_dash,
    plan_dash,
    rehearse,
)
from stealthlab.planner.players.deciding import ALWAYS, FIGHT_AT, LEAST_STUCK, LOOK_ALONG, decide, reroute
from stealthlab.planner.players.foresight import expected_rate, is_minded
from stealthlab.planner.players.lures import (
    FULLEST_SHOWN,
    can_lure,
    choose_showing,
    choose_stone,
    find_approaches,
    throwing_error,
)
from stealthlab.planner.players.mind import MOST_SUSPECTS, Player, Tactic, forget_plan, normal
from stealthlab.planner.players.planning import NONE, count_bits, danger_from, steps_before
from stealthlab.planner.players.reactions import expect_detour, expect_noise, may_react
from stealthlab.planner.players.takedowns import NO_MOVE, Move, find_spots, mark_chances, pounce, reckon_rest

LONGEST_WAIT = 0.4  # of its patience: it takes waiting for no help after so long, or after a lap
ACTS_FROM, LURES_FROM = 0.5, 0.75  # shares of that wait
THINK_EVERY = 1.5  # s
LONGEST_CROSSING = 10.0  # m of watched ground that it thinks of getting past at once
MOST_DARING = 0.97
BREATHER = 1.0  # s for which the end of a dash must be safe
AFTER_A_DASH = 0.4  # s for which a meter that fills is no news
SLOWER, SPARE = 2.0, 4.0  # what it allows a tactic: times the walk, and seconds more
SETBACK, RELIEF = 4.0, 0.5  # s of delay that a failed tactic feels like, and the share of delay that a takedown leaves
MISSED, SHY = 0.3, 1.5  # s after which a pounce is overdue, and for which it then thinks of no other
STEP_OUT, LONGEST_SHOWING = 3.0, 3.0  # m from which it steps into sight, and s
NEAR_ENOUGH = 1.0  # m from the spot that it was making for


@inlined
def start_afresh(world: World, player: Player) -> None:
    mind, outlook = player.mind[0], player.planner.outlook[0]
    mind.tactic, mind.subject, mind.prey, mind.is_showing = Tactic.NONE, NOBODY, NOBODY, False
    mind.hopes_until = mind.next_idea = mind.shy_until = mind.dashes_until = mind.dared_until = mind.closing_until = 0.0
    mind.pounces, mind.rest, outlook.stalks, outlook.chances = math.inf, math.inf, False, NONE
    mind.misjudges = math.exp(2 * player.self[0].interval_error * normal(player)) if world.has_verbs else 1.0


@outlined
def take_note(game: Game, row: Array, player: Player, event: Row) -> None:
    """Of what it has done itself."""
    mind = player.mind[0]
    if event.kind == Event.NOISE:
        back = expect_noise(game, row, player.belief, event.start, (event.x, event.y), event.amount)
        mind.hopes_until, mind.due = max(mind.hopes_until, back), 0.0
    elif event.kind == Event.TAKEDOWN:
        mind.delay, mind.total_strain = RELIEF * mind.delay, RELIEF * mind.total_strain
        mind.strain, mind.next_idea = mind.total_strain, 0.0


@inlined
def allow_time(plan: FloorPlan, player: Player, now: float) -> None:
    """For any tactic, on a new route. That leads no further than the next door or passage."""
    mind = player.mind[0]
    if mind.tactic != Tactic.NONE:
        mind.hopes_until = now + SLOWER * player.route.metres[mind.home] / plan.speed + SPARE + mind.waits


@outlined
def _turn_to(plan: FloorPlan, player: Player, tactic: int, now: float, waits: float) -> None:
    """Make for the spots, or with no tactic go back to its errand. If there is no way to them, it has no tactic."""
    mind = player.mind[0]
    stuck, mind.tactic, mind.is_showing, mind.pounces = mind.stuck, tactic, False, math.inf
    reroute(plan, player)
    forget_plan(player)
    mind.stuck, mind.least_metres = stuck, player.route.metres[mind.home]
    mind.hopes_until, mind.waits = 0.0, waits
    allow_time(plan, player, now)


@inlined
def _drop(plan: FloorPlan, player: Player) -> None:
    _turn_to(plan, player, whole(Tactic.NONE.value), 0.0, 0.0)


@inlined
def _guardian(world: World, row: Array, plan: FloorPlan, player: Player, now: float) -> int:
    """The first enemy who always watches some of its route, and is at its post; or NOBODY."""
    at, belief = player.mind[0].home, player.belief
    while at >= 0:
        place = plan.places[at].x, plan.places[at].y
        for enemy in range(len(belief.known) if belief.watched[at] > ALWAYS else 0):
            is_posted = is_minded(belief, enemy) and belief.known[enemy].back <= now
            if is_posted and expected_rate(world, row, belief, enemy, now, 0.0, place, 0.0):
                return enemy
        at = whole(player.route.toward[at])
    return NOBODY


@outlined
def _stalk(world: World, row: Array, plan: FloorPlan, player: Player, state: Row, victim: int) -> int:
    """Set out to take an enemy down, if it can. If not, returns who is in the way of that, or NOBODY."""
    mind, now = player.mind[0], state.tick * world.tick
    if not (is_takeable(world, row, victim, int(state.tick)) and is_minded(player.belief, victim)):
        return NOBODY
    reckon_rest(world, row, plan, player, state, victim)
    hinders, waits = find_spots(world, row, plan, player, state, victim)
    if mind.spots:
        mind.subject, mind.stalked, mind.victim_left = victim, now, player.belief.known[victim].leaves
        _turn_to(plan, player, whole(Tactic.TAKEDOWN.value), now, waits)
        hinders = _guardian(world, row, plan, player, now) if mind.tactic != Tactic.NONE else NOBODY
    if mind.tactic != Tactic.NONE and (hinders != NOBODY or not mind.spots):
        _drop(plan, player)
    return hinders


@outlined
def _lure(
    game: Game, events: Array, row: Array, plan: FloorPlan, player: Player, state: Row, suspects: int, past: int
) -> bool:
    """Set about luring one of so many suspects, if it can think how."""
    world, mind, now = game.world, player.mind[0], state.tick * game.world.tick
    if stones_of(world, row) > 0 and choose_stone(game, events, row, plan, player, state, suspects, past):
        _turn_to(plan, player, whole(Tactic.STONE.value), now, player.belief.known[mind.subject].lap)
        return True
    for suspect in player.suspects[:suspects]:
        if choose_showing(game, events, row, plan, player, state, suspect):
            takes_down = past < 0 or suspect != player.suspects[0] or random_pair(player.self)[0] < 0.5
            mind.prey = suspect if takes_down else NOBODY
            _turn_to(plan, player, whole(Tactic.TEMPT.value), now, 0.0)
            return True
    return False


@outlined
def _scheme(
    game: Game,
    events: Array,
    row: Array,
    plan: FloorPlan,
    player: Player,
    state: Row,
    enemy: int,
    past: int,
    lures: bool,
) -> None:
    """Against an enemy who keeps it from a waypoint of its route, or with -1, whom it must take down."""
    world, mind, now, count = game.world, player.mind[0], state.tick * game.world.tick, 0
    mind.next_idea = now + THINK_EVERY
    reckon_rest(world, row, plan, player, state, enemy)
    while enemy != NOBODY and count < MOST_SUSPECTS:
        player.suspects[count], count = enemy, count + 1
        is_hopeful = random_pair(player.self)[0] * (1 + player.belief.known[enemy].foiled) < 1
        enemy = _stalk(world, row, plan, player, state, enemy) if is_hopeful else NOBODY
        if mind.tactic != Tactic.NONE:
            return
        for suspect in player.suspects[:count]:
            enemy = NOBODY if enemy == suspect else enemy
    if not lures or _lure(game, events, row, plan, player, state, count, past):
        return
    for index in range(count - 2, -1, -1):  # each of these could be taken down, but for the next
        suspect = player.suspects[index]
        is_hopeful = random_pair(player.self)[0] * (1 + player.belief.known[suspect].foiled) ** 2 < 1
        if is_hopeful and can_lure(world, row, suspect) and find_approaches(world, plan, player, suspect, now):
            mind.subject = suspect
            _turn_to(plan, player, whole(Tactic.APPROACH.value), now, SPARE)
            if _guardian(world, row, plan, player, now) != NOBODY:
                _drop(plan, player)
            return


@inlined
def _errand_victim(plan: FloorPlan, player: Player) -> int:
    """The enemy that its errand is to take down, if it knows where that is; or NOBODY."""
    errand = plan.errands[max(player.mind[0].errand, 0)]
    return whole(errand.enemy if errand.by_takedown and is_minded(player.belief, errand.enemy) else NOBODY)


@outlined
def review(game: Game, events: Array, row: Array, plan: FloorPlan, player: Player, state: Row) -> None:
    """Give up a tactic that is done or overdue, follow a victim who has left its patrol, and go for one that is due."""
    world, mind, now, victim = game.world, player.mind[0], state.tick * game.world.tick, whole(NOBODY)
    if mind.tactic != Tactic.NONE:
        known, stalks = player.belief.known[mind.subject], mind.tactic == Tactic.TAKEDOWN
        is_there = mind.target == NO_ACTION and player.route.metres[mind.home] < NEAR_ENOUGH
        if known.defied or (stalks and not is_takeable(world, row, mind.subject, int(state.tick))):
            _drop(plan, player)
        elif now > mind.hopes_until:
            known.foiled, mind.delay, mind.prey = known.foiled + 1, mind.delay + SETBACK, NOBODY
            mind.next_idea = now + THINK_EVERY
            _drop(plan, player)
        elif stalks:
            has_left, is_back = abs(known.leaves - mind.victim_left) > MISSED, mind.stalked < known.back <= now
            is_stale = known.knowledge != Knowledge.LAP and now > mind.stalked + THINK_EVERY
            victim = mind.subject if has_left or is_back or is_stale else victim
        elif mind.tactic == Tactic.APPROACH and is_there and now >= max(mind.next_idea, mind.dashes_until):
            player.suspects[0], mind.next_idea = mind.subject, now + THINK_EVERY
            _lure(game, events, row, plan, player, state, whole(1), whole(-1))
    elif now >= mind.dashes_until and mind.prey != NOBODY:
        victim, mind.prey = mind.prey, NOBODY
    elif now >= max(mind.next_idea, mind.dashes_until) and _errand_victim(plan, player) != NOBODY:
        _scheme(game, events, row, plan, player, state, _errand_victim(plan, player), whole(-1), mind.frustration > 0)
    if victim != NOBODY:
        hopes_until, was_stalking, mind.stalked = mind.hopes_until, mind.tactic != Tactic.NONE, now
        mind.victim_left = player.belief.known[victim].leaves
        _stalk(world, row, plan, player, state, victim)
        if mind.tactic == Tactic.NONE:
            mind.hopes_until = max(player.belief.known[victim].back, 0.0 if was_stalking else hopes_until)
        elif was_stalking:
            mind.hopes_until = hopes_until


@inlined
def _crossing(plan: FloorPlan, player: Player) -> tuple[int, int, bool]:
    """In a rehearsal, the next watched stretch of its route.

    Returns who most watches it, or NOBODY; the waypoint past it; and whether any of it is always watched.
    """
    route, belief, outlook = player.route, player.imagined, player.planner.outlook[0]
    entry, every, sneaks = player.mind[0].home, steps_before(STEPS), outlook.sneak_length > 0
    for _ in range(LOOK_ALONG):
        visit = assessed(plan, player, entry)
        if route.toward[entry] < 0 or (
            entry != player.mind[0].home and (visit.safe if sneaks else visit.upright) != every
        ):
            break
        entry = whole(route.toward[entry])
    past, is_shut, has_entered = entry, False, False
    while route.toward[past] >= 0 and route.metres[entry] - route.metres[past] < LONGEST_CROSSING:
        visit = assessed(plan, player, past)
        is_clear = (visit.safe if sneaks else visit.upright) == every
        has_entered |= belief.watched[past] > 0 or visit.safe == NONE
        if is_clear and (has_entered or route.metres[entry] - route.metres[past] > LONGEST_CROSSING / 2):
            break
        past, is_shut = whole(route.toward[past]), is_shut or belief.watched[past] > ALWAYS
    worst, most = whole(NOBODY), 0
    for index in range(belief.in_forecast[0]):
        at, steps = entry, 0
        while at >= 0:
            steps += count_bits(danger_from(plan, belief, index, whole(STEPS), at, 0.0, truth(False), sneaks))
            at = whole(route.toward[at] if at != past else -1)
        worst, most = (belief.expected[index].enemy, steps) if steps > most else (worst, most)
    return worst, past, is_shut or belief.watched[past] > ALWAYS


@outlined
def improvise(game: Game, events: Array, row: Array, plan: FloorPlan, player: Player, state: Row) -> None:
    """For a player who is held up."""
    world, mind, person, now = game.world, player.mind[0], player.self[0], state.tick * game.world.tick
    is_shut, at = False, mind.home
    for _ in range(LOOK_ALONG):
        is_shut |= player.belief.watched[at] > ALWAYS
        at = whole(player.route.toward[at]) if player.route.toward[at] >= 0 else at
    longest = min(max(mind.longest_lap, LEAST_STUCK), LONGEST_WAIT * (person.patience + mind.longest_lap))
    if mind.tactic != Tactic.NONE or not (is_shut or mind.frustration >= ACTS_FROM * longest):
        return
    if random_pair(player.self)[0] >= person.resourcefulness:
        return
    rehearse(world, plan, player, state)
    enemy, past, is_shut = _crossing(plan, player)
    if enemy == NOBODY or not (is_shut or mind.frustration >= ACTS_FROM * longest):
        return
    here, stay = (state.x, state.y), math.ceil(BREATHER / plan.step_time)
    if is_slow(world, enemy) and enemy != _errand_victim(plan, player):
        meter, seconds = plan_dash(world, row, plan, player, here, mind.home, now, player.route.cost[past] * 1.0, stay)
        if meter <= min(person.daring + (1 - person.daring) * mind.strain, MOST_DARING):
            keep_to_dash(player, now + seconds + world.tick, truth(True))
            mind.dared_until = mind.dashes_until + AFTER_A_DASH
            return
    if now >= mind.next_idea:
        lures = is_shut or mind.frustration >= LURES_FROM * longest
        _scheme(game, events, row, plan, player, state, enemy, past, lures)


@outlined
def _duck(world: World, row: Array, plan: FloorPlan, player: Player, state: Row, is_sensed: bool) -> None:
    """Get to where it can stay out of sight; or if it is sensed already, out of sight at all."""
    here, now = (state.x, state.y), state.tick * world.tick
    rehearse(world, plan, player, state)
    for attempt in range(1 + is_sensed):
        stay = math.ceil(BREATHER / plan.step_time) if attempt else player.planner.outlook[0].steps
        meter, seconds = plan_dash(world, row, plan, player, here, player.mind[0].home, now, ANYWHERE, stay)
        if meter < (math.inf if attempt else FULLEST_SHOWN):
            keep_to_dash(player, now + seconds + world.tick, truth(False))
            return


@outlined
def decide_with_verbs(world: World, row: Array, plan: FloorPlan, player: Player, state: Row) -> None:
    """`decide`, with an eye on any victim. One who sees no way to stay unsensed looks for one to stay unspotted."""
    mind, outlook, now = player.mind[0], player.planner.outlook[0], state.tick * world.tick
    stalks = mind.tactic == Tactic.TAKEDOWN or (mind.tactic == Tactic.NONE and _errand_victim(plan, player) != NOBODY)
    outlook.stalks, outlook.chances = stalks and mind.target == NO_ACTION, NONE
    if mind.tactic == Tactic.TAKEDOWN:
        mark_chances(world, row, plan, player, now)
    has_leeway = now < mind.hopes_until
    for expected in player.belief.expected[: player.belief.in_forecast[0]]:
        has_leeway |= is_slow(world, expected.enemy)
    decide(plan, player, state.x, state.y, now)
    if mind.is_cornered and has_leeway and mind.strain <= FIGHT_AT:
        _duck(world, row, plan, player, state, truth(False))


@inlined
def _throw(game: Game, row: Array, plan: FloorPlan, player: Player, state: Row) -> Move:
    """Once it is at its spot, and the enemy is within earshot of its aim. The stone goes a little astray."""
    world, mind, spot, here = game.world, player.mind[0], plan.places[player.spots[0]], (state.x, state.y)
    tick, aim = int(state.tick) + 1, (mind.aim_x, mind.aim_y)
    x, y, _ = expected_pose(world, player.belief, mind.subject, (tick + world.verbs.throw_ticks) * world.tick, 0.0)
    is_ready = length(spot.x - state.x, spot.y - state.y) < NEAR_ENOUGH and can_throw(game, row, tick, here, aim)
    if not (is_ready and may_react(world, player.belief, mind.subject, tick * world.tick)):
        return NO_MOVE
    if length(x - aim[0], y - aim[1]) > world.verbs.stone_noise:
        return NO_MOVE
    error = throwing_error(player, here, aim)
    action = throw_at(world, aim[0] + error * normal(player), aim[1] + error * normal(player))
    action = action if can_throw(game, row, tick, here, aim_of(world, action)) else throw_at(world, aim[0], aim[1])
    _drop(plan, player)
    mind.frustration *= RELIEF
    return Move(state.x, state.y, whole(1), action)


@inlined
def _show(game: Game, row: Array, plan: FloorPlan, player: Player, state: Row) -> Move:
    """Step into sight, stand until the enemy is curious, and duck out again."""
    world, mind, belief, now = game.world, player.mind[0], player.belief, state.tick * game.world.tick
    enemy, known, dx, dy = mind.subject, belief.known[mind.subject], mind.aim_x - state.x, mind.aim_y - state.y
    if not mind.is_showing:
        if length(dx, dy) > STEP_OUT or not is_walkable(plan, player.route, state.x, state.y, mind.aim_x, mind.aim_y):
            return NO_MOVE
        mind.is_showing, mind.hopes_until = True, now + LONGEST_SHOWING + world.enemies[enemy].notice_far
    if known.back <= now and not (known.is_filling and known.meter >= world.enemies[enemy].curious):
        speed = (
            player.planner.outlook[0].sneak_length / plan.step_time
            if length(dx, dy) < NEAR_ENOUGH or known.hearing
            else 0.0
        )
        stride = (speed if speed else plan.speed) * (int(state.tick) + 1 - state.tick) * world.tick
        share, mind.dared_until = min(stride / (length(dx, dy) + TINY), 1.0) * (not known.is_filling), now + BREATHER
        return Move(state.x + share * dx, state.y + share * dy, whole(1), whole(NO_ACTION))
    if known.back <= now:
        pose = expected_pose(world, belief, enemy, now, 0.0)
        expect_detour(game, row, belief, enemy, now, pose, (state.x, state.y), truth(True))
    _drop(plan, player)
    _duck(world, row, plan, player, state, truth(True))
    mind.hopes_until, mind.frustration = known.back, RELIEF * mind.frustration
    mind.dared_until = max(mind.dashes_until, now) + AFTER_A_DASH
    return NO_MOVE


@outlined
def next_move(game: Game, row: Array, plan: FloorPlan, player: Player, state: Row, ticks: int, surprised: bool) -> Move:
    """Of its tactic, of no more than so many ticks; or NO_MOVE if it is to follow a plan, which may be to duck."""
    world, mind, now, move, is_startled = game.world, player.mind[0], state.tick * game.world.tick, NO_MOVE, False
    for enemy in range(len(player.belief.known)):
        is_meant = enemy == mind.subject if mind.is_showing else now < mind.dared_until
        is_startled |= player.belief.known[enemy].is_filling and is_minded(player.belief, enemy) and not is_meant
    if mind.tactic == Tactic.TAKEDOWN:
        move = pounce(game, row, plan, player, state, ticks)
        if move.ticks:
            lasts = move.ticks + world.verbs.takedown_ticks * (move.action != NO_ACTION)
            mind.closing_until = now + (lasts + 0.5) * world.tick
        elif now > mind.pounces + MISSED:
            mind.shy_until, mind.pounces, mind.due = now + SHY, math.inf, 0.0
    if now < mind.dashes_until:  # it keeps to a dash, unless that can no longer work
        here, stops = (state.x, state.y), player.planner.stops[: mind.stops]
        is_startled = surprised and fullest_meter(world, row, plan, player, here, now, stops, 0.0) >= 1
    if not move.ticks and is_startled and mind.strain <= FIGHT_AT:
        mind.error = 0.0  # it can see where the cone is now
        if mind.is_showing:
            _drop(plan, player)
        _duck(world, row, plan, player, state, truth(True))
    elif mind.tactic == Tactic.STONE and now >= mind.dashes_until:
        move = _throw(game, row, plan, player, state)
    elif mind.tactic == Tactic.TEMPT and now >= mind.dashes_until:
        move = _show(game, row, plan, player, state)
    if move.ticks:
        forget_plan(player)
        mind.pounces = math.inf
    return move

"""What a player makes for, and how bold it is.

As its patience runs out it first tries another way, then keeps ever smaller margins, and then fights or gives up.
"""

import math

from stealthlab.engine.arrays import Array, Row, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.game import Game
from stealthlab.engine.rules.state import has_pack
from stealthlab.engine.rules.targets import FINISH, FIRST_PACK, NO_ACTION, Verb
from stealthlab.engine.rules.world import World
from stealthlab.planner.grid.floor_plan import FloorPlan
from stealthlab.planner.grid.gates import NO_GATE
from stealthlab.planner.grid.itineraries import (
    NO_ERRAND,
    WAIT,
    aid_against,
    draw_itinerary,
    fit_in,
    next_change,
    route_to,
    still_finishes,
    strike_out,
)
from stealthlab.planner.grid.routing import SHUT, find_route, locate, survey
from stealthlab.planner.players import planning
from stealthlab.planner.players.belief import (
    Belief,
    Habits,
    Knowledge,
)
from stealthlab.planner.players.mind import Player, Tactic

WATCHED_AT_ALL, WATCHED_SHARE = 0.5, 4.0  # times a player's caution: how much longer watched ground seems
ALWAYS, SHUT_COST = 0.97, 60.0  # the share of the time from which ground counts as shut, and how much longer that seems
YIELDING = 0.25  # of that cost, where a tactic might get the player through
GREED = 0.5  # times a search's chance of taking an optional item
MOST_DRAWS = 8  # of an itinerary, before it takes the mission for lost
MOST_SETBACKS = 6  # of a mission, after which it gives up
GRACE = 0.7  # s that it gives itself to get out of its margins
STUDY_UNTIL = 0.55  # of its total patience
TRUST = 2.0  # s
PROGRESS = 3.0  # m nearer to the target, which restores patience
REROUTE_AT, SHRINK_FROM, NO_MARGIN_AT, FIGHT_AT, GIVE_UP_AT = 0.35, 0.3, 0.8, 1.0, 1.25  # shares of its patience
BOLDEST = -0.6  # times its margins
HOPELESS = 4.0  # times as fast that patience runs out before ground that is always watched
HOPELESS_WITH_VERBS = 2.0
TACTICAL_EFFORT = 3  # times its usual, while a tactic lasts
LEAST_STUCK = 3.0  # s before it tries another way; otherwise a lap with no opening is enough
FRESH_HOPE = 0.8  # of its frustration that it takes along
HELD_UP_COST = 12.0  # how much longer ground seems, once it has held the player up
LOOK_ALONG = 14  # waypoints of the route, for what is in the way
MOST_TOTAL_PATIENCE = 70.0  # s, so that nobody outlasts the shortest horizon that the tool chooses


@outlined
def reroute(plan: FloorPlan, player: Player) -> None:
    """With no way, the cost where it stands is infinite."""
    mind, route, caution = player.mind[0], player.route, player.self[0].caution
    for place in range(len(plan.places)):
        share = player.belief.watched[place]
        shut = YIELDING * (share > ALWAYS) + (1 - YIELDING) * (share - player.belief.yielding[place] > ALWAYS)
        risk = caution * (WATCHED_AT_ALL * (share > 0) + WATCHED_SHARE * share) + SHUT_COST * shut
        route.weight[place] = route.taste[place] * (1 + risk + route.dislike[place])
    if mind.tactic != Tactic.NONE:
        mind.target = find_route(plan, route, player.spots[: mind.spots], whole(NO_GATE), whole(NO_ACTION), mind.home)
        mind.tactic = mind.tactic if mind.target != SHUT else Tactic.NONE.value
    if mind.tactic == Tactic.NONE and mind.errand == WAIT:
        player.itinerary.here[0] = mind.home
        mind.target = find_route(plan, route, player.itinerary.here, whole(NO_GATE), whole(NO_ACTION), mind.home)
    elif mind.tactic == Tactic.NONE:
        mind.target = (
            SHUT if mind.errand == NO_ERRAND else route_to(plan, route, player.itinerary, mind.errand, mind.home)
        )
    if mind.target == SHUT:
        route.cost[mind.home] = math.inf
    mind.least_cost, mind.stuck, mind.has_news, mind.due = route.cost[mind.home], 0.0, False, 0.0
    target, outlook = plan.targets[max(mind.target, FINISH)], player.planner.outlook[0]
    outlook.dwell = min(math.ceil(target.ticks * plan.tick / plan.step_time), outlook.steps // 2) * (
        target.verb == Verb.USE
    )
    if mind.tactic != Tactic.NONE and mind.target == NO_ACTION:
        outlook.dwell = outlook.steps // 3
    for fixture in range(len(route.stands)):  # it allows for the door that it is about to open
        player.belief.blinds[fixture] = route.stands[fixture] and fixture != target.fixture


@inlined
def _next_errand(game: Game, row: Array, plan: FloorPlan, player: Player, state: Row) -> int:
    world, mind, itinerary, tick = game.world, player.mind[0], player.itinerary, math.ceil(state.tick)
    survey(plan, player.route, row, tick)
    home, mind.rethinks = locate(plan, player.route, state.x, state.y), next_change(world, row, tick)
    if home < 0:
        return NO_ERRAND
    mind.home, is_first = home, mind.setbacks < 0
    if mind.errand == WAIT and itinerary.progress[0].left and itinerary.order[0] == WAIT:
        strike_out(itinerary, 0)
    if not still_finishes(world, plan, itinerary, row, tick, home):
        mind.setbacks += 1
        for draw in range(MOST_DRAWS):
            itinerary.progress[0].meets_enemies = draw > 0 or not world.has_verbs  # it would rather take them down
            if draw_itinerary(world, plan, itinerary, row, tick, home, GREED * is_first, whole(NO_ERRAND)):
                break
        else:
            return NO_ERRAND
    errand = itinerary.order[0]
    if errand != WAIT and plan.errands[errand].enemy >= 0 and not plan.errands[errand].by_takedown:
        player.belief.known[plan.errands[errand].enemy].defied = True
    return errand if mind.setbacks <= MOST_SETBACKS else NO_ERRAND


@outlined
def choose_target(game: Game, row: Array, plan: FloorPlan, player: Player, state: Row, heal_below: float) -> None:
    """The next errand, or the goal; or for a player who is hurt, the nearest pack that it can get to."""
    mind, least = player.mind[0], plan.view_range + plan.walk * plan.speed / 3
    errand = mind.errand = _next_errand(game, row, plan, player, state) if len(plan.distances) else FINISH
    for pack in range(FIRST_PACK, game.packs_end if state.health < heal_below * game.full_health else 0):
        distance = length(game.targets[pack].x - state.x, game.targets[pack].y - state.y)
        is_linked = plan.end_starts[pack] < plan.end_starts[pack + 1]
        if distance < least and is_linked and errand != NO_ERRAND and has_pack(game.world, row, pack - FIRST_PACK):
            mind.errand, least = pack, distance
    reroute(plan, player)
    if mind.target == SHUT and mind.errand != errand:
        mind.errand = errand
        reroute(plan, player)
    mind.frustration, mind.least_metres = 0.0, player.route.metres[mind.home]


@inlined
def _fetches_aid(world: World, row: Array, plan: FloorPlan, player: Player, tick: int, enemy: int) -> bool:
    """Whether it now means to use an item against an enemy first."""
    mind, itinerary = player.mind[0], player.itinerary
    aid = aid_against(world, plan, itinerary, row, tick, whole(enemy))
    if aid == NO_ERRAND or aid == mind.errand or mind.setbacks >= MOST_SETBACKS:
        return False
    mind.setbacks += 1
    fit_in(world, plan, itinerary, row, tick, mind.home, aid)
    return True


@inlined
def _obstacle(plan: FloorPlan, player: Player) -> tuple[int, bool]:
    """Which of the expected enemies most watches the route just ahead, or -1; and whether that is always watched."""
    belief, outlook, worst, most, is_shut = player.belief, player.planner.outlook[0], -1, 0, False
    margin, sneaks = player.self[0].margin, outlook.sneak_length > 0
    for index in range(belief.in_forecast[0]):
        at, steps = player.mind[0].home, 0
        for _ in range(LOOK_ALONG):
            danger = planning.danger_from(plan, belief, index, outlook.steps, at, margin, outlook.doubts, sneaks)
            steps, is_shut = steps + planning.count_bits(danger), is_shut or belief.watched[at] > ALWAYS
            at = whole(max(player.route.toward[at], -1))
            if at < 0:
                break
        worst, most = (index, steps) if steps > most else (worst, most)
    return worst, is_shut


@outlined
def lose_patience(
    world: World, row: Array, habits: Habits, plan: FloorPlan, player: Player, tick: int, seconds: float
) -> bool:
    """After so long without progress. Returns whether it has changed its mind: to fight, or to fetch an aid."""
    mind, person, belief, planner = player.mind[0], player.self[0], player.belief, player.planner
    worst, is_shut = _obstacle(plan, player)
    enemy = belief.expected[worst].enemy if worst >= 0 else -1
    knowledge = belief.known[enemy].knowledge if worst >= 0 else Knowledge.NONE
    lap = habits.laps[enemy] if knowledge == Knowledge.LAP else 0.0
    mind.longest_lap, mind.delay = max(mind.longest_lap, lap), mind.delay + seconds
    if knowledge == Knowledge.STUDYING:
        mind.studied = enemy
    else:
        felt = seconds * (1.0 if not is_shut else HOPELESS_WITH_VERBS if world.has_verbs else HOPELESS)
        mind.stuck, mind.frustration = mind.stuck + felt, mind.frustration + felt
    patience, total = person.patience + lap, min(person.total_patience, MOST_TOTAL_PATIENCE)
    total = max(total, (1.5 * mind.longest_lap + 2 * plan.walk) * total / MOST_TOTAL_PATIENCE)
    mind.total_strain = mind.delay / total
    person.study *= mind.total_strain < STUDY_UNTIL
    mind.strain = max(mind.frustration / patience, mind.total_strain)
    fights = mind.strain > FIGHT_AT and worst >= 0 and not belief.expected[worst].alarm
    is_held_up = mind.stuck > (max(lap, LEAST_STUCK) if knowledge == Knowledge.LAP else REROUTE_AT * person.patience)
    wants_aid = fights or (worst >= 0 and (is_shut or is_held_up))
    if wants_aid and len(plan.distances) and _fetches_aid(world, row, plan, player, tick, enemy):
        return True
    if fights:
        belief.known[enemy].defied, mind.frustration = True, SHRINK_FROM * patience
        mind.delay, mind.strain = min(mind.delay, FIGHT_AT * total), min(mind.total_strain, FIGHT_AT)
        return True
    if is_held_up:
        mind.frustration *= FRESH_HOPE
        for at in planner.visited[: planner.outlook[0].visited]:
            share = 1 - planning.count_bits(planner.visits[at].safe) / planner.outlook[0].steps
            player.route.dislike[at] += HELD_UP_COST * share
        reroute(plan, player)
    elif mind.has_news and knowledge == Knowledge.LAP:
        reroute(plan, player)
    return False


@inlined
def _has_doubts(belief: Belief) -> bool:
    doubts = False
    for expected in belief.expected[: belief.in_forecast[0]]:
        doubts |= expected.knowledge != Knowledge.LAP
    return doubts


@outlined
def decide(plan: FloorPlan, player: Player, x: float, y: float, now: float) -> None:
    """Make a plan. One who is within its margins already tries to get out of them, and then does without.

    Failing that it looks less far ahead, and so backs away from an enemy who may yet turn.
    """
    mind, person, planner, route = player.mind[0], player.self[0], player.planner, player.route
    outlook = planner.outlook[0]
    nerve = max(min((NO_MARGIN_AT - mind.strain) / (NO_MARGIN_AT - SHRINK_FROM), 1.0), BOLDEST)
    outlook.needs_shelter, mind.is_cornered = mind.strain < SHRINK_FROM, True
    outlook.effort = int(person.effort * (1 + 3 * mind.strain)) * (TACTICAL_EFFORT if now < mind.hopes_until else 1)
    steps, has_doubts = outlook.steps, _has_doubts(player.belief)
    for attempt in range(5 if has_doubts and mind.strain < NO_MARGIN_AT else 3):
        share = min(nerve, 0.2) if attempt == 2 else nerve
        outlook.steps = max(steps >> max(attempt - 2, 0), min(steps, 8))
        outlook.margin, outlook.lag = share * person.margin, round(share * person.time_margin / plan.step_time)
        outlook.lacking = (1 - share) * (person.time_margin / plan.step_time + person.margin / plan.step_length)
        outlook.doubts = attempt == 0 and now >= mind.trusts_until and has_doubts
        outlook.grace = min(math.ceil(GRACE / plan.step_time), outlook.steps // 2) * (attempt > 0)
        if planning.make_plan(plan, player.belief, route, planner, x, y, mind.home, now):
            mind.is_cornered = False
            break
        mind.trusts_until = now + TRUST if outlook.doubts else mind.trusts_until
    if mind.is_cornered:  # run for it
        at, outlook.stops, outlook.is_a_wait, outlook.pounce = mind.home, 1, False, -1
        while outlook.stops < LOOK_ALONG and route.toward[at] >= 0:
            at, outlook.stops = whole(route.toward[at]), outlook.stops + 1
        at = mind.home
        for index in range(outlook.stops - 1, -1, -1):
            stop = planner.stops[index]
            stop.x, stop.y, stop.place, stop.free = plan.places[at].x, plan.places[at].y, at, True
            stop.arrive, stop.leave, stop.sneaks = now, now, False
            at = whole(route.toward[at])
    mind.stops, mind.planned, lookahead = outlook.stops, now, outlook.steps * plan.step_time
    outlook.steps = steps
    mind.due = now + (0.5 if mind.is_cornered else 0.3 * lookahead if outlook.is_a_wait else 0.5 * lookahead)
    mind.pounces = planner.stops[0].leave if outlook.pounce >= 0 else math.inf


@inlined
def has_progressed(player: Player) -> bool:
    mind, route = player.mind[0], player.route
    if route.metres[mind.home] < mind.least_metres - PROGRESS:
        mind.least_metres, mind.frustration = route.metres[mind.home], 0.0
        mind.strain = min(mind.strain, mind.total_strain)
    if route.cost[mind.home] >= mind.least_cost:
        return False
    mind.least_cost, mind.stuck = route.cost[mind.home], 0.0
    return True

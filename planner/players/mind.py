"""What one simulated player carries from each decision to the next."""

import math
from enum import IntEnum
from typing import NamedTuple

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.random_numbers import random_pair
from stealthlab.planner.grid.itineraries import Itinerary
from stealthlab.planner.grid.routing import Route
from stealthlab.planner.players.belief import Belief
from stealthlab.planner.players.planning import Planner


class Tactic(IntEnum):
    """What a player has left its route for."""

    NONE = 0
    TAKEDOWN = 1
    STONE = 2
    TEMPT = 3  # a curious enemy, by showing itself
    APPROACH = 4  # to where it could lure an enemy away from witnesses, and then take it down


MOST_SPOTS, MOST_SUSPECTS = 48, 3
MIND = columns(
    target="i8",  # the action at the end of its route, or NO_ACTION
    errand="i8",  # that the route serves
    rethinks="i8",  # the tick at which a fact comes to hold or lapses
    setbacks="i8",  # times that its itinerary has come to nothing, or needed an aid
    home="i8",  # the waypoint that it is nearest to
    stops="i8",  # of the plan, that are left
    due="f8",  # s at which it plans again
    planned="f8",  # s
    trusts_until="f8",  # s: it goes by its guesses, having found no way to be sure
    least_cost="f8",  # on this route so far
    least_metres="f8",  # to this target so far
    stuck="f8",  # s since the cost last fell
    frustration="f8",  # s stuck since the metres last fell
    delay="f8",  # s stuck in all
    strain="f8",  # the share of its patience that is spent, here or in all
    total_strain="f8",  # in all
    longest_lap="f8",  # s, of those that it has waited for
    error="f8",  # s by which it takes a lap to be further on than it is
    aside="f8",  # m that it is steering off
    studied="i8",  # the enemy that it has settled down to watch, or -1
    has_news="?",  # that its route does not allow for
    is_cornered="?",
    is_waiting="?",
    # The rest serve the verbs of stealth.
    tactic="i8",
    subject="i8",  # the enemy that it is against
    spots="i8",  # in use
    aim_x="f8", aim_y="f8",  # m: where the stone is to land, or where it is to show itself
    prey="i8",  # the enemy to take down once a lure has worked, or -1
    hopes_until="f8",  # s: it keeps its patience, and then gives the tactic up
    waits="f8",  # s of waiting that it allows the tactic
    next_idea="f8",  # s before which it thinks of no other
    stalked="f8",  # s at which it chose its spots
    victim_left="f8",  # s at which the victim's last detour had begun then
    pounces="f8",  # s at which its plan ends within a pounce of the victim
    shy_until="f8",  # s: a pounce has just come to nothing
    rest="f8",  # s for which it expects the mission to last after a takedown
    dashes_until="f8",  # s for which it keeps to a dash
    misjudges="f8",  # how many times as full as it will be it expects a meter to get
    dared_until="f8",  # s for which it means to be in sight
    closing_until="f8",  # s for which it is pouncing, or taking down
    is_showing="?",
)  # fmt: skip
# The least that a dash to a waypoint costs.
LABEL = columns(
    stamp="i8",
    seen="u8", seen_low="u8",  # the steps at which a player is sensed there, running and sneaking
    rate="f8",  # of the room that is left in a meter, each second
    spent="f8",  # of that room
    seconds="f8",
    before="i4", depth="i4",
    sneaks="?", is_done="?",
)  # fmt: skip


@by_reference
class Player(NamedTuple):
    """The memory that one attempt after another is played in."""

    self: Array  # (1,) PERSONALITY
    mind: Array  # (1,) MIND
    belief: Belief
    route: Route
    planner: Planner
    itinerary: Itinerary
    imagined: Belief  # the same, but for a forecast of its own, in which to rehearse
    sketch: Planner  # likewise
    spots: Array  # the waypoints that a tactic leads to
    suspects: Array  # the enemy in its way, then whoever is in the way of taking down the one before
    nearby: Array  # (places,) scratch
    labels: Array  # (places,) LABEL


@inlined
def normal(player: Player) -> float:
    """A draw from the standard normal distribution."""
    size, angle = random_pair(player.self)
    return math.sqrt(-2 * math.log(1 - size)) * math.cos(math.tau * angle)


@inlined
def forget_plan(player: Player) -> None:
    """So that it makes another before it next steers."""
    mind = player.mind[0]
    mind.stops, mind.studied, mind.due, mind.dashes_until, player.planner.outlook[0].is_a_wait = 0, -1, 0.0, 0.0, False
